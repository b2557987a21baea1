/* What the two studies share: settings in words, the leaderboard, grids and the recommendation. */
#include "view/study.h"

#include "base/error.h"

#include <math.h>

/* With fewer benchmarks only a very large lead is told from chance, and with fewer of a class its scores are
 * rough. */
enum { FEW_BENCHMARKS = 15, FEW_IN_A_FOLD = 3 };

/* Below this AUC a model that does beat the baselines is still wrong too often to rely on. */
static const double weak_auc = 0.7;

const char *facet_title(Facet facet)
{
    static const char *const titles[FACET_COUNT + 1] = {[FACET_MODEL] = N_("Model"),
                                                        [FACET_PREPROCESS] = N_("Preprocessing"),
                                                        [FACET_THRESHOLD] = N_("Threshold"),
                                                        [FACET_ITERATIONS] = N_("Iterations"),
                                                        [FACET_MEASURE] = N_("Measure"),
                                                        [FACET_SPLIT] = N_("Folds"),
                                                        [FACET_WITHOUT] = N_("Without"),
                                                        [FACET_REPRESENTATION] = N_("Representation"),
                                                        [FACET_K] = "k",
                                                        [FACET_DISTANCE] = N_("Distance"),
                                                        [FACET_RUNS] = N_("Runs"),
                                                        [FACET_DRAW] = N_("Draw"),
                                                        [FACET_FROM] = N_("From"),
                                                        [FACET_TO] = N_("To"),
                                                        [FACET_COUNT] = N_("Model")};
    return _(titles[facet]);
}

char *facet_text(const StudyResult *result, Facet facet)
{
    const size_t runs = result->training.runs;
    switch (facet) {
    case FACET_COUNT:
        return g_strdup_printf(result->baseline ? _("%s (baseline)") : "%s", result->name);
    case FACET_THRESHOLD:
        return g_strconcat(result->facets.of[facet], "%", NULL);
    case FACET_K:
        return g_strconcat("k=", result->facets.of[facet], NULL);
    case FACET_SPLIT:
        return g_strdup(result->of.split == FOLDS_RANDOM ? _("random folds") : _("folds by project"));
    case FACET_RUNS:
        return runs == ALL_RUNS ? g_strdup(_("all runs"))
                                : g_strdup_printf(ngettext("%zu run", "%zu runs", runs), runs);
    case FACET_DRAW:
        return g_strdup(result->draw == DRAW_RANDOM ? _("drawn at random") : _("taken in a row"));
    default:
        return g_strdup(result->facets.of[facet]);
    }
}

static char *setting_part(const StudyResult *result, Facet facet, unsigned left_out)
{
    const char *const *of = result->facets.of;
    if (left_out >> facet & 1 || !of[facet])
        return NULL;
    if (facet == FACET_FROM && of[FACET_TO])
        return g_strdup_printf(_("%s to %s"), of[FACET_FROM], of[FACET_TO]);
    if (facet == FACET_MEASURE && !(left_out & (FACET(THRESHOLD) | FACET(ITERATIONS))))
        return stability_setting_describe(result->of.setting);
    if (facet == FACET_THRESHOLD || facet == FACET_ITERATIONS) {
        const size_t count = result->of.setting->iterations;
        if (!(left_out & (FACET(MEASURE) | FACET(THRESHOLD) | FACET(ITERATIONS))))
            return NULL; /* it is told with the measure */
        if (facet == FACET_ITERATIONS)
            return g_strdup_printf(ngettext("%zu iteration", "%zu iterations", count), count);
    }
    if (facet == FACET_DRAW && result->training.runs == ALL_RUNS && !(left_out & FACET(RUNS)))
        return NULL;
    return facet_text(result, facet);
}

char *study_setting_text(const StudyResult *result, unsigned left_out)
{
    static const Facet order[] = {FACET_FROM,      FACET_RUNS,       FACET_DRAW, FACET_MEASURE,
                                  FACET_THRESHOLD, FACET_ITERATIONS, FACET_SPLIT};
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(order); i++) {
        g_autofree char *part = setting_part(result, order[i], left_out);
        if (part)
            g_string_append_printf(text, "%s%s", text->len ? ", " : "", part);
    }
    return g_string_free(text, FALSE);
}

