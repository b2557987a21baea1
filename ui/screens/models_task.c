/* Screen 6's studies in the background pool. */
#include "base/error.h"
#include "study/default_model.h"
#include "ui/dialogs/export.h"
#include "ui/screens/models.h"

enum { PEEK_US = 500000 };

static StudyView view_of(Study *study)
{
    const StudyView view = {study_findings(study),
                            g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)document_free)};
    const Findings *findings = view.findings;
    const bool shown =
        findings->complete && findings->plan->kind == STUDY_DISTRIBUTION && findings->leaderboards->len == 1;
    for (size_t i = 0; shown && i < findings->results->len; i++) {
        StudyResult *result = findings->results->pdata[i];
        g_autofree size_t *order = benchmarks_by_ks(result);
        Document *overlays = document_new();
        document_figure(overlays, overlay_figure(result, order[0]));
        document_figure(overlays, overlay_figure(result, order[result->dataset->count - 1]));
        g_hash_table_insert(view.overlays, result, overlays);
    }
    return view;
}

static void clear_view(StudyView *view)
{
    g_clear_pointer(&view->overlays, g_hash_table_unref);
    g_clear_pointer(&view->findings, findings_free);
}

static void clear_task(void *data)
{
    StudyTask *task = data;
    clear_view(&task->view);
    g_clear_pointer(&task->study, study_free);
    offer_unref(task->offer);
    g_free(task->error);
}

/* What each of a task's jobs has. */
typedef struct {
    StudyTask *task;
    StudyView view;
    /* The rest is for changing the default. */
    ModelsScreen *screen;
    const StudyResult *result;
    char *sentence;
} TaskJob;

static Job *submit(StudyTask *task, JobPriority priority, const TaskType *type, TaskJob values)
{
    TaskJob *job = g_new(TaskJob, 1);
    *job = values;
    job->task = g_rc_box_acquire(task);
    return workers_submit(task->app->workers, priority, type, job);
}

static void free_job(void *data)
{
    TaskJob *job = data;
    job->task->app->changed = true;
    clear_view(&job->view);
    g_rc_box_release_full(job->task, clear_task);
    g_free(job->sentence);
    g_free(job);
}

static void run_check(void *data, Store *store, Progress *progress G_GNUC_UNUSED, GError **error)
{
    TaskJob *job = data;
    StudyTask *task = job->task;
    if (task->subject.of[FACET_MODEL])
        offer_follow_up(task->offer, &task->plan, task->question, &task->subject);
    task->study = study_new(&task->plan, &task->offer->data, error);
    if (task->study && study_resume(task->study, store, false, error))
        job->view = view_of(task->study);
}

/* A complete view is never replaced, so jobs may read it. */
static void take_view(void *data, const GError *error)
{
    TaskJob *job = data;
    StudyTask *task = job->task;
    if (error) {
        g_free(task->error);
        task->error = g_strdup(error->message);
        return;
    }
    clear_view(&task->view);
    task->view = job->view;
    job->view = (StudyView){0};
}

static void end_job(void *data)
{
    StudyTask *task = ((const TaskJob *)data)->task;
    task->job = NULL;
    task->stale = true;
    free_job(data);
}

StudyTask *study_task_new(const ModelsScreen *screen, FollowUp question, const Facets *subject)
{
    static const TaskType checking = {run_check, take_view, end_job};
    StudyTask *task = g_rc_box_new(StudyTask);
    *task = (StudyTask){screen->app, offer_ref(screen->offer), question,
                        .plan = offer_plan(screen->offer, screen->selection, screen->chosen)};
    if (subject)
        task->subject = *subject;
    task->job = submit(task, JOB_NORMAL, &checking, (TaskJob){0});
    return task;
}

static void run_study(void *data, Store *store, Progress *progress, GError **error)
{
    study_run(((const TaskJob *)data)->task->study, store, progress, NULL, error);
}

static void finish_study(void *data, const GError *error)
{
    StudyTask *task = ((const TaskJob *)data)->task;
    task->running = false;
    task->error = error ? g_strdup(error->message) : NULL;
    if (task->app->screen != &screen_models)
        app_say(task->app, "%s", _("The study of models has ended; 6 shows the outcome."));
}

/* A start has to wait for the check, or for a run that was stopped to end. */
static void run_if_wanted(StudyTask *task)
{
    static const TaskType studying = {run_study, finish_study, end_job};
    if (!task->running || task->job)
        return;
    task->running = task->view.findings && !study_task_complete(task);
    if (!task->running)
        return;
    g_clear_pointer(&task->error, g_free);
    task->job = submit(task, JOB_BACKGROUND, &studying, (TaskJob){0});
}

void study_task_start(StudyTask *task)
{
    task->running = true;
    run_if_wanted(task);
}

void study_task_stop(StudyTask *task)
{
    task->running = false;
    if (task->job && task->view.findings)
        progress_cancel(pool_job_progress(task->job));
}

void study_task_drop(StudyTask *task)
{
    if (task->job)
        progress_cancel(pool_job_progress(task->job));
    g_rc_box_release_full(task, clear_task);
}

static void run_peek(void *data, Store *store G_GNUC_UNUSED, Progress *progress G_GNUC_UNUSED,
                     GError **error G_GNUC_UNUSED)
{
    TaskJob *job = data;
    job->view = view_of(job->task->study);
}

