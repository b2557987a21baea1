#include "view/scan.h"

#include "base/error.h"
#include "base/text.h"
#include "base/units.h"
#include "view/problems.h"
#include "view/result_words.h"

#include <math.h>

enum { EXPLAINED = 5 };

static const struct {
    const char *label, *advice;
} hazard_words[HAZARD_KINDS] = {
    [HAZARD_GOROUTINES] =
        {N_("goroutines"),
         N_("Their timing is up to the scheduler; fix -cpu, or measure the work in one goroutine.")},
    [HAZARD_LOCKS] = {N_("locks"),
                      N_("Their cost varies with contention, if other goroutines use them too.")},
    [HAZARD_IO] =
        {N_("I/O"),
         N_("It depends on the kernel and on devices; use memory, unless I/O is what you measure.")},
    [HAZARD_RANDOMNESS] = {N_("randomness"),
                           N_("It changes the work between runs; use a fixed seed and a fixed order.")},
    [HAZARD_ALLOCATION] = {N_("allocation"),
                           N_("It brings in the garbage collector; reuse buffers, and watch allocs/op.")},
};

/* The table */

static void add_finding(Table *table, const Risk *risk)
{
    const Result *measured = risk->measured;
    if (risk->problems)
        table_text(table, verdict_style(VERDICT_BROKEN), "%s %s", verdict_symbol(VERDICT_BROKEN),
                   problem_label(((const Problem *)risk->problems->pdata[0])->kind));
    else if (!measured)
        table_text(table, STYLE_FAINT, "–");
    else if (risk->blames_machine)
        table_text(table, STYLE_FAINT, _("? noisy machine, %s"),
                   units_format_percent(measured->summary->variability_percent).text);
    else
        table_text(table, verdict_style(measured->verdict), "%s %s, %s", verdict_symbol(measured->verdict),
                   verdict_label(measured->verdict),
                   units_format_percent(measured->summary->variability_percent).text);
}

/* NaN once more is known than the prediction says. */
static double shown_percent(const Risk *risk)
{
    return risk->standing == STANDING_PREDICTED ? 100 * risk->prediction.chance : NAN;
}

/* Such as "locks, allocation". */
static char *list_hazards(const Risk *risk)
{
    GString *list = g_string_new(NULL);
    for (HazardKind kind = 0; kind < HAZARD_KINDS; kind++)
        if (risk->benchmark->review->hazards[kind].count > 0)
            g_string_append_printf(list, "%s%s", list->len ? ", " : "", _(hazard_words[kind].label));
    return g_string_free(list, FALSE);
}

static void add_identity(Table *table, const Risk *risk)
{
    g_autofree char *hazards = list_hazards(risk);
    table_text(table, STYLE_PLAIN, "%s", risk->benchmark->name);
    table_text(table, STYLE_FAINT, "%s:%zu", risk->benchmark->file, risk->benchmark->line);
    const int first = (int)strcspn(hazards, ",");
    g_autofree char *brief = g_strdup_printf("%.*s%s", first, hazards, hazards[first] ? ", …" : "");
    table_add(table, (TableCell){CELL_TEXT, STYLE_FAINT, hazards, brief, .value = NAN});
}

