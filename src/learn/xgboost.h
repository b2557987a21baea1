/* Gradient-boosted regression trees, grown by libxgboost (Chen and Guestrin, 2016). */
#pragma once

#include "learn/forest.h"

typedef struct {
    unsigned rounds, max_depth; /* everything else is XGBoost's default */
} XgboostOptions;

/* Boosts from 0, so targets should be centred. It runs on the calling thread alone, and checks `progress` for
 * cancelling. The trees come back as a Forest whose mean is the booster's sum: predicting and loading then
 * need no handle, which is neither for many threads nor for untrusted files. */
Forest *xgboost_grow(const Matrix *features, const Matrix *targets, const XgboostOptions *options,
                     const Progress *progress, GError **error);
