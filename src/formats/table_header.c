/* What the columns of a table of runs are, by their headers, the flags and the first row. */
#include "base/error.h"
#include "base/question.h"
#include "base/units.h"
#include "formats/naming.h"
#include "formats/table.h"

#include <math.h>

enum { MAX_CHOICES = 12, STAMP_SEARCH_ROWS = 1000 };

static const char *header_of(const RunsTable *table, size_t column)
{
    return csv_header(table->csv, column);
}

static bool key_matches(const RunsTable *table, size_t column, const char *pattern)
{
    g_autofree char *key = csv_key(header_of(table, column));
    return g_regex_match_simple(pattern, key, 0, 0);
}

static Number first_number(const RunColumn *column)
{
    return number_parse(column->first, strchr(column->first, ',') ? DECIMAL_COMMA : DECIMAL_POINT);
}

static bool starts_with_number(const RunColumn *column)
{
    return first_number(column).status == NUMBER_VALID;
}

/* Gives `use` to the columns that a flag names. Those of USE_NAME are listed too. */
static bool heed_flag(RunsTable *table, const char *flag, const char *const *names, ColumnUse use,
                      GError **error)
{
    for (; names && *names; names++) {
        size_t column = csv_find_column(table->csv, *names, 0);
        if (column == NO_COLUMN)
            return csv_fail(table->csv, error, _("%s names \"%s\", which is not in this header"), flag,
                            *names);
        if (use == USE_NAME)
            g_array_append_val(table->name_columns, column);
        if (use == USE_ROLE) {
            table->by_role[ROLE_TIME] = column;
            table->columns[column].use = use;
        }
        for (; use != USE_ROLE && column != NO_COLUMN;
             column = csv_find_column(table->csv, *names, column + 1))
            table->columns[column].use = use;
    }
    return true;
}

static bool heed_flags(RunsTable *table, GError **error)
{
    const ImportOptions *options = table->importer->options;
    const char *const time_column[] = {options->time_column ? options->time_column
                                       : table->from_sharp  ? "outer_time"
                                                            : NULL,
                                       NULL};
    return heed_flag(table, "--ignore", options->ignored_columns, USE_NONE, error) &&
           heed_flag(table, "--benchmark-column", options->benchmark_columns, USE_NAME, error) &&
           heed_flag(table, "--parameter-column", options->parameter_columns, USE_PARAMETER, error) &&
           heed_flag(table, "--counter-column", options->counter_columns, USE_COUNTER, error) &&
           heed_flag(table, "--time-column", time_column, USE_ROLE, error);
}

/* Without a unit such numbers may be nanoseconds of work, which would not come in order. */
static bool holds_stamps(RunsTable *table, size_t index)
{
    const RunColumn *column = &table->columns[index];
    const Number first = first_number(column);
    if (naming_is_date(column->first))
        return true;
    if (!naming_is_epoch(first.value) || *first.unit)
        return false;
    const double unit_s = column_time_unit(header_of(table, index));
    if (unit_s > 0)
        return naming_is_epoch(first.value * unit_s);
    bool rises = false, falls = false;
    double previous = first.value;
    Number number;
    for (size_t row = 0; row < STAMP_SEARCH_ROWS && csv_next(table->csv, NULL) &&
                         csv_number(table->csv, index, &number, NULL);
         row++) {
        rises |= number.value > previous;
        falls |= number.value < previous;
        previous = number.value;
    }
    csv_rewind(table->csv);
    return !(rises && falls);
}

