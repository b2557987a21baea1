#include "results/risk.h"

#include "base/error.h"
#include "predict/instability/store.h"
#include "stats/moments.h"
#include "stats/runs_forecast.h"
#include "store/runs.h"

#include <gsl/gsl_cdf.h>
#include <stdio.h>
#include <stdlib.h>

/* Runs that vary this many times as much as the machine did are the benchmark's own doing. */
#define OWN_VARIATION_FACTOR 3

/* A project's benchmark functions, and what the store has measured of the project. */
typedef struct ProjectHistory {
    const StabilityModel *model;
    StabilityRule rule;
    GStringChunk *texts;
    GHashTable *functions;         /* of Function, by IMPORTPATH.BenchmarkName */
    GHashTable *packages;          /* a set of import paths, which are in `texts` */
    GPtrArray *series, *campaigns; /* that the results belong to */
    GPtrArray *peers;              /* of MeasuredPeer */
    size_t unmeasured;             /* of the functions */
} ProjectHistory;

typedef struct {
    StabilityRow row;
    const Review *review; /* NULL unless it comes from a scan */
    Result *measured;     /* see Risk */
    bool blames_machine;
} Function;

typedef struct {
    Peer peer; /* first, so that a pointer to either is a pointer to both */
    StabilityRow row;
    const Series *series;
} MeasuredPeer;

static void function_free(void *data)
{
    Function *function = data;
    g_clear_pointer(&function->measured, result_free);
    g_free(function);
}

static ProjectHistory *history_new(const StabilityModel *model, StabilityRule rule)
{
    ProjectHistory *history = g_new(ProjectHistory, 1);
    *history =
        (ProjectHistory){model,
                         rule,
                         g_string_chunk_new(BUFSIZ),
                         .functions = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, function_free),
                         .packages = g_hash_table_new(g_str_hash, g_str_equal),
                         .campaigns = g_ptr_array_new_with_free_func((GDestroyNotify)campaign_free),
                         .peers = g_ptr_array_new_with_free_func(g_free)};
    return history;
}

static void history_free(ProjectHistory *history)
{
    g_hash_table_unref(history->functions);
    g_hash_table_unref(history->packages);
    g_clear_pointer(&history->series, g_ptr_array_unref);
    g_ptr_array_unref(history->campaigns);
    g_ptr_array_unref(history->peers);
    g_string_chunk_free(history->texts);
    g_free(history);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ProjectHistory, history_free)

static StabilityRow make_row(const ProjectHistory *history, const char *package, const char *file,
                             const char *function, const double *features)
{
    g_autofree char *name = stability_row_name(package, file, function);
    StabilityRow row = {.name = g_string_chunk_insert(history->texts, name)};
    memcpy(row.features, features, sizeof row.features);
    return row;
}

static Function *add_function(ProjectHistory *history, const char *package, const char *file,
                              const char *name, const double *features)
{
    g_autofree char *key = g_strjoin(".", package, name, NULL);
    Function *function = g_hash_table_lookup(history->functions, key);
    if (function)
        return function;
    function = g_new0(Function, 1);
    function->row = make_row(history, package, file, name, features);
    g_hash_table_insert(history->functions, g_steal_pointer(&key), function);
    g_hash_table_add(history->packages, g_string_chunk_insert_const(history->texts, package));
    history->unmeasured++;
    return function;
}

static RiskStanding standing_of(const Result *measured, bool blames_machine)
{
    if (!measured || blames_machine || measured->verdict == VERDICT_PENDING)
        return STANDING_PREDICTED;
    if (measured->verdict == VERDICT_BROKEN)
        return STANDING_BROKEN;
    return measured->verdict == VERDICT_STABLE ? STANDING_STABLE : STANDING_UNSTEADY;
}

static bool is_worse(const Result *result, bool blames_machine, const Function *function)
{
    const RiskStanding own = standing_of(result, blames_machine);
    const RiskStanding other = standing_of(function->measured, function->blames_machine);
    if (own != other)
        return own < other;
    return result->summary->variability_percent > function->measured->summary->variability_percent;
}

/* Stable benchmarks mostly stop before the model's iterations. Leaving them out would leave only the
 * unstable. */
static double percent_after_iterations(const ProjectHistory *history, const RunTable *runs)
{
    const size_t iterations = history->model->iterations;
    g_autoptr(Summary) summary = summary_new(runs->metrics[0].values, MIN(runs->count, iterations),
                                             &(SummaryOptions){.rule = history->rule});
    if (summary->n < SUMMARY_MIN_RUNS)
        return NAN;
    if (history->rule.measure == MEASURE_RMAD)
        return summary->measures_percent[MEASURE_RMAD];
    const RunsSoFar so_far = runs_so_far(summary->sample, summary->measures_percent[history->rule.measure]);
    return runs_forecast_percent(&runs_forecast_published, &so_far, (double)iterations);
}

