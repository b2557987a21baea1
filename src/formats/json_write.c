/* varscope's own JSON, written a run at a time. */
#include "base/number.h"
#include "formats/json_file.h"
#include "formats/run_source.h"
#include "store/lockstep.h"
#include "store/samples.h"
#include "store/withhold.h"

#include <math.h>

typedef struct {
    const RunSource *source;
    FILE *stream;
    GPtrArray *keys;      /* quoted, one for each metric */
    GHashTable *machines; /* each one's place in its campaign, from 1, by its id */
    GString *origin;      /* how each run of the present benchmark starts */
    StoreId origin_of;
    bool counted; /* it is writing the counted runs, and not the others */
    size_t runs;
    const Campaign *campaign; /* whose lockstep rounds it is writing */
    const Series *series;     /* whose samples */
} JsonWriter;

static char *quote(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autoptr(json_object) string = json_object_new_string(valid);
    return g_strdup(json_object_to_json_string_ext(string, JSON_C_TO_STRING_NOSLASHESCAPE));
}

/* `before` ends with the key and its colon. NULL text is left out. */
static void write_text(FILE *stream, const char *before, const char *text)
{
    g_autofree char *quoted = text ? quote(text) : NULL;
    if (quoted)
        fprintf(stream, "%s%s", before, quoted);
}

static void write_integer(FILE *stream, const char *key, gint64 value, gint64 unknown)
{
    if (value != unknown)
        fprintf(stream, ", \"%s\": %" G_GINT64_FORMAT, key, value);
}

static void write_notices(FILE *stream, const GPtrArray *notices, StoreId benchmark)
{
    size_t count = 0;
    for (guint i = 0; i < notices->len; i++) {
        const Notice *notice = notices->pdata[i];
        if (notice->benchmark != benchmark)
            continue;
        write_text(stream, count++ ? ", {\"topic\": " : ", \"notices\": [{\"topic\": ", notice->topic);
        write_text(stream, ", \"text\": ", notice->text);
        fputc('}', stream);
    }
    fputs(count ? "]" : "", stream);
}

static void write_benchmarks(FILE *stream, const GPtrArray *benchmarks, const GPtrArray *notices)
{
    fputs(",\n   \"benchmarks\": [", stream);
    for (guint i = 0; i < benchmarks->len; i++) {
        const Series *benchmark = benchmarks->pdata[i];
        write_text(stream, i ? ",\n    {\"name\": " : "\n    {\"name\": ", benchmark->name);
        write_text(stream, ", \"system\": ", benchmark->system);
        write_text(stream, ", \"kind\": ", series_kind_names[benchmark->kind]);
        if (!g_str_equal(benchmark->base_name, benchmark->name))
            write_text(stream, ", \"base_name\": ", benchmark->base_name);
        fputs(", \"parameters\": {", stream);
        for (size_t j = 0; j < benchmark->parameters.count; j++) {
            write_text(stream, j ? ", " : "", benchmark->parameters.items[j].name);
            write_text(stream, ": ", benchmark->parameters.items[j].value);
        }
        fputc('}', stream);
        write_text(stream, ", \"command\": ", benchmark->command);
        write_text(stream, ", \"program\": ", benchmark->program);
        write_integer(stream, "min_runs", (gint64)benchmark->min_runs, 0);
        write_integer(stream, "max_runs", (gint64)benchmark->max_runs, 0);
        write_text(stream, ", \"stop_reason\": ", stop_reason_name(benchmark->stop));
        write_text(stream, ", \"failure\": ", benchmark->failure);
        write_text(stream, ", \"warmup\": ", benchmark->auto_warmup ? "auto" : NULL);
        g_autofree char *problems = problems_to_text(benchmark->problems);
        if (problems)
            fprintf(stream, ", \"problems\": %s", problems);
        write_notices(stream, notices, benchmark->id);
        fputc('}', stream);
    }
    fputc(']', stream);
}

