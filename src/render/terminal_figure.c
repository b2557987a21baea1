/* Draws a figure on the dot canvas. */
#include "render/terminal.h"

#include "base/text.h"
#include "render/canvas.h"

#include <math.h>
#include <string.h>

enum { GUTTER = 7, BARE_GUTTER = 3, X_AXIS_ROWS = 2, SAMPLE_COLUMNS = 3, USUAL_ROWS = 12 };

typedef struct {
    Surface *surface;
    Rect field; /* inside the axes */
    int gutter; /* the columns to its left */
    Axis x, y;
    bool sideways;
} PlotArea;

/* Far-off values are held just outside the field, so that a line towards them stays short. */
static int dot_along(const Axis *axis, double value, int dots)
{
    return (int)lround(CLAMP(axis_position(axis, value), -1, 2) * (dots - 1));
}

static int dot_x(const PlotArea *plot, double x)
{
    return dot_along(&plot->x, x, plot->field.width * DOTS_ACROSS);
}

/* Categories run from the top. */
static int dot_y(const PlotArea *plot, double y)
{
    const int dots = plot->field.height * DOTS_DOWN, along = dot_along(&plot->y, y, dots);
    return plot->sideways ? along : dots - 1 - along;
}

/* These give the nearest cell within the field. */
static int column_of(const PlotArea *plot, double x)
{
    return plot->field.x + CLAMP(dot_x(plot, x) / DOTS_ACROSS, 0, plot->field.width - 1);
}

static int row_of(const PlotArea *plot, double y)
{
    return plot->field.y + CLAMP(dot_y(plot, y) / DOTS_DOWN, 0, plot->field.height - 1);
}

static void fill_between(const PlotArea *plot, Point a, Point b, gunichar glyph, Style style)
{
    if (isnan(a.x + a.y + b.x + b.y))
        return;
    const int x[] = {column_of(plot, a.x), column_of(plot, b.x)},
              y[] = {row_of(plot, a.y), row_of(plot, b.y)};
    surface_fill(plot->surface,
                 (Rect){MIN(x[0], x[1]), MIN(y[0], y[1]), abs(x[1] - x[0]) + 1, abs(y[1] - y[0]) + 1}, glyph,
                 style);
}

static void put_at(const PlotArea *plot, Point point, gunichar glyph, Style style)
{
    fill_between(plot, point, point, glyph, style);
}

/* Writes a label of the x axis if it has room, and takes that off `labels`. */
static void write_tick(const PlotArea *plot, Rect *labels, double value, const char *label)
{
    const int column = column_of(plot, value), width = surface_measure(label), start = column - width / 2;
    surface_put(plot->surface, column, labels->y - 1, U'┬', STYLE_RULE);
    if (start < labels->x || start + width > labels->x + labels->width)
        return;
    rect_cut_left(labels, start - labels->x);
    surface_write(plot->surface, labels, STYLE_FAINT, label);
    rect_cut_left(labels, 1);
}

static void draw_x_axis(const PlotArea *plot, const FigureAxis *axis)
{
    const Rect field = plot->field;
    const int row = field.y + field.height;
    surface_put(plot->surface, field.x - 1, row, U'└', STYLE_RULE);
    surface_fill(plot->surface, (Rect){field.x, row, field.width, 1}, U'─', STYLE_RULE);
    Rect labels = {field.x - plot->gutter, row + 1, field.width + plot->gutter, 1};
    const guint categories = axis->categories->len;
    for (guint i = 0; i < categories; i++) {
        g_autofree char *name =
            text_shorten(axis->categories->pdata[i], (size_t)MAX(field.width / (int)categories - 1, 4));
        write_tick(plot, &labels, i, name);
    }
    if (categories > 0 || axis->unlabelled)
        return;

    Ticks ticks = axis_ticks(&plot->x, field.width / 9 + 2);
    const int widest = ticks.count ? (int)strlen(ticks.at[ticks.count - 1].label) : 0;
    if (widest > 4)
        ticks = axis_ticks(&plot->x, field.width / (widest + 4) + 1);
    const char *unit = *ticks.unit ? ticks.unit : axis->title;
    surface_write_right(plot->surface, &labels, STYLE_PLAIN, unit);
    rect_cut_right(&labels, *unit != '\0');
    for (size_t i = 0; i < ticks.count; i++)
        write_tick(plot, &labels, ticks.at[i].value, ticks.at[i].label);
}

