#include "ui/widgets/plot.h"

#include <math.h>
#include <string.h>

enum { GUTTER = 7, X_AXIS_ROWS = 2, SAMPLE_COLUMNS = 3 };

/* Far-off values are held just outside the field, so that a line towards them stays short. */
static int dot_along(const Axis *axis, double value, int dots)
{
    return (int)lround(CLAMP(axis_position(axis, value), -1, 2) * (dots - 1));
}

static int dot_x(const Plot *plot, double x)
{
    return dot_along(&plot->x, x, plot->field.width * DOTS_ACROSS);
}

static int dot_y(const Plot *plot, double y)
{
    const int dots = plot->field.height * DOTS_DOWN;
    return dots - 1 - dot_along(&plot->y, y, dots);
}

Rect plot_field(Rect area)
{
    rect_cut_left(&area, GUTTER);
    rect_cut_bottom(&area, X_AXIS_ROWS);
    return area;
}

Rect plot_gutter(const Plot *plot)
{
    return (Rect){plot->field.x - GUTTER, plot->field.y, GUTTER - 1, plot->field.height};
}

static int widest_label(const Ticks *ticks)
{
    size_t widest = 0;
    for (size_t i = 0; i < ticks->count; i++)
        widest = MAX(widest, strlen(ticks->at[i].label));
    return (int)widest;
}

void plot_x_axis(const Plot *plot)
{
    const Rect field = plot->field;
    if (rect_empty(field))
        return;
    const int row = field.y + field.height;
    surface_put(plot->surface, field.x - 1, row, U'└', STYLE_RULE);
    surface_fill(plot->surface, (Rect){field.x, row, field.width, 1}, U'─', STYLE_RULE);

    Ticks ticks = axis_ticks(&plot->x, field.width / 9 + 2);
    if (widest_label(&ticks) > 4)
        ticks = axis_ticks(&plot->x, field.width / (widest_label(&ticks) + 4) + 1);
    Rect labels = {field.x - GUTTER, row + 1, field.width + GUTTER, 1};
    surface_write_right(plot->surface, &labels, STYLE_PLAIN, ticks.unit);
    rect_cut_right(&labels, *ticks.unit != '\0');
    for (size_t i = 0; i < ticks.count; i++) {
        const int column = field.x + dot_x(plot, ticks.at[i].value) / DOTS_ACROSS;
        const int width = (int)strlen(ticks.at[i].label), start = column - width / 2;
        surface_put(plot->surface, column, row, U'┬', STYLE_RULE);
        if (start < labels.x || start + width > labels.x + labels.width)
            continue;
        rect_cut_left(&labels, start - labels.x);
        surface_write(plot->surface, &labels, STYLE_FAINT, ticks.at[i].label);
        rect_cut_left(&labels, 1);
    }
}

void plot_y_axis(const Plot *plot)
{
    const Rect field = plot->field;
    if (rect_empty(field))
        return;
    surface_fill(plot->surface, (Rect){field.x - 1, field.y, 1, field.height}, U'│', STYLE_RULE);
    const Ticks ticks = axis_ticks(&plot->y, MIN((field.height + 1) / 4 + 2, 7));
    const bool percent = g_str_equal(ticks.unit, UNIT_PERCENT);
    int free_row = field.y + field.height;
    for (size_t i = 0; i < ticks.count; i++) {
        const int row = field.y + dot_y(plot, ticks.at[i].value) / DOTS_DOWN;
        if (row >= free_row || (row == field.y && *ticks.unit && !percent))
            continue;
        free_row = row;
        Rect label = {field.x - GUTTER, row, GUTTER - 1, 1};
        surface_write_right(plot->surface, &label, STYLE_FAINT, percent ? UNIT_PERCENT : "");
        surface_write_right(plot->surface, &label, STYLE_FAINT, ticks.at[i].label);
        surface_put(plot->surface, field.x - 1, row, U'┤', STYLE_RULE);
    }
    Rect unit = plot_gutter(plot);
    surface_write_right(plot->surface, &unit, STYLE_PLAIN, percent ? "" : ticks.unit);
}

Plot plot_begin(Surface *surface, Rect area, Axis x, Axis y)
{
    const Plot plot = {surface, plot_field(area), x, y};
    plot_x_axis(&plot);
    plot_y_axis(&plot);
    return plot;
}

