/* The accuracy of the default method of prediction, beside its baselines. Every benchmark is scored by a
 * model that was trained without it. */
#include "base/paths.h"
#include "predict/distribution/holdout.h"
#include "predict/distribution/method.h"
#include "tests/bench/predict_tally.h"
#include "tests/support.h"

enum { FOLDS = 10, REPEATS = 20, SEED = 1, SETS = 4, DRAWS = DRAW_IN_A_ROW + 1, METHODS = 4 };

enum { KS, KS_SECONDS, HOLDS_P50, HOLDS_P95, HOLDS_P99, P50_ERROR, FIGURES };

/* Means over some benchmarks, for each way to draw the runs. */
typedef struct {
    double of[DRAWS][FIGURES];
} Scores;

static const Method *const few_runs_methods[METHODS] = {&method_quantiles, &method_runs, &method_normal,
                                                        &method_knn_pearson};
static const Method *const across_methods[METHODS] = {&method_quantiles, &method_scaled, &method_typical,
                                                      &method_knn_pearson};

static void add_trials(const HoldoutTrial *trials, double weight, double *figures)
{
    for (const HoldoutTrial *trial = trials; trial < trials + REPEATS; trial++) {
        figures[KS] += weight * trial->ks;
        figures[KS_SECONDS] += weight * trial->ks_seconds;
        figures[P50_ERROR] +=
            weight * fabs(log(trial->predicted_s[PERCENTILE_50] / trial->true_s[PERCENTILE_50]));
        for (size_t i = 0; i < PERCENTILE_COUNT; i++)
            if (trial->ranges[i].low_s <= trial->true_s[i] && trial->true_s[i] <= trial->ranges[i].high_s)
                figures[HOLDS_P50 + i] += weight;
    }
}

/* The method was designed on the Sandmark benchmarks whose names start with a to f. */
static bool is_untouched(const Example *example)
{
    return example->name[0] < 'a' || example->name[0] > 'f';
}

static void add_mean(Scores *total, const Holdout *holdout, const Dataset *dataset, bool only_untouched,
                     double weight)
{
    double trials = 0;
    for (size_t i = 0; i < dataset->count; i++)
        trials += !only_untouched || is_untouched(dataset->examples[i]) ? REPEATS : 0;
    for (size_t i = 0; i < dataset->count; i++)
        for (size_t draw = 0; draw < DRAWS && (!only_untouched || is_untouched(dataset->examples[i])); draw++)
            add_trials(holdout_trials(holdout, i, draw), weight / trials, total->of[draw]);
}

typedef struct {
    const Method *const *methods;
    Scores all[METHODS], untouched[METHODS];
} Comparison;

/* One model for each fold serves both ways to draw the runs. */
static Comparison compare(Dataset *const *datasets, size_t count, size_t folds)
{
    const bool few = datasets[0]->use == USE_FEW_RUNS;
    const size_t runs = few ? 10 : ALL_RUNS;
    const HoldoutPlan plan = {
        .folds = folds,
        .run_counts = (size_t[DRAWS]){runs, runs},
        .draws = (Draw[DRAWS]){DRAW_RANDOM, DRAW_IN_A_ROW},
        .run_count_count = DRAWS,
        .repeats = REPEATS,
        .seed = SEED,
        .trained_runs = runs,
    };
    Comparison comparison = {few ? few_runs_methods : across_methods};
    for (size_t set = 0; set < count; set++)
        for (size_t i = 0; i < METHODS; i++) {
            GError *error = NULL;
            g_autoptr(Holdout) holdout =
                checked(holdout_run(comparison.methods[i], datasets[set], &plan, NULL, &error), &error);
            add_mean(&comparison.all[i], holdout, datasets[set], false, 1 / (double)count);
            add_mean(&comparison.untouched[i], holdout, datasets[set], true, 1 / (double)count);
        }
    return comparison;
}

static void print_methods(const char *label, const Comparison *comparison, const Scores *scores, Draw draw,
                          size_t figure)
{
    printf("    %-22s", label);
    for (size_t i = 0; i < METHODS; i++)
        printf("  %s %.3f", comparison->methods[i]->name, scores[i].of[draw][figure]);
    putchar('\n');
}

static bool sandmark_target(const char *label, const Comparison *comparison, Draw draw, size_t figure,
                            double limit)
{
    const bool met = target_at_most(label, comparison->all[0].of[draw][figure], limit);
    print_methods("all benchmarks", comparison, comparison->all, draw, figure);
    print_methods("not used for design", comparison, comparison->untouched, draw, figure);
    return met;
}

static bool ranges_hold(const char *what, const Comparison *comparison, Draw draw)
{
    const double *figures = comparison->all[0].of[draw];
    bool met = true;
    for (size_t figure = HOLDS_P50; figure <= HOLDS_P99; figure++) {
        g_autofree char *label =
            g_strdup_printf("%s: 90%% range holds %s, %%", what, percentile_names[figure - HOLDS_P50]);
        const double percent = 100 * figures[figure];
        met &= target_print(label, percent, "85 to", 95, percent >= 85 && percent <= 95);
    }
    return met;
}

