/* run, and bisect, which is a run of two revisions that goes on between them. */
#include "base/memory.h"
#include "base/yaml.h"
#include "cli/commands.h"
#include "cli/hyperfine.h"
#include "cli/show.h"
#include "cli/watch.h"
#include "measure/control.h"

/* "cat x.yaml" is a command; "my file.yaml" is a campaign file if it exists. */
static bool names_campaign_file(const char *argument)
{
    return yaml_has_extension(argument) &&
           (!strchr(argument, ' ') || g_file_test(argument, G_FILE_TEST_EXISTS));
}

static CampaignSpec *read_spec(const Invocation *call, const SpecFlags *flags, GError **error)
{
    const size_t first = call->command == &command_bisect ? 2 : 0;
    for (size_t i = first; i < call->argument_count; i++) {
        if (!names_campaign_file(call->arguments[i]))
            continue;
        if (call->argument_count == first + 1)
            return spec_from_file(call->arguments[i], flags, error);
        error_set(error, ERROR_INPUT,
                  _("\"%s\" is a campaign file, which must stand alone; put quotes around a command that has "
                    "arguments"),
                  call->arguments[i]);
        return NULL;
    }
    return spec_from_commands((const char *const *)call->arguments + first, flags, error);
}

static ExitStatus start(Invocation *call, const SpecFlags *flags, const HyperfineFlags *hyperfine, bool batch,
                        bool detach, Gates gates, GError **error)
{
    const bool gated = gates.regression || gates.unstable;
    if (!gates_check_flags(gates, error))
        return EXIT_USAGE;
    if (gated && detach) {
        error_set(error, ERROR_INPUT,
                  _("--detach does not wait for a result to fail on; give that flag to \"compare\" or "
                    "\"report\" later"));
        return EXIT_USAGE;
    }
    if (call->markdown && call->json) {
        error_set(error, ERROR_INPUT, _("give only one of --json and --markdown"));
        return EXIT_USAGE;
    }
    const char *waiting = batch                          ? "--batch"
                          : call->markdown               ? "--markdown"
                          : call->metric                 ? "--metric"
                          : call->details                ? "--details"
                          : hyperfine_exports(hyperfine) ? "--export"
                                                         : NULL;
    if (waiting && detach) {
        error_set(error, ERROR_INPUT, _("%s waits and --detach does not; give only one of them"), waiting);
        return EXIT_USAGE;
    }
    g_autoptr(CampaignSpec) spec = read_spec(call, flags, error);
    Store *store = spec && gates_prepare(gates, spec, error) ? cli_store(call, error) : NULL;
    const StoreId campaign = store ? control_start(store, spec, error) : 0;
    if (!campaign)
        return EXIT_FAILED;
    if (detach)
        return show_campaign(call, campaign, error);
    if (!waiting && !gated && !call->json && watch_has_terminal())
        return watch_in_dashboard(call, campaign, 0, error);
    const ExitStatus status = watch_in_batch(call, campaign, gates, error);
    /* The runs are written however the campaign ended, and its own failure is the one to tell. */
    return hyperfine_export(hyperfine, store, campaign, *error ? NULL : error) ? status : EXIT_FAILED;
}

/* bisect's arguments take the place of those that say what to compare. */
static bool takes_flag(const Command *command, const char *name)
{
    static const char *const only_run[] = {"rev",
                                           "base",
                                           "anchor",
                                           "bisect",
                                           "only-changed",
                                           "by",
                                           "against-first",
                                           "until-decided",
                                           "metric",
                                           "fail-on-regression",
                                           "fail-on-unstable",
                                           "allow-undecided",
                                           NULL};
    return command == &command_run || !g_strv_contains(only_run, name);
}

static void insert_argument(Invocation *call, size_t index, const char *argument)
{
    call->arguments = g_renew(char *, call->arguments, call->argument_count + 2);
    memmove(call->arguments + index + 1, call->arguments + index,
            (call->argument_count - index) * sizeof *call->arguments);
    call->arguments[index] = g_strdup(argument);
    call->arguments[++call->argument_count] = NULL;
}

