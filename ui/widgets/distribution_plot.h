/* Any number of distributions over one axis: as densities above a histogram, or cumulatively. */
#pragma once

#include "ui/widgets/plot.h"
#include "ui/widgets/shape.h"

typedef struct {
    const Shape *shape;
    Legend legend;
} Layer;

enum { LAYERS_MAX = 6 };

typedef struct {
    Layer layers[LAYERS_MAX]; /* the first lies on top, gives the histogram, and has its outliers counted */
    size_t count;             /* at least 1 */
    const char *unit;
    bool log;
    bool peers; /* no layer comes first: each gets all the room it needs, and there is no histogram */
    Axis *steady_x, *steady_y; /* see axis_steady */
} Overlay;

/* Labels go in `legend`, and into the plot where that is full. */
void plot_densities(const Overlay *overlay, Surface *surface, Rect *legend, Rect area);

/* Returns the plot, for drawing more on it. Its y axis is in percent. */
Plot plot_cumulatives(const Overlay *overlay, Surface *surface, Rect *legend, Rect area);
