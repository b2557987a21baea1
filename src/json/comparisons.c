#include "results/comparisons.h"
#include "base/json.h"
#include "view/comparison_words.h"

#include <math.h>

static const char *const side_keys[SIDE_COUNT] = {"a", "b"};

static void set_ratio(json_object *object, double ratio, Interval interval)
{
    json_set_number(object, "ratio", ratio);
    json_set_number(object, "ci_low", interval.low);
    json_set_number(object, "ci_high", interval.high);
}

static void set_side(json_object *parent, const ComparisonRow *row, SideName name)
{
    const Comparison *comparison = row->comparison;
    json_object *object = json_set_object(parent, side_keys[name]);
    json_set_text(object, "campaign", row->sides[name].campaign);
    json_set_text(object, "benchmark", row->sides[name].benchmark);
    json_set_text(object, "system", row->sides[name].system);
    json_set_count(object, "n", comparison->samples[name]->count);
    json_set_number(object, "processes",
                    comparison->processes[name] ? (double)comparison->processes[name] : NAN);
    json_set_number(object, "median", comparison->medians[name]);
    json_set_text(object, "stability", verdict_name(row->sides[name].stability));
}

static void set_shifts(json_object *parent, const Comparison *comparison)
{
    json_object *shifts = json_set_array(parent, "quantiles");
    for (const QuantileShift *shift = comparison->shifts; shift < comparison->shifts + SHIFT_COUNT; shift++) {
        json_object *object = json_append_object(shifts);
        json_set_number(object, "quantile", shift->probability);
        for (SideName name = 0; name < SIDE_COUNT; name++)
            json_set_number(object, side_keys[name], shift->values[name]);
        set_ratio(object, shift->ratio, shift->interval);
    }
    if (comparison->tail == OUTCOME_UNDECIDED) {
        json_set_text(parent, "tail", NULL);
        return;
    }
    json_object *tail = json_set_object(parent, "tail");
    json_set_text(tail, "verdict", outcome_name(comparison->tail));
    json_set_number(tail, "quantile", comparison->shifts[comparison->tail_shift].probability);
    json_set_number(tail, "ratio", comparison->shifts[comparison->tail_shift].ratio);
}

static void add_row(json_object *array, const Comparisons *comparisons, const ComparisonRow *row)
{
    const Comparison *comparison = row->comparison;
    json_object *object = json_append_object(array);
    json_set_text(object, "benchmark", row->sides[SIDE_B].benchmark);
    json_set_text(object, "metric", comparisons->metric);
    json_set_text(object, "unit", row->unit);
    json_set_text(object, "better", comparison->better == BETTER_HIGHER ? "higher" : "lower");
    set_ratio(object, comparison->ratio, comparison->interval);
    json_set_text(object, "verdict", outcome_name(comparison->outcome));
    json_set_number(object, "margin", comparison->options.margin_percent);
    json_set_number(object, "confidence", 100 * (1 - comparison->risk));
    json_set_number(object, "runs_needed", comparison->runs_needed);
    json_object_object_add(object, "paired", json_object_new_boolean(comparison->method == METHOD_PAIRED));
    json_object_object_add(object, "by_round", json_object_new_boolean(comparison->by_round));
    json_set_number(object, "drift_allowance", comparison->drift_percent);
    json_set_number(object, "cliffs_delta", comparison->cliffs_delta);
    json_set_text(object, "effect", effect_size_name(comparison->effect));
    for (SideName name = 0; name < SIDE_COUNT; name++)
        set_side(object, row, name);
    set_shifts(object, comparison);
}

void comparisons_write_json(const Comparisons *comparisons, json_object *root)
{
    json_object *rows = json_set_array(root, "comparisons");
    for (guint i = 0; i < comparisons->rows->len; i++)
        add_row(rows, comparisons, comparisons->rows->pdata[i]);
    json_set_number(root, "geometric_mean", comparisons->geometric_mean);
    json_object *warnings = json_set_array(root, "warnings");
    for (guint i = 0; i < comparisons->warnings->len; i++)
        json_set_text(json_append_object(warnings), "text", comparisons->warnings->pdata[i]);
    json_object *differences = json_set_array(root, "differences");
    for (guint i = 0; i < comparisons->differences->len; i++) {
        const Difference *difference = comparisons->differences->pdata[i];
        json_object *object = json_append_object(differences);
        json_set_text(object, "what", difference->what);
        for (SideName name = 0; name < SIDE_COUNT; name++)
            json_set_text(object, side_keys[name], difference->values[name]);
    }
}
