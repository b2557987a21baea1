/* What the machine's probes add to ten runs in a row. It records the real commands of predict_machine.yaml on
 * this machine, or takes the store that its argument names, and scores against all the runs of each command.
 */
#include "base/paths.h"
#include "predict/distribution/choice.h"
#include "results/background.h"
#include "store/search.h"
#include "tests/bench/predict_tally.h"

enum { RUNS = 10 };

typedef struct {
    Tally alone, with_machine, with_both, normal;
} Scores;

static void record(const char *store_path)
{
    g_autofree char *program = g_build_filename(g_getenv("VARSCOPE_BUILD"), "varscope", NULL);
    g_autofree char *campaign =
        g_build_filename(g_getenv("VARSCOPE_SOURCE"), "tests/bench/predict_machine.yaml", NULL);
    const char *argv[] = {program, "run", "--batch", "--store", store_path, campaign, NULL};
    GError *error = NULL;
    int status;
    if (!g_spawn_sync(NULL, (char **)argv, NULL, G_SPAWN_STDOUT_TO_DEV_NULL, NULL, NULL, NULL, NULL, &status,
                      &error))
        g_error("%s", error->message);
    g_assert_cmpint(status, ==, 0);
}

static GPtrArray *all_series(Store *store)
{
    GError *error = NULL;
    g_autoptr(GArray) campaigns = checked(store_campaign_ids(store, &error), &error);
    GPtrArray *all = g_ptr_array_new_with_free_func((GDestroyNotify)series_free);
    for (guint i = 0; i < campaigns->len; i++)
        g_ptr_array_extend_and_steal(
            all, checked(store_series(store, g_array_index(campaigns, StoreId, i), &error), &error));
    return all;
}

static SortedSample *times_of_command(Store *store, const GPtrArray *all, const char *command)
{
    GError *error = NULL;
    g_autoptr(GArray) times = g_array_new(FALSE, FALSE, sizeof(double));
    for (guint i = 0; i < all->len; i++) {
        const Series *series = all->pdata[i];
        if (g_strcmp0(series->command, command) != 0)
            continue;
        g_autoptr(RunTable) runs =
            checked(store_load_runs(store, series->id, LOAD_TIME_ONLY, &error), &error);
        g_array_append_vals(times, runs_times(runs), (guint)runs->count);
    }
    return sample_sort((double *)times->data, times->len);
}

/* The background leaves out the probes around the series' own runs. */
static void try_series(Store *store, const Model *model, const Series *series, const SortedSample *truth,
                       Scores *scores)
{
    static const Background nothing;
    GError *error = NULL;
    g_autoptr(RunTable) all = checked(store_load_runs(store, series->id, LOAD_ALL_METRICS, &error), &error);
    for (size_t first = 0; first + RUNS <= all->count; first += RUNS) {
        size_t rows[RUNS];
        for (size_t i = 0; i < RUNS; i++)
            rows[i] = first + i;
        g_autoptr(RunTable) ten = run_table_select(all, rows, RUNS);
        g_autoptr(RunTable) runs = runs_for_model(ten, ALL_RUNS);
        g_autoptr(Background) background =
            checked(background_load(store, model, series, ten, ALL_RUNS, &error), &error);
        if (background->past.count > 0)
            tally_forecast(&scores->with_both, model, runs, background, truth);
        background->past.count = 0;
        tally_forecast(&scores->with_machine, model, runs, background, truth);
        tally_forecast(&scores->alone, model, runs, &nothing, truth);
        tally_normal_fit(&scores->normal, runs, truth);
    }
}

static bool score(const char *store_path)
{
    GError *error = NULL;
    g_autoptr(Store) store = checked(store_open(store_path, &error), &error);
    g_autoptr(Model) model = checked(choice_default_model(&error), &error);
    g_autoptr(GPtrArray) all = all_series(store);
    g_autofree Scores *scores = g_new0(Scores, 1);
    for (guint i = 0; i < all->len; i++) {
        const Series *series = all->pdata[i];
        g_autoptr(SortedSample) truth = times_of_command(store, all, series->command);
        try_series(store, model, series, truth, scores);
    }
    printf("Real commands, %u series\n", all->len);
    tally_print("a normal fit", &scores->normal);
    tally_print("ten runs alone", &scores->alone);
    tally_print("with the machine's probes", &scores->with_machine);
    if (scores->with_both.count > 0)
        tally_print("with those and the past", &scores->with_both);
    bool met = target_at_least("KS in seconds is lower with the probes by, %",
                               100 * (1 - scores->with_machine.ks_seconds / scores->alone.ks_seconds), 20);
    met &= target_at_least(
        "The median error of p95 is lower by, %",
        100 * (1 - tally_p95_error(&scores->with_machine) / tally_p95_error(&scores->alone)), 40);
    return tally_ranges_hold("With the probes", &scores->with_machine) && met;
}

int main(int argc, char **argv)
{
    if (argc > 1)
        return score(argv[1]) ? 0 : 1;
    GError *error = NULL;
    g_autofree char *folder = checked(g_dir_make_tmp("varscope-XXXXXX", &error), &error);
    g_autofree char *store_path = g_build_filename(folder, "store.db", NULL);
    record(store_path);
    const bool met = score(store_path);
    paths_remove_tree(folder);
    return met ? 0 : 1;
}
