/* What a pair's lockstep rounds say, and whether to believe it. doc/guide/lockstep.md gives the method. */
#pragma once

#include "stats/estimate.h"
#include "store/lockstep.h"
#include "store/runs.h"

typedef enum {
    LOCKSTEP_NONE, /* there are no such rounds */
    LOCKSTEP_TOO_FEW,
    LOCKSTEP_USED,
    /* More rounds may lift these four. */
    LOCKSTEP_LARGE_CHANGE,
    LOCKSTEP_DEPENDS_ON_SLICE,
    LOCKSTEP_UNEVEN,
    LOCKSTEP_CONTRADICTED,
    /* These are about one side. */
    LOCKSTEP_SLEEPS,
    LOCKSTEP_WAITS_FOR_IO,
    LOCKSTEP_SEVERAL_CPUS,
    LOCKSTEP_FAILS,
    LOCKSTEP_COLLIDES,
} LockstepState;

typedef struct {
    LockstepState state;
    size_t side; /* that the state is about */
    size_t rounds;
    Estimate estimate; /* of the logarithm of B ÷ A, with LOCKSTEP_USED and the four after it */
} LockstepFinding;

/* `rounds` holds LockstepRounds, or is NULL. `ordinary` is the ordinary rounds' interval of the logarithm. */
LockstepFinding lockstep_judge(const GArray *rounds, Interval ordinary);

/* Whether ordinary runs, with all their metrics, look like those of a program that only computes, on one CPU.
 */
bool lockstep_suits(const RunTable *runs);
