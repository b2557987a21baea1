#include "view/prediction.h"

#include "base/error.h"
#include "base/text.h"
#include "base/units.h"
#include "view/result_words.h"

const char *prediction_warning(Warning warning)
{
    static const char *const texts[WARNING_COUNT] = {
        [WARNING_UNFAMILIAR] = N_("This benchmark is unlike any that the model learned from, so its "
                                  "error may be larger than expected."),
        [WARNING_MISSING_COUNTERS] =
            N_("These runs have none of the counters that the model learned from, so it "
               "goes by their times alone."),
        [WARNING_CONSTANT_TIMES] =
            N_("Every run took the same time, so the runs say nothing about the spread."),
        [WARNING_LEARNED_FROM] = N_("The model learned from this very benchmark, so a close match "
                                    "with its measured runs proves nothing."),
        [WARNING_APPROXIMATE] = N_("The method's solver did not converge, so a simpler shape stands in."),
    };
    return _(texts[warning]);
}

static UnitText seconds(double value_s)
{
    return units_format(value_s, UNIT_SECONDS);
}

static UnitText typical_error(const Prediction *prediction)
{
    return units_format_percent(prediction->typical_error_percent[PERCENTILE_95]);
}

/* "+4.7%" if it is too high. */
static UnitText signed_error(double percent)
{
    UnitText text;
    g_snprintf(text.text, sizeof text.text, "%s%s",
               percent > 0   ? "+"
               : percent < 0 ? "-"
                             : "",
               units_format_percent(fabs(percent)).text);
    return text;
}

static void add_measured_cell(Table *table, const Prediction *prediction, Percentile percentile)
{
    const Summary *measured = prediction_measured(prediction);
    const double value_s = prediction->measured_s[percentile];
    const bool hidden =
        measured && summary_hides_quantile(measured, distribution_level(percentile_indexes[percentile]));
    const UnitText text = value_text(value_s, UNIT_SECONDS, hidden);
    table_add(table,
              (TableCell){CELL_NUMBER, STYLE_MEASURED, text.text, .unit = UNIT_SECONDS, .value = value_s});
}

static bool has_scaled_baseline(const Prediction *prediction)
{
    return prediction->model->to && !isnan(prediction->baseline_s[PERCENTILE_50]);
}

/* Many predictions */

enum { SIMILAR_WIDEST = 16 };

/* A letter marks each warning, and each of these. */
enum { MARK_PROBES = WARNING_COUNT, MARK_PAST, MARK_PAST_DIFFERS, MARK_COUNT };

static bool has_mark(const Prediction *prediction, unsigned mark)
{
    const PredictionBasis *basis = &prediction->basis;
    if (mark == MARK_PROBES)
        return basis->probes > 0;
    if (mark == MARK_PAST)
        return basis->past_runs > 0 && !basis->past_differs;
    return mark == MARK_PAST_DIFFERS ? basis->past_differs : prediction->warnings[mark];
}

static const char *mark_text(unsigned mark)
{
    if (mark == MARK_PROBES)
        return _("The machine's probes were used, to allow for how fast it was during these runs.");
    if (mark == MARK_PAST)
        return _("The benchmark's earlier runs were used, for its shape.");
    if (mark == MARK_PAST_DIFFERS)
        return _("These runs disagree with the benchmark's earlier ones, so those were left out.");
    return prediction_warning(mark);
}

static void start_table(PredictionTables *tables, Document *document, const char *campaign,
                        const Prediction *first)
{
    const Model *model = first->model;
    g_autofree char *title =
        model->to ? g_strdup_printf(_("%s: predicted for %s from runs on %s (model %s, method %s)"), campaign,
                                    model->to, first->system, model->name, model->method->name)
                  : g_strdup_printf(_("%s: predicted for %s (model %s, method %s)"), campaign, first->system,
                                    model->name, model->method->name);
    document_heading(document, title);
    Table *table = table_new();
    table_column(table, (TableColumn){_("Benchmark"), .kind = COLUMN_NAME});
    table_column(table, (TableColumn){_("Runs"), .kind = COLUMN_NUMBER});
    for (size_t i = 0; i < PERCENTILE_COUNT; i++)
        table_column(table, (TableColumn){percentile_names[i], .kind = COLUMN_NUMBER});
    table_column(table, (TableColumn){_("Error"), .kind = COLUMN_TEXT});
    table_column(table, (TableColumn){_("Shape"), COLUMN_GRAPHIC, .optional = 1, .width = 12, .widest = 12});
    document_table(document, table);
    *tables = (PredictionTables){
        table, g_strdup(first->system), {INFINITY, 0}, .across = model->to != NULL, .marks = tables->marks};
}

