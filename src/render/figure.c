#include "render/figure.h"

#include <math.h>

Pen pen_of_series(size_t index)
{
    static const Pen pens[SERIES_PENS] = {{STYLE_MEASURED, STROKE_SOLID}, {STYLE_WARNING, STROKE_DASHED},
                                          {STYLE_GOOD, STROKE_DOTTED},    {STYLE_BAD, STROKE_SOLID},
                                          {STYLE_STRONG, STROKE_DASHED},  {STYLE_FAINT, STROKE_DOTTED}};
    return pens[index % SERIES_PENS];
}

static void clear_item(void *item)
{
    g_free((char *)((FigureItem *)item)->label);
}

static void free_layer(void *data)
{
    FigureLayer *layer = data;
    g_free(layer->label);
    g_array_unref(layer->items);
    g_free(layer);
}

static void set_axis(FigureAxis *axis, const char *title, Axis scale)
{
    g_free(axis->title);
    axis->title = g_strdup(title ? title : "");
    axis->scale = scale;
    axis->scale.unit = g_intern_string(scale.unit ? scale.unit : "");
    if (!axis->categories)
        axis->categories = g_ptr_array_new_with_free_func(g_free);
}

Figure *figure_new(const char *title)
{
    Figure *figure = g_new0(Figure, 1);
    figure->title = g_strdup(title ? title : "");
    figure->layers = g_ptr_array_new_with_free_func(free_layer);
    set_axis(&figure->x, NULL, (Axis){0});
    set_axis(&figure->y, NULL, (Axis){0});
    return figure;
}

void figure_free(Figure *figure)
{
    g_free(figure->title);
    g_free(figure->x.title);
    g_free(figure->y.title);
    g_ptr_array_unref(figure->x.categories);
    g_ptr_array_unref(figure->y.categories);
    g_ptr_array_unref(figure->layers);
    g_free(figure->note_below);
    g_free(figure->note_above);
    g_free(figure);
}

static void copy_axis(FigureAxis *copy, const FigureAxis *axis)
{
    set_axis(copy, axis->title, axis->scale);
    copy->unlabelled = axis->unlabelled;
    for (guint i = 0; i < axis->categories->len; i++)
        g_ptr_array_add(copy->categories, g_strdup(axis->categories->pdata[i]));
}

Figure *figure_copy(const Figure *figure)
{
    Figure *copy = figure_new(figure->title);
    copy_axis(&copy->x, &figure->x);
    copy_axis(&copy->y, &figure->y);
    copy->note_below = g_strdup(figure->note_below);
    copy->note_above = g_strdup(figure->note_above);
    copy->abreast = figure->abreast;
    for (guint i = 0; i < figure->layers->len; i++) {
        const FigureLayer *layer = figure->layers->pdata[i];
        FigureLayer *twin = figure_layer(copy, layer->kind, layer->pen, layer->label);
        for (size_t j = 0; j < layer->items->len; j++)
            layer_add_item(twin, *layer_item(layer, j));
    }
    return copy;
}

void figure_set_x(Figure *figure, const char *title, Axis scale)
{
    set_axis(&figure->x, title, scale);
}

void figure_set_y(Figure *figure, const char *title, Axis scale)
{
    set_axis(&figure->y, title, scale);
}

double figure_category(FigureAxis *axis, const char *name)
{
    guint index = axis->categories->len;
    if (!g_ptr_array_find_with_equal_func(axis->categories, name, g_str_equal, &index))
        g_ptr_array_add(axis->categories, g_strdup(name));
    return index;
}

static void widen(Interval *range, double value)
{
    if (isfinite(value))
        *range = (Interval){fmin(range->low, value), fmax(range->high, value)};
}

Axis figure_scale(const Figure *figure, const FigureAxis *axis)
{
    if (axis->categories->len > 0)
        return (Axis){-0.5, axis->categories->len - 0.5, .unit = ""};
    if (axis->scale.low < axis->scale.high)
        return axis->scale;
    const bool is_x = axis == &figure->x, holds_values = is_x == figure_is_sideways(figure);
    Interval range = {NAN, NAN};
    for (guint i = 0; i < figure->layers->len; i++) {
        const FigureLayer *layer = figure->layers->pdata[i];
        const bool bars = layer->kind == LAYER_BARS || layer->kind == LAYER_HISTOGRAM;
        if (bars && holds_values && !axis->scale.log)
            widen(&range, 0);
        for (guint j = 0; j < layer->items->len; j++) {
            const FigureItem *item = layer_item(layer, j);
            const bool ranged = layer->kind == LAYER_HISTOGRAM ? is_x : holds_values && !bars;
            if (is_x ? layer->kind != LAYER_LEVELS && layer->kind != LAYER_HISTOGRAM
                     : layer->kind != LAYER_MARKS && layer->kind != LAYER_BAND)
                widen(&range, is_x ? item->x : item->y);
            if (ranged && item->low < item->high) {
                widen(&range, item->low);
                widen(&range, item->high);
            }
        }
    }
    Axis scale = axis_around(range.low, range.high, axis->scale.log, axis->scale.unit);
    scale.whole = axis->scale.whole;
    return scale;
}

