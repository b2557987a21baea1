#include "predict/distribution/distribution.h"

#include <math.h>

const size_t percentile_indexes[PERCENTILE_COUNT] = {99, 189, 197};
const char *const percentile_names[PERCENTILE_COUNT] = {"p50", "p95", "p99"};

enum { INDEX_OF_5_PERCENT = 9 };

/* Values that differ by less than this share are equal: dividing tied times by their mean leaves rounding. */
static const double tie_tolerance = 1e-10;

void distribution_levels(double *levels)
{
    for (size_t i = 0; i < QUANTILE_COUNT; i++)
        levels[i] = distribution_level(i);
}

/* The cumulative share at `x`, where `passed` quantiles lie below it. The outer 0.5% sit on the end
 * quantiles. */
static double share_at(const double *quantiles, size_t passed, double x)
{
    if (passed == 0 || passed == QUANTILE_COUNT)
        return passed == 0 ? 0 : 1;
    const double step = (x - quantiles[passed - 1]) / (quantiles[passed] - quantiles[passed - 1]);
    return ((double)passed + step) / (QUANTILE_COUNT + 1);
}

static void widen(Gap *gap, double at, double predicted, double measured)
{
    if (fabs(predicted - measured) > gap->ks)
        *gap = (Gap){fabs(predicted - measured), at, predicted, measured};
}

static double divisor_for(double mean, Scale scale)
{
    return scale == SCALE_RELATIVE && mean > 0 ? mean : 1;
}

Gap distribution_gap(const Distribution *predicted, const SortedSample *measured, Scale scale)
{
    double quantiles[QUANTILE_COUNT];
    for (size_t i = 0; i < QUANTILE_COUNT; i++)
        quantiles[i] = predicted->quantiles_s[i] / divisor_for(predicted->mean_s, scale);
    const double divisor = scale == SCALE_RELATIVE ? divisor_for(sample_mean(measured), scale) : 1;
    const double count = (double)measured->count;

    /* The measured curve is flat between its values, so the gap is widest just before or after one of them.
     */
    Gap gap = {.at = measured->values[0] / divisor};
    size_t before = 0, after = 0;
    for (size_t first = 0, end = 0; first < measured->count; first = end) {
        while (end < measured->count && measured->values[end] == measured->values[first])
            end++;
        const double x = measured->values[first] / divisor;
        const double low = x - fabs(x) * tie_tolerance, high = x + fabs(x) * tie_tolerance;
        while (before < QUANTILE_COUNT && quantiles[before] < low)
            before++;
        while (after < QUANTILE_COUNT && quantiles[after] <= high)
            after++;
        widen(&gap, x, share_at(quantiles, before, low), (double)first / count);
        widen(&gap, x, share_at(quantiles, after, high), (double)end / count);
    }
    return gap;
}

void distribution_from_sample(Distribution *distribution, const SortedSample *sample)
{
    distribution->mean_s = sample_mean(sample);
    for (size_t i = 0; i < QUANTILE_COUNT; i++)
        distribution->quantiles_s[i] = sample->values[(i + 1) * sample->count / (QUANTILE_COUNT + 1)];
}

void distribution_from_relative(Distribution *distribution, const double *relative, double mean_s)
{
    distribution->mean_s = mean_s;
    for (size_t i = 0; i < QUANTILE_COUNT; i++)
        distribution->quantiles_s[i] = mean_s * relative[i];
}

double distribution_spread_s(const Distribution *distribution)
{
    return distribution->quantiles_s[percentile_indexes[PERCENTILE_95]] -
           distribution->quantiles_s[INDEX_OF_5_PERCENT];
}

bool distribution_tidy(Distribution *distribution)
{
    double least = 0;
    for (size_t i = 0; i < QUANTILE_COUNT; i++) {
        if (!isfinite(distribution->quantiles_s[i]))
            return false;
        least = distribution->quantiles_s[i] = fmax(least, distribution->quantiles_s[i]);
    }
    return isfinite(distribution->mean_s) && distribution->mean_s >= 0;
}

void cells_quantiles(const Cells *cells, const double *levels, size_t count, double *quantiles)
{
    double total = 0, below = 0;
    for (size_t i = 0; i < cells->count; i++)
        total += cells->masses[i];
    size_t cell = 0;
    for (size_t i = 0; i < count; i++) {
        const double wanted = levels[i] * total;
        while (cell + 1 < cells->count && below + cells->masses[cell] < wanted)
            below += cells->masses[cell++];
        const double share = fmin(1, (wanted - below) / cells->masses[cell]);
        quantiles[i] = cells->edges[cell] + share * (cells->edges[cell + 1] - cells->edges[cell]);
    }
}
