#include "measure/kind.h"

#include "base/error.h"
#include "measure/go_benchmark.h"
#include "measure/stop_rules.h"
#include "predict/instability/store.h"

static bool fail_package(Schedule *schedule, Entry *entry, const char *stage, const LaunchResult *result,
                         GError **error)
{
    const bool explains = result->outcome == LAUNCH_EXITED;
    g_autofree char *output = explains ? go_explain_failure(result) : launch_output(result);
    const Failure failure = {explains ? RUN_REPORTED : launch_outcome(result, NULL), result->status, output};
    return schedule_fail(schedule, entry, stage, &failure, error);
}

static bool go_is_placeholder(const Entry *entry)
{
    g_autofree char *path = go_benchmark_path(entry->spec, entry->benchmark);
    return !path;
}

static bool go_want_change(KindState *state, const Entry *entry, const GoChange **change, GError **error)
{
    if (!state->selector)
        state->selector = go_selector_new();
    return go_selector_want(state->selector, state->schedule, entry->spec, change, error);
}

static bool go_build(KindState *state, Entry *entry, char **program, GError **error)
{
    const CampaignSpec *spec = state->schedule->spec;
    const bool is_package = go_is_placeholder(entry);
    const BenchmarkSpec *twin =
        is_package && !spec->only_changed ? go_selector_find_twin(spec, entry->spec) : NULL;
    if (twin && (!go_builder_want(state->builder, entry->spec) || !go_builder_want(state->builder, twin)))
        return true;
    if (twin ? go_builder_same_binaries(state->builder, entry->spec, twin)
             : is_package && spec->only_changed) {
        const GoChange *change;
        if (!go_want_change(state, entry, &change, error))
            return false;
        if (!change)
            return true;
        g_autoptr(GPtrArray) none = g_ptr_array_new();
        if (!change->has_others)
            return schedule_replace(state->schedule, entry, none, error);
    }
    const LaunchResult *build = go_builder_want(state->builder, entry->spec);
    if (build && launch_outcome(build, NULL) != RUN_GOOD)
        return fail_package(state->schedule, entry, _("it does not build"), build, error);
    if (build && (!is_package || go_scanner_want(go_builder_scanner(state->builder), entry->spec)))
        *program = go_builder_binary(state->builder, entry->spec);
    return true;
}

/* Where the problem would make a run take far longer than its benchtime, b.N is fixed. */
static char **go_run_words(const Entry *entry, const char *program)
{
    char **words = go_benchmark_words(entry->spec, entry->benchmark, program);
    const Problem *problem = problems_find(entry->benchmark->problems, PROBLEM_UNTIMED);
    problem = problem ? problem : problems_find(entry->benchmark->problems, PROBLEM_RUNAWAY);
    return problem ? go_benchmark_fix_iterations(words, problem->iterations[0]) : words;
}

/* NULL if the package has not been scanned. */
static const ScanBenchmark *find_source(KindState *state, const BenchmarkSpec *package, const char *path)
{
    const char *cause = NULL;
    const Scan *scan = go_scanner_result(go_builder_scanner(state->builder), package, &cause);
    return scan ? scan_find(scan, package->go.package, path) : NULL;
}

static Checks go_start_checks(KindState *state, const Entry *entry)
{
    g_autofree char *path = go_benchmark_path(entry->spec, entry->benchmark);
    const ScanBenchmark *source = find_source(state, entry->spec, path);
    if (problems_shown_by_runs(entry->benchmark->problems) || (source && source->review->is_unchecked))
        return (Checks){0};
    return checks_start(go_spec_setting(&entry->spec->go, path).benchtime);
}

