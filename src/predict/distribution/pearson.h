/* The Pearson system: one distribution of mean 0 and deviation 1 for each skewness and kurtosis. */
#pragma once

#include <stddef.h>

typedef enum {
    PEARSON_0,   /* normal */
    PEARSON_I,   /* beta */
    PEARSON_II,  /* symmetric beta */
    PEARSON_III, /* gamma */
    PEARSON_IV,
    PEARSON_V,   /* inverse gamma */
    PEARSON_VI,  /* beta prime */
    PEARSON_VII, /* Student's t */
} PearsonType;

/* A normal's kurtosis is 3. */
typedef struct {
    double skewness, kurtosis;
} PearsonShape;

/* No distribution has kurtosis below skewness^2 + 1, but a predicted shape may: this raises it to just above.
 * It also reins in what no sample could have, and turns NaN into a normal's shape. */
PearsonShape pearson_feasible(PearsonShape shape);

/* These two take any shape through pearson_feasible. */
PearsonType pearson_type(PearsonShape shape);

/* `levels` ascend, strictly between 0 and 1. The work is the same for every shape: there is no search. */
void pearson_quantiles(PearsonShape shape, const double *levels, size_t count, double *quantiles);
