#include "base/text.h"

#include "base/error.h"
#include "base/strv.h"

#include <string.h>

static bool is_control(gunichar character)
{
    const GUnicodeType type = g_unichar_type(character);
    const bool reorders =
        (character >= 0x202a && character <= 0x202e) || (character >= 0x2066 && character <= 0x2069);
    return reorders || type == G_UNICODE_CONTROL || type == G_UNICODE_LINE_SEPARATOR ||
           type == G_UNICODE_PARAGRAPH_SEPARATOR;
}

static char *make_safe(const char *text, bool keep_lines)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *safe = g_string_new(NULL);
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        const gunichar character = g_utf8_get_char(at);
        if (!is_control(character))
            g_string_append_unichar(safe, character);
        else if (character == '\n')
            g_string_append(safe, keep_lines ? "\n" : "\\n");
        else if (character == '\t')
            g_string_append(safe, keep_lines ? "    " : "\\t");
        else if (!(keep_lines && character == '\r' && at[1] == '\n'))
            g_string_append_printf(safe, character < 0x100 ? "\\x%02x" : "\\u%04x", character);
    }
    return g_string_free(safe, FALSE);
}

char *text_safe(const char *text)
{
    return make_safe(text, false);
}

char *text_safe_lines(const char *text)
{
    return make_safe(text, true);
}

size_t text_character_width(gunichar character)
{
    if (g_unichar_iszerowidth(character))
        return 0;
    return g_unichar_iswide(character) ? 2 : 1;
}

size_t text_width(const char *safe_text)
{
    size_t width = 0;
    for (const char *at = safe_text; *at; at = g_utf8_next_char(at))
        width += text_character_width(g_utf8_get_char(at));
    return width;
}

/* The end of the longest start of `text` that fits `width`. */
static const char *skip_columns(const char *text, size_t width)
{
    size_t used = 0;
    while (*text && (used += text_character_width(g_utf8_get_char(text))) <= width)
        text = g_utf8_next_char(text);
    return text;
}

char *text_shorten(const char *text, size_t width)
{
    g_autofree char *safe = text_safe(text);
    const size_t full = text_width(safe);
    if (full <= width)
        return g_steal_pointer(&safe);
    if (width == 0)
        return g_strdup("");
    const size_t tail_width = (width - 1) / 2;
    const char *head_end = skip_columns(safe, width - 1 - tail_width);
    const char *tail = skip_columns(safe, full - tail_width);
    if (text_width(tail) > tail_width)
        tail = g_utf8_next_char(tail);
    return g_strdup_printf("%.*s…%s", (int)(head_end - safe), safe, tail);
}

static void wrap_paragraph(GPtrArray *lines, const char *text, size_t width)
{
    do {
        const char *end = skip_columns(text, MAX(width, 2));
        /* A suggested command is pasted whole, so it gets a line of its own if it would be broken. */
        const char *command = *end ? strstr(text, ": varscope ") : NULL;
        if (command && command < end && text_width(command + 2) <= width) {
            end = command + 1;
        } else if (*end && *end != ' ') {
            const char *space = memrchr(text, ' ', (size_t)(end - text));
            end = space && space > text ? space : end;
        }
        g_autofree char *line = g_strndup(text, (size_t)(end - text));
        strv_add(lines, g_strchomp(line), NULL);
        text = end + strspn(end, " ");
    } while (*text);
}

char **text_wrap(const char *text, size_t width)
{
    g_autofree char *safe = text_safe_lines(text);
    g_auto(GStrv) paragraphs = g_strsplit(safe, "\n", -1);
    g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(g_free);
    for (char **paragraph = paragraphs; *paragraph; paragraph++)
        wrap_paragraph(lines, *paragraph, width);
    return strv_from_array(lines);
}

char *text_replace(const char *text, const char *old, const char *new)
{
    g_auto(GStrv) parts = g_strsplit(text, old, -1);
    return g_strjoinv(new, parts);
}

char *text_quote_word(const char *word)
{
    const size_t plain = strspn(word, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-+.,/:@%");
    return plain > 0 && !word[plain] ? g_strdup(word) : g_shell_quote(word);
}

enum { LONGEST_WORD = 64 };

/* Insertions, deletions, replacements and swaps of neighbours. */
static size_t edit_distance(const char *a, const char *b)
{
    const size_t rows = strlen(a), columns = strlen(b);
    if (rows > LONGEST_WORD || columns > LONGEST_WORD)
        return G_MAXSIZE;
    size_t cost[LONGEST_WORD + 1][LONGEST_WORD + 1];
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            const bool differs = a[i - 1] != b[j - 1];
            cost[i][j] = MIN(cost[i - 1][j - 1] + differs, MIN(cost[i - 1][j], cost[i][j - 1]) + 1);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                cost[i][j] = MIN(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    }
    return cost[rows][columns];
}

const char *text_suggest(const char *word, const char *const *known)
{
    const char *best = NULL;
    size_t best_distance = strlen(word) > 4 ? 3 : 2;
    g_autofree char *typed = g_ascii_strdown(word, -1);
    for (; *known; known++) {
        g_autofree char *candidate = g_ascii_strdown(*known, -1);
        const size_t distance = edit_distance(typed, candidate);
        if (distance < best_distance) {
            best = *known;
            best_distance = distance;
        }
    }
    return best;
}

static int compare_texts(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void text_sort(GPtrArray *texts)
{
    g_ptr_array_sort(texts, compare_texts);
}

char *text_list(const GPtrArray *texts, size_t most)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GString) list = g_string_new(NULL);
    for (guint i = 0; i < texts->len; i++)
        if (g_hash_table_add(seen, texts->pdata[i]) && g_hash_table_size(seen) <= most)
            g_string_append_printf(list, "%s%s", i ? ", " : "", (const char *)texts->pdata[i]);
    const size_t others = g_hash_table_size(seen) - MIN(g_hash_table_size(seen), most);
    return others
               ? g_strdup_printf(ngettext("%s and %zu other", "%s and %zu others", others), list->str, others)
               : g_strdup(list->str);
}

int text_compare_naturally(const char *a, const char *b)
{
    while (*a && *b) {
        if (g_ascii_isdigit(*a) && g_ascii_isdigit(*b)) {
            char *after_a, *after_b;
            const guint64 first = g_ascii_strtoull(a, &after_a, 10),
                          second = g_ascii_strtoull(b, &after_b, 10);
            if (first != second)
                return first < second ? -1 : 1;
            a = after_a;
            b = after_b;
        } else if (g_ascii_tolower(*a) == g_ascii_tolower(*b)) {
            a++;
            b++;
        } else {
            break;
        }
    }
    return (guchar)g_ascii_tolower(*a) - (guchar)g_ascii_tolower(*b);
}

bool text_contains(const char *text, const char *word)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1), *folded = g_utf8_casefold(valid, -1);
    g_autofree char *typed = g_utf8_make_valid(word, -1), *part = g_utf8_casefold(typed, -1);
    return strstr(folded, part) != NULL;
}
