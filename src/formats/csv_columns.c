#include "formats/csv_columns.h"

#include "base/csv.h"
#include "base/number.h"
#include "base/units.h"
#include "formats/naming.h"

#include <string.h>

/* The keys for each role, best first. The rank is a key's place here. */
static const char *const role_keys[ROLE_COUNTER][14] = {
    [ROLE_CAMPAIGN] = {"campaign"},
    [ROLE_SYSTEM] = {"system", "host", "hostname", "machine"},
    [ROLE_BENCHMARK] = {"benchmark", "benchmark_name", "bench", "name", "command", "test", "workload",
                        "test_name", "test_case", "cmd", "program", "algorithm", "implementation"},
    [ROLE_BASE_NAME] = {COLUMN_BASE_NAME},
    [ROLE_RUN] = {"run", "run_number", "repeat", "repetition", "trial"},
    [ROLE_ROUND] = {"round"},
    [ROLE_PROCESS] = {COLUMN_PROCESS},
    [ROLE_FAILURE] = {COLUMN_FAILURE},
    [ROLE_COUNTED] = {COLUMN_COUNTED},
    [ROLE_DATE] = {"date", "datetime", "timestamp"},
    [ROLE_REVISION] = {"revision", "commit"},
    [ROLE_UNIT] = {"time_unit", "timeunit", "unit", "units"},
    [ROLE_TIME] = {"time", "wall_time", "walltime", "wall", "real_time", "real", "elapsed_time", "elapsed",
                   "run_time", "runtime", "duration", "execution_time", "seconds"},
};

/* The usual spellings of what varscope itself records. */
typedef struct {
    const char *metric, *unit, *header;
    const char *keys[7];
} KnownMetric;

static const KnownMetric known_metrics[] = {
    {METRIC_USER_TIME, UNIT_SECONDS, "user_s", {"user_time", "user", "utime", "user_cpu"}},
    {METRIC_SYSTEM_TIME,
     UNIT_SECONDS,
     "sys_s",
     {"system_time", "system", "sys", "sys_time", "stime", "sys_cpu"}},
    {METRIC_MAX_RSS, UNIT_BYTES, "max_rss_bytes", {"max_rss", "maxrss", "peak_rss", "peak_memory"}},
    {METRIC_MINOR_FAULTS, "", "minor_faults", {"minor_faults", "minor_page_faults", "minflt"}},
    {METRIC_MAJOR_FAULTS, "", "major_faults", {"major_faults", "major_page_faults", "majflt"}},
    {METRIC_VOLUNTARY_SWITCHES,
     "",
     "voluntary_switches",
     {"voluntary_switches", "voluntary_context_switches", "nvcsw"}},
    {METRIC_INVOLUNTARY_SWITCHES,
     "",
     "involuntary_switches",
     {"involuntary_switches", "involuntary_context_switches", "nivcsw"}},
};

/* A kB is 1024 bytes, as in getrusage(2) and time(1). */
static double bytes_in(const char *unit)
{
    static const char *const names[][5] = {
        {"b", "byte", "bytes"}, {"k", "kb", "kib", "kbytes"}, {"mb", "mib", "mbytes"}, {"gb", "gib"}};
    g_autofree char *lower = g_ascii_strdown(unit, -1);
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (g_strv_contains(names[i], lower))
            return (double)(1U << (10 * i));
    return 0;
}

double column_unit_size(const char *unit, const char *base)
{
    return g_str_equal(base, UNIT_SECONDS) ? units_seconds_in(unit)
           : g_str_equal(base, UNIT_BYTES) ? bytes_in(unit)
                                           : 0;
}

/* Whether `key` is one of `stems`, alone or before a unit of the kind `base`, as in "time_in_ms". Sets `size`
 * to that unit's, or to 0 if there is none. */
static bool match_key(const char *key, const char *const *stems, const char *base, size_t *rank, double *size)
{
    for (*rank = 0; stems[*rank]; ++*rank) {
        if (!g_str_has_prefix(key, stems[*rank]))
            continue;
        const char *rest = key + strlen(stems[*rank]);
        const char *unit = rest + (g_str_has_prefix(rest, "_in_") ? strlen("_in_") : *rest == '_');
        *size = unit > rest ? column_unit_size(unit, base) : 0;
        if (!*rest || *size > 0)
            return true;
    }
    return false;
}

const char *column_parameter(const char *header)
{
    const size_t length = strlen(COLUMN_PARAMETER);
    if (g_ascii_strncasecmp(header, COLUMN_PARAMETER, length - 1) != 0 || !header[length - 1] ||
        !strchr("_- ", header[length - 1]) || g_str_has_suffix(header, " is better)"))
        return NULL;
    return header + length;
}

bool column_is_time(const char *key)
{
    size_t rank;
    double size;
    return match_key(key, role_keys[ROLE_TIME], UNIT_SECONDS, &rank, &size);
}

double column_time_unit(const char *header)
{
    static const char *const runs[] = {"op", "iter", "iteration", "call", "run", NULL};
    g_autofree char *key = csv_key(header);
    g_auto(GStrv) words = g_strsplit(key, "_", -1);
    guint count = g_strv_length(words);
    const bool divides = strchr(header, '/') || (count > 1 && g_str_equal(words[count - 2], "per"));
    if (count > 1 && g_strv_contains(runs, words[count - 1]))
        count -= g_str_equal(words[count - 2], "per") ? 2 : 1;
    else if (divides)
        return 0;
    const double seconds = count > 0 ? units_seconds_in(words[count - 1]) : 0;
    /* Minutes, hours and days are left out: "size_m" and "run_min" are seldom times. */
    return seconds <= 1 ? seconds : 0;
}

