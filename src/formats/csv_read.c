/* The native CSV: a row for each run, with a column of times and any number of counters. */
#include "base/csv.h"
#include "base/error.h"
#include "base/text.h"
#include "base/units.h"
#include "formats/csv_columns.h"
#include "formats/format.h"

#include <math.h>
#include <string.h>

#define NO_COLUMN G_MAXSIZE

typedef struct {
    ColumnMeaning meaning;
    bool ignored;
    char *parameter;    /* whose values it holds, or NULL */
    StoreId metric;     /* of a counter, once it has had a number */
    GError *first_text; /* of a counter: the complaint about text, which is due if it also has numbers */
} Column;

typedef struct {
    Importer *importer;
    CsvTable *table;
    size_t count;
    Column *columns;
    size_t by_role[ROLE_COUNTER];
    double time_unit; /* in seconds; 0 if each cell must give its own */
    Reading *readings;
    size_t rows_without_time;
    GArray *name_columns; /* of size_t: those of --benchmark-column */
    GString *name;        /* made from them */
} Reader;

static void reader_clear(Reader *reader)
{
    for (size_t i = 0; i < reader->count; i++) {
        column_clear(&reader->columns[i].meaning);
        g_clear_error(&reader->columns[i].first_text);
        g_free(reader->columns[i].parameter);
    }
    g_free(reader->columns);
    g_free(reader->readings);
    g_array_unref(reader->name_columns);
    g_string_free(reader->name, TRUE);
    g_clear_pointer(&reader->table, csv_close);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reader, reader_clear)

/* The first column from `start` on that has this name, however it is spelled; or NO_COLUMN. */
static size_t find_column(const Reader *reader, const char *name, size_t start)
{
    g_autofree char *wanted = csv_key(name);
    for (size_t i = start; i < reader->count; i++) {
        g_autofree char *key = csv_key(csv_header(reader->table, i));
        if (g_str_equal(key, wanted))
            return i;
    }
    return NO_COLUMN;
}

static bool find_named_column(const Reader *reader, const char *flag, const char *name, size_t *column,
                              GError **error)
{
    *column = find_column(reader, name, 0);
    return *column != NO_COLUMN ||
           csv_fail(reader->table, error, _("%s names \"%s\", which is not in this header"), flag, name);
}

static bool ignore_column(Reader *reader, const char *name, GError **error)
{
    size_t column;
    if (!find_named_column(reader, "--ignore", name, &column, error))
        return false;
    for (; column != NO_COLUMN; column = find_column(reader, name, column + 1))
        reader->columns[column].ignored = true;
    return true;
}

/* The columns that had the role by their names become counters. */
static void free_role(Reader *reader, ColumnRole role)
{
    for (size_t i = 0; i < reader->count; i++)
        if (reader->columns[i].meaning.role == role)
            reader->columns[i].meaning.role = ROLE_COUNTER;
}

static void take_times_from(Reader *reader, size_t column)
{
    ColumnMeaning *meaning = &reader->columns[column].meaning;
    if (meaning->role != ROLE_TIME)
        meaning->time_unit = column_time_unit(csv_header(reader->table, column));
    free_role(reader, ROLE_TIME);
    meaning->role = ROLE_TIME;
}

static bool heed_flags(Reader *reader, GError **error)
{
    const ImportOptions *options = reader->importer->options;
    size_t column;
    for (const char *const *name = options->ignored_columns; name && *name; name++)
        if (!ignore_column(reader, *name, error))
            return false;
    for (const char *const *name = options->benchmark_columns; name && *name; name++) {
        if (!find_named_column(reader, "--benchmark-column", *name, &column, error))
            return false;
        free_role(reader, ROLE_BENCHMARK);
        reader->columns[column].ignored = true;
        g_array_append_val(reader->name_columns, column);
    }
    if (!options->time_column)
        return true;
    if (!find_named_column(reader, "--time-column", options->time_column, &column, error))
        return false;
    take_times_from(reader, column);
    return true;
}

