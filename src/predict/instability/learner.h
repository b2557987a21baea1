/* varscope's own stability models, as a study tries them. Unlike a Classifier they see whole rows: the
 * project and the first runs, as well as the features. */
#pragma once

#include "base/progress.h"
#include "predict/instability/data.h"

#include <stdint.h>

typedef struct {
    const StabilityTable *training; /* every row has the rule's measure, and both classes occur */
    const StabilityTable *test;     /* with its variabilities hidden, and its times cut to `first_runs` */
    StabilityRule rule;
    uint64_t seed;
    const Progress *progress; /* once it is cancelled, the chances are not used */
} StabilityTrial;

typedef struct {
    const char *name;  /* as in flags and JSON */
    const char *title; /* for gettext */
    size_t first_runs; /* how many of a benchmark's times it needs */
    bool needs_source;
    /* Trains, then gives each test row its chance of being unstable, on the calling thread alone. */
    void (*predict)(const StabilityTrial *trial, double *chances);
} StabilityLearner;

/* Ends in NULL. */
extern const StabilityLearner *const stability_learners[];
