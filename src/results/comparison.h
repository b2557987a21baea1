/* Whether B is slower than A. doc/guide/compare.md gives the method. Immutable once made, on any thread. */
#pragma once

#include "stats/hypothesis.h"
#include "store/runs.h"

#define COMPARISON_MARGIN_PERCENT 2.0

/* The chance that some interval among those worked out together misses. */
#define COMPARISON_RISK 0.01

/* "Faster" is better and "slower" is worse, whichever way the metric points. */
typedef enum { OUTCOME_UNDECIDED, OUTCOME_EQUIVALENT, OUTCOME_FASTER, OUTCOME_SLOWER, OUTCOME_COUNT } Outcome;

typedef enum { SIDE_A, SIDE_B, SIDE_COUNT } SideName;

/* One metric of one benchmark, in run order. */
typedef struct {
    const double *values; /* NaN for a missing one */
    size_t count;
    const gint64 *rounds, *processes; /* as in Run; either may be NULL */
} ComparedRuns;

typedef struct {
    double margin_percent;
    Direction better;
    bool together;    /* the two sides count their rounds alike */
    bool sequential;  /* the number of runs depended on the outcome */
    size_t tests;     /* how many comparisons share the risk; 0 counts as 1 */
    bool skip_shifts; /* they and the tail take most of the time, and are then left at 0 */
} ComparisonOptions;

#define COMPARISON_OPTIONS_DEFAULT ((ComparisonOptions){.margin_percent = COMPARISON_MARGIN_PERCENT})

/* At 1, 5, 10, 25, 50, 75, 90, 95 and 99%. */
enum { SHIFT_COUNT = 9 };

/* What there are too few runs for is NaN. */
typedef struct {
    double probability;
    double values[SIDE_COUNT];
    double ratio;
    Interval interval; /* of the ratio */
} QuantileShift;

/* Ratios are B ÷ A. What is unknown is NaN, as is a ratio to a median of 0 or less. */
typedef struct {
    ComparisonOptions options;
    SortedSample *samples[SIDE_COUNT]; /* the runs that were compared: if paired, one for each common round */
    size_t processes[SIDE_COUNT];      /* how many, where they were the unit of the error; else 0 */
    double medians[SIDE_COUNT];

    bool paired;
    bool by_round; /* the level moved between rounds, so `ratio` is the median of the rounds' own ratios */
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

Comparison *comparison_new(const ComparedRuns *a, const ComparedRuns *b, const ComparisonOptions *options);
void comparison_free(Comparison *comparison);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Comparison, comparison_free)

/* `series` is one of the table's, or NULL for no runs. The table must outlive the result. */
ComparedRuns compared_runs(const RunTable *table, const MetricColumn *series);
