/* Reading other tools' JSON. The accessors take NULL and values of the wrong type, and then find nothing. */
#pragma once

#include "base/input.h"
#include "base/json.h"
#include "store/parameters.h"

#include <json.h>

/* Whether the input starts like JSON and soon has that key. */
bool json_file_has_key(const InputFile *input, const char *key);

/* An error gives the line. */
json_object *json_file_read(InputFile *input, GError **error);

/* NULL if it is not JSON, or has too many values. */
json_object *json_line_read(const char *text);

/* Adds the values in a piece of JSON to `values`, and says whether so many may be parsed into memory. */
bool json_has_room(const char *text, size_t size, size_t *values);

/* Returns false. */
bool json_refuse_values(const InputFile *input, GError **error);

json_object *json_field(const json_object *object, const char *key);
size_t json_length(const json_object *array);
json_object *json_item(const json_object *array, size_t index);

/* NaN unless it is a finite number. */
double json_number(const json_object *value);

/* "" unless it is a string. */
const char *json_text(json_object *value);

/* Adds an object's members, of any type, in the order of their names. */
void json_take_parameters(json_object *object, Parameters *parameters);
