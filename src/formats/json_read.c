/* varscope's own JSON, read a run at a time. */
#include "base/error.h"
#include "formats/format.h"
#include "formats/json_stream.h"
#include "formats/run_source.h"
#include "store/lockstep.h"
#include "store/samples.h"

#include <math.h>

enum { MAX_PARAMETERS = 1000 };

typedef struct {
    Importer *importer;
    JsonStream *stream;
    GHashTable *machines; /* a GArray of StoreId for each campaign, by its name in the file */
    GHashTable *metrics;  /* ids, by their keys */
    GArray *readings;
    GPtrArray *texts;   /* copies that last until the next campaign or run */
    bool counted;       /* the runs at hand are counted ones */
    GHashTable *series; /* ids, by series_key */
} Reader;

/* NULL for an empty object, and for any other value. */
static const struct lh_entry *first_member(const json_object *object)
{
    return json_object_is_type(object, json_type_object) ? json_object_get_object(object)->head : NULL;
}

/* NULL unless it is a string. */
static char *text_or_null(Reader *reader, const json_object *object, const char *key)
{
    json_object *value = json_field(object, key);
    if (!json_object_is_type(value, json_type_string))
        return NULL;
    char *text = g_utf8_make_valid(json_object_get_string(value), -1);
    g_ptr_array_add(reader->texts, text);
    return text;
}

static const char *text_of(Reader *reader, const json_object *object, const char *key)
{
    const char *text = text_or_null(reader, object, key);
    return text ? text : "";
}

/* Leaves `value` alone if the key is missing or null. */
static bool read_integer(const Reader *reader, const json_object *object, const char *key, gint64 most,
                         gint64 *value, GError **error)
{
    const json_object *field = json_field(object, key);
    const double number = json_number(field);
    if (field && !(number >= 0 && number <= (double)most && number == floor(number)))
        return json_stream_fail(reader->stream, error,
                                _("\"%s\" is not a whole number from 0 to %ld; fix or remove it"), key,
                                (long)most);
    *value = field ? json_object_get_int64(field) : *value;
    return true;
}

static bool add_notices(Reader *reader, const json_object *owner, StoreId campaign, StoreId benchmark,
                        GError **error)
{
    const json_object *notices = json_field(owner, "notices");
    for (size_t i = 0; i < json_length(notices); i++)
        if (!store_add_notice(reader->importer->store, campaign, benchmark,
                              text_of(reader, json_item(notices, i), "topic"),
                              text_of(reader, json_item(notices, i), "text"), error))
            return false;
    return true;
}

/* Files of the first release have no kinds, and their parameters are in the names alone. */
static bool read_identity(Reader *reader, const json_object *object, Series *series, GError **error)
{
    const char *kind = text_or_null(reader, object, "kind");
    series->kind = SERIES_IMPORTED;
    for (SeriesKind each = 0; series_kind_names[each]; each++)
        if (g_strcmp0(kind, series_kind_names[each]) == 0)
            series->kind = each;
    const json_object *values = json_field(object, "parameters");
    if (!kind && !values) {
        series_infer_from_name(series);
        return true;
    }
    series->base_name = g_strdup(text_or_null(reader, object, "base_name"));
    if (!values)
        return true;
    if (!json_object_is_type(values, json_type_object) || json_object_object_length(values) > MAX_PARAMETERS)
        return json_stream_fail(
            reader->stream, error,
            _("\"parameters\" is not an object of at most %d values; write it like {\"level\": \"9\"}"),
            MAX_PARAMETERS);
    for (const struct lh_entry *entry = first_member(values); entry; entry = entry->next) {
        if (!lh_entry_v(entry))
            continue;
        g_autofree char *name = g_utf8_make_valid(lh_entry_k(entry), -1);
        g_autofree char *value = g_utf8_make_valid(json_object_get_string(lh_entry_v(entry)), -1);
        parameters_set(&series->parameters, name, value);
    }
    return true;
}

static char *series_key(const RunOrigin *origin)
{
    return g_strjoin("\n", origin->campaign, origin->system, origin->benchmark, NULL);
}

