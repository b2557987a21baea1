/* A real dashboard on a pseudo-terminal of 120x40, with a store of its own, for the benchmarks. */
#pragma once

#include "base/paths.h"
#include "store/campaigns.h"
#include "store/runs.h"
#include "tests/bench/target.h"

#include <poll.h>
#include <pty.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct {
    pid_t pid;
    int terminal;
    GString *output;
} Dashboard;

static inline double now_s(void)
{
    return (double)g_get_monotonic_time() / G_USEC_PER_SEC;
}

static inline void must_run(const char *const *argv)
{
    int status = 1;
    g_spawn_sync(NULL, (char **)argv, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_STDOUT_TO_DEV_NULL, NULL, NULL,
                 NULL, NULL, &status, NULL);
    g_assert_cmpint(status, ==, 0);
}

/* A new store, which every varscope started from here uses. */
static inline Store *scratch_store_new(void)
{
    g_autofree char *folder = g_dir_make_tmp("varscope-bench-XXXXXX", NULL);
    g_autofree char *path = g_build_filename(folder, "store.db", NULL);
    g_setenv("VARSCOPE_STORE", path, TRUE);
    return store_open(path, NULL);
}

static inline void scratch_store_free(Store *store)
{
    g_autofree char *folder = g_path_get_dirname(store_path(store));
    store_close(store);
    must_run((const char *[]){"rm", "-r", folder, NULL});
}

static inline void campaign_start(const char *command)
{
    g_autofree char *program = paths_program();
    must_run(
        (const char *[]){program, "run", "--detach", "--runs", "100000", "--budget", "1m", command, NULL});
}

static inline void campaign_stop(void)
{
    g_autofree char *program = paths_program();
    must_run((const char *[]){program, "stop", NULL});
}

static inline Dashboard dashboard_open(void)
{
    g_autofree char *program = paths_program();
    g_setenv("TERM", "xterm-256color", TRUE);
    g_unsetenv("NO_COLOR");
    Dashboard dashboard = {.output = g_string_new(NULL)};
    dashboard.pid = forkpty(&dashboard.terminal, NULL, NULL, &(struct winsize){.ws_row = 40, .ws_col = 120});
    if (dashboard.pid == 0)
        _exit(execl(program, program, NULL));
    g_assert_cmpint(dashboard.pid, >, 0);
    return dashboard;
}

/* Returns false if nothing came in time. */
static inline bool dashboard_read(Dashboard *dashboard, double seconds)
{
    char bytes[16384];
    if (poll(&(struct pollfd){dashboard->terminal, POLLIN, 0}, 1, (int)(seconds * 1000) + 1) != 1)
        return false;
    const ssize_t count = read(dashboard->terminal, bytes, sizeof bytes);
    g_assert_cmpint(count, >, 0);
    g_string_append_len(dashboard->output, bytes, count);
    return true;
}

/* Returns the bytes that it wrote meanwhile. */
static inline double dashboard_watch(Dashboard *dashboard, double seconds)
{
    g_string_truncate(dashboard->output, 0);
    const double end_s = now_s() + seconds;
    while (now_s() < end_s)
        dashboard_read(dashboard, end_s - now_s());
    return (double)dashboard->output->len;
}

static inline void dashboard_close(Dashboard *dashboard)
{
    kill(dashboard->pid, SIGKILL);
    waitpid(dashboard->pid, NULL, 0);
    close(dashboard->terminal);
    g_string_free(dashboard->output, TRUE);
}
