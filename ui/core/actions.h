/* The keys that work on every screen. Each screen's own come first. */
#pragma once

#include "ui/core/app.h"

void actions_run(App *app, Input input);

/* Only the keys for getting around. */
void actions_run_general(App *app, Input input);

/* The bottom bar: as many of the actions that apply as fit, and always help and quit. */
void actions_draw_bar(const App *app, Surface *surface, Rect line);

/* For screens' tables. */
bool action_has_campaign(const App *app);
bool action_has_benchmark(const App *app);
void action_show_table(App *app, Input input);
void action_move_view(App *app, Input input);
void action_toggle_log(App *app, Input input);

#define ACTION_VIEWS                                                                                         \
    {                                                                                                        \
        {INPUT_RIGHT, INPUT_LEFT, 'v', INPUT_PICK_VIEW}, N_("view"),                                         \
            N_("Show the next or the previous plot"), action_move_view, action_has_benchmark, "←→"       \
    }
#define ACTION_LOG(label)                                                                                    \
    {                                                                                                        \
        {'l'}, label, N_("Switch to a log axis, which shows every outlier, and back"), action_toggle_log,    \
            action_has_benchmark, NULL                                                                       \
    }
