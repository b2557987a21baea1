#include "render/glyphs.h"
#include "tests/shapes.h"
#include "view/result_words.h"

#include <string.h>

static Summary *summary_by(Measure measure, const double *values, size_t count)
{
    return summary_new(values, count, &(SummaryOptions){.rule = {measure, 3}, .with_modes = true});
}

static Series benchmark_of(const Summary *summary, StopReason stop)
{
    return (Series){.min_runs = 10, .max_runs = 1000, .stop = stop, .good_runs = summary->n};
}

static const Campaign running = {.name = "c", .state = CAMPAIGN_RUNNING, .rule = {MEASURE_RCIW_MJ, 3}},
                      paused = {.state = CAMPAIGN_PAUSED};

static Result result_of(const Campaign *campaign, const Series *series, const Summary *summary)
{
    static RunTable no_runs;
    return (Result){campaign, series, &no_runs, .summary = (Summary *)summary,
                    .verdict = verdict_of_benchmark(series, summary)};
}

/* `phrase` is a pattern, in which * stands for any text; `reason` is a part of the reason. */
static void assert_words(Series benchmark, const Summary *summary, Verdict verdict, const char *phrase,
                         const char *reason)
{
    const Result result = result_of(&running, &benchmark, summary);
    g_autofree char *actual_phrase = result_phrase(&result, INFINITY, false);
    g_autofree char *actual_reason = result_reason(&result);
    g_autofree char *advice = result_advice(&result);
    g_test_message("%s | %s | %s", actual_phrase, actual_reason, advice ? advice : "");
    g_assert_cmpstr(verdict_name(verdict_of_benchmark(&benchmark, summary)), ==, verdict_name(verdict));
    g_assert_true(g_pattern_match_simple(phrase, actual_phrase));
    g_assert_nonnull(strstr(actual_reason, reason));
    g_assert_true((advice != NULL) == (verdict == VERDICT_UNSTABLE || verdict == VERDICT_DRIFTING));
}

/* From NumPy, and SciPy's mstats.hdquantiles and mstats.mjci. */
static void test_summary(void)
{
    double values[31] = {[30] = NAN};
    for (size_t i = 0; i < 30; i++)
        values[i] = 100 + pow((double)(i * 7919 % 10007), 2) / 1e7;
    g_autoptr(Summary) summary = summary_by(MEASURE_RCIW_MJ, values, 31);
    const double pairs[][2] = {
        {summary->mean, 103.476098},
        {summary->sd, 3.172782},
        {summary->p5, 100.034984},
        {summary->p25, 100.654913},
        {summary->p75, 106.013277},
        {summary->p95, 109.100067},
        {summary->p99, 109.659131},
        {summary->variability_percent, 4.814416},
        {summary->measures_percent[MEASURE_RMAD], 3.423097},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++)
        g_assert_cmpfloat_with_epsilon(pairs[i][0], pairs[i][1], 1e-6);
    g_assert_cmpuint(summary->n, ==, 30);
    g_assert_true(isnan(summary->measures_percent[MEASURE_RCIW_BOOT]));
    /* The first N with 4.814416 sqrt(30 / N) exp(-1.94 (1 / 30 - 1 / N)) < 3. */
    g_assert_cmpfloat(summary->runs_needed, ==, 72);

    g_autoptr(Summary) by_rmad = summary_by(MEASURE_RMAD, values, 31);
    g_assert_true(verdict_of_summary(by_rmad) == VERDICT_UNSTABLE && isnan(by_rmad->runs_needed));
    g_autoptr(Summary) by_bootstrap = summary_by(MEASURE_RCIW_BOOT, values, 31);
    g_assert_cmpint(verdict_of_summary(by_bootstrap), ==, VERDICT_STABLE);
}

