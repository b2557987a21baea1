/* What the Compare screen draws of one pair of benchmarks. */
#pragma once

#include "ui/core/app.h"
#include "ui/screens/compare_query.h"

typedef struct {
    App *app;
    const ComparisonRow *row;
    const Shape *shapes[SIDE_COUNT];
} PairView;

#define PEN_A ((Pen){STYLE_PREDICTED, STROKE_DOTTED})
#define PEN_B PEN_MEASURED

Style outcome_style(Outcome outcome);

/* The ratio with its interval against the margin, on this many rows. */
enum { PAIR_RATIO_ROWS = 4 };
void pair_draw_ratio(const PairView *view, Surface *surface, Rect area);

/* The two distributions, beside the shift at each quantile. */
void pair_draw_plots(const PairView *view, Surface *surface, Rect area);
