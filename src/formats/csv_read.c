/* Tables with a row for each run: our own CSV, SHARP's, and people's. */
#include "base/error.h"
#include "base/units.h"
#include "formats/format.h"
#include "formats/table_nights.h"

#include <math.h>
#include <string.h>

/* Before the parameters, in place of the file's name, so that it is the same in another file. */
#define UNNAMED_BENCHMARK "run"

typedef struct {
    RunsTable table;
    TableNights *nights;
    Reading *readings;
    bool has_parameters;
    GString *name, *key;
    GHashTable *names; /* of the benchmarks, by the cells that make them */
    size_t rows_without_time, skipped_rows;
} Reader;

static void reader_clear(Reader *reader)
{
    RunsTable *table = &reader->table;
    for (size_t i = 0; i < table->count; i++) {
        column_clear(&table->columns[i].meaning);
        g_clear_error(&table->columns[i].first_text);
        g_free(table->columns[i].name);
        g_free(table->columns[i].first);
    }
    g_free(table->columns);
    g_array_unref(table->name_columns);
    g_hash_table_unref(table->last_summaries);
    g_ptr_array_unref(table->summaries);
    g_clear_pointer(&table->csv, csv_close);
    table_nights_free(reader->nights);
    g_free(reader->readings);
    g_string_free(reader->name, TRUE);
    g_string_free(reader->key, TRUE);
    g_hash_table_unref(reader->names);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reader, reader_clear)

/* Leaves `value` alone if there is no such column, or if the cell is empty and may be. */
static bool read_ordinal(RunsTable *table, ColumnRole role, gint64 *value, GError **error)
{
    const size_t column = table->by_role[role];
    if (column == NO_COLUMN)
        return true;
    Number number;
    if (!csv_number(table->csv, column, &number, error))
        return false;
    if (number.status == NUMBER_MISSING && role != ROLE_RUN)
        return true;
    if (*number.unit || !(number.value >= 0 && number.value <= RUN_NUMBER_MAX) ||
        number.value != floor(number.value))
        return table_fail_in_cell(
            table, column,
            _("\"%s\" in column \"%s\" is not a whole number from 0 up; fix or remove the row, "
              "or leave the column out with --ignore"),
            error);
    *value = (gint64)number.value;
    return true;
}

/* NaN if the cell is text, which includes a number in a unit that does not suit the column. */
static double counter_value(const RunsTable *table, size_t column, const Number *number)
{
    const ColumnMeaning *meaning = &table->columns[column].meaning;
    const double row_unit = table->columns[column].in_unit_of_times ? table_row_unit(table) : 0;
    if (!*number->unit || g_str_equal(number->unit, meaning->unit))
        return *number->unit ? number->value
                             : number_rescale(number, row_unit > 0 ? row_unit : meaning->scale);
    const char *suffix = strrchr(meaning->metric, '_');
    if (!*meaning->unit && suffix && g_ascii_strcasecmp(suffix + 1, number->unit) == 0)
        return number->value;
    double seconds;
    if (g_str_equal(meaning->unit, UNIT_SECONDS) &&
        units_parse_elapsed(csv_text(table->csv, column), &seconds))
        return seconds;
    const double size = column_unit_size(number->unit, meaning->unit);
    return size > 0 ? number_rescale(number, size) : NAN;
}

static bool read_counter(Reader *reader, size_t index, Run *run, GError **error)
{
    RunsTable *table = &reader->table;
    RunColumn *column = &table->columns[index];
    const ColumnMeaning *meaning = &column->meaning;
    Number number;
    if (!csv_number(table->csv, index, &number, error))
        return false;
    if (number.status == NUMBER_MISSING)
        return true;
    const double value = counter_value(table, index, &number);
    if (isfinite(value)) {
        if (!column->metric)
            column->metric =
                store_metric(table->importer->store, meaning->metric, meaning->unit, meaning->better, error);
        if (!column->metric)
            return false;
        reader->readings[run->reading_count++] = (Reading){column->metric, value, 1};
    } else if (!column->first_text) {
        table_fail_in_cell(
            table, index,
            _("\"%s\" in column \"%s\" is not a number, though others there are; fix or empty the "
              "cell, or leave the column out with --ignore"),
            &column->first_text);
    }
    if (!column->metric || !column->first_text)
        return true;
    g_propagate_error(error, g_steal_pointer(&column->first_text));
    return false;
}

