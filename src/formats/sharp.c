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

static bool read_cell(Importer *importer, CsvTable *table, size_t column, Row *row, GError **error)
{
    static const char *const bookkeeping[] = {"", "launch_id", "concurrency", "start", NULL};
    g_autofree char *key = csv_key(csv_header(table, column));
    if (g_str_equal(key, "task"))
        row->task = csv_text(table, column);
    if (g_str_equal(key, "task") || g_strv_contains(bookkeeping, key))
        return true;
    Number number;
    if (!csv_number(table, column, &number, error))
        return false;
    const double value = *number.unit ? NAN : number.value;
    if (is_outer_time(key)) {
        row->run.time_s = value;
        return value >= 0 ||
               csv_fail(table, error,
                        _("outer_time is not a number of seconds here; mend or remove the row"));
    }
    if (g_str_equal(key, "repeat"))
        return value >= 0 ||
               csv_fail(table, error, _("this row has no number of a repeat; mend or remove it"));
    if (g_str_equal(key, "rank")) {
        row->rank = value;
        return true;
    }
    return importer_add_reading(importer, key, g_str_has_suffix(key, "_time") ? UNIT_SECONDS : "",
                                BETTER_LOWER, value, 1, error);
}

static bool read_row(Importer *importer, CsvTable *table, gint64 *repeat, GError **error)
{
    Row row = {.run.round = RUN_NO_ROUND, .task = "", .rank = NAN};
    for (size_t column = 0; column < csv_column_count(table); column++)
        if (!read_cell(importer, table, column, &row, error))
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
    GError *cause = NULL;
    gint64 repeat = 0;
    while (table && csv_next(table, &cause) && read_row(importer, table, &repeat, &cause))
        continue;
    if (cause)
        g_propagate_error(error, cause);
    return table && !cause;
}

static bool recognise(Input *input)
{
    return csv_has_header(input, is_outer_time);
}

const Format format_sharp = {.name = "sharp",
                             .description = N_("SHARP's CSV, timed by outer_time"),
                             .recognise = recognise,
                             .read = read_runs};
