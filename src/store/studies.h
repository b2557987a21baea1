/* The finished folds of studies, kept so that none is computed twice. */
#pragma once

#include "store/store.h"

/* The id of one configuration of a study, which is added if it is new; 0 on an error. `key` stands for all
 * that its results depend on, the data included. `description` is for people who look into the store. */
StoreId store_study(Store *store, const char *key, const char *description, GError **error);

/* What `values` mean is the study's business. A fold that is there already is replaced. */
bool store_add_fold(Store *store, StoreId study, size_t number, const double *values, size_t count,
                    GError **error);

/* Calls `visit` on each fold, in the order of their numbers. */
typedef void (*FoldVisitor)(size_t number, const double *values, size_t count, void *data);
bool store_each_fold(Store *store, StoreId study, FoldVisitor visit, void *data, GError **error);

bool store_drop_folds(Store *store, StoreId study, GError **error);
