/* Which of a table's other columns tell series apart. Text does if it repeats, and numbers if they were
 * chosen. Numbers that may have been chosen or measured are a question if the times follow them. */
#include "base/error.h"
#include "base/memory.h"
#include "base/question.h"
#include "base/units.h"
#include "formats/naming.h"
#include "formats/table.h"

#include <gsl/gsl_cdf.h>
#include <math.h>

/* A column with more values than this is no setting, and the survey ends when its tallies are too many. */
enum { MOST_NAMED_VALUES = 10000, MOST_UNNAMED_VALUES = 64, MOST_TALLIES = 400000 };

/* The chance that times follow a column by luck must be below this. */
#define FOLLOWING_RISK 0.01

/* Of the logarithms of the times that share a key. */
typedef struct {
    gint64 key; /* first, so that a Tally is its own key */
    double count, sum;
} Tally;

typedef struct {
    size_t column;
    bool named; /* like a setting */
    bool has_dates, has_odd_numbers;
    size_t texts, numbers; /* among its values */
    size_t rows;
    GHashTable *values; /* of Tally, as are these: by value; by group; by both. NULL once it is ruled out. */
    GHashTable *groups, *cells;
    double squares;
} SettingColumn;

static GHashTable *tallies_new(void)
{
    return g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
}

/* Returns whether the key is new. */
static bool add_to_tally(GHashTable *tallies, guint64 key, double logarithm)
{
    Tally *tally = g_hash_table_lookup(tallies, &key);
    const bool is_new = !tally;
    if (is_new) {
        tally = memory_copy(&(Tally){.key = (gint64)key}, sizeof(Tally));
        g_hash_table_add(tallies, tally);
    }
    tally->count += isfinite(logarithm) != 0;
    tally->sum += isfinite(logarithm) ? logarithm : 0;
    return is_new;
}

static void rule_out(void *data)
{
    SettingColumn *candidate = data;
    g_clear_pointer(&candidate->values, g_hash_table_unref);
    g_clear_pointer(&candidate->groups, g_hash_table_unref);
    g_clear_pointer(&candidate->cells, g_hash_table_unref);
}

/* FNV-1a. */
static guint64 hash_text(guint64 hash, const char *text)
{
    do
        hash = (hash ^ (guchar)*text) * G_GUINT64_CONSTANT(0x100000001b3);
    while (*text++);
    return hash;
}

/* The same for the rows that would be one series, by what is known so far. */
static guint64 hash_group(const RunsTable *table)
{
    guint64 hash = G_GUINT64_CONSTANT(0xcbf29ce484222325);
    for (size_t i = 0; i < table->count; i++)
        if (table->columns[i].use == USE_NAME || table->columns[i].use == USE_PARAMETER ||
            i == table->by_role[ROLE_CAMPAIGN] || i == table->by_role[ROLE_SYSTEM] ||
            i == table->by_role[ROLE_BENCHMARK])
            hash = hash_text(hash, csv_text(table->csv, i));
    return hash;
}

/* People choose 250, 4096 and 30000, and seldom 4173. */
static bool is_round(double value)
{
    int exponent;
    if (!(value > 100) || frexp(value, &exponent) == 0.5)
        return true;
    return fmod(value, pow(10, floor(log10(value)) - 1)) == 0;
}

static bool is_unit(const char *text)
{
    return g_str_equal(text, "%") || column_unit_size(text, UNIT_SECONDS) > 0 ||
           column_unit_size(text, UNIT_BYTES) > 0;
}

/* Returns how many tallies that added. */
static size_t add_cell(const RunsTable *table, SettingColumn *candidate, guint64 group, double logarithm)
{
    const char *cell = csv_text(table->csv, candidate->column);
    size_t added = add_to_tally(candidate->values, hash_text(1, cell), logarithm);
    if (added) {
        const Number number = number_parse(cell, DECIMAL_POINT);
        const bool is_number =
            number.status == NUMBER_VALID && (!*number.unit || (!candidate->named && is_unit(number.unit)));
        candidate->numbers += is_number;
        candidate->has_odd_numbers |= is_number && !is_round(number.value);
        candidate->texts += !is_number && number.status != NUMBER_MISSING;
        candidate->has_dates |= candidate->rows == 0 && naming_is_date(cell);
    }
    added += add_to_tally(candidate->groups, group, logarithm);
    added += add_to_tally(candidate->cells, hash_text(group, cell), logarithm);
    candidate->rows++;
    candidate->squares += isfinite(logarithm) ? logarithm * logarithm : 0;
    const size_t most = candidate->named || candidate->texts ? MOST_NAMED_VALUES : MOST_UNNAMED_VALUES;
    if (g_hash_table_size(candidate->values) > most || candidate->has_dates)
        rule_out(candidate);
    return added;
}

/* Of the columns that are still open. Mistakes in the rows are left for the reading to report. */
static GArray *survey(RunsTable *table)
{
    GArray *candidates = g_array_new(FALSE, FALSE, sizeof(SettingColumn));
    g_array_set_clear_func(candidates, rule_out);
    size_t times = table->by_role[ROLE_TIME];
    for (size_t i = 0; i < table->count; i++) {
        if (times == NO_COLUMN && table->columns[i].use == USE_TIMES)
            times = i;
        if (table->columns[i].use == USE_OPEN)
            g_array_append_vals(candidates,
                                &(SettingColumn){i, naming_is_setting(table->columns[i].meaning.metric),
                                                 .values = tallies_new(), .groups = tallies_new(),
                                                 .cells = tallies_new()},
                                1);
    }
    size_t tallies = 0;
    for (size_t left = candidates->len; left > 0 && tallies < MOST_TALLIES && table_next(table, NULL);) {
        double time_s;
        const double logarithm = table_read_time(table, times, &time_s, NULL) ? log(time_s) : NAN;
        const guint64 group = hash_group(table);
        left = 0;
        for (guint i = 0; i < candidates->len; i++) {
            SettingColumn *candidate = &g_array_index(candidates, SettingColumn, i);
            if (candidate->values)
                tallies += add_cell(table, candidate, group, logarithm);
            left += candidate->values != NULL;
        }
    }
    csv_rewind(table->csv);
    g_ptr_array_set_size(table->summaries, 0);
    return candidates;
}

