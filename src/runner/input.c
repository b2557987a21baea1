#include "runner/input.h"

#include "runner/process.h"
#include "runner/protocol.h"

#include <poll.h>
#include <sched.h>
#include <string.h>
#include <unistd.h>

enum {
    READ_BYTES = 16384,
    /* The next request usually follows a reply at once, and waking an idle CPU for it costs some 40 µs. */
    STAY_AWAKE_NS = 300000,
    ALIVE_INTERVAL_NS = 200 * NS_PER_MS, /* while a file arrives, among whose bytes there can be no ping */
};

static struct {
    char *bytes;
    size_t length, capacity;
    size_t taken; /* by what was last returned */
} input;

static unsigned patience_s;

void input_pause_timeout(void)
{
    if (patience_s)
        alarm(0);
}

void input_restart_timeout(void)
{
    if (patience_s)
        alarm(patience_s);
}

void input_set_patience(unsigned seconds)
{
    patience_s = seconds;
    input_restart_timeout();
}

static void say_alive(void)
{
    puts(PROTOCOL_ALIVE);
    fflush(stdout);
}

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

static bool read_more(void)
{
    if (input.length > PROTOCOL_LINE_BYTES)
        return false;
    if (input.length + READ_BYTES > input.capacity) {
        input.capacity = 2 * input.length + READ_BYTES;
        input.bytes = process_resize(input.bytes, input.capacity, 1);
    }
    if (!await_input())
        return false;
    const ssize_t length = read(STDIN_FILENO, input.bytes + input.length, READ_BYTES);
    input.length += length > 0 ? (size_t)length : 0;
    input_restart_timeout();
    return length > 0;
}

static void drop_taken(void)
{
    input.length -= input.taken;
    if (input.length > 0)
        memmove(input.bytes, input.bytes + input.taken, input.length);
    input.taken = 0;
}

char *input_line(void)
{
    for (;;) {
        drop_taken();
        char *end;
        while (!(end = input.length > 0 ? memchr(input.bytes, '\n', input.length) : NULL))
            if (!read_more())
                return NULL;
        *end = '\0';
        input.taken = (size_t)(end - input.bytes) + 1;
        if (*input.bytes == *PROTOCOL_PING)
            say_alive();
        else if (*input.bytes && *input.bytes != *PROTOCOL_ABORT) /* which has done its work, or is late */
            return input.bytes;
    }
}

const char *input_bytes(size_t wanted, size_t *length)
{
    static int64_t said_ns;
    drop_taken();
    if (input.length == 0 && !read_more())
        return NULL;
    if (process_now_ns() - said_ns > ALIVE_INTERVAL_NS) {
        say_alive();
        said_ns = process_now_ns();
    }
    *length = input.taken = wanted < input.length ? wanted : input.length;
    return input.bytes;
}

bool input_holds_abort(void)
{
    return memchr(input.bytes + input.taken, *PROTOCOL_ABORT, input.length - input.taken) != NULL;
}

bool input_aborts_run(void)
{
    char marks[64];
    const ssize_t length = read(STDIN_FILENO, marks, sizeof marks);
    if (length <= 0 || memchr(marks, *PROTOCOL_ABORT, (size_t)length))
        return true;
    input_restart_timeout();
    say_alive();
    return false;
}
