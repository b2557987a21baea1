/* What tells a series from its siblings, such as level=9. Names and values are text, and keep their order. */
#pragma once

#include "base/json.h"

#include <stdbool.h>

typedef struct {
    char *name, *value;
} Parameter;

/* All zeros is the empty set. */
typedef struct {
    size_t count;
    Parameter *items;
} Parameters;

/* NULL if there is none of that name. */
const char *parameters_get(const Parameters *parameters, const char *name);

/* Copies both. A name that is already there keeps its place. */
void parameters_set(Parameters *parameters, const char *name, const char *value);

void parameters_remove(Parameters *parameters, const char *name);

Parameters parameters_copy(const Parameters *parameters);
void parameters_clear(Parameters *parameters);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Parameters, parameters_clear)

/* Whether they have the same names and values, in any order, apart from `except`, which may be NULL. */
bool parameters_equal(const Parameters *a, const Parameters *b, const char *except);

/* "gzip (level=9, file=a)", or the base name alone if there is nothing to add. `except` may be NULL. */
char *parameters_name(const char *base_name, const Parameters *parameters, const char *except);

/* The reverse: adds the parameters at the end of `name`, and returns the base name. */
char *parameters_take_from_name(Parameters *parameters, const char *name);

/* Adds each level such as /size=10 or /4KB of a Go benchmark's name, and returns the name without them. With
 * `printed_by_go`, a number such as -8 at its end is GOMAXPROCS, and stays in the name. */
char *parameters_take_from_go_name(Parameters *parameters, const char *name, bool printed_by_go);

/* Sets the key "parameters" of `object`. */
void parameters_write_json(const Parameters *parameters, json_object *object);
