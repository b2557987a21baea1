#include "formats/import.h"
#include "base/text.h"
#include "base/units.h"
#include "cli/commands.h"
#include "report/json.h"

typedef struct {
    char *name, *system, *threshold, *measure, *unit, *decimal;
    char **ignore;
} Flags;

static void flags_clear(Flags *flags)
{
    char *const texts[] = {flags->name,    flags->system, flags->threshold,
                           flags->measure, flags->unit,   flags->decimal};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(texts[i]);
    g_strfreev(flags->ignore);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Flags, flags_clear)

static bool parse_flags(Invocation *call, Flags *flags, GError **error)
{
    const GOptionEntry entries[] = {
        {"name", 0, 0, G_OPTION_ARG_FILENAME, &flags->name, N_("Name the campaign (default: after the file)"),
         N_("NAME")},
        {"system", 0, 0, G_OPTION_ARG_FILENAME, &flags->system,
         N_("The system of runs that name none (default: imported)"), N_("NAME")},
        {"threshold", 0, 0, G_OPTION_ARG_FILENAME, &flags->threshold,
         N_("Call a benchmark stable below this variability (default 3%)"), N_("PERCENT")},
        {"measure", 0, 0, G_OPTION_ARG_FILENAME, &flags->measure,
         N_("Judge by rciw_mj (the default), rciw_boot or rmad"), N_("MEASURE")},
        {"unit", 0, 0, G_OPTION_ARG_FILENAME, &flags->unit,
         N_("The unit of times that have none: s, ms, us or ns"), N_("UNIT")},
        {"decimal", 0, 0, G_OPTION_ARG_FILENAME, &flags->decimal,
         N_("The decimal sign in numbers like 1,234: point or comma"), N_("SIGN")},
        {"ignore", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &flags->ignore,
         N_("Leave this column out; may be repeated"), N_("COLUMN")},
        G_OPTION_ENTRY_NULL};
    return cli_parse(call, entries, error);
}

static bool read_decimal(const char *text, DecimalSign *sign, GError **error)
{
    *sign = g_str_equal(text, "point") || g_str_equal(text, ".")   ? DECIMAL_POINT
            : g_str_equal(text, "comma") || g_str_equal(text, ",") ? DECIMAL_COMMA
                                                                   : DECIMAL_UNKNOWN;
    return *sign || error_set(error, ERROR_INPUT, _("--decimal takes point or comma, not \"%s\""), text);
}

static bool read_options(const Flags *flags, ImportOptions *options, GError **error)
{
    *options = (ImportOptions){.name = flags->name,
                               .system = flags->system,
                               .rule = STABILITY_RULE_DEFAULT,
                               .time_unit = flags->unit,
                               .ignored_columns = (const char *const *)flags->ignore};
    if ((flags->name && !*flags->name) || (flags->system && !*flags->system))
        return error_set(error, ERROR_INPUT, _("--name and --system take a name that is not empty"));
    if (!cli_parse_rule(flags->measure, flags->threshold, &options->rule, error))
        return false;
    if (flags->unit && units_seconds_in(flags->unit) == 0)
        return error_set(error, ERROR_INPUT, _("--unit takes s, ms, us or ns, not \"%s\""), flags->unit);
    return !flags->decimal || read_decimal(flags->decimal, &options->decimal, error);
}

typedef struct {
    Invocation *call;
    ImportOptions options;
    GPtrArray *inputs;  /* of Input, one for each argument */
    GPtrArray *results; /* of ImportResult, likewise */
    GError **error;
    bool stored;
} Work;

/* One transaction for all the files, so that a mended command can simply be run again. */
static void import_all(void *data, Progress *progress)
{
    Work *work = data;
    Store *store = cli_store(work->call, work->error);
    if (!store || !store_begin(store, work->error))
        return;
    for (guint i = 0; i < work->inputs->len; i++) {
        ImportResult *result =
            import_input(store, work->inputs->pdata[i], &work->options, progress, work->error);
        if (!result)
            break;
        g_ptr_array_add(work->results, result);
    }
    work->stored = store_end(store, work->results->len == work->inputs->len, work->error);
}

