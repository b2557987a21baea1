#include "golang/packages.h"

#include "base/error.h"
#include "base/memory.h"
#include "golang/parser.h"

#include <stdlib.h>

#define ALL_BELOW "..."

/* One line for each package: its import path, its folder, and its test files, with tabs between. */
#define LIST_FORMAT                                                                                          \
    "{{.ImportPath}}\t{{.Dir}}{{range .TestGoFiles}}\t{{.}}{{end}}{{range .XTestGoFiles}}\t{{.}}{{end}}"

typedef struct {
    const char *match;
    GRegex *declaration;
    GPtrArray *packages;
    const char *only_folder; /* or NULL for any */
} PackageSearch;

bool go_is_pattern(const char *word)
{
    const bool recursive = g_str_has_suffix(word, "/" ALL_BELOW);
    g_autofree char *folder = g_strndup(word, strlen(word) - (recursive ? strlen(ALL_BELOW) : 0));
    return (recursive && !strchr(word, ' ')) ||
           ((word[0] == '.' || word[0] == '/') && g_file_test(folder, G_FILE_TEST_IS_DIR));
}

static bool has_file(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_file_test(path, G_FILE_TEST_IS_REGULAR);
}

/* The nearest folder, from this one up, that has a file of either name; or NULL. */
static char *find_above(const char *folder, const char *name, const char *other_name)
{
    g_autofree char *root = g_canonicalize_filename(folder, NULL);
    for (char *end = root + strlen(root); end && end > root; end = strrchr(root, '/')) {
        *end = '\0';
        if (has_file(root, name) || has_file(root, other_name))
            return g_steal_pointer(&root);
    }
    return NULL;
}

char *go_module_root(const char *folder)
{
    return find_above(folder, "go.mod", "go.mod");
}

bool go_path_has_host(const char *import_path)
{
    return import_path[strcspn(import_path, "./")] == '.';
}

bool go_path_go_up(char *folder, char *import_path)
{
    char *folder_end = strrchr(folder, '/'), *path_end = strrchr(import_path, '/');
    if (!folder_end || folder_end == folder || !*import_path ||
        !g_str_equal(folder_end + 1, path_end ? path_end + 1 : import_path))
        return false;
    *folder_end = *(path_end ? path_end : import_path) = '\0';
    return true;
}

char *go_project_root(const char *folder)
{
    char *root = find_above(folder, "go.mod", "go.work");
    if (root)
        return root;
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));)
        if (g_str_has_suffix(name, "_test.go"))
            return g_canonicalize_filename(folder, NULL);
    return NULL;
}

/* The length up to the first of `stops` that is outside brackets and parentheses, as Go splits a pattern. */
static size_t outer_span(const char *pattern, const char *stops)
{
    int depth = 0;
    bool in_class = false;
    const char *at = pattern;
    for (; *at && (depth > 0 || in_class || !strchr(stops, *at)); at++) {
        if (*at == '\\' && at[1])
            at++;
        else if (*at == '[' || *at == ']')
            in_class = *at == '[';
        else if (!in_class)
            depth += (*at == '(') - (*at == ')');
    }
    return (size_t)(at - pattern);
}

char *go_narrow_match(const char *match, const char *function)
{
    g_autoptr(GString) narrowed = g_string_new(NULL);
    for (const char *choice = match ? match : "";; choice++) {
        const size_t head = outer_span(choice, "/|"), whole = outer_span(choice, "|");
        g_autofree char *of_functions = g_strndup(choice, head);
        if (g_regex_match_simple(of_functions, function, 0, 0))
            g_string_append_printf(narrowed, "%s^%s$%.*s", narrowed->len ? "|" : "", function,
                                   (int)(whole - head), choice + head);
        choice += whole;
        if (!*choice)
            return narrowed->len ? g_strdup(narrowed->str) : NULL;
    }
}

/* Only a hint, to spare the building of packages that have no benchmark: the test binary has the last word.
 */
static bool mentions_benchmark(const PackageSearch *search, const char *folder, const char *file)
{
    g_autofree char *path = g_build_filename(folder, file, NULL);
    g_autofree char *source = NULL;
    if (!g_file_get_contents(path, &source, NULL, NULL))
        return true; /* the compiler will say what is wrong */
    g_autoptr(GMatchInfo) found = NULL;
    for (g_regex_match(search->declaration, source, 0, &found); g_match_info_matches(found);
         g_match_info_next(found, NULL)) {
        g_autofree char *bytes = g_match_info_fetch(found, 1);
        g_autofree char *function = g_utf8_make_valid(bytes, -1);
        g_autofree char *selected = go_narrow_match(search->match, function);
        if (selected)
            return true;
    }
    return false;
}

static void free_package(void *package)
{
    g_free(((GoPackage *)package)->import_path);
    g_free(((GoPackage *)package)->folder);
    g_free(package);
}

