#include "runner/spawn.h"

#include "runner/process.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define DEFAULT_PATH "/usr/local/bin:/usr/bin:/bin"

/* Shared with the child, which runs in the runner's memory until it calls execve. */
typedef struct {
    const Request *request;
    int cwd_fd, stdin_fd, output_fd; /* owned, unless negative */
    int stdout_fd, stderr_fd;
    char program[PATH_MAX];
    Spawn spawn;
} Plan;

static bool fail(Plan *plan, LaunchStep step, int error_number)
{
    plan->spawn.failed_step = step;
    plan->spawn.error_number = error_number;
    return false;
}

/* Opening a named pipe would wait for its other end, with nobody watching the timeout. */
static int open_at_once(int folder_fd, const char *path, int flags)
{
    if (!path)
        return open("/dev/null", (flags & O_ACCMODE) | O_CLOEXEC);
    const int fd = openat(folder_fd, path, flags | O_CLOEXEC | O_NOCTTY | O_NONBLOCK, 0666);
    if (fd >= 0)
        fcntl(fd, F_SETFL, 0);
    return fd;
}

static bool open_files(Plan *plan)
{
    const Request *request = plan->request;
    if (request->cwd && (plan->cwd_fd = open(request->cwd, O_PATH | O_DIRECTORY | O_CLOEXEC)) < 0)
        return fail(plan, STEP_CWD, errno);

    struct stat status;
    if ((plan->stdin_fd = open_at_once(plan->cwd_fd, request->stdin_path, O_RDONLY)) < 0)
        return fail(plan, STEP_STDIN, errno);
    if (request->stdin_path && fstat(plan->stdin_fd, &status) == 0 && S_ISDIR(status.st_mode))
        return fail(plan, STEP_STDIN, EISDIR);

    if (plan->stdout_fd >= 0)
        return true;
    plan->output_fd = open_at_once(plan->cwd_fd, request->output_path, O_WRONLY | O_CREAT | O_TRUNC);
    plan->stdout_fd = plan->output_fd;
    return plan->output_fd >= 0 || fail(plan, STEP_OUTPUT, errno);
}

/* 0 if plan->program can be run, else an errno. */
static int check_program(const Plan *plan)
{
    struct stat status;
    if (fstatat(plan->cwd_fd, plan->program, &status, 0) != 0)
        return errno;
    if (S_ISDIR(status.st_mode))
        return EISDIR;
    return faccessat(plan->cwd_fd, plan->program, X_OK, 0) == 0 ? 0 : errno;
}

/* An empty `folder` is the working folder. */
static int try_folder(Plan *plan, const char *folder, size_t length)
{
    const int needed = snprintf(plan->program, sizeof plan->program, "%.*s%s%s", (int)length, folder,
                                length ? "/" : "", plan->request->argv[0]);
    return needed < (int)sizeof plan->program ? check_program(plan) : ENAMETOOLONG;
}

static bool find_program(Plan *plan)
{
    if (strchr(plan->request->argv[0], '/')) {
        const int cause = try_folder(plan, "", 0);
        return !cause || fail(plan, STEP_LOOKUP, cause);
    }
    const char *path = request_getenv(plan->request, "PATH");
    int cause = ENOENT;
    for (const char *folder = path ? path : DEFAULT_PATH;; folder++) {
        const size_t length = strcspn(folder, ":");
        const int found = try_folder(plan, folder, length);
        if (!found)
            return true;
        /* A folder that may not be searched says nothing about the command. */
        if (found == EACCES && faccessat(plan->cwd_fd, plan->program, F_OK, 0) == 0)
            cause = EACCES;
        folder += length;
        if (!*folder)
            return fail(plan, STEP_LOOKUP, cause);
    }
}

/* The kernel silently drops CPUs that are absent or forbidden, as long as one is left. */
static bool pin(const Request *request)
{
    cpu_set_t granted;
    return !request->cpus_too_high && sched_setaffinity(0, sizeof request->cpus, &request->cpus) == 0 &&
           (sched_getaffinity(0, sizeof granted, &granted) != 0 || CPU_EQUAL(&granted, &request->cpus));
}

static bool enter_surroundings(Plan *plan)
{
    setsid();                         /* no terminal to read keys from or to draw on */
    prctl(PR_SET_PDEATHSIG, SIGKILL); /* for when the runner and its guard are killed together */
    if (plan->cwd_fd >= 0 && fchdir(plan->cwd_fd) != 0)
        return fail(plan, STEP_CWD, errno);
    if (plan->request->pinned && !pin(plan->request))
        return fail(plan, STEP_CPUS, EINVAL);
    if (dup2(plan->stdin_fd, STDIN_FILENO) < 0 || dup2(plan->stdout_fd, STDOUT_FILENO) < 0 ||
        dup2(plan->stderr_fd, STDERR_FILENO) < 0)
        return fail(plan, STEP_RESOURCES, errno);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    return true;
}

static int become_command(void *data)
{
    Plan *plan = data;
    if (enter_surroundings(plan)) {
        plan->spawn.started_ns = process_now_ns();
        execve(plan->program, plan->request->argv, plan->request->env);
        fail(plan, STEP_EXEC, errno);
    }
    _exit(EXIT_FAILURE);
}

/* As vfork: no page tables are copied, and the runner sleeps until the child has called execve or failed. */
static void start_child(Plan *plan)
{
    static alignas(16) char stack[32768];
    plan->spawn.started_ns = process_now_ns(); /* stands only if the child is killed before it sets its own */
    const pid_t pid = clone(become_command, stack + sizeof stack, CLONE_VM | CLONE_VFORK | SIGCHLD, plan);
    if (pid < 0)
        fail(plan, STEP_RESOURCES, errno);
    else if (plan->spawn.error_number)
        waitpid(pid, NULL, 0);
    else
        plan->spawn.pid = pid;
}

Spawn spawn_command(const Request *request, int stdout_fd, int stderr_fd)
{
    Plan plan = {.request = request,
                 .cwd_fd = AT_FDCWD,
                 .stdin_fd = -1,
                 .output_fd = -1,
                 .stdout_fd = stdout_fd,
                 .stderr_fd = stderr_fd};
    if (open_files(&plan) && find_program(&plan))
        start_child(&plan);

    const int owned[] = {plan.cwd_fd, plan.stdin_fd, plan.output_fd};
    for (size_t i = 0; i < sizeof owned / sizeof *owned; i++)
        if (owned[i] >= 0)
            close(owned[i]);
    return plan.spawn;
}
