#include "study/study.h"

#include "base/error.h"
#include "base/pool.h"
#include "predict/instability/store.h"
#include "store/campaigns.h"
#include "store/studies.h"
#include "study/job.h"

/* Raise this whenever a change to the program changes a fold's values, so that kept ones are not used. */
enum { REVISION = 3 };

enum { POLL_US = 200000 };

/* The pace of the run counts for as much as the rough times once this many seconds have been computed. */
static const double prior_weight_s = 1;

struct Study {
    StudyPlan plan;
    size_t threads;
    GPtrArray *settings; /* an array of them for each part */
    JobList list;
    GMutex lock; /* guards the jobs and what follows */
    const char *waiting_for;
    double expected_s, spent_s; /* on the folds computed so far */
};

void study_data_clear(StudyData *data)
{
    g_clear_pointer(&data->datasets, g_ptr_array_unref);
    g_clear_pointer(&data->tables, stability_data_free);
}

bool study_data_load_tables(StudyData *data, const StudyPlan *plan, const char *const *files, Store *store,
                            GError **error)
{
    data->longest_only = !*files;
    if (data->longest_only && plan->runs_file)
        return error_set(error, ERROR_INPUT,
                         _("%s: these runs belong to tables of features; name those files too"),
                         plan->runs_file);
    data->tables = data->longest_only ? stability_data_from_store(store, error) : stability_data_new();
    for (; *files; files++)
        if (!stability_data_read(data->tables,
                                 *files + (g_str_has_prefix(*files, "file:") ? strlen("file:") : 0), error))
            return false;
    return data->tables &&
           (!plan->runs_file || stability_data_read_runs(data->tables, plan->runs_file, error));
}

static void free_job(void *data)
{
    StudyJob *job = data;
    job->type->clear(job);
    for (size_t i = 0; i < job->results->len; i++)
        g_free(g_array_index(job->results, StudyResult, i).rows);
    g_array_unref(job->results);
    g_free(job->description);
    g_free(job->digest);
    g_free(job->done);
    g_free(job);
}

/* The results of one setting are compared fold by fold, whichever part they come from. */
static bool check_alike(const GPtrArray *known, const StabilitySetting *setting, GError **error)
{
    for (size_t i = 0; i < known->len; i++) {
        const StabilitySetting *other = known->pdata[i];
        if (stability_setting_is(setting, other) &&
            (setting->folds != other->folds || !g_str_equal(setting->digest, other->digest))) {
            g_autofree char *name = stability_setting_describe(setting);
            return error_set(error, ERROR_INPUT,
                             _("two parts would study %s on other benchmarks or folds; give both the same "
                               "models and splits, or make them two studies"),
                             name);
        }
    }
    return true;
}

bool study_add_part(Study *study, const StudyPlan *part, const StudyData *data, GError **error)
{
    const size_t first = study->list.jobs->len;
    if (part->kind == STUDY_STABILITY) {
        GPtrArray *settings = stability_settings_new(part, data->tables, data->longest_only, error);
        if (!settings)
            return false;
        g_ptr_array_add(study->settings, settings);
        for (size_t i = 0; i + 1 < study->settings->len; i++)
            for (size_t j = 0; j < settings->len; j++)
                if (!check_alike(study->settings->pdata[i], settings->pdata[j], error))
                    return false;
        if (!stability_add_jobs(&study->list, part, settings, error))
            return false;
    } else if (!distribution_add_jobs(&study->list, part, data->datasets, error)) {
        return false;
    }
    for (size_t i = first; i < study->list.jobs->len; i++) {
        StudyJob *job = study->list.jobs->pdata[i];
        job->done = g_new0(bool, job->folds);
    }
    return true;
}

Study *study_new(const StudyPlan *plan, const StudyData *data, GError **error)
{
    g_autoptr(Study) study = g_new(Study, 1);
    *study = (Study){.plan = *plan,
                     .threads = plan->threads ? plan->threads : g_get_num_processors(),
                     .settings = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref),
                     .list = {g_ptr_array_new_with_free_func(free_job),
                              g_hash_table_new_full(facets_hash, facets_equal, g_free, NULL), 0}};
    g_mutex_init(&study->lock);
    return study_add_part(study, plan, data, error) ? g_steal_pointer(&study) : NULL;
}

void study_free(Study *study)
{
    g_ptr_array_unref(study->list.jobs);
    g_hash_table_unref(study->list.planned);
    g_ptr_array_unref(study->settings);
    g_mutex_clear(&study->lock);
    g_free(study);
}

/* With the study's lock held. */
static void record_fold(size_t fold, const double *values, size_t count, void *data)
{
    StudyJob *job = data;
    if (fold >= job->folds || job->done[fold])
        return;
    job->done[fold] = job->type->record(job, fold, values, count);
    job->folds_done += job->done[fold];
}

bool study_resume(Study *study, Store *store, bool afresh, GError **error)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&study->lock);
    for (size_t i = 0; i < study->list.jobs->len; i++) {
        StudyJob *job = study->list.jobs->pdata[i];
        if (!job->digest)
            continue;
        g_autofree char *everything =
            g_strdup_printf("%s %d %s %s", PACKAGE_VERSION, REVISION, job->digest, job->description);
        g_autofree char *key = g_compute_checksum_for_string(G_CHECKSUM_SHA256, everything, -1);
        job->kept_as = store_study(store, key, job->description, error);
        if (!job->kept_as || !(afresh ? store_drop_folds(store, job->kept_as, error)
                                      : store_each_fold(store, job->kept_as, record_fold, job, error)))
            return false;
    }
    return true;
}

