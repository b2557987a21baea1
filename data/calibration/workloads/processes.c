/* Processes, pipes, signals and timers. */
#include "workload.h"

#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/timerfd.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static pid_t start_child(void)
{
    const pid_t child = fork();
    require(child >= 0, "fork");
    return child;
}

static uint64_t finish_child(pid_t child)
{
    int status;
    require(waitpid(child, &status, 0) == child && status == 0, "waitpid");
    return (uint64_t)child;
}

static uint64_t fork_and_wait(size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const pid_t child = start_child();
        if (child == 0)
            _exit(EXIT_SUCCESS);
        finish_child(child);
    }
    return count;
}

static uint64_t spawn_together(size_t count)
{
    pid_t *children = allocate(count, sizeof *children);
    for (size_t i = 0; i < count; i++)
        require(posix_spawnp(&children[i], "true", NULL, NULL, (char *[]){"true", NULL}, environ) == 0,
                "posix_spawnp");
    for (size_t i = 0; i < count; i++)
        finish_child(children[i]);
    free(children);
    return count;
}

static uint64_t copy_on_write(size_t pages)
{
    volatile char *memory = allocate(pages, PAGE_BYTES);
    for (size_t i = 0; i < pages; i++)
        memory[i * PAGE_BYTES] = 1;
    const pid_t child = start_child();
    for (size_t i = 0; i < pages; i++)
        memory[i * PAGE_BYTES] = 2;
    if (child == 0)
        _exit(EXIT_SUCCESS);
    free((char *)memory);
    return finish_child(child);
}

/* A child reads from ends[0] until it is closed, and sends back what it gets if `echo`. */
static uint64_t talk(const int ends[2], size_t messages, size_t size, bool echo)
{
    static char message[16 * PAGE_BYTES];
    const pid_t child = start_child();
    close(ends[child == 0]);
    if (child == 0) {
        for (ssize_t got; (got = read(ends[0], message, size)) > 0;)
            if (echo && write(ends[0], message, (size_t)got) != got)
                _exit(EXIT_FAILURE);
        _exit(EXIT_SUCCESS);
    }
    for (size_t i = 0; i < messages; i++)
        require(write(ends[1], message, size) > 0 && (!echo || read(ends[1], message, size) > 0), "write");
    close(ends[1]);
    return finish_child(child);
}

static uint64_t pipe_stream(size_t blocks)
{
    int ends[2];
    require(pipe(ends) == 0, "pipe");
    return talk(ends, blocks, 16 * PAGE_BYTES, false);
}

static uint64_t pipe_trickle(size_t messages)
{
    int ends[2];
    require(pipe(ends) == 0, "pipe");
    return talk(ends, messages, 16, false);
}

/* A wake-up on the same core costs a fraction of one on an idle core. */
static uint64_t socket_ping_pong(size_t rounds)
{
    int ends[2];
    require(socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0, "socketpair");
    return talk(ends, rounds, 1, true);
}

static volatile sig_atomic_t signals_seen;

static void count_signal(int number)
{
    signals_seen += number == SIGUSR1;
}

static uint64_t self_signals(size_t count)
{
    require(sigaction(SIGUSR1, &(struct sigaction){.sa_handler = count_signal}, NULL) == 0, "sigaction");
    for (size_t i = 0; i < count; i++)
        raise(SIGUSR1);
    return (uint64_t)signals_seen;
}

static uint64_t one_sleep(size_t milliseconds)
{
    return (uint64_t)poll(NULL, 0, (int)milliseconds);
}

static uint64_t short_sleeps(size_t count)
{
    for (size_t i = 0; i < count; i++)
        nanosleep(&(struct timespec){.tv_nsec = 20000}, NULL);
    return count;
}

static uint64_t periodic_timer(size_t ticks)
{
    const struct timespec period = {.tv_nsec = 250000};
    const int timer = timerfd_create(CLOCK_MONOTONIC, 0);
    require(timer >= 0 && timerfd_settime(timer, 0, &(struct itimerspec){period, period}, NULL) == 0,
            "timerfd");
    for (uint64_t passed = 0, more; passed < ticks; passed += more)
        require(read(timer, &more, sizeof more) == sizeof more, "read");
    return (uint64_t)close(timer);
}

/* Looks every two milliseconds whether a child is done, as scripts do, so the time comes in steps. */
static uint64_t polled_child(size_t forks)
{
    const pid_t child = start_child();
    if (child == 0)
        _exit(fork_and_wait(forks) == forks ? EXIT_SUCCESS : EXIT_FAILURE);
    uint64_t looks = 0;
    for (; waitpid(child, NULL, WNOHANG) == 0; looks++)
        one_sleep(2);
    return looks;
}

const Workload process_workloads[] = {
    {"fork-and-wait", fork_and_wait, 15},  {"spawn-together", spawn_together, 8},
    {"copy-on-write", copy_on_write, 400}, {"pipe-stream", pipe_stream, 50},
    {"pipe-trickle", pipe_trickle, 4000},  {"socket-ping-pong", socket_ping_pong, 120},
    {"self-signals", self_signals, 800},   {"one-sleep", one_sleep, 3},
    {"short-sleeps", short_sleeps, 25},    {"periodic-timer", periodic_timer, 12},
    {"polled-child", polled_child, 10},    {0},
};
