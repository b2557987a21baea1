/* What a study of distributions is to compare, from flags or a YAML file. doc/guide/studies.md describes the
 * keys.
 */
#pragma once

#include "predict/distribution/method.h"
#include "study/plan_keys.h"

typedef struct {
    GPtrArray *sources; /* campaigns or files, as on the command line, ending in NULL; empty for the store */
    char *from, *to;    /* systems, or NULL */
    GPtrArray *models;  /* each a method, a model, a representation or "paper"; empty for all */
    GArray *run_counts; /* of size_t, to predict from; empty for the usual number */
    GArray *draws;      /* of size_t, each a Draw */
    size_t folds;       /* 0 holds out each benchmark in turn */
    size_t repeats;     /* draws for each benchmark and number of runs */
    guint64 seed;
    size_t threads; /* 0: one for each CPU */
} DistributionPlan;

/* With the defaults. */
DistributionPlan *distribution_plan_new(void);
void distribution_plan_free(DistributionPlan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DistributionPlan, distribution_plan_free)

extern const PlanKey distribution_keys[];

/* The plan's Method elements, and the baselines. This also checks that its numbers of runs suit its use. */
GPtrArray *distribution_plan_methods(const DistributionPlan *plan, GError **error);
