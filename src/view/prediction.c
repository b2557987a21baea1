#include "view/prediction.h"

#include "base/error.h"
#include "base/units.h"

static const char *const percentile_labels[PERCENTILE_COUNT] = {N_("median"), N_("p95"), N_("p99")};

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

/* Many predictions */

static Table *start_table(Document *document, const Campaign *campaign, const Prediction *first)
{
    const Model *model = first->model;
    if (model->to)
        document_print(document, STYLE_STRONG,
                       _("%s: predicted for %s from runs on %s (model %s, method %s)"), campaign->name,
                       model->to, first->system, model->name, model->method->name);
    else
        document_print(document, STYLE_STRONG, _("%s: predicted for %s (model %s, method %s)"),
                       campaign->name, first->system, model->name, model->method->name);
    Table *table = table_new();
    table_column(table, (TableColumn){_("Benchmark"), .kind = COLUMN_NAME});
    table_column(table, (TableColumn){_("Runs"), .kind = COLUMN_NUMBER});
    for (size_t i = 0; i < PERCENTILE_COUNT; i++)
        table_column(table, (TableColumn){percentile_names[i], .kind = COLUMN_NUMBER});
    table_column(table, (TableColumn){_("KS"), .kind = COLUMN_TEXT});
    table_column(table, (TableColumn){_("Shape"), COLUMN_GRAPHIC, .optional = 1, .width = 12, .widest = 12});
    document_table(document, table);
    return table;
}

/* Two rows: the prediction, then its ranges. Warnings are marked by letters, which the notes explain. */
static void add_rows(Table *table, const Prediction *prediction, PredictionNotes *notes)
{
    char marks[WARNING_COUNT + 1] = "";
    for (Warning warning = 0; warning < WARNING_COUNT; warning++)
        if (prediction->warnings[warning]) {
            marks[strlen(marks)] = (char)('a' + warning);
            notes->warned[warning] = true;
        }
    table_text(table, STYLE_PLAIN, "%s", prediction->benchmark);
    table_count(table, STYLE_PLAIN, prediction->from_runs);
    for (size_t i = 0; i < PERCENTILE_COUNT; i++)
        table_number(table, STYLE_PREDICTED, prediction->percentiles_s[i], UNIT_SECONDS);
    table_text(table, STYLE_PLAIN, "%.2f %s", prediction->expected_ks, marks);
    g_autoptr(SortedSample) quantiles = sample_sort(prediction->distribution.quantiles_s, QUANTILE_COUNT);
    const Sparkline shape =
        prediction->warnings[WARNING_CONSTANT_TIMES] ? (Sparkline){0} : sparkline_of(quantiles);
    table_sparkline(table, STYLE_PREDICTED, &shape);

    table_text(table, STYLE_FAINT, _("  like %s"),
               prediction->similar_count ? prediction->similar[0].name : "–");
    table_text(table, STYLE_FAINT, "%s", "");
    for (const Range *range = prediction->ranges; range < prediction->ranges + PERCENTILE_COUNT; range++)
        table_range(table, STYLE_FAINT, (Interval){range->low_s, range->high_s}, UNIT_SECONDS);
    if (prediction_is_scored(prediction))
        table_text(table, STYLE_PLAIN, "(%.2f)", prediction->score.ks);
    notes->scored |= prediction_is_scored(prediction);
    table_end_row(table);
}

void predictions_add_tables(Document *document, const Campaign *campaign, const GPtrArray *predictions,
                            PredictionNotes *notes)
{
    Table *table = NULL;
    const char *system = NULL;
    for (guint i = 0; i < predictions->len; i++) {
        const Prediction *prediction = predictions->pdata[i];
        if (g_strcmp0(system, prediction->system) != 0)
            table = start_table(document, campaign, prediction);
        system = prediction->system;
        add_rows(table, prediction, notes);
    }
}

void predictions_add_notes(Document *document, const PredictionNotes *notes)
{
    document_paragraph(
        document, STYLE_FAINT,
        _("These are predictions, not measurements. Below each percentile is its 90% range, and "
          "below each name the most similar benchmark that the model knows. KS is the error to "
          "expect in the shape, from 0 (none) to 1, as found on held-out benchmarks."));
    if (notes->scored)
        document_paragraph(document, STYLE_FAINT, _("In brackets is the KS against all the measured runs."));
    for (Warning warning = 0; warning < WARNING_COUNT; warning++)
        if (notes->warned[warning])
            document_fact(document, (const char[]){(char)('a' + warning), '\0'}, STYLE_WARNING, "%s",
                          prediction_warning(warning));
}

/* One prediction */

static void add_error(Document *document, const char *label, Style style, double found, double expected)
{
    if (isnan(found))
        document_fact(document, label, style, _("expected %.2f"), expected);
    else
        document_fact(document, label, style, _("%.2f, expected %.2f"), found, expected);
}

