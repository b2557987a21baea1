/* The schedule against plain round-robin, on simulated benchmarks with a simulated clock. */
#include "base/random.h"
#include "measure/budget.h"
#include "measure/round.h"
#include "measure/stop_rules.h"

enum { BENCHMARKS = 12, BUDGET_S = 500, MIN_RUNS = 10, SEEDS = 4 };

typedef struct {
    size_t stable, fewest_runs;
    size_t skipped_rounds; /* that benchmarks sat out while they were unfinished */
} Simulated;

static StoreId add_campaign(Store *store, const CampaignSpec *spec, bool compared)
{
    const Campaign campaign = {.name = "simulated", .rule = spec->rule, .against_first = compared};
    const StoreId id = store_add_campaign(store, &campaign, "", NULL);
    for (size_t i = 0; i < BENCHMARKS; i++) {
        g_autofree char *name = g_strdup_printf("%zu", i);
        const Series benchmark = {
            .campaign = id, .name = name, .system = "here", .min_runs = MIN_RUNS, .max_runs = 1000};
        g_assert_true(store_add_series(store, &benchmark, NULL));
    }
    return id;
}

/* Each run takes about a second. Half the benchmarks need some 50 runs, and the others thousands. A schedule
 * without a budget of its own is round-robin. */
static Simulated simulate(const char *budget, double seconds, guint64 seed, bool compared)
{
    g_autofree char *text = g_strdup_printf("{budget: %s, benchmarks: [{command: x}]}", budget);
    g_autoptr(CampaignSpec) spec = spec_from_text(text, NULL);
    g_autoptr(Store) store = store_open(STORE_IN_MEMORY, NULL);
    g_autoptr(Schedule) schedule =
        schedule_load(store, add_campaign(store, spec, compared), NULL, spec, NULL);
    g_autoptr(Setups) setups = setups_new(spec);
    Round round;
    round_init(&round);
    Entry *entry;
    for (double clock_s = 0; clock_s < seconds && (entry = round_claim(&round, schedule, setups));) {
        round_release(entry);
        const guint64 index = g_ascii_strtoull(entry->benchmark->name, NULL, 10);
        Random random = random_stream(seed * BENCHMARKS + index, entry->benchmark->good_runs);
        const Run run = {.round = schedule->round,
                         .started_us = (gint64)(clock_s * G_USEC_PER_SEC),
                         .time_s = exp((index % 2 ? 0.035 : 0.25) * random_normal(&random))};
        clock_s += run.time_s;
        entry->turn_cost_s = 1;
        schedule->elapsed_s = clock_s;
        g_assert_true(stop_rules_add_run(schedule, entry, &run, NULL) && budget_apply(schedule, NULL));
    }
    round_clear(&round);
    Simulated outcome = {.fewest_runs = G_MAXSIZE};
    for (size_t i = 0; i < BENCHMARKS; i++) {
        entry = schedule->entries->pdata[i];
        const Series *benchmark = entry->benchmark;
        outcome.stable += benchmark->stop == STOP_STABLE;
        outcome.fewest_runs = MIN(outcome.fewest_runs, benchmark->good_runs);
        const gint64 last = benchmark->stop == STOP_BUDGET ? schedule->round - 1
                                                           : entry->runs->rounds[entry->runs->count - 1];
        outcome.skipped_rounds += (size_t)MAX(0, last - (gint64)benchmark->good_runs);
    }
    return outcome;
}

static void test_a_tight_budget_settles_more_than_round_robin(void)
{
    size_t allotted = 0, round_robin = 0;
    for (guint64 seed = 0; seed < SEEDS; seed++) {
        const Simulated outcome = simulate("500s", BUDGET_S, seed, false);
        g_assert_cmpuint(outcome.skipped_rounds, >, 0);
        g_assert_cmpuint(outcome.fewest_runs, >=, MIN_RUNS);
        allotted += outcome.stable;
        round_robin += simulate("none", BUDGET_S, seed, false).stable;
    }
    g_test_message("settled %zu, and round-robin %zu, of the %d that can be", allotted, round_robin,
                   SEEDS * BENCHMARKS / 2);
    g_assert_cmpuint(2 * allotted, >=, 3 * round_robin);
    g_assert_cmpuint(allotted, >=, SEEDS * BENCHMARKS / 3);
}

static void test_an_ample_budget_keeps_everyone_interleaved(void)
{
    const Simulated ample = simulate("1000h", 300, 1, false), round_robin = simulate("none", 300, 1, false);
    g_assert_cmpuint(ample.fewest_runs, ==, round_robin.fewest_runs);
    g_assert_cmpuint(ample.stable, ==, round_robin.stable);
}

static void test_compared_benchmarks_stay_in_step(void)
{
    for (guint64 seed = 0; seed < SEEDS; seed++)
        g_assert_cmpuint(simulate("500s", BUDGET_S, seed, true).skipped_rounds, ==, 0);
}

/* Of the second benchmark, when the first takes 10 ms and it has itself taken `longest_s`. */
static double run_limit_s(const char *keys, double longest_s)
{
    g_autofree char *text =
        g_strdup_printf("{%s, warmup: 0, benchmarks: [{command: x}, {command: y}]}", keys);
    g_autoptr(CampaignSpec) spec = spec_from_text(text, NULL);
    g_autoptr(Store) store = store_open(STORE_IN_MEMORY, NULL);
    g_autoptr(Schedule) schedule = schedule_load(store, add_campaign(store, spec, true), NULL, spec, NULL);
    Entry *first = schedule->entries->pdata[0], *second = schedule->entries->pdata[1];
    first->longest_turn_s = 0.01;
    second->longest_turn_s = longest_s;
    return budget_run_limit_s(schedule, second);
}

static void test_limits_of_one_run(void)
{
    g_assert_cmpfloat(run_limit_s("budget: 120s", 0), ==, 10);
    g_assert_cmpfloat(run_limit_s("budget: 120s", 3), ==, 30);
    g_assert_true(isinf(run_limit_s("budget: none", 3)));
    g_assert_cmpfloat(run_limit_s("budget: auto", 0), ==, 3600);
    g_assert_true(isinf(run_limit_s("timeout: 2h", 0)));
    g_assert_cmpfloat(run_limit_s("budget: auto", 0.01), ==, 60);
    g_assert_cmpfloat(run_limit_s("budget: auto", 3), ==, 300);
    g_assert_cmpfloat(run_limit_s("until_decided: true", 0), ==, 60);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/budget/a-tight-budget-settles-more-than-round-robin",
                    test_a_tight_budget_settles_more_than_round_robin);
    g_test_add_func("/budget/an-ample-budget-keeps-everyone-interleaved",
                    test_an_ample_budget_keeps_everyone_interleaved);
    g_test_add_func("/budget/compared-benchmarks-stay-in-step", test_compared_benchmarks_stay_in_step);
    g_test_add_func("/budget/limits-of-one-run", test_limits_of_one_run);
    return g_test_run();
}
