/* Data that a study could be made of, loaded and checked, with the models that it allows. */
#pragma once

#include "study/distribution.h"
#include "study/stability_plan.h"
#include "ui/core/queries.h"

typedef enum { TOPIC_DISTRIBUTION, TOPIC_STABILITY, TOPIC_COUNT } Topic;

typedef struct {
    const char *name, *title; /* the title is for gettext */
    bool possible, preselected;
    double seconds; /* that it adds to a study, roughly */
} Entrant;

/* It is reference-counted and never changes, so threads may share it. */
typedef struct {
    Topic topic;
    char *label;
    char *problem; /* why it cannot be studied, or NULL; the rest is set only without one */
    char *size;    /* in a few words */
    GPtrArray *cautions;
    GArray *entrants; /* the baselines are not among them */
    size_t folds;
    Dataset *dataset; /* for TOPIC_DISTRIBUTION; the rest is for TOPIC_STABILITY */
    StabilityData *data;
    size_t iterations;
    size_t threshold; /* the usual one or else one that the data allows, in material_thresholds */
    bool by_project;  /* it has enough projects for folds by project */
} Material;

Material *material_ref(Material *material);
void material_unref(Material *material);

/* The paper's, in percent. */
enum { MATERIAL_THRESHOLDS = 4 };
extern const double material_thresholds[MATERIAL_THRESHOLDS];

/* Each answers with an array of Material. Question.option is a Topic, and names[0] is the file's path. */
extern const QueryType store_material_query, bundled_material_query, file_material_query;

/* Plans that suit the material. `models` is a list as for --models. */
DistributionPlan *material_distribution_plan(const Material *material, const char *models);
StabilityPlan *material_stability_plan(const Material *material, const char *models,
                                       double threshold_percent);