void plot_path(const Plot *plot, Pen pen, const Point *points, size_t count)
{
    Canvas canvas = {plot->surface, plot->field, .pen = pen};
    for (size_t i = 0; i < count; i++) {
        if (isnan(points[i].x) || isnan(points[i].y))
            canvas.steps = 0;
        else
            canvas_line_to(&canvas, dot_x(plot, points[i].x), dot_y(plot, points[i].y));
    }
}

void plot_function(const Plot *plot, Pen pen, double (*function)(double x, const void *data),
                   const void *data)
{
    if (rect_empty(plot->field))
        return;
    const size_t count = (size_t)plot->field.width * DOTS_ACROSS;
    g_autofree Point *points = g_new(Point, count);
    for (size_t i = 0; i < count; i++) {
        points[i].x = axis_value(&plot->x, (double)i / (double)(count - 1));
        points[i].y = function(points[i].x, data);
    }
    plot_path(plot, pen, points, count);
}

void plot_level(const Plot *plot, double y, Style style)
{
    const Point ends[] = {{plot->x.low, y}, {plot->x.high, y}};
    plot_path(plot, (Pen){style, STROKE_DASHED}, ends, G_N_ELEMENTS(ends));
}

/* The cell that a point falls in, or the nearest one. */
static Rect cell_at(const Plot *plot, Point point)
{
    const Rect field = plot->field;
    if (rect_empty(field) || isnan(point.x) || isnan(point.y))
        return (Rect){0};
    return (Rect){field.x + CLAMP(dot_x(plot, point.x) / DOTS_ACROSS, 0, field.width - 1),
                  field.y + CLAMP(dot_y(plot, point.y) / DOTS_DOWN, 0, field.height - 1), 1, 1};
}

void plot_mark(const Plot *plot, Point point, gunichar character, Style style)
{
    surface_fill(plot->surface, cell_at(plot, point), character, style);
}

void plot_span(const Plot *plot, Point from, double to_y, Style style, const char *label)
{
    Rect span = cell_at(plot, (Point){from.x, fmax(from.y, to_y)});
    const Rect bottom = cell_at(plot, (Point){from.x, fmin(from.y, to_y)});
    if (rect_empty(span))
        return;
    span.height = bottom.y - span.y + 1;
    surface_fill(plot->surface, span, plot->surface->tier == TIER_BRAILLE ? U'┃' : U'│', style);

    /* Cumulative curves rise to the right, so there is room at the lower right and the upper left. */
    Rect right = {span.x + 2, bottom.y, plot->field.x + plot->field.width - span.x - 2, 1};
    Rect left = {plot->field.x, span.y, span.x - plot->field.x - 1, 1};
    if (right.width >= surface_measure(label))
        surface_write(plot->surface, &right, style, label);
    else
        surface_write_right(plot->surface, &left, style, label);
}

static bool draw_legend(Surface *surface, Rect *line, Pen pen, const char *text)
{
    const int width = SAMPLE_COLUMNS + surface_measure(text) + 3;
    if (rect_empty(*line) || width > line->width)
        return false;
    Rect entry = rect_cut_left(line, width);
    entry.height = 1;
    surface_fill(surface, entry, ' ', STYLE_PLAIN);
    rect_cut_left(&entry, 1);
    Canvas sample = {surface, rect_cut_left(&entry, SAMPLE_COLUMNS), .pen = pen};
    canvas_line_to(&sample, 0, 1);
    canvas_line_to(&sample, SAMPLE_COLUMNS * DOTS_ACROSS - 1, 1);
    surface_print(surface, &entry, pen.style, " %s", text);
    rect_cut_left(line, 1);
    return true;
}

void plot_legends(Surface *surface, Rect *line, Rect *area, const Legend *legends, size_t count)
{
    Rect extra = {0};
    for (const Legend *legend = legends; legend < legends + count; legend++) {
        if (draw_legend(surface, line, legend->pen, legend->label) ||
            draw_legend(surface, &extra, legend->pen, legend->label))
            continue;
        extra = rect_cut_top(area, 1);
        draw_legend(surface, &extra, legend->pen, legend->label);
    }
}
