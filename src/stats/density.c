#include "stats/density.h"

#include <math.h>

double density_bandwidth(const SortedSample *sample)
{
    if (sample->count == 0)
        return NAN;
    const double spread = sample_quantile(sample, 0.75) - sample_quantile(sample, 0.25);
    if (spread > 0)
        return 0.67 * spread * pow((double)sample->count, -0.2);
    const double median = fabs(sample_quantile(sample, 0.5));
    return median > 0 ? median / 1000 : 0.1;
}

PlotRange density_plot_range(const SortedSample *sample)
{
    if (sample->count == 0)
        return (PlotRange){0, 1, 0, 0};
    const double low = sample_quantile(sample, 0.1), high = sample_quantile(sample, 0.9);
    const double room = 2 * density_bandwidth(sample);
    PlotRange range = {fmax(sample->values[0], 2 * low - high) - room,
                       fmin(sample->values[sample->count - 1], 2 * high - low) + room, 0, 0};
    range.below = sample_count_below(sample, range.low);
    range.above = sample->count - sample_count_up_to(sample, range.high);
    return range;
}

Density *density_estimate(const SortedSample *sample, double low, double high, size_t point_count)
{
    Density *density = g_malloc0(sizeof *density + point_count * sizeof(double));
    const double step = (high - low) / (double)(point_count - 1);
    *density = (Density){low, high, fmax(density_bandwidth(sample), step / 2), 0, point_count};
    for (size_t i = 0; i < point_count; i++) {
        for (size_t j = 0; j < sample->count; j++) {
            const double z = (low + step * (double)i - sample->values[j]) / density->bandwidth;
            density->values[i] +=
                exp(-z * z / 2) / (sqrt(2 * M_PI) * density->bandwidth * (double)sample->count);
        }
        density->peak = fmax(density->peak, density->values[i]);
    }
    return density;
}
