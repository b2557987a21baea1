#include "view/series_figures.h"

#include "base/error.h"
#include "stats/groups.h"
#include "stats/variability.h"
#include "view/machine_speed.h"
#include "view/result_words.h"

#include <math.h>

enum { CURVE_POINTS = 240, ORDER_STRETCHES = 500, STEP_DIVISOR = 8, MANY_RUNS = 100000 };

/* A narrow curve beneath the first may leave the top of the plot rather than flatten the first one, and a
 * wide one may leave its sides. These are how many times the first one's height and width they can claim. */
#define MOST_HEIGHT 2.0
#define MOST_WIDTH 3.0

static Axis steady(Axis *shown, Axis wanted)
{
    return shown ? axis_steady(shown, wanted) : wanted;
}

static Axis value_axis(const DistributionPlot *plot)
{
    const bool log = plot->log && plot->curves[0].shape->log.density;
    Interval range = shape_profile(plot->curves[0].shape, log)->range;
    const double reach = (range.high - range.low) * (MOST_WIDTH - 1) / 2;
    const Interval limit = {log ? range.low / MOST_WIDTH : range.low - reach, range.high + reach};
    for (size_t i = 1; i < plot->count; i++) {
        if (plot->peers) {
            const Interval whole = shape_profile(plot->curves[i].shape, log)->range;
            range = (Interval){fmin(range.low, whole.low), fmax(range.high, whole.high)};
            continue;
        }
        const SortedSample *other = plot->curves[i].shape->sample;
        range.low = CLAMP(sample_quantile(other, 0.1), limit.low, range.low);
        range.high = CLAMP(sample_quantile(other, 0.9), range.high, limit.high);
    }
    return steady(plot->steady_x, axis_around(range.low, range.high, log, plot->unit));
}

void figure_note_outliers(Figure *figure, size_t below, size_t above)
{
    if (below > 0)
        figure->note_below = g_strdup_printf(ngettext("%zu below", "%zu below", below), below);
    if (above > 0)
        figure->note_above = g_strdup_printf(ngettext("%zu beyond", "%zu beyond", above), above);
}

/* With its x axis, and the counts of what that leaves out. */
static Figure *begin_distribution(const DistributionPlot *plot, const char *title)
{
    Figure *figure = figure_new(title);
    const Axis x = value_axis(plot);
    figure_set_x(figure, plot->quantity ? plot->quantity : _("time"), x);
    size_t below = 0, above = 0;
    for (size_t i = 0; i < (plot->peers && !plot->predicted ? plot->count : 1); i++) {
        const SortedSample *sample = plot->curves[i].shape->sample;
        below += sample_count_below(sample, x.low);
        above += sample->count - sample_count_up_to(sample, x.high);
    }
    figure_note_outliers(figure, below, above);
    return figure;
}

/* Returns the height of the tallest bar, in percent of the runs. */
static double add_histogram(Figure *figure, const Profile *profile, const char *label)
{
    const Histogram *histogram = profile->histogram;
    const bool log = figure->x.scale.log;
    FigureLayer *bars = figure_layer(figure, LAYER_HISTOGRAM, (Pen){STYLE_BARS, STROKE_SOLID}, label);
    for (size_t i = 0; i < histogram->count; i++) {
        const double low = histogram->low + profile->bin_width * (double)i, high = low + profile->bin_width;
        layer_add_item(bars, (FigureItem){NAN, 100 * (double)histogram->bins[i] / (double)profile->counted,
                                          log ? pow(10, low) : low, .high = log ? pow(10, high) : high});
    }
    return 100 * (double)histogram->tallest / (double)profile->counted;
}

/* A point takes the highest density around it, so that no peak falls between two. Below `lowest` the pen
 * lifts. */
