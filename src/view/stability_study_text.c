#include "view/stability_study.h"

#include "base/error.h"
#include "base/units.h"
#include "render/text_table.h"
#include "study/stability_advice.h"
#include "study/stability_importance.h"
#include "study/stability_tests.h"

#include <math.h>

enum { SHOWN_FEATURES = 15, SIDE_BY_SIDE_WIDTH = 96 };

typedef struct {
    const StabilityFindings *findings;
    GString *out;
    size_t width;
} Page;

/* A paragraph, after an empty line. */
G_GNUC_PRINTF(2, 3) static void say(const Page *page, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (page->out->len > 0)
        g_string_append_c(page->out, '\n');
    text_paragraph_write(page->out, "", text, page->width);
}

static void show(const Page *page, const TextTable *table)
{
    g_string_append_c(page->out, '\n');
    text_table_write(table, page->out, page->width);
}

static UnitText figure(double value, int decimals)
{
    UnitText figure = {"–"};
    const double unit = pow(10, -decimals);
    if (!isnan(value)) /* what rounds to nothing has no sign */
        g_snprintf(figure.text, sizeof figure.text, "%.*f", decimals, fabs(value) < unit / 2 ? 0 : value);
    return figure;
}

static UnitText p_value(double p)
{
    return p < 0.001 ? (UnitText){"<0.001"} : figure(p, 3);
}

static const char *split_title(FoldSplit split)
{
    return split == FOLDS_RANDOM ? _("random folds") : _("folds by project");
}

static void add_name(TextTable *table, const StabilityResult *result)
{
    g_autofree char *name = findings_model_name(result);
    text_table_add(table, result->of.candidate->baseline ? "%s *" : "%s", name);
}

static void add_effect(TextTable *table, double a12)
{
    text_table_add(table, "%s", figure(a12, 2).text);
    text_table_add(table, "%s", effect_size_label(hypothesis_effect_size(a12)));
}

/* Ordered by the first of the splits. */
static void write_leaderboard(const Page *page, const StabilitySetting *setting, const size_t *splits,
                              size_t count)
{
    const char *const titles[SCORE_COUNT] = {"AUC", "MCC", _("prec."), _("recall"), "F1"};
    TextColumn columns[2 * SCORE_COUNT + 2] = {{_("model"), COLUMN_TEXT}};
    for (size_t i = 0; i < count * SCORE_COUNT; i++)
        columns[i + 1] = (TextColumn){titles[i % SCORE_COUNT], COLUMN_NUMBER};
    for (size_t i = 0; i < count; i++)
        columns[i * SCORE_COUNT + 1].title = splits[i] == FOLDS_RANDOM ? _("random AUC") : _("project AUC");
    g_autoptr(TextTable) table = text_table_new(columns);
    g_autoptr(GPtrArray) leaderboard = findings_leaderboard(page->findings, setting, (FoldSplit)splits[0]);
    for (size_t row = 0; row < leaderboard->len; row++) {
        Configuration wanted = ((const StabilityResult *)leaderboard->pdata[row])->of;
        add_name(table, leaderboard->pdata[row]);
        for (size_t i = 0; i < count; i++) {
            wanted.split = (FoldSplit)splits[i];
            const StabilityResult *result = findings_find(page->findings, PURPOSE_LEADERBOARD, &wanted);
            for (Score score = 0; score < SCORE_COUNT; score++)
                text_table_add(table, "%s",
                               figure(result->scores.of[score], score == SCORE_AUC ? 3 : 2).text);
        }
    }
    show(page, table);
}

/* The first of the results against each of the others. */
static void write_tests(const Page *page, const GPtrArray *results, const char *title, bool by_setting)
{
    g_autoptr(GroupTests) tests = stability_test_group(results, SCORE_AUC);
    say(page, _("%s: Kruskal–Wallis H %s, p %s. The first against each of the others:"), title,
        figure(tests->kruskal_wallis.statistic, 1).text, p_value(tests->kruskal_wallis.p).text);
    g_autoptr(TextTable) table = text_table_new((const TextColumn[]){{"", COLUMN_NAME},
                                                                     {_("D'Agostino K² p"), COLUMN_NUMBER},
                                                                     {_("Dunn p"), COLUMN_NUMBER},
                                                                     {_("Wilcoxon p"), COLUMN_NUMBER},
                                                                     {_("Vargha–Delaney A12"), COLUMN_NUMBER},
                                                                     {_("effect"), COLUMN_TEXT},
                                                                     {NULL, COLUMN_TEXT}});
    for (size_t i = 0; i < results->len; i++) {
        const StabilityResult *result = results->pdata[i];
        g_autofree char *name =
            by_setting ? stability_setting_describe(result->of.setting) : findings_model_name(result);
        text_table_add(table, "%s", name);
        text_table_add(table, "%s", p_value(stability_test_normality(result, SCORE_AUC).p).text);
        text_table_add(table, "%s", p_value(tests->pairs[i].dunn.p).text);
        text_table_add(table, "%s", p_value(tests->pairs[i].wilcoxon.p).text);
        add_effect(table, i > 0 ? tests->pairs[i].a12 : NAN);
    }
    show(page, table);
}

