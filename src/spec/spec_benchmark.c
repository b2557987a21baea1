/* The keys of one benchmark. Each may be read up to three times: from the top level, from the benchmark, and
 * from a flag. */
#include "base/error.h"
#include "base/yaml_values.h"
#include "spec/spec_loader.h"
#include "spec/words.h"

#include <string.h>
#include <unistd.h>

enum {
    DEFAULT_MIN_RUNS = 10,
    DEFAULT_MAX_RUNS = 1000,
    DEFAULT_WARMUP = 1,
    MAX_EXIT_STATUS = 255,
    MAX_VARIABLES = 1000
};

BenchmarkSpec *benchmark_spec_new(const char *folder)
{
    BenchmarkSpec *spec = g_new(BenchmarkSpec, 1);
    *spec = (BenchmarkSpec){
        .env = g_new0(char *, 1),
        .cwd = g_strdup(folder),
        .output = OUTPUT_DISCARD,
        .expect_exit = g_array_new(FALSE, TRUE, sizeof(int)),
        .metrics = g_ptr_array_new_with_free_func((GDestroyNotify)metric_spec_free),
        .min_runs = DEFAULT_MIN_RUNS,
        .max_runs = DEFAULT_MAX_RUNS,
        .warmup = DEFAULT_WARMUP,
    };
    g_array_set_size(spec->expect_exit, 1);
    return spec;
}

void benchmark_spec_free(BenchmarkSpec *spec)
{
    keys_free_texts(benchmark_keys, spec);
    g_clear_pointer(&spec->go.plan, g_tree_unref);
    g_free(spec->base_name);
    g_free(spec->display);
    g_free(spec->cwd);
    g_free(spec->stdin_path);
    g_free(spec->output_path);
    parameters_clear(&spec->parameters);
    g_strfreev(spec->argv);
    g_strfreev(spec->env);
    g_strfreev(spec->files);
    g_array_unref(spec->expect_exit);
    g_ptr_array_unref(spec->metrics);
    g_free(spec);
}

/* {of: BASE NAME, with: {NAME: VALUE, ...}} */
static bool read_variant(Draft *draft, const YamlNode *value, GError **error)
{
    if (!value_has_keys(value, (const char *[]){"of", "with", NULL}, error))
        return false;
    const YamlNode *base = yaml_get(value, "of"), *values = yaml_get(value, "with");
    if (!base || !values || values->kind != NODE_MAP)
        return yaml_fail(
            value, error,
            _("a variant needs a name and values; write it like {of: sort, with: {build: new}}"));
    if (!sweep_check(values, error))
        return false;
    for (size_t i = 0; i < yaml_count(values); i++) {
        if (yaml_item(values, i)->kind != NODE_EMPTY && !value_is_text(yaml_item(values, i), error))
            return false;
        parameters_set(&draft->spec->parameters, yaml_key(values, i)->text, yaml_item(values, i)->text);
    }
    return value_read_name(base, &draft->spec->base_name, error);
}

static const YamlNode *write_variant(YamlTree *tree, const void *field)
{
    const BenchmarkSpec *spec = field;
    if (spec->parameters.count == 0)
        return NULL;
    YamlNode *variant = yaml_new(tree, NODE_MAP, (YamlPlace){0}),
             *values = yaml_new(tree, NODE_MAP, (YamlPlace){0});
    for (size_t i = 0; i < spec->parameters.count; i++)
        yaml_set(tree, values, spec->parameters.items[i].name,
                 text_node(tree, spec->parameters.items[i].value));
    yaml_set(tree, variant, "of", text_node(tree, spec->base_name));
    yaml_set(tree, variant, "with", values);
    return variant;
}

static bool fail_as_empty(const YamlNode *value, GError **error)
{
    return yaml_fail(value, error, _("the command is empty; name a program to measure"));
}

static bool read_words(BenchmarkSpec *spec, const YamlNode *list, GError **error)
{
    spec->argv = g_new0(char *, yaml_count(list) + 1);
    for (size_t i = 0; i < yaml_count(list); i++) {
        if (!value_is_text(yaml_item(list, i), error))
            return false;
        spec->argv[i] = g_strdup(yaml_item(list, i)->text);
    }
    spec->display = words_join((const char *const *)spec->argv);
    return sweep_check_length(list, strlen(spec->display), error);
}

