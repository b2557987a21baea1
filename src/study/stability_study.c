#include "study/stability_study.h"

#include "base/error.h"
#include "base/pool.h"
#include "store/studies.h"
#include "study/stability_job.h"

/* Bounds the memory that scores take. The whole of the paper's grid has 1.4 million folds. */
enum { MAX_TOTAL_FOLDS = 3000000 };

/* The pace of the run counts for as much as the rough times once this many seconds have been computed. */
static const double prior_weight_s = 1;

struct StabilityStudy {
    const StabilityPlan *plan;
    GPtrArray *settings;
    GPtrArray *jobs;
    GMutex lock; /* guards the jobs' results and what follows */
    char *waiting_for;
    double expected_s, spent_s; /* on the folds computed so far */
};

static size_t folds_per_job(const StabilityStudy *study)
{
    return study->plan->folds * study->plan->repeats;
}

static bool is_too_big(const StabilityStudy *study)
{
    return study->jobs->len * folds_per_job(study) > MAX_TOTAL_FOLDS ||
           folds_per_job(study) > MAX_TOTAL_FOLDS;
}

static void add_jobs(StabilityStudy *study, Purpose purpose, Configuration configuration)
{
    for (size_t i = 0; i < study->plan->splits->len && !is_too_big(study); i++) {
        configuration.split = (FoldSplit)plan_item(study->plan->splits, i);
        g_ptr_array_add(study->jobs, job_new(study->plan, purpose, &configuration));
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
    *study = (StabilityStudy){
        .plan = plan, .settings = settings, .jobs = g_ptr_array_new_with_free_func((GDestroyNotify)job_free)};
    g_mutex_init(&study->lock);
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
    g_ptr_array_unref(study->jobs);
    g_ptr_array_unref(study->settings);
    g_mutex_clear(&study->lock);
    g_free(study->waiting_for);
    g_free(study);
}

typedef struct {
    StabilityStudy *study;
    StabilityJob *job;
} Recipient;

static void record_fold(size_t number, const double *values, size_t count, void *data)
{
    const Recipient *recipient = data;
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&recipient->study->lock);
    job_record(recipient->job, number, values, count);
}

static bool resume_job(StabilityStudy *study, StabilityJob *job, Store *store, bool afresh, GError **error)
{
    if (job->result.of.candidate->baseline) /* it is quicker to compute than to read */
        return true;
    g_autofree char *key = job_key(job);
    g_autofree char *description = job_describe(job);
    job->kept_as = store_study(store, key, description, error);
    return job->kept_as &&
           (afresh ? store_drop_folds(store, job->kept_as, error)
                   : store_each_fold(store, job->kept_as, record_fold, &(Recipient){study, job}, error));
}

bool stability_study_resume(StabilityStudy *study, Store *store, bool afresh, GError **error)
{
    for (size_t i = 0; i < study->jobs->len; i++)
        if (!resume_job(study, study->jobs->pdata[i], store, afresh, error))
            return false;
    return true;
}

typedef struct {
    StabilityStudy *study;
    Progress *progress;
    WaitReporter report;
    void *report_data;
    GMutex store_lock; /* guards the next two; it is taken before the study's lock */
    Store *store;
    GError *error; /* the first, which ends the run */
} Runner;

static void note_wait(const char *campaign, void *data)
{
    const Runner *runner = data;
    if (runner->report)
        runner->report(campaign, runner->report_data);
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&runner->study->lock);
    g_free(runner->study->waiting_for);
    runner->study->waiting_for = g_strdup(campaign);
}

/* While one thread waits for a campaign, the others wait for the lock. */
static bool take_turn(Runner *runner)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&runner->store_lock);
    return !runner->error &&
           courtesy_wait(runner->store, runner->progress, note_wait, runner, &runner->error);
}

static bool keep_fold(Runner *runner, const StabilityJob *job, size_t number, const double *values,
                      size_t count)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&runner->store_lock);
    return !runner->error && !progress_cancelled(runner->progress, &runner->error) &&
           (!job->kept_as ||
            store_add_fold(runner->store, job->kept_as, number, values, count, &runner->error));
}

static size_t progress_steps(const StabilityJob *job)
{
    return (size_t)(job->fold_s * G_USEC_PER_SEC);
}

/* Every job takes its first fold before any takes its second, so that a leaderboard fills in evenly. */
static void run_fold(size_t index, void *data)
{
    Runner *runner = data;
    StabilityStudy *study = runner->study;
    StabilityJob *job = study->jobs->pdata[index % study->jobs->len];
    const size_t number = index / study->jobs->len;
    if (job->done[number] || !take_turn(runner))
        return;
    const gint64 start_us = g_get_monotonic_time();
    size_t count;
    g_autofree double *values = job_compute(job, number, runner->progress, &count);
    const double spent_s = (double)(g_get_monotonic_time() - start_us) / G_USEC_PER_SEC;
    if (!keep_fold(runner, job, number, values, count))
        return;
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&study->lock);
    job_record(job, number, values, count);
    study->expected_s += job->fold_s;
    study->spent_s += spent_s;
    progress_advance(runner->progress, progress_steps(job));
}

bool stability_study_run(StabilityStudy *study, Store *store, Progress *progress, WaitReporter report,
                         void *data, GError **error)
{
    for (size_t i = 0; i < study->jobs->len; i++) {
        const StabilityJob *job = study->jobs->pdata[i];
        progress_expect(progress, progress_steps(job) * (folds_per_job(study) - job->result.folds_done));
    }
    Runner runner = {
        .study = study, .progress = progress, .report = report, .report_data = data, .store = store};
    g_mutex_init(&runner.store_lock);
    pool_for_each(study->jobs->len * folds_per_job(study), study->plan->threads, run_fold, &runner);
    g_mutex_clear(&runner.store_lock);
    if (!runner.error)
        return true;
    g_propagate_error(error, runner.error);
    return false;
}

StabilityFindings *stability_study_findings(StabilityStudy *study)
{
    StabilityFindings *findings = findings_new(study->plan, study->settings);
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&study->lock);
    for (size_t i = 0; i < study->jobs->len; i++) {
        const StabilityJob *job = study->jobs->pdata[i];
        g_ptr_array_add(findings->results[job->purpose], job_snapshot(job));
        findings->folds_done += job->result.folds_done;
    }
    findings->fold_count = study->jobs->len * folds_per_job(study);
    findings->waiting_for = g_strdup(study->waiting_for);
    return findings;
}

double stability_study_seconds_left(StabilityStudy *study)
{
    const size_t cpus = g_get_num_processors(), threads = study->plan->threads ? study->plan->threads : cpus;
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&study->lock);
    double left_s = 0;
    for (size_t i = 0; i < study->jobs->len; i++) {
        const StabilityJob *job = study->jobs->pdata[i];
        left_s += job->fold_s * (double)(folds_per_job(study) - job->result.folds_done);
    }
    /* Threads beyond the CPUs slow each other down, which the measured pace shows and the rough times do not.
     */
    const double crowding = (double)threads / (double)MIN(threads, cpus);
    return left_s * (study->spent_s + crowding * prior_weight_s) / (study->expected_s + prior_weight_s) /
           (double)threads;
}
