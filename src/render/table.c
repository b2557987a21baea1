#include "render/table.h"

#include "base/abbreviate.h"
#include "base/text.h"

#include <math.h>
#include <string.h>

typedef struct {
    TableColumn column;
    Abbreviator *names;
    bool expects_names;
} ColumnState;

struct Table {
    GArray *columns; /* of ColumnState */
    GPtrArray *rows; /* of arrays of cells, as they were added; NULL for a lazy row that is not made yet */
    GArray *order;   /* of indexes into `rows` */
    GStringChunk *texts;
    GPtrArray *sparklines;
    TableCell *open_row; /* NULL between rows */
    size_t next_column;
    TableRowMaker make_row;
    void *data;
};

static const TableCell empty_cell = {.text = "", .unit = "", .value = NAN, .low = NAN, .high = NAN};

Table *table_new(void)
{
    Table *table = g_new0(Table, 1);
    table->columns = g_array_new(FALSE, FALSE, sizeof(ColumnState));
    table->rows = g_ptr_array_new_with_free_func(g_free);
    table->order = g_array_new(FALSE, FALSE, sizeof(size_t));
    table->texts = g_string_chunk_new(1024);
    table->sparklines = g_ptr_array_new_with_free_func(g_free);
    return table;
}

static ColumnState *state_of(const Table *table, size_t column)
{
    return &g_array_index(table->columns, ColumnState, column);
}

void table_free(Table *table)
{
    for (size_t i = 0; i < table->columns->len; i++)
        abbreviator_free(state_of(table, i)->names);
    g_array_unref(table->columns);
    g_ptr_array_unref(table->rows);
    g_array_unref(table->order);
    g_string_chunk_free(table->texts);
    g_ptr_array_unref(table->sparklines);
    g_free(table);
}

static const char *keep(Table *table, const char *text)
{
    return text ? g_string_chunk_insert(table->texts, text) : NULL;
}

size_t table_column(Table *table, TableColumn column)
{
    column.title = keep(table, column.title ? column.title : "");
    column.key = column.key ? keep(table, column.key) : column.title;
    column.axis.unit = keep(table, column.axis.unit ? column.axis.unit : "");
    const ColumnState state = {column, .names = abbreviator_new()};
    g_array_append_val(table->columns, state);
    return table->columns->len - 1;
}

void table_expect_name(Table *table, size_t column, const char *name)
{
    state_of(table, column)->expects_names = true;
    abbreviator_add(state_of(table, column)->names, name);
}

static TableCell *open_row(Table *table)
{
    table->open_row = g_new(TableCell, table->columns->len);
    table->next_column = 0;
    for (size_t i = 0; i < table->columns->len; i++)
        table->open_row[i] = empty_cell;
    return table->open_row;
}

static void append_row(Table *table, TableCell *cells)
{
    const size_t origin = table->rows->len;
    g_array_append_val(table->order, origin);
    g_ptr_array_add(table->rows, cells);
}

void table_add(Table *table, TableCell cell)
{
    if (!table->open_row)
        append_row(table, open_row(table));
    cell.text = keep(table, cell.text ? cell.text : "");
    cell.short_text = keep(table, cell.short_text);
    cell.link = keep(table, cell.link);
    cell.unit = cell.unit ? g_string_chunk_insert_const(table->texts, cell.unit) : "";
    if (cell.sparkline) {
        Sparkline *copy = g_new(Sparkline, 1);
        *copy = *cell.sparkline;
        g_ptr_array_add(table->sparklines, copy);
        cell.sparkline = copy;
    }
    ColumnState *state = state_of(table, table->next_column);
    if (state->column.kind == COLUMN_NAME && !state->expects_names)
        abbreviator_add(state->names, cell.text);
    table->open_row[table->next_column++] = cell;
    if (table->next_column == table->columns->len)
        table_end_row(table);
}

void table_end_row(Table *table)
{
    table->open_row = NULL;
}

void table_text(Table *table, Style style, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    table_add(table, (TableCell){CELL_TEXT, style, text, .value = NAN});
}

void table_count(Table *table, Style style, size_t count)
{
    table_fixed(table, style, (double)count, 0);
}

void table_number(Table *table, Style style, double value, const char *unit)
{
    const UnitText text = axis_format(value, unit);
    table_add(table, (TableCell){CELL_NUMBER, style, text.text, .unit = unit, .value = value});
}

void table_fixed(Table *table, Style style, double value, int decimals)
{
    const double shown =
        fabs(value) < pow(10, -decimals) / 2 ? 0 : value; /* what rounds to nothing has no sign */
    g_autofree char *text = isfinite(value) ? g_strdup_printf("%.*f", decimals, shown) : g_strdup("–");
    table_add(table, (TableCell){CELL_NUMBER, style, text, .value = value});
}

void table_range(Table *table, Style style, Interval range, const char *unit)
{
    const UnitText text = units_format_range(range.low, range.high, unit);
    table_add(table, (TableCell){CELL_RANGE, style, text.text, .unit = unit, .value = range.low,
                                 .low = range.low, .high = range.high});
}