static void write_machines(const JsonWriter *writer, const GPtrArray *machines)
{
    fputs(",\n   \"machines\": [", writer->stream);
    for (guint i = 0; i < machines->len; i++) {
        const StoredMachine *machine = machines->pdata[i];
        g_autoptr(json_object) record = json_tokener_parse(machine->record);
        g_hash_table_insert(writer->machines, GSIZE_TO_POINTER((size_t)machine->id), GUINT_TO_POINTER(i + 1));
        write_text(writer->stream, i ? ",\n    {\"system\": " : "\n    {\"system\": ", machine->system);
        write_text(writer->stream, ", \"node\": ", machine->node);
        fprintf(writer->stream, ", \"record\": %s}",
                json_object_to_json_string_ext(record, JSON_C_TO_STRING_NOSLASHESCAPE));
    }
    fputc(']', writer->stream);
}

static void write_commit(FILE *stream, const Commit *commit)
{
    write_text(stream, ", \"commit\": ", commit->id);
    write_text(stream, ", \"subject\": ", commit->subject);
    write_integer(stream, "committed_us", commit->date_us, 0);
    fputs(commit->dirty ? ", \"dirty\": true" : "", stream);
}

static void write_revisions(FILE *stream, const GPtrArray *revisions)
{
    for (guint i = 0; i < revisions->len; i++) {
        const Revision *revision = revisions->pdata[i];
        write_text(stream,
                   i ? ",\n    {\"name\": " : ",\n   \"revisions\": [\n    {\"name\": ", revision->name);
        write_commit(stream, &revision->commit);
        write_text(stream, ", \"parents\": ", revision->parents);
        fputs(i + 1 < revisions->len ? "}" : "}]", stream);
    }
}

static bool write_campaign(const JsonWriter *writer, guint index, GError **error)
{
    const RunSource *source = writer->source;
    const Campaign *campaign = source->campaigns->pdata[index];
    g_autoptr(GPtrArray) notices = store_notices(source->store, campaign->id, error);
    g_autoptr(GPtrArray) machines = notices ? store_machines(source->store, campaign->id, error) : NULL;
    g_autoptr(GPtrArray) benchmarks = machines ? run_source_series(source, index, error) : NULL;
    g_autoptr(GPtrArray) revisions = benchmarks ? store_revisions(source->store, campaign->id, error) : NULL;
    if (!revisions)
        return false;
    if (!source->with_output)
        withhold_from_notices(notices);
    FILE *stream = writer->stream;
    write_text(stream, index ? ",\n  {\"name\": " : "\n  {\"name\": ", campaign->name);
    if (!g_str_equal(campaign->given_name, campaign->name))
        write_text(stream, ", \"given_name\": ", campaign->given_name);
    write_integer(stream, "created_us", campaign->created_us, 0);
    fprintf(stream, ", \"measure\": \"%s\", \"threshold\": %s, \"seed\": %" G_GUINT64_FORMAT,
            measure_names[campaign->rule.measure], number_format(campaign->rule.threshold_percent).text,
            campaign->seed);
    fprintf(stream, ", \"margin\": %s, \"sequential\": %s, \"against_first\": %s",
            number_format(campaign->margin_percent).text, campaign->until_decided ? "true" : "false",
            campaign->against_first ? "true" : "false");
    write_text(stream, ", \"by\": ", campaign->by);
    write_text(stream, ", \"metric\": ", campaign->metric);
    write_commit(stream, &campaign->commit);
    write_text(stream, ", \"anchor\": ", campaign->anchor);
    write_text(stream, ", \"note\": ", campaign->note);
    fputs(campaign->is_bisection ? ", \"bisection\": true" : "", stream);
    write_revisions(stream, revisions);
    write_notices(stream, notices, 0);
    write_machines(writer, machines);
    write_benchmarks(stream, benchmarks, notices);
    fputc('}', stream);
    return true;
}

