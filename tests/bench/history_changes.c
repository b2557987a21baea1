/* Change points, on Diego Russo's pyperformance results for CPython from the 21st on, and on
 * simulated suites. The method was tuned on the even-numbered series and on simulations with other seeds, so
 * the odd-numbered series are the fair score. With an argument, it prints the tuning half alone. */
#include "base/memory.h"
#include "base/random.h"
#include "stats/nights.h"
#include "tests/bench/target.h"
#include "tests/support.h"

#include <gsl/gsl_errno.h>

enum { ALL_NIGHTS = 122, SKIPPED = 20, NIGHTS = ALL_NIGHTS - SKIPPED, LEAST_RESULTS = 115, REPEATS = 20 };
enum { CELL_CAMPAIGN, CELL_BENCHMARK, CELL_TIME = 4 };
enum { FROM_START = 20, FROM_END = 5 };

typedef enum { IN_ORDER, NIGHTS_SHUFFLED, EACH_SHUFFLED } Order;

typedef struct {
    double tuned, held_out, all; /* percent of the series */
} Score;

/* Arrays of ALL_NIGHTS logarithms. */
static GPtrArray *read_suite(char *path)
{
    g_autofree char *text = NULL;
    g_assert_true(g_spawn_sync(NULL, (char *[]){"xz", "-dc", path, NULL}, NULL, G_SPAWN_SEARCH_PATH, NULL,
                               NULL, &text, NULL, NULL, NULL));
    g_autoptr(GHashTable) by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    GPtrArray *suite = g_ptr_array_new_with_free_func(g_free);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines + 1; *line && **line; line++) {
        g_auto(GStrv) cells = g_strsplit(*line, ",", -1);
        double *values = g_hash_table_lookup(by_name, cells[CELL_BENCHMARK]);
        if (!values) {
            values = g_new(double, ALL_NIGHTS);
            for (size_t i = 0; i < ALL_NIGHTS; i++)
                values[i] = NAN;
            g_hash_table_insert(by_name, g_strdup(cells[CELL_BENCHMARK]), values);
            g_ptr_array_add(suite, values);
        }
        values[g_ascii_strtoull(cells[CELL_CAMPAIGN] + 1, NULL, 10) % ALL_NIGHTS] =
            log(g_ascii_strtod(cells[CELL_TIME], NULL));
    }
    for (guint i = suite->len; i-- > 0;) {
        size_t results = 0;
        for (size_t night = 0; night < ALL_NIGHTS; night++)
            results += isfinite(((double *)suite->pdata[i])[night]) != 0;
        if (results < LEAST_RESULTS)
            g_ptr_array_remove_index(suite, i);
    }
    return suite;
}

static bool is_hit(const NightSeries *series, double step, size_t at)
{
    for (ChangeKind kind = 0; step == 0 && kind < CHANGE_KIND_COUNT; kind++)
        if (series->changes[kind]->len > 0)
            return true;
    for (guint i = 0; i < series->changes[CHANGE_LEVEL]->len; i++) {
        const size_t found = g_array_index(series->changes[CHANGE_LEVEL], ChangePoint, i).at;
        if (found + 1 >= at && found <= at + 1)
            return true;
    }
    return false;
}

/* Every series gets a step at a place of its own. Without a step, a change of any kind counts. */
static Score score(const GPtrArray *suite, Order order, double step, bool alone)
{
    double hits[2] = {0}, counts[2] = {0};
    for (guint64 repeat = 0; repeat < REPEATS; repeat++) {
        Random random = random_stream(1, repeat);
        g_autofree NightSeries *series = g_new0(NightSeries, suite->len);
        g_autofree size_t *places = g_new(size_t, suite->len);
        size_t nights[NIGHTS];
        for (guint i = 0; i < suite->len; i++) {
            if (i == 0 || order == EACH_SHUFFLED)
                random_permutation(&random, nights, NIGHTS);
            places[i] = FROM_START + random_below(&random, NIGHTS - FROM_START - FROM_END + 1);
            series[i].levels = g_new(double, NIGHTS);
            for (size_t night = 0; night < NIGHTS; night++)
                series[i].levels[night] =
                    ((double *)suite->pdata[i])[SKIPPED + (order == IN_ORDER ? night : nights[night])] +
                    (night >= places[i] ? log1p(step) : 0);
            if (alone)
                nights_find_changes(&series[i], 1, NIGHTS);
        }
        if (!alone)
            nights_find_changes(series, suite->len, NIGHTS);
        for (guint i = 0; i < suite->len; i++) {
            hits[i % 2] += is_hit(&series[i], step, places[i]);
            counts[i % 2]++;
            night_series_clear(&series[i]);
        }
    }
    return (Score){100 * hits[0] / counts[0], 100 * hits[1] / counts[1],
                   100 * (hits[0] + hits[1]) / (counts[0] + counts[1])};
}

