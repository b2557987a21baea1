/* Gaussian smoothing of one mode's values: what modes.c and density.c share. */
#pragma once

#include "stats/sample.h"

/* The values from `first` up to `end`, of which there is at least one. */
typedef struct {
    const SortedSample *sample;
    const SortedSample *spread; /* ties_spread of `sample` */
    size_t first, end;
} Slice;

/* Above 0. */
double kernel_bandwidth(const Slice *slice);

/* Adds the slice's share of the sample's density to `heights`, which stand at `count` even steps over `grid`.
 */
void kernel_add(const Slice *slice, double bandwidth, Interval grid, double *heights, size_t count);
