#include "predict/instability/data.h"

#include "base/error.h"
#include "base/memory.h"
#include "formats/import.h"
#include "store/campaigns.h"
#include "store/runs.h"

typedef struct {
    StabilityTable table;
    GArray *rows;
    GHashTable *names; /* PROJECT:NAME */
} GrowingTable;

struct StabilityData {
    GPtrArray *tables; /* of GrowingTable */
    GStringChunk *texts;
    GPtrArray *times;
};

static void free_table(void *data)
{
    GrowingTable *table = data;
    g_array_unref(table->rows);
    g_hash_table_unref(table->names);
    g_free(table);
}

StabilityData *stability_data_new(void)
{
    StabilityData *data = g_new(StabilityData, 1);
    *data = (StabilityData){g_ptr_array_new_with_free_func(free_table), g_string_chunk_new(4096),
                            g_ptr_array_new_with_free_func(g_free)};
    return data;
}

void stability_data_free(StabilityData *data)
{
    g_ptr_array_unref(data->tables);
    g_string_chunk_free(data->texts);
    g_ptr_array_unref(data->times);
    g_free(data);
}

size_t stability_data_table_count(const StabilityData *data)
{
    return data->tables->len;
}

const StabilityTable *stability_data_table(const StabilityData *data, size_t index)
{
    return &((const GrowingTable *)data->tables->pdata[index])->table;
}

/* Where the table for `iterations` is, or belongs. */
static size_t table_place(const StabilityData *data, size_t iterations)
{
    size_t place = 0;
    while (place < data->tables->len && stability_data_table(data, place)->iterations < iterations)
        place++;
    return place;
}

const StabilityTable *stability_data_find(const StabilityData *data, size_t iterations)
{
    const size_t place = table_place(data, iterations);
    const StabilityTable *table = place < data->tables->len ? stability_data_table(data, place) : NULL;
    return table && table->iterations == iterations ? table : NULL;
}

static GrowingTable *need_table(StabilityData *data, size_t iterations, const char *source)
{
    const size_t place = table_place(data, iterations);
    if (!stability_data_find(data, iterations)) {
        GrowingTable *table = g_new(GrowingTable, 1);
        *table =
            (GrowingTable){{.iterations = iterations, .source = g_string_chunk_insert(data->texts, source)},
                           g_array_new(FALSE, FALSE, sizeof(StabilityRow)),
                           g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
        g_ptr_array_insert(data->tables, (int)place, table);
    }
    return data->tables->pdata[place];
}

static char *full_name(const StabilityRow *row)
{
    return g_strconcat(row->project, ":", row->name, NULL);
}

static const double *keep_times(StabilityData *data, const double *times_s, size_t count)
{
    double *copy = memory_copy(times_s, count * sizeof *times_s);
    if (copy)
        g_ptr_array_add(data->times, copy);
    return copy;
}

bool stability_data_add(StabilityData *data, size_t iterations, const char *source, const StabilityRow *row)
{
    GrowingTable *table = need_table(data, iterations, source);
    if (!g_hash_table_add(table->names, full_name(row)))
        return false;
    StabilityRow copy = *row;
    copy.project = g_string_chunk_insert_const(data->texts, row->project);
    copy.name = g_string_chunk_insert_const(data->texts, row->name);
    copy.times_s = keep_times(data, row->times_s, row->time_count);
    g_array_append_val(table->rows, copy);
    table->table.rows = &g_array_index(table->rows, StabilityRow, 0);
    table->table.count = table->rows->len;
    return true;
}

/* Adds to `matches` for each row that gets times. */
static bool match_campaign(StabilityData *data, Store *store, const Campaign *campaign, size_t *matches,
                           GError **error)
{
    g_autoptr(GPtrArray) benchmarks = store_series(store, campaign->id, error);
    if (!benchmarks)
        return false;
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < benchmarks->len; i++)
        g_hash_table_insert(by_name, ((Series *)benchmarks->pdata[i])->name, benchmarks->pdata[i]);
    for (size_t i = 0; i < data->tables->len; i++) {
        const StabilityTable *table = stability_data_table(data, i);
        for (StabilityRow *row = table->rows; row < table->rows + table->count; row++) {
            g_autofree char *name = full_name(row);
            const Series *benchmark = g_hash_table_lookup(by_name, name);
            if (!benchmark)
                continue;
            g_autoptr(RunTable) runs = store_load_runs(store, benchmark->id, LOAD_TIME_ONLY, error);
            if (!runs)
                return false;
            row->times_s = keep_times(data, runs->metrics[0].values, runs->count);
            row->time_count = runs->count;
            ++*matches;
        }
    }
    return true;
}

bool stability_data_read_runs(StabilityData *data, const char *path, GError **error)
{
    g_autoptr(Store) store = store_open(STORE_IN_MEMORY, error);
    g_autoptr(GPtrArray) campaigns =
        store && runs_file_import(store, path, NULL, error) ? store_campaigns(store, error) : NULL;
    if (!campaigns)
        return false;
    size_t matches = 0;
    for (size_t i = 0; i < campaigns->len; i++)
        if (!match_campaign(data, store, campaigns->pdata[i], &matches, error))
            return false;
    return matches > 0 || error_set(error, ERROR_INPUT,
                                    _("%s: none of these runs is of a benchmark in the tables of features; "
                                      "name each benchmark PROJECT:FUNCTION"),
                                    path);
}

size_t *stability_table_projects(const StabilityTable *table, size_t *project_count)
{
    g_autoptr(GHashTable) first_rows = g_hash_table_new(g_str_hash, g_str_equal);
    size_t *projects = g_new(size_t, table->count);
    *project_count = 0;
    for (size_t row = 0; row < table->count; row++) {
        const size_t *known = g_hash_table_lookup(first_rows, table->rows[row].project);
        projects[row] = known ? *known : (*project_count)++;
        if (!known)
            g_hash_table_insert(first_rows, (char *)table->rows[row].project, &projects[row]);
    }
    return projects;
}
