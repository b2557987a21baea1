/* varscope with no command: the dashboard, on the store, on files, or on what is piped in. */
#include "base/pool.h"
#include "base/yaml.h"
#include "cli/commands.h"
#include "cli/import_flags.h"
#include "cli/show.h"
#include "cli/watch.h"
#include "formats/live_import.h"
#include "measure/control.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

static bool input_is_piped(void)
{
    struct stat status;
    return fstat(STDIN_FILENO, &status) == 0 && !S_ISCHR(status.st_mode);
}

/* Returns a descriptor for what standard input was, which is now the terminal if there is one. */
static int take_keyboard(void)
{
    const int piped = fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    const int terminal = isatty(STDOUT_FILENO) ? open("/dev/tty", O_RDWR | O_CLOEXEC) : -1;
    if (terminal >= 0) {
        dup2(terminal, STDIN_FILENO);
        close(terminal);
    }
    return piped;
}

static bool wants_dashboard(const Invocation *call)
{
    return !call->json && watch_has_terminal();
}

static ExitStatus print_report(Invocation *call, const StoreId *ids, size_t count, GError **error)
{
    Store *store = cli_store(call, error);
    g_autoptr(GPtrArray) campaigns = store ? store_campaigns_of(store, ids, count, error) : NULL;
    const ReportLayout layout = count == 1 ? REPORT_USUAL : REPORT_BRIEF;
    if (!campaigns || !show_report(call, campaigns, NULL, layout, error))
        return EXIT_FAILED;
    for (guint i = 0; i < campaigns->len; i++)
        if (!control_check_ending(store, campaigns->pdata[i], error))
            return EXIT_FAILED;
    return EXIT_DONE;
}

static ExitStatus open_files(Invocation *call, const ImportOptions *options, GError **error)
{
    for (char **path = call->arguments; *path; path++) {
        if (yaml_has_extension(*path) || g_str_has_suffix(*path, "/...")) {
            g_autofree char *line = cli_command_line(call, "run", *path);
            error_set(error, ERROR_INPUT, _("%s holds no results; to measure it, use: %s"), *path, line);
            return EXIT_USAGE;
        }
    }
    g_autoptr(GPtrArray) results = import_arguments(call, options, error);
    if (!results)
        return EXIT_FAILED;
    g_autoptr(GArray) ids = g_array_new(FALSE, FALSE, sizeof(StoreId));
    for (guint i = 0; i < results->len; i++) {
        const GArray *campaigns = ((const ImportResult *)results->pdata[i])->campaigns;
        g_array_append_vals(ids, campaigns->data, campaigns->len);
    }
    if (!isatty(STDIN_FILENO))
        close(take_keyboard());
    /* With the last file on show, screen 3 compares it with the one before. */
    const GArray *last = ((const ImportResult *)results->pdata[results->len - 1])->campaigns;
    const StoreId before = ids->len > last->len ? g_array_index(ids, StoreId, ids->len - last->len - 1) : 0;
    return wants_dashboard(call) ? watch_in_dashboard(call, g_array_index(last, StoreId, 0), before, error)
                                 : print_report(call, (const void *)ids->data, ids->len, error);
}

typedef struct {
    LiveImport *import;
    GError *error;
} Streaming;

static void stream_in(void *data, Progress *progress)
{
    Streaming *streaming = data;
    live_import_finish(streaming->import, progress, &streaming->error);
}

static ExitStatus open_stream(Invocation *call, const ImportOptions *options, GError **error)
{
    cli_show_progress(_("Waiting for results on standard input…"));
    g_autoptr(LiveImport) import = live_import_start(call->store_path, take_keyboard(), options, error);
    cli_show_progress(NULL);
    if (!import)
        return EXIT_FAILED;
    const StoreId campaign = live_import_campaign(import);
    if (!wants_dashboard(call))
        return live_import_finish(import, NULL, error) ? print_report(call, &campaign, 1, error)
                                                       : EXIT_FAILED;

    Streaming streaming = {import, NULL};
    g_autoptr(Pool) pool = pool_new(1);
    static const JobType reading = {.run = stream_in};
    pool_submit(pool, JOB_NORMAL, &reading, &streaming);
    const ExitStatus status = watch_in_dashboard(call, campaign, 0, error);
    /* Leaving now would break the pipe, and end the benchmarks that write to it. */
    struct pollfd ended = {.fd = pool_wake_fd(pool), .events = POLLIN};
    if (status == EXIT_DONE && poll(&ended, 1, 0) == 0) {
        cli_warn(_("still reading results from standard input; Ctrl-C ends that, and keeps the runs so far"));
        TEMP_FAILURE_RETRY(poll(&ended, 1, -1));
    }
    g_clear_pointer(&pool, pool_free);
    if (!streaming.error)
        return status;
    g_propagate_error(status == EXIT_DONE ? error : NULL, streaming.error);
    return EXIT_FAILED;
}

static ExitStatus run(Invocation *call, GError **error)
{
    g_auto(ImportFlags) flags = {0};
    ImportOptions options;
    if (!import_flags_parse(call, &flags, &options, NULL, error))
        return EXIT_USAGE;
    if (call->argument_count == 1 ? g_str_equal(call->arguments[0], "-")
                                  : call->argument_count == 0 && input_is_piped())
        return open_stream(call, &options, error);
    if (call->argument_count > 0)
        return open_files(call, &options, error);
    if (wants_dashboard(call))
        return watch_in_dashboard(call, 0, 0, error);
    error_set(error, ERROR_INPUT,
              _("the dashboard needs a terminal (over SSH, use ssh -t); \"varscope report\" prints results "
                "as text, "
                "and \"varscope --help\" lists the other commands"));
    return EXIT_USAGE;
}

const Command command_dashboard = {.name = "",
                                   .usage = "[FILE...]",
                                   .max_arguments = CLI_ANY_NUMBER,
                                   .prints_results = true,
                                   .seeded = true,
                                   .run = run};
