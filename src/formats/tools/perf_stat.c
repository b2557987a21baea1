/* What perf stat writes with -x or -j. Each invocation, appended to one file, is a run. */
#include "base/error.h"
#include "base/units.h"
#include "formats/format.h"
#include "formats/json_file.h"

#include <math.h>

#define HOW_TO_RECORD "perf stat -x, -e duration_time,EVENTS --append -o FILE COMMAND"
#define START_MARK "# started on"

/* A line of -x, whose separator is the group `s`. Event names may hold it between slashes, and some locales
 * write decimals with a comma as well, so the fields are known by their shapes. */
#define DECIMAL "\\d+[.,]\\d+"
#define CSV_LINE                                                                                             \
    "^\\s*(?<stamp>\\d+[.,]\\d{9}[,;|\\t])?(?<value>\\d+(?:[.,]\\d+)?|<not \\w+>)(?<s>[,;|\\t])"             \
    "(?<unit>[A-Za-z]*)\\k<s>(?<event>[A-Za-z][^,;|\\t/]*(?:/[^/]*/\\w*)?)(?:\\k<s>[^,;|\\t%]*)??"           \
    "(?<spread>\\k<s>" DECIMAL "%)?\\k<s>\\d+\\k<s>(?<coverage>\\d+[.,]\\d\\d)(?:\\k<s>|\\s*$)"

typedef struct {
    const char *event, *unit;
    double value, coverage_percent; /* the value is NaN where it was not counted */
    bool in_interval, averaged;
} Count;

typedef struct {
    Importer *importer;
    GRegex *csv_line;
    bool marked;          /* whether START_MARK separates the runs, rather than the first event's return */
    GString *first_event; /* of the run at hand; empty before it starts */
    Run run;
    size_t untimed_runs;
} Reader;

static bool end_run(Reader *reader, GError **error)
{
    const bool started = reader->first_event->len > 0;
    Run run = reader->run;
    g_string_truncate(reader->first_event, 0);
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
    if (!reader->marked && g_str_equal(reader->first_event->str, count->event) && !end_run(reader, error))
        return false;
    if (reader->first_event->len == 0)
        g_string_assign(reader->first_event, count->event);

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
    if (!g_regex_match(reader->csv_line, text, 0, &match))
        return fail_at(reader, line, error);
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
    if (g_str_has_prefix(text, START_MARK))
        return end_run(reader, error);
    if (*text == '{')
        return read_json_line(reader, text, line, error);
    /* A line that starts with a separator only adds a derived figure to the count above it. */
    return strchr("#,;|\t", *text) || read_csv_line(reader, text, line, error);
}

static bool read_runs(Importer *importer, GError **error)
{
    g_autoptr(GRegex) csv_line = g_regex_new(CSV_LINE, 0, 0, NULL);
    g_autoptr(GString) first_event = g_string_new(NULL);
    Reader reader = {.importer = importer,
                     .csv_line = csv_line,
                     .marked = strstr(importer->input->head, START_MARK) != NULL,
                     .first_event = first_event};
    if (!end_run(&reader, error) || !input_each_line(importer->input, read_line, &reader, error) ||
        !end_run(&reader, error))
        return false;
    if (reader.untimed_runs)
        importer_add_notice(
            importer,
            _("perf did not count duration_time, so there are counters but no times. Record runs with: %s"),
            HOW_TO_RECORD);
    return true;
}

static bool recognise(InputFile *input)
{
    return g_str_has_prefix(input->head, START_MARK) || strstr(input->head, "\"counter-value\"") ||
           strstr(input->head, " Performance counter stats for ") ||
           g_regex_match_simple(CSV_LINE, input->head, G_REGEX_ANCHORED, 0);
}

const Format format_perf_stat = {.name = "perf-stat",
                                 .description =
                                     N_("perf stat's CSV (-x,) or JSON (-j), one run appended after another"),
                                 .recognise = recognise,
                                 .read = read_runs};
