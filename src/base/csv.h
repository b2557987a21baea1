/* Tables as people save them: with commas, semicolons, tabs or bars, in Markdown, with decimal commas, any
 * line ending, empty rows, comments, and a title above the header. They are read a row at a time, in bounded
 * memory. */
#pragma once

#include "base/input.h"
#include "base/number.h"

typedef struct CsvTable CsvTable;

/* Whether a header with this key (see csv_key) marks the table that the caller is looking for. */
typedef bool (*CsvKeyTest)(const char *key);

/* A header in lower case, with "_" between its words: "Time (ms)" and "TimeMs" give "time_ms". */
char *csv_key(const char *text);

/* Whether one of the first rows is a header with such a key. */
bool csv_has_header(InputFile *input, CsvKeyTest is_wanted);
bool csv_has_key(InputFile *input, const char *key);

/* With DECIMAL_UNKNOWN the cells decide, and an ambiguous one is an error that names the flag --decimal. */
CsvTable *csv_open(InputFile *input, CsvKeyTest is_wanted, DecimalSign decimal, GError **error);
CsvTable *csv_open_at_key(InputFile *input, const char *key, DecimalSign decimal, GError **error);
void csv_close(CsvTable *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CsvTable, csv_close)

size_t csv_column_count(const CsvTable *table);

#define NO_COLUMN G_MAXSIZE

/* The first column from `start` on that has this name, however it is spelled; or NO_COLUMN. */
size_t csv_find_column(const CsvTable *table, const char *name, size_t start);

/* As written; "" for a column without one. */
const char *csv_header(const CsvTable *table, size_t column);

/* Moves to the next row of data. Returns false at the end, and on an error, which it sets. */
bool csv_next(CsvTable *table, GError **error);

/* Goes back to the header. */
void csv_rewind(CsvTable *table);

/* Whether the current row ends before this column. Such cells read as empty. */
bool csv_row_lacks(const CsvTable *table, size_t column);

/* A cell of the current row, without the apostrophe that csv_write_text may have put before it. */
const char *csv_text(const CsvTable *table, size_t column);

/* A cell as a number: valid, missing or invalid. Fails only if it is ambiguous. */
bool csv_number(CsvTable *table, size_t column, Number *number, GError **error);

/* Sets an error that starts with FILE:LINE, for the current row or else the header, and returns false. */
bool csv_fail(const CsvTable *table, GError **error, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Writes one cell, quoted if need be. Text that a spreadsheet would run as a formula gets an apostrophe. */
void csv_write_text(FILE *stream, const char *text);
