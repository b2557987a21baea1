/* Raw runs: written one at a time, read as a table for each benchmark. */
#pragma once

#include "base/progress.h"
#include "store/probes.h"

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

/* These numbers are stored. */
typedef enum { BETTER_LOWER = 0, BETTER_HIGHER = 1, BETTER_UNKNOWN = 2 } Direction;

/* As in JSON, ending in NULL. */
extern const char *const direction_names[];

/* These numbers are stored. */
typedef enum {
    RUN_LEFT_OUT = -2, /* a good run that the user has left out; see left_out.h */
    RUN_COUNTED = -1,  /* taken for its counters, which slow it: its time enters no statistic */
    RUN_GOOD = 0,
    RUN_WARMUP = 1,
    RUN_BAD_EXIT = 2,  /* `status` is the exit status */
    RUN_SIGNALLED = 3, /* `status` is the signal */
    RUN_TIMED_OUT = 4,
    RUN_NOT_STARTED = 5, /* `output` says why */
    RUN_REPORTED = 6,    /* it said that it had failed; the first line of `output` is the cause */
} RunOutcome;

/* As in JSON: good, exit, signal and so on. A warm-up or a counted run gives NULL. */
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
    const char *output;   /* the tail of what it printed, or NULL */
    const Probes *probes; /* NULL if there are none */
    const char *busy;     /* with probes: a process that was found busy at about that time, or NULL */
} Run;

/* The id for a metric, which is added if it is new; 0 on an error. See base/units.h for `unit`. */
StoreId store_metric(Store *store, const char *name, const char *unit, Direction better, GError **error);

/* Appends to the benchmark's runs. Outside store_begin it is one commit. */
bool store_add_run(Store *store, StoreId benchmark, const Run *run, GError **error);

/* The highest round among all the benchmark's runs; 0 if there is none. */
bool store_last_round(Store *store, StoreId benchmark, gint64 *round, GError **error);

/* One metric over the rows of a RunTable. */
typedef struct {
    char *name, *unit;
    Direction better;
    double *values;  /* in run order; NaN where a run lacks the metric */
    double coverage; /* the mean over the runs that have it */
    size_t present;  /* how many those are */
    StoreId id;      /* 0 for `time` */
} MetricColumn;

typedef struct {
    RunOutcome outcome;
    int status;
    char *output; /* never NULL, and not yet safe for a terminal */
} Failure;

typedef enum {
    LOAD_TIME_ONLY,
    LOAD_WITHOUT_PROBES, /* the same in a third of the memory */
    LOAD_ALL_METRICS,
    LOAD_PREVIEW, /* the times of at most PREVIEW_RUNS evenly spaced runs: as quick for any series */
} RunLoad;

enum { PREVIEW_RUNS = 20000 };

/* What steady_runs found. */
typedef struct {
    bool was_sought;
    size_t series, unsettled; /* the processes, or 1 for all the runs; and those with no steady state */
    size_t left_out, longest; /* values in all, and the most of one series */
} WarmUpTally;

/* A benchmark's runs, in the order they were taken. There is a row for each good run, and for each that timed
 * out after a known time: that time is a lower bound, and the row has no other metric. Other failures are
 * only counted. It is reference-counted, and threads may share it once nothing more is appended. */
typedef struct RunTable {
    size_t count;
    gint64 *rounds, *processes, *started_us; /* one for each row, as in Run */
    size_t metric_count;
    MetricColumn *metrics; /* the first is always `time` */
    StoreId *machines;     /* for each row, as in Run */
    bool *censored;        /* for each row: it timed out */
    Probes *probes;        /* for each row; NULL if no run has any */
    GHashTable *busy;      /* how often each process was found busy, by its name; NULL if none was */

    size_t good, failed;   /* `failed` includes every run that timed out */
    size_t timed_out;      /* the censored rows, so that count = good + timed_out */
    size_t failed_in_row;  /* since the last good run */
    Failure *last_failure; /* NULL if none failed */
    bool thinned;          /* LOAD_PREVIEW left runs out, and the counts are of those it kept */

    /* With LOAD_ALL_METRICS, the runs of RUN_COUNTED; NULL if there are none. See run_table_holding. */
    struct RunTable *counted;

    /* From store_read_samples, a table for each metric that has samples; or NULL. Such a table is
     * `of_samples`: it has a row for each sample, whose process is its run, and that metric in the place of
     * `time`. */
    GPtrArray *sampled;
    bool of_samples;

    struct RunTable *whole; /* what run_table_without made this from, or NULL */
    WarmUpTally warm_up;

    RunLoad load;
    size_t capacity;
} RunTable;

RunTable *run_table_new(RunLoad load);
RunTable *run_table_ref(RunTable *table);
void run_table_unref(RunTable *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RunTable, run_table_unref)

/* Takes a run of any outcome, and ignores a warm-up. The table's arrays may move. A column that this adds has
 * an id and no name, so a table that is filled by hand is one of LOAD_TIME_ONLY. */
void run_table_append(RunTable *table, const Run *run);

/* A table of good runs with these times, each in a process of its own and in no round. */
RunTable *run_table_of_times(const double *times_s, size_t count);

/* Adds a column of NaN, and returns its values for the caller to fill. */
double *run_table_add_metric(RunTable *table, const char *name, const char *unit, Direction better);

/* A copy of those rows, with every metric. Of the failures it counts only the censored rows. */
RunTable *run_table_select(const RunTable *table, const size_t *rows, size_t count);

/* A view in which the rows that are `left_out` keep their places, and every metric is NaN. It holds a
 * reference to `table`, and nothing may be appended to either while it lives. */
RunTable *run_table_without(RunTable *table, const bool *left_out);

/* Appends the stored runs to a new table. `progress` can cancel it, and may be NULL. */
bool store_read_runs(Store *store, StoreId benchmark, RunTable *table, const Progress *progress,
                     GError **error);

/* run_table_new and store_read_runs. */
RunTable *store_load_runs(Store *store, StoreId benchmark, RunLoad load, GError **error);

/* NULL if no run has that metric. */
const MetricColumn *run_table_metric(const RunTable *table, const char *metric);

/* The table whose rows a metric is to be read from: its samples, or else this one, or its counted runs if
 * more of them have it. */
RunTable *run_table_holding(const RunTable *table, const char *metric);

/* Every MetricColumn once, `time` first, each from the table that holds it. The columns are borrowed. */
GPtrArray *run_table_columns(const RunTable *table);

/* In a few words, such as: exit 2, "no such file". Safe for a terminal; the caller frees it. */
char *failure_describe(const Failure *failure);
