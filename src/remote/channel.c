#include "remote/channel.h"

#include "base/error.h"
#include "runner/protocol.h"

#include <errno.h>
#include <glib-unix.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CHUNK_BYTES = 65536, COMPLAINT_BYTES = 2048, WAIT_MS = 100 };

/* Longer than a runner takes to kill a tree that ignores TERM. */
#define CLOSE_PATIENCE_US (3 * G_TIME_SPAN_SECOND)

struct Channel {
    GPid pid;
    /* Sockets, as a pipe would raise SIGPIPE; and two, as srun makes its output non-blocking. -1 once ended.
     */
    int to_fd, from_fd;
    int complaints_fd;
    GString *input, *output, *complaints;
    size_t taken, searched; /* of the input: by lines that were returned; in vain for a line's end */
    int file_fd;            /* what follows the output, or -1 */
    size_t file_bytes;      /* left of it */
    bool file_shrank;
    gint64 patience_ends_us; /* 0 until it is hung up */
    bool terminated;
};

static void close_fd(int *fd)
{
    if (*fd >= 0)
        close(*fd);
    *fd = -1;
}

/* Runs in the child, with its standard input and output. */
static void lead_session(void *data)
{
    const int *fds = data;
    setsid();
    dup2(fds[0], STDIN_FILENO);
    dup2(fds[1], STDOUT_FILENO);
}

static bool open_sockets(int ends[2], GError **error)
{
    return socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0 ||
           error_set(error, ERROR_FAILED, "%s", g_strerror(errno));
}

Channel *channel_open(const char *const *argv, GError **error)
{
    int to[2] = {-1, -1}, from[2] = {-1, -1}, complaints_fd;
    GPid pid;
    g_autoptr(GError) cause = NULL;
    const bool started = open_sockets(to, &cause) && open_sockets(from, &cause) &&
                         g_spawn_async_with_pipes(
                             NULL, (char **)argv, NULL, G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_SEARCH_PATH,
                             lead_session, (int[]){to[1], from[1]}, &pid, NULL, NULL, &complaints_fd, &cause);
    close_fd(&to[1]);
    close_fd(&from[1]);
    if (!started) {
        close_fd(&to[0]);
        close_fd(&from[0]);
        error_set(error, ERROR_FAILED, _("cannot start the runner: %s; is that program installed?"),
                  cause->message);
        return NULL;
    }
    g_unix_set_fd_nonblocking(complaints_fd, TRUE, NULL);
    Channel *channel = g_new(Channel, 1);
    *channel = (Channel){.pid = pid,
                         .to_fd = to[0],
                         .from_fd = from[0],
                         .complaints_fd = complaints_fd,
                         .input = g_string_new(NULL),
                         .output = g_string_new(NULL),
                         .complaints = g_string_new(NULL),
                         .file_fd = -1};
    return channel;
}

bool channel_is_sending(const Channel *channel)
{
    return channel->to_fd >= 0 && (channel->output->len > 0 || channel->file_fd >= 0);
}

void channel_watch(const Channel *channel, struct pollfd watches[CHANNEL_WATCHES])
{
    watches[0] = (struct pollfd){.fd = channel->from_fd >= 0 ? channel->from_fd : channel->complaints_fd,
                                 .events = POLLIN};
    watches[1] = (struct pollfd){.fd = channel_is_sending(channel) ? channel->to_fd : -1, .events = POLLOUT};
}

static void take_from_file(Channel *channel)
{
    char chunk[CHUNK_BYTES];
    const ssize_t length = read(channel->file_fd, chunk, MIN(sizeof chunk, channel->file_bytes));
    if (length > 0) {
        g_string_append_len(channel->output, chunk, length);
        channel->file_bytes -= (size_t)length;
    }
    channel->file_shrank = length <= 0 && channel->file_bytes > 0;
    if (length <= 0 || channel->file_bytes == 0)
        close_fd(&channel->file_fd);
}

/* One chunk at most, so that a fast copy does not keep the caller from other work. */
static void flush(Channel *channel)
{
    if (!channel_is_sending(channel))
        return;
    if (channel->output->len == 0)
        take_from_file(channel);
    const ssize_t sent =
        send(channel->to_fd, channel->output->str, channel->output->len, MSG_NOSIGNAL | MSG_DONTWAIT);
    if (sent >= 0)
        g_string_erase(channel->output, 0, sent);
    else if (errno != EAGAIN && errno != EINTR)
        close_fd(&channel->to_fd); /* the death is reported after its last words have been read */
}

void channel_write(Channel *channel, const char *text)
{
    g_string_append(channel->output, text);
    flush(channel);
}

void channel_write_file(Channel *channel, int taken_fd, size_t size)
{
    channel->file_fd = taken_fd;
    channel->file_bytes = size;
    flush(channel);
}