char *study_size_text(const StudyResult *result)
{
    const StabilitySetting *setting = result->of.setting;
    if (result->dataset)
        return g_strdup_printf(_("%zu benchmarks of about %zu runs"), result->dataset->count,
                               dataset_typical_runs(result->dataset));
    return g_strdup_printf(
        ngettext("%zu benchmarks in %zu project", "%zu benchmarks in %zu projects", setting->project_count),
        setting->count, setting->project_count);
}

static void caution_of_setting(GPtrArray *cautions, const StabilitySetting *setting)
{
    const size_t rarer = MIN(setting->unstable_count, setting->count - setting->unstable_count);
    if (rarer < FEW_IN_A_FOLD * setting->folds)
        g_ptr_array_add(
            cautions,
            g_strdup_printf(
                ngettext("The rarer class has only %zu benchmark for %zu folds, so the scores are rough.",
                         "The rarer class has only %zu benchmarks for %zu folds, so the scores are rough.",
                         rarer),
                rarer, setting->folds));
    if (setting->left_out_count > 0)
        g_ptr_array_add(
            cautions,
            g_strdup_printf(
                ngettext(
                    "%zu benchmark is left out: it lacks the measure, or what one of the models needs.",
                    "%zu benchmarks are left out: they lack the measure, or what one of the models needs.",
                    setting->left_out_count),
                setting->left_out_count));
}

GPtrArray *study_cautions(const Findings *findings, const StudyResult *result)
{
    GPtrArray *cautions = g_ptr_array_new_with_free_func(g_free);
    const Dataset *dataset = result->dataset;
    if (!dataset) {
        caution_of_setting(cautions, result->of.setting);
        return cautions;
    }
    if (dataset->count < FEW_BENCHMARKS)
        g_ptr_array_add(
            cautions, g_strdup_printf(_("With only %zu benchmarks there is little to learn from, and only a "
                                        "large lead can be told from chance."),
                                      dataset->count));
    size_t most_runs = 0;
    for (size_t i = 0; i < findings->results->len; i++) {
        const StudyResult *other = findings->results->pdata[i];
        if (other->dataset == dataset)
            most_runs = MAX(most_runs, other->training.runs);
    }
    /* A prediction is scored against all the runs, the drawn ones among them. */
    const size_t typical = dataset_typical_runs(dataset);
    if (dataset->use == USE_FEW_RUNS && 2 * most_runs > typical)
        g_ptr_array_add(cautions,
                        g_strdup_printf(_("%zu runs are most of the %zu that a benchmark has, which flatters "
                                          "the methods that follow the runs closely."),
                                        most_runs, typical));
    return cautions;
}

static char *introduce(const StudyResult *result)
{
    if (!result)
        return NULL;
    if (result->dataset && result->dataset->to)
        return g_strdup_printf(_("%s (KS %.3f, and the median off by %.0f%%)"), result->name,
                               result->scores[KS_SHAPE], 100 * expm1(result->scores[KS_LEVEL]));
    if (result->dataset)
        return g_strdup_printf(_("%s (KS %.3f, and %.3f in seconds)"), result->name, result->scores[KS_SHAPE],
                               result->scores[KS_SECONDS]);
    return g_strdup_printf(_("%s (%s; AUC %.2f)"), result->name, _(result->title), result->scores[SCORE_AUC]);
}

