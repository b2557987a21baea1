/* An endless supply of examples for the learned-quantiles method: a few runs, and the distribution that they
 * came from. A network would learn fifty benchmarks by heart, so most examples are variations on them. */
#pragma once

#include "learn/scaler.h"
#include "predict/distribution/dataset.h"
#include "predict/distribution/quantile_mixture.h"

/* A dataset in logarithms, with what is needed to standardise it. */
typedef struct {
    const Dataset *dataset;
    const char *const *counters;
    LogRuns **runs;         /* for each example */
    Scaler *scaler;         /* of profiles */
    float usual_spread;     /* see View */
    double spread_variety;  /* the deviation, among the examples, of the spread's logarithm */
    bool *counter_is_plain; /* it comes from rusage, so every system has it */
} Course;

/* `dataset` and `counters` must outlive it. */
Course *course_new(const Dataset *dataset, const char *const *counters, Random *random);
void course_free(Course *course);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Course, course_free)

/* Makes a profile look, now and then, as if it had no counters, only rusage's, or all but a few. */
void course_hide_counters(const Course *course, Random *random, double *profile);

typedef struct Augmenter Augmenter;

/* From the `count` examples whose indexes are listed. The course must outlive it. */
Augmenter *lessons_new(const Course *course, const size_t *examples, size_t count, Random *random);
void lessons_free(Augmenter *lessons);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Augmenter, lessons_free)

/* Sets a network's inputs and their view, and returns the truth, which belongs to `lessons`. */
const Truth *lessons_next(Augmenter *lessons, Random *random, View *view, float *inputs);
