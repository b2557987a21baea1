/* What a campaign is to measure, from a campaign file or a command line, with parameters expanded, paths
 * absolute and defaults filled in. doc/reference/campaigns.md describes the keys. */
#pragma once

#include "golang/packages.h"
#include "stats/measure.h"
#include "store/campaigns.h"
#include "store/runs.h"

/* What becomes of a benchmark that is predicted to be unstable. The names are as in files, and end in NULL.
 */
typedef enum { TRIAGE_MEASURE, TRIAGE_SKIP, TRIAGE_MORE } Triage;
extern const char *const stop_predicted_names[];

typedef enum { OUTPUT_DISCARD, OUTPUT_PIPE, OUTPUT_FILE } OutputSink;

/* Which matches of a pattern count. Without a `take` there may be only one. */
typedef enum { TAKE_ALL, TAKE_FIRST, TAKE_LAST, TAKE_ONLY } Take;

/* A number that the benchmark prints, or a command after it. */
typedef struct {
    char *name, *unit;
    GRegex *pattern; /* for UTF-8, with ^ and $ at each line; its first group is the number */
    Direction better;
    Take take;
    char *command; /* a shell line that follows each run, and whose output is searched instead; or NULL */
} MetricSpec;

typedef struct {
    char *name;
    char *base_name;       /* as in Series */
    Parameters parameters; /* the values in force of those that it uses */
    GoSpec go;             /* its package's folder is `cwd` */
    char **argv;           /* a `shell` line is {"/bin/sh", "-c", line}; NULL for Go */
    char *display;         /* the command as the user wrote it */
    char *setup, *ready, *prepare, *conclude, *cleanup; /* shell lines, or NULL */
    char **env; /* NAME=value, added to the inherited environment; never NULL */
    /* NULL for the campaign's scratch folder, which commands also see as $VARSCOPE_SCRATCH. Only then may
     * stdin_path and output_path be relative, to that folder. */
    char *cwd;
    char *stdin_path; /* or NULL */
    char **files;     /* to copy to other machines; NULL for those that its command and its lines name */
    const char *data_folder; /* within `cwd`, copied beside those if it is there; or NULL. Static */
    OutputSink output;
    char *output_path;         /* with OUTPUT_FILE */
    GArray *expect_exit;       /* of int; never empty */
    GPtrArray *metrics;        /* of MetricSpec */
    size_t min_runs, max_runs; /* equal for an exact number */
    size_t warmup;
    bool auto_warmup; /* as in Series */
    double timeout_s; /* 0 for none */
} BenchmarkSpec;

/* What srun is told. Each text may be NULL. */
typedef struct {
    char *partition, *account, *constraint;
    char *time;     /* in Slurm's own notation */
    char **options; /* more words for srun; never NULL */
    size_t nodes;   /* 0 for one, or for all those of the allocation that varscope is in */
} SlurmSpec;

/* Where benchmarks run: this machine, if it has neither `ssh` nor `slurm`. */
typedef struct {
    char *name;         /* NULL only where a campaign names no systems */
    char *ssh;          /* the host, or with `slurm` its login host; or NULL */
    char **ssh_options; /* never NULL */
    SlurmSpec *slurm;
    char *runner;      /* its path over there; NULL to have one copied */
    double patience_s; /* with a silent link */
    int retries;       /* -1 for the transport's own number */
} SystemSpec;

/* Each takes three of the 1,024 descriptors that a process usually may have. */
enum { SPEC_MAX_MACHINES = 300 };

typedef struct {
    char *name;
    char *note;      /* or NULL */
    double budget_s; /* for the whole campaign; 0 for none. See spec_budget_s. */
    StabilityRule rule;
    Triage predicted_unstable;
    double max_risk;                       /* a chance above this, from 0 to 1, is such a prediction */
    double margin_percent;                 /* of equivalence, in a comparison */
    char *by;                              /* as in Campaign, and so is against_first */
    char **revision_names, *base, *anchor; /* as written; at most one of these is not NULL */
    char *build;                           /* a shell line, or NULL */
    char *repository; /* the folder in which that runs, in each checkout; NULL if nothing needs one */
    bool bisect;
    /* Of Revision, and the top of their working tree. A stored spec has neither: see store_revisions. */
    GPtrArray *revisions;
    char *root;
    char **counters; /* event names, or names of bundled sets; empty for none */
    GArray *cpus;    /* of unsigned; empty for any */
    guint64 seed;
    GPtrArray *benchmarks;      /* of BenchmarkSpec; never empty, and the names differ */
    GPtrArray *systems;         /* of SystemSpec; likewise */
    bool budget_spares_minimum; /* the default one, `auto`, first lets each benchmark reach min_runs */
    bool until_decided;         /* see measure/stop_decided.c */
    bool lockstep;              /* see measure/lockstep.h */
    bool against_first;
    bool only_changed; /* see measure/go_selector.h */
    bool no_wait;      /* for other campaigns' turns */
    bool no_probes;    /* of the machine, between runs */
} CampaignSpec;