bool wait_until_idle(Store *store, const Progress *progress, WaitReporter report, void *data, GError **error)
{
    for (const char *reported = NULL;; g_usleep(POLL_US)) {
        g_autoptr(GPtrArray) campaigns =
            progress_cancelled(progress, error) ? NULL : store_unfinished_campaigns(store, error);
        const char *busy = NULL;
        for (size_t i = 0; campaigns && i < campaigns->len && !busy; i++) {
            const Campaign *campaign = campaigns->pdata[i];
            if ((campaign->state == CAMPAIGN_RUNNING || campaign->state == CAMPAIGN_WAITING) &&
                !campaign->machines.all_elsewhere && g_strcmp0(campaign->host, g_get_host_name()) == 0)
                busy = g_intern_string(campaign->name);
        }
        if (report && busy != reported)
            report(busy, data);
        reported = busy;
        if (!busy)
            return campaigns != NULL;
    }
}

/* One call of study_run. */
typedef struct {
    Study *study;
    Progress *progress;
    WaitReporter report;
    GMutex store_lock; /* guards the next two; it is taken before the study's lock */
    Store *store;
    GError *error; /* the first, which ends the run */
} StudyRun;

static void note_wait(const char *campaign, void *data)
{
    const StudyRun *run = data;
    if (run->report)
        run->report(campaign, NULL);
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&run->study->lock);
    run->study->waiting_for = campaign;
}

static size_t progress_steps(const StudyJob *job)
{
    return (size_t)(job->fold_s * G_USEC_PER_SEC);
}

/* Every job takes its first fold before any takes its second, so that a leaderboard fills in evenly. */
static void run_fold(size_t index, void *data)
{
    StudyRun *run = data;
    Study *study = run->study;
    StudyJob *job = study->list.jobs->pdata[index % study->list.jobs->len];
    const size_t fold = index / study->list.jobs->len;
    if (fold >= job->folds || job->done[fold])
        return;
    g_mutex_lock(&run->store_lock); /* while one thread waits for a campaign, the others wait here */
    const bool idle = !run->error && wait_until_idle(run->store, run->progress, note_wait, run, &run->error);
    g_mutex_unlock(&run->store_lock);
    if (!idle)
        return;

    const gint64 start_us = g_get_monotonic_time();
    g_autoptr(GError) failure = NULL;
    g_autoptr(GArray) values = job->type->compute(job, fold, run->progress, &failure);
    const double spent_s = (double)(g_get_monotonic_time() - start_us) / G_USEC_PER_SEC;

    G_GNUC_UNUSED g_autoptr(GMutexLocker) store_locked = g_mutex_locker_new(&run->store_lock);
    if (!run->error)
        run->error = g_steal_pointer(&failure);
    if (run->error || progress_cancelled(run->progress, &run->error) ||
        (job->kept_as &&
         !store_add_fold(run->store, job->kept_as, fold, (double *)values->data, values->len, &run->error)))
        return;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&study->lock);
    record_fold(fold, (double *)values->data, values->len, job);
    study->expected_s += job->fold_s;
    study->spent_s += spent_s;
    progress_advance(run->progress, progress_steps(job));
}

bool study_run(Study *study, Store *store, Progress *progress, WaitReporter report, GError **error)
{
    size_t most_folds = 0;
    for (size_t i = 0; i < study->list.jobs->len; i++) {
        const StudyJob *job = study->list.jobs->pdata[i];
        progress_expect(progress, progress_steps(job) * (job->folds - job->folds_done));
        most_folds = MAX(most_folds, job->folds);
    }
    StudyRun run = {.study = study, .progress = progress, .report = report, .store = store};
    g_mutex_init(&run.store_lock);
    pool_for_each(study->list.jobs->len * most_folds, study->threads, run_fold, &run);
    g_mutex_clear(&run.store_lock);
    if (!run.error)
        return true;
    g_propagate_error(error, run.error);
    return false;
}

StudyStatus study_status(Study *study)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&study->lock);
    StudyStatus status = {.waiting_for = study->waiting_for};
    double left_s = 0, whole_s = 0;
    for (size_t i = 0; i < study->list.jobs->len; i++) {
        const StudyJob *job = study->list.jobs->pdata[i];
        status.folds_done += job->folds_done;
        status.fold_count += job->folds;
        left_s += job->fold_s * (double)(job->folds - job->folds_done);
        whole_s += job->fold_s * (double)job->folds;
    }
    /* Threads beyond the CPUs slow each other down, which the measured pace shows and the rough times do not.
     */
    const double threads = (double)study->threads;
    const double crowding = threads / MIN(threads, g_get_num_processors());
    const double pace = (study->spent_s + crowding * prior_weight_s) / (study->expected_s + prior_weight_s);
    status.seconds_left = left_s * pace / threads;
    status.share_done = whole_s > 0 ? 1 - left_s / whole_s : 1;
    return status;
}

Findings *study_findings(Study *study)
{
    const StudyStatus status = study_status(study); /* first, so that it is never ahead of the results */
    GPtrArray *results = g_ptr_array_new();
    g_mutex_lock(&study->lock);
    for (size_t i = 0; i < study->list.jobs->len; i++) {
        const StudyJob *job = study->list.jobs->pdata[i];
        for (size_t j = 0; j < job->results->len; j++) {
            StudyResult *copy = g_new(StudyResult, 1);
            *copy = g_array_index(job->results, StudyResult, j);
            copy->rows = copy->summed = scores_copy(copy->rows);
            copy->folds = job->folds;
            copy->folds_done = job->folds_done;
            copy->cost_s = job->fold_s * (double)job->folds / job->results->len;
            job->type->sum_up(job, copy);
            g_ptr_array_add(results, copy);
        }
    }
    g_mutex_unlock(&study->lock);
    return findings_new(&study->plan, status, results);
}
