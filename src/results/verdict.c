#include "results/verdict.h"

#include <math.h>

/* Failures are many from this share of all runs, unless there is only one. */
#define MANY_FAILURES_SHARE 0.05

const char *verdict_name(Verdict verdict)
{
    static const char *const names[VERDICT_COUNT] = {"pending",  "stable", "unstable",
                                                     "drifting", "broken", "failed"};
    return names[verdict];
}

Verdict verdict_of_summary(const Summary *summary)
{
    if (summary->runs < SUMMARY_MIN_RUNS || isnan(summary->variability_percent))
        return VERDICT_PENDING;
    if (summary->drift.found)
        return VERDICT_DRIFTING;
    const bool stable =
        summary->variability_percent < summary->rule.threshold_percent || summary->min == summary->max;
    return stable ? VERDICT_STABLE : VERDICT_UNSTABLE;
}

bool verdict_fails_often(const Series *series)
{
    const double all = (double)(series->good_runs + series->failed_runs);
    return series->failed_runs > 1 && (double)series->failed_runs >= MANY_FAILURES_SHARE * all;
}

Verdict verdict_of_benchmark(const Series *benchmark, const Summary *summary)
{
    if (benchmark->stop == STOP_FAILED)
        return VERDICT_FAILED;
    if (benchmark->stop == STOP_NONE || benchmark->stop == STOP_PREDICTED_UNSTABLE ||
        (benchmark->stop == STOP_USER && benchmark->good_runs < benchmark->min_runs))
        return VERDICT_PENDING;
    const Verdict verdict = verdict_of_summary(summary);
    return verdict == VERDICT_STABLE && verdict_fails_often(benchmark) ? VERDICT_UNSTABLE : verdict;
}