static void test_too_few_runs(void)
{
    static const double values[] = {1, 1, 1, 1};
    for (size_t count = 0; count <= G_N_ELEMENTS(values); count++) {
        g_autoptr(Summary) summary = summary_by(MEASURE_RCIW_BOOT, values, count);
        g_assert_true(isnan(summary->median) == (count == 0) && isnan(summary->sd) == (count < 2));
        assert_words(benchmark_of(summary, STOP_IMPORTED), summary, VERDICT_PENDING, "pending, too few runs",
                     "a verdict needs 5");
    }
}

static void test_zeros(void)
{
    static const double values[] = {0, 0, 0, 0, 0, 0, 4};
    g_autoptr(Summary) equal = summary_by(MEASURE_RCIW_MJ, values, 6);
    assert_words(benchmark_of(equal, STOP_IMPORTED), equal, VERDICT_STABLE, "stable", "the same value");
    g_autoptr(Summary) spread = summary_by(MEASURE_RCIW_MJ, values, 7);
    assert_words(benchmark_of(spread, STOP_IMPORTED), spread, VERDICT_PENDING, "pending, centred on 0",
                 "percentage");
}

static void test_final_verdicts(void)
{
    g_autoptr(Summary) two_modes = shape_summary((Shape){"", SHAPE_TWO_MODES, 20}, 200, 1, true);
    assert_words(benchmark_of(two_modes, STOP_STABLE), two_modes, VERDICT_STABLE, "stable, 2 modes",
                 "within the limit of 3%");
    g_autoptr(Summary) noisy = shape_summary((Shape){"", SHAPE_NORMAL, 20}, 100, 1, true);
    assert_words(benchmark_of(noisy, STOP_BUDGET), noisy, VERDICT_UNSTABLE, "unstable",
                 "over the limit of 3%");

    g_autoptr(Summary) ramp = shape_summary((Shape){"", SHAPE_RAMP, 6}, 1000, 1, true);
    g_assert_cmpfloat(ramp->measures_percent[MEASURE_RCIW_MJ], <, 3);
    g_assert_cmpfloat(ramp->rciw_percent, >, 3);
    assert_words(benchmark_of(ramp, STOP_MAX_RUNS), ramp, VERDICT_DRIFTING, "drifting by *%",
                 "It rose steadily");

    g_autoptr(Summary) slight = shape_summary((Shape){"", SHAPE_RAMP, 1.5}, 1000, 1, true);
    assert_words(benchmark_of(slight, STOP_STABLE), slight, VERDICT_STABLE, "stable", "within the limit");

    Series failed = benchmark_of(noisy, STOP_FAILED);
    failed.failure = "exit 2";
    assert_words(failed, noisy, VERDICT_FAILED, "failed: exit 2", "exit 2");
}

static void test_unfinished(void)
{
    g_autoptr(Summary) quiet = shape_summary((Shape){"", SHAPE_NORMAL, 0.1}, 7, 1, true);
    assert_words(benchmark_of(quiet, STOP_NONE), quiet, VERDICT_PENDING, "measuring, about 3 more runs",
                 "goes on");
    assert_words(benchmark_of(quiet, STOP_USER), quiet, VERDICT_PENDING, "pending, too few runs",
                 "minimum of 10");
    assert_words(benchmark_of(quiet, STOP_BUDGET), quiet, VERDICT_STABLE, "stable", "within");

    g_autoptr(Summary) noisy = shape_summary((Shape){"", SHAPE_NORMAL, 20}, 100, 1, true);
    Series benchmark = benchmark_of(noisy, STOP_NONE);
    benchmark.max_runs = 225;
    assert_words(benchmark, noisy, VERDICT_PENDING, "measuring, may need over 225 runs", "over the limit");
    benchmark.min_runs = 225;
    assert_words(benchmark, noisy, VERDICT_PENDING, "measuring, 125 more runs", "goes on");
    Result result = result_of(&running, &benchmark, noisy);
    g_autofree char *brief = result_phrase(&result, 125, true);
    g_assert_cmpstr(brief, ==, "125 more runs");
    g_autofree char *short_of_time = result_phrase(&result, 124, false);
    g_assert_cmpstr(short_of_time, ==, "measuring, may outlast the budget");
    result.campaign = &paused;
    g_autofree char *unfinished = result_phrase(&result, INFINITY, false);
    g_assert_cmpstr(unfinished, ==, "pending, unfinished");
}

