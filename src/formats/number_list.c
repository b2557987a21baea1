/* A bare list of times: one to a line, or all on one line. */
#include "base/csv.h"
#include "base/error.h"
#include "base/question.h"
#include "base/text.h"
#include "base/units.h"
#include "formats/format.h"
#include "formats/naming.h"

#include <math.h>

enum { TITLE_LINES = 3 };

typedef struct {
    Importer *importer;
    DecimalSign decimal;
    double unit_s;  /* from --unit or the title; else 0 */
    guint64 column; /* of --time-column, from 1; or 0 */
    size_t lines_with_times;
    size_t crowded_line; /* the first that holds several times, or 0 */
    bool assumed_seconds;
} Reader;

static bool is_comment(const char *text)
{
    return !*text || *text == '#';
}

static bool is_time(const char *text, DecimalSign decimal)
{
    const Number number = number_parse(text, decimal);
    return (number.status != NUMBER_INVALID && (!*number.unit || units_seconds_in(number.unit) > 0)) ||
           units_parse_elapsed(text, &(double){0});
}

static bool find_decimal_sign(const char *text, G_GNUC_UNUSED size_t line, void *decimal,
                              G_GNUC_UNUSED GError **error)
{
    *(DecimalSign *)decimal = number_parse(text + strspn(text, " \t"), DECIMAL_UNKNOWN).decimal;
    return *(DecimalSign *)decimal == DECIMAL_UNKNOWN;
}

static bool add_time(Reader *reader, const char *text, size_t line, GError **error)
{
    const char *file = reader->importer->input->name;
    const DecimalSign decimal = reader->decimal || strchr(text, ',') ? reader->decimal : DECIMAL_POINT;
    const Number number = number_parse(text, decimal);
    if (number.status == NUMBER_MISSING)
        return true;
    if (number.status == NUMBER_AMBIGUOUS) {
        error_set(error, ERROR_INPUT,
                  _("%s:%zu: \"%s\" may have decimals or thousands; name the decimal sign:"), file, line,
                  text);
        question_offer(error, "--decimal", "point", NULL);
        return question_offer(error, "--decimal", "comma", NULL);
    }
    if (!is_time(text, decimal) || number.value < 0) {
        g_autofree char *shown = text_shorten(text, 60);
        return error_set(error, ERROR_INPUT,
                         _("%s:%zu: \"%s\" is not a time; fix the line, or start it with #"), file, line,
                         shown);
    }
    Run run = {.round = RUN_NO_ROUND};
    if (!units_parse_elapsed(text, &run.time_s)) {
        const double unit_s = *number.unit ? units_seconds_in(number.unit) : reader->unit_s;
        if (unit_s == 0 && reader->column) {
            error_set(error, ERROR_INPUT, _("%s:%zu: \"%s\" has no unit; give one with --unit:"), file, line,
                      text);
            return importer_offer_units(error);
        }
        reader->assumed_seconds |= unit_s == 0;
        run.time_s = number_rescale(&number, unit_s > 0 ? unit_s : 1);
    }
    if (naming_is_epoch(run.time_s))
        return error_set(
            error, ERROR_INPUT,
            _("%s:%zu: \"%s\" is a time stamp, unless it is in a smaller unit that --unit can give"), file,
            line, text);
    return importer_add_timed_run(reader->importer, &(RunOrigin){"", "", ""}, &run, error);
}

/* A title may end in the unit, as "latency (ms)" does. */
static void read_title(Reader *reader, const char *text)
{
    g_autofree char *key = csv_key(text);
    const char *word = strrchr(key, '_') ? strrchr(key, '_') + 1 : key;
    if (reader->unit_s == 0 && (strlen(word) > 1 || *word == 's'))
        reader->unit_s = units_seconds_in(word);
}

static bool starts_with_number(const char *text)
{
    text += strspn(text, "[+-.");
    return g_ascii_isdigit(*text);
}

/* Commas separate only where nothing else does. */
static char **split_cells(const char *text)
{
    return g_regex_split_simple(strpbrk(text, " \t;") ? ",?[][ \\t;]+" : "[][,]", text, 0, 0);
}

static bool add_column(Reader *reader, const char *text, size_t line, GError **error)
{
    g_auto(GStrv) cells = split_cells(text);
    if (reader->column > g_strv_length(cells))
        return error_set(error, ERROR_INPUT, _("%s:%zu: this row ends before the column of --time-column"),
                         reader->importer->input->name, line);
    return add_time(reader, cells[reader->column - 1], line, error);
}