/* What rciw_boot would be after the model's iterations, by the normal law: a bootstrap is too slow here. */
static double mean_width_percent(const ProjectHistory *history, const RunTable *runs)
{
    const size_t iterations = history->model->iterations;
    const Moments moments = moments_of(runs->metrics[0].values, MIN(runs->count, iterations));
    return 100 * 2 * gsl_cdf_ugaussian_Pinv(0.995) * moments.sd / sqrt((double)iterations) / moments.mean;
}

/* Series come newest first, so those of one campaign come together. */
static const Campaign *campaign_of(ProjectHistory *history, Store *store, const Series *series,
                                   GError **error)
{
    GPtrArray *campaigns = history->campaigns;
    Campaign *campaign = campaigns->len > 0 ? campaigns->pdata[campaigns->len - 1] : NULL;
    if (campaign && campaign->id == series->campaign)
        return campaign;
    campaign = store_campaign(store, series->campaign, error);
    if (campaign)
        g_ptr_array_add(campaigns, campaign);
    return campaign;
}

/* The standard deviation of the machine's slowdown during the runs, in percent; 0 without probes. */
static double machine_variation_percent(const RunTable *runs)
{
    g_autoptr(Slowdown) slowdown = slowdown_from_probes(runs);
    if (!slowdown)
        return 0;
    g_autofree double *logs = g_new(double, runs->count);
    for (size_t row = 0; row < runs->count; row++)
        logs[row] = slowdown_of_machine(slowdown, row);
    return 100 * moments_of(logs, runs->count).sd;
}

/* Whether a broken series was measured before its function was changed. */
static bool is_outdated(const Function *function, const Series *series, const StoredSource *source)
{
    for (guint i = 0; function->review && i < series->problems->len; i++) {
        const Problem *problem = series->problems->pdata[i];
        if (!problem_is_from_runs(problem) && !problems_find(function->review->problems, problem->kind))
            return true;
    }
    for (size_t i = 0; source && i < FEATURE_COUNT; i++)
        if (source->features[i] != function->row.features[i])
            return true;
    return function->review && function->review->is_unchecked;
}

static void add_peer(ProjectHistory *history, const Series *series, const RunTable *runs, StabilityRow row,
                     double percent)
{
    MeasuredPeer *peer = g_new(MeasuredPeer, 1);
    peer->series = series;
    peer->row = row;
    peer->row.percent[MEASURE_RCIW_BOOT] = mean_width_percent(history, runs);
    peer->row.percent[history->rule.measure] = percent;
    peer->peer = peer_describe(history->model->source, &peer->row, history->rule.measure);
    g_ptr_array_add(history->peers, peer);
}

static bool add_measured(ProjectHistory *history, Store *store, const char *project, const Series *series,
                         GError **error)
{
    g_autofree char *key = stability_function_of(series->name);
    Function *function = g_hash_table_lookup(history->functions, key);
    g_autoptr(StoredSource) source = NULL;
    if ((!function || series->problems) && !stability_find_source(store, series, &source, error))
        return false;
    if (!function && !(source && g_str_equal(source->project, project)))
        return true;
    if (function && series->problems && is_outdated(function, series, source))
        return true;
    const Campaign *campaign = campaign_of(history, store, series, error);
    g_autoptr(RunTable) runs = campaign ? store_load_runs(store, series->id, LOAD_TIME_ONLY, error) : NULL;
    if (!runs)
        return false;
    const double percent = percent_after_iterations(history, runs);
    if (isnan(percent))
        return true;

    /* Runs on a noisy machine, or of a broken benchmark, say nothing about the project's other benchmarks. */
    const double machine_percent = machine_variation_percent(runs);
    const bool was_noisy = machine_percent >= history->rule.threshold_percent / 2;
    if (!was_noisy && !series->problems)
        add_peer(history, series, runs,
                 function
                     ? function->row
                     : make_row(history, source->package, source->file, source->function, source->features),
                 percent);
    if (!function)
        return true;

    const ResultOptions options = {.metric = METRIC_TIME,
                                   .measure = &history->rule.measure,
                                   .threshold_percent = &history->rule.threshold_percent,
                                   .without_modes = true};
    g_autoptr(Result) result = result_new(campaign, series, runs, &options, NULL);
    history->unmeasured -= !function->measured && !was_noisy;
    const Summary *summary = result->summary;
    const bool blames_machine = was_noisy && result_is_unsteady(result) &&
                                100 * summary->sd / summary->mean < OWN_VARIATION_FACTOR * machine_percent;
    if (!function->measured || is_worse(result, blames_machine, function)) {
        function->blames_machine = blames_machine;
        g_clear_pointer(&function->measured, result_free);
        function->measured = g_steal_pointer(&result);
    }
    return true;
}

