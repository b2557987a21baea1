#include "render/sparkline.h"

#include "stats/density.h"

#include <math.h>

/* The full block is left out, since it would touch the line above. */
enum { POINTS_PER_COLUMN = 8, LEVELS = 7 };

/* Below this share of the peak a column is blank, so that gaps between modes show. */
#define FAINTEST 0.02

char *sparkline_new(const SortedSample *sample, size_t width)
{
    if (sample->count < 2 || width == 0)
        return g_strnfill(width, ' ');
    const PlotRange range = density_plot_range(sample);
    g_autoptr(Density) density = density_estimate(sample, range.low, range.high, width * POINTS_PER_COLUMN);
    g_autofree double *heights = g_new0(double, width);
    double tallest = 0;
    for (size_t i = 0; i < density->count; i++) {
        heights[i / POINTS_PER_COLUMN] += density->values[i];
        tallest = fmax(tallest, heights[i / POINTS_PER_COLUMN]);
    }

    GString *line = g_string_new(NULL);
    for (size_t i = 0; i < width; i++) {
        const double share = heights[i] / tallest;
        g_string_append_unichar(line, share >= FAINTEST ? U'▁' + (gunichar)ceil(share * LEVELS) - 1 : ' ');
    }
    return g_string_free(line, FALSE);
}