static bool add_benchmark(Reader *reader, const char *campaign_name, const json_object *object,
                          GError **error)
{
    gint64 min_runs = 0, max_runs = 0;
    if (!read_integer(reader, object, "min_runs", G_MAXINT32, &min_runs, error) ||
        !read_integer(reader, object, "max_runs", G_MAXINT32, &max_runs, error))
        return false;
    const StopReason stop = stop_reason_from_name(text_of(reader, object, "stop_reason"));
    g_autoptr(Series) series = g_new(Series, 1);
    *series = (Series){.name = g_strdup(text_of(reader, object, "name")),
                       .command = g_strdup(text_or_null(reader, object, "command")),
                       .auto_warmup = g_str_equal(text_of(reader, object, "warmup"), "auto"),
                       .min_runs = (size_t)min_runs,
                       .max_runs = (size_t)max_runs,
                       .stop = stop == STOP_NONE ? STOP_IMPORTED : stop,
                       .program = g_strdup(text_or_null(reader, object, "program")),
                       .failure = g_strdup(text_or_null(reader, object, "failure"))};
    const json_object *problems = json_field(object, "problems");
    for (size_t i = 0; i < json_length(problems); i++)
        problems_add_json(&series->problems, json_item(problems, i));
    const RunOrigin origin = {campaign_name, text_of(reader, object, "system"), series->name};
    if (!read_identity(reader, object, series, error) ||
        !importer_declare_benchmark(reader->importer, &origin, series, error))
        return false;
    g_hash_table_insert(reader->series, series_key(&origin), GSIZE_TO_POINTER((size_t)series->id));
    return add_notices(reader, object, series->campaign, series->id, error);
}

static bool add_machines(Reader *reader, const char *name, StoreId campaign, const json_object *machines,
                         GError **error)
{
    GArray *ids = g_array_new(FALSE, FALSE, sizeof(StoreId));
    g_hash_table_insert(reader->machines, g_strdup(name), ids);
    for (size_t i = 0; i < json_length(machines); i++) {
        const json_object *machine = json_item(machines, i);
        const StoreId id = store_add_machine(
            reader->importer->store, campaign,
            importer_system(reader->importer, text_of(reader, machine, "system")),
            text_of(reader, machine, "node"),
            json_object_to_json_string_ext(json_field(machine, "record"), JSON_C_TO_STRING_PLAIN), error);
        if (!id)
            return false;
        g_array_append_val(ids, id);
    }
    return true;
}

/* --measure and --threshold win over the file's. */
static StabilityRule rule_of(Reader *reader, const json_object *campaign)
{
    const ImportOptions *options = reader->importer->options;
    StabilityRule rule = options->rule;
    const double threshold_percent = json_number(json_field(campaign, "threshold"));
    if (!options->measure_given)
        measure_from_name(text_of(reader, campaign, "measure"), &rule.measure);
    if (!options->threshold_given && threshold_percent > 0)
        rule.threshold_percent = threshold_percent;
    return rule;
}

/* Where a file does not say: benchmarks without names of their own were most likely typed side by side. */
static bool compares_with_first(const json_object *campaign)
{
    const json_object *stated = json_field(campaign, "against_first"),
                      *benchmarks = json_field(campaign, "benchmarks");
    if (stated)
        return json_object_get_boolean(stated);
    for (size_t i = 0; i < json_length(benchmarks); i++) {
        const char *command = json_text(json_field(json_item(benchmarks, i), "command"));
        if (!*command || !g_str_has_prefix(json_text(json_field(json_item(benchmarks, i), "name")), command))
            return false;
    }
    return true;
}

/* The first release did not say that its "sort-2" was the second campaign named "sort". */
static char *given_name_of(Reader *reader, const json_object *campaign, const char *name)
{
    const char *dash = strrchr(name, '-');
    guint64 number;
    if (json_field(campaign, "margin") || !dash ||
        !g_ascii_string_to_unsigned(dash + 1, 10, 2, G_MAXINT, &number, NULL))
        return text_or_null(reader, campaign, "given_name");
    char *stem = g_strndup(name, (size_t)(dash - name));
    g_ptr_array_add(reader->texts, stem);
    g_autofree char *before = g_strdup_printf("%s-%d", stem, (int)number - 1);
    const bool follows = number == 2 || g_hash_table_contains(reader->machines, before);
    return follows && g_hash_table_contains(reader->machines, stem) ? stem : NULL;
}

static bool read_commit(Reader *reader, const json_object *object, Commit *commit, GError **error)
{
    *commit = (Commit){text_or_null(reader, object, "commit"), text_or_null(reader, object, "subject"),
                       .dirty = json_object_get_boolean(json_field(object, "dirty"))};
    return read_integer(reader, object, "committed_us", G_MAXINT64 / 2, &commit->date_us, error);
}

