/* The tables, gauges and plots of comparisons. */
#pragma once

#include "render/table.h"
#include "results/comparisons.h"
#include "view/series_figures.h"

/* That of its outcome, unless more failures or a slower tail make it bad. */
Style comparison_style(const Comparison *comparison);

/* A change that was taken within rounds can differ from that of the medians, and then looks like a mistake.
 */
bool comparisons_medians_agree(const Comparisons *comparisons);

/* A row for each comparison. It is lazy, so `comparisons` must outlive it. */
Table *comparisons_table(const Comparisons *comparisons);

/* The same with every row made, so that it outlives them. */
Table *comparisons_whole_table(const Comparisons *comparisons, bool worst_first);

/* The change with its interval against the margin, as a table of one cell. */
Table *comparison_gauge(const Comparison *comparison);

/* The change at each quantile, or at the `most_rows` that say most. NULL where there are too few runs. */
Table *comparison_shifts_table(const ComparisonRow *row, size_t most_rows);

Pen comparison_pen(SideName side);

typedef struct {
    bool cumulative;
    bool flip_axis;            /* it is linear unless the medians are far apart; this takes the other kind */
    Axis *steady_x, *steady_y; /* as in DistributionPlot */
} ComparisonPlot;

/* Both distributions, from the shapes of the comparison's samples. */
Figure *comparison_figure(const ComparisonRow *row, const Shape *const shapes[SIDE_COUNT],
                          ComparisonPlot options);
