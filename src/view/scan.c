#include "view/scan.h"

#include "base/error.h"
#include "base/json.h"
#include "base/text.h"
#include "base/units.h"
#include "render/text_table.h"
#include "view/result_words.h"
#include "view/stability.h"

enum { EXPLAINED = 5 };

char *scan_reason_phrase(const RiskReason *reason)
{
    return g_strdup_printf(reason->high ? _("%s is high (%.0f)") : _("%s is low (%.0f)"),
                           features_name(reason->feature), reason->value);
}

char *scan_measured_phrase(const RiskMeasured *measured)
{
    if (measured->runs == 0)
        return g_strdup("");
    return g_strdup_printf("%s %s, %s", verdict_symbol(measured->verdict), verdict_label(measured->verdict),
                           units_format_percent(measured->percent).text);
}

const char *scan_peer_name(const Risk *risk)
{
    const char *peer = risk->nearest_peer, *package = risk->benchmark->package;
    const bool is_beside =
        g_str_has_prefix(peer, package) && g_str_has_prefix(peer + strlen(package), ".Benchmark");
    return is_beside ? peer + strlen(package) + 1 : peer;
}

static void write_table(const RiskRanking *ranking, GString *out, size_t width)
{
    bool any_measured = false;
    for (size_t i = 0; i < ranking->count; i++)
        any_measured |= ranking->risks[i].measured.runs > 0;
    const TextColumn columns[] = {{_("RISK"), COLUMN_NUMBER},
                                  {_("BENCHMARK"), COLUMN_NAME},
                                  {_("PLACE"), COLUMN_NAME},
                                  {_("PREDICTED FROM"), COLUMN_TEXT},
                                  {any_measured ? _("MEASURED") : NULL, COLUMN_TEXT},
                                  {NULL, COLUMN_TEXT}};
    g_autoptr(TextTable) table = text_table_new(columns);
    for (const Risk *risk = ranking->risks; risk < ranking->risks + ranking->count; risk++) {
        g_autofree char *measured = scan_measured_phrase(&risk->measured);
        text_table_add(table, "%s", units_format_percent(100 * risk->prediction.chance).text);
        text_table_add(table, "%s", risk->benchmark->name);
        text_table_add(table, "%s:%zu", risk->benchmark->file, risk->benchmark->line);
        text_table_add(table, "%s", stability_level_label(risk->prediction.level));
        if (any_measured)
            text_table_add(table, "%s", measured);
    }
    text_table_write(table, out, width);
}

static void write_reasons(const RiskRanking *ranking, const Risk *risk, GString *out, size_t width)
{
    RiskReason reasons[RISK_REASONS];
    const size_t count = risk_reasons(ranking, risk, reasons, RISK_REASONS);
    if (count == 0 && !risk->nearest_peer)
        return;
    g_autofree char *title = g_strdup_printf(_("What bears on the risk of %s:"), risk->benchmark->name);
    g_string_append_c(out, '\n');
    text_paragraph_write(out, "", title, width);
    if (risk->nearest_peer) {
        g_autofree char *peer = g_strdup_printf(
            _("the most similar measured benchmark is %s, at about %s after %zu runs"), scan_peer_name(risk),
            units_format_percent(risk->nearest_percent).text, ranking->model->iterations);
        text_paragraph_write(out, "  · ", peer, width);
    }
    for (const RiskReason *reason = reasons; reason < reasons + count; reason++) {
        g_autofree char *phrase = scan_reason_phrase(reason);
        g_autoptr(GString) line = g_string_new(phrase);
        for (size_t i = 0; i < reason->place_count; i++)
            g_string_append_printf(line, "%s%s %s:%zu", i ? ", " : ": ", reason->places[i].function,
                                   reason->places[i].file, reason->places[i].line);
        text_paragraph_write(out, "  · ", line->str, width);
    }
}

static void write_origin(const StabilityModel *model, GString *out, size_t width)
{
    if (!g_str_equal(model->name, "store"))
        return;
    g_autofree char *origin =
        model->chosen
            ? g_strdup_printf(_("The model is this store's default, %s, which a study trained on %zu "
                                "benchmarks. The reasons come from a linear model of the same data."),
                              model->chosen->classifier->name, model->benchmark_count)
            : g_strdup_printf(
                  _("The model is this store's default, which a study trained on %zu benchmarks."),
                  model->benchmark_count);
    text_paragraph_write(out, "", origin, width);
}

static void write_legend(const RiskRanking *ranking, GString *out, size_t width)
{
    g_autofree char *meaning =
        g_strdup_printf(ngettext("%zu benchmark. Risk is a prediction, not a measurement: the chance that %s "
                                 "is %g%% or more after %zu runs.",
                                 "%zu benchmarks. Risk is a prediction, not a measurement: the chance that "
                                 "%s is %g%% or more after %zu runs.",
                                 ranking->count),
                        ranking->count, measure_names[ranking->rule.measure], ranking->rule.threshold_percent,
                        ranking->model->iterations);
    text_paragraph_write(out, "", meaning, width);
    write_origin(ranking->model, out, width);
    bool told[LEVEL_COUNT] = {false};
    for (const Risk *risk = ranking->risks; risk < ranking->risks + ranking->count; risk++) {
        g_autofree char *basis =
            told[risk->prediction.level] ? NULL : stability_chance_basis(&risk->prediction);
        if (basis)
            text_paragraph_write(out, "", basis, width);
        told[risk->prediction.level] = true;
    }
    if (!told[LEVEL_PROJECT] && !ranking->model->chosen)
        text_paragraph_write(
            out, "",
            _("A few runs say far more: \"varscope run ./...\" measures, and later scans learn from it."),
            width);
}