static void append_verdict(GString *text, const Recommendation *best)
{
    g_autofree char *leader = introduce(best->leader), *runner_up = introduce(best->runner_up),
                    *baseline = introduce(best->baseline);
    if (!best->leader)
        g_string_append(text, _("There are only baselines, so there is no model to recommend."));
    else if (best->lead == LEAD_UNKNOWN)
        g_string_append(text, best->leader->dataset
                                  ? _("It takes six benchmarks to tell a lead from chance, so no model can "
                                      "be recommended. Measure more of them.")
                                  : _("Too few folds hold both stable and unstable benchmarks to recommend a "
                                      "model. Use fewer folds, or more benchmarks."));
    else if (best->lead == LEAD_NONE)
        g_string_append_printf(text,
                               _("Trust none of these models. The leader, %s, is no better than the baseline "
                                 "%s, as far as these folds can tell."),
                               leader, baseline);
    else if (best->lead == LEAD_TIED)
        g_string_append_printf(text,
                               _("Use %s. It beats the baselines, but is no better than the runner-up, %s, "
                                 "as far as these folds can tell."),
                               leader, runner_up);
    else if (runner_up)
        g_string_append_printf(text, _("Use %s. It beats the baselines and the runner-up, %s."), leader,
                               runner_up);
    else
        g_string_append_printf(text, _("Use %s. It beats the baselines."), leader);
    if (best->leader && best->lead >= LEAD_TIED && !best->leader->dataset &&
        best->leader->scores[SCORE_AUC] < weak_auc)
        g_string_append_printf(text, " %s", _("Even so it is only a weak hint: a few runs will say more."));
}

char *recommendation_text(const Leaderboard *board)
{
    const Recommendation *best = &board->recommendation;
    GString *text = g_string_new(NULL);
    if (!board->first->dataset)
        g_string_printf(text, "%s ",
                        board->first->of.split == FOLDS_RANDOM
                            ? _("For more benchmarks of projects that have been measured (random folds):")
                            : _("For a project that has not been measured (folds by project):"));
    append_verdict(text, best);
    if (best->lead >= LEAD_TIED && board->without_runs.leader && board->without_runs.leader != best->leader) {
        g_string_append_c(text, ' ');
        g_string_append_printf(text, _("%s needs a benchmark's first runs. Before there are any:"),
                               best->leader->name);
        g_string_append_c(text, ' ');
        append_verdict(text, &board->without_runs);
    }
    return g_string_free(text, FALSE);
}

/* Of what the result's ranking score sums up, with that score as its mark. */
static TableCell box_of(const StudyResult *result, Style style)
{
    const size_t score = result_ranking_score(result);
    g_autoptr(SortedSample) sample = scores_column(result->summed, score);
    const double value = result->scores[score];
    return (TableCell){CELL_BOX,
                       style,
                       "",
                       .unit = "",
                       .value = value,
                       fmin(value, sample_quantile(sample, 0.05)),
                       fmax(value, sample_quantile(sample, 0.95)),
                       {sample_quantile(sample, 0.25), sample_quantile(sample, 0.75)}};
}