static void add_density(Figure *figure, const Curve *curve, double scale, double lowest)
{
    const Axis *x = &figure->x.scale;
    FigureLayer *line = figure_layer(figure, LAYER_LINE, curve->pen, curve->label);
    double heights[CURVE_POINTS] = {0};
    for (int point = 0; point < CURVE_POINTS; point++) {
        for (int i = -2; i <= 2; i++) {
            const double value = axis_value(x, (point + i / 4.0) / (CURVE_POINTS - 1));
            heights[point] = fmax(heights[point], scale * shape_density(curve->shape, x->log, value));
        }
    }
    for (int point = 0; point < CURVE_POINTS; point++) {
        /* The neighbours count, so that a steep flank reaches the axis. */
        const double around = fmax(heights[MAX(point - 1, 0)], heights[MIN(point + 1, CURVE_POINTS - 1)]);
        layer_add(line, axis_value(x, (double)point / (CURVE_POINTS - 1)),
                  fmax(around, heights[point]) < lowest ? NAN : heights[point]);
    }
}

/* A curve through a few runs, or through one value, would show the kernel and not the runs. */
static bool deserves_curve(const SortedSample *sample)
{
    return sample->count >= SUMMARY_MIN_RUNS && sample->values[0] < sample->values[sample->count - 1];
}

/* In the place of such a curve: a stroke at each value, as high as its share of the runs. */
static void add_strokes(Figure *figure, const Curve *curve)
{
    const SortedSample *sample = curve->shape->sample;
    FigureLayer *line = figure_layer(figure, LAYER_LINE, curve->pen, curve->label);
    for (size_t first = 0, end; first < sample->count; first = end) {
        const double value = sample->values[first];
        end = sample_count_up_to(sample, value);
        layer_add(line, value, 0);
        layer_add(line, value, figure->y.scale.high * (double)(end - first) / (double)sample->count);
        layer_add(line, value, NAN);
    }
}

Figure *figure_densities(const DistributionPlot *plot)
{
    Figure *figure = begin_distribution(plot, plot->peers ? _("Density") : _("Histogram and density"));
    const bool log = figure->x.scale.log;
    const Profile *first = shape_profile(plot->curves[0].shape, log);
    const double scale = 100 * first->bin_width; /* to percent of the runs for each bar */
    const bool with_first = plot->peers || deserves_curve(plot->curves[0].shape->sample);
    double top = deserves_curve(plot->curves[0].shape->sample) ? first->density->peak * scale : 0;
    if (!plot->peers)
        top = fmax(top, add_histogram(figure, first, with_first ? NULL : plot->curves[0].label));
    const double most = plot->peers ? INFINITY : top * MOST_HEIGHT;
    for (size_t i = 1; i < plot->count; i++)
        if (deserves_curve(plot->curves[i].shape->sample))
            top = CLAMP(shape_profile(plot->curves[i].shape, log)->density->peak * scale, top, most);
    top = top > 0 ? top : 1;

    figure->y.unlabelled = plot->peers; /* without bars, the heights have no unit worth reading */
    figure_set_y(figure,
                 plot->peers        ? NULL
                 : plot->of_samples ? _("samples")
                                    : _("runs"),
                 steady(plot->steady_y, axis_around(0, plot->peers ? top * 1.03 : fmin(top * 1.03, 100),
                                                    false, UNIT_PERCENT)));
    for (size_t i = with_first ? 0 : 1; i < plot->count; i++) {
        if (deserves_curve(plot->curves[i].shape->sample))
            add_density(figure, &plot->curves[i], scale, plot->peers ? figure->y.scale.high / 200 : 0);
        else
            add_strokes(figure, &plot->curves[i]);
    }
    return figure;
}

Figure *figure_cumulatives(const DistributionPlot *plot)
{
    Figure *figure = begin_distribution(plot, _("ECDF"));
    figure_set_y(figure, plot->of_samples ? _("samples at or below") : _("runs at or below"),
                 (Axis){0, 100, .unit = UNIT_PERCENT});
    for (const Curve *curve = plot->curves; curve < plot->curves + plot->count; curve++) {
        FigureLayer *steps = figure_layer(figure, LAYER_STEPS, curve->pen, curve->label);
        double before = NAN;
        for (int point = 0; point < CURVE_POINTS; point++) {
            const double x = axis_value(&figure->x.scale, (double)point / (CURVE_POINTS - 1));
            const double percent = 100 * shape_cumulative(curve->shape, x);
            if (percent != before || point + 1 == CURVE_POINTS)
                layer_add(steps, x, percent);
            before = percent;
        }
    }
    return figure;
}

