/* Single cells of a table of runs: times, statuses, and the words that mark a row as a summary. */
#include "base/error.h"
#include "base/text.h"
#include "base/units.h"
#include "formats/naming.h"
#include "formats/table.h"

#include <math.h>

enum { TAIL_BYTES = 16384, LONGEST_WORD = 24, MAX_SUMMARIES_KEPT = 100 };

/* Whether the first `length` bytes of `text` are one of the words between bars, in any letter case. */
static bool is_among(const char *text, size_t length, const char *words)
{
    char wanted[LONGEST_WORD + sizeof "||"] = "|";
    if (length == 0 || length > LONGEST_WORD)
        return false;
    for (size_t i = 0; i < length; i++)
        wanted[i + 1] = g_ascii_tolower(text[i]);
    wanted[length + 1] = '|';
    return strstr(words, wanted) != NULL;
}

static bool is_summary_word(const char *text)
{
    return g_ascii_isalpha(*text) &&
           is_among(text, strcspn(text, ":"),
                    "|total|totals|subtotal|grand "
                    "total|overall|summary|sum|count|average|avg|mean|geomean|median|min|"
                    "minimum|max|maximum|stddev|stdev|std|sd|std dev|std. dev.|std_dev|standard "
                    "deviation|variance|cv|"
                    "p50|p90|p95|p99|");
}

/* A benchmark may be named "sum" too. Then it has several rows, or others follow it. */
void table_find_summaries(RunsTable *table)
{
    const InputFile *input = table->importer->input;
    char tail[TAIL_BYTES + 1];
    const off_t position = ftello(input->stream);
    fseeko(input->stream, MAX(input->start, input->end - TAIL_BYTES), SEEK_SET);
    tail[fread(tail, 1, TAIL_BYTES, input->stream)] = '\0';
    fseeko(input->stream, position, SEEK_SET);
    g_auto(GStrv) lines = g_strsplit_set(tail, "\r\n", -1);
    bool at_end = true;
    for (guint i = g_strv_length(lines); i-- > 0;) {
        char *word = lines[i] + strspn(lines[i], ",;|\t \"*`");
        word[strcspn(word, ",;|\t\"*`")] = '\0';
        if (!*g_strchomp(word) || *word == '#')
            continue;
        const bool repeated = g_hash_table_remove(table->last_summaries, word);
        at_end = at_end && !repeated && is_summary_word(word);
        if (at_end)
            g_hash_table_add(table->last_summaries, g_strdup(word));
    }
}

const char *table_role_text(const RunsTable *table, ColumnRole role)
{
    return table->by_role[role] == NO_COLUMN ? "" : csv_text(table->csv, table->by_role[role]);
}

/* The cell that shows the current row to be a summary, or NULL. */
static const char *find_summary(const RunsTable *table)
{
    for (size_t i = 0; i < table->count; i++) {
        const RunColumn *column = &table->columns[i];
        const bool numbers_runs = column->use == USE_LABEL || i == table->by_role[ROLE_RUN] ||
                                  i == table->by_role[ROLE_DATE] || i == table->by_role[ROLE_PROCESS];
        if (numbers_runs && (!*column->first || g_ascii_isdigit(*column->first)) &&
            is_summary_word(csv_text(table->csv, i)))
            return csv_text(table->csv, i);
    }
    const char *first = "";
    for (size_t i = 0; i < table->count && !*first && g_hash_table_size(table->last_summaries) > 0; i++)
        first = csv_text(table->csv, i);
    if (*first && g_hash_table_contains(table->last_summaries, first))
        return first;
    if (table->by_role[ROLE_UNIT] == NO_COLUMN)
        return NULL;
    /* Google Benchmark's CSV. */
    const char *name = table_role_text(table, ROLE_BENCHMARK);
    const char *suffix = strrchr(name, '_');
    return suffix && is_among(suffix + 1, strlen(suffix + 1), "|mean|median|stddev|cv|bigo|rms|") ? name
                                                                                                  : NULL;
}

bool table_next(RunsTable *table, GError **error)
{
    while (csv_next(table->csv, error)) {
        const char *summary = find_summary(table);
        if (!summary)
            return true;
        if (table->summaries->len < MAX_SUMMARIES_KEPT)
            g_ptr_array_add(table->summaries, g_strdup(summary));
    }
    return false;
}

bool table_fail_in_cell(const RunsTable *table, size_t column, const char *format, GError **error)
{
    g_autofree char *cell = text_shorten(csv_text(table->csv, column), 60);
    return csv_fail(table->csv, error, format, cell, csv_header(table->csv, column));
}

