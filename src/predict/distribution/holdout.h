/* Scoring a method on benchmarks that it was not trained on. */
#pragma once

#include "predict/distribution/method.h"

typedef struct {
    size_t folds;             /* 0 holds out each benchmark in turn */
    const size_t *run_counts; /* to predict from; may hold ALL_RUNS */
    size_t run_count_count;
    Draw draw;
    const Draw *draws;   /* or NULL; one for each of `run_counts`, in place of `draw` */
    size_t repeats;      /* draws for each benchmark and number of runs */
    guint64 seed;        /* every method gets the same folds and draws from one seed */
    size_t threads;      /* 0 for one for each CPU; the result does not depend on it */
    size_t trained_runs; /* see TrainOptions.runs */
} HoldoutPlan;

/* One prediction of one held-out benchmark. */
typedef struct {
    double ks, ks_seconds;
    double predicted_s[PERCENTILE_COUNT], true_s[PERCENTILE_COUNT];
    double spread_s;                /* from the predicted 5% to 95% */
    Range ranges[PERCENTILE_COUNT]; /* the method's own, or NaN */
    bool approximate;
} HoldoutTrial;

typedef struct {
    size_t example_count, run_count_count, repeats;
    HoldoutTrial trials[];
} Holdout;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Holdout, g_free)

/* Retrains for each fold. Each is a step of `progress`. */
Holdout *holdout_run(const Method *method, const Dataset *dataset, const HoldoutPlan *plan,
                     Progress *progress, GError **error);

/* Its two steps, for work that goes fold by fold. The first trains without the examples of one fold. The
 * second fills the plan's `repeats` trials of one example and, unless that is NULL, what each `predicted`. */
void *holdout_train(const Method *method, const Dataset *dataset, const size_t *fold_of, size_t fold,
                    const TrainOptions *options, const Progress *progress, GError **error);
void holdout_try(const Method *method, const void *state, const Dataset *dataset, const HoldoutPlan *plan,
                 size_t index, size_t count_index, HoldoutTrial *trials, Distribution *predicted);

/* Scores a state that is already trained, on the same draws as holdout_run. */
Holdout *holdout_score(const Method *method, const void *state, const Dataset *dataset,
                       const HoldoutPlan *plan);

/* The `repeats` trials of one example, from run_counts[count_index] runs. */
const HoldoutTrial *holdout_trials(const Holdout *holdout, size_t example, size_t count_index);

/* Over every example's repeats. */
double holdout_mean_ks(const Holdout *holdout, size_t count_index, Scale scale);

/* The median error of a percentile, likewise. */
double holdout_typical_error_percent(const Holdout *holdout, size_t count_index, Percentile percentile);
