/* How often the 90% ranges of the model that ships hold, from ten runs in a row, on data that it has not
 * learned from. An argument picks the data sets whose file has it in its path. */
#include "predict/distribution/choice.h"
#include "predict/distribution/forecast.h"
#include "store/search.h"
#include "tests/bench/predict_tally.h"
#include "tests/support.h"

enum { RUNS = 10, TRIALS = 3000, SEED = 1 };

/* What makes one series of runs in a row. A cloud VM has only 15, so those of a campaign follow each other.
 */
typedef enum { EACH_SERIES, EACH_PROCESS, ALL_SYSTEMS, ALL_CAMPAIGNS } Grouping;

static const struct {
    const char *label, *file;
    Grouping grouping;
    bool left_out; /* of tuning too, so that it has the target */
} sets[] = {
    {"Go on cloud VMs", "data/go-cloud-ab/runs.csv.xz", ALL_SYSTEMS, true},
    {"Energy-Languages", "data/energy-languages/two-machines.csv.xz", EACH_SERIES, true},
    {"Go on one server (tuned on)", "data/go-stability/runs.csv.xz", EACH_SERIES, false},
    {"JMH's forks (tuned on)", "data/jmh-iterations/iterations.csv.xz", EACH_PROCESS, false},
    {"CPython's nights (tuned on)", "data/cpython-history/history.csv.xz", ALL_CAMPAIGNS, false},
};

/* `tables` has a RunTable for each key, in the order in which they came. */
static void add_series(Store *store, const Series *series, Grouping grouping, GHashTable *by_key,
                       GPtrArray *tables)
{
    GError *error = NULL;
    g_autoptr(RunTable) runs = checked(store_load_runs(store, series->id, LOAD_ALL_METRICS, &error), &error);
    if (grouping == EACH_SERIES) {
        g_ptr_array_add(tables, runs_for_model(runs, ALL_RUNS));
        return;
    }
    for (size_t row = 0; row < runs->count; row++) {
        const gint64 part = grouping == EACH_PROCESS  ? runs->processes[row]
                            : grouping == ALL_SYSTEMS ? series->campaign
                                                      : 0;
        char *key = g_strdup_printf("%s %ld", series->name, (long)part);
        RunTable *table = g_hash_table_lookup(by_key, key);
        if (!table)
            g_ptr_array_add(tables, table = run_table_new(LOAD_TIME_ONLY));
        g_hash_table_insert(by_key, key, table);
        run_table_append(table, &(Run){.time_s = runs_times(runs)[row]});
    }
}

static GPtrArray *load_tables(const char *path, Grouping grouping)
{
    GError *error = NULL;
    g_autoptr(Store) store = import_runs(path);
    g_autoptr(GArray) campaigns = checked(store_campaign_ids(store, &error), &error);
    g_autoptr(GHashTable) by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    GPtrArray *tables = g_ptr_array_new_with_free_func((GDestroyNotify)run_table_unref);
    for (guint i = 0; i < campaigns->len; i++) {
        g_autoptr(GPtrArray) all =
            checked(store_series(store, g_array_index(campaigns, StoreId, i), &error), &error);
        for (guint j = 0; j < all->len; j++)
            add_series(store, all->pdata[j], grouping, by_key, tables);
    }
    for (guint i = tables->len; i-- > 0;) {
        const RunTable *runs = tables->pdata[i];
        if (runs->count < DATASET_MIN_RUNS || runs_mean_s(runs) == 0)
            g_ptr_array_remove_index(tables, i);
    }
    return tables;
}

static bool score(const Model *model, const GPtrArray *tables, const char *label, bool has_target)
{
    static const Background nothing, known = {.system_known = true};
    g_autofree Tally *tallies = g_new0(Tally, 3);
    g_assert_cmpuint(tables->len, >, 0);
    Random random = random_stream(SEED, 0);
    for (size_t trial = 0; trial < TRIALS; trial++) {
        const RunTable *all = tables->pdata[trial * tables->len / TRIALS];
        g_autoptr(SortedSample) truth = sample_sort(runs_times(all), all->count);
        g_autoptr(RunTable) runs = runs_draw(all, RUNS, DRAW_IN_A_ROW, &random);
        tally_forecast(&tallies[0], model, runs, &nothing, truth);
        tally_forecast(&tallies[1], model, runs, &known, truth);
        tally_normal_fit(&tallies[2], runs, truth);
    }
    printf("%s, %u series\n", label, tables->len);
    tally_print("as predicted", &tallies[0]);
    tally_print("were the machine known", &tallies[1]);
    tally_print("a normal fit", &tallies[2]);
    return !has_target || tally_ranges_hold(label, &tallies[0]);
}

int main(int argc, char **argv)
{
    GError *error = NULL;
    g_autoptr(Model) model = checked(choice_default_model(&error), &error);
    bool met = true;
    for (size_t i = 0; i < G_N_ELEMENTS(sets); i++) {
        if (argc > 1 && !strstr(sets[i].file, argv[1]))
            continue;
        g_autofree char *path = shared_file(sets[i].file);
        if (!path) {
            printf("%s: skipped, as the public data is absent\n", sets[i].label);
            continue;
        }
        g_autoptr(GPtrArray) tables = load_tables(path, sets[i].grouping);
        met &= score(model, tables, sets[i].label, sets[i].left_out);
    }
    return met ? 0 : 1;
}
