#include "golang/parser.h"

#include "base/error.h"
#include "base/paths.h"
#include "base/strv.h"
#include "base/text.h"
#include "golang/graph.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <string.h>
#include <sys/statvfs.h>

enum { HASH_DIGITS = 24, MISSING_NAMED = 3 };

/* Adds every file of the folder to the checksum, in the order of their names. */
static bool hash_source(GChecksum *checksum, const char *source, GError **error)
{
    g_autoptr(GDir) folder = g_dir_open(source, 0, error);
    if (!folder)
        return false;
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    for (const char *name; (name = g_dir_read_name(folder));)
        g_ptr_array_add(paths, g_build_filename(source, name, NULL));
    text_sort(paths);
    for (size_t i = 0; i < paths->len; i++) {
        g_autofree char *text = NULL;
        if (!g_file_get_contents(paths->pdata[i], &text, NULL, error))
            return false;
        g_checksum_update(checksum, (const guchar *)text, -1);
    }
    return true;
}

/* The machine's kind is in the name because a home folder may be shared by several. */
static char *cached_path(const Toolchain *toolchain, const char *source, GError **error)
{
    g_autofree char *identity = g_strjoin("\n", toolchain->version, toolchain->root, toolchain->host_system,
                                          toolchain->host_architecture, NULL);
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    g_checksum_update(checksum, (const guchar *)identity, -1);
    g_autoptr(GError) cause = NULL;
    if (!hash_source(checksum, source, &cause)) {
        error_set(error, ERROR_FAILED, _("cannot read the Go parser's source (%s); install varscope again"),
                  cause->message);
        return NULL;
    }
    g_autofree char *name = g_strdup_printf("goscan-%.*s", HASH_DIGITS, g_checksum_get_string(checksum));
    return g_build_filename(g_get_user_cache_dir(), "varscope", name, NULL);
}

static bool compile(const Toolchain *toolchain, const char *source, const char *output, Progress *progress,
                    GError **error)
{
    /* Whatever the user has set for their own project, such as another platform, must not apply here. */
    const char *const settings[] = {"GOOS",        toolchain->host_system,
                                    "GOARCH",      toolchain->host_architecture,
                                    "GOFLAGS",     "-buildvcs=false",
                                    "GO111MODULE", "on",
                                    "GOWORK",      "off",
                                    "CGO_ENABLED", "0",
                                    NULL};
    const ToolchainCommand command = {.arguments = (const char *[]){"build", "-o", output, ".", NULL},
                                      .folder = source,
                                      .settings = settings};
    if (toolchain_run(toolchain, &command, progress, error))
        return true;
    if (!progress_cancelled(progress, NULL))
        g_prefix_error(error, _("%s cannot build the Go parser: "), toolchain->version);
    return false;
}

static bool cache_error(const char *cache, GError **error)
{
    return error_set(error, ERROR_FAILED,
                     _("cannot write in %s: %s; set XDG_CACHE_HOME to a folder that you can write in"), cache,
                     g_strerror(errno));
}

/* Builds in a private folder and renames, so that nobody sees half a program. Scans that race each build the
 * same one, and it does not matter whose stays; a lock would be less safe, as caches are often on NFS. */
static bool build(const Toolchain *toolchain, const char *source, const char *path, Progress *progress,
                  GError **error)
{
    g_autofree char *cache = g_path_get_dirname(path);
    g_autofree char *folder = g_build_filename(cache, "building-XXXXXX", NULL);
    if (g_mkdir_with_parents(cache, 0700) != 0 || !g_mkdtemp(folder))
        return cache_error(cache, error);
    struct statvfs mount;
    if (statvfs(folder, &mount) == 0 && (mount.f_flag & ST_NOEXEC)) {
        g_rmdir(folder);
        return error_set(error, ERROR_FAILED,
                         _("%s lies on a file system that forbids programs (noexec); set XDG_CACHE_HOME to "
                           "another folder"),
                         cache);
    }
    g_autofree char *output = g_build_filename(folder, "goscan", NULL);
    const bool built = compile(toolchain, source, output, progress, error) &&
                       (g_rename(output, path) == 0 || cache_error(cache, error));
    g_unlink(output);
    g_rmdir(folder);
    return built;
}

char *go_parser_provide(const Toolchain *toolchain, Progress *progress, GError **error)
{
    g_autofree char *source = paths_data("goscan");
    g_autofree char *cached = cached_path(toolchain, source, error);
    if (!cached)
        return NULL;
    g_autofree char *path = g_canonicalize_filename(cached, NULL); /* go runs in another folder */
    if (!g_file_test(path, G_FILE_TEST_IS_EXECUTABLE) && !build(toolchain, source, path, progress, error))
        return NULL;
    return g_steal_pointer(&path);
}

