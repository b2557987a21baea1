/* One system's benchmarks while they are measured: their runs, and which are finished. Each change is written
 * to the store as it is made. round.h orders the runs; stop_rules.h and budget.h end them. */
#pragma once

#include "predict/instability/model.h"
#include "results/comparison.h"
#include "spec/spec.h"
#include "store/campaigns.h"

/* What the last look at a benchmark's runs found; see stop_stable.c. */
typedef struct {
    size_t next_look;     /* the number of runs at which the statistics are next computed */
    StopReason leaning;   /* what the look suggested */
    size_t leaning_since; /* the number of runs at which one first did */
    double runs_needed;   /* its forecast of runs in all, or NaN */
    bool drifting;
} StabilityLook;

/* A run, or its `prepare`, that the budget has cut short. */
typedef struct {
    double time_s; /* 0 if there is none */
    bool in_prepare;
    gint64 round, started_us;
} Cut;

/* A benchmark being measured. */
typedef struct {
    Series *benchmark;
    const BenchmarkSpec *spec;
    RunTable *runs; /* times only */
    StabilityLook stability;
    guint group;            /* the index of an entry; the same for all that are compared, directly or not */
    double turn_cost_s;     /* what a run takes with its preparation, smoothed; 0 before the first */
    double longest_turn_s;  /* the most that one took */
    bool program_confirmed; /* by a run under this supervisor */
    size_t claims;          /* runs that machines have taken on, and not yet brought back */
    bool is_set_aside;      /* it used up its share of the budget, and waits for what the others leave */
    Cut cut;                /* by that; stored only if it never gets further */
    struct {
        double time_s, cpus;
    } last_run; /* that was good, under this supervisor; else 0. `cpus` is CPU time over wall time */
} Entry;

/* Two benchmarks that the campaign compares. */
typedef struct {
    Entry *a, *b;
    bool is_decided;
    GArray *lockstep;  /* of LockstepRound */
    size_t share;      /* how many of those follow each ordinary round */
    gint64 next_share; /* the round from which that is worked out again */
} EntryPair;

typedef struct {
    Store *store;
    StoreId campaign;
    const CampaignSpec *spec;
    char *system;
    GPtrArray *entries;  /* of Entry */
    GPtrArray *replaced; /* entries that are no longer in the store, to which a round may still point */
    GArray *pairs;       /* of EntryPair */
    size_t unfinished, set_aside;
    size_t revision;       /* changes when a benchmark is added or taken up again */
    double elapsed_s;      /* charged to the budget */
    gint64 round;          /* the last that was begun */
    gint64 next_decision;  /* the round from which the pairs are next compared */
    StabilityModel *model; /* NULL until a prediction needs it */
} Schedule;

/* `system` is NULL for a campaign's only one. Takes up where the store's runs leave off. `store` and `spec`
 * must outlive it. */
Schedule *schedule_load(Store *store, StoreId campaign, const char *system, const CampaignSpec *spec,
                        GError **error);
void schedule_free(Schedule *schedule);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Schedule, schedule_free)

/* Stores a run, and asks no rule whether that was enough. */
bool schedule_add_run(Schedule *schedule, Entry *entry, const Run *run, GError **error);

/* `failure` says why it failed or has no runs, or is NULL. */
bool schedule_finish(Schedule *schedule, Entry *entry, StopReason reason, const char *failure,
                     GError **error);

/* Sets the reason as it is given. STOP_NONE takes the benchmark up again. */
bool schedule_set_stop(Schedule *schedule, Entry *entry, StopReason reason, const char *failure,
                       GError **error);

/* Finishes the benchmark because something that it needs has failed. `stage` says what, and goes before the
 * cause. The failure is stored as a run, so that its output is kept. */
bool schedule_fail(Schedule *schedule, Entry *entry, const char *stage, const Failure *failure,
                   GError **error);

/* Puts the `found` Series, which need only their names, parameters and command, in the place of `entry`. */
bool schedule_replace(Schedule *schedule, Entry *entry, const GPtrArray *found, GError **error);

void schedule_set_aside(Schedule *schedule, Entry *entry, bool aside);

/* Whether an undecided comparison of the benchmark can still get runs on its other side. */
bool schedule_is_awaited(const Schedule *schedule, const Entry *entry);

/* As the report will have them. */
ComparisonOptions schedule_comparison_options(const Schedule *schedule, const EntryPair *pair);

/* Lets the benchmark, finished or not, take up to that many more runs, until a rule ends it. */
bool schedule_reopen(Schedule *schedule, Entry *entry, size_t runs, GError **error);

bool schedule_stop(Schedule *schedule, GError **error);
bool schedule_was_stopped(const Schedule *schedule);

/* Takes back schedule_stop. */
bool schedule_continue(Schedule *schedule, GError **error);

/* More runs of the benchmark of that name; with NULL, of each that has not failed. */
bool schedule_extend(Schedule *schedule, const char *name, size_t runs, GError **error);
