/* The tables and figures of a study of distributions. */
#include "base/error.h"
#include "stats/density.h"
#include "view/series_figures.h"
#include "view/study.h"

#include <math.h>

enum { CURVE_POINTS = 160 };

static void write_benchmarks(Document *document, const GPtrArray *results)
{
    const StudyResult *first = results->pdata[0];
    g_autofree char *setting = study_setting_text(first, 0);
    study_chapter(document, _("KS of each benchmark"), setting, NULL);
    Table *table = table_new();
    table_column(table, (TableColumn){_("Benchmark"), COLUMN_NAME, .key = "benchmark"});
    Facts *legend = facts_new(); /* numbers stand for the methods, whose names would not fit abreast */
    for (size_t i = 0; i < results->len; i++) {
        g_autofree char *number = g_strdup_printf("%zu", i + 1),
                        *name = facet_text(results->pdata[i], FACET_COUNT);
        table_column(table, (TableColumn){number, COLUMN_NUMBER,
                                          .key = ((const StudyResult *)results->pdata[i])->name});
        facts_add(legend, number, STYLE_PLAIN, "%s", name);
    }
    for (size_t row = 0; row < first->dataset->count; row++) {
        table_text(table, STYLE_PLAIN, "%s", first->dataset->examples[row]->name);
        for (size_t i = 0; i < results->len; i++)
            table_fixed(table, STYLE_PLAIN,
                        matrix_row(((const StudyResult *)results->pdata[i])->rows, row)[KS_SHAPE], 2);
    }
    document_table(document, table);
    document_facts(document, legend);
}

static void write_failures(Document *document, const GPtrArray *results)
{
    double failed = 0, trials = 0;
    for (size_t i = 0; i < results->len; i++) {
        const StudyResult *result = results->pdata[i];
        failed += result->scores[KS_APPROXIMATE] * (double)result->trials;
        trials += (double)result->trials;
    }
    g_autofree char *note = g_strdup_printf(
        _("The solver of %s did not converge in %zu of %zu predictions; a simpler shape stood in."),
        ((const StudyResult *)results->pdata[0])->name, (size_t)round(failed), (size_t)trials);
    if (failed > 0)
        document_note(document, STYLE_PLAIN, note);
}

static void write_grids(Document *document, const GPtrArray *results)
{
    g_autofree char *setting = study_setting_text(results->pdata[0], FACET(RUNS));
    g_autoptr(GPtrArray) by_model = results_group(results, FACET(RUNS));
    g_autoptr(GPtrArray) varied = g_ptr_array_new();
    for (size_t i = 0; i < by_model->len; i++)
        if (((const GPtrArray *)by_model->pdata[i])->len > 1)
            g_ptr_array_extend(varied, by_model->pdata[i], NULL, NULL);
    for (size_t score = KS_SHAPE; varied->len > 0 && score <= KS_SECONDS; score++) {
        study_chapter(document, score == KS_SHAPE ? _("KS by runs") : _("KS in seconds by runs"), setting,
                      NULL);
        document_table(document, scores_grid(varied, FACET_COUNT, FACET_RUNS, score));
    }
}

/* The results of one dataset and one way of drawing its runs. */
static void write_dataset(Document *document, const Findings *findings, const GPtrArray *results,
                          bool per_benchmark)
{
    const StudyResult *first = results->pdata[0];
    g_autoptr(GPtrArray) by_runs = results_group(results, FACETS_OF_MODEL),
                         by_model = results_group(results, FACET(RUNS));
    const Leaderboard *board = findings_usual_leaderboard(findings, first);
    g_autofree char *usual = study_setting_text(board->first, 0);
    study_chapter(document, _("Leaderboard"), usual, NULL);
    document_print(document, STYLE_PLAIN, _("%zu benchmarks, held out in %zu folds."), first->dataset->count,
                   first->folds);
    document_table(document, leaderboard_table(board, NULL));
    if (first->dataset->to)
        document_paragraph(document, STYLE_FAINT,
                           _("Across systems a prediction often misses all the runs, and KS in seconds does "
                             "not see by how much. "
                             "So the level takes its place in the ranking: how far off the median is in "
                             "seconds, as a logarithm. 0.1 is about a tenth."));
    for (size_t i = 0; i < by_model->len; i++)
        write_failures(document, by_model->pdata[i]);
    g_autoptr(GPtrArray) cautions = study_cautions(findings, first);
    for (size_t i = 0; i < cautions->len; i++)
        document_note(document, STYLE_WARNING, cautions->pdata[i]);

    write_grids(document, results);
    for (size_t i = 0; per_benchmark && i < by_runs->len; i++)
        write_benchmarks(document, by_runs->pdata[i]);
}

void distribution_write(Document *document, const Findings *findings, StudyDetail detail)
{
    if (detail.follow_up) {
        write_grids(document, findings->results);
        return;
    }
    document_paragraph(
        document, STYLE_FAINT,
        _("KS is the largest gap between the predicted and the measured distribution, from 0 to 1, "
          "averaged over the benchmarks. It compares shapes, each divided by its mean; in seconds, "
          "their place counts too. The models are ranked by the mean of both."));
    g_autoptr(GPtrArray) groups = results_group(findings->results, FACETS_OF_MODEL | FACET(RUNS));
    for (size_t i = 0; i < groups->len; i++)
        write_dataset(document, findings, groups->pdata[i], detail.per_benchmark || detail.whole);
}