static void write_y_label(const PlotArea *plot, int row, Style style, const char *text)
{
    Rect line = {plot->field.x - plot->gutter, row, plot->gutter - 1, 1};
    g_autofree char *fitted = text_shorten(text, (size_t)line.width);
    surface_write_right(plot->surface, &line, style, fitted);
}

static void draw_y_axis(const PlotArea *plot, const FigureAxis *axis)
{
    const Rect field = plot->field;
    surface_fill(plot->surface, (Rect){field.x - 1, field.y, 1, field.height}, U'│', STYLE_RULE);
    for (guint i = 0; i < axis->categories->len; i++)
        if (i == 0 || row_of(plot, i) != row_of(plot, i - 1))
            write_y_label(plot, row_of(plot, i), STYLE_PLAIN, axis->categories->pdata[i]);
    if (axis->categories->len > 0 || axis->unlabelled)
        return;

    const Ticks ticks = axis_ticks(&plot->y, MIN(field.height / 3 + 2, 7));
    const bool percent = g_str_equal(ticks.unit, UNIT_PERCENT);
    const char *title = surface_measure(axis->title) < plot->gutter ? axis->title : "";
    const char *unit = percent ? "" : *ticks.unit ? ticks.unit : title;
    int free_row = field.y + field.height;
    for (size_t i = 0; i < ticks.count; i++) {
        const int row = row_of(plot, ticks.at[i].value);
        if (row >= free_row || (row == field.y && *unit))
            continue;
        free_row = row;
        g_autofree char *label = g_strconcat(ticks.at[i].label, percent ? UNIT_PERCENT : "", NULL);
        write_y_label(plot, row, STYLE_FAINT, label);
        surface_put(plot->surface, field.x - 1, row, U'┤', STYLE_RULE);
    }
    write_y_label(plot, field.y, STYLE_PLAIN, unit);
}

static void draw_line(const PlotArea *plot, const FigureLayer *layer)
{
    Canvas canvas = {plot->surface, plot->field, .pen = layer->pen};
    for (size_t i = 0; i < layer->items->len; i++) {
        const FigureItem *item = layer_item(layer, i);
        if (isnan(item->x) || isnan(item->y)) {
            canvas.steps = 0;
            continue;
        }
        if (layer->kind == LAYER_STEPS && canvas.steps > 0)
            canvas_line_to(&canvas, dot_x(plot, item->x), canvas.y);
        canvas_line_to(&canvas, dot_x(plot, item->x), dot_y(plot, item->y));
    }
}

static void draw_level(const PlotArea *plot, Pen pen, double y)
{
    Canvas canvas = {plot->surface, plot->field, .pen = pen};
    for (int end = 0; end < 2 && !isnan(y); end++)
        canvas_line_to(&canvas, end * plot->field.width * DOTS_ACROSS, dot_y(plot, y));
}

static bool is_shown(const PlotArea *plot, const FigureItem *item)
{
    return item->x >= plot->x.low && item->x <= plot->x.high && !isnan(item->y);
}

/* Those get a character each, as lone dots are easily missed. */
static bool has_few_points(const PlotArea *plot, const FigureLayer *layer)
{
    return (int)layer->items->len <= plot->field.width / 2;
}

static void draw_point(const PlotArea *plot, const FigureLayer *layer, const FigureItem *item)
{
    const Point point = {item->x, item->y};
    Canvas canvas = {plot->surface, plot->field, .pen = layer->pen};
    if (!is_shown(plot, item))
        return;
    if (point.y > plot->y.high || point.y < plot->y.low)
        put_at(plot, point, point.y > plot->y.high ? U'▲' : U'▼', STYLE_WARNING);
    else if (has_few_points(plot, layer))
        put_at(plot, point, layer->pen.stroke == STROKE_DOTTED ? U'○' : U'•', layer->pen.style);
    else
        canvas_line_to(&canvas, dot_x(plot, point.x), dot_y(plot, point.y));
}

static double share_of(const Axis *axis, double value)
{
    return isnan(value) ? 0 : axis_position(axis, value);
}

