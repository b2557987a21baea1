#include "ui/core/workers.h"

#include <poll.h>
#include <time.h>

/* Enough that a study and two long analyses leave one thread for polling and steering. */
enum { THREADS = 4 };

struct Workers {
    Pool *pool;
    char *store_path;
    GAsyncQueue *idle_stores;
    size_t writers; /* tasks that do more than read, and are not yet freed */
};

typedef struct {
    Workers *workers;
    const TaskType *type;
    void *data;
    bool writes;
    GError *error;
} Task;

Workers *workers_new(const char *store_path)
{
    Workers *workers = g_new(Workers, 1);
    *workers = (Workers){pool_new(THREADS), g_strdup(store_path),
                         g_async_queue_new_full((GDestroyNotify)store_close), 0};
    return workers;
}

void workers_free(Workers *workers)
{
    pool_free(workers->pool);
    g_async_queue_unref(workers->idle_stores);
    g_free(workers->store_path);
    g_free(workers);
}

bool workers_stop(Workers *workers)
{
    pool_cancel_all(workers->pool);
    while (workers->writers > 0) {
        poll(&(struct pollfd){pool_wake_fd(workers->pool), POLLIN, 0}, 1, -1);
        pool_collect(workers->pool);
    }
    return pool_idle(workers->pool);
}

Pool *workers_pool(const Workers *workers)
{
    return workers->pool;
}

static void run_task(void *data, Progress *progress)
{
    Task *task = data;
    Store *store = g_async_queue_try_pop(task->workers->idle_stores);
    if (!store)
        store = store_open(task->workers->store_path, &task->error);
    if (!store)
        return;
    task->type->run(task->data, store, progress, &task->error);
    g_async_queue_push_front(task->workers->idle_stores, store);
}

static void finish_task(void *data)
{
    Task *task = data;
    task->type->finish(task->data, task->error);
}

static void free_task(void *data)
{
    Task *task = data;
    task->workers->writers -= task->writes;
    task->type->free(task->data);
    g_clear_error(&task->error);
    g_free(task);
}

static Job *submit(Task task, JobPriority priority)
{
    static const JobType job_type = {run_task, finish_task, free_task};
    Task *copy = g_new(Task, 1);
    *copy = task;
    task.workers->writers += task.writes;
    return pool_submit(task.workers->pool, priority, &job_type, copy);
}

Job *workers_submit(Workers *workers, JobPriority priority, const TaskType *type, void *data)
{
    return submit((Task){workers, type, data, .writes = true}, priority);
}

Job *workers_submit_reader(Workers *workers, JobPriority priority, const TaskType *type, void *data)
{
    return submit((Task){workers, type, data, .writes = false}, priority);
}

gint64 thread_cpu_us(void)
{
    struct timespec used;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return used.tv_sec * G_USEC_PER_SEC + used.tv_nsec / 1000;
}
