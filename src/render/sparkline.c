#include "render/sparkline.h"

#include "stats/density.h"

#include <math.h>

/* The full block is left out, since it would touch the line above. */
enum { LEVELS = 7, MOST_VALUES = 20000, FEWEST_FOR_CURVE = 5 };

/* Below this share of the peak a column is blank, so that gaps between modes show. */
#define FAINTEST 0.02

/* A bar at each value, since a curve through a few, or through a constant, would show only its kernel. */
static Sparkline mark_values(const SortedSample *sample)
{
    Sparkline sparkline = {.known = true};
    const double low = sample->values[0], range = sample->values[sample->count - 1] - low;
    const size_t count = range > 0 ? sample->count : 1;
    for (size_t i = 0; i < count; i++) {
        const double place = range > 0 ? 0.15 + 0.7 * (sample->values[i] - low) / range : 0.5;
        sparkline.heights[lround(place * (SPARKLINE_POINTS - 1))] += (guint8)(SPARKLINE_TOP / count);
    }
    return sparkline;
}

Sparkline sparkline_of(const SortedSample *sample)
{
    Sparkline sparkline = {.known = sample->count >= 2};
    if (!sparkline.known)
        return sparkline;
    if (sample->count < FEWEST_FOR_CURVE || sample->values[0] == sample->values[sample->count - 1])
        return mark_values(sample);
    g_autoptr(SortedSample) thin = sample_thin(sample, MOST_VALUES);
    const PlotRange range = density_plot_range(thin);
    g_autoptr(Density) density = density_estimate(thin, range.low, range.high, SPARKLINE_POINTS);
    for (size_t i = 0; i < SPARKLINE_POINTS && density->peak > 0; i++)
        sparkline.heights[i] = (guint8)lround(SPARKLINE_TOP * density->values[i] / density->peak);
    return sparkline;
}

char *sparkline_text(const Sparkline *sparkline, size_t width)
{
    if (!sparkline->known || width == 0)
        return g_strnfill(width, ' ');
    g_autofree double *heights = g_new0(double, width);
    double tallest = 0;
    for (size_t column = 0; column < width; column++) {
        const size_t first = column * SPARKLINE_POINTS / width;
        const size_t end = MAX(first + 1, (column + 1) * SPARKLINE_POINTS / width);
        for (size_t i = first; i < end; i++)
            heights[column] += sparkline->heights[i] / (double)(end - first);
        tallest = fmax(tallest, heights[column]);
    }

    GString *line = g_string_new(NULL);
    for (size_t i = 0; i < width; i++) {
        const double share = heights[i] / tallest;
        g_string_append_unichar(line, share >= FAINTEST ? U'▁' + (gunichar)ceil(share * LEVELS) - 1 : ' ');
    }
    return g_string_free(line, FALSE);
}
