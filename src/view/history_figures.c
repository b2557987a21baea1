/* One benchmark across campaigns, as plots. */
#include "view/history.h"

#include "base/error.h"
#include "base/text.h"

#include <math.h>

enum { LEAST_DAYS_FOR_DATES = 2, WIDEST_NOTE = 24, MOST_LABELS = 4, MOST_DOTS = 150 };

#define MICROSECONDS_IN_DAY 86400e6

typedef struct {
    const Histories *histories;
    const History *history;
    bool dated; /* x is in days since 1970, rather than the number of the campaign */
    Figure *figure;
} Plot;

static double x_of(const Plot *plot, size_t point)
{
    if (!plot->dated)
        return (double)point + 1;
    return (double)history_campaign(plot->histories, plot->history, point)->created_us / MICROSECONDS_IN_DAY;
}

static Plot begin(const Histories *histories, const History *history, const char *title)
{
    Plot plot = {histories, history, true, figure_new(title)};
    const size_t last = history->points->len - 1;
    plot.dated = !histories->by_commit && x_of(&plot, last) - x_of(&plot, 0) >= LEAST_DAYS_FOR_DATES;
    const double first_x = x_of(&plot, 0), last_x = x_of(&plot, last),
                 margin = fmax(0.02 * (last_x - first_x), 0.2);
    figure_set_x(
        plot.figure,
        plot.dated             ? _("date")
        : histories->by_commit ? _("commit")
                               : _("campaign"),
        (Axis){first_x - margin, last_x + margin, .whole = true, .unit = plot.dated ? UNIT_DATE : ""});
    return plot;
}

/* A few far values must not squeeze the rest: they are pinned to the edge. */
static Axis axis_of_bulk(const double *values, size_t count, const char *unit)
{
    g_autoptr(SortedSample) sample = sample_sort(values, count);
    const double low = sample_quantile(sample, 0.02), high = sample_quantile(sample, 0.98),
                 room = (high - low) / 2;
    if (!(room > 0))
        return axis_around(sample_quantile(sample, 0), sample_quantile(sample, 1), false, unit);
    return axis_around(fmax(sample_quantile(sample, 0), low - room),
                       fmin(sample_quantile(sample, 1), high + room), false, unit);
}

/* Between a point and the one before it. */
static double x_before(const Plot *plot, size_t point)
{
    return (x_of(plot, point) + x_of(plot, point - (point > 0))) / 2;
}

static void mark_changes(const Plot *plot, bool of_level)
{
    const GPtrArray *changes = plot->history->changes;
    for (guint i = 0; i < changes->len; i++) {
        const HistoryChange *change = changes->pdata[i];
        if ((change->kind == CHANGE_LEVEL) != of_level)
            continue;
        g_autofree char *size = history_change_label(change);
        g_autofree char *commit =
            history_commit_name(history_campaign(plot->histories, plot->history, change->point));
        g_autofree char *label = g_strjoin(" ", size, plot->histories->by_commit ? commit : NULL, NULL);
        figure_mark(plot->figure, x_before(plot, change->point),
                    history_change_is_worse(change) ? STYLE_BAD : STYLE_GOOD,
                    changes->len <= MOST_LABELS || change == plot->history->worst ? label : NULL);
    }
}

/* Only the newest few have room for their words. */
static void mark_notes(const Plot *plot)
{
    for (size_t point = plot->history->points->len, marked = 0; point-- > 0;) {
        const char *note = history_campaign(plot->histories, plot->history, point)->note;
        if (!note)
            continue;
        g_autofree char *safe = text_safe(note), *label = text_shorten(safe, WIDEST_NOTE);
        figure_mark(plot->figure, x_of(plot, point), STYLE_ACCENT, marked++ < MOST_LABELS ? label : NULL);
    }
}

/* The median of the values between the changes around each point. The caller frees them. */
static double *levels_of(const History *history)
{
    const size_t count = history->points->len;
    g_autofree double *values = g_new(double, count);
    for (size_t i = 0; i < count; i++)
        values[i] = history_point(history, i)->value;
    double *levels = g_new0(double, count);
    for (size_t i = 0, from = 0; i <= history->changes->len; i++) {
        const HistoryChange *change = i < history->changes->len ? history->changes->pdata[i] : NULL;
        if (change && change->kind != CHANGE_LEVEL)
            continue;
        const size_t to = change ? change->point : count;
        const double level = changepoints_level(values + from, to - from);
        while (from < to)
            levels[from++] = level;
    }
    return levels;
}