static void read_package(const char *line, void *data)
{
    PackageSearch *search = data;
    g_auto(GStrv) fields = g_strsplit(line, "\t", -1);
    const guint count = g_utf8_validate(line, -1, NULL) ? g_strv_length(fields) : 0;
    if (count > 1 && search->only_folder && !g_str_equal(fields[1], search->only_folder))
        return;
    for (guint i = 2; i < count; i++) {
        if (mentions_benchmark(search, fields[1], fields[i])) {
            g_ptr_array_add(
                search->packages,
                memory_copy(&(GoPackage){g_strdup(fields[0]), g_strdup(fields[1])}, sizeof(GoPackage)));
            return;
        }
    }
}

/* Outside a module "go list" sees none of the modules below, and names packages after their folders. The
 * parser finds them all, and names them as a scan does. */
static bool list_outside_module(const char *folder, bool recursive, const char *const *settings,
                                const char *tags, PackageSearch search, GError **error)
{
    g_autoptr(Toolchain) toolchain = toolchain_find(error);
    g_autofree char *parser = toolchain ? go_parser_provide(toolchain, NULL, error) : NULL;
    g_autofree char *real = realpath(folder, NULL);
    search.only_folder = recursive ? NULL : real;
    const ToolchainCommand command = {.program = parser,
                                      .arguments = (const char *[]){folder, tags ? tags : "", "list", NULL},
                                      .settings = settings,
                                      .read_line = read_package,
                                      .data = &search};
    return parser && toolchain_run(toolchain, &command, NULL, error);
}

/* What the build will add to the environment, as a ToolchainCommand takes it. */
static char **settings_of(char *const *env)
{
    GPtrArray *settings = g_ptr_array_new();
    if (!g_getenv("GO111MODULE")) {
        g_ptr_array_add(settings, g_strdup("GO111MODULE"));
        g_ptr_array_add(settings, g_strdup("auto"));
    }
    for (char *const *variable = env; *variable; variable++) {
        const size_t length = strcspn(*variable, "=");
        g_ptr_array_add(settings, g_strndup(*variable, length));
        g_ptr_array_add(settings, g_strdup(*variable + length + 1));
    }
    g_ptr_array_add(settings, NULL);
    return (char **)g_ptr_array_free(settings, FALSE);
}

static bool list_packages(const GoSpec *go, const char *cwd, char *const *env, PackageSearch *search,
                          GError **error)
{
    g_auto(GStrv) settings = settings_of(env);
    /* A folder may lie in another module than the one here, so go is run in it. */
    const char *pattern = go->package;
    const bool recursive = g_str_has_suffix(pattern, "/" ALL_BELOW);
    g_autofree char *start = g_strndup(pattern, strlen(pattern) - (recursive ? strlen(ALL_BELOW) : 0));
    g_autofree char *folder = g_canonicalize_filename(start, cwd);
    const bool is_folder = g_file_test(folder, G_FILE_TEST_IS_DIR);
    if (!is_folder && (pattern[0] == '.' || pattern[0] == '/'))
        return error_set(error, ERROR_INPUT, _("there is no folder %s; fix the path"), folder);
    g_autofree char *module = is_folder ? go_module_root(folder) : NULL;
    if (is_folder && !module)
        return list_outside_module(folder, recursive, (const char *const *)settings, go->tags, *search,
                                   error);
    if (is_folder)
        pattern = recursive ? "./" ALL_BELOW : ".";
    g_autofree char *tags = go->tags ? g_strconcat("-tags=", go->tags, NULL) : g_strdup("-e");
    const ToolchainCommand command = {
        .arguments = (const char *[]){"list", "-e", "-find", tags, "-f", LIST_FORMAT, "--", pattern, NULL},
        .folder = is_folder ? folder : cwd,
        .settings = (const char *const *)settings,
        .read_line = read_package,
        .data = search};
    g_autoptr(Toolchain) toolchain = toolchain_as_set_up(error);
    return toolchain && toolchain_run(toolchain, &command, NULL, error);
}

GPtrArray *go_packages_find(const GoSpec *go, const char *cwd, char *const *env, GError **error)
{
    g_autoptr(GRegex) declaration =
        g_regex_new("\\bfunc\\s+(Benchmark[^\\s(]*)\\s*\\(", G_REGEX_RAW, 0, NULL);
    g_autoptr(GPtrArray) packages = g_ptr_array_new_with_free_func(free_package);
    if (!list_packages(go, cwd, env, &(PackageSearch){go->match, declaration, packages, NULL}, error))
        return NULL;
    if (packages->len > 0)
        return g_steal_pointer(&packages);
    if (go->match)
        error_set(error, ERROR_INPUT, _("no Go benchmark in %s matches \"%s\"; \"varscope scan\" lists them"),
                  go->package, go->match);
    else
        error_set(
            error, ERROR_INPUT,
            _("there are no Go benchmarks in %s; they are functions named Benchmark… in _test.go files"),
            go->package);
    return NULL;
}
