#include "ui/core/workers.h"

#include <time.h>

/* Enough that a study and two long analyses leave one thread for polling and steering. */
enum { THREADS = 4 };

struct Workers {
    Pool *pool;
    char *store_path;
    GAsyncQueue *idle_stores;
};

typedef struct {
    Workers *workers;
    const TaskType *type;
    void *data;
    GError *error;
} Task;

Workers *workers_new(const char *store_path)
{
    Workers *workers = g_new(Workers, 1);
    *workers = (Workers){pool_new(THREADS), g_strdup(store_path),
                         g_async_queue_new_full((GDestroyNotify)store_close)};
    return workers;
}

void workers_free(Workers *workers)
{
    pool_free(workers->pool);
    g_async_queue_unref(workers->idle_stores);
    g_free(workers->store_path);
    g_free(workers);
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
    task->type->free(task->data);
    g_clear_error(&task->error);
    g_free(task);
}

Job *workers_submit(Workers *workers, JobPriority priority, const TaskType *type, void *data)
{
    static const JobType job_type = {run_task, finish_task, free_task};
    const Task task = {workers, type, data, NULL};
    return pool_submit(workers->pool, priority, &job_type, g_memdup2(&task, sizeof task));
}

gint64 thread_cpu_us(void)
{
    struct timespec used;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return used.tv_sec * G_USEC_PER_SEC + used.tv_nsec / 1000;
}
