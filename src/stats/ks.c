#include "stats/ks.h"

#include <math.h>

double ks_between_samples(const SortedSample *first, const SortedSample *second)
{
    if (first->count == 0 || second->count == 0)
        return NAN;
    double distance = 0;
    for (size_t i = 0, j = 0; i < first->count && j < second->count;) {
        const double value = MIN(first->values[i], second->values[j]);
        while (i < first->count && first->values[i] == value)
            i++;
        while (j < second->count && second->values[j] == value)
            j++;
        const double gap = fabs((double)i / (double)first->count - (double)j / (double)second->count);
        distance = MAX(distance, gap);
    }
    return distance;
}

double ks_to_distribution(const SortedSample *sample, CumulativeFunction cumulative, const void *data)
{
    const double count = (double)sample->count;
    double distance = sample->count ? 0 : NAN;
    for (size_t first = 0, end = 0; first < sample->count; first = end) {
        const double value = sample->values[first];
        while (end < sample->count && sample->values[end] == value)
            end++;
        const double sample_ahead = (double)end / count - cumulative(value, data);
        /* Asked just below the value, so that a jump that both sides share is no gap. */
        const double sample_behind = cumulative(nextafter(value, -INFINITY), data) - (double)first / count;
        if (isnan(sample_ahead + sample_behind))
            return NAN;
        distance = fmax(distance, fmax(sample_ahead, sample_behind));
    }
    return distance;
}

static double cumulative_of_quantiles(double value, const void *data)
{
    const SortedSample *quantiles = data;
    const size_t passed = sample_count_up_to(quantiles, value);
    if (passed == 0 || passed == quantiles->count)
        return passed ? 1 : 0;
    const double low = quantiles->values[passed - 1], high = quantiles->values[passed];
    return ((double)passed + (value - low) / (high - low)) / (double)(quantiles->count + 1);
}

double ks_to_quantiles(const SortedSample *sample, const double *quantiles, size_t count)
{
    g_autoptr(SortedSample) sorted = sample_sort(quantiles, count);
    if (count == 0 || sorted->count < count)
        return NAN;
    return ks_to_distribution(sample, cumulative_of_quantiles, sorted);
}
