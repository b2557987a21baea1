/* The shape of a distribution in one line of text, such as "▁▅▇▄▁  ▂▃▂▁". */
#pragma once

#include "stats/sample.h"

/* Exactly `width` columns, which are blank for fewer than two values. Far outliers are left out. The caller
 * frees it. */
char *sparkline_new(const SortedSample *sample, size_t width);
