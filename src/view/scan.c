#include "view/scan.h"

#include "base/error.h"
#include "base/text.h"
#include "base/units.h"
#include "view/result_words.h"

enum { EXPLAINED = 5 };

/* The table */

static void add_measured(Table *table, const Result *measured)
{
    if (!measured)
        table_text(table, STYLE_FAINT, "–");
    else
        table_text(table, verdict_style(measured->verdict), "%s %s, %s", verdict_symbol(measured->verdict),
                   verdict_label(measured->verdict),
                   units_format_percent(measured->summary->variability_percent).text);
}

static void add_identity(Table *table, const Risk *risk)
{
    table_text(table, STYLE_PLAIN, "%s", risk->benchmark->name);
    table_text(table, STYLE_FAINT, "%s:%zu", risk->benchmark->file, risk->benchmark->line);
    table_text(table, STYLE_FAINT, "%s", stability_level_label(risk->prediction.level));
}

static Table *whole_table(const RiskRanking *ranking)
{
    bool any_measured = false;
    for (size_t i = 0; i < ranking->count; i++)
        any_measured |= ranking->risks[i].measured != NULL;
    Table *table = table_new();
    table_column(table, (TableColumn){_("Risk"), .kind = COLUMN_NUMBER});
    table_column(table, (TableColumn){_("Benchmark"), .kind = COLUMN_NAME});
    table_column(table, (TableColumn){_("Place"), .kind = COLUMN_NAME});
    table_column(table, (TableColumn){_("Predicted from"), .kind = COLUMN_TEXT});
    if (any_measured)
        table_column(table, (TableColumn){_("Measured"), .kind = COLUMN_TEXT});
    for (const Risk *risk = ranking->risks; risk < ranking->risks + ranking->count; risk++) {
        table_number(table, STYLE_PREDICTED, 100 * risk->prediction.chance, UNIT_PERCENT);
        add_identity(table, risk);
        if (any_measured)
            add_measured(table, risk->measured);
    }
    return table;
}

/* The campaign on show is ahead of the ranking, which knows nothing of failures or of the first few runs. */
static void add_live_row(Table *table, size_t row, void *data)
{
    const LiveScan *live = data;
    const Risk *risk = &live->ranking->risks[row];
    g_autofree char *function = risk_function_name(risk->benchmark);
    table_text(table, STYLE_ACCENT, "%s", g_hash_table_contains(live->marked, function) ? "*" : "");
    table_number(table, STYLE_PREDICTED, 100 * risk->prediction.chance, UNIT_PERCENT);
    table_bar(table, STYLE_PREDICTED, 100 * risk->prediction.chance);
    add_identity(table, risk);

    bool failed = false;
    size_t fewest_runs = G_MAXSIZE;
    for (guint i = 0; i < live->series->len; i++) {
        const Series *series = live->series->pdata[i];
        const bool measures =
            g_str_has_prefix(series->name, function) && strchr("/ ", series->name[strlen(function)]);
        /* A package stands in for its benchmarks until it is built. */
        const bool unbuilt = g_str_equal(series->name, risk->benchmark->package) &&
                             g_hash_table_contains(live->started, function);
        if (!measures && !unbuilt)
            continue;
        failed |= series->stop == STOP_FAILED;
        if (series->stop == STOP_NONE && campaign_is_live(live->campaign))
            fewest_runs = MIN(fewest_runs, series->good_runs);
    }
    const Verdict verdict = failed ? VERDICT_FAILED : VERDICT_PENDING;
    if (failed)
        table_text(table, verdict_style(verdict), _("%s failed; see screen 1"), verdict_symbol(verdict));
    else if (fewest_runs == G_MAXSIZE)
        add_measured(table, risk->measured);
    else if (fewest_runs == 0)
        table_text(table, verdict_style(verdict), "%s %s", verdict_symbol(verdict), _("no runs yet"));
    else
        table_text(table, verdict_style(verdict),
                   ngettext("%s measuring, %zu run", "%s measuring, %zu runs", fewest_runs),
                   verdict_symbol(verdict), fewest_runs);
}

