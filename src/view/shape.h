/* A sample prepared for plotting. Making one is analysis, for a pool thread; reading one is quick. */
#pragma once

#include "stats/density.h"
#include "stats/histogram.h"

#include <stdbool.h>

/* A sample's density along a linear or a log axis. */
typedef struct {
    Interval range;   /* worth plotting, in the sample's unit */
    double bin_width; /* this and the density are over log10 of the values on a log axis */
    Density *density;
    Histogram *histogram; /* of `counted` values, which is fewer than all for a huge sample */
    size_t counted;
} Profile;

typedef struct {
    const SortedSample *sample; /* not owned */
    Profile linear, log; /* a log axis leaves out no value above 0; without one, `log` has no density */
} Shape;

/* For a sample that is not empty, and outlives the shape. */
Shape *shape_new(const SortedSample *sample);
void shape_free(Shape *shape);

/* The linear profile stands in where there is no log one. */
const Profile *shape_profile(const Shape *shape, bool log);

/* Probability per unit of the axis, at a value in the sample's unit. */
double shape_density(const Shape *shape, bool log, double value);

/* The share of the sample that is at most `value`. */
double shape_cumulative(const Shape *shape, double value);
