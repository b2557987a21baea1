#include "view/shape.h"

#include "stats/histogram.h"

#include <math.h>

enum { GRID_POINTS = 1024, MOST_BINS = 200 };

/* Axes are rounded outwards and shared, so the grid reaches this share of the range beyond each end. */
#define GRID_MARGIN 0.5

static Profile profile_over(const SortedSample *sample, double low, double high)
{
    const double span = high - low, margin = span * GRID_MARGIN;
    return (Profile){{low, high},
                     span / (double)histogram_bin_count(sample, low, high, MOST_BINS),
                     density_estimate(sample, low - margin, high + margin, GRID_POINTS)};
}

Shape *shape_new(const SortedSample *sample)
{
    Shape *shape = g_new0(Shape, 1);
    shape->sample = sample;
    PlotRange range = density_plot_range(sample);
    shape->linear = profile_over(sample, range.low, range.high);

    g_autoptr(SortedSample) logs = sample_log10(sample);
    if (logs->count > 0) {
        range = density_plot_range(logs);
        shape->log = profile_over(logs, MIN(range.low, logs->values[0]),
                                  MAX(range.high, logs->values[logs->count - 1]));
        shape->log.range = (Interval){pow(10, shape->log.range.low), pow(10, shape->log.range.high)};
    }
    return shape;
}

void shape_free(Shape *shape)
{
    g_free(shape->linear.density);
    g_free(shape->log.density);
    g_free(shape);
}

const Profile *shape_profile(const Shape *shape, bool log)
{
    return log && shape->log.density ? &shape->log : &shape->linear;
}

double shape_density(const Shape *shape, bool log, double value)
{
    const Density *density = log ? shape->log.density : shape->linear.density;
    if (!density)
        return 0;
    const double last = (double)(density->count - 1);
    const double place =
        ((log ? log10(value) : value) - density->low) / (density->high - density->low) * last;
    if (!(place >= 0 && place < last))
        return 0;
    const double *pair = &density->values[(size_t)place];
    return pair[0] + (pair[1] - pair[0]) * (place - floor(place));
}

double shape_cumulative(const Shape *shape, double value)
{
    return (double)sample_count_up_to(shape->sample, value) / (double)shape->sample->count;
}
