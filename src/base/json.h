/* Building JSON output with json-c. What is unknown is null, never 0. */
#pragma once

#include <glib.h>
#include <json.h>
#include <stdbool.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_object, json_object_put)

/* NULL, which is JSON's null, unless the value is finite. */
json_object *json_new_number(double value);

void json_set_number(json_object *object, const char *key, double value);
void json_set_count(json_object *object, const char *key, size_t count);
void json_set_bool(json_object *object, const char *key, bool value);

/* NULL gives null. */
void json_set_text(json_object *object, const char *key, const char *text);

/* These return the new, empty child, which its parent owns. */
json_object *json_set_array(json_object *object, const char *key);
json_object *json_set_object(json_object *object, const char *key);
json_object *json_append_object(json_object *array);

/* As every command prints it. The text belongs to `object`. */
const char *json_pretty(json_object *object);