Table *leaderboard_table(const Leaderboard *board, const char *default_name)
{
    static const struct {
        const char *title;
        size_t score;
        int optional, decimals;
    } kinds[][SCORE_COUNT + 1] = {
        {{"KS", KS_SHAPE, 0, 3}, {N_("In seconds"), KS_SECONDS, 1, 3}, {N_("Both"), KS_BOTH, 0, 3}},
        {{"AUC", SCORE_AUC, 0, 3},
         {"MCC", SCORE_MCC, 1, 2},
         {N_("Prec."), SCORE_PRECISION, 2, 2},
         {N_("Recall"), SCORE_RECALL, 2, 2},
         {"F1", SCORE_F1, 3, 2}},
        {{"KS", KS_SHAPE, 0, 3},
         {N_("In seconds"), KS_SECONDS, 2, 3},
         {N_("Level"), KS_LEVEL, 1, 3},
         {N_("Both"), KS_BOTH, 0, 3}}};
    enum { FEW_RUNS, STABILITY, ACROSS_SYSTEMS };
    const Dataset *dataset = board->first->dataset;
    const size_t kind = !dataset      ? STABILITY
                        : dataset->to ? ACROSS_SYSTEMS
                                      : FEW_RUNS,
                 ranking = result_ranking_score(board->first);
    Interval range = kind == STABILITY ? (Interval){0.4, 1} : (Interval){0, 0.2};
    for (size_t i = 0; i < board->results->len; i++) {
        const TableCell box = box_of(board->results->pdata[i], STYLE_PLAIN);
        range =
            (Interval){fmin(range.low, floor(box.low * 10) / 10), fmax(range.high, ceil(box.high * 10) / 10)};
    }
    Table *table = table_new();
    table_column(table, (TableColumn){_("Model"), .kind = COLUMN_TEXT});
    table_column(table, (TableColumn){NULL, COLUMN_TEXT, .optional = 4, .key = "description"});
    for (size_t i = 0; kinds[kind][i].title; i++) {
        table_column(table, (TableColumn){_(kinds[kind][i].title), COLUMN_NUMBER, kinds[kind][i].optional,
                                          .width = 5});
        if (kinds[kind][i].score == ranking)
            table_column(table, (TableColumn){NULL, COLUMN_GRAPHIC, .width = 20, .widest = 70,
                                              .key = "spread", .axis = {range.low, range.high, .unit = ""}});
    }
    table_column(table, (TableColumn){NULL, COLUMN_TEXT, .width = 10, .key = "note"});
    for (size_t row = 0; row < board->results->len; row++) {
        const StudyResult *result = board->results->pdata[row];
        const bool recommended =
            result == board->recommendation.leader && board->recommendation.lead >= LEAD_TIED;
        const Style usual = result->baseline ? STYLE_FAINT : STYLE_PLAIN,
                    style = recommended ? STYLE_GOOD : usual;
        table_text(table, style, "%s", result->name);
        table_text(table, STYLE_FAINT, "%s", _(result->title));
        for (size_t i = 0; kinds[kind][i].title; i++) {
            const size_t score = kinds[kind][i].score;
            table_fixed(table, score == ranking ? style : usual, result->scores[score],
                        kinds[kind][i].decimals);
            if (score == ranking)
                table_add(table, box_of(result, style == STYLE_PLAIN ? STYLE_MEASURED : style));
        }
        if (result->name == default_name)
            table_text(table, STYLE_ACCENT, "%s", _("✓ default"));
        else if (result->baseline || recommended)
            table_text(table, style, "%s", recommended ? _("✓ use this") : _("baseline"));
        table_end_row(table);
    }
    return table;
}

static const StudyResult *result_with(const GPtrArray *results, Facet facet, const char *value)
{
    for (size_t i = 0; i < results->len; i++)
        if (((const StudyResult *)results->pdata[i])->facets.of[facet] == value)
            return results->pdata[i];
    return NULL;
}

Table *scores_grid(const GPtrArray *results, Facet rows, Facet columns, size_t score)
{
    const bool of_ks = ((const StudyResult *)results->pdata[0])->dataset != NULL;
    g_autoptr(GPtrArray) values = results_values(results, columns);
    Table *table = table_new();
    table_column(table, (TableColumn){facet_title(rows), .kind = COLUMN_TEXT});
    double best = NAN;
    for (size_t i = 0; i < results->len; i++)
        best = (of_ks ? fmin : fmax)(best, ((const StudyResult *)results->pdata[i])->scores[score]);
    for (size_t column = 0; column < values->len; column++) {
        g_autofree char *title = facet_text(result_with(results, columns, values->pdata[column]), columns);
        table_column(table, (TableColumn){title, COLUMN_NUMBER, .keeps_case = true});
    }
    g_autoptr(GPtrArray) lines = results_group(results, 1U << columns);
    for (size_t row = 0; row < lines->len; row++) {
        const GPtrArray *line = lines->pdata[row];
        g_autofree char *title = facet_text(line->pdata[0], rows);
        table_text(table, STYLE_STRONG, "%s", title);
        for (size_t column = 0; column < values->len; column++) {
            const StudyResult *result = result_with(line, columns, values->pdata[column]);
            const double value = result ? result->scores[score] : NAN;
            table_fixed(table, value == best ? STYLE_GOOD : STYLE_PLAIN, value, 3);
        }
    }
    return table;
}

