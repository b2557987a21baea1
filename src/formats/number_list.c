/* A bare list of times: one to a line, or all on one line. */
#include "base/csv.h"
#include "base/error.h"
#include "base/text.h"
#include "base/units.h"
#include "formats/format.h"

#include <math.h>

enum { TITLE_LINES = 3 };

typedef struct {
    Importer *importer;
    DecimalSign decimal;
    double unit_s; /* from --unit or the title; else 0 */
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
    if (number.status == NUMBER_AMBIGUOUS)
        return error_set(error, ERROR_INPUT,
                         _("%s:%zu: \"%s\" may have decimals or thousands; settle it with --decimal comma or "
                           "--decimal point"),
                         file, line, text);
    if (!is_time(text, decimal) || number.value < 0) {
        g_autofree char *shown = text_shorten(text, 60);
        return error_set(error, ERROR_INPUT,
                         _("%s:%zu: \"%s\" is not a time; mend the line, or start it with #"), file, line,
                         shown);
    }
    Run run = {.round = RUN_NO_ROUND};
    if (!units_parse_elapsed(text, &run.time_s)) {
        const double unit_s = *number.unit ? units_seconds_in(number.unit) : reader->unit_s;
        reader->assumed_seconds |= unit_s == 0;
        run.time_s = number_rescale(&number, unit_s > 0 ? unit_s : 1);
    }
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
    /* Commas separate only where nothing else does. */
    g_auto(GStrv) words = g_regex_split_simple(strpbrk(text, " \t;") ? ",?[][ \\t;]+" : "[][,]", text, 0, 0);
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
    if (!reader.decimal)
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
                                   .takes = TAKES_ALL,
                                   .read = read_runs};
