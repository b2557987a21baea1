/* The figures of Laaber, Basmaci and Salza, and their table 3, as far as a study of stability has what they
 * need. */
#include "base/error.h"
#include "base/random.h"
#include "study/importance.h"
#include "study/tests.h"
#include "view/study.h"

#include <math.h>

enum { BEST_MODELS = 5, CURVED_LEADERBOARDS = 2, FEATURES_IN_A_PANEL = 30 };

static const char *const score_titles[SCORE_COUNT] = {"AUC", "MCC", N_("precision"), N_("recall"), "F1"};

static const StudyResult *result_at(const GPtrArray *results, size_t index)
{
    return results->pdata[index];
}

static int by_setting(const void *a, const void *b)
{
    const StabilitySetting *first = (*(const StudyResult *const *)a)->of.setting,
                           *second = (*(const StudyResult *const *)b)->of.setting;
    if (first->iterations != second->iterations)
        return first->iterations < second->iterations ? -1 : 1;
    return (first->rule.threshold_percent > second->rule.threshold_percent) -
           (first->rule.threshold_percent < second->rule.threshold_percent);
}

static Figure *iterations_figure(const char *model, size_t iterations)
{
    g_autofree char *count =
        g_strdup_printf(ngettext("%zu iteration", "%zu iterations", iterations), iterations);
    g_autofree char *title = model ? g_strjoin(", ", model, count, NULL) : g_strdup(count);
    return figure_new(title);
}

/* `columns` has an array for each number of iterations, with a result for each threshold. */
static void write_balance(Document *document, const GPtrArray *columns, const char *measure)
{
    study_chapter(document, _("Class balance"), measure, _("As Fig. 5 of Laaber et al."));
    Table *table = table_new();
    const char *const titles[] = {_("Iterations"), _("Threshold"), _("Stable"), _("Unstable"), _("Share")};
    for (size_t i = 0; i < G_N_ELEMENTS(titles); i++)
        table_column(table, (TableColumn){titles[i], .kind = COLUMN_NUMBER});
    double most = 0;
    for (size_t i = 0; i < columns->len; i++)
        most = fmax(most, (double)result_at(columns->pdata[i], 0)->of.setting->count);
    for (size_t i = 0; i < columns->len; i++) {
        const GPtrArray *column = columns->pdata[i];
        Figure *figure = iterations_figure(NULL, result_at(column, 0)->of.setting->iterations);
        figure_set_x(figure, _("benchmarks"), (Axis){0, axis_round_up(most), .whole = true});
        figure_set_y(figure, _("threshold"), (Axis){0});
        FigureLayer *unstable =
            figure_layer(figure, LAYER_BARS, (Pen){STYLE_WARNING, STROKE_SOLID}, _("unstable"));
        FigureLayer *all = figure_layer(figure, LAYER_BARS, (Pen){STYLE_BARS, STROKE_SOLID}, _("stable"));
        for (size_t j = 0; j < column->len; j++) {
            const StabilitySetting *setting = result_at(column, j)->of.setting;
            const double share = 100 * (double)setting->unstable_count / (double)setting->count;
            g_autofree char *threshold = facet_text(result_at(column, j), FACET_THRESHOLD);
            g_autofree char *label = g_strdup_printf("%zu (%.0f%%)", setting->unstable_count, share);
            const double row = figure_category(&figure->y, threshold);
            layer_add_item(unstable,
                           (FigureItem){(double)setting->unstable_count, row, NAN, NAN, .label = label});
            layer_add(all, (double)setting->count, row);
            table_count(table, STYLE_PLAIN, setting->iterations);
            table_add(table, (TableCell){CELL_NUMBER, .text = threshold, .unit = UNIT_PERCENT,
                                         .value = setting->rule.threshold_percent});
            table_count(table, STYLE_PLAIN, setting->count - setting->unstable_count);
            table_count(table, STYLE_PLAIN, setting->unstable_count);
            table_number(table, STYLE_PLAIN, share, UNIT_PERCENT);
        }
        document_figure(document, figure);
    }
    document_table(document, table);
}