static void explain_score(Document *document, const char *name, double score, const char *meaning)
{
    if (isnan(score))
        document_fact(document, name, STYLE_PLAIN, "–  %s", meaning);
    else
        document_fact(document, name, STYLE_PLAIN, "%.3f  %s", fabs(score) < 0.0005 ? 0 : score, meaning);
}

/* `format` has a %s for it. */
static void explain_p(Document *document, const char *format, double p)
{
    g_autofree char *text = g_strdup_printf(p < 0.001 ? "<%.3f" : "%.3f", fmax(p, 0.001));
    if (!isnan(p))
        document_print(document, STYLE_PLAIN, format, text);
}

Document *result_explanation(const Findings *findings, const Leaderboard *board, const StudyResult *result)
{
    Document *document = document_new();
    if (findings->complete) {
        g_autofree char *text = recommendation_text(board);
        document_note(document, board->recommendation.lead >= LEAD_TIED ? STYLE_GOOD : STYLE_WARNING, text);
        document_gap(document);
        explain_p(document, _("Against the best baseline, p is %s."), board->recommendation.baseline_p);
        explain_p(document, _("Against the runner-up, p is %s."), board->recommendation.runner_up_p);
        document_paragraph(document, STYLE_FAINT,
                           _("A lead counts where p, the chance of so large a one by luck, is below 0.05."));
    }
    g_autoptr(GPtrArray) cautions = study_cautions(findings, result);
    for (size_t i = 0; i < cautions->len; i++)
        document_note(document, STYLE_WARNING, cautions->pdata[i]);
    document_heading(document, _(result->title));
    const double *scores = result->scores;
    const char *box =
        _("A box holds half of the benchmarks, and its whiskers 90%. Its mark is the mean beside it.");
    if (result->dataset) {
        explain_score(
            document, "KS", scores[KS_SHAPE],
            _("The largest gap between the predicted and the measured shape, from 0 to 1, on average."));
        explain_score(document, _("in seconds"), scores[KS_SECONDS],
                      _("The same, where a wrong level counts too."));
        if (result->dataset->to)
            explain_score(document, _("level"), scores[KS_LEVEL],
                          _("How far off the median is in seconds, as a logarithm: 0.1 is about a tenth."));
        explain_score(document, _("both"), scores[KS_BOTH],
                      _("The mean of the first and the last, by which the models are ranked."));
    } else {
        explain_score(document, "AUC", scores[SCORE_AUC],
                      _("How often an unstable benchmark is rated above a stable one; 0.5 is guessing."));
        explain_score(document, "MCC", scores[SCORE_MCC],
                      _("How well its yes and no agree with the truth; 0 is guessing."));
        explain_score(document, _("precision"), scores[SCORE_PRECISION],
                      _("The share of its warnings that are right."));
        explain_score(document, _("recall"), scores[SCORE_RECALL],
                      _("The share of the unstable ones that it finds."));
        explain_score(document, "F1", scores[SCORE_F1], _("Those two in one figure."));
        box = result->summed == result->rows
                  ? _("A box holds half of the folds' AUC, around their median. Its whiskers hold 90%.")
                  : _("Each repeat's folds by project are pooled, so a box holds half of the repeats' AUC, "
                      "around their median.");
    }
    document_gap(document);
    if (result->one_class_folds > 0)
        document_print(document, STYLE_FAINT,
                       ngettext("%zu fold has one class only, and no AUC.",
                                "%zu folds have one class only, and no AUC.", result->one_class_folds),
                       result->one_class_folds);
    document_paragraph(document, STYLE_FAINT, box);
    return document;
}

void study_chapter(Document *document, const char *title, const char *setting, const char *source)
{
    g_autofree char *heading = g_strjoin(": ", title, setting, NULL);
    document_heading(document, heading);
    document_paragraph(document, STYLE_FAINT, source);
}
