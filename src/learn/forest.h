/* Random forests (Breiman, 2001) and extra trees. */
#pragma once

#include "base/progress.h"
#include "learn/tree.h"

typedef struct {
    size_t tree_count; /* at least 1 */
    TreeOptions tree;
    bool bootstrap; /* each tree sees the rows drawn with replacement */
    uint64_t seed;  /* decides the forest, whatever the number of threads */
    size_t threads; /* 0: one for each CPU */
} ForestOptions;

typedef struct {
    size_t feature_count, output_count;
    size_t tree_count;
    Tree *trees[];
} Forest;

/* Advances `progress` by one step for each tree; the caller expects them. NULL if it is cancelled. */
Forest *forest_grow(const TreeExamples *set, const ForestOptions *options, Progress *progress);
void forest_free(Forest *forest);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Forest, forest_free)

/* The mean over the trees, for each output. */
void forest_predict(const Forest *forest, const double *features, double *outputs);

void forest_write(const Forest *forest, GByteArray *bytes);

/* NULL, with the reader failed, unless it holds a sound forest of these dimensions. */
Forest *forest_read(ByteReader *reader, size_t feature_count, size_t output_count);
