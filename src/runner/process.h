/* What the guard, the runner and its subreapers have in common: signals, the clock and memory. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

#define NS_PER_MS INT64_C(1000000)
#define NS_PER_S INT64_C(1000000000)

/* Undoes whatever was inherited: descriptors above 2 are closed, and no signal is ignored. Signals are then
 * blocked rather than handled, so that a command needs only an empty mask to start clean. */
bool process_reset(void);

/* Makes this process the parent of its orphaned descendants, and asks for SIGTERM when `parent` dies. */
void process_adopt_orphans(pid_t parent);

/* Readable when a child has ended, or when this process is asked to end. */
int process_signal_fd(void);

/* Empties that descriptor. Returns whether this process has ever been asked to end. */
bool process_take_signals(void);

/* The same answer, as last seen. */
bool process_must_end(void);

/* Waits for a signal, for at most `timeout_ms` (-1: for ever), then does the same. */
bool process_await_signal(int timeout_ms);

/* Monotonic. */
int64_t process_now_ns(void);

/* As reallocarray. Without memory the process exits, and the guard clears up. */
void *process_resize(void *memory, size_t count, size_t size);
