/* Which benchmark runs next, and which are finished. Each change is written to the store as it is made. */
#pragma once

#include "campaign/spec.h"
#include "campaign/stopping.h"

/* A benchmark being measured. */
typedef struct {
    Benchmark *benchmark;
    const BenchmarkSpec *spec;
    Stopping stopping;
    double turn_cost_s; /* what a run takes with its preparation, smoothed; 0 before the first */
} Entry;

typedef struct {
    Store *store;
    const CampaignSpec *spec;
    GPtrArray *benchmarks; /* owns those of the entries */
    size_t count;
    Entry *entries; /* in the order of the spec */
    size_t unfinished;
    gint64 round;
    size_t *order; /* of this round */
    size_t position;
} Schedule;

/* Takes up where the store's runs leave off, with a new round. `store` and `spec` must outlive it. */
Schedule *schedule_load(Store *store, StoreId campaign, const CampaignSpec *spec, GError **error);
void schedule_free(Schedule *schedule);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Schedule, schedule_free)

/* Every unfinished benchmark comes once in a round, in an order that depends on the seed and the round
 * alone. NULL once all are finished. */
Entry *schedule_next(Schedule *schedule);

/* Runs of a round count as taken together, so a break must end it. */
void schedule_end_round(Schedule *schedule);

/* Stores a run, and finishes the benchmark if it has had enough. */
bool schedule_add_run(Schedule *schedule, Entry *entry, const Run *run, GError **error);

/* `failure` is the cause with STOP_FAILED, else NULL. */
bool schedule_finish(Schedule *schedule, Entry *entry, StopReason reason, const char *failure,
                     GError **error);

/* Finishes every benchmark that is subject to the budget, if it is spent. */
bool schedule_apply_budget(Schedule *schedule, double elapsed_s, GError **error);

bool schedule_stop(Schedule *schedule, GError **error);

/* Takes back schedule_stop. */
bool schedule_continue(Schedule *schedule, GError **error);

/* `id` names a benchmark, or is 0 for each that has not failed. */
bool schedule_extend(Schedule *schedule, StoreId id, size_t runs, GError **error);

bool schedule_was_stopped(const Schedule *schedule);

/* NaN until every unfinished benchmark has run once. */
double schedule_remaining_s(const Schedule *schedule, double elapsed_s);
