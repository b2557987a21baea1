/* The end of what a command writes to a pipe.
 *
 * A command's ru_maxrss starts at the peak memory of the process that launched it, so the output never enters
 * the runner's memory: the kernel moves it into a ring in an unmapped memory file. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef struct {
    int ring; /* lasts from run to run */
    int read_fd, write_fd;
    int64_t total_bytes;
    bool has_lost; /* some that the ring had no room for */
    bool whole;    /* until it is closed, the ring holds LINK_WHOLE_BYTES */
    bool is_roomy; /* its pipe has been enlarged */
} Capture;

#define CAPTURE_INIT ((Capture){.ring = -1, .read_fd = -1, .write_fd = -1})

/* Makes a pipe unless one is open. Each run gets its own, so that nothing a command did to it carries over.
 * Sets errno on failure. */
bool capture_open(Capture *capture);

/* Before anything is written to an open one. */
void capture_keep_whole(Capture *capture);

/* Takes in what the pipe holds now. Never blocks. Returns whether the pipe can be left alone for a moment
 * without holding its writer up. */
bool capture_drain(Capture *capture);

/* Writes at most the last `limit_bytes` as a field. */
void capture_put(const Capture *capture, FILE *stream, const char *key, int64_t limit_bytes);

/* Writes all of a whole one as `printed` lines, unless the last `tail_bytes` are all there is. */
void capture_send(Capture *capture, FILE *stream, const char *key, int64_t tail_bytes);

/* Closes the pipe, and forgets the output. */
void capture_close(Capture *capture);

/* The same, and gives up the ring. */
void capture_free(Capture *capture);
