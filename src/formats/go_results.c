#include "formats/go_results.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/text.h"
#include "formats/format.h"
#include "formats/go_output.h"
#include "formats/json_file.h"
#include "formats/log.h"
#include "formats/naming.h"

#include <math.h>

enum { MAX_KEYS = 32, MAX_VALUE_BYTES = 200, MAX_NAMES_KEPT = 1000 };

#define NAME "Benchmark(?![a-z])\\S*"
#define PACKAGE_END "(?:ok|FAIL)\\s+(\\S+)\\s+(?:[\\d.]+s\\b|\\(cached\\)|\\[(\\w+ failed)\\])"

const char go_log_pattern[] =
    NAME "\\s+(?:\\d+\\s+[-0-9.e+]+ +[^\\d\\s]|--- FAIL|panic: )|goos: \\w+\\s*$|"
         "--- FAIL: Benchmark|\\{.*\"Action\": ?\"|FAIL\\s+\\S+\\s+\\[\\w+ failed\\]";

/* One test binary's output, up to the line with its package and "ok" or "FAIL". */
typedef struct {
    bool has_header, has_results, ends_in_fail;
    char *crash;         /* its first line, unless results went on after it */
    char *crashed;       /* the benchmark, once that is known */
    bool named_by_trace; /* so without its -N */
    char *failed_test;
    GHashTable *failed;  /* whole names */
    GHashTable *echoes;  /* Go reports a failure again, and once more for each benchmark above it */
    GPtrArray *own_keys; /* configuration that may be only a benchmark's prints, and ends here */
} Section;

/* With -json, the events of several packages may mix, and a line may be split between events. */
typedef struct {
    GoOutput output;
    GString *unfinished_line;
    Parameters configuration;
    Section section;
    bool from_events;
    bool announced; /* -v has printed a name alone, and its result has yet to come */
} Stream;

struct GoResults {
    Store *store;
    GoSurvey *survey;
    GoSink sink;
    LogCleaner *cleaner;
    GRegex *package_end, *crash, *frame, *setting;
    GHashTable *streams; /* by the events' package; "" for plain text */
    size_t section;
    bool has_failures;
    GString *last_name;              /* while surveying: of the result on the line before */
    bool in_test_log;                /* further lines of a b.Log are indented twice */
    GPtrArray *skipped, *unfinished; /* names */
    GArray *readings;
};

static Section section_new(void)
{
    return (Section){.failed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                     .echoes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                     .own_keys = g_ptr_array_new_with_free_func(g_free)};
}

static void forget_crash(Section *section)
{
    g_clear_pointer(&section->crash, g_free);
    g_clear_pointer(&section->crashed, g_free);
}

static void section_clear(Section *section)
{
    forget_crash(section);
    g_free(section->failed_test);
    g_hash_table_unref(section->failed);
    g_hash_table_unref(section->echoes);
    g_ptr_array_unref(section->own_keys);
}

static void free_stream(void *data)
{
    Stream *stream = data;
    go_output_clear(&stream->output);
    g_string_free(stream->unfinished_line, TRUE);
    parameters_clear(&stream->configuration);
    section_clear(&stream->section);
    g_free(stream);
}

GoResults *go_results_new(Store *store, GoSurvey *survey, const GoSink *sink)
{
    const GoResults results = {
        .store = store,
        .survey = survey,
        .sink = sink ? *sink : (GoSink){0},
        .cleaner = log_cleaner_new(go_log_pattern),
        .package_end = g_regex_new("^" PACKAGE_END, 0, 0, NULL),
        .crash = g_regex_new("^(?:(" NAME
                             ")\\s+)?((?:panic|fatal error|SIG[A-Z]+|signal): .*|\\*\\*\\* Test killed.*)",
                             0, 0, NULL),
        .frame = g_regex_new("^\\S+\\.(Benchmark(?![a-z])\\w*)[.(]", 0, 0, NULL),
        .setting = g_regex_new("^([a-z][-\\w]*):(?:\\s+(.*)|$)", 0, 0, NULL),
        .streams = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_stream),
        .skipped = g_ptr_array_new_with_free_func(g_free),
        .unfinished = g_ptr_array_new_with_free_func(g_free),
        .last_name = g_string_new(NULL),
        .readings = g_array_new(FALSE, FALSE, sizeof(Reading))};
    return memory_copy(&results, sizeof results);
}

