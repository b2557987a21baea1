#include "ui/screens/source_query.h"

#include "base/memory.h"
#include "results/result.h"

/* A scan takes seconds, so it is kept while other screens are in use. */
enum { SCAN_KEPT_FRAMES = 100000 };

static void *answer_project(const Inquiry *inquiry, GError **error)
{
    const ScanRequest request = {.folder = inquiry->question.names[0]};
    Project project = {inquiry->sources->scan(&request, inquiry->progress, error)};
    return project.scan ? g_atomic_rc_box_dup(sizeof project, &project) : NULL;
}

static void clear_project(void *data)
{
    scan_free(((Project *)data)->scan);
}

static void release_project(void *project)
{
    g_atomic_rc_box_release_full(project, clear_project);
}

Answer risks_ask_project(Queries *queries, Snapshot *snapshot, const char *folder, gint64 generation)
{
    static const QueryType type = {answer_project, release_project, JOB_NORMAL,
                                   .kept_frames = SCAN_KEPT_FRAMES, .patient = true};
    return queries_ask(queries, snapshot, &type, (Question){.names = {folder}, .version = generation});
}

static void *answer_ranking(const Inquiry *inquiry, GError **error)
{
    Project *project = (Project *)inquiry->question.basis;
    g_autoptr(StabilityModel) model = inquiry->sources->choose_stability_model(inquiry->store, NULL, error);
    RiskRanking *ranked = model ? risk_rank(project->scan, model, inquiry->store,
                                            threshold_percents[inquiry->question.option], error)
                                : NULL;
    if (!ranked)
        return NULL;
    Ranking ranking = {g_atomic_rc_box_acquire(project), g_steal_pointer(&model), ranked};
    return g_atomic_rc_box_dup(sizeof ranking, &ranking);
}

static void clear_ranking(void *data)
{
    Ranking *ranking = data;
    risk_ranking_free(ranking->ranked);
    stability_model_free(ranking->model);
    release_project(ranking->project);
}

static void release_ranking(void *ranking)
{
    g_atomic_rc_box_release_full(ranking, clear_ranking);
}

Answer risks_ask_ranking(Queries *queries, Snapshot *snapshot, const Project *project, size_t threshold)
{
    static const QueryType type = {answer_ranking,
                                   release_ranking,
                                   JOB_URGENT,
                                   .kept_frames = 20,
                                   .release_basis = release_project,
                                   .follows_campaign = true};
    const Question question = {.option = (gint64)threshold,
                               .basis = project,
                               .version = snapshot->ended + snapshot->calibration.version};
    return queries_ask(queries, snapshot, &type, question);
}

/* The option is the benchmark's id. Its first runs never change, so later ones renew nothing. */
static void *answer_outlook(const Inquiry *inquiry, GError **error)
{
    g_autoptr(StabilityModel) model = inquiry->sources->choose_stability_model(inquiry->store, NULL, error);
    g_autoptr(RunTable) runs =
        model ? store_load_runs(inquiry->store, inquiry->question.option, LOAD_TIME_ONLY, error) : NULL;
    if (!runs)
        return NULL;
    const Outlook outlook = {
        stability_from_runs(model, runs->metrics->values, runs->count, inquiry->campaign->rule),
        model->iterations};
    return isnan(outlook.prediction.chance) ? NULL : memory_copy(&outlook, sizeof outlook);
}

const Outlook *risks_ask_outlook(Queries *queries, Snapshot *snapshot, const Series *benchmark)
{
    static const QueryType type = {answer_outlook, g_free, JOB_NORMAL, .kept_frames = 1000};
    if (benchmark->stop != STOP_NONE || !results_predict(benchmark))
        return NULL;
    return queries_ask(queries, snapshot, &type,
                       (Question){.option = benchmark->id, .version = snapshot->calibration.version})
        .value;
}