static bool go_take_check(KindState *state, Entry *entry, Checks *checks, const LaunchResult *result,
                          GError **error)
{
    Series *series = entry->benchmark;
    const double time_s = go_benchmark_time_s(entry->spec, series, result);
    if (result->outcome == LAUNCH_TIMED_OUT && checks->limit_s > 0 && result->time_s >= checks->limit_s)
        checks_add_timeout(checks);
    else
        checks_add(checks, (CheckRun){checks->next, time_s * checks->next, result->time_s,
                                      result->usage.user_s + result->usage.system_s});
    if (!checks->has_found || problems_find(series->problems, checks->found.kind))
        return true;
    g_autofree char *path = go_benchmark_path(entry->spec, series);
    const ScanBenchmark *source = find_source(state, entry->spec, path);
    Problem problem = checks->found;
    if (source) {
        problem.file = (char *)source->file;
        problem.line = source->line;
    }
    problems_add(&series->problems, &problem);
    return store_update_series(state->schedule->store, series, error);
}

static char **go_command(KindState *state, const Entry *entry, const char *program)
{
    if (!go_is_placeholder(entry))
        return go_run_words(entry, program);
    if (state->discovered != entry->benchmark->id)
        go_discovery_clear(&state->discovery);
    state->discovered = entry->benchmark->id;
    return go_discovery_words(&state->discovery, entry->spec, program);
}

/* A scan that failed leaves a notice, and is no error. */
static bool keep_source_features(KindState *state, const BenchmarkSpec *package, GError **error)
{
    Schedule *schedule = state->schedule;
    const char *cause = NULL;
    const Scan *scan = go_scanner_result(go_builder_scanner(state->builder), package, &cause);
    if (scan)
        return stability_keep_source(schedule->store, schedule->campaign, scan, error) &&
               stop_predicted_by_source(schedule, error);
    if (!cause) /* go.mod has come or gone since */
        return true;
    g_autofree char *notice =
        g_strdup_printf(_("The source could not be scanned, so nothing is predicted from it: %s"), cause);
    return store_add_notice(schedule->store, schedule->campaign, 0, "scan", notice, error);
}

static bool go_discover(KindState *state, Entry *entry, const LaunchResult *result, GError **error)
{
    Schedule *schedule = state->schedule;
    const BenchmarkSpec *package = entry->spec;
    const GoChange *change = NULL;
    if (schedule->spec->only_changed && !go_want_change(state, entry, &change, error))
        return false;
    state->discovery.left_out = change ? change->unchanged : NULL;
    if (!go_discovery_take(&state->discovery, package, result))
        return fail_package(schedule, entry, _("its test binary does not start"), result, error);
    if (state->discovery.functions->len > 0)
        return true;
    state->discovered = 0;
    const GPtrArray *paths = state->discovery.paths;
    if (paths->len == 0 && schedule->entries->len == 1 && !(change && change->unchanged->len > 0))
        return schedule_finish(schedule, entry, STOP_FAILED,
                               _("its benchmarks were all skipped, or none matches"), error);
    g_autoptr(GPtrArray) found = g_ptr_array_new_with_free_func((GDestroyNotify)series_free);
    for (guint i = 0; i < paths->len; i++) {
        const char *path = paths->pdata[i];
        const ScanBenchmark *source = find_source(state, package, path);
        Series *series = go_benchmark_series(package, entry->benchmark, path);
        if (source)
            series->problems = review_problems_of(source->review, path + strlen(source->name));
        g_ptr_array_add(found, series);
    }
    return schedule_replace(schedule, entry, found, error) &&
           (found->len == 0 || keep_source_features(state, package, error));
}

const BenchmarkKind *kind_of(const Series *series)
{
    static const BenchmarkKind kinds[] = {
        [SERIES_COMMAND] = {0},
        [SERIES_GO] = {.build = go_build,
                       .build_now = go_build_now,
                       .is_placeholder = go_is_placeholder,
                       .discover = go_discover,
                       .command = go_command,
                       .count_operations = go_benchmark_count_iterations,
                       .fix_work = go_benchmark_fix_iterations,
                       .start_checks = go_start_checks,
                       .take_check = go_take_check,
                       .parse = go_benchmark_parse},
        [SERIES_IMPORTED] = {0},
    };
    return &kinds[series->kind];
}

void kind_state_clear(KindState *state)
{
    go_discovery_clear(&state->discovery);
    g_clear_pointer(&state->selector, go_selector_free);
}
