/* A decision tree (CART) that minimises squared error over any number of outputs. For a target of 0 or 1 that
 * is the Gini criterion and a leaf's value is a probability, so the same learner classifies. */
#pragma once

#include "base/bytes.h"
#include "base/random.h"
#include "learn/ranks.h"

typedef struct {
    const RankedMatrix *features;
    const Matrix *targets; /* finite, one column for each output */
    const double *weights; /* NULL for all 1. A row of weight 0 is left out; at least one must not be. */
} TreeExamples;

typedef enum {
    SPLIT_BEST,   /* the best threshold of each feature tried */
    SPLIT_RANDOM, /* one random threshold for each (Geurts, Ernst and Wehenkel's extra trees, 2006) */
} SplitRule;

/* A limit of 0 is no limit. */
typedef struct {
    SplitRule rule;
    size_t max_features; /* tried at a node; more are, until one of them varies there */
    size_t max_depth;
    size_t min_leaf_rows;
} TreeOptions;

typedef struct {
    float threshold;   /* a value up to this goes left, to the next node */
    uint32_t right;    /* the right child; 0 in a leaf */
    uint32_t index;    /* of the feature or, in a leaf, of the leaf */
    bool missing_left; /* learned where values were missing; elsewhere towards the heavier child */
} TreeNode;

typedef struct {
    size_t node_count;
    TreeNode *nodes; /* in preorder */
    Matrix *leaves;  /* each leaf's weighted mean targets; a booster may overwrite them */
} Tree;

Tree *tree_grow(const TreeExamples *set, const TreeOptions *options, Random *random);
void tree_free(Tree *tree);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Tree, tree_free)

/* The row of `leaves` that an example falls in. */
size_t tree_leaf(const Tree *tree, const double *features);

/* Leaf values are kept in single precision. */
void tree_write(const Tree *tree, GByteArray *bytes);

/* NULL, with the reader failed, unless it holds a sound tree of these dimensions. */
Tree *tree_read(ByteReader *reader, size_t feature_count, size_t output_count);
