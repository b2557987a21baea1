#include "base/json.h"

#include "base/number.h"

#include <math.h>

json_object *json_new_number(double value)
{
    if (!isfinite(value))
        return NULL;
    return json_object_new_double_s(value, number_format(value).text);
}

void json_set_number(json_object *object, const char *key, double value)
{
    json_object_object_add(object, key, json_new_number(value));
}

void json_set_count(json_object *object, const char *key, size_t count)
{
    json_object_object_add(object, key, json_object_new_uint64(count));
}

void json_set_bool(json_object *object, const char *key, bool value)
{
    json_object_object_add(object, key, json_object_new_boolean(value));
}

void json_set_text(json_object *object, const char *key, const char *text)
{
    g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;
    json_object_object_add(object, key, valid ? json_object_new_string(valid) : NULL);
}

json_object *json_set_array(json_object *object, const char *key)
{
    json_object *array = json_object_new_array();
    json_object_object_add(object, key, array);
    return array;
}

json_object *json_set_object(json_object *object, const char *key)
{
    json_object *child = json_object_new_object();
    json_object_object_add(object, key, child);
    return child;
}

json_object *json_append_object(json_object *array)
{
    json_object *child = json_object_new_object();
    json_object_array_add(array, child);
    return child;
}

const char *json_pretty(json_object *object)
{
    return json_object_to_json_string_ext(object, JSON_C_TO_STRING_PRETTY | JSON_C_TO_STRING_SPACED |
                                                      JSON_C_TO_STRING_NOSLASHESCAPE);
}
