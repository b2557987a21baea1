/* The bootstrap of a mean. */
#pragma once

#include "stats/sample.h"

#include <stdint.h>

/* The 99% percentile interval of 10,000 resampled means, for a sample that is not empty. Uses every CPU; the
 * result depends on the seed alone. */
Interval bootstrap_mean_interval(const SortedSample *sample, uint64_t seed);
