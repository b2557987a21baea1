/* Which model to use for a system, or for a pair of systems. */
#pragma once

#include "predict/distribution/model.h"

typedef struct {
    const char *system;   /* that the runs were taken on */
    const char *to;       /* the system to predict for; NULL for the same one */
    const Method *method; /* NULL for the default */
    guint64 seed;
} ModelRequest;

/* The store's default comes first, if a study has made one. Else, for one system: its calibrated model if the
 * store has one, else the one that ships. Another method than theirs is trained now, on the system's
 * calibration or else on the calibration runs that ship. For a pair of systems a model is trained now, on the
 * benchmarks that both have in the store. Loading takes milliseconds and training seconds, so keep the
 * result. Errors say what to do. */
Model *choice_model(Store *store, const ModelRequest *request, Progress *progress, GError **error);

/* A model for a pair of systems has learned from the very benchmarks that both have, so each of those is
 * predicted by a model without its fold. This gives that fold, from 1, or 0 where `whole` itself will do. */
enum { CHOICE_FOLDS = 5 };
size_t choice_fold(const Model *whole, const char *benchmark);

/* Trains `whole` again without a fold. If the store lacks the runs for that, it gives `whole`. */
Model *choice_hold_out(Store *store, Model *whole, size_t fold, guint64 seed, Progress *progress,
                       GError **error);

/* The model that ships. */
Model *choice_default_model(GError **error);

/* Makes `model` the store's default for the pair of systems or, without `to`, for predicting from a few runs
 * on any system. NULL undoes that. */
bool choice_make_default(Store *store, const char *from, const char *to, const Model *model, GError **error);

/* A campaign's benchmarks on `system` (NULL for all), or with `to` those that both have. */
Dataset *calibration_dataset(Store *store, StoreId campaign, const char *system, const char *to,
                             GError **error);

/* The calibration runs that ship. */
Dataset *choice_bundled_dataset(GError **error);
