#include "cli/commands.h"

static ExitStatus run(Invocation *call, GError **error)
{
    if (cli_parse(call, NULL, error))
        error_set(error, ERROR_INPUT, _("no command was given; \"varscope --help\" lists them"));
    return EXIT_USAGE;
}

const Command command_dashboard = {.name = "", .usage = "", .run = run};
