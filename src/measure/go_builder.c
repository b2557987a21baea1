#include "measure/go_builder.h"

#include "base/error.h"
#include "git/cache.h"
#include "golang/packages.h"
#include "golang/toolchain.h"
#include "remote/connection.h"

#include <errno.h>
#include <unistd.h>

struct GoBuilder {
    const char *scratch;
    GHashTable *results; /* by the binary's path */
    Connection *runner;  /* these two are NULL between builds */
    char *binary;
    GoScanner *scanner;
};

GoBuilder *go_builder_new(const char *scratch)
{
    GoBuilder *builder = g_new(GoBuilder, 1);
    *builder = (GoBuilder){.scratch = scratch,
                           .scanner = go_scanner_new(),
                           .results = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                                            (GDestroyNotify)launch_result_free)};
    return builder;
}

GoScanner *go_builder_scanner(const GoBuilder *builder)
{
    return builder->scanner;
}

void go_builder_rest(GoBuilder *builder)
{
    go_scanner_rest(builder->scanner);
    g_clear_pointer(&builder->runner, connection_free);
    g_clear_pointer(&builder->binary, g_free);
}

void go_builder_free(GoBuilder *builder)
{
    go_builder_rest(builder);
    go_scanner_free(builder->scanner);
    g_hash_table_unref(builder->results);
    g_free(builder);
}

/* Named after all that the build depends on, so that entries which differ in nothing else share it. */
char *go_builder_binary(const GoBuilder *builder, const BenchmarkSpec *spec)
{
    g_autofree char *env = g_strjoinv("\n", spec->env);
    g_autofree char *inputs =
        g_strjoin("\n", spec->cwd, env, spec->setup ? spec->setup : "", spec->go.tags, NULL);
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, inputs, -1);
    /* Other campaigns' reports name it, as what kept the machine busy. */
    return g_strdup_printf("%s/go-bench-%.16s.test", builder->scratch, digest);
}

bool go_builder_same_binaries(const GoBuilder *builder, const BenchmarkSpec *a, const BenchmarkSpec *b)
{
    g_autofree char *path_a = go_builder_binary(builder, a), *path_b = go_builder_binary(builder, b);
    g_autoptr(GMappedFile) file_a = g_mapped_file_new(path_a, FALSE, NULL);
    g_autoptr(GMappedFile) file_b = g_mapped_file_new(path_b, FALSE, NULL);
    if (!file_a || !file_b)
        return false;
    g_autoptr(GBytes) bytes_a = g_mapped_file_get_bytes(file_a);
    g_autoptr(GBytes) bytes_b = g_mapped_file_get_bytes(file_b);
    return g_bytes_equal(bytes_a, bytes_b);
}

/* Takes `result`, which is NULL where the runner itself has failed. */
static void finish(GoBuilder *builder, LaunchResult *result, const char *cause)
{
    if (!result) {
        result = g_new(LaunchResult, 1);
        *result = (LaunchResult){.outcome = LAUNCH_NOT_STARTED, .cause = g_strdup(cause)};
    }
    g_hash_table_insert(builder->results, g_steal_pointer(&builder->binary), result);
    g_clear_pointer(&builder->runner, connection_free);
}

/* A folder for GOPATH in which the package lies at its import path: the tree that it is in, such as Debian's
 * /usr/share/gocode, or else a new one at `spare`, with a link to the project. */
static char *provide_tree(const BenchmarkSpec *spec, const char *spare, GError **error)
{
    g_autofree char *folder = g_strdup(spec->cwd), *path = g_strdup(spec->go.package);
    while (go_path_go_up(folder, path))
        continue;
    if (!*path && g_str_has_suffix(folder, "/src"))
        return g_path_get_dirname(folder);
    g_autofree char *link = g_build_filename(spare, "src", path, NULL), *parent = g_path_get_dirname(link);
    if (g_mkdir_with_parents(parent, 0700) == 0 && (symlink(folder, link) == 0 || errno == EEXIST))
        return g_strdup(spare);
    error_set(error, ERROR_FAILED, "%s: %s", link, g_strerror(errno));
    return NULL;
}

/* Without go.mod, a project finds its own packages only through GOPATH. Sets that and PWD in `env`. */
static bool enter_go_path(const BenchmarkSpec *spec, const char *binary, char ***env, GError **error)
{
    g_autofree char *spare = g_strconcat(binary, ".gopath", NULL);
    g_autoptr(Toolchain) toolchain = toolchain_find(error);
    g_autofree char *tree = toolchain ? provide_tree(spec, spare, error) : NULL;
    if (!tree)
        return false;
    const char *usual = g_environ_getenv(*env, "GOPATH");
    g_autofree char *trees =
        g_strjoin(":", tree, usual ? usual : g_environ_getenv(toolchain->environment, "GOPATH"), NULL);
    g_autofree char *folder = g_build_filename(tree, "src", spec->go.package, NULL);
    *env = g_environ_setenv(g_environ_setenv(*env, "GOPATH", trees, TRUE), "PWD", folder, TRUE);
    return true;
}