typedef struct {
    Scan *scan;
    Progress *progress;
    GPtrArray *warnings;
    GPtrArray *missing; /* import paths */
    bool no_go_files, garbled;
} ParserOutput;

static void G_GNUC_PRINTF(2, 3) warn(ParserOutput *output, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *warning = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    strv_add(output->warnings, warning, NULL);
}

static void read_warning(ParserOutput *output, json_object *warning)
{
    const char *kind = json_object_get_string(json_object_object_get(warning, "kind"));
    const char *place = json_object_get_string(json_object_object_get(warning, "place"));
    const char *detail = json_object_get_string(json_object_object_get(warning, "detail"));
    if (g_str_equal(kind, "empty"))
        output->no_go_files = true;
    else if (g_str_equal(kind, "missing"))
        g_ptr_array_add(output->missing, g_strdup(place));
    else if (g_str_equal(kind, "syntax"))
        warn(output, _("%s: %s; this file does not parse, and is left out"), place, detail);
    else if (g_str_equal(kind, "unreadable"))
        warn(output, _("%s: %s; it cannot be read, and is left out"), place, detail);
    else
        warn(output, _("%s: Go's type checker gave up (%s), so some calls are not followed; try a newer Go"),
             place, detail);
}

/* data/goscan/main.go describes the records. */
static void read_record(const char *line, void *data)
{
    ParserOutput *output = data;
    json_object *record = json_tokener_parse(line), *value;
    if (json_object_object_get_ex(record, "node", &value))
        graph_add_node(output->scan->graph, value);
    else if (!output->scan->project && json_object_object_get_ex(record, "project", &value))
        output->scan->project = g_strdup(json_object_get_string(value));
    else if (json_object_object_get_ex(record, "warning", &value))
        read_warning(output, value);
    else if (json_object_object_get_ex(record, "packages", &value))
        progress_expect(output->progress, (size_t)json_object_get_int(value));
    else if (json_object_object_get_ex(record, "checked", &value))
        progress_advance(output->progress, (size_t)json_object_get_int(value));
    else
        output->garbled = true;
    json_object_put(record);
}

static void warn_of_missing_packages(ParserOutput *output)
{
    const guint count = output->missing->len;
    if (count == 0)
        return;
    g_autoptr(GString) names = g_string_new(output->missing->pdata[0]);
    for (size_t i = 1; i < MIN(count, MISSING_NAMED); i++)
        g_string_append_printf(names, ", %s", (const char *)output->missing->pdata[i]);
    if (count > MISSING_NAMED)
        g_string_append(names, ", …");
    warn(
        output,
        ngettext("%u imported package is not on this machine (%s), so calls through it are not followed; "
                 "\"go mod download\" fetches a module's dependencies",
                 "%u imported packages are not on this machine (%s), so calls through them are not followed; "
                 "\"go mod download\" fetches a module's dependencies",
                 count),
        count, names->str);
}

bool go_parser_run(Scan *scan, const char *tags, Progress *progress, GError **error)
{
    g_autoptr(Toolchain) toolchain = toolchain_find(error);
    g_autofree char *parser = toolchain ? go_parser_provide(toolchain, progress, error) : NULL;
    if (!parser)
        return false;
    scan->go_version = g_strdup(toolchain->version);
    scan->graph = graph_new();

    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) missing = g_ptr_array_new_with_free_func(g_free);
    ParserOutput output = {.scan = scan, .progress = progress, .warnings = warnings, .missing = missing};
    const ToolchainCommand command = {.program = parser,
                                      .arguments = (const char *[]){scan->folder, tags ? tags : "", NULL},
                                      .read_line = read_record,
                                      .data = &output};
    if (!toolchain_run(toolchain, &command, progress, error)) {
        if (!progress_cancelled(progress, NULL))
            g_prefix_error(error, _("the Go parser %s failed; remove it to have it built again: "), parser);
        return false;
    }
    if (output.garbled || !graph_is_whole(scan->graph))
        return error_set(error, ERROR_FAILED,
                         _("the Go parser %s is damaged; remove it to have it built again"), parser);
    if (output.no_go_files)
        return error_set(error, ERROR_INPUT,
                         _("%s: there are no Go files in or below this folder; name a Go project's folder"),
                         scan->folder);
    if (!scan->project)
        scan->project = g_strdup(scan->folder);
    warn_of_missing_packages(&output);
    scan->warnings = strv_from_array(warnings);
    return true;
}