Table *scan_live_table(const LiveScan *live)
{
    const RiskRanking *ranking = live->ranking;
    int place_width = 0;
    for (size_t i = 0; i < ranking->count; i++)
        place_width =
            MAX(place_width, (int)(text_width(ranking->risks[i].benchmark->file) + strlen(":1000")));
    Table *table = table_new();
    table_column(table, (TableColumn){.width = 1});
    table_column(table, (TableColumn){_("Risk"), COLUMN_NUMBER, .width = 5});
    table_column(table, (TableColumn){NULL, COLUMN_GRAPHIC, .optional = 3, .width = 16, .widest = 16,
                                      .axis = {0, 100, .unit = UNIT_PERCENT}});
    const size_t names = table_column(table, (TableColumn){_("Benchmark"), .kind = COLUMN_NAME});
    table_column(table, (TableColumn){_("Place"), COLUMN_NAME, .optional = 1, .width = MIN(place_width, 16),
                                      .widest = place_width});
    table_column(table, (TableColumn){_("Predicted from"), COLUMN_TEXT, .optional = 2, .width = 21});
    table_column(table, (TableColumn){_("Measured"), COLUMN_TEXT, .width = 22});
    table_set_lazy(table, ranking->count, add_live_row, (void *)live);
    for (size_t i = 0; i < ranking->count; i++)
        table_expect_name(table, names, ranking->risks[i].benchmark->name);
    return table;
}

/* Reasons */

static char *reason_phrase(const RiskReason *reason)
{
    return g_strdup_printf(reason->high ? _("%s is high (%.0f)") : _("%s is low (%.0f)"),
                           features_name(reason->feature), reason->value);
}

void scan_add_reasons(Document *document, const RiskRanking *ranking, const Risk *risk,
                      const RiskReason *reasons, size_t count, bool in_full)
{
    for (const RiskReason *reason = reasons; reason < reasons + count; reason++) {
        g_autofree char *phrase = reason_phrase(reason), *meaning = features_describe(reason->feature);
        if (in_full)
            document_print(document, STYLE_PREDICTED, "%s: %s", phrase, meaning);
        else if (reason->place_count == 0)
            document_fact(document, phrase, STYLE_PLAIN, "%s", "")->label_style = STYLE_PREDICTED;
        for (size_t i = 0; i < MIN(reason->place_count, in_full ? RISK_PLACES : 1); i++) {
            const ScanContribution *place = &reason->places[i];
            document_fact(document, in_full ? "" : phrase, STYLE_STRONG, "%s  %s:%zu", place->function,
                          place->file, place->line)
                ->label_style = STYLE_PREDICTED;
        }
    }
    if (count == 0)
        document_paragraph(document, STYLE_FAINT, _("Nothing in its source raises the risk."));
    if (risk->nearest_peer) {
        const char *peer = risk->nearest_peer, *package = risk->benchmark->package;
        const bool is_beside =
            g_str_has_prefix(peer, package) && g_str_has_prefix(peer + strlen(package), ".Benchmark");
        document_print(document, STYLE_PLAIN, _("Most like it: %s, at about %s after %zu runs."),
                       is_beside ? peer + strlen(package) + 1 : peer,
                       units_format_percent(risk->nearest_percent).text, ranking->model->iterations);
    }
    if (in_full && risk->measured)
        document_print(document, STYLE_PLAIN, _("Measured: %s, in the campaign \"%s\"."),
                       risk->measured->series->name, risk->measured->campaign->name);
}

