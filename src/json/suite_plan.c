#include "json/suite_plan.h"

static json_object *set_effort(json_object *parent, const char *key, const Effort *effort)
{
    json_object *object = json_set_object(parent, key);
    json_set_count(object, "runs", effort->runs);
    json_set_text(object, "benchtime", effort->benchtime);
    json_set_number(object, "seconds", effort->cost_s);
    return object;
}

json_object *suite_plan_to_json(const SuitePlan *plan)
{
    json_object *root = json_object_new_object();
    json_set_text(root, "campaign", plan->campaign->name);
    json_object *measured = json_set_object(root, "measured");
    json_set_number(measured, "seconds", plan->timed_s + plan->untimed_s);
    json_set_number(measured, "timed", plan->timed_s);
    json_set_number(measured, "outside_runs", plan->other_s);
    json_set_number(json_set_object(root, "planned"), "seconds", plan->proposed_s);
    json_object *benchmarks = json_set_array(root, "benchmarks");
    for (guint i = 0; i < plan->benchmarks->len; i++) {
        const PlannedBenchmark *planned = suite_plan_benchmark(plan, i);
        json_object *object = json_append_object(benchmarks);
        json_set_text(object, "benchmark", planned->name);
        json_set_text(object, "system", planned->series->system);
        json_set_text(object, "verdict", verdict_name(planned->verdict));
        json_set_number(set_effort(object, "measured", &planned->measured), "timed", planned->timed_s);
        json_set_number(set_effort(object, "planned", &planned->proposed), "finds",
                        planned->resolves_percent);
    }
    return root;
}
