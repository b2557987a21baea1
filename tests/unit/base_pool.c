#include "base/pool.h"

#include <poll.h>

typedef struct {
    GString *log;
    char name;
    atomic_bool started;
} Task;

static void run_until_cancelled(void *data, Progress *progress)
{
    ((Task *)data)->started = true;
    while (!progress_cancelled(progress, NULL))
        g_usleep(100);
}

static void run_at_once(void *data, G_GNUC_UNUSED Progress *progress)
{
    ((Task *)data)->started = true;
}

static void log_finish(void *data)
{
    g_string_append_c(((Task *)data)->log, ((Task *)data)->name);
}

static void log_free(void *data)
{
    g_string_append_c(((Task *)data)->log, g_ascii_toupper(((Task *)data)->name));
}

static const JobType endless = {run_until_cancelled, log_finish, log_free};
static const JobType quick = {run_at_once, log_finish, log_free};

static void test_priorities_and_cancelling(void)
{
    g_autoptr(GString) log = g_string_new(NULL);
    g_autoptr(Pool) pool = pool_new(1);
    Task blocker = {log, 'a'}, late = {log, 'b'}, urgent = {log, 'c'}, unwanted = {log, 'd'};
    Job *blocking = pool_submit(pool, JOB_URGENT, &endless, &blocker);
    pool_submit(pool, JOB_BACKGROUND, &quick, &late);
    pool_submit(pool, JOB_URGENT, &quick, &urgent);
    progress_cancel(pool_job_progress(pool_submit(pool, JOB_NORMAL, &quick, &unwanted)));
    progress_cancel(pool_job_progress(blocking));
    while (!pool_idle(pool)) {
        poll(&(struct pollfd){.fd = pool_wake_fd(pool), .events = POLLIN}, 1, -1);
        pool_collect(pool);
    }
    g_assert_cmpstr(log->str, ==, "AcCDbB");
    g_assert_false(unwanted.started);
}

static void test_freeing_ends_running_jobs(void)
{
    g_autoptr(GString) log = g_string_new(NULL);
    Pool *pool = pool_new(2);
    Task task = {log, 'a'};
    pool_submit(pool, JOB_NORMAL, &endless, &task);
    while (!task.started)
        g_usleep(100);
    pool_free(pool);
    g_assert_cmpstr(log->str, ==, "A");
}

static void count_visit(size_t index, void *visits)
{
    ((int *)visits)[index]++;
}

static void test_each_index_once(void)
{
    int visits[1000] = {0};
    pool_for_each(G_N_ELEMENTS(visits), 4, count_visit, visits);
    pool_for_each(0, 0, count_visit, visits);
    for (size_t i = 0; i < G_N_ELEMENTS(visits); i++)
        g_assert_cmpint(visits[i], ==, 1);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/pool/priorities-and-cancelling", test_priorities_and_cancelling);
    g_test_add_func("/pool/freeing-ends-running-jobs", test_freeing_ends_running_jobs);
    g_test_add_func("/pool/each-index-once", test_each_index_once);
    return g_test_run();
}
