#include "study/distribution_job.h"

#include "predict/distribution/holdout.h"
#include "predict/distribution/model.h"

#include <string.h>

/* Raise this whenever a change to a method changes a fold's results, so that kept ones are not used. */
enum { REVISION = 1 };

/* A fold's values are an Outcome for each result and held-out benchmark. Where a result keeps examples, a
 * Distribution follows each. */
typedef struct {
    double ks, ks_seconds;                             /* means over the draws */
    double approximate, ranges_held[PERCENTILE_COUNT]; /* numbers of draws */
} Outcome;

typedef struct {
    Draw draw;
    size_t runs, place;
    Outcome *outcomes;     /* for each example */
    Distribution *typical; /* likewise, or NULL */
} Column;

struct DistributionJob {
    const Dataset *dataset;
    const Method *method;
    char *digest;
    size_t folds, folds_done, repeats;
    guint64 seed;
    size_t *fold_of; /* each example's */
    bool *scored;    /* likewise */
    GArray *columns;
};

static void clear_column(void *data)
{
    Column *column = data;
    g_free(column->outcomes);
    g_free(column->typical);
}

static const Column *column_at(const DistributionJob *job, size_t index)
{
    return &g_array_index(job->columns, Column, index);
}

DistributionJob *distribution_job_new(const DistributionPlan *plan, const Dataset *dataset,
                                      const char *digest, const Method *method)
{
    DistributionJob *job = g_new(DistributionJob, 1);
    *job = (DistributionJob){.dataset = dataset,
                             .method = method,
                             .digest = g_strdup(digest),
                             .folds = plan->folds,
                             .repeats = plan->repeats,
                             .seed = plan->seed,
                             .scored = g_new0(bool, dataset->count),
                             .columns = g_array_new(FALSE, FALSE, sizeof(Column))};
    job->fold_of = dataset_folds(dataset, &job->folds, plan->seed);
    g_array_set_clear_func(job->columns, clear_column);
    return job;
}

static void free_job(void *data)
{
    DistributionJob *job = data;
    g_array_unref(job->columns);
    g_free(job->digest);
    g_free(job->fold_of);
    g_free(job->scored);
    g_free(job);
}

void distribution_job_add_result(DistributionJob *job, Draw draw, size_t runs, size_t place)
{
    const size_t count = job->dataset->count;
    const bool usual = draw == DRAW_RANDOM && runs == model_usual_runs(job->dataset->use);
    const Column column = {draw, runs, place, g_new(Outcome, count),
                           usual ? g_new(Distribution, count) : NULL};
    g_array_append_val(job->columns, column);
}

void distribution_job_submit(DistributionJob *job, FoldRunner *runner)
{
    size_t predictions = 0;
    for (size_t i = 0; i < job->columns->len; i++)
        predictions += column_at(job, i)->runs == ALL_RUNS ? 1 : job->repeats;
    fold_runner_add(runner, job, job->folds,
                    distribution_fold_seconds(job->method, job->dataset, job->folds, predictions));
}

static char *describe_job(const void *data)
{
    const DistributionJob *job = data;
    GString *text = g_string_new(NULL);
    g_string_printf(text, "distribution method=%s folds=%zu repeats=%zu seed=%" G_GUINT64_FORMAT,
                    job->method->name, job->folds, job->repeats, job->seed);
    for (size_t i = 0; i < job->columns->len; i++)
        g_string_append_printf(text, " %s=%zu", draw_names[column_at(job, i)->draw], column_at(job, i)->runs);
    return g_string_free(text, FALSE);
}

static char *key_of_job(const void *data)
{
    g_autofree char *description = describe_job(data);
    g_autofree char *everything = g_strdup_printf("%s %d %s %s", PACKAGE_VERSION, REVISION,
                                                  ((const DistributionJob *)data)->digest, description);
    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, everything, -1);
}

static Outcome sum_up(const HoldoutTrial *trials, size_t count)
{
    Outcome outcome = {0};
    for (const HoldoutTrial *trial = trials; trial < trials + count; trial++) {
        outcome.ks += trial->ks;
        outcome.ks_seconds += trial->ks_seconds;
        outcome.approximate += trial->approximate;
        for (size_t i = 0; i < PERCENTILE_COUNT; i++)
            outcome.ranges_held[i] +=
                trial->ranges[i].low_s <= trial->true_s[i] && trial->true_s[i] <= trial->ranges[i].high_s;
    }
    outcome.ks /= (double)count;
    outcome.ks_seconds /= (double)count;
    return outcome;
}

