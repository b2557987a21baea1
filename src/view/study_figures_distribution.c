/* The figures of Baydoun et al., as far as a study of distributions has what they need. */
#include "base/error.h"
#include "predict/distribution/model.h"
#include "view/study.h"

#include <math.h>

enum { MOST_DENSITIES = 120, DENSITIES_ABREAST = 5, OVERLAYS = 9, OVERLAYS_ABREAST = 3 };

static const StudyResult *result_at(const GPtrArray *results, size_t index)
{
    return results->pdata[index];
}

/* `format` takes the result's runs and the benchmark's KS. */
static void retitle(Figure *figure, const char *format, const StudyResult *result, size_t benchmark)
{
    g_autofree char *runs = facet_text(result, FACET_RUNS);
    g_free(figure->title);
    figure->title = g_strdup_printf(format, runs, matrix_row(result->rows, benchmark)[KS_SHAPE]);
}

/* Once for each system that is predicted. */
static void write_densities(Document *document, const Findings *findings)
{
    g_autoptr(GHashTable) shown = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < findings->leaderboards->len; i++) {
        const Dataset *dataset = ((const Leaderboard *)findings->leaderboards->pdata[i])->first->dataset;
        char *system = dataset->to ? dataset->to : dataset->from;
        if (!g_hash_table_add(shown, system))
            continue;
        study_chapter(document, _("Densities"), system,
                      _("Each benchmark's measured times. As Fig. 3 of Baydoun et al."));
        if (dataset->count > MOST_DENSITIES)
            document_print(document, STYLE_WARNING, _("These are the first %d of %zu benchmarks."),
                           MOST_DENSITIES, dataset->count);
        for (size_t j = 0; j < MIN(dataset->count, MOST_DENSITIES); j++) {
            Figure *figure = density_figure(dataset->examples[j], NULL, NULL);
            figure->abreast = DENSITIES_ABREAST;
            document_figure(document, figure);
        }
    }
}

/* A violin of the benchmarks' KS for each result, named by `facet`. Its box has the mean as its mark. */
static Figure *violins_figure(const char *title, const GPtrArray *results, Facet facet, size_t score)
{
    Figure *figure = figure_new(title);
    figure_set_x(figure, score == KS_SHAPE ? "KS" : _("KS in seconds"), (Axis){0, 1, .unit = ""});
    for (size_t i = 0; i < results->len; i++) {
        const StudyResult *result = result_at(results, i);
        g_autofree char *name = facet == FACET_FROM ? study_setting_text(result, FACET(RUNS) | FACET(DRAW))
                                                    : facet_text(result, facet);
        g_autofree char *label = g_strdup_printf("%s: %.3f", name, result->scores[score]);
        g_autoptr(SortedSample) sample = scores_column(result->rows, score);
        const Pen pen = {result->baseline ? STYLE_FAINT : STYLE_MEASURED, STROKE_SOLID};
        const double row = figure_category(&figure->y, label);
        layer_add_violin(figure_layer(figure, LAYER_VIOLINS, pen, NULL), row, sample);
        layer_add_item(
            figure_layer(figure, LAYER_BOXES, pen, NULL),
            (FigureItem){result->scores[score], row, sample_quantile(sample, 0.05),
                         sample_quantile(sample, 0.95),
                         .quartiles = {sample_quantile(sample, 0.25), sample_quantile(sample, 0.75)}});
    }
    return figure;
}

static void write_violins(Document *document, const char *title, const char *setting, const char *source,
                          const GPtrArray *results, Facet facet)
{
    study_chapter(document, title, setting, source);
    document_paragraph(document, STYLE_FAINT,
                       _("A violin shows the held-out benchmarks. Its box holds half of them, and the mark "
                         "and the number are their mean."));
    document_figure(document, violins_figure(_("Shape"), results, facet, KS_SHAPE));
    document_figure(document, violins_figure(_("Shape and level"), results, facet, KS_SECONDS));
}

