/* The tables and figures of a study of stability. */
#include "base/error.h"
#include "study/importance.h"
#include "study/tests.h"
#include "view/study.h"

#include <math.h>

enum { SHOWN_FEATURES = 15 };

const char *tests_caveat(void)
{
    return _("Folds overlap: they share most of their training rows, and each repeat uses the same "
             "benchmarks again. "
             "These tests take them as independent, so their p-values are too small, and shrink with more "
             "repeats. "
             "Go by the effect size, and by the recommendation, whose t-test allows for the overlap.");
}

const char *importance_caveat(void)
{
    return _("A feature that the variance filter or AutoSpearman removed is missing from that fold, and a "
             "fold with "
             "one class has no importances. Missing values are left out, not imputed as in the paper and not "
             "counted "
             "as 0: each feature is ranked on the folds that had it, and one that no fold had has no rank.");
}

static void add_p(Table *table, double p)
{
    if (p < 0.001)
        table_add(table, (TableCell){CELL_NUMBER, .text = "<0.001", .unit = "", .value = p});
    else
        table_fixed(table, STYLE_PLAIN, p, 3);
}

static void add_effect(Table *table, double a12)
{
    table_fixed(table, STYLE_PLAIN, a12, 2);
    table_text(table, STYLE_PLAIN, "%s", effect_size_label(hypothesis_effect_size(a12)));
}

/* The first of the results against each of the others, which differ from it in `facet`. */
static void write_tests(Document *document, const GPtrArray *results, const char *title, Facet facet)
{
    g_autoptr(GroupTests) tests = stability_test_group(results, SCORE_AUC);
    const TestResult overall = tests->kruskal_wallis;
    g_autofree char *statistic = g_strdup_printf("%.1f", overall.statistic);
    g_autofree char *p = g_strdup_printf(overall.p < 0.001 ? "<%.3f" : "%.3f", fmax(overall.p, 0.001));
    document_gap(document);
    document_print(document, STYLE_PLAIN,
                   _("%s: Kruskal–Wallis H %s, p %s. The first against each of the others:"), title,
                   isnan(overall.p) ? "–" : statistic, isnan(overall.p) ? "–" : p);
    Table *table = table_new();
    table_column(table, (TableColumn){facet_title(facet), .kind = COLUMN_NAME});
    const char *const titles[] = {_("D'Agostino K² p"), _("Dunn p"), _("Wilcoxon p"),
                                  _("Vargha–Delaney A12")};
    for (size_t i = 0; i < G_N_ELEMENTS(titles); i++)
        table_column(table, (TableColumn){titles[i], .kind = COLUMN_NUMBER});
    table_column(table, (TableColumn){_("Effect"), .kind = COLUMN_TEXT});
    for (size_t i = 0; i < results->len; i++) {
        g_autofree char *name = facet_text(results->pdata[i], facet);
        table_text(table, STYLE_PLAIN, "%s", name);
        add_p(table, stability_test_normality(results->pdata[i], SCORE_AUC).p);
        add_p(table, tests->pairs[i].dunn.p);
        add_p(table, tests->pairs[i].wilcoxon.p);
        add_effect(table, i > 0 ? tests->pairs[i].a12 : NAN);
    }
    document_table(document, table);
}

static void write_leaderboard(Document *document, const Findings *findings, const Leaderboard *board,
                              bool with_tests)
{
    const StudyResult *first = board->first;
    const StabilitySetting *setting = first->of.setting;
    const bool random = first->of.split == FOLDS_RANDOM;
    g_autofree char *name = study_setting_text(first, 0);
    study_chapter(document, _("Leaderboard"), name, NULL);
    document_print(document, STYLE_PLAIN,
                   ngettext("%zu of %zu benchmarks are unstable, in %zu project; %zu × %zu folds.",
                            "%zu of %zu benchmarks are unstable, in %zu projects; %zu × %zu folds.",
                            setting->project_count),
                   setting->unstable_count, setting->count, setting->project_count, findings->plan->repeats,
                   setting->folds);
    g_autoptr(GPtrArray) cautions = study_cautions(findings, first);
    for (size_t i = 0; i < cautions->len; i++)
        document_note(document, STYLE_WARNING, cautions->pdata[i]);
    document_table(document, leaderboard_table(board, NULL));
    const size_t count = first->one_class_folds;
    if (count > 0)
        document_print(
            document, STYLE_PLAIN,
            random ? ngettext("%zu of %zu random folds has one class only, and is left out of AUC.",
                              "%zu of %zu random folds have one class only, and are left out of AUC.", count)
                   : ngettext(
                         "%zu of %zu folds by project has one class only, and no AUC of its own to test.",
                         "%zu of %zu folds by project have one class only, and no AUC of their own to test.",
                         count),
            count, first->folds);
    if (!with_tests)
        return;
    study_chapter(document, _("Tests"), name, NULL);
    write_tests(document, board->results,
                random ? _("AUC of the random folds") : _("AUC of the folds by project"), FACET_COUNT);
}