void prediction_add_brief(Document *document, const Prediction *prediction, bool roomy)
{
    if (roomy)
        document_paragraph(document, STYLE_PREDICTED, _("Prediction"));
    for (Percentile i = PERCENTILE_50; roomy && i <= PERCENTILE_95; i++)
        document_fact(document, _(percentile_labels[i]), STYLE_PLAIN, "%s",
                      units_format(prediction->percentiles_s[i], UNIT_SECONDS).text);
    add_error(document, _("KS"), STYLE_PREDICTED, prediction->score.ks, prediction->expected_ks);
}

static void add_percentiles(Document *document, const Prediction *prediction, const Summary *own, bool roomy)
{
    document_paragraph(document, STYLE_PREDICTED,
                       roomy ? _("Predicted, with 90% ranges") : _("Predicted (90% ranges)"));
    for (size_t i = 0; i < PERCENTILE_COUNT; i++) {
        const Range range = prediction->ranges[i];
        if (roomy)
            document_fact(document, _(percentile_labels[i]), STYLE_STRONG, "%s",
                          units_format(prediction->percentiles_s[i], UNIT_SECONDS).text);
        document_fact(document, roomy ? "" : _(percentile_labels[i]), STYLE_PLAIN, "%s",
                      units_format_range(range.low_s, range.high_s, UNIT_SECONDS).text);
    }
    document_gap(document);
    const Summary *summary = prediction->on_target ? prediction->on_target : own;
    if (prediction->model->to)
        document_print(document, STYLE_MEASURED, _("Measured on %s"),
                       prediction->on_target ? prediction->model->to : prediction->system);
    else
        document_print(document, STYLE_MEASURED,
                       ngettext("Measured in %zu run", "Measured in %zu runs", summary->n), summary->n);
    const double measured[PERCENTILE_COUNT] = {summary->median, summary->p95, summary->p99};
    for (size_t i = 0; i < PERCENTILE_COUNT; i++) {
        const bool bound = summary_hides_quantile(summary, distribution_level(percentile_indexes[i]));
        document_fact(document, _(percentile_labels[i]), STYLE_PLAIN, "%s%s", bound ? "> " : "",
                      units_format(measured[i], UNIT_SECONDS).text);
    }
}

void prediction_add_facts(Document *document, const Prediction *prediction, const Summary *own, bool roomy)
{
    const PredictionScore *score = &prediction->score;
    add_percentiles(document, prediction, own, roomy);
    document_heading(document, _("Error (KS)"));
    document_fact(document, _("expected"), STYLE_PLAIN, "%.2f", prediction->expected_ks);
    if (prediction_is_scored(prediction)) {
        document_fact(document, _("found"), STYLE_STRONG, "%.2f", score->ks);
        document_fact(document, _("baseline"), STYLE_PLAIN, roomy ? _("%.2f, the runs as they are") : "%.2f",
                      score->baseline_ks);
    }
    if (!roomy)
        return;
    add_error(document, _("in seconds"), STYLE_PLAIN, score->ks_seconds, prediction->expected_ks_seconds);
    const Model *model = prediction->model;
    document_heading(document, _("Model"));
    document_fact(document, _("name"), STYLE_PLAIN, "%s", model->name);
    document_fact(document, _("method"), STYLE_PLAIN, "%s", model->method->name);
    document_fact(document, _("knows"), STYLE_PLAIN,
                  ngettext("%zu benchmark", "%zu benchmarks", model->benchmark_count),
                  model->benchmark_count);
}

