/* The shape of a distribution, small enough for a table's cell: "▁▅▇▄▁  ▂▃▂▁". */
#pragma once

#include "stats/sample.h"

#include <stdbool.h>

enum { SPARKLINE_POINTS = 224, SPARKLINE_TOP = 255 };

typedef struct {
    bool known; /* false for fewer than two values */
    guint8 heights[SPARKLINE_POINTS];
} Sparkline;

/* Far outliers are left out. A constant, or under five values, get a bar each and no curve. */
Sparkline sparkline_of(const SortedSample *sample);

/* Exactly `width` columns. The caller frees it. */
char *sparkline_text(const Sparkline *sparkline, size_t width);
