#include "ui/screens/models_experiment.h"

#include "base/error.h"
#include "study/adoption.h"

enum { PEEK_US = 500000, IMPORTANCE_SHUFFLES = 3 };

static void clear_experiment(void *data)
{
    Experiment *experiment = data;
    g_clear_pointer(&experiment->standings, standings_free);
    g_clear_pointer(&experiment->distribution, distribution_study_free);
    g_clear_pointer(&experiment->stability, stability_study_free);
    g_clear_pointer(&experiment->plan, stability_plan_free);
    material_unref(experiment->material);
    g_free(experiment->error);
}

/* What each kind of job has. */
typedef struct {
    Experiment *experiment;
    Standings *standings;
    /* The rest is for an adoption. */
    const char *name;
    FoldSplit split;
    char *sentence;
    AdoptionListener done;
    void *data;
} Errand;

static Job *submit(Experiment *experiment, JobPriority priority, const TaskType *type, Errand errand)
{
    errand.experiment = g_rc_box_acquire(experiment);
    return workers_submit(experiment->app->workers, priority, type, g_memdup2(&errand, sizeof errand));
}

static void free_errand(void *data)
{
    Errand *errand = data;
    errand->experiment->app->changed = true;
    g_clear_pointer(&errand->standings, standings_free);
    g_rc_box_release_full(errand->experiment, clear_experiment);
    g_free(errand->sentence);
    g_free(errand);
}

static FoldRunner *runner_of(const Experiment *experiment)
{
    return experiment->stability ? stability_study_runner(experiment->stability)
                                 : distribution_study_runner(experiment->distribution);
}

static Standings *standings_of(const Experiment *experiment)
{
    return experiment->stability ? standings_of_stability(experiment->stability)
                                 : standings_of_distributions(experiment->distribution);
}

/* Checking */

static bool is_possible(const StabilityPlan *plan, const StabilityData *data)
{
    g_autoptr(GPtrArray) settings = stability_settings_new(plan, data, NULL);
    return settings != NULL;
}

/* As many iterations and thresholds as have enough data. */
static void widen_to_grid(StabilityPlan *plan, const StabilityData *data, double threshold_percent)
{
    g_array_set_size(plan->iterations, 0);
    for (size_t i = 0; i < stability_data_table_count(data); i++) {
        g_array_append_vals(plan->iterations, &stability_data_table(data, i)->iterations, 1);
        g_array_set_size(plan->iterations, plan->iterations->len - !is_possible(plan, data));
    }
    g_array_set_size(plan->thresholds, 0);
    for (size_t i = 0; i < MATERIAL_THRESHOLDS; i++) {
        g_array_append_vals(plan->thresholds, &material_thresholds[i], 1);
        if (material_thresholds[i] != threshold_percent && !is_possible(plan, data))
            g_array_set_size(plan->thresholds, plan->thresholds->len - 1);
    }
}

static bool make_stability_study(Experiment *experiment, GError **error)
{
    const Recipe *recipe = &experiment->recipe;
    const Material *material = experiment->material;
    StabilityPlan *plan = material_stability_plan(material, recipe->models, recipe->threshold_percent);
    experiment->plan = plan;
    if (recipe->aim != AIM_LEADERBOARD) {
        stability_plan_set(plan, "split", fold_split_names[recipe->split], NULL);
        plan->repeats = 1;
    }
    if (recipe->aim == AIM_IMPORTANCE) {
        plan->importance = true;
        plan->shuffles = IMPORTANCE_SHUFFLES;
    }
    if (recipe->aim == AIM_GRID)
        widen_to_grid(plan, material->data, recipe->threshold_percent);
    experiment->stability = stability_study_new(plan, material->data, error);
    return experiment->stability != NULL;
}

static bool make_distribution_study(Experiment *experiment, GError **error)
{
    g_autoptr(DistributionPlan) plan =
        material_distribution_plan(experiment->material, experiment->recipe.models);
    if (experiment->recipe.aim == AIM_RUNS)
        plan_keys_set(distribution_keys, plan, "runs", "1,2,3,5,10,20", NULL);
    g_autoptr(GPtrArray) datasets = g_ptr_array_new();
    g_ptr_array_add(datasets, experiment->material->dataset);
    experiment->distribution = distribution_study_new(plan, datasets, error);
    return experiment->distribution != NULL;
}

static void run_check(void *data, Store *store, Progress *progress G_GNUC_UNUSED, GError **error)
{
    Errand *errand = data;
    Experiment *experiment = errand->experiment;
    const bool made = experiment->material->topic == TOPIC_STABILITY
                          ? make_stability_study(experiment, error)
                          : make_distribution_study(experiment, error);
    if (made && fold_runner_resume(runner_of(experiment), store, false, error))
        errand->standings = standings_of(experiment);
}

