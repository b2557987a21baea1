/* Files and system calls. Each workload makes its own files in the current folder, and removes them. */
#include "workload.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

static char block[16 * PAGE_BYTES];

/* A file of `writes` times `size` bytes, which is gone once it is closed. */
static int filled_file(size_t writes, size_t size)
{
    char name[] = "workload-XXXXXX";
    const int file = mkstemp(name);
    require(file >= 0 && unlink(name) == 0, "mkstemp");
    for (size_t i = 0; i < writes; i++)
        require(write(file, block, size) == (ssize_t)size, "write");
    return file;
}

static uint64_t large_writes(size_t count)
{
    return (uint64_t)close(filled_file(count, sizeof block));
}

static uint64_t small_writes(size_t count)
{
    return (uint64_t)close(filled_file(count, 40));
}

static uint64_t random_reads(size_t count)
{
    enum { BLOCKS = 16, READ_BYTES = 512 };
    const int file = filled_file(BLOCKS, sizeof block);
    Random random = fixed_random();
    for (size_t i = 0; i < count; i++) {
        const off_t offset = (off_t)random_below(&random, BLOCKS * sizeof block - READ_BYTES);
        require(pread(file, block, READ_BYTES, offset) == READ_BYTES, "pread");
    }
    return (uint64_t)close(file);
}

static uint64_t mapped_writes(size_t pages)
{
    const int file = filled_file(pages, PAGE_BYTES);
    char *memory = mmap(NULL, pages * PAGE_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    require(memory != MAP_FAILED, "mmap");
    for (size_t i = 0; i < pages; i++)
        memory[i * PAGE_BYTES] = 1;
    munmap(memory, pages * PAGE_BYTES);
    return (uint64_t)close(file);
}

static uint64_t sync_once(size_t blocks)
{
    const int file = filled_file(blocks, sizeof block);
    require(fsync(file) == 0, "fsync");
    return (uint64_t)close(file);
}

/* As a database's log does. */
static uint64_t synced_appends(size_t count)
{
    const int file = filled_file(0, 0);
    for (size_t i = 0; i < count; i++)
        require(write(file, block, PAGE_BYTES) == PAGE_BYTES && fdatasync(file) == 0, "fdatasync");
    return (uint64_t)close(file);
}

static uint64_t create_and_delete(size_t count)
{
    for (size_t i = 0; i < count; i++)
        close(filled_file(1, 100));
    return count;
}

static uint64_t stat_calls(size_t count)
{
    struct stat status;
    for (size_t i = 0; i < count; i++)
        require(stat("/dev/null", &status) == 0, "stat");
    return count;
}

static uint64_t read_proc(size_t count)
{
    uint64_t bytes = 0;
    for (size_t i = 0; i < count; i++) {
        const int file = open("/proc/self/status", O_RDONLY);
        require(file >= 0, "open /proc/self/status");
        bytes += (uint64_t)read(file, block, sizeof block);
        close(file);
    }
    return bytes;
}

static uint64_t kernel_random(size_t blocks)
{
    for (size_t i = 0; i < blocks; i++)
        require(getrandom(block, sizeof block, 0) > 0, "getrandom");
    return blocks;
}

const Workload file_workloads[] = {
    {"large-writes", large_writes, 100},
    {"small-writes", small_writes, 3000},
    {"random-reads", random_reads, 4000},
    {"mapped-writes", mapped_writes, 350},
    {"sync-once", sync_once, 4},
    {"synced-appends", synced_appends, 3},
    {"create-and-delete", create_and_delete, 100},
    {"stat-calls", stat_calls, 2000},
    {"read-proc", read_proc, 200},
    {"kernel-random", kernel_random, 16},
    {0},
};
