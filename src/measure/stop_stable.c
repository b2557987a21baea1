#include "measure/stop_stable.h"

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
    FAILURES_FROM_THE_START = 3,
    FAILURES_IN_A_ROW = 10,
};

void stopping_init(Stopping *stopping)
{
    *stopping = (Stopping){.times_s = g_array_new(FALSE, FALSE, sizeof(double)), .runs_needed = NAN};
}

void stopping_clear(Stopping *stopping)
{
    g_array_unref(stopping->times_s);
}

void stopping_add_run(Stopping *stopping, double time_s, gint64 started_us)
{
    if (stopping->times_s->len == 0)
        stopping->first_started_us = started_us;
    g_array_append_val(stopping->times_s, time_s);
    stopping->span_s =
        (double)(started_us - stopping->first_started_us) / G_USEC_PER_SEC + (isnan(time_s) ? 0 : time_s);
    stopping->failures_in_row = 0;
}

static bool is_out_of_reach(const Summary *summary, size_t max_runs)
{
    if (summary->n < RUNS_BEFORE_GIVING_UP || !(summary->runs_needed > (double)max_runs))
        return false;
    const RunsSoFar so_far = runs_so_far(summary->sample, summary->variability_percent);
    return runs_forecast_log_odds(&runs_forecast_published, &so_far, (double)max_runs,
                                  summary->rule.threshold_percent) < -log(OUT_OF_REACH_ODDS);
}

static void look(Stopping *stopping, const Series *benchmark, StabilityRule rule, guint64 seed)
{
    const size_t count = stopping->times_s->len;
    g_autoptr(Summary) summary = summary_new(&g_array_index(stopping->times_s, double, 0), count,
                                             &(SummaryOptions){.rule = rule, .seed = seed});
    StopReason leaning = STOP_NONE;
    if (verdict_of_summary(summary) == VERDICT_STABLE)
        leaning = STOP_STABLE;
    else if (summary->n == 0) /* a Go benchmark may report no time at all */
        leaning = STOP_EXACT_RUNS;
    else if (is_out_of_reach(summary, benchmark->max_runs))
        leaning = STOP_OUT_OF_REACH;
    if (leaning != stopping->leaning)
        stopping->leaning_since = count;
    stopping->leaning = leaning;
    stopping->runs_needed = summary->runs_needed;
    stopping->drifting = summary->drift.found;
    stopping->next_look = count + 1 + count / LOOKS_PER_DOUBLING;
}

StopReason stopping_decide(Stopping *stopping, const Series *benchmark, StabilityRule rule, guint64 seed)
{
    const size_t count = stopping->times_s->len;
    const bool exact = benchmark->min_runs == benchmark->max_runs;
    if (stopping->failures_in_row >= (count ? FAILURES_IN_A_ROW : FAILURES_FROM_THE_START))
        return STOP_FAILED;
    if (benchmark->good_runs + benchmark->failed_runs >= benchmark->max_runs)
        return exact ? STOP_EXACT_RUNS : STOP_MAX_RUNS;
    if (exact || count < SUMMARY_MIN_RUNS || count < stopping->next_look)
        return STOP_NONE;

    /* Stopping only straight after a look means that the final verdict is the one that stopped it. */
    look(stopping, benchmark, rule, seed);
    const bool held = count + 1 >= stopping->leaning_since + RUNS_TO_HOLD;
    return held && count >= benchmark->min_runs && stopping->span_s >= SHORTEST_SPAN_S ? stopping->leaning
                                                                                       : STOP_NONE;
}

double stopping_runs_left(const Stopping *stopping, const Series *benchmark)
{
    const double count = stopping->times_s->len;
    double total = (double)benchmark->min_runs;
    if (count >= SUMMARY_MIN_RUNS) {
        /* One that leans towards stopping will soon, and one that drifts goes on to its maximum. */
        if (stopping->leaning != STOP_NONE)
            total = fmax(total, (double)(stopping->leaning_since + RUNS_TO_HOLD));
        else
            total = fmax(total, stopping->drifting || isnan(stopping->runs_needed) ? INFINITY
                                                                                   : stopping->runs_needed);
        total = fmax(total, count * SHORTEST_SPAN_S / stopping->span_s);
    }
    const double allowed =
        (double)benchmark->max_runs - (double)(benchmark->good_runs + benchmark->failed_runs);
    return fmax(0, fmin(fmax(1, total - count), allowed));
}
