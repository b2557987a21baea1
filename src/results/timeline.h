/* A system's machine, round by round, as the benchmarks of one campaign saw it. */
#pragma once

#include "base/progress.h"
#include "store/left_out.h"
#include "store/runs.h"

typedef struct Timeline Timeline;

/* Reads the runs of a few of the system's benchmarks: those among `series` that have the most. */
Timeline *timeline_load(Store *store, const GPtrArray *series, const char *system, const Progress *progress,
                        GError **error);
void timeline_free(Timeline *timeline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Timeline, timeline_free)

/* An empty array that owns timelines. */
GPtrArray *timelines_new(void);

const char *timeline_system(const Timeline *timeline);
bool timeline_has_probes(const Timeline *timeline);

/* Whether only other benchmarks can tell how the machine treated these runs, and `series` has enough of them.
 */
bool timeline_is_needed(const RunTable *runs, const GPtrArray *series);

/* For slowdown_from_others: for each row, what the other benchmarks' times in its round have in common. The
 * caller frees it. */
double *timeline_pace_of_others(const Timeline *timeline, StoreId benchmark, const RunTable *runs);

typedef struct {
    gint64 round;
    double percent; /* of the usual speed */
} RoundSpeed;

/* Of RoundSpeed, in order; empty where nothing is known. The caller frees it. */
GArray *timeline_speeds(const Timeline *timeline);

typedef struct {
    Rounds rounds;
    double percent; /* its speed, against that of the other rounds */
} Disturbance;

/* The one stretch that was most clearly slower than the rest; false if none stands out. */
bool timeline_find_disturbance(const GArray *speeds, Disturbance *found);
