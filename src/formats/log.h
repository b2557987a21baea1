/* Results amid a log. Each line loses its colours, and whatever the log puts before every line: a time stamp,
 * a job's name, indentation. That prefix is learned from the lines that a format knows as its own. */
#pragma once

#include "base/input.h"

typedef struct LogCleaner LogCleaner;

/* `pattern` is a regular expression that matches such a line, from its true start. */
LogCleaner *log_cleaner_new(const char *pattern);
void log_cleaner_free(LogCleaner *cleaner);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LogCleaner, log_cleaner_free)

/* The result is good until the next call, and for as long as `line` is. */
const char *log_clean(LogCleaner *cleaner, const char *line);

/* input_each_line, with the lines cleaned. */
bool log_each_line(InputFile *input, const char *pattern, LineVisitor visit, void *data, GError **error);

/* Whether some line of the text, or of the whole input, matches. */
bool log_text_has(const char *text, const char *pattern);
bool log_input_has(InputFile *input, const char *pattern);
