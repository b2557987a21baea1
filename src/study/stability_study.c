#include "study/stability_study.h"

#include "base/error.h"
#include "study/stability_job.h"

/* Bounds the memory that scores take. The whole of the paper's grid has 1.4 million folds. */
enum { MAX_TOTAL_FOLDS = 3000000 };

struct StabilityStudy {
    const StabilityPlan *plan;
    GPtrArray *settings;
    FoldRunner *runner;
    size_t job_count;
};

static size_t folds_per_job(const StabilityStudy *study)
{
    return study->plan->folds * study->plan->repeats;
}

static bool is_too_big(const StabilityStudy *study)
{
    return study->job_count * folds_per_job(study) > MAX_TOTAL_FOLDS ||
           folds_per_job(study) > MAX_TOTAL_FOLDS;
}

static void add_jobs(StabilityStudy *study, Purpose purpose, Configuration configuration)
{
    for (size_t i = 0; i < study->plan->splits->len && !is_too_big(study); i++) {
        configuration.split = (FoldSplit)plan_item(study->plan->splits, i);
        StabilityJob *job = job_new(study->plan, purpose, &configuration);
        fold_runner_add(study->runner, job, folds_per_job(study), job->fold_s);
        study->job_count++;
    }
}

static void add_leaderboard(StabilityStudy *study, const StabilitySetting *setting)
{
    const GArray *preprocessings = study->plan->preprocessings;
    for (size_t i = 0; i < setting->candidates->len; i++) {
        Configuration configuration = {.setting = setting, .candidate = setting->candidates->pdata[i]};
        if (!candidate_is_papers(configuration.candidate)) {
            add_jobs(study, PURPOSE_LEADERBOARD, configuration);
            continue;
        }
        for (size_t j = 0; j < preprocessings->len; j++) {
            configuration.preprocessing = (Preprocessing)plan_item(preprocessings, j);
            add_jobs(study, PURPOSE_LEADERBOARD, configuration);
        }
    }
}

/* The random forest, as in the paper, or else the first of the paper's classifiers; NULL if there is none. */
static const Candidate *model_to_explain(const StabilitySetting *setting)
{
    const Candidate *found = NULL;
    for (size_t i = 0; i < setting->candidates->len; i++) {
        const Candidate *candidate = setting->candidates->pdata[i];
        if (candidate->classifier == &classifier_rf || (!found && candidate_is_papers(candidate)))
            found = candidate;
    }
    return found;
}

/* Section 4.5.5: never SMOTE, and AutoSpearman for single features only. */
static bool add_importance(StabilityStudy *study, const StabilitySetting *setting, GError **error)
{
    const StabilityPlan *plan = study->plan;
    const Candidate *model = model_to_explain(setting);
    if (!model)
        return error_set(
            error, ERROR_INPUT,
            _("%s: importance needs source features and one of the paper's classifiers; add one to "
              "--models, such as rf"),
            setting->source);
    bool on_leaderboard = false;
    for (size_t i = 0; i < plan->preprocessings->len; i++)
        on_leaderboard |= plan_item(plan->preprocessings, i) == PREPROCESS_NONE;
    if (!on_leaderboard)
        add_jobs(study, PURPOSE_CATEGORIES, (Configuration){.setting = setting, .candidate = model});
    for (const Category *category = categories; category < categories + CATEGORY_COUNT; category++)
        add_jobs(study, PURPOSE_CATEGORIES,
                 (Configuration){.setting = setting, .candidate = model, .without = category});
    if (plan->shuffles > 0)
        add_jobs(study, PURPOSE_FEATURES,
                 (Configuration){
                     .setting = setting, .candidate = model, .preprocessing = PREPROCESS_AUTOSPEARMAN});
    return true;
}

StabilityStudy *stability_study_new(const StabilityPlan *plan, const StabilityData *data, GError **error)
{
    GPtrArray *settings = stability_settings_new(plan, data, error);
    if (!settings)
        return NULL;
    g_autoptr(StabilityStudy) study = g_new(StabilityStudy, 1);
    *study = (StabilityStudy){plan, settings, fold_runner_new(&stability_job_type, plan->threads), 0};
    for (size_t i = 0; i < settings->len; i++) {
        add_leaderboard(study, settings->pdata[i]);
        if (plan->importance && !add_importance(study, settings->pdata[i], error))
            return NULL;
    }
    if (!is_too_big(study))
        return g_steal_pointer(&study);
    error_set(error, ERROR_INPUT,
              _("this study has more than %d folds in all; lower --repeats, or study a part of the grid"),
              MAX_TOTAL_FOLDS);
    return NULL;
}

void stability_study_free(StabilityStudy *study)
{
    fold_runner_free(study->runner);
    g_ptr_array_unref(study->settings);
    g_free(study);
}

FoldRunner *stability_study_runner(const StabilityStudy *study)
{
    return study->runner;
}

static void add_result(const void *data, void *findings)
{
    const StabilityJob *job = data;
    g_ptr_array_add(((StabilityFindings *)findings)->results[job->purpose], job_snapshot(job));
}

StabilityFindings *stability_study_findings(const StabilityStudy *study)
{
    StabilityFindings *findings = findings_new(study->plan, study->settings);
    fold_runner_visit(study->runner, add_result, findings);
    return findings;
}
