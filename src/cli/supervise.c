#include "cli/commands.h"
#include "measure/supervisor.h"

static ExitStatus run(Invocation *call, GError **error)
{
    Store *store = cli_parse(call, NULL, error) ? cli_store(call, error) : NULL;
    return store && supervisor_run(store, g_ascii_strtoll(call->arguments[0], NULL, 10), error) ? EXIT_DONE
                                                                                                : EXIT_FAILED;
}

/* Not for users: varscope starts itself this way. */
const Command command_supervise = {
    .name = SUPERVISOR_COMMAND, .usage = "ID", .min_arguments = 1, .max_arguments = 1, .run = run};
