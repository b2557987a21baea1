#include "report/training.h"

#include "base/error.h"
#include "predict/baselines.h"
#include "report/json.h"
#include "report/table.h"

/* Writes `sentences`, and frees them. */
static void write_paragraph(GString *out, char *sentences, size_t width)
{
    text_paragraph_write(out, "", sentences, width);
    g_free(sentences);
}

char *training_to_text(const Model *model, size_t width)
{
    GString *out = g_string_new(NULL);
    const char *method = model->method->name;
    const size_t count = model->benchmark_count;
    if (model->to)
        write_paragraph(out,
                        g_strdup_printf(_("Trained %s on %zu benchmarks, to predict for %s from runs on %s."),
                                        method, count, model->to, model->from),
                        width);
    else if (model->from)
        write_paragraph(
            out, g_strdup_printf(_("Trained %s on %zu benchmarks from %s."), method, count, model->from),
            width);
    else
        write_paragraph(
            out, g_strdup_printf(_("Trained %s on %zu benchmarks from several systems."), method, count),
            width);
    write_paragraph(
        out,
        g_strdup_printf(_("The model is in %s: give that to \"varscope predict --model\". \"varscope "
                          "study distribution\" scores the method beside others."),
                        model->name),
        width);
    return g_string_free(out, FALSE);
}

json_object *training_to_json(const Model *model)
{
    json_object *root = json_object_new_object();
    json_set_text(root, "model", model->name);
    json_set_text(root, "method", model->method->name);
    json_set_text(root, "from_system", model->from);
    json_set_text(root, "system", model->to ? model->to : model->from);
    json_set_count(root, "benchmarks", model->benchmark_count);
    return root;
}

static void add_score(TextTable *table, const char *label, CalibrationScore score)
{
    text_table_add(table, "%s", label);
    text_table_add(table, "%.3f", score.ks);
    text_table_add(table, "%.3f", score.ks_seconds);
}

char *calibration_to_text(const Calibration *calibration, size_t width)
{
    GString *out = g_string_new(NULL);
    write_paragraph(out,
                    g_strdup_printf(_("Calibration of %s: %zu benchmarks of about %zu runs. The error of a "
                                      "prediction from %zu runs in a row, from 0 (none) to 1:"),
                                    calibration->system, calibration->benchmark_count,
                                    calibration->typical_runs, calibration->from_runs),
                    width);
    g_autoptr(TextTable) table = text_table_new((const TextColumn[]){{_("MODEL"), COLUMN_NAME},
                                                                     {"KS", COLUMN_NUMBER},
                                                                     {_("IN SECONDS"), COLUMN_NUMBER},
                                                                     {NULL, COLUMN_TEXT}});
    add_score(table, _("this system's, on held-out benchmarks"), calibration->calibrated);
    add_score(table, _("the default"), calibration->by_default);
    add_score(table, _(method_normal.summary), calibration->normal_fit);
    g_string_append_c(out, '\n');
    text_table_write(table, out, width);
    g_string_append_c(out, '\n');

    text_paragraph_write(out, "", calibration_decision(calibration), width);
    return g_string_free(out, FALSE);
}

static void set_score(json_object *root, const char *key, CalibrationScore score)
{
    json_object *object = json_set_object(root, key);
    json_set_number(object, "ks", score.ks);
    json_set_number(object, "ks_seconds", score.ks_seconds);
}

json_object *calibration_to_json(const Calibration *calibration)
{
    json_object *root = json_object_new_object();
    json_set_text(root, "campaign", calibration->campaign);
    json_set_text(root, "system", calibration->system);
    json_set_text(root, "method", calibration->method->name);
    json_set_count(root, "benchmarks", calibration->benchmark_count);
    json_set_count(root, "runs", calibration->typical_runs);
    json_set_count(root, "from_runs", calibration->from_runs);
    set_score(root, "calibrated", calibration->calibrated);
    set_score(root, "default", calibration->by_default);
    set_score(root, "normal", calibration->normal_fit);
    json_object_object_add(root, "adopted", json_object_new_boolean(calibration->adopted));
    return root;
}