/* As in go test, -bench alone means the package here. */
static bool complete_go_line(Invocation *call, const SpecFlags *flags, const char *tests, GError **error)
{
    const bool is_go = spec_flags_get(flags, "bench") || spec_flags_get(flags, "match");
    if (tests && !is_go)
        return error_set(error, ERROR_INPUT, _("--run goes with Go's -bench; did you mean --runs?"));
    const size_t revisions = call->command == &command_bisect ? 2 : 0;
    if (call->argument_count > revisions)
        return true;
    if (!is_go || call->argument_count < revisions)
        return error_set(error, ERROR_INPUT, _("an argument is missing; usage: varscope %s %s"),
                         call->command->name, call->command->usage);
    insert_argument(call, revisions, ".");
    return true;
}

/* A history gives its commits as OLD..NEW. No name of a revision has two dots. */
static void split_range(Invocation *call)
{
    char *dots = call->command == &command_bisect ? strstr(call->arguments[0], "..") : NULL;
    if (!dots || dots == call->arguments[0] || dots[2] == '.')
        return;
    *dots = '\0';
    insert_argument(call, 1, dots[2] ? dots + 2 : "HEAD");
}

static ExitStatus run(Invocation *call, GError **error)
{
    g_auto(SpecFlags) flags = {0};
    g_auto(HyperfineFlags) hyperfine = {0};
    gboolean batch = FALSE, detach = FALSE, benchmem = FALSE;
    g_autofree char *tests = NULL;
    g_autofree char *metric = NULL;
    Gates gates = {0};
    const GOptionEntry others[] = {
        {"shell", 0, 0, G_OPTION_ARG_NONE, &flags.shell,
         N_("Run each command through /bin/sh; --shell=NAME picks another"), NULL},
        {"parameter", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &flags.parameters,
         N_("Repeat with each value in place of {NAME}"), N_("NAME=A,B")},
        {"env", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &flags.env,
         N_("Set a variable for the commands; may be repeated"), N_("NAME=VALUE")},
        {"benchmark-name", 'n', 0, G_OPTION_ARG_FILENAME_ARRAY, &flags.benchmark_names,
         N_("Name a benchmark; give one for each command"), N_("NAME")},
        CLI_SYSTEM_OPTIONS(flags.ssh, flags.systems, flags.local),
        GATE_OPTIONS(gates),
        {"benchmem", 0, 0, G_OPTION_ARG_NONE, &benchmem,
         N_("Go: changes nothing; allocations are always shown"), NULL},
        {"run", 0, 0, G_OPTION_ARG_FILENAME, &tests, N_("Go, with -bench: changes nothing; tests never run"),
         N_("REGEX")},
        {"batch", 0, 0, G_OPTION_ARG_NONE, &batch, N_("No dashboard: wait, and print the answer"), NULL},
        {"details", 0, 0, G_OPTION_ARG_NONE, &call->details,
         N_("Likewise, with plots, counters and the machine"), NULL},
        {"markdown", 0, 0, G_OPTION_ARG_NONE, &call->markdown,
         N_("Likewise, as a comment for a pull request"), NULL},
        {"metric", 0, 0, G_OPTION_ARG_FILENAME, &metric, N_("Likewise, on these metrics instead of time"),
         N_("A,B")},
        {"detach", 0, 0, G_OPTION_ARG_NONE, &detach, N_("Start the campaign, and return at once"), NULL}};

    g_autoptr(GPtrArray) keyed = spec_flag_list();
    g_autofree char **texts = g_new0(char *, keyed->len);
    g_autofree GStrv *lists = g_new0(GStrv, keyed->len);
    g_autofree gboolean *switches = g_new0(gboolean, keyed->len);
    g_autoptr(GArray) entries = g_array_new(TRUE, FALSE, sizeof(GOptionEntry));
    for (guint i = 0; i < keyed->len; i++) {
        const SpecFlag *flag = keyed->pdata[i];
        GOptionEntry entry = {flag->name, flag->letter,     0, G_OPTION_ARG_FILENAME, &texts[i],
                              flag->help, flag->placeholder};
        if (!flag->placeholder) {
            entry.arg = G_OPTION_ARG_NONE;
            entry.arg_data = &switches[i];
        } else if (flag->for_each) {
            entry.arg = G_OPTION_ARG_FILENAME_ARRAY;
            entry.arg_data = &lists[i];
        }
        g_array_append_val(entries, entry);
    }
    g_array_append_vals(entries, others, G_N_ELEMENTS(others));
    for (guint i = entries->len; i-- > 0;)
        if (!takes_flag(call->command, g_array_index(entries, GOptionEntry, i).long_name))
            g_array_remove_index(entries, i);
    hyperfine_add_entries(&hyperfine, entries);

    g_auto(GStrv) words = hyperfine_respell(call->argc, call->argv, (const void *)entries->data, error);
    if (!words)
        return EXIT_USAGE;
    /* The parser removes what it has read from the array, without freeing it. */
    call->argc = (int)g_strv_length(words);
    g_autofree char **unparsed = memory_copy(words, ((size_t)call->argc + 1) * sizeof *words);
    call->argv = unparsed;
    const bool parsed = cli_parse(call, (const void *)entries->data, error);
    for (guint i = 0; i < keyed->len; i++) {
        const char *name = ((const SpecFlag *)keyed->pdata[i])->name;
        spec_flags_set(&flags, name, switches[i] ? "true" : texts[i]);
        spec_flags_set_each(&flags, name, lists[i]);
        g_strfreev(lists[i]);
        g_free(texts[i]);
    }
    if (!parsed || !hyperfine_apply(&hyperfine, call, &flags, error))
        return EXIT_USAGE;
    split_range(call);
    if (!complete_go_line(call, &flags, tests, error))
        return EXIT_USAGE;
    call->metric = metric;
    if (call->command == &command_bisect) {
        g_autofree char *ends = g_strjoin(",", call->arguments[0], call->arguments[1], NULL);
        spec_flags_set(&flags, "rev", ends);
        spec_flags_set(&flags, "bisect", "true");
    }
    return start(call, &flags, &hyperfine, batch, detach, gates, error);
}

