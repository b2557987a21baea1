/* The CSV of SHARP, Hewlett Packard's benchmarking harness: a row for each copy of each repeat, in seconds.
 */
#include "base/csv.h"
#include "base/error.h"
#include "base/units.h"
#include "formats/format.h"

#include <math.h>

static bool is_outer_time(const char *key)
{
    return g_str_equal(key, "outer_time");
}

typedef struct {
    Run run;
    const char *task;
    double rank;
} Row;

typedef enum { KIND_METRIC, KIND_TASK, KIND_TIME, KIND_REPEAT, KIND_RANK, KIND_BOOKKEEPING } ColumnKind;

typedef struct {
    char *key;
    ColumnKind kind;
} Column;

static void clear_column(void *column)
{
    g_free(((Column *)column)->key);
}

static GArray *read_header(const CsvTable *table)
{
    static const Column known[] = {{"task", KIND_TASK},
                                   {"outer_time", KIND_TIME},
                                   {"repeat", KIND_REPEAT},
                                   {"rank", KIND_RANK},
                                   {"", KIND_BOOKKEEPING},
                                   {"launch_id", KIND_BOOKKEEPING},
                                   {"concurrency", KIND_BOOKKEEPING},
                                   {"start", KIND_BOOKKEEPING}};
    GArray *columns = g_array_new(FALSE, FALSE, sizeof(Column));
    g_array_set_clear_func(columns, clear_column);
    for (size_t i = 0; i < csv_column_count(table); i++) {
        Column column = {csv_key(csv_header(table, i)), KIND_METRIC};
        for (size_t j = 0; j < G_N_ELEMENTS(known); j++)
            if (g_str_equal(known[j].key, column.key))
                column.kind = known[j].kind;
        g_array_append_val(columns, column);
    }
    return columns;
}

static bool read_cell(Importer *importer, CsvTable *table, size_t column, Column meaning, Row *row,
                      GError **error)
{
    const char *key = meaning.key;
    if (meaning.kind == KIND_TASK)
        row->task = csv_text(table, column);
    if (meaning.kind == KIND_TASK || meaning.kind == KIND_BOOKKEEPING)
        return true;
    Number number;
    if (!csv_number(table, column, &number, error))
        return false;
    const double value = *number.unit ? NAN : number.value;
    if (meaning.kind == KIND_TIME) {
        row->run.time_s = value;
        return value >= 0 ||
               csv_fail(table, error,
                        _("outer_time is not a number of seconds here; mend or remove the row"));
    }
    if (meaning.kind == KIND_REPEAT)
        return value >= 0 ||
               csv_fail(table, error, _("this row has no number of a repeat; mend or remove it"));
    if (meaning.kind == KIND_RANK) {
        row->rank = value;
        return true;
    }
    return importer_add_reading(importer, key, g_str_has_suffix(key, "_time") ? UNIT_SECONDS : "",
                                BETTER_LOWER, value, 1, error);
}

static bool read_row(Importer *importer, CsvTable *table, const GArray *columns, gint64 *repeat,
                     GError **error)
{
    Row row = {.run.round = RUN_NO_ROUND, .task = "", .rank = NAN};
    for (size_t column = 0; column < csv_column_count(table); column++)
        if (!read_cell(importer, table, column, g_array_index(columns, Column, column), &row, error))
            return false;
    /* The copies of one repeat ran side by side, so they are no more independent than the runs of one
     * process. */
    *repeat += !(row.rank > 0);
    row.run.process = *repeat;
    return importer_add_read_run(importer, &(RunOrigin){"", "", row.task}, &row.run, error);
}

static bool read_runs(Importer *importer, GError **error)
{
    g_autoptr(CsvTable) table = csv_open(importer->input, is_outer_time, importer->options->decimal, error);
    g_autoptr(GArray) columns = table ? read_header(table) : NULL;
    GError *cause = NULL;
    gint64 repeat = 0;
    while (table && csv_next(table, &cause) && read_row(importer, table, columns, &repeat, &cause))
        continue;
    if (cause)
        g_propagate_error(error, cause);
    return table && !cause;
}

static bool recognise(InputFile *input)
{
    return csv_has_header(input, is_outer_time);
}

const Format format_sharp = {.name = "sharp",
                             .description = N_("SHARP's CSV, timed by outer_time"),
                             .recognise = recognise,
                             .takes = TAKES_ALL,
                             .read = read_runs};
