/* Which of a benchmark's runs count the events that wait4 does not give. Counting slows a program, so it has
 * runs of its own (RUN_COUNTED), unless the runs so far show that it would cost this benchmark nothing. */
#pragma once

#include "machine/counters.h"
#include "remote/launch.h"

/* One benchmark on one machine. All zeros before its first run. */
typedef struct {
    double time_s, cost_s; /* of its runs so far, and the most that counting adds to those */
    double last_s;
    size_t timed, counted;
    bool counted_last;
} Counting;

typedef enum {
    COUNT_NOT,
    COUNT_IN_TIMED_RUN,
    COUNT_APART, /* in a run that is not timed */
} CountPlan;

/* For the next run, which is a warm-up unless `warmups_left` is 0. */
CountPlan counting_plan(const Counting *counting, const Counters *counters, size_t warmups_left);

/* Sets the launch's count, rotation and expected time. */
void counting_prepare(const Counting *counting, CountPlan plan, Launch *launch);

/* Takes the run that was planned so. */
void counting_add(Counting *counting, CountPlan plan, bool warmup, const LaunchResult *result);
