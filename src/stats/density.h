/* Gaussian kernel density estimates, and the range worth plotting. For a log axis, pass sample_log10's
 * result; for a predicted distribution, pass its evenly spaced quantiles as the sample. */
#pragma once

#include "stats/sample.h"

typedef struct {
    double low, high;    /* low < high, even for equal values or none */
    size_t below, above; /* outliers left outside */
} PlotRange;

/* Holds every mode with some room for the curve's tails, and leaves out the few far values that would squeeze
 * the rest. */
PlotRange density_plot_range(const SortedSample *sample);

/* Each mode is smoothed with a bandwidth of its own, which keeps modes apart, ignores outliers and hides
 * rounding. This is the largest mode's: above 0, or NaN for an empty sample. */
double density_bandwidth(const SortedSample *sample);

/* A kernel density estimate on an even grid. */
typedef struct {
    double low, high; /* the first and last grid points, in the sample's unit */
    double peak;      /* the largest of `values` */
    size_t count;
    double values[]; /* probability per unit; values outside the grid keep their share of it */
} Density;

/* For low < high and at least two points. An empty sample gives zeros. Free with g_free. */
Density *density_estimate(const SortedSample *sample, double low, double high, size_t point_count);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Density, g_free)