/* Of several columns, as in "quick (size=10, threads=2)". */
static const char *read_benchmark(const Reader *reader)
{
    const RunsTable *table = &reader->table;
    const GArray *columns = table->name_columns;
    if (columns->len == 0)
        return table_role_text(table, ROLE_BENCHMARK);
    g_string_assign(reader->name, csv_text(table->csv, g_array_index(columns, size_t, 0)));
    for (guint i = 1; i < columns->len && reader->name->len > 0; i++) {
        const size_t column = g_array_index(columns, size_t, i);
        g_string_append_printf(reader->name, "%s%s=%s%s", i == 1 ? " (" : ", ",
                               csv_header(table->csv, column), csv_text(table->csv, column),
                               i + 1 == columns->len ? ")" : "");
    }
    return reader->name->str;
}

static bool names_benchmarks(const RunsTable *table)
{
    return table->by_role[ROLE_BENCHMARK] != NO_COLUMN || table->name_columns->len > 0;
}

/* A whole number has one spelling: 1000.0 and "1,000" are 1000. Others, such as a version 1.10, stay. */
static void add_parameter(RunsTable *table, size_t column, Parameters *parameters)
{
    const char *cell = csv_text(table->csv, column);
    Number number;
    const bool respelled = table->by_role[ROLE_BASE_NAME] == NO_COLUMN &&
                           csv_number(table->csv, column, &number, NULL) && !*number.unit &&
                           number.value == floor(number.value) && fabs(number.value) < 1e15 &&
                           !strstr(table->columns[column].name, "version") && !strpbrk(cell, "eE");
    if (*cell)
        parameters_set(parameters, table->columns[column].name,
                       respelled ? number_format(number.value).text : cell);
}

static char *describe_benchmark(RunsTable *table, const char *given)
{
    const bool exported = table->by_role[ROLE_BASE_NAME] != NO_COLUMN;
    g_auto(Parameters) parameters = {0};
    g_autofree char *base_name = exported ? g_strdup(table_role_text(table, ROLE_BASE_NAME))
                                 : *given ? parameters_take_from_name(&parameters, given)
                                          : g_strdup(UNNAMED_BENCHMARK);
    for (size_t i = 0; i < table->count; i++)
        if (table->columns[i].use == USE_PARAMETER)
            add_parameter(table, i, &parameters);
    char *name = exported ? g_strdup(given) : parameters_name(base_name, &parameters, NULL);
    importer_describe_benchmark(table->importer, name, base_name, &parameters);
    return name;
}

static const char *name_with_parameters(Reader *reader, const char *given)
{
    RunsTable *table = &reader->table;
    if (!reader->has_parameters)
        return given;
    g_string_assign(reader->key, given);
    for (size_t i = 0; i < table->count; i++)
        if (table->columns[i].use == USE_PARAMETER)
            g_string_append(g_string_append_c(reader->key, '\n'), csv_text(table->csv, i));
    char *name = g_hash_table_lookup(reader->names, reader->key->str);
    if (!name) {
        name = describe_benchmark(table, given);
        g_hash_table_insert(reader->names, g_strdup(reader->key->str), name);
    }
    return name;
}

static bool add_run(Reader *reader, const char *benchmark, Run *run, GError **error)
{
    RunsTable *table = &reader->table;
    if (!*benchmark && names_benchmarks(table))
        return csv_fail(table->csv, error,
                        _("this row names no benchmark; fill the name in, or remove the row"));
    const RunOrigin origin = {table_nights_campaign(reader->nights, table),
                              table_role_text(table, ROLE_SYSTEM), name_with_parameters(reader, benchmark)};
    gint64 number = 0;
    return read_ordinal(table, ROLE_RUN, &number, error) &&
           read_ordinal(table, ROLE_ROUND, &run->round, error) &&
           read_ordinal(table, ROLE_PROCESS, &run->process, error) &&
           importer_add_run(table->importer, &origin, number, run, error);
}

