/* Runs as the methods of prediction see them: times, and counters under names that do not depend on which
 * tool measured them. */
#pragma once

#include "base/bytes.h"
#include "base/random.h"
#include "store/runs.h"

typedef struct {
    const char *key; /* interned (g_intern_string), so equal keys are equal pointers */
    double *values;  /* the total for each run, NaN where it is missing; times in seconds, sizes in bytes */
} ObservedCounter;

/* Keys are lower case with underscores, and synonyms share one: "page-faults" and "page_faults"; "user_s" and
 * "user_time"; "cpu-cycles:u" and "cycles". Where a run has only the parts of "page_faults",
 * "context_switches" or "task_clock", as from rusage, their sum stands in. */
typedef struct {
    size_t count;  /* may be 0 */
    double *times; /* in seconds, in run order; finite and not negative */
    size_t counter_count;
    ObservedCounter *counters; /* sorted by key */
} Observed;

/* Thirty years. A longer time is no measurement, and its powers would overflow. */
#define OBSERVED_MAX_TIME_S 1e9

/* Stands for a number of runs. */
#define ALL_RUNS ((size_t)0)

typedef enum { DRAW_RANDOM, DRAW_IN_A_ROW } Draw;

/* As in --draw and JSON, by Draw, and ending in NULL. */
extern const char *const draw_names[];

/* The first `count` runs that have a time, or as many as there are. */
Observed *observed_new(const RunTable *runs, size_t count);

/* `count` different runs, or as many as there are, in run order. A row starts at a random run. */
Observed *observed_draw(const Observed *all, size_t count, Draw draw, Random *random);

/* The rows that it would choose, for a `count` from 1 to `total`. */
void observed_draw_rows(size_t total, size_t count, Draw draw, Random *random, size_t *rows);

void observed_free(Observed *observed);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Observed, observed_free)

/* The values for an interned key; NULL if no run has that counter. */
const double *observed_counter(const Observed *observed, const char *key);

double observed_mean_s(const Observed *observed);

/* Lists of interned keys that end in NULL, as in model files. Free the array alone, with g_free. */
void counter_keys_write(const char *const *keys, GByteArray *bytes);
const char **counter_keys_read(ByteReader *reader);
size_t counter_keys_count(const char *const *keys);
