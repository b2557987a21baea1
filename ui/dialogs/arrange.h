/* The menus that sort and group screen 1 and choose its metrics, and the order that they lead to. */
#pragma once

#include "ui/core/app.h"

/* Of all the campaign's series. NULL if the user has chosen nothing, and until it is worked out. */
const Arranged *arrange_ask(App *app);

/* For the tables of actions: o sorts, b groups, m chooses metrics, and f the other side of a Pareto front. */
void arrange_open(App *app, Input input);
bool arrange_has_parameters(const App *app);
