/* The jobs of a study of stability: one for each result. A fold's values are the chances of its held-out
 * benchmarks, or the importance of each feature. */
#include "base/error.h"
#include "base/number.h"
#include "base/random.h"
#include "study/job.h"

/* Bounds the memory that scores take. The whole of the paper's grid has 1.4 million folds. */
enum { MAX_TOTAL_FOLDS = 3000000 };

typedef struct {
    StudyJob job;
    size_t shuffles; /* 0 unless it ranks the features */
    Matrix *repeats; /* the Scores of each repeat's pooled chances */
    struct {
        double *chances; /* dropped once the repeat is scored, unless it is the first */
        size_t folds_done;
    } pools[]; /* for each repeat */
} StabilityJob;

static StudyResult *result_of(const StudyJob *job)
{
    return &g_array_index(job->results, StudyResult, 0);
}

static GArray *compute_fold(const StudyJob *job, size_t fold, const Progress *progress,
                            G_GNUC_UNUSED GError **error)
{
    const Configuration *of = &result_of(job)->of;
    const size_t shuffles = ((const StabilityJob *)job)->shuffles;
    g_autofree bool *held_out = stability_setting_hold_out(of->setting, job->seed, of->split, fold);
    const Trial trial = {of, held_out, random_stream(~job->seed, fold).state /* unrelated to the folds' */,
                         progress};
    GArray *values = g_array_new(FALSE, TRUE, sizeof(double));
    g_array_set_size(values, (guint)(shuffles ? FEATURE_COUNT : trial_held_out_count(&trial)));
    if (shuffles)
        trial_shuffle(&trial, shuffles, (double *)values->data);
    else
        trial_predict(&trial, (double *)values->data);
    return values;
}

static void write_scores(Matrix *matrix, size_t row, const Predictions *predictions)
{
    const Scores scores = scores_of(predictions, SCORES_CUT_OFF);
    memcpy(matrix_edit_row(matrix, row), scores.of, sizeof scores.of);
}

static bool record_fold(StudyJob *base, size_t fold, const double *values, size_t count)
{
    StabilityJob *job = (StabilityJob *)base;
    StudyResult *result = result_of(base);
    if (job->shuffles) {
        if (count == FEATURE_COUNT)
            memcpy(matrix_edit_row(result->rows, fold), values, count * sizeof(double));
        return count == FEATURE_COUNT;
    }
    const StabilitySetting *setting = result->of.setting;
    g_autofree bool *held_out = stability_setting_hold_out(setting, base->seed, result->of.split, fold);
    if (count != trial_held_out_count(&(Trial){.configuration = &result->of, .held_out = held_out}))
        return false;
    const size_t repeat = fold / setting->folds;
    if (!job->pools[repeat].chances)
        job->pools[repeat].chances = g_new(double, setting->count);
    g_autofree bool *labels = g_new(bool, count);
    for (size_t row = 0, next = 0; row < setting->count; row++) {
        if (held_out[row]) {
            labels[next] = setting->labels[row];
            job->pools[repeat].chances[row] = values[next++];
        }
    }
    write_scores(result->rows, fold, &(Predictions){values, labels, count});
    result->one_class_folds += isnan(matrix_row(result->rows, fold)[SCORE_AUC]) != 0;
    if (++job->pools[repeat].folds_done < setting->folds)
        return true;
    const Predictions pooled = {job->pools[repeat].chances, setting->labels, setting->count};
    write_scores(job->repeats, repeat, &pooled);
    if (repeat == 0)
        result->pooled = pooled;
    else
        g_clear_pointer(&job->pools[repeat].chances, g_free);
    return true;
}

static void sum_up(const StudyJob *base, StudyResult *result)
{
    const StabilityJob *job = (const StabilityJob *)base;
    if (job->shuffles || (result->of.split == FOLDS_BY_PROJECT && result->pooled.count > 0))
        result->summed = scores_copy(job->repeats); /* all NaN with shuffles */
    for (Score score = 0; score < SCORE_COUNT; score++) {
        g_autoptr(SortedSample) values = scores_column(result->summed, score);
        result->scores[score] = sample_quantile(values, 0.5);
    }
}

static void clear_job(StudyJob *base)
{
    StabilityJob *job = (StabilityJob *)base;
    for (size_t repeat = 0; repeat < base->repeats; repeat++)
        g_free(job->pools[repeat].chances);
    g_free(job->repeats);
}

static const StudyJobType job_type = {compute_fold, record_fold, sum_up, clear_job};

