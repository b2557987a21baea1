/* Compares rciw_mj and rmad with the values that Laaber, Basmaci and Salza published for their own runs. */
#include "base/csv.h"
#include "stats/variability.h"
#include "tests/bench/target.h"
#include "tests/support.h"

#include <math.h>

static const char *cell(const CsvTable *table, const char *header)
{
    size_t column = 0;
    while (!g_str_equal(csv_header(table, column), header))
        g_assert_cmpuint(++column, <, csv_column_count(table));
    return csv_text(table, column);
}

static bool is_known_column(const char *key)
{
    return g_str_equal(key, "benchmark") || g_str_equal(key, "function");
}

static CsvTable *open_table(InputFile *input)
{
    g_assert_nonnull(input);
    CsvTable *table = csv_open(input, is_known_column, DECIMAL_UNKNOWN, NULL);
    g_assert_nonnull(table);
    return table;
}

/* From a benchmark's name to a GArray of its times. */
static GHashTable *read_runs(const char *path)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *text = NULL;
    g_spawn_sync(NULL, (char *[]){"xz", "-dc", (char *)path, NULL}, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL,
                 &text, NULL, NULL, &error);
    g_assert_no_error(error);
    FILE *stream = fmemopen(text, strlen(text), "r");
    g_autoptr(InputFile) input = input_from_stream(stream, path, NULL);
    fclose(stream);

    g_autoptr(CsvTable) table = open_table(input);
    GHashTable *runs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref);
    while (csv_next(table, NULL)) {
        GArray *times = g_hash_table_lookup(runs, cell(table, "benchmark"));
        if (!times) {
            times = g_array_new(FALSE, FALSE, sizeof(double));
            g_hash_table_insert(runs, g_strdup(cell(table, "benchmark")), times);
        }
        const double time_ns = g_ascii_strtod(cell(table, "time_ns"), NULL);
        g_array_append_val(times, time_ns);
    }
    return runs;
}

static double gap(double ours, const char *published)
{
    return isnan(ours) ? INFINITY : fabs(ours - g_ascii_strtod(published, NULL));
}

static bool check_first_runs(GHashTable *runs, size_t count)
{
    g_autofree char *name = g_strdup_printf("data/go-stability/variabilities_%zu_iterations.csv", count);
    g_autofree char *path = shared_file(name);
    g_assert_nonnull(path);
    g_autoptr(InputFile) input = input_open(path, NULL);
    g_autoptr(CsvTable) table = open_table(input);
    double rciw_gap = 0, rmad_gap = 0;
    size_t rows = 0;
    for (; csv_next(table, NULL); rows++) {
        g_autofree char *benchmark =
            g_strconcat(cell(table, "project_name"), ":", cell(table, "function"), NULL);
        const GArray *times = g_hash_table_lookup(runs, benchmark);
        g_assert_true(times && times->len >= count);
        g_autoptr(SortedSample) sample = sample_sort(&g_array_index(times, double, 0), count);
        rciw_gap = fmax(rciw_gap, gap(variability_rciw_mj(sample), cell(table, "rciw99mjhd")));
        rmad_gap = fmax(rmad_gap, gap(variability_rmad(sample), cell(table, "rmadhd")));
    }
    g_assert_cmpuint(rows, >, 0);
    g_autofree char *rciw =
        g_strdup_printf("largest gap in points, %zu rows of %zu runs: rciw_mj", rows, count);
    g_autofree char *rmad = g_strdup_printf("largest gap in points, %zu rows of %zu runs: rmad", rows, count);
    const bool rciw_met = target_at_most(rciw, rciw_gap, 0.01);
    return target_at_most(rmad, rmad_gap, 0.01) && rciw_met;
}

int main(void)
{
    g_autofree char *path = shared_file("data/go-stability/runs.csv.xz");
    if (!path) {
        puts("skipped: the go-stability data is absent");
        return 0;
    }
    static const size_t counts[] = {5, 10, 20, 30};
    g_autoptr(GHashTable) runs = read_runs(path);
    bool met = true;
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++)
        met &= check_first_runs(runs, counts[i]);
    return !met;
}