static bool split_words(BenchmarkSpec *spec, const YamlNode *value, GError **error)
{
    g_autofree char *syntax = words_find_shell_syntax(spec->display);
    if (syntax && value->place.line == 0)
        return yaml_fail(
            value, error,
            _("\"%s\" needs a shell, and commands run without one; add --shell, give the standard "
              "input (stdin) with --input FILE, or quote it to pass it on as it is"),
            syntax);
    if (syntax)
        return yaml_fail(value, error,
                         _("\"%s\" needs a shell, and \"command\" runs without one; use the key \"shell\" "
                           "instead, give an input file with \"stdin\", or quote it to pass it on as it is"),
                         syntax);
    return g_shell_parse_argv(spec->display, NULL, &spec->argv, NULL) ||
           yaml_fail(value, error,
                     _("the command ends within quotation marks or after a backslash; complete it"));
}

static bool read_command(Draft *draft, const YamlNode *value, GError **error)
{
    BenchmarkSpec *spec = draft->spec;
    draft->field = &spec->display;
    const bool read = value->kind == NODE_LIST ? read_words(spec, value, error)
                                               : key_read_line(draft, value, error) &&
                                                     (!spec->display || split_words(spec, value, error));
    return read && ((spec->argv && spec->argv[0] && *spec->argv[0]) || fail_as_empty(value, error));
}

static bool read_shell(Draft *draft, const YamlNode *value, GError **error)
{
    BenchmarkSpec *spec = draft->spec;
    draft->field = &spec->display;
    if (!key_read_line(draft, value, error))
        return false;
    spec->argv = g_strdupv((char *[]){"/bin/sh", "-c", spec->display, NULL});
    return spec->display || fail_as_empty(value, error);
}

/* A command's display always splits into its words, and is longer than any one of several. */
static bool uses_shell(const BenchmarkSpec *spec)
{
    const guint count = spec->argv ? g_strv_length(spec->argv) : 0;
    return count >= 3 && g_str_equal(spec->argv[count - 1], spec->display);
}

/* It takes the place of /bin/sh in a `shell` line, which has been read before it. */
static bool read_interpreter(Draft *draft, const YamlNode *value, GError **error)
{
    BenchmarkSpec *spec = draft->spec;
    g_auto(GStrv) words = NULL;
    if (!value_is_text(value, error))
        return false;
    if (!g_shell_parse_argv(value->text, NULL, &words, NULL))
        return yaml_fail(value, error, _("this names no shell; write it like bash, or bash --norc"));
    if (!uses_shell(spec))
        return true;
    const guint count = g_strv_length(words);
    g_strfreev(spec->argv);
    spec->argv = g_renew(char *, g_steal_pointer(&words), count + 3);
    spec->argv[count] = g_strdup("-c");
    spec->argv[count + 1] = g_strdup(spec->display);
    spec->argv[count + 2] = NULL;
    return true;
}

static const YamlNode *write_interpreter(YamlTree *tree, const void *field)
{
    const BenchmarkSpec *spec = field;
    if (!uses_shell(spec))
        return NULL;
    const guint count = g_strv_length(spec->argv) - 2;
    g_autofree const char **words = g_new0(const char *, count + 1);
    memcpy(words, spec->argv, count * sizeof *words);
    g_autofree char *line = words_join(words);
    return g_str_equal(line, "/bin/sh") ? NULL : text_node(tree, line);
}

static const YamlNode *write_command(YamlTree *tree, const void *field)
{
    const BenchmarkSpec *spec = field;
    return spec->argv && !uses_shell(spec) ? text_node(tree, spec->display) : NULL;
}

static const YamlNode *write_shell(YamlTree *tree, const void *field)
{
    const BenchmarkSpec *spec = field;
    return uses_shell(spec) ? text_node(tree, spec->display) : NULL;
}

static bool read_variable(BenchmarkSpec *spec, const YamlNode *key, const YamlNode *value, GError **error)
{
    if (value->kind != NODE_EMPTY && !value_is_text(value, error))
        return false;
    g_auto(GStrv) parts =
        key ? g_strdupv((char *[]){key->text, value->text, NULL}) : g_strsplit(value->text, "=", 2);
    if (g_strv_length(parts) != 2 || !*parts[0] || strchr(parts[0], '='))
        return yaml_fail(key ? key : value, error, _("this sets no variable; write it like {NAME: value}"));
    spec->env = g_environ_setenv(spec->env, parts[0], parts[1], TRUE);
    return g_strv_length(spec->env) <= MAX_VARIABLES ||
           yaml_fail(value, error, _("there are more than %d variables; remove some"), MAX_VARIABLES);
}

