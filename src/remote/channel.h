/* Lines to and from a child program's stdin and stdout. Its death is an error, never a SIGPIPE. Only
 * channel_wait and channel_close wait. */
#pragma once

#include <glib.h>
#include <poll.h>
#include <stdbool.h>
#include <stdio.h>

typedef struct Channel Channel;

enum { CHANNEL_WATCHES = 2 };

/* The program gets a session of its own, so it can ask nothing of a terminal. */
Channel *channel_open(const char *const *argv, GError **error);

/* What to poll before channel_pump or channel_has_ended. The first is for reading. */
void channel_watch(const Channel *channel, struct pollfd watches[CHANNEL_WATCHES]);

/* These queue their bytes, and send what they can at once. Nothing may follow a file until it is sent. */
void channel_write(Channel *channel, const char *text);
void channel_write_file(Channel *channel, int taken_fd, size_t size);
bool channel_is_sending(const Channel *channel);

/* A line of the protocol that is being written. */
typedef struct {
    FILE *stream;
    char *bytes;
    size_t length;
} Message;

FILE *message_begin(Message *message, const char *verb);

/* Ends the line, sends it and frees it. Fails if it is too long. */
bool message_send(Message *message, Channel *channel, GError **error);

/* Sends and receives what it can. Take every line before calling it again. */
bool channel_pump(Channel *channel, GError **error);

/* Whether its output has ended. */
bool channel_is_cut(const Channel *channel);

/* The next whole line without its end, or NULL. The caller may change it, and use it until channel_pump. */
char *channel_line(Channel *channel);

/* Returns when there is something to pump, or after a tenth of a second. */
void channel_wait(const Channel *channel);

/* The end of what it wrote to stderr, as valid UTF-8. Call it now and then, lest that pipe fill. */
char *channel_complaints(Channel *channel);

/* Ends its input. If it lingers, or is not `trusted` to go, channel_has_ended sends it signals. */
void channel_hang_up(Channel *channel, bool trusted);
bool channel_has_ended(Channel *channel);

/* After channel_hang_up: waits until it has gone. */
void channel_close(Channel *channel);
