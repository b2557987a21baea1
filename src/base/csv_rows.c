#include "base/csv_rows.h"

#include "base/error.h"

#include <csv.h>
#include <errno.h>
#include <string.h>

enum { BLOCK_SIZE = 1 << 16, MAX_ROW_MEBIBYTES = 1 };

struct CsvRows {
    InputFile *input;
    struct csv_parser parser;
    char block[BLOCK_SIZE + 1]; /* ends in a zero */
    char *next;                 /* in `block` */
    bool after_return;          /* the last byte parsed was a carriage return */
    size_t line, next_line;
    char separator;
    GString *parsed; /* the cells from the parser, each followed by a zero */
    char *text;      /* where the row's cells are: in `parsed` or in `block` */
    size_t *starts;  /* of each cell in `text` */
    size_t width, capacity, filled_width;
    bool complete, ascii;
};

static int is_space(unsigned char byte)
{
    return byte == ' ';
}

CsvRows *csv_rows_new(InputFile *input, char separator)
{
    CsvRows *rows = g_new0(CsvRows, 1);
    rows->input = input;
    rows->next = rows->block;
    rows->next_line = 1;
    rows->parsed = g_string_new(NULL);
    rows->separator = separator;
    csv_init(&rows->parser, CSV_REPALL_NL);
    csv_set_delim(&rows->parser, (unsigned char)separator);
    csv_set_blk_size(&rows->parser, BLOCK_SIZE);
    if (separator == '\t')
        csv_set_space_func(&rows->parser, is_space);
    input_rewind(input);
    return rows;
}

void csv_rows_free(CsvRows *rows)
{
    csv_free(&rows->parser);
    g_string_free(rows->parsed, TRUE);
    g_free(rows->starts);
    g_free(rows);
}

static void add_cell(CsvRows *rows, size_t start, bool filled)
{
    if (rows->width == rows->capacity) {
        rows->capacity = 2 * rows->capacity + 16;
        rows->starts = g_renew(size_t, rows->starts, rows->capacity);
    }
    rows->starts[rows->width++] = start;
    if (filled)
        rows->filled_width = rows->width;
}

static void on_cell(void *bytes, size_t size, void *data)
{
    CsvRows *rows = data;
    add_cell(rows, rows->parsed->len, size > 0);
    g_string_append_len(rows->parsed, bytes, (gssize)size);
    g_string_append_c(rows->parsed, '\0');
    rows->text = rows->parsed->str;
}

static void on_row(G_GNUC_UNUSED int terminator, void *data)
{
    CsvRows *rows = data;
    rows->complete = true;
}

static bool fail(const CsvRows *rows, const char *cause, GError **error)
{
    return error_set(error, ERROR_INPUT, "%s:%zu: %s", rows->input->name, rows->line, cause);
}

static bool finish(CsvRows *rows, GError **error)
{
    if (ferror(rows->input->stream))
        return fail(rows, g_strerror(errno), error);
    /* Strict only here: a quotation mark inside a cell, as in 5" disk, is plain text. */
    csv_set_opts(&rows->parser, CSV_STRICT | CSV_STRICT_FINI);
    if (csv_fini(&rows->parser, on_cell, on_row, rows) != 0)
        return fail(rows, _("a quotation mark in this row is never closed; close it or remove it"), error);
    return rows->complete;
}

/* Gives the parser at most one line, so that it ends at most one row. Returns how many bytes that was. */
static size_t parse_line(CsvRows *rows)
{
    size_t size = strcspn(rows->next, "\r\n");
    const char ending = rows->next[size];
    if (ending == '\r' || (ending == '\n' && !(size == 0 && rows->after_return)))
        rows->next_line++;
    rows->after_return = ending == '\r';
    size += ending != '\0';
    csv_parse(&rows->parser, rows->next, size, on_cell, on_row, rows);
    rows->next += size;
    return size;
}

static void add_plain_cell(CsvRows *rows, char *start, char *end)
{
    while (start < end && (*start == ' ' || *start == '\t'))
        start++;
    while (start < end && (end[-1] == ' ' || end[-1] == '\t'))
        end--;
    *end = '\0';
    add_cell(rows, (size_t)(start - rows->block), start < end);
}

