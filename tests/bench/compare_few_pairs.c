/* The power of nine rounds, on two versions of 21 Go benchmarks that Japke, Witzko, Grambow and Bermbach
 * (2023) ran on cloud VMs with slowdowns put in. Each pair is judged alone, beside benchstat's test. */
#include "tests/bench/target.h"
#include "tests/compared.h"
#include "tests/support.h"

#include <gsl/gsl_errno.h>

enum { ROUNDS = 9, VALUES_IN_ROUND = 5, VALUES = ROUNDS * VALUES_IN_ROUND };
enum { RUN_BENCHMARK = 1, RUN_TIME = 3, RUN_CAMPAIGN = 8 };
enum { LABEL_CAMPAIGN, LABEL_BENCHMARK, LABEL_TRUTH = 4, LABEL_RATIO };

/* The file gives each version's values in the order of the VMs and their rounds. */
typedef struct {
    size_t counts[SIDE_COUNT];
    double times[SIDE_COUNT][VALUES];
} Versions;

typedef struct {
    double pairs, varscope, mann_whitney;
} Tally;

static GHashTable *read_versions(char *path)
{
    g_autofree char *text = NULL;
    g_assert_true(g_spawn_sync(NULL, (char *[]){"xz", "-dc", path, NULL}, NULL, G_SPAWN_SEARCH_PATH, NULL,
                               NULL, &text, NULL, NULL, NULL));
    GHashTable *all = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines + 1; *line && **line; line++) {
        g_auto(GStrv) cells = g_strsplit(g_strchomp(*line), ",", -1);
        char *version = strrchr(cells[RUN_BENCHMARK], '/');
        const SideName side = g_str_equal(version, "/v1") ? SIDE_A : SIDE_B;
        *version = '\0';
        g_autofree char *key = g_strjoin(" ", cells[RUN_CAMPAIGN], cells[RUN_BENCHMARK], NULL);
        if (!g_hash_table_contains(all, key))
            g_hash_table_insert(all, g_strdup(key), g_new0(Versions, 1));
        Versions *versions = g_hash_table_lookup(all, key);
        g_assert_cmpuint(versions->counts[side], <, VALUES);
        versions->times[side][versions->counts[side]++] = g_ascii_strtod(cells[RUN_TIME], NULL);
    }
    return all;
}

static void count_pair(Tally *tally, Versions *versions, bool either_way)
{
    gint64 rounds[VALUES];
    for (size_t i = 0; i < VALUES; i++)
        rounds[i] = (gint64)(i / VALUES_IN_ROUND) + 1;
    g_assert_true(versions->counts[SIDE_A] == VALUES && versions->counts[SIDE_B] == VALUES);
    const Duel duel = {VALUES, versions->times[SIDE_A], versions->times[SIDE_B], rounds};
    g_autoptr(Comparison) comparison = duel_compare(&duel, VALUES, COMPARISON_OPTIONS_DEFAULT);
    /* For two groups, Kruskal and Wallis's test is Mann and Whitney's. */
    const TestResult ranks =
        hypothesis_kruskal_wallis((const SortedSample *const *)comparison->samples, SIDE_COUNT);
    tally->pairs++;
    tally->varscope +=
        either_way ? names_a_winner(comparison->outcome) : comparison->outcome == OUTCOME_SLOWER;
    tally->mann_whitney += ranks.p < COMPARISON_RISK && (either_way || comparison->cliffs_delta > 0);
}

int main(void)
{
    gsl_set_error_handler_off();
    g_autofree char *runs_path = shared_file("data/go-cloud-ab/runs.csv.xz");
    g_autofree char *labels_path = shared_file("data/go-cloud-ab/labels.csv");
    g_autofree char *labels = NULL;
    if (!runs_path || !labels_path || !g_file_get_contents(labels_path, &labels, NULL, NULL)) {
        puts("Skipped, as the data is absent");
        return 0;
    }
    g_autoptr(GHashTable) all = read_versions(runs_path);
    Tally untouched = {0}, small = {0}, large = {0};
    g_auto(GStrv) lines = g_strsplit(labels, "\n", -1);
    for (char **line = lines + 1; *line && **line; line++) {
        g_auto(GStrv) cells = g_strsplit(*line, ",", -1);
        g_autofree char *key = g_strjoin(" ", cells[LABEL_CAMPAIGN], cells[LABEL_BENCHMARK], NULL);
        const double ratio = g_ascii_strtod(cells[LABEL_RATIO], NULL);
        if (g_str_equal(cells[LABEL_TRUTH], "untouched"))
            count_pair(&untouched, g_hash_table_lookup(all, key), true);
        else if (g_str_equal(cells[LABEL_TRUTH], "injected") && ratio >= 1.01)
            count_pair(ratio <= 1.05 ? &small : &large, g_hash_table_lookup(all, key), false);
    }
    printf("Mann-Whitney on all values: %.0f false winners in %.0f; finds %.0f of %.0f, and %.0f of %.0f\n",
           untouched.mann_whitney, untouched.pairs, small.mann_whitney, small.pairs, large.mann_whitney,
           large.pairs);
    bool met = target_at_most("False winners among the untouched pairs", untouched.varscope, 6);
    met &= target_at_least("Slowdowns of 1% to 5% found", small.varscope, 19);
    met &= target_at_least("Slowdowns over 5% found", large.varscope, 89);
    return !met;
}