static void write_split_notes(const Page *page, const StabilitySetting *setting, FoldSplit split,
                              bool with_tests)
{
    g_autoptr(GPtrArray) leaderboard = findings_leaderboard(page->findings, setting, split);
    const StabilityResult *leader = leaderboard->pdata[0];
    const size_t count = leader->one_class_folds;
    if (count > 0)
        say(page,
            split == FOLDS_RANDOM
                ? ngettext("%zu of %zu random folds has one class only, and is left out of AUC.",
                           "%zu of %zu random folds have one class only, and are left out of AUC.", count)
                : ngettext(
                      "%zu of %zu folds by project has one class only, and no AUC of its own to test.",
                      "%zu of %zu folds by project have one class only, and no AUC of their own to test.",
                      count),
            count, leader->folds_done);
    if (with_tests)
        write_tests(page, leaderboard,
                    split == FOLDS_RANDOM ? _("AUC of the random folds") : _("AUC of the folds by project"),
                    false);
}

static void write_setting(const Page *page, const StabilitySetting *setting, bool with_tests)
{
    const GArray *splits = page->findings->plan->splits;
    g_autofree char *name = stability_setting_describe(setting);
    say(page,
        ngettext("%s: %zu of %zu benchmarks are unstable, in %zu project.",
                 "%s: %zu of %zu benchmarks are unstable, in %zu projects.", setting->project_count),
        name, setting->unstable_count, setting->count, setting->project_count);
    g_autoptr(GPtrArray) cautions = stability_setting_cautions(setting, page->findings->plan);
    for (size_t i = 0; i < cautions->len; i++)
        text_paragraph_write(page->out, "", cautions->pdata[i], page->width);
    const size_t abreast = page->width >= SIDE_BY_SIDE_WIDTH ? splits->len : 1;
    for (size_t i = 0; i < splits->len; i += abreast)
        write_leaderboard(page, setting, &g_array_index(splits, size_t, i), abreast);
    for (size_t i = 0; i < splits->len; i++)
        write_split_notes(page, setting, (FoldSplit)plan_item(splits, i), with_tests);
}

static void write_grid(const Page *page, const StabilityResult *result, const StabilityGrid *grid)
{
    g_autofree char *name = findings_model_name(result);
    say(page, _("%s, %s, %s: AUC (MCC) by iterations and threshold."), name,
        measure_names[result->of.setting->rule.measure], split_title(result->of.split));
    g_auto(GStrv) titles = g_new0(char *, grid->columns + 1);
    g_autofree TextColumn *columns = g_new0(TextColumn, grid->columns + 2);
    columns[0] = (TextColumn){_("iterations"), COLUMN_NUMBER};
    for (size_t i = 0; i < grid->columns; i++) {
        titles[i] = g_strdup_printf("%g%%", grid->cells[i].setting->rule.threshold_percent);
        columns[i + 1] = (TextColumn){titles[i], COLUMN_NUMBER};
    }
    g_autoptr(TextTable) table = text_table_new(columns);
    for (size_t i = 0; i < grid->rows * grid->columns; i++) {
        const StabilityResult *cell = grid->cells[i].result;
        if (i % grid->columns == 0)
            text_table_add(table, "%zu", grid->cells[i].setting->iterations);
        text_table_add(table, "%s (%s)", figure(cell ? cell->scores.of[SCORE_AUC] : NAN, 2).text,
                       figure(cell ? cell->scores.of[SCORE_MCC] : NAN, 2).text);
    }
    show(page, table);
}

/* Each model's grid is written at its first result. */
static void write_grids(const Page *page)
{
    const GPtrArray *results = page->findings->results[PURPOSE_LEADERBOARD];
    for (size_t i = 0; i < results->len; i++) {
        const StabilityResult *result = results->pdata[i];
        g_autoptr(StabilityGrid) grid = findings_grid(page->findings, result);
        size_t first = 0;
        while (!grid->cells[first].result)
            first++;
        if (!result->of.candidate->baseline && grid->rows * grid->columns > 1 &&
            grid->cells[first].result == result)
            write_grid(page, result, grid);
    }
}

static void write_tests_across_settings(const Page *page, StudyAxis axis)
{
    g_autoptr(GPtrArray) groups = stability_groups(page->findings, axis);
    for (size_t i = 0; i < groups->len; i++) {
        const GPtrArray *group = groups->pdata[i];
        const StabilityResult *first = group->pdata[0];
        g_autofree char *name = findings_model_name(first);
        g_autofree char *title = g_strdup_printf(_("AUC of %s, %s"), name, split_title(first->of.split));
        write_tests(page, group, title, true);
    }
}

