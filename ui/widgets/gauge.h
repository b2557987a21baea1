/* Ratios with their intervals, a line for each, against 1 and a margin around it. */
#pragma once

#include "stats/sample.h"
#include "ui/widgets/plot.h"

typedef struct {
    double margin_percent;
    Interval range; /* of the ratios */
} Gauge;

/* One that holds little more than the margin; widen it with gauge_include before drawing. */
Gauge gauge_new(double margin_percent);

/* An interval may run off the gauge rather than squeeze the ratios. NaN is allowed. */
void gauge_include(Gauge *gauge, double ratio, Interval interval);

/* The margin and the line at 1, on every row of `area`. */
void gauge_draw_ground(const Gauge *gauge, Surface *surface, Rect area);

/* Over the ground, on the first row of `line`. */
void gauge_draw(const Gauge *gauge, Surface *surface, Rect line, double ratio, Interval interval,
                Style style);

/* On the two rows below `area`. */
void gauge_draw_axis(const Gauge *gauge, Surface *surface, Rect area);
