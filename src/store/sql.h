/* The store's private side: its handle, and prepared statements. Only this folder includes it. */
#pragma once

#include "store/runs.h"

#include <sqlite3.h>

/* The counts of the benchmark that was last added to, which spare each further run a look-up. */
typedef struct {
    StoreId benchmark; /* 0 for none */
    gint64 runs, good, failed;
} RunTally;

struct Store {
    sqlite3 *database;
    char *path;
    GHashTable *statements; /* by the address of their text */
    GHashTable
        *metrics;     /* of KnownMetric, by name: the last that store_metric gave; forgotten on a rollback */
    int lock_fd;      /* see locks.h; -1 until it is needed */
    int host_lock_fd; /* from store_share_presence, or -1 */
    unsigned depth;   /* of store_begin */
    int hindrance;    /* SQLite's code for why only a snapshot could be opened, or 0 */
    int last_cause;   /* as from sql_cause, of the last sql_fail; a rollback does not clear it */
    RunTally tally;
};

typedef sqlite3_stmt SqlRow;

/* One parameter of a statement. The text or bytes must outlive the call. */
typedef struct {
    enum { SQL_END, SQL_NULL, SQL_INTEGER, SQL_REAL, SQL_TEXT, SQL_BLOB } type;
    union {
        gint64 integer;
        double real;
        const void *bytes;
    };
    size_t size;
} SqlValue;

/* NaN and NULL text are stored as NULL, and so is the `unknown` value of sql_optional. */
#define sql_integer(value) ((SqlValue){.type = SQL_INTEGER, .integer = (gint64)(value)})
#define sql_optional(value, unknown)                                                                         \
    ((SqlValue){.type = (value) == (unknown) ? SQL_NULL : SQL_INTEGER, .integer = (value)})
#define sql_real(value) ((SqlValue){.type = SQL_REAL, .real = (value)})
#define sql_text(value) ((SqlValue){.type = SQL_TEXT, .bytes = (value)})
#define sql_blob(value, length) ((SqlValue){.type = SQL_BLOB, .bytes = (value), .size = (length)})
#define SQL_VALUES(...) ((const SqlValue[]){__VA_ARGS__, {.type = SQL_END}})

/* In all of these `text` must be a constant, and `values` comes from SQL_VALUES or is NULL. */

/* The rows of a statement. Read them to their end, and then look at `ok`:
 *     SqlQuery query = sql_query(...);
 *     for (SqlRow *row; (row = sql_next(&query));) */
typedef struct {
    Store *store;
    sqlite3_stmt *statement; /* NULL once it has ended */
    GError **error;
    bool ok;
} SqlQuery;
SqlQuery sql_query(Store *store, const char *text, const SqlValue *values, GError **error);
SqlRow *sql_next(SqlQuery *query);

typedef void (*RowVisitor)(SqlRow *row, void *data);
bool sql_each(Store *store, const char *text, const SqlValue *values, RowVisitor visit, void *data,
              GError **error);

/* An array of what `add` appends to it for each row. */
GPtrArray *sql_collect(Store *store, const char *text, const SqlValue *values, RowVisitor add,
                       GDestroyNotify free_element, GError **error);

bool sql_run(Store *store, const char *text, const SqlValue *values, GError **error);

/* Returns the new row's id, or 0. */
StoreId sql_insert(Store *store, const char *text, const SqlValue *values, GError **error);

/* The first column of the last row; 0 or "" if there is none. */
bool sql_get_integer(Store *store, const char *text, const SqlValue *values, gint64 *result, GError **error);
char *sql_get_text(Store *store, const char *text, const SqlValue *values, GError **error);

/* The same, but NULL if there is none. */
bool sql_get_bytes(Store *store, const char *text, const SqlValue *values, GBytes **result, GError **error);

/* The first column of every row, as texts or as StoreIds. */
GPtrArray *sql_get_texts(Store *store, const char *text, const SqlValue *values, GError **error);
GArray *sql_get_ids(Store *store, const char *text, const SqlValue *values, GError **error);

/* A copy, or NULL for NULL. */
char *sql_column_text(SqlRow *row, int column);

/* NaN for NULL. */
double sql_column_real(SqlRow *row, int column);

/* What bytes_put_doubles wrote. The caller frees them. */
double *sql_column_doubles(SqlRow *row, int column, size_t *count);

/* Explains the handle's last failure, and returns false. */
bool sql_fail(Store *store, GError **error);

/* A row of the table `runs`, in a statement. */
#define RUN_ROW "(?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
enum { RUN_COLUMNS = 14 };

/* The values for the run that follows those in `tally`, which then counts it. `packed` holds its readings,
 * and then `probe_bytes` of probes. */
void run_to_row(RunTally *tally, const Run *run, const guint8 *packed, size_t probe_bytes,
                SqlValue row[RUN_COLUMNS]);

/* Room for what a Run's probes point to. */
typedef struct {
    Probes probes;
    char busy[PROCESS_NAME_BYTES];
} RowProbes;

/* Points the run at its readings, which are unpacked into `room`. */
void run_read_readings(SqlRow *row, int column, GArray *room, Run *run);
void run_read_probes(SqlRow *row, int column, RowProbes *room, Run *run);

/* SQLite's code for the last failure, or SQLITE_FULL for any of the ways in which a lack of room shows. */
int sql_cause(const Store *store);

/* A translated sentence if the store's disk is full, else NULL. The caller frees it. */
char *sql_describe_full_disk(const Store *store);