/* Keeps the first, the lowest and the highest of each stretch of runs. */
static GArray *thin_order(const double *values, size_t count)
{
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(size_t));
    const size_t stride = count <= 3 * (size_t)ORDER_STRETCHES ? 1 : count / ORDER_STRETCHES + 1;
    for (size_t first = 0; first < count; first += stride) {
        size_t low = first, high = first;
        for (size_t i = first; i < MIN(count, first + stride); i++) {
            low = values[i] < values[low] || isnan(values[low]) ? i : low;
            high = values[i] > values[high] || isnan(values[high]) ? i : high;
        }
        const size_t kept[] = {first, low, high};
        for (size_t i = 0; i < G_N_ELEMENTS(kept); i++)
            if (i == 0 || kept[i] != first)
                g_array_append_val(rows, kept[i]);
    }
    return rows;
}

/* The next number of runs at which to sample a curve that ends at `last`; past `last` when done. Steps grow,
 * so that the whole curve costs a few times its last point. */
static size_t trail_step(size_t runs, size_t last)
{
    const size_t step = runs < MANY_RUNS ? MAX(1, runs / STEP_DIVISOR) : runs;
    return runs >= last ? last + 1 : MIN(last, runs + step);
}

/* A bootstrap for each point would take seconds, so the median's interval stands in for it. */
static Measure trail_measure(const Result *result)
{
    return result->summary->rule.measure == MEASURE_RMAD ? MEASURE_RMAD : MEASURE_RCIW_MJ;
}

static void trace_variability(const Result *result, GArray *trail, const Progress *progress)
{
    const Measure measure = trail_measure(result);
    const RunTable *table = result->runs;
    g_autoptr(Groups) levels =
        table->of_samples ? groups_new(result->metric->values, table->processes, table->count, 0) : NULL;
    const size_t last = levels ? levels->count : table->count;
    for (size_t runs = SUMMARY_MIN_RUNS; runs < last && !progress_cancelled(progress, NULL);
         runs = trail_step(runs, last)) {
        g_autoptr(SortedSample) sample = sample_sort(levels ? levels->medians : result->metric->values, runs);
        const Point point = {(double)runs, measure == MEASURE_RMAD ? variability_rmad(sample)
                                                                   : variability_rciw_mj(sample)};
        g_array_append_val(trail, point);
    }
    if (last >= SUMMARY_MIN_RUNS)
        g_array_append_vals(trail, &(Point){(double)last, result->summary->measures_percent[measure]}, 1);
}

/* With those that the result leaves out. */
static const double *values_as_taken(const Result *result)
{
    const RunTable *whole = result->runs->whole;
    return whole ? run_table_metric(whole, result->metric->name)->values : result->metric->values;
}

typedef struct {
    guint count, left_out;
} ProcessTally;

static void place_in_processes(ResultPlots *plots)
{
    const RunTable *runs = plots->result->runs;
    g_autoptr(GHashTable) tallies = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, g_free);
    plots->places = g_array_new(FALSE, FALSE, sizeof(guint));
    for (size_t row = 0; row < runs->count; row++) {
        ProcessTally *tally = g_hash_table_lookup(tallies, &runs->processes[row]);
        if (!tally)
            g_hash_table_insert(tallies, &runs->processes[row], tally = g_new0(ProcessTally, 1));
        tally->count++;
        tally->left_out += isnan(plots->result->metric->values[row]) != 0;
        plots->longest = MAX(plots->longest, tally->count);
        g_array_append_val(plots->places, tally->count);
    }
    g_autoptr(GArray) cuts = g_array_new(FALSE, FALSE, sizeof(double));
    GHashTableIter each;
    g_hash_table_iter_init(&each, tallies);
    for (void *tally; g_hash_table_iter_next(&each, NULL, &tally);)
        g_array_append_vals(cuts, &(double){((const ProcessTally *)tally)->left_out}, 1);
    g_autoptr(SortedSample) sorted = sample_sort((const double *)(const void *)cuts->data, cuts->len);
    plots->typical_cut = sample_quantile(sorted, 0.5);
    g_array_set_size(plots->speed, 0); /* it is by run, which is no longer the axis */
}