static bool add_revisions(Reader *reader, StoreId campaign, const json_object *list, GError **error)
{
    for (size_t i = 0; i < json_length(list); i++) {
        const json_object *object = json_item(list, i);
        Revision revision = {text_or_null(reader, object, "name"),
                             .parents = text_or_null(reader, object, "parents")};
        if (!read_commit(reader, object, &revision.commit, error))
            return false;
        if (!revision.name || !revision.commit.id)
            return json_stream_fail(reader->stream, error,
                                    _("a revision needs a \"name\" and a \"commit\"; add them"));
        if (!store_set_revision(reader->importer->store, campaign, &revision, error))
            return false;
    }
    return true;
}

static bool add_campaign(Reader *reader, const json_object *object, bool is_alone, GError **error)
{
    const char *name = text_of(reader, object, "name");
    const json_object *margin = json_field(object, "margin");
    Campaign campaign = {.given_name = given_name_of(reader, object, name),
                         .margin_percent = margin ? json_number(margin) : MARGIN_PERCENT_DEFAULT,
                         .until_decided = json_object_get_boolean(json_field(object, "sequential")),
                         .by = text_or_null(reader, object, "by"),
                         .metric = text_or_null(reader, object, "metric"),
                         .against_first = compares_with_first(object),
                         .anchor = text_or_null(reader, object, "anchor"),
                         .note = text_or_null(reader, object, "note"),
                         .is_bisection = json_object_get_boolean(json_field(object, "bisection")),
                         .rule = rule_of(reader, object),
                         .seed = json_object_get_uint64(json_field(object, "seed"))};
    if (!(campaign.margin_percent >= 0 && campaign.margin_percent < 100))
        return json_stream_fail(reader->stream, error,
                                _("\"margin\" is not a percentage from 0 to below 100; fix or remove it"));
    if (g_hash_table_contains(reader->machines, name))
        return json_stream_fail(reader->stream, error, _("two campaigns are named \"%s\"; rename one"), name);
    if (!read_integer(reader, object, "created_us", G_MAXINT64 / 2, &campaign.created_us, error) ||
        !read_commit(reader, object, &campaign.commit, error))
        return false;
    const StoreId id = importer_declare_campaign(reader->importer, name, is_alone, campaign, error);
    if (!id || !add_machines(reader, name, id, json_field(object, "machines"), error) ||
        !add_revisions(reader, id, json_field(object, "revisions"), error))
        return false;
    const json_object *benchmarks = json_field(object, "benchmarks");
    for (size_t i = 0; i < json_length(benchmarks); i++)
        if (!add_benchmark(reader, name, json_item(benchmarks, i), error))
            return false;
    return add_notices(reader, object, id, 0, error);
}

static bool add_metrics(Reader *reader, const json_object *metrics, GError **error)
{
    for (const struct lh_entry *entry = first_member(metrics); entry; entry = entry->next) {
        const json_object *metric = lh_entry_v(entry);
        const char *name = text_of(reader, metric, "name");
        if (!*name || g_str_equal(name, METRIC_TIME))
            return json_stream_fail(reader->stream, error,
                                    _("the metric \"%s\" needs a name other than \"time\""),
                                    (const char *)lh_entry_k(entry));
        Direction better = BETTER_UNKNOWN;
        while (better > BETTER_LOWER &&
               !g_str_equal(text_of(reader, metric, "better"), direction_names[better]))
            better--;
        const StoreId id =
            store_metric(reader->importer->store, name, text_of(reader, metric, "unit"), better, error);
        if (!id)
            return false;
        g_hash_table_insert(reader->metrics, g_strdup(lh_entry_k(entry)), GSIZE_TO_POINTER((size_t)id));
    }
    return true;
}

