#include "runner/changes.h"

#include "runner/process.h"
#include "runner/program.h"
#include "runner/protocol.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

/* Files get their times from a coarse clock, so two writes within one tick look like one. */
#define FILE_CLOCK_TICK_NS (20 * NS_PER_MS)

/* All zeros for a file that is not there. */
typedef struct {
    int64_t device, inode, size, changed_ns;
} Stamp;

static Stamp *stamps;

/* Folders and devices are busy with others' doings, so of them it only counts whether they were replaced. */
static Stamp stamp_of(const RunRequest *request, const char *name)
{
    char program[PATH_MAX];
    const bool is_program = !strchr(name, '/');
    struct stat status;
    if ((is_program && program_find(request, name, AT_FDCWD, program) != 0) ||
        stat(is_program ? program : name, &status) != 0)
        return (Stamp){0};
    Stamp stamp = {.device = (int64_t)status.st_dev, .inode = (int64_t)status.st_ino};
    if (S_ISREG(status.st_mode)) {
        stamp.size = status.st_size;
        stamp.changed_ns = status.st_ctim.tv_sec * NS_PER_S + status.st_ctim.tv_nsec;
    }
    return stamp;
}

void changes_begin(const RunRequest *request)
{
    size_t count = 0;
    for (; request->watched[count]; count++) {
        stamps = process_resize(stamps, count + 1, sizeof *stamps);
        stamps[count] = stamp_of(request, request->watched[count]);
    }
    if (count > 0)
        nanosleep(&(struct timespec){.tv_nsec = FILE_CLOCK_TICK_NS}, NULL);
}

void changes_put(const RunRequest *request)
{
    for (size_t i = 0; request->watched[i]; i++) {
        program_forget_search();
        const Stamp stamp = stamp_of(request, request->watched[i]);
        if (memcmp(&stamp, &stamps[i], sizeof stamp) != 0)
            protocol_put_number(stdout, "changed", (int64_t)i);
    }
}
