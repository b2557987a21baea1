/* The data of Laaber, Basmaci and Salza (2021) after 30 iterations, for the benchmarks of stability
 * prediction. */
#pragma once

#include "predict/instability/data.h"
#include "tests/support.h"

#include <stdio.h>

/* NULL, with a word on stdout, where it is absent. */
static inline StabilityData *published_stability_data(void)
{
    g_autofree char *table = shared_file("data/go-stability/variabilities_30_iterations.csv");
    g_autofree char *runs = shared_file("data/go-stability/runs.csv.xz");
    if (!table || !runs) {
        puts("skipped: the published data is absent");
        return NULL;
    }
    StabilityData *data = stability_data_new();
    g_autoptr(GError) error = NULL;
    if (!stability_data_read(data, table, &error) || !stability_data_read_runs(data, runs, &error))
        g_error("%s", error->message);
    return data;
}

/* Whether each row is of a development project: the first, third, fifth and so on, by name. */
static inline bool *published_development_rows(const StabilityTable *table)
{
    g_autoptr(GHashTable) projects = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t row = 0; row < table->count; row++)
        g_hash_table_add(projects, (char *)table->rows[row].project);
    guint count;
    g_autofree const char **names = (const char **)g_hash_table_get_keys_as_array(projects, &count);
    bool *development = g_new(bool, table->count);
    for (size_t row = 0; row < table->count; row++) {
        size_t before = 0;
        for (guint i = 0; i < count; i++)
            before += strcmp(names[i], table->rows[row].project) < 0;
        development[row] = before % 2 == 0;
    }
    return development;
}
