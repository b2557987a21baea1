/* What a study is to compare, from flags, a YAML file or the dashboard. doc/guide/studies.md describes the
 * keys. */
#pragma once

#include "base/yaml.h"
#include "predict/distribution/method.h"
#include "study/candidates.h"

typedef enum { STUDY_DISTRIBUTION, STUDY_STABILITY, STUDY_KINDS } StudyKind;
typedef enum { FOLDS_RANDOM, FOLDS_BY_PROJECT } FoldSplit;

/* As in flags and JSON, by FoldSplit, and ending in NULL. */
extern const char *const fold_split_names[];

enum { PLAN_MAX_ITEMS = 100 };

/* Numbers, or the values of an enum, each once. */
typedef struct {
    size_t count;
    double at[PLAN_MAX_ITEMS];
} PlanValues;

/* Interned, and ending in NULL. */
typedef struct {
    size_t count;
    const char *at[PLAN_MAX_ITEMS + 1];
} PlanNames;

/* It owns nothing, so it is copied by assignment. Its texts are interned. */
typedef struct {
    StudyKind kind;
    PlanNames data; /* "file:PATH" or "campaign:NAME"; empty for the store */
    size_t folds;   /* 0: one for each benchmark of a distribution; for stability, as the data allows */
    size_t repeats; /* draws for each benchmark; for stability, rounds of cross-validation */
    size_t threads; /* 0: one for each CPU */
    guint64 seed;
    const char *runs_file; /* for stability: the times of the tables' benchmarks, or NULL */

    /* The parts of a study may differ in the rest. */
    PlanNames models; /* as they were written: models, and groups of them */

    /* For distributions. */
    const char *from, *to; /* systems, or NULL */
    PlanValues run_counts; /* to predict from; empty for the usual number */
    PlanValues draws;
    PlanValues ks, distances; /* of the nearest neighbours */

    /* For stability. */
    PlanValues measures, thresholds, preprocessings;
    PlanValues iterations; /* empty for every table of the files, or the store's longest with enough data */
    PlanValues splits;     /* empty for both, where there are enough projects */
    bool importance;
    size_t shuffles; /* of each feature in each fold; 0 ranks the categories alone */
} StudyPlan;

/* With the defaults. */
StudyPlan study_plan(StudyKind kind);

typedef struct PlanKey PlanKey;
struct PlanKey {
    const char *name;
    StudyKind kind;           /* STUDY_KINDS for both */
    const char *help, *value; /* of its flag, marked with N_; NULL if it has none of this form */
    /* The rest is private. */
    bool (*read)(const PlanKey *key, StudyPlan *plan, const YamlNode *node, GError **error);
    size_t offset;
    size_t most_items; /* of a list, for which `read` adds one item; 0 for a single value */
    size_t lowest, highest;
    const char *const *words;
};

/* Ends in one with a NULL name. */
extern const PlanKey plan_keys[];

static inline bool plan_key_applies(const PlanKey *key, StudyKind kind)
{
    return key->kind == kind || key->kind == STUDY_KINDS;
}

/* Replaces what a map has keys for. `other_keys` are the caller's to read, and end in NULL; without any it is
 * a part of a study. */
bool study_plan_read(StudyPlan *plan, const YamlNode *map, YamlTree *tree, const char *const *other_keys,
                     GError **error);

/* Replaces one of the keys, such as "models" with "rf,lr". An error names the key's flag. */
bool study_plan_set(StudyPlan *plan, const char *key, const char *text, GError **error);

/* The Method elements that the plan means, and the baselines, in the order of `methods`. */
GPtrArray *study_plan_methods(const StudyPlan *plan, GError **error);

/* The Candidate elements that it names one by one or, with `grouped`, through a group such as "quick". */
GPtrArray *study_plan_candidates(const StudyPlan *plan, bool grouped);

/* Why a group such as "all" lacks some of its models, or NULL. The caller frees it. */
char *study_plan_missing_library(const StudyPlan *plan);
