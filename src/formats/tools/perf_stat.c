/* What perf stat writes with -x or -j. Each invocation, appended to one file, is a run. */
#include "base/error.h"
#include "base/units.h"
#include "formats/format.h"
#include "formats/json_file.h"
#include "formats/log.h"

#include <math.h>

#define HOW_TO_RECORD "perf stat -x, -e duration_time,EVENTS --append -o FILE COMMAND"
#define START_MARK "# started on"

/* A line of -x, whose separator is the group `s`. Event names may hold it between slashes, and some locales
 * write decimals with a comma as well, so the fields are known by their shapes. */
#define DECIMAL "\\d+[.,]\\d+"
#define CSV_LINE                                                                                             \
    "(?<stamp>\\d+[.,]\\d{9}[,;|\\t])?(?<value>\\d+(?:[.,]\\d+)?|<not \\w+>)(?<s>[,;|\\t])"                  \
    "(?<unit>[A-Za-z]*)\\k<s>(?<event>[A-Za-z][^,;|\\t/]*(?:/[^/]*/\\w*)?)(?:\\k<s>[^,;|\\t%]*)??"           \
    "(?<spread>\\k<s>" DECIMAL "%)?\\k<s>\\d+\\k<s>(?<coverage>\\d+[.,]\\d\\d)(?:\\k<s>|\\s*$)"

#define FOR_PEOPLE "Performance counter stats for "

/* The end of a count, whatever stands before it; or its start, with numbers in any spelling. */
#define COUNT_END                                                                                            \
    "[,;|\\t][A-Za-z][^ ]*[,;|\\t]\\d+[,;|\\t]\\d+[.,]\\d\\d[,;|\\t]|"                                       \
    "^\"?\\d.*?[,;|\\t](?:ns|msec)?[,;|\\t][A-Za-z][-\\w:./]*[,;|\\t]\"?\\d"

static const char log_pattern[] = START_MARK "|" FOR_PEOPLE "|\\{.*\"counter-value\"|(?<![^\\s\\]])" CSV_LINE;

enum { EVENTS_SURVEYED = 2000 };

typedef struct {
    const char *event, *unit;
    double value, coverage_percent; /* the value is NaN where it was not counted */
    bool in_interval, averaged;
} Count;

typedef struct {
    Importer *importer;
    GRegex *csv_line, *count_end;
    GPtrArray *survey; /* the first events' names while they are being gathered; else NULL */
    bool marked;       /* START_MARK separates the runs */
    guint period;      /* else this many counts do; or if it is 0, the first event's return */
    GPtrArray *events; /* of the run at hand */
    Run run;
    size_t untimed_runs;
} Reader;

static bool end_run(Reader *reader, GError **error)
{
    const bool started = reader->events->len > 0;
    Run run = reader->run;
    g_ptr_array_set_size(reader->events, 0);
    reader->run = (Run){.round = RUN_NO_ROUND, .time_s = NAN};
    reader->untimed_runs += started && isnan(run.time_s);
    return !started || importer_add_read_run(reader->importer, &(RunOrigin){"", "", ""}, &run, error);
}

static bool add_count(Reader *reader, const Count *count, size_t line, GError **error)
{
    const char *file = reader->importer->input->name;
    if (count->averaged)
        return error_set(
            error, ERROR_INPUT,
            _("%s:%zu: this is a summary of repeats (perf stat -r), not runs; record each run with: %s"),
            file, line, HOW_TO_RECORD);
    if (count->in_interval)
        return error_set(
            error, ERROR_INPUT,
            _("%s:%zu: this is a time series of one run (perf stat -I), not runs; record each run with: %s"),
            file, line, HOW_TO_RECORD);
    if (reader->survey) {
        g_ptr_array_add(reader->survey, g_strdup(count->event));
        return reader->survey->len < EVENTS_SURVEYED;
    }
    GPtrArray *events = reader->events;
    const bool is_whole = reader->period ? events->len == reader->period
                                         : events->len > 0 && g_str_equal(events->pdata[0], count->event);
    if (((is_whole && !reader->marked) || events->len == EVENTS_SURVEYED) && !end_run(reader, error))
        return false;
    const bool is_repeated = g_ptr_array_find_with_equal_func(events, count->event, g_str_equal, NULL);
    g_ptr_array_add(events, g_strdup(count->event));
    if (is_repeated) /* it is in several groups */
        return true;

    const double seconds = units_seconds_in(count->unit);
    if (g_str_has_prefix(count->event, "duration_time")) {
        reader->run.time_s = count->value / 1e9;
        return true;
    }
    /* perf has scaled a multiplexed count already. */
    return importer_add_reading(reader->importer, count->event, seconds > 0 ? UNIT_SECONDS : count->unit,
                                BETTER_LOWER, units_rescale(count->value, seconds > 0 ? seconds : 1),
                                count->coverage_percent / 100, error);
}