void table_sparkline(Table *table, Style style, const Sparkline *sparkline)
{
    table_add(table, (TableCell){CELL_SPARKLINE, style, .value = NAN, .sparkline = sparkline});
}

void table_interval(Table *table, Style style, double value, Interval interval)
{
    table_add(table,
              (TableCell){CELL_INTERVAL, style, .value = value, .low = interval.low, .high = interval.high});
}

void table_bar(Table *table, Style style, double value)
{
    table_add(table, (TableCell){CELL_BAR, style, .value = value});
}

void table_set_lazy(Table *table, size_t count, TableRowMaker make_row, void *data)
{
    table->make_row = make_row;
    table->data = data;
    for (size_t i = 0; i < count; i++)
        append_row(table, NULL);
}

static const TableCell *cells_of(Table *table, size_t origin)
{
    if (!table->rows->pdata[origin]) {
        table->rows->pdata[origin] = open_row(table);
        table->make_row(table, origin, table->data);
        table_end_row(table);
    }
    return table->rows->pdata[origin];
}

typedef struct {
    Table *table;
    size_t column;
    int sign;
} SortKey;

static bool is_missing(const TableCell *cell)
{
    return isnan(cell->value) && (cell->kind != CELL_TEXT || !*cell->text);
}

static int compare_rows(const void *first, const void *second, void *data)
{
    const SortKey *key = data;
    const TableCell *a = &cells_of(key->table, *(const size_t *)first)[key->column];
    const TableCell *b = &cells_of(key->table, *(const size_t *)second)[key->column];
    if (is_missing(a) || is_missing(b))
        return is_missing(a) - is_missing(b);
    if (isnan(a->value) && isnan(b->value))
        return key->sign * text_compare_naturally(a->text, b->text);
    if (isnan(a->value) || isnan(b->value))
        return isnan(a->value) ? 1 : -1;
    return key->sign * ((a->value > b->value) - (a->value < b->value));
}

void table_sort(Table *table, size_t column, bool descending)
{
    g_array_sort_with_data(table->order, compare_rows, &(SortKey){table, column, descending ? -1 : 1});
}

static bool row_holds(Table *table, size_t origin, char **words)
{
    g_autoptr(GString) row = g_string_new(NULL);
    for (size_t i = 0; i < table->columns->len; i++)
        g_string_append_printf(row, "%s ", cells_of(table, origin)[i].text);
    g_autofree char *safe = text_safe(row->str), *folded = g_utf8_casefold(safe, -1);
    for (char **word = words; *word; word++)
        if (!strstr(folded, *word))
            return false;
    return true;
}

void table_filter(Table *table, const char *words)
{
    if (!*words)
        return;
    g_autofree char *safe = text_safe(words), *folded = g_utf8_casefold(safe, -1);
    g_auto(GStrv) parts = g_strsplit(folded, " ", -1);
    guint kept = 0;
    for (size_t row = 0; row < table->order->len; row++)
        if (row_holds(table, table_row_origin(table, row), parts))
            g_array_index(table->order, size_t, kept++) = table_row_origin(table, row);
    g_array_set_size(table->order, kept);
}

size_t table_column_count(const Table *table)
{
    return table->columns->len;
}

size_t table_row_count(const Table *table)
{
    return table->order->len;
}

const TableColumn *table_column_at(const Table *table, size_t column)
{
    return &state_of(table, column)->column;
}

bool table_has_titles(const Table *table)
{
    for (size_t i = 0; i < table->columns->len; i++)
        if (*table_column_at(table, i)->title)
            return true;
    return false;
}

const TableCell *table_cell(Table *table, size_t row, size_t column)
{
    return &cells_of(table, table_row_origin(table, row))[column];
}

size_t table_row_origin(const Table *table, size_t row)
{
    return g_array_index(table->order, size_t, row);
}

char *table_fit_name(Table *table, size_t column, const char *name, size_t width)
{
    return abbreviator_fit(state_of(table, column)->names, name, width);
}

int table_name_width(const Table *table, size_t column)
{
    return (int)abbreviator_width(state_of(table, column)->names);
}

const char *table_name_package(const Table *table, size_t column)
{
    return abbreviator_package(state_of(table, column)->names);
}

char *table_title_text(const Table *table, size_t column)
{
    const char *title = table_column_at(table, column)->title, *package = table_name_package(table, column);
    return *title && package && *package ? g_strdup_printf("%s (%s)", title, package) : g_strdup(title);
}

char *table_cell_text(Table *table, size_t row, size_t column)
{
    const char *text = table_cell(table, row, column)->text;
    return table_name_package(table, column) ? abbreviator_plain(state_of(table, column)->names, text)
                                             : g_strdup(text);
}

void table_hide_column(Table *table, size_t column)
{
    state_of(table, column)->column.data_only = true;
}

Table *table_copy(Table *table)
{
    Table *copy = table_new();
    for (size_t i = 0; i < table->columns->len; i++)
        table_column(copy, *table_column_at(table, i));
    for (size_t row = 0; row < table->order->len; row++)
        for (size_t i = 0; i < table->columns->len; i++)
            table_add(copy, *table_cell(table, row, i));
    return copy;
}