char *scan_to_text(const RiskRanking *ranking, bool all_reasons, size_t width)
{
    GString *out = g_string_new(NULL);
    write_table(ranking, out, width);
    for (size_t i = 0; i < ranking->count && (all_reasons || i < EXPLAINED); i++)
        write_reasons(ranking, &ranking->risks[i], out, width);
    g_string_append_c(out, '\n');
    write_legend(ranking, out, width);
    return g_string_free(out, FALSE);
}

static char *editor_line(const RiskRanking *ranking, const Risk *risk)
{
    const char *folder = ranking->scan->folder;
    g_autofree char *path =
        g_build_filename(g_str_equal(folder, ".") ? "" : folder, risk->benchmark->file, NULL);
    g_autofree char *basis = stability_chance_basis(&risk->prediction);
    GString *line = g_string_new(NULL);
    g_string_printf(line, "%s:%zu: ", path, risk->benchmark->line);
    g_string_append_printf(line, _("%s has a %s chance of being unstable at %g%%. %s"), risk->benchmark->name,
                           units_format_percent(100 * risk->prediction.chance).text,
                           ranking->rule.threshold_percent, basis);
    RiskReason reason;
    if (risk_reasons(ranking, risk, &reason, 1)) {
        g_autofree char *phrase = scan_reason_phrase(&reason);
        g_string_append_printf(line, _(" Main reason: %s."), phrase);
    }
    if (risk->measured.runs)
        g_string_append_printf(line, _(" Measured: %s."), verdict_label(risk->measured.verdict));
    return g_string_free(line, FALSE);
}

char *scan_to_editor_lines(const RiskRanking *ranking, double least_chance)
{
    GString *out = g_string_new(NULL);
    for (size_t i = 0; i < ranking->count && ranking->risks[i].prediction.chance > least_chance; i++) {
        g_autofree char *line = editor_line(ranking, &ranking->risks[i]);
        g_autofree char *safe = text_safe(line);
        g_string_append_printf(out, "%s\n", safe);
    }
    return g_string_free(out, FALSE);
}

static void describe_reasons(json_object *array, const RiskRanking *ranking, const Risk *risk)
{
    RiskReason reasons[RISK_REASONS];
    const size_t count = risk_reasons(ranking, risk, reasons, RISK_REASONS);
    for (const RiskReason *reason = reasons; reason < reasons + count; reason++) {
        json_object *object = json_append_object(array);
        json_set_text(object, "feature", features_name(reason->feature));
        json_set_count(object, "value", (size_t)reason->value);
        json_set_text(object, "direction", reason->high ? "high" : "low");
        json_set_number(object, "odds_factor", reason->odds_factor);
        json_object *places = json_set_array(object, "places");
        for (size_t i = 0; i < reason->place_count; i++) {
            json_object *place = json_append_object(places);
            json_set_text(place, "function", reason->places[i].function);
            json_set_text(place, "file", reason->places[i].file);
            json_set_count(place, "line", reason->places[i].line);
            json_set_count(place, "amount", (size_t)reason->places[i].amount);
        }
    }
}

static json_object *describe_measured(const RiskMeasured *measured)
{
    if (measured->runs == 0)
        return NULL;
    json_object *object = json_object_new_object();
    json_set_text(object, "campaign", measured->campaign);
    json_set_text(object, "benchmark", measured->benchmark);
    json_set_count(object, "n", measured->runs);
    json_set_number(object, "variability", measured->percent);
    json_set_text(object, "verdict", verdict_name(measured->verdict));
    return object;
}

static void describe_risk(json_object *object, const RiskRanking *ranking, const Risk *risk)
{
    const ScanBenchmark *benchmark = risk->benchmark;
    json_set_text(object, "package", benchmark->package);
    json_set_text(object, "file", benchmark->file);
    json_set_count(object, "line", benchmark->line);
    json_set_text(object, "name", benchmark->name);
    json_object *prediction = stability_chance_to_json(object, &risk->prediction);
    json_set_count(prediction, "peers", risk->peer_count);
    json_set_text(prediction, "nearest_peer", risk->nearest_peer);
    describe_reasons(json_set_array(object, "reasons"), ranking, risk);
    json_object_object_add(object, "measured", describe_measured(&risk->measured));
    json_object *features = json_set_object(object, "features");
    for (size_t feature = 0; feature < FEATURE_COUNT; feature++)
        json_set_count(features, features_name(feature), (size_t)benchmark->features[feature]);
}

json_object *scan_to_json(const RiskRanking *ranking)
{
    json_object *root = json_object_new_object();
    json_set_text(root, "go_version", ranking->scan->go_version);
    json_set_text(root, "model", ranking->model->name);
    json_set_text(root, "classifier",
                  ranking->model->chosen ? ranking->model->chosen->classifier->name : NULL);
    json_set_text(root, "measure", measure_names[ranking->rule.measure]);
    json_set_number(root, "threshold", ranking->rule.threshold_percent);
    json_set_count(root, "iterations", ranking->model->iterations);
    json_object *benchmarks = json_set_array(root, "benchmarks");
    for (size_t i = 0; i < ranking->count; i++)
        describe_risk(json_append_object(benchmarks), ranking, &ranking->risks[i]);
    json_object *warnings = json_set_array(root, "warnings");
    for (char **warning = ranking->scan->warnings; *warning; warning++)
        json_object_array_add(warnings, json_object_new_string(*warning));
    return root;
}
