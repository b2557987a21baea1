/* From the entries of `benchmarks` to benchmarks: one for each combination of an entry's parameters. */
#include "base/error.h"
#include "base/text.h"
#include "base/yaml_values.h"
#include "spec/spec_loader.h"

#include <string.h>

enum { MAX_EXPANDED_MEBIBYTES = 32, DEFAULT_NAME_COLUMNS = 200 };

/* Where a benchmark's keys come from. A later layer wins. */
typedef enum { LAYER_TOP, LAYER_ENTRY, LAYER_FLAGS, LAYER_COUNT } Layer;

typedef struct {
    const Loader *loader;
    const YamlNode *layers[LAYER_COUNT];
    GArray *parameters;          /* of the current entry */
    const YamlNode *cpu;         /* "{cpu}", where that key's list has become a parameter; else NULL */
    GHashTable *names;           /* how many benchmarks have asked for each */
    GHashTable *used_parameters; /* the names, over all entries */
    size_t weight;               /* of all values read so far */
    bool may_make_files;
    GError *lack; /* why some revision has no Go benchmarks for the current entry */
} Builder;

static const YamlNode *layer_value(const Builder *builder, Layer layer, const SpecKey *key)
{
    if (builder->cpu && g_str_equal(key->name, CPU_PARAMETER))
        return layer == LAYER_ENTRY ? builder->cpu : NULL;
    return layer == LAYER_ENTRY || key->inherited ? yaml_get(builder->layers[layer], key->name) : NULL;
}

static bool check_key(const YamlNode *key, GError **error)
{
    if (key_find(benchmark_keys, key->text))
        return true;
    if (key_find(campaign_keys, key->text))
        return yaml_fail(key, error, _("\"%s\" holds for the whole campaign; move it to the top level"),
                         key->text);
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    for (const SpecKey *other = benchmark_keys; other->name; other++)
        g_ptr_array_add(known, (void *)other->name);
    g_ptr_array_add(known, NULL);
    return value_fail_unknown_key(key, (const char *const *)known->pdata, error);
}

static bool check_entry(const YamlNode *entry, GError **error)
{
    for (size_t i = 0; i < yaml_count(entry); i++)
        if (!check_key(yaml_key(entry, i), error))
            return false;
    const YamlNode *command = yaml_get(entry, "command"), *shell = yaml_get(entry, "shell");
    if (command && shell)
        return yaml_fail(shell, error,
                         _("a benchmark has \"command\" or \"shell\", not both; to use a shell, "
                           "write the whole line after \"shell\""));
    const YamlNode *go = yaml_get(entry, "go");
    if (go && (command || shell))
        return yaml_fail(go, error,
                         _("a benchmark has \"go\" or a command, not both; start another entry with \"- \""));
    if (!command && !shell && !go)
        return yaml_fail(entry, error,
                         _("this benchmark has nothing to run; add \"command\", \"shell\" or \"go\""));
    for (const SpecKey *key = benchmark_keys; key->name && !go; key++)
        if (key->for_go && yaml_get(entry, key->name))
            return yaml_fail(yaml_get(entry, key->name), error,
                             _("\"%s\" is for Go benchmarks; it goes with the key \"go\""), key->name);
    const YamlNode *parameters = yaml_get(entry, "parameters");
    return !parameters || sweep_check(parameters, error);
}

static bool is_used(const Builder *builder, const SweepParameter *parameter)
{
    for (const SpecKey *key = benchmark_keys; key->name; key++) {
        for (Layer layer = 0; key->read && layer < LAYER_COUNT; layer++) {
            const YamlNode *value = layer_value(builder, layer, key);
            if (value && sweep_is_in(parameter, value))
                return true;
        }
    }
    return false;
}

/* Go's key `cpu` is a parameter too, unless the entry is written out in full or has a placeholder there. */
static bool add_cpu_parameter(Builder *builder, GError **error)
{
    YamlTree *tree = builder->loader->tree;
    const YamlNode *entry = builder->layers[LAYER_ENTRY], *value = NULL;
    builder->cpu = NULL;
    for (Layer layer = LAYER_COUNT; layer-- > 0 && !value;)
        value = yaml_get(builder->layers[layer], CPU_PARAMETER);
    if (!value || !yaml_get(entry, "go") || yaml_get(entry, "variant") || strchr(value->text, '{'))
        return true;
    const YamlNode *list = value_as_list(value, tree, error);
    if (!list)
        return false;
    YamlNode *map = yaml_new(tree, NODE_MAP, value->place);
    yaml_set(tree, map, CPU_PARAMETER, list);
    builder->cpu = yaml_new_text(tree, "{" CPU_PARAMETER "}", value->place);
    return sweep_check(map, error) && sweep_add(builder->parameters, map, tree, error);
}