/* Where no column has a usual name for times: the one that has a unit of time, or else ends like one. */
static bool guess_time_column(Reader *reader, GError **error)
{
    for (int with_unit = true; with_unit >= 0; with_unit--) {
        size_t found = NO_COLUMN;
        for (size_t i = 0; i < reader->count; i++) {
            const char *header = csv_header(reader->table, i);
            if (reader->columns[i].ignored || !column_may_be_time(header) ||
                (column_time_unit(header) > 0) != with_unit)
                continue;
            if (found != NO_COLUMN)
                return csv_fail(
                    reader->table, error,
                    _("the times may be in \"%s\" or in \"%s\"; name the column with --time-column"),
                    csv_header(reader->table, found), header);
            found = i;
        }
        if (found != NO_COLUMN) {
            take_times_from(reader, found);
            importer_add_notice(reader->importer, _("The times are from the column \"%s\"."),
                                csv_header(reader->table, found));
            return true;
        }
    }
    return csv_fail(reader->table, error, _("no column seems to hold times; name one with --time-column"));
}

static bool fail_as_twins(const Reader *reader, size_t first, size_t second, GError **error)
{
    return csv_fail(
        reader->table, error,
        _("the columns \"%s\" and \"%s\" mean the same; rename one, or leave it out with --ignore"),
        csv_header(reader->table, first), csv_header(reader->table, second));
}

/* Gives the role to the best column that claims it, and makes counters of the others. */
static bool assign_role(Reader *reader, ColumnRole role, GError **error)
{
    size_t best = NO_COLUMN, twin = NO_COLUMN, best_rank = G_MAXSIZE;
    for (size_t i = 0; i < reader->count; i++) {
        ColumnMeaning *meaning = &reader->columns[i].meaning;
        if (meaning->role != role || reader->columns[i].ignored)
            continue;
        meaning->role = ROLE_COUNTER;
        /* A bare "time" beside "time_s" or "duration_ms" is most likely the time of day. */
        const size_t rank = meaning->rank + (role == ROLE_TIME && meaning->time_unit == 0 ? G_MAXINT : 0);
        if (rank <= best_rank) {
            twin = rank == best_rank ? best : NO_COLUMN;
            best = i;
            best_rank = rank;
        }
    }
    reader->by_role[role] = best;
    if (best != NO_COLUMN)
        reader->columns[best].meaning.role = role;
    return twin == NO_COLUMN || fail_as_twins(reader, twin, best, error);
}

static bool is_counter(const Column *column)
{
    return column->meaning.role == ROLE_COUNTER && !column->ignored && !column->parameter;
}

/* Capitals or spaces in the header of the times show that someone has restyled the headers. Then
 * "Branch Misses" is branch_misses; otherwise names such as L1-dcache-loads are kept as they are. */
static bool name_counters(Reader *reader, GError **error)
{
    const char *time_header = csv_header(reader->table, reader->by_role[ROLE_TIME]);
    const bool restyled = g_regex_match_simple("[A-Z ]", time_header, 0, 0);
    g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t i = 0; i < reader->count; i++) {
        ColumnMeaning *meaning = &reader->columns[i].meaning;
        if (!is_counter(&reader->columns[i]))
            continue;
        if (restyled)
            for (char *at = meaning->metric; *at; at++)
                *at = *at == ' ' ? '_' : g_ascii_tolower(*at);
        if (g_str_equal(meaning->metric, METRIC_TIME)) {
            reader->columns[i].ignored = true;
            importer_add_notice(reader->importer,
                                _("The column \"%s\" was left out; the times are from \"%s\"."),
                                csv_header(reader->table, i), time_header);
            continue;
        }
        char *key = g_strdup_printf("%d\n%s\n%s", meaning->better, meaning->metric, meaning->unit);
        const size_t twin = GPOINTER_TO_SIZE(g_hash_table_lookup(taken, key));
        g_hash_table_insert(taken, key, GSIZE_TO_POINTER(i + 1));
        if (twin)
            return fail_as_twins(reader, twin - 1, i, error);
    }
    return true;
}

