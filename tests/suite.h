/* Made-up suites of benchmarks, for the tests and benchmarks of the learned-quantiles method. */
#pragma once

#include "predict/distribution/dataset.h"
#include "store/campaigns.h"

typedef struct {
    size_t benchmarks, runs;
    size_t counters; /* each is higher for a benchmark of more spread */
    uint64_t seed;
} Suite;

/* Benchmarks take from 10 ms to 1 s, and vary by 0.5% to 5%. Every other one has a second mode, ten
 * deviations slower, with 40% of its runs. On the system "fast", a time is from a half to a quarter of that
 * on "slow": the more spread, the less. */
static inline void suite_add_benchmark(Store *store, const Suite *suite, const Series *benchmark,
                                       size_t index, Reading *readings)
{
    const bool fast = g_str_equal(benchmark->system, "fast");
    Random random = random_stream(suite->seed, index);
    const double kind = random_uniform(&random), deviation = 0.005 * pow(10, kind);
    const double base_s = pow(100, -random_uniform(&random)) * (fast ? pow(2, -1 - kind) : 1);
    random = random_stream(random_next(&random), fast);
    const StoreId id = store_add_series(store, benchmark, NULL);
    for (size_t run = 0; run < suite->runs; run++) {
        const double mode = index % 2 && random_uniform(&random) < 0.4 ? 10 : 0;
        const double time_s = base_s * exp(deviation * (mode + random_normal(&random)));
        for (size_t i = 0; i < suite->counters; i++)
            readings[i].value = time_s * 1000 * exp(3 * kind + 0.1 * random_normal(&random));
        store_add_run(store, id,
                      &(Run){.time_s = time_s, .readings = readings, .reading_count = suite->counters}, NULL);
    }
}

/* From "slow" and, across systems, to "fast". */
static inline Dataset *suite_dataset(Suite suite, Use use)
{
    g_autoptr(Store) store = store_open(STORE_IN_MEMORY, NULL);
    const StoreId campaign = store_add_campaign(
        store, &(Campaign){.name = "suite", .state = CAMPAIGN_DONE, .rule = STABILITY_RULE_DEFAULT}, "",
        NULL);
    g_autofree Reading *readings = g_new(Reading, suite.counters);
    for (size_t i = 0; i < suite.counters; i++) {
        g_autofree char *name = g_strdup_printf("event%zu", i);
        readings[i] = (Reading){store_metric(store, name, "", BETTER_LOWER, NULL), 0, 1};
    }
    for (size_t i = 0; i < suite.benchmarks; i++) {
        g_autofree char *name = g_strdup_printf("b%03zu", i);
        Series benchmark = {.campaign = campaign, .name = name, .system = "slow"};
        suite_add_benchmark(store, &suite, &benchmark, i, readings);
        benchmark.system = "fast";
        if (use == USE_ACROSS_SYSTEMS)
            suite_add_benchmark(store, &suite, &benchmark, i, readings);
    }
    return dataset_load(store, &(DatasetQuery){.from = "slow", .to = use == USE_FEW_RUNS ? NULL : "fast"},
                        NULL);
}