Figure *history_level_figure(const Histories *histories, const History *history)
{
    const bool anchored = *history->anchor;
    const Plot plot = begin(histories, history, anchored ? _("Ratio to the anchor") : _("Median"));
    const size_t count = history->points->len;
    g_autofree double *levels = levels_of(history), *shown = g_new(double, 3 * count);
    FigureLayer *values = figure_layer(plot.figure, count <= MOST_DOTS ? LAYER_POINTS : LAYER_LINE,
                                       PEN_MEASURED, anchored ? _("ratio") : _("median"));
    FigureLayer *steps = figure_layer(plot.figure, LAYER_STEPS, (Pen){STYLE_FAINT, STROKE_SOLID}, _("level"));
    FigureLayer *band = NULL;
    for (size_t i = 0; i < count; i++) {
        const HistoryPoint *point = history_point(history, i);
        shown[3 * i] = point->value;
        shown[3 * i + 1] = point->interval.low;
        shown[3 * i + 2] = point->interval.high;
        if (isfinite(point->value))
            layer_add(values, x_of(&plot, i), point->value);
        if (i == 0 || levels[i] != levels[i - 1])
            layer_add(steps, x_before(&plot, i), levels[i]);
        if (!isfinite(point->interval.high - point->interval.low))
            continue;
        band =
            band ? band
                 : figure_layer(plot.figure, LAYER_BAND, (Pen){STYLE_BARS, STROKE_SOLID}, _("99% interval"));
        layer_add_item(band, (FigureItem){x_of(&plot, i), point->value, point->interval.low,
                                          .high = point->interval.high});
    }
    layer_add(steps, x_of(&plot, count - 1), levels[count - 1]);
    Axis y = axis_of_bulk(shown, 3 * count, anchored ? "" : history->unit);
    for (size_t i = 0; i < count; i++)
        if (levels[i] < y.low || levels[i] > y.high)
            y = axis_around(fmin(y.low, levels[i]), fmax(y.high, levels[i]), false, y.unit);
    figure_set_y(plot.figure, anchored ? _("ratio") : histories->metric, y);
    mark_changes(&plot, true);
    mark_notes(&plot);
    return plot.figure;
}

static double percent_from(double value, double centre)
{
    return centre != 0 ? 100 * (value / centre - 1) : NAN;
}

Figure *history_spread_figure(const Histories *histories, const History *history)
{
    const size_t count = history->points->len;
    bool has_runs = false;
    for (size_t i = 0; i < count; i++)
        has_runs |= isfinite(history_point(history, i)->p25);
    const Plot plot =
        begin(histories, history, has_runs ? _("Spread and modes") : _("Scatter around the level"));
    g_autofree double *levels = levels_of(history);
    g_autoptr(GArray) shown = g_array_new(FALSE, FALSE, sizeof(double));
    FigureLayer *dots = NULL;
    FigureLayer *band =
        has_runs ? figure_layer(plot.figure, LAYER_BAND, (Pen){STYLE_BARS, STROKE_SOLID}, _("quartiles"))
                 : NULL;
    for (size_t i = 0; i < count; i++) {
        const HistoryPoint *point = history_point(history, i);
        const double ends[] = {percent_from(point->p25, point->median),
                               percent_from(point->p75, point->median)};
        g_array_append_vals(shown, ends, 2);
        if (band && isfinite(ends[0]))
            layer_add_item(band, (FigureItem){x_of(&plot, i), 0, ends[0], .high = ends[1]});
        for (size_t mode = 0; mode < (has_runs ? HISTORY_MODES : 1); mode++) {
            const double y = has_runs ? percent_from(point->modes[mode], point->median)
                                      : percent_from(point->value, levels[i]);
            if (!isfinite(y))
                continue;
            dots = dots ? dots
                        : figure_layer(plot.figure, LAYER_POINTS, PEN_MEASURED, has_runs ? _("modes") : NULL);
            layer_add(dots, x_of(&plot, i), y);
            g_array_append_val(shown, y);
        }
    }
    figure_set_y(plot.figure, has_runs ? _("from the median") : _("from the level"),
                 axis_of_bulk((const void *)shown->data, shown->len, UNIT_PERCENT));
    mark_changes(&plot, false);
    mark_notes(&plot);
    return plot.figure;
}