/* The first panel has each benchmark once, at the most iterations that it reached; the second has all that
 * reached each number. */
static void write_variability(Document *document, const GPtrArray *columns, const char *measure)
{
    study_chapter(document, _("Variability against iterations"), measure,
                  _("A box holds half of the benchmarks, and its whiskers 90%. Values off the scale, such as "
                    "0, stand at its edge. As Fig. 6 of Laaber et al."));
    const Axis scale = {0.01, 1000, .log = true, .unit = UNIT_PERCENT};
    Figure *scatter = figure_new(_("At each benchmark's most iterations")),
           *boxes = figure_new(_("After each number of iterations"));
    figure_set_x(scatter, _("iterations"), (Axis){0});
    figure_set_y(scatter, measure, scale);
    figure_set_x(boxes, _("iterations"), (Axis){0});
    figure_set_y(boxes, measure, scale);
    FigureLayer *points = figure_layer(scatter, LAYER_POINTS, PEN_MEASURED, NULL),
                *box = figure_layer(boxes, LAYER_BOXES, PEN_MEASURED, NULL);
    for (size_t i = 0; i < columns->len; i++) {
        figure_category(&scatter->x, result_at(columns->pdata[i], 0)->facets.of[FACET_ITERATIONS]);
        figure_category(&boxes->x, result_at(columns->pdata[i], 0)->facets.of[FACET_ITERATIONS]);
    }
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Random random = random_stream(1, 0); /* spreads the points of a column */
    for (size_t i = columns->len; i-- > 0;) {
        const StabilitySetting *setting = result_at(columns->pdata[i], 0)->of.setting;
        g_autofree double *values = g_new(double, setting->count);
        for (size_t j = 0; j < setting->count; j++) {
            const StabilityRow *row = setting->rows[j];
            values[j] = CLAMP(row->percent[setting->rule.measure], scale.low, scale.high);
            if (g_hash_table_add(seen, g_strjoin("\n", row->project, row->name, NULL)))
                layer_add(points, (double)i + 0.8 * (random_uniform(&random) - 0.5), values[j]);
        }
        g_autoptr(SortedSample) sample = sample_sort(values, setting->count);
        layer_add_item(
            box, (FigureItem){(double)i, sample_quantile(sample, 0.5), sample_quantile(sample, 0.05),
                              sample_quantile(sample, 0.95),
                              .quartiles = {sample_quantile(sample, 0.25), sample_quantile(sample, 0.75)}});
    }
    document_figure(document, scatter);
    document_figure(document, boxes);
}

static void write_data(Document *document, const Findings *findings)
{
    g_autoptr(GPtrArray) settings = results_group(findings->results, FACETS_OF_MODEL | FACET(SPLIT));
    g_autoptr(GPtrArray) firsts = g_ptr_array_new();
    for (size_t i = 0; i < settings->len; i++)
        g_ptr_array_add(firsts, ((const GPtrArray *)settings->pdata[i])->pdata[0]);
    g_autoptr(GPtrArray) measures = results_group(firsts, ~FACET(MEASURE));
    for (size_t i = 0; i < measures->len; i++) {
        g_ptr_array_sort(measures->pdata[i], by_setting);
        g_autoptr(GPtrArray) columns = results_group(measures->pdata[i], ~FACET(ITERATIONS));
        const char *measure = result_at(measures->pdata[i], 0)->facets.of[FACET_MEASURE];
        write_balance(document, columns, measure);
        if (columns->len > 1)
            write_variability(document, columns, measure);
    }
}