static void write_categories(const Page *page, const StabilityResult *result)
{
    g_autoptr(TextTable) table = text_table_new((const TextColumn[]){{_("without"), COLUMN_TEXT},
                                                                     {"", COLUMN_NAME},
                                                                     {"MCC", COLUMN_NUMBER},
                                                                     {_("change"), COLUMN_NUMBER},
                                                                     {_("Wilcoxon p"), COLUMN_NUMBER},
                                                                     {"A12", COLUMN_NUMBER},
                                                                     {_("effect"), COLUMN_TEXT},
                                                                     {NULL, COLUMN_TEXT}});
    g_autoptr(GArray) entries = stability_category_importance(page->findings, result);
    for (size_t i = 0; i < entries->len; i++) {
        const CategoryImportance *entry = &g_array_index(entries, CategoryImportance, i);
        text_table_add(table, "%s", entry->category->name);
        text_table_add(table, "%s", _(entry->category->summary));
        text_table_add(table, "%s", figure(entry->without->scores.of[SCORE_MCC], 3).text);
        text_table_add(table, "%s", figure(entry->change, 3).text);
        text_table_add(table, "%s", p_value(entry->wilcoxon.p).text);
        add_effect(table, entry->a12);
    }
    show(page, table);
}

static void write_features(const Page *page, const StabilityResult *result)
{
    g_autoptr(GArray) features = stability_feature_importance(page->findings, result);
    if (features->len == 0)
        return;
    const size_t shown = MIN(features->len, SHOWN_FEATURES);
    say(page,
        _("The fall in held-out MCC when one feature is shuffled (the first %zu of %u; --json has all):"),
        shown, features->len);
    g_autoptr(TextTable) table = text_table_new((const TextColumn[]){{_("Scott–Knott rank"), COLUMN_NUMBER},
                                                                     {_("feature"), COLUMN_NAME},
                                                                     {_("median"), COLUMN_NUMBER},
                                                                     {_("mean"), COLUMN_NUMBER},
                                                                     {_("folds"), COLUMN_NUMBER},
                                                                     {NULL, COLUMN_TEXT}});
    for (size_t i = 0; i < shown; i++) {
        const FeatureImportance *feature = &g_array_index(features, FeatureImportance, i);
        text_table_add(table, "%zu", feature->rank);
        text_table_add(table, "%s", features_name(feature->feature));
        text_table_add(table, "%s", figure(feature->median, 3).text);
        text_table_add(table, "%s", figure(feature->mean, 3).text);
        text_table_add(table, "%zu", feature->folds);
    }
    show(page, table);
}

static void write_importance(const Page *page)
{
    g_autoptr(GPtrArray) explained = stability_explained_results(page->findings);
    for (size_t i = 0; i < explained->len; i++) {
        const StabilityResult *result = explained->pdata[i];
        g_autofree char *setting = stability_setting_describe(result->of.setting);
        say(page, _("Importance for %s, %s, %s. With every feature its MCC is %s."),
            result->of.candidate->name, setting, split_title(result->of.split),
            figure(result->scores.of[SCORE_MCC], 3).text);
        write_categories(page, result);
        write_features(page, result);
    }
    if (page->findings->results[PURPOSE_FEATURES]->len > 0)
        say(page, "%s", stability_importance_caveat());
}

static void write_advice(const Page *page, const StabilitySetting *setting)
{
    const GArray *splits = page->findings->plan->splits;
    g_autofree char *name = stability_setting_describe(setting);
    say(page, _("Recommendation for %s"), name);
    for (size_t i = 0; i < splits->len; i++) {
        g_autoptr(StabilityAdvice) advice =
            stability_advise(page->findings, setting, (FoldSplit)plan_item(splits, i));
        text_paragraph_write(page->out, "  - ", advice->text, page->width);
    }
}

char *stability_study_to_text(const StabilityFindings *findings, bool with_all_tests, size_t width)
{
    const Page page = {findings, g_string_new(NULL), width};
    const StabilityPlan *plan = findings->plan;
    const GPtrArray *settings = findings->settings;
    const bool with_tests = with_all_tests || settings->len == 1;
    say(&page,
        ngettext("%zu folds, %zu repeat. Scores are held out: medians over random folds, or of each repeat's "
                 "pooled predictions for folds by project. An AUC of 0.5 and an MCC of 0 are no better than "
                 "guessing, and * marks a baseline.",
                 "%zu folds, %zu repeats. Scores are held out: medians over random folds, or of each "
                 "repeat's pooled predictions for folds by project. An AUC of 0.5 and an MCC of 0 are no "
                 "better than guessing, and * marks a baseline.",
                 plan->repeats),
        plan->folds, plan->repeats);
    for (size_t i = 0; i < settings->len; i++)
        write_setting(&page, settings->pdata[i], with_tests);
    write_grids(&page);
    for (StudyAxis axis = AXIS_THRESHOLD; with_tests && axis < AXIS_COUNT; axis++)
        write_tests_across_settings(&page, axis);
    write_importance(&page);
    if (!with_tests)
        say(&page, _("--tests adds the hypothesis tests, between the models and across the settings."));
    if (with_tests || plan->importance)
        say(&page, "%s", stability_tests_caveat());
    for (size_t i = 0; i < settings->len; i++)
        write_advice(&page, settings->pdata[i]);
    return g_string_free(page.out, FALSE);
}
