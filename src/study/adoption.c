#include "study/adoption.h"

#include "base/error.h"
#include "predict/distribution/choice.h"
#include "predict/instability/train.h"
#include "study/idle.h"

#include <math.h>

static void ignore_wait(const char *campaign G_GNUC_UNUSED, void *data G_GNUC_UNUSED)
{
}

char *adoption_of_method(Store *store, const Method *method, const Dataset *dataset, size_t runs,
                         guint64 seed, Progress *progress, GError **error)
{
    if (!wait_until_idle(store, progress, ignore_wait, NULL, error))
        return NULL;
    g_autoptr(Model) model =
        model_train("", method, dataset, &(TrainOptions){.runs = runs, .seed = seed}, progress, error);
    if (!model || progress_cancelled(progress, error) ||
        !choice_make_default(store, dataset->from, dataset->to, model, error))
        return NULL;
    if (dataset->to)
        return g_strdup_printf(_("Predictions from %s for %s in this store now use %s."), dataset->from,
                               dataset->to, method->name);
    return g_strdup_printf(_("Predictions in this store now use %s, trained on %zu benchmarks."),
                           method->name, dataset->count);
}

char *adoption_undo_method(Store *store, const char *from, const char *to, GError **error)
{
    return choice_make_default(store, from, to, NULL, error)
               ? g_strdup(_("Predictions in this store use the usual model again."))
               : NULL;
}

/* A level that the data could not teach is taken from the model that ships, if that predicts the same. */
static bool borrow_levels(StabilityModel *model, const char *place, GError **error)
{
    g_autoptr(StabilityModel) shipped = stability_model_choose(NULL, NULL, error);
    if (!shipped)
        return false;
    const bool alike = shipped->measure == model->measure && shipped->iterations == model->iterations;
    if (alike && !model->early) {
        model->early = g_steal_pointer(&shipped->early);
        memcpy(model->scores[LEVEL_FIRST_RUNS], shipped->scores[LEVEL_FIRST_RUNS], sizeof model->scores[0]);
    }
    if (alike && !model->source) {
        model->source = g_steal_pointer(&shipped->source);
        model->peers = g_steal_pointer(&shipped->peers);
        memcpy(model->scores, shipped->scores, LEVEL_FIRST_RUNS * sizeof model->scores[0]);
    }
    return model->source ||
           error_set(error, ERROR_INPUT,
                     _("%s: a model of this data would leave \"scan\" with nothing to judge source by; study "
                       "at least %d Go benchmarks, or %s after %zu iterations"),
                     place, STABILITY_MIN_ROWS, measure_names[shipped->measure], shipped->iterations);
}

/* A scan meets projects that are new, so only folds by project say how well it will do. */
static HeldOutScore score_by_project(const StabilityFindings *findings, const StabilityResult *result)
{
    Configuration wanted = result->of;
    wanted.split = FOLDS_BY_PROJECT;
    const StabilityResult *found = findings_find(findings, PURPOSE_LEADERBOARD, &wanted);
    return (HeldOutScore){found ? found->scores.of[SCORE_AUC] : NAN,
                          found ? found->scores.of[SCORE_MCC] : NAN, NAN, NAN, NAN};
}

static StabilityModel *train(const StabilityFindings *findings, const StabilityResult *result,
                             Progress *progress, GError **error)
{
    const StabilitySetting *setting = result->of.setting;
    const Candidate *candidate = result->of.candidate;
    g_autofree StabilityRow *rows = g_new(StabilityRow, setting->count);
    for (size_t i = 0; i < setting->count; i++)
        rows[i] = *setting->rows[i];
    const StabilityTable table = {setting->iterations, setting->source, setting->count, rows};
    const guint64 seed = findings->plan->seed;
    g_autoptr(StabilityModel) model =
        stability_train("", &table, setting->rule.measure, seed, progress, error);
    if (!model || !borrow_levels(model, setting->source, error))
        return NULL;
    if (g_str_equal(candidate->name, "source"))
        g_clear_pointer(&model->peers, peer_model_free);
    if (candidate->classifier) {
        const HeldOutScore score = score_by_project(findings, result);
        model->chosen = chosen_classifier_new(candidate->classifier, result->of.preprocessing, seed, &table,
                                              setting->rule, score.auc, score.mcc);
    }
    return g_steal_pointer(&model);
}

char *adoption_of_result(Store *store, const StabilityFindings *findings, const StabilityResult *result,
                         Progress *progress, GError **error)
{
    g_autofree char *name = findings_model_name(result);
    if (result->of.candidate->baseline) {
        error_set(error, ERROR_INPUT,
                  _("\"%s\" is a baseline, which gives every benchmark the same risk; choose a model"), name);
        return NULL;
    }
    if (!wait_until_idle(store, progress, ignore_wait, NULL, error))
        return NULL;
    g_autoptr(StabilityModel) model = train(findings, result, progress, error);
    if (!model || progress_cancelled(progress, error) || !stability_model_make_default(store, model, error))
        return NULL;
    return g_strdup_printf(result->of.candidate->first_runs > 0
                               ? _("Early verdicts in this store now use %s, trained on %zu benchmarks.")
                               : _("Scans in this store now use %s, trained on %zu benchmarks."),
                           name, result->of.setting->count);
}

char *adoption_undo_result(Store *store, GError **error)
{
    return stability_model_make_default(store, NULL, error)
               ? g_strdup(_("Scans in this store use the model that ships again."))
               : NULL;
}