static bool gather_parameters(Builder *builder, GError **error)
{
    g_array_set_size(builder->parameters, 0);
    for (Layer layer = 0; layer < LAYER_COUNT; layer++) {
        const YamlNode *map = yaml_get(builder->layers[layer], "parameters");
        if (map && !sweep_add(builder->parameters, map, builder->loader->tree, error))
            return false;
    }
    if (!add_cpu_parameter(builder, error) ||
        !loader_add_revision_parameter(builder->loader, builder->parameters, error))
        return false;
    double combinations = 1;
    for (guint i = 0; i < builder->parameters->len; i++) {
        SweepParameter *parameter = &g_array_index(builder->parameters, SweepParameter, i);
        parameter->used = is_used(builder, parameter);
        if (builder->loader->spec->revisions->len > 0 &&
            g_str_equal(parameter->key->text, REVISION_PARAMETER)) {
            if (parameter->used && builder->loader->spec->bisect)
                return yaml_fail(builder->layers[LAYER_ENTRY], error,
                                 _("a bisection cannot fill in {rev}; remove it"));
            parameter->used = true;
        }
        if (parameter->used) {
            combinations *= (double)sweep_value_count(parameter);
            g_hash_table_add(builder->used_parameters, parameter->key->text);
        }
    }
    const double total = builder->loader->spec->benchmarks->len + combinations;
    return total <= SPEC_MAX_BENCHMARKS ||
           yaml_fail(
               builder->layers[LAYER_ENTRY], error,
               _("this makes %.0f benchmarks, and the limit is %d; use fewer values, or split the campaign"),
               total, SPEC_MAX_BENCHMARKS);
}

/* The entry's own parameters must be used in it, and the shared ones in any entry. */
static bool check_parameters_used(const Builder *builder, Layer layer, GError **error)
{
    const YamlNode *map = yaml_get(builder->layers[layer], "parameters");
    for (size_t i = 0; map && i < yaml_count(map); i++) {
        const char *name = yaml_key(map, i)->text;
        const bool used = layer == LAYER_ENTRY ? sweep_find(builder->parameters, name)->used
                                               : g_hash_table_contains(builder->used_parameters, name);
        if (!used)
            return yaml_fail(
                yaml_key(map, i), error,
                _("the parameter \"%s\" is never used; write {%s} where its value belongs, or remove it"),
                name, name);
    }
    return true;
}

static bool read_value(Builder *builder, Draft *draft, const SpecKey *key, const YamlNode *written,
                       GError **error)
{
    const YamlNode *value = sweep_expand(builder->parameters, written, key->expansion, draft->tree, error);
    if (!value)
        return false;
    builder->weight += MAX(value->weight, written->weight);
    if (builder->weight > (size_t)MAX_EXPANDED_MEBIBYTES << 20 && !builder->loader->stored)
        return yaml_fail(value, error,
                         _("written out in full, the benchmarks take more than %d MiB; split the campaign"),
                         MAX_EXPANDED_MEBIBYTES);
    draft->field = (char *)draft->spec + key->offset;
    return key->read(draft, value, error);
}

static bool read_keys(Builder *builder, Draft *draft, GError **error)
{
    for (const SpecKey *key = benchmark_keys; key->name; key++) {
        for (Layer layer = 0; key->read && layer < LAYER_COUNT; layer++) {
            const YamlNode *value = layer_value(builder, layer, key);
            if (value && !read_value(builder, draft, key, value, error))
                return false;
        }
    }
    builder->may_make_files |= draft->spec->setup || draft->spec->prepare;
    return draft_finish(draft, builder->may_make_files, error);
}