/* A metric's key is its name, with a number where two units or directions share that. */
static void write_metrics(const JsonWriter *writer)
{
    g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < writer->source->metrics->len; i++) {
        const MetricColumn *metric = &g_array_index(writer->source->metrics, MetricColumn, i);
        g_autoptr(GString) key = g_string_new(metric->name);
        for (unsigned number = 2; !g_hash_table_add(taken, g_strdup(key->str)); number++)
            g_string_printf(key, "%s #%u", metric->name, number);
        g_ptr_array_add(writer->keys, quote(key->str));
        write_text(writer->stream, i ? ",\n  " : "\n  ", key->str);
        write_text(writer->stream, ": {\"name\": ", metric->name);
        write_text(writer->stream, ", \"unit\": ", metric->unit);
        fprintf(writer->stream, ", \"better\": \"%s\"}", direction_names[metric->better]);
    }
}

/* Their values; or else the coverage of those that were not counted throughout. */
static void write_readings(const JsonWriter *writer, const Run *run, bool coverage)
{
    size_t count = 0;
    for (size_t i = 0; i < run->reading_count; i++) {
        const Reading *reading = &run->readings[i];
        const double value = coverage ? reading->coverage : reading->value;
        if (!isfinite(value) || (coverage && value == 1))
            continue;
        fputs(count++ ? ", " : coverage ? ", \"coverage\": {" : ", \"metrics\": {", writer->stream);
        fprintf(writer->stream, "%s: %s",
                (const char *)writer->keys->pdata[run_source_position(writer->source, reading)],
                number_format(value).text);
    }
    fputs(count ? "}" : "", writer->stream);
}

static void write_probes(FILE *stream, const Run *run)
{
    size_t count = 0;
    for (size_t i = 0; run->probes && i < PROBE_FIELDS; i++) {
        char number[G_ASCII_DTOSTR_BUF_SIZE]; /* nine digits bring any float back */
        if (isfinite(run->probes->values[i]))
            fprintf(stream, "%s\"%s\": %s", count++ ? ", " : ", \"probes\": {", probe_field_names[i],
                    g_ascii_formatd(number, sizeof number, "%.9g", run->probes->values[i]));
    }
    if (count > 0)
        write_text(stream, ", \"busy\": ", run->busy);
    fputs(count ? "}" : "", stream);
}

static void write_run(const RunPlace *place, const Run *run, void *data)
{
    JsonWriter *writer = data;
    FILE *stream = writer->stream;
    if ((run->outcome == RUN_COUNTED) != writer->counted)
        return;
    if (place->benchmark->id != writer->origin_of) {
        writer->origin_of = place->benchmark->id;
        g_autofree char *campaign = quote(place->campaign->name), *system = quote(place->benchmark->system),
                        *benchmark = quote(place->benchmark->name);
        g_string_printf(writer->origin, "\n  {\"campaign\": %s, \"system\": %s, \"benchmark\": %s", campaign,
                        system, benchmark);
    }
    fprintf(stream, "%s%s, \"outcome\": \"%s\", \"time\": %s", writer->runs++ ? "," : "", writer->origin->str,
            run_outcome_name(writer->counted ? RUN_GOOD : run->outcome),
            isfinite(run->time_s) ? number_format(run->time_s).text : "null");
    write_integer(stream, "status", run->status, 0);
    write_integer(stream, "round", run->round, RUN_NO_ROUND);
    write_integer(stream, "process", run->process, 0);
    write_integer(stream, "started_us", run->started_us, 0);
    write_integer(
        stream, "machine",
        GPOINTER_TO_UINT(g_hash_table_lookup(writer->machines, GSIZE_TO_POINTER((size_t)run->machine))), 0);
    write_readings(writer, run, false);
    write_readings(writer, run, true);
    write_probes(stream, run);
    write_text(stream, ", \"output\": ", run->output && *run->output ? run->output : NULL);
    fputc('}', stream);
}

static void write_number(FILE *stream, const char *before, double value)
{
    fprintf(stream, "%s%s", before, isfinite(value) ? number_format(value).text : "null");
}

