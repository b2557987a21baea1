/* How far long work has come, and whether it is still wanted. Any thread may use one, and NULL is allowed. */
#pragma once

#include <glib.h>
#include <stdatomic.h>
#include <stdbool.h>

typedef struct {
    atomic_size_t done, total; /* in steps of the work's own choosing */
    atomic_bool cancelled;
} Progress;

void progress_expect(Progress *progress, size_t more_steps);
void progress_advance(Progress *progress, size_t steps);

/* From 0 to 1. */
double progress_fraction(const Progress *progress);

void progress_cancel(Progress *progress);

/* Sets `error`, which may be NULL, to ERROR_CANCELLED if the work should stop. */
bool progress_cancelled(const Progress *progress, GError **error);