ResultPlots *result_plots_new(const Result *result, bool with_trail, const Progress *progress)
{
    if (result->summary->sample->count == 0)
        return NULL;
    ResultPlots *plots = g_new(ResultPlots, 1);
    *plots = (ResultPlots){result,
                           shape_new(result->summary->sample),
                           thin_order(values_as_taken(result), result->runs->count),
                           .typical_cut = (double)result->runs->warm_up.left_out,
                           .speed = machine_speed_by_run(result),
                           .trail = g_array_new(FALSE, FALSE, sizeof(Point))};
    if (result->runs->warm_up.series > 1 && !result->runs->thinned)
        place_in_processes(plots);
    if (with_trail && !result->runs->thinned)
        trace_variability(result, plots->trail, progress);
    return plots;
}

void result_plots_free(ResultPlots *plots)
{
    shape_free(plots->shape);
    g_array_unref(plots->order);
    g_clear_pointer(&plots->places, g_array_unref);
    g_array_unref(plots->speed);
    g_array_unref(plots->trail);
    g_free(plots);
}

static const char *quantity_of(const Result *result)
{
    return g_str_equal(result->metric->name, METRIC_TIME) ? _("time") : result->metric->name;
}

DistributionPlot result_distribution(const ResultPlots *plots, const char *label)
{
    return (DistributionPlot){{{plots->shape, PEN_MEASURED, label}},
                              1,
                              plots->result->metric->unit,
                              .quantity = quantity_of(plots->result),
                              .of_samples = plots->result->runs->of_samples};
}

Axis runs_axis(size_t last)
{
    return (Axis){0, axis_round_up((double)MAX(last, 10)), .whole = true, .unit = _("runs")};
}

/* Along the axis of the run order. `scale` is above 1 where only some runs have been read. */
static double place_of(const ResultPlots *plots, size_t row, double scale)
{
    return plots->places ? g_array_index(plots->places, guint, row) : (double)(row + 1) * scale;
}

/* Draws the values that were left out, and marks where they settle. */
static void add_warm_up(Figure *figure, const ResultPlots *plots, double scale)
{
    const Result *result = plots->result;
    const double *taken = values_as_taken(result);
    FigureLayer *points =
        figure_layer(figure, LAYER_POINTS, (Pen){STYLE_WARNING, STROKE_DOTTED}, _("warm-up"));
    for (guint i = 0; i < plots->order->len; i++) {
        const size_t row = g_array_index(plots->order, size_t, i);
        if (isnan(result->metric->values[row]))
            layer_add(points, place_of(plots, row, scale), taken[row]);
    }
    if (plots->typical_cut > 0 && (plots->places || result->runs->warm_up.series == 1))
        figure_mark(figure, (plots->typical_cut + 0.5) * scale, STYLE_WARNING, NULL);
}

Figure *figure_run_order(const ResultPlots *plots, bool log, Axis *steady_y)
{
    const Result *result = plots->result;
    const RunTable *runs = result->runs;
    const size_t count = runs->thinned ? result->series->good_runs : runs->count;
    log = log && plots->shape->log.density;
    const Interval range = shape_profile(plots->shape, log)->range;
    Figure *figure = figure_new(plots->places ? _("Within each run") : _("Run order"));
    Axis x = runs_axis(plots->places ? plots->longest : count);
    if (runs->of_samples || plots->places)
        x.unit = _("samples");
    figure_set_x(figure, NULL, x);
    figure_set_y(figure, quantity_of(result),
                 steady(steady_y, axis_around(range.low, range.high, log, result->metric->unit)));
    figure_level(figure, result->summary->median, STYLE_FAINT, _("median"));

    if (runs->warm_up.left_out > 0)
        add_warm_up(figure, plots, (double)count / (double)runs->count);
    FigureLayer *timed_out = NULL;
    if (result->summary->censored > 0)
        timed_out = figure_layer(figure, LAYER_POINTS, (Pen){STYLE_BAD, STROKE_DOTTED}, _("timed out"));
    FigureLayer *whole = figure_layer(figure, LAYER_POINTS, (Pen){STYLE_MEASURED, STROKE_POINTS}, NULL);
    for (guint i = 0; i < plots->order->len; i++) {
        const size_t row = g_array_index(plots->order, size_t, i);
        layer_add(timed_out && runs->censored[row] ? timed_out : whole,
                  place_of(plots, row, (double)count / (double)runs->count), result->metric->values[row]);
    }
    return figure;
}