static void take_standings(void *data, const GError *error)
{
    Errand *errand = data;
    Experiment *experiment = errand->experiment;
    if (error) {
        g_free(experiment->error);
        experiment->error = g_strdup(error->message);
        return;
    }
    g_clear_pointer(&experiment->standings, standings_free);
    experiment->standings = g_steal_pointer(&errand->standings);
}

static void end_job(void *data)
{
    Experiment *experiment = ((const Errand *)data)->experiment;
    experiment->job = NULL;
    experiment->stale = true;
    free_errand(data);
}

Experiment *experiment_new(App *app, Material *material, Recipe recipe)
{
    static const TaskType checking = {run_check, take_standings, end_job};
    Experiment *experiment = g_rc_box_new(Experiment);
    *experiment = (Experiment){.app = app, .material = material_ref(material), .recipe = recipe};
    experiment->job = submit(experiment, JOB_NORMAL, &checking, (Errand){0});
    return experiment;
}

/* Running */

static void run_study(void *data, Store *store, Progress *progress, GError **error)
{
    fold_runner_run(runner_of(((const Errand *)data)->experiment), store, progress, NULL, NULL, error);
}

static void finish_study(void *data, const GError *error)
{
    Experiment *experiment = ((const Errand *)data)->experiment;
    experiment->running = false;
    experiment->error = error ? g_strdup(error->message) : NULL;
    if (experiment->app->screen != &screen_models)
        app_say(experiment->app, "%s", _("The study of models has ended; 6 shows the outcome."));
}

/* A start has to wait for the check, or for a run that was stopped to end. */
static void run_if_wanted(Experiment *experiment)
{
    static const TaskType studying = {run_study, finish_study, end_job};
    if (!experiment->running || experiment->job)
        return;
    experiment->running = experiment->standings && !standings_complete(experiment->standings);
    if (!experiment->running)
        return;
    g_clear_pointer(&experiment->error, g_free);
    experiment->job = submit(experiment, JOB_BACKGROUND, &studying, (Errand){0});
}

void experiment_start(Experiment *experiment)
{
    experiment->running = true;
    run_if_wanted(experiment);
}

void experiment_stop(Experiment *experiment)
{
    experiment->running = false;
    if (experiment->job && experiment->standings)
        progress_cancel(pool_job_progress(experiment->job));
}

void experiment_drop(Experiment *experiment)
{
    if (experiment->job)
        progress_cancel(pool_job_progress(experiment->job));
    g_rc_box_release_full(experiment, clear_experiment);
}

/* Watching */

static void run_peek(void *data, Store *store G_GNUC_UNUSED, Progress *progress G_GNUC_UNUSED,
                     GError **error G_GNUC_UNUSED)
{
    Errand *errand = data;
    errand->standings = standings_of(errand->experiment);
}

static void end_peek(void *data)
{
    Experiment *experiment = ((const Errand *)data)->experiment;
    experiment->peek = NULL;
    experiment->peeked_us = g_get_monotonic_time();
    free_errand(data);
}

void experiment_watch(Experiment *experiment)
{
    static const TaskType peeking = {run_peek, take_standings, end_peek};
    run_if_wanted(experiment);
    if (!experiment->standings || experiment->peek || standings_complete(experiment->standings))
        return;
    const gint64 due_us = experiment->peeked_us + PEEK_US;
    if (experiment->stale || (experiment->running && g_get_monotonic_time() >= due_us)) {
        experiment->stale = false;
        experiment->peek = submit(experiment, JOB_URGENT, &peeking, (Errand){0});
    } else if (experiment->running) {
        experiment->app->redraw_us = due_us;
    }
}

/* Adopting */

static char *adopt_model(const Errand *errand, Store *store, Progress *progress, GError **error)
{
    Standings *standings = standings_of(errand->experiment);
    const Standing *chosen = board_find(&standings->boards[errand->split], errand->name);
    const DistributionResult *result = chosen->distribution;
    char *sentence = result
                         ? adoption_of_method(store, result->method, result->dataset, result->runs,
                                              PLAN_DEFAULT_SEED, progress, error)
                         : adoption_of_result(store, standings->findings, chosen->stability, progress, error);
    standings_free(standings);
    return sentence;
}

static void run_adoption(void *data, Store *store, Progress *progress, GError **error)
{
    Errand *errand = data;
    const Dataset *dataset = errand->experiment->material->dataset;
    errand->sentence = errand->name ? adopt_model(errand, store, progress, error)
                       : dataset    ? adoption_undo_method(store, dataset->from, dataset->to, error)
                                    : adoption_undo_result(store, error);
}

static void finish_adoption(void *data, const GError *error)
{
    const Errand *errand = data;
    errand->done(errand->data, errand->sentence, error);
}

void experiment_adopt(Experiment *experiment, const char *name, FoldSplit split, AdoptionListener done,
                      void *data)
{
    static const TaskType adopting = {run_adoption, finish_adoption, free_errand};
    submit(experiment, JOB_BACKGROUND, &adopting,
           (Errand){.name = name, .split = split, .done = done, .data = data});
}
