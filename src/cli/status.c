#include "cli/commands.h"
#include "cli/show.h"

static ExitStatus run(Invocation *call, GError **error)
{
    g_autoptr(GPtrArray) campaigns = cli_parse(call, NULL, error) ? show_select_campaigns(call, error) : NULL;
    return campaigns && show_status(call, campaigns, error) ? EXIT_DONE : EXIT_FAILED;
}

const Command command_status = {
    .name = "status",
    .usage = "[CAMPAIGN]",
    .summary = N_("List campaigns, and how far along they are"),
    .max_arguments = 1,
    .prints_results = true,
    .run = run,
};