static bool read_env(Draft *draft, const YamlNode *value, GError **error)
{
    if (value->kind != NODE_MAP && value->kind != NODE_LIST)
        return yaml_fail(value, error, _("\"env\" is a map of variables; write it like {NAME: value}"));
    for (size_t i = 0; i < yaml_count(value); i++)
        if (!read_variable(draft->spec, value->kind == NODE_MAP ? yaml_key(value, i) : NULL,
                           yaml_item(value, i), error))
            return false;
    return true;
}

static const YamlNode *write_env(YamlTree *tree, const void *field)
{
    char *const *env = ((const BenchmarkSpec *)field)->env;
    YamlNode *map = *env ? yaml_new(tree, NODE_MAP, (YamlPlace){0}) : NULL;
    for (; *env; env++) {
        g_auto(GStrv) halves = g_strsplit(*env, "=", 2);
        yaml_set(tree, map, halves[0], text_node(tree, halves[1]));
    }
    return map;
}

static const YamlNode *write_path(YamlTree *tree, const void *field)
{
    const char *path = *(char *const *)field;
    if (!path)
        return NULL;
    g_autofree char *text = g_strconcat(g_path_is_absolute(path) ? "" : SCRATCH_PREFIX, path, NULL);
    return text_node(tree, text);
}

/* Replaces `*path`. One within the scratch folder stays relative, and that folder itself is "". */
static bool read_path(const Draft *draft, const YamlNode *value, char **path, GError **error)
{
    if (!value_is_text(value, error))
        return false;
    const char *text = value->text;
    if (!*text) {
        yaml_fail(value, error, _("a path cannot be empty; write one, or leave it out"));
        return false;
    }
    g_free(*path);
    if (g_str_has_prefix(text, SCRATCH_PREFIX)) {
        const char *rest = text + strlen(SCRATCH_PREFIX);
        *path = g_strdup(rest + strspn(rest, "/"));
    } else if (g_str_has_prefix(text, "~/") || g_str_equal(text, "~")) {
        *path = g_build_filename(g_get_home_dir(), text + 1, NULL);
    } else {
        g_autofree char *base = value->place.line > 0 ? g_strdup(draft->loader->folder) : g_get_current_dir();
        *path = g_path_is_absolute(text) ? g_strdup(text) : g_build_filename(base, text, NULL);
    }
    return g_utf8_validate(*path, -1, NULL) ||
           yaml_fail(value, error, _("a folder on this path has a name that is not UTF-8; rename it"));
}

static bool read_file_path(const Draft *draft, const YamlNode *value, char **path, GError **error)
{
    if (!draft->loader->stored &&
        g_regex_match_simple("^((?i)inherit|std(in|out|err)|-|/dev/(std(in|out|err)|tty|fd/.*))$",
                             value->text, 0, 0))
        return yaml_fail(value, error,
                         _("\"%s\" cannot be used, as runs are measured apart from the terminal; name a "
                           "file, such as ./run.txt"),
                         value->text);
    return read_path(draft, value, path, error) &&
           (g_strcmp0(*path, "") != 0 ||
            yaml_fail(value, error, _("a file is needed here; write it like scratch:input.txt")));
}

static bool read_cwd(Draft *draft, const YamlNode *value, GError **error)
{
    char **cwd = &draft->spec->cwd;
    draft->cwd = value;
    if (!read_path(draft, value, cwd, error))
        return false;
    if (!**cwd)
        g_clear_pointer(cwd, g_free);
    return !*cwd || g_path_is_absolute(*cwd) ||
           yaml_fail(value, error,
                     _("the scratch folder starts with no folders in it; write \"scratch:\" alone"));
}

static const YamlNode *write_cwd(YamlTree *tree, const void *field)
{
    const BenchmarkSpec *spec = field;
    return text_node(tree, spec->cwd ? spec->cwd : SCRATCH_PREFIX);
}

