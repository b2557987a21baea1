/* Which of one system's benchmarks runs next, and which are finished. Each change is written to the store as
 * it is made. */
#pragma once

#include "measure/stop_stable.h"
#include "predict/instability/model.h"
#include "spec/spec.h"

/* A benchmark being measured. */
typedef struct {
    Series *benchmark;
    const BenchmarkSpec *spec;
    Stopping stopping;
    double turn_cost_s; /* what a run takes with its preparation, smoothed; 0 before the first */
    double launch_s;    /* what its last run's process took; 0 before the first */
    size_t claims;      /* runs that machines have taken on, and not yet brought back */
} Entry;

typedef struct {
    Store *store;
    StoreId campaign;
    const CampaignSpec *spec;
    GPtrArray *entries; /* of Entry */
    size_t unfinished;
    size_t revision;       /* changes when a benchmark is added or taken up again */
    double elapsed_s;      /* as schedule_apply_budget last heard */
    StabilityModel *model; /* NULL until triage needs it */
    char *system;
    gint64 round; /* the last that was begun */
    GPtrArray
        *replaced; /* finished entries that are no longer in the store, to which a round may still point */
} Schedule;

/* One machine's pass over the benchmarks. Each has its own, so that runs which are paired share a machine.
 * They count as taken together, so a break must empty `due`. */
typedef struct {
    gint64 number;
    GPtrArray *due; /* the entries that have yet to run in it, the next one last */
} Round;

/* `system` is NULL for a campaign's only one.
 * Takes up where the store's runs leave off, with a new round. `store` and `spec` must outlive it. */
Schedule *schedule_load(Store *store, StoreId campaign, const char *system, const CampaignSpec *spec,
                        GError **error);
void schedule_free(Schedule *schedule);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Schedule, schedule_free)

/* Every unfinished benchmark comes once in a round, in an order that depends on the seed and the round
 * alone, unless the budget is short (allot.h). NULL if every run that is
 * still wanted has been claimed. Release the claim when the run is back, or lost. */
Entry *schedule_claim(Schedule *schedule, Round *round);
void schedule_release(Entry *entry);

/* Stores a run, and finishes the benchmark if it has had enough. */
bool schedule_add_run(Schedule *schedule, Entry *entry, const Run *run, GError **error);

/* `failure` is the cause with STOP_FAILED, else NULL. */
bool schedule_finish(Schedule *schedule, Entry *entry, StopReason reason, const char *failure,
                     GError **error);

/* Finishes the benchmark because something that it needs has failed. `stage` says what, and goes before the
 * cause. The failure is stored as a run, so that its output is kept. */
bool schedule_fail(Schedule *schedule, Entry *entry, const char *stage, const Failure *failure,
                   GError **error);

/* Puts the `found` Benchmarks, which need only a name and a command, in the place of `entry`. */
bool schedule_replace(Schedule *schedule, Entry *entry, const GPtrArray *found, GError **error);

/* Finishes every benchmark that is subject to the budget, if it is spent. */
bool schedule_apply_budget(Schedule *schedule, double elapsed_s, GError **error);

bool schedule_stop(Schedule *schedule, GError **error);

/* Takes back schedule_stop. */
bool schedule_continue(Schedule *schedule, GError **error);

/* `id` names a benchmark, or is 0 for each that has not failed. */
bool schedule_extend(Schedule *schedule, StoreId id, size_t runs, GError **error);

bool schedule_was_stopped(const Schedule *schedule);

/* NaN until every unfinished benchmark has run once. */
double schedule_remaining_s(const Schedule *schedule, double elapsed_s, size_t machines);