/* Nearly every row has no quotation marks, and lies within the block. Such a row is split where it lies, in
 * a fifth of the parser's time and with the same result. */
static bool split_plain_row(CsvRows *rows)
{
    char *const line_end = rows->next + strcspn(rows->next, "\"\r\n");
    if (line_end == rows->next || (*line_end != '\r' && *line_end != '\n'))
        return false;
    const bool both_ends = line_end[0] == '\r' && line_end[1] == '\n';
    rows->after_return = line_end[0] == '\r' && !both_ends;
    unsigned char bits = 0;
    const char separator = rows->separator;
    for (char *start = rows->next, *end = start; start <= line_end; start = ++end) {
        for (; end < line_end && *end != separator; end++)
            bits |= (unsigned char)*end;
        add_plain_cell(rows, start, end);
    }
    rows->ascii = bits <= SCHAR_MAX;
    rows->text = rows->block;
    rows->next = line_end + 1 + both_ends;
    rows->next_line++;
    return true;
}

static bool read_row(CsvRows *rows, GError **error)
{
    rows->width = rows->filled_width = 0;
    rows->line = rows->next_line;
    if (split_plain_row(rows))
        return true;
    g_string_truncate(rows->parsed, 0);
    rows->complete = rows->ascii = false;
    for (size_t size = 0; !rows->complete; size += parse_line(rows)) {
        if (size > MAX_ROW_MEBIBYTES << 20) {
            g_autofree char *cause = g_strdup_printf(
                _("this row is longer than %d MiB; look for a quotation mark that is never closed"),
                MAX_ROW_MEBIBYTES);
            return fail(rows, cause, error);
        }
        if (!*rows->next) {
            rows->block[fread(rows->block, 1, BLOCK_SIZE, rows->input->stream)] = '\0';
            rows->next = rows->block;
        }
        if (!*rows->next)
            return finish(rows, error);
    }
    return true;
}

/* In place: what looks alike becomes alike. Any space is a plain one, and accents are composed. */
static void normalise(char *cell)
{
    char *end = cell;
    for (const char *at = cell; *at;) {
        const gunichar character = g_utf8_get_char(at);
        at = g_utf8_next_char(at);
        if (character != 0xfeff && character != 0x200b) /* these have no width */
            end += g_unichar_to_utf8(g_unichar_type(character) == G_UNICODE_SPACE_SEPARATOR ? ' ' : character,
                                     end);
    }
    *end = '\0';
    g_autofree char *composed = g_utf8_normalize(g_strstrip(cell), -1, G_NORMALIZE_NFC);
    if (strlen(composed) <= strlen(cell))
        g_stpcpy(cell, composed);
}

/* Markdown's `code` and **bold**. */
static void strip_markup(CsvRows *rows, size_t column)
{
    char *cell = rows->text + rows->starts[column];
    const size_t marks = strspn(cell, "*`"), length = strlen(cell);
    if (marks > 0 && length > 2 * marks && strspn(cell + length - marks, "*`") == marks) {
        cell[length - marks] = '\0';
        rows->starts[column] += marks;
    }
}

bool csv_rows_next(CsvRows *rows, GError **error)
{
    do {
        if (!read_row(rows, error))
            return false;
    } while (rows->filled_width == 0);
    for (size_t i = 0; !rows->ascii && i < rows->filled_width; i++)
        if (!g_str_is_ascii(csv_rows_cell(rows, i)))
            normalise(rows->text + rows->starts[i]);
    for (size_t i = 0; rows->separator == '|' && i < rows->filled_width; i++)
        strip_markup(rows, i);
    return true;
}

size_t csv_rows_width(const CsvRows *rows)
{
    return rows->width;
}

size_t csv_rows_filled_width(const CsvRows *rows)
{
    return rows->filled_width;
}

const char *csv_rows_cell(const CsvRows *rows, size_t column)
{
    return column < rows->width ? rows->text + rows->starts[column] : "";
}

size_t csv_rows_line(const CsvRows *rows)
{
    return rows->line;
}
