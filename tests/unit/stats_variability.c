#include "stats/moments.h"
#include "stats/variability.h"
#include "tests/shapes.h"

#include <gsl/gsl_statistics_double.h>

/* In Python: 100 + (np.arange(count) * 7919 % 10007) ** 2 / 1e7. */
static SortedSample *skewed_sample(size_t count)
{
    g_autofree double *values = g_new(double, count);
    for (size_t i = 0; i < count; i++)
        values[i] = 100 + pow((double)(i * 7919 % 10007), 2) / 1e7;
    return sample_sort(values, count);
}

/* From SciPy 1.10's mstats.hdquantiles and mstats.mjci. Around 59 values the weights change method. */
static void test_quantiles(void)
{
    static const struct {
        size_t count;
        double median, p99, error;
    } cases[] = {
        {3, 103.2628934074, 106.2568403896, 2.56318307},
        {10, 102.3347359691, 109.0956780763, 1.4334983},
        {58, 102.5713042318, 109.7970254812, 0.661655943},
        {59, 102.6585853271, 109.7954914593, 0.678078421},
        {61, 102.7047341920, 109.7922484750, 0.63379621},
        {1000, 102.5168114981, 109.8120078092, 0.16014372},
        {200000, 102.5030529922, 109.8137756636, 0.0112052721},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(SortedSample) sample = skewed_sample(cases[i].count);
        const Interval interval = variability_of(sample).interval;
        g_assert_cmpfloat_with_epsilon(variability_median(sample), cases[i].median, 1e-8);
        g_assert_cmpfloat_with_epsilon(variability_quantile(sample, 0.99), cases[i].p99, 1e-8);
        g_assert_cmpfloat_with_epsilon((interval.high - interval.low) / 2 / NORMAL_99, cases[i].error, 1e-7);
    }
}

/* The first row of Laaber, Basmaci and Salza's results for five iterations (CC BY 4.0). */
static void test_published(void)
{
    g_autoptr(SortedSample) sample = SORTED(141, 107, 141, 140, 135);
    g_assert_cmpfloat_with_epsilon(variability_rciw_mj(sample), 37.788, 0.01);
    g_assert_cmpfloat_with_epsilon(variability_rmad(sample), 6.641, 0.01);
}

/* From 30,000 or more exact resamples in NumPy. The largest sample takes the short cut. */
static void test_bootstrap(void)
{
    static const struct {
        size_t count;
        double percent;
    } cases[] = {{20, 3.242}, {2000, 1.954}, {20000, 0.2438}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(SortedSample) sample = skewed_sample(cases[i].count);
        if (sample->count > 20)
            sample->values[sample->count - 1] = 1000;
        const double percent = variability_rciw_boot(sample, 1);
        g_assert_cmpfloat_with_epsilon(percent / cases[i].percent, 1, 0.05);
        g_assert_cmpfloat(variability_rciw_boot(sample, 1), ==, percent);
        g_assert_cmpfloat(variability_rciw_boot(sample, 2), !=, percent);
    }
}

/* By its definition, with 100,000 normals for each count: a standard error of about 0.4%. */
static void test_mad_factor(void)
{
    Random random = random_stream(1, 0);
    for (size_t count = 2; count <= 40; count++) {
        const size_t trials = 100000 / count;
        double values[40], work[40], sum = 0;
        for (size_t trial = 0; trial < trials; trial++) {
            for (size_t i = 0; i < count; i++)
                values[i] = random_normal(&random);
            sum += gsl_stats_mad0(values, 1, count, work);
        }
        g_assert_cmpfloat_with_epsilon(variability_mad_factor(count) * sum / (double)trials, 1, 0.015);
    }
    g_assert_cmpfloat_with_epsilon(variability_mad_factor(1000000), 1.4826, 1e-4);
}

static void test_edges(void)
{
    g_autoptr(SortedSample) zeros = SORTED(0, 0, 0, 0, 0);
    g_autoptr(SortedSample) equal = SORTED(0.1, 0.1, 0.1, 0.1, 0.1, 0.1, 0.1);
    g_autoptr(SortedSample) mostly_zero = SORTED(0, 0, 0, 0, 0, 0, 3);
    g_autoptr(SortedSample) negative = SORTED(-10, -11, -12, -13, -14);
    g_autoptr(SortedSample) wide = SORTED(1, 2, 3, 100, 200);
    g_autoptr(SortedSample) two = SORTED(1, 2, NAN, INFINITY);
    g_assert_cmpfloat(variability_rciw_mj(zeros) + variability_rmad(zeros) + variability_rciw_boot(zeros, 1),
                      ==, 0);
    g_assert_cmpfloat(variability_median(equal), ==, 0.1);
    g_assert_cmpfloat(variability_rciw_boot(equal, 1), ==, 0);
    g_assert_true(isnan(variability_rciw_mj(mostly_zero)) && isnan(variability_rmad(mostly_zero)));
    g_assert_cmpfloat(variability_rciw_mj(negative), >, 0);
    g_assert_cmpfloat(variability_of(negative).interval.low, <, -12);
    g_assert_cmpfloat(variability_of(wide).interval.low, ==, 0);
    g_assert_true(isnan(variability_rciw_mj(two)));
}

/* Counters are huge and vary little, which ruins a variance that is not centred first. */
static void test_large_offset(void)
{
    g_autoptr(SortedSample) small = SORTED(1, 2, 4, 8, 9, 11);
    g_autoptr(SortedSample) large = SORTED(1e12 + 1, 1e12 + 2, 1e12 + 4, 1e12 + 8, 1e12 + 9, 1e12 + 11);
    g_assert_cmpfloat_with_epsilon(variability_of(large).interval.high - 1e12,
                                   variability_of(small).interval.high, 1e-3);
}

/* From scipy.stats.skew and kurtosis(fisher=False). */
static void test_moments(void)
{
    const Moments moments = moments_of((const double[]){1, 2, NAN, 3, 4, 10}, 6);
    g_assert_cmpfloat_with_epsilon(moments.mean, 4, 1e-12);
    g_assert_cmpfloat_with_epsilon(moments.sd, sqrt(10), 1e-12);
    g_assert_cmpfloat_with_epsilon(moments.skewness, 1.1384, 1e-4);
    g_assert_cmpfloat_with_epsilon(moments.kurtosis, 2.788, 1e-4);

    const Moments equal = moments_of((const double[]){0.1, 0.1, 0.1}, 3);
    g_assert_true(equal.mean == 0.1 && equal.sd == 0 && isnan(equal.skewness));
    g_assert_true(isnan(moments_of(NULL, 0).mean));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/variability/quantiles", test_quantiles);
    g_test_add_func("/variability/published", test_published);
    g_test_add_func("/variability/bootstrap", test_bootstrap);
    g_test_add_func("/variability/mad-factor", test_mad_factor);
    g_test_add_func("/variability/edges", test_edges);
    g_test_add_func("/variability/large-offset", test_large_offset);
    g_test_add_func("/moments", test_moments);
    return g_test_run();
}
