/* The dialogs in which the user chooses what the Compare screen compares. */
#pragma once

#include "ui/core/app.h"
#include "ui/screens/compare_query.h"

/* These change `request`, which must outlive the dialog, once the choice is complete. */

/* Starting at A, it goes on to B. Starting at B, it keeps the A of `shown`, which must not be NULL then. */
void compare_choose_sides(App *app, const Roster *roster, SideName first, const Comparisons *shown,
                          ContrastRequest *request);
void compare_choose_metric(App *app, const Roster *roster, ContrastRequest *request);
