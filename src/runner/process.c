#include "runner/process.h"

#include <dirent.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

static int signal_fd = -1;
static bool asked_to_end;

/* Trying every number instead would take minutes where the limit is a billion, as in some containers. */
static void close_inherited(void)
{
    DIR *folder = opendir("/proc/self/fd");
    if (!folder)
        return;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        const int fd = atoi(entry->d_name);
        if (fd > STDERR_FILENO && fd != dirfd(folder))
            close(fd);
    }
    closedir(folder);
}

bool process_reset(void)
{
    close_inherited();

    /* glibc's sigaction refuses its own two signals, which its posix_spawn leaves ignored. */
    const unsigned long default_action[8] = {0};
    for (int number = 1; number < NSIG; number++)
        syscall(SYS_rt_sigaction, number, default_action, NULL, NSIG / 8);

    static const int watched[] = {SIGCHLD, SIGTERM, SIGINT, SIGHUP, SIGQUIT};
    sigset_t signals;
    sigemptyset(&signals);
    for (size_t i = 0; i < sizeof watched / sizeof *watched; i++)
        sigaddset(&signals, watched[i]);
    signal_fd = signalfd(-1, &signals, SFD_CLOEXEC | SFD_NONBLOCK);

    /* With these blocked, a write fails instead. */
    sigaddset(&signals, SIGPIPE);
    sigaddset(&signals, SIGXFSZ);
    return signal_fd >= 0 && sigprocmask(SIG_SETMASK, &signals, NULL) == 0;
}

void process_adopt_orphans(pid_t parent)
{
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    if (getppid() != parent) /* it died before the request */
        asked_to_end = true;
}

int process_signal_fd(void)
{
    return signal_fd;
}

bool process_take_signals(void)
{
    struct signalfd_siginfo pending[8]; /* more than are watched, and each is pending at most once */
    const ssize_t bytes = read(signal_fd, pending, sizeof pending);
    for (ssize_t i = 0; i < bytes / (ssize_t)sizeof *pending; i++)
        if (pending[i].ssi_signo != SIGCHLD)
            asked_to_end = true;
    return asked_to_end;
}

bool process_must_end(void)
{
    return asked_to_end;
}

bool process_await_signal(int timeout_ms)
{
    poll(&(struct pollfd){.fd = signal_fd, .events = POLLIN}, 1, timeout_ms);
    return process_take_signals();
}

int64_t process_now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * NS_PER_S + now.tv_nsec;
}

void *process_resize(void *memory, size_t count, size_t size)
{
    void *resized = reallocarray(memory, count, size);
    if (!resized)
        _exit(EXIT_FAILURE);
    return resized;
}
