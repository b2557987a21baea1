/* Before a Go benchmark is measured, a few short runs with a fixed b.N look for problems. They raise b.N as
 * Go does, and then try a sixteenth of it. Whatever they suspect must show again in five pairs of runs.
 * doc/guide/problems.md has the rules. */
#pragma once

#include "store/problems.h"

typedef struct {
    double iterations;
    double timed_s;       /* of all those, by the benchmark's own timer */
    double wall_s, cpu_s; /* of the process */
} CheckRun;

typedef enum { CHECK_GROWING, CHECK_SMALL, CHECK_LARGE } CheckStage;

enum { CHECK_PAIRS = 5 };

/* All zeros has ended, and found nothing. */
typedef struct {
    double next;    /* the b.N to run with; 0 once they have ended */
    double limit_s; /* the time that it may take, or 0 for any */
    Problem found;  /* with `has_found`; without its place */

    double benchtime_s, most_iterations;
    double next_if_calm; /* to go on with, if b.N stopped growing for untimed work that is not confirmed */
    CheckRun first, small[CHECK_PAIRS], large[CHECK_PAIRS];
    size_t pairs; /* that are whole */
    CheckStage stage;
    bool has_found;
} Checks;

/* `benchtime` is as for go test, or NULL for its default. */
Checks checks_start(const char *benchtime);

/* Takes the run with `next` iterations. Its timed_s is NaN if it gave no ns/op, which ends the checks. */
void checks_add(Checks *checks, CheckRun run);

/* That run has reached `limit_s`. */
void checks_add_timeout(Checks *checks);
