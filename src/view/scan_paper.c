/* A scan in the layout of the published data of Laaber et al. (doi:10.5281/zenodo.4783139). */
#include "view/scan.h"

#include "stats/moments.h"
#include "stats/variability.h"

#include <math.h>

/* The published data has net/http/httptrace after this. No model uses it, so it is not counted, and left
 * empty. */
static bool precedes_httptrace(size_t feature)
{
    return g_str_has_suffix(features_name(feature), "/httptest");
}

static void add_column(Table *table, const char *name, ColumnKind kind)
{
    table_column(table, (TableColumn){name, kind, .keeps_case = true});
}

static void add_columns(Table *table)
{
    static const char *const figures[] = {"executions", "mean",       "cv",   "rciw95",
                                          "rciw99",     "rciw99mjhd", "rmad", "rmadhd"};
    add_column(table, "project_name", COLUMN_TEXT);
    add_column(table, "function", COLUMN_TEXT);
    for (size_t i = 0; i < G_N_ELEMENTS(figures); i++)
        add_column(table, figures[i], COLUMN_NUMBER);
    for (size_t feature = 0; feature < FEATURE_COUNT; feature++) {
        add_column(table, features_name(feature), COLUMN_NUMBER);
        if (precedes_httptrace(feature))
            add_column(table,
                       feature < FEATURE_KINDS ? "code_net/http/httptrace" : "bench_net/http/httptrace",
                       COLUMN_NUMBER);
    }
}

/* The paper's tables are of the first 5, 10, 20 and 30 runs. 0 if it has fewer. */
static size_t paper_runs(const Result *measured)
{
    static const size_t sizes[] = {30, 20, 10, 5};
    for (size_t i = 0; measured && measured->runs->timed_out == 0 && i < G_N_ELEMENTS(sizes); i++)
        if (measured->runs->count >= sizes[i])
            return sizes[i];
    return 0;
}

/* rciw95 and rmad, which varscope does not use, stay empty. */
static void add_figures(Table *table, const RiskRanking *ranking, const Result *measured)
{
    enum { MEAN, CV, RCIW_95, RCIW_BOOT, RCIW_MJ, RMAD_PLAIN, RMAD, FIGURES };
    double figures[FIGURES] = {NAN, NAN, NAN, NAN, NAN, NAN, NAN};
    const size_t count = paper_runs(measured);
    if (count > 0) {
        const double *times_s = measured->runs->metrics[0].values;
        g_autoptr(SortedSample) sample = sample_sort(times_s, count);
        const Moments moments = moments_of(times_s, count);
        figures[MEAN] = 1e9 * moments.mean;
        figures[CV] = 100 * moments.sd * sqrt((double)count / (double)(count - 1)) / moments.mean;
        figures[RCIW_BOOT] = variability_rciw_boot(sample, measured->campaign->seed);
        figures[RCIW_MJ] = variability_rciw_mj(sample);
        figures[RMAD] = variability_rmad(sample);
    }
    table_count(table, STYLE_PLAIN, count > 0 ? count : ranking->model->iterations);
    for (size_t i = 0; i < FIGURES; i++)
        table_number(table, STYLE_PLAIN, figures[i], "");
}

Document *scan_paper_table(const RiskRanking *ranking)
{
    const char *project = ranking->scan->project;
    Table *table = table_new();
    add_columns(table);
    for (const Risk *risk = ranking->risks; risk < ranking->risks + ranking->count; risk++) {
        const ScanBenchmark *benchmark = risk->benchmark;
        const char *folder =
            benchmark->package + (g_str_has_prefix(benchmark->package, project) ? strlen(project) : 0);
        g_autofree char *file = g_path_get_basename(benchmark->file);
        table_text(table, STYLE_PLAIN, "%s", project);
        table_text(table, STYLE_PLAIN, "%s/%s/%s", folder, file, benchmark->name);
        add_figures(table, ranking, risk->measured);
        for (size_t feature = 0; feature < FEATURE_COUNT; feature++) {
            table_count(table, STYLE_PLAIN, (size_t)benchmark->features[feature]);
            if (precedes_httptrace(feature))
                table_number(table, STYLE_PLAIN, NAN, "");
        }
    }
    Document *document = document_new();
    document_table(document, table);
    return document;
}