/* Adds the values that tell the combinations apart, unless they are in `source`, whence the name came. */
static char *name_with_values(const GArray *parameters, const char *name, const YamlNode *source)
{
    g_autoptr(GString) values = g_string_new(NULL);
    for (guint i = 0; i < parameters->len; i++) {
        const SweepParameter *parameter = &g_array_index(parameters, SweepParameter, i);
        if (!parameter->used || sweep_value_count(parameter) == 1 || sweep_is_in(parameter, source))
            continue;
        g_autofree char *value = text_shorten(sweep_value(parameter), DEFAULT_NAME_COLUMNS);
        g_string_append_printf(values, "%s%s=%s", values->len > 0 ? ", " : "", parameter->key->text, value);
    }
    return values->len > 0 ? g_strdup_printf("%s (%s)", name, values->str) : g_strdup(name);
}

static size_t claim_name(Builder *builder, const char *name)
{
    const size_t claims = GPOINTER_TO_SIZE(g_hash_table_lookup(builder->names, name)) + 1;
    g_hash_table_insert(builder->names, g_strdup(name), GSIZE_TO_POINTER(claims));
    return claims;
}

/* The name as it was written, with its placeholders. */
static char *base_name(const BenchmarkSpec *spec, const YamlNode *given, const YamlNode *command)
{
    if (spec->go.package)
        return given ? g_strdup_printf("%s (%s)", spec->go.package, given->text) : g_strdup(spec->go.package);
    if (given)
        return g_strdup(given->text);
    g_autoptr(GString) line = g_string_new(command->text);
    for (size_t i = 0; i < yaml_count(command); i++)
        g_string_append_printf(line, "%s%s", i ? " " : "", yaml_item(command, i)->text);
    return text_shorten(g_strstrip(line->str), DEFAULT_NAME_COLUMNS);
}

/* A command without a name may be repeated, say to compare it with itself, and then gets a number. */
static bool settle_name(Builder *builder, BenchmarkSpec *spec, GError **error)
{
    const YamlNode *entry = builder->layers[LAYER_ENTRY], *given = yaml_get(entry, "name");
    const YamlNode *command = yaml_get(entry, spec->go.package           ? "go"
                                              : yaml_get(entry, "shell") ? "shell"
                                                                         : "command");
    g_autofree char *base =
        spec->name ? g_steal_pointer(&spec->name) : text_shorten(spec->display, DEFAULT_NAME_COLUMNS);
    g_autofree char *name = name_with_values(builder->parameters, base, given ? given : command);
    spec->name = g_strdup(name);
    size_t number = claim_name(builder, name);
    if (number > 1 && given)
        return yaml_fail(given, error, _("two benchmarks are named \"%s\"; rename one"), name);
    for (bool taken = number > 1; taken; taken = claim_name(builder, spec->name) > 1) {
        g_free(spec->name);
        spec->name = g_strdup_printf("%s #%zu", name, number++);
    }

    for (guint i = 0; i < builder->parameters->len; i++) {
        const SweepParameter *parameter = &g_array_index(builder->parameters, SweepParameter, i);
        if (parameter->used)
            parameters_set(&spec->parameters, parameter->key->text, sweep_value(parameter));
    }
    if (!spec->base_name && spec->parameters.count > 0) {
        g_autofree char *written = base_name(spec, given, command);
        /* Its own count, as two commands may differ as written, and be the same for some values. */
        g_autofree char *whole = parameters_name(written, &spec->parameters, NULL);
        g_autofree char *key = g_strconcat("\n", whole, NULL);
        const size_t repeats = claim_name(builder, key);
        spec->base_name = repeats > 1 ? g_strdup_printf("%s #%zu", written, repeats) : g_strdup(written);
    } else if (!spec->base_name) {
        spec->base_name = g_strdup(spec->name);
    }
    return true;
}

/* NULL in a campaign without revisions. */
static const Revision *revision_in_force(const Builder *builder)
{
    const SweepParameter *parameter = sweep_find(builder->parameters, REVISION_PARAMETER);
    return parameter ? revisions_find(builder->loader->spec->revisions, sweep_value(parameter)) : NULL;
}

/* `package` is NULL except for each of those that an entry's `go` means. */
static BenchmarkSpec *read_benchmark(Builder *builder, const GoPackage *package, GError **error)
{
    g_autoptr(YamlTree) tree = yaml_tree_new();
    g_autoptr(BenchmarkSpec) spec = benchmark_spec_new(builder->loader->folder);
    Draft draft = {.loader = builder->loader, .tree = tree, .campaign = builder->loader->spec, .spec = spec};
    const Revision *revision = revision_in_force(builder);
    if (!read_keys(builder, &draft, error) || (revision && !draft_enter_revision(&draft, revision, error)))
        return NULL;
    if (package)
        draft_choose_package(&draft, package);
    return g_steal_pointer(&spec);
}

