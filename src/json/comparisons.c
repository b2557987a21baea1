#include "json/comparisons.h"

#include "base/json.h"
#include "view/comparison_cautions.h"

#include <math.h>

static const char *const side_keys[SIDE_COUNT] = {"a", "b"};
static const char *const method_names[] = {
    [METHOD_APART] = "apart", [METHOD_PAIRED] = "paired", [METHOD_LOCKSTEP] = "lockstep"};
static const char *const lockstep_states[] = {[LOCKSTEP_TOO_FEW] = "too_few_rounds",
                                              [LOCKSTEP_DEPENDS_ON_SLICE] = "depends_on_slice",
                                              [LOCKSTEP_LARGE_CHANGE] = "large_change",
                                              [LOCKSTEP_UNEVEN] = "uneven_noise",
                                              [LOCKSTEP_CONTRADICTED] = "contradicted",
                                              [LOCKSTEP_SLEEPS] = "sleeps",
                                              [LOCKSTEP_WAITS_FOR_IO] = "waits_for_io",
                                              [LOCKSTEP_SEVERAL_CPUS] = "several_cpus",
                                              [LOCKSTEP_FAILS] = "fails",
                                              [LOCKSTEP_COLLIDES] = "collides"};
static const char *const outcome_names[OUTCOME_COUNT] = {[OUTCOME_UNDECIDED] = "undecided",
                                                         [OUTCOME_EQUIVALENT] = "equivalent",
                                                         [OUTCOME_CHANGED] = "changed",
                                                         [OUTCOME_FASTER] = "faster",
                                                         [OUTCOME_SLOWER] = "slower"};

static void set_ratio(json_object *object, double ratio, Interval interval)
{
    json_set_number(object, "ratio", ratio);
    json_set_number(object, "ci_low", interval.low);
    json_set_number(object, "ci_high", interval.high);
}

static void set_side(json_object *parent, const ComparisonRow *row, SideName side)
{
    const Comparison *comparison = row->comparison;
    const Result *result = row->sides[side];
    if (!result) {
        json_set_text(parent, side_keys[side], NULL);
        return;
    }
    json_object *object = json_set_object(parent, side_keys[side]);
    json_set_text(object, "campaign", result->campaign->name);
    json_set_text(object, "benchmark", result->series->name);
    parameters_write_json(&result->series->parameters, object);
    json_set_text(object, "system", result->series->system);
    json_set_count(object, "n",
                   comparison ? comparison->samples[side]->count - comparison->timed_out[side]
                              : result->summary->n);
    json_set_count(object, "failed", result->series->failed_runs);
    json_set_count(object, "timed_out", result->runs->timed_out);
    json_set_text(object, "stability", verdict_name(result->verdict));
    if (!comparison)
        return;
    json_set_number(object, "processes",
                    comparison->processes[side] ? (double)comparison->processes[side] : NAN);
    json_set_number(object, "median", comparison->medians[side]);
    json_set_bool(object, "at_least", comparison->at_least[side]);
}

static void set_shifts(json_object *parent, const Comparison *comparison)
{
    json_object *shifts = json_set_array(parent, "quantiles");
    for (const QuantileShift *shift = comparison->shifts; shift < comparison->shifts + SHIFT_COUNT; shift++) {
        json_object *object = json_append_object(shifts);
        json_set_number(object, "quantile", shift->probability);
        for (SideName side = 0; side < SIDE_COUNT; side++)
            json_set_number(object, side_keys[side], shift->values[side]);
        json_set_bool(object, "a_at_least", shift->at_least[SIDE_A]);
        json_set_bool(object, "b_at_least", shift->at_least[SIDE_B]);
        set_ratio(object, shift->ratio, shift->interval);
    }
    if (comparison->tail == OUTCOME_UNDECIDED) {
        json_set_text(parent, "tail", NULL);
        return;
    }
    json_object *tail = json_set_object(parent, "tail");
    json_set_text(tail, "verdict", outcome_names[comparison->tail]);
    json_set_number(tail, "quantile", comparison->shifts[comparison->tail_shift].probability);
    json_set_number(tail, "ratio", comparison->shifts[comparison->tail_shift].ratio);
}

