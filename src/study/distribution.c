/* The jobs of a study of distributions. A fold's values are, for each held-out benchmark and each result, a
 * row of scores and the typical prediction. */
#include "base/error.h"
#include "predict/distribution/holdout.h"
#include "predict/distribution/model.h"
#include "study/job.h"

enum { PREDICTION_VALUES = sizeof(Distribution) / sizeof(double) };

typedef struct {
    StudyJob job;
    size_t *fold_of; /* each benchmark's */
} DistributionJob;

static StudyResult *result_at(const StudyJob *job, size_t index)
{
    return &g_array_index(job->results, StudyResult, index);
}

static void try_benchmark(const StudyJob *job, const void *state, const StudyResult *result, size_t benchmark,
                          GArray *values)
{
    const HoldoutPlan plan = {.run_counts = &result->training.runs,
                              .run_count_count = 1,
                              .draw = result->draw,
                              .repeats = job->repeats,
                              .seed = job->seed};
    g_autofree HoldoutTrial *trials = g_new(HoldoutTrial, job->repeats);
    g_autofree Distribution *predicted = g_new(Distribution, job->repeats);
    holdout_try(result->method, state, result->dataset, &plan, benchmark, 0, trials, predicted);
    double scores[KS_COLUMNS] = {0};
    for (const HoldoutTrial *trial = trials; trial < trials + job->repeats; trial++) {
        scores[KS_SHAPE] += trial->ks;
        scores[KS_SECONDS] += trial->ks_seconds;
        /* A benchmark that is off by more than a factor of e counts no more than one of the wrong shape. */
        scores[KS_LEVEL] +=
            fmin(1, fabs(log(trial->predicted_s[PERCENTILE_50] / trial->true_s[PERCENTILE_50])));
        scores[KS_APPROXIMATE] += trial->approximate;
        for (size_t i = 0; i < PERCENTILE_COUNT; i++)
            scores[KS_RANGES_HELD + i] +=
                trial->ranges[i].low_s <= trial->true_s[i] && trial->true_s[i] <= trial->ranges[i].high_s;
    }
    for (size_t column = KS_SHAPE; column < KS_BOTH; column++)
        scores[column] /= (double)job->repeats;
    scores[KS_BOTH] = (scores[KS_SHAPE] + scores[result_error_in_seconds(result)]) / 2;
    size_t typical = 0;
    for (size_t i = 1; i < job->repeats; i++)
        if (fabs(trials[i].ks - scores[KS_SHAPE]) < fabs(trials[typical].ks - scores[KS_SHAPE]))
            typical = i;
    g_array_append_vals(values, scores, KS_COLUMNS);
    g_array_append_vals(values, &predicted[typical], PREDICTION_VALUES);
}

static GArray *compute_fold(const StudyJob *job, size_t fold, const Progress *progress, GError **error)
{
    const size_t *fold_of = ((const DistributionJob *)job)->fold_of;
    const StudyResult *first = result_at(job, 0);
    void *state =
        holdout_train(first->method, first->dataset, fold_of, fold, &first->training, progress, error);
    if (!state)
        return NULL;
    GArray *values = g_array_new(FALSE, FALSE, sizeof(double));
    for (size_t benchmark = 0; benchmark < first->dataset->count && !progress_cancelled(progress, NULL);
         benchmark++)
        for (size_t i = 0; fold_of[benchmark] == fold && i < job->results->len; i++)
            try_benchmark(job, state, result_at(job, i), benchmark, values);
    first->method->free(state);
    return values;
}

static bool record_fold(StudyJob *job, size_t fold, const double *values, size_t count)
{
    const size_t *fold_of = ((const DistributionJob *)job)->fold_of,
                 benchmarks = result_at(job, 0)->dataset->count;
    size_t held_out = 0;
    for (size_t benchmark = 0; benchmark < benchmarks; benchmark++)
        held_out += fold_of[benchmark] == fold;
    if (count != held_out * job->results->len * (KS_COLUMNS + PREDICTION_VALUES))
        return false;
    for (size_t benchmark = 0; benchmark < benchmarks; benchmark++) {
        for (size_t i = 0; fold_of[benchmark] == fold && i < job->results->len; i++) {
            StudyResult *result = result_at(job, i);
            memcpy(matrix_edit_row(result->rows, benchmark), values, KS_COLUMNS * sizeof(double));
            memcpy((Distribution *)&result->typical[benchmark], values + KS_COLUMNS, sizeof(Distribution));
            result->trials += job->repeats;
            values += KS_COLUMNS + PREDICTION_VALUES;
        }
    }
    return true;
}