FILE *message_begin(Message *message, const char *verb)
{
    message->stream = open_memstream(&message->bytes, &message->length);
    if (!message->stream)
        g_error("out of memory");
    fputs(verb, message->stream);
    return message->stream;
}

bool message_send(Message *message, Channel *channel, GError **error)
{
    fputc('\n', message->stream);
    fclose(message->stream);
    const bool fits = message->length <= PROTOCOL_LINE_BYTES;
    if (fits)
        channel_write(channel, message->bytes);
    free(message->bytes);
    return fits || error_set(error, ERROR_INPUT, _("the command and its environment exceed %d MiB"),
                             PROTOCOL_LINE_BYTES >> 20);
}

/* Appends a chunk, if there is one. Closes the descriptor at its end. */
static void take_chunk(int *fd, GString *text, bool is_socket)
{
    if (*fd < 0)
        return;
    char chunk[CHUNK_BYTES];
    const ssize_t length =
        is_socket ? recv(*fd, chunk, sizeof chunk, MSG_DONTWAIT) : read(*fd, chunk, sizeof chunk);
    if (length > 0)
        g_string_append_len(text, chunk, length);
    else if (length == 0 || (errno != EAGAIN && errno != EINTR))
        close_fd(fd);
}

bool channel_pump(Channel *channel, GError **error)
{
    g_string_erase(channel->input, 0, (gssize)channel->taken);
    channel->taken = 0;
    if (channel->input->len > PROTOCOL_LINE_BYTES)
        return error_set(error, ERROR_FAILED, _("the runner sent a line that is too long"));
    flush(channel);
    if (channel->file_shrank)
        return error_set(error, ERROR_FAILED, _("a file shrank while it was being copied"));
    take_chunk(&channel->from_fd, channel->input, true);
    return channel->from_fd >= 0 ||
           error_set(error, ERROR_FAILED, _("the runner ended unexpectedly; it may have been killed"));
}

bool channel_is_cut(const Channel *channel)
{
    return channel->from_fd < 0;
}

char *channel_line(Channel *channel)
{
    char *line = channel->input->str + channel->taken;
    const size_t length = channel->input->len - channel->taken;
    char *end = memchr(line + channel->searched, '\n', length - channel->searched);
    channel->searched = end ? 0 : length;
    if (!end)
        return NULL;
    *end = '\0';
    channel->taken += (size_t)(end - line) + 1;
    return line;
}

void channel_wait(const Channel *channel)
{
    struct pollfd watches[CHANNEL_WATCHES];
    channel_watch(channel, watches);
    poll(watches, CHANNEL_WATCHES, WAIT_MS);
}

static void take_complaints(Channel *channel)
{
    GString *complaints = channel->complaints;
    take_chunk(&channel->complaints_fd, complaints, false);
    if (complaints->len > COMPLAINT_BYTES)
        g_string_erase(complaints, 0, (gssize)(complaints->len - COMPLAINT_BYTES));
}

char *channel_complaints(Channel *channel)
{
    take_complaints(channel);
    return g_utf8_make_valid(channel->complaints->str, (gssize)channel->complaints->len);
}

/* The group holds what ssh or srun started on this machine. */
static void terminate(Channel *channel)
{
    kill(-channel->pid, SIGTERM);
    kill(-channel->pid, SIGCONT);
    channel->terminated = true;
    channel->patience_ends_us = g_get_monotonic_time() + CLOSE_PATIENCE_US;
}

void channel_hang_up(Channel *channel, bool trusted)
{
    if (channel->patience_ends_us)
        return;
    close_fd(&channel->to_fd);
    close_fd(&channel->file_fd);
    channel->patience_ends_us = g_get_monotonic_time() + CLOSE_PATIENCE_US;
    if (!trusted)
        terminate(channel);
}

bool channel_has_ended(Channel *channel)
{
    g_string_truncate(channel->input, 0);
    channel->taken = channel->searched = 0;
    take_chunk(&channel->from_fd, channel->input, true);
    take_complaints(channel);
    if (channel->from_fd < 0 && channel->complaints_fd < 0)
        return true;
    if (g_get_monotonic_time() < channel->patience_ends_us)
        return false;
    if (channel->terminated)
        return true;
    terminate(channel);
    return false;
}

void channel_close(Channel *channel)
{
    while (!channel_has_ended(channel))
        channel_wait(channel);
    kill(-channel->pid,
         SIGKILL); /* it has closed its output, so it is already leaving, or else it is stuck */
    while (waitpid(channel->pid, NULL, 0) < 0 && errno == EINTR)
        continue;
    close_fd(&channel->from_fd);
    close_fd(&channel->complaints_fd);
    g_string_free(channel->input, true);
    g_string_free(channel->output, true);
    g_string_free(channel->complaints, true);
    g_free(channel);
}