/* The prediction, and then its ranges. */
static void add_predicted_rows(Table *table, const Prediction *prediction, const char *marks)
{
    table_text(table, STYLE_PLAIN, "%s", prediction->benchmark);
    table_count(table, STYLE_PLAIN, prediction->from_runs);
    for (size_t i = 0; i < PERCENTILE_COUNT; i++)
        table_number(table, STYLE_PREDICTED, prediction->percentiles_s[i], UNIT_SECONDS);
    table_text(table, STYLE_PLAIN, "±%s", typical_error(prediction).text);
    g_autoptr(SortedSample) quantiles = sample_sort(prediction->distribution.quantiles_s, QUANTILE_COUNT);
    const Sparkline shape =
        prediction->warnings[WARNING_CONSTANT_TIMES] ? (Sparkline){0} : sparkline_of(quantiles);
    table_sparkline(table, STYLE_PREDICTED, &shape);

    g_autofree char *similar =
        text_shorten(prediction->similar_count ? prediction->similar[0].name : "–", SIMILAR_WIDEST);
    table_text(table, STYLE_FAINT, _("  like %s"), similar);
    table_text(table, STYLE_FAINT, "%s", "");
    for (const Range *range = prediction->ranges; range < prediction->ranges + PERCENTILE_COUNT; range++)
        table_range(table, STYLE_FAINT, (Interval){range->low_s, range->high_s}, UNIT_SECONDS);
    table_text(table, STYLE_WARNING, "%s", marks);
    table_end_row(table);
}

/* What was measured and, across systems, the baseline. */
static void add_known_rows(Table *table, const Prediction *prediction)
{
    const PredictionScore *score = &prediction->score;
    const Summary *measured = prediction_measured(prediction);
    if (measured) {
        table_text(table, STYLE_MEASURED, "%s", _("  measured"));
        table_count(table, STYLE_MEASURED, measured->n);
        for (Percentile i = 0; i < PERCENTILE_COUNT; i++)
            add_measured_cell(table, prediction, i);
        if (!isnan(score->p95_error_percent))
            table_text(table, STYLE_PLAIN, "%s", signed_error(score->p95_error_percent).text);
        table_end_row(table);
    }
    if (!has_scaled_baseline(prediction))
        return;
    table_text(table, STYLE_FAINT, "%s", _("  one ratio"));
    table_text(table, STYLE_FAINT, "%s", "");
    for (size_t i = 0; i < PERCENTILE_COUNT; i++)
        table_number(table, STYLE_FAINT, prediction->baseline_s[i], UNIT_SECONDS);
    if (!isnan(score->baseline_p95_error_percent))
        table_text(table, STYLE_FAINT, "%s", signed_error(score->baseline_p95_error_percent).text);
    table_end_row(table);
}

void prediction_tables_add(PredictionTables *tables, Document *document, const char *campaign,
                           const Prediction *prediction)
{
    if (g_strcmp0(tables->system, prediction->system) != 0) {
        prediction_tables_end(tables, document);
        start_table(tables, document, campaign, prediction);
    }
    char marks[MARK_COUNT + 1] = "";
    for (unsigned mark = 0; mark < MARK_COUNT; mark++)
        if (has_mark(prediction, mark)) {
            marks[strlen(marks)] = (char)('a' + mark);
            tables->marks |= 1U << mark;
        }
    add_predicted_rows(tables->table, prediction, marks);
    add_known_rows(tables->table, prediction);
    const double percent = prediction->typical_error_percent[PERCENTILE_95];
    tables->typical_error_percent = (Interval){fmin(tables->typical_error_percent.low, percent),
                                               fmax(tables->typical_error_percent.high, percent)};
    tables->machine_known |= prediction->basis.machine_known;
}

