#include "stats/kernel.h"

#include "stats/moments.h"
#include "stats/ties.h"

#include <math.h>

/* Of the spread values, rounded inwards to one of them. */
static double slice_quantile(const Slice *slice, double probability)
{
    const double place = probability * (double)(slice->end - slice->first - 1);
    return slice->spread->values[slice->first + (size_t)(probability < 0.5 ? ceil(place) : floor(place))];
}

/* Silverman's rule (Density Estimation, 1986, equation 3.31). It suits a single mode, but would merge two. */
double kernel_bandwidth(const Slice *slice)
{
    const size_t count = slice->end - slice->first;
    const double sd = moments_of(slice->spread->values + slice->first, count).sd;
    const double quartiles = slice_quantile(slice, 0.75) - slice_quantile(slice, 0.25);
    /* Rounded inwards, the quartiles of a few values are too close together. */
    const double robust_sd = quartiles / 1.34 * (1 + 3 / (double)count);
    const double rule = 0.9 * (robust_sd > 0 ? fmin(sd, robust_sd) : sd) * pow((double)count, -0.2);

    /* Anything narrower would show the steps between piles of ties. */
    const Interval cell = ties_cell(slice->sample, slice->first + count / 2);
    const double bandwidth = fmax(rule, 0.35 * (cell.high - cell.low));
    const double size = fabs(slice_quantile(slice, 0.5));
    if (bandwidth > 1e-14 * size)
        return bandwidth;
    return size > 0 ? size / 1000 : 0.1;
}

void kernel_add(const Slice *slice, double bandwidth, Interval grid, double *heights, size_t count)
{
    const double *values = slice->spread->values;
    const double step = (grid.high - grid.low) / (double)(count - 1), reach = 5 * bandwidth;
    const double unit_height = 1 / (sqrt(2 * M_PI) * bandwidth * (double)slice->spread->count);
    for (size_t first = slice->first, end = first; first < slice->end; first = end) {
        /* Close values are smoothed as one, so that a million of them cost little more than their sum. */
        double offsets = 0;
        for (; end < slice->end && values[end] - values[first] <= bandwidth / 8; end++)
            offsets += values[end] - values[first];
        const double weight = (double)(end - first), centre = values[first] + offsets / weight;

        const double from = fmax(0, ceil((centre - reach - grid.low) / step));
        const double to = fmin((double)count - 1, floor((centre + reach - grid.low) / step));
        if (from > to)
            continue;
        for (size_t i = (size_t)from; i <= (size_t)to; i++) {
            const double distance = (grid.low + step * (double)i - centre) / bandwidth;
            heights[i] += weight * unit_height * exp(-distance * distance / 2);
        }
    }
}