static bool choose_time_unit(Reader *reader, GError **error)
{
    const size_t column = reader->by_role[ROLE_TIME];
    if (column == NO_COLUMN)
        return csv_fail(reader->table, error, _("--ignore leaves no column of times"));
    const char *given = reader->importer->options->time_unit;
    const double in_header = reader->columns[column].meaning.time_unit;
    reader->time_unit = given ? units_seconds_in(given) : in_header;
    return in_header == 0 || in_header == reader->time_unit ||
           csv_fail(reader->table, error, _("the column \"%s\" is not in %s; leave out --unit, or rename it"),
                    csv_header(reader->table, column), given);
}

static bool read_header(Reader *reader, bool guesses, GError **error)
{
    reader->count = csv_column_count(reader->table);
    reader->columns = g_new0(Column, reader->count);
    reader->readings = g_new(Reading, reader->count);
    for (size_t i = 0; i < reader->count; i++) {
        const char *header = csv_header(reader->table, i);
        reader->columns[i] = (Column){.meaning = column_interpret(header), .ignored = !*header};
    }
    if (!heed_flags(reader, error) || (guesses && !guess_time_column(reader, error)))
        return false;
    for (ColumnRole role = 0; role < ROLE_COUNTER; role++)
        if (!assign_role(reader, role, error))
            return false;
    for (size_t i = 0; i < reader->count && reader->by_role[ROLE_BASE_NAME] != NO_COLUMN; i++) {
        const char *header = csv_header(reader->table, i), *name = column_parameter(header);
        if (name && is_counter(&reader->columns[i])) /* a header in another style has its name in that too */
            reader->columns[i].parameter =
                g_str_has_prefix(header, COLUMN_PARAMETER) ? g_strdup(name) : csv_key(name);
    }
    return choose_time_unit(reader, error) && name_counters(reader, error);
}

/* `format` takes the cell and then its header. */
static bool fail_in_cell(const Reader *reader, size_t column, const char *format, GError **error)
{
    g_autofree char *cell = text_shorten(csv_text(reader->table, column), 60);
    return csv_fail(reader->table, error, format, cell, csv_header(reader->table, column));
}

static bool read_time(Reader *reader, double *time_s, GError **error)
{
    const size_t column = reader->by_role[ROLE_TIME];
    if (csv_row_lacks(reader->table, column))
        return csv_fail(reader->table, error,
                        _("this row ends before the column \"%s\"; complete or remove it"),
                        csv_header(reader->table, column));
    Number number;
    if (!csv_number(reader->table, column, &number, error))
        return false;
    *time_s = NAN;
    if (number.status == NUMBER_MISSING)
        return true;
    const double unit = *number.unit ? units_seconds_in(number.unit) : reader->time_unit;
    if (number.status == NUMBER_VALID && !*number.unit && unit == 0)
        return fail_in_cell(
            reader, column,
            _("\"%s\" in column \"%s\" has no unit; give one with --unit s, ms, us or ns, or in "
              "the header, as in time_ms"),
            error);
    if (number.status == NUMBER_VALID && unit > 0)
        *time_s = number_rescale(&number, unit);
    else if (!*number.unit || !(units_parse_elapsed(csv_text(reader->table, column), time_s) ||
                                units_parse_duration(csv_text(reader->table, column), time_s, NULL)))
        *time_s = NAN;
    return (*time_s >= 0 && isfinite(*time_s)) ||
           fail_in_cell(
               reader, column,
               _("\"%s\" in column \"%s\" is not a time; write a number from 0 up, or leave the cell "
                 "empty"),
               error);
}

/* Leaves `value` alone if there is no such column, or if the cell is empty and may be. */
static bool read_ordinal(Reader *reader, ColumnRole role, gint64 *value, GError **error)
{
    const size_t column = reader->by_role[role];
    if (column == NO_COLUMN)
        return true;
    Number number;
    if (!csv_number(reader->table, column, &number, error))
        return false;
    if (number.status == NUMBER_MISSING && role != ROLE_RUN)
        return true;
    if (*number.unit || !(number.value >= 0 && number.value <= RUN_NUMBER_MAX) ||
        number.value != floor(number.value))
        return fail_in_cell(
            reader, column,
            _("\"%s\" in column \"%s\" is not a whole number from 0 up; mend or remove the row, "
              "or leave the column out with --ignore"),
            error);
    *value = (gint64)number.value;
    return true;
}