static bool start_build(GoBuilder *builder, const BenchmarkSpec *spec, GError **error)
{
    g_auto(GStrv) env = g_strdupv(spec->env);
    g_autofree char *module = go_module_root(spec->cwd);
    const bool in_go_path = !module && go_path_has_host(spec->go.package);
    if (in_go_path && !enter_go_path(spec, builder->binary, &env, error))
        return false;
    g_autofree char *tags = spec->go.tags ? g_strconcat("-tags=", spec->go.tags, NULL) : NULL;
    /* Without their folders' names in them, revisions that do not differ give the same binary. */
    const char *settings =
        g_environ_getenv(env, "GOFLAGS") ? g_environ_getenv(env, "GOFLAGS") : g_getenv("GOFLAGS");
    const bool trims = parameters_get(&spec->parameters, REVISION_PARAMETER) && cache_contains(spec->cwd) &&
                       !(settings && strstr(settings, "-trimpath"));
    const Launch launch = {.argv = (const char *[]){"go", "test", "-c", "-vet=off", "-o", builder->binary,
                                                    trims ? "-trimpath" : tags, trims ? tags : NULL, NULL},
                           .env = (const char *const *)env,
                           .cwd = in_go_path ? g_environ_getenv(env, "PWD") : spec->cwd,
                           .output = OUTPUT_PIPE};
    builder->runner = connection_open_here(error);
    if (builder->runner)
        connection_launch(builder->runner, &launch);
    return builder->runner != NULL;
}

const LaunchResult *go_builder_want(GoBuilder *builder, const BenchmarkSpec *spec)
{
    g_autofree char *binary = go_builder_binary(builder, spec);
    if (!builder->binary && !g_hash_table_contains(builder->results, binary)) {
        g_autoptr(GError) cause = NULL;
        builder->binary = g_strdup(binary);
        if (!start_build(builder, spec, &cause))
            finish(builder, NULL, cause->message);
    }
    return g_hash_table_lookup(builder->results, binary);
}

int go_builder_fd(const GoBuilder *builder)
{
    return connection_fd(builder->runner);
}

void go_builder_receive(GoBuilder *builder)
{
    LaunchResult *result = connection_pump(builder->runner);
    if (result || connection_is_closing(builder->runner))
        finish(builder, result, connection_status(builder->runner)->fault);
}

char *go_build_now(const BenchmarkSpec *spec, const char *folder)
{
    g_autofree char *module = go_module_root(spec->cwd);
    if (!module)
        return NULL;
    GoBuilder *builder = go_builder_new(folder);
    const LaunchResult *build;
    while (!(build = go_builder_want(builder, spec))) {
        poll(&(struct pollfd){.fd = go_builder_fd(builder), .events = POLLIN}, 1, -1);
        go_builder_receive(builder);
    }
    char *binary = launch_outcome(build, NULL) == RUN_GOOD ? go_builder_binary(builder, spec) : NULL;
    go_builder_free(builder);
    return binary;
}

static void add_distinct(GPtrArray *texts, const char *text)
{
    if (!g_ptr_array_find_with_equal_func(texts, text, g_str_equal, NULL))
        g_ptr_array_add(texts, g_utf8_make_valid(text, -1));
}

static char *join_distinct(GPtrArray *texts)
{
    g_ptr_array_add(texts, NULL);
    return texts->len > 1 ? g_strjoinv(", ", (char **)texts->pdata) : NULL;
}

static void keep_line(const char *line, void *kept)
{
    g_string_assign(kept, line);
}

/* Without `cpu`, Go takes the variable GOMAXPROCS, or else the CPUs that it may run on. */
static void add_procs(GPtrArray *counts, const Toolchain *toolchain, double cpus)
{
    const char *variable = g_environ_getenv(toolchain->environment, "GOMAXPROCS");
    guint64 set;
    if (variable && g_ascii_string_to_unsigned(variable, 10, 1, G_MAXINT, &set, NULL))
        cpus = (double)set;
    g_autofree char *count = g_strdup_printf("%.0f", cpus);
    if (cpus >= 1)
        add_distinct(counts, count);
}

static void add_toolchain(GPtrArray *versions, GPtrArray *platforms, const Toolchain *toolchain,
                          const char *folder)
{
    g_autoptr(GString) line = g_string_new(NULL);
    const ToolchainCommand command = {.arguments = (const char *[]){"version", NULL},
                                      .folder = folder,
                                      .read_line = keep_line,
                                      .data = line};
    toolchain_run(toolchain, &command, NULL, NULL);       /* the build will say what is wrong */
    g_auto(GStrv) words = g_strsplit(line->str, " ", -1); /* go version go1.19.8 linux/amd64 */
    const guint count = g_strv_length(words);
    if (count < 4)
        return;
    add_distinct(versions, words[2]);
    const char *other = g_environ_getenv(toolchain->environment, "GOARCH");
    g_autofree char *platform =
        other && *other ? g_strconcat("linux/", other, NULL) : g_strdup(words[count - 1]);
    add_distinct(platforms, platform);
}

char *go_builder_record(const CampaignSpec *spec, MachineRecord machine, const char *counter_scope)
{
    g_autoptr(GPtrArray) versions = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) platforms = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) counts = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) asked = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < spec->benchmarks->len; i++) {
        const BenchmarkSpec *package = spec->benchmarks->pdata[i];
        if (!package->go.package)
            continue;
        g_autofree char *module = go_module_root(package->cwd), *env = g_strjoinv("\n", package->env);
        g_autoptr(Toolchain) toolchain =
            g_hash_table_add(asked, g_strjoin("\n", env, module, NULL)) ? toolchain_as_set_up(NULL) : NULL;
        if (!toolchain)
            continue;
        toolchain_add_variables(toolchain, package->env);
        add_toolchain(versions, platforms, toolchain, package->cwd);
        add_procs(counts, toolchain, spec->cpus->len ? spec->cpus->len : machine.cpus);
    }
    g_autofree char *version = join_distinct(versions), *platform = join_distinct(platforms),
                    *procs = join_distinct(counts);
    machine.go_version = version;
    machine.go_platform = platform;
    machine.go_procs = procs;
    return machine_record_to_json(&machine, counter_scope);
}
