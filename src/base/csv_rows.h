/* The rows of a CSV file, one at a time and in bounded memory. csv.h builds tables on this. */
#pragma once

#include "base/input.h"

#include <stdbool.h>

typedef struct CsvRows CsvRows;

/* Starts at the beginning of `input`, which serves one CsvRows at a time. */
CsvRows *csv_rows_new(InputFile *input, char separator);
void csv_rows_free(CsvRows *rows);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CsvRows, csv_rows_free)

/* Moves to the next row that has any text. Returns false at the end, and on an error, which it sets. */
bool csv_rows_next(CsvRows *rows, GError **error);

/* Cells in the current row, and the same without the empty ones at its end. */
size_t csv_rows_width(const CsvRows *rows);
size_t csv_rows_filled_width(const CsvRows *rows);

/* Valid UTF-8, until the next row is read; "" beyond the row's end. */
const char *csv_rows_cell(const CsvRows *rows, size_t column);

/* The line on which the current row starts, from 1. */
size_t csv_rows_line(const CsvRows *rows);
