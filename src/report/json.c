#include "report/json.h"

#include <math.h>

json_object *json_new_number(double value)
{
    if (!isfinite(value))
        return NULL;
    /* 0.1 rather than 0.10000000000000001, wherever that reads back as the same number. */
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    if (g_ascii_strtod(g_ascii_formatd(text, sizeof text, "%.15g", value), NULL) != value)
        g_ascii_dtostr(text, sizeof text, value);
    return json_object_new_double_s(value, text);
}

void json_set_number(json_object *object, const char *key, double value)
{
    json_object_object_add(object, key, json_new_number(value));
}

void json_set_count(json_object *object, const char *key, size_t count)
{
    json_object_object_add(object, key, json_object_new_uint64(count));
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
