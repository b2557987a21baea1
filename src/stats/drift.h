/* Whether the level of a series moves while it is measured, and by how much. */
#pragma once

#include "stats/variability.h"

#include <stdbool.h>

typedef enum {
    DRIFT_NONE,   /* the runs look independent */
    DRIFT_STEP,   /* one change of level */
    DRIFT_TREND,  /* a steady rise or fall */
    DRIFT_WANDER, /* slow and fast spells */
} DriftKind;

typedef struct {
    bool found;          /* significant, and larger than the threshold */
    DriftKind kind;      /* of any significant dependence, even one too small to be `found` */
    double size_percent; /* how far the level moves, relative to the median; NaN with DRIFT_NONE */
    bool rising;         /* for a step or a trend */
    double from, to;     /* likewise: the level at the start, and at the end */
    size_t step_after;   /* for a step: how many values came before it */
    Interval interval;   /* 99%, of the median, allowing for the dependence; the plain one with DRIFT_NONE */
} Drift;

/* `values` are in run order, with NaN for a missing one; `sample` and `variability` come from the same
 * values. */
Drift drift_find(const double *values, size_t count, const SortedSample *sample,
                 const Variability *variability, double threshold_percent);

/* As in JSON: none, step, trend or wander. */
const char *drift_kind_name(DriftKind kind);
