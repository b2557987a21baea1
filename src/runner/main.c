/* varscope-runner starts as two processes, each of which clears up if the other is killed:
 *
 *     guard ── runner ─┬─ the command
 *                      └─ keepers ── what `setup` lines left running
 *
 * Both hold stdout, so the supervisor reads the end of file only after everything below them is gone. */
#include "runner/process.h"
#include "runner/protocol.h"
#include "runner/serve.h"
#include "runner/spawn.h"
#include "runner/tree.h"
#include "runner/visit.h"

#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#define GUARD_NAME "varscope-guard"

static int be_runner(pid_t guard)
{
    setpgid(0, 0); /* so that no signal to a group takes both */
    process_adopt_orphans(guard);
    spawn_kill_commands_on_death();
    const bool served = serve();
    tree_end(TREE_WHOLE, 0);
    visit_end();
    return served ? EXIT_SUCCESS : EXIT_FAILURE;
}

/* Under a name of its own, the guard outlives a `pkill -9 varscope-runner`. */
static void rename_guard(char *program)
{
    prctl(PR_SET_NAME, GUARD_NAME);
    const size_t room = strlen(program);
    memset(program, 0, room);
    snprintf(program, room + 1, "%s", GUARD_NAME);
}

static int be_guard(pid_t runner)
{
    int status = -1;
    while (waitpid(runner, &status, WNOHANG) == 0 && !process_await_signal(-1))
        continue;
    tree_end(TREE_WHOLE, 0);
    visit_end();
    return status == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

int main(int argc, char **argv)
{
    if (argc != 1) {
        printf("%s %s, protocol %d. varscope starts this program itself; it takes no arguments.\n",
               PROTOCOL_GREETING, PACKAGE_VERSION, PROTOCOL_VERSION);
        return argc == 2 && strcmp(argv[1], "--version") == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
    }
    if (!process_reset() || !visit_prepare())
        return EXIT_FAILURE;
    setsid(); /* out of reach of the supervisor's terminal, and of signals to its group */
    prctl(PR_SET_CHILD_SUBREAPER, 1);

    const pid_t guard = getpid();
    const pid_t runner = fork();
    if (runner < 0)
        return EXIT_FAILURE;
    if (runner == 0)
        return be_runner(guard);
    rename_guard(argv[0]);
    return be_guard(runner);
}
