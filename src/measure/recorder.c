#include "measure/recorder.h"

#include "base/error.h"
#include "base/units.h"
#include "measure/kind.h"
#include "measure/metrics.h"
#include "measure/stop_rules.h"
#include "results/slowdown.h"
#include "stats/sample.h"

#include <math.h>

/* A time below this many launch costs is largely launch cost. No launch costs as much as the limit. */
#define NEAR_LAUNCH_FACTOR 3
#define NEAR_LAUNCH_LIMIT_S 0.02
enum { RUNS_TO_JUDGE_SPEED = 5, PROBES = 11, PROBE_TIMEOUT_S = 10 };

static const struct {
    const char *name, *unit;
    size_t offset;
} usage_metrics[] = {
    {METRIC_USER_TIME, UNIT_SECONDS, offsetof(LaunchUsage, user_s)},
    {METRIC_SYSTEM_TIME, UNIT_SECONDS, offsetof(LaunchUsage, system_s)},
    {METRIC_MAX_RSS, UNIT_BYTES, offsetof(LaunchUsage, max_rss_bytes)},
    {METRIC_MINOR_FAULTS, "", offsetof(LaunchUsage, minor_faults)},
    {METRIC_MAJOR_FAULTS, "", offsetof(LaunchUsage, major_faults)},
    {METRIC_VOLUNTARY_SWITCHES, "", offsetof(LaunchUsage, voluntary_switches)},
    {METRIC_INVOLUNTARY_SWITCHES, "", offsetof(LaunchUsage, involuntary_switches)},
};

enum { USAGE_COUNT = G_N_ELEMENTS(usage_metrics) };

struct Recorder {
    Schedule *schedule;
    const Connection *connection;
    StoreId machine;
    double usual_level_s; /* of its probes */
    StoreId *metrics[2];  /* the usage's, then the counters'; by whether they cover more than `time`. NULL
                             until needed. */
    GArray *readings;     /* of the run at hand */
    GHashTable *noticed;  /* "BENCHMARK TOPIC" */
    GPtrArray *quick;     /* Entries whose time has yet to be held against the launch cost */
    double probes_s[PROBES];
    size_t probe_count;
};

static const StoreId *metric_ids(Recorder *recorder, bool whole_process, GError **error)
{
    const Counters *counters = connection_counters(recorder->connection);
    if (recorder->metrics[whole_process])
        return recorder->metrics[whole_process];
    g_autofree StoreId *ids = g_new0(StoreId, USAGE_COUNT + counters->count);
    for (size_t i = 0; i < USAGE_COUNT + counters->count; i++) {
        const char *name = i < USAGE_COUNT ? usage_metrics[i].name : counters->items[i - USAGE_COUNT].name;
        const char *unit = i < USAGE_COUNT ? usage_metrics[i].unit : counters->items[i - USAGE_COUNT].unit;
        /* Peak memory is of a whole process in any case. */
        const bool marked = whole_process && !g_str_equal(name, METRIC_MAX_RSS);
        g_autofree char *label = g_strconcat(marked ? METRIC_PROCESS_PREFIX : "", name, NULL);
        ids[i] = store_metric(recorder->schedule->store, label, unit, BETTER_LOWER, error);
        if (!ids[i])
            return NULL;
    }
    return recorder->metrics[whole_process] = g_steal_pointer(&ids);
}

/* About the whole campaign, or about one of its systems if that is another machine. */
static bool store_system_notice(const Recorder *recorder, const char *topic, const char *text, GError **error)
{
    const Schedule *schedule = recorder->schedule;
    const bool is_far = connection_upload(recorder->connection) != NULL;
    g_autofree char *far_topic = g_strjoin(":", topic, schedule->system, NULL);
    g_autofree char *far_text = g_strjoin(": ", schedule->system, text, NULL);
    return !text || store_add_notice(schedule->store, schedule->campaign, 0, is_far ? far_topic : topic,
                                     is_far ? far_text : text, error);
}

