#include "predict/distribution/representation.h"

#include "predict/distribution/cells.h"
#include "predict/distribution/maxent.h"
#include "stats/moments.h"

#include <gsl/gsl_interp.h>
#include <gsl/gsl_statistics_double.h>

void bins_fit(Bins *bins, const Dataset *dataset)
{
    g_autofree double *relative = g_new(double, dataset->count *QUANTILE_COUNT);
    for (size_t i = 0; i < dataset->count; i++) {
        Distribution measured;
        distribution_from_sample(&measured, dataset->examples[i]->truth);
        for (size_t j = 0; j < QUANTILE_COUNT; j++)
            relative[i * QUANTILE_COUNT + j] = measured.quantiles_s[j] / measured.mean_s;
    }
    g_autoptr(SortedSample) pooled = sample_sort(relative, dataset->count * QUANTILE_COUNT);
    /* The levels crowd towards both ends, where the times spread out. */
    for (size_t i = 0; i <= HISTOGRAM_BINS; i++)
        bins->edges[i] = sample_quantile(pooled, (1 - cos(M_PI * (double)i / HISTOGRAM_BINS)) / 2);
}

static void describe_histogram(const Bins *bins, const double *times, size_t count, double *shares)
{
    const double mean = gsl_stats_mean(times, 1, count);
    memset(shares, 0, HISTOGRAM_BINS * sizeof *shares);
    for (size_t i = 0; i < count; i++)
        shares[gsl_interp_bsearch(bins->edges, mean > 0 ? times[i] / mean : 1, 0, HISTOGRAM_BINS)] +=
            1 / (double)count;
}

static bool rebuild_histogram(const Bins *bins, const double *shares, double *quantiles)
{
    double masses[HISTOGRAM_BINS], levels[QUANTILE_COUNT];
    for (size_t i = 0; i < HISTOGRAM_BINS; i++)
        masses[i] = fmax(shares[i], DBL_EPSILON); /* boosting can predict a negative share */
    distribution_levels(levels);
    cells_quantiles(&(Cells){HISTOGRAM_BINS, bins->edges, masses}, levels, QUANTILE_COUNT, quantiles);
    return true;
}

/* The first moment of relative time is always 1, which leaves three to learn. */
enum { MOMENT_SD, MOMENT_SKEWNESS, MOMENT_KURTOSIS, MOMENT_COUNT };

static void describe_moments(G_GNUC_UNUSED const Bins *bins, const double *times, size_t count,
                             double *numbers)
{
    const Moments moments = moments_of(times, count);
    const bool varies = isfinite(moments.kurtosis) && moments.mean > 0;
    numbers[MOMENT_SD] = varies ? moments.sd / moments.mean : 0;
    numbers[MOMENT_SKEWNESS] = varies ? moments.skewness : 0;
    numbers[MOMENT_KURTOSIS] = varies ? moments.kurtosis : 3;
}

static PearsonShape shape_of(const double *numbers)
{
    return (PearsonShape){numbers[MOMENT_SKEWNESS], numbers[MOMENT_KURTOSIS]};
}

static void to_relative(const double *numbers, double *quantiles)
{
    for (size_t i = 0; i < QUANTILE_COUNT; i++)
        quantiles[i] = 1 + fmax(numbers[MOMENT_SD], 0) * quantiles[i];
}

static bool rebuild_pearson(G_GNUC_UNUSED const Bins *bins, const double *numbers, double *quantiles)
{
    double levels[QUANTILE_COUNT];
    distribution_levels(levels);
    pearson_quantiles(shape_of(numbers), levels, QUANTILE_COUNT, quantiles);
    to_relative(numbers, quantiles);
    return true;
}

static bool rebuild_maxent(const Bins *bins, const double *numbers, double *quantiles)
{
    double levels[QUANTILE_COUNT];
    distribution_levels(levels);
    if (!maxent_quantiles(shape_of(numbers), levels, QUANTILE_COUNT, quantiles)) {
        rebuild_pearson(bins, numbers, quantiles);
        return false;
    }
    to_relative(numbers, quantiles);
    return true;
}

const Representation representation_histogram = {HISTOGRAM_BINS, describe_histogram, rebuild_histogram};
const Representation representation_maxent = {MOMENT_COUNT, describe_moments, rebuild_maxent};
const Representation representation_pearson = {MOMENT_COUNT, describe_moments, rebuild_pearson};
