/* Which of the chosen events a machine can count, and why not the others. */
#pragma once

#include "runner/codes.h"

#include <glib.h>
#include <stdbool.h>

typedef struct {
    char *name;       /* also the metric's name */
    const char *unit; /* UNIT_SECONDS, or "" for a count */
    CounterState state;
    CounterScope scope; /* if available */
} Counter;

typedef struct {
    Counter *items;
    size_t count;
    size_t turns; /* runs that it takes to count every event once; 1 if they all fit at once */
    int paranoid; /* the machine's kernel.perf_event_paranoid */
    CounterPermit permit;
} Counters;

/* With `count` items of all zeros. */
Counters *counters_new(size_t count);
Counters *counters_copy(const Counters *counters);
void counters_free(Counters *counters);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Counters, counters_free)

/* A word or two, translated, such as "not on this machine". */
const char *counter_describe(const Counter *counter);

/* Translated sentences on what is missing or limited, why, and the cure; NULL if nothing is. The caller frees
 * the result. */
char *counters_explain(const Counters *counters);

/* Whether some event needs a counter of the kernel's, and has one. */
bool counters_need_arming(const Counters *counters);

/* For the machine record: "user and kernel", "user" or "none". Not translated. */
const char *counters_scope(const Counters *counters);
