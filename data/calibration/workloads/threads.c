/* Threads that share work, locks and cache lines. Much depends on where and when the scheduler runs them. */
#include "workload.h"

#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <stdalign.h>
#include <stdatomic.h>

enum { MAX_THREADS = 16, CACHE_LINE = 64 };

typedef struct {
    size_t size, thread_count;
    atomic_size_t started;
    pthread_mutex_t mutex;
    pthread_cond_t changed;
    pthread_barrier_t barrier;
    size_t guarded; /* by `mutex` */
    alignas(CACHE_LINE) atomic_size_t neighbours[MAX_THREADS];
} Shared;

static void require_success(int code, const char *call)
{
    errno = code;
    require(code == 0, call);
}

static uint64_t run_threads(void *(*work)(void *shared), size_t count, size_t size)
{
    Shared shared = {.size = size,
                     .thread_count = count,
                     .mutex = PTHREAD_MUTEX_INITIALIZER,
                     .changed = PTHREAD_COND_INITIALIZER};
    require_success(pthread_barrier_init(&shared.barrier, NULL, (unsigned)count), "pthread_barrier_init");
    pthread_t threads[MAX_THREADS];
    for (size_t i = 0; i < count; i++)
        require_success(pthread_create(&threads[i], NULL, work, &shared), "pthread_create");
    for (size_t i = 0; i < count; i++)
        pthread_join(threads[i], NULL);
    pthread_barrier_destroy(&shared.barrier);
    return shared.guarded + shared.neighbours[0];
}

static void *compute_alone(void *data)
{
    Shared *shared = data;
    Random random = fixed_random();
    size_t sum = 0;
    for (size_t i = 0; i < shared->size; i++)
        sum += random_next(&random);
    shared->neighbours[0] += sum;
    return NULL;
}

static uint64_t parallel_pair(size_t steps)
{
    return run_threads(compute_alone, 2, steps);
}

static uint64_t many_threads(size_t steps)
{
    return run_threads(compute_alone, MAX_THREADS, steps);
}

static uint64_t thread_churn(size_t count)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += run_threads(compute_alone, 1, 1);
    return sum;
}

static void *count_under_lock(void *data)
{
    Shared *shared = data;
    for (size_t i = 0; i < shared->size; i++) {
        pthread_mutex_lock(&shared->mutex);
        shared->guarded++;
        pthread_mutex_unlock(&shared->mutex);
    }
    return NULL;
}

static uint64_t contended_mutex(size_t steps)
{
    return run_threads(count_under_lock, 4, steps);
}

static void *count_beside_others(void *data)
{
    Shared *shared = data;
    atomic_size_t *own = &shared->neighbours[shared->started++];
    for (size_t i = 0; i < shared->size; i++)
        ++*own;
    return NULL;
}

/* Slow if the threads overlap on two cores, and fast if they happen to take turns. */
static uint64_t false_sharing(size_t steps)
{
    return run_threads(count_beside_others, 2, steps);
}

static void *take_turns(void *data)
{
    Shared *shared = data;
    const size_t own = shared->started++;
    pthread_mutex_lock(&shared->mutex);
    for (size_t i = 0; i < shared->size; i++) {
        while (shared->guarded % shared->thread_count != own)
            pthread_cond_wait(&shared->changed, &shared->mutex);
        shared->guarded++;
        pthread_cond_broadcast(&shared->changed);
    }
    pthread_mutex_unlock(&shared->mutex);
    return NULL;
}

static uint64_t condition_handoff(size_t turns)
{
    return run_threads(take_turns, 2, turns);
}

static void *meet_at_barrier(void *data)
{
    Shared *shared = data;
    for (size_t i = 0; i < shared->size; i++)
        pthread_barrier_wait(&shared->barrier);
    return NULL;
}

static uint64_t barrier_rounds(size_t rounds)
{
    return run_threads(meet_at_barrier, 4, rounds);
}

static void *yield_often(void *data)
{
    const Shared *shared = data;
    for (size_t i = 0; i < shared->size; i++)
        sched_yield();
    return NULL;
}

static uint64_t yielding(size_t count)
{
    return run_threads(yield_often, 3, count);
}

const Workload thread_workloads[] = {
    {"parallel-pair", parallel_pair, 2500000},
    {"many-threads", many_threads, 300000},
    {"thread-churn", thread_churn, 60},
    {"contended-mutex", contended_mutex, 18000},
    {"false-sharing", false_sharing, 180000},
    {"condition-handoff", condition_handoff, 80},
    {"barrier-rounds", barrier_rounds, 100},
    {"yielding", yielding, 800},
    {0},
};
