/* What sets a benchmark's slow runs apart from its others. It finds associations, and cannot tell causes.
 * doc/methods/explain.md gives the method. */
#pragma once

#include "results/summary.h"
#include "store/runs.h"

/* The chance of naming a counter where all are unrelated to the time. */
#define EXPLAIN_RISK 0.01

enum { EXPLAIN_MOST_CLUES = 3 };

typedef struct {
    const MetricColumn *series;
    double slow, others; /* the medians; or the means, where a median is 0 */
    double ratio;        /* slow ÷ others; NaN if `others` is 0, or either is negative */
    double log_p;        /* natural, and corrected for the number of counters tried */
} Clue;

/* Where most of the slow runs' extra time goes. */
typedef enum { EXTRA_TIME_UNKNOWN, EXTRA_TIME_KERNEL, EXTRA_TIME_WAITING } ExtraTime;

typedef struct {
    size_t slow_runs; /* 0 where there is one mode and no long tail: nothing to explain */
    double slow_above_s;
    size_t counters_tried;
    size_t clue_count;
    Clue clues[EXPLAIN_MOST_CLUES]; /* the strongest first */
    ExtraTime extra_time;
} Explanation;

/* `time` is the summary of the table's times, with modes. The table must outlive the result. */
Explanation explain_slow_runs(const RunTable *runs, const Summary *time);

/* Whether it names a counter, or where the time goes. */
bool explanation_found(const Explanation *explanation);

/* As in JSON; NULL if unknown. */
const char *extra_time_name(ExtraTime extra_time);
