#include "cli/commands.h"
#include "measure/supervisor.h"

static ExitStatus run(Invocation *call, GError **error)
{
    Store *store = cli_parse(call, NULL, error) ? cli_store(call, error) : NULL;
    if (!store)
        return EXIT_FAILED;
    const StoreId campaign = g_ascii_strtoll(call->arguments[0], NULL, 10);
    const SupervisorStart start = (SupervisorStart)g_ascii_strtoull(call->arguments[1], NULL, 10);
    return supervisor_run(store, campaign, start, error) ? EXIT_DONE : EXIT_FAILED;
}

/* Not for users: varscope starts itself this way. */
const Command command_supervise = {
    .name = SUPERVISOR_COMMAND, .usage = "ID START", .min_arguments = 2, .max_arguments = 2, .run = run};
