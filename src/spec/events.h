/* Names of counter events, and the bundled sets of them in data/events. Letter case does not matter. */
#pragma once

#include "runner/codes.h"

#include <glib.h>
#include <stdbool.h>

#define EVENTS_DEFAULT "default"
#define EVENTS_NONE "none"

typedef struct {
    char *name; /* of the metric */
    char *code; /* for the runner to encode; NULL if it belongs to another CPU model */
} Event;

/* The bundled sets, sorted. Free with g_strfreev. */
char **events_set_names(void);

/* Whether `name` is "none", a set, an event of a set, a raw code such as r2a4, or an event that libpfm4 knows
 * on this CPU. The error suggests a name, and leaves the place for the caller to put before it. */
bool events_check(const char *name, GError **error);

/* The Events, each once, for names of sets and events. `cpu` is like "GenuineIntel-6-6A": the vendor, the
 * family in decimal and the model in hexadecimal. */
GPtrArray *events_expand(const char *const *names, const char *cpu, GError **error);
