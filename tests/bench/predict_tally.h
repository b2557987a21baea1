/* Scores of many predictions, for the benchmarks of the machine, the past and the ranges. */
#pragma once

#include "formats/import.h"
#include "predict/distribution/forecast.h"
#include "tests/bench/target.h"

enum { TALLY_MOST = 30000 };

typedef struct {
    size_t count;
    double ks, ks_seconds, held[PERCENTILE_COUNT], within_typical; /* sums */
    double p95_errors[TALLY_MOST];
} Tally;

static inline void tally_add(Tally *tally, const MethodOutput *estimate, PredictionBasis basis,
                             const SortedSample *truth)
{
    g_assert_cmpuint(tally->count, <, TALLY_MOST);
    const Distribution *predicted = &estimate->distribution;
    tally->ks += distribution_gap(predicted, truth, SCALE_RELATIVE).ks;
    tally->ks_seconds += distribution_gap(predicted, truth, SCALE_SECONDS).ks;
    for (size_t i = 0; i < PERCENTILE_COUNT; i++) {
        const double true_s = sample_quantile(truth, distribution_level(percentile_indexes[i]));
        tally->held[i] += estimate->ranges[i].low_s <= true_s && true_s <= estimate->ranges[i].high_s;
    }
    const double p95_s = predicted->quantiles_s[percentile_indexes[PERCENTILE_95]];
    const double error = 100 * fabs(p95_s / sample_quantile(truth, 0.95) - 1);
    tally->within_typical +=
        error <= forecast_typical_error_percent(&basis, estimate->ranges[PERCENTILE_95], p95_s);
    tally->p95_errors[tally->count++] = error;
}

static inline PredictionBasis tally_forecast(Tally *tally, const Model *model, const RunTable *runs,
                                             const Background *background, const SortedSample *truth)
{
    MethodOutput estimate;
    const PredictionBasis basis = forecast_make(model, runs, background, &estimate);
    tally_add(tally, &estimate, basis, truth);
    return basis;
}

static inline void tally_normal_fit(Tally *tally, const RunTable *runs, const SortedSample *truth)
{
    MethodOutput estimate;
    method_estimate(&method_normal, NULL, runs, &estimate);
    tally_add(tally, &estimate, (PredictionBasis){0}, truth);
}

/* The median, in percent. */
static inline double tally_p95_error(const Tally *tally)
{
    g_autoptr(SortedSample) errors = sample_sort(tally->p95_errors, tally->count);
    return sample_quantile(errors, 0.5);
}

static inline void tally_print(const char *label, const Tally *tally)
{
    const double count = (double)tally->count;
    printf("    %-32s KS %.3f, in seconds %.3f; p95 off by %5.2f%%", label, tally->ks / count,
           tally->ks_seconds / count, tally_p95_error(tally));
    if (tally->held[PERCENTILE_50] > 0)
        printf(", within the typical error %.0f%%; ranges hold %.1f%% %.1f%% %.1f%%",
               100 * tally->within_typical / count, 100 * tally->held[0] / count,
               100 * tally->held[1] / count, 100 * tally->held[2] / count);
    printf(" (%zu)\n", tally->count);
    fflush(stdout);
}

static inline bool tally_ranges_hold(const char *what, const Tally *tally)
{
    bool met = true;
    for (size_t i = 0; i < PERCENTILE_COUNT; i++) {
        g_autofree char *label = g_strdup_printf("%s: 90%% range holds %s, %%", what, percentile_names[i]);
        const double percent = 100 * tally->held[i] / (double)tally->count;
        met &= target_print(label, percent, "85 to", 95, percent >= 85 && percent <= 95);
    }
    return met;
}

static inline void *checked(void *result, GError **error)
{
    if (!result)
        g_error("%s", (*error)->message);
    return result;
}

static inline Store *import_runs(const char *path)
{
    GError *error = NULL;
    Store *store = checked(store_open(STORE_IN_MEMORY, &error), &error);
    return checked(runs_file_import(store, path, NULL, &error) ? store : NULL, &error);
}
