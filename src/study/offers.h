/* The studies that some data allows, for a front end that guides its user: each is loaded and checked, and
 * has the plan that `varscope study` would follow. */
#pragma once

#include "study/study.h"

typedef struct {
    const char *name, *title; /* the title is for gettext */
    bool possible, preselected;
    double cost_s; /* that it adds to the study, on one CPU */
} OfferedModel;

/* A key of the plan, and the values worth choosing from. */
typedef struct {
    const char *key;
    const char *label; /* for gettext */
    PlanNames values;
    size_t usual; /* the plan's own, which need not be one that study_plan_set takes */
} OfferedKey;

enum { OFFER_MAX_KEYS = 5 };

/* It is reference-counted and never changes, so threads may share it. */
typedef struct {
    char *label;
    char *problem; /* why it cannot be studied, or NULL; the rest is set only without one */
    StudyData data;
    StudyPlan plan;
    Study *study;     /* of every model; it is never run */
    Findings *survey; /* of that */
    GArray *models;   /* of OfferedModel; the baselines are not among them */
    OfferedKey keys[OFFER_MAX_KEYS];
    size_t key_count;
} StudyOffer;

StudyOffer *offer_ref(StudyOffer *offer);
void offer_unref(StudyOffer *offer);

/* Each returns an array of at least one. Distributions have an offer for each system, and then for pairs of
 * them. */
GPtrArray *offers_of_store(StudyKind kind, Store *store, const Progress *progress);
GPtrArray *offers_of_file(StudyKind kind, const char *path, const Progress *progress);
GPtrArray *offers_of_calibration(void);

/* The offer's plan, with the models whose bits are set in `selection` and, for each of its keys, the `chosen`
 * value. */
StudyPlan offer_plan(const StudyOffer *offer, guint32 selection, const size_t *chosen);

typedef enum {
    FOLLOW_RUNS,       /* from several numbers of runs */
    FOLLOW_IMPORTANCE, /* without each category, and with each feature shuffled */
    FOLLOW_GRID,       /* at each threshold and number of iterations that has enough data */
} FollowUp;

/* Narrows a plan to one of its models and splits, and asks a further question about that. It is analysis, for
 * a pool thread. */
void offer_follow_up(const StudyOffer *offer, StudyPlan *plan, FollowUp question, const Facets *subject);

/* How many times their `cost_s` the models take with the options of a study of those in `selection`. */
double offer_cost_factor(const StudyOffer *offer, guint32 selection, const Findings *findings);
