#include "cli/import_flags.h"

#include "base/units.h"

void import_flags_clear(ImportFlags *flags)
{
    char *const texts[] = {flags->name, flags->system,  flags->threshold,   flags->measure,
                           flags->unit, flags->decimal, flags->time_column, flags->warmup};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(texts[i]);
    g_strfreev(flags->ignore);
    g_strfreev(flags->benchmark_columns);
    g_strfreev(flags->parameter_columns);
    g_strfreev(flags->counter_columns);
}

/* Each takes a value. */
// clang-format off
#define IMPORT_OPTIONS(flags) \
    {"name", 0, 0, G_OPTION_ARG_FILENAME, &(flags)->name, N_("Name the campaign (default: after the file)"), \
     N_("NAME")}, \
    {"system", 0, 0, G_OPTION_ARG_FILENAME, &(flags)->system, \
     N_("Name the runs' system (default: as in the file, or imported)"), N_("NAME")}, \
    {"threshold", 0, 0, G_OPTION_ARG_FILENAME, &(flags)->threshold, \
     N_("Call a benchmark stable below this variability (default 3%)"), N_("PERCENT")}, \
    {"measure", 0, 0, G_OPTION_ARG_FILENAME, &(flags)->measure, \
     N_("Judge by rciw_mj (the default), rciw_boot or rmad"), N_("MEASURE")}, \
    WARMUP_OPTION((flags)->warmup), \
    IMPORT_TABLE_OPTIONS(*(flags))
// clang-format on

bool import_flags_include(const char *word)
{
    ImportFlags flags;
    const GOptionEntry entries[] = {IMPORT_OPTIONS(&flags)};
    for (size_t i = 0; g_str_has_prefix(word, "--") && i < G_N_ELEMENTS(entries); i++)
        if (g_str_equal(word + strlen("--"), entries[i].long_name))
            return true;
    return false;
}

static bool parse_flags(Invocation *call, ImportFlags *flags, Gates *gates, GError **error)
{
    Gates given = {0};
    GOptionEntry entries[] = {IMPORT_OPTIONS(flags), GATE_OPTIONS(given), {0}};
    if (!gates)
        entries[G_N_ELEMENTS(entries) - 1 - GATE_OPTION_COUNT].long_name = NULL;
    if (!cli_parse(call, entries, error))
        return false;
    if (gates)
        *gates = given;
    return gates_check_flags(given, error);
}

static bool read_decimal(const char *text, DecimalSign *sign, GError **error)
{
    *sign = g_str_equal(text, "point") || g_str_equal(text, ".")   ? DECIMAL_POINT
            : g_str_equal(text, "comma") || g_str_equal(text, ",") ? DECIMAL_COMMA
                                                                   : DECIMAL_UNKNOWN;
    return *sign || error_set(error, ERROR_INPUT, _("--decimal takes point or comma, not \"%s\""), text);
}

bool warmup_flag_read(const char *text, WarmupChoice *choice, GError **error)
{
    *choice = WARMUP_AS_STORED;
    if (text && g_ascii_strcasecmp(text, "auto") == 0)
        *choice = WARMUP_AUTO;
    else if (text && g_ascii_strcasecmp(text, "none") == 0)
        *choice = WARMUP_NONE;
    else if (text)
        return error_set(error, ERROR_INPUT, _("here --warmup takes auto or none, not \"%s\""), text);
    return true;
}

bool import_flags_read(const ImportFlags *flags, ImportOptions *options, GError **error)
{
    *options = (ImportOptions){.name = flags->name,
                               .system = flags->system,
                               .rule = STABILITY_RULE_DEFAULT,
                               .measure_given = flags->measure != NULL,
                               .threshold_given = flags->threshold != NULL,
                               .time_unit = flags->unit,
                               .time_column = flags->time_column,
                               .benchmark_columns = (const char *const *)flags->benchmark_columns,
                               .parameter_columns = (const char *const *)flags->parameter_columns,
                               .counter_columns = (const char *const *)flags->counter_columns,
                               .ignored_columns = (const char *const *)flags->ignore};
    if ((flags->name && !*flags->name) || (flags->system && !*flags->system))
        return error_set(error, ERROR_INPUT, _("--name and --system take a name that is not empty"));
    WarmupChoice warmup;
    if (!cli_parse_rule(flags->measure, flags->threshold, &options->rule, error) ||
        !warmup_flag_read(flags->warmup, &warmup, error))
        return false;
    options->auto_warmup = warmup == WARMUP_AUTO;
    if (flags->unit && units_seconds_in(flags->unit) == 0)
        return error_set(error, ERROR_INPUT, _("--unit takes s, ms, us or ns, not \"%s\""), flags->unit);
    return !flags->decimal || read_decimal(flags->decimal, &options->decimal, error);
}

bool import_flags_parse(Invocation *call, ImportFlags *flags, ImportOptions *options, Gates *gates,
                        GError **error)
{
    return parse_flags(call, flags, gates, error) && import_flags_read(flags, options, error);
}

GPtrArray *import_arguments(Invocation *call, const ImportOptions *options, GError **error)
{
    g_autoptr(GPtrArray) inputs = g_ptr_array_new_with_free_func((GDestroyNotify)input_close);
    g_autoptr(GPtrArray) results = g_ptr_array_new_with_free_func((GDestroyNotify)import_result_free);
    /* Pipes are read to their end before the store is locked. */
    for (char **path = call->arguments; *path; path++) {
        InputFile *input = input_open(*path, error);
        if (!input)
            return NULL;
        g_ptr_array_add(inputs, input);
    }
    /* One transaction for all the files, so that a mended command can simply be run again. */
    if (!cli_store(call, error) || !store_begin(call->store, error))
        return NULL;
    Progress *progress = cli_progress_begin(_("Importing"));
    for (guint i = 0; i < inputs->len; i++) {
        ImportResult *result = import_input(call->store, inputs->pdata[i], options, progress, error);
        if (!result)
            break;
        g_ptr_array_add(results, result);
    }
    const bool stored = store_end(call->store, results->len == inputs->len, error);
    cli_progress_end();
    return stored ? g_steal_pointer(&results) : NULL;
}
