#include "stats/density.h"

#include "stats/kernel.h"
#include "stats/modes.h"
#include "stats/ties.h"

#include <math.h>

/* A sample, cut into its modes. */
typedef struct {
    SortedSample *spread;
    size_t count;
    Slice slices[MODES_MAX];
} Parts;

static void parts_clear(Parts *parts)
{
    g_free(parts->spread);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Parts, parts_clear)

static Parts parts_of(const SortedSample *sample)
{
    const Modes modes = modes_find(sample);
    Parts parts = {.spread = ties_spread(sample), .count = modes.count};
    for (size_t i = 0; i < modes.count; i++)
        parts.slices[i] = (Slice){sample, parts.spread, sample_count_below(sample, modes.items[i].span.low),
                                  sample_count_up_to(sample, modes.items[i].span.high)};
    return parts;
}

static size_t slice_size(const Slice *slice)
{
    return slice->end - slice->first;
}

double density_bandwidth(const SortedSample *sample)
{
    g_auto(Parts) parts = parts_of(sample);
    size_t largest = 0;
    for (size_t i = 1; i < parts.count; i++)
        largest = slice_size(&parts.slices[i]) > slice_size(&parts.slices[largest]) ? i : largest;
    return parts.count ? kernel_bandwidth(&parts.slices[largest]) : NAN;
}

/* Tukey's fences, around the quartiles of every mode that is large enough to deserve the room. */
static Interval fences(const Parts *parts)
{
    const size_t total = parts->spread->count;
    if (total < 5)
        return (Interval){-INFINITY, INFINITY};
    Interval core = {INFINITY, -INFINITY};
    double widest = 0;
    for (size_t i = 0; i < parts->count; i++) {
        const Slice *slice = &parts->slices[i];
        if (slice_size(slice) * 20 < total)
            continue;
        /* Rounded outwards, so that at least half of the values lie between them. */
        const size_t quarter = (slice_size(slice) - 1) / 4;
        const double low = parts->spread->values[slice->first + quarter];
        const double high = parts->spread->values[slice->end - 1 - quarter];
        core = (Interval){fmin(core.low, low), fmax(core.high, high)};
        widest = fmax(widest, high - low);
    }
    /* That is six deviations from a normal's mean, and more where the quartiles rest on few values. */
    const double reach = fmax((4 + 30 / (double)total) * widest, (core.high - core.low) / 2);
    return (Interval){core.low - reach, core.high + reach};
}

/* Room for the curve beyond the value at `index`, where the values shown span `width`. */
static double margin_at(const Parts *parts, size_t index, double width)
{
    const Slice *slice = parts->slices;
    while (slice->end <= index)
        slice++;
    const double margin = 2.5 * kernel_bandwidth(slice);
    return width > 0 ? CLAMP(margin, width / 25, width / 2) : 4 * margin;
}

PlotRange density_plot_range(const SortedSample *sample)
{
    if (sample->count == 0)
        return (PlotRange){0, 1, 0, 0};
    g_auto(Parts) parts = parts_of(sample);
    const Interval fence = fences(&parts);
    const size_t first = sample_count_below(parts.spread, fence.low);
    const size_t last = sample_count_up_to(parts.spread, fence.high) - 1;
    double low = fmin(sample->values[first], parts.spread->values[first]);
    double high = fmax(sample->values[last], parts.spread->values[last]);

    const double width = high - low;
    low -= margin_at(&parts, first, width);
    high += margin_at(&parts, last, width);
    if (sample->values[0] >= 0)
        low = fmax(low, 0);
    return (PlotRange){low, high, sample_count_below(sample, low),
                       sample->count - sample_count_up_to(sample, high)};
}

Density *density_estimate(const SortedSample *sample, double low, double high, size_t point_count)
{
    Density *density = g_malloc0(sizeof *density + point_count * sizeof(double));
    density->low = low;
    density->high = high;
    density->count = point_count;

    /* A narrower peak could fall between two points of the grid. */
    const double narrowest = 0.6 * (high - low) / (double)(point_count - 1);
    g_auto(Parts) parts = parts_of(sample);
    for (size_t i = 0; i < parts.count; i++)
        kernel_add(&parts.slices[i], fmax(kernel_bandwidth(&parts.slices[i]), narrowest),
                   (Interval){low, high}, density->values, point_count);
    for (size_t i = 0; i < point_count; i++)
        density->peak = fmax(density->peak, density->values[i]);
    return density;
}