static void write_grids(Document *document, const Findings *findings)
{
    g_autoptr(GPtrArray) grids = results_group(findings->results, FACET(THRESHOLD) | FACET(ITERATIONS));
    for (size_t i = 0; i < grids->len; i++) {
        const GPtrArray *grid = grids->pdata[i];
        const StudyResult *first = grid->pdata[0];
        g_autofree char *setting = study_setting_text(first, FACET(THRESHOLD) | FACET(ITERATIONS));
        for (Score score = SCORE_AUC; grid->len > 1 && !first->baseline && score <= SCORE_MCC; score++) {
            g_autofree char *heading =
                g_strdup_printf(_("%s, %s: %s by iterations and threshold"), first->name, setting,
                                score == SCORE_AUC ? "AUC" : "MCC");
            document_heading(document, heading);
            document_table(document, scores_grid(grid, FACET_ITERATIONS, FACET_THRESHOLD, score));
        }
    }
}

Table *categories_table(const Findings *findings, const StudyResult *whole)
{
    g_autoptr(GArray) entries = importance_of_categories(findings, whole);
    const double largest = fmax(0.01, -g_array_index(entries, CategoryImportance, 0).change);
    Table *table = table_new();
    table_column(table, (TableColumn){_("Without"), .kind = COLUMN_TEXT});
    table_column(table, (TableColumn){NULL, COLUMN_TEXT, .optional = 2, .key = "description"});
    table_column(table, (TableColumn){"MCC", COLUMN_NUMBER, .optional = 3});
    table_column(table, (TableColumn){_("MCC falls"), .kind = COLUMN_NUMBER});
    table_column(table, (TableColumn){NULL, COLUMN_GRAPHIC, 1, .width = 4, .widest = 20,
                                      .axis = {0, largest, .unit = ""}});
    table_column(table, (TableColumn){_("Wilcoxon p"), COLUMN_NUMBER, .optional = 4});
    table_column(table, (TableColumn){"A12", COLUMN_NUMBER, .optional = 4});
    table_column(table, (TableColumn){_("Effect"), COLUMN_TEXT, .optional = 5});
    for (size_t i = 0; i < entries->len; i++) {
        const CategoryImportance *entry = &g_array_index(entries, CategoryImportance, i);
        table_text(table, STYLE_PLAIN, "%s", entry->category->name);
        table_text(table, STYLE_FAINT, "%s", _(entry->category->summary));
        table_fixed(table, STYLE_PLAIN, entry->without->scores[SCORE_MCC], 3);
        table_fixed(table, STYLE_PLAIN, -entry->change, 3);
        table_bar(table, STYLE_BARS, -entry->change);
        add_p(table, entry->wilcoxon.p);
        add_effect(table, entry->a12);
    }
    return table;
}

Table *features_table(const Findings *findings, const StudyResult *whole, size_t most)
{
    g_autoptr(GArray) entries = importance_of_features(findings, whole);
    if (entries->len == 0)
        return NULL;
    const double largest = fmax(0.01, g_array_index(entries, FeatureImportance, 0).median);
    Table *table = table_new();
    table_column(table, (TableColumn){_("Shuffled"), .kind = COLUMN_NAME});
    table_column(table, (TableColumn){_("Rank"), .kind = COLUMN_NUMBER});
    table_column(table, (TableColumn){_("MCC falls"), .kind = COLUMN_NUMBER});
    table_column(table, (TableColumn){NULL, COLUMN_GRAPHIC, 1, .width = 4, .widest = 20,
                                      .axis = {0, largest, .unit = ""}});
    table_column(table, (TableColumn){_("Mean"), COLUMN_NUMBER, .optional = 2});
    table_column(table, (TableColumn){_("Folds"), COLUMN_NUMBER, .optional = 2});
    for (size_t i = 0; i < MIN(most, entries->len); i++) {
        const FeatureImportance *entry = &g_array_index(entries, FeatureImportance, i);
        table_text(table, STYLE_PLAIN, "%s", features_name(entry->feature));
        table_count(table, STYLE_FAINT, entry->rank);
        table_fixed(table, STYLE_PLAIN, entry->median, 3);
        table_bar(table, STYLE_BARS, entry->median);
        table_fixed(table, STYLE_PLAIN, entry->mean, 3);
        table_count(table, STYLE_PLAIN, entry->falls->count);
    }
    g_autoptr(GPtrArray) dropped = importance_dropped(findings, whole);
    for (size_t i = 0; i < dropped->len && most >= FEATURE_COUNT; i++) {
        table_text(table, STYLE_FAINT, "%s", (const char *)dropped->pdata[i]);
        table_text(table, STYLE_FAINT, "%s", _("dropped"));
        table_end_row(table);
    }
    return table;
}

