#include "stats/hypothesis.h"

#include "base/error.h"
#include "stats/moments.h"

#include <gsl/gsl_cdf.h>
#include <math.h>
#include <stdlib.h>

enum { MAX_EXACT_DIFFERENCES = 50, LEAST_FOR_NORMALITY = 8 };

static const TestResult untested = {NAN, NAN};

static double normal_p(double z)
{
    return erfc(fabs(z) / M_SQRT2);
}

/* From 1, with ties sharing their mean rank. */
static double rank_in(const SortedSample *sample, double value)
{
    return (double)(sample_count_below(sample, value) + sample_count_up_to(sample, value) + 1) / 2;
}

/* Sets each group's mean rank among all values, less the mean of all ranks. Returns the ranks' variance. */
static double centred_mean_ranks(const SortedSample *const *groups, size_t count, double *means)
{
    g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(double));
    for (size_t i = 0; i < count; i++)
        g_array_append_vals(values, groups[i]->values, (unsigned)groups[i]->count);
    g_autoptr(SortedSample) pooled = sample_sort((const double *)(void *)values->data, values->len);
    double squares = 0;
    for (size_t i = 0; i < count; i++) {
        double sum = 0;
        for (size_t j = 0; j < groups[i]->count; j++) {
            const double rank = rank_in(pooled, groups[i]->values[j]) - (double)(pooled->count + 1) / 2;
            sum += rank;
            squares += rank * rank;
        }
        means[i] = groups[i]->count ? sum / (double)groups[i]->count : 0;
    }
    return squares > 0 ? squares / (double)(pooled->count - 1) : 0;
}

TestResult hypothesis_kruskal_wallis(const SortedSample *const *groups, size_t count)
{
    g_autofree double *means = g_new(double, count);
    const double variance = centred_mean_ranks(groups, count, means);
    double between = 0, filled = 0;
    for (size_t i = 0; i < count; i++) {
        between += (double)groups[i]->count * means[i] * means[i];
        filled += groups[i]->count > 0;
    }
    if (filled < 2)
        return untested;
    const double h = variance > 0 ? between / variance : 0;
    return (TestResult){h, gsl_cdf_chisq_Q(h, filled - 1)};
}

static int by_p(const void *a, const void *b)
{
    const double first = (*(TestResult *const *)a)->p, second = (*(TestResult *const *)b)->p;
    return (first > second) - (first < second);
}

static void correct_by_holm(GPtrArray *tests)
{
    g_ptr_array_sort(tests, by_p);
    double least = 0;
    for (size_t i = 0; i < tests->len; i++) {
        TestResult *test = tests->pdata[i];
        least = test->p = fmax(least, fmin(1, (double)(tests->len - i) * test->p));
    }
}

TestResult *hypothesis_dunn(const SortedSample *const *groups, size_t count)
{
    g_autofree double *means = g_new(double, count);
    const double variance = centred_mean_ranks(groups, count, means);
    TestResult *table = g_new(TestResult, count * count);
    g_autoptr(GPtrArray) tests = g_ptr_array_new();
    for (size_t a = 0; a < count; a++) {
        for (size_t b = a; b < count; b++) {
            table[a * count + b] = untested;
            if (a == b || groups[a]->count == 0 || groups[b]->count == 0)
                continue;
            const double error =
                sqrt(variance * (1 / (double)groups[a]->count + 1 / (double)groups[b]->count));
            const double z = variance > 0 ? (means[a] - means[b]) / error : 0;
            table[a * count + b] = (TestResult){z, normal_p(z)};
            g_ptr_array_add(tests, &table[a * count + b]);
        }
    }
    correct_by_holm(tests);
    for (size_t a = 0; a < count; a++)
        for (size_t b = 0; b < a; b++)
            table[a * count + b] = (TestResult){-table[b * count + a].statistic, table[b * count + a].p};
    return table;
}

/* The chance that random signs give a sum of ranks of at most `limit`. Doubled, every rank is whole. */
static double chance_of_rank_sum(const SortedSample *sizes, double limit)
{
    const size_t top = (size_t)(2 * limit);
    g_autofree double *ways = g_new0(double, top + 1);
    ways[0] = 1;
    for (size_t i = 0; i < sizes->count; i++) {
        const size_t rank = (size_t)(2 * rank_in(sizes, sizes->values[i]));
        for (size_t sum = top; sum >= rank; sum--)
            ways[sum] += ways[sum - rank];
    }
    double total = 0;
    for (size_t sum = 0; sum <= top; sum++)
        total += ways[sum];
    return ldexp(total, -(int)sizes->count);
}

