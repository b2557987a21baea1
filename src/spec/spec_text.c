/* A CampaignSpec, written out as a campaign file. */
#include "base/number.h"
#include "spec/spec_loader.h"
#include "base/yaml_values.h"

#include <string.h>

#define NOWHERE ((YamlPlace){0})

static void set_text(YamlTree *tree, YamlNode *map, const char *key, const char *text)
{
    yaml_set(tree, map, key, yaml_new_text(tree, text, NOWHERE));
}

/* For the values in which parameters are expanded. NULL is left out. */
static void set_literal(YamlTree *tree, YamlNode *map, const char *key, const char *text)
{
    g_autofree char *escaped = text ? sweep_escape(text) : NULL;
    if (escaped)
        set_text(tree, map, key, escaped);
}

static void set_path(YamlTree *tree, YamlNode *map, const char *key, const char *path)
{
    g_autofree char *text = g_strconcat(g_path_is_absolute(path) ? "" : SCRATCH_PREFIX, path, NULL);
    set_literal(tree, map, key, text);
}

static const YamlNode *number_node(YamlTree *tree, double value, const char *unit)
{
    g_autofree char *text = g_strconcat(number_format(value).text, unit, NULL);
    return yaml_new_text(tree, text, NOWHERE);
}

static const YamlNode *duration_node(YamlTree *tree, double seconds)
{
    return seconds > 0 ? number_node(tree, seconds, "s") : yaml_new_text(tree, VALUE_NONE, NOWHERE);
}

static const YamlNode *runs_node(YamlTree *tree, const BenchmarkSpec *spec)
{
    YamlNode *map = yaml_new(tree, NODE_MAP, NOWHERE);
    yaml_set(tree, map, "min", number_node(tree, (double)spec->min_runs, ""));
    yaml_set(tree, map, "max", number_node(tree, (double)spec->max_runs, ""));
    return map;
}

static const YamlNode *env_node(YamlTree *tree, char *const *env)
{
    YamlNode *map = yaml_new(tree, NODE_MAP, NOWHERE);
    for (; *env; env++) {
        g_auto(GStrv) halves = g_strsplit(*env, "=", 2);
        set_literal(tree, map, halves[0], halves[1]);
    }
    return map;
}

static const YamlNode *metrics_node(YamlTree *tree, const GPtrArray *metrics)
{
    YamlNode *map = yaml_new(tree, NODE_MAP, NOWHERE);
    for (guint i = 0; i < metrics->len; i++) {
        const MetricSpec *metric = metrics->pdata[i];
        YamlNode *entry = yaml_new(tree, NODE_MAP, NOWHERE);
        set_literal(tree, entry, "pattern", g_regex_get_pattern(metric->pattern));
        set_literal(tree, entry, "unit", metric->unit);
        set_text(tree, entry, "better", metric->better == BETTER_HIGHER ? "higher" : "lower");
        yaml_set(tree, map, metric->name, entry);
    }
    return map;
}

/* Of exit statuses or CPUs, which are never negative. */
static const YamlNode *numbers_node(YamlTree *tree, const GArray *numbers)
{
    YamlNode *list = yaml_new(tree, NODE_LIST, NOWHERE);
    for (guint i = 0; i < numbers->len; i++)
        yaml_add(list, NULL, number_node(tree, g_array_index(numbers, unsigned, i), ""));
    return list;
}

static const YamlNode *files_node(YamlTree *tree, char *const *paths)
{
    YamlNode *list = yaml_new(tree, NODE_LIST, NOWHERE);
    for (; *paths; paths++) {
        g_autofree char *escaped = sweep_escape(*paths);
        yaml_add(list, NULL, yaml_new_text(tree, escaped, NOWHERE));
    }
    return list;
}

static void set_subject(YamlTree *tree, YamlNode *map, const BenchmarkSpec *spec)
{
    if (spec->go.package) {
        set_literal(tree, map, "go", spec->go.package);
        set_literal(tree, map, "match", spec->go.match);
        set_literal(tree, map, "benchtime", spec->go.benchtime);
        set_literal(tree, map, "tags", spec->go.tags);
        return;
    }
    /* A command's display always splits into its words, and is longer than any one of three. */
    const bool shell = g_strv_length(spec->argv) == 3 && g_str_equal(spec->argv[2], spec->display);
    set_literal(tree, map, shell ? "shell" : "command", spec->display);
}