void importance_write_dropped(Document *document, const Findings *findings, const StudyResult *whole)
{
    g_autoptr(GPtrArray) dropped = importance_dropped(findings, whole);
    const guint count = dropped->len;
    g_ptr_array_add(dropped, NULL);
    g_autofree char *names = g_strjoinv(", ", (char **)dropped->pdata);
    if (count > 0)
        document_print(document, STYLE_PLAIN, _("Dropped from every fold (%u): %s."), count, names);
}

static void write_importance(Document *document, const Findings *findings, const StudyResult *whole,
                             size_t most)
{
    g_autofree char *setting = study_setting_text(whole, 0);
    g_autofree char *heading = g_strdup_printf(_("Importance for %s, %s"), whole->name, setting);
    document_heading(document, heading);
    document_print(document, STYLE_PLAIN, _("With every feature its MCC is %.3f."), whole->scores[SCORE_MCC]);
    document_table(document, categories_table(findings, whole));
    Table *features = features_table(findings, whole, most);
    if (!features)
        return;
    document_paragraph(
        document, STYLE_PLAIN,
        _("The median fall in held-out MCC when one feature is shuffled, by Scott–Knott rank:"));
    document_table(document, features);
    importance_write_dropped(document, findings, whole);
    document_paragraph(document, STYLE_FAINT, importance_caveat());
}

void stability_write(Document *document, const Findings *findings, StudyDetail detail)
{
    g_autoptr(GPtrArray) settings = results_group(findings->results, FACETS_OF_MODEL | FACET(SPLIT));
    g_autoptr(GPtrArray) explained = importance_subjects(findings);
    if (detail.follow_up) {
        write_grids(document, findings);
        for (size_t i = 0; i < explained->len; i++)
            write_importance(document, findings, explained->pdata[i], FEATURE_COUNT);
        return;
    }
    const bool with_tests = detail.tests || settings->len == 1;
    document_paragraph(document, STYLE_FAINT,
                       _("Scores are held out: medians over random folds, or of each repeat's pooled "
                         "predictions for folds by "
                         "project. An AUC of 0.5 and an MCC of 0 are no better than guessing."));
    for (size_t i = 0; i < findings->leaderboards->len; i++)
        write_leaderboard(document, findings, findings->leaderboards->pdata[i], with_tests);
    write_grids(document, findings);
    if (with_tests && settings->len > 1)
        document_heading(document, _("Tests across the settings"));
    for (Facet facet = FACET_THRESHOLD; with_tests && facet <= FACET_MEASURE; facet++) {
        g_autoptr(GPtrArray) groups = stability_groups(findings, facet);
        for (size_t i = 0; i < groups->len; i++) {
            const GPtrArray *group = groups->pdata[i];
            const StudyResult *first = group->pdata[0];
            g_autofree char *setting = study_setting_text(first, 1U << facet);
            g_autofree char *title = g_strdup_printf(_("AUC of %s, %s"), first->name, setting);
            write_tests(document, group, title, facet);
        }
    }
    if (!with_tests)
        document_paragraph(
            document, STYLE_FAINT,
            _("--tests adds the hypothesis tests, between the models and across the settings."));
    for (size_t i = 0; i < explained->len; i++)
        write_importance(document, findings, explained->pdata[i],
                         detail.whole ? FEATURE_COUNT : SHOWN_FEATURES);
    document_gap(document);
    if (with_tests || explained->len > 0)
        document_paragraph(document, STYLE_FAINT, tests_caveat());
}

static double percent_of(size_t part, size_t rest)
{
    return part + rest > 0 ? 100 * (double)part / (double)(part + rest) : NAN;
}

/* Both axes are in percent. `guessing` has the heights, at either end, of the line that a coin would give. */
static Figure *curve_figure(const char *title, const char *across, const char *up, Interval guessing)
{
    Figure *figure = figure_new(title);
    figure_set_x(figure, across, (Axis){0, 100, .unit = UNIT_PERCENT});
    figure_set_y(figure, up, (Axis){0, 100, .unit = UNIT_PERCENT});
    FigureLayer *coin = figure_layer(figure, LAYER_LINE, (Pen){STYLE_FAINT, STROKE_DOTTED}, _("guessing"));
    layer_add(coin, 0, guessing.low);
    layer_add(coin, 100, guessing.high);
    return figure;
}

