/* Lockstep rounds: two benchmarks run in alternating slices on one CPU. They are no runs of either. */
#pragma once

#include "store/store.h"

/* The shares are of the side's CPU time, and may exceed 1. */
typedef struct {
    double time_s; /* its CPU time, of one operation for Go; NaN if it failed, 0 if it was cut for that */
    double asleep_share, io_share;
    double cpus; /* how many it keeps busy when it may use several */
} LockstepSide;

typedef struct {
    double slice_s; /* 0 if the two could not be alive at once, and nothing ran */
    LockstepSide sides[2];
} LockstepRound;

bool store_add_lockstep_round(Store *store, StoreId a, StoreId b, const LockstepRound *round, GError **error);

/* Of LockstepRound, oldest first, with the sides as asked for, whichever was the baseline. */
GArray *store_lockstep_rounds(Store *store, StoreId a, StoreId b, GError **error);

/* Each of a campaign's rounds. The names are valid during the call. */
typedef void (*LockstepVisitor)(const char *system, const char *const names[2], const LockstepRound *round,
                                void *data);
bool store_each_lockstep_round(Store *store, StoreId campaign, LockstepVisitor visit, void *data,
                               GError **error);

/* Replaces a campaign's definition by one that has lockstep, and lets it run until decided. */
bool store_begin_lockstep(Store *store, StoreId campaign, const char *definition, GError **error);
