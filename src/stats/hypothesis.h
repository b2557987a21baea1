/* The hypothesis tests and the effect size of Laaber, Basmaci and Salza (2021), sections 5.1 and 6.1. Every
 * p-value is two-sided, and is NaN, like its statistic, where there are too few values to test. */
#pragma once

#include "stats/sample.h"

#include <stdbool.h>

typedef struct {
    double statistic, p;
} TestResult;

/* Kruskal and Wallis's H (1952), corrected for ties: whether the groups differ at all. Empty groups are
 * ignored. Values that are all equal give a p of 1. */
TestResult hypothesis_kruskal_wallis(const SortedSample *const *groups, size_t count);

/* Dunn's z (1964) for every two groups, with Holm's correction for their number. Returns a table of `count`
 * rows and columns, where z is positive if the row's values are the greater. Free with g_free. */
TestResult *hypothesis_dunn(const SortedSample *const *groups, size_t count);

/* Wilcoxon's signed-rank test (1945) of paired differences. Zeros and NaNs are left out. The statistic is the
 * lesser sum of ranks; p is exact for up to 50 differences, ties included. */
TestResult hypothesis_wilcoxon(const double *differences, size_t count);

/* D'Agostino and Pearson's K² (1973): a small p says that the sample is not normal. It needs 8 values, which
 * must vary, and is rough below 20. */
TestResult hypothesis_dagostino(const SortedSample *sample);

/* Nadeau and Bengio's t (2003) for the paired differences of repeated k-fold cross-validation. Unlike the
 * tests above it allows for training sets that overlap. NaNs are left out. */
TestResult hypothesis_corrected_t(const double *differences, size_t count, size_t folds);

/* Vargha and Delaney's Â12 (2000): the chance that a value of `first` is above one of `second`, with ties
 * counting half. NaN if either is empty. */
double hypothesis_a12(const SortedSample *first, const SortedSample *second);

typedef enum { EFFECT_UNKNOWN, EFFECT_NEGLIGIBLE, EFFECT_SMALL, EFFECT_MEDIUM, EFFECT_LARGE } EffectSize;

/* By Cliff's delta, which is 2 Â12 − 1, and the limits of Romano et al. (2006). */
EffectSize hypothesis_effect_size(double a12);

/* The name is as in JSON, and NULL if unknown; the label is translated. */
const char *effect_size_name(EffectSize size);
const char *effect_size_label(EffectSize size);