double table_row_unit(const RunsTable *table)
{
    const char *unit = table_role_text(table, ROLE_UNIT);
    if (!*unit)
        return 0;
    return strchr(unit, '/') ? column_time_unit(unit) : units_seconds_in(unit);
}

static bool find_unit(const RunsTable *table, size_t column, double *unit_s, GError **error)
{
    const ColumnMeaning *meaning = &table->columns[column].meaning;
    const char *given = table->importer->options->time_unit;
    *unit_s = table_row_unit(table);
    if (*table_role_text(table, ROLE_UNIT)) {
        if (*unit_s == 0)
            return table_fail_in_cell(table, table->by_role[ROLE_UNIT],
                                      _("\"%s\" in column \"%s\" is not a unit of time; remove the row"),
                                      error);
        return meaning->time_unit == 0 || meaning->time_unit == *unit_s ||
               table_fail_in_cell(
                   table, table->by_role[ROLE_UNIT],
                   _("\"%s\" in column \"%s\" is not the unit in the header of the times; rename that, "
                     "or leave this column out with --ignore"),
                   error);
    }
    *unit_s = meaning->time_unit > 0 ? meaning->time_unit : given ? units_seconds_in(given) : 0;
    if (*unit_s > 0)
        return true;
    table_fail_in_cell(table, column, _("\"%s\" in column \"%s\" has no unit; give one with --unit:"), error);
    return importer_offer_units(error);
}

bool table_read_time(RunsTable *table, size_t column, double *time_s, GError **error)
{
    if (!table->wide && csv_row_lacks(table->csv, column))
        return csv_fail(table->csv, error, _("this row ends before the column \"%s\"; complete or remove it"),
                        csv_header(table->csv, column));
    Number number;
    if (!csv_number(table->csv, column, &number, error))
        return false;
    *time_s = NAN;
    if (number.status == NUMBER_MISSING)
        return true;
    double unit_s = *number.unit ? units_seconds_in(number.unit) : 0;
    if (number.status == NUMBER_VALID && !*number.unit && !find_unit(table, column, &unit_s, error))
        return false;
    if (number.status == NUMBER_VALID && unit_s > 0)
        *time_s = number_rescale(&number, unit_s);
    else if (!*number.unit || !(units_parse_elapsed(csv_text(table->csv, column), time_s) ||
                                units_parse_duration(csv_text(table->csv, column), time_s, NULL)))
        *time_s = NAN;
    if (naming_is_epoch(*time_s))
        return table_fail_in_cell(
            table, column,
            _("\"%s\" in column \"%s\" is a time stamp, not a duration; name another column "
              "with --time-column"),
            error);
    return (*time_s >= 0 && isfinite(*time_s)) ||
           table_fail_in_cell(
               table, column,
               _("\"%s\" in column \"%s\" is not a time; write a number from 0 up, or leave the cell "
                 "empty"),
               error);
}

RowStatus table_read_status(const char *cell, ColumnUse use, Run *run)
{
    const size_t length = strcspn(cell, " :");
    const Number number = number_parse(cell, DECIMAL_POINT);
    const bool is_code =
        number.status == NUMBER_VALID && fabs(number.value) < G_MAXINT && number.value == floor(number.value);
    const bool yes =
        is_among(cell, length, "|true|yes|y|t|") || (is_code && use == USE_SUCCESS && number.value == 1);
    const bool no = is_among(cell, length, "|false|no|n|f|") || (is_code && number.value == 0);
    if (use == USE_HTTP_STATUS && is_code && number.value >= 100 && number.value < 400)
        return STATUS_GOOD;
    if (number.status == NUMBER_MISSING || (use == USE_SUCCESS ? yes : use == USE_STATUS && no) ||
        is_among(cell, length,
                 "|ok|pass|passed|success|successful|succeeded|good|done|complete|completed|finished|✓|✔|"))
        return STATUS_GOOD;
    if (is_among(cell, length, "|skip|skipped|"))
        return STATUS_SKIPPED;
    if (is_code && use == USE_STATUS) {
        run->outcome = RUN_BAD_EXIT;
        run->status = (int)number.value;
        return STATUS_FAILED;
    }
    const bool timed_out = is_among(cell, length, "|timeout|timed|timed_out|timedout|timed-out|");
    run->outcome = timed_out ? RUN_TIMED_OUT : RUN_REPORTED;
    run->output = yes || no ? NULL : cell;
    return timed_out || yes || no ||
                   is_among(cell, length,
                            "|fail|failed|failure|error|err|crash|crashed|killed|oom|aborted|abort|"
                            "cancelled|canceled|segfault|panic|exception|dnf|✗|✘|")
               ? STATUS_FAILED
               : STATUS_UNKNOWN;
}
