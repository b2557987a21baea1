/* The ways to a CampaignSpec, and the keys that hold for a whole campaign. */
#include "spec/spec.h"

#include "base/error.h"
#include "base/paths.h"
#include "base/text.h"
#include "base/units.h"
#include "predict/instability/risk.h"
#include "spec/events.h"
#include "spec/spec_loader.h"
#include "base/yaml_values.h"

#include <math.h>
#include <sched.h>
#include <string.h>
#include <unistd.h>

enum { DEFAULT_SEED = 1, BUDGET_PER_BENCHMARK_S = 60, PROGRAMS_IN_NAME = 3, PROGRAM_NAME_COLUMNS = 40 };

#define DEFAULT_MAX_RISK 0.5

const char *const stop_predicted_names[] = {"measure", "skip", "more", NULL};

static const SpecFlags no_flags;

static bool read_name(Loader *loader, const YamlNode *value, GError **error)
{
    return value_read_name(value, &loader->spec->name, error);
}

static bool read_budget(Loader *loader, const YamlNode *value, GError **error)
{
    loader->spec->budget_s = NAN;
    return g_ascii_strcasecmp(value->text, "auto") == 0 ||
           value_read_duration(value, &loader->spec->budget_s, error);
}

static bool read_threshold(const YamlNode *value, double *percent, GError **error)
{
    if (!value_is_text(value, error))
        return false;
    if (!units_parse_percent(value->text, percent, error))
        return yaml_locate(value, error);
    return *percent > 0 ||
           yaml_fail(value, error, _("no benchmark can meet a threshold of 0; write one like 3%%"));
}

static bool read_stability(Loader *loader, const YamlNode *value, GError **error)
{
    StabilityRule *rule = &loader->spec->rule;
    if (value->kind == NODE_TEXT)
        return read_threshold(value, &rule->threshold_percent, error);
    if (!value_has_keys(value, (const char *[]){"measure", "threshold", NULL}, error))
        return false;
    const YamlNode *measure = yaml_get(value, "measure"), *threshold = yaml_get(value, "threshold");
    size_t choice = rule->measure;
    if (measure && !value_read_choice(measure, measure_names, &choice, error))
        return false;
    rule->measure = (Measure)choice;
    return !threshold || read_threshold(threshold, &rule->threshold_percent, error);
}

static bool read_margin(Loader *loader, const YamlNode *value, GError **error)
{
    if (!value_is_text(value, error))
        return false;
    if (!units_parse_percent(value->text, &loader->spec->margin_percent, error))
        return yaml_locate(value, error);
    return loader->spec->margin_percent < 100 ||
           yaml_fail(value, error, _("a margin must be below 100%%; write one like 2%%"));
}

static bool read_until_decided(Loader *loader, const YamlNode *value, GError **error)
{
    size_t choice;
    if (!value_read_choice(value, (const char *[]){"false", "true", "no", "yes", NULL}, &choice, error))
        return false;
    loader->spec->until_decided = choice % 2;
    const BenchmarkSpec *first = loader->spec->benchmarks->pdata[0];
    if (loader->spec->until_decided && loader->spec->benchmarks->len == 1 && !first->go.package)
        return yaml_fail(value, error, _("there is only one benchmark; add one to compare it with"));
    return !loader->spec->until_decided || first->min_runs < first->max_runs ||
           yaml_fail(
               value, error,
               _("the number of runs is exact, so it cannot depend on the outcome; give a maximum instead"));
}

static bool read_against_first(Loader *loader, const YamlNode *value, GError **error)
{
    size_t choice;
    if (!value_read_choice(value, (const char *[]){"false", "true", "no", "yes", NULL}, &choice, error))
        return false;
    loader->spec->against_first = choice % 2;
    return true;
}

static bool read_predicted_unstable(Loader *loader, const YamlNode *value, GError **error)
{
    size_t choice;
    if (!value_read_choice(value, stop_predicted_names, &choice, error))
        return false;
    loader->spec->predicted_unstable = (Triage)choice;
    const StabilityRule rule = loader->spec->rule;
    return choice == TRIAGE_MEASURE ||
           (rule.measure == MEASURE_RCIW_MJ && thresholds_covers(rule.threshold_percent)) ||
           yaml_fail(value, error,
                     _("instability is predicted only for rciw_mj at thresholds from 1%% to 10%%; use such a "
                       "rule, or leave this out"));
}

