#include "ui/screens/benchmark_panel.h"

#include "base/error.h"
#include "render/terminal.h"
#include "ui/widgets/distribution_plot.h"

#define PEN_POINTS ((Pen){STYLE_MEASURED, STROKE_POINTS})

/* As many as there are pens, which differ in their strokes as far as those go. */
static void add_twins(const BenchmarkPanel *portrait, Overlay *overlay)
{
    static const Pen pens[LAYERS_MAX] = {{0},
                                         {STYLE_WARNING, STROKE_DASHED},
                                         {STYLE_GOOD, STROKE_DOTTED},
                                         {STYLE_BAD, STROKE_POINTS},
                                         {STYLE_STRONG, STROKE_DASHED},
                                         {STYLE_FAINT, STROKE_DOTTED}};
    const GPtrArray *benchmarks = portrait->app->snapshot->benchmarks;
    for (guint i = 0; i < benchmarks->len && overlay->count < LAYERS_MAX; i++) {
        const Series *twin = benchmarks->pdata[i];
        if (twin == portrait->benchmark || !g_str_equal(twin->name, portrait->benchmark->name))
            continue;
        const Detail *detail =
            app_ask(portrait->app, &detail_query, (Question){twin, .metric = portrait->twins_metric}).value;
        if (!detail || !detail->shape || !g_str_equal(detail->series->name, portrait->detail->series->name))
            continue;
        overlay->layers[0].legend.label = portrait->benchmark->system;
        overlay->layers[overlay->count] = (Layer){detail->shape, {pens[overlay->count], twin->system}};
        overlay->count++;
        overlay->peers = true;
    }
}

static void draw_overlay(const BenchmarkPanel *portrait, Surface *surface, Rect *legend, Rect area,
                         bool cumulative)
{
    const Detail *detail = portrait->detail;
    const size_t runs = detail->summary->n;
    g_autofree char *measured =
        g_strdup_printf(ngettext("measured (%zu run)", "measured (%zu runs)", runs), runs);
    if (portrait->predicted) {
        const DistributionPlot own = {.curves[0].shape = detail->shape,
                                      .count = 1,
                                      .unit = detail->series->unit,
                                      .log = portrait->app->log_axis,
                                      .steady_x = app_steady_axis(portrait->app, "value"),
                                      .steady_y = app_steady_axis(portrait->app, "density")};
        g_autoptr(Figure) figure = figure_prediction(portrait->predicted, own, cumulative);
        figure_draw(figure, surface, legend, area);
        return;
    }
    Overlay overlay = {
        .layers = {{detail->shape, {PEN_MEASURED, measured}}},
        .count = 1,
        .unit = detail->series->unit,
        .log = portrait->app->log_axis,
        .steady_x = app_steady_axis(portrait->app, "value"),
        .steady_y = app_steady_axis(portrait->app, "density"),
    };
    if (portrait->twins_metric)
        add_twins(portrait, &overlay);
    if (!cumulative) {
        plot_densities(&overlay, surface, legend, area);
        return;
    }
    plot_cumulatives(&overlay, surface, legend, area);
}

void benchmark_panel_plot_density(const void *data, Surface *surface, Rect *legend, Rect area)
{
    draw_overlay(data, surface, legend, area, false);
}

void benchmark_panel_plot_ecdf(const void *data, Surface *surface, Rect *legend, Rect area)
{
    draw_overlay(data, surface, legend, area, true);
}

void benchmark_panel_plot_order(const void *data, Surface *surface, Rect *legend, Rect area)
{
    const BenchmarkPanel *portrait = data;
    const Detail *detail = portrait->detail;
    const bool log = portrait->app->log_axis && detail->shape->log.density;
    const Interval range = shape_profile(detail->shape, log)->range;
    const Axis y = axis_steady(app_steady_axis(portrait->app, "order"),
                               axis_around(range.low, range.high, log, detail->series->unit));
    plot_legends(surface, legend, &area, &(Legend){{STYLE_FAINT, STROKE_DASHED}, _("median")}, 1);
    const Plot plot = plot_begin(surface, area, runs_axis(detail->runs->count), y);
    plot_level(&plot, detail->summary->median, STYLE_FAINT);

    plot_path(&plot, PEN_POINTS, (const Point *)detail->order->data, detail->order->len);
    const bool few = (int)detail->order->len <= plot.field.width / 2; /* lone dots are easily missed */
    /* Outliers are pinned to the edge, since when they happened is what this plot is for. */
    for (guint i = 0; i < detail->order->len; i++) {
        const Point point = g_array_index(detail->order, Point, i);
        if (point.y > y.high || point.y < y.low)
            plot_mark(&plot, point, point.y > y.high ? U'▲' : U'▼', STYLE_WARNING);
        else if (few)
            plot_mark(&plot, point, U'•', STYLE_MEASURED);
    }
}

void benchmark_panel_plot_trail(const void *data, Surface *surface, Rect *legend, Rect area)
{
    const BenchmarkPanel *portrait = data;
    const Detail *detail = portrait->detail;
    const Point *points = (const Point *)detail->trail->data;
    const size_t count = detail->trail->len;
    if (count == 0) {
        panel_message(surface, area, _("Too few runs so far"), NULL);
        return;
    }
    /* The first few points can be huge, and matter least. */
    const double limit = detail->summary->rule.threshold_percent;
    double highest = 0;
    for (size_t i = 0; i < count; i++)
        highest = fmax(highest, points[i].y);
    highest = fmax(limit * 1.15, fmin(highest, 4 * fmax(limit, points[count - 1].y)));
    const bool limited = detail->trail_measure == detail->summary->rule.measure;
    g_autofree char *label = g_strdup_printf(_("limit %g%%"), limit);
    const Legend legends[] = {{PEN_MEASURED, measure_label(detail->trail_measure)},
                              {{STYLE_WARNING, STROKE_DASHED}, label}};
    plot_legends(surface, legend, &area, legends, limited ? 2 : 1);
    const Plot plot = plot_begin(surface, area, runs_axis(detail->runs->count),
                                 (Axis){0, axis_round_up(highest), .unit = UNIT_PERCENT});
    if (limited)
        plot_level(&plot, limit, STYLE_WARNING);
    plot_path(&plot, PEN_MEASURED, points, count);
}
