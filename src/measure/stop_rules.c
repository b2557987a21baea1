#include "measure/stop_rules.h"

#include "results/steady.h"

#include <math.h>

/* The first that ends a benchmark gives the reason. A prediction may raise the limits, so it comes before
 * them. */
static const StopRule *const rules[] = {&stop_rule_predicted, &stop_rule_limits, &stop_rule_stable,
                                        &stop_rule_decided};

static bool add_run(Schedule *schedule, Entry *entry, const Run *run, GError **error)
{
    if (!schedule_add_run(schedule, entry, run, error))
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(rules) && entry->benchmark->stop == STOP_NONE; i++)
        if (rules[i]->after_run && !rules[i]->after_run(schedule, entry, run, error))
            return false;
    return true;
}

/* One commit, so that no crash can fall between a benchmark's last run and its being finished. */
bool stop_rules_add_run(Schedule *schedule, Entry *entry, const Run *run, GError **error)
{
    return store_begin(schedule->store, error) &&
           store_end(schedule->store, add_run(schedule, entry, run, error), error);
}

bool stop_rules_end_round(Schedule *schedule, GError **error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(rules); i++)
        if (rules[i]->after_round && !rules[i]->after_round(schedule, error))
            return false;
    return true;
}

double stop_rules_runs_left(const Entry *entry)
{
    double runs = INFINITY;
    for (size_t i = 0; i < G_N_ELEMENTS(rules); i++)
        if (rules[i]->runs_left)
            runs = fmin(runs, rules[i]->runs_left(entry));
    return runs;
}

RunTable *stop_rules_judged_runs(const Schedule *schedule, const Entry *entry, bool with_samples,
                                 GError **error)
{
    const Series *series = entry->benchmark;
    const char *metric = spec_sampled_metric(schedule->spec);
    if (metric && with_samples)
        return steady_load_runs(schedule->store, series, metric, error);
    if (metric)
        return store_load_runs(schedule->store, series->id, LOAD_ALL_METRICS, error);
    return series->auto_warmup ? steady_runs(entry->runs) : run_table_ref(entry->runs);
}
