#include "runner/probe_work.h"

#include "runner/process.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <time.h>
#include <unistd.h>

enum { MOST_SORTED = 100 };

/* Each step waits for the last, so its time follows the clock, and not where the linker put the loop.
 * `register` and the empty asm keep it the same at any level of optimisation. */
static void compute(int steps)
{
    register uint64_t value = 3;
    for (register int left = steps; left > 0; left--) {
        value = value * value + 1;
        __asm__ volatile("" : "+r"(value));
    }
}

static int by_value(const void *one, const void *other)
{
    return *(const int *)one - *(const int *)other;
}

/* New numbers each time, or the CPU would learn the branches. */
static void sort(int count)
{
    static uint32_t state;
    int numbers[MOST_SORTED];
    for (int i = 0; i < count; i++) {
        state = state * 1664525 + 1013904223;
        numbers[i] = (int)(state >> 8);
    }
    qsort(numbers, (size_t)count, sizeof *numbers, by_value);
}

static void fault(int pages)
{
    const size_t page_bytes = (size_t)getpagesize(), bytes = (size_t)pages * page_bytes;
    char *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
        return;
    for (size_t at = 0; at < bytes; at += page_bytes)
        ((volatile char *)memory)[at] = 1;
    munmap(memory, bytes);
}

static void call(int calls)
{
    while (calls-- > 0)
        getppid();
}

static const struct {
    void (*work)(int steps);
    int steps;
} pieces[PROBE_KINDS] = {[PROBE_COMPUTE] = {compute, 5700},
                         [PROBE_SORT] = {sort, MOST_SORTED},
                         [PROBE_FAULTS] = {fault, 3},
                         [PROBE_CALLS] = {call, 20}};

int64_t probe_cpu_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec * NS_PER_S + now.tv_nsec;
}

static void time_pieces(int64_t times_ns[PROBE_KINDS])
{
    int64_t started_ns = probe_cpu_ns();
    for (int kind = 0; kind < PROBE_KINDS; kind++) {
        pieces[kind].work(pieces[kind].steps);
        const int64_t ended_ns = probe_cpu_ns();
        times_ns[kind] = ended_ns - started_ns;
        started_ns = ended_ns;
    }
}

void probe_work_time(int repeats, int64_t work_ns[PROBE_KINDS])
{
    int64_t a[PROBE_KINDS], b[PROBE_KINDS], c[PROBE_KINDS], sums_ns[PROBE_KINDS] = {0};
    /* To fetch what the benchmark pushed out of the caches, which is its doing and not the machine's. */
    time_pieces(a);
    for (int repeat = 0; repeat < repeats; repeat++) {
        time_pieces(a);
        time_pieces(b);
        time_pieces(c);
        /* The median: an interrupt takes longer than a piece, and on a virtual machine hits one in twenty. */
        for (int kind = 0; kind < PROBE_KINDS; kind++)
            sums_ns[kind] += MAX(MIN(a[kind], b[kind]), MIN(MAX(a[kind], b[kind]), c[kind]));
    }
    for (int kind = 0; kind < PROBE_KINDS; kind++)
        work_ns[kind] = sums_ns[kind] / repeats;
}
