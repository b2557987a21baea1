/* A document's tables as CSV. Numbers are exact and in their own unit, which follows them in a column. */
#include "render/render.h"

#include "base/csv.h"
#include "base/text.h"

#include <math.h>
#include <stdlib.h>

/* The fields that one of the table's columns turns into. */
typedef struct {
    bool value, ends, quartiles, unit;
} Fields;

static Fields fields_of(Table *table, size_t column)
{
    Fields fields = {.value = table_row_count(table) == 0};
    for (size_t row = 0; row < table_row_count(table); row++) {
        const TableCell *cell = table_cell(table, row, column);
        fields.value |= cell->kind == CELL_TEXT ? *cell->text != '\0'
                                                : cell->kind != CELL_RANGE && cell->kind != CELL_SPARKLINE;
        fields.ends |= cell->kind == CELL_RANGE || cell->kind == CELL_INTERVAL || cell->kind == CELL_BOX;
        fields.quartiles |= cell->kind == CELL_BOX;
        fields.unit |= *cell->unit != '\0';
    }
    fields.value |= !fields.ends && table_column_at(table, column)->kind != COLUMN_GRAPHIC;
    return fields;
}

typedef struct {
    FILE *stream;
    bool begun; /* the row has a field already */
} Writer;

static void write_text(Writer *writer, const char *text, const char *suffix)
{
    g_autofree char *whole = g_strconcat(text, suffix, NULL), *safe = text_safe(whole);
    fputs(writer->begun ? "," : "", writer->stream);
    csv_write_text(writer->stream, safe);
    writer->begun = true;
}

static void write_number(Writer *writer, bool known, double value)
{
    fprintf(writer->stream, "%s%s", writer->begun ? "," : "",
            known && isfinite(value) ? number_format(value).text : "");
    writer->begun = true;
}

static void write_header(Writer *writer, const char *key, Fields fields)
{
    const char *const suffixes[] = {"", "_low", "_high", "_q1", "_q3", "_unit"};
    const bool wanted[] = {fields.value,     fields.ends,      fields.ends,
                           fields.quartiles, fields.quartiles, fields.unit};
    for (size_t i = 0; i < G_N_ELEMENTS(suffixes); i++)
        if (wanted[i])
            write_text(writer, *key ? key : "value", suffixes[i]);
}

static void write_cell(Writer *writer, const TableCell *cell, Fields fields)
{
    const bool box = cell->kind == CELL_BOX,
               ranged = box || cell->kind == CELL_RANGE || cell->kind == CELL_INTERVAL;
    if (fields.value && cell->kind == CELL_TEXT)
        write_text(writer, cell->text, "");
    else if (fields.value)
        write_number(writer, cell->kind != CELL_RANGE, cell->value);
    if (fields.ends) {
        write_number(writer, ranged, cell->low);
        write_number(writer, ranged, cell->high);
    }
    if (fields.quartiles) {
        write_number(writer, box, cell->quartiles.low);
        write_number(writer, box, cell->quartiles.high);
    }
    if (fields.unit)
        write_text(writer, cell->unit, "");
}

static void write_table(FILE *stream, Table *table)
{
    const size_t columns = table_column_count(table);
    g_autofree Fields *fields = g_new(Fields, columns);
    for (size_t i = 0; i < columns; i++)
        fields[i] = fields_of(table, i);
    for (size_t line = 0; line <= table_row_count(table); line++) {
        Writer writer = {stream, false};
        for (size_t i = 0; i < columns; i++) {
            if (line == 0)
                write_header(&writer, table_column_at(table, i)->key, fields[i]);
            else
                write_cell(&writer, table_cell(table, line - 1, i), fields[i]);
        }
        fputc('\n', stream);
    }
}

void render_csv(const Document *document, GString *out)
{
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    if (!stream)
        g_error("out of memory");
    g_autoptr(GPtrArray) tables = document_find(document, BLOCK_TABLE);
    for (guint i = 0; i < tables->len; i++) {
        fputs(i > 0 ? "\n" : "", stream);
        write_table(stream, ((const Block *)tables->pdata[i])->table);
    }
    fclose(stream);
    g_string_append_len(out, text, (gssize)size);
    free(text);
}
