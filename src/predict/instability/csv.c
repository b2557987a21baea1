/* Reads the published layout: project_name, function, executions, the measures, and the features. */
#include "predict/instability/data.h"

#include "base/csv.h"
#include "base/error.h"
#include "base/text.h"

#include <math.h>
#include <stdint.h>

/* The features come first, under their own numbers. */
enum {
    FIELD_MEASURES = FEATURE_COUNT,
    FIELD_PROJECT = FIELD_MEASURES + MEASURE_COUNT,
    FIELD_FUNCTION,
    FIELD_EXECUTIONS,
    FIELD_COUNT,
};

enum { MAX_ITERATIONS = 1000000, MAX_TABLES = 1000, QUOTED_WIDTH = 60 };

/* Keeps the squares of features within single precision. */
static const double greatest_number = 1e15;

typedef struct {
    CsvTable *table;
    size_t columns[FIELD_COUNT];
} Reader;

const char *stability_column_name(Measure measure)
{
    static const char *const names[] = {
        [MEASURE_RCIW_MJ] = "rciw99mjhd", [MEASURE_RCIW_BOOT] = "rciw99", [MEASURE_RMAD] = "rmadhd"};
    return names[measure];
}

static const char *field_name(size_t field)
{
    static const char *const others[] = {"project_name", "function", "executions"};
    if (field < FIELD_MEASURES)
        return features_name(field);
    return field < FIELD_PROJECT ? stability_column_name((Measure)(field - FIELD_MEASURES))
                                 : others[field - FIELD_PROJECT];
}

static bool is_measure(size_t field)
{
    return field >= FIELD_MEASURES && field < FIELD_PROJECT;
}

/* A file of runs passes too, so that it is told which columns it lacks. */
static bool marks_header(const char *key)
{
    return g_str_equal(key, "project_name") || g_str_equal(key, "executions") ||
           g_str_equal(key, "code_loc") || g_str_equal(key, "benchmark");
}

static bool find_column(Reader *reader, GStrv keys, size_t field, GError **error)
{
    g_autofree char *key = csv_key(field_name(field));
    reader->columns[field] = NO_COLUMN;
    for (size_t column = 0; keys[column]; column++) {
        if (!g_str_equal(keys[column], key))
            continue;
        if (reader->columns[field] != NO_COLUMN)
            return csv_fail(reader->table, error, _("there are two columns \"%s\"; remove one"),
                            field_name(field));
        reader->columns[field] = column;
    }
    return reader->columns[field] != NO_COLUMN || is_measure(field) ||
           csv_fail(reader->table, error,
                    _("the column \"%s\" is missing; the table needs project_name, function, executions, a "
                      "measure such as rciw99mjhd, and the 116 code_ and bench_ features"),
                    field_name(field));
}

static bool find_columns(Reader *reader, GError **error)
{
    g_auto(GStrv) keys = g_new0(char *, csv_column_count(reader->table) + 1);
    for (size_t column = 0; column < csv_column_count(reader->table); column++)
        keys[column] = csv_key(csv_header(reader->table, column));
    bool any_measure = false;
    for (size_t i = 0; i < FIELD_COUNT; i++) {
        const size_t field = (FIELD_PROJECT + i) % FIELD_COUNT; /* in the order of the published file */
        if (!find_column(reader, keys, field, error))
            return false;
        any_measure |= is_measure(field) && reader->columns[field] != NO_COLUMN;
    }
    return any_measure ||
           csv_fail(
               reader->table, error,
               _("the column of variabilities is missing; add rciw99mjhd, rciw99 or rmadhd, in percent"));
}