/* Takes `spec`, which is NULL after an error. */
static bool keep_benchmark(Builder *builder, BenchmarkSpec *spec, GError **error)
{
    if (spec)
        g_ptr_array_add(builder->loader->spec->benchmarks, spec);
    return spec && settle_name(builder, spec, error);
}

static bool add_benchmark(Builder *builder, GError **error)
{
    g_autoptr(BenchmarkSpec) spec = read_benchmark(builder, NULL, error);
    if (!spec || !spec->go.package || builder->loader->stored)
        return keep_benchmark(builder, g_steal_pointer(&spec), error);
    g_autoptr(GError) cause = NULL;
    g_autoptr(GPtrArray) packages = go_packages_find(&spec->go, spec->cwd, spec->env, &cause);
    if (!packages && revision_in_force(builder)) {
        /* This revision may just have none yet. One that Go cannot read is left to fail in its build. */
        if (cause->code != ERROR_INPUT)
            return keep_benchmark(builder, g_steal_pointer(&spec), error);
        g_clear_error(&builder->lack);
        builder->lack = g_steal_pointer(&cause);
        return true;
    }
    if (!packages) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return yaml_locate(yaml_get(builder->layers[LAYER_ENTRY], "go"), error);
    }
    for (guint i = 0; i < packages->len; i++)
        if (!keep_benchmark(builder, read_benchmark(builder, packages->pdata[i], error), error))
            return false;
    return true;
}

static bool read_entry(Builder *builder, const YamlNode *entry, GError **error)
{
    if (entry->kind != NODE_MAP) {
        YamlNode *map = yaml_new(builder->loader->tree, NODE_MAP, entry->place);
        yaml_set(builder->loader->tree, map, "command", entry);
        entry = map;
    }
    builder->layers[LAYER_ENTRY] = entry;
    if (!check_entry(entry, error) || !gather_parameters(builder, error))
        return false;
    const guint before = builder->loader->spec->benchmarks->len;
    bool added;
    do /* in this order, because a misspelt placeholder explains an unused parameter */
        added = add_benchmark(builder, error) && check_parameters_used(builder, LAYER_ENTRY, error);
    while (added && sweep_advance(builder->parameters));
    g_autoptr(GError) lack = g_steal_pointer(&builder->lack);
    if (added && lack && builder->loader->spec->benchmarks->len == before)
        return yaml_fail(yaml_get(entry, "go"), error, "%s", lack->message);
    return added;
}

/* The top level without its spare keys, which may be many, and are otherwise searched for every benchmark. */
static const YamlNode *inherited_keys(const Loader *loader, const YamlNode *map)
{
    YamlNode *inherited = yaml_new(loader->tree, NODE_MAP, map->place);
    for (size_t i = 0; i < yaml_count(map); i++)
        if (key_find(benchmark_keys, yaml_key(map, i)->text))
            yaml_add(inherited, yaml_key(map, i), yaml_item(map, i));
    return inherited;
}

bool draft_read_benchmarks(Draft *draft, const YamlNode *list, GError **error)
{
    const Loader *loader = draft->loader;
    if (list->kind != NODE_LIST || yaml_count(list) == 0)
        return yaml_fail(list, error,
                         _("\"benchmarks\" needs a list of at least one; start each with \"- \", as "
                           "in: - command: gzip -c input.txt"));
    if (!loader_find_revisions(loader, error))
        return false;
    g_autoptr(GArray) parameters = sweep_new();
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) used_parameters = g_hash_table_new(g_str_hash, g_str_equal);
    Builder builder = {
        .loader = loader,
        .layers = {[LAYER_TOP] = inherited_keys(loader, loader->root), [LAYER_FLAGS] = loader->flags},
        .parameters = parameters,
        .may_make_files = loader->spec->build != NULL,
        .names = names,
        .used_parameters = used_parameters};
    for (size_t i = 0; i < yaml_count(list); i++)
        if (!read_entry(&builder, yaml_item(list, i), error))
            return false;
    return check_parameters_used(&builder, LAYER_TOP, error) &&
           check_parameters_used(&builder, LAYER_FLAGS, error);
}
