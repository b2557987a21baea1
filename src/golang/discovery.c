#include "golang/discovery.h"

#include "base/error.h"
#include "golang/binary.h"
#include "golang/packages.h"
#include "measure/recorder.h"

struct GoSurvey {
    Schedule *schedule;
    GoSource *source;
    /* Of the package that is being probed: */
    StoreId probed;       /* its stand-in benchmark; 0 until its functions are listed */
    GPtrArray *functions; /* those left to probe */
    GPtrArray *paths;     /* those found so far */
};

GoSurvey *go_survey_new(Schedule *schedule, GoSource *source)
{
    GoSurvey *survey = g_new(GoSurvey, 1);
    *survey = (GoSurvey){.schedule = schedule,
                         .source = source,
                         .functions = g_ptr_array_new_with_free_func(g_free),
                         .paths = g_ptr_array_new_with_free_func(g_free)};
    return survey;
}

void go_survey_free(GoSurvey *survey)
{
    g_ptr_array_unref(survey->functions);
    g_ptr_array_unref(survey->paths);
    g_free(survey);
}

char **go_survey_words(const GoSurvey *survey, const Entry *entry, const char *binary)
{
    g_autofree char *path = go_benchmark_path(entry->spec, entry->benchmark);
    if (path)
        return go_measure_words(entry->spec, binary, path);
    if (survey->probed != entry->benchmark->id)
        return go_list_words(binary);
    g_autofree char *pattern = go_narrow_match(entry->spec->go.match, survey->functions->pdata[0]);
    return go_probe_words(binary, pattern);
}

static bool fail_package(GoSurvey *survey, Entry *entry, const char *stage, const LaunchResult *result,
                         GError **error)
{
    g_autofree char *printed = recorder_output(result);
    const bool explains = result->outcome == LAUNCH_EXITED;
    g_autofree char *output = explains ? go_explain_failure(printed) : g_strdup(printed);
    const Failure failure = {explains ? RUN_REPORTED : recorder_outcome(result, NULL), result->status,
                             output};
    return schedule_fail(survey->schedule, entry, stage, &failure, error);
}

bool go_survey_fail_build(GoSurvey *survey, Entry *entry, const LaunchResult *build, GError **error)
{
    return fail_package(survey, entry, _("it does not build"), build, error);
}

static void take_functions(GoSurvey *survey, const Entry *entry, const LaunchResult *result)
{
    survey->probed = entry->benchmark->id;
    g_ptr_array_set_size(survey->functions, 0);
    g_ptr_array_set_size(survey->paths, 0);
    g_auto(GStrv) lines = g_strsplit(result->stdout_text, "\n", -1);
    for (char **line = lines; *line; line++) {
        /* What the package prints as it starts may come first. */
        g_autofree char *pattern = g_regex_match_simple("^Benchmark\\w*$", *line, 0, 0)
                                       ? go_narrow_match(entry->spec->go.match, *line)
                                       : NULL;
        if (pattern)
            g_ptr_array_add(survey->functions, g_strdup(*line));
    }
}

/* A function that crashes or hangs is kept whole, so that measuring it shows the failure. */
static void take_probe(GoSurvey *survey, const LaunchResult *result)
{
    g_autofree char *function = g_ptr_array_steal_index(survey->functions, 0);
    const guint before = survey->paths->len;
    go_read_probe(result, survey->paths);
    const bool ended_properly =
        result->outcome == LAUNCH_EXITED && (result->status == 0 || strstr(result->stdout_text, "\nFAIL\n"));
    const bool listed =
        survey->paths->len > before && g_str_equal(survey->paths->pdata[survey->paths->len - 1], function);
    if (!ended_properly && !listed)
        g_ptr_array_add(survey->paths, g_steal_pointer(&function));
}

static bool replace_package(GoSurvey *survey, Entry *entry, GError **error)
{
    survey->probed = 0;
    if (survey->paths->len == 0 && survey->schedule->entries->len == 1)
        return schedule_finish(survey->schedule, entry, STOP_FAILED,
                               _("its benchmarks were all skipped, or none matches"), error);
    g_autoptr(GPtrArray) found = g_ptr_array_new_with_free_func((GDestroyNotify)series_free);
    for (guint i = 0; i < survey->paths->len; i++) {
        Series *benchmark = g_new0(Series, 1);
        benchmark->name = go_benchmark_name(entry->spec, survey->paths->pdata[i]);
        benchmark->command = go_benchmark_command(entry->spec, survey->paths->pdata[i]);
        g_ptr_array_add(found, benchmark);
    }
    const BenchmarkSpec *package = entry->spec;
    return schedule_replace(survey->schedule, entry, found, error) &&
           (found->len == 0 || go_source_keep(survey->source, survey->schedule, package, error));
}

bool go_survey_take(GoSurvey *survey, Entry *entry, const LaunchResult *result, GError **error)
{
    const bool good = recorder_outcome(result, NULL) == RUN_GOOD;
    if (survey->probed == entry->benchmark->id)
        take_probe(survey, result);
    else if (good)
        take_functions(survey, entry, result);
    else
        return fail_package(survey, entry, _("its test binary does not start"), result, error);
    return survey->functions->len > 0 || replace_package(survey, entry, error);
}
