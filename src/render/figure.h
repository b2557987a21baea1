/* A plot, described once and drawn by any renderer: two axes, and layers in the data's own units.
 *
 *     Figure *figure = figure_new(_("Run order"));
 *     figure_set_x(figure, _("run"), (Axis){.whole = true});
 *     figure_set_y(figure, _("time"), (Axis){.unit = UNIT_SECONDS});
 *     FigureLayer *runs = figure_layer(figure, LAYER_POINTS, PEN_MEASURED, NULL);
 *     layer_add(runs, 1, 0.042);
 *
 * A figure owns all that it holds, so it outlives the runs that it shows. Figures that follow one another in
 * a Document stand side by side, as small multiples. */
#pragma once

#include "render/axis.h"
#include "render/style.h"
#include "stats/sample.h"

/* Series differ by stroke, so that colour is never needed to tell them apart. */
typedef enum { STROKE_SOLID, STROKE_DOTTED, STROKE_DASHED, STROKE_POINTS } Stroke;

typedef struct {
    Style style;
    Stroke stroke;
} Pen;

#define PEN_MEASURED ((Pen){STYLE_MEASURED, STROKE_SOLID})
#define PEN_PREDICTED ((Pen){STYLE_PREDICTED, STROKE_DOTTED})

/* Pens that differ, for any number of series; they repeat after this many. */
enum { SERIES_PENS = 6 };
Pen pen_of_series(size_t index);

typedef struct {
    double x, y;
} Point;

/* Which fields of its items each kind reads. Where the y axis has categories, bars, intervals and boxes lie
 * on their side: `x` is the value, and `low` and `high` are along x too. */
typedef enum {
    LAYER_LINE,      /* x, y, joined; NaN lifts the pen */
    LAYER_STEPS,     /* x, y, level until the next x */
    LAYER_POINTS,    /* x, y; those beyond the y axis are pinned to its edge, as arrows */
    LAYER_BARS,      /* x, y, from the foot of the axis */
    LAYER_HISTOGRAM, /* bars of height y, from low to high along x */
    LAYER_BAND,      /* x, low, high, shaded between */
    LAYER_INTERVALS, /* x, y, with whiskers to low and high */
    LAYER_BOXES,     /* likewise, with a box between the quartiles */
    LAYER_VIOLINS,   /* x, at the category y, `high` to either side; a terminal leaves them out */
    LAYER_HEAT,      /* the cell at categories x and y, shaded by `low`, from 0 to 1 */
    LAYER_LEVELS,    /* a line across the plot at y */
    LAYER_MARKS,     /* an upright line at x, from low to high, or all the way if they are NaN */
} LayerKind;

typedef struct {
    double x, y, low, high;
    Interval quartiles;
    const char *label; /* stands beside a point or a mark, or in a heat cell; may be NULL */
} FigureItem;

typedef struct {
    LayerKind kind;
    Pen pen;
    char *label; /* for the legend; NULL leaves it out */
    GArray *items;
} FigureLayer;

typedef struct {
    Axis scale;            /* see figure_scale */
    char *title;           /* without the unit */
    GPtrArray *categories; /* names that stand at 0, 1, 2 and so on; from the top, on the y axis */
    bool unlabelled;       /* its values have no unit worth reading */
} FigureAxis;

typedef struct {
    char *title;
    FigureAxis x, y;
    GPtrArray *layers;             /* see figure_painting_order */
    char *note_below, *note_above; /* on what lies beyond either end of the x axis, or NULL */
    size_t abreast; /* in the first of some small multiples, how many make a row of a picture; 0 for any */
} Figure;

Figure *figure_new(const char *title);
Figure *figure_copy(const Figure *figure);
void figure_free(Figure *figure);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Figure, figure_free)

/* An axis whose `low` and `high` are equal, as when left out, takes its range from the layers. */
void figure_set_x(Figure *figure, const char *title, Axis scale);
void figure_set_y(Figure *figure, const char *title, Axis scale);

/* Adds a name to `&figure->x` or `&figure->y` unless it is there, and returns where it stands. */
double figure_category(FigureAxis *axis, const char *name);

/* The range that one of the figure's axes is drawn with. */
Axis figure_scale(const Figure *figure, const FigureAxis *axis);

FigureLayer *figure_layer(Figure *figure, LayerKind kind, Pen pen, const char *label);
void layer_add(FigureLayer *layer, double x, double y);
void layer_add_item(FigureLayer *layer, FigureItem item);

/* A dashed level with its label in the legend, and an upright line with its label beside it. */
void figure_level(Figure *figure, double y, Style style, const char *label);
void figure_mark(Figure *figure, double x, Style style, const char *label);

/* A box at a category of the y axis, with whiskers to 5% and 95%. */
void layer_add_box(FigureLayer *layer, double category, const SortedSample *sample);

/* Its density there, from its least value to its greatest. */
void layer_add_violin(FigureLayer *layer, double category, const SortedSample *sample);

static inline const FigureItem *layer_item(const FigureLayer *layer, size_t index)
{
    return &g_array_index(layer->items, FigureItem, index);
}

/* For renderers: the layers from the bottom up. Shading lies under bars, bars under levels and marks, and
 * those under the data, of which the first layer is on top. Free the array alone. */
GPtrArray *figure_painting_order(const Figure *figure);

/* The first of that kind, or NULL. */
const FigureLayer *figure_find_layer(const Figure *figure, LayerKind kind);

/* Whether its bars, intervals and boxes lie on their side. */
static inline bool figure_is_sideways(const Figure *figure)
{
    return figure->y.categories->len > 0;
}
