/* The menus that sort and group screen 1 and choose its metrics, and the order that they lead to. */
#pragma once

#include "ui/core/app.h"

/* Of all the campaign's series. NULL if the user has chosen nothing, and until it is worked out. */
const Arranged *arrange_ask(App *app);

/* For the tables of actions. */
void arrange_open_sort(App *app, Input input);
void arrange_open_group(App *app, Input input);
void arrange_open_columns(App *app, Input input);
void arrange_open_metric(App *app, Input input);
void arrange_open_pareto(App *app, Input input);
bool arrange_has_parameters(const App *app);
