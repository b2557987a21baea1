/* Plots with axes and legends, in the data's own units. */
#pragma once

#include "render/axis.h"
#include "render/canvas.h"
#include "ui/widgets/hotspot.h"

typedef struct {
    Surface *surface;
    Rect field; /* inside the axes */
    Axis x, y;
} Plot;

/* Draws both axes along the edges of `area`. */
Plot plot_begin(Surface *surface, Rect area, Axis x, Axis y);

/* Its halves, for plots that are stacked on one x axis. plot_field tells what they will leave. */
Rect plot_field(Rect area);
Rect plot_gutter(const Plot *plot); /* where the y axis has its labels */
void plot_x_axis(const Plot *plot);
void plot_y_axis(const Plot *plot);

/* Joins the points, unless the pen draws points. What lies outside the axes, or is NaN, is left out. */
void plot_path(const Plot *plot, Pen pen, const Point *points, size_t count);

/* Draws y = function(x, data) across the plot. */
void plot_function(const Plot *plot, Pen pen, double (*function)(double x, const void *data),
                   const void *data);

/* A level to compare with, such as a threshold. It is dashed; draw it before the data. */
void plot_level(const Plot *plot, double y, Style style);

/* A character at a point, or at the nearest edge. */
void plot_mark(const Plot *plot, Point point, gunichar character, Style style);

/* An upright line from a point to another height, with a label beside it. */
void plot_span(const Plot *plot, Point from, double to_y, Style style, const char *label);

typedef struct {
    Pen pen;
    const char *label;
} Legend;

/* A sample of each stroke with its label: on `line`, and on rows taken off the top of `area` once that is
 * full. */
void plot_legends(Surface *surface, Rect *line, Rect *area, const Legend *legends, size_t count);
