/* A trained method, with what it learned from and how well it did. It is reference-counted and never changes,
 * so threads may share it. */
#pragma once

#include "predict/distribution/assessment.h"
#include "predict/distribution/catalogue.h"

typedef struct {
    char *name; /* where it came from: "default", "calibrated:lab3", a file's path ... */
    const Method *method;
    Use use;
    char *from, *to;        /* as in Dataset */
    size_t benchmark_count; /* that it learned from */
    size_t trained_runs;    /* the number of runs that it is tied to, or ALL_RUNS */
    double typical_ratio; /* of its dataset, for a baseline across systems; NaN if it was read from a file */
    void *state;          /* the method's */
    Assessment *assessment; /* NULL if the method assesses itself */
    Catalogue *catalogue;
} Model;

/* The number of runs at which the paper reports its errors. */
enum { MODEL_USUAL_RUNS = 10 };

Model *model_train(const char *name, const Method *method, const Dataset *dataset,
                   const TrainOptions *options, Progress *progress, GError **error);

/* What to put in TrainOptions.runs unless the user says otherwise. */
size_t model_usual_runs(Use use);

Model *model_ref(Model *model);
void model_unref(Model *model);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Model, model_unref)

/* doc/guide/prediction.md gives the format. What is damaged or newer is refused by name. */
GBytes *model_to_bytes(const Model *model);
Model *model_from_bytes(GBytes *bytes, const char *name, GError **error);

/* Whether the folder can be written, and the file is new, empty or a model: a slip must not cost a file of
 * runs. */
bool model_check_destination(const char *path, GError **error);

/* Replaces the file all at once or not at all. */
bool model_save(const Model *model, const char *path, GError **error);

/* `name` is what the model will be called; errors name `path`. */
Model *model_load(const char *path, const char *name, GError **error);
