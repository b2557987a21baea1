/* Go's benchmark data format (go.dev/design/14313-benchmark-format), which benchstat reads. */
#include "base/text.h"
#include "base/units.h"
#include "formats/go_output.h"
#include "formats/json_file.h"
#include "formats/naming.h"
#include "formats/run_source.h"

#include <math.h>

typedef struct {
    const RunSource *source;
    FILE *stream;
    GPtrArray *units;  /* one for each metric */
    GHashTable *taken; /* the names so far, with their packages */
    GRegex *go_name;
    StoreId benchmark; /* of the last line, whose package and name these are */
    char *package, *name;
    const char *procs; /* GOMAXPROCS of the Go benchmarks that have no `cpu`, or NULL */
    size_t iterations; /* the position of that metric, if there is one */
} GoWriter;

/* One field of a line. As in Go's own names, a space becomes "_" and a control character is spelled out. */
static char *as_field(const char *text)
{
    g_autofree char *safe = text_safe(text);
    GString *field = g_string_new(NULL);
    for (const char *at = safe; *at; at = g_utf8_next_char(at))
        g_string_append_unichar(field, g_unichar_isspace(g_utf8_get_char(at)) ? '_' : g_utf8_get_char(at));
    return g_string_free(field, FALSE);
}

/* A metric has no name there but its unit: "B/op" stays, and max_rss, which is of a whole process and not of
 * an operation, becomes "max_rss-B". */
static char *unit_of(const MetricColumn *metric)
{
    const char *name = metric->name, *unit = g_str_equal(metric->unit, UNIT_SECONDS) ? "sec" : metric->unit;
    const bool from_go = g_str_equal(name, unit) || g_str_equal(name, "B/op");
    g_autofree char *text = from_go || !*unit ? g_strdup(name) : g_strconcat(name, "-", unit, NULL);
    return as_field(g_str_equal(text, "ns/op") ? "reported-ns/op" : text);
}

static void append_key(GString *name, const char *key, const char *value)
{
    g_autofree char *field = as_field(value);
    g_string_append_printf(name, "/%s=%s", key, g_strdelimit(field, "/", '_'));
}

/* A Go benchmark keeps its package and name, and any other is a sub-benchmark of BenchmarkRun. Campaigns,
 * systems and parameters are keys in the name, so that no reader pools them. */
static void begin_benchmark(GoWriter *writer, const RunPlace *place)
{
    g_auto(Parameters) label = {0};
    g_autofree char *bare = place->benchmark->kind == SERIES_GO
                                ? parameters_take_from_name(&label, place->benchmark->name)
                                : g_strdup(place->benchmark->name);
    g_autofree char *field = as_field(bare);
    g_autofree char *wrapped = g_strconcat("BenchmarkRun/", field, NULL);
    const bool from_go = g_regex_match(writer->go_name, field, 0, NULL);
    g_auto(GStrv) parts = g_regex_split(writer->go_name, from_go ? field : wrapped, 0);
    const char *package = parts[1], *cpu = parameters_get(&place->benchmark->parameters, "cpu");
    g_autoptr(GString) name = g_string_new(parts[2]);
    /* Only in what Go has printed is a number at the end GOMAXPROCS. */
    const bool is_numbered = !place->benchmark->command;
    g_string_append(name, is_numbered ? "" : parts[3]);
    const bool has_cpus = cpu && from_go && !is_numbered && !strstr(name->str, "/cpu=") &&
                          g_ascii_string_to_unsigned(cpu, 10, 1, G_MAXINT, NULL, NULL);
    const char *procs = has_cpus                                              ? cpu
                        : place->benchmark->kind == SERIES_GO && !is_numbered ? writer->procs
                                                                              : NULL;
    g_autofree char *cpus = procs && !g_str_equal(procs, "1") ? g_strconcat("-", procs, NULL)
                                                              : g_strdup(is_numbered ? parts[3] : "");
    for (size_t i = 0; i < label.count; i++)
        if (!has_cpus || !g_str_equal(label.items[i].name, "cpu"))
            append_key(name, label.items[i].name, label.items[i].value);
    if (writer->source->campaigns->len > 1)
        append_key(name, "campaign", place->campaign->name);
    if (writer->source->spans_systems)
        append_key(name, "system", place->benchmark->system);
    const size_t length = name->len;
    for (unsigned number = 1;
         !g_hash_table_add(writer->taken, g_strjoin(" ", package, name->str, cpus, NULL)); number++)
        g_string_append_printf(g_string_truncate(name, length), "#%02u", number);

    if (!g_str_equal(package, writer->package))
        fprintf(writer->stream, "pkg: %s\n", package);
    g_free(writer->package);
    g_free(writer->name);
    writer->package = g_strdup(package);
    writer->name = g_strconcat(name->str, cpus, NULL);
    writer->benchmark = place->benchmark->id;
}