/* The use of a column that says how each run ended, or USE_OPEN. */
static ColumnUse status_use(const RunsTable *table, size_t index)
{
    const RunColumn *column = &table->columns[index];
    const bool is_success =
        key_matches(table, index, "^(is_)?(ok|success|successful|succeeded|passed|pass)$");
    const ColumnUse use = is_success ? USE_SUCCESS : USE_STATUS;
    const bool known = table_read_status(column->first, use, &(Run){0}) != STATUS_UNKNOWN;
    const double first = first_number(column).value;
    if (key_matches(table, index, "^((exit|return|ret|error)_?(code|status|value)|exit|rc)$"))
        return use;
    if (is_success ||
        key_matches(table, index, "^((is_)?failed|failure|error|error_occurred|crashed|timed_out)$"))
        return first > 1 || (!known && !isnan(first)) ? USE_OPEN : use; /* a count, or an error's size */
    const bool is_status = key_matches(table, index, "^(run_|test_|http_)?status(_code)?$");
    if (is_status && first >= 200 && first < 600 && first != 255)
        return USE_HTTP_STATUS;
    if (is_status && known)
        return g_ascii_strcasecmp(column->first, "true") == 0 ? USE_SUCCESS : use;
    const bool is_word = g_ascii_isalpha(*column->first) &&
                         !g_regex_match_simple("^(true|false|yes|no|.)$", column->first, G_REGEX_CASELESS, 0);
    return known && is_word && key_matches(table, index, "^(result|outcome|state|verdict)$") ? use : USE_OPEN;
}

/* "user" and "system" beside each other, or a system such as 0.01, are times, in the unit of the others. */
static void find_processor_times(RunsTable *table)
{
    size_t user = NO_COLUMN, system = NO_COLUMN;
    for (size_t i = 0; i < table->count; i++) {
        if (table->columns[i].use != USE_OPEN || !starts_with_number(&table->columns[i]))
            continue;
        if (g_str_equal(table->columns[i].meaning.metric, METRIC_USER_TIME) ||
            key_matches(table, i, "^user$"))
            user = i;
        if (key_matches(table, i, "^sys(tem)?$"))
            system = i;
        else if (g_str_equal(table->columns[i].meaning.metric, METRIC_SYSTEM_TIME))
            return;
    }
    if (system == NO_COLUMN)
        return;
    const bool has_fraction = g_regex_match_simple("^0[.,]\\d+$", table->columns[system].first, 0, 0);
    if (user == NO_COLUMN && !has_fraction)
        return;
    const size_t found[] = {user, system};
    for (size_t i = 0; i < G_N_ELEMENTS(found); i++) {
        if (found[i] == NO_COLUMN || *table->columns[found[i]].meaning.unit)
            continue;
        RunColumn *column = &table->columns[found[i]];
        column_clear(&column->meaning);
        column->meaning = column_interpret(i == 0 ? METRIC_USER_TIME : METRIC_SYSTEM_TIME);
        column->use = USE_COUNTER;
        column->in_unit_of_times = true;
    }
}

static void adapt_to_sharp(RunsTable *table, size_t index)
{
    RunColumn *column = &table->columns[index];
    if (key_matches(table, index, "^task$"))
        column->meaning.role = ROLE_BENCHMARK;
    /* The copies of one repeat ran side by side, so they are no more independent than the runs of one
     * process. */
    if (key_matches(table, index, "^repeat$"))
        column->meaning.role = ROLE_PROCESS;
    if (key_matches(table, index, "^(rank|completion_timestamp)$") && column->use == USE_OPEN)
        column->use = USE_NONE;
    if (key_matches(table, index, "_time$")) {
        column->meaning.time_unit = 1;
        g_free(column->meaning.unit);
        column->meaning.unit = g_strdup(UNIT_SECONDS);
    }
}

/* Takes from a column a role that its first cell belies. */
static void check_claim(RunsTable *table, size_t index)
{
    RunColumn *column = &table->columns[index];
    ColumnRole *role = &column->meaning.role;
    const char *header = header_of(table, index);
    if ((*role == ROLE_TIME || (*role == ROLE_COUNTER && column_may_be_time(header))) &&
        holds_stamps(table, index))
        column->use = USE_LABEL;
    else if (*role == ROLE_COUNTER)
        column->use = status_use(table, index);
    if ((*role == ROLE_UNIT && units_seconds_in(column->first) == 0 &&
         column_time_unit(column->first) == 0) ||
        (*role == ROLE_TIME && table->by_role[ROLE_TIME] != NO_COLUMN) ||
        (*role == ROLE_BENCHMARK && table->name_columns->len > 0))
        *role = ROLE_COUNTER;
}