static bool repeats(const SettingColumn *candidate)
{
    return 3 * (size_t)g_hash_table_size(candidate->values) <= 2 * candidate->rows;
}

static bool varies_within_series(const SettingColumn *candidate)
{
    return candidate->values && g_hash_table_size(candidate->cells) > g_hash_table_size(candidate->groups);
}

typedef struct {
    double explained, count, tallies;
} Squares;

static Squares sum_squares(GHashTable *tallies)
{
    Squares squares = {0};
    GHashTableIter each;
    g_hash_table_iter_init(&each, tallies);
    for (void *key; g_hash_table_iter_next(&each, &key, NULL);) {
        const Tally *tally = key;
        squares.explained += tally->count > 0 ? tally->sum * tally->sum / tally->count : 0;
        squares.count += tally->count;
        squares.tallies += tally->count > 0;
    }
    return squares;
}

/* An analysis of variance within the series: the column must explain most of it, and not by chance. */
static bool times_follow(const SettingColumn *candidate)
{
    const Squares groups = sum_squares(candidate->groups), cells = sum_squares(candidate->cells);
    const double rounding = 1e-12 * candidate->squares + 1e-12;
    const double between = cells.explained - groups.explained,
                 within = fmax(candidate->squares - cells.explained, rounding);
    const double between_freedom = cells.tallies - groups.tallies,
                 within_freedom = cells.count - cells.tallies;
    return between_freedom > 0 && within_freedom > 0 && between > within &&
           gsl_cdf_fdist_Q(between / between_freedom / (within / within_freedom), between_freedom,
                           within_freedom) < FOLLOWING_RISK;
}

static bool is_launch(const RunsTable *table, const RunColumn *column)
{
    return table->from_sharp && g_str_equal(column->name, "launch_id");
}

/* By the header alone. What `export` wrote says which columns are parameters. */
static ColumnUse use_by_name(const RunsTable *table, const RunColumn *column)
{
    const ColumnMeaning *meaning = &column->meaning;
    const bool is_text = number_parse(column->first, DECIMAL_POINT).status == NUMBER_INVALID;
    if (is_launch(table, column))
        return USE_OPEN;
    if (meaning->is_explicit || (!is_text && naming_is_measured(meaning->metric, meaning->unit)))
        return USE_COUNTER;
    return naming_is_label(column->name) ? USE_LABEL : USE_OPEN;
}

static ColumnUse use_by_cells(const RunsTable *table, const SettingColumn *candidate)
{
    const RunColumn *column = &table->columns[candidate->column];
    if (is_launch(table, column))
        return USE_OPEN;
    if (candidate->has_dates)
        return USE_LABEL;
    if (!candidate->values)
        return USE_COUNTER;
    const bool is_bare = strlen(column->name) == 1; /* "n" may only count the rows */
    const bool was_chosen = candidate->named && (candidate->numbers || candidate->texts) &&
                            (repeats(candidate) || (!is_bare && !candidate->has_odd_numbers));
    if (was_chosen && (varies_within_series(candidate) || (!candidate->texts && !table->from_sharp)))
        return USE_PARAMETER;
    if (!candidate->texts || (candidate->numbers && !repeats(candidate)))
        return varies_within_series(candidate) ? USE_OPEN : USE_COUNTER;
    if (!repeats(candidate))
        return USE_COUNTER;
    return !varies_within_series(candidate)        ? USE_LABEL
           : candidate->numbers > candidate->texts ? USE_OPEN
                                                   : USE_PARAMETER;
}

static bool ask(const RunsTable *table, size_t column, GError **error)
{
    const char *header = csv_header(table->csv, column);
    csv_fail(table->csv, error, _("the column \"%s\" may be a setting or a measurement; say which:"), header);
    question_offer(error, "--parameter-column", header, _("a series for each of its values"));
    return question_offer(error, "--counter-column", header, _("one series, with it as a counter"));
}

bool table_find_settings(RunsTable *table, GError **error)
{
    for (size_t i = 0; i < table->count; i++)
        if (table->columns[i].use == USE_OPEN)
            table->columns[i].use = use_by_name(table, &table->columns[i]);
    g_autoptr(GArray) first = survey(table);
    for (guint i = 0; i < first->len; i++) {
        const SettingColumn *candidate = &g_array_index(first, SettingColumn, i);
        table->columns[candidate->column].use = use_by_cells(table, candidate);
    }
    g_array_set_size(first, 0);
    /* What is left is judged within the series that those settings make. */
    g_autoptr(GArray) second = survey(table);
    for (guint i = 0; i < second->len; i++) {
        const SettingColumn *candidate = &g_array_index(second, SettingColumn, i);
        RunColumn *column = &table->columns[candidate->column];
        const bool varies = varies_within_series(candidate);
        if (is_launch(table, column))
            column->use = varies ? USE_PARAMETER : USE_NONE;
        else if (varies && (repeats(candidate) ? times_follow(candidate) || candidate->texts
                                               : candidate->named && strlen(column->name) > 1))
            return ask(table, candidate->column, error);
        else
            column->use = USE_COUNTER;
    }
    return true;
}