static bool read_readings(Reader *reader, const json_object *object, Run *run, GError **error)
{
    const json_object *values = json_field(object, "metrics"), *coverages = json_field(object, "coverage");
    g_array_set_size(reader->readings, 0);
    for (const struct lh_entry *entry = first_member(values); entry; entry = entry->next) {
        const char *key = lh_entry_k(entry);
        const double coverage = json_number(json_field(coverages, key));
        const Reading reading = {(StoreId)GPOINTER_TO_SIZE(g_hash_table_lookup(reader->metrics, key)),
                                 json_number(lh_entry_v(entry)),
                                 coverage >= 0 && coverage <= 1 ? coverage : 1};
        if (!reading.metric)
            return json_stream_fail(
                reader->stream, error,
                _("the metric \"%s\" is not among the \"metrics\" before the runs; add it there"), key);
        if (isfinite(reading.value))
            g_array_append_val(reader->readings, reading);
        else if (lh_entry_v(entry))
            return json_stream_fail(reader->stream, error, _("\"%s\" is not a number; fix or remove it"),
                                    key);
    }
    run->readings = (const void *)reader->readings->data;
    run->reading_count = reader->readings->len;
    return true;
}

static bool read_probes(Reader *reader, const json_object *object, Probes *probes, Run *run, GError **error)
{
    const json_object *values = json_field(object, "probes");
    if (!values)
        return true;
    for (size_t i = 0; i < PROBE_FIELDS; i++) {
        const json_object *field = json_field(values, probe_field_names[i]);
        const double value = json_number(field);
        if (field && !(value >= 0 && value <= G_MAXFLOAT))
            return json_stream_fail(reader->stream, error,
                                    _("\"%s\" is not a number from 0 up; fix or remove it"),
                                    probe_field_names[i]);
        probes->values[i] = (float)value;
    }
    run->probes = probes;
    run->busy = text_or_null(reader, values, "busy");
    return true;
}

static bool read_outcome(Reader *reader, const json_object *object, Run *run, GError **error)
{
    const char *outcome = text_of(reader, object, "outcome");
    gint64 status = 0;
    run->time_s = json_number(json_field(object, "time"));
    run->output = text_or_null(reader, object, "output");
    if (json_field(object, "time") && !(run->time_s >= 0))
        return json_stream_fail(reader->stream, error,
                                _("\"time\" is not a number from 0 up; fix it, or make it null"));
    if (!run_outcome_from_name(outcome, &run->outcome))
        return json_stream_fail(reader->stream, error,
                                _("\"%s\" is not an outcome of a run, such as \"good\""), outcome);
    if (!read_integer(reader, object, "status", G_MAXINT32, &status, error))
        return false;
    run->status = (int)status;
    return true;
}

static bool read_run(const json_object *object, void *data, GError **error)
{
    Reader *reader = data;
    g_ptr_array_set_size(reader->texts, 0);
    const RunOrigin origin = {text_of(reader, object, "campaign"), text_of(reader, object, "system"),
                              text_of(reader, object, "benchmark")};
    const GArray *machines = g_hash_table_lookup(reader->machines, origin.campaign);
    if (!machines)
        return json_stream_fail(
            reader->stream, error,
            _("the campaign \"%s\" is not among the \"campaigns\" before the runs; add it there"),
            origin.campaign);
    Run run = {.round = RUN_NO_ROUND};
    gint64 machine = 0;
    Probes probes;
    if (!read_outcome(reader, object, &run, error) || !read_readings(reader, object, &run, error) ||
        !read_probes(reader, object, &probes, &run, error) ||
        !read_integer(reader, object, "round", RUN_NUMBER_MAX, &run.round, error) ||
        !read_integer(reader, object, "process", G_MAXINT64 / 2, &run.process, error) ||
        !read_integer(reader, object, "started_us", G_MAXINT64 / 2, &run.started_us, error) ||
        !read_integer(reader, object, "machine", machines->len, &machine, error))
        return false;
    if (reader->counted)
        run.outcome = RUN_COUNTED;
    run.machine = machine ? g_array_index(machines, StoreId, machine - 1) : 0;
    return importer_add_run(reader->importer, &origin, 0, &run, error);
}