bool column_may_be_time(const char *header)
{
    g_autofree char *key = csv_key(header);
    return column_time_unit(header) > 0 || g_str_has_suffix(key, "_time") || g_str_has_suffix(key, "latency");
}

static void find_role(ColumnMeaning *meaning, const char *key)
{
    for (meaning->role = 0; meaning->role < ROLE_COUNTER; meaning->role++)
        if (match_key(key, role_keys[meaning->role], meaning->role == ROLE_TIME ? UNIT_SECONDS : "",
                      &meaning->rank, &meaning->time_unit))
            break;
    if (g_str_equal(key, "seconds"))
        meaning->time_unit = 1;
}

static bool find_known_metric(ColumnMeaning *meaning, const char *key)
{
    for (const KnownMetric *known = known_metrics; known < known_metrics + G_N_ELEMENTS(known_metrics);
         known++) {
        size_t rank;
        double size;
        /* Without a unit, only our own name is sure to be in our own unit. */
        if (match_key(key, known->keys, known->unit, &rank, &size) &&
            (size > 0 || rank == 0 || !*known->unit)) {
            meaning->metric = g_strdup(known->metric);
            meaning->unit = g_strdup(known->unit);
            meaning->scale = size > 0 ? size : 1;
            return true;
        }
    }
    return false;
}

/* Takes the metric and its unit from the first two groups of `pattern`. */
static bool split_header(ColumnMeaning *meaning, const char *header, const char *pattern)
{
    g_auto(GStrv) parts = g_regex_split_simple(pattern, header, G_REGEX_DOTALL, 0);
    if (g_strv_length(parts) < 3)
        return false;
    meaning->metric = g_strdup(parts[1]);
    meaning->unit = g_strdup(parts[2]);
    return true;
}

ColumnMeaning column_interpret(const char *header)
{
    ColumnMeaning meaning = {.role = ROLE_COUNTER, .scale = 1};
    if (split_header(&meaning, header, "^(.+) \\((.*?)(?:, )?(?:higher|lower|neither) is better\\)$")) {
        meaning.better = g_str_has_suffix(header, "higher is better)")  ? BETTER_HIGHER
                         : g_str_has_suffix(header, "lower is better)") ? BETTER_LOWER
                                                                        : BETTER_UNKNOWN;
        meaning.is_explicit = true;
        return meaning;
    }
    g_autofree char *key = csv_key(header);
    find_role(&meaning, key);
    if (!find_known_metric(&meaning, key) && !split_header(&meaning, header, "^(.+?) +[[(]([^][()]+)[])]$")) {
        meaning.metric = g_strdup(header);
        meaning.unit = g_strdup("");
    }
    meaning.better = naming_direction(meaning.metric, meaning.unit);
    return meaning;
}

void column_clear(ColumnMeaning *meaning)
{
    g_free(meaning->metric);
    g_free(meaning->unit);
}

static bool reads_back(const char *header, const MetricColumn *series)
{
    g_auto(ColumnMeaning) meaning = column_interpret(header);
    return meaning.role == ROLE_COUNTER && naming_is_measured(meaning.metric, meaning.unit) &&
           !column_parameter(header) && meaning.scale == 1 && meaning.better == series->better &&
           g_str_equal(meaning.metric, series->name) && g_str_equal(meaning.unit, series->unit);
}

char *column_header(const MetricColumn *series)
{
    for (size_t i = 0; i < G_N_ELEMENTS(known_metrics); i++)
        if (reads_back(known_metrics[i].header, series))
            return g_strdup(known_metrics[i].header);
    const char *name = series->name, *unit = series->unit;
    g_autofree char *simple = *unit ? g_strdup_printf("%s (%s)", name, unit) : g_strdup(name);
    if (series->better == BETTER_LOWER && reads_back(simple, series))
        return g_steal_pointer(&simple);
    return g_strdup_printf("%s (%s%s%s is better)", name, unit, *unit ? ", " : "",
                           series->better == BETTER_UNKNOWN ? "neither" : direction_names[series->better]);
}

char *column_format_failure(const Run *run)
{
    const char *name = run_outcome_name(run->outcome);
    if (run->outcome == RUN_BAD_EXIT || run->outcome == RUN_SIGNALLED)
        return g_strdup_printf("%s %d", name, run->status);
    if (run->outcome == RUN_TIMED_OUT && run->time_s > 0)
        return g_strdup_printf("%s %s", name, number_format(run->time_s).text);
    if (run->outcome == RUN_TIMED_OUT || !run->output || !*run->output)
        return g_strdup(name);
    g_autofree char *cause = failure_describe(&(Failure){run->outcome, .output = (char *)run->output});
    return g_strdup_printf("%s: %s", name, cause);
}

bool column_parse_failure(const char *cell, Run *run)
{
    const size_t length = strcspn(cell, " :");
    g_autofree char *name = g_ascii_strdown(cell, (gssize)length);
    const char *rest = cell + length + strspn(cell + length, " :");
    guint64 status = 0;
    if (!run_outcome_from_name(name, &run->outcome))
        return false;
    if (run->outcome == RUN_TIMED_OUT && *rest && cell[length] != ':') {
        const Number limit_s = number_parse(rest, DECIMAL_POINT);
        run->time_s = limit_s.value;
        return limit_s.value > 0 && !*limit_s.unit;
    }
    if (cell[length] == ':')
        run->output = rest;
    else if (*rest && !g_ascii_string_to_unsigned(rest, 10, 0, G_MAXINT, &status, NULL))
        return false;
    run->status = (int)status;
    return true;
}
