#include "cli/commands.h"
#include "cli/watch.h"

static ExitStatus run(Invocation *call, GError **error)
{
    if (!cli_parse(call, NULL, error))
        return EXIT_USAGE;
    if (!watch_has_terminal()) {
        error_set(error, ERROR_INPUT,
                  _("the dashboard needs a terminal (over SSH, use ssh -t); \"varscope report\" prints "
                    "results as text, "
                    "and \"varscope --help\" lists the other commands"));
        return EXIT_USAGE;
    }
    return watch_in_dashboard(call, 0, error);
}

const Command command_dashboard = {.name = "", .usage = "", .run = run};