/* Only a measure may be missing, which gives NaN. */
static bool read_number(const Reader *reader, size_t field, double *value, GError **error)
{
    const size_t column = reader->columns[field];
    Number number = {.status = NUMBER_MISSING, .value = NAN};
    if (column != NO_COLUMN && csv_row_lacks(reader->table, column))
        return csv_fail(reader->table, error,
                        _("this row ends before the column \"%s\"; complete or remove it"),
                        field_name(field));
    if (column != NO_COLUMN && !csv_number(reader->table, column, &number, error))
        return false;
    *value = number.value;
    if (number.status == NUMBER_MISSING && is_measure(field))
        return true;
    const bool is_number = number.status == NUMBER_VALID &&
                           (!*number.unit || (is_measure(field) && g_str_equal(number.unit, "%")));
    if (is_number && *value >= 0 && *value <= greatest_number)
        return true;
    g_autofree char *cell = text_shorten(csv_text(reader->table, column), QUOTED_WIDTH);
    if (!is_number)
        return csv_fail(reader->table, error,
                        _("\"%s\" in column \"%s\" is not a number; correct it or remove the row"), cell,
                        field_name(field));
    return csv_fail(reader->table, error,
                    _("\"%s\" in column \"%s\" is not from 0 to %g; correct it or remove the row"), cell,
                    field_name(field), greatest_number);
}

static bool read_text(const Reader *reader, size_t field, const char **text, GError **error)
{
    *text = csv_text(reader->table, reader->columns[field]);
    return **text ||
           csv_fail(reader->table, error, _("the column \"%s\" is empty; fill it in or remove the row"),
                    field_name(field));
}

static bool read_iterations(const Reader *reader, size_t *iterations, GError **error)
{
    double value = 0;
    if (!read_number(reader, FIELD_EXECUTIONS, &value, error))
        return false;
    *iterations = (size_t)value;
    return (value >= 1 && value <= MAX_ITERATIONS && value == floor(value)) ||
           csv_fail(reader->table, error,
                    _("%g in column \"executions\" is not a whole number from 1 to %d; correct it"), value,
                    MAX_ITERATIONS);
}

static bool read_row(const Reader *reader, const char *source, StabilityData *data, GError **error)
{
    StabilityRow row = {0};
    size_t iterations;
    if (!read_text(reader, FIELD_PROJECT, &row.project, error) ||
        !read_text(reader, FIELD_FUNCTION, &row.name, error) || !read_iterations(reader, &iterations, error))
        return false;
    for (size_t measure = 0; measure < MEASURE_COUNT; measure++)
        if (!read_number(reader, FIELD_MEASURES + measure, &row.percent[measure], error))
            return false;
    for (size_t feature = 0; feature < FEATURE_COUNT; feature++)
        if (!read_number(reader, feature, &row.features[feature], error))
            return false;
    if (stability_data_table_count(data) == MAX_TABLES && !stability_data_find(data, iterations))
        return csv_fail(reader->table, error,
                        _("the column \"executions\" has more than %d different values; keep to a few"),
                        MAX_TABLES);
    if (stability_data_add(data, iterations, source, &row))
        return true;
    g_autofree char *name = text_shorten(row.name, QUOTED_WIDTH);
    return csv_fail(
        reader->table, error,
        _("\"%s\" has been read already for this project and %zu iterations, and a model would be "
          "tested on what it was trained on; remove one of the rows"),
        name, iterations);
}

bool stability_data_read(StabilityData *data, const char *path, GError **error)
{
    g_autoptr(InputFile) input = input_open(path, error);
    g_autoptr(CsvTable) table = input ? csv_open(input, marks_header, DECIMAL_UNKNOWN, error) : NULL;
    Reader reader = {.table = table};
    if (!table || !find_columns(&reader, error))
        return false;
    g_autoptr(GError) cause = NULL;
    size_t rows = 0;
    while (csv_next(table, &cause) && read_row(&reader, input->name, data, &cause))
        rows++;
    if (cause) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return false;
    }
    return rows > 0 ||
           error_set(error, ERROR_INPUT,
                     _("%s: there are no rows below the header; add one for each benchmark"), input->name);
}