/* For the results of one measure and split: a row of panels for each model, in its first preprocessing. */
static void write_scores(Document *document, const GPtrArray *results, const char *setting)
{
    g_autoptr(GPtrArray) thresholds = results_values(results, FACET_THRESHOLD),
                         iterations = results_values(results, FACET_ITERATIONS);
    if (thresholds->len < 2)
        return;
    study_chapter(document, _("Scores by threshold and iterations"), setting,
                  _("As Fig. 7 of Laaber et al."));
    g_autoptr(GPtrArray) models =
        results_group(results, FACET(PREPROCESS) | FACET(THRESHOLD) | FACET(ITERATIONS));
    for (size_t i = 0; i < models->len; i++) {
        g_autoptr(GPtrArray) grids = results_group(models->pdata[i], FACET(THRESHOLD) | FACET(ITERATIONS));
        g_ptr_array_sort(grids->pdata[0], by_setting);
        g_autoptr(GPtrArray) panels = results_group(grids->pdata[0], FACET(THRESHOLD));
        for (size_t j = 0; j < panels->len && !result_at(models->pdata[i], 0)->baseline; j++) {
            const GPtrArray *panel = panels->pdata[j];
            if (panel->len < 2)
                continue;
            Figure *figure =
                iterations_figure(result_at(panel, 0)->name, result_at(panel, 0)->of.setting->iterations);
            figure->abreast = iterations->len > 1 ? iterations->len : 0;
            figure_set_x(figure, _("threshold"), (Axis){0});
            figure_set_y(figure, NULL, (Axis){-0.1, 1, .unit = ""});
            for (Score score = 0; score < SCORE_COUNT; score++) {
                FigureLayer *line = figure_layer(figure, LAYER_LINE, pen_of_series(score),
                                                 j == 0 ? _(score_titles[score]) : NULL);
                for (size_t k = 0; k < panel->len; k++) {
                    g_autofree char *threshold = facet_text(result_at(panel, k), FACET_THRESHOLD);
                    layer_add(line, figure_category(&figure->x, threshold),
                              result_at(panel, k)->scores[score]);
                }
            }
            document_figure(document, figure);
        }
    }
}

static void write_gains(Document *document, const Findings *findings, const GPtrArray *results,
                        const char *subject, const char *source)
{
    g_autoptr(Document) panels = document_new();
    g_autoptr(Table) table = table_new();
    table_column(table, (TableColumn){_("Score"), .kind = COLUMN_TEXT});
    table_column(table, (TableColumn){_("Preprocessing"), .kind = COLUMN_TEXT});
    table_column(table, (TableColumn){_("Median gain"), .kind = COLUMN_NUMBER});
    table_column(table, (TableColumn){_("Mean gain"), .kind = COLUMN_NUMBER});
    table_column(table, (TableColumn){_("Folds"), .kind = COLUMN_NUMBER});
    double reach = 0.05;
    for (Score score = 0; score < SCORE_COUNT; score++) {
        Figure *figure = figure_new(_(score_titles[score]));
        figure_mark(figure, 0, STYLE_FAINT, NULL);
        FigureLayer *boxes = figure_layer(figure, LAYER_BOXES, PEN_MEASURED, NULL);
        for (const char *const *steps = preprocess_names + 1; *steps; steps++) {
            g_autoptr(SortedSample) gains = stability_gains(findings, results, *steps, score);
            if (gains->count == 0)
                continue;
            layer_add_box(boxes, figure_category(&figure->y, *steps), gains);
            reach = fmax(reach, fmax(-sample_quantile(gains, 0.05), sample_quantile(gains, 0.95)));
            table_text(table, STYLE_PLAIN, "%s", _(score_titles[score]));
            table_text(table, STYLE_PLAIN, "%s", *steps);
            table_fixed(table, STYLE_STRONG, sample_quantile(gains, 0.5), 3);
            table_fixed(table, STYLE_PLAIN, sample_mean(gains), 3);
            table_count(table, STYLE_PLAIN, gains->count);
        }
        document_figure(panels, figure);
    }
    if (table_row_count(table) == 0)
        return;
    for (size_t i = 0; i < panels->blocks->len; i++)
        figure_set_x(document_block(panels, i)->figure, _("gain over no preprocessing"),
                     (Axis){-axis_round_up(reach), axis_round_up(reach), .unit = ""});
    study_chapter(document, _("Gain from preprocessing"), subject, source);
    document_paragraph(document, STYLE_FAINT,
                       _("Each value is the difference in one fold of one model and setting. A box holds "
                         "half of them, and its whiskers 90%."));
    document_append(document, g_steal_pointer(&panels));
    document_table(document, g_steal_pointer(&table));
}