static bool store_circumstances(Recorder *recorder, GError **error)
{
    const Schedule *schedule = recorder->schedule;
    const ConnectionStatus *status = connection_status(recorder->connection);
    const Counters *counters = connection_counters(recorder->connection);
    const Upload *upload = connection_upload(recorder->connection);
    const char *folder = upload ? upload_copied_folder(upload) : NULL;
    g_autofree char *json = go_builder_record(schedule->spec, *status->machine, counters_scope(counters));
    g_autofree char *missing = counters_explain(counters);
    g_autofree char *copied =
        folder
            ? g_strdup_printf(_("Commands run in a copy of %s that holds only the files which they name, or "
                                "those listed under \"files\"."),
                              folder)
            : NULL;
    recorder->machine =
        store_add_machine(schedule->store, schedule->campaign, schedule->system, status->node, json, error);
    return recorder->machine &&
           slowdown_usual_level(schedule->store, recorder->machine, &recorder->usual_level_s, error) &&
           store_system_notice(recorder, "counters", missing, error) &&
           store_system_notice(recorder, "copy", copied, error);
}

Recorder *recorder_new(Schedule *schedule, const Connection *connection, GError **error)
{
    g_autoptr(Recorder) recorder = g_new(Recorder, 1);
    *recorder = (Recorder){.schedule = schedule,
                           .connection = connection,
                           .readings = g_array_new(FALSE, FALSE, sizeof(Reading)),
                           .noticed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                           .quick = g_ptr_array_new()};
    if (!store_begin(schedule->store, error) ||
        !store_end(schedule->store, store_circumstances(recorder, error), error))
        return NULL;
    return g_steal_pointer(&recorder);
}

void recorder_free(Recorder *recorder)
{
    g_free(recorder->metrics[false]);
    g_free(recorder->metrics[true]);
    g_array_unref(recorder->readings);
    g_hash_table_unref(recorder->noticed);
    g_ptr_array_unref(recorder->quick);
    g_free(recorder);
}

/* Stores a notice about the benchmark, unless there has been one on that topic. */
G_GNUC_PRINTF(5, 6)
static bool recorder_notice(Recorder *recorder, const Entry *entry, const char *topic, GError **error,
                            const char *format, ...)
{
    const Series *benchmark = entry->benchmark;
    if (!g_hash_table_add(recorder->noticed,
                          g_strdup_printf("%" G_GINT64_FORMAT " %s", benchmark->id, topic)))
        return true;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return store_add_notice(recorder->schedule->store, benchmark->campaign, benchmark->id, topic, text,
                            error);
}

static void add_reading(Recorder *recorder, StoreId metric, double value, double coverage)
{
    const Reading reading = {metric, value, coverage};
    if (isfinite(value))
        g_array_append_val(recorder->readings, reading);
}

/* A counted run keeps only what no other run can give. */
static bool gather_readings(Recorder *recorder, const Entry *entry, const LaunchResult *result, bool counted,
                            GError **error)
{
    const StoreId *metrics = metric_ids(recorder, kind_of(entry->benchmark)->parse != NULL, error);
    if (!metrics)
        return false;
    const Counters *counters = connection_counters(recorder->connection);
    if (counted)
        g_array_set_size(recorder->readings, 0);
    for (size_t i = 0; !counted && i < USAGE_COUNT; i++)
        add_reading(recorder, metrics[i],
                    G_STRUCT_MEMBER(const double, &result->usage, usage_metrics[i].offset), 1);
    for (size_t i = 0; i < result->reading_count; i++) {
        const CounterReading *reading = &result->readings[i];
        if (!counted || counters->items[reading->counter].scope != SCOPE_FROM_USAGE)
            add_reading(recorder, metrics[USAGE_COUNT + reading->counter], reading->value, reading->coverage);
    }

    return true;
}

static double median_time_s(const Entry *entry)
{
    return quantile_of(entry->runs->metrics[0].values, entry->runs->count, 0.5);
}

static bool judge_quick(Recorder *recorder, GError **error)
{
    while (recorder->probe_count == PROBES && recorder->quick->len > 0) {
        const Entry *entry = g_ptr_array_steal_index(recorder->quick, 0);
        const double cost_s = quantile_of(recorder->probes_s, PROBES, 0.5);
        if (median_time_s(entry) < NEAR_LAUNCH_FACTOR * cost_s &&
            !recorder_notice(
                recorder, entry, "launch_cost", error,
                _("Its time is near the launch cost of any command here (%s), which is never subtracted. "
                  "Give it more work to do."),
                units_format(cost_s, UNIT_SECONDS).text))
            return false;
    }
    return true;
}

