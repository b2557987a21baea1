#include "formats/go_results.h"

#include "base/error.h"
#include "formats/format.h"
#include "formats/go_output.h"
#include "formats/json_file.h"

#include <math.h>

/* With -json, the events of several packages may mix, and a line may be split between events. */
typedef struct {
    GoOutput output;
    GString *unfinished_line;
} Stream;

struct GoResults {
    Store *store;
    GoRunSink sink;
    void *data;
    GHashTable *streams; /* by the events' package; "" for plain text */
    GHashTable *parents; /* the names that have sub-benchmarks */
    GString *just_failed;
    GArray *readings;
};

bool go_results_recognise(const char *head)
{
    return g_regex_match_simple(
        "^(goos: \\w+\\s*$|\\{.*\"Action\": ?\"|Benchmark\\S*\\s+\\d+\\s+[-0-9.e+]+ \\S+)", head,
        G_REGEX_MULTILINE, 0);
}

static void free_stream(void *data)
{
    Stream *stream = data;
    go_output_clear(&stream->output);
    g_string_free(stream->unfinished_line, TRUE);
    g_free(stream);
}

GoResults *go_results_new(Store *store, GoRunSink sink, void *data)
{
    const GoResults results = {.store = store,
                               .sink = sink,
                               .data = data,
                               .streams = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_stream),
                               .parents = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                               .just_failed = g_string_new(NULL),
                               .readings = g_array_new(FALSE, FALSE, sizeof(Reading))};
    return g_memdup2(&results, sizeof results);
}

void go_results_free(GoResults *results)
{
    g_hash_table_unref(results->streams);
    g_hash_table_unref(results->parents);
    g_string_free(results->just_failed, TRUE);
    g_array_unref(results->readings);
    g_free(results);
}

static Stream *find_stream(GoResults *results, const char *package)
{
    Stream *stream = g_hash_table_lookup(results->streams, package);
    if (stream)
        return stream;
    stream = g_new(Stream, 1);
    go_output_init(&stream->output);
    g_string_assign(stream->output.package, package);
    stream->unfinished_line = g_string_new(NULL);
    g_hash_table_insert(results->streams, g_strdup(package), stream);
    return stream;
}

static void note_parents(GoResults *results, const char *name, size_t package_length)
{
    enum { MAX_LEVELS = 32 }; /* each takes a copy of the name */
    const char *slash = name + package_length;
    for (int level = 0; level < MAX_LEVELS && (slash = strchr(slash + 1, '/')); level++)
        g_hash_table_add(results->parents, g_strndup(name, (size_t)(slash - name)));
}

/* Go reports a failure again, and once more for each benchmark above the one that failed. */
static bool is_echo(const GoResults *results, const GoOutput *output, const char *name)
{
    return !output->announced &&
           (g_hash_table_contains(results->parents, name) || g_str_equal(results->just_failed->str, name));
}

static bool read_printed_line(GoResults *results, GoOutput *output, const char *text, GError **error)
{
    const GoLine kind = go_output_read(output, text);
    if (kind == GO_LINE_OTHER)
        return true;
    g_autofree char *name =
        g_strconcat(output->package->str, output->package->len ? "." : "", output->name->str, NULL);
    if (kind == GO_LINE_FAILURE && is_echo(results, output, name))
        return true;
    note_parents(results, name, output->package->len);
    g_string_assign(results->just_failed, kind == GO_LINE_FAILURE ? name : "");
    if (kind == GO_LINE_FAILURE)
        return results->sink(name, &(Run){.round = RUN_NO_ROUND, .outcome = RUN_REPORTED, .time_s = NAN},
                             results->data, error);

    g_array_set_size(results->readings, 0);
    if (!go_output_readings(output, results->store, results->readings, error))
        return false;
    const Run run = {.round = RUN_NO_ROUND,
                     .time_s = output->time_s >= 0 && isfinite(output->time_s) ? output->time_s : NAN,
                     .readings = (const void *)results->readings->data,
                     .reading_count = results->readings->len};
    return results->sink(name, &run, results->data, error);
}

static bool read_event(GoResults *results, const json_object *event, GError **error)
{
    Stream *stream = find_stream(results, json_text(json_field(event, "Package")));
    const size_t searched = stream->unfinished_line->len;
    GString *pending = g_string_append(stream->unfinished_line, json_text(json_field(event, "Output")));
    char *line = pending->str;
    for (char *end = line + searched; (end = strchr(end, '\n')); line = end) {
        *end++ = '\0';
        if (!read_printed_line(results, &stream->output, line, error))
            return false;
    }
    if (line > pending->str)
        g_string_erase(pending, 0, line - pending->str);
    return true;
}

bool go_results_read(const char *text, G_GNUC_UNUSED size_t line, void *data, GError **error)
{
    GoResults *results = data;
    g_autoptr(json_object) event = *text == '{' ? json_line_read(text) : NULL;
    if (json_field(event, "Action"))
        return read_event(results, event, error);
    return read_printed_line(results, &find_stream(results, "")->output, text, error);
}

static bool import_run(const char *benchmark, const Run *run, void *importer, GError **error)
{
    return importer_add_run(importer, &(RunOrigin){"", "", benchmark}, 0, run, error);
}

static bool read_runs(Importer *importer, GError **error)
{
    g_autoptr(GoResults) results = go_results_new(importer->store, import_run, importer);
    return input_each_line(importer->input, go_results_read, results, error);
}

static bool recognise(InputFile *input)
{
    return go_results_recognise(input->head);
}

const Format format_go = {.name = "go",
                          .description = N_("the output of go test -bench, with or without -json"),
                          .recognise = recognise,
                          .read = read_runs};
