/* The ways to predict a distribution. A new one is a file that defines a Method, and a line in method.c. */
#pragma once

#include "base/bytes.h"
#include "base/progress.h"
#include "learn/library.h"
#include "learn/neighbours.h"
#include "predict/distribution/dataset.h"
#include "predict/distribution/distribution.h"

/* What a method says about one benchmark. */
typedef struct {
    Distribution distribution;
    bool approximate; /* its solver did not converge, and a simpler shape stands in */
    /* These start as NaN. What a method leaves so, its model derives from held-out errors. */
    Range ranges[PERCENTILE_COUNT]; /* each should hold the true percentile 90% of the time */
    double expected_ks, expected_ks_seconds;
    double novelty; /* above 1 if the benchmark is unlike anything that was learned */
} MethodOutput;

/* Each end of a range is learned by itself, so after a wild run they can contradict each other, or soar. */
void reconcile_ranges(MethodOutput *estimate, Use use);

typedef struct {
    size_t runs; /* how many runs predictions will start from; see `tied_to_runs` */
    guint64 seed;
    size_t threads; /* 0 for one for each CPU; the result must not depend on it */
    size_t k;       /* these two are for the nearest neighbours; 0 for PAPER_NEIGHBOURS */
    Distance distance;
} TrainOptions;

enum { PAPER_NEIGHBOURS = 15 };

typedef enum { METHOD_OWN, METHOD_PAPER, METHOD_BASELINE } MethodKind;

typedef struct Method Method;
struct Method {
    const char *name;                     /* as in --method, such as "knn+pearson" */
    const char *learner, *representation; /* a study's `model` and `representation` */
    const char *summary;                  /* a few words, marked with N_ */
    MethodKind kind;
    bool few_runs, across_systems; /* the uses that it serves */
    bool tied_to_runs;    /* it learns for TrainOptions.runs, so a study retrains it for each number */
    bool assesses_itself; /* it always gives ranges and expected KS, so training holds nothing out */
    Library *library;     /* which training needs; NULL for most */
    const void *variant;  /* for methods that share their functions */

    /* Returns the trained state, which never changes afterwards and does not refer to `dataset`. It may ask
     * whether `progress` is cancelled, but does not advance it. */
    void *(*train)(const Method *method, const Dataset *dataset, const TrainOptions *options,
                   const Progress *progress, GError **error);

    /* From at least one run, whose times may be equal or 0 and whose counters may be missing. Many threads
     * may call it at once. */
    void (*predict)(const void *state, const RunTable *runs, MethodOutput *estimate);

    /* `read` trusts nothing. It returns NULL, with the reader failed, for what makes no sense. */
    void (*write)(const void *state, GByteArray *bytes);
    void *(*read)(const Method *method, ByteReader *reader);
    void (*free)(void *state);
};

extern const Method method_quantiles;                             /* varscope's own */
extern const Method method_runs, method_normal;                   /* the baselines from a few runs */
extern const Method method_source, method_scaled, method_typical; /* and across systems */
extern const Method method_knn_histogram, method_knn_maxent, method_knn_pearson; /* Baydoun et al.'s */
extern const Method method_rf_histogram, method_rf_maxent, method_rf_pearson;
extern const Method method_xgboost_histogram, method_xgboost_maxent, method_xgboost_pearson;

/* Ends in NULL. The first is the default. */
extern const Method *const methods[];

/* In any letter case; "pearson-knn" finds "knn+pearson". The error lists those that serve `use`. */
const Method *method_find(const char *name, Use use, GError **error);

bool method_serves(const Method *method, Use use);

/* Calls `predict` and tidies its answer. If that is not finite, the runs stand in, marked `approximate`. */
void method_estimate(const Method *method, const void *state, const RunTable *runs, MethodOutput *estimate);
