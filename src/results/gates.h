/* The rules of --fail-on-regression and --fail-on-unstable. A gate passes only on evidence. */
#pragma once

#include "results/comparisons.h"

typedef struct {
    gboolean regression, unstable;
    gboolean allow_undecided; /* they pass what they cannot judge */
} Gates;

typedef enum {
    GATE_PASSED,

    GATE_SLOWER, /* by an estimate beyond the margin */
    GATE_TAIL_SLOWER,
    GATE_FAILED,
    GATE_FAILS_MORE,
    GATE_UNSTABLE, /* or drifting */

    /* From here on, it cannot judge. */
    GATE_MISSING,      /* from B */
    GATE_NO_RUNS,      /* of the metric, on some side; or A has failed */
    GATE_UNFINISHED,   /* a campaign was stopped or interrupted, or is still live */
    GATE_NO_DIRECTION, /* it is not equivalent, and nothing says which way is better */
    GATE_MAY_BE_SLOWER,
    GATE_MAY_FAIL_MORE,
    GATE_PENDING,
} GateFinding;

GateFinding gate_judge_comparison(const Comparison *comparison);

/* For --fail-on-regression; the row may be one that is left out. */
GateFinding gate_judge_row(const ComparisonRow *row);

/* For --fail-on-unstable. */
GateFinding gate_judge_result(const Result *result);

bool gate_cannot_judge(GateFinding finding);
bool gates_fail_on(Gates gates, GateFinding finding);

/* Makes a campaign that is yet to start compare what the gate needs, until that is decided unless its runs
 * are fixed. Refuses one that has nothing to compare. */
bool gates_prepare(Gates gates, CampaignSpec *spec, GError **error);
