#include "view/training.h"

#include "base/error.h"
#include "base/text.h"

Document *training_document(const Model *model)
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
    document_print(document, STYLE_PLAIN,
                   _("The model is in %s: give that to \"varscope predict --model\". \"varscope "
                     "study distribution\" scores the method beside others."),
                   model->name);
    return document;
}

static void add_score(Table *table, const char *label, CalibrationScore score)
{
    table_text(table, STYLE_PLAIN, "%s", label);
    table_fixed(table, STYLE_PLAIN, score.ks, 3);
    table_fixed(table, STYLE_PLAIN, score.ks_seconds, 3);
}

static void add_calibration(Document *document, const Calibration *calibration)
{
    Table *table = table_new();
    table_column(table, (TableColumn){_("Model"), .kind = COLUMN_NAME});
    table_column(table, (TableColumn){_("KS"), .kind = COLUMN_NUMBER});
    table_column(table, (TableColumn){_("In seconds"), .kind = COLUMN_NUMBER});
    if (!calibration->to) {
        document_print(document, STYLE_PLAIN,
                       _("Calibration of %s: %zu benchmarks of about %zu runs. The error of a "
                         "prediction from %zu runs in a row, from 0 (none) to 1:"),
                       calibration->system, calibration->benchmark_count, calibration->typical_runs,
                       calibration->from_runs);
        add_score(table, _("this system's, on held-out benchmarks"), calibration->calibrated);
        add_score(table, _("the default"), calibration->by_default);
        add_score(table, _(method_normal.summary), calibration->normal_fit);
        document_table(document, table);
        document_paragraph(document, STYLE_PLAIN, calibration_decision(calibration));
        return;
    }
    document_print(document, STYLE_PLAIN,
                   _("From %s to %s: %zu benchmarks. The error of a prediction for the "
                     "second system from all the runs on the first:"),
                   calibration->system, calibration->to, calibration->benchmark_count);
    add_score(table, _("this pair's, on held-out benchmarks"), calibration->calibrated);
    add_score(table, _(method_source.summary), calibration->unchanged);
    add_score(table, _(method_typical.summary), calibration->typical);
    document_table(document, table);
    g_autofree char *quoted = text_quote_word(calibration->to);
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
