/* The commands around a campaign's supervisor: status, a request each for pause, resume and stop, and itself.
 */
#include "base/go_name.h"
#include "cli/commands.h"
#include "cli/show.h"
#include "cli/watch.h"
#include "measure/control.h"
#include "measure/supervisor.h"
#include "results/selection.h"

static bool send(Invocation *call, const Campaign *campaign, const Request *request, GError **error)
{
    return control_request(call->store, campaign->id, request, error) &&
           control_await(call->store, campaign->id, request->kind, error);
}

static ExitStatus steer(Invocation *call, RequestKind kind, GError **error)
{
    g_autoptr(Campaign) campaign =
        cli_parse(call, NULL, error) ? show_select_steered(call, kind, error) : NULL;
    if (!campaign || !send(call, campaign, &(Request){.kind = kind}, error))
        return EXIT_FAILED;
    return show_campaign(call, campaign->id, error);
}

static ExitStatus run_pause(Invocation *call, GError **error)
{
    return steer(call, REQUEST_PAUSE, error);
}

static ExitStatus run_stop(Invocation *call, GError **error)
{
    return steer(call, REQUEST_STOP, error);
}

static bool find_benchmark(Store *store, const Campaign *campaign, const char *name, StoreId *id,
                           GError **error)
{
    g_autoptr(GPtrArray) benchmarks = store_series(store, campaign->id, error);
    g_autoptr(GPtrArray) meant = g_ptr_array_new();
    for (guint i = 0; benchmarks && i < benchmarks->len; i++)
        if (go_name_matches(((const Series *)benchmarks->pdata[i])->name, name, true))
            g_ptr_array_add(meant, ((const Series *)benchmarks->pdata[i])->name);
    name = selection_whole_name(meant, name, error);
    if (!name)
        return false;
    for (guint i = 0; benchmarks && i < benchmarks->len; i++) {
        const Series *benchmark = benchmarks->pdata[i];
        if (g_str_equal(benchmark->name, name)) {
            *id = benchmark->id;
            return true;
        }
    }
    return benchmarks &&
           error_set(error, ERROR_INPUT, _("\"%s\" has no benchmark named \"%s\""), campaign->name, name);
}

static bool read_request(const char *more, const char *benchmark, Request *request, GError **error)
{
    guint64 count = 0;
    if (more && !g_ascii_string_to_unsigned(more, 10, 1, CONTROL_MOST_MORE_RUNS, &count, NULL))
        return error_set(error, ERROR_INPUT, _("--more takes a number of runs from 1 to %d, not \"%s\""),
                         CONTROL_MOST_MORE_RUNS, more);
    *request = (Request){.kind = more ? REQUEST_MORE_RUNS : REQUEST_RESUME, .count = count};
    return more || !benchmark || error_set(error, ERROR_INPUT, _("--benchmark goes with --more"));
}

static ExitStatus run_resume(Invocation *call, GError **error)
{
    g_autofree char *more = NULL, *benchmark = NULL;
    gboolean batch = FALSE, lockstep = FALSE;
    const GOptionEntry entries[] = {
        {"batch", 0, 0, G_OPTION_ARG_NONE, &batch, N_("Wait for the end, and print the report"), NULL},
        {"more", 0, 0, G_OPTION_ARG_FILENAME, &more, N_("Take N more runs, even of a finished campaign"),
         "N"},
        {"benchmark", 0, 0, G_OPTION_ARG_FILENAME, &benchmark, N_("With --more: only of this benchmark"),
         N_("NAME")},
        {"lockstep", 0, 0, G_OPTION_ARG_NONE, &lockstep, N_("Decide its undecided comparisons in lockstep"),
         NULL},
        {0}};
    Request request = {0};
    if (!cli_parse(call, entries, error) || !read_request(more, benchmark, &request, error))
        return EXIT_USAGE;
    if (lockstep && more)
        return cli_refuse(error, _("--lockstep runs until decided; leave out --more"));
    if (lockstep)
        request.kind = REQUEST_LOCKSTEP;
    g_autoptr(Campaign) campaign = show_select_steered(call, request.kind, error);
    if (!campaign ||
        (benchmark && !find_benchmark(call->store, campaign, benchmark, &request.benchmark, error)))
        return EXIT_FAILED;
    if (!send(call, campaign, &request, error))
        return EXIT_FAILED;
    return batch ? watch_in_batch(call, campaign->id, (Gates){0}, error)
                 : show_campaign(call, campaign->id, error);
}

static ExitStatus run_status(Invocation *call, GError **error)
{
    g_autoptr(GPtrArray) campaigns = cli_parse(call, NULL, error) ? show_select_campaigns(call, error) : NULL;
    return campaigns && show_status(call, campaigns, error) ? EXIT_DONE : EXIT_FAILED;
}

static ExitStatus run_supervise(Invocation *call, GError **error)
{
    if (!cli_parse(call, NULL, error) || !cli_store(call, error))
        return EXIT_FAILED;
    const StoreId campaign = g_ascii_strtoll(call->arguments[0], NULL, 10);
    const SupervisorStart start = (SupervisorStart)g_ascii_strtoull(call->arguments[1], NULL, 10);
    return supervisor_run(call->store, campaign, start, error) ? EXIT_DONE : EXIT_FAILED;
}

/* Not for users: varscope starts itself this way. */
const Command command_supervise = {.name = SUPERVISOR_COMMAND,
                                   .usage = "ID START",
                                   .min_arguments = 2,
                                   .max_arguments = 2,
                                   .run = run_supervise};

const Command command_status = {
    .name = "status",
    .usage = "[CAMPAIGN]",
    .summary = N_("List campaigns, and how far along they are"),
    .max_arguments = 1,
    .prints_results = true,
    .run = run_status,
};

const Command command_pause = {
    .name = "pause",
    .usage = "[CAMPAIGN]",
    .summary = N_("Pause a campaign, and free the machine for others"),
    .max_arguments = 1,
    .prints_results = true,
    .run = run_pause,
};

const Command command_resume = {
    .name = "resume",
    .usage = "[CAMPAIGN]",
    .summary = N_("Continue a campaign after a pause, a stop, a crash or a reboot"),
    .max_arguments = 1,
    .prints_results = true,
    .run = run_resume,
};

const Command command_stop = {
    .name = "stop",
    .usage = "[CAMPAIGN]",
    .summary = N_("End a campaign, keeping its runs"),
    .max_arguments = 1,
    .prints_results = true,
    .run = run_stop,
};
