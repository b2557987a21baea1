#include "predict/instability/risk.h"

#include "base/error.h"
#include "base/units.h"
#include "predict/instability/store.h"
#include "stats/moments.h"
#include "stats/runs_forecast.h"
#include "store/runs.h"

#include <gsl/gsl_cdf.h>
#include <stdio.h>
#include <stdlib.h>

/* A smaller effect on the log-odds is not worth naming. */
#define LEAST_EFFECT 0.02

/* A project's benchmark functions, and what the store has measured of the project. */
typedef struct {
    Store *store;
    const StabilityModel *model;
    StabilityRule rule;
    const char *project;
    GStringChunk *texts;
    GHashTable *functions; /* of Function, by IMPORTPATH.BenchmarkName */
    GPtrArray *peers;      /* of Measured */
    size_t unmeasured;     /* of the functions */
} History;

typedef struct {
    StabilityRow row;
    RiskMeasured measured;
} Function;

typedef struct {
    Peer peer; /* first, so that a pointer to either is a pointer to both */
    StabilityRow row;
    const char *name;
} Measured;

static History history_begin(Store *store, const StabilityModel *model, StabilityRule rule,
                             const char *project, GStringChunk *texts)
{
    return (History){store,
                     model,
                     rule,
                     project,
                     texts,
                     g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                     g_ptr_array_new_with_free_func(g_free),
                     0};
}

static void history_clear(History *history)
{
    g_hash_table_unref(history->functions);
    g_ptr_array_unref(history->peers);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(History, history_clear)

static StabilityRow make_row(const History *history, const char *package, const char *file,
                             const char *function, const double *features)
{
    g_autofree char *name = stability_row_name(package, file, function);
    StabilityRow row = {.name = g_string_chunk_insert(history->texts, name)};
    memcpy(row.features, features, sizeof row.features);
    return row;
}

static Function *add_function(History *history, const char *package, const char *file, const char *name,
                              const double *features)
{
    g_autofree char *key = g_strjoin(".", package, name, NULL);
    Function *function = g_hash_table_lookup(history->functions, key);
    if (function)
        return function;
    function = g_new0(Function, 1);
    function->row = make_row(history, package, file, name, features);
    g_hash_table_insert(history->functions, g_steal_pointer(&key), function);
    history->unmeasured++;
    return function;
}

static void note_verdict(History *history, const StoredBenchmark *stored, const Summary *summary,
                         RiskMeasured *measured)
{
    static const int severity[VERDICT_COUNT] = {
        [VERDICT_PENDING] = 1, [VERDICT_UNSTABLE] = 2, [VERDICT_DRIFTING] = 3};
    const Verdict verdict = verdict_of_benchmark(stored->benchmark, summary);
    const int worse = severity[verdict] - severity[measured->verdict];
    if (measured->runs == 0)
        history->unmeasured--;
    else if (worse < 0 || (worse == 0 && summary->variability_percent <= measured->percent))
        return;
    *measured = (RiskMeasured){summary->n, verdict, summary->variability_percent,
                               g_string_chunk_insert_const(history->texts, stored->campaign->name),
                               g_string_chunk_insert(history->texts, stored->benchmark->name)};
}

/* Stable benchmarks mostly stop before the model's iterations. Leaving them out would leave only the
 * unstable. */
static double percent_after_iterations(const History *history, const RunTable *runs)
{
    const size_t iterations = history->model->iterations;
    g_autoptr(Summary) summary = summary_new(runs->metrics[0].values, MIN(runs->count, iterations),
                                             &(SummaryOptions){.rule = history->rule});
    if (summary->n < SUMMARY_MIN_RUNS)
        return NAN;
    if (history->rule.measure == MEASURE_RMAD)
        return summary->variability_percent;
    const RunsSoFar so_far = runs_so_far(summary->sample, summary->variability_percent);
    return runs_forecast_percent(&runs_forecast_published, &so_far, (double)iterations);
}

/* What rciw_boot would be after the model's iterations, by the normal law: a bootstrap is too slow here. */
static double mean_width_percent(const History *history, const RunTable *runs)
{
    const size_t iterations = history->model->iterations;
    const Moments moments = moments_of(runs->metrics[0].values, MIN(runs->count, iterations));
    return 100 * 2 * gsl_cdf_ugaussian_Pinv(0.995) * moments.sd / sqrt((double)iterations) / moments.mean;
}

static bool add_measured(const StoredBenchmark *stored, void *data, GError **error)
{
    History *history = data;
    const StoredSource *source = stored->source;
    Function *function = stored->function ? g_hash_table_lookup(history->functions, stored->function) : NULL;
    if (!function && !(source && g_str_equal(source->project, history->project)))
        return true;
    g_autoptr(RunTable) runs = store_load_runs(history->store, stored->benchmark->id, LOAD_TIME_ONLY, error);
    if (!runs)
        return false;
    const double percent = percent_after_iterations(history, runs);
    if (isnan(percent))
        return true;
    if (function) {
        g_autoptr(Summary) summary =
            summary_new(runs->metrics[0].values, runs->count,
                        &(SummaryOptions){.rule = history->rule, .seed = stored->campaign->seed});
        note_verdict(history, stored, summary, &function->measured);
    }

    Measured *measured = g_new(Measured, 1);
    measured->name = g_string_chunk_insert(history->texts, stored->benchmark->name);
    measured->row =
        function ? function->row
                 : make_row(history, source->package, source->file, source->function, source->features);
    measured->row.percent[MEASURE_RCIW_BOOT] = mean_width_percent(history, runs);
    measured->row.percent[history->rule.measure] = percent;
    measured->peer = peer_describe(history->model->source, &measured->row, history->rule.measure);
    g_ptr_array_add(history->peers, measured);
    return true;
}

static Risk assess(const History *history, const Function *function)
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
    risk.nearest_peer = ((const Measured *)estimate.nearest)->name;
    risk.nearest_percent = estimate.nearest->row->percent[model->measure];
    return risk;
}

