/* slow_link COLUMNS ROWS COMMAND...: runs the command on a terminal behind a simulated ssh link of 64 kbit/s
 * and 200 ms. Like ssh, it takes in whatever is written, however much is waiting. Its stdin is the keyboard
 * and its stdout the screen; at the end it prints to stderr the most bytes that ever waited. */
#include "base/memory.h"

#include <fcntl.h>
#include <glib.h>
#include <poll.h>
#include <pty.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { BYTES_PER_SECOND = 8000, DELAY_US = 200000, PACKET_BYTES = 256, TICK_MS = 5 };

typedef struct {
    gint64 due_us;
    size_t length;
    char bytes[PACKET_BYTES];
} Packet;

typedef struct {
    int from, to; /* `from` is -1 after its end */
    GQueue packets;
    gint64 free_us; /* when the last packet will have been sent */
    size_t waiting, most_waiting;
} Direction;

static void take(Direction *direction)
{
    Packet packet;
    const ssize_t length = read(direction->from, packet.bytes, PACKET_BYTES);
    if (length <= 0) {
        direction->from = -1;
        return;
    }
    direction->free_us =
        MAX(direction->free_us, g_get_monotonic_time()) + length * G_USEC_PER_SEC / BYTES_PER_SECOND;
    packet.due_us = direction->free_us + DELAY_US;
    packet.length = (size_t)length;
    g_queue_push_tail(&direction->packets, memory_copy(&packet, sizeof packet));
    direction->waiting += packet.length;
    direction->most_waiting = MAX(direction->most_waiting, direction->waiting);
}

static void deliver(Direction *direction)
{
    for (const Packet *packet;
         (packet = g_queue_peek_head(&direction->packets)) && packet->due_us <= g_get_monotonic_time();) {
        if (write(direction->to, packet->bytes, packet->length) < 0)
            direction->from = -1;
        direction->waiting -= packet->length;
        g_free(g_queue_pop_head(&direction->packets));
    }
}

int main(int argc, char **argv)
{
    if (argc < 4)
        return 2;
    int terminal;
    const struct winsize size = {.ws_col = (unsigned short)atoi(argv[1]),
                                 .ws_row = (unsigned short)atoi(argv[2])};
    if (forkpty(&terminal, NULL, NULL, &size) == 0) {
        g_setenv("SSH_CONNECTION", "127.0.0.1 1 127.0.0.1 22", TRUE);
        execvp(argv[3], argv + 3);
        _exit(127);
    }
    Direction keys = {STDIN_FILENO, terminal}, screen = {terminal, STDOUT_FILENO};
    while (screen.from >= 0 || screen.waiting > 0) {
        struct pollfd ends[] = {{keys.from, POLLIN}, {screen.from, POLLIN}};
        poll(ends, G_N_ELEMENTS(ends), TICK_MS);
        if (ends[0].revents)
            take(&keys);
        if (ends[1].revents)
            take(&screen);
        deliver(&keys);
        deliver(&screen);
    }
    g_queue_clear_full(&keys.packets, g_free);
    fprintf(stderr, "%zu\n", screen.most_waiting);
    return 0;
}