static double parse_decimal(const char *text)
{
    g_autofree char *pointed = g_strdelimit(g_strdup(text), ",", '.');
    return g_ascii_isdigit(*text) ? g_ascii_strtod(pointed, NULL) : NAN;
}

static bool fail_at(const Reader *reader, size_t line, GError **error)
{
    return error_set(error, ERROR_INPUT,
                     _("%s:%zu: this is not one event's count for a whole run; record each run with: %s"),
                     reader->importer->input->name, line, HOW_TO_RECORD);
}

static bool read_json_line(Reader *reader, const char *text, size_t line, GError **error)
{
    g_autoptr(json_object) row = json_line_read(text);
    if (!row || json_field(row, "cpu") || json_field(row, "aggregate-number") || json_field(row, "thread"))
        return fail_at(reader, line, error);
    const Count count = {.event = json_text(json_field(row, "event")),
                         .unit = json_text(json_field(row, "unit")),
                         .value = parse_decimal(json_text(json_field(row, "counter-value"))),
                         .coverage_percent = json_number(json_field(row, "pcnt-running")),
                         .in_interval = json_field(row, "interval") != NULL,
                         .averaged = json_field(row, "variance") != NULL};
    return !*count.event || add_count(reader, &count, line, error);
}

static bool read_csv_line(Reader *reader, const char *text, size_t line, GError **error)
{
    g_autoptr(GMatchInfo) match = NULL;
    /* What is not like a count at all is the command's own output. */
    if (!g_regex_match(reader->csv_line, text, 0, &match))
        return !g_regex_match(reader->count_end, text, 0, NULL) || fail_at(reader, line, error);
    enum { STAMP, VALUE, UNIT, EVENT, SPREAD, COVERAGE, FIELD_COUNT };
    static const char *const names[FIELD_COUNT] = {"stamp", "value", "unit", "event", "spread", "coverage"};
    g_auto(GStrv) fields = g_new0(char *, FIELD_COUNT + 1);
    for (size_t i = 0; i < FIELD_COUNT; i++)
        fields[i] = g_match_info_fetch_named(match, names[i]);
    const Count count = {fields[EVENT],
                         fields[UNIT],
                         parse_decimal(fields[VALUE]),
                         parse_decimal(fields[COVERAGE]),
                         .in_interval = *fields[STAMP],
                         .averaged = *fields[SPREAD]};
    return add_count(reader, &count, line, error);
}

static bool read_line(const char *text, size_t line, void *data, GError **error)
{
    Reader *reader = data;
    if (g_str_has_prefix(text, START_MARK)) {
        reader->marked = true;
        return end_run(reader, error);
    }
    if (g_str_has_prefix(text, FOR_PEOPLE))
        return fail_at(reader, line, error);
    if (*text == '{')
        return !strstr(text, "\"counter-value\"") || read_json_line(reader, text, line, error);
    /* A line that starts with a separator only adds a derived figure to the count above it. */
    return strchr("#,;|\t", *text) || read_csv_line(reader, text, line, error);
}

/* The least number of counts after which the events come again, all in order; 0 if there is none. */
static guint find_period(const GPtrArray *events)
{
    guint durations = 0;
    for (guint period = 1; period <= events->len; period++) {
        durations += g_str_has_prefix(events->pdata[period - 1], "duration_time") != 0;
        guint i = period;
        while (i < events->len && g_str_equal(events->pdata[i], events->pdata[i - period]))
            i++;
        if (i == events->len && (i % period == 0 || i >= 2 * period))
            return durations > 1 ? 0 : period;
    }
    return 0;
}

static bool read_runs(Importer *importer, GError **error)
{
    g_autoptr(GRegex) csv_line = g_regex_new("^\\s*" CSV_LINE, 0, 0, NULL),
                      count_end = g_regex_new(COUNT_END, 0, 0, NULL);
    g_autoptr(GPtrArray) survey = g_ptr_array_new_with_free_func(g_free),
                         events = g_ptr_array_new_with_free_func(g_free);
    Reader reader = {.importer = importer,
                     .csv_line = csv_line,
                     .count_end = count_end,
                     .survey = survey,
                     .events = events};
    log_each_line(importer->input, log_pattern, read_line, &reader, NULL);
    reader.period = find_period(survey);
    reader.survey = NULL;
    if (!end_run(&reader, error) || !log_each_line(importer->input, log_pattern, read_line, &reader, error) ||
        !end_run(&reader, error))
        return false;
    if (reader.untimed_runs)
        importer_add_notice(
            importer,
            _("perf did not count duration_time, so there are counters but no times. Record runs with: %s"),
            HOW_TO_RECORD);
    return true;
}

const Format format_perf_stat = {.name = "perf-stat",
                                 .description =
                                     N_("perf stat's CSV (-x,) or JSON (-j), one run appended after another"),
                                 .log_pattern = log_pattern,
                                 .read = read_runs};