Document *methods_document(const GPtrArray *results)
{
    g_autoptr(GPtrArray) papers = g_ptr_array_new();
    Facts *others = facts_new();
    for (size_t i = 0; i < results->len; i++) {
        StudyResult *result = results->pdata[i];
        if (result->method->kind == METHOD_PAPER)
            g_ptr_array_add(papers, result);
        else if (!isnan(result->scores[KS_SHAPE]))
            facts_add(others, result->name, STYLE_PLAIN, "%.3f  %s", result->scores[KS_SHAPE],
                      _(result->title));
    }
    Document *document = document_new();
    document_paragraph(
        document, STYLE_PLAIN,
        _("Mean KS. A row is a way to represent a distribution, and a column is the model that learns it."));
    document_table(document,
                   papers->len ? scores_grid(papers, FACET_REPRESENTATION, FACET_MODEL, KS_SHAPE) : NULL);
    document_facts(document, others);
    return document;
}

static int by_ks(const void *a, const void *b, void *rows)
{
    const double first = matrix_row(rows, *(const size_t *)a)[KS_SHAPE],
                 second = matrix_row(rows, *(const size_t *)b)[KS_SHAPE];
    return (first > second) - (first < second);
}

size_t *benchmarks_by_ks(const StudyResult *result)
{
    GArray *order = g_array_new(FALSE, FALSE, sizeof(size_t));
    for (size_t i = 0; i < result->dataset->count; i++)
        g_array_append_val(order, i);
    g_array_sort_with_data(order, by_ks, result->rows);
    return (size_t *)g_array_free(order, FALSE);
}

/* The density of a sample in seconds, over `range` of time divided by `mean_s`. */
static void add_density(FigureLayer *layer, const SortedSample *sample, double mean_s, Interval range)
{
    g_autoptr(Density) density =
        density_estimate(sample, range.low * mean_s, range.high * mean_s, CURVE_POINTS);
    for (size_t i = 0; i < CURVE_POINTS; i++)
        layer_add(layer, range.low + (range.high - range.low) * (double)i / (CURVE_POINTS - 1),
                  density->values[i] * mean_s);
}

static Interval relative_range(const SortedSample *sample, double mean_s)
{
    const PlotRange range = density_plot_range(sample);
    return (Interval){range.low / mean_s, range.high / mean_s};
}

static Figure *measured_figure(const char *title, const Example *example, const char *label, Interval range)
{
    const SortedSample *times = example->truth;
    Figure *figure = figure_new(title);
    figure_set_x(figure, _("time ÷ mean time"), (Axis){range.low, range.high, .unit = ""});
    figure->y.unlabelled = true;
    add_density(figure_layer(figure, LAYER_LINE, PEN_MEASURED, label), times, example->truth_mean_s, range);
    figure_note_outliers(figure, sample_count_below(times, range.low * example->truth_mean_s),
                         times->count - sample_count_up_to(times, range.high * example->truth_mean_s));
    return figure;
}

Figure *density_figure(const Example *example, const char *label, const Axis *axis)
{
    const Interval range =
        axis ? (Interval){axis->low, axis->high} : relative_range(example->truth, example->truth_mean_s);
    return measured_figure(example->name, example, label, range);
}

Figure *overlay_figure(const StudyResult *result, size_t benchmark)
{
    const Example *example = result->dataset->examples[benchmark];
    const Distribution *typical = &result->typical[benchmark];
    g_autofree char *title =
        g_strdup_printf("%s, KS %.2f", example->name, matrix_row(result->rows, benchmark)[KS_SHAPE]);
    g_autoptr(SortedSample) predicted = sample_sort(typical->quantiles_s, QUANTILE_COUNT);
    const double mean_s = typical->mean_s > 0 ? typical->mean_s : example->truth_mean_s;
    const Interval measured = relative_range(example->truth, example->truth_mean_s),
                   expected = relative_range(predicted, mean_s);
    const Interval range = {fmin(measured.low, expected.low), fmax(measured.high, expected.high)};
    Figure *figure = measured_figure(title, example, _("measured"), range);
    add_density(figure_layer(figure, LAYER_LINE, PEN_PREDICTED, _("predicted shape")), predicted, mean_s,
                range);
    return figure;
}

Figure *runs_figure(const GPtrArray *results)
{
    Figure *figure = figure_new(_("KS against runs"));
    g_autoptr(GPtrArray) models = results_group(results, FACET(RUNS));
    double highest = 0.1;
    for (size_t i = 0; i < models->len; i++) {
        const GPtrArray *model = models->pdata[i];
        FigureLayer *line =
            figure_layer(figure, LAYER_LINE, pen_of_series(i), ((const StudyResult *)model->pdata[0])->name);
        for (size_t j = 0; j < model->len; j++) {
            const StudyResult *result = model->pdata[j];
            layer_add(line, (double)result->training.runs, result->scores[KS_SHAPE]);
            highest = fmax(highest, result->scores[KS_SHAPE]);
        }
    }
    figure_set_x(figure, _("runs"), (Axis){.whole = true, .unit = ""});
    figure_set_y(figure, "KS", (Axis){0, fmin(1, axis_round_up(highest)), .unit = ""});
    return figure;
}