/* "1,100", "2,102" and so on may be the runs' numbers and their times. */
static bool check_numbered_rows(const Importer *importer, GError **error)
{
    enum { ROWS_CHECKED = 20 };
    g_auto(GStrv) lines = g_strsplit_set(importer->input->head, "\r\n", 2 * ROWS_CHECKED);
    guint64 first = 0, rows = 0;
    const char *example = NULL;
    for (char **line = lines; *line && (line[1] || !strchr(*line, '\n')); line++) {
        if (is_comment(g_strstrip(*line)))
            continue;
        const guint64 number = g_ascii_strtoull(*line, NULL, 10);
        first = rows == 0 ? number : first;
        if (number != first + rows++ ||
            !g_regex_match_simple("^\\d+(,|[,;]? +|[;\\t])\\d[\\d.,]*$", *line, 0, 0))
            return true;
        example = example ? example : *line;
    }
    const bool may_be_decimal = example && is_time(example, DECIMAL_COMMA) && strchr(example, ',');
    if (rows < 2 || (may_be_decimal && (importer->options->decimal || (rows < 3 && first != 1))))
        return true;
    error_set(error, ERROR_INPUT,
              may_be_decimal
                  ? _("%s: \"%s\" may be a run's number and its time, or have a decimal comma; say which:")
                  : _("%s: \"%s\" seems to be a run's number and its time, but there is no header; say so:"),
              importer->input->name, example);
    question_offer(error, "--time-column", "2", _("the second number is the time"));
    return may_be_decimal && question_offer(error, "--decimal", "comma", _("each line is one time"));
}

static bool read_line(const char *text, size_t line, void *data, GError **error)
{
    Reader *reader = data;
    text += strspn(text, " \t");
    if (is_comment(text))
        return true;
    if (reader->lines_with_times == 0 && !starts_with_number(text)) {
        read_title(reader, text);
        return true;
    }
    if (reader->column) {
        reader->lines_with_times++;
        return add_column(reader, text, line, error);
    }
    if (strpbrk(text, " \t,;") && starts_with_number(text) && !is_time(text, reader->decimal) &&
        !reader->crowded_line)
        reader->crowded_line = line;
    if (++reader->lines_with_times > 1 && reader->crowded_line)
        return error_set(error, ERROR_INPUT,
                         _("%s:%zu: this line holds more than one time; write one to a line, or give the "
                           "table a header with a "
                           "column such as time_ms"),
                         reader->importer->input->name, reader->crowded_line);
    if (!reader->crowded_line)
        return add_time(reader, text, line, error);
    g_auto(GStrv) words = split_cells(text);
    for (char **word = words; *word; word++)
        if (!add_time(reader, *word, line, error))
            return false;
    return true;
}

static bool read_runs(Importer *importer, GError **error)
{
    const ImportOptions *options = importer->options;
    Reader reader = {.importer = importer,
                     .decimal = options->decimal,
                     .unit_s = options->time_unit ? units_seconds_in(options->time_unit) : 0};
    if (options->time_column &&
        !g_ascii_string_to_unsigned(options->time_column, 10, 1, G_MAXINT, &reader.column, NULL))
        return error_set(error, ERROR_INPUT,
                         _("%s: there is no header, so --time-column takes a number such as 2"),
                         importer->input->name);
    if (!reader.column && !check_numbered_rows(importer, error))
        return false;
    if (!reader.decimal && !reader.column)
        input_each_line(importer->input, find_decimal_sign, &reader.decimal, NULL);
    if (!input_each_line(importer->input, read_line, &reader, error))
        return false;
    if (reader.assumed_seconds)
        importer_add_notice(
            importer,
            _("The numbers have no unit, and were taken as seconds; --unit ms, us or ns says otherwise."));
    return true;
}

static bool recognise(InputFile *input)
{
    g_auto(GStrv) lines = g_strsplit_set(input->head, "\r\n", -1);
    size_t titles = 0;
    const char *title = "";
    for (char **line = lines; *line && titles <= TITLE_LINES; line++) {
        const char *text = g_strstrip(*line);
        if (starts_with_number(text)) {
            /* Below "a,b", "1,2" is a row of a table. */
            return titles == 0 ||
                   (is_time(text, DECIMAL_UNKNOWN) && !(strchr(title, ',') && strchr(text, ',')));
        }
        if (!is_comment(text)) {
            title = text;
            titles++;
        }
    }
    return false;
}

const Format format_number_list = {.name = "numbers",
                                   .description = N_("a list of times, one to a line"),
                                   .recognise = recognise,
                                   .takes = TAKES_UNIT | TAKES_DECIMAL | TAKES_TIME_COLUMN,
                                   .read = read_runs};
