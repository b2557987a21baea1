/* The keys that hold for a whole campaign. */
#include "base/error.h"
#include "base/strv.h"
#include "base/text.h"
#include "base/units.h"
#include "base/yaml_values.h"
#include "spec/events.h"
#include "spec/spec_loader.h"

#include <math.h>
#include <sched.h>
#include <string.h>
#include <unistd.h>

const char *const stop_predicted_names[] = {"measure", "skip", "more", NULL};

CampaignSpec *campaign_spec_new(void)
{
    CampaignSpec *spec = g_new(CampaignSpec, 1);
    *spec = (CampaignSpec){
        .budget_s = NAN,
        .rule = STABILITY_RULE_DEFAULT,
        .max_risk = 0.5,
        .margin_percent = MARGIN_PERCENT_DEFAULT,
        .counters = g_strdupv((char *[]){EVENTS_DEFAULT, NULL}),
        .cpus = g_array_new(FALSE, FALSE, sizeof(unsigned)),
        .seed = 1,
        .benchmarks = g_ptr_array_new_with_free_func((GDestroyNotify)benchmark_spec_free),
        .systems = systems_new(),
        .revisions = revisions_new(),
    };
    return spec;
}

void spec_free(CampaignSpec *spec)
{
    keys_free_texts(campaign_keys, spec);
    g_strfreev(spec->counters);
    g_strfreev(spec->revision_names);
    g_ptr_array_unref(spec->revisions);
    g_free(spec->root);
    g_array_unref(spec->cpus);
    g_ptr_array_unref(spec->benchmarks);
    g_ptr_array_unref(spec->systems);
    g_free(spec);
}

static bool read_budget(Draft *draft, const YamlNode *value, GError **error)
{
    draft->campaign->budget_s = NAN;
    return g_ascii_strcasecmp(value->text, "auto") == 0 ||
           value_read_duration(value, &draft->campaign->budget_s, error);
}

