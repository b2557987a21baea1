#include "learn/tree_split.h"

#include <string.h>

/* A node that is still to be grown. There is a stack of these and no recursion, as a tree can be as deep as
 * it has rows. */
typedef struct {
    size_t start, count; /* in the grower's `rows` */
    size_t depth;
    size_t constant_count; /* so many of the grower's `features`, from the first, are constant here */
    size_t right_child_of; /* a node's index, or NO_NODE */
} Pending;

#define NO_NODE SIZE_MAX

typedef struct {
    const TreeExamples *set;
    const TreeOptions *options;
    Random *random;
    Splitter *splitter;
    const Matrix *row_tallies;
    uint32_t *rows, *spare_rows;
    uint32_t *marks;  /* see NodeRows */
    size_t *features; /* a permutation */
    double *tally;    /* of the node in hand */
    Tree *tree;
} Grower;

/* Lists the rows that have weight in `rows`, and sets `count`. */
static Matrix *tally_rows(const TreeExamples *set, uint32_t *rows, size_t *count)
{
    Matrix *tallies = matrix_new(set->targets->rows, TALLY_TARGETS + set->targets->columns);
    *count = 0;
    for (size_t row = 0; row < tallies->rows; row++) {
        const double weight = set->weights ? set->weights[row] : 1;
        double *tally = matrix_edit_row(tallies, row);
        tally[TALLY_ROWS] = 1;
        tally[TALLY_WEIGHT] = weight;
        for (size_t i = 0; i < set->targets->columns; i++)
            tally[TALLY_TARGETS + i] = weight * matrix_row(set->targets, row)[i];
        rows[*count] = (uint32_t)row;
        *count += weight > 0;
    }
    return tallies;
}

/* Also marks the node's rows. The first target shares that pass, since there is usually no other. */
static void tally_node(const Grower *grower, const NodeRows *node)
{
    double weight = 0, first_target = 0;
    for (size_t i = 0; i < node->count; i++) {
        const double *tally = matrix_row(grower->row_tallies, node->rows[i]);
        weight += tally[TALLY_WEIGHT];
        first_target += tally[TALLY_TARGETS];
        grower->marks[node->rows[i]] = node->mark;
    }
    grower->tally[TALLY_ROWS] = (double)node->count;
    grower->tally[TALLY_WEIGHT] = weight;
    grower->tally[TALLY_TARGETS] = first_target;
    for (size_t column = TALLY_TARGETS + 1; column < grower->row_tallies->columns; column++) {
        double sum = 0;
        for (size_t i = 0; i < node->count; i++)
            sum += matrix_row(grower->row_tallies, node->rows[i])[column];
        grower->tally[column] = sum;
    }
}

static bool targets_vary(const Matrix *targets, const NodeRows *node)
{
    const double *first = matrix_row(targets, node->rows[0]);
    for (size_t i = 1; i < node->count; i++)
        for (size_t column = 0; column < targets->columns; column++)
            if (matrix_row(targets, node->rows[i])[column] != first[column])
                return true;
    return false;
}

static bool may_split(const Grower *grower, const NodeRows *node, size_t depth)
{
    const TreeOptions *options = grower->options;
    return (options->max_depth == 0 || depth < options->max_depth) &&
           node->count >= 2 * options->min_leaf_rows && targets_vary(grower->set->targets, node);
}

static void swap_features(size_t *features, size_t a, size_t b)
{
    const size_t kept = features[a];
    features[a] = features[b];
    features[b] = kept;
}

/* Draws features without replacement. Those found constant join the front of the list, where the node's
 * descendants pass over them at no cost; those that vary go to the back. As in scikit-learn, a constant
 * feature counts as a draw. */
static Split find_split(const Grower *grower, const NodeRows *node, size_t *constant_count)
{
    const size_t total = grower->set->features->column_count;
    const size_t wanted = grower->options->max_features ? grower->options->max_features : total;
    size_t end = total, undrawn_constants = *constant_count;
    Split best = {.score = -1};
    for (size_t drawn = 0; *constant_count < end && (drawn < wanted || end == total); drawn++) {
        const size_t pick = random_below(grower->random, undrawn_constants + end - *constant_count);
        if (pick < undrawn_constants) {
            undrawn_constants--;
            continue;
        }
        const size_t place = *constant_count + pick - undrawn_constants;
        const bool varies = splitter_try(grower->splitter, node, grower->features[place], &best);
        swap_features(grower->features, place, varies ? --end : (*constant_count)++);
    }
    return best;
}