void go_results_free(GoResults *results)
{
    log_cleaner_free(results->cleaner);
    g_regex_unref(results->package_end);
    g_regex_unref(results->crash);
    g_regex_unref(results->frame);
    g_regex_unref(results->setting);
    g_hash_table_unref(results->streams);
    g_ptr_array_unref(results->skipped);
    g_ptr_array_unref(results->unfinished);
    g_array_unref(results->readings);
    g_string_free(results->last_name, TRUE);
    g_free(results);
}

static Stream *find_stream(GoResults *results, const char *package)
{
    Stream *stream = g_hash_table_lookup(results->streams, package);
    if (stream)
        return stream;
    stream = g_new(Stream, 1);
    *stream =
        (Stream){.unfinished_line = g_string_new(NULL), .section = section_new(), .from_events = *package};
    go_output_init(&stream->output);
    g_string_assign(stream->output.package, package);
    g_hash_table_insert(results->streams, g_strdup(package), stream);
    return stream;
}

/* A group of the match, or NULL if there is no match. */
static char *find_group(const GRegex *regex, const char *text, int group)
{
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(regex, text, 0, &match))
        return NULL;
    char *found = g_match_info_fetch(match, group);
    return found ? found : g_strdup("");
}

static char *whole_name(const GoResults *results, const Stream *stream, const char *name,
                        bool may_lack_suffix)
{
    const GString *package = stream->output.package;
    return go_survey_name(results->survey,
                          package->len ? package->str : go_survey_package(results->survey, results->section),
                          name, may_lack_suffix, &stream->configuration);
}

static bool add_failure(GoResults *results, Stream *stream, const char *name, const char *cause,
                        GError **error)
{
    results->has_failures = true;
    g_hash_table_add(stream->section.failed, g_strdup(name));
    const Run run = {.round = RUN_NO_ROUND, .outcome = RUN_REPORTED, .time_s = NAN, .output = cause};
    return !results->sink.add_run || results->sink.add_run(name, &run, results->sink.data, error);
}

static void leave_out(GPtrArray *names, const char *name)
{
    if (names->len < MAX_NAMES_KEPT)
        g_ptr_array_add(names, g_strndup(name, strcspn(name, " \t")));
}

/* Whatever ended the binary belongs to the benchmark that was running, or else to the package. */
static bool add_ending(GoResults *results, Stream *stream, const char *package, GError **error)
{
    const Section *section = &stream->section;
    const GString *awaited = stream->output.awaited;
    const char *owner = section->crashed ? section->crashed : awaited->len ? awaited->str : NULL;
    if (!owner && !section->crash && g_hash_table_size(section->failed) > 0)
        return true;
    g_autofree char *name = owner ? whole_name(results, stream, owner, section->named_by_trace)
                                  : g_strdup(*package ? package : "go test");
    const char *cause = section->crash         ? section->crash
                        : section->failed_test ? section->failed_test
                                               : "FAIL";
    return add_failure(results, stream, name, cause, error);
}

static bool end_section(GoResults *results, Stream *stream, const char *package, GError **error)
{
    Section *section = &stream->section;
    if (section->ends_in_fail || section->crash) {
        if (!add_ending(results, stream, package, error))
            return false;
        GHashTableIter failed;
        g_hash_table_iter_init(&failed, section->failed);
        for (void *name; results->sink.mark_failed && g_hash_table_iter_next(&failed, &name, NULL);)
            results->sink.mark_failed(name, results->sink.data);
    } else if (stream->output.awaited->len) {
        leave_out(results->unfinished, stream->output.awaited->str);
    }
    g_auto(Parameters) before = stream->configuration;
    stream->configuration = (Parameters){0};
    for (size_t i = 0; i < before.count; i++)
        if (!g_ptr_array_find_with_equal_func(section->own_keys, before.items[i].name, g_str_equal, NULL))
            parameters_set(&stream->configuration, before.items[i].name, before.items[i].value);
    section_clear(section);
    *section = section_new();
    stream->announced = false;
    g_string_truncate(stream->output.awaited, 0);
    if (!stream->from_events)
        g_string_truncate(stream->output.package, 0);
    results->section++;
    return true;
}

static bool read_package_end(GoResults *results, Stream *stream, const char *text, const char *package,
                             GError **error)
{
    Section *section = &stream->section;
    g_autofree char *cause = find_group(results->package_end, text, 2);
    section->ends_in_fail = *text == 'F';
    if (*cause || !section->ends_in_fail)
        forget_crash(section);
    if (*cause)
        section->crash = g_steal_pointer(&cause);
    if (section->has_results && stream->output.package->len == 0)
        go_survey_add_package(results->survey, results->section, package);
    return end_section(results, stream, package, error);
}