static Table *whole_table(const RiskRanking *ranking)
{
    bool any_found = false;
    for (size_t i = 0; i < ranking->count; i++)
        any_found |= ranking->risks[i].measured || ranking->risks[i].problems;
    Table *table = table_new();
    if (any_found)
        table_column(table, (TableColumn){_("Found"), .kind = COLUMN_TEXT});
    table_column(table, (TableColumn){_("Risk"), .kind = COLUMN_NUMBER});
    table_column(table, (TableColumn){_("Benchmark"), .kind = COLUMN_NAME});
    table_column(table, (TableColumn){_("Place"), .kind = COLUMN_NAME});
    table_column(table, (TableColumn){_("Timed code has"), COLUMN_TEXT, .optional = 1});
    for (const Risk *risk = ranking->risks; risk < ranking->risks + ranking->count; risk++) {
        if (any_found)
            add_finding(table, risk);
        table_number(table, STYLE_PREDICTED, shown_percent(risk), UNIT_PERCENT);
        add_identity(table, risk);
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
        add_finding(table, risk);
    else if (fewest_runs == 0)
        table_text(table, verdict_style(verdict), "%s %s", verdict_symbol(verdict), _("no runs yet"));
    else
        table_text(table, verdict_style(verdict),
                   ngettext("%s measuring, %zu run", "%s measuring, %zu runs", fewest_runs),
                   verdict_symbol(verdict), fewest_runs);
    table_number(table, STYLE_PREDICTED, shown_percent(risk), UNIT_PERCENT);
    table_bar(table, STYLE_PREDICTED, shown_percent(risk));
    add_identity(table, risk);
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
    table_column(table, (TableColumn){_("Found"), COLUMN_TEXT, .width = 22});
    table_column(table, (TableColumn){_("Risk"), COLUMN_NUMBER, .width = 5});
    table_column(table, (TableColumn){NULL, COLUMN_GRAPHIC, .optional = 3, .width = 16, .widest = 16,
                                      .axis = {0, 100, .unit = UNIT_PERCENT}});
    const size_t names = table_column(table, (TableColumn){_("Benchmark"), .kind = COLUMN_NAME});
    table_column(table, (TableColumn){_("Place"), COLUMN_NAME, .optional = 1, .width = MIN(place_width, 16),
                                      .widest = place_width});
    table_column(table,
                 (TableColumn){_("Timed code has"), COLUMN_TEXT, .optional = 2, .width = 22, .widest = 48});
    table_set_lazy(table, ranking->count, add_live_row, (void *)live);
    for (size_t i = 0; i < ranking->count; i++)
        table_expect_name(table, names, ranking->risks[i].benchmark->name);
    return table;
}

/* One benchmark */

static void add_problems(Document *document, const Risk *risk, bool with_name)
{
    for (guint i = 0; i < problems_count(risk->problems); i++) {
        const Problem *problem = risk->problems->pdata[i];
        g_autofree char *text = problem_text(problem);
        g_autofree char *note =
            g_strdup_printf("%s:%zu: %s%s%s", problem->file, problem->line,
                            with_name ? risk->benchmark->name : "", with_name ? ": " : "", text);
        document_note(document, STYLE_BAD, note);
    }
}

static void add_hazards(Document *document, const Review *review, bool in_full)
{
    for (HazardKind kind = 0; kind < HAZARD_KINDS; kind++) {
        const Hazard *hazard = &review->hazards[kind];
        const size_t shown = MIN(hazard->count, in_full ? HAZARD_PLACES : 1);
        const char *label = _(hazard_words[kind].label);
        if (in_full && shown > 0)
            document_print(document, STYLE_PREDICTED, "%s: %s", label, _(hazard_words[kind].advice));
        for (size_t i = 0; i < shown; i++) {
            const HazardPlace *place = &hazard->places[i];
            const size_t others = i + 1 == shown ? hazard->count - shown : 0;
            g_autofree char *more =
                g_strdup_printf(ngettext(", and %zu more place", ", and %zu more places", others), others);
            document_fact(document, in_full ? "" : label, STYLE_PLAIN, _("%s:%zu  %s in %s%s"), place->file,
                          place->line, place->what, place->function, others ? more : "")
                ->label_style = STYLE_PREDICTED;
        }
    }
}

static void add_measurement(Document *document, const Risk *risk)
{
    const Result *measured = risk->measured;
    const char *name = measured->series->name + strlen(risk->benchmark->package) + 1;
    document_print(
        document, STYLE_PLAIN, _("Measured: %s was %s in the campaign \"%s\".%s%s"), name,
        verdict_label(measured->verdict), measured->campaign->name, risk->blames_machine ? " " : "",
        risk->blames_machine ? _("The machine varied about as much, so that says little of the code.") : "");
}

void scan_add_findings(Document *document, const RiskRanking *ranking, const Risk *risk, bool in_full)
{
    g_autofree char *hazards = list_hazards(risk);
    add_problems(document, risk, false);
    if (risk->measured)
        add_measurement(document, risk);
    add_hazards(document, risk->benchmark->review, in_full);
    if (!*hazards && !risk->problems)
        document_paragraph(
            document, STYLE_FAINT,
            _("No goroutines, locks, I/O, randomness or allocation were found in its timed code."));
    if (risk->nearest_peer && risk->standing == STANDING_PREDICTED) {
        const char *peer = risk->nearest_peer, *package = risk->benchmark->package;
        const bool is_beside =
            g_str_has_prefix(peer, package) && g_str_has_prefix(peer + strlen(package), ".Benchmark");
        document_print(document, STYLE_PLAIN, _("Most like it: %s, at about %s after %zu runs."),
                       is_beside ? peer + strlen(package) + 1 : peer,
                       units_format_percent(risk->nearest_percent).text, ranking->model->iterations);
    }
}

Document *scan_risk_details(const RiskRanking *ranking, const Risk *risk)
{
    Document *document = document_new();
    const ScanBenchmark *benchmark = risk->benchmark;
    g_autofree char *basis = stability_chance_basis(&risk->prediction);
    document_print(document, STYLE_PLAIN, "%s  %s:%zu", benchmark->package, benchmark->file, benchmark->line);
    document_gap(document);
    scan_add_findings(document, ranking, risk, true);
    document_gap(document);
    document_print(document, STYLE_PREDICTED, _("Predicted risk: %s"),
                   units_format_percent(100 * risk->prediction.chance).text);
    document_paragraph(document, STYLE_PLAIN, basis);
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
    document_print(
        document, STYLE_PLAIN,
        _("Risk is a prediction, not a measurement: the chance that %s is %g%% or more after %zu runs."),
        measure_names[ranking->rule.measure], ranking->rule.threshold_percent, model->iterations);
    if (g_str_equal(model->name, "store") && model->chosen)
        document_print(document, STYLE_PLAIN,
                       _("The model is this store's default, %s, which a study trained on %zu "
                         "benchmarks."),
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

static size_t count_broken(const RiskRanking *ranking)
{
    size_t count = 0;
    while (count < ranking->count && ranking->risks[count].problems)
        count++;
    return count;
}

char *scan_count_phrase(const RiskRanking *ranking)
{
    const size_t broken = count_broken(ranking);
    GString *phrase = g_string_new(NULL);
    g_string_printf(phrase, ngettext("%zu benchmark", "%zu benchmarks", ranking->count), ranking->count);
    if (broken > 0)
        g_string_append_printf(phrase, ngettext(", %zu broken", ", %zu broken", broken), broken);
    return g_string_free(phrase, FALSE);
}

Document *scan_document(const RiskRanking *ranking, bool details)
{
    Document *document = document_new();
    const size_t broken = count_broken(ranking);
    g_autofree char *counts = scan_count_phrase(ranking);
    document_print(document, STYLE_STRONG, broken ? "%s:" : _("%s, and no problem found."), counts);
    for (size_t i = 0; i < broken; i++)
        add_problems(document, &ranking->risks[i], true);
    document_table(document, whole_table(ranking));
    size_t explained = 0;
    for (size_t i = broken; i < ranking->count && (details || explained < EXPLAINED); i++) {
        const Risk *risk = &ranking->risks[i];
        g_autofree char *hazards = list_hazards(risk);
        if (!details && (!*hazards || risk->standing == STANDING_STABLE))
            continue;
        document_print(document, STYLE_STRONG, _("What may make %s vary:"), risk->benchmark->name);
        scan_add_findings(document, ranking, risk, details);
        document_gap(document);
        explained++;
    }
    add_legend(document, ranking);
    return document;
}

/* Other formats */

static void add_editor_line(GString *out, const Scan *scan, const char *file, size_t line,
                            const char *message)
{
    g_autofree char *path = g_build_filename(g_str_equal(scan->folder, ".") ? "" : scan->folder, file, NULL);
    g_autofree char *whole = g_strdup_printf("%s:%zu: %s", path, line, message), *safe = text_safe(whole);
    g_string_append_printf(out, "%s\n", safe);
}

static char *risk_sentences(const RiskRanking *ranking, const Risk *risk)
{
    GString *text = g_string_new(NULL);
    g_autofree char *basis = stability_chance_basis(&risk->prediction);
    if (risk->standing == STANDING_STABLE || risk->standing == STANDING_UNSTEADY)
        g_string_printf(text, _("%s was measured as %s, at %s."), risk->benchmark->name,
                        verdict_label(risk->measured->verdict),
                        units_format_percent(risk->measured->summary->variability_percent).text);
    else
        g_string_printf(text, _("%s has a %s chance of being unstable at %g%%. %s"), risk->benchmark->name,
                        units_format_percent(100 * risk->prediction.chance).text,
                        ranking->rule.threshold_percent, basis);
    const char *before = _(" Its timed code has: ");
    for (HazardKind kind = 0; kind < HAZARD_KINDS; kind++) {
        const Hazard *hazard = &risk->benchmark->review->hazards[kind];
        if (hazard->count == 0)
            continue;
        g_string_append_printf(text, "%s%s (%s:%zu)", before, _(hazard_words[kind].label),
                               hazard->places[0].file, hazard->places[0].line);
        before = ", ";
    }
    return g_string_free(text, FALSE);
}

char *scan_editor_lines(const RiskRanking *ranking, bool with_risks, double least_chance)
{
    GString *out = g_string_new(NULL);
    const Risk *end = ranking->risks + ranking->count;
    for (const Risk *risk = ranking->risks; risk < end; risk++)
        for (guint i = 0; i < problems_count(risk->problems); i++) {
            const Problem *problem = risk->problems->pdata[i];
            g_autofree char *text = problem_text(problem);
            g_autofree char *message =
                g_strdup_printf("%s: %s [%s]", risk->benchmark->name, text, problem_kind_name(problem->kind));
            add_editor_line(out, ranking->scan, problem->file, problem->line, message);
        }
    for (const Risk *risk = ranking->risks; with_risks && risk < end; risk++) {
        if (isnan(least_chance) ? risk->problems != NULL : !risk_is_above(risk, least_chance))
            continue;
        g_autofree char *message = risk_sentences(ranking, risk);
        add_editor_line(out, ranking->scan, risk->benchmark->file, risk->benchmark->line, message);
    }
    return g_string_free(out, FALSE);
}

bool scan_check_gates(const RiskRanking *ranking, bool on_problems, double max_chance, GateWarn warn)
{
    const RiskFailures broken = on_problems ? risk_with_problems(ranking) : (RiskFailures){0};
    const RiskFailures risky = risk_above(ranking, max_chance);
    if (broken.worst)
        warn(ngettext("%zu benchmark has a problem: %s", "%zu benchmarks have a problem, such as %s",
                      broken.count),
             broken.count, broken.worst->benchmark->name);
    if (risky.worst)
        warn(ngettext("%zu benchmark has a risk above %g%%: %s",
                      "%zu benchmarks have a risk above %g%%, such as %s", risky.count),
             risky.count, 100 * max_chance, risky.worst->benchmark->name);
    return !broken.worst && !risky.worst;
}
