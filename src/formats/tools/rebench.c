/* ReBench's data file: a row for each criterion of each iteration. An iteration is a run, its invocation is
 * its process, and the criterion "total" is its time. */
#include "base/csv.h"
#include "base/error.h"
#include "base/units.h"
#include "formats/csv_columns.h"
#include "formats/format.h"
#include "formats/naming.h"

#include <math.h>

/* Those from EXECUTOR on are parameters; up to CORES, only if they differ within the file. */
enum {
    INVOCATION,
    ITERATION,
    VALUE,
    UNIT,
    CRITERION,
    BENCHMARK,
    MACHINE,
    EXECUTOR,
    SUITE,
    CORES,
    COLUMN_COUNT = CORES + 5
};

static const char *const headers[COLUMN_COUNT] = {"invocation", "iteration", "value",    "unit",  "criterion",
                                                  "benchmark",  "machine",   "executor", "suite", "cores",
                                                  "extraArgs",  "inputSize", "varValue", "tag"};

typedef struct {
    Importer *importer;
    CsvTable *table;
    size_t columns[COLUMN_COUNT];
    GString *name, *machine, *place; /* of the run at hand; the last is empty before it starts */
    Run run;
} Reader;

static const char *cell(const Reader *reader, size_t which)
{
    return csv_text(reader->table, reader->columns[which]);
}

static void drop_if_constant(Reader *reader, size_t which)
{
    g_autofree char *first = csv_next(reader->table, NULL) ? g_strdup(cell(reader, which)) : NULL;
    bool varies = false;
    while (first && !varies && csv_next(reader->table, NULL))
        varies = !g_str_equal(first, cell(reader, which));
    csv_rewind(reader->table);
    if (!varies)
        reader->columns[which] = NO_COLUMN;
}

static bool end_run(Reader *reader, GError **error)
{
    const RunOrigin origin = {"", reader->machine->str, reader->name->str};
    return reader->place->len == 0 || importer_add_read_run(reader->importer, &origin, &reader->run, error);
}

static bool add_criterion(Reader *reader, const Number *number, GError **error)
{
    const char *criterion = cell(reader, CRITERION), *unit = cell(reader, UNIT);
    const double seconds = units_seconds_in(unit), bytes = column_unit_size(unit, UNIT_BYTES);
    if (g_str_equal(criterion, "total") && seconds > 0) {
        reader->run.time_s = number_rescale(number, seconds);
        return reader->run.time_s >= 0 ||
               csv_fail(reader->table, error, _("this row's value is not a time; fix or remove it"));
    }
    const char *metric = g_str_equal(criterion, "MaxRSS") && bytes > 0 ? METRIC_MAX_RSS : criterion;
    unit = seconds > 0 ? UNIT_SECONDS : bytes > 0 ? UNIT_BYTES : unit;
    return importer_add_reading(reader->importer, metric, unit, naming_direction(metric, unit),
                                number_rescale(number, seconds + bytes > 0 ? seconds + bytes : 1), 1, error);
}

static bool read_row(Reader *reader, GError **error)
{
    Number value, invocation;
    if (!csv_number(reader->table, reader->columns[VALUE], &value, error) ||
        !csv_number(reader->table, reader->columns[INVOCATION], &invocation, error))
        return false;
    if (!(invocation.value >= 0 && invocation.value <= RUN_NUMBER_MAX))
        return csv_fail(reader->table, error, _("this row has no number of an invocation; fix or remove it"));
    g_auto(Parameters) parameters = {0};
    for (size_t i = EXECUTOR; i < COLUMN_COUNT; i++)
        if (*cell(reader, i))
            parameters_set(&parameters, headers[i], cell(reader, i));
    g_autofree char *name = parameters_name(cell(reader, BENCHMARK), &parameters, NULL);
    g_autofree char *place =
        g_strjoin("\n", cell(reader, INVOCATION), cell(reader, ITERATION), cell(reader, MACHINE), name, NULL);
    const bool second_total = !isnan(reader->run.time_s) && g_str_equal(cell(reader, CRITERION), "total");
    if (second_total || !g_str_equal(place, reader->place->str)) {
        if (!end_run(reader, error))
            return false;
        g_string_assign(reader->place, place);
        g_string_assign(reader->name, name);
        g_string_assign(reader->machine, cell(reader, MACHINE));
        reader->run = (Run){.round = RUN_NO_ROUND, .process = (gint64)invocation.value, .time_s = NAN};
    }
    return add_criterion(reader, &value, error);
}

static bool read_runs(Importer *importer, GError **error)
{
    g_autoptr(CsvTable) table =
        csv_open_at_key(importer->input, headers[CRITERION], importer->options->decimal, error);
    g_autoptr(GString) name = g_string_new(NULL), machine = g_string_new(NULL), place = g_string_new(NULL);
    Reader reader = {importer, table, .name = name, .machine = machine, .place = place};
    if (!table)
        return false;
    for (size_t i = 0; i < COLUMN_COUNT; i++) {
        reader.columns[i] = csv_find_column(table, headers[i], 0);
        if (i <= BENCHMARK && reader.columns[i] == NO_COLUMN)
            return csv_fail(table, error, _("the column \"%s\" is missing"), headers[i]);
    }
    for (size_t i = EXECUTOR; i <= CORES; i++)
        drop_if_constant(&reader, i);
    GError *cause = NULL;
    while (csv_next(table, &cause) && read_row(&reader, &cause))
        continue;
    if (cause)
        g_propagate_error(error, cause);
    return !cause && end_run(&reader, error);
}

static bool recognise(InputFile *input)
{
    return csv_has_key(input, headers[CRITERION]) && csv_has_key(input, headers[INVOCATION]);
}

const Format format_rebench = {.name = "rebench",
                               .description = N_("ReBench's data file, with its header"),
                               .recognise = recognise,
                               .takes = TAKES_DECIMAL,
                               .read = read_runs};