/* Moves the left child's rows to the front, keeping their order, and returns how many they are. */
static size_t partition(const Grower *grower, const Pending *pending, const Split *split)
{
    const RankedColumn *column = &grower->set->features->columns[split->feature];
    const size_t also_left = split->missing_left ? column->level_count : 0;
    uint32_t *rows = grower->rows + pending->start;
    size_t left = 0;
    for (size_t i = 0; i < pending->count; i++) {
        const uint32_t row = rows[i];
        rows[left] = grower->spare_rows[i - left] = row;
        left += (size_t)((column->ranks[row] <= split->last_left_rank) | (column->ranks[row] == also_left));
    }
    memcpy(rows + left, grower->spare_rows, (pending->count - left) * sizeof *rows);
    return left;
}

static TreeNode add_leaf(const Grower *grower, const NodeRows *node)
{
    Matrix *leaves = grower->tree->leaves;
    double *values = matrix_edit_row(leaves, leaves->rows);
    /* Rounded now, so that a tree predicts the same after it is written and read. */
    for (size_t i = 0; i < leaves->columns; i++)
        values[i] = (float)(node->tally[TALLY_TARGETS + i] / node->tally[TALLY_WEIGHT]);
    return (TreeNode){.index = (uint32_t)leaves->rows++};
}

static void grow_nodes(const Grower *grower, size_t row_count)
{
    Tree *tree = grower->tree;
    g_autofree Pending *stack = g_new(Pending, row_count);
    size_t waiting = 0;
    stack[waiting++] = (Pending){.count = row_count, .right_child_of = NO_NODE};
    while (waiting > 0) {
        Pending pending = stack[--waiting];
        const size_t index = tree->node_count++;
        if (pending.right_child_of != NO_NODE)
            tree->nodes[pending.right_child_of].right = (uint32_t)index;

        const NodeRows node = {grower->rows + pending.start, pending.count, grower->tally, grower->marks,
                               (uint32_t)index + 1};
        tally_node(grower, &node);
        const Split split = may_split(grower, &node, pending.depth)
                                ? find_split(grower, &node, &pending.constant_count)
                                : (Split){.score = -1};
        if (split.score < 0) {
            tree->nodes[index] = add_leaf(grower, &node);
            continue;
        }
        tree->nodes[index] = (TreeNode){.threshold = split.threshold,
                                        .index = (uint32_t)split.feature,
                                        .missing_left = split.missing_left};
        const size_t left = partition(grower, &pending, &split), depth = pending.depth + 1;
        stack[waiting++] =
            (Pending){pending.start + left, pending.count - left, depth, pending.constant_count, index};
        stack[waiting++] = (Pending){pending.start, left, depth, pending.constant_count, NO_NODE};
    }
}

Tree *tree_grow(const TreeExamples *set, const TreeOptions *options, Random *random)
{
    const size_t outputs = set->targets->columns;
    g_autofree uint32_t *rows = g_new0(uint32_t, 2 * set->targets->rows);
    size_t row_count;
    g_autoptr(Matrix) row_tallies = tally_rows(set, rows, &row_count);
    g_assert(row_count > 0 && set->features->rows == set->targets->rows);

    g_autoptr(Splitter) splitter = splitter_new(set->features, row_tallies, options, random);
    g_autofree uint32_t *marks = g_new0(uint32_t, set->targets->rows);
    g_autofree double *tally = g_new0(double, row_tallies->columns);
    g_autofree size_t *features = g_new(size_t, set->features->column_count);
    for (size_t i = 0; i < set->features->column_count; i++)
        features[i] = i;

    const size_t most_leaves = row_count / MAX(options->min_leaf_rows, 1) + 1;
    Tree *tree = g_new0(Tree, 1);
    tree->nodes = g_new(TreeNode, 2 * most_leaves);
    tree->leaves = matrix_new(most_leaves, outputs);
    tree->leaves->rows = 0;
    const Grower grower = {set,   options,  random, splitter, row_tallies, rows, rows + row_count,
                           marks, features, tally,  tree};
    grow_nodes(&grower, row_count);
    tree->nodes = g_renew(TreeNode, tree->nodes, tree->node_count);
    tree->leaves = g_realloc(tree->leaves, sizeof(Matrix) + tree->leaves->rows * outputs * sizeof(double));
    return tree;
}
