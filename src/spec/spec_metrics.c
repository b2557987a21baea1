/* The key `metrics`: numbers that a benchmark prints, or that are looked up after its runs. */
#include "base/error.h"
#include "base/units.h"
#include "base/yaml_values.h"
#include "spec/spec_loader.h"

enum { MAX_METRICS = 100 };

/* Unless a pattern is optimised, each match checks all the rest of the text for UTF-8 again. */
#define PATTERN_FLAGS (G_REGEX_MULTILINE | G_REGEX_OPTIMIZE)

static const char *const take_names[] = {
    [TAKE_ALL] = "all", [TAKE_FIRST] = "first", [TAKE_LAST] = "last", [TAKE_ONLY] = NULL};

void metric_spec_free(MetricSpec *metric)
{
    g_free(metric->name);
    g_free(metric->unit);
    g_free(metric->command);
    g_clear_pointer(&metric->pattern, g_regex_unref);
    g_free(metric);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MetricSpec, metric_spec_free)

static bool read_name(MetricSpec *metric, const YamlNode *key, GError **error)
{
    static const char *const recorded[] = {METRIC_TIME,
                                           METRIC_USER_TIME,
                                           METRIC_SYSTEM_TIME,
                                           METRIC_MAX_RSS,
                                           METRIC_MINOR_FAULTS,
                                           METRIC_MAJOR_FAULTS,
                                           METRIC_VOLUNTARY_SWITCHES,
                                           METRIC_INVOLUNTARY_SWITCHES,
                                           NULL};
    return value_read_name(key, &metric->name, error) &&
           (!g_strv_contains(recorded, metric->name) ||
            yaml_fail(key, error, _("varscope records \"%s\" itself; give this metric another name"),
                      metric->name));
}

static bool read_pattern(MetricSpec *metric, const YamlNode *value, GError **error)
{
    if (!value_is_text(value, error))
        return false;
    g_autoptr(GError) cause = NULL;
    metric->pattern = g_regex_new(value->text, PATTERN_FLAGS, 0, &cause);
    if (!metric->pattern)
        return yaml_fail(value, error, _("this is not a regular expression: %s"), cause->message);
    return g_regex_get_capture_count(metric->pattern) > 0 ||
           yaml_fail(value, error,
                     _("the pattern does not say where the number is; put parentheses around "
                       "it, as in 'rate=(\\S+)'"));
}

static char *size_command(const char *path)
{
    static const char *const in_scratch[] = {SCRATCH_PREFIX, "$VARSCOPE_SCRATCH/", "${VARSCOPE_SCRATCH}/"};
    const char *folder = "";
    for (size_t i = 0; i < G_N_ELEMENTS(in_scratch) && !*folder; i++) {
        if (g_str_has_prefix(path, in_scratch[i])) {
            path += strlen(in_scratch[i]);
            folder = "\"$VARSCOPE_SCRATCH\"/";
        }
    }
    g_autofree char *quoted = g_shell_quote(path);
    return g_strconcat("wc -c < ", folder, quoted, NULL);
}

/* `pattern`, `command` or both, or else `size_of`. */
static bool read_source(MetricSpec *metric, const YamlNode *map, GError **error)
{
    const YamlNode *pattern = yaml_get(map, "pattern"), *command = yaml_get(map, "command"),
                   *file = yaml_get(map, "size_of");
    if (!pattern && !command && !file)
        return yaml_fail(map, error,
                         _("the metric \"%s\" has no pattern; add one, such as pattern: 'rate=(\\S+)', or "
                           "\"size_of\" or \"command\""),
                         metric->name);
    if (file && (pattern || command))
        return yaml_fail(file, error,
                         _("the size of a file needs no pattern or command; remove one of them"));
    if ((file && !value_is_text(file, error)) || (command && !value_is_text(command, error)))
        return false;
    if (file || command)
        metric->command = file ? size_command(file->text) : g_strdup(command->text);
    metric->unit = file ? g_strdup(UNIT_BYTES) : NULL;
    if (pattern)
        return read_pattern(metric, pattern, error);
    metric->pattern = g_regex_new("^\\h*(\\S+)", PATTERN_FLAGS, 0, NULL); /* a line's first word */
    return true;
}

