#include "results/summary.h"

#include "stats/groups.h"
#include "stats/moments.h"
#include "stats/runs_forecast.h"
#include "stats/variability.h"

#include <math.h>

/* An interval narrows with more runs. A deviation does not. */
static double forecast_runs(const Summary *summary)
{
    const double runs = (double)summary->n;
    const double excess = summary->variability_percent / summary->rule.threshold_percent;
    if (summary->n < SUMMARY_MIN_RUNS || summary->drift.found || !isfinite(excess))
        return NAN;
    if (excess < 1)
        return runs;
    if (summary->rule.measure == MEASURE_RMAD)
        return NAN;
    const RunsSoFar so_far = runs_so_far(summary->sample, summary->variability_percent);
    return runs_forecast_needed(&runs_forecast_published, &so_far, summary->rule.threshold_percent);
}

static void describe_sample(Summary *summary)
{
    const SortedSample *sample = summary->sample;
    const Moments moments = moments_of(sample->values, sample->count);
    const double n = (double)sample->count;
    summary->n = sample->count;
    summary->mean = moments.mean;
    summary->sd = n > 1 ? moments.sd * sqrt(n / (n - 1)) : NAN;
    summary->min = sample_quantile(sample, 0);
    summary->max = sample_quantile(sample, 1);
    summary->p5 = sample_quantile(sample, 0.05);
    summary->p25 = sample_quantile(sample, 0.25);
    summary->p75 = sample_quantile(sample, 0.75);
    summary->p95 = sample_quantile(sample, 0.95);
    summary->p99 = sample_quantile(sample, 0.99);
}

/* Values of one process are alike, so the median is known no better than the processes' own medians tell, and
 * drift is looked for among those. Widens `variability`, and returns the drift. */
static Drift allow_for_processes(const Groups *processes, const Summary *summary, Variability *variability)
{
    g_autoptr(SortedSample) levels = sample_sort(processes->medians, processes->count);
    const Variability between = variability_of(levels);
    const double reach = between.interval.high - between.median;
    if (between.rciw_mj > variability->rciw_mj) {
        const double lowest = summary->min < 0 ? -INFINITY : 0;
        variability->interval =
            (Interval){fmax(lowest, variability->median - reach), variability->median + reach};
        variability->rciw_mj = between.rciw_mj;
    }
    Drift drift = drift_find(processes->medians, processes->count, levels, variability,
                             summary->rule.threshold_percent);
    drift.step_after = drift.step_after * summary->n / processes->count;
    return drift;
}

Summary *summary_new(const double *values, size_t count, const SummaryOptions *options)
{
    Summary *summary = g_new0(Summary, 1);
    const SortedSample *sample = summary->sample = sample_sort(values, count);
    summary->rule = options->rule;
    describe_sample(summary);

    Variability variability = variability_of(sample);
    g_autoptr(Groups) processes = groups_of_processes(values, options->processes, count);
    summary->drift = processes
                         ? allow_for_processes(processes, summary, &variability)
                         : drift_find(values, count, sample, &variability, options->rule.threshold_percent);
    summary->median = variability.median;
    summary->interval = variability.interval;
    const bool bootstrap = options->with_bootstrap || options->rule.measure == MEASURE_RCIW_BOOT;
    summary->measures_percent[MEASURE_RCIW_MJ] = variability.rciw_mj;
    summary->measures_percent[MEASURE_RCIW_BOOT] =
        bootstrap ? variability_rciw_boot(sample, options->seed) : NAN;
    summary->measures_percent[MEASURE_RMAD] = variability.rmad;
    summary->variability_percent = summary->measures_percent[options->rule.measure];

    if (options->with_modes)
        summary->modes = modes_find(sample);
    summary->runs_needed = forecast_runs(summary);
    return summary;
}

void summary_free(Summary *summary)
{
    if (summary)
        g_free(summary->sample);
    g_free(summary);
}
