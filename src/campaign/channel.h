/* Lines to and from a child program's stdin and stdout. Its death is an error, never a SIGPIPE. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct Channel Channel;

#define CHANNEL_NO_DEADLINE G_MAXINT64

Channel *channel_open(const char *const *argv, GError **error);

/* Ends its input, and waits until it has gone. One that lingers, or is not `trusted` to go, gets signals. */
void channel_close(Channel *channel, bool trusted);

int channel_fd(const Channel *channel);
bool channel_write(Channel *channel, const char *bytes, size_t length, GError **error);

/* Sets `line` to the next line without its end, which the caller may change and use until the next call; or
 * to NULL if none is whole by `deadline_us`, on g_get_monotonic_time's clock. */
bool channel_read(Channel *channel, gint64 deadline_us, char **line, GError **error);
