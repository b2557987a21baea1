#include "predict/distribution/calibration.h"

#include "base/error.h"
#include "predict/distribution/choice.h"
#include "predict/distribution/holdout.h"
#include "predict/distribution/method.h"
#include "predict/distribution/model.h"
#include "store/campaigns.h"
#include "store/models.h"

enum { FOLDS = 5, REPEATS = 20 };

char *calibration_model_name(const char *system)
{
    return g_strconcat("calibrated:", system, NULL);
}

static void calibration_free(Calibration *calibration)
{
    g_free(calibration->campaign);
    g_free(calibration->system);
    g_free(calibration->to);
    g_free(calibration);
}

const char *calibration_decision(const Calibration *calibration)
{
    return calibration->adopted ? _("This system's model is better, and is used from now on.")
                                : _("This system's model is no better, so the default is used.");
}

Dataset *calibration_dataset(Store *store, StoreId campaign, const char *system, const char *to,
                             GError **error)
{
    g_autoptr(Campaign) found = store_campaign(store, campaign, error);
    if (!found)
        return NULL;
    g_autofree char *name = g_strconcat("campaign:", found->name, NULL);
    const char *const names[] = {name, NULL};
    return dataset_load(store, &(DatasetQuery){system, to, names}, error);
}

/* Takes over `holdout`. */
static CalibrationScore score_of(Holdout *holdout)
{
    const CalibrationScore score = {holdout_mean_ks(holdout, 0, SCALE_RELATIVE),
                                    holdout_mean_ks(holdout, 0, SCALE_SECONDS)};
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
    };
}

static bool hold_out(const Method *method, const Dataset *dataset, const HoldoutPlan *plan,
                     CalibrationScore *score, Progress *progress, GError **error)
{
    progress_expect(progress, holdout_steps(method, dataset, plan));
    Holdout *held_out = holdout_run(method, dataset, plan, progress, error);
    if (!held_out)
        return false;
    *score = score_of(held_out);
    return true;
}

/* All three are scored on the same draws. */
static bool compare(Calibration *calibration, const Dataset *dataset, guint64 seed, Progress *progress,
                    GError **error)
{
    const HoldoutPlan plan = plan_for(calibration, seed);
    g_autoptr(Model) shipped = choice_default_model(error);
    if (!shipped || !hold_out(calibration->method, dataset, &plan, &calibration->calibrated, progress, error))
        return false;
    calibration->by_default = score_of(holdout_score(shipped->method, shipped->state, dataset, &plan));
    calibration->normal_fit = score_of(holdout_score(&method_normal, NULL, dataset, &plan));
    calibration->adopted = calibration->calibrated.ks < calibration->by_default.ks;
    return true;
}

static GBytes *train_on_all(const Calibration *calibration, const Dataset *dataset, guint64 seed,
                            Progress *progress, GError **error)
{
    const TrainOptions options = {.runs = calibration->from_runs, .seed = seed};
    g_autoptr(Model) model = model_train("", calibration->method, dataset, &options, progress, error);
    return model ? model_to_bytes(model) : NULL;
}

typedef struct {
    Store *store;
    const Campaign *campaign;
    guint64 seed;
    Progress *progress;
    GPtrArray *calibrations;
} Trials;

static Calibration *add_calibration(const Trials *trials, const Dataset *dataset)
{
    Calibration *calibration = g_new(Calibration, 1);
    *calibration = (Calibration){
        .campaign = g_strdup(trials->campaign->name),
        .system = g_strdup(dataset->from),
        .to = g_strdup(dataset->to),
        .method = methods[0],
        .benchmark_count = dataset->count,
        .typical_runs = dataset_typical_runs(dataset),
        .from_runs = dataset->to ? ALL_RUNS : MODEL_USUAL_RUNS,
    };
    g_ptr_array_add(trials->calibrations, calibration);
    return calibration;
}

static bool judge_system(const Trials *trials, const Dataset *dataset, GError **error)
{
    Calibration *calibration = add_calibration(trials, dataset);
    if (!dataset_check_spread(dataset, error) ||
        !compare(calibration, dataset, trials->seed, trials->progress, error))
        return false;
    g_autoptr(GBytes) model = calibration->adopted
                                  ? train_on_all(calibration, dataset, trials->seed, trials->progress, error)
                                  : NULL;
    /* A study's default would hide the new model. */
    return (!calibration->adopted ||
            (model && choice_make_default(trials->store, NULL, NULL, NULL, error))) &&
           store_judge_calibration(trials->store, trials->campaign->id, dataset->from, model, error);
}

/* Nothing is kept: choice_model trains such a model from the runs whenever one is wanted. */
static bool judge_pair(const Trials *trials, const char *from, const char *to, GError **error)
{
    g_autoptr(Dataset) dataset = calibration_dataset(trials->store, trials->campaign->id, from, to, error);
    if (!dataset)
        return false;
    Calibration *pair = add_calibration(trials, dataset);
    const HoldoutPlan plan = plan_for(pair, trials->seed);
    return hold_out(pair->method, dataset, &plan, &pair->calibrated, trials->progress, error) &&
           hold_out(&method_source, dataset, &plan, &pair->unchanged, trials->progress, error) &&
           hold_out(&method_typical, dataset, &plan, &pair->typical, trials->progress, error);
}

/* In the campaign's own order. A system with too few runs is left out, unless all are. */
static bool judge_systems(const Trials *trials, const GPtrArray *benchmarks, GError **error)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GError) shortage = NULL;
    for (guint i = 0; i < benchmarks->len; i++) {
        char *system = ((const Series *)benchmarks->pdata[i])->system;
        if (!g_hash_table_add(seen, system))
            continue;
        g_clear_error(&shortage);
        g_autoptr(Dataset) dataset =
            calibration_dataset(trials->store, trials->campaign->id, system, NULL, &shortage);
        if (dataset && !judge_system(trials, dataset, error))
            return false;
    }
    return trials->calibrations->len > 0 ||
           error_set(error, shortage ? (ErrorKind)shortage->code : ERROR_INPUT, "%s",
                     shortage ? shortage->message : _("the campaign has no benchmarks"));
}

GPtrArray *calibration_judge(Store *store, StoreId campaign, guint64 seed, Progress *progress, GError **error)
{
    g_autoptr(Campaign) found = store_campaign(store, campaign, error);
    g_autoptr(GPtrArray) benchmarks = found ? store_series(store, campaign, error) : NULL;
    g_autoptr(GPtrArray) calibrations = g_ptr_array_new_with_free_func((GDestroyNotify)calibration_free);
    const Trials trials = {store, found, seed, progress, calibrations};
    if (!benchmarks || !judge_systems(&trials, benchmarks, error))
        return NULL;
    for (guint i = 1, systems = calibrations->len; i < systems; i++)
        if (!judge_pair(&trials, ((const Calibration *)calibrations->pdata[0])->system,
                        ((const Calibration *)calibrations->pdata[i])->system, error))
            return NULL;
    return g_steal_pointer(&calibrations);
}
