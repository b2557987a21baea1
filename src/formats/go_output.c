#include "formats/go_output.h"

#include "base/units.h"
#include "formats/naming.h"

#include <math.h>

#define FAILURE_MARK "--- FAIL: "
#define BLANKS " \t\r"

static void clear_value(void *value)
{
    g_free(((GoValue *)value)->unit);
}

void go_output_init(GoOutput *output)
{
    *output = (GoOutput){.package = g_string_new(NULL),
                         .name = g_string_new(NULL),
                         .values = g_array_new(FALSE, FALSE, sizeof(GoValue)),
                         .directions = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                         .awaited = g_string_new(NULL)};
    g_array_set_clear_func(output->values, clear_value);
}

void go_output_clear(GoOutput *output)
{
    g_string_free(output->package, TRUE);
    g_string_free(output->name, TRUE);
    g_string_free(output->awaited, TRUE);
    g_array_unref(output->values);
    g_hash_table_unref(output->directions);
}

static void take_word(GString *word, const char *text)
{
    g_string_append_len(g_string_truncate(word, 0), text, (gssize)strcspn(text, BLANKS));
}

/* Pairs of a number and a unit, up to the end of the line. */
static bool read_values(GoOutput *output, const char *text)
{
    output->time_s = NAN;
    g_array_set_size(output->values, 0);
    size_t pairs = 0;
    for (text += strspn(text, BLANKS); *text; text += strspn(text, BLANKS), pairs++) {
        char *end;
        const double value = g_ascii_strtod(text, &end);
        const char *unit = end + strspn(end, BLANKS);
        const size_t length = strcspn(unit, BLANKS);
        if (end == text || unit == end || length == 0)
            return false;
        text = unit + length;
        if (length == strlen("ns/op") && g_str_has_prefix(unit, "ns/op"))
            output->time_s = value / 1e9;
        else if (isfinite(value))
            g_array_append_vals(output->values, &(GoValue){g_strndup(unit, length), value}, 1);
    }
    /* benchstat's own name for the time. */
    for (guint i = 0; isnan(output->time_s) && i < output->values->len; i++) {
        if (g_str_equal(g_array_index(output->values, GoValue, i).unit, "sec/op")) {
            output->time_s = g_array_index(output->values, GoValue, i).value;
            g_array_remove_index(output->values, i);
        }
    }
    return pairs > 0;
}

/* Go puts a tab after the number of iterations, which tells it from what a benchmark printed before it. */
static bool read_result(GoOutput *output, const char *text)
{
    for (const char *tab = strchr(text, '\t'); tab; tab = strchr(tab + 1, '\t')) {
        const char *count = tab;
        while (count > text && g_ascii_isdigit(count[-1]))
            count--;
        if (count < tab && read_values(output, tab)) {
            output->iterations = g_ascii_strtod(count, NULL);
            return true;
        }
    }
    return false;
}

/* A whole result, whatever blanks part its fields. */
static bool read_retyped_result(GoOutput *output, const char *line)
{
    const char *count = line + strcspn(line, BLANKS);
    count += strspn(count, BLANKS);
    const char *values = count + strspn(count, G_CSET_DIGITS);
    if (!g_str_has_prefix(line, "Benchmark") || g_ascii_islower(line[strlen("Benchmark")]) ||
        values == count || !g_ascii_isspace(*values) || !read_values(output, values))
        return false;
    take_word(output->name, line);
    output->iterations = g_ascii_strtod(count, NULL);
    return true;
}

/* Takes a name that is padded up to a tab, and returns what follows; else the whole line. */
static const char *read_name(GoOutput *output, const char *line)
{
    const char *name = strstr(line, "Benchmark");
    if (!name || g_ascii_islower(name[strlen("Benchmark")]) ||
        g_str_has_prefix(line, "    ")) /* b.Log is indented */
        return line;
    const char *end = name + strcspn(name, BLANKS);
    end += strspn(end, " ");
    if (*end != '\t')
        return line;
    take_word(output->awaited, name);
    return end + 1;
}

static void read_direction(GoOutput *output, const char *text)
{
    text += strspn(text, BLANKS);
    const bool higher = strstr(text, "better=higher") != NULL;
    if (higher || strstr(text, "better=lower"))
        g_hash_table_insert(output->directions, g_strndup(text, strcspn(text, BLANKS)),
                            GINT_TO_POINTER(higher ? BETTER_HIGHER : BETTER_LOWER));
}

static Direction direction_of(const GoOutput *output, const char *unit)
{
    void *known;
    if (g_hash_table_lookup_extended(output->directions, unit, NULL, &known))
        return (Direction)GPOINTER_TO_INT(known);
    const Direction better = naming_direction(unit, unit);
    g_hash_table_insert(output->directions, g_strdup(unit), GINT_TO_POINTER(better));
    return better;
}

GoLine go_output_read(GoOutput *output, const char *line)
{
    if (g_str_has_prefix(line, "pkg: "))
        take_word(output->package, line + strlen("pkg: "));
    if (g_str_has_prefix(line, "Unit "))
        read_direction(output, line + strlen("Unit "));
    output->announced = true;
    /* While a result is awaited, such a line is one of the benchmark's prints, unless Go has set it out. */
    if ((output->awaited->len == 0 || strchr(line, '\t')) && read_retyped_result(output, line)) {
        g_string_truncate(output->awaited, 0);
        return GO_LINE_RESULT;
    }
    const char *rest = read_name(output, line);
    const char *failure = strstr(line, FAILURE_MARK "Benchmark");
    if (failure) {
        take_word(output->name, failure + strlen(FAILURE_MARK));
        output->announced = g_str_has_prefix(output->awaited->str, output->name->str);
        if (output->announced)
            g_string_assign(output->name, output->awaited->str);
        g_string_truncate(output->awaited, 0);
        return GO_LINE_FAILURE;
    }
    if (output->awaited->len == 0 || !read_result(output, rest))
        return GO_LINE_OTHER;
    g_string_assign(output->name, output->awaited->str);
    g_string_truncate(output->awaited, 0);
    return GO_LINE_RESULT;
}

bool go_output_readings(const GoOutput *output, Store *store, GArray *readings, GError **error)
{
    for (guint i = 0; i < output->values->len; i++) {
        const GoValue *value = &g_array_index(output->values, GoValue, i);
        const char *unit = g_str_equal(value->unit, "B/op") ? UNIT_BYTES : value->unit;
        const Direction better = direction_of(output, value->unit);
        const bool taken = g_str_equal(value->unit, METRIC_TIME) ||
                           g_str_equal(value->unit, METRIC_MAX_RSS) ||
                           g_str_equal(value->unit, METRIC_ITERATIONS);
        g_autofree char *own = taken ? g_strconcat("reported-", value->unit, NULL) : NULL;
        const Reading reading = {store_metric(store, taken ? own : value->unit, unit, better, error),
                                 value->value, 1};
        if (!reading.metric)
            return false;
        g_array_append_val(readings, reading);
    }
    const Reading count = {store_metric(store, METRIC_ITERATIONS, "", BETTER_UNKNOWN, error),
                           output->iterations, 1};
    if (isfinite(count.value))
        g_array_append_val(readings, count);
    return count.metric != 0;
}
