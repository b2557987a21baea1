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
    float usual_spread;     /* see TimesView */
    double spread_variety;  /* the deviation, among the examples, of the spread's logarithm */
    bool *counter_is_plain; /* it comes from rusage, so every system has it */
} TrainingSet;

/* `dataset` and `counters` must outlive it. */
TrainingSet *training_set_new(const Dataset *dataset, const char *const *counters, Random *random);
void training_set_free(TrainingSet *training);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TrainingSet, training_set_free)

/* Makes a profile look, now and then, as if it had no counters, only rusage's, or all but a few. */
void training_set_hide_counters(const TrainingSet *training, Random *random, double *profile);

typedef struct Augmenter Augmenter;

/* From the `count` examples whose indexes are listed. The training set must outlive it. */
Augmenter *augmenter_new(const TrainingSet *training, const size_t *examples, size_t count, Random *random);
void augmenter_free(Augmenter *augmenter);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Augmenter, augmenter_free)

/* Sets a network's inputs and their view, and returns the truth, which belongs to `augmenter`. */
const Truth *augmenter_next(Augmenter *augmenter, Random *random, TimesView *view, float *inputs);
