#include "formats/csv_write.h"

#include "base/csv.h"
#include "formats/csv_columns.h"
#include "store/campaigns.h"

#include <math.h>

typedef struct {
    FILE *stream;
    bool has_campaigns, has_rounds;
    GPtrArray *headers;    /* of the counters, in the order of their columns */
    GHashTable *positions; /* in `headers`, plus 1, by metric_key */
} Sheet;

typedef void (*BenchmarkVisitor)(Sheet *sheet, const Campaign *campaign, const Benchmark *benchmark,
                                 const RunTable *runs);

/* Holds one benchmark's runs at a time. */
static bool visit_benchmarks(Store *store, const GPtrArray *campaigns, BenchmarkVisitor visit, Sheet *sheet,
                             GError **error)
{
    for (guint i = 0; i < campaigns->len; i++) {
        const Campaign *campaign = campaigns->pdata[i];
        g_autoptr(GPtrArray) benchmarks = store_benchmarks(store, campaign->id, error);
        if (!benchmarks)
            return false;
        for (guint j = 0; j < benchmarks->len; j++) {
            const Benchmark *benchmark = benchmarks->pdata[j];
            g_autoptr(RunTable) runs = store_load_runs(store, benchmark->id, LOAD_ALL_METRICS, error);
            if (!runs)
                return false;
            visit(sheet, campaign, benchmark, runs);
        }
    }
    return true;
}

static char *metric_key(const Series *series)
{
    return g_strdup_printf("%d\n%s\n%s", series->better, series->name, series->unit);
}

static void collect_columns(Sheet *sheet, G_GNUC_UNUSED const Campaign *campaign,
                            G_GNUC_UNUSED const Benchmark *benchmark, const RunTable *runs)
{
    for (size_t i = 0; i < runs->count; i++)
        sheet->has_rounds |= runs->rounds[i] != RUN_NO_ROUND;
    for (size_t i = 1; i < runs->series_count; i++) {
        g_autofree char *key = metric_key(&runs->series[i]);
        if (!g_hash_table_contains(sheet->positions, key)) {
            g_ptr_array_add(sheet->headers, column_header(&runs->series[i]));
            g_hash_table_insert(sheet->positions, g_steal_pointer(&key),
                                GUINT_TO_POINTER(sheet->headers->len));
        }
    }
}

static void write_header(const Sheet *sheet)
{
    fprintf(sheet->stream, "%ssystem,benchmark,run,time_s%s", sheet->has_campaigns ? "campaign," : "",
            sheet->has_rounds ? ",round" : "");
    for (guint i = 0; i < sheet->headers->len; i++) {
        fputc(',', sheet->stream);
        csv_write_text(sheet->stream, sheet->headers->pdata[i]);
    }
    fputc('\n', sheet->stream);
}

static void write_name(FILE *stream, const char *name)
{
    csv_write_text(stream, name);
    fputc(',', stream);
}

static void write_value(FILE *stream, double value)
{
    fputc(',', stream);
    if (isfinite(value))
        fputs(number_format(value).text, stream);
}

static void write_rows(Sheet *sheet, const Campaign *campaign, const Benchmark *benchmark,
                       const RunTable *runs)
{
    /* Entry 0 takes a metric that a running campaign has gained since the header was written. */
    g_autofree const double **columns = g_new0(const double *, sheet->headers->len + 1);
    for (size_t i = 1; i < runs->series_count; i++) {
        g_autofree char *key = metric_key(&runs->series[i]);
        columns[GPOINTER_TO_UINT(g_hash_table_lookup(sheet->positions, key))] = runs->series[i].values;
    }
    for (size_t run = 0; run < runs->count; run++) {
        if (sheet->has_campaigns)
            write_name(sheet->stream, campaign->name);
        write_name(sheet->stream, benchmark->system);
        write_name(sheet->stream, benchmark->name);
        fprintf(sheet->stream, "%zu", run + 1);
        write_value(sheet->stream, runs->series[0].values[run]);
        if (sheet->has_rounds)
            write_value(sheet->stream, runs->rounds[run] == RUN_NO_ROUND ? NAN : (double)runs->rounds[run]);
        for (guint i = 1; i <= sheet->headers->len; i++)
            write_value(sheet->stream, columns[i] ? columns[i][run] : NAN);
        fputc('\n', sheet->stream);
    }
}

bool csv_write_runs(Store *store, const GPtrArray *campaigns, FILE *stream, GError **error)
{
    g_autoptr(GPtrArray) headers = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) positions = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Sheet sheet = {
        .stream = stream, .has_campaigns = campaigns->len > 1, .headers = headers, .positions = positions};
    if (!visit_benchmarks(store, campaigns, collect_columns, &sheet, error))
        return false;
    write_header(&sheet);
    return visit_benchmarks(store, campaigns, write_rows, &sheet, error);
}
