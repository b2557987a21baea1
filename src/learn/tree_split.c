/* A node's rows are tallied by rank, and a bitmap of the ranks in use gives them back in order, so nothing is
 * sorted. Rows of the column's commonest rank are not visited: their tally is what is left of the node's.
 * That skips most of a table of counts, which is largely zeros. */
#include "learn/tree_split.h"

#include <string.h>

/* The search is compiled twice, so that the loops over a tally unroll for the usual single output. */
#define SPECIALISED static inline __attribute__((always_inline))

enum { WORD_BITS = 64, SINGLE_OUTPUT_WIDTH = TALLY_TARGETS + 1 };

struct Splitter {
    const RankedMatrix *features;
    const Matrix *row_tallies;
    SplitRule rule;
    double min_leaf_rows;
    Random *random;
    uint32_t *picked;    /* rows of the node */
    double *bins;        /* a tally for each rank; all zero between searches */
    uint64_t *bitmap;    /* the ranks in use; all zero between searches */
    uint16_t *used;      /* the same, as an ascending list */
    double *left, *none; /* tallies; `none` stays zero */
};

Splitter *splitter_new(const RankedMatrix *features, const Matrix *row_tallies, const TreeOptions *options,
                       Random *random)
{
    size_t ranks = 1;
    for (size_t i = 0; i < features->column_count; i++)
        ranks = MAX(ranks, features->columns[i].level_count + 1);
    const size_t width = row_tallies->columns;
    Splitter *splitter = g_new(Splitter, 1);
    *splitter = (Splitter){
        .features = features,
        .row_tallies = row_tallies,
        .rule = options->rule,
        .min_leaf_rows = (double)MAX(options->min_leaf_rows, 1),
        .random = random,
        .picked = g_new(uint32_t, features->rows),
        .bins = g_new0(double, (options->rule == SPLIT_BEST ? ranks : 1) * width),
        .bitmap = g_new0(uint64_t, ranks / WORD_BITS + 1),
        .used = g_new(uint16_t, ranks),
        .left = g_new(double, width),
        .none = g_new0(double, width),
    };
    return splitter;
}

void splitter_free(Splitter *splitter)
{
    g_free(splitter->picked);
    g_free(splitter->bins);
    g_free(splitter->bitmap);
    g_free(splitter->used);
    g_free(splitter->left);
    g_free(splitter->none);
    g_free(splitter);
}

SPECIALISED void tally_add(double *restrict sum, const double *restrict more, size_t width)
{
    /* Pairs become vector instructions even at -O2. */
    for (size_t i = 0; i + 1 < width; i += 2) {
        sum[i] += more[i];
        sum[i + 1] += more[i + 1];
    }
    if (width % 2)
        sum[width - 1] += more[width - 1];
}

/* The squared error is the targets' sum of squares less this. The left child is `left` and `extra` together.
 */
SPECIALISED double score_children(const Splitter *splitter, const double *all, const double *left,
                                  const double *extra, size_t width)
{
    const double rows = left[TALLY_ROWS] + extra[TALLY_ROWS];
    const double left_weight = left[TALLY_WEIGHT] + extra[TALLY_WEIGHT];
    const double right_weight = all[TALLY_WEIGHT] - left_weight;
    if (rows < splitter->min_leaf_rows || all[TALLY_ROWS] - rows < splitter->min_leaf_rows)
        return -1;
    if (left_weight <= 0 || right_weight <= 0) /* a tiny weight was lost in rounding */
        return 0;
    double left_squares = 0, right_squares = 0;
    for (size_t i = TALLY_TARGETS; i < width; i++) {
        const double sum = left[i] + extra[i];
        left_squares += sum * sum;
        right_squares += (all[i] - sum) * (all[i] - sum);
    }
    return (left_squares * right_weight + right_squares * left_weight) / (left_weight * right_weight);
}

/* Scores `left` against the rest, with the missing values on each side in turn. If that beats `best`, sets
 * its score and side and returns true. */
SPECIALISED bool improves(const Splitter *splitter, const double *all, const double *left,
                          const double *missing, size_t width, Split *best)
{
    const bool any_missing = missing[TALLY_ROWS] > 0;
    const double if_right = score_children(splitter, all, left, splitter->none, width);
    const double if_left = any_missing ? score_children(splitter, all, left, missing, width) : -1;
    if (MAX(if_left, if_right) <= best->score)
        return false;
    best->score = MAX(if_left, if_right);
    best->missing_left = any_missing ? if_left > if_right : 2 * left[TALLY_WEIGHT] > all[TALLY_WEIGHT];
    return true;
}

static void mark_rank(uint64_t *bitmap, size_t rank)
{
    bitmap[rank / WORD_BITS] |= UINT64_C(1) << rank % WORD_BITS;
}

/* Lists the node's rows that do not have the commonest rank, by going through the shorter of the two lists.
 */
static size_t pick_rare_rows(const NodeRows *node, const RankedColumn *column, uint32_t *restrict picked)
{
    size_t count = 0;
    if (column->rare_count < node->count) {
        for (size_t i = 0; i < column->rare_count; i++) {
            picked[count] = column->rare_rows[i];
            count += node->marks[column->rare_rows[i]] == node->mark;
        }
        return count;
    }
    for (size_t i = 0; i < node->count; i++) {
        picked[count] = node->rows[i];
        count += column->ranks[node->rows[i]] != column->commonest;
    }
    return count;
}

