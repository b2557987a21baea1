#include "runner/probe_work.h"

#include "runner/process.h"

#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

enum { LINES = 65536, LINE_WORDS = 16 };

static uint32_t *lines; /* the first word of each cache line names the next line */

bool probe_work_prepare(void)
{
    if (lines)
        return true;
    void *memory = mmap(NULL, sizeof *lines * LINE_WORDS * LINES, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
    if (memory == MAP_FAILED)
        return false;
    lines = memory;
    /* A congruential generator of full period: one cycle through all lines, which no prefetcher follows. */
    for (size_t line = 0; line < LINES; line++)
        lines[line * LINE_WORDS] = (uint32_t)((line * 1664525 + 1013904223) % LINES);
    return true;
}

/* `register` and the empty asm keep this the same loop at any level of optimisation. */
static void compute(int steps)
{
    register unsigned long a = 1, b = 2, c = 3, d = 4, e = 5;
    for (register unsigned long i = (unsigned long)steps; i > 0; i--) {
        a += i;
        b ^= i;
        c += a;
        d ^= b;
        e -= i;
        __asm__ volatile("" : "+r"(a), "+r"(b), "+r"(c), "+r"(d), "+r"(e));
    }
}

/* It goes on where it stopped, so that no line is still near from the last probe. */
static void walk(int steps)
{
    static volatile uint32_t line;
    while (steps-- > 0)
        line = lines[(size_t)line * LINE_WORDS];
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

/* CPU time leaves out a wait for the CPU, which is recorded apart. */
static int64_t cpu_now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec * NS_PER_S + now.tv_nsec;
}

void probe_work_time(int repeats, int64_t work_ns[PROBE_KINDS])
{
    static const struct {
        void (*work)(int steps);
        int steps;
    } pieces[PROBE_KINDS] = {[PROBE_COMPUTE] = {compute, 30000},
                             [PROBE_MEMORY] = {walk, 120},
                             [PROBE_FAULTS] = {fault, 12},
                             [PROBE_CALLS] = {call, 60}};
    int64_t sums_ns[PROBE_KINDS] = {0};
    for (int repeat = 0; repeat < repeats; repeat++) {
        for (int kind = 0; kind < PROBE_KINDS; kind++) {
            /* Untimed, to fetch the code that the benchmark pushed out of the caches: how much it pushed out
             * is the benchmark's doing, and not the machine's. */
            pieces[kind].work(2);
            const int64_t started_ns = cpu_now_ns();
            pieces[kind].work(pieces[kind].steps);
            sums_ns[kind] += cpu_now_ns() - started_ns;
        }
    }
    for (int kind = 0; kind < PROBE_KINDS; kind++)
        work_ns[kind] = sums_ns[kind] / repeats;
}
