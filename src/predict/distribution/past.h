/* A benchmark's earlier runs give the shape, and its new runs the place; see doc/methods/models.md. */
#pragma once

#include "predict/distribution/method.h"

/* More earlier runs than this add little. */
enum { PAST_ENOUGH_RUNS = 1000 };

/* Each campaign's logarithmic times around its own centre, since the code has changed between them. */
typedef struct {
    double logs[PAST_ENOUGH_RUNS]; /* the newest run first */
    size_t count, campaigns;
} Past;

/* Adds a campaign that is older than those so far, from its times in run order. It is passed over if it has
 * too few, or one of 0. */
void past_add(Past *past, const double *times_s, size_t count);

typedef struct {
    double weight; /* from 0 to 1 */
    bool compared; /* there was enough of a past to use */
    bool differs;  /* the new runs spread as no runs in a row did then */
} PastFit;

/* Corrects an estimate that was made from the new runs `times_s`. Whatever else went into it is worth
 * `rival_runs` of the past. */
PastFit past_apply(const Past *past, const double *times_s, size_t count, double rival_runs,
                   MethodOutput *estimate);
