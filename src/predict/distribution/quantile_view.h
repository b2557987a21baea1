/* What the learned-quantiles method sees of some runs. It works on logarithms of time throughout, so that a
 * change of speed is a shift and no prediction is negative. */
#pragma once

#include "predict/distribution/model_runs.h"

enum {
    VIEW_ANCHORS = 10,
    /* A network's inputs: the times' shape, their amount and order, then the profile. */
    INPUT_SHAPE = 0,
    INPUT_SPREAD = INPUT_SHAPE + 2 * VIEW_ANCHORS - 1,
    INPUT_ORDER = INPUT_SPREAD + 4,
    INPUT_PROFILE = INPUT_ORDER + 6,
};

/* A profile has the duration, then each counter's rate and its variation from run to run. */
enum { PROFILE_DURATION, PROFILE_COUNTERS, PROFILE_PER_COUNTER = 2 };

static inline size_t profile_width(size_t counter_count)
{
    return PROFILE_COUNTERS + PROFILE_PER_COUNTER * counter_count;
}

typedef struct {
    size_t count, counter_count;
    double median_s; /* 0 only if every time is */
    float *times;    /* log(time / median_s), in run order */
    float *counters; /* log(total / median_s), run after run; NaN where missing */
} LogRuns;

/* `keys` are interned, and end in NULL. A time of 0 counts as half the least of the others. */
LogRuns *log_runs_new(const RunTable *runs, const char *const *keys);
void log_runs_free(LogRuns *runs);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LogRuns, log_runs_free)

/* The profile of `count` runs: those listed in `rows` or, for NULL, the first. NaN where it is unknown. */
void log_runs_profile(const LogRuns *runs, const size_t *rows, size_t count, double *profile);

/* How much the counters of a standardised profile vary, on average; 0 if that is unknown. Runs that were
 * taken far apart differ more in their counters. */
double profile_variation(const double *profile, size_t counter_count);

typedef struct {
    float anchors[VIEW_ANCHORS]; /* the times at 5%, 15% ... 95% */
    float median, log_mean;
    float spread;       /* the mean distance from the median */
    float core_spread;  /* like it, but hardly moved by an outlier */
    float usual_spread; /* of a whole benchmark, among those learned from; stands in where all times are equal
                         */
    bool constant;
} TimesView;

/* From at least one logarithmic time, in run order. Sets the inputs below INPUT_PROFILE. */
TimesView view_times(const float *times, size_t count, float usual_spread, float *inputs);

/* Sets the inputs from INPUT_PROFILE on, from a standardised profile. What is unknown counts as average. */
void view_profile(const double *profile, size_t width, float *inputs);

/* Ascending. */
void view_sort(const float *values, size_t count, float *sorted);
