/* A predicted distribution of run times, and its distance from a measured one. */
#pragma once

#include "stats/sample.h"

#include <stdbool.h>

enum { QUANTILE_COUNT = 199 };

typedef struct {
    double mean_s;                      /* of the whole distribution, tails included */
    double quantiles_s[QUANTILE_COUNT]; /* at 0.5%, 1% ... 99.5%; straight lines join them */
} Distribution;

static inline double distribution_level(size_t index)
{
    return (double)(index + 1) / (QUANTILE_COUNT + 1);
}

/* Fills `levels` with all QUANTILE_COUNT of them. */
void distribution_levels(double *levels);

/* The percentiles that come with a range. */
typedef enum { PERCENTILE_50, PERCENTILE_95, PERCENTILE_99, PERCENTILE_COUNT } Percentile;

/* Their places in `quantiles_s`, and their names in JSON. */
extern const size_t percentile_indexes[PERCENTILE_COUNT];
extern const char *const percentile_names[PERCENTILE_COUNT];

typedef struct {
    double low_s, high_s;
} Range;

typedef enum {
    SCALE_RELATIVE, /* each distribution divided by its own mean, as in the paper: the shape alone */
    SCALE_SECONDS,
} Scale;

/* Where two cumulative distributions lie furthest apart. */
typedef struct {
    double ks;
    double at;                  /* on the scale that was asked for */
    double predicted, measured; /* the two cumulative shares there */
} Gap;

/* The Kolmogorov-Smirnov distance. `measured` must not be empty. */
Gap distribution_gap(const Distribution *predicted, const SortedSample *measured, Scale scale);

/* The steps of a sample that is not empty, with no smoothing. */
void distribution_from_sample(Distribution *distribution, const SortedSample *sample);

/* `relative` holds the quantiles divided by the mean. */
void distribution_from_relative(Distribution *distribution, const double *relative, double mean_s);

/* From its 5% to its 95%. */
double distribution_spread_s(const Distribution *distribution);

/* Makes the quantiles ascend from 0 or above. Returns false if a number is not finite. */
bool distribution_tidy(Distribution *distribution);

/* A distribution given as masses, each spread evenly between two edges. */
typedef struct {
    size_t count;
    const double *edges;  /* count + 1 of them, ascending */
    const double *masses; /* not negative and not all 0; they need not sum to 1 */
} Cells;

/* `levels` ascend, strictly between 0 and 1. */
void cells_quantiles(const Cells *cells, const double *levels, size_t count, double *quantiles);
