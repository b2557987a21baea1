#include "predict/calibration.h"

#include "base/error.h"
#include "predict/baselines.h"
#include "predict/choice.h"
#include "predict/holdout.h"
#include "predict/model_file.h"
#include "store/campaigns.h"
#include "store/models.h"

enum { FOLDS = 5, REPEATS = 20 };

char *calibration_model_name(const char *system)
{
    return g_strconcat("calibrated:", system, NULL);
}

void calibration_free(Calibration *calibration)
{
    if (!calibration)
        return;
    g_free(calibration->campaign);
    g_free(calibration->system);
    g_free(calibration);
}

const char *calibration_decision(const Calibration *calibration)
{
    return calibration->adopted ? _("This system's model is better, and is used from now on.")
                                : _("This system's model is no better, so the default is used.");
}

Dataset *calibration_dataset(Store *store, StoreId campaign, GError **error)
{
    g_autoptr(Campaign) found = store_campaign(store, campaign, error);
    if (!found)
        return NULL;
    g_autofree char *name = g_strconcat("campaign:", found->name, NULL);
    const char *const names[] = {name, NULL};
    g_autoptr(Dataset) dataset = dataset_load(store, &(DatasetQuery){.campaigns = names}, error);
    if (dataset && !dataset->from) {
        error_set(
            error, ERROR_INPUT,
            _("the campaign \"%s\" ran on several systems, and a calibration is of one; learn from it with "
              "\"varscope train distribution --from SYSTEM\""),
            found->name);
        return NULL;
    }
    return g_steal_pointer(&dataset);
}

/* Takes over `holdout`. */
static CalibrationScore score_of(Holdout *holdout)
{
    const CalibrationScore score = {holdout_mean_ks(holdout, 0, SCALE_RELATIVE),
                                    holdout_mean_ks(holdout, 0, SCALE_SECONDS)};
    g_free(holdout);
    return score;
}

/* All three are scored on the same draws. */
static bool compare(Calibration *calibration, const Dataset *dataset, guint64 seed, Progress *progress,
                    GError **error)
{
    g_autoptr(Model) shipped = choice_default_model(error);
    if (!shipped)
        return false;
    const HoldoutPlan plan = {
        .folds = FOLDS,
        .run_counts = &calibration->from_runs,
        .run_count_count = 1,
        .draw = DRAW_IN_A_ROW,
        .repeats = REPEATS,
        .seed = seed,
    };
    progress_expect(progress, holdout_steps(calibration->method, dataset, &plan));
    Holdout *held_out = holdout_run(calibration->method, dataset, &plan, progress, error);
    if (!held_out)
        return false;
    calibration->calibrated = score_of(held_out);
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

Calibration *calibration_judge(Store *store, StoreId campaign, guint64 seed, Progress *progress,
                               GError **error)
{
    g_autoptr(Campaign) found = store_campaign(store, campaign, error);
    g_autoptr(Dataset) dataset = found ? calibration_dataset(store, campaign, error) : NULL;
    if (!dataset)
        return NULL;
    g_autoptr(Calibration) calibration = g_new(Calibration, 1);
    *calibration = (Calibration){
        .campaign = g_strdup(found->name),
        .system = g_strdup(dataset->from),
        .method = methods[0],
        .benchmark_count = dataset->count,
        .typical_runs = dataset_typical_runs(dataset),
        .from_runs = MODEL_USUAL_RUNS,
    };
    if (!compare(calibration, dataset, seed, progress, error))
        return NULL;

    g_autoptr(GBytes) model =
        calibration->adopted ? train_on_all(calibration, dataset, seed, progress, error) : NULL;
    if ((calibration->adopted && !model) ||
        !store_judge_calibration(store, campaign, dataset->from, model, error))
        return NULL;
    return g_steal_pointer(&calibration);
}
