#include "view/svg.h"

#include "base/error.h"
#include "render/axis.h"
#include "stats/density.h"
#include "stats/histogram.h"
#include "view/html.h"

#include <math.h>

/* The picture, and the edges of the plot within it. */
enum { WIDTH = 360, HEIGHT = 232, LEFT = 44, RIGHT = 346, TOP = 26, BOTTOM = 192 };
enum { MOST_BARS = 50, CURVE_POINTS = 120, MOST_DOTS = 1200, OUTLINE_POINTS = 40, OUTLINE_HEIGHT = 40 };

typedef struct {
    GString *out;
    Axis x, y;
} Chart;

/* What lies beyond an axis is pinned to its end. */
static double x_of(const Chart *chart, double value)
{
    return LEFT + (RIGHT - LEFT) * CLAMP(axis_position(&chart->x, value), 0, 1);
}

static double y_of(const Chart *chart, double value)
{
    return BOTTOM - (BOTTOM - TOP) * CLAMP(axis_position(&chart->y, value), 0, 1);
}

/* `classes` include "mid" or "end" for text that does not start at x. */
static void write_label(const Chart *chart, double x, double y, const char *classes, const char *text)
{
    html_print(chart->out, "<text x=\"%.0f\" y=\"%.0f\" class=\"%s\">%s</text>", x, y, classes, text);
}

static char *axis_title(const char *name, const Axis *axis, const Ticks *ticks)
{
    return axis->log      ? g_strdup_printf(_("%s (%s, log scale)"), name, ticks->unit)
           : *ticks->unit ? g_strdup_printf("%s (%s)", name, ticks->unit)
                          : g_strdup(name);
}

static void begin_chart(const Chart *chart, const char *title, const char *x_name, const char *y_name)
{
    const Ticks across = axis_ticks(&chart->x, 8), up = axis_ticks(&chart->y, 6);
    html_print(chart->out,
               "<figure><figcaption>%s</figcaption><svg viewBox=\"0 0 %d %d\" role=\"img\" aria-label=\"%s\">"
               "<path class=\"grid\" d=\"",
               title, WIDTH, HEIGHT, title);
    for (size_t i = 0; i < up.count; i++)
        g_string_append_printf(chart->out, "M%d %.1fH%d", LEFT, y_of(chart, up.at[i].value), RIGHT);
    g_string_append_printf(chart->out, "\"/><path class=\"axis\" d=\"M%d %dH%d", LEFT, BOTTOM, RIGHT);
    for (size_t i = 0; i < across.count; i++)
        g_string_append_printf(chart->out, "M%.1f %dv4", x_of(chart, across.at[i].value), BOTTOM);
    g_string_append(chart->out, "\"/>");
    for (size_t i = 0; i < up.count; i++)
        write_label(chart, LEFT - 6, y_of(chart, up.at[i].value) + 4, "end", up.at[i].label);
    for (size_t i = 0; i < across.count; i++)
        write_label(chart, x_of(chart, across.at[i].value), BOTTOM + 17, "mid", across.at[i].label);
    g_autofree char *x_title = axis_title(x_name, &chart->x, &across),
                    *y_title = axis_title(y_name, &chart->y, &up);
    write_label(chart, (LEFT + RIGHT) / 2.0, HEIGHT - 5, "mid", x_title);
    write_label(chart, 4, 11, "", y_title);
}

static void end_chart(const Chart *chart, size_t outside)
{
    g_autofree char *note = g_strdup_printf(
        ngettext("%zu run lies beyond the axis", "%zu runs lie beyond the axis", outside), outside);
    if (outside)
        write_label(chart, RIGHT, 11, "end far", note);
    g_string_append(chart->out, "</svg></figure>\n");
}

/* It leaves out the far values that would squeeze the rest, and counts them. */
static Axis time_axis(const SortedSample *sample, size_t *outside)
{
    const PlotRange range = density_plot_range(sample);
    const Axis axis = axis_around(range.low, range.high, false, UNIT_SECONDS);
    *outside = sample_count_below(sample, axis.low) + sample->count - sample_count_up_to(sample, axis.high);
    return axis;
}

