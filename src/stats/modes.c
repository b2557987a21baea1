#include "stats/modes.h"

#include "stats/ties.h"
#include "stats/valley.h"

#include <string.h>

/* The highest point of the smoothed values, which lies within the shortest stretch that holds half of them.
 */
static double peak_location(const Slice *slice)
{
    const double *values = slice->spread->values, *measured = slice->sample->values;
    const size_t half = (slice->end - slice->first) / 2;
    size_t start = slice->first;
    for (size_t i = start; i + half < slice->end; i++)
        if (values[i + half] - values[i] < values[start + half] - values[start])
            start = i;
    if (measured[start] == measured[start + half])
        return measured[start];

    enum { POINTS = 41 };
    double heights[POINTS] = {0};
    const Interval grid = {values[start], values[start + half]};
    /* A peak's place is found best with more smoothing than its shape. */
    kernel_add(slice, 1.5 * kernel_bandwidth(slice), grid, heights, POINTS);
    size_t top = 0;
    for (size_t i = 1; i < POINTS; i++)
        top = heights[i] > heights[top] ? i : top;
    const double location = grid.low + (grid.high - grid.low) * (double)top / (POINTS - 1);
    return CLAMP(location, measured[slice->first], measured[slice->end - 1]);
}

/* Cuts the clearest valley first, until none is left. Returns the number of slices, which are in order. */
static size_t cut_at_valleys(Slice slices[MODES_MAX])
{
    Valley valleys[MODES_MAX] = {valley_clearest(&slices[0])};
    size_t count = 1;
    for (; count < MODES_MAX; count++) {
        size_t best = 0;
        for (size_t i = 1; i < count; i++)
            best = valleys[i].score > valleys[best].score ? i : best;
        if (valleys[best].score <= 0)
            break;
        memmove(&slices[best + 1], &slices[best], (count - best) * sizeof *slices);
        memmove(&valleys[best + 1], &valleys[best], (count - best) * sizeof *valleys);
        slices[best].end = slices[best + 1].first = valleys[best].cut;
        valleys[best] = valley_clearest(&slices[best]);
        valleys[best + 1] = valley_clearest(&slices[best + 1]);
    }
    return count;
}

Modes modes_find(const SortedSample *sample)
{
    if (sample->count == 0)
        return (Modes){0};
    g_autoptr(SortedSample) spread = ties_spread(sample);
    Slice slices[MODES_MAX] = {{sample, spread, 0, sample->count}};
    Modes modes = {.count = cut_at_valleys(slices)};
    for (size_t i = 0; i < modes.count; i++) {
        const Slice *slice = &slices[i];
        modes.items[i] = (Mode){peak_location(slice),
                                (double)(slice->end - slice->first) / (double)sample->count,
                                {sample->values[slice->first], sample->values[slice->end - 1]}};
    }
    return modes;
}
