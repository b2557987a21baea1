/* How few and how short a benchmark's runs can be. doc/guide/plan.md gives the method. */
#pragma once

#include "results/summary.h"

/* What a campaign has shown of one benchmark. */
typedef struct {
    const Summary *summary; /* of its times */
    bool is_stable;
    double pair_deviation; /* of the logarithm of the ratio of two runs that follow one another */
    double run_s;          /* the wall time of a run */
    double untimed_s;      /* the least that one spent outside its timed loop */
    double benchtime_s;    /* NaN where the length of a run cannot be chosen */
    size_t comparisons;    /* that share the risk */
} EffortBasis;

typedef struct {
    size_t runs;
    double benchtime_s; /* NaN if it is in the basis */
    double cost_s;
    double resolves_percent; /* the least slowdown that it finds nine times in ten */
} EffortChoice;

/* Never costlier than the runs that were taken. With too few of them to judge by, it is the same again. */
EffortChoice effort_choose(const EffortBasis *basis);

/* From times in the order of their runs. NaN for fewer than two. */
double effort_pair_deviation(const double *times_s, size_t count);
