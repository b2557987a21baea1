#include "stats/ties.h"

#include "base/memory.h"

#include <math.h>
#include <stdbool.h>

/* Sums and changes of unit leave equal values a few last bits apart. */
static double slack(double value)
{
    return 1e-13 * fabs(value);
}

/* The nearest different value on one side (-1 or 1), or NaN. */
static double neighbour(const SortedSample *sample, double value, int side)
{
    if (isnan(value))
        return NAN;
    const size_t split = side < 0 ? sample_count_below(sample, value - slack(value))
                                  : sample_count_up_to(sample, value + slack(value));
    if (side < 0)
        return split > 0 ? sample->values[split - 1] : NAN;
    return split < sample->count ? sample->values[split] : NAN;
}

static bool similar(double gap, double other)
{
    return gap <= 1.6 * other && other <= 1.6 * gap;
}

/* How much of the gap between two neighbouring values is down to rounding; NaN if one is missing. The step is
 * judged locally, because three printed digits make it ten times larger above each power of ten. */
static double rounding_step(const SortedSample *sample, double low, double high)
{
    const double gap = high - low;
    const double before = low - neighbour(sample, low, -1), after = neighbour(sample, high, 1) - high;
    if (isnan(gap) || similar(gap, before) || similar(gap, after))
        return gap;
    /* With no sign of a grid, a wide gap is taken to be real, unless it is a count or a last digit. */
    const double size = fmax(fabs(low), fabs(high));
    const bool last_digit = fabs(remainder(log10(gap), 1)) < 1e-6 && gap < 0.15 * size;
    const double plausible = gap == 1 || last_digit ? gap : 0.05 * size;
    return fmin(fmin(gap, plausible), fmin(before, after));
}

static size_t pile_end(const SortedSample *sample, size_t first)
{
    const double limit = sample->values[first] + slack(sample->values[first]);
    const bool alone = first + 1 == sample->count || sample->values[first + 1] > limit;
    return alone ? first + 1 : sample_count_up_to(sample, limit);
}

Interval ties_cell(const SortedSample *sample, size_t index)
{
    const double value = sample->values[index];
    const size_t first = sample_count_below(sample, value - slack(value));
    const double down = rounding_step(sample, neighbour(sample, value, -1), value);
    const double up = rounding_step(sample, value, neighbour(sample, value, 1));
    if (pile_end(sample, first) == first + 1 || (isnan(down) && isnan(up)))
        return (Interval){value, value};
    return (Interval){value - (isnan(down) ? up : down) / 2, value + (isnan(up) ? down : up) / 2};
}

SortedSample *ties_spread(const SortedSample *sample)
{
    SortedSample *spread = memory_copy(sample, sizeof *sample + sample->count * sizeof(double));
    for (size_t first = 0, end; first < sample->count; first = end) {
        end = pile_end(sample, first);
        if (end == first + 1)
            continue;
        const Interval cell = ties_cell(sample, first);
        const double step = (cell.high - cell.low) / (double)(end - first);
        for (size_t i = first; i < end; i++)
            spread->values[i] = cell.low + step * ((double)(i - first) + 0.5);
    }
    return spread;
}
