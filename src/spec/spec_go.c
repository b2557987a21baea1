/* The keys of an entry that measures Go benchmarks. */
#include "base/error.h"
#include "base/units.h"
#include "base/yaml_values.h"
#include "spec/spec_loader.h"

/* Many short runs in turn say more than a few of Go's own 1s, and say it sooner. */
#define DEFAULT_BENCHTIME "100ms"

bool draft_read_go(Draft *draft, const YamlNode *value, GError **error)
{
    BenchmarkSpec *spec = draft->spec;
    if (!value_read_name(value, &spec->go.package, error))
        return false;
    spec->display = g_strdup(spec->go.package);
    spec->go.benchtime = draft->loader->stored ? NULL : g_strdup(DEFAULT_BENCHTIME);
    return true;
}

bool draft_read_match(Draft *draft, const YamlNode *value, GError **error)
{
    if (!value_read_name(value, &draft->spec->go.match, error))
        return false;
    g_autoptr(GError) cause = NULL;
    g_autoptr(GRegex) pattern = g_regex_new(value->text, 0, 0, &cause);
    return pattern || yaml_fail(value, error, "%s", cause->message);
}

/* Replaces `*benchtime` with `text`, which is all or part of `value`, as Go spells it. */
static bool read_benchtime(const YamlNode *value, const char *text, char **benchtime, GError **error)
{
    double seconds;
    g_clear_pointer(benchtime, g_free);
    if (g_regex_match_simple("^[1-9][0-9]{0,8} *x$", text, G_REGEX_CASELESS, 0))
        *benchtime = g_strdup_printf("%" G_GUINT64_FORMAT "x", g_ascii_strtoull(text, NULL, 10));
    else if (text[strspn(text, G_CSET_DIGITS ".")] && units_parse_duration(text, &seconds, NULL) &&
             seconds >= 1e-6 && seconds <= 1e6)
        *benchtime = go_benchtime_text(seconds);
    return *benchtime ||
           yaml_fail(value, error,
                     _("\"%s\" is neither a time nor a number of iterations; write it like 100ms or 500x"),
                     text);
}

bool draft_read_benchtime(Draft *draft, const YamlNode *value, GError **error)
{
    return value_is_text(value, error) &&
           read_benchtime(value, value->text, &draft->spec->go.benchtime, error);
}

/* A list has become a parameter by now; see spec_entries.c. */
bool draft_read_cpu(Draft *draft, const YamlNode *value, GError **error)
{
    enum { MOST_CPUS = 4096 };
    size_t count;
    if (!draft->spec->go.package)
        return true;
    if (!value_read_whole(value, 1, MOST_CPUS, &count, error))
        return false;
    g_free(draft->spec->go.cpu);
    draft->spec->go.cpu = g_strdup_printf("%zu", count);
    return true;
}

/* "10 runs of 20ms", "10 runs" or "20ms". A flag wins over either part. */
static bool read_setting(Draft *draft, const char *path, const YamlNode *value, GError **error)
{
    if (!value_is_text(value, error))
        return false;
    g_auto(GStrv) parts = g_regex_split_simple("^(\\S+) +runs?(?: +of +|$)", value->text, 0, 0);
    const bool has_runs = g_strv_length(parts) > 1;
    const char *length = has_runs ? parts[2] : value->text;
    size_t runs = 0;
    g_autofree char *benchtime = NULL;
    if ((has_runs && !value_read_whole(yaml_new_text(draft->tree, parts[1], value->place), 1, SPEC_MAX_RUNS,
                                       &runs, error)) ||
        ((!has_runs || (length && *length)) && !read_benchtime(value, length, &benchtime, error)))
        return false;
    const YamlNode *flags = draft->loader->flags;
    const GoSetting setting = {yaml_get(flags, "runs") ? 0 : runs,
                               yaml_get(flags, "benchtime") ? NULL : benchtime};
    if (setting.runs > 0 || setting.benchtime)
        go_spec_set(&draft->spec->go, path, setting);
    return true;
}

bool draft_read_plan(Draft *draft, const YamlNode *value, GError **error)
{
    if (value->kind != NODE_MAP)
        return yaml_fail(value, error, _("a plan is a map; write it like {Parse/small: 10 runs of 20ms}"));
    for (size_t i = 0; i < yaml_count(value); i++)
        if (!read_setting(draft, yaml_key(value, i)->text, yaml_item(value, i), error))
            return false;
    return true;
}

typedef struct {
    YamlTree *tree;
    YamlNode *map;
} PlanWriter;

static gboolean write_setting(void *path, void *value, void *data)
{
    const GoSetting *setting = value;
    const PlanWriter *writer = data;
    g_autoptr(GString) text = g_string_new(NULL);
    if (setting->runs > 0)
        g_string_printf(text, "%zu runs%s", setting->runs, setting->benchtime ? " of " : "");
    g_string_append(text, setting->benchtime ? setting->benchtime : "");
    yaml_set(writer->tree, writer->map, path, text_node(writer->tree, text->str));
    return FALSE;
}

const YamlNode *plan_write(YamlTree *tree, const void *field)
{
    GTree *plan = *(GTree *const *)field;
    if (!plan)
        return NULL;
    PlanWriter writer = {tree, yaml_new(tree, NODE_MAP, (YamlPlace){0})};
    g_tree_foreach(plan, write_setting, &writer);
    return writer.map;
}

bool draft_read_tags(Draft *draft, const YamlNode *value, GError **error)
{
    const YamlNode *list = value_as_list(value, draft->tree, error);
    g_autoptr(GString) tags = g_string_new(NULL);
    for (size_t i = 0; list && i < yaml_count(list); i++) {
        if (!value_is_text(yaml_item(list, i), error))
            return false;
        g_string_append_printf(tags, "%s%s", i ? "," : "", yaml_item(list, i)->text);
    }
    g_free(draft->spec->go.tags);
    draft->spec->go.tags = g_strdup(tags->str);
    return list != NULL;
}

void draft_choose_package(Draft *draft, const GoPackage *package)
{
    BenchmarkSpec *spec = draft->spec;
    g_autofree char *label = g_steal_pointer(&spec->name);
    spec->name =
        label ? g_strdup_printf("%s (%s)", package->import_path, label) : g_strdup(package->import_path);
    g_free(spec->go.package);
    g_free(spec->display);
    g_free(spec->cwd);
    spec->go.package = g_strdup(package->import_path);
    spec->display = g_strdup(package->import_path);
    spec->cwd = g_strdup(package->folder);
    /* A project without go.mod builds in GOPATH mode. */
    if (!g_getenv("GO111MODULE"))
        spec->env = g_environ_setenv(spec->env, "GO111MODULE", "auto", FALSE);
}
