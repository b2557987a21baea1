#include "view/training.h"

#include "base/error.h"
#include "base/json.h"
#include "base/text.h"
#include "predict/distribution/method.h"
#include "render/text_table.h"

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

static TextTable *new_score_table(void)
{
    return text_table_new((const TextColumn[]){{_("MODEL"), COLUMN_NAME},
                                               {"KS", COLUMN_NUMBER},
                                               {_("IN SECONDS"), COLUMN_NUMBER},
                                               {NULL, COLUMN_TEXT}});
}

static void write_calibration(const Calibration *calibration, GString *out, size_t width)
{
    write_paragraph(out,
                    g_strdup_printf(_("Calibration of %s: %zu benchmarks of about %zu runs. The error of a "
                                      "prediction from %zu runs in a row, from 0 (none) to 1:"),
                                    calibration->system, calibration->benchmark_count,
                                    calibration->typical_runs, calibration->from_runs),
                    width);
    g_autoptr(TextTable) table = new_score_table();
    add_score(table, _("this system's, on held-out benchmarks"), calibration->calibrated);
    add_score(table, _("the default"), calibration->by_default);
    add_score(table, _(method_normal.summary), calibration->normal_fit);
    g_string_append_c(out, '\n');
    text_table_write(table, out, width);
    g_string_append_c(out, '\n');

    text_paragraph_write(out, "", calibration_decision(calibration), width);
}

static void write_pair(const Calibration *pair, GString *out, size_t width)
{
    write_paragraph(out,
                    g_strdup_printf(_("From %s to %s: %zu benchmarks. The error of a prediction for the "
                                      "second system from all the runs on the first:"),
                                    pair->system, pair->to, pair->benchmark_count),
                    width);
    g_autoptr(TextTable) table = new_score_table();
    add_score(table, _("this pair's, on held-out benchmarks"), pair->calibrated);
    add_score(table, _(method_source.summary), pair->unchanged);
    add_score(table, _(method_typical.summary), pair->typical);
    g_string_append_c(out, '\n');
    text_table_write(table, out, width);
    g_string_append_c(out, '\n');
    g_autofree char *quoted = text_quote_word(pair->to);
    write_paragraph(
        out, g_strdup_printf(_("\"varscope predict --to %s\" and screen 4 use this pair's model."), quoted),
        width);
}

char *calibrations_to_text(const GPtrArray *calibrations, size_t width)
{
    GString *out = g_string_new(NULL);
    for (guint i = 0; i < calibrations->len; i++) {
        const Calibration *calibration = calibrations->pdata[i];
        g_string_append(out, i ? "\n" : "");
        (calibration->to ? write_pair : write_calibration)(calibration, out, width);
    }
    return g_string_free(out, FALSE);
}

static void set_score(json_object *root, const char *key, CalibrationScore score)
{
    json_object *object = json_set_object(root, key);
    json_set_number(object, "ks", score.ks);
    json_set_number(object, "ks_seconds", score.ks_seconds);
}

static json_object *calibration_to_json(const Calibration *calibration)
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

static void set_pair(json_object *object, const Calibration *pair)
{
    json_set_text(object, "from_system", pair->system);
    json_set_text(object, "system", pair->to);
    json_set_count(object, "benchmarks", pair->benchmark_count);
    set_score(object, "calibrated", pair->calibrated);
    set_score(object, "source", pair->unchanged);
    set_score(object, "typical", pair->typical);
}

json_object *calibrations_to_json(const GPtrArray *calibrations)
{
    json_object *root = calibration_to_json(calibrations->pdata[0]);
    json_object *others = json_set_array(root, "other_systems"), *pairs = json_set_array(root, "pairs");
    for (guint i = 1; i < calibrations->len; i++) {
        const Calibration *calibration = calibrations->pdata[i];
        if (calibration->to)
            set_pair(json_append_object(pairs), calibration);
        else
            json_object_array_add(others, calibration_to_json(calibration));
    }
    return root;
}
