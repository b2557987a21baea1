/* What `time` prints, one run after another: that of bash, zsh, POSIX (-p), BSD, and GNU with or without -v.
 */
#include "base/error.h"
#include "base/units.h"
#include "formats/format.h"
#include "formats/log.h"

#include <math.h>

#define SECONDS "\\d+[.,]\\d+"
#define CLOCK "(?:\\d+[:mh] ?){0,2}\\d+(?:[.,]\\d+)?s?"
#define GNU_LINE                                                                                             \
    "(?<user>" SECONDS ")user (?<sys>" SECONDS ")system (?<real>" CLOCK                                      \
    ")elapsed(?:.* (?<rss>\\d+)maxresident)?"
#define BSD_LINE "(?<real>" SECONDS ") real +(?<user>" SECONDS ") user +(?<sys>" SECONDS ") sys"
#define ZSH_END "s user (?<sys>" SECONDS ")s system \\d+% cpu (?<real>" CLOCK ") total$"

static const char log_pattern[] = "real\\s+(?:\\d+m ?)?" SECONDS "s?$|" SECONDS
                                  "(?:user | real )|Command (?:being timed: |exited with|terminated by)|"
                                  "\\S.*s user .* cpu \\S+ total$";

/* Each group is one of `Field`. */
static const char line_pattern[] =
    "^\\s*(?:real\\s+(?<real>" CLOCK ")$|user\\s+(?<user>" CLOCK ")$|sys\\s+(?<sys>" CLOCK ")$|" GNU_LINE
    "|" BSD_LINE "|(?<name>.*?) +(?<user>" SECONDS ")" ZSH_END
    "|Command exited with non-zero status (?<exit>\\d{1,3})$"
    "|Command terminated by signal (?<signal>\\d{1,3})$|Command being timed: \"(?<name>.*)\"$"
    "|User time \\(seconds\\): (?<user>" CLOCK ")|System time \\(seconds\\): (?<sys>" CLOCK ")"
    "|Elapsed \\(wall clock\\) time .*: (?<real>" CLOCK
    ")$|Maximum resident set size \\(kbytes\\): (?<rss>\\d+))";

typedef enum {
    FIELD_EXIT,
    FIELD_SIGNAL,
    FIELD_NAME,
    FIELD_REAL,
    FIELD_USER,
    FIELD_SYSTEM,
    FIELD_RSS,
    FIELD_COUNT
} TimeField;

typedef struct {
    Importer *importer;
    GRegex *line;
    char *fields[FIELD_COUNT]; /* of the run at hand */
} Reader;

/* "1.25", "0m1,250s" or "1:02:03". */
static double parse_seconds(const char *text)
{
    if (!text)
        return NAN;
    g_autofree char *pointed = g_strdelimit(g_strdup(text), ",", '.');
    double seconds = 0;
    for (char *at = pointed; g_ascii_isdigit(*at); at += strspn(at, ":hm "))
        seconds = 60 * seconds + g_ascii_strtod(at, &at);
    return seconds;
}

static void clear_fields(Reader *reader)
{
    for (TimeField field = 0; field < FIELD_COUNT; field++)
        g_clear_pointer(&reader->fields[field], g_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reader, clear_fields)

static bool end_run(Reader *reader, GError **error)
{
    Importer *importer = reader->importer;
    char *const *fields = reader->fields;
    const char *status = fields[FIELD_SIGNAL] ? fields[FIELD_SIGNAL] : fields[FIELD_EXIT];
    Run run = {.round = RUN_NO_ROUND, .time_s = parse_seconds(fields[FIELD_REAL])};
    if (status) {
        run.outcome = fields[FIELD_SIGNAL] ? RUN_SIGNALLED : RUN_BAD_EXIT;
        run.status = (int)parse_seconds(status);
    }
    const bool added =
        !fields[FIELD_REAL] ||
        (importer_add_reading(importer, METRIC_USER_TIME, UNIT_SECONDS, BETTER_LOWER,
                              parse_seconds(fields[FIELD_USER]), 1, error) &&
         importer_add_reading(importer, METRIC_SYSTEM_TIME, UNIT_SECONDS, BETTER_LOWER,
                              parse_seconds(fields[FIELD_SYSTEM]), 1, error) &&
         importer_add_reading(importer, METRIC_MAX_RSS, UNIT_BYTES, BETTER_LOWER,
                              1024 * parse_seconds(fields[FIELD_RSS]), 1, error) &&
         importer_add_timed_run(importer, &(RunOrigin){"", "", fields[FIELD_NAME] ? fields[FIELD_NAME] : ""},
                                &run, error));
    clear_fields(reader);
    return added;
}

/* A run ends where a field comes again, or one that comes before the times does. */
static bool read_line(const char *text, G_GNUC_UNUSED size_t line, void *data, GError **error)
{
    static const char *const groups[FIELD_COUNT] = {"exit", "signal", "name", "real", "user", "sys", "rss"};
    Reader *reader = data;
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(reader->line, text, 0, &match))
        return true;
    for (TimeField field = 0; field < FIELD_COUNT; field++) {
        g_autofree char *value = g_match_info_fetch_named(match, groups[field]);
        if (!value || !*value)
            continue;
        if ((reader->fields[field] || (field < FIELD_REAL && reader->fields[FIELD_REAL])) &&
            !end_run(reader, error))
            return false;
        reader->fields[field] = g_steal_pointer(&value);
    }
    return true;
}

static bool read_runs(Importer *importer, GError **error)
{
    g_autoptr(GRegex) line = g_regex_new(line_pattern, G_REGEX_DUPNAMES | G_REGEX_CASELESS, 0, NULL);
    g_auto(Reader) reader = {.importer = importer, .line = line};
    return log_each_line(importer->input, log_pattern, read_line, &reader, error) && end_run(&reader, error);
}

const Format format_time = {.name = "time",
                            .description = N_("the output of time, one run after another"),
                            .log_pattern = log_pattern,
                            .read = read_runs};
