/* The job pool, with a store for each job: how the UI thread gets things done without waiting. */
#pragma once

#include "base/pool.h"
#include "store/store.h"

typedef struct Workers Workers;

typedef struct {
    void (*run)(void *data, Store *store, Progress *progress, GError **error); /* on a pool thread */
    void (*finish)(void *data, const GError *error); /* on the UI thread, unless it was cancelled */
    void (*free)(void *data);                        /* on the UI thread, always */
} TaskType;

Workers *workers_new(const char *store_path);
void workers_free(Workers *workers);

/* Cancels every job, and waits for those that write. Returns whether the others have ended too. */
bool workers_stop(Workers *workers);

/* For pool_wake_fd, pool_collect and pool_idle. */
Pool *workers_pool(const Workers *workers);

Job *workers_submit(Workers *workers, JobPriority priority, const TaskType *type, void *data);

/* For a task of which nothing is lost if the process ends in the middle of it. */
Job *workers_submit_reader(Workers *workers, JobPriority priority, const TaskType *type, void *data);

/* Processor time that the calling thread has used. */
gint64 thread_cpu_us(void);