/* Reads only the packages of the functions, and the project's others that a campaign has kept a source of. */
static bool history_load(ProjectHistory *history, Store *store, const char *project, GError **error)
{
    g_autoptr(GPtrArray) kept = store_source_packages(store, project, error);
    for (guint i = 0; kept && i < kept->len; i++)
        g_hash_table_add(history->packages, g_string_chunk_insert_const(history->texts, kept->pdata[i]));
    history->series = kept ? stability_measured_series(store, history->packages, error) : NULL;
    for (guint i = 0; history->series && i < history->series->len; i++)
        if (!add_measured(history, store, project, history->series->pdata[i], error))
            return false;
    return history->series != NULL;
}

static Risk assess(const ProjectHistory *history, const Function *function)
{
    const StabilityModel *model = history->model;
    const Peer subject = peer_describe(model->source, &function->row, model->measure);
    const PeerEstimate estimate = peers_estimate((const Peer *const *)history->peers->pdata,
                                                 model->peers ? history->peers->len : 0, &subject);
    Risk risk = {.peer_count = estimate.count, .nearest_percent = NAN, .measured = function->measured};
    if (estimate.count == 0) {
        risk.prediction = stability_chance_of(model, LEVEL_SOURCE, &subject.from_source, history->rule);
        return risk;
    }
    const Thresholds by_threshold = peer_model_predict(model->peers, &estimate);
    const bool most = 2 * history->unmeasured <= g_hash_table_size(history->functions);
    risk.prediction =
        stability_chance_of(model, most ? LEVEL_PROJECT : LEVEL_FEW_PEERS, &by_threshold, history->rule);
    risk.nearest_peer = ((const MeasuredPeer *)estimate.nearest)->series->name;
    risk.nearest_percent = estimate.nearest->row->percent[model->measure];
    return risk;
}

bool risk_check_request(const StabilityModel *model, double threshold_percent, GError **error)
{
    if (!thresholds_covers(threshold_percent))
        return error_set(
            error, ERROR_INPUT,
            _("chances are known only for thresholds from 1%% to 10%%, and %g%% is outside them"),
            threshold_percent);
    return model->source || error_set(error, ERROR_INPUT,
                                      _("%s: this model learned from no source features, so it cannot judge "
                                        "source; train it on Go benchmarks"),
                                      model->name);
}

static int compare_risks(const void *first, const void *second)
{
    const Risk *a = first, *b = second;
    if (a->standing != b->standing)
        return a->standing < b->standing ? -1 : 1;
    if (a->standing == STANDING_UNSTEADY || a->standing == STANDING_STABLE) {
        const double gap =
            a->measured->summary->variability_percent - b->measured->summary->variability_percent;
        if (gap > 0 || gap < 0)
            return gap > 0 ? -1 : 1;
    }
    if (a->standing != STANDING_BROKEN && a->prediction.chance != b->prediction.chance)
        return a->prediction.chance > b->prediction.chance ? -1 : 1;
    return (a->benchmark > b->benchmark) - (a->benchmark < b->benchmark);
}

static void defer_to_chosen(RiskRanking *ranking, const ChosenClassifier *chosen)
{
    g_autoptr(Matrix) features = matrix_new(ranking->count, FEATURE_COUNT);
    for (size_t i = 0; i < ranking->count; i++)
        memcpy(matrix_edit_row(features, i), ranking->scan->benchmarks[i].features,
               FEATURE_COUNT * sizeof(double));
    g_autofree double *chances = chosen_classifier_predict(chosen, ranking->rule.threshold_percent, features);
    for (size_t i = 0; i < ranking->count; i++)
        ranking->risks[i].prediction = (StabilityChance){
            chances[i], LEVEL_SOURCE, {chosen->auc, chosen->mcc, NAN, NAN, NAN}, chosen->scored_percent};
}

static void add_findings(Risk *risk, const Function *function)
{
    const GPtrArray *from_source = risk->benchmark->review->problems;
    const GPtrArray *measured = risk->measured ? risk->measured->problems : NULL;
    for (guint i = 0; i < problems_count(from_source); i++)
        problems_add(&risk->problems, from_source->pdata[i]);
    for (guint i = 0; i < problems_count(measured); i++) {
        Problem problem = *(const Problem *)measured->pdata[i];
        problem.file = (char *)risk->benchmark->file;
        problem.line = risk->benchmark->line;
        if (problem_is_from_runs(&problem))
            problems_add(&risk->problems, &problem);
    }
    risk->blames_machine = function->blames_machine;
    risk->standing = risk->problems ? STANDING_BROKEN : standing_of(risk->measured, risk->blames_machine);
}

