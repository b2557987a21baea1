/* A pool of threads that runs cancellable jobs and hands their results back to the thread that owns it. */
#pragma once

#include "base/progress.h"

typedef struct Pool Pool;
typedef struct Job Job;

typedef enum { JOB_URGENT, JOB_NORMAL, JOB_BACKGROUND } JobPriority;

typedef struct {
    void (*run)(void *data, Progress *progress); /* on a pool thread; leaves its result in `data` */
    void (*finish)(void *data);                  /* on the owner's thread; not called for a cancelled job */
    void (*free)(void *data);                    /* on the owner's thread, always, and last */
} JobType;

Pool *pool_new(size_t threads);

void pool_cancel_all(Pool *pool);

/* Cancels every job, and waits for those that are running. */
void pool_free(Pool *pool);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Pool, pool_free)

/* Jobs of one priority start in the order given. The job is valid until its `free` is called. */
Job *pool_submit(Pool *pool, JobPriority priority, const JobType *type, void *data);

/* For watching or cancelling the job. */
Progress *pool_job_progress(Job *job);

/* Becomes readable when pool_collect has something to do. */
int pool_wake_fd(const Pool *pool);

/* Finishes and frees the jobs that have ended. Never waits. Returns how many there were. */
size_t pool_collect(Pool *pool);

/* Whether every job has been collected. */
bool pool_idle(const Pool *pool);

/* Calls task(index, data) for each index below `count`, on up to `threads` threads (0: one for each CPU),
 * and returns when all are done. */
void pool_for_each(size_t count, size_t threads, void (*task)(size_t index, void *data), void *data);
