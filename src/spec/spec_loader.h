/* What the files behind spec.h share. A command line is first turned into the nodes that a file would give,
 * so that both are read by the same code. */
#pragma once

#include "golang/packages.h"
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
    CampaignSpec *spec;
} Loader;

/* One benchmark while its keys are read. */
typedef struct {
    const Loader *loader;
    YamlTree *tree; /* for its own nodes */
    BenchmarkSpec *spec;
    const YamlNode *cwd, *input, *output; /* the values in force, or NULL */
} Draft;

typedef struct {
    const char *name;
    bool (*read)(Draft *draft, const YamlNode *value, GError **error); /* NULL for `parameters` */
    Expansion expansion;
    bool inherited; /* may stand at the top level too, for every benchmark */
} BenchmarkKey;

/* spec_benchmark.c. The table ends with a key without a name. */
extern const BenchmarkKey benchmark_keys[];
const BenchmarkKey *benchmark_key_find(const char *name);
BenchmarkSpec *benchmark_spec_new(const char *folder);
void benchmark_spec_free(BenchmarkSpec *spec);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BenchmarkSpec, benchmark_spec_free)

/* Checks what concerns several keys. `may_make_files`: a setup or prepare line runs before this benchmark. */
bool draft_finish(Draft *draft, bool may_make_files, GError **error);

/* spec_metrics.c */
bool draft_read_metrics(Draft *draft, const YamlNode *value, GError **error);
void metric_spec_free(MetricSpec *metric);

/* spec_go.c */
bool draft_read_go(Draft *draft, const YamlNode *value, GError **error);
bool draft_read_match(Draft *draft, const YamlNode *value, GError **error);
bool draft_read_benchtime(Draft *draft, const YamlNode *value, GError **error);
bool draft_read_tags(Draft *draft, const YamlNode *value, GError **error);

/* Narrows an entry's `go` to one of the packages that it means. */
void draft_choose_package(Draft *draft, const GoPackage *package);

/* spec_entries.c: fills in loader->spec->benchmarks from the value of `benchmarks`. */
bool loader_read_benchmarks(Loader *loader, const YamlNode *list, GError **error);

/* spec_systems.c. A new list holds this machine alone. */
GPtrArray *systems_new(void);
bool loader_read_systems(Loader *loader, const YamlNode *list, GError **error);
const YamlNode *systems_to_node(const GPtrArray *systems, YamlTree *tree);

/* Whether CPUs, counters and folders must exist on this machine. */
bool loader_checks_machine(const Loader *loader);

/* spec.c: whether this key belongs at the top level alone. */
bool campaign_key_exists(const char *name);

/* spec_flags.c: the nodes for Loader.flags, and a root for commands. */
const YamlNode *flags_to_nodes(const SpecFlags *flags, YamlTree *tree, GError **error);
const YamlNode *commands_to_nodes(const char *const *commands, const SpecFlags *flags, YamlTree *tree,
                                  GError **error);