static char *machine_sentence(const char *system, bool known, bool across)
{
    if (across)
        return g_strdup(_("The model knows both machines."));
    return g_strdup_printf(known
                               ? _("The model knows this machine (%s).")
                               : _("The model does not know this machine (%s), so the error may be larger."),
                           system);
}

void prediction_tables_end(PredictionTables *tables, Document *document)
{
    if (!tables->table)
        return;
    const UnitText least = units_format_percent(tables->typical_error_percent.low),
                   most = units_format_percent(tables->typical_error_percent.high);
    g_autofree char *error =
        g_str_equal(least.text, most.text)
            ? g_strdup_printf(_("p95 is typically within %s."), most.text)
            : g_strdup_printf(_("p95 is typically within %s to %s, by benchmark."), least.text, most.text);
    g_autofree char *machine = machine_sentence(tables->system, tables->machine_known, tables->across);
    document_print(document, STYLE_PLAIN, "%s %s%s%s", error, machine, tables->machine_known ? "" : " ",
                   tables->machine_known ? ""
                                         : _("It learns as you measure, and from \"varscope calibrate\"."));
    tables->table = NULL;
    g_clear_pointer(&tables->system, g_free);
}

void prediction_tables_explain(const PredictionTables *tables, Document *document)
{
    document_gap(document);
    document_paragraph(
        document, STYLE_FAINT,
        _("A benchmark's first row holds predictions, not measurements. Below are their 90% ranges, and the "
          "most similar benchmark that the model knows. Half of all such predictions of p95 are within the "
          "error after ±; beside the measured runs is how far off this one is, if it did not see them all."));
    if (tables->across)
        document_paragraph(document, STYLE_FAINT,
                           _("\"One ratio\" is the baseline: the source's runs, times the usual ratio "
                             "between the systems."));
    for (unsigned mark = 0; mark < MARK_COUNT; mark++)
        if (tables->marks >> mark & 1)
            document_fact(document, (const char[]){(char)('a' + mark), '\0'},
                          mark == MARK_PROBES || mark == MARK_PAST ? STYLE_PLAIN : STYLE_WARNING, "%s",
                          mark_text(mark));
}

/* One prediction */

static void add_basis(Document *document, const Prediction *prediction)
{
    const PredictionBasis *basis = &prediction->basis;
    g_autofree char *machine =
        machine_sentence(prediction->system, basis->machine_known, prediction->model->to != NULL);
    const size_t past = basis->past_differs ? 0 : basis->past_runs;
    if (basis->probes > 0 && past > 0)
        document_print(document, STYLE_FAINT,
                       ngettext("%s Its probes and %zu earlier run were used.",
                                "%s Its probes and %zu earlier runs were used.", past),
                       machine, past);
    else if (basis->probes > 0)
        document_print(document, STYLE_FAINT, _("%s Its probes were used."), machine);
    else if (past > 0)
        document_print(document, STYLE_FAINT,
                       ngettext("%s %zu earlier run was used.", "%s %zu earlier runs were used.", past),
                       machine, past);
    else
        document_paragraph(document, STYLE_FAINT, machine);
}

void prediction_add_brief(Document *document, const Prediction *prediction, bool roomy)
{
    const UnitText p95 = seconds(prediction->percentiles_s[PERCENTILE_95]);
    if (!roomy) {
        document_print(document, STYLE_PREDICTED, _("predicted p95 %s ±%s"), p95.text,
                       typical_error(prediction).text);
        return;
    }
    document_print(document, STYLE_PREDICTED,
                   ngettext("Predicted from %zu run", "Predicted from %zu runs", prediction->from_runs),
                   prediction->from_runs);
    document_fact(document, _("median"), STYLE_PLAIN, "%s",
                  seconds(prediction->percentiles_s[PERCENTILE_50]).text);
    document_fact(document, _("p95"), STYLE_PLAIN, "%s", p95.text);
    document_print(document, STYLE_PLAIN, _("p95 is typically within %s."), typical_error(prediction).text);
    add_basis(document, prediction);
}