static bool read_lockstep_round(const json_object *object, void *data, GError **error)
{
    Reader *reader = data;
    g_ptr_array_set_size(reader->texts, 0);
    LockstepRound round = {.slice_s = json_number(json_field(object, "slice"))};
    StoreId ids[2];
    for (size_t i = 0; i < 2; i++) {
        const json_object *side = json_field(object, i ? "b" : "a");
        const RunOrigin origin = {text_of(reader, object, "campaign"), text_of(reader, object, "system"),
                                  text_of(reader, side, "benchmark")};
        g_autofree char *name = series_key(&origin);
        ids[i] = (StoreId)GPOINTER_TO_SIZE(g_hash_table_lookup(reader->series, name));
        if (!ids[i] || !(round.slice_s >= 0))
            return json_stream_fail(reader->stream, error,
                                    _("a lockstep round needs a \"slice\", and two of the benchmarks under "
                                      "\"campaigns\"; fix or remove it"));
        round.sides[i] =
            (LockstepSide){json_number(json_field(side, "time")), json_number(json_field(side, "asleep")),
                           json_number(json_field(side, "io")), json_number(json_field(side, "cpus"))};
    }
    return store_add_lockstep_round(reader->importer->store, ids[0], ids[1], &round, error);
}

static bool read_samples(const json_object *object, void *data, GError **error)
{
    Reader *reader = data;
    RunSamples samples = {.round = RUN_NO_ROUND};
    if (!read_integer(reader, object, "run", RUN_NUMBER_MAX, &samples.run, error) ||
        !read_integer(reader, object, "round", RUN_NUMBER_MAX, &samples.round, error))
        return false;
    g_ptr_array_set_size(reader->texts, 0);
    g_autofree char *owner =
        series_key(&(RunOrigin){text_of(reader, object, "campaign"), text_of(reader, object, "system"),
                                text_of(reader, object, "benchmark")});
    const StoreId series = (StoreId)GPOINTER_TO_SIZE(g_hash_table_lookup(reader->series, owner));
    samples.metric =
        (StoreId)GPOINTER_TO_SIZE(g_hash_table_lookup(reader->metrics, text_of(reader, object, "metric")));
    if (!series || !samples.metric || samples.run == 0)
        return json_stream_fail(reader->stream, error,
                                _("samples need a \"run\" from 1 up, and a benchmark and a metric that are "
                                  "declared before them; fix or remove them"));
    const json_object *list = json_field(object, "values");
    samples.count = json_length(list);
    g_autofree double *values = g_new(double, samples.count);
    for (size_t i = 0; i < samples.count; i++) {
        values[i] = json_number(json_item(list, i));
        if (!isfinite(values[i]))
            return json_stream_fail(reader->stream, error, _("a sample is not a number; fix or remove it"));
    }
    samples.values = values;
    return store_add_samples(reader->importer->store, series, &samples, error);
}

/* Keys that a later version may add are passed over. */
static bool read_member(JsonStream *stream, const char *key, void *data, GError **error)
{
    Reader *reader = data;
    reader->counted = g_str_equal(key, "runs_for_counters");
    if (reader->counted || g_str_equal(key, "runs"))
        return json_stream_array(stream, read_run, reader, error);
    if (g_str_equal(key, "samples"))
        return json_stream_array(stream, read_samples, reader, error);
    if (g_str_equal(key, "lockstep_rounds"))
        return json_stream_array(stream, read_lockstep_round, reader, error);
    g_autoptr(json_object) value = NULL;
    if (!json_stream_value(stream, &value, error))
        return false;
    if (g_str_equal(key, "version") && json_number(value) != JSON_RUNS_VERSION)
        return json_stream_fail(reader->stream, error,
                                _("this varscope reads only version %d of this format; upgrade it"),
                                JSON_RUNS_VERSION);
    for (size_t i = 0; g_str_equal(key, "campaigns") && i < json_length(value); i++)
        if (!add_campaign(reader, json_item(value, i), json_length(value) == 1, error))
            return false;
    return !g_str_equal(key, "metrics") || add_metrics(reader, value, error);
}

static bool read_runs(Importer *importer, GError **error)
{
    g_autoptr(JsonStream) stream = json_stream_new(importer->input);
    g_autoptr(GHashTable) machines =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref);
    g_autoptr(GHashTable) metrics = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) series = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GArray) readings = g_array_new(FALSE, FALSE, sizeof(Reading));
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    return json_stream_document(
        stream, read_member, &(Reader){importer, stream, machines, metrics, readings, texts, false, series},
        error);
}

static bool recognise(InputFile *input)
{
    return json_file_has_key(input, "format") &&
           g_regex_match_simple("\"format\"\\s*:\\s*\"" JSON_RUNS_FORMAT "\"", input->head, G_REGEX_RAW, 0);
}

const Format format_json = {.name = "json",
                            .description = N_("the JSON of varscope export"),
                            .recognise = recognise,
                            .read = read_runs};
