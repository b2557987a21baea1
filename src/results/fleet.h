/* A campaign's machines: what each is doing, what it has measured, and whether its results stand apart. */
#pragma once

#include "store/nodes.h"

/* Where a node differs most from its system's typical one. */
typedef struct {
    size_t benchmarks; /* in which it stands apart; with 0 the rest is unset */
    const char *benchmark, *typical_node;
    double shift_percent; /* of its median; above 0 is slower */
} Apartness;

typedef struct {
    NodeStatus status; /* for a node that an earlier job had: just its system, its name and NODE_ENDED */
    size_t runs;
    double noise_percent; /* the interquartile range over the median, in its middle benchmark; or NaN */
    Apartness apart;
    size_t system_finished, system_benchmarks;
} FleetMachine;

typedef struct {
    GArray *machines; /* of FleetMachine, system by system */
    GStringChunk *texts;
} Fleet;

/* Empty for a campaign that uses this machine alone. Otherwise it reads the time of every run. */
Fleet *fleet_load(Store *store, const Campaign *campaign, GError **error);
void fleet_free(Fleet *fleet);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Fleet, fleet_free)