/* `without` is as in FACET_WITHOUT. NULL if the list has it already. */
static StudyJob *job_new(JobList *list, const StudyPlan *plan, const Configuration *of, const char *without)
{
    const StabilitySetting *setting = of->setting;
    const Candidate *candidate = of->candidate;
    const size_t folds = setting->folds * plan->repeats,
                 shuffles = g_strcmp0(without, "each") == 0 ? plan->shuffles : 0;
    const char *steps = preprocess_names[of->preprocessing];
    g_autofree char *name =
        g_strconcat(candidate->name, of->preprocessing == PREPROCESS_NONE ? NULL : "+", steps, NULL);
    g_autofree char *iterations = g_strdup_printf("%zu", setting->iterations);
    StudyResult result = {
        .facets = {{[FACET_MODEL] = g_intern_string(candidate->name),
                    [FACET_PREPROCESS] = candidate_is_papers(candidate) ? g_intern_string(steps) : NULL,
                    [FACET_THRESHOLD] = g_intern_string(number_format(setting->rule.threshold_percent).text),
                    [FACET_ITERATIONS] = g_intern_string(iterations),
                    [FACET_MEASURE] = g_intern_string(measure_names[setting->rule.measure]),
                    [FACET_SPLIT] = g_intern_string(fold_split_names[of->split]),
                    [FACET_WITHOUT] = g_intern_string(without)}},
        .name = g_intern_string(name),
        .title = candidate->title,
        .baseline = candidate->baseline,
        .of = *of};
    if (!job_list_claim(list, &result.facets))
        return NULL;
    result.rows = scores_new(folds, shuffles ? FEATURE_COUNT : SCORE_COUNT);

    StabilityJob *job = g_malloc0(sizeof *job + plan->repeats * sizeof job->pools[0]);
    job->shuffles = shuffles;
    job->repeats = scores_new(plan->repeats, SCORE_COUNT);
    job->job =
        (StudyJob){&job_type, folds, plan->repeats, plan->seed, trial_seconds(of, setting->folds, shuffles),
                   /* A baseline is quicker to compute than to read. */
                   .digest = candidate->baseline ? NULL : g_strdup(setting->digest),
                   .results = g_array_new(FALSE, FALSE, sizeof result)};
    g_array_append_val(job->job.results, result);
    /* It leaves out the repeats, so that more can be added later. */
    job->job.description = g_strdup_printf(
        "stability model=%s measure=%s threshold=%s iterations=%s split=%s folds=%zu seed=%" G_GUINT64_FORMAT
        " without=%s shuffles=%zu",
        name, result.facets.of[FACET_MEASURE], result.facets.of[FACET_THRESHOLD], iterations,
        fold_split_names[of->split], setting->folds, plan->seed, without ? without : "none", shuffles);
    return &job->job;
}

/* One for each split. Past the limit it only counts. */
static void add_jobs(JobList *list, const StudyPlan *plan, Configuration of, const char *without)
{
    for (size_t i = 0; i < of.setting->split_count; i++) {
        of.split = of.setting->splits[i];
        StudyJob *job = list->folds + of.setting->folds * plan->repeats <= MAX_TOTAL_FOLDS
                            ? job_new(list, plan, &of, without)
                            : NULL;
        list->folds += of.setting->folds * plan->repeats;
        if (job)
            g_ptr_array_add(list->jobs, job);
    }
}

/* Of the random forest, as in the paper, or else of the first of its classifiers. By section 4.5.5 there is
 * never SMOTE, and AutoSpearman for single features only. */
static bool add_importance(JobList *list, const StudyPlan *plan, const StabilitySetting *setting,
                           GError **error)
{
    Configuration of = {.setting = setting};
    for (size_t i = 0; i < setting->candidates->len; i++) {
        const Candidate *candidate = setting->candidates->pdata[i];
        if (candidate->classifier == &classifier_rf || (!of.candidate && candidate_is_papers(candidate)))
            of.candidate = candidate;
    }
    if (!of.candidate)
        return error_set(
            error, ERROR_INPUT,
            _("%s: importance needs source features and one of the paper's classifiers; add one to "
              "--models, such as rf"),
            setting->source);
    bool on_leaderboard = false;
    for (size_t i = 0; i < plan->preprocessings.count; i++)
        on_leaderboard |= plan->preprocessings.at[i] == PREPROCESS_NONE;
    if (!on_leaderboard)
        add_jobs(list, plan, of, "none");
    for (of.without = categories; of.without < categories + CATEGORY_COUNT; of.without++)
        add_jobs(list, plan, of, of.without->name);
    of.without = NULL;
    of.preprocessing = PREPROCESS_AUTOSPEARMAN;
    if (plan->shuffles > 0)
        add_jobs(list, plan, of, "each");
    return true;
}

bool stability_add_jobs(JobList *list, const StudyPlan *plan, const GPtrArray *settings, GError **error)
{
    for (size_t i = 0; i < settings->len; i++) {
        const StabilitySetting *setting = settings->pdata[i];
        for (size_t j = 0; j < setting->candidates->len; j++) {
            Configuration of = {.setting = setting, .candidate = setting->candidates->pdata[j]};
            if (!candidate_is_papers(of.candidate))
                add_jobs(list, plan, of, NULL);
            for (size_t k = 0; candidate_is_papers(of.candidate) && k < plan->preprocessings.count; k++) {
                of.preprocessing = (Preprocessing)plan->preprocessings.at[k];
                add_jobs(list, plan, of, NULL);
            }
        }
        if (plan->importance && !add_importance(list, plan, setting, error))
            return false;
    }
    return list->folds <= MAX_TOTAL_FOLDS ||
           error_set(
               error, ERROR_INPUT,
               _("this study has more than %d folds in all; lower --repeats, or study a part of the grid"),
               MAX_TOTAL_FOLDS);
}
