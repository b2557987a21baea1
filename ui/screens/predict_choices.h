/* What screen 4 predicts with: the method, the system to predict for, and the number of runs. */
#pragma once

#include "ui/core/app.h"
#include "ui/screens/predict_query.h"

/* The screen's state. Zeros are the usual choices. */
typedef struct {
    size_t method;      /* in `methods` */
    const char *target; /* interned, or NULL */
    bool target_is_chosen;
    int runs_shift[2]; /* from the usual number of runs, by Use */
} PredictChoices;

/* The choices as they apply to the selected benchmark, which must exist. */
ForecastChoice predict_choice(App *app);

void predict_draw_choices(App *app, Surface *surface, Rect line);

/* For the table of actions. */
void predict_choose_runs(App *app, Input input);
void predict_choose_method(App *app, Input input);
void predict_choose_target(App *app, Input input);
