#include "render/text_table.h"

#include "base/abbreviate.h"
#include "base/text.h"

enum { GAP = 2, SHORTEST_NAME = 24, SQUEEZED_NAME = 12, OPTIONAL_LEVELS = 2 };

typedef struct {
    TextColumnKind kind;
    size_t width;
    unsigned optional; /* its level, or 0 */
} ColumnState;

struct TextTable {
    GPtrArray *cells; /* the titles first */
    bool titled;
    size_t column_count;
    ColumnState columns[];
};

TextTable *text_table_new(const TextColumn *columns)
{
    size_t count = 0;
    while (columns[count].title)
        count++;
    TextTable *table = g_malloc0(sizeof *table + count * sizeof(ColumnState));
    table->cells = g_ptr_array_new_with_free_func(g_free);
    table->column_count = count;
    for (size_t i = 0; i < count; i++) {
        table->columns[i].kind = columns[i].kind;
        table->titled |= *columns[i].title != '\0';
        text_table_add(table, "%s", columns[i].title);
    }
    return table;
}

void text_table_free(TextTable *table)
{
    g_ptr_array_unref(table->cells);
    g_free(table);
}

void text_table_add(TextTable *table, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    char *safe = text_safe(text);
    ColumnState *column = &table->columns[table->cells->len % table->column_count];
    column->width = MAX(column->width, text_width(safe));
    g_ptr_array_add(table->cells, safe);
}

void text_table_make_optional(TextTable *table, size_t column, unsigned level)
{
    table->columns[column].optional = level;
}

static bool is_left_out(const ColumnState *column, unsigned level)
{
    return column->optional > 0 && column->optional <= level;
}

/* Fills `widths`, with names shortened as far as is needed and allowed. Returns whether they fit. */
static bool fit_columns(const TextTable *table, unsigned level, size_t width, size_t *widths)
{
    size_t total = 0;
    for (size_t i = 0; i < table->column_count; i++) {
        widths[i] = table->columns[i].width;
        total += is_left_out(&table->columns[i], level) ? 0 : GAP + widths[i];
    }
    for (size_t i = 0; i < table->column_count && total > width; i++) {
        const TextColumnKind kind = table->columns[i].kind;
        const size_t shortest = level == OPTIONAL_LEVELS ? SQUEEZED_NAME : SHORTEST_NAME;
        if ((kind != COLUMN_NAME && kind != COLUMN_BENCHMARK) || widths[i] <= shortest)
            continue;
        const size_t cut = MIN(total - width, widths[i] - shortest);
        widths[i] -= cut;
        total -= cut;
    }
    return total <= width;
}

static void end_line(GString *out)
{
    while (out->len && out->str[out->len - 1] == ' ')
        g_string_truncate(out, out->len - 1);
    g_string_append_c(out, '\n');
}

void text_table_write(const TextTable *table, GString *out, size_t width)
{
    g_autofree size_t *widths = g_new0(size_t, table->column_count);
    unsigned level = 0;
    while (!fit_columns(table, level, width, widths) && level < OPTIONAL_LEVELS)
        level++;
    g_autoptr(Abbreviator) names = abbreviator_new();
    for (size_t i = table->column_count; i < table->cells->len; i++)
        if (table->columns[i % table->column_count].kind == COLUMN_BENCHMARK)
            abbreviator_add(names, table->cells->pdata[i]);
    for (size_t i = table->titled ? 0 : table->column_count; i < table->cells->len; i++) {
        const size_t column = i % table->column_count;
        const TextColumnKind kind = table->columns[column].kind;
        g_autofree char *cell = kind == COLUMN_BENCHMARK
                                    ? abbreviator_fit(names, table->cells->pdata[i], widths[column])
                                    : text_shorten(table->cells->pdata[i], widths[column]);
        const int padding = (int)(widths[column] - text_width(cell));
        const bool right = kind == COLUMN_NUMBER;
        if (!is_left_out(&table->columns[column], level))
            g_string_append_printf(out, "%*s%s%*s", GAP + (right ? padding : 0), "", cell,
                                   right ? 0 : padding, "");
        if (column + 1 == table->column_count)
            end_line(out);
    }
}

void text_paragraph_write(GString *out, const char *lead, const char *text, size_t width)
{
    const size_t indent = text_width(lead);
    g_auto(GStrv) lines = text_wrap(text, MAX(width, indent + SHORTEST_NAME) - indent);
    for (char **line = lines; *line; line++) {
        if (line == lines)
            g_string_append_printf(out, "%s%s", lead, *line);
        else
            g_string_append_printf(out, "%*s%s", (int)indent, "", *line);
        end_line(out);
    }
}
