/* The work of one fold: a candidate is trained without some benchmarks, and tried on them. */
#pragma once

#include "learn/preprocess.h"
#include "study/stability_setting.h"

typedef struct {
    const StabilitySetting *setting;
    const Candidate *candidate;
    FoldSplit split;
    Preprocessing preprocessing; /* PREPROCESS_NONE unless the candidate is one of the paper's */
    const Category *without;     /* features that it may not use, or NULL */
} Configuration;

typedef struct {
    const Configuration *configuration;
    const bool *held_out; /* for each of the setting's benchmarks */
    uint64_t seed;
    const Progress *progress; /* once it is cancelled, the results are of no use */
} Trial;

size_t trial_held_out_count(const Trial *trial);

/* Each held-out benchmark's chance of being unstable, in order. Where training has one class only, or no
 * feature that varies, that is the base rate. */
void trial_predict(const Trial *trial, double *chances);

/* For each of the FEATURE_COUNT features, the fall in MCC on the held-out benchmarks when it is shuffled. It
 * is NaN for a feature that preprocessing removed, and for all if the fold has one class. */
void trial_shuffle(const Trial *trial, size_t shuffles, double *importances);

/* A rough time for either; `shuffles` is 0 for trial_predict. */
double trial_seconds(const Configuration *configuration, size_t folds, size_t shuffles);
