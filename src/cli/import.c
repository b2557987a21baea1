#include "base/advice.h"
#include "base/json.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/import_flags.h"
#include "measure/control.h"

#include <unistd.h>

typedef struct {
    const char *file, *campaign;
    size_t benchmarks, runs;
    const ImportResult *result;
} ImportSummary;

/* The campaigns of a file that holds more are only counted. */
enum { MOST_LISTED = 5 };

static void print_summary(const ImportSummary *summary)
{
    g_autofree char *file = text_safe(summary->file);
    g_autofree char *campaign = text_safe(summary->campaign);
    if (summary->result->known)
        cli_print(_("%s: already imported as the campaign \"%s\"; nothing was added.\n"), file, campaign);
    else
        cli_print(_("%s: imported as the campaign \"%s\" (benchmarks: %zu, runs: %zu).\n"), file, campaign,
                  summary->benchmarks, summary->runs);
}

static void append_summary(json_object *imports, const ImportSummary *summary)
{
    json_object *entry = json_append_object(imports);
    json_set_text(entry, "file", summary->file);
    json_set_text(entry, "campaign", summary->campaign);
    json_set_count(entry, "benchmarks", summary->benchmarks);
    json_set_count(entry, "runs", summary->runs);
    json_set_bool(entry, "already_imported", summary->result->known);
}

/* Prints what came of one file, or adds it to `imports` if that is not NULL. */
static bool show_result(Store *store, const char *file, const ImportResult *result, json_object *imports,
                        GError **error)
{
    for (guint i = 0; i < result->notices->len; i++)
        cli_warn("%s: %s", file, (const char *)result->notices->pdata[i]);
    const guint count = result->campaigns->len;
    const bool summed_up = !imports && count > MOST_LISTED;
    size_t all_runs = 0;
    for (guint i = 0; i < count; i++) {
        g_autoptr(Campaign) campaign =
            store_campaign(store, g_array_index(result->campaigns, StoreId, i), error);
        g_autoptr(GPtrArray) benchmarks = campaign ? store_series(store, campaign->id, error) : NULL;
        if (!benchmarks)
            return false;
        ImportSummary summary = {file, campaign->name, benchmarks->len, 0, result};
        for (guint j = 0; j < benchmarks->len; j++)
            summary.runs += ((const Series *)benchmarks->pdata[j])->good_runs;
        g_autoptr(GError) failures = NULL;
        if (!control_check_ending(store, campaign, &failures))
            cli_warn("%s: %s", file, failures->message);
        if (imports)
            append_summary(imports, &summary);
        else if (!summed_up)
            print_summary(&summary);
        all_runs += summary.runs;
    }
    g_autofree char *safe_file = text_safe(file);
    if (summed_up && result->known)
        cli_print(_("%s: already imported as %u campaigns; nothing was added.\n"), safe_file, count);
    else if (summed_up)
        cli_print(
            advice_with_store(
                _("%s: imported as %u campaigns (runs: %zu); \"varscope history\" shows what changed.\n")),
            safe_file, count, all_runs);
    return true;
}

static bool show_results(const Invocation *call, const GPtrArray *results, GError **error)
{
    json_object *root = json_object_new_object();
    json_object *imports = call->json ? json_set_array(root, "imports") : NULL;
    bool shown = true;
    for (guint i = 0; shown && i < results->len; i++) {
        const char *file = g_str_equal(call->arguments[i], "-") ? INPUT_STANDARD_NAME : call->arguments[i];
        shown = show_result(call->store, file, results->pdata[i], imports, error);
    }
    if (shown && imports)
        cli_print_json(root);
    else
        json_object_put(root);
    return shown;
}

static ExitStatus check_gates(Gates gates, Store *store, const GPtrArray *results, GError **error)
{
    g_autoptr(GArray) ids = g_array_new(FALSE, FALSE, sizeof(StoreId));
    for (guint i = 0; i < results->len && (gates.regression || gates.unstable); i++) {
        const GArray *own = ((const ImportResult *)results->pdata[i])->campaigns;
        g_array_append_vals(ids, own->data, own->len);
    }
    g_autoptr(GPtrArray) campaigns = store_campaigns_of(store, (const void *)ids->data, ids->len, error);
    return campaigns && gates_check_campaigns(gates, store, campaigns, NULL, cli_warn, error) ? EXIT_DONE
                                                                                              : EXIT_GATE;
}

static ExitStatus run(Invocation *call, GError **error)
{
    g_auto(ImportFlags) flags = {0};
    ImportOptions options;
    Gates gates;
    if (!import_flags_parse(call, &flags, &options, &gates, error))
        return EXIT_USAGE;
    if (call->argument_count == 0 && isatty(STDIN_FILENO)) {
        error_set(error, ERROR_INPUT, _("name a file to import, or pipe one in"));
        return EXIT_USAGE;
    }
    if (call->argument_count == 0) {
        g_strfreev(call->arguments);
        call->arguments = g_strdupv((char *[]){"-", NULL});
    }
    g_autoptr(GPtrArray) results = import_arguments(call, &options, error);
    if (!results || !show_results(call, results, error))
        return EXIT_FAILED;
    return check_gates(gates, call->store, results, error);
}

const Command command_import = {
    .name = "import",
    .usage = "FILE...",
    .summary = N_("Add runs from files to the store"),
    .details =
        N_("These are recognised by their content, compressed or not: go test -bench, time, perf stat\n"
           "-x and -j, the results of hyperfine, Google Benchmark, JMH, pyperf, pytest-benchmark,\n"
           "Criterion.rs, ReBench, BenchmarkDotNet and SHARP, a list of numbers, and tables such as:\n"
           "  system,benchmark,run,time_s,cycles\n"
           "With \"-\", or no file, it reads standard input.\n"
           "If any file has a mistake, nothing is stored."),
    .max_arguments = CLI_ANY_NUMBER,
    .prints_results = true,
    .run = run,
};