static bool fail_as_twins(const RunsTable *table, size_t first, size_t second, GError **error)
{
    csv_fail(table->csv, error, _("the columns \"%s\" and \"%s\" mean the same; leave one out:"),
             header_of(table, first), header_of(table, second));
    question_offer(error, "--ignore", header_of(table, first), NULL);
    return question_offer(error, "--ignore", header_of(table, second), NULL);
}

/* Gives the role to the best column that claims it. */
static bool assign_role(RunsTable *table, ColumnRole role, GError **error)
{
    size_t best = NO_COLUMN, twin = NO_COLUMN, best_rank = G_MAXSIZE;
    for (size_t i = 0; i < table->count; i++) {
        const ColumnMeaning *meaning = &table->columns[i].meaning;
        if (meaning->role != role || table->columns[i].use != USE_OPEN)
            continue;
        /* A bare "time" beside "time_s" or "duration_ms" is most likely the time of day. */
        const size_t rank = meaning->rank + (role == ROLE_TIME && meaning->time_unit == 0 ? G_MAXINT : 0);
        if (rank <= best_rank) {
            twin = rank == best_rank ? best : NO_COLUMN;
            best = i;
            best_rank = rank;
        }
    }
    /* Commits without dates are no history, but things to compare. */
    if (best == NO_COLUMN ||
        (role == ROLE_REVISION && best_rank > 0 && table->by_role[ROLE_DATE] == NO_COLUMN))
        return true;
    table->by_role[role] = best;
    table->columns[best].use = USE_ROLE;
    return twin == NO_COLUMN || fail_as_twins(table, twin, best, error);
}

typedef enum { HINT_UNIT, HINT_NAME, HINT_VALUE, HINT_NUMBERS, HINT_COUNT } TimeHint;

static bool has_hint(const RunsTable *table, size_t index, TimeHint hint)
{
    const RunColumn *column = &table->columns[index];
    const char *header = header_of(table, index);
    if (column->use != USE_OPEN || g_str_equal(column->meaning.metric, METRIC_USER_TIME) ||
        g_str_equal(column->meaning.metric, METRIC_SYSTEM_TIME) || g_str_has_prefix(header, "timeout"))
        return false;
    if (hint == HINT_UNIT)
        return column_time_unit(header) > 0 || units_seconds_in(first_number(column).unit) > 0;
    if (hint == HINT_NAME)
        return column_may_be_time(header);
    if (hint == HINT_VALUE)
        return table->by_role[ROLE_UNIT] != NO_COLUMN &&
               key_matches(table, index, "^(value|result|score|measurement)$");
    return starts_with_number(column) && !naming_is_label(header) && !naming_is_setting(header) &&
           column->meaning.better != BETTER_HIGHER;
}

static GArray *find_hinted(const RunsTable *table, TimeHint hint)
{
    GArray *found = g_array_new(FALSE, FALSE, sizeof(size_t));
    for (size_t i = 0; i < table->count; i++)
        if (has_hint(table, i, hint))
            g_array_append_val(found, i);
    return found;
}

static bool offer_time_columns(const RunsTable *table, const GArray *columns, GError **error)
{
    for (guint i = 0; i < MIN(columns->len, MAX_CHOICES); i++)
        question_offer(error, "--time-column", header_of(table, g_array_index(columns, size_t, i)), NULL);
    return false;
}

static bool ask_for_times(const RunsTable *table, const GArray *columns, GError **error)
{
    csv_fail(table->csv, error,
             _("the times may be in \"%s\" or in \"%s\"; name the column with --time-column:"),
             header_of(table, g_array_index(columns, size_t, 0)),
             header_of(table, g_array_index(columns, size_t, 1)));
    return offer_time_columns(table, columns, error);
}

