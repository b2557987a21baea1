/* Small plots of models' scores. */
#pragma once

#include "stats/sample.h"
#include "ui/widgets/plot.h"

/* On one row: a box from the first to the third quartile, parted at the median, with whiskers to 5% and 95%.
 */
void plot_box(Surface *surface, Rect line, const Axis *axis, const SortedSample *sample, Style style);

/* The labels of the axis that such boxes share. */
void plot_box_scale(Surface *surface, Rect line, const Axis *axis);

/* From the left, for a `share` from 0 to 1. */
void plot_row_bar(Surface *surface, Rect line, double share, Style style);

enum { SCORE_TABLE_MAX = 8 };

typedef struct {
    const char *corner; /* says what the rows and the columns are */
    size_t rows, columns;
    UnitText row_titles[SCORE_TABLE_MAX], column_titles[SCORE_TABLE_MAX];
    double values[SCORE_TABLE_MAX][SCORE_TABLE_MAX]; /* NaN where unknown */
    bool lower_is_better;
    double floor, ceiling; /* of the bars */
} ScoreTable;

/* Each score with a bar, and the best one marked. It takes its rows off the top of `area`. */
void plot_score_table(const ScoreTable *table, Surface *surface, Rect *area);