static bool score_cpython(const GPtrArray *suite, bool tuning)
{
    static const struct {
        const char *label;
        Order order;
        bool alone;
        double step;
        double target; /* 0 for none */
    } trials[] = {
        {"3% steps found", IN_ORDER, false, 0.03, 78},
        {"3% steps found, each series alone", IN_ORDER, true, 0.03, 0},
        {"3% steps found, nights shuffled", NIGHTS_SHUFFLED, false, 0.03, 0},
        {"3% steps found, each series shuffled", EACH_SHUFFLED, false, 0.03, 0},
        {"1% steps found", IN_ORDER, false, 0.01, 0},
        {"With a false change, each series shuffled", EACH_SHUFFLED, false, 0, 2},
        {"With a false change, nights shuffled", NIGHTS_SHUFFLED, false, 0, 0},
    };
    bool met = true;
    puts("Percent of series. Apache Otava finds 74 with 10 false; asv finds 21 with 1 false.");
    for (size_t i = 0; i < G_N_ELEMENTS(trials); i++) {
        const Score found = score(suite, trials[i].order, trials[i].step, trials[i].alone);
        if (tuning) {
            printf("%-44s %5.1f\n", trials[i].label, found.tuned);
            continue;
        }
        printf("%-44s tuned on %5.1f, held out %5.1f, all %5.1f\n", trials[i].label, found.tuned,
               found.held_out, found.all);
        if (trials[i].target > 0)
            met &= (trials[i].step > 0 ? target_at_least : target_at_most)("  held out", found.held_out,
                                                                           trials[i].target);
    }
    return met;
}

/* 20 benchmarks with 0.7% of noise of their own and 3% that they share. The first has a step of 3%. */
static bool score_shared_noise(guint64 seed)
{
    enum { BENCHMARKS = 20, LENGTH = 60, STEP_AT = 35, SUITES = 500 };
    double found[2] = {0}, false_changes = 0;
    for (guint64 trial = 0; trial < SUITES; trial++) {
        Random random = random_stream(seed, trial);
        double shared[LENGTH];
        for (size_t night = 0; night < LENGTH; night++)
            shared[night] = 0.03 * random_normal(&random);
        NightSeries series[BENCHMARKS] = {0};
        for (size_t i = 0; i < BENCHMARKS; i++) {
            series[i].levels = g_new(double, LENGTH);
            for (size_t night = 0; night < LENGTH; night++)
                series[i].levels[night] =
                    shared[night] + 0.007 * random_normal(&random) + (i == 0 && night >= STEP_AT ? 0.03 : 0);
        }
        NightSeries alone = {.levels = memory_copy(series[0].levels, sizeof shared)};
        nights_find_changes(&alone, 1, LENGTH);
        nights_find_changes(series, BENCHMARKS, LENGTH);
        found[0] += is_hit(&alone, 0.03, STEP_AT);
        found[1] += is_hit(&series[0], 0.03, STEP_AT);
        night_series_clear(&alone);
        for (size_t i = 0; i < BENCHMARKS; i++) {
            false_changes += i > 0 && is_hit(&series[i], 0, 0);
            night_series_clear(&series[i]);
        }
    }
    printf("Simulated 3%% of shared noise; each series alone finds %.1f%%\n", 100 * found[0] / SUITES);
    const bool met = target_at_least("  3% steps found, percent", 100 * found[1] / SUITES, 78);
    return target_at_most("  Others with a false change, percent",
                          100 * false_changes / (SUITES * (BENCHMARKS - 1)), 2) &&
           met;
}

int main(int argc, G_GNUC_UNUSED char **argv)
{
    gsl_set_error_handler_off();
    const bool tuning = argc > 1;
    bool met = score_shared_noise(tuning ? 1 : 2);
    g_autofree char *path = shared_file("data/cpython-history/history.csv.xz");
    if (!path) {
        puts("The rest is skipped, as the data is absent");
        return !met;
    }
    g_autoptr(GPtrArray) suite = read_suite(path);
    met &= score_cpython(suite, tuning);
    return !met;
}