static void write_line(const RunPlace *place, const Run *run, void *data)
{
    GoWriter *writer = data;
    if (run->outcome != RUN_GOOD || (isnan(run->time_s) && run->reading_count == 0))
        return;
    if (place->benchmark->id != writer->benchmark)
        begin_benchmark(writer, place);
    double iterations = 1;
    for (size_t i = 0; i < run->reading_count; i++)
        if (run_source_position(writer->source, &run->readings[i]) == writer->iterations)
            iterations = fmax(run->readings[i].value, 1);
    fprintf(writer->stream, "%s\t%.0f", writer->name, iterations);
    if (isfinite(run->time_s))
        fprintf(writer->stream, "\t%.15g ns/op", run->time_s * 1e9);
    for (size_t i = 0; i < run->reading_count; i++)
        if (run_source_position(writer->source, &run->readings[i]) != writer->iterations)
            fprintf(
                writer->stream, "\t%.15g %s", run->readings[i].value,
                (const char *)writer->units->pdata[run_source_position(writer->source, &run->readings[i])]);
    fputc('\n', writer->stream);
}

/* What `go test` prints of the machine, without which benchstat would not put the two side by side. Several
 * campaigns or systems get none, as that would part them into tables of their own. */
static bool write_machine(const RunSource *source, FILE *stream, char **procs, GError **error)
{
    if (source->campaigns->len != 1 || source->spans_systems)
        return true;
    g_autoptr(GPtrArray) machines =
        store_machines(source->store, ((const Campaign *)source->campaigns->pdata[0])->id, error);
    if (!machines || machines->len == 0)
        return machines != NULL;
    g_autoptr(json_object) record = json_tokener_parse(((const StoredMachine *)machines->pdata[0])->record);
    g_autofree char *platform = as_field(json_text(json_field(record, "go_platform")));
    g_autofree char *cpu = text_safe(json_text(json_field(record, "cpu_model")));
    g_auto(GStrv) parts = g_strsplit(platform, "/", -1);
    if (g_strv_length(parts) != 2)
        return true;
    fprintf(stream, "goos: %s\ngoarch: %s\n", parts[0], parts[1]);
    if (*cpu && (g_str_equal(parts[1], "amd64") || g_str_equal(parts[1], "386")))
        fprintf(stream, "cpu: %s\n", cpu);
    const char *count = json_text(json_field(record, "go_procs"));
    if (g_ascii_string_to_unsigned(count, 10, 1, G_MAXINT, NULL, NULL))
        *procs = g_strdup(count);
    return true;
}

bool go_write_runs(const RunSource *source, FILE *stream, GError **error)
{
    g_autofree char *procs = NULL;
    if (!write_machine(source, stream, &procs, error))
        return false;
    g_autoptr(GPtrArray) units = g_ptr_array_new_with_free_func(g_free);
    size_t iterations = G_MAXSIZE;
    for (guint i = 0; i < source->metrics->len; i++) {
        const MetricColumn *metric = &g_array_index(source->metrics, MetricColumn, i);
        g_ptr_array_add(units, unit_of(metric));
        if (g_str_equal(metric->name, METRIC_ITERATIONS))
            iterations = i;
        if (metric->better == BETTER_HIGHER ||
            (metric->better == BETTER_LOWER && naming_direction(units->pdata[i], "") != BETTER_LOWER))
            fprintf(stream, "Unit %s better=%s\n", (const char *)units->pdata[i],
                    direction_names[metric->better]);
    }
    g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GRegex) go_name =
        g_regex_new("^(?|([-\\w./~]+?)\\.|())(Benchmark(?!\\p{Ll}).*?)((?:-[0-9]+)?)$", 0, 0, NULL);
    GoWriter writer = {source,         stream,
                       units,          taken,
                       go_name,        .package = g_strdup(""),
                       .procs = procs, .iterations = iterations};
    const bool written = run_source_each(source, write_line, &writer, error);
    g_free(writer.package);
    g_free(writer.name);
    return written;
}