/* A column shows the bar under its middle, or the tallest of those that are narrower than it. */
static void draw_histogram(const PlotArea *plot, const FigureLayer *layer)
{
    const int width = plot->field.width;
    g_autofree double *shares = g_new0(double, (size_t)width);
    for (size_t i = 0; i < layer->items->len; i++) {
        const FigureItem *item = layer_item(layer, i);
        const double from = CLAMP(axis_position(&plot->x, item->low), -1, 2) * width;
        const double to = CLAMP(axis_position(&plot->x, item->high), -1, 2) * width;
        const double start = to - from < 1 ? floor((from + to) / 2) : round(from);
        const int first = (int)(from < width ? fmin(start, width - 1) : start);
        for (int column = MAX(first, 0); column < MIN(MAX((int)lround(to), first + 1), width); column++)
            shares[column] = fmax(shares[column], share_of(&plot->y, item->y));
    }
    Rect rest = plot->field;
    for (int column = 0; column < width; column++)
        canvas_bar(plot->surface, rect_cut_left(&rest, 1), shares[column], layer->pen.style);
}

static void draw_bar(const PlotArea *plot, const FigureLayer *layer, const FigureItem *item)
{
    if (plot->sideways && item->x > plot->x.low)
        fill_between(plot, (Point){plot->x.low, item->y}, (Point){item->x, item->y}, U'▄', layer->pen.style);
    if (plot->sideways || isnan(item->x))
        return;
    const int width = CLAMP(plot->field.width / (int)layer->items->len * 2 / 3, 1, 8);
    const int left = MAX(plot->field.x, column_of(plot, item->x) - width / 2);
    const Rect bar = {left, plot->field.y, MIN(width, plot->field.x + plot->field.width - left),
                      plot->field.height};
    canvas_bar(plot->surface, bar, share_of(&plot->y, item->y), layer->pen.style);
}

/* The place of another value of the same item. */
static Point beside(const PlotArea *plot, const FigureItem *item, double value)
{
    return plot->sideways ? (Point){value, item->y} : (Point){item->x, value};
}

static void draw_interval(const PlotArea *plot, const FigureLayer *layer, const FigureItem *item)
{
    const Style style = layer->pen.style;
    const Point low = beside(plot, item, item->low), high = beside(plot, item, item->high);
    fill_between(plot, low, high, plot->sideways ? U'─' : U'│', style);
    put_at(plot, low, plot->sideways ? U'├' : U'┴', style);
    put_at(plot, high, plot->sideways ? U'┤' : U'┬', style);
    if (layer->kind == LAYER_BOXES)
        fill_between(plot, beside(plot, item, item->quartiles.low), beside(plot, item, item->quartiles.high),
                     U'▒', style);
    put_at(plot, (Point){item->x, item->y}, layer->kind == LAYER_BOXES ? U'█' : U'●', style);
}

static void draw_band(const PlotArea *plot, const FigureLayer *layer, const FigureItem *from,
                      const FigureItem *to)
{
    const int steps = isnan(from->x + to->x) ? 0 : abs(column_of(plot, to->x) - column_of(plot, from->x)) + 1;
    for (int i = 0; i <= steps; i++) {
        const double part = (double)i / MAX(steps, 1), x = from->x + part * (to->x - from->x);
        fill_between(plot, (Point){x, from->low + part * (to->low - from->low)},
                     (Point){x, from->high + part * (to->high - from->high)}, U'░', layer->pen.style);
    }
}

static void draw_heat(const PlotArea *plot, const FigureLayer *layer, const FigureItem *item)
{
    static const gunichar shades[] = {U'·', U'░', U'▒', U'▓', U'█'};
    if (!isnan(item->low))
        fill_between(plot, (Point){item->x - 0.42, item->y - 0.3}, (Point){item->x + 0.42, item->y + 0.3},
                     shades[lround(CLAMP(item->low, 0, 1) * 4)], layer->pen.style);
}

static void draw_mark(const PlotArea *plot, const FigureLayer *layer, const FigureItem *item)
{
    if (item->x < plot->x.low || item->x > plot->x.high)
        return;
    if (item->low < item->high)
        fill_between(plot, (Point){item->x, item->low}, (Point){item->x, item->high},
                     plot->surface->tier == TIER_BRAILLE ? U'┃' : U'│', layer->pen.style);
    else
        fill_between(plot, (Point){item->x, plot->y.low}, (Point){item->x, plot->y.high}, U'┆',
                     layer->pen.style);
}

