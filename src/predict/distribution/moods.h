/* A machine's slow and fast spells, as its probes show them, give a prediction what a few runs did not meet;
 * see doc/methods/models.md. */
#pragma once

#include "predict/distribution/blend.h"

enum { MOODS_MOST_USUAL = 2000 };

/* The machine around one run, as natural logarithms. */
typedef struct {
    double waiting; /* the run's time, over what it would have been without waiting for a CPU */
    double pace;    /* the time of the probes; NaN for a run without one */
} Mood;

/* All zeros is nothing known. */
typedef struct {
    Mood usual[MOODS_MOST_USUAL]; /* around other runs than the benchmark's; each has a pace */
    size_t usual_count;
    double usual_time_s; /* the median time of those runs */
    /* The logarithms of how far the slowest 5% and 0.5% of them lay above their benchmark's median. */
    double tail, stall;

    Mood of_runs[ENOUGH_OWN_RUNS]; /* for each run that is predicted from, if there are fewer than that */
    double computing;              /* the share of their time in which they needed a CPU, from 0 to 1 */
    double interval_s;             /* from the start of one to that of the next, on average; 0 if unknown */
} Moods;

typedef struct {
    bool known;    /* there were enough probes */
    double weight; /* from 0 to 1 */
    double
        slowdown; /* the logarithm of how much slower the machine made these runs than it does on average */
} MoodFit;

/* Corrects an estimate that was made from the runs `times_s` alone. */
MoodFit moods_apply(const Moods *moods, const double *times_s, size_t count, MethodOutput *estimate);