static const YamlNode *benchmark_node(YamlTree *tree, const BenchmarkSpec *spec)
{
    YamlNode *map = yaml_new(tree, NODE_MAP, NOWHERE);
    set_literal(tree, map, "name", spec->name);
    if (spec->parameters.count > 0) {
        YamlNode *variant = yaml_new(tree, NODE_MAP, NOWHERE), *values = yaml_new(tree, NODE_MAP, NOWHERE);
        for (size_t i = 0; i < spec->parameters.count; i++)
            set_literal(tree, values, spec->parameters.items[i].name, spec->parameters.items[i].value);
        set_literal(tree, variant, "of", spec->base_name);
        yaml_set(tree, variant, "with", values);
        yaml_set(tree, map, "variant", variant);
    }
    set_subject(tree, map, spec);
    set_literal(tree, map, "setup", spec->setup);
    set_literal(tree, map, "prepare", spec->prepare);
    set_literal(tree, map, "cleanup", spec->cleanup);
    if (*spec->env)
        yaml_set(tree, map, "env", env_node(tree, spec->env));
    set_path(tree, map, "cwd", spec->cwd ? spec->cwd : "");
    if (spec->stdin_path)
        set_path(tree, map, "stdin", spec->stdin_path);
    if (spec->files)
        yaml_set(tree, map, "files", files_node(tree, spec->files));
    if (spec->output == OUTPUT_FILE)
        set_path(tree, map, "output", spec->output_path);
    else
        set_text(tree, map, "output", spec->output == OUTPUT_PIPE ? "pipe" : "discard");
    yaml_set(tree, map, "expect_exit", numbers_node(tree, spec->expect_exit));
    if (spec->metrics->len > 0)
        yaml_set(tree, map, "metrics", metrics_node(tree, spec->metrics));
    yaml_set(tree, map, "timeout", duration_node(tree, spec->timeout_s));
    yaml_set(tree, map, "warmup", number_node(tree, (double)spec->warmup, ""));
    yaml_set(tree, map, "runs", runs_node(tree, spec));
    return map;
}

char *spec_to_text(const CampaignSpec *spec)
{
    g_autoptr(YamlTree) tree = yaml_tree_new();
    YamlNode *stability = yaml_new(tree, NODE_MAP, NOWHERE);
    set_text(tree, stability, "measure", measure_names[spec->rule.measure]);
    yaml_set(tree, stability, "threshold", number_node(tree, spec->rule.threshold_percent, "%"));
    YamlNode *counters = yaml_new(tree, NODE_LIST, NOWHERE);
    for (char **name = spec->counters; *name; name++)
        yaml_add(counters, NULL, yaml_new_text(tree, *name, NOWHERE));
    YamlNode *benchmarks = yaml_new(tree, NODE_LIST, NOWHERE);
    for (guint i = 0; i < spec->benchmarks->len; i++)
        yaml_add(benchmarks, NULL, benchmark_node(tree, spec->benchmarks->pdata[i]));
    g_autofree char *seed = g_strdup_printf("%" G_GUINT64_FORMAT, spec->seed);

    YamlNode *root = yaml_new(tree, NODE_MAP, NOWHERE);
    set_text(tree, root, "name", spec->name);
    if (!spec->budget_spares_minimum)
        yaml_set(tree, root, "budget", duration_node(tree, spec->budget_s));
    yaml_set(tree, root, "stability", stability);
    yaml_set(tree, root, "margin", number_node(tree, spec->margin_percent, "%"));
    set_text(tree, root, "until_decided", spec->until_decided ? "true" : "false");
    set_text(tree, root, "against_first", spec->against_first ? "true" : "false");
    if (spec->predicted_unstable != TRIAGE_MEASURE) {
        set_text(tree, root, "predicted_unstable", stop_predicted_names[spec->predicted_unstable]);
        yaml_set(tree, root, "max_risk", number_node(tree, 100 * spec->max_risk, "%"));
    }
    yaml_set(tree, root, "counters", counters);
    yaml_set(tree, root, "cpus", numbers_node(tree, spec->cpus));
    set_text(tree, root, "seed", seed);
    if (((const SystemSpec *)spec->systems->pdata[0])->name)
        yaml_set(tree, root, "systems", systems_to_node(spec->systems, tree));
    yaml_set(tree, root, "benchmarks", benchmarks);
    return yaml_to_text(root);
}