typedef struct {
    const char *file, *campaign;
    size_t benchmarks, runs;
    const ImportResult *result;
} Summary;

static void print_summary(const Summary *summary)
{
    g_autofree char *file = text_safe(summary->file);
    g_autofree char *campaign = text_safe(summary->campaign);
    if (summary->result->known)
        cli_print(_("%s: already imported as the campaign \"%s\"; nothing was added.\n"), file, campaign);
    else
        cli_print(_("%s: imported as the campaign \"%s\" (benchmarks: %zu, runs: %zu).\n"), file, campaign,
                  summary->benchmarks, summary->runs);
}

static void append_summary(json_object *imports, const Summary *summary)
{
    json_object *entry = json_append_object(imports);
    json_set_text(entry, "file", summary->file);
    json_set_text(entry, "campaign", summary->campaign);
    json_set_count(entry, "benchmarks", summary->benchmarks);
    json_set_count(entry, "runs", summary->runs);
    json_object_object_add(entry, "already_imported", json_object_new_boolean(summary->result->known));
}

/* Prints what came of one file, or adds it to `imports` if that is not NULL. */
static bool show_result(Store *store, const Input *input, const ImportResult *result, json_object *imports,
                        GError **error)
{
    for (guint i = 0; i < result->notices->len; i++)
        cli_warn("%s: %s", input->name, (const char *)result->notices->pdata[i]);
    for (guint i = 0; i < result->campaigns->len; i++) {
        g_autoptr(Campaign) campaign =
            store_campaign(store, g_array_index(result->campaigns, StoreId, i), error);
        g_autoptr(GPtrArray) benchmarks = campaign ? store_benchmarks(store, campaign->id, error) : NULL;
        if (!benchmarks)
            return false;
        Summary summary = {input->name, campaign->name, benchmarks->len, 0, result};
        for (guint j = 0; j < benchmarks->len; j++)
            summary.runs += ((const Benchmark *)benchmarks->pdata[j])->good_runs;
        if (imports)
            append_summary(imports, &summary);
        else
            print_summary(&summary);
    }
    return true;
}

static bool show_results(const Work *work)
{
    json_object *root = json_object_new_object();
    json_object *imports = work->call->json ? json_set_array(root, "imports") : NULL;
    bool shown = true;
    for (guint i = 0; shown && i < work->results->len; i++)
        shown = show_result(work->call->store, work->inputs->pdata[i], work->results->pdata[i], imports,
                            work->error);
    if (shown && imports)
        cli_print_json(root);
    else
        json_object_put(root);
    return shown;
}

static ExitStatus run(Invocation *call, GError **error)
{
    g_auto(Flags) flags = {0};
    g_autoptr(GPtrArray) inputs = g_ptr_array_new_with_free_func((GDestroyNotify)input_close);
    g_autoptr(GPtrArray) results = g_ptr_array_new_with_free_func((GDestroyNotify)import_result_free);
    Work work = {.call = call, .inputs = inputs, .results = results, .error = error};
    if (!parse_flags(call, &flags, error) || !read_options(&flags, &work.options, error))
        return EXIT_USAGE;
    /* Pipes are read to their end before the store is locked. */
    for (char **path = call->arguments; *path; path++) {
        Input *input = input_open(*path, error);
        if (!input)
            return EXIT_USAGE;
        g_ptr_array_add(inputs, input);
    }
    cli_with_progress(_("Importing"), import_all, &work);
    return work.stored && show_results(&work) ? EXIT_DONE : EXIT_FAILED;
}

const Command command_import = {
    .name = "import",
    .usage = "FILE...",
    .summary = N_("Add runs from files to the store"),
    .details = N_("A file is a table with a row for each run, such as:\n"
                  "  system,benchmark,run,time_s,cycles\n"
                  "Only the column of times is needed. \"-\" reads standard input.\n"
                  "If any file has a mistake, nothing is stored."),
    .min_arguments = 1,
    .max_arguments = CLI_ANY_NUMBER,
    .prints_results = true,
    .run = run,
};
