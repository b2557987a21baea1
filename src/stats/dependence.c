#include "stats/dependence.h"

#include "stats/moments.h"

#include <math.h>

/* Each test is passed by chance one time in 400. */
#define NORMAL_LIMIT 2.807
#define KOLMOGOROV_LIMIT 1.828

enum { SEARCHES_AT_ONCE = 64 };

/* Ranks in run order, less their mean. Equal values share the mean of their ranks. */
static double *centred_ranks(const double *values, const SortedSample *sample)
{
    const size_t count = sample->count;
    g_autofree double *by_first_place = g_new(double, count);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && sample->values[end] == sample->values[first])
            end++;
        by_first_place[first] = ((double)(first + end) - (double)count) / 2;
    }
    double *ranks = g_new(double, count);
    /* As sample_count_below, but a batch of searches takes each step together, so their cache misses overlap.
     */
    for (size_t start = 0; start < count; start += SEARCHES_AT_ONCE) {
        const size_t batch = MIN(SEARCHES_AT_ONCE, count - start);
        size_t places[SEARCHES_AT_ONCE] = {0};
        for (size_t left = count; left > 0; left /= 2)
            for (size_t i = 0; i < batch; i++)
                places[i] +=
                    (size_t)(sample->values[places[i] + left / 2] < values[start + i]) * (left - left / 2);
        for (size_t i = 0; i < batch; i++)
            ranks[start + i] = by_first_place[places[i]];
    }
    return ranks;
}

/* One-sided: runs that alternate do not move the median. Where nearly all values are equal, the statistic is
 * far from normal, and the limit gets Cornish and Fisher's correction for its skew. */
static bool lag_one_is_significant(double correlation, double count, double rank_skewness)
{
    const double skewness = rank_skewness * rank_skewness / sqrt(count);
    return (correlation + 1 / count) * sqrt(count) >
           NORMAL_LIMIT + (NORMAL_LIMIT * NORMAL_LIMIT - 1) / 6 * skewness;
}

Dependence dependence_test(const double *values, const SortedSample *sample)
{
    g_autofree double *ranks = centred_ranks(values, sample);
    const Moments moments = moments_of(ranks, sample->count);
    const double count = (double)sample->count, squares = count * moments.sd * moments.sd;

    Dependence dependence = {0};
    double products = 0, sum = 0, farthest_sum = 0, sum_of_sums = 0;
    for (size_t i = 1; i < sample->count; i++) {
        products += ranks[i - 1] * ranks[i];
        sum += ranks[i - 1];
        sum_of_sums += sum;
        farthest_sum = MAX(farthest_sum, fabs(sum));
        const double step_share = sum * sum * count / ((double)i * (count - (double)i)) / squares;
        if (step_share > dependence.step_share) {
            dependence.step_share = step_share;
            dependence.step_after = i;
        }
    }
    dependence.lag_one = products / squares;
    dependence.trend_share = sum_of_sums * sum_of_sums * 12 / (count * (count * count - 1)) / squares;

    /* The scaled sums form a Brownian bridge. Seen only at whole runs, it reaches 0.58 of a step less far. */
    const bool shifted = farthest_sum / sqrt(squares) > KOLMOGOROV_LIMIT - 0.58 / sqrt(count);
    dependence.significant = shifted || lag_one_is_significant(dependence.lag_one, count, moments.skewness);
    return dependence;
}