static bool read_max_risk(Loader *loader, const YamlNode *value, GError **error)
{
    return value_is_text(value, error) &&
           (risk_parse_limit(value->text, &loader->spec->max_risk, error) || yaml_locate(value, error));
}

static bool read_counters(Loader *loader, const YamlNode *value, GError **error)
{
    const YamlNode *list = value_as_list(value, loader->tree, error);
    if (!list)
        return false;
    if (yaml_count(list) > EVENTS_MAX)
        return yaml_fail(value, error, _("there are more than %d counters; remove some"), EVENTS_MAX);
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    for (size_t i = 0; i < yaml_count(list); i++) {
        const YamlNode *item = yaml_item(list, i);
        if (!value_is_text(item, error))
            return false;
        if (loader_checks_machine(loader) && !events_check(item->text, error))
            return yaml_locate(item, error);
        if (g_ascii_strcasecmp(item->text, EVENTS_NONE) != 0)
            g_strv_builder_add(names, item->text);
    }
    g_strfreev(loader->spec->counters);
    loader->spec->counters = g_strv_builder_end(names);
    return true;
}

/* One CPU, or a range such as 2-5. */
static bool read_cpu_range(Loader *loader, const YamlNode *value, cpu_set_t *chosen, GError **error)
{
    if (!value_is_text(value, error))
        return false;
    const char *dash = *value->text ? strchr(value->text + 1, '-') : NULL;
    g_autofree char *start =
        dash ? g_strndup(value->text, (size_t)(dash - value->text)) : g_strdup(value->text);
    size_t first, last;
    if (!value_read_whole(yaml_new_text(loader->tree, start, value->place), 0, CPU_SETSIZE - 1, &first,
                          error) ||
        !value_read_whole(yaml_new_text(loader->tree, dash ? dash + 1 : start, value->place), first,
                          CPU_SETSIZE - 1, &last, error))
        return false;
    const size_t highest = (size_t)sysconf(_SC_NPROCESSORS_CONF) - 1;
    if (last > highest && loader_checks_machine(loader))
        return yaml_fail(value, error, _("this machine has no CPU %zu; choose from 0 to %zu"), last, highest);
    for (size_t cpu = first; cpu <= last; cpu++)
        CPU_SET(cpu, chosen);
    return true;
}

static bool read_cpus(Loader *loader, const YamlNode *value, GError **error)
{
    const YamlNode *list = value_as_list(value, loader->tree, error);
    if (!list)
        return false;
    if (yaml_count(list) > CPU_SETSIZE)
        return yaml_fail(value, error, _("there are more than %d CPUs; remove some"), CPU_SETSIZE);
    cpu_set_t chosen;
    CPU_ZERO(&chosen);
    for (size_t i = 0; i < yaml_count(list); i++)
        if (!read_cpu_range(loader, yaml_item(list, i), &chosen, error))
            return false;
    g_array_set_size(loader->spec->cpus, 0);
    for (unsigned cpu = 0; cpu < CPU_SETSIZE; cpu++)
        if (CPU_ISSET(cpu, &chosen))
            g_array_append_val(loader->spec->cpus, cpu);
    return true;
}

static bool read_seed(Loader *loader, const YamlNode *value, GError **error)
{
    return value_is_text(value, error) &&
           (g_ascii_string_to_unsigned(value->text, 10, 0, G_MAXINT64, &loader->spec->seed, NULL) ||
            yaml_fail(value, error, _("\"%s\" is not a seed; write a whole number from 0 up"), value->text));
}

static bool check_parameters(G_GNUC_UNUSED Loader *loader, const YamlNode *value, GError **error)
{
    return sweep_check(value, error);
}

typedef struct {
    const char *name;
    bool (*read)(Loader *loader, const YamlNode *value, GError **error);
} CampaignKey;

/* In the order in which they are read. The inherited keys of benchmark_keys may stand beside them. */
static const CampaignKey campaign_keys[] = {
    {"name", read_name},
    {"systems", loader_read_systems},
    {"budget", read_budget},
    {"stability", read_stability},
    {"margin", read_margin},
    {"predicted_unstable", read_predicted_unstable},
    {"max_risk", read_max_risk},
    {"counters", read_counters},
    {"cpus", read_cpus},
    {"seed", read_seed},
    {"parameters", check_parameters},
    {"benchmarks", loader_read_benchmarks},
    {"until_decided", read_until_decided},
    {"against_first", read_against_first},
};

