#include "runner/capture.h"

#include "runner/codes.h"
#include "runner/protocol.h"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

enum { RING_BYTES = LINK_STDOUT_BYTES, CHUNK_BYTES = 4096 };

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

void capture_drain(Capture *capture)
{
    int waiting = 0;
    if (capture->read_fd < 0 || ioctl(capture->read_fd, FIONREAD, &waiting) != 0)
        return;
    while (waiting > 0) {
        loff_t offset = capture->total_bytes % RING_BYTES;
        const size_t wanted = (size_t)MIN(waiting, RING_BYTES - offset);
        ssize_t moved = splice(capture->read_fd, NULL, capture->ring, &offset, wanted, SPLICE_F_NONBLOCK);
        if (moved > 0) {
            capture->total_bytes += moved;
        } else { /* the ring cannot grow, as under `ulimit -f`; the command must still not block */
            char dropped[CHUNK_BYTES];
            moved = read(capture->read_fd, dropped, MIN(wanted, sizeof dropped));
        }
        if (moved <= 0)
            return;
        waiting -= (int)moved;
    }
}

void capture_put(const Capture *capture, FILE *stream, const char *key, int64_t limit_bytes)
{
    protocol_put_text(stream, key, "");
    for (int64_t position = MAX(0, capture->total_bytes - limit_bytes); position < capture->total_bytes;) {
        char chunk[CHUNK_BYTES];
        const int64_t offset = position % RING_BYTES;
        const int64_t left = MIN(capture->total_bytes - position, RING_BYTES - offset);
        const ssize_t length = pread(capture->ring, chunk, MIN((size_t)left, sizeof chunk), offset);
        if (length <= 0)
            return;
        protocol_append(stream, chunk, (size_t)length);
        position += length;
    }
}

void capture_close(Capture *capture)
{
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
