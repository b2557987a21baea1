/* The search for a node's split on one feature. Private to the tree learner. */
#pragma once

#include "learn/tree.h"

/* A tally sums some rows: their number, their weight, then each weighted target. */
enum { TALLY_ROWS, TALLY_WEIGHT, TALLY_TARGETS };

typedef struct {
    const uint32_t *rows; /* ascending */
    size_t count;
    const double *tally;
    const uint32_t *marks; /* for each row of the features: `mark` if it is one of the node's */
    uint32_t mark;
} NodeRows;

typedef struct {
    double score; /* greater as the children's squared error is less; negative until a split is found */
    size_t feature;
    size_t last_left_rank;
    float threshold;
    bool missing_left;
} Split;

typedef struct Splitter Splitter;

/* `row_tallies` has a row for each row of `features`. All four must outlive the splitter. */
Splitter *splitter_new(const RankedMatrix *features, const Matrix *row_tallies, const TreeOptions *options,
                       Random *random);
void splitter_free(Splitter *splitter);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Splitter, splitter_free)

/* Replaces `best` if this feature gives a better split. Returns false if the feature is constant in the node.
 */
bool splitter_try(Splitter *splitter, const NodeRows *node, size_t feature, Split *best);
