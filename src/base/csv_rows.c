#include "base/csv_rows.h"

#include "base/error.h"

#include <csv.h>
#include <errno.h>
#include <string.h>

enum { BLOCK_SIZE = 1 << 16, MAX_ROW_MEBIBYTES = 1 };

struct CsvRows {
    Input *input;
    struct csv_parser parser;
    char block[BLOCK_SIZE + 1]; /* ends in a zero */
    const char *next;           /* in `block` */
    bool after_return;          /* the last byte parsed was a carriage return */
    size_t line, next_line;
    GString *text;  /* the row's cells, each followed by a zero */
    GArray *starts; /* of size_t: where each cell is in `text` */
    size_t filled_width;
    bool complete;
};

static int is_space(unsigned char byte)
{
    return byte == ' ';
}

CsvRows *csv_rows_new(Input *input, char separator)
{
    CsvRows *rows = g_new0(CsvRows, 1);
    rows->input = input;
    rows->next = rows->block;
    rows->next_line = 1;
    rows->text = g_string_new(NULL);
    rows->starts = g_array_new(FALSE, FALSE, sizeof(size_t));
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
    g_string_free(rows->text, TRUE);
    g_array_unref(rows->starts);
    g_free(rows);
}

static void on_cell(void *bytes, size_t size, void *data)
{
    CsvRows *rows = data;
    g_array_append_val(rows->starts, rows->text->len);
    if (size > 0) {
        g_string_append_len(rows->text, bytes, (gssize)size);
        rows->filled_width = rows->starts->len;
    }
    g_string_append_c(rows->text, '\0');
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

static bool read_row(CsvRows *rows, GError **error)
{
    g_string_truncate(rows->text, 0);
    g_array_set_size(rows->starts, 0);
    rows->filled_width = 0;
    rows->complete = false;
    rows->line = rows->next_line;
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

bool csv_rows_next(CsvRows *rows, GError **error)
{
    do {
        if (!read_row(rows, error))
            return false;
    } while (rows->filled_width == 0);
    for (size_t i = 0; i < rows->filled_width; i++)
        if (!g_utf8_validate(csv_rows_cell(rows, i), -1, NULL))
            return fail(rows, _("this row is not UTF-8 text; save the file as UTF-8"), error);
    return true;
}

size_t csv_rows_width(const CsvRows *rows)
{
    return rows->starts->len;
}

size_t csv_rows_filled_width(const CsvRows *rows)
{
    return rows->filled_width;
}

const char *csv_rows_cell(const CsvRows *rows, size_t column)
{
    return column < rows->starts->len ? rows->text->str + g_array_index(rows->starts, size_t, column) : "";
}

size_t csv_rows_line(const CsvRows *rows)
{
    return rows->line;
}