Figure *figure_variability(const ResultPlots *plots)
{
    const Point *points = (const Point *)plots->trail->data;
    const size_t count = plots->trail->len;
    if (count == 0)
        return NULL;
    const StabilityRule rule = plots->result->summary->rule;
    const Measure measure = trail_measure(plots->result);
    Figure *figure = figure_new(_("Variability against runs"));
    FigureLayer *line = figure_layer(figure, LAYER_LINE, PEN_MEASURED, measure_label(measure));
    double highest = 0;
    for (size_t i = 0; i < count; i++) {
        highest = fmax(highest, points[i].y);
        layer_add(line, points[i].x, points[i].y);
    }
    /* The first few points can be huge, and matter least. */
    const double limit = rule.threshold_percent;
    highest = fmax(limit * 1.15, fmin(fmin(highest, 100), 4 * fmax(limit, points[count - 1].y)));
    figure_set_x(figure, NULL, runs_axis((size_t)points[count - 1].x));
    figure_set_y(figure, measure_label(measure), (Axis){0, axis_round_up(highest), .unit = UNIT_PERCENT});
    g_autofree char *label = g_strdup_printf(_("limit %g%%"), limit);
    if (measure == rule.measure)
        figure_level(figure, limit, STYLE_WARNING, label);
    return figure;
}

static void mark_quantile(Figure *figure, const Result *result, const char *name, double probability,
                          double value)
{
    const UnitText text =
        value_text(value, result->metric->unit, summary_hides_quantile(result->summary, probability));
    g_autofree char *label = g_strdup_printf("%s %s", name, text.text);
    figure_mark(figure, value, STYLE_FAINT, label);
}

void result_write_figures(const Result *result, bool for_page, Document *document)
{
    g_autoptr(ResultPlots) plots = result_plots_new(result, false, NULL);
    if (!plots)
        return;
    const Summary *summary = result->summary;
    const DistributionPlot plot = result_distribution(plots, NULL);
    Figure *histogram = figure_densities(&plot);
    document_figure(document, histogram);
    document_figure(document, figure_run_order(plots, false, NULL));
    if (for_page || (result_is_unsteady(result) && noise_blames_machine(&result->noise)))
        document_figure(document, figure_machine_speed(plots->speed, runs_axis(result->runs->count)));
    if (!for_page) /* labels would crowd a plot of characters */
        return;

    for (size_t i = 0; i < summary->modes.count && summary->modes.count > 1; i++) {
        const Mode *mode = &summary->modes.items[i];
        const UnitText place =
            value_text(mode->location, plot.unit, mode->location >= summary->censored_from);
        g_autofree char *label = g_strdup_printf("%s, %.0f%%", place.text, 100 * mode->share);
        figure_mark(histogram, mode->location, STYLE_FAINT, label);
    }
    if (summary->modes.count <= 1)
        mark_quantile(histogram, result, _("median"), 0.5, summary->median);

    /* A log axis leaves out no run, however long the tail. */
    DistributionPlot whole = plot;
    whole.log = histogram->note_above != NULL && summary->max >= 8 * summary->min;
    Figure *ecdf = figure_cumulatives(&whole);
    if (!isnan(summary_tail(summary, 0.95)))
        mark_quantile(ecdf, result, "p95", 0.95, summary->p95);
    document_figure(document, ecdf);
}
