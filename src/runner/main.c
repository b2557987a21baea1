/* varscope-runner starts as two processes, each of which clears up if the other is killed:
 *
 *     guard ── runner ─┬─ the command
 *                      └─ subreapers ── what `setup` lines left running
 *
 * Both hold stdout, so the supervisor reads the end of file only after everything below them is gone. */
#include "runner/allowance.h"
#include "runner/host.h"
#include "runner/input.h"
#include "runner/lockstep.h"
#include "runner/probe.h"
#include "runner/process.h"
#include "runner/protocol.h"
#include "runner/spawn.h"
#include "runner/subreaper.h"
#include "runner/tree.h"
#include "runner/turn.h"
#include "runner/workspace.h"

#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#define GUARD_NAME "varscope-guard"

static void greet(void)
{
    fputs(PROTOCOL_GREETING, stdout);
    protocol_put_number(stdout, "protocol", PROTOCOL_VERSION);
    protocol_put_text(stdout, "cpu", host_cpu().text);
    const Allowance allowance = allowance_read("");
    protocol_put_number(stdout, "cpus", allowance.cpus);
    protocol_put_number(stdout, "quota_millis", allowance.quota_millis);
    putchar('\n');
    fflush(stdout);
}

static bool answer_events(EventSet *events, char *fields)
{
    const char *codes[EVENTS_MAX];
    size_t count = 0;
    for (Field field; protocol_next(&fields, &field);) {
        if (!field_is(&field, "code"))
            continue;
        if (count == EVENTS_MAX)
            return false;
        codes[count++] = field.value;
    }
    const CoreTypes cores = host_core_types(HOST_PMU_FOLDER);
    if (!event_set_choose(events, codes, count, &cores))
        return false;

    fputs("events", stdout);
    protocol_put_number(stdout, "paranoid", host_paranoid());
    protocol_put_number(stdout, "permit", event_set_permit());
    protocol_put_number(stdout, "turns", (int64_t)events->turns);
    for (size_t i = 0; i < count; i++) {
        const PerfEvent *event = &events->events[i];
        const int64_t numbers[] = {event->state, event->scope, event_is_clock(event)};
        protocol_put_numbers(stdout, "event", numbers, sizeof numbers / sizeof *numbers);
    }
    putchar('\n');
    fflush(stdout);
    return true;
}

static bool answer_run(RunState *state, char *fields)
{
    RunRequest request;
    bool served = request_parse(&request, fields);
    if (served && input_holds_abort())
        run_skip();
    else if (served && request.keep)
        served = subreaper_run(&request);
    else if (served)
        run_command(state, &request);
    capture_close(&state->out);
    capture_close(&state->err);
    capture_open(&state->err); /* for the next run, while the supervisor is busy with this one */
    request_clear(&request);
    return served;
}

/* Greets, then answers requests until the input ends or a signal says to stop. False after a bad request. */
static bool serve(void)
{
    static RunState state;
    state.out = state.err = CAPTURE_INIT;
    bool served = true;
    greet();
    for (char *line; served && !ferror(stdout) && !process_must_end() && (line = input_line());) {
        const char *verb = protocol_verb(&line);
        if (strcmp(verb, "run") == 0)
            served = answer_run(&state, line);
        else if (strcmp(verb, "lockstep") == 0)
            served = lockstep_answer(line);
        else if (strcmp(verb, "events") == 0)
            served = answer_events(&state.events, line);
        else if (strcmp(verb, "turn") == 0)
            served = turn_answer(line);
        else if (strcmp(verb, "leave") == 0)
            turn_leave();
        else if (strcmp(verb, "enter") == 0)
            served = workspace_answer_enter(line);
        else if (strcmp(verb, "look") == 0)
            served = workspace_answer_look(line);
        else
            served = strcmp(verb, "put") == 0 && workspace_answer_put(line);
    }
    return served;
}

static int be_runner(pid_t guard)
{
    setpgid(0, 0); /* so that no signal to a group takes both */
    process_adopt_orphans(guard);
    spawn_kill_commands_on_death();
    const bool served = serve();
    tree_end(TREE_WHOLE, 0);
    workspace_remove();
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
    while (waitpid(runner, &status, WNOHANG) == 0 && !process_must_end()) {
        probe_serve();
        process_await_signal(-1);
    }
    tree_end(TREE_WHOLE, 0);
    workspace_remove();
    return status == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

int main(int argc, char **argv)
{
    if (argc != 1) {
        printf("%s %s, protocol %d. varscope starts this program itself; it takes no arguments.\n",
               PROTOCOL_GREETING, PACKAGE_VERSION, PROTOCOL_VERSION);
        return argc == 2 && strcmp(argv[1], "--version") == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
    }
    if (!process_reset() || !workspace_prepare())
        return EXIT_FAILURE;
    setsid(); /* out of reach of the supervisor's terminal, and of signals to its group */
    prctl(PR_SET_CHILD_SUBREAPER, 1);

    probe_open();
    const pid_t guard = getpid();
    const pid_t runner = fork();
    if (runner < 0)
        return EXIT_FAILURE;
    if (runner == 0)
        return be_runner(guard);
    rename_guard(argv[0]);
    return be_guard(runner);
}
