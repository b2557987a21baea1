/* The benchmarks that a model learned from, each with a short signature: its time, its spread, and how fast
 * its counters go. It says which of them a new benchmark is like, whatever the method. */
#pragma once

#include "predict/distribution/dataset.h"

typedef struct Catalogue Catalogue;

enum { SIMILAR_MAX = 5 };

/* A benchmark that the model learned from. Its names belong to the model. */
typedef struct {
    const char *name, *system;
    double distance; /* 0 for the same signature; up to about 1 for two known ones picked at random */
    double median_s;
    double spread_percent; /* from its 5% to its 95%, as a share of its median */
} Similar;

Catalogue *catalogue_new(const Dataset *dataset);
void catalogue_free(Catalogue *catalogue);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Catalogue, catalogue_free)

/* Fills `similar` with up to SIMILAR_MAX, nearest first, and returns how many. */
size_t catalogue_similar(const Catalogue *catalogue, const RunTable *runs, Similar *similar);

/* Whether the runs are far from every known benchmark, or far outside their times or spreads. */
bool catalogue_finds_unfamiliar(const Catalogue *catalogue, const RunTable *runs);

/* Whether it knows counters, and the runs have none of them. */
bool catalogue_misses_counters(const Catalogue *catalogue, const RunTable *runs);

bool catalogue_has(const Catalogue *catalogue, const char *name, const char *system);

/* Its place among the benchmarks, from 1; or 0 if it is not one of them. */
size_t catalogue_place(const Catalogue *catalogue, const char *name, const char *system);

void catalogue_write(const Catalogue *catalogue, GByteArray *bytes);

/* NULL, with the reader failed, unless it holds a sound one. */
Catalogue *catalogue_read(ByteReader *reader);