TestResult hypothesis_wilcoxon(const double *differences, size_t count)
{
    g_autofree double *absolute = g_new(double, count);
    bool any = false;
    for (size_t i = 0; i < count; i++) {
        absolute[i] = differences[i] != 0 ? fabs(differences[i]) : NAN;
        any |= isfinite(differences[i]);
    }
    if (!any)
        return untested;
    g_autoptr(SortedSample) sizes = sample_sort(absolute, count);
    double sums[2] = {0}, squares = 0;
    for (size_t i = 0; i < count; i++) {
        const double rank = isfinite(absolute[i]) ? rank_in(sizes, absolute[i]) : 0;
        sums[differences[i] > 0] += rank;
        squares += rank * rank;
    }
    const double lesser = fmin(sums[0], sums[1]);
    return (TestResult){lesser, sizes->count <= MAX_EXACT_DIFFERENCES
                                    ? fmin(1, 2 * chance_of_rank_sum(sizes, lesser))
                                    : normal_p((sums[1] - sums[0]) / sqrt(squares))};
}

/* These two follow D'Agostino, Belanger and D'Agostino (1990), equations 8 to 19. */
static double skewness_z(double skewness, double n)
{
    const double y = skewness * sqrt((n + 1) * (n + 3) / (6 * (n - 2)));
    const double beta =
        3 * (n * n + 27 * n - 70) * (n + 1) * (n + 3) / ((n - 2) * (n + 5) * (n + 7) * (n + 9));
    const double w_squared = sqrt(2 * (beta - 1)) - 1;
    return asinh(y * sqrt((w_squared - 1) / 2)) / sqrt(log(w_squared) / 2);
}

static double kurtosis_z(double kurtosis, double n)
{
    const double variance = 24 * n * (n - 2) * (n - 3) / ((n + 1) * (n + 1) * (n + 3) * (n + 5));
    const double x = (kurtosis - 3 * (n - 1) / (n + 1)) / sqrt(variance);
    const double skewness =
        6 * (n * n - 5 * n + 2) / ((n + 7) * (n + 9)) * sqrt(6 * (n + 3) * (n + 5) / (n * (n - 2) * (n - 3)));
    const double a = 6 + 8 / skewness * (2 / skewness + sqrt(1 + 4 / (skewness * skewness)));
    return (1 - 2 / (9 * a) - cbrt((1 - 2 / a) / (1 + x * sqrt(2 / (a - 4))))) / sqrt(2 / (9 * a));
}

TestResult hypothesis_dagostino(const SortedSample *sample)
{
    if (sample->count < LEAST_FOR_NORMALITY || sample->values[0] == sample->values[sample->count - 1])
        return untested;
    const Moments moments = moments_of(sample->values, sample->count);
    const double n = (double)sample->count;
    const double k_squared =
        pow(skewness_z(moments.skewness, n), 2) + pow(kurtosis_z(moments.kurtosis, n), 2);
    return (TestResult){k_squared, exp(-k_squared / 2)};
}

TestResult hypothesis_corrected_t(const double *differences, size_t count, size_t folds)
{
    g_autoptr(SortedSample) sample = sample_sort(differences, count);
    if (sample->count < 2)
        return untested;
    const Moments moments = moments_of(sample->values, sample->count);
    const double n = (double)sample->count, variance = moments.sd * moments.sd * n / (n - 1);
    const double t =
        moments.mean == 0 ? 0 : moments.mean / sqrt(variance * (1 / n + 1 / (double)(folds - 1)));
    return (TestResult){t, isinf(t) ? 0 : 2 * gsl_cdf_tdist_Q(fabs(t), n - 1)};
}

double hypothesis_a12(const SortedSample *first, const SortedSample *second)
{
    if (first->count == 0 || second->count == 0)
        return NAN;
    double wins = 0;
    for (size_t i = 0; i < first->count; i++)
        wins += rank_in(second, first->values[i]) - 0.5;
    return wins / (double)(first->count * second->count);
}

EffectSize hypothesis_effect_size(double a12)
{
    const double delta = fabs(2 * a12 - 1);
    if (isnan(delta))
        return EFFECT_UNKNOWN;
    return delta < 0.147   ? EFFECT_NEGLIGIBLE
           : delta < 0.33  ? EFFECT_SMALL
           : delta < 0.474 ? EFFECT_MEDIUM
                           : EFFECT_LARGE;
}

const char *effect_size_name(EffectSize size)
{
    static const char *const names[] = {NULL, N_("negligible"), N_("small"), N_("medium"), N_("large")};
    return names[size];
}

const char *effect_size_label(EffectSize size)
{
    return size == EFFECT_UNKNOWN ? "–" : _(effect_size_name(size));
}