/* A line "key: value". Benchmarks print such lines too, and so do the tools around them. */
static void read_setting(const GoResults *results, Stream *stream, const char *text)
{
    static const char *const not_settings[] = {"pkg",   "go",   "make",  "warning", "warn", "error", "info",
                                               "debug", "hint", "fatal", "remote",  "time", NULL};
    if (stream->output.awaited->len || stream->announced || stream->section.crash)
        return;
    g_autofree char *key = find_group(results->setting, text, 1);
    g_autofree char *value = key ? find_group(results->setting, text, 2) : NULL;
    if (!value || g_strv_contains(not_settings, key) || strlen(text) > MAX_VALUE_BYTES ||
        naming_is_date(value) ||
        (naming_is_label(key) && !g_str_equal(key, "note") && !g_str_equal(key, "revision")))
        return;
    const bool is_new = !parameters_get(&stream->configuration, key);
    if (is_new && stream->configuration.count == MAX_KEYS)
        return;
    parameters_set(&stream->configuration, key, g_strchomp(value));
    if (is_new && stream->section.has_header && stream->section.has_results)
        g_ptr_array_add(stream->section.own_keys, g_steal_pointer(&key));
}

static void read_crash(const GoResults *results, Stream *stream, const char *text)
{
    Section *section = &stream->section;
    const GString *awaited = stream->output.awaited;
    if (!section->crash) {
        section->crash = find_group(results->crash, text, 2);
        if (section->crash && awaited->len)
            section->crashed = g_strdup(awaited->str);
        else if (section->crash && g_str_has_prefix(text, "Benchmark"))
            section->crashed = find_group(results->crash, text, 1);
    } else if (!section->crashed) {
        section->crashed = find_group(results->frame, text, 1);
        section->named_by_trace = section->crashed != NULL;
    } else if (g_str_has_prefix(text, "*** Test killed")) { /* it says more than the signal does */
        g_free(section->crash);
        section->crash = g_strdup(text);
    }
}

static bool read_other_line(GoResults *results, Stream *stream, const char *text, GError **error)
{
    Section *section = &stream->section;
    g_autofree char *package = find_group(results->package_end, text, 1);
    if (package)
        return read_package_end(results, stream, text, package, error);
    const char *skip = strstr(text, "--- SKIP: Benchmark");
    if (skip) {
        leave_out(results->skipped, skip + strlen("--- SKIP: "));
        g_string_truncate(stream->output.awaited, 0);
        stream->announced = false;
    } else if (g_str_equal(text, "PASS")) {
        forget_crash(section);
        section->has_header = stream->announced = false;
    } else if (g_str_equal(text, "FAIL")) {
        /* After the last package, it only sums them up. */
        section->ends_in_fail =
            !results->has_failures || section->has_results || g_hash_table_size(section->failed) > 0;
    } else if (g_str_has_prefix(text, "--- FAIL: ") && !section->failed_test) {
        section->failed_test = g_strdup(text + strlen("--- "));
    } else if (g_str_has_prefix(text, "Benchmark") && !strpbrk(text, " \t")) {
        stream->announced = true;
    } else {
        read_crash(results, stream, text);
        read_setting(results, stream, text);
    }
    return true;
}

static void expect_echoes(Section *section, const char *name)
{
    enum { MAX_LEVELS = 32 }; /* each takes a copy of the name */
    g_hash_table_add(section->echoes, g_strdup(name));
    const char *slash = name;
    for (int level = 0; level < MAX_LEVELS && (slash = strchr(slash + 1, '/')); level++)
        g_hash_table_add(section->echoes, g_strndup(name, (size_t)(slash - name)));
}

static bool read_failure(GoResults *results, Stream *stream, GError **error)
{
    const GoOutput *output = &stream->output;
    if (!output->announced && g_hash_table_contains(stream->section.echoes, output->name->str))
        return true;
    expect_echoes(&stream->section, output->name->str);
    g_autofree char *name = whole_name(results, stream, output->name->str, !output->announced);
    return add_failure(results, stream, name, NULL, error);
}

static bool read_result(GoResults *results, Stream *stream, GError **error)
{
    GoOutput *output = &stream->output;
    stream->section.has_results = true;
    forget_crash(&stream->section);
    go_survey_add_result(results->survey, output->package->str, output->name->str, &stream->configuration);
    if (!results->sink.add_run)
        return true;
    g_array_set_size(results->readings, 0);
    if (!go_output_readings(output, results->store, results->readings, error))
        return false;
    const Run run = {.round = RUN_NO_ROUND,
                     .time_s = output->time_s >= 0 && isfinite(output->time_s) ? output->time_s : NAN,
                     .readings = (const void *)results->readings->data,
                     .reading_count = results->readings->len};
    g_autofree char *name = whole_name(results, stream, output->name->str, false);
    return results->sink.add_run(name, &run, results->sink.data, error);
}

