#include "view/stability.h"

#include "base/error.h"
#include "base/json.h"
#include "render/text_table.h"

static bool has_level(const StabilityModel *model, StabilityLevel level)
{
    if (level == LEVEL_FIRST_RUNS)
        return model->early != NULL;
    return level == LEVEL_SOURCE ? model->source != NULL : model->peers != NULL;
}

static void add_figure(TextTable *table, double value)
{
    if (isnan(value))
        text_table_add(table, "–");
    else
        text_table_add(table, "%.3f", value);
}

static void write_scores(const StabilityModel *model, GString *out, size_t width)
{
    const TextColumn columns[] = {{_("KNOWS"), COLUMN_TEXT},
                                  {_("THRESHOLD"), COLUMN_NUMBER},
                                  {"AUC", COLUMN_NUMBER},
                                  {"MCC", COLUMN_NUMBER},
                                  {"ECE", COLUMN_NUMBER},
                                  {"BRIER", COLUMN_NUMBER},
                                  {_("BASE RATE'S"), COLUMN_NUMBER},
                                  {NULL, COLUMN_TEXT}};
    g_autoptr(TextTable) table = text_table_new(columns);
    for (StabilityLevel level = 0; level < LEVEL_COUNT; level++)
        for (size_t threshold = 0; threshold < THRESHOLD_COUNT && has_level(model, level); threshold++) {
            const HeldOutScore *score = &model->scores[level][threshold];
            const double figures[] = {score->auc, score->mcc, score->ece, score->brier, score->base_brier};
            text_table_add(table, "%s", threshold ? "" : stability_level_label(level));
            text_table_add(table, "%g%%", threshold_percents[threshold]);
            for (size_t i = 0; i < G_N_ELEMENTS(figures); i++)
                add_figure(table, figures[i]);
        }
    text_table_write(table, out, width);
}

static void write_classifier(const ChosenClassifier *chosen, GString *out, size_t width)
{
    const char *name = chosen->classifier->name;
    g_autofree char *text = isnan(chosen->auc)
                                ? g_strdup_printf(_("A scan takes its risks from %s instead, which had too "
                                                    "little data for a held-out score."),
                                                  name)
                                : g_strdup_printf(_("A scan takes its risks from %s instead. On held-out "
                                                    "projects at %g%%, its AUC is %.3f and its MCC %.3f."),
                                                  name, chosen->scored_percent, chosen->auc, chosen->mcc);
    text_paragraph_write(out, "", text, width);
}

char *stability_model_to_text(const StabilityModel *model, size_t width)
{
    GString *out = g_string_new(NULL);
    g_autofree char *head = g_strdup_printf(
        ngettext("Trained on %zu benchmarks of %zu project, to predict %s after %zu iterations. The scores "
                 "are from random folds, and say nothing of other projects:",
                 "Trained on %zu benchmarks of %zu projects, to predict %s after %zu iterations. The scores "
                 "are from projects that were held out:",
                 model->project_count),
        model->benchmark_count, model->project_count, measure_names[model->measure], model->iterations);
    text_paragraph_write(out, "", head, width);
    g_string_append_c(out, '\n');
    write_scores(model, out, width);
    g_string_append_c(out, '\n');
    if (model->chosen)
        write_classifier(model->chosen, out, width);
    if (!model->early)
        text_paragraph_write(out, "",
                             _("It cannot predict from first runs: that needs more than five iterations and, "
                               "for a CSV file, --runs."),
                             width);
    g_autofree char *tail =
        g_strdup_printf(model->source ? _("The model is in %s: give that to \"varscope scan --model\".")
                                      : _("The model is in %s. It learned from no source features, so it is "
                                          "of no use to \"varscope scan\"."),
                        model->name);
    text_paragraph_write(out, "", tail, width);
    if (!model->source)
        text_paragraph_write(out, "",
                             _("For campaigns and reports to use such a model, run \"varscope study "
                               "stability --split random --models first_runs --make-default first_runs\"."),
                             width);
    return g_string_free(out, FALSE);
}

static void describe_score(json_object *object, const HeldOutScore *score, double threshold_percent)
{
    json_set_number(object, "threshold", threshold_percent);
    json_set_number(object, "auc", score->auc);
    json_set_number(object, "mcc", score->mcc);
    json_set_number(object, "ece", score->ece);
    json_set_number(object, "brier", score->brier);
    json_set_number(object, "base_rate_brier", score->base_brier);
}

json_object *stability_model_to_json(const StabilityModel *model)
{
    json_object *root = json_object_new_object();
    json_set_text(root, "model", model->name);
    json_set_text(root, "measure", measure_names[model->measure]);
    json_set_count(root, "iterations", model->iterations);
    json_set_count(root, "benchmarks", model->benchmark_count);
    json_set_count(root, "projects", model->project_count);
    json_set_text(root, "classifier", model->chosen ? model->chosen->classifier->name : NULL);
    json_set_number(root, "classifier_auc", model->chosen ? model->chosen->auc : NAN);
    json_set_number(root, "classifier_mcc", model->chosen ? model->chosen->mcc : NAN);
    json_object *scores = json_set_array(root, "held_out");
    for (StabilityLevel level = 0; level < LEVEL_COUNT; level++)
        for (size_t threshold = 0; threshold < THRESHOLD_COUNT && has_level(model, level); threshold++) {
            json_object *score = json_append_object(scores);
            json_set_text(score, "level", stability_level_name(level));
            describe_score(score, &model->scores[level][threshold], threshold_percents[threshold]);
        }
    return root;
}

json_object *stability_chance_to_json(json_object *object, const StabilityChance *chance)
{
    json_set_number(object, "p_unstable", chance->chance);
    if (isnan(chance->chance)) {
        json_object_object_add(object, "prediction", NULL);
        return NULL;
    }
    json_object *prediction = json_set_object(object, "prediction");
    json_set_text(prediction, "level", stability_level_name(chance->level));
    describe_score(json_set_object(prediction, "held_out"), &chance->score, chance->scored_percent);
    return prediction;
}
