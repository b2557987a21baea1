/* Leads one runner through a schedule: every setup, then the runs, then every cleanup. It never waits for a
 * command, so that its owner can attend to other things. A runner that dies is replaced. */
#pragma once

#include "campaign/schedule.h"

typedef struct Worker Worker;

/* `scratch` is the folder for benchmarks that name none. It and `schedule` must outlive the worker. */
Worker *worker_new(Schedule *schedule, const char *scratch);
void worker_free(Worker *worker);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Worker, worker_free)

/* Starts the next command, unless one is running or there is nothing left to do. */
bool worker_start(Worker *worker, GError **error);

/* To poll while a command is running; -1 otherwise. */
int worker_fd(const Worker *worker);

/* Call when that descriptor is readable. */
bool worker_receive(Worker *worker, GError **error);

/* Kills the command in progress and waits for that. Benchmarks warm up again afterwards. */
bool worker_interrupt(Worker *worker, GError **error);

/* Whether the command in progress works for a benchmark that has been finished meanwhile. */
bool worker_is_overtaken(const Worker *worker);
