/* Users' text, made fit for a terminal. The caller frees every string that is returned. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Valid UTF-8 on one line: control characters are spelled out (\n, \x1b), so none reaches a terminal. */
char *text_safe(const char *text);

/* The same, but line breaks stay and tabs become spaces: for a program's output. */
char *text_safe_lines(const char *text);

/* Terminal columns that a character, or safe text, takes. */
size_t text_character_width(gunichar character);
size_t text_width(const char *safe_text);

/* Safe text of at most `width` columns. Too long a text loses its middle, since names often differ only at
 * their end. */
char *text_shorten(const char *text, size_t width);

/* Safe lines of at most `width` columns, broken at spaces and line breaks. Free with g_strfreev. */
char **text_wrap(const char *text, size_t width);

/* With every `old` in it turned into `new`. */
char *text_replace(const char *text, const char *old, const char *new);

/* Without regard to letter case. */
bool text_contains(const char *text, const char *word);

/* As one word for a shell, in quotes only if it needs them. */
char *text_quote_word(const char *word);

/* The entry of a NULL-terminated list that `word` is most likely a misspelling of, or NULL. */
const char *text_suggest(const char *word, const char *const *known);

/* An array of strings as "a, b, c and 4 others", each once, of which `most` are named. */
char *text_list(const GPtrArray *texts, size_t most);

/* Sorts an array of strings by their bytes, so alike in every locale. */
void text_sort(GPtrArray *texts);

/* As strcmp, but runs of digits compare as numbers, and letters without regard to case. */
int text_compare_naturally(const char *a, const char *b);