/* NaN if the cell is text, which includes a number in a unit that does not suit the column. */
static double counter_value(const ColumnMeaning *meaning, const Number *number)
{
    if (!*number->unit || g_str_equal(number->unit, meaning->unit))
        return *number->unit ? number->value : number_rescale(number, meaning->scale);
    const char *suffix = strrchr(meaning->metric, '_');
    if (!*meaning->unit && suffix && g_ascii_strcasecmp(suffix + 1, number->unit) == 0)
        return number->value;
    const double size = column_unit_size(number->unit, meaning->unit);
    return size > 0 ? number_rescale(number, size) : NAN;
}

static bool read_counter(Reader *reader, size_t index, Run *run, GError **error)
{
    Column *column = &reader->columns[index];
    const ColumnMeaning *meaning = &column->meaning;
    Number number;
    if (!csv_number(reader->table, index, &number, error))
        return false;
    if (number.status == NUMBER_MISSING)
        return true;
    const double value = counter_value(meaning, &number);
    if (isfinite(value)) {
        if (!column->metric)
            column->metric =
                store_metric(reader->importer->store, meaning->metric, meaning->unit, meaning->better, error);
        if (!column->metric)
            return false;
        reader->readings[run->reading_count++] = (Reading){column->metric, value, 1};
    } else if (!column->first_text) {
        fail_in_cell(reader, index,
                     _("\"%s\" in column \"%s\" is not a number, though others there are; mend or empty the "
                       "cell, or leave the column out with --ignore"),
                     &column->first_text);
    }
    if (!column->metric || !column->first_text)
        return true;
    g_propagate_error(error, g_steal_pointer(&column->first_text));
    return false;
}

static const char *read_name(const Reader *reader, ColumnRole role)
{
    return reader->by_role[role] == NO_COLUMN ? "" : csv_text(reader->table, reader->by_role[role]);
}

/* Of several columns, as in "quick (size=10, threads=2)". */
static const char *read_benchmark(const Reader *reader)
{
    const GArray *columns = reader->name_columns;
    if (columns->len == 0)
        return read_name(reader, ROLE_BENCHMARK);
    g_string_assign(reader->name, csv_text(reader->table, g_array_index(columns, size_t, 0)));
    for (guint i = 1; i < columns->len && reader->name->len > 0; i++) {
        const size_t column = g_array_index(columns, size_t, i);
        g_string_append_printf(reader->name, "%s%s=%s%s", i == 1 ? " (" : ", ",
                               csv_header(reader->table, column), csv_text(reader->table, column),
                               i + 1 == columns->len ? ")" : "");
    }
    return reader->name->str;
}

static bool names_benchmarks(const Reader *reader)
{
    return reader->by_role[ROLE_BENCHMARK] != NO_COLUMN || reader->name_columns->len > 0;
}

static void describe_benchmark(const Reader *reader, const char *name)
{
    g_auto(Parameters) parameters = {0};
    for (size_t i = 0; i < reader->count; i++)
        if (reader->columns[i].parameter && *csv_text(reader->table, i))
            parameters_set(&parameters, reader->columns[i].parameter, csv_text(reader->table, i));
    importer_describe_benchmark(reader->importer, name, read_name(reader, ROLE_BASE_NAME), &parameters);
}

