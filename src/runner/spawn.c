#include "runner/spawn.h"

#include "runner/process.h"
#include "runner/program.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdalign.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/wait.h>
#include <unistd.h>

/* Nothing is written to it, and both ends are in this process. When one end is closed for good, Linux signals
 * the owner of the other (O_ASYNC), and F_SETSIG chooses the signal. Both ends are set, as a dying process
 * may release either first. An owner is held as the group itself, not as its number, so one that has ended is
 * never mistaken for another. SIGKILL ends a stopped process too. */
static int death_pipes[SPAWN_SLOTS][2] = {{-1, -1}, {-1, -1}};

static void open_death_pipe(int death_pipe[2])
{
    for (int i = 0; i < 2 && death_pipe[i] >= 0; i++) {
        close(death_pipe[i]);
        death_pipe[i] = -1;
    }
    if (pipe2(death_pipe, O_CLOEXEC) != 0)
        return;
    for (int i = 0; i < 2; i++) {
        fcntl(death_pipe[i], F_SETSIG, SIGKILL);
        fcntl(death_pipe[i], F_SETFL, O_ASYNC);
    }
}

void spawn_kill_commands_on_death(void)
{
    for (size_t slot = 0; slot < SPAWN_SLOTS; slot++)
        open_death_pipe(death_pipes[slot]);
}

static bool fail(Spawn *spawn, LaunchStep step, int error_number)
{
    spawn->failed_step = step;
    spawn->error_number = error_number;
    return false;
}

static int null_fd(void)
{
    static int fd = -1;
    if (fd < 0)
        fd = open("/dev/null", O_RDWR | O_CLOEXEC);
    return fd;
}

/* Opening a named pipe would wait for its other end, with nobody watching the timeout. */
static int open_at_once(int folder_fd, const char *path, int flags)
{
    const int fd = openat(folder_fd, path, flags | O_CLOEXEC | O_NOCTTY | O_NONBLOCK, 0666);
    if (fd >= 0)
        fcntl(fd, F_SETFL, 0);
    return fd;
}

static bool open_cwd(Spawn *spawn)
{
    if (!spawn->request->cwd)
        return true;
    spawn->cwd_fd = open(spawn->request->cwd, O_PATH | O_DIRECTORY | O_CLOEXEC);
    return spawn->cwd_fd >= 0 || fail(spawn, STEP_CWD, errno);
}

static bool open_input(Spawn *spawn)
{
    const char *path = spawn->request->stdin_path;
    int *fd = &spawn->standard_fds[STDIN_FILENO];
    *fd = path ? (spawn->input_fd = open_at_once(spawn->cwd_fd, path, O_RDONLY)) : null_fd();
    if (*fd < 0)
        return fail(spawn, STEP_STDIN, errno);
    struct stat status;
    return !path || fstat(*fd, &status) != 0 || !S_ISDIR(status.st_mode) || fail(spawn, STEP_STDIN, EISDIR);
}

static bool open_output(Spawn *spawn)
{
    const char *path = spawn->request->output_path;
    int *fd = &spawn->standard_fds[STDOUT_FILENO];
    if (*fd < 0)
        *fd = path ? (spawn->output_fd = open_at_once(spawn->cwd_fd, path, O_WRONLY | O_CREAT | O_TRUNC))
                   : null_fd();
    return *fd >= 0 || fail(spawn, STEP_OUTPUT, errno);
}

static bool lies_on_noexec(const Spawn *spawn)
{
    const int fd = openat(spawn->cwd_fd, spawn->request->argv[0], O_PATH | O_CLOEXEC);
    if (fd < 0)
        return false;
    struct statvfs mount;
    const bool noexec = fstatvfs(fd, &mount) == 0 && (mount.f_flag & ST_NOEXEC);
    close(fd);
    return noexec;
}

