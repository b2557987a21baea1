#include "runner/serve.h"

#include "runner/host.h"
#include "runner/keeper.h"
#include "runner/process.h"
#include "runner/protocol.h"

#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    READ_BYTES = 16384,
    /* The next request usually follows a reply at once, and waking an idle CPU for it costs some 40 µs. */
    STAY_AWAKE_NS = 300000,
};

typedef struct {
    char *bytes;
    size_t length, capacity;
    size_t taken; /* by the line that was last returned */
} Input;

/* False if a signal says to stop. */
static bool await_input(void)
{
    struct pollfd fds[] = {{.fd = STDIN_FILENO, .events = POLLIN},
                           {.fd = process_signal_fd(), .events = POLLIN}};
    const int64_t sleep_ns = process_now_ns() + STAY_AWAKE_NS;
    while (!fds[0].revents) {
        if (poll(fds, sizeof fds / sizeof *fds, process_now_ns() < sleep_ns ? 0 : -1) == 0)
            sched_yield();
        if (fds[1].revents && process_take_signals())
            return false;
    }
    return true;
}

static bool read_more(Input *input)
{
    if (input->length > PROTOCOL_LINE_BYTES)
        return false;
    if (input->length + READ_BYTES > input->capacity) {
        input->capacity = 2 * input->length + READ_BYTES;
        input->bytes = process_resize(input->bytes, input->capacity, 1);
    }
    if (!await_input())
        return false;
    const ssize_t length = read(STDIN_FILENO, input->bytes + input->length, READ_BYTES);
    input->length += length > 0 ? (size_t)length : 0;
    return length > 0;
}

/* Valid until the next call; NULL when there will be no more. */
static char *next_line(Input *input)
{
    input->length -= input->taken;
    if (input->length > 0)
        memmove(input->bytes, input->bytes + input->taken, input->length);
    char *end;
    while (!(end = input->length > 0 ? memchr(input->bytes, '\n', input->length) : NULL))
        if (!read_more(input))
            return NULL;
    *end = '\0';
    input->taken = (size_t)(end - input->bytes) + 1;
    return input->bytes;
}

static void greet(void)
{
    fputs(PROTOCOL_GREETING, stdout);
    protocol_put_number(stdout, "protocol", PROTOCOL_VERSION);
    protocol_put_text(stdout, "cpu", host_cpu().text);
    putchar('\n');
    fflush(stdout);
}

static bool answer_events(Meter *meter, char *fields)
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
    if (!meter_choose(meter, codes, count, &cores))
        return false;

    fputs("events", stdout);
    protocol_put_number(stdout, "paranoid", host_paranoid());
    protocol_put_number(stdout, "turns", (int64_t)meter->turns);
    for (size_t i = 0; i < count; i++) {
        const MeterEvent *event = &meter->events[i];
        const int64_t numbers[] = {event->state, event->scope, meter_is_clock(event)};
        protocol_put_numbers(stdout, "event", numbers, sizeof numbers / sizeof *numbers);
    }
    putchar('\n');
    fflush(stdout);
    return true;
}

/* `aborted`: more input came with the request, and only `abort` may follow one. */
static bool answer_run(Bench *bench, char *fields, bool aborted)
{
    Request request;
    bool served = request_parse(&request, fields);
    if (served && aborted)
        run_skip();
    else if (served && request.keep_children)
        served = keeper_run(&request);
    else if (served)
        run_command(bench, &request);
    capture_close(&bench->out);
    capture_close(&bench->err);
    capture_open(&bench->err); /* for the next run, while the supervisor is busy with this one */
    request_clear(&request);
    return served;
}

bool serve(void)
{
    static Bench bench;
    bench.out = bench.err = CAPTURE_INIT;
    Input input = {0};
    bool served = true;
    greet();
    for (char *line; served && !ferror(stdout) && !process_must_end() && (line = next_line(&input));) {
        const char *verb = protocol_verb(&line);
        if (strcmp(verb, "run") == 0)
            served = answer_run(&bench, line, input.length > input.taken);
        else if (strcmp(verb, "events") == 0)
            served = answer_events(&bench.meter, line);
        else /* by now an abort has done its work, or came too late */
            served = strcmp(verb, "abort") == 0;
    }
    free(input.bytes);
    return served;
}