static bool read_row(Reader *reader, GError **error)
{
    Run run = {.round = RUN_NO_ROUND, .outcome = RUN_GOOD, .readings = reader->readings};
    if (!read_time(reader, &run.time_s, error))
        return false;
    for (size_t i = 0; i < reader->count; i++)
        if (is_counter(&reader->columns[i]) && !read_counter(reader, i, &run, error))
            return false;
    const char *failure = read_name(reader, ROLE_FAILURE);
    if (*failure && !column_parse_failure(failure, &run))
        return fail_in_cell(reader, reader->by_role[ROLE_FAILURE],
                            _("\"%s\" in column \"%s\" is not a failure such as \"exit 2\", \"signal 9\" or "
                              "\"timeout\"; mend or empty the cell"),
                            error);
    Number counted = {.status = NUMBER_MISSING};
    if (reader->by_role[ROLE_COUNTED] != NO_COLUMN &&
        !csv_number(reader->table, reader->by_role[ROLE_COUNTED], &counted, error))
        return false;
    if (counted.status == NUMBER_VALID && isnan(run.time_s)) {
        run.outcome = RUN_COUNTED;
        run.time_s = number_rescale(&counted, 1);
    }
    const bool lacks_time = run.outcome == RUN_GOOD && isnan(run.time_s);
    reader->rows_without_time += lacks_time;
    if (lacks_time && run.reading_count == 0)
        return true;

    const RunOrigin origin = {read_name(reader, ROLE_CAMPAIGN), read_name(reader, ROLE_SYSTEM),
                              read_benchmark(reader)};
    if (!*origin.benchmark && names_benchmarks(reader))
        return csv_fail(reader->table, error,
                        _("this row names no benchmark; fill the name in, or remove the row"));
    if (reader->by_role[ROLE_BASE_NAME] != NO_COLUMN && !importer_has_benchmark(reader->importer, &origin))
        describe_benchmark(reader, origin.benchmark);
    gint64 number = 0;
    return read_ordinal(reader, ROLE_RUN, &number, error) &&
           read_ordinal(reader, ROLE_ROUND, &run.round, error) &&
           read_ordinal(reader, ROLE_PROCESS, &run.process, error) &&
           importer_add_run(reader->importer, &origin, number, &run, error);
}

static void add_notices(const Reader *reader)
{
    for (size_t i = 0; i < reader->count; i++)
        if (reader->columns[i].first_text)
            importer_add_notice(reader->importer,
                                names_benchmarks(reader)
                                    ? _("The column \"%s\" holds text, and was left out.")
                                    : _("The column \"%s\" holds text, and was left out. If it tells "
                                        "benchmarks apart, name it with --benchmark-column."),
                                csv_header(reader->table, i));
    const size_t count = reader->rows_without_time;
    if (count > 0)
        importer_add_notice(reader->importer,
                            ngettext("%zu row has no time.", "%zu rows have no time.", count), count);
}

/* Takes over `table`, which is NULL after an error. */
static bool read_table(Importer *importer, CsvTable *table, bool guesses, GError **error)
{
    g_auto(Reader) reader = {.importer = importer,
                             .table = table,
                             .name_columns = g_array_new(FALSE, FALSE, sizeof(size_t)),
                             .name = g_string_new(NULL)};
    if (!table || !read_header(&reader, guesses, error))
        return false;
    GError *cause = NULL;
    while (csv_next(reader.table, &cause) && read_row(&reader, &cause))
        continue;
    if (cause) {
        g_propagate_error(error, cause);
        return false;
    }
    add_notices(&reader);
    return true;
}

static bool read_runs(Importer *importer, GError **error)
{
    return read_table(importer, csv_open(importer->input, column_is_time, importer->options->decimal, error),
                      false, error);
}

static bool recognise(InputFile *input)
{
    return csv_has_header(input, column_is_time);
}

const Format format_csv = {
    .name = "csv",
    .description =
        N_("a table with a row for each run, and a column named time_s, time_ms, time_us or time_ns"),
    .recognise = recognise,
    .takes = TAKES_ALL,
    .read = read_runs,
};

static bool read_other_runs(Importer *importer, GError **error)
{
    const ImportOptions *options = importer->options;
    g_autofree char *key = options->time_column ? csv_key(options->time_column) : NULL;
    CsvTable *table = key && csv_has_key(importer->input, key)
                          ? csv_open_at_key(importer->input, key, options->decimal, error)
                          : csv_open(importer->input, column_may_be_time, options->decimal, error);
    return read_table(importer, table, !key, error);
}

/* "Latency, in ms" above single numbers is the title of a list. */
static bool recognise_other(InputFile *input)
{
    g_autoptr(CsvTable) table = csv_open(input, column_may_be_time, DECIMAL_UNKNOWN, NULL);
    return table && csv_column_count(table) > 1 && csv_next(table, NULL) && !csv_row_lacks(table, 1);
}

const Format format_table = {
    .name = "table",
    .description = N_("any other table of runs, if --time-column names its column of times"),
    .recognise = recognise_other,
    .takes = TAKES_ALL,
    .read = read_other_runs,
};