/* "quick (ms)" and "quick_ms" are both the benchmark "quick". */
static void make_wide(RunsTable *table, const GArray *columns)
{
    g_autoptr(GRegex) unit =
        g_regex_new("(?<=\\S)(\\s*[[(][^][()]*[])]|[ _-]+[[:alpha:]µμ]+(/\\w+)?)$", 0, 0, NULL);
    table->wide = true;
    for (guint i = 0; i < columns->len; i++) {
        RunColumn *column = &table->columns[g_array_index(columns, size_t, i)];
        const char *header = header_of(table, g_array_index(columns, size_t, i));
        column->use = USE_TIMES;
        g_autofree char *name = column_time_unit(header) > 0
                                    ? g_regex_replace_literal(unit, header, -1, 0, "", 0, NULL)
                                    : g_strdup(header);
        column->name = importer_unique_name(table->importer, name);
    }
    importer_add_notice(table->importer,
                        _("Each of %u columns is a benchmark; --time-column takes only one."), columns->len);
}

/* Where no column has a usual name for times. */
static bool guess_times(RunsTable *table, GError **error)
{
    const bool names_benchmarks = table->by_role[ROLE_BENCHMARK] != NO_COLUMN || table->name_columns->len > 0;
    const bool has_unit = table->importer->options->time_unit || table->by_role[ROLE_UNIT] != NO_COLUMN;
    for (TimeHint hint = 0; hint < HINT_COUNT; hint++) {
        g_autoptr(GArray) found = find_hinted(table, hint);
        if (hint == HINT_NUMBERS && (found->len == 0 || !has_unit)) {
            csv_fail(table->csv, error,
                     found->len > 1 && !names_benchmarks
                         ? _("no column seems to hold times; name one with --time-column, or if each is a "
                             "benchmark, give their unit:")
                         : _("no column seems to hold times; name one with --time-column"));
            offer_time_columns(table, found, error);
            return found->len > 1 && !names_benchmarks && importer_offer_units(error);
        }
        if (found->len > 1 && names_benchmarks)
            return ask_for_times(table, found, error);
        if (found->len > 1) {
            make_wide(table, found);
            return true;
        }
        if (found->len == 1) {
            const size_t column = table->by_role[ROLE_TIME] = g_array_index(found, size_t, 0);
            table->columns[column].use = USE_ROLE;
            importer_add_notice(table->importer, _("The times are from the column \"%s\"."),
                                header_of(table, column));
            return true;
        }
    }
    return false;
}

/* A bare "time" beside "latency_ms" may be a clock that started at 0. */
static bool check_bare_times(const RunsTable *table, GError **error)
{
    const ImportOptions *options = table->importer->options;
    const size_t index = table->by_role[ROLE_TIME];
    const RunColumn *column = &table->columns[index];
    if (options->time_column || options->time_unit || column->meaning.time_unit > 0 ||
        *first_number(column).unit || table->by_role[ROLE_UNIT] != NO_COLUMN)
        return true;
    g_autoptr(GArray) others = find_hinted(table, HINT_UNIT);
    g_array_prepend_val(others, index);
    return others->len == 1 || ask_for_times(table, others, error);
}

