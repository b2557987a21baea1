/* The setups and cleanups of a campaign, as they stand on one machine. Setups that undo each other are
 * rivals: one at a time is in effect. doc/guide/running.md states the rule. */
#pragma once

#include "spec/spec.h"

/* Benchmarks with the same line, folder and environment share one. */
typedef struct {
    const char *line; /* NULL for a benchmark that has none, and differs from another by that alone */
    GPtrArray *users; /* of BenchmarkSpec */
    guint number;     /* from 1 */
    guint family;     /* the same for all rivals; 0 if it has none */
    bool started;     /* it has run, and what it left running has not been ended */
    bool in_effect;   /* it has succeeded, and nothing has undone it */
    double cost_s;    /* of its last run */
} Setup;

typedef struct Setups Setups;

/* Refuses a campaign in which some benchmark could never be measured without another's setup. */
bool setups_check(const CampaignSpec *spec, GError **error);

/* `spec` must outlive them. */
Setups *setups_new(const CampaignSpec *spec);
void setups_free(Setups *setups);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Setups, setups_free)

/* NULL if the benchmark needs none. */
Setup *setups_find(const Setups *setups, const BenchmarkSpec *benchmark);

/* What must be taken down before `setup` runs: a rival, or its own earlier start. NULL if nothing. */
Setup *setups_obstacle(const Setups *setups, const Setup *setup);

/* A file that a benchmark's command names. */
typedef struct {
    const BenchmarkSpec *benchmark;
    const char *name; /* as written */
    bool is_program;  /* to be looked for in PATH */
} NamedFile;

/* The NamedFiles of the benchmarks whose setups are in effect, which the next setup might change. */
GArray *setups_named_files(const Setups *setups);

/* `setup` has changed a file that `benchmark` names. */
void setups_note_change(Setups *setups, Setup *setup, const BenchmarkSpec *benchmark);

/* The runner has gone, and the servers with it. Cleanups are still owed. */
void setups_lose(Setups *setups);

/* A supervisor has died here, so any setup may have run, and every cleanup is owed. */
void setups_recover(Setups *setups);

/* Call before anything is run for the benchmark. */
void setups_owe_cleanup(Setups *setups, const BenchmarkSpec *benchmark);

/* A benchmark whose cleanup is owed, among the users of `setup` or, with NULL, among all. NULL if none. */
const BenchmarkSpec *setups_owed_cleanup(const Setups *setups, const Setup *setup);

/* The same line in the same place runs once, so it undoes the setups of all that have it. */
void setups_note_cleanup(Setups *setups, const BenchmarkSpec *benchmark);
