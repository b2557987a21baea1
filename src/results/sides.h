/* What the names in `compare A B` stand for: campaigns, benchmarks, systems or result files. */
#pragma once

#include "base/progress.h"
#include "results/comparison.h"
#include "store/campaigns.h"

typedef enum { SIDE_CAMPAIGN, SIDE_BENCHMARK, SIDE_SYSTEM, SIDE_FILE, SIDE_KIND_COUNT } SideKind;

/* "campaign:", "benchmark:", "system:" and "file:". */
extern const char *const side_prefixes[SIDE_KIND_COUNT];

typedef struct {
    /* B is NULL for A's benchmarks against its first, and both are for the one campaign that has several. */
    const char *names[SIDE_COUNT];
    const char *within; /* the campaign or file in which to look them up; NULL for the whole store */
    const struct ImportOptions *import; /* see formats/import.h; or NULL */
} SidesRequest;

/* The user's store, or a file read into a store of its own. */
typedef struct {
    Store *store;
    bool is_file;
    GPtrArray *campaigns, *benchmarks; /* oldest first */
} SideSource;

typedef struct {
    SideKind kind;
    char *name; /* without its prefix */
    const SideSource *source;
    GPtrArray *members; /* of the source's Benchmarks; the newest where a name and a system repeat */
} Side;

typedef struct {
    Side sides[SIDE_COUNT];
    bool against_first; /* only A was named, and B is empty */
    GPtrArray *sources;
    GPtrArray *notices; /* of strings: what reading the files had to say */
} Sides;

/* `store` must outlive the result, and is not changed. */
Sides *sides_find(Store *store, const SidesRequest *request, Progress *progress, GError **error);
void sides_free(Sides *sides);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sides, sides_free)

const Campaign *side_campaign(const Side *side, const Series *member);
