/* Whether B is slower than A. doc/guide/compare.md gives the method. Immutable once made, on any thread. */
#pragma once

#include "results/lockstep.h"
#include "stats/groups.h"
#include "stats/hypothesis.h"
#include "store/campaigns.h"
#include "store/runs.h"

/* The chance that some interval among those worked out together misses. */
#define COMPARISON_RISK 0.01

/* What a comparison must rule out to be trusted without a verdict: a slowdown of this much (or the margin, if
 * that is more), and failures in this many more of 100 runs. */
#define COMPARISON_DOUBT_PERCENT 10.0

/* "Faster" is better and "slower" is worse, whichever way the metric points. Where that is not known, it
 * has only "changed". */
typedef enum {
    OUTCOME_UNDECIDED,
    OUTCOME_EQUIVALENT,
    OUTCOME_CHANGED,
    OUTCOME_FASTER,
    OUTCOME_SLOWER,
    OUTCOME_COUNT
} Outcome;

typedef enum { SIDE_A, SIDE_B, SIDE_COUNT } SideName;

typedef enum { METHOD_APART, METHOD_PAIRED, METHOD_LOCKSTEP } ComparisonMethod;

typedef struct {
    const char *metric;      /* NULL for `time`; it is not kept */
    const Direction *better; /* in place of the metric's own; or NULL */
    double margin_percent;
    bool together;          /* the two sides count their rounds alike */
    bool sequential;        /* the number of runs depended on the outcome */
    size_t tests;           /* how many comparisons share the risk; 0 counts as 1 */
    bool skip_shifts;       /* they and the tail take most of the time, and are then left at 0 */
    const GArray *lockstep; /* the pair's LockstepRounds, or NULL; it is not kept */
} ComparisonOptions;

#define COMPARISON_OPTIONS_DEFAULT ((ComparisonOptions){.margin_percent = MARGIN_PERCENT_DEFAULT})

/* At 1, 5, 10, 25, 50, 75, 90, 95 and 99%. */
enum { SHIFT_P10 = 2, SHIFT_MEDIAN = 4, SHIFT_P90 = 6, SHIFT_COUNT = 9 };

/* What there are too few runs for is NaN. */
typedef struct {
    double probability;
    double values[SIDE_COUNT];
    bool at_least[SIDE_COUNT]; /* it lies among the runs that timed out */
    double ratio;
    Interval interval; /* of the ratio */
} QuantileShift;

typedef enum {
    FAILURES_NO_MORE,  /* B fails no more often than A, or not by much */
    FAILURES_IN_DOUBT, /* it failed more often, and there are too few runs to call that chance or not */
    FAILURES_MORE,
} FailureOutcome;

/* Ratios are B ÷ A. What is unknown is NaN, as is a ratio to a median of 0 or less. A run that timed out
 * counts at its limit; where such runs could hide the median, the interval is open: it ends at 0 or at
 * INFINITY. */
typedef struct {
    ComparisonOptions options;
    Direction better;
    SortedSample *samples[SIDE_COUNT]; /* the values that were compared: if paired, of the common rounds */
    size_t processes[SIDE_COUNT];      /* how many, where they were the unit of the error; else 0 */
    Groups *groups[SIDE_COUNT];        /* those processes' values, or NULL */
    double medians[SIDE_COUNT];
    bool at_least[SIDE_COUNT]; /* that median lies among the runs that timed out */
    bool of_samples;           /* the processes are runs */

    size_t attempts[SIDE_COUNT];  /* all runs, good or not */
    size_t failed[SIDE_COUNT];    /* of those, with the ones that timed out */
    size_t timed_out[SIDE_COUNT]; /* of the samples */
    FailureOutcome failures;

    ComparisonMethod method;
    LockstepFinding lockstep;
    size_t rounds; /* that both sides have, if paired */
    bool by_round; /* `ratio` comes from the rounds' own ratios, so it need not be that of the medians */
    double ratio;
    Interval interval;
    double risk;          /* that this interval misses */
    double drift_percent; /* the part of its reach that allows for drift; 0 if none was seen */
    Outcome outcome;

    /* Where undecided, the runs in all of each side that should decide it; NaN if drift is in the way. */
    double runs_needed;

    double cliffs_delta; /* the chance that a run of B has the higher value, less that a run of A has */
    EffectSize effect;

    QuantileShift shifts[SHIFT_COUNT];
    Outcome tail;      /* faster or slower if the worse tail moved apart from the median; else undecided */
    size_t tail_shift; /* then, the shift that shows it best */
} Comparison;

/* A table may lack the metric, and then has no values. */
Comparison *comparison_new(const RunTable *a, const RunTable *b, const ComparisonOptions *options);
void comparison_free(Comparison *comparison);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Comparison, comparison_free)

/* By how much B is worse at that ratio, in percent; below 0 where it is better. */
double comparison_worse_percent(const Comparison *comparison, double ratio);

/* Whether a campaign that runs until decided may stop: there is a verdict, and neither B's failures nor its
 * tail look worse than A's without being shown to be. */
bool comparison_is_decided(const RunTable *a, const RunTable *b, const ComparisonOptions *options);
