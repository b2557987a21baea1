/* What the files behind spec.h share. A command line is first turned into the nodes that a file would give,
 * so that both are read by the same code. */
#pragma once

#include "spec/spec.h"
#include "spec/sweep.h"

/* Stands for the scratch folder at the start of a path. */
#define SCRATCH_PREFIX "scratch:"

enum { SPEC_MAX_BENCHMARKS = 10000, SPEC_MAX_RUNS = 100000000 };

typedef struct {
    YamlTree *tree;
    const YamlNode *root;  /* a map */
    const YamlNode *flags; /* a map of the same keys, which win */
    const char *folder;    /* that a file's paths start from */
    bool stored;           /* it was checked against the machine when it was first read */
    bool of_commands;      /* `root` stands for the commands of a command line */
    CampaignSpec *spec;
} Loader;

/* The campaign, or one benchmark, while its keys are read. */
typedef struct {
    const Loader *loader;
    YamlTree *tree; /* for its own nodes */
    void *field;    /* of the key at hand; see SpecKey.offset */
    CampaignSpec *campaign;
    BenchmarkSpec *spec;                  /* NULL for the campaign's keys */
    const YamlNode *cwd, *input, *output; /* the values in force, or NULL */
} Draft;

/* All that the program knows of a key. To add one, add a row to campaign_keys or benchmark_keys;
 * tests/cli/manual.sh then says where the schema and the manual lack it. */
typedef struct {
    const char *name;
    /* Called for the file's value, then for the flags'. NULL for a benchmark's `parameters`. */
    bool (*read)(Draft *draft, const YamlNode *value, GError **error);
    /* The value that reads as `field` again, or NULL to leave the key out. May itself be NULL. */
    const YamlNode *(*write)(YamlTree *tree, const void *field);
    size_t offset; /* of its field in CampaignSpec or BenchmarkSpec; 0 gives the whole of that */
    /* For a campaign's key: called with the value in force once all keys are read. May be NULL. */
    bool (*check)(const CampaignSpec *spec, const YamlNode *value, GError **error);
    Expansion expansion; /* for a benchmark's key, as are the next two */
    bool inherited;      /* may stand at the top level too, for every benchmark */
    bool for_go;         /* means nothing to a command */
    SpecFlag flags[4];
} SpecKey;

/* In the order in which they are read. Each ends with a key without a name. */
extern const SpecKey campaign_keys[], benchmark_keys[];

/* keys.c */
const SpecKey *key_find(const SpecKey *keys, const char *name);

/* A map of every key that `spec` has a value for. */
const YamlNode *keys_write(const SpecKey *keys, const void *spec, YamlTree *tree);

/* Frees the fields that key_write_text writes. */
void keys_free_texts(const SpecKey *keys, void *spec);

/* The plain kinds of key, for a row: {"note", KEY_NAME(CampaignSpec, note), ...}. */
#define KEY_BOOL(type, field) key_read_bool, key_write_bool, offsetof(type, field)
#define KEY_DURATION(type, field) key_read_duration, key_write_duration, offsetof(type, field)
#define KEY_NAME(type, field) key_read_name, key_write_text, offsetof(type, field)
#define KEY_LINE(type, field) key_read_line, key_write_text, offsetof(type, field)

bool key_read_bool(Draft *draft, const YamlNode *value, GError **error);
bool key_read_duration(Draft *draft, const YamlNode *value, GError **error); /* seconds; 0 for none */
bool key_read_name(Draft *draft, const YamlNode *value, GError **error);     /* never blank */
bool key_read_line(Draft *draft, const YamlNode *value, GError **error);     /* NULL for a blank one */
const YamlNode *key_write_bool(YamlTree *tree, const void *field);
const YamlNode *key_write_count(YamlTree *tree, const void *field);
const YamlNode *key_write_duration(YamlTree *tree, const void *field);
const YamlNode *key_write_text(YamlTree *tree, const void *field);
const YamlNode *key_write_words(YamlTree *tree, const void *field);   /* a char ** */
const YamlNode *key_write_numbers(YamlTree *tree, const void *field); /* a GArray of unsigned */

/* For other writers. NULL text gives NULL. */
const YamlNode *text_node(YamlTree *tree, const char *text);
const YamlNode *number_node(YamlTree *tree, double value, const char *unit);

/* campaign_keys.c. Its budget is NaN, which stands for `auto`. */
CampaignSpec *campaign_spec_new(void);

/* spec_benchmark.c */
BenchmarkSpec *benchmark_spec_new(const char *folder);
void benchmark_spec_free(BenchmarkSpec *spec);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BenchmarkSpec, benchmark_spec_free)

/* Checks what concerns several keys. `may_make_files`: a setup or prepare line runs before this benchmark. */
bool draft_finish(Draft *draft, bool may_make_files, GError **error);

/* spec_metrics.c */
bool draft_read_metrics(Draft *draft, const YamlNode *value, GError **error);
const YamlNode *metrics_write(YamlTree *tree, const void *field);
void metric_spec_free(MetricSpec *metric);

/* spec_go.c */
bool draft_read_go(Draft *draft, const YamlNode *value, GError **error);
bool draft_read_match(Draft *draft, const YamlNode *value, GError **error);
bool draft_read_benchtime(Draft *draft, const YamlNode *value, GError **error);
bool draft_read_cpu(Draft *draft, const YamlNode *value, GError **error);
bool draft_read_plan(Draft *draft, const YamlNode *value, GError **error);
const YamlNode *plan_write(YamlTree *tree, const void *field);
bool draft_read_tags(Draft *draft, const YamlNode *value, GError **error);

/* Narrows an entry's `go` to one of the packages that it means. */
void draft_choose_package(Draft *draft, const GoPackage *package);

/* spec_entries.c: fills in loader->spec->benchmarks from the value of `benchmarks`. */
bool draft_read_benchmarks(Draft *draft, const YamlNode *list, GError **error);

/* spec_revisions.c */
bool draft_read_revisions(Draft *draft, const YamlNode *value, GError **error);

/* Fills in the campaign's `revisions`, once the keys before `benchmarks` have been read. */
bool loader_find_revisions(const Loader *loader, GError **error);

/* Adds `rev` to an entry's parameters, if the campaign has revisions. */
bool loader_add_revision_parameter(const Loader *loader, GArray *parameters, GError **error);

/* Moves a benchmark whose keys have been read into that checkout. */
bool draft_enter_revision(Draft *draft, const Revision *revision, GError **error);

/* spec_systems.c. A new list holds this machine alone. */
GPtrArray *systems_new(void);
bool draft_read_systems(Draft *draft, const YamlNode *list, GError **error);
const YamlNode *systems_write(YamlTree *tree, const void *field);

/* Whether CPUs, counters and folders must exist on this machine. */
bool loader_checks_machine(const Loader *loader);

/* spec_flags.c: the nodes for Loader.flags, and a root for commands. */
const YamlNode *flags_to_nodes(const SpecFlags *flags, YamlTree *tree, GError **error);
const YamlNode *commands_to_nodes(const char *const *commands, const SpecFlags *flags, YamlTree *tree,
                                  GError **error);
