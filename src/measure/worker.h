/* Leads one machine through its system's schedule: every setup, then runs, then every cleanup. It never
 * waits, so that its owner can attend to others. */
#pragma once

#include "measure/kind.h"
#include "measure/node.h"

typedef struct Worker Worker;

/* What the workers of one system share. */
typedef struct {
    const SystemSpec *system;
    const ConnectionSetup *setup;
    Schedule *schedule;
    KindState kinds;
    const Worker *discoverer; /* the one that is running a placeholder's command, or NULL */
} CampaignContext;

/* Takes `node`. `context` must outlive the worker. */
Worker *worker_new(CampaignContext *context, Node *node);
void worker_free(Worker *worker);

Node *worker_node(const Worker *worker);

/* Does what is due. `permit` is NODE_RUNNING, NODE_WAITING or NODE_PAUSED; with the last two it aborts its
 * command, and benchmarks warm up again afterwards. Once the schedule is finished it cleans up and closes,
 * whatever the permit. */
bool worker_advance(Worker *worker, NodeState permit, GError **error);

/* Call when its connection has something to do. */
bool worker_receive(Worker *worker, GError **error);

/* Takes on the cleanups that a supervisor which died has left undone. */
void worker_recover(Worker *worker);

/* Whether the time since worker_advance has gone to runs, and not to setting up, building or waiting. */
bool worker_is_charged(const Worker *worker);

/* Whether a command is running. */
bool worker_is_busy(const Worker *worker);

/* Such as `"make" has been running for 40s`, while a command takes unusually long; else NULL. The caller
 * frees it. */
char *worker_describe_long_step(const Worker *worker);
