/* Plots of one benchmark's times, as SVG to stand within the HTML report, whose style sheet colours them.
 * Their size is bounded, however many runs there are. Each summary has at least one run. */
#pragma once

#include "results/summary.h"

/* With the density estimate over it, and the modes or else the median. */
void svg_histogram(GString *out, const Summary *summary);

/* Runs above `slow_above_s`, which may be NaN, stand out. */
void svg_run_order(GString *out, const Summary *summary, const double *times_s, size_t count,
                   double slow_above_s);

void svg_ecdf(GString *out, const Summary *summary);

/* The density alone, for a table's cell. */
void svg_outline(GString *out, const Summary *summary);
