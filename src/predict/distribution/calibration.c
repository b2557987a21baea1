#include "predict/distribution/calibration.h"

#include "base/error.h"
#include "base/units.h"
#include "predict/distribution/holdout.h"
#include "predict/distribution/method.h"
#include "predict/distribution/model.h"
#include "store/campaigns.h"
#include "store/models.h"

enum { FOLDS = 5, REPEATS = 20 };

static void calibration_free(Calibration *calibration)
{
    g_free(calibration->campaign);
    g_free(calibration->system);
    g_free(calibration->to);
    g_free(calibration);
}

double calibration_ks(const CalibrationScore *score)
{
    return (score->ks + score->ks_seconds) / 2;
}

static UnitText p95_error(const CalibrationScore *score)
{
    return units_format_percent(score->typical_error_percent[PERCENTILE_95]);
}

char *calibration_describe(const Calibration *calibration)
{
    const UnitText own = p95_error(&calibration->calibrated), before = p95_error(&calibration->by_default);
    if (calibration->to)
        return g_strdup_printf(_("Predicted for %s from the runs on %s, p95 is typically within %s; with one "
                                 "ratio for all benchmarks it is within %s."),
                               calibration->to, calibration->system, own.text,
                               p95_error(&calibration->scaled).text);
    if (calibration->adopted)
        return g_strdup_printf(
            _("From %zu runs on %s, p95 is typically within %s; it was %s before calibrating. "
              "This system's own model fits the whole distribution better, and is used from now on."),
            calibration->from_runs, calibration->system, own.text, before.text);
    return g_strdup_printf(
        _("From %zu runs on %s, p95 is typically within %s by the default model, which stays in "
          "use: this system's own (%s) fits the whole distribution no better."),
        calibration->from_runs, calibration->system, before.text, own.text);
}

/* Takes over `holdout`. */
static CalibrationScore score_of(Holdout *holdout)
{
    CalibrationScore score = {.ks = holdout_mean_ks(holdout, 0, SCALE_RELATIVE),
                              .ks_seconds = holdout_mean_ks(holdout, 0, SCALE_SECONDS)};
    for (Percentile i = 0; i < PERCENTILE_COUNT; i++)
        score.typical_error_percent[i] = holdout_typical_error_percent(holdout, 0, i);
    g_free(holdout);
    return score;
}

static HoldoutPlan plan_for(const Calibration *calibration, guint64 seed)
{
    return (HoldoutPlan){
        .folds = FOLDS,
        .run_counts = &calibration->from_runs,
        .run_count_count = 1,
        .draw = DRAW_IN_A_ROW,
        .repeats = calibration->to ? 1 : REPEATS,
        .seed = seed,
        .trained_runs = calibration->from_runs,
    };
}

static bool hold_out(const Method *method, const Dataset *dataset, const HoldoutPlan *plan,
                     CalibrationScore *score, Progress *progress, GError **error)
{
    Holdout *held_out = holdout_run(method, dataset, plan, progress, error);
    if (!held_out)
        return false;
    *score = score_of(held_out);
    return true;
}

typedef struct {
    Store *store;
    const Campaign *campaign;
    guint64 seed;
    Progress *progress;
    GPtrArray *calibrations;
} CalibrationWork;

static Calibration *add_calibration(const CalibrationWork *work, const Dataset *dataset)
{
    Calibration *calibration = g_new(Calibration, 1);
    *calibration = (Calibration){
        .campaign = g_strdup(work->campaign->name),
        .system = g_strdup(dataset->from),
        .to = g_strdup(dataset->to),
        .method = methods[0],
        .benchmark_count = dataset->count,
        .typical_runs = dataset_typical_runs(dataset),
        .from_runs = dataset->to ? ALL_RUNS : MODEL_USUAL_RUNS,
    };
    g_ptr_array_add(work->calibrations, calibration);
    return calibration;
}

