/* Counts of a sample's values in bins of equal width. */
#pragma once

#include "stats/sample.h"

typedef struct {
    double low, high;    /* the last bin includes `high` */
    size_t below, above; /* values outside the range */
    size_t tallest;      /* the largest of `bins` */
    size_t count;
    size_t bins[];
} Histogram;

/* For low < high and at least one bin; density_plot_range gives a good range. Where values are rounded more
 * finely than the bins, a pile of them on an edge is shared between both bins. Free with g_free. */
Histogram *histogram_new(const SortedSample *sample, double low, double high, size_t bin_count);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Histogram, g_free)

/* How many bins, from 1 to `most`, show the sample's shape over that range rather than its noise. */
size_t histogram_bin_count(const SortedSample *sample, double low, double high, size_t most);