static bool find_program(Spawn *spawn)
{
    const int cause = program_find(spawn->request, spawn->request->argv[0], spawn->cwd_fd, spawn->program);
    if (cause != 0)
        return fail(spawn, cause == EACCES && lies_on_noexec(spawn) ? STEP_NOEXEC : STEP_LOOKUP, cause);
    for (size_t i = 0; i < spawn->request->program_count; i++)
        spawn->digests[i] = program_digest(spawn->request, spawn->request->programs[i], spawn->cwd_fd);
    return true;
}

/* The kernel silently drops CPUs that are absent or forbidden, as long as one is left. */
static bool pin(const RunRequest *request)
{
    cpu_set_t granted;
    return !request->cpus_too_high && sched_setaffinity(0, sizeof request->cpus, &request->cpus) == 0 &&
           (sched_getaffinity(0, sizeof granted, &granted) != 0 || CPU_EQUAL(&granted, &request->cpus));
}

/* The child makes system calls only. It shares the runner's errno, but the runner just waits meanwhile. */
static bool enter_surroundings(Spawn *spawn)
{
    /* The guard's session has no terminal, and only its leader could give it one. A session for each run
     * would add nothing, and makes the scheduler build a new autogroup each time. */
    setpgid(0, 0);
    /* These two are for when the runner and its guard are killed together. */
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    const pid_t group = getpid();
    const int *death_pipe = death_pipes[spawn->slot];
    for (int i = 0; i < 2 && death_pipe[i] >= 0; i++)
        fcntl(death_pipe[i], F_SETOWN, -group);
    if (spawn->cwd_fd >= 0 && fchdir(spawn->cwd_fd) != 0)
        return fail(spawn, STEP_CWD, errno);
    if (spawn->request->pinned && !pin(spawn->request))
        return fail(spawn, STEP_CPUS, EINVAL);
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (dup2(spawn->standard_fds[fd], fd) < 0)
            return fail(spawn, STEP_RESOURCES, errno);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    return true;
}

static int become_command(void *data)
{
    Spawn *spawn = data;
    if (enter_surroundings(spawn)) {
        if (spawn->stopped)
            kill(getpid(), SIGSTOP);
        spawn->started_ns = process_now_ns();
        execve(spawn->program, spawn->request->argv, spawn->request->env);
        fail(spawn, STEP_EXEC, errno);
    }
    _exit(EXIT_FAILURE);
}

static bool start(Spawn *spawn, const RunRequest *request, size_t slot, bool stopped, int stdout_fd,
                  int stderr_fd)
{
    static alignas(16) char stacks[SPAWN_SLOTS][32768];
    *spawn = (Spawn){.request = request,
                     .slot = slot,
                     .stopped = stopped,
                     .cwd_fd = AT_FDCWD,
                     .input_fd = -1,
                     .output_fd = -1,
                     .standard_fds = {-1, stdout_fd, stderr_fd}};
    if (!open_cwd(spawn) || !open_input(spawn) || !open_output(spawn) || !find_program(spawn))
        return false;
    spawn->started_ns = process_now_ns(); /* for the timeout, until the child sets its own */
    spawn->pid = clone(become_command, stacks[slot] + sizeof stacks[slot], CLONE_VM | SIGCHLD, spawn);
    return spawn->pid > 0 || fail(spawn, STEP_RESOURCES, errno);
}

bool spawn_start(Spawn *spawn, const RunRequest *request, int stdout_fd, int stderr_fd)
{
    return start(spawn, request, 0, false, stdout_fd, stderr_fd);
}

bool spawn_start_stopped(Spawn *spawn, size_t slot, const RunRequest *request, int stdout_fd, int stderr_fd)
{
    siginfo_t state;
    return start(spawn, request, slot, true, stdout_fd, stderr_fd) &&
           waitid(P_PID, (id_t)spawn->pid, &state, WSTOPPED | WEXITED | WNOWAIT) == 0 &&
           state.si_code == CLD_STOPPED;
}

void spawn_clear(Spawn *spawn)
{
    const int owned[] = {spawn->cwd_fd, spawn->input_fd, spawn->output_fd};
    for (size_t i = 0; i < sizeof owned / sizeof *owned; i++)
        if (owned[i] >= 0)
            close(owned[i]);
}