static void draw_layer(const PlotArea *plot, const FigureLayer *layer)
{
    if (layer->kind == LAYER_LINE || layer->kind == LAYER_STEPS)
        draw_line(plot, layer);
    if (layer->kind == LAYER_HISTOGRAM)
        draw_histogram(plot, layer);
    for (size_t i = 0; i < layer->items->len; i++) {
        const FigureItem *item = layer_item(layer, i);
        if (layer->kind == LAYER_POINTS)
            draw_point(plot, layer, item);
        else if (layer->kind == LAYER_BARS)
            draw_bar(plot, layer, item);
        else if (layer->kind == LAYER_BAND)
            draw_band(plot, layer, layer_item(layer, i - (i > 0)), item);
        else if (layer->kind == LAYER_INTERVALS || layer->kind == LAYER_BOXES)
            draw_interval(plot, layer, item);
        else if (layer->kind == LAYER_HEAT)
            draw_heat(plot, layer, item);
        else if (layer->kind == LAYER_LEVELS)
            draw_level(plot, layer->pen, item->y);
        else if (layer->kind == LAYER_MARKS)
            draw_mark(plot, layer, item);
    }
}

/* With `gap` columns to spare on either side. */
static bool is_free(const PlotArea *plot, Rect place, const GArray *taken, int gap)
{
    const Rect field = plot->field;
    bool free = place.x >= field.x && place.x + place.width <= field.x + field.width && place.y >= field.y &&
                place.y < field.y + field.height;
    for (guint i = 0; free && i < taken->len; i++) {
        const Rect other = g_array_index(taken, Rect, i);
        free = other.y != place.y || other.x >= place.x + place.width + gap ||
               place.x >= other.x + other.width + gap;
    }
    return free;
}

/* The cells of all points that are drawn as whole characters. */
static GArray *find_point_cells(const PlotArea *plot, const Figure *figure)
{
    GArray *cells = g_array_new(FALSE, FALSE, sizeof(Rect));
    for (guint i = 0; i < figure->layers->len; i++) {
        const FigureLayer *layer = figure->layers->pdata[i];
        for (size_t j = 0; layer->kind == LAYER_POINTS && j < layer->items->len; j++) {
            const FigureItem *item = layer_item(layer, j);
            if (is_shown(plot, item) && (item->label || has_few_points(plot, layer)))
                g_array_append_vals(cells, &(Rect){column_of(plot, item->x), row_of(plot, item->y), 1, 1}, 1);
        }
    }
    return cells;
}

/* Above the point, as high as it takes, with a line down to it. */
static void draw_raised_label(const PlotArea *plot, Rect point, const char *label, Style style, GArray *taken)
{
    for (Rect place = {point.x, point.y - 1, surface_measure(label) + 2, 1}; place.y >= plot->field.y;
         place.y--) {
        if (is_free(plot, place, taken, 1)) {
            for (Rect line = {point.x, place.y + 1, 1, 1}; line.y < point.y; line.y++) {
                surface_fill(plot->surface, line, U'│', STYLE_RULE);
                g_array_append_val(taken, line);
            }
            g_array_append_val(taken, place);
            surface_write(plot->surface, &place, STYLE_RULE, "┌ ");
            surface_write(plot->surface, &place, style, label);
            return;
        }
        if (!is_free(plot, (Rect){point.x, place.y, 1, 1}, taken, 0))
            return;
    }
}

/* Each takes the first place near its point that is clear of `taken`, and adds that. The last goes first, so
 * that on a front the lines cross no label. One that finds no place is left out. */
static void draw_point_labels(const PlotArea *plot, const FigureLayer *layer, GArray *taken)
{
    for (size_t i = layer->items->len; i-- > 0;) {
        const FigureItem *item = layer_item(layer, i);
        if (!item->label || !is_shown(plot, item))
            continue;
        g_autofree char *label = text_shorten(item->label, (size_t)plot->field.width / 2);
        const int x = column_of(plot, item->x), y = row_of(plot, item->y), width = surface_measure(label);
        Rect right = {x + 2, y, width, 1}, left = {x - width - 1, y, width, 1};
        Rect *place = is_free(plot, right, taken, 1) ? &right : &left;
        if (is_free(plot, *place, taken, 1)) {
            g_array_append_val(taken, *place);
            surface_write(plot->surface, place, layer->pen.style, label);
        } else {
            draw_raised_label(plot, (Rect){x, y, 1, 1}, label, layer->pen.style, taken);
        }
    }
}