/* A line from `top` down. Near the right edge, its label stands to its left. */
static void mark_value(const Chart *chart, double value, double top, double label_y, const char *label)
{
    const double x = x_of(chart, value);
    const bool leftwards = x > LEFT + 0.7 * (RIGHT - LEFT);
    g_string_append_printf(chart->out, "<path class=\"mark\" d=\"M%.1f %.0fV%d\"/>", x, top, BOTTOM);
    write_label(chart, x + (leftwards ? -4 : 4), label_y, leftwards ? "end tag" : "tag", label);
}

static void mark_modes(const Chart *chart, const Summary *summary)
{
    const Modes *modes = &summary->modes;
    for (size_t i = 0; i < modes->count; i++) {
        const Mode *mode = &modes->items[i];
        const double value = modes->count == 1 ? summary->median : mode->location;
        const double top = TOP - 6 + 13.0 * (double)i; /* each label has a row of its own */
        g_autofree char *label =
            modes->count == 1
                ? g_strdup_printf(_("median %s"), units_format(value, UNIT_SECONDS).text)
                : g_strdup_printf("%s, %.0f%%", units_format(value, UNIT_SECONDS).text, 100 * mode->share);
        if (value >= chart->x.low && value <= chart->x.high)
            mark_value(chart, value, top, top + 9, label);
    }
}

void svg_histogram(GString *out, const Summary *summary)
{
    const SortedSample *sample = summary->sample;
    size_t outside;
    const Axis x = time_axis(sample, &outside);
    g_autoptr(Histogram) histogram =
        histogram_new(sample, x.low, x.high, histogram_bin_count(sample, x.low, x.high, MOST_BARS));
    g_autoptr(Density) density = density_estimate(sample, x.low, x.high, CURVE_POINTS);
    const double to_runs = (double)sample->count * (x.high - x.low) / (double)histogram->count;
    const double tallest = (double)MAX(histogram->tallest, 1);
    const bool with_curve = summary->n >= SUMMARY_MIN_RUNS && summary->min < summary->max;
    const double top = with_curve ? CLAMP(density->peak * to_runs, tallest, 3 * tallest) : tallest;
    const Chart chart = {out, x, {0, axis_round_up(top * 1.08), .whole = true, .unit = ""}};
    begin_chart(&chart, _("Histogram and density"), _("time"), _("runs"));

    const double bar_width = (RIGHT - LEFT) / (double)histogram->count;
    g_string_append(out, "<path class=\"bars\" d=\"");
    for (size_t i = 0; i < histogram->count; i++)
        if (histogram->bins[i] > 0)
            g_string_append_printf(out, "M%.1f %dV%.1fh%.1fV%dz", LEFT + bar_width * (double)i + 0.5, BOTTOM,
                                   fmin(y_of(&chart, (double)histogram->bins[i]), BOTTOM - 1.5),
                                   bar_width - 1, BOTTOM);
    g_string_append(out, "\"/><polyline class=\"curve\" points=\"");
    for (size_t i = 0; with_curve && i < CURVE_POINTS; i++)
        g_string_append_printf(out, "%.1f,%.1f ", LEFT + (RIGHT - LEFT) * (double)i / (CURVE_POINTS - 1),
                               y_of(&chart, density->values[i] * to_runs));
    g_string_append(out, "\"/>");
    mark_modes(&chart, summary);
    end_chart(&chart, outside);
}