bool campaign_key_exists(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(campaign_keys); i++)
        if (g_str_equal(campaign_keys[i].name, name))
            return true;
    return false;
}

/* As does `defaults: &defaults {...}`, or a map of several such. */
static bool holds_anchors(const YamlNode *value)
{
    bool all = yaml_count(value) > 0;
    for (size_t i = 0; i < yaml_count(value); i++)
        all = all && yaml_item(value, i)->aliased;
    return value->aliased || all;
}

static bool check_key(const YamlNode *key, const YamlNode *value, GError **error)
{
    const BenchmarkKey *setting = benchmark_key_find(key->text);
    const bool spare = g_str_has_prefix(key->text, "x-") || key->text[0] == '.';
    if (spare || campaign_key_exists(key->text) || (setting && setting->inherited))
        return true;
    if (setting)
        return yaml_fail(key, error,
                         _("\"%s\" belongs to one benchmark; indent it under an entry of \"benchmarks\""),
                         key->text);
    g_autoptr(GPtrArray) known = g_ptr_array_new_null_terminated(0, NULL, TRUE);
    for (size_t i = 0; i < G_N_ELEMENTS(campaign_keys); i++)
        g_ptr_array_add(known, (void *)campaign_keys[i].name);
    for (setting = benchmark_keys; setting->name; setting++)
        if (setting->inherited && !campaign_key_exists(setting->name))
            g_ptr_array_add(known, (void *)setting->name);
    const char *const *names = (const char *const *)known->pdata;
    return (holds_anchors(value) && !text_suggest(key->text, names)) ||
           value_fail_unknown_key(key, names, error);
}

static bool check_root(const YamlNode *root, GError **error)
{
    for (size_t i = 0; root->kind == NODE_MAP && i < yaml_count(root); i++)
        if (!check_key(yaml_key(root, i), yaml_item(root, i), error))
            return false;
    return yaml_get(root, "benchmarks") ||
           yaml_fail(root, error,
                     _("a campaign file needs the key \"benchmarks\"; write it like:\n"
                       "  benchmarks:\n"
                       "    - command: gzip -c input.txt"));
}

/* A budget that nobody asked for must not cut short a number of runs that somebody did. */
static double default_budget_s(const GPtrArray *benchmarks)
{
    for (guint i = 0; i < benchmarks->len; i++) {
        const BenchmarkSpec *benchmark = benchmarks->pdata[i];
        if (benchmark->min_runs == benchmark->max_runs)
            return 0;
    }
    return (double)benchmarks->len * BUDGET_PER_BENCHMARK_S;
}

static bool read_keys(Loader *loader, GError **error)
{
    if (!g_utf8_validate(loader->folder, -1, NULL))
        return error_set(error, ERROR_INPUT, _("%s: this folder's name is not UTF-8; rename it"),
                         loader->folder);
    if (!check_root(loader->root, error))
        return false;
    for (const CampaignKey *key = campaign_keys; key < campaign_keys + G_N_ELEMENTS(campaign_keys); key++) {
        const YamlNode *written = yaml_get(loader->root, key->name),
                       *flag = yaml_get(loader->flags, key->name);
        if ((written && !key->read(loader, written, error)) || (flag && !key->read(loader, flag, error)))
            return false;
    }
    loader->spec->budget_spares_minimum = isnan(loader->spec->budget_s);
    if (loader->spec->budget_spares_minimum)
        loader->spec->budget_s = default_budget_s(loader->spec->benchmarks);
    return true;
}

/* `loader` comes with its tree, its folder, and its root unless that has failed. The name may be left NULL.
 */
