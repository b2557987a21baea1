/* The keys of an entry that measures Go benchmarks. */
#include "base/error.h"
#include "base/units.h"
#include "base/yaml_values.h"
#include "spec/spec_loader.h"

bool draft_read_go(Draft *draft, const YamlNode *value, GError **error)
{
    BenchmarkSpec *spec = draft->spec;
    if (!value_read_name(value, &spec->go.package, error))
        return false;
    spec->display = g_strdup(spec->go.package);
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

bool draft_read_benchtime(Draft *draft, const YamlNode *value, GError **error)
{
    if (!value_is_text(value, error))
        return false;
    char **benchtime = &draft->spec->go.benchtime;
    double seconds;
    g_free(*benchtime);
    *benchtime = NULL;
    if (g_regex_match_simple("^[1-9][0-9]{0,8} *x$", value->text, G_REGEX_CASELESS, 0))
        *benchtime = g_strdup_printf("%" G_GUINT64_FORMAT "x", g_ascii_strtoull(value->text, NULL, 10));
    else if (value->text[strspn(value->text, G_CSET_DIGITS ".")] &&
             units_parse_duration(value->text, &seconds, NULL) && seconds >= 1e-6 && seconds <= 1e6)
        *benchtime = g_strdup_printf("%.0fus", seconds * 1e6);
    return *benchtime ||
           yaml_fail(value, error,
                     _("\"%s\" is neither a time nor a number of iterations; write it like 100ms or 500x"),
                     value->text);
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