static bool read_stdin(Draft *draft, const YamlNode *value, GError **error)
{
    draft->input = value;
    return read_file_path(draft, value, &draft->spec->stdin_path, error);
}

static bool read_files(Draft *draft, const YamlNode *value, GError **error)
{
    const YamlNode *list = value_as_list(value, draft->tree, error);
    if (!list)
        return false;
    g_strfreev(draft->spec->files);
    char **paths = draft->spec->files = g_new0(char *, yaml_count(list) + 1);
    for (size_t i = 0; i < yaml_count(list); i++) {
        const YamlNode *item = yaml_item(list, i);
        if (!read_path(draft, item, &paths[i], error))
            return false;
        if (!g_path_is_absolute(paths[i]) ||
            (!draft->loader->stored && !draft->campaign->build && access(paths[i], R_OK) != 0))
            return yaml_fail(item, error,
                             _("there is no readable file or folder \"%s\" to copy; fix the path"),
                             item->text);
    }
    return true;
}

static bool read_output(Draft *draft, const YamlNode *value, GError **error)
{
    BenchmarkSpec *spec = draft->spec;
    draft->output = value;
    g_clear_pointer(&spec->output_path, g_free);
    g_autofree char *word = g_ascii_strdown(value->text, -1);
    const bool discards =
        g_strv_contains((const char *[]){"discard", "null", "/dev/null", VALUE_NONE, NULL}, word);
    spec->output = discards ? OUTPUT_DISCARD : g_str_equal(word, "pipe") ? OUTPUT_PIPE : OUTPUT_FILE;
    return spec->output != OUTPUT_FILE || read_file_path(draft, value, &spec->output_path, error);
}

static const YamlNode *write_output(YamlTree *tree, const void *field)
{
    const BenchmarkSpec *spec = field;
    if (spec->output == OUTPUT_FILE)
        return write_path(tree, &spec->output_path);
    return text_node(tree, spec->output == OUTPUT_PIPE ? "pipe" : "discard");
}

static bool read_expect_exit(Draft *draft, const YamlNode *value, GError **error)
{
    const YamlNode *list = value_as_list(value, draft->tree, error);
    if (!list)
        return false;
    GArray *statuses = g_array_set_size(draft->spec->expect_exit, (guint)yaml_count(list));
    for (guint i = 0; i < statuses->len; i++) {
        size_t status;
        if (!value_read_whole(yaml_item(list, i), 0, MAX_EXIT_STATUS, &status, error))
            return false;
        g_array_index(statuses, int, i) = (int)status;
    }
    return statuses->len > 0 ||
           yaml_fail(value, error, _("the list of exit statuses is empty; give at least one"));
}

static bool read_runs(Draft *draft, const YamlNode *value, GError **error)
{
    BenchmarkSpec *spec = draft->spec;
    const bool exact = value->kind == NODE_TEXT || value->kind == NODE_EMPTY;
    if (!exact && !value_has_keys(value, (const char *[]){"min", "max", NULL}, error))
        return false;
    const YamlNode *min = exact ? value : yaml_get(value, "min"),
                   *max = exact ? value : yaml_get(value, "max");
    if ((min && !value_read_whole(min, 1, SPEC_MAX_RUNS, &spec->min_runs, error)) ||
        (max && !value_read_whole(max, 1, SPEC_MAX_RUNS, &spec->max_runs, error)))
        return false;
    if (min && max && spec->min_runs > spec->max_runs)
        return yaml_fail(max, error,
                         _("the maximum of runs, %zu, is below the minimum, %zu; raise it, or swap them"),
                         spec->max_runs, spec->min_runs);
    if (max)
        spec->min_runs = MIN(spec->min_runs, spec->max_runs);
    spec->max_runs = MAX(spec->min_runs, spec->max_runs);
    return true;
}

static const YamlNode *write_runs(YamlTree *tree, const void *field)
{
    const BenchmarkSpec *spec = field;
    YamlNode *map = yaml_new(tree, NODE_MAP, (YamlPlace){0});
    yaml_set(tree, map, "min", key_write_count(tree, &spec->min_runs));
    yaml_set(tree, map, "max", key_write_count(tree, &spec->max_runs));
    return map;
}