/* Fills `bins` and `used`, and returns how many ranks are in use. */
SPECIALISED size_t fill_bins(Splitter *splitter, const NodeRows *node, const RankedColumn *column,
                             size_t width)
{
    const uint16_t *ranks = column->ranks, commonest = column->commonest;
    const uint32_t *picked = splitter->picked;
    const size_t count = pick_rare_rows(node, column, splitter->picked);
    if (count == 0)
        return 0;

    for (size_t i = 0; i < count; i++) {
        const size_t rank = ranks[picked[i]];
        tally_add(splitter->bins + rank * width, splitter->row_tallies->values + picked[i] * width, width);
        mark_rank(splitter->bitmap, rank);
    }
    if (count < node->count)
        mark_rank(splitter->bitmap, commonest);

    size_t used = 0;
    for (size_t word = 0; word <= column->level_count / WORD_BITS; word++) {
        for (uint64_t bits = splitter->bitmap[word]; bits; bits &= bits - 1)
            splitter->used[used++] = (uint16_t)(word * WORD_BITS + (size_t)__builtin_ctzll(bits));
        splitter->bitmap[word] = 0;
    }
    if (count < node->count) {
        double *others = memset(splitter->left, 0, width * sizeof(double));
        for (size_t i = 0; i < used; i++)
            tally_add(others, splitter->bins + splitter->used[i] * width, width);
        for (size_t i = 0; i < width; i++)
            splitter->bins[commonest * width + i] = node->tally[i] - others[i];
    }
    return used;
}

/* A point `share` of the way from one rank's level to a higher one's, but always below the higher. If that is
 * the missing rank, the split is between all values and none. */
static float threshold_between(const RankedColumn *column, size_t low_rank, size_t high_rank, double share)
{
    if (high_rank == column->level_count)
        return INFINITY;
    const float low = column->levels[low_rank], high = column->levels[high_rank];
    const float threshold = (float)(low + share * ((double)high - low));
    return threshold < high ? threshold : low;
}

SPECIALISED bool try_every_threshold(Splitter *splitter, const NodeRows *node, size_t feature, size_t width,
                                     Split *best)
{
    const RankedColumn *column = &splitter->features->columns[feature];
    const size_t used = fill_bins(splitter, node, column, width);
    if (used == 0)
        return false;
    const double *missing = splitter->bins + column->level_count * width;
    double *left = memset(splitter->left, 0, width * sizeof(double));
    size_t chosen = used;
    for (size_t i = 0; i + 1 < used; i++) {
        double *bin = splitter->bins + splitter->used[i] * width;
        tally_add(left, bin, width);
        memset(bin, 0, width * sizeof(double));
        if (improves(splitter, node->tally, left, missing, width, best))
            chosen = i;
    }
    memset(splitter->bins + splitter->used[used - 1] * width, 0, width * sizeof(double));
    if (chosen < used) {
        best->feature = feature;
        best->last_left_rank = splitter->used[chosen];
        best->threshold = threshold_between(column, splitter->used[chosen], splitter->used[chosen + 1], 0.5);
    }
    return used > 1;
}

/* The highest rank from `low` to `high` whose level is at most the threshold. */
static size_t last_rank_within(const RankedColumn *column, size_t low, size_t high, float threshold)
{
    while (low < high) {
        const size_t middle = (low + high + 1) / 2;
        if (column->levels[middle] <= threshold)
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}

/* Tallies the node's rows whose rank is from `low` to `high`. */
static void tally_ranks(const Splitter *splitter, const NodeRows *node, const uint16_t *ranks, size_t low,
                        size_t high, double *tally)
{
    size_t count = 0;
    for (size_t i = 0; i < node->count; i++) {
        const uint32_t row = node->rows[i];
        splitter->picked[count] = row;
        count += ranks[row] - low <= high - low;
    }
    const size_t width = splitter->row_tallies->columns;
    memset(tally, 0, width * sizeof(double));
    for (size_t i = 0; i < count; i++)
        tally_add(tally, matrix_row(splitter->row_tallies, splitter->picked[i]), width);
}

static bool try_random_threshold(Splitter *splitter, const NodeRows *node, size_t feature, Split *best)
{
    const RankedColumn *column = &splitter->features->columns[feature];
    const size_t missing_rank = column->level_count;
    size_t low = missing_rank, high = 0, missing_rows = 0;
    for (size_t i = 0; i < node->count; i++) {
        const size_t rank = column->ranks[node->rows[i]];
        missing_rows += rank == missing_rank;
        low = MIN(low, rank);
        high = MAX(high, rank == missing_rank ? 0 : rank);
    }
    if (low == missing_rank || (low == high && missing_rows == 0))
        return false;

    const float threshold =
        threshold_between(column, low, low < high ? high : missing_rank, random_uniform(splitter->random));
    const size_t last_left_rank = last_rank_within(column, low, high, threshold);
    tally_ranks(splitter, node, column->ranks, low, last_left_rank, splitter->left);
    if (missing_rows > 0)
        tally_ranks(splitter, node, column->ranks, missing_rank, missing_rank, splitter->bins);
    const double *missing = missing_rows > 0 ? splitter->bins : splitter->none;
    if (improves(splitter, node->tally, splitter->left, missing, splitter->row_tallies->columns, best)) {
        best->feature = feature;
        best->last_left_rank = last_left_rank;
        best->threshold = threshold;
    }
    return true;
}

bool splitter_try(Splitter *splitter, const NodeRows *node, size_t feature, Split *best)
{
    if (splitter->rule == SPLIT_RANDOM)
        return try_random_threshold(splitter, node, feature, best);
    const size_t width = splitter->row_tallies->columns;
    return width == SINGLE_OUTPUT_WIDTH
               ? try_every_threshold(splitter, node, feature, SINGLE_OUTPUT_WIDTH, best)
               : try_every_threshold(splitter, node, feature, width, best);
}
