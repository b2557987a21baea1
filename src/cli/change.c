#include "measure/change.h"
#include "cli/commands.h"
#include "cli/import_flags.h"
#include "cli/show.h"
#include "cli/watch.h"
#include "measure/control.h"
#include "store/samples.h"

enum { MOST_SETTINGS = 8 };

static bool parse(Invocation *call, SpecFlags *flags, char ***added, char **warmup, gboolean *batch,
                  GError **error)
{
    const GOptionEntry others[] = {
        {"add", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, added,
         N_("Add this command, or the benchmarks of a campaign file"), N_("CMD")},
        {"benchmark-name", 'n', 0, G_OPTION_ARG_FILENAME_ARRAY, &flags->benchmark_names,
         N_("Name a benchmark; give one for each command"), N_("NAME")},
        {"shell", 0, 0, G_OPTION_ARG_NONE, &flags->shell, N_("Run each command through /bin/sh"), NULL},
        {"parameter", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &flags->parameters,
         N_("Repeat with each value in place of {NAME}"), N_("NAME=A,B")},
        WARMUP_OPTION(*warmup),
        {"batch", 0, 0, G_OPTION_ARG_NONE, batch, N_("Wait for the end, and print the report"), NULL}};
    char *texts[MOST_SETTINGS] = {0};
    g_autoptr(GPtrArray) keyed = spec_flag_list();
    g_autoptr(GArray) entries = g_array_new(TRUE, FALSE, sizeof(GOptionEntry));
    for (guint i = 0; i < keyed->len; i++) {
        const SpecFlag *flag = keyed->pdata[i];
        if (g_strv_contains(change_flag_names, flag->name))
            g_array_append_vals(entries,
                                &(GOptionEntry){flag->name, flag->letter, 0, G_OPTION_ARG_FILENAME,
                                                &texts[entries->len], flag->help, flag->placeholder},
                                1);
    }
    const guint settings = entries->len;
    g_array_append_vals(entries, others, G_N_ELEMENTS(others));
    const bool parsed = cli_parse(call, (const void *)entries->data, error);
    for (guint i = 0; i < settings; i++) {
        spec_flags_set(flags, g_array_index(entries, GOptionEntry, i).long_name, texts[i]);
        g_free(texts[i]);
    }
    if (!parsed || *added)
        return parsed;
    if (flags->benchmark_names || flags->shell || flags->parameters)
        return error_set(error, ERROR_INPUT, _("--benchmark-name, --shell and --parameter go with --add"));
    return flags->values || *warmup ||
           error_set(error, ERROR_INPUT, _("say what to change, as with --budget 10m or --add 'COMMAND'"));
}

static ExitStatus run(Invocation *call, GError **error)
{
    g_auto(SpecFlags) flags = {0};
    g_auto(GStrv) added = NULL;
    gboolean batch = FALSE;
    g_autofree char *warmup_text = NULL;
    WarmupChoice warmup;
    if (!parse(call, &flags, &added, &warmup_text, &batch, error) ||
        !warmup_flag_read(warmup_text, &warmup, error))
        return EXIT_USAGE;
    g_autoptr(Campaign) campaign = show_select_steered(call, REQUEST_CHANGE, error);
    if (!campaign)
        return EXIT_FAILED;
    if ((flags.values || added) &&
        (!change_campaign(call->store, campaign->id, &flags, (const char *const *)added, error) ||
         !control_await(call->store, campaign->id, REQUEST_CHANGE, error)))
        return EXIT_FAILED;
    if (warmup_text && !store_set_auto_warmup(call->store, campaign->id, warmup == WARMUP_AUTO, error))
        return EXIT_FAILED;
    return batch ? watch_in_batch(call, campaign->id, (Gates){0}, error)
                 : show_campaign(call, campaign->id, error);
}

const Command command_change = {
    .name = "change",
    .usage = "[CAMPAIGN]",
    .summary = N_("Change a campaign's budget, limits or threshold, or add benchmarks"),
    .details =
        N_("Examples:\n"
           "  varscope change --budget 20m --threshold 1%\n"
           "  varscope change compressors --add 'zstd -3 -c f'\n\n"
           "Finished runs are kept, and a campaign that has ended goes on if the change asks for more."),
    .max_arguments = 1,
    .prints_results = true,
    .run = run,
};