void prediction_add_trust(Document *document, const Prediction *prediction)
{
    const UnitText typical = typical_error(prediction);
    const double percent = prediction->score.p95_error_percent;
    const UnitText share = units_format_percent(fabs(percent));
    const UnitText time =
        seconds(fabs(prediction->percentiles_s[PERCENTILE_95] - prediction->measured_s[PERCENTILE_95]));
    if (isnan(percent))
        document_print(document, STYLE_PLAIN, _("p95 is typically within %s, which is %s here."),
                       typical.text,
                       seconds(prediction->percentiles_s[PERCENTILE_95] *
                               prediction->typical_error_percent[PERCENTILE_95] / 100)
                           .text);
    else
        document_print(document, STYLE_PLAIN,
                       percent < 0 ? _("p95 is typically within %s. Here it is %s (%s) too low.")
                                   : _("p95 is typically within %s. Here it is %s (%s) too high."),
                       typical.text, share.text, time.text);
    add_basis(document, prediction);
}

static Table *percentiles_table(const Prediction *prediction, bool whole)
{
    const bool with_baseline = whole && has_scaled_baseline(prediction);
    Table *table = table_new();
    table_column(table, (TableColumn){whole ? _("Percentile") : NULL, .kind = COLUMN_TEXT});
    table_column(table, (TableColumn){_("Predicted"), .kind = COLUMN_NUMBER});
    table_column(table, (TableColumn){_("Measured"), .kind = COLUMN_NUMBER});
    if (whole) {
        table_column(table, (TableColumn){_("90% range"), COLUMN_NUMBER, .key = "range"});
        table_column(table, (TableColumn){_("Typically within"), COLUMN_NUMBER, .optional = 1});
    }
    if (with_baseline)
        table_column(table, (TableColumn){_("One ratio"), .kind = COLUMN_NUMBER});
    for (Percentile i = 0; i < PERCENTILE_COUNT; i++) {
        table_text(table, STYLE_PLAIN, "%s", percentile_names[i]);
        table_number(table, STYLE_PREDICTED, prediction->percentiles_s[i], UNIT_SECONDS);
        add_measured_cell(table, prediction, i);
        if (whole) {
            table_range(table, STYLE_PLAIN,
                        (Interval){prediction->ranges[i].low_s, prediction->ranges[i].high_s}, UNIT_SECONDS);
            table_number(table, STYLE_PLAIN, prediction->typical_error_percent[i], UNIT_PERCENT);
        }
        if (with_baseline)
            table_number(table, STYLE_FAINT, prediction->baseline_s[i], UNIT_SECONDS);
    }
    return table;
}

static void add_model(Document *document, const Model *model)
{
    document_heading(document, _("Model"));
    document_fact(document, _("name"), STYLE_PLAIN, "%s", model->name);
    document_fact(document, _("method"), STYLE_PLAIN, "%s", model->method->name);
    document_fact(document, _("knows"), STYLE_PLAIN,
                  ngettext("%zu benchmark", "%zu benchmarks", model->benchmark_count),
                  model->benchmark_count);
}

void prediction_add_facts(Document *document, const Prediction *prediction, bool roomy)
{
    document_table(document, percentiles_table(prediction, false));
    document_heading(document, _("90% ranges"));
    for (size_t i = 0; i < PERCENTILE_COUNT; i++)
        document_fact(
            document, percentile_names[i], STYLE_PLAIN, "%s",
            units_format_range(prediction->ranges[i].low_s, prediction->ranges[i].high_s, UNIT_SECONDS).text);

    const double percent = prediction->score.baseline_p95_error_percent;
    if (has_scaled_baseline(prediction) || !isnan(percent)) {
        document_heading(document, prediction->model->to ? _("With one ratio") : _("The first runs alone"));
        document_fact(document, percentile_names[PERCENTILE_95], STYLE_PLAIN,
                      isnan(percent) ? "%s" : "%s (%s)", seconds(prediction->baseline_s[PERCENTILE_95]).text,
                      signed_error(percent).text);
    }
    if (roomy)
        add_model(document, prediction->model);
}

void prediction_add_warnings(Document *document, const Prediction *prediction)
{
    if (prediction->basis.past_differs)
        document_note(document, STYLE_WARNING, mark_text(MARK_PAST_DIFFERS));
    for (Warning warning = 0; warning < WARNING_COUNT; warning++)
        if (prediction->warnings[warning])
            document_note(document, STYLE_WARNING, prediction_warning(warning));
}

