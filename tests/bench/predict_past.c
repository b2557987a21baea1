/* What a benchmark's past adds to three runs in a row. Half of each benchmark's runs are its past. The other
 * half are scaled by an unknown factor, and are the truth. The model is trained without the benchmark. */
#include "base/paths.h"
#include "predict/distribution/forecast.h"
#include "tests/bench/predict_tally.h"
#include "tests/support.h"

enum { RUNS = 3, RUNS_OF_CHANGED = 10, FOLDS = 3, REPEATS = 20, SEED = 1 };

/* The earlier half is the honest past: machines and compilers change too. Every other run shows what the past
 * gives where only the speed has changed. */
typedef enum { EARLIER_HALF, EVERY_OTHER_RUN, SPLITS } Split;

typedef struct {
    Tally alone[SPLITS], with_past[SPLITS], scaled_past[SPLITS];
    double tried, unchanged_differs, changed_differs;
} Scores;

static RunTable *half_of(const RunTable *all, Split split, bool later)
{
    const size_t count = all->count / 2;
    g_autofree size_t *rows = g_new(size_t, count);
    for (size_t i = 0; i < count; i++)
        rows[i] = split == EARLIER_HALF ? i + later * count : 2 * i + later;
    return run_table_select(all, rows, count);
}

/* The simple baseline: the past's own runs, moved to the median of the new ones. */
static void scale_past(const RunTable *past, const RunTable *runs, MethodOutput *estimate)
{
    g_autoptr(SortedSample) seen = sample_sort(runs_times(runs), runs->count);
    method_estimate(&method_runs, NULL, past, estimate);
    Distribution *distribution = &estimate->distribution;
    const double factor =
        sample_quantile(seen, 0.5) / distribution->quantiles_s[percentile_indexes[PERCENTILE_50]];
    distribution->mean_s *= factor;
    for (size_t i = 0; i < QUANTILE_COUNT; i++)
        distribution->quantiles_s[i] *= factor;
}

/* A change makes four runs in ten take twice as long. */
static void try_change(const Model *model, const RunTable *later, const Background *background,
                       Random *random, Scores *scores)
{
    g_autoptr(RunTable) runs = runs_draw(later, RUNS_OF_CHANGED, DRAW_IN_A_ROW, random);
    MethodOutput estimate;
    scores->tried++;
    scores->unchanged_differs += forecast_make(model, runs, background, &estimate).past_differs;
    for (size_t i = 0; i < runs->count; i += 3)
        runs->metrics[0].values[i] *= 2;
    scores->changed_differs += forecast_make(model, runs, background, &estimate).past_differs;
}

static void try_example(const Model *model, const Example *example, Split split, Random *random,
                        Scores *scores)
{
    g_autoptr(RunTable) past = half_of(example->runs, split, false);
    g_autoptr(RunTable) later = half_of(example->runs, split, true);
    const double factor = exp2(2 * random_uniform(random) - 1);
    for (size_t i = 0; i < later->count; i++)
        later->metrics[0].values[i] *= factor;
    g_autoptr(SortedSample) truth = sample_sort(runs_times(later), later->count);
    const Background nothing = {.system_known = true};
    Background background = nothing;
    past_add(&background.past, runs_times(past), past->count);

    for (size_t repeat = 0; repeat < REPEATS; repeat++) {
        g_autoptr(RunTable) runs = runs_draw(later, RUNS, DRAW_IN_A_ROW, random);
        tally_forecast(&scores->alone[split], model, runs, &nothing, truth);
        tally_forecast(&scores->with_past[split], model, runs, &background, truth);
        MethodOutput estimate;
        scale_past(past, runs, &estimate);
        tally_add(&scores->scaled_past[split], &estimate, (PredictionBasis){0}, truth);
        if (split == EARLIER_HALF && repeat % 4 == 0)
            try_change(model, later, &background, random, scores);
    }
}

static void try_system(Store *store, const char *system, Scores *scores)
{
    GError *error = NULL;
    g_autoptr(Dataset) dataset =
        checked(dataset_load(store, &(DatasetQuery){.from = system}, &error), &error);
    size_t folds = FOLDS;
    g_autofree size_t *fold_of = dataset_folds(dataset, &folds, SEED);
    g_autofree bool *keep = g_new(bool, dataset->count);
    Random random = random_stream(SEED, 0);
    for (size_t fold = 0; fold < folds; fold++) {
        for (size_t i = 0; i < dataset->count; i++)
            keep[i] = fold_of[i] != fold;
        g_autoptr(Dataset) rest = dataset_subset(dataset, keep);
        g_autoptr(Model) model = checked(
            model_train("", &method_quantiles, rest, &(TrainOptions){.seed = SEED}, NULL, &error), &error);
        for (size_t i = 0; i < dataset->count; i++)
            for (Split split = 0; split < SPLITS && !keep[i]; split++)
                try_example(model, dataset->examples[i], split, &random, scores);
    }
}

static bool report(const char *what, const Scores *scores)
{
    for (Split split = 0; split < SPLITS; split++) {
        printf("%s, with %s as the past\n", what,
               split == EARLIER_HALF ? "the earlier half" : "every other run");
        tally_print("three runs alone", &scores->alone[split]);
        tally_print("with the past", &scores->with_past[split]);
        tally_print("the past, scaled to their median", &scores->scaled_past[split]);
    }
    printf("    Ten runs are said to differ: %.1f%% as they are, and %.1f%% with a second mode\n",
           100 * scores->unchanged_differs / scores->tried, 100 * scores->changed_differs / scores->tried);
    const Tally *alone = &scores->alone[EARLIER_HALF], *with = &scores->with_past[EARLIER_HALF];
    g_autofree char *p95 = g_strconcat(what, ": error of p95, over that without the past", NULL);
    g_autofree char *ks = g_strconcat(what, ": KS, likewise", NULL);
    g_autofree char *ks_seconds = g_strconcat(what, ": KS in seconds, likewise", NULL);
    bool met = target_at_most(p95, tally_p95_error(with) / tally_p95_error(alone), 0.5);
    met &= target_at_most(ks, with->ks / alone->ks, 1);
    met &= target_at_most(ks_seconds, with->ks_seconds / alone->ks_seconds, 1);
    return tally_ranges_hold(what, with) && met;
}

static bool sandmark_targets(void)
{
    static const char *const files[] = {"data/sandmark/trunk.csv.xz", "data/sandmark/stock-4.12.csv.xz"};
    g_autofree Scores *scores = g_new0(Scores, 1);
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autofree char *path = shared_file(files[i]);
        if (!path)
            return puts("Sandmark: skipped, as the public data is absent") >= 0;
        g_autoptr(Store) store = import_runs(path);
        try_system(store, "amd-navajo", scores);
        try_system(store, "intel-turing", scores);
    }
    return report("Sandmark", scores);
}

int main(void)
{
    const bool met = sandmark_targets();
    g_autofree char *path = paths_data("calibration/runs.csv.xz");
    g_autoptr(Store) store = import_runs(path);
    g_autofree Scores *scores = g_new0(Scores, 1);
    try_system(store, NULL, scores);
    return report("Calibration suite", scores) && met ? 0 : 1;
}
