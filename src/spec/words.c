#include "spec/words.h"

#include <string.h>

#define NAME_CHARACTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_"
#define BLANKS " \t\n"

/* What may stand around a file's name in a shell line, or in a word such as --input=FILE. */
#define NAME_BREAKS BLANKS ";|&<>()=,'\"`"

void quoting_step(Quoting *quoting, char character)
{
    if (quoting->escaped)
        quoting->escaped = false;
    else if (character == '\\' && quoting->quote != '\'')
        quoting->escaped = true;
    else if (character == quoting->quote)
        quoting->quote = 0;
    else if (!quoting->quote && (character == '\'' || character == '"'))
        quoting->quote = character;
}

/* The length of "NAME=" at the start of `text`, or 0. */
static size_t assignment_length(const char *text)
{
    const size_t length = strspn(text, NAME_CHARACTERS);
    return length > 0 && text[length] == '=' ? length + 1 : 0;
}

static bool needs_quotes(const char *text, bool starts_line)
{
    for (const char *at = text; *at; at++)
        if ((guchar)*at < 0x80 && !strchr(NAME_CHARACTERS "-+./:,=@%^", *at))
            return true;
    return !*text || (starts_line && assignment_length(text) > 0);
}

void words_append_literal(GString *line, Quoting quoting, const char *text)
{
    const bool adds_quotes = !quoting.quote && needs_quotes(text, line->len == 0);
    g_string_append(line, adds_quotes ? "'" : "");
    for (; *text; text++) {
        if (quoting.quote == '"' && strchr("\"\\$`", *text))
            g_string_append_c(line, '\\');
        if (quoting.quote != '"' && *text == '\'')
            g_string_append(line, "'\\''");
        else
            g_string_append_c(line, *text);
    }
    g_string_append(line, adds_quotes ? "'" : "");
}

char *words_join(const char *const *words)
{
    GString *line = g_string_new(NULL);
    for (const char *const *word = words; *word; word++) {
        g_string_append(line, word > words ? " " : "");
        words_append_literal(line, (Quoting){0}, *word);
    }
    return g_string_free(line, FALSE);
}

/* How much of the unquoted text at `at` is shell syntax. "?", "[" and a "(" within a word are left alone:
 * they stand in URLs and expressions far more often than a shell is wanted for them. */
static size_t syntax_length(const char *at, bool starts_word)
{
    if (strchr("|&;<>", *at))
        return strspn(at, "|&;<>");
    if (*at == '$' && at[1] && strchr(NAME_CHARACTERS "{(?$", at[1]))
        return strcspn(at, BLANKS "/");
    return strchr("*`\n", *at) || (starts_word && strchr("~#(", *at)) ? 1 : 0;
}

char *words_find_shell_syntax(const char *line)
{
    if (assignment_length(line) > 0)
        return g_strndup(line, strcspn(line, BLANKS));
    Quoting quoting = {0};
    for (const char *at = line; *at; quoting_step(&quoting, *at++)) {
        if (quoting.quote || quoting.escaped || g_ascii_isalnum(*at))
            continue;
        const size_t length = syntax_length(at, at == line || strchr(BLANKS, at[-1]));
        if (length > 0)
            return g_strndup(at, length);
    }
    return NULL;
}

bool words_need_shell(const char *line)
{
    g_autofree char *syntax = words_find_shell_syntax(line);
    return syntax != NULL;
}

static void add_new_names(GPtrArray *names, GHashTable *seen, char *const *words)
{
    for (; words && *words; words++)
        if (**words && g_hash_table_add(seen, *words))
            g_ptr_array_add(names, g_strdup(*words));
}

GPtrArray *words_file_names(const char *line)
{
    g_auto(GStrv) pieces = g_strsplit_set(line, NAME_BREAKS, -1);
    g_auto(GStrv) words = NULL; /* these keep quoted names whole */
    g_shell_parse_argv(line, NULL, &words, NULL);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    add_new_names(names, seen, words);
    add_new_names(names, seen, pieces);
    return names;
}