/* The counts of draws become shares. Only a method that assesses itself has ranges. */
static void sum_up(const StudyJob *job, StudyResult *result)
{
    for (size_t column = 0; column < KS_COLUMNS; column++) {
        g_autoptr(SortedSample) scores = scores_column(result->rows, column);
        result->scores[column] = sample_mean(scores) / (column >= KS_APPROXIMATE ? (double)job->repeats : 1);
        if (column >= KS_RANGES_HELD && !result->method->assesses_itself)
            result->scores[column] = NAN;
    }
}

static void clear_job(StudyJob *job)
{
    for (size_t i = 0; i < job->results->len; i++)
        g_free((Distribution *)result_at(job, i)->typical);
    g_free(((DistributionJob *)job)->fold_of);
}

static const StudyJobType job_type = {compute_fold, record_fold, sum_up, clear_job};

static void digest_values(GChecksum *sum, const double *values, size_t count)
{
    g_checksum_update(sum, (const guchar *)&count, sizeof count);
    g_checksum_update(sum, (const guchar *)values, (gssize)(count * sizeof(double)));
}

static char *digest_of(const Dataset *dataset)
{
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    g_checksum_update(sum, (const guchar *)&dataset->use, sizeof dataset->use);
    for (size_t i = 0; i < dataset->count; i++) {
        const Example *example = dataset->examples[i];
        const RunTable *runs = example->runs;
        g_checksum_update(sum, (const guchar *)example->name, -1);
        digest_values(sum, example->truth->values, example->truth->count);
        digest_values(sum, runs_times(runs), runs->count);
        for (size_t j = 1; j < runs->metric_count; j++) {
            g_checksum_update(sum, (const guchar *)runs->metrics[j].name, -1);
            digest_values(sum, runs->metrics[j].values, runs->count);
        }
    }
    return g_strdup(g_checksum_get_string(sum));
}

/* Describes and times a job that has all its results. */
static void finish_job(StudyJob *job)
{
    /* Training for each benchmark learned from, and one prediction, on the machine of doc/figures.md. */
    static const struct {
        const char *learner;
        double training_s, prediction_s;
    } costs[] = {{"varscope", 0.03, 0.0005},
                 {"xgboost", 0.005, 0.001},
                 {"rf", 0.002, 0.0005},
                 {"knn", 0.0003, 0.0005},
                 {NULL, 0.00001, 0.0001}};
    const StudyResult *first = result_at(job, 0);
    size_t kind = 0;
    while (costs[kind].learner && !g_str_equal(costs[kind].learner, first->method->learner))
        kind++;
    const double count = (double)first->dataset->count, held_out = count / (double)job->folds;
    job->fold_s = costs[kind].training_s * (count - held_out);

    GString *text = g_string_new(NULL);
    g_string_printf(text, "distribution method=%s folds=%zu repeats=%zu seed=%" G_GUINT64_FORMAT, first->name,
                    job->folds, job->repeats, job->seed);
    for (size_t i = 0; i < job->results->len; i++) {
        const size_t runs = result_at(job, i)->training.runs;
        g_string_append_printf(text, " %s=%zu", draw_names[result_at(job, i)->draw], runs);
        job->fold_s += costs[kind].prediction_s * held_out * (runs == ALL_RUNS ? 1 : (double)job->repeats);
    }
    job->description = g_string_free(text, FALSE);
}

static bool has_neighbours(const Method *method)
{
    return g_str_equal(method->learner, "knn");
}

