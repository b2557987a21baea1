#include "json/doctor.h"

#include "base/json.h"

static void add_findings(json_object *list, const GPtrArray *findings)
{
    for (size_t i = 0; i < findings->len; i++) {
        const Finding *finding = findings->pdata[i];
        json_object *item = json_append_object(list);
        json_set_text(item, "topic", finding->id);
        json_set_text(item, "level", finding_level_name(finding->level));
        json_set_text(item, "seen", finding->seen);
        json_set_text(item, "why", finding->why);
        json_set_text(item, "cure", finding->cure);
    }
}

static void add_counters(json_object *list, const Counters *counters)
{
    static const char *const states[] = {[COUNTER_AVAILABLE] = "available",
                                         [COUNTER_ABSENT] = "absent",
                                         [COUNTER_DENIED] = "denied",
                                         [COUNTER_UNKNOWN] = "unknown",
                                         [COUNTER_OTHER_CPU] = "other_cpu"};
    static const char *const scopes[] = {
        [SCOPE_WITH_KERNEL] = "user_and_kernel", [SCOPE_USER_ONLY] = "user", [SCOPE_FROM_USAGE] = "rusage"};
    for (const Counter *counter = counters->items; counter < counters->items + counters->count; counter++) {
        json_object *item = json_append_object(list);
        json_set_text(item, "name", counter->name);
        json_set_text(item, "state", states[counter->state]);
        json_set_text(item, "scope", counter->state == COUNTER_AVAILABLE ? scopes[counter->scope] : NULL);
    }
}

json_object *doctor_to_json(const DoctorReport *report)
{
    json_object *root = json_object_new_object();
    json_set_text(root, "level", finding_level_name(report->level));
    json_object_object_add(root, "machine", json_tokener_parse(report->machine_json));
    add_findings(json_set_array(root, "findings"), report->findings);
    add_counters(json_set_array(root, "counters"), report->counters);
    json_set_number(root, "launch_cost", report->launch_cost_s);
    json_set_number(root, "noise", report->noise_percent);
    return root;
}
