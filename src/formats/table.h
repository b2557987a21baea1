/* A table of runs while it is read. table_header.c finds what its columns are, table_settings.c which of them
 * tell series apart, table_cells.c reads single cells, and csv_read.c makes runs of the rows. */
#pragma once

#include "base/csv.h"
#include "formats/csv_columns.h"
#include "formats/importer.h"

typedef enum {
    USE_OPEN, /* not yet known */
    USE_NONE,
    USE_LABEL, /* numbers, dates or annotates the runs, and is left out */
    USE_ROLE,  /* see `by_role` */
    USE_NAME,  /* of --benchmark-column */
    USE_PARAMETER,
    USE_COUNTER,
    USE_TIMES, /* of one benchmark, in a wide table */
    /* From here on, it says how the run ended. */
    USE_STATUS,  /* an exit code, or a word such as "ok" */
    USE_SUCCESS, /* true or 1 for a good run */
    USE_HTTP_STATUS,
} ColumnUse;

typedef struct {
    ColumnMeaning meaning;
    ColumnUse use;
    char *name;            /* of its parameter, or of its benchmark in a wide table */
    char *first;           /* its cell in the first row */
    bool in_unit_of_times; /* a counter such as "user", which has no unit of its own */
    StoreId metric;        /* of a counter, once it has had a number */
    GError *first_text;    /* of a counter: the complaint about text, which is due if it also has numbers */
} RunColumn;

typedef struct {
    Importer *importer;
    CsvTable *csv;
    bool from_sharp;
    size_t count;
    RunColumn *columns;
    size_t by_role[ROLE_COUNTER];
    GArray *name_columns;       /* of size_t, in the order of the flags */
    bool wide;                  /* there is a column for each benchmark, and no ROLE_TIME */
    GHashTable *last_summaries; /* the words that start the summary rows at its end */
    GPtrArray *summaries;       /* the words of those that were passed over, in this pass */
} RunsTable;

/* Sets the use of each column that its header, the flags and the first row settle. */
bool table_read_header(RunsTable *table, GError **error);

/* Sets the rest, from the cells, and goes back to the start. */
bool table_find_settings(RunsTable *table, GError **error);

/* Fills `last_summaries`. */
void table_find_summaries(RunsTable *table);

/* csv_next, past rows such as "Total". */
bool table_next(RunsTable *table, GError **error);

/* "" if no column has the role. */
const char *table_role_text(const RunsTable *table, ColumnRole role);

/* Seconds in the current row's unit, such as "ms" or "ms/op"; 0 if it has none, or another kind. */
double table_row_unit(const RunsTable *table);

/* NaN for an empty cell. */
bool table_read_time(RunsTable *table, size_t column, double *time_s, GError **error);

typedef enum { STATUS_GOOD, STATUS_FAILED, STATUS_SKIPPED, STATUS_UNKNOWN } RowStatus;

/* What a cell from USE_STATUS on says. Unless it is good, this sets the outcome of `run`. */
RowStatus table_read_status(const char *cell, ColumnUse use, Run *run);

/* `format` takes the cell and then its header. Returns false. */
bool table_fail_in_cell(const RunsTable *table, size_t column, const char *format, GError **error);
