/* What the supervisor sends: lines, the bytes of files, and the marks that may come during a run. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* The next request, valid until the next call; NULL when there will be no more. Pings are answered here. */
char *input_line(void);

/* Some of the next `wanted` bytes, valid until the next call; NULL at the end of the input. */
const char *input_bytes(size_t wanted, size_t *length);

/* Whether an abort arrived together with the last line. */
bool input_holds_abort(void);

/* For when stdin is readable during a run: answers a ping, and returns whether the run must end. */
bool input_aborts_run(void);

/* From now on, that many seconds without input kill this process, even in a write that a frozen link blocks.
 * Its guard then clears up. */
void input_set_patience(unsigned seconds);

/* Stops and restarts that clock, for while another process reads the input. */
void input_pause_timeout(void);
void input_restart_timeout(void);