static void write_preprocessing(Document *document, const Findings *findings, const GPtrArray *results,
                                const char *setting)
{
    g_autoptr(GPtrArray) forests = g_ptr_array_new();
    for (size_t i = 0; i < results->len; i++)
        if (result_at(results, i)->of.candidate->classifier == &classifier_rf)
            g_ptr_array_add(forests, results->pdata[i]);
    g_autofree char *all = g_strjoin(", ", _("all models"), setting, NULL),
                    *forest = g_strjoin(", ", classifier_rf.name, setting, NULL);
    write_gains(document, findings, results, all, _("As Fig. 8 of Laaber et al."));
    write_gains(document, findings, forests, forest, _("As Fig. 9 of Laaber et al."));
}

static int by_mcc(const void *a, const void *b)
{
    const double first = (*(const StudyResult *const *)a)->scores[SCORE_MCC],
                 second = (*(const StudyResult *const *)b)->scores[SCORE_MCC];
    return (first < second) - (first > second);
}

/* For the results of one split. */
static void write_best(Document *document, const GPtrArray *results)
{
    g_autofree char *split = facet_text(result_at(results, 0), FACET_SPLIT);
    study_chapter(document, _("The best models for each measure"), split,
                  _("By MCC. The best of many is a little flattered by luck. As Table 3 of Laaber et al."));
    static const Facet facets[] = {FACET_MEASURE, FACET_MODEL, FACET_THRESHOLD, FACET_ITERATIONS,
                                   FACET_PREPROCESS};
    Table *table = table_new();
    for (size_t i = 0; i < G_N_ELEMENTS(facets); i++)
        table_column(table, (TableColumn){facet_title(facets[i]), .kind = COLUMN_TEXT});
    table_column(table, (TableColumn){"MCC", .kind = COLUMN_NUMBER});
    table_column(table, (TableColumn){"AUC", .kind = COLUMN_NUMBER});
    g_autoptr(GPtrArray) measures = results_group(results, ~FACET(MEASURE));
    for (size_t i = 0; i < measures->len; i++) {
        GPtrArray *ranked = measures->pdata[i];
        g_ptr_array_sort(ranked, by_mcc);
        for (size_t row = 0; row < MIN(ranked->len, BEST_MODELS); row++) {
            for (size_t j = 0; j < G_N_ELEMENTS(facets); j++) {
                g_autofree char *text = facet_text(result_at(ranked, row), facets[j]);
                table_text(table, STYLE_PLAIN, "%s", text ? text : "–");
            }
            table_fixed(table, STYLE_STRONG, result_at(ranked, row)->scores[SCORE_MCC], 3);
            table_fixed(table, STYLE_PLAIN, result_at(ranked, row)->scores[SCORE_AUC], 3);
        }
    }
    document_table(document, table);
}

