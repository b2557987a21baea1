#include "formats/format.h"

#include "base/csv.h"
#include "base/error.h"
#include "formats/log.h"

/* In the order in which they are tried. */
static const Format *const formats[] = {
    &format_json,
    &format_jmh,
    &format_pytest_benchmark,
    &format_pyperf,
    &format_google_benchmark,
    &format_hyperfine,
    &format_benchmark_dotnet,
    &format_criterion_json,
    &format_go,
    &format_perf_stat,
    &format_time,
    &format_criterion_csv,
    &format_rebench,
    &format_summaries,
    &format_csv,
    &format_table,
    &format_number_list,
};

/* A line for each format. */
static char *list_formats(void)
{
    GString *list = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
        if (formats[i]->description)
            g_string_append_printf(list, "\n  %s: %s", formats[i]->name, _(formats[i]->description));
    return g_string_free(list, FALSE);
}

const Format *format_recognise(InputFile *input, const ImportOptions *options, GError **error)
{
    if (input->start == input->end) {
        error_set(error, ERROR_INPUT, _("%s: it is empty"), input->name);
        return NULL;
    }
    g_autofree char *key = options->time_column ? csv_key(options->time_column) : NULL;
    if (key && !g_ascii_string_to_unsigned(key, 10, 1, 9, NULL, NULL) && csv_has_key(input, key))
        return &format_table;
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
        if (formats[i]->recognise ? formats[i]->recognise(input)
                                  : log_text_has(input->head, formats[i]->log_pattern))
            return formats[i];
    g_autofree char *list = list_formats();
    error_set(error, ERROR_INPUT, _("%s: no runs were recognised in it; these formats can be read:%s"),
              input->name, list);
    return NULL;
}

const Format *format_search_log(InputFile *input)
{
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
        if (formats[i]->log_pattern && log_input_has(input, formats[i]->log_pattern))
            return formats[i];
    if (!input_skip_to(input, "[{", "^(\\[\\s*)?(\\{\\s*(\"|$)|(?<=\\[)\\s*$)"))
        return NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
        if (formats[i]->recognise && !formats[i]->takes && formats[i]->recognise(input))
            return formats[i];
    return NULL;
}

bool format_check_flags(const Format *format, const char *file, const ImportOptions *options, GError **error)
{
    const struct {
        const char *name;
        bool given;
        unsigned need;
    } flags[] = {
        {"--unit", options->time_unit != NULL, TAKES_UNIT},
        {"--decimal", options->decimal != DECIMAL_UNKNOWN, TAKES_DECIMAL},
        {"--time-column", options->time_column != NULL, TAKES_TIME_COLUMN},
        {"--benchmark-column", options->benchmark_columns != NULL, TAKES_COLUMNS},
        {"--parameter-column", options->parameter_columns != NULL, TAKES_COLUMNS},
        {"--counter-column", options->counter_columns != NULL, TAKES_COLUMNS},
        {"--ignore", options->ignored_columns != NULL, TAKES_COLUMNS},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(flags); i++)
        if (flags[i].given && !(format->takes & flags[i].need))
            return error_set(error, ERROR_INPUT,
                             _("%s: this is %s, which has no use for %s; leave the flag out"), file,
                             _(format->description), flags[i].name);
    return true;
}