static void set_lockstep(json_object *parent, const LockstepFinding *finding)
{
    if (finding->state == LOCKSTEP_NONE) {
        json_set_text(parent, "lockstep", NULL);
        return;
    }
    json_object *object = json_set_object(parent, "lockstep");
    json_set_count(object, "rounds", finding->rounds);
    json_set_text(object, "unused_because", lockstep_states[finding->state]);
}

static void add_row(json_object *array, const ComparisonRow *row)
{
    const Result *named = row->sides[row->sides[SIDE_B] ? SIDE_B : SIDE_A];
    json_object *object = json_append_object(array);
    json_set_text(object, "benchmark", named->series->name);
    parameters_write_json(&named->series->parameters, object);
    json_set_text(object, "metric", row->metric);
    for (SideName side = 0; side < SIDE_COUNT; side++)
        set_side(object, row, side);
    const Comparison *comparison = row->comparison;
    if (!comparison)
        return;
    json_set_text(object, "unit", named->metric->unit);
    json_set_text(object, "better", direction_names[comparison->better]);
    set_ratio(object, comparison->ratio, comparison->interval);
    json_set_text(object, "verdict", outcome_names[comparison->outcome]);
    json_set_bool(object, "identical_programs", comparisons_same_programs(row));
    json_set_bool(object, "fails_more", comparison->failures == FAILURES_MORE);
    json_set_number(object, "margin", comparison->options.margin_percent);
    json_set_number(object, "confidence", 100 * (1 - comparison->risk));
    json_set_number(object, "runs_needed", comparison->runs_needed);
    json_set_text(object, "method", method_names[comparison->method]);
    set_lockstep(object, &comparison->lockstep);
    json_set_bool(object, "paired", comparison->method != METHOD_APART);
    json_set_bool(object, "by_round", comparison->by_round);
    json_set_number(object, "drift_allowance", comparison->drift_percent);
    json_set_number(object, "cliffs_delta", comparison->cliffs_delta);
    json_set_text(object, "effect", effect_size_name(comparison->effect));
    set_shifts(object, comparison);
}

static json_object *array_at(json_object *root, const char *key)
{
    json_object *array = json_object_object_get(root, key);
    return array ? array : json_set_array(root, key);
}

void comparisons_write_json(const Comparisons *comparisons, json_object *root)
{
    json_object *rows = array_at(root, "comparisons"), *left_out = array_at(root, "left_out");
    json_object *warnings = array_at(root, "warnings"), *differences = array_at(root, "differences");
    const bool is_first = json_object_array_length(rows) == 0;
    if (is_first || (comparisons && comparisons->rows->len > 0))
        json_set_number(root, "geometric_mean", comparisons && is_first ? comparisons->geometric_mean : NAN);
    if (!comparisons)
        return;
    for (guint i = 0; i < comparisons->rows->len; i++)
        add_row(rows, comparisons_row(comparisons, i));
    for (guint i = 0; i < comparisons->left_out->len; i++)
        add_row(left_out, comparisons->left_out->pdata[i]);
    g_autoptr(GPtrArray) texts = comparisons_warnings(comparisons);
    for (guint i = 0; i < texts->len; i++)
        json_set_text(json_append_object(warnings), "text", texts->pdata[i]);
    g_autoptr(GPtrArray) found = comparisons_differences(comparisons);
    for (guint i = 0; i < found->len; i++) {
        const Difference *difference = found->pdata[i];
        json_object *object = json_append_object(differences);
        json_set_text(object, "what", difference->what);
        for (SideName side = 0; side < SIDE_COUNT; side++)
            json_set_text(object, side_keys[side], difference->values[side]);
    }
}