static CampaignSpec *load(Loader loader, const SpecFlags *flags, GError **error)
{
    g_autoptr(CampaignSpec) spec = g_new(CampaignSpec, 1);
    *spec = (CampaignSpec){
        .budget_s = NAN,
        .rule = STABILITY_RULE_DEFAULT,
        .max_risk = DEFAULT_MAX_RISK,
        .margin_percent = MARGIN_PERCENT_DEFAULT,
        .counters = g_strdupv((char *[]){EVENTS_DEFAULT, NULL}),
        .cpus = g_array_new(FALSE, FALSE, sizeof(unsigned)),
        .seed = DEFAULT_SEED,
        .benchmarks = g_ptr_array_new_with_free_func((GDestroyNotify)benchmark_spec_free),
        .systems = systems_new(),
    };
    loader.spec = spec;
    loader.flags = loader.root ? flags_to_nodes(flags, loader.tree, error) : NULL;
    return loader.flags && read_keys(&loader, error) ? g_steal_pointer(&spec) : NULL;
}

CampaignSpec *spec_from_file(const char *path, const SpecFlags *flags, GError **error)
{
    flags = flags ? flags : &no_flags;
    if (flags->shell || (flags->benchmark_names && *flags->benchmark_names)) {
        error_set(
            error, ERROR_INPUT,
            _("%s: --shell and the names of benchmarks are for commands; in a campaign file, use the keys "
              "\"shell\" and \"name\""),
            path);
        return NULL;
    }
    g_autoptr(YamlTree) tree = yaml_tree_new();
    g_autofree char *parent = g_path_get_dirname(path);
    /* A pipe, as in <(generate), is in no folder. */
    g_autofree char *folder = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? realpath(parent, NULL) : NULL;
    if (!folder)
        folder = g_get_current_dir();
    CampaignSpec *spec = load(
        (Loader){.tree = tree, .root = yaml_parse_file(tree, path, error), .folder = folder}, flags, error);
    if (spec && !spec->name)
        spec->name = paths_stem(path);
    return spec;
}

/* The first few programs, such as "gzip-xz". */
static char *name_after_programs(const GPtrArray *benchmarks)
{
    g_auto(GStrv) programs = g_new0(char *, PROGRAMS_IN_NAME + 1);
    for (guint i = 0, count = 0; i < benchmarks->len && count < PROGRAMS_IN_NAME; i++) {
        const char *line = ((const BenchmarkSpec *)benchmarks->pdata[i])->display;
        line += strspn(line, "'\"({ ");
        g_autofree char *word = g_strndup(line, strcspn(line, " \t\n'\";|&<>"));
        g_autofree char *base = g_path_get_basename(word);
        g_autofree char *program = text_shorten(base, PROGRAM_NAME_COLUMNS);
        if (!g_strv_contains((const char *const *)programs, program))
            programs[count++] = g_steal_pointer(&program);
    }
    return g_strjoinv("-", programs);
}

CampaignSpec *spec_from_commands(const char *const *commands, const SpecFlags *flags, GError **error)
{
    flags = flags ? flags : &no_flags;
    g_autoptr(YamlTree) tree = yaml_tree_new();
    g_autofree char *folder = g_get_current_dir();
    const YamlNode *root = commands_to_nodes(commands, flags, tree, error);
    CampaignSpec *spec = load((Loader){.tree = tree, .root = root, .folder = folder}, flags, error);
    if (spec)
        spec->against_first = !go_is_pattern(commands[0]);
    if (spec && !spec->name)
        spec->name = name_after_programs(spec->benchmarks);
    return spec;
}

CampaignSpec *spec_from_text(const char *text, GError **error)
{
    g_autoptr(YamlTree) tree = yaml_tree_new();
    const YamlNode *root = yaml_parse(tree, _("the stored campaign"), text, strlen(text), error);
    CampaignSpec *spec =
        load((Loader){.tree = tree, .root = root, .folder = "/", .stored = true}, &no_flags, error);
    if (spec && !spec->name)
        spec->name = name_after_programs(spec->benchmarks);
    return spec;
}

double spec_budget_s(const CampaignSpec *spec, size_t benchmark_count)
{
    const bool grows = spec->budget_spares_minimum && spec->budget_s > 0;
    return grows ? (double)benchmark_count * BUDGET_PER_BENCHMARK_S : spec->budget_s;
}

void spec_free(CampaignSpec *spec)
{
    g_free(spec->name);
    g_strfreev(spec->counters);
    g_array_unref(spec->cpus);
    g_ptr_array_unref(spec->benchmarks);
    g_ptr_array_unref(spec->systems);
    g_free(spec);
}
