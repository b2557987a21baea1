#include "ui/widgets/distribution_plot.h"

#include "base/error.h"

#include <math.h>

enum { WIDEST_BAR = 5, LOWEST_TOP = 4, PEERS_GUTTER = 3 };

/* A narrow layer beneath the first may leave the top of the plot rather than flatten the first one, and a
 * wide one may leave its sides. These are how many times the first one's height and width they can claim. */
#define MOST_HEIGHT 2.0
#define MOST_WIDTH 3.0

typedef struct {
    const Shape *shape;
    bool log;
    double scale, reach; /* the highest value within `reach` counts, so that no peak falls between two dots */
    double lowest;       /* it is not drawn below this */
} Curve;

static Axis value_axis(const Overlay *overlay)
{
    const bool log = overlay->log && overlay->layers[0].shape->log.density;
    Interval range = shape_profile(overlay->layers[0].shape, log)->range;
    const double reach = (range.high - range.low) * (MOST_WIDTH - 1) / 2;
    const Interval limit = {log ? range.low / MOST_WIDTH : range.low - reach, range.high + reach};
    for (size_t i = 1; i < overlay->count; i++) {
        if (overlay->peers) {
            const Interval whole = shape_profile(overlay->layers[i].shape, log)->range;
            range = (Interval){fmin(range.low, whole.low), fmax(range.high, whole.high)};
            continue;
        }
        const SortedSample *other = overlay->layers[i].shape->sample;
        range.low = CLAMP(sample_quantile(other, 0.1), limit.low, range.low);
        range.high = CLAMP(sample_quantile(other, 0.9), range.high, limit.high);
    }
    return axis_steady(overlay->steady_x, axis_around(range.low, range.high, log, overlay->unit));
}

/* In the unit that densities are over. */
static double axis_span(const Axis *axis)
{
    return axis->log ? log10(axis->high / axis->low) : axis->high - axis->low;
}

static void draw_legend(const Overlay *overlay, Surface *surface, Rect *legend, Rect *area)
{
    Legend legends[LAYERS_MAX];
    for (size_t i = 0; i < overlay->count; i++)
        legends[i] = overlay->layers[i].legend;
    plot_legends(surface, legend, area, legends, overlay->count);
}

static void count_outliers(const Plot *plot, const Overlay *overlay, int row)
{
    size_t below = 0, above = 0;
    for (size_t i = 0; i < (overlay->peers ? overlay->count : 1); i++) {
        const SortedSample *sample = overlay->layers[i].shape->sample;
        below += sample_count_below(sample, plot->x.low);
        above += sample->count - sample_count_up_to(sample, plot->x.high);
    }
    Rect line = {plot->field.x, row, plot->field.width, MIN(plot->field.height, 1)};
    g_autofree char *slower = g_strdup_printf(ngettext("%zu beyond ▸", "%zu beyond ▸", above), above);
    if (above > 0)
        surface_write_right(plot->surface, &line, STYLE_WARNING, slower);
    if (below > 0)
        surface_print(plot->surface, &line, STYLE_WARNING, ngettext("◂ %zu below", "◂ %zu below", below),
                      below);
}

static double density_at(double x, const void *data)
{
    const Curve *curve = data;
    double highest = 0;
    for (int i = -2; i <= 2; i++) {
        const double offset = curve->reach * i / 2;
        highest = fmax(
            highest, shape_density(curve->shape, curve->log, curve->log ? x * pow(10, offset) : x + offset));
    }
    return highest * curve->scale < curve->lowest ? NAN : highest * curve->scale;
}