/* A flag of `varscope run` that sets a key. Its texts are marked with N_. */
typedef struct {
    const char *name; /* without the dashes */
    const char *help;
    const char *placeholder; /* NULL for a switch, which sets its key to true */
    char letter;             /* of its short form, or 0 */
    bool for_each;           /* it may also be given once for each command */
    const char *subkey;      /* that it sets within the key's map, or NULL */
} SpecFlag;

/* All of those, in the order of --help. The array owns none. */
GPtrArray *spec_flag_list(void);

/* The flags of `varscope run`, as typed. They win over a file's keys. All zeros is none. */
typedef struct {
    char **values;          /* of the SpecFlags that were given, each like "min-runs=20" */
    char **benchmark_names; /* one for each command, in order */
    char **parameters;      /* each like "level=1,6,9" */
    char **for_each;        /* of those given once for each command, in order; each like "prepare=make" */
    char **env;             /* each like "THREADS=4" */
    gboolean shell;
    char **ssh;     /* hosts */
    char *systems;  /* a file whose `systems` are taken */
    gboolean local; /* this machine, beside those */
} SpecFlags;

/* Replaces the value of the flag of that name, unless `value` is NULL. */
void spec_flags_set(SpecFlags *flags, const char *name, const char *value);

/* For a SpecFlag with `for_each`. One value, or the same again, holds for all commands. `values` may be NULL.
 */
void spec_flags_set_each(SpecFlags *flags, const char *name, char *const *values);

/* NULL if it was not given. */
const char *spec_flags_get(const SpecFlags *flags, const char *name);

void spec_flags_clear(SpecFlags *flags);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SpecFlags, spec_flags_clear)

/* `flags` may be NULL. An error starts with FILE:LINE:COLUMN, or names the flag. */
CampaignSpec *spec_from_file(const char *path, const SpecFlags *flags, GError **error);
CampaignSpec *spec_from_commands(const char *const *commands, const SpecFlags *flags, GError **error);

/* The spec as a campaign file that depends on no default and no folder, and back again. The store keeps this,
 * so spec_from_text looks at no file: one that has gone fails its benchmark alone. */
char *spec_to_text(const CampaignSpec *spec);
CampaignSpec *spec_from_text(const char *text, GError **error);

/* The same for people to keep in `folder`: without defaults, and with relative paths. */
char *spec_to_file_text(const CampaignSpec *spec, const char *folder);

/* That of a stored campaign. */
CampaignSpec *spec_from_store(Store *store, StoreId campaign, GError **error);

/* For a stored spec that is to run again: looks its revisions up anew, and moves its benchmarks there from
 * the `former` Revisions. */
bool spec_renew_revisions(CampaignSpec *spec, const GPtrArray *former, GError **error);

/* From one tree to the same place in another. */
void spec_move_benchmark(BenchmarkSpec *benchmark, const char *from, const char *to);

/* The stored `text` under the values of `flags`, with more benchmarks at its end, from the index
 * `first_added`. `added` is NULL, or holds one campaign file or some commands. Commands take the settings
 * that all the others share. */
CampaignSpec *spec_amend(const char *text, const SpecFlags *flags, const char *const *added,
                         guint *first_added, GError **error);

/* The budget once the campaign is known to have that many benchmarks, as a Go package may hold any number. */
double spec_budget_s(const CampaignSpec *spec, size_t benchmark_count);

/* As Campaign.metric: the first metric with `take: all`, if that is the same for every benchmark. */
const char *spec_sampled_metric(const CampaignSpec *spec);

bool system_is_local(const SystemSpec *system);
bool spec_has_go(const CampaignSpec *spec);
bool spec_runs_here(const CampaignSpec *spec);

void spec_free(CampaignSpec *spec);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CampaignSpec, spec_free)
