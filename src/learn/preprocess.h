/* One fold's examples, made ready for a classifier as in Laaber, Basmaci and Salza (2021), section 4.5.5.
 * Every step is fitted to the training rows alone. */
#pragma once

#include "learn/classifier.h"

/* What follows the variance filter and standardisation, which are always on. The values are bits. */
typedef enum {
    PREPROCESS_NONE,
    PREPROCESS_AUTOSPEARMAN,
    PREPROCESS_SMOTE,
    PREPROCESS_BOTH,
    PREPROCESS_COUNT,
} Preprocessing;

/* As in flags and JSON, by Preprocessing, and ending in NULL. */
extern const char *const preprocess_names[PREPROCESS_COUNT + 1];

typedef struct {
    const Matrix *features; /* with no missing values */
    const bool *labels;
    const bool *held_out;       /* for each row; the others hold both classes */
    const bool *unused_columns; /* or NULL */
} FoldRows;

typedef struct {
    Matrix *training, *test; /* with no columns if no feature varies */
    bool *training_labels;
    size_t *columns; /* where each of their columns came from */
} PreparedFold;

PreparedFold *preprocess_fold(const FoldRows *split, Preprocessing steps, uint64_t seed);
void prepared_fold_free(PreparedFold *fold);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PreparedFold, prepared_fold_free)
