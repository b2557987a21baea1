/* Criterion.rs's sample.json and raw.csv: a sample is the total of many iterations, and its mean is a run. */
#include "base/csv.h"
#include "base/error.h"
#include "base/units.h"
#include "formats/format.h"
#include "formats/json_file.h"

#define VALUE_COLUMN "sample_measured_value"

/* The file names no benchmark, but its path does: target/criterion/GROUP/FUNCTION/new/sample.json. */
static char *name_from_path(const char *path)
{
    g_autofree char *whole = g_canonicalize_filename(path, NULL), *shown = g_filename_display_name(whole);
    g_auto(GStrv) parts = g_regex_split_simple("^.*/criterion/(.+)/[^/]+/sample\\.json[^/]*$", shown, 0, 0);
    return g_strdup(g_strv_length(parts) > 1 ? parts[1] : "");
}

static bool read_sample(Importer *importer, GError **error)
{
    g_autoptr(json_object) root = json_file_read(importer->input, error);
    const json_object *totals_ns = json_field(root, "times"), *counts = json_field(root, "iters");
    g_autofree char *name = name_from_path(importer->input->name);
    for (size_t i = 0; i < json_length(totals_ns); i++) {
        Run run = {.round = RUN_NO_ROUND,
                   .time_s = json_number(json_item(totals_ns, i)) / json_number(json_item(counts, i)) / 1e9};
        if (!importer_add_timed_run(importer, &(RunOrigin){"", "", name}, &run, error))
            return false;
    }
    return root != NULL;
}

static bool recognise_sample(InputFile *input)
{
    return json_file_has_key(input, "iters") &&
           (json_file_has_key(input, "times") || json_file_has_key(input, "sampling_mode"));
}

const Format format_criterion_json = {.name = "criterion",
                                      .description = N_("Criterion.rs's sample.json"),
                                      .recognise = recognise_sample,
                                      .read = read_sample};

enum { GROUP, FUNCTION, PARAMETER, TOTAL, UNIT, COUNT, COLUMN_COUNT };

static bool read_row(Importer *importer, CsvTable *table, const size_t *columns, GError **error)
{
    Number total, count;
    if (!csv_number(table, columns[TOTAL], &total, error) ||
        !csv_number(table, columns[COUNT], &count, error))
        return false;
    const double unit_s = units_seconds_in(csv_text(table, columns[UNIT]));
    if (unit_s == 0 || !(total.value >= 0 && count.value > 0))
        return csv_fail(
            table, error,
            _("this row is no sample with a time, its unit and a count of iterations; fix or remove it"));
    const char *function = csv_text(table, columns[FUNCTION]), *value = csv_text(table, columns[PARAMETER]);
    g_autofree char *base_name =
        g_strconcat(csv_text(table, columns[GROUP]), *function ? "/" : "", function, NULL);
    g_auto(Parameters) parameters = {0};
    if (*value)
        parameters_set(&parameters, "value", value);
    g_autofree char *name = parameters_name(base_name, &parameters, NULL);
    Run run = {.round = RUN_NO_ROUND, .time_s = units_rescale(total.value / count.value, unit_s)};
    return importer_add_timed_run(importer, &(RunOrigin){"", "", name}, &run, error);
}

static bool read_raw(Importer *importer, GError **error)
{
    static const char *const headers[COLUMN_COUNT] = {"group",      "function", "value",
                                                      VALUE_COLUMN, "unit",     "iteration_count"};
    g_autoptr(CsvTable) table =
        csv_open_at_key(importer->input, VALUE_COLUMN, importer->options->decimal, error);
    if (!table)
        return false;
    size_t columns[COLUMN_COUNT];
    for (size_t i = 0; i < COLUMN_COUNT; i++)
        columns[i] = csv_find_column(table, headers[i], 0);
    if (columns[TOTAL] == NO_COLUMN || columns[COUNT] == NO_COLUMN)
        return csv_fail(table, error, _("the column \"%s\" is missing"), headers[COUNT]);
    GError *cause = NULL;
    while (csv_next(table, &cause) && read_row(importer, table, columns, &cause))
        continue;
    if (cause)
        g_propagate_error(error, cause);
    return !cause;
}

static bool recognise_raw(InputFile *input)
{
    return csv_has_key(input, VALUE_COLUMN);
}

const Format format_criterion_csv = {.name = "criterion",
                                     .description = N_("Criterion.rs's raw.csv"),
                                     .recognise = recognise_raw,
                                     .takes = TAKES_DECIMAL,
                                     .read = read_raw};
