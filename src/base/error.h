/* The one error domain. A message is translated, and names the place, the cause and the cure. */
#pragma once

#include <glib.h>
#include <glib/gi18n.h>
#include <stdbool.h>

#define VARSCOPE_ERROR error_domain()

typedef enum {
    ERROR_INPUT,  /* bad usage or input: exit status 2 */
    ERROR_FAILED, /* the work could not be done: exit status 3 */
    ERROR_CANCELLED,
} ErrorKind;

GQuark error_domain(void);

/* Sets `error` and returns false, so that a failure is one statement: `return error_set(...)`. */
bool error_set(GError **error, ErrorKind kind, const char *format, ...) G_GNUC_PRINTF(3, 4);