void prediction_add_similar(Document *document, const Prediction *prediction)
{
    Table *table = table_new();
    table_column(table, (TableColumn){_("Benchmark"), .kind = COLUMN_NAME});
    table_column(table, (TableColumn){_("System"), COLUMN_NAME, .optional = 2});
    table_column(table, (TableColumn){_("Distance"), .kind = COLUMN_NUMBER});
    table_column(table, (TableColumn){_("Median"), .kind = COLUMN_NUMBER});
    table_column(table, (TableColumn){_("Spread"), COLUMN_NUMBER, .optional = 1});
    for (const Similar *each = prediction->similar; each < prediction->similar + prediction->similar_count;
         each++) {
        table_text(table, STYLE_PLAIN, "%s", each->name);
        table_text(table, STYLE_FAINT, "%s", each->system);
        table_fixed(table, STYLE_PLAIN, each->distance, 2);
        table_number(table, STYLE_PLAIN, each->median_s, UNIT_SECONDS);
        table_number(table, STYLE_PLAIN, each->spread_percent, UNIT_PERCENT);
    }
    document_table(document, table);
    document_paragraph(
        document, STYLE_FAINT,
        _("The model learned from these. Distance is 0 for the same profile and about 1 for two "
          "picked at random. Spread is p5 to p95, over the median."));
}

static void add_sources(Document *document, const PredictionBasis *basis)
{
    if (basis->probes > 0) {
        document_fact(document, _("probes"), STYLE_PLAIN, "%zu", basis->probes);
        document_fact(document, _("machine"), STYLE_PLAIN,
                      basis->mood_percent < 0 ? _("these runs were %s faster than it usually makes them")
                                              : _("these runs were %s slower than it usually makes them"),
                      units_format_percent(fabs(basis->mood_percent)).text);
    }
    if (basis->past_runs > 0)
        document_fact(document, _("earlier runs"), STYLE_PLAIN,
                      ngettext("%zu in %zu campaign, with a weight of %.0f%%",
                               "%zu in %zu campaigns, with a weight of %.0f%%", basis->past_campaigns),
                      basis->past_runs, basis->past_campaigns, 100 * basis->past_weight);
}

static Table *ks_table(const Prediction *prediction)
{
    const PredictionScore *score = &prediction->score;
    const char *const titles[] = {_("KS"), _("Expected"), _("Found"), _("Baseline")};
    const double rows[][3] = {
        {prediction->expected_ks, score->ks, score->baseline_ks},
        {prediction->expected_ks_seconds, score->ks_seconds, score->baseline_ks_seconds}};
    Table *table = table_new();
    for (size_t i = 0; i < G_N_ELEMENTS(titles); i++)
        table_column(table, (TableColumn){titles[i], .kind = i ? COLUMN_NUMBER : COLUMN_TEXT});
    for (size_t row = 0; row < G_N_ELEMENTS(rows); row++) {
        table_text(table, STYLE_PLAIN, "%s", row ? _("in seconds") : _("of the shape"));
        for (size_t i = 0; i < G_N_ELEMENTS(rows[row]); i++)
            table_fixed(table, STYLE_PLAIN, rows[row][i], 2);
    }
    return table;
}

Document *prediction_details(const Prediction *prediction)
{
    Document *document = document_new();
    prediction_add_trust(document, prediction);
    prediction_add_warnings(document, prediction);
    document_table(document, percentiles_table(prediction, true));
    document_table(document, ks_table(prediction));
    document_paragraph(
        document, STYLE_FAINT,
        _("KS is the largest gap between two ECDFs, from 0 to 1. For the shape, each distribution is divided "
          "by "
          "its mean. Typical and expected errors come from benchmarks that were held out of training. The "
          "baseline is the runs that were predicted from; for another system, times one ratio."));
    add_model(document, prediction->model);
    add_sources(document, &prediction->basis);
    return document;
}

void prediction_add_outlook(Document *document, const StabilityChance *chance, size_t runs, bool with_basis)
{
    g_autofree char *basis = stability_chance_basis(chance);
    const UnitText percent = units_format_percent(100 * chance->chance);
    if (with_basis)
        document_print(document, STYLE_PREDICTED, _("%s chance of being unstable after %zu runs. %s"),
                       percent.text, runs, basis);
    else
        document_print(document, STYLE_PREDICTED,
                       _("Predicted from %d runs: %s chance of being unstable after %zu runs."), EARLY_RUNS,
                       percent.text, runs);
}
