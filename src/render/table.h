/* A table of typed cells, described once and drawn by any renderer. Cells are added row by row:
 *
 *     Table *table = table_new();
 *     table_column(table, (TableColumn){_("Benchmark"), COLUMN_NAME});
 *     table_column(table, (TableColumn){_("Median"), COLUMN_NUMBER, .optional = 1});
 *     table_text(table, STYLE_PLAIN, "%s", name);
 *     table_number(table, STYLE_STRONG, median, UNIT_SECONDS);
 *
 * Every text is copied, and may be any bytes: renderers escape it. NaN is a missing number. */
#pragma once

#include "render/axis.h"
#include "render/sparkline.h"
#include "render/style.h"

typedef enum {
    COLUMN_TEXT,    /* aligned left */
    COLUMN_NUMBER,  /* aligned right */
    COLUMN_NAME,    /* aligned left, and shortened where room is short, by the words that its names share */
    COLUMN_GRAPHIC, /* sparklines, intervals, boxes or bars, as wide as there is room for */
} ColumnKind;

typedef struct {
    const char *title; /* translated, in sentence case; a terminal shows it in capitals. NULL for none */
    ColumnKind kind;
    int optional;    /* where room is short, columns above 0 are left out, the highest first */
    int width;       /* the least that it takes on a terminal, which keeps a live or lazy table steady */
    int widest;      /* spare room widens it up to this */
    const char *key; /* its header in CSV; NULL for the title */
    bool data_only;  /* only CSV has it */
    bool keeps_case; /* its title is a name, which a terminal shows as it is */
    Axis axis;       /* for intervals, boxes and bars */
    Interval margin; /* behind intervals, this stretch is shaded and its middle marked, if it is not empty */
} TableColumn;

typedef enum {
    CELL_TEXT,
    CELL_NUMBER,    /* value */
    CELL_RANGE,     /* low and high, in words */
    CELL_SPARKLINE, /* sparkline */
    CELL_INTERVAL,  /* value, low and high, drawn along the column's axis */
    CELL_BOX,       /* likewise, with the quartiles between them */
    CELL_BAR,       /* value, likewise */
} CellKind;

typedef struct {
    CellKind kind;
    Style style;
    const char *text;       /* what people read; "" in a graphic */
    const char *short_text; /* for where the column has no room for its texts, or NULL */
    const char *link;       /* the anchor of a section of the same document, or NULL */
    const char *unit;
    double value; /* what it sorts by; a text whose value is NaN sorts by its words */
    double low, high;
    Interval quartiles;
    const Sparkline *sparkline;
} TableCell;

typedef struct Table Table;

Table *table_new(void);
void table_free(Table *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Table, table_free)

/* Of its rows as they are sorted and filtered. A lazy table makes them all, and the copy is not lazy. */
Table *table_copy(Table *table);

/* Add every column before the first cell. Returns its index. */
size_t table_column(Table *table, TableColumn column);

/* Each of these fills the next cell. The unit UNIT_PERCENT is written as "2.9%". */
void table_text(Table *table, Style style, const char *format, ...) G_GNUC_PRINTF(3, 4);
void table_count(Table *table, Style style, size_t count);
void table_number(Table *table, Style style, double value, const char *unit);
void table_fixed(Table *table, Style style, double value, int decimals);
void table_range(Table *table, Style style, Interval range, const char *unit);
void table_sparkline(Table *table, Style style, const Sparkline *sparkline);
void table_interval(Table *table, Style style, double value, Interval interval);
void table_bar(Table *table, Style style, double value);

/* Any other cell, such as a number in words of its own, or a text with a short form or a link. */
void table_add(Table *table, TableCell cell);

/* Leaves the rest of the row empty, if it has begun. */
void table_end_row(Table *table);

/* Gives the table `count` rows that are made only when they are first read, so that a screen pays for those
 * that it shows. `make_row` adds a row's cells as above; any that it leaves out are empty. `data` must
 * outlive the table. */
typedef void (*TableRowMaker)(Table *table, size_t row, void *data);
void table_set_lazy(Table *table, size_t count, TableRowMaker make_row, void *data);

/* Tells a lazy table of a name that a row will hold, so that its width and the names' short forms do not
 * change as it scrolls. `name` must outlive the table. */
void table_expect_name(Table *table, size_t column, const char *name);

/* Rows keep their order among equals. Missing values come last either way, and "b2" comes before "b10". */
void table_sort(Table *table, size_t column, bool descending);

/* Keeps the rows whose texts hold every word of `words`, in any letter case. */
void table_filter(Table *table, const char *words);

size_t table_column_count(const Table *table);
size_t table_row_count(const Table *table);
const TableColumn *table_column_at(const Table *table, size_t column);
bool table_has_titles(const Table *table);

/* `row` counts the rows as they are sorted and filtered; its origin is its place as it was added. */
const TableCell *table_cell(Table *table, size_t row, size_t column);
size_t table_row_origin(const Table *table, size_t row);

/* A name of that column, safe for a terminal and at most `width` columns wide. The caller frees it. */
char *table_fit_name(Table *table, size_t column, const char *name, size_t width);

/* The width of the widest name that the column holds or expects. */
int table_name_width(const Table *table, size_t column);

/* The import path that a column of Go benchmarks leaves out of their names, or ""; NULL for other columns. */
const char *table_name_package(const Table *table, size_t column);

/* What people read where there is room: that path stands once, in the title. The caller frees these. */
char *table_title_text(const Table *table, size_t column);
char *table_cell_text(Table *table, size_t row, size_t column);

/* Makes it `data_only`. */
void table_hide_column(Table *table, size_t column);