RiskRanking *risk_rank(const Scan *scan, const StabilityModel *model, Store *store, double threshold_percent,
                       GError **error)
{
    if (!risk_check_request(model, threshold_percent, error))
        return NULL;
    g_autoptr(RiskRanking) ranking = g_new(RiskRanking, 1);
    const StabilityRule rule = {model->measure, threshold_percent};
    ProjectHistory *history = history_new(model, rule);
    *ranking = (RiskRanking){scan, model, rule, scan->count, g_new0(Risk, scan->count + 1), history};
    g_autofree Function **functions = g_new(Function *, scan->total);
    for (size_t i = 0; i < scan->total; i++) {
        const ScanBenchmark *benchmark = &scan->benchmarks[i];
        functions[i] =
            add_function(history, benchmark->package, benchmark->file, benchmark->name, benchmark->features);
        functions[i]->review = benchmark->review;
    }
    if (store && !history_load(history, store, scan->project, error))
        return NULL;
    for (size_t i = 0; i < MIN(scan->count, scan->total); i++) {
        ranking->risks[i] = assess(history, functions[i]);
        ranking->risks[i].benchmark = &scan->benchmarks[i];
        add_findings(&ranking->risks[i], functions[i]);
    }
    if (model->chosen)
        defer_to_chosen(ranking, model->chosen);
    qsort(ranking->risks, ranking->count, sizeof(Risk), compare_risks);
    return g_steal_pointer(&ranking);
}

void risk_ranking_free(RiskRanking *ranking)
{
    if (!ranking)
        return;
    history_free(ranking->history);
    for (size_t i = 0; i < ranking->count; i++)
        problems_free(ranking->risks[i].problems);
    g_free(ranking->risks);
    g_free(ranking);
}

char *risk_function_name(const ScanBenchmark *benchmark)
{
    return g_strjoin(".", benchmark->package, benchmark->name, NULL);
}

bool risk_is_above(const Risk *risk, double chance)
{
    const RiskStanding measured = standing_of(risk->measured, risk->blames_machine);
    if (measured == STANDING_STABLE || measured == STANDING_UNSTEADY)
        return measured == STANDING_UNSTEADY && chance < 1;
    return risk->prediction.chance > chance;
}

RiskFailures risk_with_problems(const RiskRanking *ranking)
{
    RiskFailures failures = {0};
    for (const Risk *risk = ranking->risks; risk < ranking->risks + ranking->count; risk++)
        if (risk->problems && failures.count++ == 0)
            failures.worst = risk;
    return failures;
}

RiskFailures risk_above(const RiskRanking *ranking, double chance)
{
    RiskFailures failures = {0};
    for (const Risk *risk = ranking->risks; risk < ranking->risks + ranking->count; risk++)
        if (risk_is_above(risk, chance) && failures.count++ == 0)
            failures.worst = risk;
    return failures;
}

static void source_free(void *source)
{
    if (source)
        stored_source_free(source);
}

bool risk_of_series(Store *store, const StabilityModel *model, const GPtrArray *series, StabilityRule rule,
                    StabilityChance *chances, GError **error)
{
    g_autoptr(GPtrArray) sources = g_ptr_array_new_with_free_func(source_free);
    g_ptr_array_set_size(sources, (int)series->len);
    for (guint i = 0; i < series->len; i++) {
        chances[i] = (StabilityChance){.chance = NAN};
        if (model->source && rule.measure == model->measure &&
            !stability_find_source(store, series->pdata[i], (StoredSource **)&sources->pdata[i], error))
            return false;
    }
    /* Project by project. A source is dropped once its project has been assessed. */
    for (guint first = 0; first < series->len; first++) {
        if (!sources->pdata[first])
            continue;
        g_autofree char *project = g_strdup(((const StoredSource *)sources->pdata[first])->project);
        g_autoptr(ProjectHistory) history = history_new(model, rule);
        g_autofree Function **functions = g_new0(Function *, series->len);
        for (guint i = first; i < series->len; i++) {
            const StoredSource *source = sources->pdata[i];
            if (!source || !g_str_equal(source->project, project))
                continue;
            functions[i] =
                add_function(history, source->package, source->file, source->function, source->features);
            g_clear_pointer(&sources->pdata[i], source_free);
        }
        if (!history_load(history, store, project, error))
            return false;
        for (guint i = first; i < series->len; i++)
            if (functions[i])
                chances[i] = assess(history, functions[i]).prediction;
    }
    return true;
}