/* With no room for scores yet. A name has the options that are not the paper's. */
static StudyResult describe_result(const Dataset *dataset, const Method *method, TrainOptions training,
                                   Draw draw)
{
    g_autofree char *runs = g_strdup_printf("%zu", training.runs), *k = g_strdup_printf("%zu", training.k);
    g_autoptr(GString) name = g_string_new(method->name);
    if (has_neighbours(method) && training.k != PAPER_NEIGHBOURS)
        g_string_append_printf(name, " k=%s", k);
    if (has_neighbours(method) && training.distance != DISTANCE_COSINE)
        g_string_append_printf(name, " %s", distance_names[training.distance]);
    return (StudyResult){
        .facets = {{[FACET_MODEL] = g_intern_string(method->learner),
                    [FACET_REPRESENTATION] = g_intern_string(method->representation),
                    [FACET_K] = has_neighbours(method) ? g_intern_string(k) : NULL,
                    [FACET_DISTANCE] =
                        has_neighbours(method) ? g_intern_string(distance_names[training.distance]) : NULL,
                    [FACET_RUNS] = g_intern_string(training.runs == ALL_RUNS ? "all" : runs),
                    [FACET_DRAW] = g_intern_string(draw_names[draw]),
                    [FACET_FROM] = g_intern_string(dataset->from),
                    [FACET_TO] = g_intern_string(dataset->to)}},
        .name = g_intern_string(name->str),
        .title = method->summary,
        .baseline = method->kind == METHOD_BASELINE,
        .dataset = dataset,
        .method = method,
        .training = training,
        .draw = draw};
}

/* The draws share their trainings, and so do the numbers of runs unless the method is tied to one. */
static void add_method(JobList *list, const StudyPlan *plan, const Dataset *dataset, const char *digest,
                       const Method *method, TrainOptions training)
{
    const PlanValues usual = {1, {(double)model_usual_runs(dataset->use)}};
    const PlanValues *run_counts = plan->run_counts.count ? &plan->run_counts : &usual;
    GArray *results = NULL;
    for (size_t i = 0; i < run_counts->count; i++) {
        training.runs = (size_t)run_counts->at[i];
        for (size_t draw = 0; draw < plan->draws.count; draw++) {
            StudyResult result = describe_result(dataset, method, training, (Draw)plan->draws.at[draw]);
            if (!job_list_claim(list, &result.facets))
                continue;
            result.rows = scores_new(dataset->count, KS_COLUMNS);
            result.typical = g_new(Distribution, dataset->count);
            if (!results)
                results = g_array_new(FALSE, FALSE, sizeof(StudyResult));
            g_array_append_val(results, result);
        }
        if (results && (method->tied_to_runs || i + 1 == run_counts->count)) {
            DistributionJob *job = g_new(DistributionJob, 1);
            job->job = (StudyJob){&job_type,
                                  plan->folds,
                                  plan->repeats,
                                  plan->seed,
                                  .digest = g_strdup(digest),
                                  .results = g_steal_pointer(&results)};
            job->fold_of = dataset_folds(dataset, &job->job.folds, plan->seed);
            finish_job(&job->job);
            g_ptr_array_add(list->jobs, job);
        }
    }
}

bool distribution_add_jobs(JobList *list, const StudyPlan *plan, const GPtrArray *datasets, GError **error)
{
    for (size_t i = 0; i < plan->run_counts.count; i++)
        if (plan->run_counts.at[i] == ALL_RUNS && !plan->to)
            return error_set(
                error, ERROR_INPUT,
                _("--runs all leaves nothing to predict on the same system; give numbers, such as "
                  "--runs 1,2,3,5,10,20"));
    g_autoptr(GPtrArray) chosen = study_plan_methods(plan, error);
    for (size_t i = 0; chosen && i < datasets->len; i++) {
        g_autofree char *digest = digest_of(datasets->pdata[i]);
        /* A method with no neighbours has the same facets each time, and so is added once. */
        const size_t variants = plan->ks.count * plan->distances.count;
        for (size_t j = 0; j < chosen->len * variants; j++) {
            const TrainOptions training = {.seed = plan->seed,
                                           .threads = 1,
                                           .k = (size_t)plan->ks.at[j % plan->ks.count],
                                           .distance =
                                               (Distance)plan->distances.at[j % variants / plan->ks.count]};
            add_method(list, plan, datasets->pdata[i], digest, chosen->pdata[j / variants], training);
        }
    }
    return chosen != NULL;
}
