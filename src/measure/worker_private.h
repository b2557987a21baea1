/* What worker.c, which chooses and starts each step, shares with worker_results.c. */
#pragma once

#include "measure/counting.h"
#include "measure/hooks.h"
#include "measure/lockstep.h"
#include "measure/round.h"
#include "measure/worker.h"

typedef enum {
    STEP_NONE,
    STEP_WAIT, /* never in progress: the choice must be made again later */
    STEP_HOOK, /* a setup or a cleanup */
    STEP_DISCOVER,
    STEP_PREPARE,
    STEP_MEASURE,
    STEP_FOLLOW_UP, /* a metric's command, or `conclude` */
    STEP_LOCKSTEP_PREPARE,
    STEP_LOCKSTEP,
    STEP_PROBE, /* of the launch cost */
} WorkerStep;

/* Where a benchmark stands on this machine. */
typedef struct {
    size_t warmups_done, runner_deaths;
    bool is_ready;   /* it has been set up and built */
    char *program;   /* what its kind has built, as it lies on this machine; or NULL */
    char **programs; /* those that its command runs, once it is ready */
    Counting counting;
    Checks checks; /* each is launched as a run, and comes before the warm-ups */
} EntryState;

struct Worker {
    CampaignContext *context;
    Schedule *schedule;
    Node *node;
    Connection *connection; /* these two are NULL unless the node's has been ready, and is not yet closing */
    Recorder *recorder;
    GHashTable *entry_states; /* by Entry */
    Setups *setups;
    size_t revision; /* of the schedule, when `ready` was last true to it */
    guint ready;     /* how many of its entries, from the first, need nothing more before they run */
    Round round;
    Lockstep lockstep;
    WorkerStep step;        /* in progress */
    Entry *subject;         /* of that step; NULL during the last cleanups */
    Hook hook;              /* with STEP_HOOK and STEP_PREPARE */
    CountPlan count_plan;   /* with STEP_MEASURE */
    LaunchResult *followed; /* the run, with STEP_FOLLOW_UP */
    Entry *turn;            /* whose run it has claimed, or NULL */
    gint64 turn_started_us;
    double step_started_s;
    double cut_at_s; /* on the monotonic clock, when the turn has used up its share of the budget; 0 if not
                        set */
    bool aborting, cutting, prepared, resting;
    bool is_charged;    /* its time goes to runs, and not to setting up, building or waiting */
    bool is_recovering; /* it owes the cleanups of a supervisor that died */
};

EntryState *worker_state_of(const Worker *worker, Entry *entry);
void worker_end_turn(Worker *worker);

/* Returns the step that was in progress. */
WorkerStep worker_end_step(Worker *worker);

/* Those that have `setup`, or with NULL all, find the caches cold. */
void worker_warm_up_again(Worker *worker, const Setup *setup);
