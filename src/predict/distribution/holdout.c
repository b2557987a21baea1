#include "predict/distribution/holdout.h"

#include "base/pool.h"

/* One call of holdout_run, which has a task for each fold. */
typedef struct {
    const Method *method;
    const Dataset *dataset;
    const HoldoutPlan *plan;
    Progress *progress;
    const size_t *fold_of;
    Holdout *holdout;
    GError **errors; /* one for each fold */
} HoldoutWork;

static Holdout *holdout_new(const Dataset *dataset, const HoldoutPlan *plan)
{
    Holdout *holdout = g_malloc0(sizeof *holdout + dataset->count * plan->run_count_count * plan->repeats *
                                                       sizeof(HoldoutTrial));
    holdout->example_count = dataset->count;
    holdout->run_count_count = plan->run_count_count;
    holdout->repeats = plan->repeats;
    return holdout;
}

static HoldoutTrial judge(const MethodOutput *estimate, const SortedSample *truth)
{
    const Distribution *predicted = &estimate->distribution;
    HoldoutTrial trial = {
        .ks = distribution_gap(predicted, truth, SCALE_RELATIVE).ks,
        .ks_seconds = distribution_gap(predicted, truth, SCALE_SECONDS).ks,
        .spread_s = distribution_spread_s(predicted),
        .approximate = estimate->approximate,
    };
    for (size_t i = 0; i < PERCENTILE_COUNT; i++) {
        trial.predicted_s[i] = predicted->quantiles_s[percentile_indexes[i]];
        trial.true_s[i] = sample_quantile(truth, distribution_level(percentile_indexes[i]));
        trial.ranges[i] = estimate->ranges[i];
    }
    return trial;
}

void holdout_try(const Method *method, const void *state, const Dataset *dataset, const HoldoutPlan *plan,
                 size_t index, size_t count_index, HoldoutTrial *trials, Distribution *predicted)
{
    const Example *example = dataset->examples[index];
    const size_t runs = plan->run_counts[count_index];
    const Draw draw = plan->draws ? plan->draws[count_index] : plan->draw;
    Random random = random_stream(plan->seed, ((guint64)(index + 1) << 32) + runs);
    MethodOutput estimate;
    for (size_t repeat = 0; repeat < plan->repeats; repeat++) {
        if (repeat > 0 && (runs == ALL_RUNS || runs >= example->runs->count)) {
            trials[repeat] = trials[0];
        } else {
            g_autoptr(RunTable) drawn = runs_draw(example->runs, runs, draw, &random);
            method_estimate(method, state, drawn, &estimate);
            trials[repeat] = judge(&estimate, example->truth);
        }
        if (predicted)
            predicted[repeat] = estimate.distribution;
    }
}

void *holdout_train(const Method *method, const Dataset *dataset, const size_t *fold_of, size_t fold,
                    const TrainOptions *options, const Progress *progress, GError **error)
{
    g_autofree bool *keep = g_new(bool, dataset->count);
    for (size_t i = 0; i < dataset->count; i++)
        keep[i] = fold_of[i] != fold;
    g_autoptr(Dataset) rest = dataset_subset(dataset, keep);
    return method->train(method, rest, options, progress, error);
}

static void try_example(const Method *method, const void *state, const Dataset *dataset,
                        const HoldoutPlan *plan, size_t index, Holdout *holdout)
{
    for (size_t i = 0; i < plan->run_count_count; i++)
        holdout_try(method, state, dataset, plan, index, i, (HoldoutTrial *)holdout_trials(holdout, index, i),
                    NULL);
}

static void run_fold(size_t fold, void *data)
{
    const HoldoutWork *work = data;
    if (progress_cancelled(work->progress, &work->errors[fold]))
        return;
    const TrainOptions options = {.runs = work->plan->trained_runs, .seed = work->plan->seed, .threads = 1};
    void *state = holdout_train(work->method, work->dataset, work->fold_of, fold, &options, work->progress,
                                &work->errors[fold]);
    if (!state)
        return;
    for (size_t i = 0; i < work->dataset->count; i++)
        if (work->fold_of[i] == fold)
            try_example(work->method, state, work->dataset, work->plan, i, work->holdout);
    work->method->free(state);
    progress_advance(work->progress, 1);
}

Holdout *holdout_run(const Method *method, const Dataset *dataset, const HoldoutPlan *plan,
                     Progress *progress, GError **error)
{
    size_t folds = plan->folds;
    g_autofree size_t *fold_of = dataset_folds(dataset, &folds, plan->seed);
    progress_expect(progress, folds);
    g_autoptr(Holdout) holdout = holdout_new(dataset, plan);
    g_autofree GError **errors = g_new0(GError *, folds);
    pool_for_each(folds, plan->threads, run_fold,
                  &(HoldoutWork){method, dataset, plan, progress, fold_of, holdout, errors});

    bool failed = false;
    for (size_t fold = 0; fold < folds; fold++)
        if (errors[fold]) {
            g_propagate_error(failed ? NULL : error, errors[fold]);
            failed = true;
        }
    return failed ? NULL : g_steal_pointer(&holdout);
}

Holdout *holdout_score(const Method *method, const void *state, const Dataset *dataset,
                       const HoldoutPlan *plan)
{
    Holdout *holdout = holdout_new(dataset, plan);
    for (size_t i = 0; i < dataset->count; i++)
        try_example(method, state, dataset, plan, i, holdout);
    return holdout;
}

const HoldoutTrial *holdout_trials(const Holdout *holdout, size_t example, size_t count_index)
{
    return holdout->trials + (example * holdout->run_count_count + count_index) * holdout->repeats;
}

double holdout_mean_ks(const Holdout *holdout, size_t count_index, Scale scale)
{
    double sum = 0;
    for (size_t i = 0; i < holdout->example_count; i++) {
        const HoldoutTrial *trials = holdout_trials(holdout, i, count_index);
        for (size_t repeat = 0; repeat < holdout->repeats; repeat++)
            sum += scale == SCALE_RELATIVE ? trials[repeat].ks : trials[repeat].ks_seconds;
    }
    return sum / (double)(holdout->example_count * holdout->repeats);
}

double holdout_typical_error_percent(const Holdout *holdout, size_t count_index, Percentile percentile)
{
    const size_t count = holdout->example_count * holdout->repeats;
    g_autofree double *errors = g_new(double, count);
    for (size_t i = 0; i < count; i++) {
        const HoldoutTrial *trial =
            holdout_trials(holdout, i / holdout->repeats, count_index) + i % holdout->repeats;
        errors[i] = 100 * fabs(trial->predicted_s[percentile] / trial->true_s[percentile] - 1);
    }
    return quantile_of(errors, count, 0.5);
}