static bool judge_system(const CalibrationWork *work, const Dataset *dataset, GError **error)
{
    Calibration *calibration = add_calibration(work, dataset);
    const HoldoutPlan plan = plan_for(calibration, work->seed); /* all three get the same draws */
    g_autoptr(Model) shipped = dataset_check_spread(dataset, error) ? choice_default_model(error) : NULL;
    if (!shipped ||
        !hold_out(calibration->method, dataset, &plan, &calibration->calibrated, work->progress, error))
        return false;
    calibration->by_default = score_of(holdout_score(shipped->method, shipped->state, dataset, &plan));
    calibration->normal_fit = score_of(holdout_score(&method_normal, NULL, dataset, &plan));
    calibration->adopted =
        calibration_ks(&calibration->calibrated) < calibration_ks(&calibration->by_default);

    g_autoptr(GBytes) bytes = NULL;
    if (calibration->adopted) {
        const TrainOptions options = {.runs = calibration->from_runs, .seed = work->seed};
        g_autoptr(Model) model =
            model_train("", calibration->method, dataset, &options, work->progress, error);
        /* A study's default would hide the new model. */
        if (!model || !choice_make_default(work->store, NULL, NULL, NULL, error))
            return false;
        bytes = model_to_bytes(model);
    }
    return store_judge_calibration(work->store, work->campaign->id, dataset->from, bytes, error);
}

/* Nothing is kept: choice_model trains such a model from the runs whenever one is wanted. */
static bool judge_pair(const CalibrationWork *work, const char *from, const char *to, GError **error)
{
    g_autoptr(Dataset) dataset = calibration_dataset(work->store, work->campaign->id, from, to, error);
    if (!dataset)
        return false;
    Calibration *pair = add_calibration(work, dataset);
    const HoldoutPlan plan = plan_for(pair, work->seed);
    return hold_out(pair->method, dataset, &plan, &pair->calibrated, work->progress, error) &&
           hold_out(&method_source, dataset, &plan, &pair->unchanged, work->progress, error) &&
           hold_out(&method_scaled, dataset, &plan, &pair->scaled, work->progress, error) &&
           hold_out(&method_typical, dataset, &plan, &pair->typical, work->progress, error);
}

/* In the campaign's own order. A system with too few runs is left out, unless all are. */
static bool judge_systems(const CalibrationWork *work, const GPtrArray *benchmarks, GError **error)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GError) shortage = NULL;
    for (guint i = 0; i < benchmarks->len; i++) {
        char *system = ((const Series *)benchmarks->pdata[i])->system;
        if (!g_hash_table_add(seen, system))
            continue;
        g_clear_error(&shortage);
        g_autoptr(Dataset) dataset =
            calibration_dataset(work->store, work->campaign->id, system, NULL, &shortage);
        if (dataset && !judge_system(work, dataset, error))
            return false;
    }
    return work->calibrations->len > 0 ||
           error_set(error, shortage ? (ErrorKind)shortage->code : ERROR_INPUT, "%s",
                     shortage ? shortage->message : _("the campaign has no benchmarks"));
}

GPtrArray *calibration_judge(Store *store, StoreId campaign, guint64 seed, Progress *progress, GError **error)
{
    g_autoptr(Campaign) found = store_campaign(store, campaign, error);
    g_autoptr(GPtrArray) benchmarks = found ? store_series(store, campaign, error) : NULL;
    g_autoptr(GPtrArray) calibrations = g_ptr_array_new_with_free_func((GDestroyNotify)calibration_free);
    const CalibrationWork work = {store, found, seed, progress, calibrations};
    if (!benchmarks || !judge_systems(&work, benchmarks, error))
        return NULL;
    for (guint i = 1, systems = calibrations->len; i < systems; i++)
        if (!judge_pair(&work, ((const Calibration *)calibrations->pdata[0])->system,
                        ((const Calibration *)calibrations->pdata[i])->system, error))
            return NULL;
    return g_steal_pointer(&calibrations);
}