static void try_example(const DistributionJob *job, const void *state, const Column *column, size_t example,
                        GArray *values)
{
    const HoldoutPlan plan = {.run_counts = &column->runs,
                              .run_count_count = 1,
                              .draw = column->draw,
                              .repeats = job->repeats,
                              .seed = job->seed};
    g_autofree HoldoutTrial *trials = g_new(HoldoutTrial, job->repeats);
    g_autofree Distribution *predicted = g_new(Distribution, job->repeats);
    holdout_try(job->method, state, job->dataset, &plan, example, 0, trials, predicted);
    const Outcome outcome = sum_up(trials, job->repeats);
    g_array_append_vals(values, &outcome, sizeof outcome / sizeof(double));
    size_t typical = 0;
    for (size_t i = 1; i < job->repeats; i++)
        if (fabs(trials[i].ks - outcome.ks) < fabs(trials[typical].ks - outcome.ks))
            typical = i;
    if (column->typical)
        g_array_append_vals(values, &predicted[typical], sizeof *predicted / sizeof(double));
}

static double *compute_fold(const void *data, size_t number, const Progress *progress, size_t *count,
                            GError **error)
{
    const DistributionJob *job = data;
    const TrainOptions options = {.runs = column_at(job, 0)->runs, .seed = job->seed, .threads = 1};
    void *state = holdout_train(job->method, job->dataset, job->fold_of, number, &options, progress, error);
    if (!state)
        return NULL;
    GArray *values = g_array_new(FALSE, FALSE, sizeof(double));
    for (size_t example = 0; example < job->dataset->count && !progress_cancelled(progress, NULL); example++)
        for (size_t i = 0; job->fold_of[example] == number && i < job->columns->len; i++)
            try_example(job, state, column_at(job, i), example, values);
    job->method->free(state);
    *count = values->len;
    return (double *)g_array_free(values, FALSE);
}

static size_t fold_bytes(const DistributionJob *job, size_t number)
{
    size_t each = 0, examples = 0;
    for (size_t i = 0; i < job->columns->len; i++)
        each += sizeof(Outcome) + (column_at(job, i)->typical ? sizeof(Distribution) : 0);
    for (size_t example = 0; example < job->dataset->count; example++)
        examples += job->fold_of[example] == number;
    return examples * each;
}

static const double *take(const double *values, void *into, size_t size)
{
    memcpy(into, values, size);
    return values + size / sizeof(double);
}

static bool record_fold(void *data, size_t number, const double *values, size_t count)
{
    DistributionJob *job = data;
    if (count * sizeof(double) != fold_bytes(job, number))
        return false;
    for (size_t example = 0; example < job->dataset->count; example++) {
        for (size_t i = 0; job->fold_of[example] == number && i < job->columns->len; i++) {
            const Column *column = column_at(job, i);
            values = take(values, &column->outcomes[example], sizeof(Outcome));
            if (column->typical)
                values = take(values, &column->typical[example], sizeof(Distribution));
            job->scored[example] = true;
        }
    }
    job->folds_done++;
    return true;
}

const FoldJobType distribution_job_type = {compute_fold, record_fold, describe_job, key_of_job, free_job};

static DistributionResult *result_of(const DistributionJob *job, const Column *column)
{
    const Dataset *dataset = job->dataset;
    DistributionResult *result = g_malloc(sizeof *result + dataset->count * sizeof(BenchmarkScore));
    *result = (DistributionResult){.dataset = dataset,
                                   .method = job->method,
                                   .draw = column->draw,
                                   .runs = column->runs,
                                   .folds = job->folds,
                                   .folds_done = job->folds_done};
    size_t scored = 0;
    for (size_t i = 0; i < dataset->count; i++) {
        result->benchmarks[i] = (BenchmarkScore){dataset->examples[i]->name, NAN, NAN, NULL};
        if (!job->scored[i])
            continue;
        const Outcome *outcome = &column->outcomes[i];
        result->benchmarks[i] = (BenchmarkScore){dataset->examples[i]->name, outcome->ks, outcome->ks_seconds,
                                                 column->typical ? &column->typical[i] : NULL};
        result->ks += outcome->ks;
        result->ks_seconds += outcome->ks_seconds;
        result->approximate_trials += (size_t)outcome->approximate;
        for (size_t j = 0; j < PERCENTILE_COUNT; j++)
            result->ranges_held[j] += outcome->ranges_held[j];
        scored++;
    }
    result->trials = scored * job->repeats;
    result->ks = scored ? result->ks / (double)scored : NAN;
    result->ks_seconds = scored ? result->ks_seconds / (double)scored : NAN;
    for (size_t j = 0; j < PERCENTILE_COUNT; j++)
        result->ranges_held[j] =
            scored && job->method->assesses_itself ? result->ranges_held[j] / (double)result->trials : NAN;
    return result;
}

void distribution_job_snapshot(const void *data, void *results)
{
    const DistributionJob *job = data;
    for (size_t i = 0; i < job->columns->len; i++)
        ((DistributionResult **)results)[column_at(job, i)->place] = result_of(job, column_at(job, i));
}
