/* Command lines, quoted as a POSIX shell quotes them. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Where a shell stands within a line. Start with all zeros. */
typedef struct {
    char quote;   /* the quotation mark that is open, or 0 */
    bool escaped; /* after a backslash */
} Quoting;

void quoting_step(Quoting *quoting, char character);

/* Appends `text` such that a shell, at that point of the line, takes all of it literally and as one word. */
void words_append_literal(GString *line, Quoting quoting, const char *text);

/* A line that splits into `words` again, and has no shell syntax. */
char *words_join(const char *const *words);

/* Whether a command can only be run by a shell, by the rule that `command` is refused by. */
bool words_need_shell(const char *line);

/* The first piece of `line` that only a shell would act on, such as "|" or "$HOME"; or NULL. */
char *words_find_shell_syntax(const char *line);

/* Every part of `line` that could be a file's name, once. The first word comes first. */
GPtrArray *words_file_names(const char *line);