static bool check_launch_cost(Recorder *recorder, Entry *entry, GError **error)
{
    const size_t count = entry->runs->good;
    if (!kind_of(entry->benchmark)->parse && count > 0 &&
        count == MIN(RUNS_TO_JUDGE_SPEED, entry->benchmark->max_runs) &&
        median_time_s(entry) < NEAR_LAUNCH_LIMIT_S)
        g_ptr_array_add(recorder->quick, entry);
    return judge_quick(recorder, error);
}

const Launch *recorder_probe(const Recorder *recorder)
{
    static const char *const words[] = {"true", NULL};
    static const Launch probe = {.argv = words, .timeout_s = PROBE_TIMEOUT_S};
    return recorder->quick->len > 0 ? &probe : NULL;
}

bool recorder_take_probe(Recorder *recorder, const LaunchResult *result, GError **error)
{
    /* Where even `true` fails, no time is near its cost. */
    recorder->probes_s[recorder->probe_count++] =
        launch_outcome(result, NULL) == RUN_GOOD ? result->time_s : 0;
    return judge_quick(recorder, error);
}

static bool add_run(Recorder *recorder, Entry *entry, const LaunchResult *result, RunOutcome role,
                    gint64 round, GError **error)
{
    Run run = {
        .round = role == RUN_GOOD ? round : RUN_NO_ROUND,
        .machine = recorder->machine,
        .started_us = result->started_us,
        .outcome = launch_outcome(result, entry->spec->expect_exit),
        .status = result->status,
        .time_s = result->time_s,
    };
    g_array_set_size(recorder->readings, 0);
    const BenchmarkKind *kind = kind_of(entry->benchmark);
    g_autofree char *note = NULL;
    if (kind->parse && !kind->parse(entry->spec, entry->benchmark, result, recorder->schedule->store, &run,
                                    recorder->readings, &note, error))
        return false;
    if (run.outcome == RUN_GOOD) {
        if ((note && !recorder_notice(recorder, entry, "whole_process", error, "%s", note)) ||
            !gather_readings(recorder, entry, result, role == RUN_COUNTED, error))
            return false;
        g_autofree char *refusal = NULL;
        if (role != RUN_COUNTED && !metrics_read(recorder->schedule->store, entry, result, run.round,
                                                 recorder->readings, &refusal, error))
            return false;
        if (refusal)
            return schedule_finish(recorder->schedule, entry, STOP_FAILED, refusal, error);
        run.outcome = role;
        entry->last_run.time_s = run.time_s;
        entry->last_run.cpus = (result->usage.user_s + result->usage.system_s) / result->time_s;
    } else {
        run.output = note = note ? note : launch_output(result);
    }
    Probes probes = launch_probes(result);
    if (probes.values[PROBE_AFTER] > 0)
        probes.values[PROBE_USUAL] = (float)recorder->usual_level_s;
    if (run.outcome == RUN_GOOD && !recorder->schedule->spec->no_probes) {
        run.probes = &probes;
        run.busy = result->busy;
    }
    run.readings = (const void *)recorder->readings->data;
    run.reading_count = recorder->readings->len;
    if (result->leftovers && result->outcome != LAUNCH_TIMED_OUT &&
        !recorder_notice(recorder, entry, "leftovers", error,
                         _("It left processes running, which were killed before the next run. Their work is "
                           "not in its time.")))
        return false;
    return stop_rules_add_run(recorder->schedule, entry, &run, error) &&
           check_launch_cost(recorder, entry, error);
}

/* One commit, so that a run and its samples are stored together. */
bool recorder_add(Recorder *recorder, Entry *entry, const LaunchResult *result, RunOutcome role, gint64 round,
                  GError **error)
{
    Store *store = recorder->schedule->store;
    return store_begin(store, error) &&
           store_end(store, add_run(recorder, entry, result, role, round, error), error);
}
