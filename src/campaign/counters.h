/* Which of the chosen events a machine can count, and why not the others. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef enum {
    COUNTER_AVAILABLE,
    COUNTER_ABSENT,    /* not on this machine */
    COUNTER_DENIED,    /* not for this user */
    COUNTER_UNKNOWN,   /* libpfm4 has no such name for this CPU */
    COUNTER_OTHER_CPU, /* its code belongs to another CPU model */
} CounterState;

typedef enum {
    SCOPE_WITH_KERNEL,
    SCOPE_USER_ONLY,
    SCOPE_FROM_USAGE, /* the kernel's share may not be counted, so the whole comes from wait4's rusage */
} CounterScope;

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
} Counters;

/* Translated sentences on what is missing or limited, why, and the cure; NULL if nothing is. The caller frees
 * the result. */
char *counters_explain(const Counters *counters);

/* For the machine record: "user and kernel", "user" or "none". Not translated. */
const char *counters_scope(const Counters *counters);
