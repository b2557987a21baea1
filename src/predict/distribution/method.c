#include "predict/distribution/method.h"

#include "base/error.h"

const Method *const methods[] = {
    &method_quantiles,      &method_knn_pearson,
    &method_knn_maxent,     &method_knn_histogram,
    &method_rf_pearson,     &method_rf_maxent,
    &method_rf_histogram,   &method_xgboost_pearson,
    &method_xgboost_maxent, &method_xgboost_histogram,
    &method_runs,           &method_normal,
    &method_source,         &method_scaled,
    &method_typical,        NULL,
};

bool method_serves(const Method *method, Use use)
{
    return use == USE_FEW_RUNS ? method->few_runs : method->across_systems;
}

static bool is_called(const Method *method, const char *name)
{
    g_autofree char *lower = g_ascii_strdown(name, -1);
    g_autofree char *reversed = g_strconcat(method->representation, "+", method->learner, NULL);
    g_strdelimit(g_strstrip(lower), "-_/: ", '+');
    return g_ascii_strcasecmp(name, method->name) == 0 || g_str_equal(lower, method->name) ||
           g_str_equal(lower, reversed) || (method == methods[0] && g_str_equal(lower, "default"));
}

const Method *method_find(const char *name, Use use, GError **error)
{
    g_autoptr(GString) known = g_string_new(NULL);
    for (const Method *const *method = methods; *method; method++) {
        if (!method_serves(*method, use))
            continue;
        if (is_called(*method, name))
            return *method;
        g_string_append_printf(known, "%s%s", known->len ? ", " : "", (*method)->name);
    }
    error_set(error, ERROR_INPUT,
              use == USE_FEW_RUNS ? _("no method \"%s\" predicts from a few runs; choose one of: %s")
                                  : _("no method \"%s\" predicts for another system; choose one of: %s"),
              name, known->str);
    return NULL;
}

static void estimate_reset(MethodOutput *estimate)
{
    *estimate = (MethodOutput){.expected_ks = NAN, .expected_ks_seconds = NAN, .novelty = NAN};
    for (size_t i = 0; i < PERCENTILE_COUNT; i++)
        estimate->ranges[i] = (Range){NAN, NAN};
}

void reconcile_ranges(MethodOutput *estimate, Use use)
{
    const double greatest_surprise = 10; /* on one system, as a factor above the whole prediction */
    const double ceiling_s = greatest_surprise * estimate->distribution.quantiles_s[QUANTILE_COUNT - 1];
    Range *ranges = estimate->ranges;
    for (size_t i = 0; i < PERCENTILE_COUNT && use == USE_FEW_RUNS; i++)
        ranges[i].high_s = fmin(ranges[i].high_s, ceiling_s);
    for (size_t i = 1; i < PERCENTILE_COUNT; i++)
        ranges[i] =
            (Range){fmax(ranges[i].low_s, ranges[i - 1].low_s), fmax(ranges[i].high_s, ranges[i - 1].high_s)};
}

void method_estimate(const Method *method, const void *state, const RunTable *runs, MethodOutput *estimate)
{
    estimate_reset(estimate);
    method->predict(state, runs, estimate);
    if (distribution_tidy(&estimate->distribution))
        return;
    estimate_reset(estimate);
    method_runs.predict(NULL, runs, estimate);
    estimate->approximate = true;
}