/* Labels stand to the right if they fit there. Those of whole marks each get a row, from `mark_row` down. */
static void draw_labels(const PlotArea *plot, const FigureLayer *layer, int *mark_row)
{
    const Rect field = plot->field;
    for (size_t i = 0; i < layer->items->len; i++) {
        const FigureItem *item = layer_item(layer, i);
        const bool whole_mark = layer->kind == LAYER_MARKS && !(item->low < item->high);
        const double y = layer->kind == LAYER_MARKS ? item->low : item->y;
        if (!item->label || !(item->x >= plot->x.low && item->x <= plot->x.high) || (isnan(y) && !whole_mark))
            continue;
        const int row = whole_mark ? (*mark_row)++ : row_of(plot, y), width = surface_measure(item->label);
        const int column = column_of(plot, plot->sideways && item->high > item->x ? item->high : item->x);
        const int start = layer->kind == LAYER_HEAT ? MAX(field.x, column - width / 2) : column + 2;
        Rect right = {start, row, field.x + field.width - start, row < field.y + field.height};
        Rect left = {field.x, row, MAX(0, column - field.x - 1), right.height};
        if (layer->kind == LAYER_HEAT && width > 1 && start > field.x && right.width > width)
            surface_fill(plot->surface, (Rect){start - 1, row, width + 2, right.height}, ' ', STYLE_PLAIN);
        if (right.width >= width)
            surface_write(plot->surface, &right, layer->kind == LAYER_HEAT ? STYLE_STRONG : layer->pen.style,
                          item->label);
        else
            surface_write_right(plot->surface, &left, layer->pen.style, item->label);
    }
}

static bool draw_legend_entry(Surface *surface, Rect *line, const FigureLayer *layer)
{
    static const gunichar samples[] = {
        [LAYER_POINTS] = U'•',    [LAYER_BARS] = U'▄',  [LAYER_HISTOGRAM] = U'▄', [LAYER_BAND] = U'░',
        [LAYER_INTERVALS] = U'●', [LAYER_BOXES] = U'▒', [LAYER_HEAT] = U'▓',      [LAYER_MARKS] = U'┆'};
    const gunichar glyph = samples[layer->kind];
    const int sample_width = glyph ? 1 : SAMPLE_COLUMNS,
              width = sample_width + surface_measure(layer->label) + 3;
    if (rect_empty(*line) || width > line->width)
        return false;
    Rect entry = rect_cut_left(line, width);
    entry.height = 1;
    surface_fill(surface, entry, ' ', STYLE_PLAIN);
    rect_cut_left(&entry, 1);
    Canvas sample = {surface, rect_cut_left(&entry, sample_width), .pen = layer->pen};
    if (glyph) {
        const bool hollow = layer->kind == LAYER_POINTS && layer->pen.stroke == STROKE_DOTTED;
        surface_fill(surface, sample.area, hollow ? U'○' : glyph, layer->pen.style);
    } else {
        canvas_line_to(&sample, 0, 1);
        canvas_line_to(&sample, SAMPLE_COLUMNS * DOTS_ACROSS - 1, 1);
    }
    surface_print(surface, &entry, layer->pen.style, " %s", layer->label);
    rect_cut_left(line, 1);
    return true;
}

static void draw_legend(const Figure *figure, Surface *surface, Rect *line, Rect *area)
{
    Rect extra = {0};
    for (guint i = 0; i < figure->layers->len; i++) {
        const FigureLayer *layer = figure->layers->pdata[i];
        if (!layer->label || (line && draw_legend_entry(surface, line, layer)) ||
            draw_legend_entry(surface, &extra, layer))
            continue;
        extra = rect_cut_top(area, 1);
        if (!draw_legend_entry(surface, &extra, layer))
            surface_write(surface, &extra, layer->pen.style, layer->label);
    }
}

/* A cell cannot hold both a bar and a curve, so the histogram gets the lowest third, with a scale of its own.
 */