static void write_importance(Document *document, const Findings *findings, const StudyResult *whole)
{
    g_autoptr(GArray) features = importance_of_features(findings, whole);
    if (features->len == 0)
        return;
    g_autofree char *setting = study_setting_text(whole, 0),
                    *subject = g_strjoin(", ", whole->name, setting, NULL);
    study_chapter(document, _("Importance of the features"), subject,
                  _("The number is the Scott–Knott rank, and the colour changes with it. A box holds half of "
                    "the folds, and its whiskers 90%. As Fig. 10 of Laaber et al."));
    Interval range = {0, 0.01};
    for (size_t i = 0; i < features->len; i++) {
        const SortedSample *falls = g_array_index(features, FeatureImportance, i).falls;
        range = (Interval){fmin(range.low, sample_quantile(falls, 0.05)),
                           fmax(range.high, sample_quantile(falls, 0.95))};
    }
    const size_t panels = (features->len + FEATURES_IN_A_PANEL - 1) / FEATURES_IN_A_PANEL,
                 rows = (features->len + panels - 1) / panels;
    for (size_t first = 0; first < features->len; first += rows) {
        const FeatureImportance *entries = &g_array_index(features, FeatureImportance, first);
        const size_t count = MIN(rows, features->len - first);
        g_autofree char *title = g_strdup_printf(_("Features %zu to %zu"), first + 1, first + count);
        Figure *figure = figure_new(title);
        figure_set_x(figure, _("fall in MCC when shuffled"), axis_around(range.low, range.high, false, ""));
        figure_mark(figure, 0, STYLE_FAINT, NULL);
        FigureLayer *boxes[] = {figure_layer(figure, LAYER_BOXES, pen_of_series(1), NULL),
                                figure_layer(figure, LAYER_BOXES, pen_of_series(0), NULL)};
        for (size_t i = 0; i < count; i++) {
            g_autofree char *name =
                g_strdup_printf("%s: %zu", features_name(entries[i].feature), entries[i].rank);
            layer_add_box(boxes[entries[i].rank % 2], figure_category(&figure->y, name), entries[i].falls);
        }
        document_figure(document, figure);
    }
    importance_write_dropped(document, findings, whole);
}

static void write_curves(Document *document, const Leaderboard *board, StudyDetail detail)
{
    const double cut_off = detail.cut_off > 0 ? detail.cut_off : SCORES_CUT_OFF;
    for (size_t i = 0; i < board->results->len; i++) {
        const StudyResult *result = result_at(board->results, i);
        if (result != board->recommendation.leader && result->name != detail.model)
            continue;
        g_autofree char *setting = study_setting_text(result, 0),
                        *subject = g_strjoin(", ", result->name, setting, NULL);
        study_chapter(document, _("Held-out predictions"), subject, _("Of the first repeat."));
        document_figure(document, roc_figure(result, cut_off));
        document_figure(document, precision_figure(result, cut_off));
        document_append(document, confusion_document(result, cut_off));
    }
}

void stability_write_figures(Document *document, const Findings *findings, StudyDetail detail)
{
    if (!detail.follow_up || findings->leaderboards->len > 1)
        write_data(document, findings);
    g_autoptr(GPtrArray) groups =
        results_group(findings->results, FACETS_OF_MODEL | FACET(THRESHOLD) | FACET(ITERATIONS));
    for (size_t i = 0; i < groups->len; i++) {
        g_autofree char *setting =
            study_setting_text(result_at(groups->pdata[i], 0), FACET(THRESHOLD) | FACET(ITERATIONS));
        write_scores(document, groups->pdata[i], setting);
        write_preprocessing(document, findings, groups->pdata[i], setting);
    }
    g_autoptr(GPtrArray) splits = results_group(findings->results, ~FACET(SPLIT));
    for (size_t i = 0; findings->leaderboards->len > splits->len && i < splits->len; i++)
        write_best(document, splits->pdata[i]);
    g_autoptr(GPtrArray) explained = importance_subjects(findings);
    for (size_t i = 0; i < explained->len; i++)
        write_importance(document, findings, explained->pdata[i]);
    const bool with_curves = !detail.follow_up && findings->leaderboards->len <= CURVED_LEADERBOARDS;
    for (size_t i = 0; with_curves && i < findings->leaderboards->len; i++)
        write_curves(document, findings->leaderboards->pdata[i], detail);
}