/* Of many runs, it draws the first, the lowest and the highest of each stretch. */
static void write_dots(const Chart *chart, const double *times_s, size_t count, double slow_above_s)
{
    g_autoptr(GString) usual = g_string_new(NULL);
    g_autoptr(GString) slow = g_string_new(NULL);
    const size_t stride = count <= MOST_DOTS ? 1 : 3 * count / MOST_DOTS + 1;
    for (size_t first = 0; first < count; first += stride) {
        size_t kept[] = {first, first, first};
        for (size_t i = first; i < MIN(count, first + stride); i++) {
            kept[1] = times_s[i] < times_s[kept[1]] || isnan(times_s[kept[1]]) ? i : kept[1];
            kept[2] = times_s[i] > times_s[kept[2]] || isnan(times_s[kept[2]]) ? i : kept[2];
        }
        for (size_t i = 0; i < G_N_ELEMENTS(kept); i++) {
            const double time_s = times_s[kept[i]];
            if (isfinite(time_s) && (i == 0 || kept[i] != first))
                g_string_append_printf(time_s > fmin(slow_above_s, chart->y.high) ? slow : usual,
                                       "M%.0f %.0fh0", x_of(chart, (double)kept[i] + 1), y_of(chart, time_s));
        }
    }
    g_string_append_printf(
        chart->out,
        "<g class=\"dots\" stroke-width=\"%d\"><path d=\"%s\"/><path class=\"slow\" d=\"%s\"/></g>",
        count <= 60    ? 5
        : count <= 400 ? 4
                       : 3,
        usual->str, slow->str);
}

void svg_run_order(GString *out, const Summary *summary, const double *times_s, size_t count,
                   double slow_above_s)
{
    size_t outside;
    const Chart chart = {
        out, {0, (double)count + 1, .whole = true, .unit = ""}, time_axis(summary->sample, &outside)};
    begin_chart(&chart, _("Run order"), _("run"), _("time"));
    write_dots(&chart, times_s, count, slow_above_s);
    g_string_append_printf(out, "<path class=\"mark\" d=\"M%d %.1fH%d\"/>", LEFT,
                           y_of(&chart, summary->median), RIGHT);
    end_chart(&chart, outside);
}

/* This one shows every run, so a long tail gets a log axis. */
void svg_ecdf(GString *out, const Summary *summary)
{
    const SortedSample *sample = summary->sample;
    const Chart chart = {
        out,
        axis_around(summary->min, summary->max, summary->max >= 8 * summary->min, UNIT_SECONDS),
        {0, 100, .unit = UNIT_PERCENT}};
    begin_chart(&chart, _("ECDF"), _("time"), _("runs at or below"));
    g_string_append_printf(out, "<path class=\"curve\" d=\"M%d %d", LEFT, BOTTOM);
    for (size_t i = 0; i < sample->count; i++) {
        const double x = round(x_of(&chart, sample->values[i]));
        if (i + 1 == sample->count || round(x_of(&chart, sample->values[i + 1])) > x)
            g_string_append_printf(out, "H%.0fV%.1f", x,
                                   y_of(&chart, 100 * (double)(i + 1) / (double)sample->count));
    }
    g_string_append_printf(out, "H%d\"/>", RIGHT);
    g_autofree char *label = g_strdup_printf("p95 %s", units_format(summary->p95, UNIT_SECONDS).text);
    if (summary->n >= 20)
        mark_value(&chart, summary->p95, y_of(&chart, 95), BOTTOM - 8, label);
    end_chart(&chart, 0);
}

void svg_outline(GString *out, const Summary *summary)
{
    const PlotRange range = density_plot_range(summary->sample);
    g_autoptr(Density) density = density_estimate(summary->sample, range.low, range.high, OUTLINE_POINTS);
    g_string_append_printf(out,
                           "<svg class=\"outline\" viewBox=\"0 0 %d %d\" preserveAspectRatio=\"none\" "
                           "aria-hidden=\"true\"><path d=\"M0 %d",
                           OUTLINE_POINTS - 1, OUTLINE_HEIGHT, OUTLINE_HEIGHT);
    for (size_t i = 0; density->peak > 0 && i < OUTLINE_POINTS; i++)
        g_string_append_printf(out, " %zu %.0f", i,
                               (OUTLINE_HEIGHT - 1) * (1 - density->values[i] / density->peak));
    g_string_append_printf(out, "V%dz\"/></svg>", OUTLINE_HEIGHT);
}
