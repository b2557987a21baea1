/* What is wrong with a Go benchmark, as found in its source or by running it. view/problems.h words them. */
#pragma once

#include "base/json.h"

#include <stdbool.h>

typedef enum {
    /* From source; see data/goscan/problems.go. */
    PROBLEM_NO_LOOP,
    PROBLEM_SETS_N,
    PROBLEM_N_AS_SIZE,
    PROBLEM_INDEX_AS_SIZE,
    PROBLEM_DISCARDED_RESULT,
    PROBLEM_CONSTANT_INPUT,
    PROBLEM_TIMED_SETUP,
    PROBLEM_SETUP_IN_LOOP,
    PROBLEM_TIMER_STOPPED,
    PROBLEM_TIMER_RESET,
    PROBLEM_TIMER_RESET_LATE,
    PROBLEM_TIMER_TOGGLED,
    PROBLEM_TIMER_IN_PARALLEL,
    PROBLEM_SORTED_INPUT,
    PROBLEM_CHANGED_INPUT,
    PROBLEM_DRAINED_INPUT,
    PROBLEM_GROWING_STATE,
    /* From runs; see measure/checks.h. Their figures are for one operation. */
    PROBLEM_DEPENDS_ON_N, /* it took time_s[i] with iterations[i] */
    PROBLEM_TOO_FAST,     /* it took time_s[0] */
    PROBLEM_UNTIMED,      /* time_s[0] was timed of time_s[1]; it is measured with iterations[0] */
    PROBLEM_RUNAWAY,      /* it ended with iterations[0], and is measured so; with iterations[1] it did not */
    PROBLEM_KINDS
} ProblemKind;

/* A cycle at 2.5 GHz, which an empty loop takes. No operation is measured below it. */
#define PROBLEM_LEAST_REAL_S 0.4e-9

typedef struct {
    char *file;    /* from the scanned folder, which for a campaign is the module's root; NULL if unknown */
    char *subject; /* the variable or function that it is about, or NULL */
    size_t line;
    double iterations[2], time_s[2];
    ProblemKind kind;
} Problem;

/* As in JSON. */
const char *problem_kind_name(ProblemKind kind);

bool problem_is_from_runs(const Problem *problem);

/* A list of problems is a GPtrArray, or NULL while it is empty. This adds a copy, and makes the list. */
void problems_add(GPtrArray **problems, const Problem *problem);
void problems_free(GPtrArray *problems);

static inline guint problems_count(const GPtrArray *problems)
{
    return problems ? problems->len : 0;
}

/* Whether any is from runs. */
bool problems_shown_by_runs(const GPtrArray *problems);

/* NULL if there is none of that kind. */
const Problem *problems_find(const GPtrArray *problems, ProblemKind kind);

/* Adds one as it is stored and exported, unless its kind is not known. */
void problems_add_json(GPtrArray **problems, const json_object *object);

/* A whole list in that form. NULL stands for none, as text too. */
GPtrArray *problems_from_text(const char *text);
char *problems_to_text(const GPtrArray *problems);
