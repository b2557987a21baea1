#include "analysis/verdict.h"

#include "base/error.h"

#include <math.h>

static const struct {
    const char *name, *symbol;
} verdicts[VERDICT_COUNT] = {
    [VERDICT_PENDING] = {N_("pending"), "…"},   [VERDICT_STABLE] = {N_("stable"), "✓"},
    [VERDICT_UNSTABLE] = {N_("unstable"), "!"}, [VERDICT_DRIFTING] = {N_("drifting"), "~"},
    [VERDICT_FAILED] = {N_("failed"), "✗"},
};

const char *verdict_name(Verdict verdict)
{
    return verdicts[verdict].name;
}

const char *verdict_label(Verdict verdict)
{
    return _(verdicts[verdict].name);
}

const char *verdict_symbol(Verdict verdict)
{
    return verdicts[verdict].symbol;
}

Verdict verdict_of_summary(const Summary *summary)
{
    if (summary->n < SUMMARY_MIN_RUNS || isnan(summary->variability_percent))
        return VERDICT_PENDING;
    if (summary->drift.found)
        return VERDICT_DRIFTING;
    const bool stable =
        summary->variability_percent < summary->rule.threshold_percent || summary->min == summary->max;
    return stable ? VERDICT_STABLE : VERDICT_UNSTABLE;
}

Verdict verdict_of_benchmark(const Benchmark *benchmark, const Summary *summary)
{
    if (benchmark->stop == STOP_FAILED)
        return VERDICT_FAILED;
    if (benchmark->stop == STOP_NONE ||
        (benchmark->stop == STOP_USER && benchmark->good_runs < benchmark->min_runs))
        return VERDICT_PENDING;
    return verdict_of_summary(summary);
}

char *verdict_phrase(const Benchmark *benchmark, const Summary *summary, bool running G_GNUC_UNUSED)
{
    return g_strdup(verdict_label(verdict_of_benchmark(benchmark, summary)));
}

char *verdict_reason(const Benchmark *benchmark, const Summary *summary, bool running)
{
    return verdict_phrase(benchmark, summary, running);
}

char *verdict_advice(const Benchmark *benchmark G_GNUC_UNUSED, const Summary *summary G_GNUC_UNUSED)
{
    return NULL;
}