static void draw_histogram_apart(PlotArea *plot, const FigureLayer *histogram)
{
    PlotArea strip = *plot;
    strip.field = rect_cut_bottom(&plot->field, (plot->field.height + 1) / 3);
    double tallest = 0;
    for (size_t i = 0; i < histogram->items->len; i++)
        tallest = fmax(tallest, layer_item(histogram, i)->y);
    if (rect_empty(strip.field) || tallest == 0)
        return;
    /* A round top changes seldom, and so do the bars under it. */
    strip.y = (Axis){0, axis_round_up(tallest), .unit = plot->y.unit};
    draw_histogram(&strip, histogram);
    const Rect field = strip.field;
    surface_fill(plot->surface, (Rect){field.x - 1, field.y, 1, field.height}, U'│', STYLE_RULE);
}

/* Two curves over a histogram cannot be told apart in a few rows, so there they get all of them. */
static bool has_room_for_histogram(const Figure *figure, int rows)
{
    enum { ROWS_FOR_BOTH = 15 };
    int curves = 0;
    for (guint i = 0; i < figure->layers->len; i++)
        curves += ((const FigureLayer *)figure->layers->pdata[i])->kind == LAYER_LINE;
    return curves < 2 || rows >= ROWS_FOR_BOTH;
}

static int gutter_width(const Figure *figure, int room)
{
    int width = figure->y.unlabelled ? BARE_GUTTER : GUTTER;
    for (guint i = 0; i < figure->y.categories->len; i++)
        width = MAX(width, MIN(surface_measure(figure->y.categories->pdata[i]) + 2, room / 3));
    return width;
}

static void draw_notes(const Figure *figure, const PlotArea *plot)
{
    /* Steps rise to the top right, and other curves sink there. */
    const int row = figure_find_layer(figure, LAYER_STEPS) ? plot->field.height * 3 / 4 : 0;
    Rect line = {plot->field.x, plot->field.y + row, plot->field.width, 1};
    if (figure->note_above) {
        surface_write_right(plot->surface, &line, STYLE_WARNING, " ▸");
        surface_write_right(plot->surface, &line, STYLE_WARNING, figure->note_above);
    }
    if (figure->note_below)
        surface_print(plot->surface, &line, STYLE_WARNING, "◂ %s", figure->note_below);
}

void figure_draw(const Figure *figure, Surface *surface, Rect *legend, Rect area)
{
    if (surface->transcript)
        document_figure(surface->transcript, figure_copy(figure));
    draw_legend(figure, surface, legend, &area);
    const int gutter = gutter_width(figure, area.width);
    rect_cut_left(&area, gutter);
    rect_cut_bottom(&area, X_AXIS_ROWS);
    if (rect_empty(area))
        return;
    const int categories = (int)figure->y.categories->len;
    if (categories > 0 && area.height > categories) /* so that they are evenly spaced */
        area.height -= area.height % categories;
    PlotArea plot = {surface,
                     area,
                     gutter,
                     figure_scale(figure, &figure->x),
                     figure_scale(figure, &figure->y),
                     figure_is_sideways(figure)};
    draw_x_axis(&plot, &figure->x);
    const FigureLayer *apart =
        figure_find_layer(figure, LAYER_LINE) ? figure_find_layer(figure, LAYER_HISTOGRAM) : NULL;
    if (apart && has_room_for_histogram(figure, area.height))
        draw_histogram_apart(&plot, apart);
    draw_y_axis(&plot, &figure->y);

    g_autoptr(GPtrArray) layers = figure_painting_order(figure);
    for (guint i = 0; i < layers->len; i++)
        if (layers->pdata[i] != apart)
            draw_layer(&plot, layers->pdata[i]);
    g_autoptr(GArray) taken = find_point_cells(&plot, figure);
    int mark_row = plot.field.y + (figure->note_above || figure->note_below);
    for (guint i = 0; i < figure->layers->len; i++)
        if (((const FigureLayer *)figure->layers->pdata[i])->kind == LAYER_POINTS)
            draw_point_labels(&plot, figure->layers->pdata[i], taken);
        else
            draw_labels(&plot, figure->layers->pdata[i], &mark_row);
    draw_notes(figure, &plot);
}

int figure_rows(const Figure *figure)
{
    bool has_legend = false;
    for (guint i = 0; i < figure->layers->len; i++)
        has_legend |= ((const FigureLayer *)figure->layers->pdata[i])->label != NULL;
    return figure_is_sideways(figure) ? (int)figure->y.categories->len + X_AXIS_ROWS + has_legend
                                      : USUAL_ROWS;
}