static void write_lockstep_round(const char *system, const char *const names[2], const LockstepRound *round,
                                 void *data)
{
    JsonWriter *writer = data;
    FILE *stream = writer->stream;
    fputs(writer->runs++ ? "," : ",\n \"lockstep_rounds\": [", stream);
    write_text(stream, "\n  {\"campaign\": ", writer->campaign->name);
    write_text(stream, ", \"system\": ", system);
    write_number(stream, ", \"slice\": ", round->slice_s);
    for (size_t i = 0; i < 2; i++) {
        write_text(stream, i ? ", \"b\": {\"benchmark\": " : ", \"a\": {\"benchmark\": ", names[i]);
        write_number(stream, ", \"time\": ", round->sides[i].time_s);
        write_number(stream, ", \"asleep\": ", round->sides[i].asleep_share);
        write_number(stream, ", \"io\": ", round->sides[i].io_share);
        write_number(stream, ", \"cpus\": ", round->sides[i].cpus);
        fputc('}', stream);
    }
    fputc('}', stream);
}

static bool write_lockstep_rounds(JsonWriter *writer, GError **error)
{
    const RunSource *source = writer->source;
    writer->runs = 0;
    for (guint i = 0; i < source->campaigns->len; i++) {
        writer->campaign = source->campaigns->pdata[i];
        if (!store_each_lockstep_round(source->store, writer->campaign->id, write_lockstep_round, writer,
                                       error))
            return false;
    }
    fputs(writer->runs ? "]" : "", writer->stream);
    return true;
}

static void write_samples(const RunSamples *samples, void *data)
{
    JsonWriter *writer = data;
    FILE *stream = writer->stream;
    /* Its run has a reading of the metric, which thus has a key. */
    const size_t position = run_source_position(writer->source, &(Reading){.metric = samples->metric});
    if (position >= writer->keys->len)
        return;
    fputs(writer->runs++ ? "," : ",\n \"samples\": [", stream);
    write_text(stream, "\n  {\"campaign\": ", writer->campaign->name);
    write_text(stream, ", \"system\": ", writer->series->system);
    write_text(stream, ", \"benchmark\": ", writer->series->name);
    write_integer(stream, "run", samples->run, 0);
    write_integer(stream, "round", samples->round, RUN_NO_ROUND);
    fprintf(stream, ", \"metric\": %s, \"values\": [", (const char *)writer->keys->pdata[position]);
    for (size_t i = 0; i < samples->count; i++)
        write_number(stream, i ? "," : "", samples->values[i]);
    fputs("]}", stream);
}

static bool write_all_samples(JsonWriter *writer, GError **error)
{
    const RunSource *source = writer->source;
    writer->runs = 0;
    for (guint i = 0; i < source->campaigns->len && source->metrics->len > 0; i++) {
        writer->campaign = source->campaigns->pdata[i];
        g_autoptr(GPtrArray) all = run_source_series(source, i, error);
        if (!all)
            return false;
        for (guint j = 0; j < all->len; j++) {
            const Series *series = writer->series = all->pdata[j];
            if (!store_each_samples(source->store, series, write_samples, writer, error))
                return false;
        }
    }
    fputs(writer->runs ? "]" : "", writer->stream);
    return true;
}

bool json_write_runs(const RunSource *source, FILE *stream, GError **error)
{
    g_autoptr(GPtrArray) keys = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) machines = g_hash_table_new(NULL, NULL);
    g_autoptr(GString) origin = g_string_new(NULL);
    JsonWriter writer = {source, stream, keys, machines, origin, .counted = source->has_counted};
    fprintf(stream, "{\"format\": \"%s\", \"version\": %d,\n \"campaigns\": [", JSON_RUNS_FORMAT,
            JSON_RUNS_VERSION);
    for (guint i = 0; i < source->campaigns->len; i++)
        if (!write_campaign(&writer, i, error))
            return false;
    fputs("],\n \"metrics\": {", stream);
    write_metrics(&writer);
    fputc('}', stream);
    if (writer.counted) { /* apart, so that no reader of "runs" takes them for timed ones */
        fputs(",\n \"runs_for_counters\": [", stream);
        if (!run_source_each(source, write_run, &writer, error))
            return false;
        fputc(']', stream);
    }
    if (!write_lockstep_rounds(&writer, error) || !write_all_samples(&writer, error))
        return false;
    writer.counted = false;
    writer.runs = 0;
    fputs(",\n \"runs\": [", stream);
    if (!run_source_each(source, write_run, &writer, error))
        return false;
    fputs("\n]}\n", stream);
    return true;
}
