/* Raw runs: written one at a time, read as a table for each benchmark. */
#pragma once

#include "store/store.h"

/* The main metric, in seconds. */
#define METRIC_TIME "time"

/* What every run of a command records beside it. */
#define METRIC_USER_TIME "user_time"
#define METRIC_SYSTEM_TIME "system_time"
#define METRIC_MAX_RSS "max_rss"
#define METRIC_MINOR_FAULTS "minor_faults"
#define METRIC_MAJOR_FAULTS "major_faults"
#define METRIC_VOLUNTARY_SWITCHES "voluntary_switches"
#define METRIC_INVOLUNTARY_SWITCHES "involuntary_switches"

/* Stands before a metric's name where it covers a whole process, of which `time` is only a part. */
#define METRIC_PROCESS_PREFIX "process_"

typedef enum { BETTER_LOWER, BETTER_HIGHER } Direction;

/* These numbers are stored. */
typedef enum {
    RUN_GOOD = 0,
    RUN_WARMUP = 1,
    RUN_BAD_EXIT = 2,  /* `status` is the exit status */
    RUN_SIGNALLED = 3, /* `status` is the signal */
    RUN_TIMED_OUT = 4,
    RUN_NOT_STARTED = 5, /* `output` says why */
    RUN_REPORTED = 6,    /* it said that it had failed; the first line of `output` is the cause */
} RunOutcome;

/* As in JSON: good, exit, signal and so on. A warm-up has no name, and gives NULL. */
const char *run_outcome_name(RunOutcome outcome);
bool run_outcome_from_name(const char *name, RunOutcome *outcome);

typedef struct {
    StoreId metric; /* from store_metric */
    double value;
    double coverage; /* the share of the run during which it was counted: 1 unless multiplexed */
} Reading;

#define RUN_NO_ROUND (-1)

typedef struct {
    gint64 round;      /* runs of one round were taken together; or RUN_NO_ROUND */
    StoreId machine;   /* from store_add_machine, which names the node; 0 if unknown */
    gint64 process;    /* runs that shared a process or fork share this number; 0 if each had its own */
    gint64 started_us; /* since 1970; 0 if unknown */
    RunOutcome outcome;
    int status;
    double time_s;           /* NaN if unknown */
    const Reading *readings; /* what is missing is left out */
    size_t reading_count;
    const char *output; /* the tail of what it printed, or NULL */
} Run;

/* The id for a metric, which is added if it is new; 0 on an error. See base/units.h for `unit`. */
StoreId store_metric(Store *store, const char *name, const char *unit, Direction better, GError **error);

/* Appends to the benchmark's runs. Outside store_begin it is one commit. */
bool store_add_run(Store *store, StoreId benchmark, const Run *run, GError **error);

/* The highest round among all the benchmark's runs; 0 if there is none. */
bool store_last_round(Store *store, StoreId benchmark, gint64 *round, GError **error);

/* One metric over a benchmark's good runs. */
typedef struct {
    char *name, *unit;
    Direction better;
    double *values;  /* in run order; NaN where a run lacks the metric */
    double coverage; /* the mean over the runs that have it */
} MetricColumn;

typedef struct {
    RunOutcome outcome;
    int status;
    char *output; /* never NULL, and not yet safe for a terminal */
} Failure;

/* A benchmark's good runs, in the order they were taken. It is reference-counted and never changes, so
 * threads may share it. */
typedef struct {
    size_t count;
    gint64 *rounds, *processes, *started_us; /* one for each run, as in Run */
    size_t metric_count;
    MetricColumn *metrics; /* the first is always `time` */
    size_t failed;
    Failure *last_failure; /* NULL if none failed */
} RunTable;

typedef enum { LOAD_TIME_ONLY, LOAD_ALL_METRICS } RunLoad;

RunTable *store_load_runs(Store *store, StoreId benchmark, RunLoad load, GError **error);
RunTable *run_table_ref(RunTable *table);
void run_table_unref(RunTable *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RunTable, run_table_unref)

/* NULL if no run has that metric. */
const MetricColumn *run_table_metric(const RunTable *table, const char *metric);

/* In a few words, such as: exit 2, "no such file". Safe for a terminal; the caller frees it. */
char *failure_describe(const Failure *failure);