static bool read_warmup(Draft *draft, const YamlNode *value, GError **error)
{
    BenchmarkSpec *spec = draft->spec;
    spec->auto_warmup = value->kind == NODE_TEXT && g_ascii_strcasecmp(value->text, "auto") == 0;
    spec->warmup = DEFAULT_WARMUP;
    return spec->auto_warmup || value_read_whole(value, 0, SPEC_MAX_RUNS, &spec->warmup, error);
}

static const YamlNode *write_warmup(YamlTree *tree, const void *field)
{
    const BenchmarkSpec *spec = field;
    return spec->auto_warmup ? text_node(tree, "auto") : key_write_count(tree, &spec->warmup);
}

#define FIELD(name) offsetof(BenchmarkSpec, name)

// clang-format off
const SpecKey benchmark_keys[] = {
    {"name", KEY_NAME(BenchmarkSpec, name), .expansion = EXPAND_STRICT},
    {"variant", read_variant, write_variant, .expansion = EXPAND_LENIENT},
    {"command", read_command, write_command, .expansion = EXPAND_LINE},
    {"shell", read_shell, write_shell, .expansion = EXPAND_LINE},
    {"interpreter", read_interpreter, write_interpreter, .expansion = EXPAND_LENIENT, .inherited = true,
     .flags = {{"interpreter", N_("Run commands through this shell, such as bash"), N_("NAME"), .letter = 'S'}}},
    {"go", draft_read_go, key_write_text, .offset = FIELD(go.package)},
    {"parameters", .inherited = true},
    {"runs", read_runs, write_runs, .inherited = true,
     .flags = {{"runs", N_("Take exactly N runs of each benchmark"), "N", .letter = 'r'},
               {"count", N_("Likewise, as in go test"), .placeholder = "N"},
               {"min-runs", N_("Take at least N runs (default 10)"), "N", 'm', .subkey = "min"},
               {"max-runs", N_("Take at most N runs (default 1000)"), "N", 'M', .subkey = "max"}}},
    {"warmup", read_warmup, write_warmup, .inherited = true,
     .flags = {{"warmup", N_("Leave out the first N runs (default 1), or auto"), "N", .letter = 'w'}}},
    {"timeout", KEY_DURATION(BenchmarkSpec, timeout_s), .inherited = true,
     .flags = {{"timeout", N_("Fail a run that takes longer, such as 5s"), .placeholder = N_("TIME")}}},
    {"setup", KEY_LINE(BenchmarkSpec, setup), .expansion = EXPAND_LINE, .inherited = true,
     .flags = {{"setup", N_("Run this once before the first run"), N_("CMD"), 's', .for_each = true}}},
    {"ready", KEY_LINE(BenchmarkSpec, ready), .expansion = EXPAND_LINE, .inherited = true,
     .flags = {{"ready", N_("After the setup, wait until this succeeds"), .placeholder = N_("CMD")}}},
    {"prepare", KEY_LINE(BenchmarkSpec, prepare), .expansion = EXPAND_LINE, .inherited = true,
     .flags = {{"prepare", N_("Run this before each run, untimed"), N_("CMD"), 'p', .for_each = true}}},
    {"conclude", KEY_LINE(BenchmarkSpec, conclude), .expansion = EXPAND_LINE, .inherited = true,
     .flags = {{"conclude", N_("Run this after each run, untimed"), N_("CMD"), 'C', .for_each = true}}},
    {"cleanup", KEY_LINE(BenchmarkSpec, cleanup), .expansion = EXPAND_LINE, .inherited = true,
     .flags = {{"cleanup", N_("Run this once after the last run"), N_("CMD"), 'c', .for_each = true}}},
    {"env", read_env, write_env, .expansion = EXPAND_LENIENT, .inherited = true},
    {"cwd", read_cwd, write_cwd, .inherited = true},
    {"stdin", read_stdin, write_path, FIELD(stdin_path), .inherited = true,
     .flags = {{"input", N_("Give each run this file as standard input"), .placeholder = N_("FILE")}}},
    {"files", read_files, key_write_words, FIELD(files), .inherited = true},
    {"output", read_output, write_output, .inherited = true,
     .flags = {{"output", N_("Send standard output to discard, pipe or a file"), N_("WHERE"), .for_each = true}}},
    {"expect_exit", read_expect_exit, key_write_numbers, FIELD(expect_exit), .inherited = true,
     .flags = {{"expect-exit", N_("Exit statuses of a good run (default 0)"), .placeholder = N_("LIST")}}},
    {"metrics", draft_read_metrics, metrics_write, .expansion = EXPAND_LENIENT, .inherited = true},
    {"match", draft_read_match, key_write_text, FIELD(go.match), .expansion = EXPAND_LENIENT,
     .inherited = true, .for_go = true,
     .flags = {{"match", N_("Go: only these benchmarks, as in go test -bench"), .placeholder = N_("REGEX")},
               {"bench", N_("Likewise; the arguments are then packages, by default ."), .placeholder = N_("REGEX")}}},
    {"benchtime", draft_read_benchtime, key_write_text, FIELD(go.benchtime), .inherited = true, .for_go = true,
     .flags = {{"benchtime", N_("Go: a run's length, such as 100ms or 500x (default 100ms)"),
                .placeholder = N_("TIME")}}},
    {"cpu", draft_read_cpu, key_write_text, FIELD(go.cpu), .inherited = true, .for_go = true,
     .flags = {{"cpu", N_("Go: repeat with each GOMAXPROCS, such as 1,2"), .placeholder = N_("LIST")}}},
    {"plan", draft_read_plan, plan_write, FIELD(go.plan), .expansion = EXPAND_LENIENT, .for_go = true},
    {"tags", draft_read_tags, key_write_text, FIELD(go.tags), .inherited = true, .for_go = true,
     .flags = {{"tags", N_("Go: build tags"), .placeholder = N_("LIST")}}},
    {0},
};
// clang-format on

