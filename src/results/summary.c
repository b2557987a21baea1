#include "results/summary.h"

#include "stats/estimate.h"
#include "stats/groups.h"
#include "stats/moments.h"
#include "stats/runs_forecast.h"
#include "stats/variability.h"

#include <math.h>

/* An interval narrows with more runs. A deviation does not. */
static double forecast_runs(const Summary *summary, const SortedSample *sample)
{
    const double runs = (double)sample->count;
    const double excess = summary->variability_percent / summary->rule.threshold_percent;
    if (summary->runs < SUMMARY_MIN_RUNS || summary->drift.found || !isfinite(excess))
        return NAN;
    if (excess < 1)
        return runs;
    if (summary->rule.measure == MEASURE_RMAD)
        return NAN;
    const RunsSoFar so_far = runs_so_far(sample, summary->variability_percent);
    return runs_forecast_needed(&runs_forecast_published, &so_far, summary->rule.threshold_percent);
}

double summary_tail(const Summary *summary, double probability)
{
    if (!estimate_has_quantile(summary->sample->count, probability))
        return NAN;
    return estimate_level(summary->sample, probability, summary->censored > 0);
}

bool summary_hides_quantile(const Summary *summary, double probability)
{
    const double known = (double)sample_count_below(summary->sample, summary->censored_from);
    return summary->censored > 0 && probability * (double)(summary->sample->count - 1) > known - 1;
}

bool summary_hides_interval(const Summary *summary)
{
    /* The share of the runs that lies below the true median is binomial. */
    return summary->interval.high >= summary->censored_from ||
           summary_hides_quantile(summary, 0.5 + NORMAL_99 * 0.5 / sqrt((double)summary->sample->count));
}

static void describe_sample(Summary *summary)
{
    const SortedSample *sample = summary->sample;
    const Moments moments = moments_of(sample->values, sample->count);
    const double n = (double)sample->count;
    summary->runs = summary->n = sample->count - summary->censored;
    const bool has_bounds = summary->censored > 0;
    summary->median = estimate_level(sample, 0.5, has_bounds);
    summary->mean = moments.mean;
    summary->sd = n > 1 ? moments.sd * sqrt(n / (n - 1)) : NAN;
    summary->min = sample_quantile(sample, 0);
    summary->max = sample_quantile(sample, 1);
    summary->p5 = estimate_level(sample, 0.05, has_bounds);
    summary->p25 = estimate_level(sample, 0.25, has_bounds);
    summary->p75 = estimate_level(sample, 0.75, has_bounds);
    summary->p95 = estimate_level(sample, 0.95, has_bounds);
    summary->p99 = estimate_level(sample, 0.99, has_bounds);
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
    drift.step_after = drift.step_after * (summary->runs + summary->censored) / processes->count;
    return drift;
}

/* Times have a floor and a long tail, so an interval that is symmetric can reach below every run. It keeps
 * its width, which is what a verdict judges, and starts at the lowest value instead. */
static void lift_interval(Summary *summary)
{
    const double shortfall = summary->min - summary->interval.low;
    if (summary->min >= 0 && shortfall > 0)
        summary->interval = (Interval){summary->min, summary->interval.high + shortfall};
}

Summary *summary_new(const double *values, size_t count, const SummaryOptions *options)
{
    Summary *summary = g_new0(Summary, 1);
    const SortedSample *sample = summary->sample = sample_sort(values, count);
    summary->rule = options->rule;
    summary->censored_from = INFINITY;
    for (size_t i = 0; options->censored && i < count; i++) {
        if (options->censored[i] && isfinite(values[i])) {
            summary->censored++;
            summary->censored_from = fmin(summary->censored_from, values[i]);
        }
    }
    describe_sample(summary);
    if (progress_cancelled(options->progress, NULL))
        return summary;

    Variability variability = variability_of(sample);
    g_autoptr(Groups) processes = groups_of_any_processes(values, options->processes, count);
    g_autoptr(SortedSample) of_runs =
        processes && options->of_samples ? sample_sort(processes->medians, processes->count) : NULL;
    summary->runs = of_runs ? of_runs->count : summary->n;
    summary->processes = processes ? processes->count : options->of_samples ? summary->n : 0;
    const bool by_process = processes && processes->count >= FEWEST_PROCESSES;
    summary->drift = by_process
                         ? allow_for_processes(processes, summary, &variability)
                         : drift_find(values, count, sample, &variability, options->rule.threshold_percent);
    if (progress_cancelled(options->progress, NULL))
        return summary;

    if (of_runs && !by_process) {
        summary->drift = (Drift){.size_percent = NAN, .interval = {NAN, NAN}};
        variability.rciw_mj = NAN;
    }
    const Measure measure = options->rule.measure;
    const bool bootstrap = options->with_bootstrap || measure == MEASURE_RCIW_BOOT;
    summary->measures_percent[MEASURE_RCIW_MJ] = variability.rciw_mj;
    summary->measures_percent[MEASURE_RCIW_BOOT] =
        bootstrap ? variability_rciw_boot(of_runs ? of_runs : sample, options->seed) : NAN;
    summary->measures_percent[MEASURE_RMAD] = variability.rmad;
    summary->interval = summary->drift.interval;
    if (summary->interval.low > summary->median)
        summary->interval.low = summary->median;
    summary->rciw_percent = variability.rciw_mj;
    summary->variability_percent = summary->measures_percent[measure];
    if (summary->drift.kind != DRIFT_NONE && !isnan(variability.rciw_mj)) {
        summary->rciw_percent =
            100 * (summary->interval.high - summary->interval.low) / fabs(summary->median);
        if (measure != MEASURE_RMAD)
            summary->variability_percent = fmax(summary->variability_percent, summary->rciw_percent);
    }

    lift_interval(summary);

    if (options->with_modes)
        summary->modes = modes_find(sample);
    summary->runs_needed = forecast_runs(summary, of_runs ? of_runs : sample);
    return summary;
}

void summary_free(Summary *summary)
{
    if (summary)
        g_free(summary->sample);
    g_free(summary);
}
