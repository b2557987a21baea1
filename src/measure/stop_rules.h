/* When a benchmark has had enough runs. Each rule has a file; doc/guide/running.md states them all. */
#pragma once

#include "measure/schedule.h"

/* A rule ends a benchmark with schedule_finish. Any member may be NULL. */
typedef struct {
    /* Of an unfinished benchmark, whose table has `run` already. */
    bool (*after_run)(Schedule *schedule, Entry *entry, const Run *run, GError **error);
    /* When some machine has ended a round. */
    bool (*after_round)(Schedule *schedule, GError **error);
    /* A guess at the runs until this rule ends the benchmark. */
    double (*runs_left)(const Entry *entry);
} StopRule;

extern const StopRule stop_rule_predicted, stop_rule_limits, stop_rule_stable, stop_rule_decided;

/* Stores a run, and finishes the benchmark if it has had enough. */
bool stop_rules_add_run(Schedule *schedule, Entry *entry, const Run *run, GError **error);

bool stop_rules_end_round(Schedule *schedule, GError **error);

/* The runs as the report will have them: without their warm-up, and with the campaign's metric. That is one
 * value for each run, which is far cheaper, unless `with_samples`. Let go of it before the next run. */
RunTable *stop_rules_judged_runs(const Schedule *schedule, const Entry *entry, bool with_samples,
                                 GError **error);

/* Until the first rule ends it. */
double stop_rules_runs_left(const Entry *entry);

/* Judges by their source the Go benchmarks that have not run yet. */
bool stop_predicted_by_source(Schedule *schedule, GError **error);

/* Whether its limits are still the campaign's: as written, or as raised for a prediction. */
bool stop_predicted_limits_are_planned(const Schedule *schedule, const Entry *entry);