static void draw_histogram(Plot plot, const SortedSample *sample, int bar_width)
{
    const int bars = (plot.field.width + bar_width - 1) / bar_width;
    g_autofree size_t *counts = g_new(size_t, (size_t)bars);
    size_t before = sample_count_below(sample, plot.x.low), tallest = LOWEST_TOP;
    for (int i = 0; i < bars; i++) {
        const double end = axis_value(&plot.x, MIN(1, (i + 1.0) * bar_width / plot.field.width));
        counts[i] = MAX(before, sample_count_up_to(sample, end)) - before;
        before += counts[i];
        tallest = MAX(tallest, counts[i]);
    }
    /* A round top changes seldom, and so do the bars under it. */
    const double top = ceil(axis_round_up((double)tallest));
    Rect rest = plot.field, gutter = plot_gutter(&plot);
    for (int i = 0; i < bars; i++)
        canvas_bar(plot.surface, rect_cut_left(&rest, bar_width), (double)counts[i] / top, STYLE_BARS);

    surface_fill(plot.surface, (Rect){plot.field.x - 1, plot.field.y, 1, plot.field.height}, U'│',
                 STYLE_RULE);
    surface_put(plot.surface, plot.field.x - 1, plot.field.y, U'┤', STYLE_RULE);
    Rect count = rect_cut_top(&gutter, 1);
    surface_write_right(plot.surface, &count, STYLE_FAINT, units_format(top, "").text);
    surface_write_right(plot.surface, &gutter, STYLE_PLAIN, _("runs"));
}

void plot_densities(const Overlay *overlay, Surface *surface, Rect *legend, Rect area)
{
    draw_legend(overlay, surface, legend, &area);
    Plot curves = {surface, plot_field(area), .x = value_axis(overlay)};
    if (overlay->peers) { /* the y axis has no labels, so the curves get their room */
        curves.field.x = area.x + PEERS_GUTTER;
        curves.field.width = area.width - PEERS_GUTTER;
    }
    if (rect_empty(curves.field))
        return;
    plot_x_axis(&curves);
    const Shape *first = overlay->layers[0].shape;
    const bool log = curves.x.log;
    const double column = axis_span(&curves.x) / curves.field.width;
    const int bar_width = (int)CLAMP(round(shape_profile(first, log)->bin_width / column), 1, WIDEST_BAR);
    Plot bars = curves;
    bars.field = rect_cut_bottom(&curves.field, overlay->peers ? 0 : (curves.field.height + 1) / 3);
    if (!rect_empty(bars.field))
        draw_histogram(bars, first->sample, bar_width);

    /* The curves are in percent of the runs for each bar. */
    const double scale = 100 * column * bar_width, own_peak = shape_profile(first, log)->density->peak;
    double peak = own_peak;
    for (size_t i = 1; i < overlay->count; i++)
        peak = CLAMP(shape_profile(overlay->layers[i].shape, log)->density->peak, peak,
                     overlay->peers ? INFINITY : own_peak * MOST_HEIGHT);
    curves.y = axis_steady(overlay->steady_y, axis_around(0, peak * scale * 1.03, false, UNIT_PERCENT));
    if (overlay->peers) /* without bars, the heights have no unit worth reading */
        surface_fill(surface, (Rect){curves.field.x - 1, curves.field.y, 1, curves.field.height}, U'│',
                     STYLE_RULE);
    else
        plot_y_axis(&curves);
    if (!rect_empty(bars.field)) { /* a 0 just above the histogram's top would seem to be its label */
        Rect gutter = plot_gutter(&curves);
        surface_fill(surface, rect_cut_bottom(&gutter, 1), ' ', STYLE_PLAIN);
    }
    for (size_t i = overlay->count; i-- > 0;) {
        const Curve curve = {overlay->layers[i].shape, log, scale, column / DOTS_ACROSS / 2,
                             overlay->peers ? curves.y.high / 200 : 0};
        plot_function(&curves, overlay->layers[i].legend.pen, density_at, &curve);
    }
    count_outliers(&curves, overlay, curves.field.y);
}

static double percent_up_to(double x, const void *shape)
{
    return 100 * shape_cumulative(shape, x);
}

Plot plot_cumulatives(const Overlay *overlay, Surface *surface, Rect *legend, Rect area)
{
    draw_legend(overlay, surface, legend, &area);
    const Plot plot = plot_begin(surface, area, value_axis(overlay), (Axis){0, 100, .unit = UNIT_PERCENT});
    for (size_t i = overlay->count; i-- > 0;)
        plot_function(&plot, overlay->layers[i].legend.pen, percent_up_to, overlay->layers[i].shape);
    count_outliers(&plot, overlay, plot.field.y + plot.field.height * 3 / 4);
    return plot;
}
