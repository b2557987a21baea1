#include "golang/parse.h"

#include "base/error.h"
#include "golang/graph.h"
#include "golang/helper.h"

enum { MISSING_NAMED = 3 };

typedef struct {
    Scan *scan;
    Progress *progress;
    GStrvBuilder *warnings;
    GPtrArray *missing; /* import paths */
    bool no_go_files, garbled;
} Reading;

static void G_GNUC_PRINTF(2, 3) warn(Reading *reading, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *warning = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_strv_builder_add(reading->warnings, warning);
}

static void read_problem(Reading *reading, json_object *problem)
{
    const char *kind = json_object_get_string(json_object_object_get(problem, "kind"));
    const char *place = json_object_get_string(json_object_object_get(problem, "place"));
    const char *detail = json_object_get_string(json_object_object_get(problem, "detail"));
    if (g_str_equal(kind, "empty"))
        reading->no_go_files = true;
    else if (g_str_equal(kind, "missing"))
        g_ptr_array_add(reading->missing, g_strdup(place));
    else if (g_str_equal(kind, "syntax"))
        warn(reading, _("%s: %s; this file does not parse, and is left out"), place, detail);
    else if (g_str_equal(kind, "unreadable"))
        warn(reading, _("%s: %s; it cannot be read, and is left out"), place, detail);
    else
        warn(reading, _("%s: Go's type checker gave up (%s), so some calls are not followed; try a newer Go"),
             place, detail);
}

/* data/goscan/main.go describes the records. */
static void read_record(const char *line, void *data)
{
    Reading *reading = data;
    json_object *record = json_tokener_parse(line), *value;
    if (json_object_object_get_ex(record, "node", &value))
        graph_add_node(reading->scan->graph, value);
    else if (!reading->scan->project && json_object_object_get_ex(record, "project", &value))
        reading->scan->project = g_strdup(json_object_get_string(value));
    else if (json_object_object_get_ex(record, "problem", &value))
        read_problem(reading, value);
    else if (json_object_object_get_ex(record, "packages", &value))
        progress_expect(reading->progress, (size_t)json_object_get_int(value));
    else if (json_object_object_get_ex(record, "checked", &value))
        progress_advance(reading->progress, (size_t)json_object_get_int(value));
    else
        reading->garbled = true;
    json_object_put(record);
}

static void warn_of_missing_packages(Reading *reading)
{
    const guint count = reading->missing->len;
    if (count == 0)
        return;
    g_autoptr(GString) names = g_string_new(reading->missing->pdata[0]);
    for (size_t i = 1; i < MIN(count, MISSING_NAMED); i++)
        g_string_append_printf(names, ", %s", (const char *)reading->missing->pdata[i]);
    if (count > MISSING_NAMED)
        g_string_append(names, ", …");
    warn(
        reading,
        ngettext("%u imported package is not on this machine (%s), so calls through it are not followed; "
                 "\"go mod download\" fetches a module's dependencies",
                 "%u imported packages are not on this machine (%s), so calls through them are not followed; "
                 "\"go mod download\" fetches a module's dependencies",
                 count),
        count, names->str);
}

bool parse_project(Scan *scan, const char *tags, Progress *progress, GError **error)
{
    g_autoptr(Toolchain) toolchain = toolchain_find(error);
    g_autofree char *helper = toolchain ? helper_provide(toolchain, progress, error) : NULL;
    if (!helper)
        return false;
    scan->go_version = g_strdup(toolchain->version);
    scan->graph = graph_new();

    g_autoptr(GStrvBuilder) warnings = g_strv_builder_new();
    g_autoptr(GPtrArray) missing = g_ptr_array_new_with_free_func(g_free);
    Reading reading = {.scan = scan, .progress = progress, .warnings = warnings, .missing = missing};
    const ToolchainCommand command = {.program = helper,
                                      .arguments = (const char *[]){scan->folder, tags ? tags : "", NULL},
                                      .read_line = read_record,
                                      .data = &reading};
    if (!toolchain_run(toolchain, &command, progress, error)) {
        if (!progress_cancelled(progress, NULL))
            g_prefix_error(error, _("the Go parser %s failed; remove it to have it built again: "), helper);
        return false;
    }
    if (reading.garbled || !graph_is_whole(scan->graph))
        return error_set(error, ERROR_FAILED,
                         _("the Go parser %s is damaged; remove it to have it built again"), helper);
    if (reading.no_go_files)
        return error_set(error, ERROR_INPUT,
                         _("%s: there are no Go files in or below this folder; name a Go project's folder"),
                         scan->folder);
    if (!scan->project)
        scan->project = g_strdup(scan->folder);
    warn_of_missing_packages(&reading);
    scan->warnings = g_strv_builder_end(warnings);
    return true;
}