Document *scan_risk_details(const RiskRanking *ranking, const Risk *risk)
{
    Document *document = document_new();
    const ScanBenchmark *benchmark = risk->benchmark;
    g_autofree char *basis = stability_chance_basis(&risk->prediction);
    document_print(document, STYLE_PLAIN, "%s  %s:%zu", benchmark->package, benchmark->file, benchmark->line);
    document_print(document, STYLE_PREDICTED, _("Predicted risk: %s"),
                   units_format_percent(100 * risk->prediction.chance).text);
    document_paragraph(document, STYLE_PLAIN, basis);
    document_heading(document, _("What raises it"));
    RiskReason reasons[RISK_REASONS];
    scan_add_reasons(document, ranking, risk, reasons, risk_reasons(ranking, risk, reasons, RISK_REASONS),
                     true);
    if (*ranking->scan->warnings)
        document_heading(document, _("Warnings from the scan"));
    for (char **warning = ranking->scan->warnings; *warning; warning++)
        document_paragraph(document, STYLE_WARNING, *warning);
    return document;
}

/* The whole scan */

static void add_legend(Document *document, const RiskRanking *ranking)
{
    const StabilityModel *model = ranking->model;
    document_print(document, STYLE_PLAIN,
                   ngettext("%zu benchmark. Risk is a prediction, not a measurement: the chance that %s "
                            "is %g%% or more after %zu runs.",
                            "%zu benchmarks. Risk is a prediction, not a measurement: the chance that "
                            "%s is %g%% or more after %zu runs.",
                            ranking->count),
                   ranking->count, measure_names[ranking->rule.measure], ranking->rule.threshold_percent,
                   model->iterations);
    if (g_str_equal(model->name, "store") && model->chosen)
        document_print(document, STYLE_PLAIN,
                       _("The model is this store's default, %s, which a study trained on %zu "
                         "benchmarks. The reasons come from a linear model of the same data."),
                       model->chosen->classifier->name, model->benchmark_count);
    else if (g_str_equal(model->name, "store"))
        document_print(document, STYLE_PLAIN,
                       _("The model is this store's default, which a study trained on %zu benchmarks."),
                       model->benchmark_count);
    bool told[LEVEL_COUNT] = {false};
    for (const Risk *risk = ranking->risks; risk < ranking->risks + ranking->count; risk++) {
        g_autofree char *basis =
            told[risk->prediction.level] ? NULL : stability_chance_basis(&risk->prediction);
        document_paragraph(document, STYLE_PLAIN, basis);
        told[risk->prediction.level] = true;
    }
    if (!told[LEVEL_PROJECT] && !model->chosen)
        document_paragraph(
            document, STYLE_PLAIN,
            _("A few runs say far more: \"varscope run ./...\" measures, and later scans learn from it."));
}

Document *scan_document(const RiskRanking *ranking, bool details)
{
    Document *document = document_new();
    document_table(document, whole_table(ranking));
    for (size_t i = 0; i < ranking->count && (details || i < EXPLAINED); i++) {
        const Risk *risk = &ranking->risks[i];
        RiskReason reasons[RISK_REASONS];
        const size_t count = risk_reasons(ranking, risk, reasons, RISK_REASONS);
        if (count == 0 && !risk->nearest_peer)
            continue;
        document_print(document, STYLE_STRONG, _("What bears on the risk of %s:"), risk->benchmark->name);
        scan_add_reasons(document, ranking, risk, reasons, count, details);
        document_gap(document);
    }
    add_legend(document, ranking);
    return document;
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
        g_autofree char *phrase = reason_phrase(&reason);
        g_string_append_printf(line, _(" Main reason: %s."), phrase);
    }
    if (risk->measured)
        g_string_append_printf(line, _(" Measured: %s."), verdict_label(risk->measured->verdict));
    return g_string_free(line, FALSE);
}

char *scan_editor_lines(const RiskRanking *ranking, size_t count)
{
    GString *out = g_string_new(NULL);
    for (size_t i = 0; i < count; i++) {
        g_autofree char *line = editor_line(ranking, &ranking->risks[i]);
        g_autofree char *safe = text_safe(line);
        g_string_append_printf(out, "%s\n", safe);
    }
    return g_string_free(out, FALSE);
}
