#include "study/default_model.h"

#include "base/error.h"
#include "predict/distribution/choice.h"
#include "predict/instability/train.h"

#include <math.h>

bool default_model_find(const Findings *findings, const char *name, StudyResult *chosen, GError **error)
{
    g_autoptr(GPtrArray) settings =
        results_group(findings->results, FACETS_OF_MODEL | FACET(SPLIT) | FACET(RUNS) | FACET(DRAW));
    const Leaderboard *board = findings_main_leaderboard(findings);
    const Dataset *dataset = board->first->dataset;
    if (settings->len > 1)
        return error_set(
            error, ERROR_INPUT,
            dataset ? _("--make-default trains on one system, and there are %u; choose one with --from")
                    : _("--make-default takes one setting, and there are %u; give one --measure, one "
                        "--threshold and one --iterations"),
            settings->len);
    if (g_ascii_strcasecmp(name, "recommended") == 0) {
        *chosen = board->recommendation.lead >= LEAD_TIED ? *board->recommendation.leader : (StudyResult){0};
        return true;
    }
    const Method *method = dataset ? method_find(name, dataset->use, error) : NULL;
    if (dataset && !method)
        return false;
    g_autoptr(GString) known = g_string_new(NULL);
    for (size_t i = 0; i < board->results->len; i++) {
        *chosen = *(const StudyResult *)board->results->pdata[i];
        if (dataset ? chosen->method == method
                    : !chosen->baseline && g_ascii_strcasecmp(name, chosen->name) == 0)
            return true;
        if (!chosen->baseline)
            g_string_append_printf(known, ", %s", chosen->name);
    }
    if (!method)
        return error_set(error, ERROR_INPUT,
                         _("--make-default: \"%s\" is no model of this study; choose from: recommended%s"),
                         name, known->str);
    chosen->method = method; /* which need not have been studied */
    chosen->name = method->name;
    return true;
}

static char *set_method(Store *store, const StudyResult *result, Progress *progress, GError **error)
{
    const Dataset *dataset = result->dataset;
    TrainOptions options = result->training;
    options.threads = 0;
    g_autoptr(Model) model = model_train("", result->method, dataset, &options, progress, error);
    if (!model || progress_cancelled(progress, error) ||
        !choice_make_default(store, dataset->from, dataset->to, model, error))
        return NULL;
    if (dataset->to)
        return g_strdup_printf(_("Predictions from %s for %s in this store now use %s."), dataset->from,
                               dataset->to, result->name);
    return g_strdup_printf(_("Predictions in this store now use %s, trained on %zu benchmarks."),
                           result->name, dataset->count);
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

static StabilityModel *train(const Findings *findings, const StudyResult *result, Progress *progress,
                             GError **error)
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
        g_clear_pointer(&model->peers, threshold_models_free);
    if (candidate->classifier) {
        /* A scan meets projects that are new, so only folds by project say how well it will do. */
        const StudyResult *scored =
            findings_find(findings, result->facets, FACET_SPLIT, fold_split_names[FOLDS_BY_PROJECT]);
        model->chosen = chosen_classifier_new(candidate->classifier, result->of.preprocessing, seed, &table,
                                              setting->rule, scored ? scored->scores[SCORE_AUC] : NAN,
                                              scored ? scored->scores[SCORE_MCC] : NAN);
    }
    return g_steal_pointer(&model);
}

char *default_model_set(Store *store, const Findings *findings, const StudyResult *result, Progress *progress,
                        GError **error)
{
    if (result->baseline && !result->dataset) {
        error_set(error, ERROR_INPUT,
                  _("\"%s\" is a baseline, which gives every benchmark the same risk; choose a model"),
                  result->name);
        return NULL;
    }
    if (!wait_until_idle(store, progress, NULL, NULL, error))
        return NULL;
    if (result->dataset)
        return set_method(store, result, progress, error);
    g_autoptr(StabilityModel) model = train(findings, result, progress, error);
    if (!model || progress_cancelled(progress, error) || !stability_model_make_default(store, model, error))
        return NULL;
    return g_strdup_printf(result->of.candidate->first_runs > 0
                               ? _("Early verdicts in this store now use %s, trained on %zu benchmarks.")
                               : _("Scans in this store now use %s, trained on %zu benchmarks."),
                           result->name, result->of.setting->count);
}

char *default_model_reset(Store *store, const StudyPlan *plan, GError **error)
{
    if (plan->to && !plan->from) {
        error_set(error, ERROR_INPUT,
                  _("a pair of systems has its own default; name it with --from and --to"));
        return NULL;
    }
    if (plan->kind == STUDY_DISTRIBUTION)
        return choice_make_default(store, plan->from, plan->to, NULL, error)
                   ? g_strdup(_("Predictions in this store use the usual model again."))
                   : NULL;
    return stability_model_make_default(store, NULL, error)
               ? g_strdup(_("Scans in this store use the model that ships again."))
               : NULL;
}