static bool add_wide_runs(Reader *reader, Run *run, GError **error)
{
    RunsTable *table = &reader->table;
    for (size_t i = 0; i < table->count; i++) {
        if (table->columns[i].use != USE_TIMES)
            continue;
        Run own = *run;
        const char *cell = csv_text(table->csv, i);
        const bool has_word =
            g_ascii_isalpha(*cell) && table_read_status(cell, USE_STATUS, &own) == STATUS_FAILED;
        if (!has_word)
            own = *run;
        if (own.outcome == RUN_GOOD && !table_read_time(table, i, &own.time_s, error))
            return false;
        if ((own.outcome != RUN_GOOD || !isnan(own.time_s)) &&
            !add_run(reader, table->columns[i].name, &own, error))
            return false;
    }
    return true;
}

static bool read_own_outcome(RunsTable *table, Run *run, GError **error)
{
    const char *failure = table_role_text(table, ROLE_FAILURE);
    if (*failure && !column_parse_failure(failure, run))
        return table_fail_in_cell(
            table, table->by_role[ROLE_FAILURE],
            _("\"%s\" in column \"%s\" is not a failure such as \"exit 2\", \"signal 9\" or "
              "\"timeout\"; fix or empty the cell"),
            error);
    Number counted = {.status = NUMBER_MISSING};
    if (table->by_role[ROLE_COUNTED] != NO_COLUMN &&
        !csv_number(table->csv, table->by_role[ROLE_COUNTED], &counted, error))
        return false;
    if (counted.status == NUMBER_VALID && isnan(run->time_s)) {
        run->outcome = RUN_COUNTED;
        run->time_s = number_rescale(&counted, 1);
    }
    return true;
}

static bool read_row(Reader *reader, GError **error)
{
    RunsTable *table = &reader->table;
    Run run = {.round = RUN_NO_ROUND, .outcome = RUN_GOOD, .time_s = NAN, .readings = reader->readings};
    for (size_t i = 0; i < table->count; i++) {
        const ColumnUse use = table->columns[i].use;
        if (use >= USE_STATUS && table_read_status(csv_text(table->csv, i), use, &run) == STATUS_SKIPPED) {
            reader->skipped_rows++;
            return true;
        }
    }
    /* A failed run's other cells may hold anything. */
    if (run.outcome == RUN_GOOD && !table->wide &&
        !table_read_time(table, table->by_role[ROLE_TIME], &run.time_s, error))
        return false;
    for (size_t i = 0; i < table->count && run.outcome == RUN_GOOD; i++)
        if (table->columns[i].use == USE_COUNTER && !read_counter(reader, i, &run, error))
            return false;
    if (!read_own_outcome(table, &run, error))
        return false;
    if (table->wide)
        return add_wide_runs(reader, &run, error);
    const bool lacks_time = run.outcome == RUN_GOOD && isnan(run.time_s);
    reader->rows_without_time += lacks_time;
    return (lacks_time && run.reading_count == 0) || add_run(reader, read_benchmark(reader), &run, error);
}

static void add_notices(const Reader *reader)
{
    const RunsTable *table = &reader->table;
    Importer *importer = table->importer;
    g_autoptr(GPtrArray) labels = g_ptr_array_new();
    for (size_t i = 0; i < table->count; i++) {
        if (table->columns[i].use == USE_LABEL)
            g_ptr_array_add(labels, (char *)csv_header(table->csv, i));
        if (table->columns[i].first_text)
            importer_add_notice(importer,
                                _("The column \"%s\" holds text, and was left out. If it tells benchmarks "
                                  "apart, name it with --parameter-column."),
                                csv_header(table->csv, i));
    }
    importer_list_in_notice(importer, _("Columns that only label the runs were left out: %s."), labels);
    importer_list_in_notice(importer, _("Rows that sum up the others were left out: %s."), table->summaries);
    size_t count = reader->rows_without_time;
    if (count > 0)
        importer_add_notice(importer, ngettext("%zu row has no time.", "%zu rows have no time.", count),
                            count);
    count = reader->skipped_rows;
    if (count > 0)
        importer_add_notice(importer,
                            ngettext("%zu run was skipped, and is left out.",
                                     "%zu runs were skipped, and are left out.", count),
                            count);
}