void prediction_add_warnings(Document *document, const Prediction *prediction)
{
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

Document *prediction_details(const Prediction *prediction, const Summary *own)
{
    Document *document = document_new();
    prediction_add_warnings(document, prediction);
    document_gap(document);
    prediction_add_facts(document, prediction, own, true);
    document_gap(document);
    document_paragraph(
        document, STYLE_FAINT,
        _("KS is the error in the shape: each distribution is divided by its mean. In seconds, a wrong "
          "mean counts too. The expected error comes from benchmarks that were held out of training."));
    return document;
}

/* Figures */

PredictionPlots *prediction_plots_new(Prediction *prediction)
{
    PredictionPlots *plots = g_new(PredictionPlots, 1);
    plots->prediction = prediction;
    plots->quantiles = sample_sort(prediction->distribution.quantiles_s, QUANTILE_COUNT);
    plots->shape = shape_new(plots->quantiles);
    plots->target_shape = prediction->on_target ? shape_new(prediction->on_target->sample) : NULL;
    return plots;
}

void prediction_plots_free(PredictionPlots *plots)
{
    g_clear_pointer(&plots->target_shape, shape_free);
    shape_free(plots->shape);
    g_free(plots->quantiles);
    prediction_free(plots->prediction);
    g_free(plots);
}

Figure *figure_prediction(const PredictionPlots *plots, DistributionPlot own, bool cumulative)
{
    const Prediction *prediction = plots->prediction;
    const char *target = prediction->model->to;
    const Shape *shape = plots->target_shape ? plots->target_shape : own.curves[0].shape;
    const size_t runs = shape->sample->count, from = prediction->from_runs;
    g_autofree char *measured =
        target ? g_strdup_printf(ngettext("measured on %s (%zu run)", "measured on %s (%zu runs)", runs),
                                 plots->target_shape ? target : prediction->system, runs)
               : g_strdup_printf(ngettext("measured (%zu run)", "measured (%zu runs)", runs), runs);
    g_autofree char *predicted =
        target ? g_strdup_printf(_("predicted for %s"), target)
               : g_strdup_printf(
                     ngettext("predicted from the first %zu", "predicted from the first %zu", from), from);
    own.curves[0] = (Curve){shape, PEN_MEASURED, measured};
    own.curves[1] = (Curve){plots->shape, PEN_PREDICTED, predicted};
    /* Around a constant, a curve would show the model and nothing of this benchmark. */
    const bool constant = prediction->warnings[WARNING_CONSTANT_TIMES] && !target;
    own.count = constant ? 1 : 2;
    Figure *figure = cumulative ? figure_cumulatives(&own) : figure_densities(&own);
    if (cumulative && !constant && prediction_is_scored(prediction)) {
        const Gap gap = prediction->score.gap;
        g_autofree char *label = g_strdup_printf(_("KS in seconds %.2f"), gap.ks);
        layer_add_item(figure_layer(figure, LAYER_MARKS, (Pen){STYLE_WARNING, STROKE_SOLID}, NULL),
                       (FigureItem){.x = gap.at,
                                    .low = 100 * fmin(gap.measured, gap.predicted),
                                    .high = 100 * fmax(gap.measured, gap.predicted),
                                    .label = label});
    }
    return figure;
}

Figure *figure_prediction_trail(const Prediction *prediction)
{
    if (prediction->trail->len == 0)
        return NULL;
    Figure *figure = figure_new(_("KS as runs arrive"));
    figure_level(figure, prediction->expected_ks, STYLE_WARNING, _("expected"));
    FigureLayer *baseline =
        figure_layer(figure, LAYER_LINE, (Pen){STYLE_FAINT, STROKE_DOTTED}, _("baseline"));
    FigureLayer *own =
        figure_layer(figure, LAYER_LINE, (Pen){STYLE_PREDICTED, STROKE_SOLID}, _("prediction"));
    double highest = fmax(0.1, prediction->expected_ks * 1.15);
    for (guint i = 0; i < prediction->trail->len; i++) {
        const PredictionScore *score = &g_array_index(prediction->trail, PredictionScore, i);
        layer_add(own, (double)score->runs, score->ks);
        layer_add(baseline, (double)score->runs, score->baseline_ks);
        highest = fmax(highest, fmax(score->ks, score->baseline_ks));
    }
    figure_set_x(figure, NULL, runs_axis(prediction->score.runs));
    figure_set_y(figure, _("KS"), (Axis){0, fmin(1, axis_round_up(highest)), .unit = ""});
    return figure;
}

static Table *percentiles_table(const Prediction *prediction, const Summary *own)
{
    const Summary *measured = prediction->model->to ? prediction->on_target : own;
    Table *table = table_new();
    table_column(table, (TableColumn){_("Percentile"), .kind = COLUMN_TEXT});
    table_column(table, (TableColumn){_("Predicted"), .kind = COLUMN_NUMBER});
    table_column(table, (TableColumn){_("90% range"), COLUMN_NUMBER, .key = "range"});
    table_column(table, (TableColumn){_("Measured"), .kind = COLUMN_NUMBER});
    const double values_s[PERCENTILE_COUNT] = {
        measured ? measured->median : NAN, measured ? measured->p95 : NAN, measured ? measured->p99 : NAN};
    for (size_t i = 0; i < PERCENTILE_COUNT; i++) {
        table_text(table, STYLE_PLAIN, "%s", percentile_names[i]);
        table_number(table, STYLE_PREDICTED, prediction->percentiles_s[i], UNIT_SECONDS);
        table_range(table, STYLE_PLAIN, (Interval){prediction->ranges[i].low_s, prediction->ranges[i].high_s},
                    UNIT_SECONDS);
        table_number(table, STYLE_PLAIN, values_s[i], UNIT_SECONDS);
    }
    return table;
}

void prediction_add_report(Document *document, const PredictionPlots *plots, const ResultPlots *own, bool log)
{
    const Prediction *prediction = plots->prediction;
    g_autofree char *title =
        g_strdup_printf(_("%s on %s, predicted"), prediction->benchmark,
                        prediction->model->to ? prediction->model->to : prediction->system);
    Document *section = document_section(document, title, NULL);
    DistributionPlot measured = result_distribution(own, NULL);
    measured.log = log;
    document_figure(section, figure_prediction(plots, measured, false));
    document_figure(section, figure_prediction(plots, measured, true));
    document_figure(section, figure_prediction_trail(prediction));
    document_table(section, percentiles_table(prediction, own->result->summary));
    document_append(document_folded(section, _("Details")),
                    prediction_details(prediction, own->result->summary));
    g_autofree char *similar = g_strdup_printf(_("Known benchmarks like %s"), prediction->benchmark);
    prediction_add_similar(document_folded(section, similar), prediction);
}