static void end_peek(void *data)
{
    StudyTask *task = ((const TaskJob *)data)->task;
    task->peek = NULL;
    task->peeked_us = g_get_monotonic_time();
    free_job(data);
}

void study_task_watch(StudyTask *task)
{
    static const TaskType peeking = {run_peek, take_view, end_peek};
    run_if_wanted(task);
    if (!task->view.findings || task->peek || study_task_complete(task))
        return;
    const gint64 due_us = task->peeked_us + PEEK_US;
    if (task->stale || (task->running && g_get_monotonic_time() >= due_us)) {
        task->stale = false;
        task->peek = submit(task, JOB_URGENT, &peeking, (TaskJob){0});
    } else if (task->running) {
        task->app->redraw_us = due_us;
    }
}

static void run_default(void *data, Store *store, Progress *progress, GError **error)
{
    TaskJob *job = data;
    job->sentence = job->result
                        ? default_model_set(store, job->task->view.findings, job->result, progress, error)
                        : default_model_reset(store, &job->task->plan, error);
}

static void finish_default(void *data, const GError *error)
{
    const TaskJob *job = data;
    ModelsScreen *screen = job->screen;
    if (job->sentence) {
        screen->adopted = screen->adopting;
        app_say(screen->app, "%s", job->sentence);
    } else {
        Document *document = document_new();
        document_paragraph(document, STYLE_PLAIN, error->message);
        app_open_dialog(screen->app, dialog_pager(_("The default has not changed"), document));
    }
    screen->adopting = NULL;
}

void study_task_make_default(ModelsScreen *screen, const StudyResult *result)
{
    static const TaskType changing = {run_default, finish_default, free_job};
    screen->adopting = result ? result->name : NULL;
    submit(screen->task, JOB_BACKGROUND, &changing, (TaskJob){.screen = screen, .result = result});
}

typedef struct {
    App *app;
    GPtrArray *tasks; /* the study, and then its follow-ups */
    StudyDetail detail;
    Document *report;
} ReportJob;

static void release_task(void *task)
{
    g_rc_box_release_full(task, clear_task);
}

static void run_report(void *data, G_GNUC_UNUSED Store *store, G_GNUC_UNUSED Progress *progress,
                       G_GNUC_UNUSED GError **error)
{
    ReportJob *job = data;
    job->report = document_new();
    for (guint i = 0; i < job->tasks->len; i++) {
        const StudyTask *task = job->tasks->pdata[i];
        job->detail.follow_up = i > 0;
        document_append(job->report, study_report(task->view.findings, job->detail));
    }
}

static void finish_report(void *data, G_GNUC_UNUSED const GError *error)
{
    ReportJob *job = data;
    if (job->app->screen == &screen_models && job->app->dialogs->len == 0)
        export_dialog_open(job->app, "study", g_steal_pointer(&job->report));
}

static void free_report(void *data)
{
    ReportJob *job = data;
    job->app->changed = true;
    g_clear_pointer(&job->report, document_free);
    g_ptr_array_unref(job->tasks);
    g_free(job);
}

void study_task_export(ModelsScreen *screen)
{
    static const TaskType reporting = {run_report, finish_report, free_report};
    ReportJob *job = g_new(ReportJob, 1);
    *job = (ReportJob){
        screen->app, g_ptr_array_new_with_free_func(release_task),
        .detail = {.whole = true, .model = models_selected(screen)->name, .cut_off = models_cut_off(screen)}};
    g_ptr_array_add(job->tasks, g_rc_box_acquire(screen->task));
    for (guint i = 0; i < screen->follow_ups->len; i++)
        if (study_task_complete(screen->follow_ups->pdata[i]))
            g_ptr_array_add(job->tasks, g_rc_box_acquire(screen->follow_ups->pdata[i]));
    workers_submit(screen->app->workers, JOB_URGENT, &reporting, job);
}

ModelsScreen *models_screen(const App *app)
{
    ModelsScreen *screen = app_state((App *)app);
    if (!screen->app) {
        screen->app = (App *)app;
        screen->cursors[STEP_QUESTION].count = STUDY_KINDS; /* keys may come before the first frame */
        screen->follow_ups = g_ptr_array_new_with_free_func((GDestroyNotify)study_task_drop);
    }
    return screen;
}

StudyTask *models_running(const ModelsScreen *screen)
{
    for (guint i = 0; i < screen->follow_ups->len; i++)
        if (((const StudyTask *)screen->follow_ups->pdata[i])->running)
            return screen->follow_ups->pdata[i];
    return screen->task && screen->task->running ? screen->task : NULL;
}

const Leaderboard *models_leaderboard(const ModelsScreen *screen)
{
    const Findings *findings = screen->task ? screen->task->view.findings : NULL;
    if (!findings)
        return NULL;
    return screen->other_split ? findings->leaderboards->pdata[0] : findings_main_leaderboard(findings);
}

const StudyResult *models_selected(const ModelsScreen *screen)
{
    const Leaderboard *board = models_leaderboard(screen);
    for (size_t row = 0; board && row < board->results->len; row++) {
        const StudyResult *result = board->results->pdata[row];
        if (screen->model ? result->name == screen->model : !result->baseline)
            return result;
    }
    return NULL;
}
