/* Stops a benchmark that has become stable, or will not within its maximum of runs. */
#include "measure/stop_rules.h"
#include "results/verdict.h"
#include "stats/runs_forecast.h"

#include <math.h>

/* A burst of quick runs can look stable only because it fell inside one quiet spell. */
#define SHORTEST_SPAN_S 3.0

/* Giving up needs these odds against reaching the threshold by the maximum. */
#define OUT_OF_REACH_ODDS 99.0

enum {
    RUNS_TO_HOLD = 5,
    RUNS_BEFORE_GIVING_UP = 30,
    LOOKS_PER_DOUBLING = 50, /* keeps the cost of looking proportional to the number of runs */
};

/* From the start of the first run to the end of the last. */
static double span_s(const RunTable *runs)
{
    const size_t last = runs->count - 1;
    return (double)(runs->started_us[last] - runs->started_us[0]) / G_USEC_PER_SEC +
           fmax(runs->metrics[0].values[last], 0);
}

static bool is_out_of_reach(const Summary *summary, size_t max_runs)
{
    if (summary->n < RUNS_BEFORE_GIVING_UP || !(summary->runs_needed > (double)max_runs))
        return false;
    const RunsSoFar so_far = runs_so_far(summary->sample, summary->variability_percent);
    return runs_forecast_log_odds(&runs_forecast_published, &so_far, (double)max_runs,
                                  summary->rule.threshold_percent) < -log(OUT_OF_REACH_ODDS);
}

static void look_at(const CampaignSpec *spec, Entry *entry, const RunTable *runs)
{
    const char *sampled = spec_sampled_metric(spec);
    const MetricColumn *metric = sampled ? run_table_metric(runs, sampled) : runs->metrics;
    const SummaryOptions options = {.rule = spec->rule, .seed = spec->seed, .censored = runs->censored};
    g_autoptr(Summary) summary =
        summary_new(metric ? metric->values : NULL, metric ? runs->count : 0, &options);
    StopReason leaning = STOP_NONE;
    if (verdict_of_summary(summary) == VERDICT_STABLE)
        leaning = STOP_STABLE;
    else if (summary->n == 0) /* a Go benchmark may report no time at all */
        leaning = STOP_EXACT_RUNS;
    else if (is_out_of_reach(summary, entry->benchmark->max_runs))
        leaning = STOP_OUT_OF_REACH;
    /* Runs that were left out as warm-up are no part of the minimum. */
    if (runs->warm_up.unsettled > 0 ||
        (runs->warm_up.left_out > 0 && summary->n < entry->benchmark->min_runs))
        leaning = STOP_NONE;
    StabilityLook *look = &entry->stability;
    if (leaning != look->leaning)
        look->leaning_since = runs->good;
    look->leaning = leaning;
    look->runs_needed = summary->runs_needed;
    look->drifting = summary->drift.found;
    look->next_look = runs->good + 1 + runs->good / LOOKS_PER_DOUBLING;
}

static bool after_run(Schedule *schedule, Entry *entry, G_GNUC_UNUSED const Run *run, GError **error)
{
    const Series *benchmark = entry->benchmark;
    const StabilityLook *look = &entry->stability;
    const size_t count = entry->runs->good;
    if (benchmark->min_runs == benchmark->max_runs || count < MAX(SUMMARY_MIN_RUNS, look->next_look))
        return true;

    /* Stopping only straight after a look means that the final verdict is the one that stopped it. */
    g_autoptr(RunTable) runs = stop_rules_judged_runs(schedule, entry, false, error);
    if (!runs)
        return false;
    look_at(schedule->spec, entry, runs);
    const bool has_held = look->leaning != STOP_NONE && count + 1 >= look->leaning_since + RUNS_TO_HOLD;
    if (!has_held || count < benchmark->min_runs || span_s(entry->runs) < SHORTEST_SPAN_S)
        return true;
    if (schedule->spec->until_decided && look->leaning != STOP_EXACT_RUNS &&
        schedule_is_awaited(schedule, entry))
        return true;
    return schedule_finish(schedule, entry, look->leaning, NULL, error);
}

static double runs_left(const Entry *entry)
{
    const StabilityLook *look = &entry->stability;
    const double count = (double)entry->runs->good;
    double total = (double)entry->benchmark->min_runs;
    if (count >= SUMMARY_MIN_RUNS) {
        /* One that leans towards stopping will soon, and one that drifts goes on to its maximum. */
        if (look->leaning != STOP_NONE)
            total = fmax(total, (double)(look->leaning_since + RUNS_TO_HOLD));
        else
            total = fmax(total, look->drifting || isnan(look->runs_needed) ? INFINITY : look->runs_needed);
        total = fmax(total, count * SHORTEST_SPAN_S / span_s(entry->runs));
    }
    return fmax(1, total - count);
}

const StopRule stop_rule_stable = {.after_run = after_run, .runs_left = runs_left};
