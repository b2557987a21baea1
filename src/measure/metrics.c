#include "measure/metrics.h"

#include "base/error.h"
#include "measure/budget.h"
#include "stats/sample.h"
#include "stats/warm_up.h"
#include "store/samples.h"

#include <math.h>

enum { QUOTED_CHARACTERS = 40 };

static bool needs_whole_output(const MetricSpec *metric)
{
    return metric->take != TAKE_LAST;
}

bool metrics_need_whole_output(const BenchmarkSpec *spec)
{
    for (guint i = 0; i < spec->metrics->len; i++) {
        const MetricSpec *metric = spec->metrics->pdata[i];
        if (!metric->command && needs_whole_output(metric))
            return true;
    }
    return false;
}

/* The follow-ups have a place for each metric, which is NULL if it has no command, and then one for
 * `conclude`. */
bool metrics_follow_up(LaunchResult *run, const BenchmarkSpec *spec, const Schedule *schedule,
                       Connection *connection)
{
    if (!run->follow_ups)
        run->follow_ups = g_ptr_array_new_with_free_func((GDestroyNotify)launch_result_free);
    const bool ended_well = launch_outcome(run, spec->expect_exit) == RUN_GOOD;
    for (GPtrArray *done = run->follow_ups; done->len <= spec->metrics->len; g_ptr_array_add(done, NULL)) {
        const MetricSpec *metric = done->len < spec->metrics->len ? spec->metrics->pdata[done->len] : NULL;
        const char *line = metric ? metric->command : spec->conclude;
        if (!line || (metric && !ended_well))
            continue;
        g_autofree char *cwd = connection_locate(connection, spec, NULL);
        connection_launch(connection, &(Launch){.argv = (const char *[]){"/bin/sh", "-c", line, NULL},
                                                .env = (const char *const *)spec->env,
                                                .cwd = cwd,
                                                .output = metric ? OUTPUT_PIPE : OUTPUT_DISCARD,
                                                .whole_output = metric && needs_whole_output(metric),
                                                .timeout_s = budget_setup_limit_s(schedule)});
        return true;
    }
    return false;
}

typedef struct {
    GArray *values; /* of double */
    size_t count;   /* with those that were no number */
    char *stray;    /* the first of those, or NULL */
} Matches;

static void matches_clear(Matches *matches)
{
    g_array_unref(matches->values);
    g_free(matches->stray);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Matches, matches_clear)

static void add_match(Matches *matches, const GMatchInfo *match)
{
    g_autofree char *capture = g_match_info_fetch(match, 1);
    if (!capture) /* the group took no part, for which GLib 2.66 gives no empty text */
        capture = g_strdup("");
    char *end;
    const double value = g_ascii_strtod(g_strstrip(capture), &end);
    if (end != capture && !*end && isfinite(value))
        g_array_append_val(matches->values, value);
    else if (!matches->stray)
        matches->stray = g_utf8_substring(capture, 0, MIN(g_utf8_strlen(capture, -1), QUOTED_CHARACTERS));
}

static void find_matches(const MetricSpec *metric, const char *text, Matches *matches)
{
    g_autoptr(GMatchInfo) match = NULL;
    /* With its length, so that no match has to measure the text again. */
    g_regex_match_full(metric->pattern, text, (gssize)strlen(text), 0, 0, &match, NULL);
    for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        if (metric->take == TAKE_LAST) {
            g_array_set_size(matches->values, 0);
            g_clear_pointer(&matches->stray, g_free);
        }
        add_match(matches, match);
        matches->count++;
        if (metric->take == TAKE_FIRST)
            break;
    }
}

static char *describe_failure(const LaunchResult *result)
{
    g_autofree char *output = launch_output(result);
    return failure_describe(&(Failure){launch_outcome(result, NULL), result->status, output});
}

/* Why some or all of a run's values are missing; NULL if none are. */
static char *explain_gap(const MetricSpec *metric, const Matches *matches)
{
    if (matches->count == 0)
        return g_strdup_printf(
            _("The pattern of the metric \"%s\" matched nothing in a run's output, so it is missing there."),
            metric->name);
    if (!matches->stray)
        return NULL;
    return g_strdup_printf(
        _("The pattern of the metric \"%s\" caught \"%s\", which is not a number, so it is "
          "missing there. Its first group must hold the number alone."),
        metric->name, matches->stray);
}

/* Returns what the user should know, or NULL. */
static char *search_output(const MetricSpec *metric, const LaunchResult *source, Matches *matches)
{
    if (metric->command && launch_outcome(source, NULL) != RUN_GOOD) {
        g_autofree char *cause = describe_failure(source);
        return g_strdup_printf(
            _("The metric \"%s\" could not be read after a run, so it is missing there: %s."), metric->name,
            cause);
    }
    find_matches(metric, source->whole.out ? source->whole.out->str : source->stdout_text, matches);
    if (matches->count == 0)
        find_matches(metric, source->whole.err ? source->whole.err->str : source->stderr_text, matches);
    return explain_gap(metric, matches);
}

static char *explain_refusal(const MetricSpec *metric, const LaunchResult *source, size_t matches)
{
    if (source->whole.overflowed && needs_whole_output(metric))
        return g_strdup_printf(_("a run printed over %d MiB, too much to search for the metric \"%s\"; print "
                                 "less in each run, or add \"take: last\""),
                               LINK_WHOLE_BYTES >> 20, metric->name);
    if (metric->take == TAKE_ONLY && matches > 1)
        return g_strdup_printf(_("the metric \"%s\" matched %zu times in one run; add \"take: all\" to make "
                                 "each match a sample, or \"take: first\" or \"take: last\""),
                               metric->name, matches);
    return NULL;
}

/* What stands for a run's samples where there is room for one number. */
static double level_of(const RunSamples *samples, bool auto_warmup)
{
    const size_t first = auto_warmup ? warm_up_find(samples->values, samples->count).length : 0;
    return quantile_of(samples->values + first, samples->count - first, 0.5);
}

bool metrics_read(Store *store, const Entry *entry, const LaunchResult *run, gint64 round, GArray *readings,
                  char **refusal, GError **error)
{
    const Series *series = entry->benchmark;
    for (guint i = 0; i < entry->spec->metrics->len && !*refusal; i++) {
        const MetricSpec *metric = entry->spec->metrics->pdata[i];
        const LaunchResult *source = metric->command ? run->follow_ups->pdata[i] : run;
        g_auto(Matches) matches = {.values = g_array_new(FALSE, FALSE, sizeof(double))};
        g_autofree char *notice = search_output(metric, source, &matches);
        g_autofree char *topic = g_strconcat("metric:", metric->name, NULL);
        *refusal = explain_refusal(metric, source, matches.count);
        if (notice && !*refusal &&
            !store_add_notice(store, series->campaign, series->id, topic, notice, error))
            return false;
        if (*refusal || matches.values->len == 0)
            continue;
        const bool is_kept = metric->take == TAKE_ALL && round != RUN_NO_ROUND;
        const RunSamples samples = {is_kept ? store_next_run_number(store, series->id, error) : 1, round,
                                    store_metric(store, metric->name, metric->unit, metric->better, error),
                                    (const void *)matches.values->data, matches.values->len};
        if (!samples.run || !samples.metric ||
            (is_kept && !store_add_samples(store, series->id, &samples, error)))
            return false;
        g_array_append_vals(readings, &(Reading){samples.metric, level_of(&samples, series->auto_warmup), 1},
                            1);
    }
    return true;
}
