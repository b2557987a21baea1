#include "formats/log.h"

#include "base/memory.h"

#include <string.h>

#define ESCAPE '\033'
#define NO_BREAK_SPACE "\u00a0"

/* A line's true start is no further in than this. */
#define PREFIX_PATTERN "^(?:.{0,299}?[\\s\\]|>:])??"

enum { SEARCH_BYTES = 1 << 16 };

struct LogCleaner {
    GRegex *own_line;
    GString *prefix, *plain;
    size_t own_lines;
};

LogCleaner *log_cleaner_new(const char *pattern)
{
    /* Go's b.Log, like a compiler, puts FILE:LINE before what it only quotes. */
    g_autofree char *whole = g_strdup_printf(
        PREFIX_PATTERN "(?=%s)(?<!\\.go:\\d: |\\.go:\\d\\d: |\\.go:\\d{3}: |\\.go:\\d{4}: )", pattern);
    const LogCleaner cleaner = {g_regex_new(whole, G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, NULL),
                                g_string_new(NULL), g_string_new(NULL), 0};
    return memory_copy(&cleaner, sizeof cleaner);
}

void log_cleaner_free(LogCleaner *cleaner)
{
    g_regex_unref(cleaner->own_line);
    g_string_free(cleaner->prefix, TRUE);
    g_string_free(cleaner->plain, TRUE);
    g_free(cleaner);
}

/* Past a control sequence (ECMA-48): its parameters, and its final letter. */
static const char *skip_escape(const char *at)
{
    const char last_parameter = *++at == '[' ? '?' : '/';
    at += *at == '[';
    while (*at >= ' ' && *at <= last_parameter)
        at++;
    return at + g_ascii_isgraph(*at);
}

static const char *make_plain(GString *plain, const char *line)
{
    if (!strchr(line, ESCAPE) && !strstr(line, NO_BREAK_SPACE))
        return line;
    g_string_truncate(plain, 0);
    while (*line) {
        if (*line == ESCAPE) {
            line = skip_escape(line);
        } else if (strncmp(line, NO_BREAK_SPACE, strlen(NO_BREAK_SPACE)) == 0) {
            g_string_append_c(plain, ' ');
            line += strlen(NO_BREAK_SPACE);
        } else {
            g_string_append_c(plain, *line++);
        }
    }
    return g_strchomp(plain->str);
}

/* What follows a start of the same shape as `prefix`, with any numbers and any padding; or NULL. */
static const char *skip_prefix(const char *line, const char *prefix)
{
    while (*prefix && *line) {
        const size_t digits = strspn(prefix, G_CSET_DIGITS), blanks = strspn(prefix, " \t");
        if (digits > 0 && g_ascii_isdigit(*line)) {
            prefix += digits;
            line += strspn(line, G_CSET_DIGITS);
        } else if (blanks > 0 && prefix[blanks]) {
            prefix += blanks;
            line += strspn(line, " \t");
        } else if (*prefix++ != *line++) {
            return NULL;
        }
    }
    return prefix[strspn(prefix, " \t")] ? NULL : line;
}

const char *log_clean(LogCleaner *cleaner, const char *line)
{
    line = make_plain(cleaner->plain, line);
    g_autoptr(GMatchInfo) match = NULL;
    int start;
    if (g_regex_match(cleaner->own_line, line, 0, &match) && g_match_info_fetch_pos(match, 0, NULL, &start)) {
        cleaner->own_lines++;
        g_string_append_len(g_string_truncate(cleaner->prefix, 0), line, start);
        return line + start;
    }
    const char *rest = skip_prefix(line, cleaner->prefix->str);
    return rest ? rest : line;
}

typedef struct {
    LogCleaner *cleaner;
    LineVisitor visit;
    void *data;
} Visit;

static bool visit_cleaned(const char *text, size_t line, void *data, GError **error)
{
    const Visit *visit = data;
    return visit->visit(log_clean(visit->cleaner, text), line, visit->data, error);
}

bool log_each_line(InputFile *input, const char *pattern, LineVisitor visit, void *data, GError **error)
{
    g_autoptr(LogCleaner) cleaner = log_cleaner_new(pattern);
    return input_each_line(input, visit_cleaned, &(Visit){cleaner, visit, data}, error);
}

bool log_text_has(const char *text, const char *pattern)
{
    g_autoptr(LogCleaner) cleaner = log_cleaner_new(pattern);
    g_auto(GStrv) lines = g_strsplit_set(text, "\r\n", -1);
    for (char **line = lines; *line && cleaner->own_lines == 0; line++)
        log_clean(cleaner, *line);
    return cleaner->own_lines > 0;
}

/* A large table with one bad row is searched to its end before it is refused. One match over many lines
 * rules them out far sooner than a match for each. */
typedef struct {
    const char *pattern;
    GRegex *anywhere;
    GString *lines, *plain;
    bool found;
} Search;

static bool search_lines(Search *search)
{
    search->found = g_regex_match(search->anywhere, search->lines->str, 0, NULL) &&
                    log_text_has(search->lines->str, search->pattern);
    g_string_truncate(search->lines, 0);
    return search->found;
}

static bool search_on(const char *text, G_GNUC_UNUSED size_t line, void *data, G_GNUC_UNUSED GError **error)
{
    Search *search = data;
    g_string_append_c(g_string_append(search->lines, make_plain(search->plain, text)), '\n');
    return search->lines->len < SEARCH_BYTES || !search_lines(search);
}

bool log_input_has(InputFile *input, const char *pattern)
{
    g_autofree char *whole = g_strdup_printf(PREFIX_PATTERN "(?:%s)", pattern);
    g_autoptr(GRegex) anywhere =
        g_regex_new(whole, G_REGEX_RAW | G_REGEX_OPTIMIZE | G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GString) lines = g_string_new(NULL);
    g_autoptr(GString) plain = g_string_new(NULL);
    Search search = {pattern, anywhere, lines, plain, false};
    input_each_line(input, search_on, &search, NULL);
    return search.found || search_lines(&search);
}
