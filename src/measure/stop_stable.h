/* When a benchmark has had enough runs. doc/guide/running.md states the rule. */
#pragma once

#include "store/campaigns.h"

typedef struct {
    GArray *times_s; /* of the good runs, in order */
    gint64 first_started_us;
    double span_s;        /* from the start of the first good run to the end of the last */
    size_t next_look;     /* the number of runs at which the statistics are next computed */
    StopReason leaning;   /* what the last look suggested */
    size_t leaning_since; /* the number of runs at which it first did */
    double runs_needed;   /* the last look's forecast of runs in all, or NaN */
    bool drifting;        /* at the last look */
    size_t failures_in_row;
} Stopping;

void stopping_init(Stopping *stopping);
void stopping_clear(Stopping *stopping);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Stopping, stopping_clear)

void stopping_add_run(Stopping *stopping, double time_s, gint64 started_us);

/* STOP_NONE to go on. `benchmark` gives the limits and the counts of runs. The budget is not considered. */
StopReason stopping_decide(Stopping *stopping, const Series *benchmark, StabilityRule rule, guint64 seed);

/* A guess at the runs still to come. */
double stopping_runs_left(const Stopping *stopping, const Series *benchmark);
