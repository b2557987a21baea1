#include "runner/subreaper.h"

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
    const RunRequest *request;
    pid_t runner;
    int answered_fd; /* takes one byte once the reply is written */
} SubreaperStart;

static void drain_children(RunState *state)
{
    struct pollfd fds[] = {{.fd = process_signal_fd(), .events = POLLIN},
                           {.fd = state->out.read_fd, .events = POLLIN},
                           {.fd = state->err.read_fd, .events = POLLIN}};
    while (!process_take_signals() && tree_reap(TREE_WHOLE)) {
        poll(fds, sizeof fds / sizeof *fds, -1);
        capture_drain(&state->out);
        capture_drain(&state->err);
    }
}

static int be_subreaper(void *data)
{
    const SubreaperStart *start = data;
    prctl(PR_SET_NAME, "varscope-setup");
    process_adopt_orphans(start->runner);
    spawn_kill_commands_on_death();
    turn_leave(); /* its copy, which would outlast a pause */

    static RunState state; /* with rings of its own, and nothing to count */
    state.out = state.err = CAPTURE_INIT;
    input_restart_timeout();
    run_command(&state, start->request);
    input_pause_timeout();
    close(STDIN_FILENO);
    close(STDOUT_FILENO);
    if (!process_take_signals() && write(start->answered_fd, "", 1) == 1)
        drain_children(&state);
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
} Subreaper;

static Subreaper *subreapers;
static size_t subreaper_count;

/* Ends the subreaper of that number, and reaps those whose children have ended. */
static void end_subreaper(int64_t number)
{
    for (size_t i = subreaper_count; i-- > 0;) {
        const bool must_end = subreapers[i].number == number;
        if (must_end)
            kill(subreapers[i].pid, SIGTERM);
        if (waitpid(subreapers[i].pid, NULL, (must_end ? 0 : WNOHANG) | (int)__WCLONE) != 0)
            subreapers[i] = subreapers[--subreaper_count];
    }
}

bool subreaper_run(const RunRequest *request)
{
    static alignas(16) char stack[262144];
    end_subreaper(request->keep);
    program_forget_search();
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) {
        run_refuse(STEP_RESOURCES, errno);
        return true;
    }
    SubreaperStart start = {.request = request, .runner = getpid(), .answered_fd = ends[1]};
    const pid_t subreaper = clone(be_subreaper, stack + sizeof stack, 0, &start);
    if (subreaper < 0) {
        run_refuse(STEP_RESOURCES, errno);
    } else {
        subreapers = process_resize(subreapers, subreaper_count + 1, sizeof *subreapers);
        subreapers[subreaper_count++] = (Subreaper){request->keep, subreaper};
    }
    close(ends[1]);
    input_pause_timeout();
    const bool answered = subreaper < 0 || await_answer(ends[0]);
    input_restart_timeout();
    close(ends[0]);
    return answered;
}
