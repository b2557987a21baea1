/* The figures of a series show its runs, and nothing that is not in them. */
#include "view/series_figures.h"

#include "base/random.h"

#include <math.h>

static const Campaign campaign = {.rule = {.measure = MEASURE_RCIW_MJ, .threshold_percent = 3}};
static const Series series = {.name = "one"};

static Result *result_of(const double *times_s, size_t count)
{
    g_autoptr(RunTable) runs = run_table_of_times(times_s, count);
    return result_new(&campaign, &series, runs, NULL, NULL);
}

/* Around 10 ms, but run 701 takes a second. */
static Result *result_with_outlier(size_t count)
{
    g_autofree double *times_s = g_new(double, count);
    Random random = {1};
    for (size_t i = 0; i < count; i++)
        times_s[i] = i == 700 ? 1 : 0.010 + 0.0002 * random_normal(&random);
    return result_of(times_s, count);
}

static void test_bars_and_curve_hold_the_same_runs(void)
{
    g_autoptr(Result) result = result_with_outlier(1000);
    g_autoptr(ResultPlots) plots = result_plots_new(result, false, NULL);
    const DistributionPlot plot = result_distribution(plots, NULL);
    g_autoptr(Figure) figure = figure_densities(&plot);
    g_assert_cmpstr(figure->note_above, ==, "1 beyond");
    g_assert_null(figure->note_below);

    const FigureLayer *bars = figure_find_layer(figure, LAYER_HISTOGRAM),
                      *curve = figure_find_layer(figure, LAYER_LINE);
    double in_bars = 0, under_curve = 0;
    for (size_t i = 0; i < bars->items->len; i++)
        in_bars += layer_item(bars, i)->y;
    for (size_t i = 1; i < curve->items->len; i++)
        under_curve += layer_item(curve, i)->y * (layer_item(curve, i)->x - layer_item(curve, i - 1)->x);
    g_assert_cmpfloat_with_epsilon(in_bars, 99.9, 1e-9);
    g_assert_cmpfloat_with_epsilon(under_curve / (layer_item(bars, 0)->high - layer_item(bars, 0)->low), 99.9,
                                   2);
}

static void test_no_bell_for_a_constant_or_two_runs(void)
{
    const double times_s[] = {1, 2, 2, 2, 2, 2, 2};
    for (size_t first = 0; first < 2; first++) {
        g_autoptr(Result) result = result_of(times_s + first, first == 0 ? 2 : 6);
        g_autoptr(ResultPlots) plots = result_plots_new(result, false, NULL);
        const DistributionPlot plot = result_distribution(plots, "measured");
        g_autoptr(Figure) figure = figure_densities(&plot);
        g_assert_null(figure_find_layer(figure, LAYER_LINE));
        g_assert_cmpstr(figure_find_layer(figure, LAYER_HISTOGRAM)->label, ==, "measured");
    }
}

static void test_no_bell_among_peers_or_in_a_sparkline(void)
{
    const double times_s[] = {1, 2, 2, 2, 2, 2, 2};
    g_autoptr(Result) two = result_of(times_s, 2), constant = result_of(times_s + 1, 6);
    g_autoptr(ResultPlots) of_two = result_plots_new(two, false, NULL),
                           of_constant = result_plots_new(constant, false, NULL);
    const DistributionPlot plot = {
        {{of_two->shape, .pen = PEN_MEASURED}, {of_constant->shape, .pen = PEN_PREDICTED}},
        2,
        UNIT_SECONDS,
        .peers = true};
    g_autoptr(Figure) figure = figure_densities(&plot);
    g_assert_cmpuint(figure->layers->len, ==, 2);
    for (guint i = 0; i < figure->layers->len; i++) {
        const FigureLayer *line = figure->layers->pdata[i];
        for (size_t j = 0; j < line->items->len; j++)
            g_assert_true(layer_item(line, j)->x == 1 || layer_item(line, j)->x == 2);
    }
    const Sparkline shapes[] = {sparkline_of(two->summary->sample), sparkline_of(constant->summary->sample)};
    g_autofree char *bars = sparkline_text(&shapes[0], 7), *bar = sparkline_text(&shapes[1], 7);
    g_assert_cmpstr(bars, ==, " ▇   ▇ ");
    g_assert_cmpstr(bar, ==, "   ▇   ");
}

static void test_variability_axis_ends_at_100(void)
{
    const double times_s[] = {1, 900, 2, 300, 1, 50, 700, 3};
    g_autoptr(Result) result = result_of(times_s, G_N_ELEMENTS(times_s));
    g_autoptr(ResultPlots) plots = result_plots_new(result, true, NULL);
    g_autoptr(Figure) figure = figure_variability(plots);
    g_assert_cmpfloat(result->summary->rciw_percent, >, 100);
    g_assert_cmpfloat(figure->y.scale.high, ==, 100);
}

static void test_thinned_run_order_keeps_the_outlier(void)
{
    g_autoptr(Result) result = result_with_outlier(30000);
    g_autoptr(ResultPlots) plots = result_plots_new(result, false, NULL);
    g_autoptr(Figure) figure = figure_run_order(plots, false, NULL);
    const FigureLayer *points = figure_find_layer(figure, LAYER_POINTS);
    size_t found = 0;
    for (size_t i = 0; i < points->items->len; i++)
        found += layer_item(points, i)->x == 701 && layer_item(points, i)->y == 1;
    g_assert_cmpuint(found, ==, 1);
    g_assert_cmpuint(points->items->len, <=, 1500);
    g_assert_cmpfloat(figure->y.scale.high, <, 0.012);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/figures/bars-and-curve", test_bars_and_curve_hold_the_same_runs);
    g_test_add_func("/figures/no-bell", test_no_bell_for_a_constant_or_two_runs);
    g_test_add_func("/figures/no-bell-elsewhere", test_no_bell_among_peers_or_in_a_sparkline);
    g_test_add_func("/figures/variability-axis", test_variability_axis_ends_at_100);
    g_test_add_func("/figures/run-order", test_thinned_run_order_keeps_the_outlier);
    return g_test_run();
}
