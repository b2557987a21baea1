#include "formats/json_file.h"

#include "base/error.h"
#include "base/text.h"
#include "formats/importer.h"

#include <math.h>

/* json-c takes some 130 bytes for a value, three times that for a list, and seven times for an object. */
enum { MAX_MEBIBYTES = 64, MAX_VALUES = 2500000, LIST_VALUES = 3, OBJECT_VALUES = 7 };

#define SPACE " \t\r\n"

bool json_file_has_key(const InputFile *input, const char *key)
{
    const char first = input->head[strspn(input->head, SPACE)];
    g_autofree char *quoted = g_strdup_printf("\"%s\"", key);
    return (first == '{' || first == '[') && strstr(input->head, quoted);
}

bool json_has_room(const char *text, size_t size, size_t *values)
{
    for (const char *at = text; at < text + size; at++)
        *values += *at == '{' ? OBJECT_VALUES : *at == '[' ? LIST_VALUES : *at == ',';
    return *values <= MAX_VALUES;
}

bool json_refuse_values(const InputFile *input, GError **error)
{
    return error_set(error, ERROR_INPUT,
                     _("%s: this JSON has too many values; split it, or save the runs as CSV"), input->name);
}

json_object *json_line_read(const char *text)
{
    return json_has_room(text, strlen(text), &(size_t){0}) ? json_tokener_parse(text) : NULL;
}

static size_t line_at(const char *text, size_t offset)
{
    size_t line = 1;
    for (size_t i = 0; i < offset; i++)
        line += text[i] == '\n';
    return line;
}

/* C's printf writes inf, -inf and -nan, which json-c knows only as NaN. They are all missing values. */
static void respell_non_numbers(char *text)
{
    bool quoted = false;
    for (char *at = text; *at; at++) {
        if (*at == '"') {
            quoted = !quoted;
        } else if (quoted) {
            at += at[0] == '\\' && at[1];
        } else if ((strncmp(at, "inf", 3) == 0 || strncmp(at, "nan", 3) == 0) && !g_ascii_isalpha(at[3])) {
            at[0] = at[2] = 'N';
            at[1] = 'a';
            if (at > text && at[-1] == '-')
                at[-1] = ' ';
        }
    }
}

json_object *json_file_read(InputFile *input, GError **error)
{
    const off_t size = input->end - input->start;
    if (size > (off_t)MAX_MEBIBYTES << 20) {
        error_set(error, ERROR_INPUT,
                  _("%s: this JSON is larger than %d MiB; split it, or save the runs as CSV"), input->name,
                  MAX_MEBIBYTES);
        return NULL;
    }
    g_autofree char *text = g_malloc((size_t)size + 1);
    input_rewind(input);
    const size_t length = fread(text, 1, (size_t)size, input->stream);
    text[length] = '\0';
    respell_non_numbers(text);
    if (!json_has_room(text, length, &(size_t){0})) {
        json_refuse_values(input, error);
        return NULL;
    }

    json_tokener *tokener = json_tokener_new();
    g_autoptr(json_object) root = json_tokener_parse_ex(tokener, text, (int)length + 1);
    const size_t end = MIN(json_tokener_get_parse_end(tokener), length);
    const char *cause =
        root ? _("more follows its end") : json_tokener_error_desc(json_tokener_get_error(tokener));
    json_tokener_free(tokener);
    if (root && !text[end + strspn(text + end, SPACE)])
        return g_steal_pointer(&root);
    error_set(error, ERROR_INPUT,
              _("%s:%zu: this is not valid JSON (%s); check that it is one whole file, with nothing added"),
              input->name, line_at(text, end), cause);
    return NULL;
}

json_object *json_field(const json_object *object, const char *key)
{
    return json_object_object_get(object, key);
}

size_t json_length(const json_object *array)
{
    return json_object_is_type(array, json_type_array) ? json_object_array_length(array) : 0;
}

json_object *json_item(const json_object *array, size_t index)
{
    return index < json_length(array) ? json_object_array_get_idx(array, index) : NULL;
}

double json_number(const json_object *value)
{
    const bool numeric =
        json_object_is_type(value, json_type_double) || json_object_is_type(value, json_type_int);
    return numeric && isfinite(json_object_get_double(value)) ? json_object_get_double(value) : NAN;
}

const char *json_text(json_object *value)
{
    return json_object_is_type(value, json_type_string) ? json_object_get_string(value) : "";
}

void json_take_parameters(json_object *object, Parameters *parameters)
{
    if (!json_object_is_type(object, json_type_object))
        return;
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    json_object_object_foreach(object, key, value)
    {
        if (value)
            g_ptr_array_add(names, key);
    }
    text_sort(names);
    for (guint i = 0; i < MIN(names->len, IMPORT_MAX_PARAMETERS); i++)
        parameters_set(parameters, names->pdata[i],
                       json_object_get_string(json_field(object, names->pdata[i])));
}
