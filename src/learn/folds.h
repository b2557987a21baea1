/* Rows dealt into folds for cross-validation. Each function returns every row's fold; free it with g_free. */
#pragma once

#include "base/random.h"

/* Shuffled and not stratified. Sizes differ by at most one. */
size_t *folds_random(size_t rows, size_t fold_count, Random *random);

/* Keeps each group's rows together. Groups, numbered from 0, go in random order to the fold that has the
 * fewest rows so far, so no fold is empty if there are at least as many groups. */
size_t *folds_by_group(const size_t *groups, size_t rows, size_t fold_count, Random *random);
