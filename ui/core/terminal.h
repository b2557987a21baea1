/* The terminal on standard input and output: the only part that calls curses. There is one at a time, and
 * only the thread that opened it may use it. It is restored on every way out, crashes included. */
#pragma once

#include "ui/core/theme.h"
#include "ui/widgets/widgets.h"

typedef struct Terminal Terminal;

Terminal *terminal_open(GError **error);

/* Returns the signal that asked the program to end, for the caller to raise when it is ready, or 0. */
int terminal_close(Terminal *terminal);

/* A blank surface of the terminal's present size. */
Surface *terminal_new_surface(const Terminal *terminal);

/* Sends what differs from the last surface, takes this one, and returns about how many bytes that took. */
size_t terminal_show(Terminal *terminal, Surface *surface);

/* Sleeps until there may be input, `wake_fd` is readable or the time is up. Returns false once the terminal
 * has gone, or after Ctrl-C or a signal to end. */
bool terminal_wait(Terminal *terminal, int wake_fd, gint64 timeout_us);

/* The next input, without waiting; false if there is none. A resize comes as INPUT_NONE. */
bool terminal_read(Terminal *terminal, Input *input);
