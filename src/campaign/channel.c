#include "campaign/channel.h"

#include "base/error.h"
#include "runner/protocol.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { READ_BYTES = 65536 };

/* Longer than a runner takes to kill a tree that ignores TERM. */
#define CLOSE_PATIENCE_US (3 * G_TIME_SPAN_SECOND)

struct Channel {
    GPid pid;
    int fd;
    GString *input;
    size_t taken; /* by the line that was last returned */
};

Channel *channel_open(const char *const *argv, GError **error)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
        error_set(error, ERROR_FAILED, _("cannot start the runner: %s"), g_strerror(errno));
        return NULL;
    }
    GPid pid;
    g_autoptr(GError) cause = NULL;
    const GSpawnFlags flags = G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_SEARCH_PATH | G_SPAWN_STDERR_TO_DEV_NULL;
    const bool started =
        g_spawn_async_with_pipes_and_fds(NULL, argv, NULL, flags, NULL, NULL, ends[1], ends[1], -1, NULL,
                                         NULL, 0, &pid, NULL, NULL, NULL, &cause);
    close(ends[1]);
    if (!started) {
        close(ends[0]);
        error_set(error, ERROR_FAILED, _("cannot start the runner: %s; is varscope fully installed?"),
                  cause->message);
        return NULL;
    }
    Channel *channel = g_new(Channel, 1);
    *channel = (Channel){.pid = pid, .fd = ends[0], .input = g_string_new(NULL)};
    return channel;
}

/* False once the deadline has passed with nothing to read. */
static bool await_input(const Channel *channel, gint64 deadline_us)
{
    for (;;) {
        const gint64 left_ms = (deadline_us - g_get_monotonic_time()) / G_TIME_SPAN_MILLISECOND;
        struct pollfd input = {.fd = channel->fd, .events = POLLIN};
        if (poll(&input, 1, deadline_us == CHANNEL_NO_DEADLINE ? -1 : (int)CLAMP(left_ms, 0, G_MAXINT)) > 0)
            return true;
        if (left_ms <= 0)
            return false;
    }
}

/* Drops the input. Returns whether it ended in time. */
static bool await_end(const Channel *channel)
{
    const gint64 deadline_us = g_get_monotonic_time() + CLOSE_PATIENCE_US;
    char dropped[READ_BYTES];
    while (g_get_monotonic_time() < deadline_us && await_input(channel, deadline_us))
        if (recv(channel->fd, dropped, sizeof dropped, MSG_DONTWAIT) <= 0)
            return true;
    return false;
}

void channel_close(Channel *channel, bool trusted)
{
    shutdown(channel->fd, SHUT_WR);
    if (!trusted || !await_end(channel)) {
        kill(channel->pid, SIGTERM);
        await_end(channel);
    }
    kill(channel->pid, SIGKILL); /* it has closed its output, so it is already leaving, or else it is stuck */
    while (waitpid(channel->pid, NULL, 0) < 0 && errno == EINTR)
        continue;
    close(channel->fd);
    g_string_free(channel->input, true);
    g_free(channel);
}

int channel_fd(const Channel *channel)
{
    return channel->fd;
}

static bool report_death(GError **error)
{
    return error_set(error, ERROR_FAILED, _("the runner ended unexpectedly; it may have been killed"));
}

bool channel_write(Channel *channel, const char *bytes, size_t length, GError **error)
{
    for (size_t done = 0; done < length;) {
        const ssize_t sent = send(channel->fd, bytes + done, length - done, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR)
            return report_death(error);
        done += sent > 0 ? (size_t)sent : 0;
    }
    return true;
}

bool channel_read(Channel *channel, gint64 deadline_us, char **line, GError **error)
{
    GString *input = channel->input;
    g_string_erase(input, 0, (gssize)channel->taken);
    channel->taken = 0;
    *line = NULL;

    char *end = memchr(input->str, '\n', input->len);
    while (!end) {
        if (input->len > PROTOCOL_LINE_BYTES)
            return error_set(error, ERROR_FAILED, _("the runner sent a line that is too long"));
        if (!await_input(channel, deadline_us))
            return true;
        char chunk[READ_BYTES];
        const ssize_t length = recv(channel->fd, chunk, sizeof chunk, MSG_DONTWAIT);
        if (length <= 0)
            return report_death(error);
        g_string_append_len(input, chunk, length);
        end = memchr(input->str + input->len - length, '\n', (size_t)length);
    }
    *end = '\0';
    channel->taken = (size_t)(end - input->str) + 1;
    *line = input->str;
    return true;
}
