/* Shared by the tests that drive a real runner. Each test has a link and an empty working folder. */
#pragma once

#include "base/paths.h"
#include "remote/connection.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <signal.h>
#include <unistd.h>

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define SHELL(line) WORDS("/bin/sh", "-c", line)

/* Only guards against a hang. */
#define PATIENCE_US (60 * G_TIME_SPAN_SECOND)

#define WAIT_UNTIL(condition)                                                                                \
    for (const gint64 deadline_us = g_get_monotonic_time() + PATIENCE_US; !(condition); g_usleep(2000))      \
    g_assert_cmpint(g_get_monotonic_time(), <, deadline_us)

#define assert_contains(text, part)                                                                          \
    do {                                                                                                     \
        if (!strstr(text, part))                                                                             \
            g_error("\"%s\" is not in \"%s\"", part, text);                                                  \
    } while (0)

typedef struct {
    char *folder, *former_folder;
    Connection *link;
} Fixture;

static inline Connection *open_runner(void)
{
    g_autoptr(GError) error = NULL;
    Connection *link = connection_open_here(&error);
    g_assert_no_error(error);
    return link;
}

static inline void fixture_set_up(Fixture *fixture, G_GNUC_UNUSED const void *data)
{
    fixture->former_folder = g_get_current_dir();
    fixture->folder = g_dir_make_tmp("varscope-XXXXXX", NULL);
    g_assert_cmpint(g_chdir(fixture->folder), ==, 0);
    fixture->link = open_runner();
}

static inline void fixture_tear_down(Fixture *fixture, G_GNUC_UNUSED const void *data)
{
    connection_free(fixture->link);
    g_assert_cmpint(g_chdir(fixture->former_folder), ==, 0);
    g_assert_true(g_spawn_sync(NULL, (char *[]){"rm", "-rf", fixture->folder, NULL}, NULL,
                               G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, NULL, NULL, NULL));
    g_free(fixture->folder);
    g_free(fixture->former_folder);
}

#define ADD_TEST(path, function) g_test_add(path, Fixture, NULL, fixture_set_up, function, fixture_tear_down)
#define TEST(name) static void name(Fixture *fixture, G_GNUC_UNUSED const void *data)

static inline void reopen_runner(Fixture *fixture)
{
    connection_free(fixture->link);
    fixture->link = open_runner();
}

static inline LaunchResult *run(Connection *link, Launch launch)
{
    g_autoptr(GError) error = NULL;
    LaunchResult *result = connection_run(link, &launch, &error);
    g_assert_no_error(error);
    return result;
}

static inline LaunchResult *run_well(Connection *link, Launch launch)
{
    LaunchResult *result = run(link, launch);
    g_assert_cmpstr(result->cause, ==, NULL);
    g_assert_cmpint(result->outcome, ==, LAUNCH_EXITED);
    g_assert_cmpint(result->status, ==, 0);
    return result;
}

static inline void assert_prints(Connection *link, Launch launch, const char *expected)
{
    launch.output = OUTPUT_PIPE;
    g_autoptr(LaunchResult) result = run_well(link, launch);
    g_assert_cmpstr(result->stdout_text, ==, expected);
}

static inline void write_file(const char *path, const char *text, int mode)
{
    g_assert_true(g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, mode, NULL));
}

/* 0 until the file holds a whole line. */
static inline pid_t pid_in(const char *path)
{
    g_autofree char *text = NULL;
    return g_file_get_contents(path, &text, NULL, NULL) && strchr(text, '\n') ? atoi(text) : 0;
}

static inline pid_t await_pid(const char *path)
{
    WAIT_UNTIL(pid_in(path) > 0);
    return pid_in(path);
}

static inline bool is_gone(pid_t pid)
{
    return kill(pid, 0) != 0 && errno == ESRCH;
}
