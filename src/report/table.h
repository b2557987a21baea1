/* Tables and paragraphs as plain text. Whatever goes in comes out safe for a terminal. */
#pragma once

#include <glib.h>

typedef enum {
    COLUMN_TEXT,   /* aligned left */
    COLUMN_NUMBER, /* aligned right */
    COLUMN_NAME,   /* aligned left, and shortened where the table is too wide */
} TextColumnKind;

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

/* Appends the table, indented by two columns. */
void text_table_write(const TextTable *table, GString *out, size_t width);

/* Appends `text`, wrapped. Its first line starts with `lead`, and the others are indented as far. */
void text_paragraph_write(GString *out, const char *lead, const char *text, size_t width);
