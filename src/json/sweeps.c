#include "json/sweeps.h"

static void set_estimate(json_object *object, const char *key, double value, Interval interval)
{
    json_set_number(object, key, value);
    json_set_number(object, "ci_low", interval.low);
    json_set_number(object, "ci_high", interval.high);
}

static void add_setting(json_object *array, const Sweeps *sweeps, const Sweep *sweep,
                        const SweepSetting *setting)
{
    static const char *const standings[] = {
        [STANDING_BEST] = "best", [STANDING_TIED] = "tied", [STANDING_WORSE] = "worse"};
    static const char *const places[] = {[FRONT_ON] = "on", [FRONT_NEAR] = "near", [FRONT_BEHIND] = "behind"};
    json_object *object = json_append_object(array);
    json_set_text(object, "benchmark", setting->series->name);
    parameters_write_json(&setting->series->parameters, object);
    set_estimate(object, "median", setting->median.median, setting->median.interval);
    json_set_text(object, "standing", standings[setting->standing]);
    set_estimate(json_set_object(object, "to_best"), "ratio", setting->ratio, setting->ratio_interval);
    if (sweep->counts_threads)
        set_estimate(json_set_object(object, "speedup"), "ratio", setting->speedup,
                     setting->speedup_interval);
    if (sweeps->second_metric) {
        json_object *pareto = json_set_object(object, "pareto");
        set_estimate(pareto, "median", setting->second.median, setting->second.interval);
        json_set_text(pareto, "front", places[setting->front]);
    }
}

void sweeps_write_json(const Sweeps *sweeps, const Campaign *campaign, json_object *array)
{
    for (guint i = 0; i < sweeps->all->len; i++) {
        const Sweep *sweep = sweeps->all->pdata[i];
        json_object *object = json_append_object(array);
        json_set_text(object, "campaign", campaign->name);
        json_set_text(object, "name", sweep->name);
        json_set_text(object, "system", sweep->system);
        json_set_text(object, "group", sweep->group);
        json_set_text(object, "metric", sweeps->metric);
        json_set_text(object, "pareto_metric", sweeps->second_metric);
        json_set_text(object, "best",
                      sweep->ranking->len && !sweep->has_no_best
                          ? sweep_setting(sweep->ranking, 0)->series->name
                          : NULL);
        json_object *tied = json_set_array(object, "tied"), *settings = json_set_array(object, "settings");
        for (guint j = 0; j < sweep->ranking->len; j++)
            if (sweep_setting(sweep->ranking, j)->standing == STANDING_TIED)
                json_object_array_add(tied,
                                      json_object_new_string(sweep_setting(sweep->ranking, j)->series->name));
        for (guint j = 0; j < sweep->settings->len; j++)
            add_setting(settings, sweeps, sweep, sweep->settings->pdata[j]);
    }
}