static bool check_files(const Draft *draft, GError **error)
{
    const BenchmarkSpec *spec = draft->spec;
    if (draft->cwd && spec->cwd && !g_file_test(spec->cwd, G_FILE_TEST_IS_DIR))
        return yaml_fail(draft->cwd, error, _("there is no folder %s; make it, or fix the path"), spec->cwd);
    if (draft->input && !g_path_is_absolute(spec->stdin_path))
        return yaml_fail(draft->input, error,
                         _("the scratch folder starts empty; make this file in \"setup\""));
    if (draft->input &&
        (access(spec->stdin_path, R_OK) != 0 || g_file_test(spec->stdin_path, G_FILE_TEST_IS_DIR)))
        return yaml_fail(draft->input, error, _("there is no readable file %s; make it, or fix the path"),
                         spec->stdin_path);
    return true;
}

static bool check_scratch_path(const BenchmarkSpec *spec, const YamlNode *value, const char *path,
                               GError **error)
{
    return !path || g_path_is_absolute(path) || !spec->cwd ||
           yaml_fail(
               value, error,
               _("a file in the scratch folder is for a benchmark that runs there; add cwd: \"scratch:\""));
}

bool draft_finish(Draft *draft, bool may_make_files, GError **error)
{
    BenchmarkSpec *spec = draft->spec;
    bool output_is_read = spec->go.package != NULL;
    for (guint i = 0; i < spec->metrics->len; i++)
        output_is_read |= !((const MetricSpec *)spec->metrics->pdata[i])->command;
    if (!spec->setup) /* inherited, and meant for others */
        g_clear_pointer(&spec->ready, g_free);
    spec->data_folder = spec->go.package ? "testdata" : NULL;
    if (spec->go.package && !spec->cwd)
        return yaml_fail(draft->cwd, error,
                         _("Go benchmarks run in their package's folder, not in the scratch folder"));
    if (spec->output == OUTPUT_FILE && output_is_read)
        return yaml_fail(
            draft->output, error,
            _("metrics are read from a pipe, so the output cannot go to a file; write \"pipe\""));
    if (spec->output == OUTPUT_FILE && g_strcmp0(spec->output_path, spec->stdin_path) == 0)
        return yaml_fail(draft->output, error, _("the output would erase the input; name another file"));
    if (!check_scratch_path(spec, draft->input, spec->stdin_path, error) ||
        !check_scratch_path(spec, draft->output, spec->output_path, error))
        return false;
    for (const SpecKey *key = benchmark_keys; key->name && !spec->go.package; key++)
        if (key->for_go) /* inherited, and meant for others */
            g_clear_pointer(&G_STRUCT_MEMBER(char *, spec, key->offset), g_free);
    if (output_is_read)
        spec->output = OUTPUT_PIPE;
    return !loader_checks_machine(draft->loader) || may_make_files || check_files(draft, error);
}