/* Where k or the distance is varied, the paper's value or else the first stands for a method. */
static void write_methods(Document *document, const GPtrArray *results)
{
    g_autoptr(GPtrArray) variants = results_group(results, FACET(K) | FACET(DISTANCE));
    g_autoptr(GPtrArray) firsts = g_ptr_array_new();
    g_autofree char *setting = study_setting_text(result_at(results, 0), 0);
    size_t models = 0;
    for (size_t i = 0; i < variants->len; i++) {
        const GPtrArray *group = variants->pdata[i];
        size_t usual = group->len - 1;
        while (usual > 0 &&
               !g_str_equal(result_at(group, usual)->name, result_at(group, usual)->method->name))
            usual--;
        g_ptr_array_add(firsts, group->pdata[usual]);
        models += !result_at(firsts, i)->baseline;
    }
    if (models > 1) {
        write_violins(document, _("KS by method"), setting,
                      result_at(results, 0)->dataset->to ? _("As Fig. 7 of Baydoun et al.")
                                                         : _("As Fig. 4 of Baydoun et al."),
                      firsts, FACET_COUNT);
        document_append(document, methods_document(firsts));
    }
    for (size_t i = 0; i < variants->len; i++) {
        const GPtrArray *group = variants->pdata[i];
        g_autofree char *subject = g_strjoin(", ", result_at(group, 0)->method->name, setting, NULL);
        if (group->len == 1)
            continue;
        write_violins(document, _("KS by k and distance"), subject, NULL, group, FACET_COUNT);
        document_table(document, scores_grid(group, FACET_DISTANCE, FACET_K, KS_SHAPE));
    }
}

static int by_runs(const void *a, const void *b)
{
    const size_t first = (*(const StudyResult *const *)a)->training.runs - 1; /* ALL_RUNS wraps to the end */
    const size_t second = (*(const StudyResult *const *)b)->training.runs - 1;
    return (first > second) - (first < second);
}

/* What a few runs of one typical benchmark show as they are, and what a method makes of the usual number. */
static void write_few_runs(Document *document, const Findings *findings, const GPtrArray *series)
{
    const StudyResult *last = result_at(series, series->len - 1);
    const StudyResult *usual =
        findings_find(findings, last->facets, FACET_RUNS,
                      findings_usual_leaderboard(findings, last)->first->facets.of[FACET_RUNS]);
    if (!usual || usual->dataset->to)
        return;
    g_autofree size_t *order = benchmarks_by_ks(usual);
    const size_t benchmark = order[usual->dataset->count / 2];
    g_autofree char *subject = g_strjoin(", ", usual->dataset->examples[benchmark]->name, usual->name, NULL);
    study_chapter(document, _("A few runs and a prediction"), subject,
                  _("The benchmark with the median KS. As Fig. 1 of Baydoun et al."));
    Facets plain = {{[FACET_MODEL] = g_intern_string(method_runs.learner),
                     [FACET_REPRESENTATION] = g_intern_string(method_runs.representation),
                     [FACET_DRAW] = usual->facets.of[FACET_DRAW],
                     [FACET_FROM] = usual->facets.of[FACET_FROM]}};
    Figure *prediction = overlay_figure(usual, benchmark);
    for (size_t i = 0; i < series->len; i++) {
        const StudyResult *result =
            findings_find(findings, plain, FACET_RUNS, result_at(series, i)->facets.of[FACET_RUNS]);
        if (result->training.runs == 1) /* one run has no shape */
            continue;
        Figure *figure =
            density_figure(usual->dataset->examples[benchmark], _("all the runs"), &prediction->x.scale);
        retitle(figure, _("%s as they are, KS %.2f"), result, benchmark);
        const Distribution *runs = &result->typical[benchmark];
        FigureLayer *points =
            figure_layer(figure, LAYER_POINTS, (Pen){STYLE_WARNING, STROKE_POINTS}, _("those few"));
        for (size_t run = 0; run < MIN(result->training.runs, QUANTILE_COUNT); run++)
            layer_add(points,
                      runs->quantiles_s[(2 * run + 1) * QUANTILE_COUNT /
                                        (2 * MIN(result->training.runs, QUANTILE_COUNT))] /
                          runs->mean_s,
                      0);
        document_figure(document, figure);
    }
    retitle(prediction, _("Predicted from %s, KS %.2f"), usual, benchmark);
    document_figure(document, prediction);
}

/* No more lines in one figure than there are pens to tell them apart. */
static void write_lines(Document *document, const GPtrArray *results)
{
    g_autoptr(GPtrArray) models = results_group(results, FACET(RUNS));
    for (size_t first = 0; first < models->len; first += SERIES_PENS) {
        g_autoptr(GPtrArray) some = g_ptr_array_new();
        for (size_t i = first; i < MIN(models->len, first + SERIES_PENS); i++)
            g_ptr_array_extend(some, models->pdata[i], NULL, NULL);
        document_figure(document, runs_figure(some));
    }
}

