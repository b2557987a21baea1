#include "view/training.h"

#include "base/error.h"
#include "base/text.h"
#include "base/units.h"

Document *training_document(const Model *model, double error_percent)
{
    Document *document = document_new();
    const char *method = model->method->name;
    const size_t count = model->benchmark_count;
    if (model->to)
        document_print(document, STYLE_PLAIN,
                       _("Trained %s on %zu benchmarks, to predict for %s from runs on %s."), method, count,
                       model->to, model->from);
    else if (model->from)
        document_print(document, STYLE_PLAIN, _("Trained %s on %zu benchmarks from %s."), method, count,
                       model->from);
    else
        document_print(document, STYLE_PLAIN, _("Trained %s on %zu benchmarks from several systems."), method,
                       count);
    const UnitText error = units_format_percent(error_percent);
    if (model->to)
        document_print(document, STYLE_PLAIN, _("p95 is typically within %s."), error.text);
    else
        document_print(document, STYLE_PLAIN, _("From %d runs, p95 is typically within %s."),
                       MODEL_USUAL_RUNS, error.text);
    document_print(document, STYLE_PLAIN,
                   _("The model is in %s: give that to \"varscope predict --model\". \"varscope "
                     "study distribution\" scores the method beside others."),
                   model->name);
    return document;
}

static void add_score(Table *table, const char *label, const CalibrationScore *score)
{
    table_text(table, STYLE_PLAIN, "%s", label);
    for (size_t i = 0; i < PERCENTILE_COUNT; i++)
        table_number(table, STYLE_PLAIN, score->typical_error_percent[i], UNIT_PERCENT);
    table_number(table, STYLE_PLAIN, 100 * calibration_ks(score), UNIT_PERCENT);
}

static void add_calibration(Document *document, const Calibration *calibration)
{
    g_autofree char *outcome = calibration_describe(calibration);
    document_paragraph(document, STYLE_PLAIN, outcome);
    Table *table = table_new();
    table_column(table, (TableColumn){_("Typical error"), .kind = COLUMN_NAME});
    for (size_t i = 0; i < PERCENTILE_COUNT; i++)
        table_column(table, (TableColumn){percentile_names[i], .kind = COLUMN_NUMBER});
    table_column(table, (TableColumn){_("Largest gap"), .kind = COLUMN_NUMBER});
    if (calibration->to) {
        add_score(table, _("this pair's model"), &calibration->calibrated);
        add_score(table, _(method_scaled.summary), &calibration->scaled);
        add_score(table, _(method_typical.summary), &calibration->typical);
        add_score(table, _(method_source.summary), &calibration->unchanged);
    } else {
        add_score(table, _("this system's model"), &calibration->calibrated);
        add_score(table, _("the default"), &calibration->by_default);
        add_score(table, _(method_normal.summary), &calibration->normal_fit);
    }
    document_table(document, table);
    document_print(document, STYLE_FAINT,
                   _("From %zu benchmarks of about %zu runs, each held out of training. The largest gap is "
                     "between the predicted and the measured share of runs below any one time."),
                   calibration->benchmark_count, calibration->typical_runs);
    g_autofree char *quoted = calibration->to ? text_quote_word(calibration->to) : NULL;
    if (quoted)
        document_print(document, STYLE_PLAIN,
                       _("\"varscope predict --to %s\" and screen 4 use this pair's model."), quoted);
}

Document *calibrations_document(const GPtrArray *calibrations)
{
    Document *document = document_new();
    for (guint i = 0; i < calibrations->len; i++) {
        document_gap(document);
        add_calibration(document, calibrations->pdata[i]);
    }
    return document;
}

static Table *held_out_table(const StabilityModel *model)
{
    Table *table = table_new();
    const char *const titles[] = {_("Knows"), _("Threshold"), "AUC", "MCC", "ECE", "Brier", _("Base rate's")};
    for (size_t i = 0; i < G_N_ELEMENTS(titles); i++)
        table_column(table, (TableColumn){titles[i], .kind = i == 0 ? COLUMN_TEXT : COLUMN_NUMBER});
    for (StabilityLevel level = 0; level < LEVEL_COUNT; level++)
        for (size_t threshold = 0; threshold < THRESHOLD_COUNT && stability_model_has_level(model, level);
             threshold++) {
            const HeldOutScore *score = &model->scores[level][threshold];
            const double figures[] = {score->auc, score->mcc, score->ece, score->brier, score->base_brier};
            table_text(table, STYLE_PLAIN, "%s", threshold ? "" : stability_level_label(level));
            table_text(table, STYLE_PLAIN, "%g%%", threshold_percents[threshold]);
            for (size_t i = 0; i < G_N_ELEMENTS(figures); i++)
                table_fixed(table, STYLE_PLAIN, figures[i], 3);
        }
    return table;
}

Document *stability_model_document(const StabilityModel *model)
{
    Document *document = document_new();
    document_print(
        document, STYLE_PLAIN,
        ngettext("Trained on %zu benchmarks of %zu project, to predict %s after %zu iterations. The scores "
                 "are from random folds, and say nothing of other projects:",
                 "Trained on %zu benchmarks of %zu projects, to predict %s after %zu iterations. The scores "
                 "are from projects that were held out:",
                 model->project_count),
        model->benchmark_count, model->project_count, measure_names[model->measure], model->iterations);
    document_table(document, held_out_table(model));

    const ChosenClassifier *chosen = model->chosen;
    if (chosen && isnan(chosen->auc))
        document_print(
            document, STYLE_PLAIN,
            _("A scan takes its risks from %s instead, which had too little data for a held-out score."),
            chosen->classifier->name);
    else if (chosen)
        document_print(document, STYLE_PLAIN,
                       _("A scan takes its risks from %s instead. On held-out "
                         "projects at %g%%, its AUC is %.3f and its MCC %.3f."),
                       chosen->classifier->name, chosen->scored_percent, chosen->auc, chosen->mcc);
    if (!model->early)
        document_paragraph(document, STYLE_PLAIN,
                           _("It cannot predict from first runs: that needs more than five iterations and, "
                             "for a CSV file, --runs."));
    if (model->source) {
        document_print(document, STYLE_PLAIN,
                       _("The model is in %s: give that to \"varscope scan --model\"."), model->name);
        return document;
    }
    document_print(document, STYLE_PLAIN,
                   _("The model is in %s. It learned from no source features, so it is "
                     "of no use to \"varscope scan\"."),
                   model->name);
    document_paragraph(document, STYLE_PLAIN,
                       _("For campaigns and reports to use such a model, run \"varscope study "
                         "stability --split random --models first_runs --make-default first_runs\"."));
    return document;
}