static bool read_printed_line(GoResults *results, Stream *stream, const char *text, GError **error)
{
    Section *section = &stream->section;
    /* A test binary that is run by hand has no line for its end. */
    if (g_str_has_prefix(text, "goos: ")) {
        if ((section->has_results || section->crash || section->ends_in_fail ||
             stream->output.awaited->len) &&
            !end_section(results, stream, stream->output.package->str, error))
            return false;
        section->has_header = true;
    }
    const GoLine kind = go_output_read(&stream->output, text);
    if (kind == GO_LINE_OTHER)
        return read_other_line(results, stream, text, error);
    stream->announced = false;
    return kind == GO_LINE_RESULT ? read_result(results, stream, error)
                                  : read_failure(results, stream, error);
}

static bool read_event(GoResults *results, const json_object *event, GError **error)
{
    Stream *stream = find_stream(results, json_text(json_field(event, "Package")));
    const size_t searched = stream->unfinished_line->len;
    GString *pending = g_string_append(stream->unfinished_line, json_text(json_field(event, "Output")));
    char *line = pending->str;
    for (char *end = line + searched; (end = strchr(end, '\n')); line = end) {
        *end++ = '\0';
        if (!read_printed_line(results, stream, line, error))
            return false;
    }
    if (line > pending->str)
        g_string_erase(pending, 0, line - pending->str);
    return true;
}

bool go_results_read(const char *text, G_GNUC_UNUSED size_t line, void *data, GError **error)
{
    GoResults *results = data;
    /* One more result of the same benchmark adds nothing to a survey. */
    if (!results->sink.add_run && g_str_has_prefix(text, "Benchmark") && strstr(text, " ns/op")) {
        const size_t length = strcspn(text, " \t");
        if (length == results->last_name->len && strncmp(text, results->last_name->str, length) == 0)
            return true;
        g_string_append_len(g_string_truncate(results->last_name, 0), text, (gssize)length);
    } else {
        g_string_truncate(results->last_name, 0);
    }
    if (results->in_test_log && g_str_has_prefix(text, "        "))
        return true;
    results->in_test_log = g_str_has_prefix(text, "    ") && strstr(text, ".go:");
    text = log_clean(results->cleaner, text);
    g_autoptr(json_object) event = *text == '{' ? json_line_read(text) : NULL;
    if (json_field(event, "Action"))
        return read_event(results, event, error);
    return read_printed_line(results, find_stream(results, ""), text, error);
}

static void add_notice(GPtrArray *notices, const char *format, const GPtrArray *names)
{
    g_autofree char *list = text_list(names, IMPORT_NAMES_LISTED);
    if (notices && names->len > 0)
        g_ptr_array_add(notices, g_strdup_printf(format, list));
}

bool go_results_finish(GoResults *results, GPtrArray *notices, GError **error)
{
    GHashTableIter streams;
    g_hash_table_iter_init(&streams, results->streams);
    for (void *stream; g_hash_table_iter_next(&streams, NULL, &stream);)
        if (!end_section(results, stream, ((Stream *)stream)->output.package->str, error))
            return false;
    add_notice(notices, _("Left out, as they were skipped: %s."), results->skipped);
    add_notice(notices, _("The output ends before a result of: %s."), results->unfinished);
    return true;
}

static bool import_run(const char *benchmark, const Run *run, void *importer, GError **error)
{
    return importer_add_run(importer, &(RunOrigin){"", "", benchmark}, 0, run, error);
}

static void mark_failed(const char *benchmark, void *importer)
{
    g_hash_table_add(((Importer *)importer)->failed, g_strdup(benchmark));
}

static bool read_runs(Importer *importer, GError **error)
{
    g_autoptr(GoSurvey) survey = go_survey_new();
    g_autoptr(GoResults) surveyor = go_results_new(NULL, survey, NULL);
    g_autoptr(GoResults) results =
        go_results_new(importer->store, survey, &(GoSink){import_run, mark_failed, importer});
    return input_each_line(importer->input, go_results_read, surveyor, error) &&
           input_each_line(importer->input, go_results_read, results, error) &&
           go_results_finish(results, importer->result->notices, error);
}

const Format format_go = {.name = "go",
                          .description = N_("the output of go test -bench, with or without -json"),
                          .log_pattern = go_log_pattern,
                          .read = read_runs};