static Dataset *load(Store *store, const char *from, const char *to)
{
    GError *error = NULL;
    return checked(dataset_load(store, &(DatasetQuery){.from = from, .to = to}, &error), &error);
}

static bool sandmark_targets(void)
{
    static const char *const files[] = {"data/sandmark/trunk.csv.xz", "data/sandmark/stock-4.12.csv.xz"};
    static const char *const systems[] = {"amd-navajo", "intel-turing"};
    Dataset *single[SETS], *paired[SETS];
    for (size_t file = 0; file < G_N_ELEMENTS(files); file++) {
        g_autofree char *path = shared_file(files[file]);
        if (!path)
            return puts("Sandmark: skipped, as the public data is absent") >= 0;
        g_autoptr(Store) store = import_runs(path);
        for (size_t i = 0; i < 2; i++) {
            single[2 * file + i] = load(store, systems[i], NULL);
            paired[2 * file + i] = load(store, systems[i], systems[1 - i]);
        }
    }
    const Comparison few = compare(single, SETS, FOLDS);
    bool met = sandmark_target("Sandmark, ten random runs: KS", &few, DRAW_RANDOM, KS, 0.195);
    met &= sandmark_target("Sandmark, ten random runs: KS in seconds", &few, DRAW_RANDOM, KS_SECONDS, 0.190);
    met &= sandmark_target("Sandmark, ten runs in a row: KS", &few, DRAW_IN_A_ROW, KS, 0.285);
    met &= ranges_hold("Sandmark, ten random runs", &few, DRAW_RANDOM);
    met &= ranges_hold("Sandmark, ten runs in a row", &few, DRAW_IN_A_ROW);

    const Comparison across = compare(paired, SETS, FOLDS);
    met &= sandmark_target("Sandmark, across systems: KS", &across, DRAW_RANDOM, KS, 0.280);
    print_methods("|log| error of p50", &across, across.all, DRAW_RANDOM, P50_ERROR);
    met &= ranges_hold("Sandmark, across systems", &across, DRAW_RANDOM);
    for (size_t i = 0; i < SETS; i++) {
        dataset_free(single[i]);
        dataset_free(paired[i]);
    }
    return met;
}

/* Programs in many languages on two machines. No setting was chosen on them. */
static bool energy_targets(void)
{
    g_autofree char *path = shared_file("data/energy-languages/two-machines.csv.xz");
    if (!path)
        return puts("Energy-Languages: skipped, as the public data is absent") >= 0;
    g_autoptr(Store) store = import_runs(path);
    g_auto(GStrv) systems = dataset_systems(store, NULL);
    g_autoptr(Dataset) there = load(store, systems[0], systems[1]),
                       back = load(store, systems[1], systems[0]);
    const Comparison across = compare((Dataset *[]){there, back}, 2, FOLDS);
    const bool met =
        target_at_most("Energy-Languages, across systems: |log| error of p50",
                       across.all[0].of[DRAW_RANDOM][P50_ERROR], across.all[1].of[DRAW_RANDOM][P50_ERROR]);
    print_methods("|log| error of p50", &across, across.all, DRAW_RANDOM, P50_ERROR);
    print_methods("KS", &across, across.all, DRAW_RANDOM, KS);
    return ranges_hold("Energy-Languages, across systems", &across, DRAW_RANDOM) && met;
}

/* Commands on a shared virtual machine: each third is predicted from the other two. */
static bool calibration_targets(void)
{
    g_autofree char *path = paths_data("calibration/runs.csv.xz");
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return puts("Calibration suite: skipped, as its runs are absent") >= 0;
    g_autoptr(Store) store = import_runs(path);
    g_autoptr(Dataset) dataset = load(store, NULL, NULL);
    const Comparison few = compare(&dataset, 1, 3);
    bool met = target_at_most("Calibration suite, ten random runs: KS", few.all[0].of[DRAW_RANDOM][KS], 0.15);
    print_methods("at random", &few, few.all, DRAW_RANDOM, KS);
    print_methods("in a row", &few, few.all, DRAW_IN_A_ROW, KS);
    met &= target_at_most("Calibration suite, ten random runs: KS in seconds",
                          few.all[0].of[DRAW_RANDOM][KS_SECONDS], 0.17);
    print_methods("at random", &few, few.all, DRAW_RANDOM, KS_SECONDS);
    print_methods("in a row", &few, few.all, DRAW_IN_A_ROW, KS_SECONDS);
    met &= ranges_hold("Calibration suite, ten random runs", &few, DRAW_RANDOM);
    return ranges_hold("Calibration suite, ten runs in a row", &few, DRAW_IN_A_ROW) && met;
}

/* An argument picks one data set. */
int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        bool (*run)(void);
    } sets[] = {
        {"sandmark", sandmark_targets}, {"energy", energy_targets}, {"calibration", calibration_targets}};
    bool met = true;
    for (size_t i = 0; i < G_N_ELEMENTS(sets); i++)
        if (argc < 2 || g_str_equal(argv[1], sets[i].name))
            met &= sets[i].run();
    return met ? 0 : 1;
}
