#include "stats/histogram.h"

#include "stats/density.h"
#include "stats/ties.h"

#include <math.h>
#include <stdbool.h>

/* Around the median; 0 where values are not rounded. */
static double rounding_step(const SortedSample *sample)
{
    const Interval cell = sample->count ? ties_cell(sample, sample->count / 2) : (Interval){0, 0};
    return cell.high - cell.low;
}

Histogram *histogram_new(const SortedSample *sample, double low, double high, size_t bin_count)
{
    Histogram *histogram = g_malloc0(sizeof *histogram + bin_count * sizeof(size_t));
    histogram->low = low;
    histogram->high = high;
    histogram->count = bin_count;
    histogram->below = sample_count_below(sample, low);
    const size_t end = sample_count_up_to(sample, high);
    histogram->above = sample->count - end;

    /* Otherwise some bins would hold one more pile of rounded values than others, and look like modes. */
    const bool finely_rounded =
        rounding_step(sample) > 0 && rounding_step(sample) < (high - low) / (double)bin_count;
    g_autoptr(SortedSample) spread = finely_rounded ? ties_spread(sample) : NULL;

    size_t counted = histogram->below;
    for (size_t i = 0; i < bin_count; i++) {
        const double edge = low + (high - low) * (double)(i + 1) / (double)bin_count;
        const size_t before_edge = sample_count_below(spread ? spread : sample, edge);
        const size_t reached = i + 1 < bin_count ? CLAMP(before_edge, counted, end) : end;
        histogram->bins[i] = reached - counted;
        histogram->tallest = MAX(histogram->tallest, histogram->bins[i]);
        counted = reached;
    }
    return histogram;
}

size_t histogram_bin_count(const SortedSample *sample, double low, double high, size_t most)
{
    if (sample->count == 0)
        return 1;
    /* Bins narrower than the step of rounded values would leave gaps that mean nothing. */
    const double width = fmax(1.5 * density_bandwidth(sample), rounding_step(sample));
    return (size_t)fmax(1, fmin(floor((high - low) / width), (double)most));
}