static void write_runs(Document *document, const Findings *findings)
{
    g_autoptr(GPtrArray) groups = results_group(findings->results, FACET(RUNS));
    g_autoptr(GPtrArray) varied = g_ptr_array_new();
    for (size_t i = 0; i < groups->len; i++) {
        GPtrArray *series = groups->pdata[i];
        const StudyResult *first = result_at(series, 0);
        if (series->len == 1)
            continue;
        g_ptr_array_sort(series, by_runs);
        for (size_t j = 0; j < series->len; j++)
            if (result_at(series, j)->training.runs != ALL_RUNS)
                g_ptr_array_add(varied, series->pdata[j]);
        if (first->baseline)
            continue;
        g_autofree char *setting = study_setting_text(first, FACET(RUNS)),
                        *subject = g_strjoin(", ", first->name, setting, NULL);
        write_violins(document, _("KS by runs"), subject, _("As Fig. 6 of Baydoun et al."), series,
                      FACET_RUNS);
        write_few_runs(document, findings, series);
    }
    g_autoptr(GPtrArray) settings = results_group(varied, FACETS_OF_MODEL | FACET(RUNS));
    for (size_t i = 0; i < settings->len; i++) {
        g_autofree char *setting = study_setting_text(result_at(settings->pdata[i], 0), FACET(RUNS));
        study_chapter(document, _("Mean KS against runs"), setting, NULL);
        write_lines(document, settings->pdata[i]);
    }
}

static void write_directions(Document *document, const Findings *findings)
{
    g_autoptr(GPtrArray) across = g_ptr_array_new();
    for (size_t i = 0; i < findings->results->len; i++)
        if (result_at(findings->results, i)->dataset->to && !result_at(findings->results, i)->baseline)
            g_ptr_array_add(across, findings->results->pdata[i]);
    g_autoptr(GPtrArray) groups = results_group(across, FACET(FROM) | FACET(TO));
    for (size_t i = 0; i < groups->len; i++) {
        const GPtrArray *group = groups->pdata[i];
        if (group->len > 1)
            write_violins(document, _("KS by direction"), result_at(group, 0)->name,
                          _("As Fig. 8 of Baydoun et al."), group, FACET_FROM);
    }
}

static void write_overlays(Document *document, const StudyResult *result)
{
    const size_t count = result->dataset->count, shown = MIN(count, OVERLAYS);
    g_autofree size_t *order = benchmarks_by_ks(result);
    g_autofree char *setting = study_setting_text(result, 0),
                    *subject = g_strjoin(", ", result->name, setting, NULL);
    study_chapter(
        document, _("Held-out predictions"), subject,
        result->dataset->to
            ? _("Benchmarks at even steps from the best predicted to the worst. As Fig. 9 of Baydoun et al.")
            : _("Benchmarks at even steps from the best predicted to the worst. As Fig. 5 of Baydoun et "
                "al."));
    for (size_t i = 0; i < shown; i++) {
        Figure *figure = overlay_figure(result, order[i * (count - 1) / MAX(shown - 1, 1)]);
        figure->abreast = OVERLAYS_ABREAST;
        document_figure(document, figure);
    }
}

void distribution_write_figures(Document *document, const Findings *findings, StudyDetail detail)
{
    if (detail.follow_up) {
        write_runs(document, findings);
        return;
    }
    write_densities(document, findings);
    g_autoptr(GPtrArray) groups =
        results_group(findings->results, FACETS_OF_MODEL); /* as the leaderboards, in the plan's order */
    for (size_t i = 0; i < groups->len; i++) {
        const GPtrArray *results = groups->pdata[i];
        const Leaderboard *board = findings->leaderboards->pdata[i];
        write_methods(document, results);
        for (size_t j = 0; board == findings_usual_leaderboard(findings, board->first) && j < results->len;
             j++) {
            const StudyResult *result = result_at(results, j);
            if (result == board->recommendation.leader || result->name == detail.model ||
                g_str_equal(result->name, method_knn_pearson.name))
                write_overlays(document, result);
        }
    }
    write_runs(document, findings);
    write_directions(document, findings);
}
