/* Tables and paragraphs as plain text. Whatever goes in comes out safe for a terminal. */
#pragma once

#include "render/table.h"

typedef ColumnKind TextColumnKind;
#define COLUMN_BENCHMARK COLUMN_GRAPHIC

typedef struct {
    const char *title; /* translated already; "" in every column for a table with no header */
    TextColumnKind kind;
} TextColumn;

typedef struct TextTable TextTable;

/* `columns` ends with a NULL title. */
TextTable *text_table_new(const TextColumn *columns);
void text_table_free(TextTable *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TextTable, text_table_free)

/* Fills the next cell, row by row. */
void text_table_add(TextTable *table, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Lets a column be left out where the table is too wide: those of level 1 first, then those of level 2. */
void text_table_make_optional(TextTable *table, size_t column, unsigned level);

/* Appends the table, indented by two columns. */
void text_table_write(const TextTable *table, GString *out, size_t width);

/* Appends `text`, wrapped. Its first line starts with `lead`, and the others are indented as far. */
void text_paragraph_write(GString *out, const char *lead, const char *text, size_t width);
