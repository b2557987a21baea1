#include "runner/keeper.h"

#include "runner/input.h"
#include "runner/process.h"
#include "runner/program.h"
#include "runner/spawn.h"
#include "runner/tree.h"
#include "runner/turn.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdalign.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct {
    const Request *request;
    pid_t runner;
    int answered_fd; /* takes one byte once the reply is written */
} Errand;

static void tend_children(Bench *bench)
{
    struct pollfd fds[] = {{.fd = process_signal_fd(), .events = POLLIN},
                           {.fd = bench->out.read_fd, .events = POLLIN},
                           {.fd = bench->err.read_fd, .events = POLLIN}};
    while (!process_take_signals() && tree_reap(TREE_WHOLE)) {
        poll(fds, sizeof fds / sizeof *fds, -1);
        capture_drain(&bench->out);
        capture_drain(&bench->err);
    }
}

static int keep(void *data)
{
    const Errand *errand = data;
    prctl(PR_SET_NAME, "varscope-setup");
    process_adopt_orphans(errand->runner);
    spawn_kill_commands_on_death();
    turn_leave(); /* its copy, which would outlast a pause */

    static Bench bench; /* with rings of its own, and nothing to count */
    bench.out = bench.err = CAPTURE_INIT;
    input_look_back();
    run_command(&bench, errand->request);
    input_look_away();
    close(STDIN_FILENO);
    close(STDOUT_FILENO);
    if (!process_take_signals() && write(errand->answered_fd, "", 1) == 1)
        tend_children(&bench);
    tree_end(TREE_WHOLE, 0);
    _exit(EXIT_SUCCESS);
}

static bool await_answer(int answered_fd)
{
    struct pollfd fds[] = {{.fd = answered_fd, .events = POLLIN},
                           {.fd = process_signal_fd(), .events = POLLIN}};
    while (!fds[0].revents) {
        if (process_take_signals())
            return false;
        poll(fds, sizeof fds / sizeof *fds, -1);
    }
    char byte;
    return read(answered_fd, &byte, 1) == 1;
}

/* Those that have not been reaped. */
typedef struct {
    int64_t number;
    pid_t pid;
} Keeper;

static Keeper *keepers;
static size_t keeper_count;

/* Ends the keeper of that number, and reaps those whose children have ended. */
static void end_keeper(int64_t number)
{
    for (size_t i = keeper_count; i-- > 0;) {
        const bool must_end = keepers[i].number == number;
        if (must_end)
            kill(keepers[i].pid, SIGTERM);
        if (waitpid(keepers[i].pid, NULL, (must_end ? 0 : WNOHANG) | (int)__WCLONE) != 0)
            keepers[i] = keepers[--keeper_count];
    }
}

bool keeper_run(const Request *request)
{
    static alignas(16) char stack[262144];
    end_keeper(request->keeper);
    program_forget_search();
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) {
        run_refuse(STEP_RESOURCES, errno);
        return true;
    }
    Errand errand = {.request = request, .runner = getpid(), .answered_fd = ends[1]};
    const pid_t keeper = clone(keep, stack + sizeof stack, 0, &errand);
    if (keeper < 0) {
        run_refuse(STEP_RESOURCES, errno);
    } else {
        keepers = process_resize(keepers, keeper_count + 1, sizeof *keepers);
        keepers[keeper_count++] = (Keeper){request->keeper, keeper};
    }
    close(ends[1]);
    input_look_away();
    const bool answered = keeper < 0 || await_answer(ends[0]);
    input_look_back();
    close(ends[0]);
    return answered;
}
