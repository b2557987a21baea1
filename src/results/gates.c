#include "results/gates.h"

#include "base/error.h"

#include <math.h>

/* Each test is written so that NaN, a ratio or an interval that is not known, fails it. */
GateFinding gate_judge_comparison(const Comparison *comparison)
{
    const double margin = comparison->options.margin_percent;
    if (comparison->outcome == OUTCOME_SLOWER &&
        !(comparison_worse_percent(comparison, comparison->ratio) <= margin))
        return GATE_SLOWER;
    if (comparison->failures == FAILURES_MORE)
        return GATE_FAILS_MORE;
    if (comparison->tail == OUTCOME_SLOWER)
        return GATE_TAIL_SLOWER;
    if (comparison->better == BETTER_UNKNOWN && comparison->outcome != OUTCOME_EQUIVALENT)
        return GATE_NO_DIRECTION;
    const double worst =
        comparison->better == BETTER_LOWER ? comparison->interval.high : comparison->interval.low;
    if (comparison->outcome != OUTCOME_FASTER && comparison->outcome != OUTCOME_EQUIVALENT &&
        !(comparison_worse_percent(comparison, worst) < fmax(COMPARISON_DOUBT_PERCENT, margin)))
        return GATE_MAY_BE_SLOWER;
    return comparison->failures == FAILURES_IN_DOUBT ? GATE_MAY_FAIL_MORE : GATE_PASSED;
}

static bool has_failed(const Result *result)
{
    return result->series->stop == STOP_FAILED || (result->runs->failed > 0 && result->runs->good == 0);
}

GateFinding gate_judge_row(const ComparisonRow *row)
{
    const Result *a = row->sides[SIDE_A], *b = row->sides[SIDE_B];
    if (!b)
        return GATE_MISSING;
    if (has_failed(b))
        return GATE_FAILED;
    if (!a)
        return GATE_PASSED;
    if (!row->comparison)
        return GATE_NO_RUNS;
    const GateFinding finding = gate_judge_comparison(row->comparison);
    const bool finished = a->campaign->state == CAMPAIGN_DONE && b->campaign->state == CAMPAIGN_DONE;
    return finding == GATE_PASSED && !finished ? GATE_UNFINISHED : finding;
}

GateFinding gate_judge_result(const Result *result)
{
    if (has_failed(result))
        return GATE_FAILED;
    if (result->summary->sample->count == 0)
        return GATE_NO_RUNS;
    if (result->verdict == VERDICT_PENDING)
        return GATE_PENDING;
    return result->verdict == VERDICT_STABLE ? GATE_PASSED : GATE_UNSTABLE;
}

bool gate_cannot_judge(GateFinding finding)
{
    return finding >= GATE_MISSING;
}

bool gates_fail_on(Gates gates, GateFinding finding)
{
    return finding != GATE_PASSED && !(gates.allow_undecided && gate_cannot_judge(finding));
}

bool gates_prepare(Gates gates, CampaignSpec *spec, GError **error)
{
    if (!gates.regression)
        return true;
    const BenchmarkSpec *first = spec->benchmarks->pdata[0];
    bool has_go = false, has_fixed_runs = false, is_suite = false;
    const char *parameter = NULL;
    for (guint i = 0; i < spec->benchmarks->len; i++) {
        const BenchmarkSpec *benchmark = spec->benchmarks->pdata[i];
        has_go |= benchmark->go.package != NULL;
        has_fixed_runs |= benchmark->min_runs == benchmark->max_runs;
        is_suite |= !g_str_equal(benchmark->base_name, first->base_name);
        if (!parameter && benchmark->parameters.count > 0)
            parameter = benchmark->parameters.items[0].name;
    }
    const bool alone = spec->benchmarks->len == 1 && !has_go;
    if (!spec->by && has_go)
        return error_set(
            error, ERROR_INPUT,
            _("--fail-on-regression has nothing to compare a Go suite with; give --by a parameter, or "
              "run each version and give the flag to \"varscope compare\""));
    if (alone && spec->systems->len == 1)
        return error_set(
            error, ERROR_INPUT,
            _("--fail-on-regression has nothing to compare one benchmark with; give the baseline first, "
              "as in: varscope run --fail-on-regression 'OLD' 'NEW'"));
    if (!spec->by && !spec->against_first && !spec->until_decided && is_suite && parameter)
        return error_set(
            error, ERROR_INPUT,
            _("--fail-on-regression does not know what to compare; give --by %s to compare each benchmark "
              "with itself, or set \"against_first: true\""),
            parameter);
    spec->against_first |= !spec->by && !alone;
    /* A comparison is often decided long before its sides are stable, and would then fail the other gate. */
    spec->until_decided |= !has_fixed_runs && !alone && !gates.unstable;
    return true;
}