bool risk_parse_limit(const char *text, double *chance, GError **error)
{
    double percent;
    if (!units_parse_percent(text, &percent, error))
        return false;
    if (percent > 100)
        return error_set(error, ERROR_INPUT, _("a risk is at most 100%%; write one like 50%%"));
    if (percent > 0 && percent < 1 && !strchr(text, '%'))
        return error_set(error, ERROR_INPUT,
                         _("a risk is in percent; write %g%% or %g%%, whichever you mean"), 100 * percent,
                         percent);
    *chance = percent / 100;
    return true;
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
    if (a->prediction.chance != b->prediction.chance)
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

RiskRanking *risk_rank(const Scan *scan, const StabilityModel *model, Store *store, double threshold_percent,
                       GError **error)
{
    if (!risk_check_request(model, threshold_percent, error))
        return NULL;
    g_autoptr(RiskRanking) ranking = g_new(RiskRanking, 1);
    *ranking = (RiskRanking){scan,
                             model,
                             {model->measure, threshold_percent},
                             scan->count,
                             g_new(Risk, scan->count + 1),
                             g_string_chunk_new(BUFSIZ)};
    g_auto(History) history = history_begin(store, model, ranking->rule, scan->project, ranking->texts);
    g_autofree Function **functions = g_new(Function *, scan->total);
    for (size_t i = 0; i < scan->total; i++) {
        const ScanBenchmark *benchmark = &scan->benchmarks[i];
        functions[i] =
            add_function(&history, benchmark->package, benchmark->file, benchmark->name, benchmark->features);
    }
    if (store && !stability_visit_store(store, add_measured, &history, error))
        return NULL;
    for (size_t i = 0; i < MIN(scan->count, scan->total); i++) {
        ranking->risks[i] = assess(&history, functions[i]);
        ranking->risks[i].benchmark = &scan->benchmarks[i];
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
    g_string_chunk_free(ranking->texts);
    g_free(ranking->risks);
    g_free(ranking);
}

size_t risk_reasons(const RiskRanking *ranking, const Risk *risk, RiskReason *reasons, size_t limit)
{
    const double *features = risk->benchmark->features;
    SourceEffect effects[FEATURE_COUNT];
    source_model_effects(ranking->model->source, features,
                         thresholds_nearest(ranking->rule.threshold_percent), effects);
    /* What is absent has no line to show, and a feature that repeats another is told once. */
    for (size_t i = 0; i < FEATURE_COUNT; i++) {
        const bool repeat = i < FEATURE_KINDS && !features_summed(i);
        if (repeat)
            effects[FEATURE_KINDS + i].log_odds += effects[i].log_odds;
        if (repeat || features[i] == 0)
            effects[i].log_odds = 0;
    }
    size_t count = 0;
    for (; count < limit; count++) {
        size_t best = 0;
        for (size_t i = 1; i < FEATURE_COUNT; i++)
            best = effects[i].log_odds > effects[best].log_odds ? i : best;
        if (effects[best].log_odds < LEAST_EFFECT)
            break;
        RiskReason *reason = &reasons[count];
        *reason = (RiskReason){.feature = best,
                               .value = features[best],
                               .high = effects[best].high,
                               .odds_factor = exp(effects[best].log_odds)};
        reason->place_count =
            scan_contributions(ranking->scan, risk->benchmark, best, reason->places, RISK_PLACES);
        effects[best].log_odds = 0;
    }
    return count;
}

/* `sources` has an entry, or NULL, for each chance. Those of the first one's project are assessed, and set to
 * NULL. */
static bool assess_project(History *history, const StoredSource **sources, size_t count,
                           StabilityChance *chances, GError **error)
{
    g_autofree Function **functions = g_new0(Function *, count);
    for (size_t i = 0; i < count; i++)
        if (sources[i] && g_str_equal(sources[i]->project, history->project)) {
            functions[i] = add_function(history, sources[i]->package, sources[i]->file, sources[i]->function,
                                        sources[i]->features);
            sources[i] = NULL;
        }
    if (!stability_visit_store(history->store, add_measured, history, error))
        return false;
    for (size_t i = 0; i < count; i++)
        if (functions[i])
            chances[i] = assess(history, functions[i]).prediction;
    return true;
}

bool risk_of_campaign(Store *store, const StabilityModel *model, StoreId campaign,
                      const GPtrArray *benchmarks, StabilityRule rule, StabilityChance *chances,
                      GError **error)
{
    g_autoptr(GHashTable) by_name = stability_sources(store, campaign, error);
    if (!by_name)
        return false;
    g_autofree const StoredSource **sources = g_new0(const StoredSource *, benchmarks->len);
    for (guint i = 0; i < benchmarks->len; i++) {
        g_autofree char *function = stability_function_of(((const Series *)benchmarks->pdata[i])->name);
        chances[i] = (StabilityChance){.chance = NAN};
        if (function && model->source && rule.measure == model->measure)
            sources[i] = g_hash_table_lookup(by_name, function);
    }
    g_autoptr(GStringChunk) texts = g_string_chunk_new(BUFSIZ);
    for (guint i = 0; i < benchmarks->len; i++) {
        if (!sources[i])
            continue;
        g_auto(History) history = history_begin(store, model, rule, sources[i]->project, texts);
        if (!assess_project(&history, sources + i, benchmarks->len - i, chances + i, error))
            return false;
    }
    return true;
}
