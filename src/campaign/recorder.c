#include "campaign/recorder.h"

#include "base/error.h"
#include "base/units.h"
#include "campaign/checkup.h"
#include "campaign/go_binary.h"
#include "machine/record.h"
#include "stats/sample.h"

#include <math.h>

/* A time below this many launch costs is largely launch cost. No launch costs as much as the limit. */
#define NEAR_LAUNCH_FACTOR 3
#define NEAR_LAUNCH_LIMIT_S 0.02
enum { RUNS_TO_JUDGE_SPEED = 5 };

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
    Link *link;
    StoreId machine;
    StoreId *metrics[2];  /* the usage's, then the counters'; by whether they cover more than `time`. NULL
                             until needed. */
    GArray *readings;     /* of the run at hand */
    GHashTable *noticed;  /* "BENCHMARK TOPIC" */
    double launch_cost_s; /* 0 until it is needed */
};

static const StoreId *metric_ids(Recorder *recorder, bool whole_process, GError **error)
{
    const Counters *counters = link_counters(recorder->link);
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

static bool store_circumstances(Recorder *recorder, GError **error)
{
    Store *store = recorder->schedule->store;
    const Benchmark *any = ((const Entry *)recorder->schedule->entries->pdata[0])->benchmark;
    const Counters *counters = link_counters(recorder->link);
    g_autoptr(MachineRecord) machine = machine_record_read(MACHINE_ROOT);
    g_autofree char *json = machine_record_to_json(machine, counters_scope(counters));
    g_autofree char *missing = counters_explain(counters);
    recorder->machine = store_add_machine(store, any->campaign, any->system, machine->host, json, error);
    return recorder->machine &&
           (!missing || store_add_notice(store, any->campaign, 0, "counters", missing, error));
}

Recorder *recorder_new(Schedule *schedule, Link *link, GError **error)
{
    g_autoptr(Recorder) recorder = g_new(Recorder, 1);
    *recorder = (Recorder){.schedule = schedule,
                           .link = link,
                           .readings = g_array_new(FALSE, FALSE, sizeof(Reading)),
                           .noticed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    if (!link_set_counters(link, (const char *const *)schedule->spec->counters, error) ||
        !store_begin(schedule->store, error) ||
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
    g_free(recorder);
}

bool recorder_notice(Recorder *recorder, const Entry *entry, const char *topic, GError **error,
                     const char *format, ...)
{
    const Benchmark *benchmark = entry->benchmark;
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

RunOutcome recorder_outcome(const LaunchResult *result, const GArray *expected_exits)
{
    switch (result->outcome) {
    case LAUNCH_EXITED:
        for (guint i = 0; expected_exits && i < expected_exits->len; i++)
            if (g_array_index(expected_exits, int, i) == result->status)
                return RUN_GOOD;
        return !expected_exits && result->status == 0 ? RUN_GOOD : RUN_BAD_EXIT;
    case LAUNCH_SIGNALLED:
        return RUN_SIGNALLED;
    case LAUNCH_TIMED_OUT:
        return RUN_TIMED_OUT;
    default:
        return RUN_NOT_STARTED;
    }
}

char *recorder_output(const LaunchResult *result)
{
    if (result->cause)
        return g_strdup(result->cause);
    const size_t length = strlen(result->stdout_text);
    const char *tail =
        length > LINK_STDERR_BYTES
            ? g_utf8_next_char(g_utf8_prev_char(result->stdout_text + length - LINK_STDERR_BYTES))
            : result->stdout_text;
    return g_strconcat(tail, *tail && !g_str_has_suffix(tail, "\n") ? "\n" : "", result->stderr_text, NULL);
}

static void add_reading(Recorder *recorder, StoreId metric, double value, double coverage)
{
    const Reading reading = {metric, value, coverage};
    if (isfinite(value))
        g_array_append_val(recorder->readings, reading);
}

/* The pattern's first group in its last match, since results follow progress reports; NULL if none. */
static char *last_capture(const GRegex *pattern, const char *text)
{
    char *capture = NULL;
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(pattern, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_free(capture);
        capture = g_match_info_fetch(match, 1);
    }
    return capture;
}

static bool add_printed_metric(Recorder *recorder, const Entry *entry, const MetricSpec *metric,
                               const LaunchResult *result, GError **error)
{
    g_autofree char *capture = last_capture(metric->pattern, result->stdout_text);
    if (!capture)
        capture = last_capture(metric->pattern, result->stderr_text);
    g_autofree char *topic = g_strconcat("metric:", metric->name, NULL);
    if (!capture)
        return recorder_notice(
            recorder, entry, topic, error,
            _("The pattern of the metric \"%s\" matched nothing in a run's output, so it is missing there."),
            metric->name);
    char *end;
    const double value = g_ascii_strtod(g_strstrip(capture), &end);
    if (end == capture || *end || !isfinite(value))
        return recorder_notice(
            recorder, entry, topic, error,
            _("The pattern of the metric \"%s\" caught \"%.40s\", which is not a number, so it is "
              "missing there. Its first group must hold the number alone."),
            metric->name, capture);
    const StoreId id =
        store_metric(recorder->schedule->store, metric->name, metric->unit, metric->better, error);
    add_reading(recorder, id, value, 1);
    return id != 0;
}

static bool gather_readings(Recorder *recorder, const Entry *entry, const LaunchResult *result,
                            GError **error)
{
    const StoreId *metrics = metric_ids(recorder, entry->spec->go.package != NULL, error);
    if (!metrics)
        return false;
    for (size_t i = 0; i < USAGE_COUNT; i++)
        add_reading(recorder, metrics[i],
                    G_STRUCT_MEMBER(const double, &result->usage, usage_metrics[i].offset), 1);
    for (size_t i = 0; i < result->reading_count; i++) {
        const CounterReading *reading = &result->readings[i];
        add_reading(recorder, metrics[USAGE_COUNT + reading->counter], reading->value, reading->coverage);
    }
    for (guint i = 0; i < entry->spec->metrics->len; i++)
        if (!add_printed_metric(recorder, entry, entry->spec->metrics->pdata[i], result, error))
            return false;
    return true;
}

static bool check_launch_cost(Recorder *recorder, const Entry *entry, GError **error)
{
    const GArray *times = entry->stopping.times_s;
    if (entry->spec->go.package || times->len == 0 ||
        times->len != MIN(RUNS_TO_JUDGE_SPEED, entry->benchmark->max_runs))
        return true;
    g_autoptr(SortedSample) sample = sample_sort(&g_array_index(times, double, 0), times->len);
    const double median_s = sample_quantile(sample, 0.5);
    if (median_s < NEAR_LAUNCH_LIMIT_S && recorder->launch_cost_s == 0)
        recorder->launch_cost_s = checkup_launch_cost(recorder->link);
    if (!(median_s < NEAR_LAUNCH_FACTOR * recorder->launch_cost_s))
        return true;
    return recorder_notice(
        recorder, entry, "launch_cost", error,
        _("Its time is near the launch cost of any command here (%s), which is never subtracted. "
          "Give it more work to do."),
        units_format(recorder->launch_cost_s, UNIT_SECONDS).text);
}

/* A Go benchmark times itself, and says whether it failed: this mends `run` to match. */
static bool read_go_benchmark(Recorder *recorder, const Entry *entry, const LaunchResult *result, Run *run,
                              GError **error)
{
    Store *store = recorder->schedule->store;
    g_autofree char *path = go_benchmark_path(entry->spec, entry->benchmark);
    g_auto(GoOutput) output;
    go_output_init(&output);
    run->time_s = NAN;
    if (run->outcome == RUN_BAD_EXIT ||
        (run->outcome == RUN_GOOD && !go_read_measurement(result, path, &output)))
        run->outcome = RUN_REPORTED;
    if (run->outcome != RUN_GOOD)
        return true;
    run->time_s = output.time_s;
    const StoreId wall =
        store_metric(store, METRIC_PROCESS_PREFIX METRIC_TIME, UNIT_SECONDS, BETTER_LOWER, error);
    if (!wall || !go_output_readings(&output, store, recorder->readings, error))
        return false;
    add_reading(recorder, wall, result->time_s, 1);
    return recorder_notice(
        recorder, entry, "whole_process", error,
        _("Its time is Go's ns/op. Peak memory and the metrics named process_… cover the whole test "
          "process, not one operation."));
}

static char *failure_output(const LaunchResult *result, RunOutcome outcome)
{
    g_autofree char *printed = outcome == RUN_GOOD ? NULL : recorder_output(result);
    return outcome == RUN_REPORTED ? go_explain_failure(printed) : g_steal_pointer(&printed);
}

bool recorder_add(Recorder *recorder, Entry *entry, const LaunchResult *result, bool warmup, GError **error)
{
    Run run = {
        .round = warmup ? RUN_NO_ROUND : recorder->schedule->round,
        .machine = recorder->machine,
        .started_us = result->started_us,
        .outcome = recorder_outcome(result, entry->spec->expect_exit),
        .status = result->status,
        .time_s = result->time_s,
    };
    g_array_set_size(recorder->readings, 0);
    if ((entry->spec->go.package && !read_go_benchmark(recorder, entry, result, &run, error)) ||
        (run.outcome == RUN_GOOD && !gather_readings(recorder, entry, result, error)))
        return false;
    g_autofree char *output = failure_output(result, run.outcome);
    run.output = output;
    run.readings = (const void *)recorder->readings->data;
    run.reading_count = recorder->readings->len;
    if (warmup && run.outcome == RUN_GOOD)
        run.outcome = RUN_WARMUP;
    if (result->leftovers && result->outcome != LAUNCH_TIMED_OUT &&
        !recorder_notice(recorder, entry, "leftovers", error,
                         _("It left processes running, which were killed before the next run. Their work is "
                           "not in its time.")))
        return false;
    return schedule_add_run(recorder->schedule, entry, &run, error) &&
           check_launch_cost(recorder, entry, error);
}
