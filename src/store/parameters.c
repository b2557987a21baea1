/* Parameters as data, and as they are written in names. */
#include "store/parameters.h"

#include "base/go_name.h"

#include <string.h>

/* A name with more is not taken apart further, so that its cost stays in proportion to its length. */
enum { MOST_IN_A_NAME = 100 };

static Parameter *find(const Parameters *parameters, const char *name)
{
    for (size_t i = 0; i < parameters->count; i++)
        if (g_str_equal(parameters->items[i].name, name))
            return &parameters->items[i];
    return NULL;
}

const char *parameters_get(const Parameters *parameters, const char *name)
{
    const Parameter *parameter = find(parameters, name);
    return parameter ? parameter->value : NULL;
}

void parameters_set(Parameters *parameters, const char *name, const char *value)
{
    char *copy = g_strdup(value);
    Parameter *known = find(parameters, name);
    if (known) {
        g_free(known->value);
        known->value = copy;
        return;
    }
    parameters->items = g_renew(Parameter, parameters->items, parameters->count + 1);
    parameters->items[parameters->count++] = (Parameter){g_strdup(name), copy};
}

void parameters_remove(Parameters *parameters, const char *name)
{
    Parameter *parameter = find(parameters, name);
    if (!parameter)
        return;
    g_free(parameter->name);
    g_free(parameter->value);
    const Parameter *last = &parameters->items[--parameters->count];
    memmove(parameter, parameter + 1, (size_t)(last - parameter) * sizeof *parameter);
}

Parameters parameters_copy(const Parameters *parameters)
{
    const Parameters copy = {parameters->count, g_new(Parameter, parameters->count)};
    for (size_t i = 0; i < copy.count; i++)
        copy.items[i] =
            (Parameter){g_strdup(parameters->items[i].name), g_strdup(parameters->items[i].value)};
    return copy;
}

void parameters_clear(Parameters *parameters)
{
    for (size_t i = 0; i < parameters->count; i++) {
        g_free(parameters->items[i].name);
        g_free(parameters->items[i].value);
    }
    g_free(parameters->items);
    *parameters = (Parameters){0};
}

static bool all_are_in(const Parameters *some, const Parameters *others, const char *except)
{
    for (size_t i = 0; i < some->count; i++) {
        const Parameter *parameter = &some->items[i];
        if (g_strcmp0(parameter->name, except) != 0 &&
            g_strcmp0(parameter->value, parameters_get(others, parameter->name)) != 0)
            return false;
    }
    return true;
}

bool parameters_equal(const Parameters *a, const Parameters *b, const char *except)
{
    return all_are_in(a, b, except) && all_are_in(b, a, except);
}

char *parameters_name(const char *base_name, const Parameters *parameters, const char *except)
{
    GString *name = g_string_new(base_name);
    size_t written = 0;
    for (size_t i = 0; i < parameters->count; i++) {
        const Parameter *parameter = &parameters->items[i];
        if (g_strcmp0(parameter->name, except) != 0)
            g_string_append_printf(name, "%s%s=%s", written++ ? ", " : " (", parameter->name,
                                   parameter->value);
    }
    if (written)
        g_string_append_c(name, ')');
    return g_string_free(name, FALSE);
}

/* The length of the parameter's name if `text` starts like NAME=, else 0. */
static size_t key_length(const char *text)
{
    const size_t length = strspn(text, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-");
    return text[length] == '=' ? length : 0;
}

/* The next `separator` that has NAME= after it, or NULL. */
static char *find_before_key(char *text, const char *separator)
{
    while ((text = strstr(text, separator)) && !key_length(text + strlen(separator)))
        text++;
    return text;
}

char *parameters_take_from_name(Parameters *parameters, const char *name)
{
    /* A repeated benchmark has a number, such as " #2", after its parameters. */
    const char *end = strrchr(name, ')');
    if (!end || (end[1] && !g_regex_match_simple("^ #[0-9]+$", end + 1, 0, 0)))
        return g_strdup(name);
    g_autofree char *text = g_strndup(name, (size_t)(end - name));
    char *list = NULL;
    for (char *at = text; (at = find_before_key(at, " (")); at++)
        list = at;
    if (!list)
        return g_strdup(name);
    for (char *item = list; item;) {
        *item = '\0';
        char *key = item + 2, *value = key + key_length(key) + 1;
        item = parameters->count < MOST_IN_A_NAME ? find_before_key(value, ", ") : NULL;
        if (item)
            *item = '\0';
        value[-1] = '\0';
        parameters_set(parameters, key, value);
    }
    return g_strconcat(text, end + 1, NULL);
}

/* Takes a level such as 1024, 4KB or 1e6 as the parameter `size`, then `size2` and so on; and one such as
 * items_10 as `items`. */
static bool take_size(Parameters *parameters, const char *level)
{
    const char *bar = strrchr(level, '_'), *value = bar ? bar + 1 : level;
    if (!g_ascii_isdigit(*value) || bar == level || parameters->count >= MOST_IN_A_NAME ||
        !g_regex_match_simple("^(0|[1-9][0-9]*)(e[0-9]{1,2})?([kmg]i?)?b?$", value,
                              G_REGEX_CASELESS | G_REGEX_RAW, 0))
        return false;
    g_autofree char *stem = bar ? g_strndup(level, (size_t)(bar - level)) : g_strdup("size");
    g_autofree char *key = g_strdup(stem);
    for (int number = 2; find(parameters, key); number++) {
        g_free(key);
        key = g_strdup_printf("%s%d", stem, number);
    }
    parameters_set(parameters, key, value);
    return true;
}

char *parameters_take_from_go_name(Parameters *parameters, const char *name, bool printed_by_go)
{
    /* Go's own names have no blanks. What follows one is a campaign's label. */
    g_autofree char *path = g_strndup(name, strcspn(name, " "));
    char *dash = strrchr(path, '-');
    if (printed_by_go && dash && dash > path && dash[-1] != '=' &&
        g_ascii_string_to_unsigned(dash + 1, 10, 1, G_MAXUINT, NULL, NULL))
        *dash = '\0';

    const char *function = go_name_function(path);
    GString *base = g_string_new_len(path, function ? function - path : 0);
    g_auto(GStrv) levels = g_strsplit(path + base->len, "/", -1);
    for (char **level = levels; *level; level++) {
        const size_t length = strcspn(*level, "=");
        g_autofree char *key = g_strndup(*level, length);
        if (level > levels && length > 0 && (*level)[length] && parameters->count < MOST_IN_A_NAME &&
            !find(parameters, key))
            parameters_set(parameters, key, *level + length + 1);
        else if (!function || level == levels || (*level)[length] || !take_size(parameters, *level))
            g_string_append_printf(base, "%s%s", level > levels ? "/" : "", *level);
    }
    g_string_append(base, name + strlen(path));
    return g_string_free(base, FALSE);
}

void parameters_write_json(const Parameters *parameters, json_object *object)
{
    json_object *values = json_set_object(object, "parameters");
    for (size_t i = 0; i < parameters->count; i++)
        json_set_text(values, parameters->items[i].name, parameters->items[i].value);
}
