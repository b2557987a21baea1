/* Running the shell lines around a benchmark's runs: `setup`, `prepare` and `cleanup`. */
#pragma once

#include "measure/recorder.h"
#include "measure/setups.h"

typedef enum {
    HOOK_SETUP,
    HOOK_PREPARE,
    HOOK_CLEANUP,
    HOOK_TAKE_DOWN, /* has no line: it ends what a setup left running */
} HookKind;

typedef struct {
    HookKind kind;
    const BenchmarkSpec *benchmark;
    Setup *setup;                /* the benchmark's, or NULL */
    const char *const *programs; /* with HOOK_PREPARE, the benchmark's; see programs.h */
} Hook;

/* Sets `hook` to the next one that must run before the benchmark's setup is in effect; false if it is. */
bool hook_choose_setup(Setups *setups, const BenchmarkSpec *benchmark, Hook *hook);

/* Likewise until no cleanup is owed. */
bool hook_choose_cleanup(Setups *setups, Hook *hook);

void hook_launch(const Hook *hook, Setups *setups, const Schedule *schedule, Connection *connection);

/* Of a hook that was launched for `entry`, which is NULL for the last cleanups. A setup that failed fails all
 * who share it; a cleanup leaves a notice. */
bool hook_take_result(const Hook *hook, Setups *setups, Schedule *schedule, Entry *entry,
                      const LaunchResult *result, GError **error);
