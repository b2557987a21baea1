#include "stats/density.h"
#include "stats/histogram.h"
#include "stats/kernel.h"
#include "tests/shapes.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_randist.h>

static Density *plotted_density(const SortedSample *sample)
{
    const PlotRange range = density_plot_range(sample);
    return density_estimate(sample, range.low, range.high, 200);
}

static double step_of(const Density *density)
{
    return (density->high - density->low) / (double)(density->count - 1);
}

static double area_of(const Density *density)
{
    double sum = 0;
    for (size_t i = 0; i < density->count; i++)
        sum += density->values[i];
    return sum * step_of(density);
}

static size_t peaks_of(const Density *density)
{
    size_t peaks = 0;
    for (size_t i = 1; i + 1 < density->count; i++)
        peaks += density->values[i] > fmax(density->values[i - 1], density->peak / 20) &&
                 density->values[i] >= density->values[i + 1];
    return peaks;
}

/* The largest gap to the density of a normal around 100, as a share of its peak. */
static double gap_to_normal(const Density *density, double sd)
{
    double gap = 0;
    for (size_t i = 0; i < density->count; i++) {
        const double offset = density->low + step_of(density) * (double)i - 100;
        gap = fmax(gap, fabs(density->values[i] - gsl_ran_gaussian_pdf(offset, sd)));
    }
    return gap / gsl_ran_gaussian_pdf(0, sd);
}

/* From scipy.stats.gaussian_kde with a bandwidth of 0.8. Smoothing 4 and 4.1 as one costs 0.0003. */
static void test_kernel(void)
{
    static const double expected[] = {0.036310, 0.190986, 0.203740, 0.078776, 0.003131};
    g_autoptr(SortedSample) sample = SORTED(1, 2, 2.5, 3.2, 4, 4.1, 6);
    double heights[5] = {0};
    kernel_add(&(Slice){sample, sample, 0, sample->count}, 0.8, (Interval){0, 8}, heights, 5);
    for (size_t i = 0; i < 5; i++)
        g_assert_cmpfloat_with_epsilon(heights[i], expected[i], 5e-4);
}

static void test_outlier(void)
{
    g_autoptr(SortedSample) sample = shape_sample((Shape){"", SHAPE_NORMAL, 2}, 2000, 1);
    sample->values[sample->count - 1] = 1e12;
    const PlotRange range = density_plot_range(sample);
    g_assert_true(range.below == 0 && range.above == 1 && range.low > 88 && range.high < 112);
    g_autoptr(Density) density = plotted_density(sample);
    g_assert_cmpfloat(gap_to_normal(density, 2), <, 0.1);

    g_autoptr(SortedSample) few = SORTED(10, 10.1, 10.2, 10.3, 500);
    g_assert_cmpuint(density_plot_range(few).above, ==, 1);
    g_assert_cmpfloat(density_plot_range(few).high, <, 11);
}

static void test_narrow_modes(void)
{
    g_autoptr(SortedSample) sample = shape_sample((Shape){"", SHAPE_TWO_MODES, 5000}, 200, 1);
    g_autoptr(Density) density = plotted_density(sample);
    g_assert_cmpuint(peaks_of(density), ==, 2);
    g_assert_cmpfloat(density->values[density->count / 10], ==, 0);
    g_assert_cmpfloat_with_epsilon(area_of(density), 1, 0.02);
}

static void test_ties(void)
{
    g_autoptr(SortedSample) rounded = shape_sample((Shape){"", SHAPE_ROUNDED, 1}, 5000, 1);
    g_autoptr(Density) smooth = plotted_density(rounded);
    g_assert_cmpuint(peaks_of(smooth), ==, 1);

    g_autoptr(SortedSample) equal = SORTED(3, 3, 3, 3, 3, 3);
    g_autoptr(Density) spike = plotted_density(equal);
    g_assert_cmpuint(peaks_of(spike), ==, 1);
    g_assert_cmpfloat_with_epsilon(area_of(spike), 1, 0.02);
}

