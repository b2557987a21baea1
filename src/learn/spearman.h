/* AutoSpearman (Jiarpakdee, Tantithamthavorn and Treude, 2018): a choice of features that do not repeat each
 * other. */
#pragma once

#include "learn/matrix.h"

#include <stdbool.h>

/* Spearman's correlation between every two columns, which must all vary. Ties share their mean rank. */
Matrix *spearman_matrix(const Matrix *features);

/* Sets `kept` for each column. Of the pair with the strongest correlation above 0.7, the one that correlates
 * more with the other columns goes, until there is no such pair. Then the column with the greatest variance
 * inflation factor above 5, taken from the same matrix, goes until there is none. */
void spearman_select(const Matrix *features, bool *kept);