const Command command_run = {
    .name = "run",
    .usage = "FILE.yaml | 'CMD'... | ./...",
    .summary = N_("Measure a campaign file or commands, and show the results"),
    .details = N_("Examples:\n"
                  "  varscope run 'gzip -1 -c f' 'gzip -9 -c f'\n"
                  "  varscope run --parameter level=1,6,9 'gzip -{level} -c f'\n"
                  "  varscope run --parameter build=old,new --by build '{build}/sort f' '{build}/grep x f'\n"
                  "  varscope run --shell --runs 50 --batch 'sort f | uniq -c'\n"
                  "  varscope run --base main --build make './bench x'\n"
                  "  varscope run ./... --benchtime 100ms\n"
                  "  varscope run compressors.yaml\n\n"
                  "Flags win over a campaign file's keys. Without a terminal, --batch is the default.\n"
                  "hyperfine's flags work where they mean the same."),
    .max_arguments = CLI_ANY_NUMBER,
    .prints_results = true,
    .run = run,
};

const Command command_bisect = {
    .name = "bisect",
    .usage = "GOOD BAD FILE.yaml | 'CMD'... | ./...",
    .summary = N_("Find the commit that made a benchmark slower"),
    .details = N_(
        "Examples:\n"
        "  varscope bisect v1.0 HEAD --build make './bench x'\n"
        "  varscope bisect main~50 main ./... --match Parse\n\n"
        "It first confirms that BAD differs from GOOD. The same command continues one that was cut short."),
    .min_arguments = 1,
    .max_arguments = CLI_ANY_NUMBER,
    .prints_results = true,
    .run = run,
};