FigureLayer *figure_layer(Figure *figure, LayerKind kind, Pen pen, const char *label)
{
    FigureLayer *layer = g_new(FigureLayer, 1);
    *layer = (FigureLayer){kind, pen, g_strdup(label), g_array_new(FALSE, FALSE, sizeof(FigureItem))};
    g_array_set_clear_func(layer->items, clear_item);
    g_ptr_array_add(figure->layers, layer);
    return layer;
}

void layer_add(FigureLayer *layer, double x, double y)
{
    layer_add_item(layer, (FigureItem){x, y, NAN, .high = NAN});
}

void layer_add_item(FigureLayer *layer, FigureItem item)
{
    item.label = g_strdup(item.label);
    g_array_append_val(layer->items, item);
}

void figure_level(Figure *figure, double y, Style style, const char *label)
{
    layer_add(figure_layer(figure, LAYER_LEVELS, (Pen){style, STROKE_DASHED}, label), NAN, y);
}

void figure_mark(Figure *figure, double x, Style style, const char *label)
{
    layer_add_item(figure_layer(figure, LAYER_MARKS, (Pen){style, STROKE_DASHED}, NULL),
                   (FigureItem){x, NAN, NAN, NAN, .label = label});
}

void layer_add_box(FigureLayer *layer, double category, const SortedSample *sample)
{
    layer_add_item(layer,
                   (FigureItem){sample_quantile(sample, 0.5), category, sample_quantile(sample, 0.05),
                                sample_quantile(sample, 0.95),
                                .quartiles = {sample_quantile(sample, 0.25), sample_quantile(sample, 0.75)}});
}

void layer_add_violin(FigureLayer *layer, double category, const SortedSample *sample)
{
    enum { POINTS = 60 };
    const double least = sample_quantile(sample, 0), range = sample_quantile(sample, 1) - least;
    if (!(range > 0))
        return;
    /* Silverman's rule, which smooths a few dozen scores where density.h would look for their modes. */
    const double spread =
        fmax((sample_quantile(sample, 0.75) - sample_quantile(sample, 0.25)) / 1.34, range / 10);
    const double bandwidth = 0.9 * spread * pow((double)sample->count, -0.2);
    double heights[POINTS + 1] = {0}, peak = 0;
    for (size_t i = 0; i <= POINTS; i++) {
        for (size_t j = 0; j < sample->count; j++)
            heights[i] +=
                exp(-pow((least + range * (double)i / POINTS - sample->values[j]) / bandwidth, 2) / 2);
        peak = fmax(peak, heights[i]);
    }
    for (size_t i = 0; i <= POINTS; i++)
        layer_add_item(layer, (FigureItem){least + range * (double)i / POINTS, category, NAN,
                                           .high = 0.46 * heights[i] / peak});
}

GPtrArray *figure_painting_order(const Figure *figure)
{
    static const LayerKind kinds[] = {LAYER_HEAT, LAYER_VIOLINS, LAYER_BAND,      LAYER_HISTOGRAM,
                                      LAYER_BARS, LAYER_LEVELS,  LAYER_MARKS,     LAYER_STEPS,
                                      LAYER_LINE, LAYER_BOXES,   LAYER_INTERVALS, LAYER_POINTS};
    GPtrArray *order = g_ptr_array_new();
    for (size_t kind = 0; kind < G_N_ELEMENTS(kinds); kind++)
        for (guint i = figure->layers->len; i-- > 0;)
            if (((const FigureLayer *)figure->layers->pdata[i])->kind == kinds[kind])
                g_ptr_array_add(order, figure->layers->pdata[i]);
    return order;
}

const FigureLayer *figure_find_layer(const Figure *figure, LayerKind kind)
{
    for (guint i = 0; i < figure->layers->len; i++)
        if (((const FigureLayer *)figure->layers->pdata[i])->kind == kind)
            return figure->layers->pdata[i];
    return NULL;
}
