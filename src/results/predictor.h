/* Predictions for a selection or the whole store, each benchmark by the model that suits its system. */
#pragma once

#include "results/prediction.h"
#include "results/selection.h"

typedef struct {
    const char *name;      /* as for selection_find, but a campaign comes first; NULL for every campaign */
    const char *from, *to; /* NULL for every system; NULL for each benchmark's own */
    const Method *method;  /* NULL for the default */
    Model *model;          /* NULL to choose one for each system */
    size_t runs;           /* the first so many, or ALL_RUNS */
    guint64 seed;
    bool with_trail;
} PredictionRequest;

typedef struct {
    Store *store; /* that has the models, and the runs to train those for a pair of systems */
    PredictionRequest request;
    Selection *selection; /* NULL without a name */
    GPtrArray *campaigns; /* to predict, oldest first */
    GHashTable *models;   /* by fold and system; NULL for one that has nothing in common with `to` */
    GPtrArray *notices;   /* of sentences, about what was left out */
    size_t count;         /* of the predictions so far */
} Predictor;

Predictor *predictor_new(Store *store, const PredictionRequest *request, GError **error);
void predictor_free(Predictor *predictor);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Predictor, predictor_free)

/* Predicts the series of one of its campaigns, by system, and one at a time. The visitor frees each. */
typedef void (*PredictionVisitor)(Prediction *prediction, void *data);
bool predictor_visit(Predictor *predictor, const Campaign *campaign, PredictionVisitor visit, void *data,
                     Progress *progress, GError **error);

/* Fails, with the cause, if no campaign has given a prediction. */
bool predictor_check_any(const Predictor *predictor, GError **error);