static void mark_cut_off(Figure *figure, double cut_off, double x, double y)
{
    g_autofree char *label = g_strdup_printf(_("cut-off %.0f%%"), 100 * cut_off);
    layer_add_item(figure_layer(figure, LAYER_POINTS, (Pen){STYLE_ACCENT, STROKE_POINTS}, NULL),
                   (FigureItem){x, y, .label = label});
}

Figure *roc_figure(const StudyResult *result, double cut_off)
{
    Figure *figure = curve_figure(_("ROC curve"), _("stable ones falsely flagged"), _("unstable ones found"),
                                  (Interval){0, 100});
    g_autoptr(ScoreCurve) curve = scores_curve(&result->pooled);
    FigureLayer *line = figure_layer(figure, LAYER_LINE, PEN_MEASURED, result->name);
    layer_add(line, 0, 0);
    for (const ScoreCurvePoint *point = curve->points; point < curve->points + curve->count; point++)
        layer_add(line, 100 * point->false_positive_rate, 100 * point->recall);
    const Confusion counts = scores_confusion(&result->pooled, cut_off);
    mark_cut_off(figure, cut_off, percent_of(counts.false_positives, counts.true_negatives),
                 percent_of(counts.true_positives, counts.false_negatives));
    return figure;
}

Figure *precision_figure(const StudyResult *result, double cut_off)
{
    g_autoptr(ScoreCurve) curve = scores_curve(&result->pooled);
    const double base_rate = 100 * curve->points[curve->count - 1].precision;
    Figure *figure = curve_figure(_("Precision against recall"), _("unstable ones found"),
                                  _("warnings that are right"), (Interval){base_rate, base_rate});
    /* In steps: precision does not change in a straight line between two points. */
    FigureLayer *line = figure_layer(figure, LAYER_LINE, PEN_MEASURED, result->name);
    for (size_t i = 0; i < curve->count; i++) {
        layer_add(line, i ? 100 * curve->points[i - 1].recall : 0, 100 * curve->points[i].precision);
        layer_add(line, 100 * curve->points[i].recall, 100 * curve->points[i].precision);
    }
    const Confusion counts = scores_confusion(&result->pooled, cut_off);
    mark_cut_off(figure, cut_off, percent_of(counts.true_positives, counts.false_negatives),
                 percent_of(counts.true_positives, counts.false_positives));
    return figure;
}

Document *confusion_document(const StudyResult *result, double cut_off)
{
    const Confusion counts = scores_confusion(&result->pooled, cut_off);
    Document *document = document_new();
    document_print(document, STYLE_STRONG, _("%s warns above a risk of %.0f%%"), result->name, 100 * cut_off);
    Table *table = table_new();
    table_column(table, (TableColumn){_("Measured"), .kind = COLUMN_TEXT});
    table_column(table, (TableColumn){_("Predicted unstable"), .kind = COLUMN_TEXT});
    table_column(table, (TableColumn){_("Predicted stable"), .kind = COLUMN_TEXT});
    table_text(table, STYLE_STRONG, "%s", _("unstable"));
    table_text(table, STYLE_GOOD, "✓ %5zu %s", counts.true_positives, _("found"));
    table_text(table, STYLE_BAD, "✗ %5zu %s", counts.false_negatives, _("missed"));
    table_text(table, STYLE_STRONG, "%s", _("stable"));
    table_text(table, STYLE_BAD, "✗ %5zu %s", counts.false_positives, _("false alarms"));
    table_text(table, STYLE_GOOD, "✓ %5zu %s", counts.true_negatives, _("cleared"));
    document_table(document, table);
    const Scores scores = scores_of_confusion(&counts);
    document_fact(document, _("recall"), STYLE_PLAIN, _("%s of the unstable benchmarks are found"),
                  units_format_percent(100 * scores.of[SCORE_RECALL]).text);
    document_fact(document, _("precision"), STYLE_PLAIN, _("%s of the warnings are right"),
                  units_format_percent(100 * scores.of[SCORE_PRECISION]).text);
    document_fact(document, "MCC", STYLE_PLAIN, _("%.2f, where 0 is guessing and 1 is perfect"),
                  scores.of[SCORE_MCC]);
    document_gap(document);
    document_paragraph(document, STYLE_FAINT,
                       _("Each benchmark was predicted while it was held out. A lower cut-off finds more, "
                         "and raises more false alarms."));
    return document;
}