/* Of 20 runs, 8 take 10 ms, 3 take 60 ms and 9 are killed at 100 ms. */
static void test_timeouts_are_lower_bounds(void)
{
    g_autoptr(RunTable) runs = run_table_new(LOAD_TIME_ONLY);
    for (size_t i = 0; i < 100; i++) {
        const size_t kind = i * 7 % 20;
        const Run run = kind > 10 ? (Run){.outcome = RUN_TIMED_OUT, .time_s = 0.1}
                                  : (Run){.time_s = kind < 8 ? 0.01 : 0.06};
        run_table_append(runs, &run);
    }
    run_table_append(runs, &(Run){.outcome = RUN_BAD_EXIT, .status = 2, .time_s = 0.001});
    run_table_append(runs, &(Run){.outcome = RUN_WARMUP, .time_s = 5});
    g_assert_true(runs->count == 100 && runs->good == 55 && runs->timed_out == 45 && runs->failed == 46);
    const Series series = {.stop = STOP_EXACT_RUNS, .good_runs = runs->good, .failed_runs = runs->failed};
    g_autoptr(Result) result = result_new(&running, &series, runs, NULL, NULL);
    const Summary *summary = result->summary;
    g_assert_cmpfloat_with_epsilon(summary->median, 0.06, 1e-9);
    g_assert_cmpfloat_with_epsilon(summary->p95, 0.1, 1e-9);
    g_assert_cmpuint(summary->n, ==, 55);
    g_assert_true(summary_hides_quantile(summary, 0.75) && !summary_hides_quantile(summary, 0.5));
    g_assert_cmpint(result->verdict, ==, VERDICT_UNSTABLE);
}

static void test_many_failures_are_never_stable(void)
{
    g_autoptr(Summary) quiet = shape_summary((Shape){"", SHAPE_NORMAL, 0.1}, 70, 1, true);
    Series series = benchmark_of(quiet, STOP_EXACT_RUNS);
    series.failed_runs = 1;
    assert_words(series, quiet, VERDICT_STABLE, "stable", "within");
    series.failed_runs = 30;
    assert_words(series, quiet, VERDICT_UNSTABLE, "unstable, 30% fail", "30% of its runs failed");
}

static void test_large_samples_sort(void)
{
    enum { COUNT = 5000 };
    g_autofree double *values = g_new(double, COUNT);
    for (size_t i = 0; i < COUNT; i++)
        values[i] = sinh(((double)(i * 7919 % COUNT) - 2000) / 10);
    g_autoptr(SortedSample) sample = sample_sort(values, COUNT);
    for (size_t i = 0; i < COUNT; i++)
        g_assert_cmpfloat(sample->values[i], ==, sinh(((double)i - 2000) / 10));
}

static void test_symbols_differ_in_ascii(void)
{
    char seen[VERDICT_COUNT + 1] = "?";
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++) {
        const char symbol = glyphs_ascii(g_utf8_get_char(verdict_symbol(verdict)));
        g_assert_null(memchr(seen, symbol, sizeof seen));
        seen[verdict + 1] = symbol;
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/summary/values", test_summary);
    g_test_add_func("/summary/timeouts", test_timeouts_are_lower_bounds);
    g_test_add_func("/summary/large-samples", test_large_samples_sort);
    g_test_add_func("/verdict/many-failures", test_many_failures_are_never_stable);
    g_test_add_func("/verdict/too-few-runs", test_too_few_runs);
    g_test_add_func("/verdict/zeros", test_zeros);
    g_test_add_func("/verdict/final", test_final_verdicts);
    g_test_add_func("/verdict/unfinished", test_unfinished);
    g_test_add_func("/verdict/symbols-differ-in-ascii", test_symbols_differ_in_ascii);
    return g_test_run();
}