static const YamlNode *write_budget(YamlTree *tree, const void *field)
{
    const CampaignSpec *spec = field;
    return spec->budget_spares_minimum ? NULL : key_write_duration(tree, &spec->budget_s);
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

static bool read_stability(Draft *draft, const YamlNode *value, GError **error)
{
    StabilityRule *rule = &draft->campaign->rule;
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

static const YamlNode *write_stability(YamlTree *tree, const void *field)
{
    const StabilityRule *rule = field;
    YamlNode *map = yaml_new(tree, NODE_MAP, (YamlPlace){0});
    yaml_set(tree, map, "measure", text_node(tree, measure_names[rule->measure]));
    yaml_set(tree, map, "threshold", number_node(tree, rule->threshold_percent, "%"));
    return map;
}

static bool read_margin(Draft *draft, const YamlNode *value, GError **error)
{
    if (!value_is_text(value, error))
        return false;
    if (!units_parse_percent(value->text, &draft->campaign->margin_percent, error))
        return yaml_locate(value, error);
    return draft->campaign->margin_percent < 100 ||
           yaml_fail(value, error, _("a margin must be below 100%%; write one like 2%%"));
}

static const YamlNode *write_margin(YamlTree *tree, const void *field)
{
    return number_node(tree, *(const double *)field, "%");
}

static bool check_rivals(const CampaignSpec *spec, const YamlNode *value, GError **error)
{
    return spec->benchmarks->len > 1 || spec_has_go(spec) ||
           yaml_fail(value, error, _("there is only one benchmark; add one to compare it with"));
}

static bool check_until_decided(const CampaignSpec *spec, const YamlNode *value, GError **error)
{
    const BenchmarkSpec *first = spec->benchmarks->pdata[0];
    if (!spec->until_decided)
        return true;
    if (!check_rivals(spec, value, error))
        return false;
    return first->min_runs < first->max_runs ||
           yaml_fail(
               value, error,
               _("the number of runs is exact, so it cannot depend on the outcome; give a maximum instead"));
}

static bool check_only_changed(const CampaignSpec *spec, const YamlNode *value, GError **error)
{
    const bool has_two =
        spec->base || spec->anchor || (spec->revision_names && g_strv_length(spec->revision_names) == 2);
    return !spec->only_changed || (has_two && !spec->bisect && spec_has_go(spec)) ||
           yaml_fail(value, error,
                     _("this chooses among the Go benchmarks of two revisions; write it like: varscope run "
                       "--base main --only-changed ./..."));
}

static bool check_against_first(const CampaignSpec *spec, const YamlNode *value, GError **error)
{
    if (spec->against_first && spec->by)
        return yaml_fail(
            value, error,
            _("benchmarks are already compared by the parameter \"%s\"; leave one of the two out"), spec->by);
    return true;
}

static bool check_by(const CampaignSpec *spec, const YamlNode *value, GError **error)
{
    if (spec_has_go(spec)) /* its sub-benchmarks have parameters of their own, and are not known yet */
        return true;
    g_autoptr(GHashTable) known = g_hash_table_new(g_str_hash, g_str_equal);
    const char *first = NULL;
    for (guint i = 0; i < spec->benchmarks->len; i++) {
        const Parameters *parameters = &((const BenchmarkSpec *)spec->benchmarks->pdata[i])->parameters;
        for (size_t j = 0; j < parameters->count; j++)
            g_hash_table_add(known, parameters->items[j].name);
        const char *setting = parameters_get(parameters, spec->by);
        if (first && setting && !g_str_equal(first, setting))
            return true;
        first = first ? first : setting;
    }
    if (first)
        return yaml_fail(value, error,
                         _("the parameter \"%s\" has only one value; give it another to compare with"),
                         spec->by);
    g_autofree const char **names = (const char **)g_hash_table_get_keys_as_array(known, NULL);
    const char *similar = text_suggest(spec->by, names);
    if (similar)
        return yaml_fail(value, error, _("no benchmark has the parameter \"%s\"; did you mean \"%s\"?"),
                         spec->by, similar);
    return yaml_fail(value, error,
                     _("no benchmark has the parameter \"%s\"; give it values, as with --parameter %s=A,B"),
                     spec->by, spec->by);
}

static bool read_predicted_unstable(Draft *draft, const YamlNode *value, GError **error)
{
    size_t choice;
    if (!value_read_choice(value, stop_predicted_names, &choice, error))
        return false;
    draft->campaign->predicted_unstable = (Triage)choice;
    const StabilityRule rule = draft->campaign->rule;
    return choice == TRIAGE_MEASURE ||
           (rule.measure == MEASURE_RCIW_MJ && thresholds_covers(rule.threshold_percent)) ||
           yaml_fail(value, error,
                     _("instability is predicted only for rciw_mj at thresholds from 1%% to 10%%; use such a "
                       "rule, or leave this out"));
}

static const YamlNode *write_predicted_unstable(YamlTree *tree, const void *field)
{
    return text_node(tree, stop_predicted_names[((const CampaignSpec *)field)->predicted_unstable]);
}

static bool read_max_risk(Draft *draft, const YamlNode *value, GError **error)
{
    return value_is_text(value, error) &&
           (units_parse_risk(value->text, &draft->campaign->max_risk, error) || yaml_locate(value, error));
}

static const YamlNode *write_max_risk(YamlTree *tree, const void *field)
{
    return number_node(tree, 100 * *(const double *)field, "%");
}

static bool read_counters(Draft *draft, const YamlNode *value, GError **error)
{
    const YamlNode *list = value_as_list(value, draft->tree, error);
    if (!list)
        return false;
    if (yaml_count(list) > EVENTS_MAX)
        return yaml_fail(value, error, _("there are more than %d counters; remove some"), EVENTS_MAX);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < yaml_count(list); i++) {
        const YamlNode *item = yaml_item(list, i);
        if (!value_is_text(item, error))
            return false;
        if (loader_checks_machine(draft->loader) && !events_check(item->text, error))
            return yaml_locate(item, error);
        if (g_ascii_strcasecmp(item->text, EVENTS_NONE) != 0)
            strv_add(names, item->text, NULL);
    }
    g_strfreev(draft->campaign->counters);
    draft->campaign->counters = strv_from_array(names);
    return true;
}

/* One CPU, or a range such as 2-5. */
static bool read_cpu_range(Draft *draft, const YamlNode *value, cpu_set_t *chosen, GError **error)
{
    if (!value_is_text(value, error))
        return false;
    const char *dash = *value->text ? strchr(value->text + 1, '-') : NULL;
    g_autofree char *start =
        dash ? g_strndup(value->text, (size_t)(dash - value->text)) : g_strdup(value->text);
    size_t first, last;
    if (!value_read_whole(yaml_new_text(draft->tree, start, value->place), 0, CPU_SETSIZE - 1, &first,
                          error) ||
        !value_read_whole(yaml_new_text(draft->tree, dash ? dash + 1 : start, value->place), first,
                          CPU_SETSIZE - 1, &last, error))
        return false;
    const size_t highest = (size_t)sysconf(_SC_NPROCESSORS_CONF) - 1;
    if (last > highest && loader_checks_machine(draft->loader))
        return yaml_fail(value, error, _("this machine has no CPU %zu; choose from 0 to %zu"), last, highest);
    for (size_t cpu = first; cpu <= last; cpu++)
        CPU_SET(cpu, chosen);
    return true;
}

static bool read_cpus(Draft *draft, const YamlNode *value, GError **error)
{
    const YamlNode *list = value_as_list(value, draft->tree, error);
    if (!list)
        return false;
    if (yaml_count(list) > CPU_SETSIZE)
        return yaml_fail(value, error, _("there are more than %d CPUs; remove some"), CPU_SETSIZE);
    cpu_set_t chosen;
    CPU_ZERO(&chosen);
    for (size_t i = 0; i < yaml_count(list); i++)
        if (!read_cpu_range(draft, yaml_item(list, i), &chosen, error))
            return false;
    g_array_set_size(draft->campaign->cpus, 0);
    for (unsigned cpu = 0; cpu < CPU_SETSIZE; cpu++)
        if (CPU_ISSET(cpu, &chosen))
            g_array_append_val(draft->campaign->cpus, cpu);
    return true;
}

static bool read_seed(Draft *draft, const YamlNode *value, GError **error)
{
    return value_is_text(value, error) &&
           (g_ascii_string_to_unsigned(value->text, 10, 0, G_MAXINT64, &draft->campaign->seed, NULL) ||
            yaml_fail(value, error, _("\"%s\" is not a seed; write a whole number from 0 up"), value->text));
}

static const YamlNode *write_seed(YamlTree *tree, const void *field)
{
    g_autofree char *seed = g_strdup_printf("%" G_GUINT64_FORMAT, *(const guint64 *)field);
    return text_node(tree, seed);
}

static bool check_parameters(G_GNUC_UNUSED Draft *draft, const YamlNode *value, GError **error)
{
    return sweep_check(value, error);
}

static const YamlNode *write_benchmarks(YamlTree *tree, const void *field)
{
    const GPtrArray *benchmarks = ((const CampaignSpec *)field)->benchmarks;
    YamlNode *list = yaml_new(tree, NODE_LIST, (YamlPlace){0});
    for (guint i = 0; i < benchmarks->len; i++)
        yaml_add(list, NULL, sweep_escape(keys_write(benchmark_keys, benchmarks->pdata[i], tree), tree));
    return list;
}

#define FIELD(name) offsetof(CampaignSpec, name)

/* The inherited keys of benchmark_keys may stand beside them. */
// clang-format off
const SpecKey campaign_keys[] = {
    {"name", KEY_NAME(CampaignSpec, name),
     .flags = {{"name", N_("Name the campaign"), .placeholder = N_("NAME")}}},
    {"note", KEY_NAME(CampaignSpec, note),
     .flags = {{"note", N_("Put a note on the campaign, for its history's plots"), .placeholder = N_("TEXT")}}},
    {"systems", draft_read_systems, systems_write, .offset = FIELD(systems)},
    {"budget", read_budget, write_budget,
     .flags = {{"budget", N_("Stop after this long (default 1m per command, 6s per Go benchmark)"), .placeholder = N_("TIME")}}},
    {"stability", read_stability, write_stability, FIELD(rule),
     .flags = {{"threshold", N_("Stable means less variable than this (default 3%)"), N_("PERCENT"),
                .subkey = "threshold"},
               {"measure", N_("Variability is rciw_mj (default), rciw_boot or rmad"), N_("NAME"),
                .subkey = "measure"}}},
    {"revisions", draft_read_revisions, key_write_words, FIELD(revision_names),
     .flags = {{"rev", N_("Compare these git revisions; . is the working tree"), .placeholder = "A,B"}}},
    {"base", KEY_NAME(CampaignSpec, base),
     .flags = {{"base", N_("Compare the working tree with where it left this branch"), .placeholder = N_("REF")}}},
    {"anchor", KEY_NAME(CampaignSpec, anchor),
     .flags = {{"anchor", N_("Measure this fixed revision too, for a history"), .placeholder = N_("REF")}}},
    {"only_changed", KEY_BOOL(CampaignSpec, only_changed), check_only_changed,
     .flags = {{"only-changed", .help = N_("Go, with --base: leave out what reaches no changed code")}}},
    {"build", KEY_LINE(CampaignSpec, build),
     .flags = {{"build", N_("Build each revision with this shell line"), .placeholder = N_("CMD")}}},
    {"repository", KEY_NAME(CampaignSpec, repository), .check = NULL},
    {"bisect", KEY_BOOL(CampaignSpec, bisect),
     .flags = {{"bisect", .help = N_("Find the commit between two revisions that changed the time")}}},
    {"by", KEY_NAME(CampaignSpec, by), check_by,
     .flags = {{"by", N_("Compare each benchmark with itself across this parameter"),
                .placeholder = N_("NAME")}}},
    {"against_first", KEY_BOOL(CampaignSpec, against_first), check_against_first,
     .flags = {{"against-first", .help = N_("Compare a file's benchmarks with its first, as commands are")}}},
    {"until_decided", KEY_BOOL(CampaignSpec, until_decided), check_until_decided,
     .flags = {{"until-decided", .help = N_("Run until each comparison is decided")}}},
    {"lockstep", KEY_BOOL(CampaignSpec, lockstep),
     .flags = {{"lockstep", .help = N_("Cancel noise: also run both sides at once, in alternating slices")}}},
    {"no_wait", KEY_BOOL(CampaignSpec, no_wait),
     .flags = {{"no-wait", .help = N_("Measure at once, even beside another campaign")}}},
    {"no_probes", KEY_BOOL(CampaignSpec, no_probes),
     .flags = {{"no-probes", .help = N_("Do not probe the machine between runs")}}},
    {"margin", read_margin, write_margin, FIELD(margin_percent),
     .flags = {{"margin", N_("Equivalent means within this (default 2%)"), .placeholder = N_("PERCENT")}}},
    {"predicted_unstable", read_predicted_unstable, write_predicted_unstable,
     .flags = {{"predicted-unstable", N_("For those predicted unstable: measure (default), skip, or more runs"),
                .placeholder = N_("ACTION")}}},
    {"max_risk", read_max_risk, write_max_risk, FIELD(max_risk),
     .flags = {{"max-risk", N_("Predicted unstable means a risk above this (default 50%)"),
                .placeholder = N_("PERCENT")}}},
    {"counters", read_counters, key_write_words, FIELD(counters),
     .flags = {{"counters", N_("none, a bundled set, or events with commas"), .placeholder = N_("SET")}}},
    {"cpus", read_cpus, key_write_numbers, FIELD(cpus),
     .flags = {{"cpus", N_("Run on these CPUs, such as 1 or 0,2-3"), .placeholder = N_("LIST")}}},
    {"seed", read_seed, write_seed, FIELD(seed),
     .flags = {{"seed", N_("Seed the order of runs (default 1)"), .placeholder = "N"}}},
    {"parameters", .read = check_parameters},
    {"benchmarks", draft_read_benchmarks, .write = write_benchmarks},
    {0},
};
// clang-format on

bool spec_has_go(const CampaignSpec *spec)
{
    for (guint i = 0; i < spec->benchmarks->len; i++)
        if (((const BenchmarkSpec *)spec->benchmarks->pdata[i])->go.package)
            return true;
    return false;
}