/* Takes over `csv`, which is NULL after an error. */
static bool read_table(Importer *importer, CsvTable *csv, GError **error)
{
    g_auto(Reader) reader = {
        .table = {.importer = importer,
                  .csv = csv,
                  .from_sharp = csv && csv_find_column(csv, "outer_time", 0) != NO_COLUMN,
                  .name_columns = g_array_new(FALSE, FALSE, sizeof(size_t)),
                  .last_summaries = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                  .summaries = g_ptr_array_new_with_free_func(g_free)},
        .nights = table_nights_new(),
        .name = g_string_new(NULL),
        .key = g_string_new(NULL),
        .names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
    RunsTable *table = &reader.table;
    if (!csv)
        return false;
    table_find_summaries(table);
    if (!table_read_header(table, error) || !table_find_settings(table, error))
        return false;
    reader.readings = g_new(Reading, table->count);
    for (size_t i = 0; i < table->count; i++)
        reader.has_parameters |=
            table->columns[i].use == USE_PARAMETER || i == table->by_role[ROLE_BASE_NAME];
    GError *cause = NULL;
    while (table_next(table, &cause) && read_row(&reader, &cause))
        continue;
    if (cause) {
        g_propagate_error(error, cause);
        return false;
    }
    add_notices(&reader);
    return table_nights_store(reader.nights, table, error);
}

static bool is_time(const char *key)
{
    return column_is_time(key) || g_str_equal(key, "outer_time");
}

static bool read_runs(Importer *importer, GError **error)
{
    return read_table(importer, csv_open(importer->input, is_time, importer->options->decimal, error), error);
}

static bool recognise(InputFile *input)
{
    return csv_has_header(input, is_time);
}

const Format format_csv = {
    .name = "csv",
    .description =
        N_("a table with a row for each run, and a column named time_s, time_ms, time_us or time_ns"),
    .recognise = recognise,
    .takes = TAKES_ALL,
    .read = read_runs,
};

static bool is_word(const char *key)
{
    return *key && !g_ascii_isdigit(*key);
}

/* "Latency, in ms" above single numbers is the title of a list, and prose has no rows of numbers. */
static CsvTable *open_other(InputFile *input, DecimalSign decimal)
{
    static const CsvKeyTest tests[] = {column_may_be_time, is_word};
    for (size_t i = 0; i < G_N_ELEMENTS(tests); i++) {
        g_autoptr(CsvTable) table = csv_open(input, tests[i], decimal, NULL);
        if (!table || csv_column_count(table) < 2 || !csv_next(table, NULL) || csv_row_lacks(table, 1))
            continue;
        bool has_number = i == 0;
        for (size_t column = 0; column < csv_column_count(table); column++)
            has_number |= number_parse(csv_text(table, column), DECIMAL_POINT).status == NUMBER_VALID;
        csv_rewind(table);
        if (has_number)
            return g_steal_pointer(&table);
    }
    return NULL;
}

static bool read_other_runs(Importer *importer, GError **error)
{
    const ImportOptions *options = importer->options;
    g_autofree char *key = options->time_column ? csv_key(options->time_column) : NULL;
    CsvTable *table = key && csv_has_key(importer->input, key)
                          ? csv_open_at_key(importer->input, key, options->decimal, error)
                          : open_other(importer->input, options->decimal);
    return read_table(importer, table, error);
}

static bool recognise_other(InputFile *input)
{
    g_autoptr(CsvTable) table =
        strchr("{[", input->head[strspn(input->head, " \t\r\n")]) ? NULL : open_other(input, DECIMAL_UNKNOWN);
    return table != NULL;
}

const Format format_table = {
    .name = "table",
    .description =
        N_("any other table of runs: Markdown, SHARP's CSV, or one with a column for each benchmark"),
    .recognise = recognise_other,
    .takes = TAKES_ALL,
    .read = read_other_runs,
};
