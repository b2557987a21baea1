#include "runner/capture.h"

#include "runner/codes.h"
#include "runner/protocol.h"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

enum { CHUNK_BYTES = 4096, PIPE_BYTES = 1 << 20, LINE_BYTES = 1 << 18 };

static int64_t ring_bytes(const Capture *capture)
{
    return capture->whole ? LINK_WHOLE_BYTES : LINK_STDOUT_BYTES;
}

bool capture_open(Capture *capture)
{
    if (capture->ring < 0)
        capture->ring = memfd_create("output", MFD_CLOEXEC);
    if (capture->read_fd >= 0)
        return true;
    int ends[2];
    if (capture->ring < 0 || pipe2(ends, O_CLOEXEC) != 0)
        return false;
    capture->read_fd = ends[0];
    capture->write_fd = ends[1];
    return true;
}

void capture_keep_whole(Capture *capture)
{
    capture->whole = true;
    /* So that a late runner holds no writer up. */
    capture->is_roomy = fcntl(capture->read_fd, F_SETPIPE_SZ, PIPE_BYTES) > 0;
}

bool capture_drain(Capture *capture)
{
    int waiting = 0;
    if (capture->read_fd < 0 || ioctl(capture->read_fd, FIONREAD, &waiting) != 0)
        return false;
    const bool may_rest = capture->is_roomy && waiting < PIPE_BYTES / 4;
    while (waiting > 0) {
        loff_t offset = capture->total_bytes % ring_bytes(capture);
        const size_t wanted = (size_t)MIN(waiting, ring_bytes(capture) - offset);
        ssize_t moved = splice(capture->read_fd, NULL, capture->ring, &offset, wanted, SPLICE_F_NONBLOCK);
        if (moved > 0) {
            capture->total_bytes += moved;
        } else { /* the ring cannot grow, as under `ulimit -f`; the command must still not block */
            char dropped[CHUNK_BYTES];
            capture->has_lost = true;
            moved = read(capture->read_fd, dropped, MIN(wanted, sizeof dropped));
        }
        if (moved <= 0)
            return false;
        waiting -= (int)moved;
    }
    return may_rest;
}

static void put_range(const Capture *capture, FILE *stream, const char *key, int64_t position, int64_t end)
{
    protocol_put_text(stream, key, "");
    while (position < end) {
        char chunk[CHUNK_BYTES];
        const int64_t offset = position % ring_bytes(capture);
        const int64_t left = MIN(end - position, ring_bytes(capture) - offset);
        const ssize_t length = pread(capture->ring, chunk, MIN((size_t)left, sizeof chunk), offset);
        if (length <= 0)
            return;
        protocol_append(stream, chunk, (size_t)length);
        position += length;
    }
}

void capture_put(const Capture *capture, FILE *stream, const char *key, int64_t limit_bytes)
{
    put_range(capture, stream, key, MAX(0, capture->total_bytes - limit_bytes), capture->total_bytes);
}

void capture_send(Capture *capture, FILE *stream, const char *key, int64_t tail_bytes)
{
    capture_drain(capture);
    const int64_t total = capture->total_bytes;
    if (!capture->whole || (total <= tail_bytes && !capture->has_lost))
        return;
    if (total > LINK_WHOLE_BYTES || capture->has_lost) {
        fputs("printed overflow=1\n", stream);
        return;
    }
    for (int64_t position = 0; position < total; position += LINE_BYTES) {
        fputs("printed", stream);
        put_range(capture, stream, key, position, MIN(total, position + LINE_BYTES));
        fputc('\n', stream);
    }
}

void capture_close(Capture *capture)
{
    if (capture->whole) { /* gives the memory back */
        close(capture->ring);
        capture->ring = -1;
    }
    capture->whole = capture->has_lost = capture->is_roomy = false;
    if (capture->read_fd >= 0)
        close(capture->read_fd);
    if (capture->write_fd >= 0)
        close(capture->write_fd);
    capture->read_fd = capture->write_fd = -1;
    capture->total_bytes = 0;
}

void capture_free(Capture *capture)
{
    capture_close(capture);
    if (capture->ring >= 0)
        close(capture->ring);
    capture->ring = -1;
}
