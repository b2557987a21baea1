#include "base/pool.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <sys/eventfd.h>
#include <unistd.h>

enum { PRIORITY_COUNT = JOB_BACKGROUND + 1 };

struct Job {
    const JobType *type;
    void *data;
    Progress progress;
};

struct Pool {
    pthread_mutex_t lock; /* guards `waiting`, `ended` and `closing` */
    pthread_cond_t changed;
    GQueue waiting[PRIORITY_COUNT];
    GQueue ended;
    bool closing;
    GHashTable *uncollected; /* every Job; only the owner uses it */
    int wake_fd;
    size_t thread_count;
    pthread_t threads[];
};

/* Signals stay with the main thread, but for those of a crash, whose handlers must run.
 * Returns how many threads the system allowed. */
static size_t start_threads(pthread_t *threads, size_t count, void *(*work)(void *), void *data)
{
    sigset_t all, before;
    sigfillset(&all);
    static const int crashes[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT};
    for (size_t i = 0; i < G_N_ELEMENTS(crashes); i++)
        sigdelset(&all, crashes[i]);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    size_t started = 0;
    while (started < count && pthread_create(&threads[started], NULL, work, data) == 0)
        started++;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return started;
}

static void join_threads(const pthread_t *threads, size_t count)
{
    for (size_t i = 0; i < count; i++)
        pthread_join(threads[i], NULL);
}

static Job *take_waiting(Pool *pool)
{
    Job *job = NULL;
    for (size_t priority = 0; priority < PRIORITY_COUNT && !job; priority++)
        job = g_queue_pop_head(&pool->waiting[priority]);
    return job;
}

static void *work_on_jobs(void *data)
{
    Pool *pool = data;
    pthread_mutex_lock(&pool->lock);
    for (;;) {
        Job *job = take_waiting(pool);
        if (job) {
            pthread_mutex_unlock(&pool->lock);
            if (!job->progress.cancelled)
                job->type->run(job->data, &job->progress);
            pthread_mutex_lock(&pool->lock);
            g_queue_push_tail(&pool->ended, job);
            eventfd_write(pool->wake_fd, 1);
        } else if (pool->closing) {
            break;
        } else {
            pthread_cond_wait(&pool->changed, &pool->lock);
        }
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

Pool *pool_new(size_t threads)
{
    Pool *pool = g_malloc0(sizeof *pool + threads * sizeof(pthread_t));
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->changed, NULL);
    pool->uncollected = g_hash_table_new(NULL, NULL);
    pool->wake_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    pool->thread_count = start_threads(pool->threads, threads, work_on_jobs, pool);
    /* As with memory, nothing useful can be done without these. */
    if (pool->wake_fd < 0 || pool->thread_count == 0)
        g_error("pool_new: %s", g_strerror(errno));
    return pool;
}

void pool_cancel_all(Pool *pool)
{
    GHashTableIter jobs;
    void *job;
    g_hash_table_iter_init(&jobs, pool->uncollected);
    while (g_hash_table_iter_next(&jobs, &job, NULL))
        progress_cancel(pool_job_progress(job));
}

void pool_free(Pool *pool)
{
    pool_cancel_all(pool);
    pthread_mutex_lock(&pool->lock);
    pool->closing = true;
    pthread_cond_broadcast(&pool->changed);
    pthread_mutex_unlock(&pool->lock);
    join_threads(pool->threads, pool->thread_count);
    pool_collect(pool);

    close(pool->wake_fd);
    g_hash_table_unref(pool->uncollected);
    pthread_cond_destroy(&pool->changed);
    pthread_mutex_destroy(&pool->lock);
    g_free(pool);
}

Job *pool_submit(Pool *pool, JobPriority priority, const JobType *type, void *data)
{
    Job *job = g_new0(Job, 1);
    job->type = type;
    job->data = data;
    g_hash_table_add(pool->uncollected, job);
    pthread_mutex_lock(&pool->lock);
    g_queue_push_tail(&pool->waiting[priority], job);
    pthread_cond_signal(&pool->changed);
    pthread_mutex_unlock(&pool->lock);
    return job;
}

Progress *pool_job_progress(Job *job)
{
    return &job->progress;
}

int pool_wake_fd(const Pool *pool)
{
    return pool->wake_fd;
}

size_t pool_collect(Pool *pool)
{
    eventfd_t wakes;
    pthread_mutex_lock(&pool->lock);
    eventfd_read(pool->wake_fd, &wakes);
    GQueue ended = pool->ended;
    g_queue_init(&pool->ended);
    pthread_mutex_unlock(&pool->lock);

    const size_t count = ended.length;
    for (Job *job; (job = g_queue_pop_head(&ended));) {
        g_hash_table_remove(pool->uncollected, job);
        if (job->type->finish && !job->progress.cancelled)
            job->type->finish(job->data);
        if (job->type->free)
            job->type->free(job->data);
        g_free(job);
    }
    return count;
}

bool pool_idle(const Pool *pool)
{
    return g_hash_table_size(pool->uncollected) == 0;
}

typedef struct {
    atomic_size_t next;
    size_t count;
    void (*task)(size_t index, void *data);
    void *data;
} Loop;

static void *work_on_loop(void *data)
{
    Loop *loop = data;
    for (size_t index; (index = loop->next++) < loop->count;)
        loop->task(index, loop->data);
    return NULL;
}

void pool_for_each(size_t count, size_t threads, void (*task)(size_t index, void *data), void *data)
{
    Loop loop = {.count = count, .task = task, .data = data};
    const size_t wanted = MIN(count, threads ? threads : g_get_num_processors());
    g_autofree pthread_t *others = g_new(pthread_t, wanted);
    const size_t started = wanted > 1 ? start_threads(others, wanted - 1, work_on_loop, &loop) : 0;
    work_on_loop(&loop);
    join_threads(others, started);
}