static void test_quantiles_and_logs(void)
{
    double quantiles[200] = {0};
    for (size_t i = 1; i < 200; i++)
        quantiles[i] = pow(10, 100 + gsl_cdf_gaussian_Pinv((double)i / 200, 0.5));
    g_autoptr(SortedSample) sample = sample_sort(quantiles, 200);
    g_autoptr(SortedSample) logs = sample_log10(sample);
    g_assert_cmpuint(logs->count, ==, 199);
    g_autoptr(Density) density = plotted_density(logs);
    g_assert_cmpfloat(gap_to_normal(density, 0.5), <, 0.06);
}

/* From numpy.histogram. */
static void test_histogram(void)
{
    g_autoptr(SortedSample) sample = SORTED(-1, 0, 0.5, 1, 2.5, 2.7, 2.9, 4, 4.5, 9);
    g_autoptr(Histogram) histogram = histogram_new(sample, 0, 4, 4);
    g_assert_cmpmem(histogram->bins, 4 * sizeof(size_t), ((const size_t[]){2, 1, 3, 1}), 4 * sizeof(size_t));
    g_assert_true(histogram->below == 1 && histogram->above == 2 && histogram->tallest == 3);
}

/* Bins of one and a half steps would hold one pile and two piles by turns. */
static void test_histogram_of_rounded_values(void)
{
    g_autoptr(SortedSample) sample = shape_sample((Shape){"", SHAPE_ROUNDED, 5}, 20000, 1);
    g_autoptr(Histogram) histogram = histogram_new(sample, 88, 100, 8);
    for (size_t i = 1; i + 1 < histogram->count; i++)
        g_assert_cmpuint(histogram->bins[i], >, histogram->bins[i - 1]);
}

/* Few values, ties, zeros and wild magnitudes, in every mixture. */
static void test_awkward_samples(void)
{
    static const double pool[] = {0,         0,  1,    1,    1,        2,   3,     0.3,
                                  0.1 + 0.2, -1, 1e-9, 1e15, 1e15 + 1, 100, 100.5, NAN};
    Random random = random_stream(1, 0);
    for (size_t trial = 0; trial < 2000; trial++) {
        double values[40];
        const size_t count = random_below(&random, 41), first = random_below(&random, G_N_ELEMENTS(pool));
        const size_t choices = 1 + random_below(&random, G_N_ELEMENTS(pool) - first);
        for (size_t i = 0; i < count; i++)
            values[i] = pool[first + random_below(&random, choices)];
        g_autoptr(SortedSample) sample = sample_sort(values, count);
        const PlotRange range = density_plot_range(sample);
        g_assert_true(isfinite(range.high - range.low) && range.low < range.high);
        g_assert_cmpuint(2 * (range.below + range.above), <=, sample->count);

        g_autoptr(Density) density = density_estimate(sample, range.low, range.high, 50);
        g_assert_true(isfinite(area_of(density)) && (density->peak > 0) == (sample->count > 0));
        g_autoptr(Histogram) histogram = histogram_new(
            sample, range.low, range.high, histogram_bin_count(sample, range.low, range.high, 30));
        size_t total = histogram->below + histogram->above;
        for (size_t i = 0; i < histogram->count; i++)
            total += histogram->bins[i];
        g_assert_cmpuint(total, ==, sample->count);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/density/kernel", test_kernel);
    g_test_add_func("/density/outlier", test_outlier);
    g_test_add_func("/density/narrow-modes", test_narrow_modes);
    g_test_add_func("/density/ties", test_ties);
    g_test_add_func("/density/quantiles-and-logs", test_quantiles_and_logs);
    g_test_add_func("/density/awkward-samples", test_awkward_samples);
    g_test_add_func("/histogram/counts", test_histogram);
    g_test_add_func("/histogram/rounded-values", test_histogram_of_rounded_values);
    return g_test_run();
}
