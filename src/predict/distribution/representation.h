/* Baydoun et al.'s three ways to write a distribution of relative time (time / mean time) as a few numbers.
 */
#pragma once

#include "predict/distribution/dataset.h"
#include "predict/distribution/distribution.h"

enum { HISTOGRAM_BINS = 32 };

/* The bins that all of one model's histograms share. */
typedef struct {
    double edges[HISTOGRAM_BINS + 1];
} Bins;

typedef struct {
    size_t width; /* how many numbers; at most HISTOGRAM_BINS */
    void (*describe)(const Bins *bins, const double *times, size_t count, double *numbers);
    /* Gives the QUANTILE_COUNT relative quantiles. Returns false if they are only those of a stand-in. */
    bool (*rebuild)(const Bins *bins, const double *numbers, double *quantiles);
} Representation;

extern const Representation representation_histogram, representation_maxent, representation_pearson;

/* Benchmarks differ a thousandfold in width, so even bins would put most of them into one. These are cut at
 * quantiles of all the examples' relative times together. */
void bins_fit(Bins *bins, const Dataset *dataset);
