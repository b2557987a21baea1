#include "predict/distribution/holdout.h"

#include "base/pool.h"

/* One call of holdout_run. It has a task for each fold and number of runs, but those that share a training
 * leave their work to the first of them. */
typedef struct {
    const Method *method;
    const Dataset *dataset;
    const HoldoutPlan *plan;
    Progress *progress;
    const size_t *fold_of;
    Holdout *holdout;
    GError **errors; /* one for each task */
} Work;

static Holdout *holdout_new(const Dataset *dataset, const HoldoutPlan *plan)
{
    Holdout *holdout = g_malloc0(sizeof *holdout + dataset->count * plan->run_count_count * plan->repeats *
                                                       sizeof(HoldoutTrial));
    holdout->example_count = dataset->count;
    holdout->run_count_count = plan->run_count_count;
    holdout->repeats = plan->repeats;
    return holdout;
}

static size_t first_trial(const Holdout *holdout, size_t example, size_t count_index)
{
    return (example * holdout->run_count_count + count_index) * holdout->repeats;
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

static void try_example(const Work *work, const void *state, size_t index, size_t count_index)
{
    holdout_try(work->method, state, work->dataset, work->plan, index, count_index,
                work->holdout->trials + first_trial(work->holdout, index, count_index), NULL);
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

/* The first of the plan's numbers of runs that the same training serves. */
static size_t training_for(const Method *method, const HoldoutPlan *plan, size_t count_index)
{
    size_t first = 0;
    while (method->tied_to_runs && !plan->trained_runs &&
           plan->run_counts[first] != plan->run_counts[count_index])
        first++;
    return first;
}

static void run_task(size_t task, void *data)
{
    const Work *work = data;
    const HoldoutPlan *plan = work->plan;
    const size_t fold = task / plan->run_count_count, training = task % plan->run_count_count;
    if (training_for(work->method, plan, training) != training ||
        progress_cancelled(work->progress, &work->errors[task]))
        return;

    const TrainOptions options = {
        .runs = plan->trained_runs ? *plan->trained_runs : plan->run_counts[training],
        .seed = plan->seed,
        .threads = 1,
    };
    void *state = holdout_train(work->method, work->dataset, work->fold_of, fold, &options, work->progress,
                                &work->errors[task]);
    if (!state)
        return;

    for (size_t i = 0; i < work->dataset->count; i++)
        for (size_t count_index = 0; work->fold_of[i] == fold && count_index < plan->run_count_count;
             count_index++)
            if (training_for(work->method, plan, count_index) == training)
                try_example(work, state, i, count_index);
    work->method->free(state);
    progress_advance(work->progress, 1);
}

size_t holdout_steps(const Method *method, const Dataset *dataset, const HoldoutPlan *plan)
{
    size_t folds = plan->folds;
    g_free(dataset_folds(dataset, &folds, plan->seed));
    size_t trainings = 0;
    for (size_t i = 0; i < plan->run_count_count; i++)
        trainings += training_for(method, plan, i) == i;
    return folds * trainings;
}

Holdout *holdout_run(const Method *method, const Dataset *dataset, const HoldoutPlan *plan,
                     Progress *progress, GError **error)
{
    size_t folds = plan->folds;
    g_autofree size_t *fold_of = dataset_folds(dataset, &folds, plan->seed);
    const size_t tasks = folds * plan->run_count_count;
    g_autoptr(Holdout) holdout = holdout_new(dataset, plan);
    g_autofree GError **errors = g_new0(GError *, tasks);
    pool_for_each(tasks, plan->threads, run_task,
                  &(Work){method, dataset, plan, progress, fold_of, holdout, errors});

    bool failed = false;
    for (size_t task = 0; task < tasks; task++)
        if (errors[task]) {
            g_propagate_error(failed ? NULL : error, errors[task]);
            failed = true;
        }
    return failed ? NULL : g_steal_pointer(&holdout);
}

Holdout *holdout_score(const Method *method, const void *state, const Dataset *dataset,
                       const HoldoutPlan *plan)
{
    const Work work = {
        .method = method, .dataset = dataset, .plan = plan, .holdout = holdout_new(dataset, plan)};
    for (size_t i = 0; i < dataset->count; i++)
        for (size_t count_index = 0; count_index < plan->run_count_count; count_index++)
            try_example(&work, state, i, count_index);
    return work.holdout;
}

const HoldoutTrial *holdout_trials(const Holdout *holdout, size_t example, size_t count_index)
{
    return holdout->trials + first_trial(holdout, example, count_index);
}

static double holdout_example_ks(const Holdout *holdout, size_t example, size_t count_index, Scale scale)
{
    const HoldoutTrial *trials = holdout_trials(holdout, example, count_index);
    double sum = 0;
    for (size_t i = 0; i < holdout->repeats; i++)
        sum += scale == SCALE_RELATIVE ? trials[i].ks : trials[i].ks_seconds;
    return sum / (double)holdout->repeats;
}

double holdout_mean_ks(const Holdout *holdout, size_t count_index, Scale scale)
{
    double sum = 0;
    for (size_t i = 0; i < holdout->example_count; i++)
        sum += holdout_example_ks(holdout, i, count_index, scale);
    return sum / (double)holdout->example_count;
}
