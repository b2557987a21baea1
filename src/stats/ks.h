/* The Kolmogorov–Smirnov distance: the largest gap between two cumulative distributions, from 0 to 1. */
#pragma once

#include "stats/sample.h"

/* NaN where either sample is empty. */
double ks_between_samples(const SortedSample *first, const SortedSample *second);
