#include "view/shape.h"

#include "render/axis.h"

#include <math.h>

enum { GRID_POINTS = 1024, MOST_BINS = 50, MOST_VALUES = 100000 };

/* Axes are rounded outwards and shared, so the grid reaches this share of the range beyond each end. */
#define GRID_MARGIN 0.5

/* Bins have round edges and come in round numbers, so that they seldom change as runs arrive. */
static Profile profile_over(const SortedSample *sample, Interval range)
{
    static const size_t round_counts[] = {1, 2, 4, 6, 8, 10, 12, 16, 20, 25, 32, 40, MOST_BINS};
    const Axis edges = axis_around(range.low, range.high, false, "");
    const size_t most = histogram_bin_count(sample, edges.low, edges.high, MOST_BINS);
    size_t rung = G_N_ELEMENTS(round_counts) - 1;
    while (round_counts[rung] > most)
        rung--;
    const double margin = (range.high - range.low) * GRID_MARGIN;
    return (Profile){range, (edges.high - edges.low) / (double)round_counts[rung],
                     density_estimate(sample, range.low - margin, range.high + margin, GRID_POINTS),
                     histogram_new(sample, edges.low, edges.high, round_counts[rung]), sample->count};
}

Shape *shape_new(const SortedSample *sample)
{
    Shape *shape = g_new0(Shape, 1);
    shape->sample = sample;
    g_autoptr(SortedSample) thin = sample_thin(sample, MOST_VALUES);
    PlotRange range = density_plot_range(thin);
    shape->linear = profile_over(thin, (Interval){range.low, range.high});

    g_autoptr(SortedSample) logs = sample_log10(thin);
    if (logs->count > 0) {
        range = density_plot_range(logs);
        const Interval whole = {MIN(range.low, logs->values[0]),
                                MAX(range.high, logs->values[logs->count - 1])};
        shape->log = profile_over(logs, whole);
        shape->log.range = (Interval){pow(10, whole.low), pow(10, whole.high)};
    }
    return shape;
}

void shape_free(Shape *shape)
{
    g_free(shape->linear.density);
    g_free(shape->linear.histogram);
    g_free(shape->log.density);
    g_free(shape->log.histogram);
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