static bool read_details(MetricSpec *metric, const YamlNode *map, GError **error)
{
    if (!value_has_keys(
            map, (const char *[]){"pattern", "take", "command", "size_of", "unit", "better", NULL}, error) ||
        !read_source(metric, map, error))
        return false;
    const YamlNode *unit = yaml_get(map, "unit"), *better = yaml_get(map, "better"),
                   *take = yaml_get(map, "take");
    static const char *const directions[] = {[BETTER_LOWER] = "lower", [BETTER_HIGHER] = "higher", NULL};
    size_t direction = BETTER_LOWER, taken = TAKE_ONLY;
    if ((unit && !value_is_text(unit, error)) ||
        (better && !value_read_choice(better, directions, &direction, error)) ||
        (take && !value_read_choice(take, take_names, &taken, error)))
        return false;
    if (unit) {
        g_free(metric->unit);
        metric->unit = g_strdup(unit->text);
    }
    metric->better = (Direction)direction;
    metric->take = (Take)taken;
    return true;
}

static gboolean same_name(const void *first, const void *second)
{
    return g_str_equal(((const MetricSpec *)first)->name, ((const MetricSpec *)second)->name);
}

bool draft_read_metrics(Draft *draft, const YamlNode *value, GError **error)
{
    if (value->kind != NODE_MAP)
        return yaml_fail(value, error,
                         _("metrics are a map; write them like {rate: {pattern: 'rate=(\\S+)'}}"));
    GPtrArray *metrics = draft->spec->metrics;
    for (size_t i = 0; i < yaml_count(value); i++) {
        const YamlNode *entry = yaml_item(value, i);
        g_autoptr(MetricSpec) metric = g_new0(MetricSpec, 1);
        metric->take = TAKE_ONLY;
        if (!read_name(metric, yaml_key(value, i), error) ||
            !(entry->kind == NODE_TEXT ? read_pattern : read_details)(metric, entry, error))
            return false;
        if (!metric->unit)
            metric->unit = g_strdup("");
        guint inherited;
        if (g_ptr_array_find_with_equal_func(metrics, metric, same_name, &inherited))
            g_ptr_array_remove_index(metrics, inherited);
        if (metrics->len == MAX_METRICS)
            return yaml_fail(value, error, _("there are more than %d metrics; remove some"), MAX_METRICS);
        g_ptr_array_add(metrics, g_steal_pointer(&metric));
    }
    return true;
}

const YamlNode *metrics_write(YamlTree *tree, const void *field)
{
    const GPtrArray *metrics = ((const BenchmarkSpec *)field)->metrics;
    YamlNode *map = metrics->len > 0 ? yaml_new(tree, NODE_MAP, (YamlPlace){0}) : NULL;
    for (guint i = 0; i < metrics->len; i++) {
        const MetricSpec *metric = metrics->pdata[i];
        YamlNode *entry = yaml_new(tree, NODE_MAP, (YamlPlace){0});
        yaml_set(tree, entry, "pattern", text_node(tree, g_regex_get_pattern(metric->pattern)));
        if (metric->take != TAKE_ONLY)
            yaml_set(tree, entry, "take", text_node(tree, take_names[metric->take]));
        if (metric->command)
            yaml_set(tree, entry, "command", text_node(tree, metric->command));
        yaml_set(tree, entry, "unit", text_node(tree, metric->unit));
        yaml_set(tree, entry, "better",
                 text_node(tree, metric->better == BETTER_HIGHER ? "higher" : "lower"));
        yaml_set(tree, map, metric->name, entry);
    }
    return map;
}

static const char *first_sampled(const BenchmarkSpec *benchmark)
{
    for (guint i = 0; i < benchmark->metrics->len; i++) {
        const MetricSpec *metric = benchmark->metrics->pdata[i];
        if (metric->take == TAKE_ALL)
            return metric->name;
    }
    return NULL;
}

const char *spec_sampled_metric(const CampaignSpec *spec)
{
    const char *name = first_sampled(spec->benchmarks->pdata[0]);
    for (guint i = 1; name && i < spec->benchmarks->len; i++)
        if (g_strcmp0(name, first_sampled(spec->benchmarks->pdata[i])) != 0)
            return NULL;
    return name;
}
