#include "learn/folds.h"

#include <glib.h>

size_t *folds_random(size_t rows, size_t fold_count, Random *random)
{
    size_t *folds = g_new(size_t, rows);
    random_permutation(random, folds, rows);
    for (size_t row = 0; row < rows; row++)
        folds[row] %= fold_count;
    return folds;
}

static size_t smallest(const size_t *sizes, size_t count)
{
    size_t found = 0;
    for (size_t i = 1; i < count; i++)
        if (sizes[i] < sizes[found])
            found = i;
    return found;
}

size_t *folds_by_group(const size_t *groups, size_t rows, size_t fold_count, Random *random)
{
    size_t group_count = 1;
    for (size_t row = 0; row < rows; row++)
        group_count = MAX(group_count, groups[row] + 1);
    g_autofree size_t *group_sizes = g_new0(size_t, group_count);
    for (size_t row = 0; row < rows; row++)
        group_sizes[groups[row]]++;

    g_autofree size_t *order = g_new(size_t, group_count);
    g_autofree size_t *group_folds = g_new0(size_t, group_count);
    g_autofree size_t *fold_sizes = g_new0(size_t, fold_count);
    random_permutation(random, order, group_count);
    for (size_t i = 0; i < group_count; i++) {
        const size_t fold = smallest(fold_sizes, fold_count);
        group_folds[order[i]] = fold;
        fold_sizes[fold] += group_sizes[order[i]];
    }
    size_t *folds = g_new(size_t, rows);
    for (size_t row = 0; row < rows; row++)
        folds[row] = group_folds[groups[row]];
    return folds;
}
