/* Runs as the methods of prediction see them: a RunTable of good runs with sound times, whose counters have
 * names that do not depend on which tool measured them. */
#pragma once

#include "base/bytes.h"
#include "base/random.h"
#include "store/runs.h"

/* Stands for a number of runs. */
#define ALL_RUNS ((size_t)0)

typedef enum { DRAW_RANDOM, DRAW_IN_A_ROW } Draw;

/* As in --draw and JSON, by Draw, and ending in NULL. */
extern const char *const draw_names[];

/* The first `count` good runs that have a time, or as many as there are. Counters are in seconds or bytes,
 * and sorted by their keys. Keys are lower case with underscores, and synonyms share one: "page-faults" and
 * "page_faults"; "user_s" and "user_time"; "cpu-cycles:u" and "cycles". Where a run has only the parts of
 * "page_faults", "context_switches" or "task_clock", as from rusage, their sum stands in. */
RunTable *runs_for_model(const RunTable *runs, size_t count);

/* Writes up to `limit` times of such runs, and unless it is NULL their `rows`. Returns how many. */
size_t runs_sound_times(const RunTable *runs, size_t limit, double *times_s, size_t *rows);

/* `count` different runs, or as many as there are, in run order. A row starts at a random run. */
RunTable *runs_draw(const RunTable *all, size_t count, Draw draw, Random *random);

/* The rows that it would choose, for a `count` from 1 to `total`. */
void runs_draw_rows(size_t total, size_t count, Draw draw, Random *random, size_t *rows);

static inline const double *runs_times(const RunTable *runs)
{
    return runs->metrics[0].values;
}

/* NULL if there is no such counter. */
const double *runs_counter(const RunTable *runs, const char *key);

double runs_mean_s(const RunTable *runs);

/* Lists of interned keys that end in NULL, as in model files. Free the array alone, with g_free. */
void counter_keys_write(const char *const *keys, GByteArray *bytes);
const char **counter_keys_read(ByteReader *reader);
size_t counter_keys_count(const char *const *keys);