static bool settle_units(RunsTable *table, GError **error)
{
    const char *given = table->importer->options->time_unit;
    double unit_s = given ? units_seconds_in(given) : 1;
    for (size_t i = 0; i < table->count; i++) {
        ColumnMeaning *meaning = &table->columns[i].meaning;
        if (i != table->by_role[ROLE_TIME] && table->columns[i].use != USE_TIMES)
            continue;
        if (meaning->time_unit == 0)
            meaning->time_unit = column_time_unit(header_of(table, i));
        if (given && meaning->time_unit > 0 && meaning->time_unit != units_seconds_in(given))
            return csv_fail(table->csv, error,
                            _("the column \"%s\" is not in %s; leave out --unit, or rename it"),
                            header_of(table, i), given);
        unit_s = meaning->time_unit > 0 ? meaning->time_unit : unit_s;
    }
    for (size_t i = 0; i < table->count; i++) {
        RunColumn *column = &table->columns[i];
        if (table->by_role[ROLE_UNIT] != NO_COLUMN && column->use == USE_OPEN &&
            key_matches(table, i, "^cpu_time$")) {
            g_free(column->meaning.unit);
            column->meaning.unit = g_strdup(UNIT_SECONDS);
            column->in_unit_of_times = true;
        }
        if (column->in_unit_of_times)
            column->meaning.scale = unit_s;
    }
    return true;
}

/* Capitals or spaces in the header of the times show that someone has restyled the headers. Then
 * "Branch Misses" is branch_misses; otherwise names such as L1-dcache-loads are kept as they are. */
static bool name_columns(RunsTable *table, GError **error)
{
    const char *time_header = table->wide ? "" : header_of(table, table->by_role[ROLE_TIME]);
    const bool restyled = g_regex_match_simple("[A-Z ]", time_header, 0, 0);
    g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t i = 0; i < table->count; i++) {
        RunColumn *column = &table->columns[i];
        ColumnMeaning *meaning = &column->meaning;
        if (column->use != USE_OPEN && column->use != USE_COUNTER && column->use != USE_PARAMETER)
            continue;
        const char *header = header_of(table, i), *exported = column_parameter(header);
        if (exported && table->by_role[ROLE_BASE_NAME] != NO_COLUMN) {
            column->use = USE_PARAMETER;
            /* A header in another style has its name in that too. */
            column->name =
                g_str_has_prefix(header, COLUMN_PARAMETER) ? g_strdup(exported) : csv_key(exported);
            continue;
        }
        column->name = csv_key(header);
        for (char *at = meaning->metric; restyled && *at; at++)
            *at = *at == ' ' ? '_' : g_ascii_tolower(*at);
        if (g_str_equal(meaning->metric, METRIC_TIME)) {
            column->use = USE_LABEL;
            continue;
        }
        char *key = g_strdup_printf("%d\n%s\n%s", meaning->better, meaning->metric, meaning->unit);
        const size_t twin = GPOINTER_TO_SIZE(g_hash_table_lookup(taken, key));
        g_hash_table_insert(taken, key, GSIZE_TO_POINTER(i + 1));
        if (twin)
            return fail_as_twins(table, twin - 1, i, error);
    }
    return true;
}

bool table_read_header(RunsTable *table, GError **error)
{
    table->count = csv_column_count(table->csv);
    table->columns = g_new(RunColumn, table->count);
    const bool has_rows = csv_next(table->csv, NULL);
    for (size_t i = 0; i < table->count; i++)
        table->columns[i] = (RunColumn){.meaning = column_interpret(header_of(table, i)),
                                        .use = *header_of(table, i) ? USE_OPEN : USE_NONE,
                                        .first = g_strdup(has_rows ? csv_text(table->csv, i) : "")};
    csv_rewind(table->csv);
    for (ColumnRole role = 0; role < ROLE_COUNTER; role++)
        table->by_role[role] = NO_COLUMN;
    if (!heed_flags(table, error))
        return false;
    find_processor_times(table);
    for (size_t i = 0; i < table->count; i++) {
        if (table->from_sharp)
            adapt_to_sharp(table, i);
        if (table->columns[i].use == USE_OPEN)
            check_claim(table, i);
    }
    for (ColumnRole role = 0; role < ROLE_COUNTER; role++)
        if (!assign_role(table, role, error))
            return false;
    return (table->by_role[ROLE_TIME] == NO_COLUMN ? guess_times(table, error)
                                                   : check_bare_times(table, error)) &&
           settle_units(table, error) && name_columns(table, error);
}
