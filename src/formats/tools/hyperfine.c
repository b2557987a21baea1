/* What hyperfine --export-json writes. */
#include "base/error.h"
#include "base/units.h"
#include "formats/format.h"
#include "formats/json_file.h"

#include <math.h>

/* Version 2 of the format keeps a given name apart from the command. */
static const char *label_of(const json_object *result)
{
    const char *name = json_text(json_field(result, "name"));
    return *name ? name : json_text(json_field(result, "command"));
}

static void take_parameters(const json_object *result, Parameters *parameters)
{
    json_object *given = json_field(result, "parameters");
    json_take_parameters(given, parameters);
    for (size_t i = 0; i < parameters->count; i++) {
        json_object *value = json_field(json_field(given, parameters->items[i].name), "value");
        if (value)
            parameters_set(parameters, parameters->items[i].name, json_object_get_string(value));
    }
}

/* The parameters are added to a command that does not show them: one that is repeated, or lacks a value that
 * only a --prepare or --setup used. */
static char *name_result(Importer *importer, const json_object *result, GHashTable *repeated)
{
    const char *command = label_of(result);
    g_auto(Parameters) parameters = {0};
    take_parameters(result, &parameters);
    bool all_shown = !g_hash_table_lookup(repeated, command);
    for (size_t i = 0; i < parameters.count; i++)
        all_shown = all_shown && strstr(command, parameters.items[i].value);
    if (!all_shown || parameters.count == 0)
        return importer_name_benchmark(importer, command, &parameters);
    char *name = importer_unique_name(importer, command);
    importer_describe_benchmark(importer, name, command, &parameters);
    return name;
}

/* null stands for a signal. */
static Run run_with_exit(double time_s, json_object *exit)
{
    const int status = json_object_get_int(exit);
    return (Run){.round = RUN_NO_ROUND,
                 .time_s = time_s,
                 .status = status,
                 .outcome = !exit         ? RUN_REPORTED
                            : status != 0 ? RUN_BAD_EXIT
                                          : RUN_GOOD};
}

/* NaN unless it is in that unit. */
static double read_quantity(const json_object *measurement, const char *key, const char *unit)
{
    const json_object *quantity = json_field(measurement, key);
    return g_str_equal(json_text(json_field(quantity, "unit")), unit)
               ? json_number(json_field(quantity, "value"))
               : NAN;
}

/* A run, in version 2 of the format. */
static bool read_measurement(Importer *importer, const json_object *measurement, const char *name,
                             GError **error)
{
    static const struct {
        const char *key, *their_unit, *metric, *unit;
    } usage[] = {{"time_user", "second", METRIC_USER_TIME, UNIT_SECONDS},
                 {"time_system", "second", METRIC_SYSTEM_TIME, UNIT_SECONDS},
                 {"memory_peak_resident", "byte", METRIC_MAX_RSS, UNIT_BYTES}};
    for (size_t i = 0; i < G_N_ELEMENTS(usage); i++)
        if (!importer_add_reading(importer, usage[i].metric, usage[i].unit, BETTER_LOWER,
                                  read_quantity(measurement, usage[i].key, usage[i].their_unit), 1, error))
            return false;
    Run run = run_with_exit(read_quantity(measurement, "time_wall_clock", "second"),
                            json_field(measurement, "exit_code"));
    return importer_add_timed_run(importer, &(RunOrigin){"", "", name}, &run, error);
}

static bool read_result(Importer *importer, const json_object *result, const char *name, GError **error)
{
    const json_object *measurements = json_field(result, "measurements");
    for (size_t i = 0; i < json_length(measurements); i++)
        if (!read_measurement(importer, json_item(measurements, i), name, error))
            return false;
    const json_object *times = json_field(result, "times"), *exits = json_field(result, "exit_codes");
    if (json_length(times) + json_length(measurements) == 0)
        return error_set(
            error, ERROR_INPUT,
            _("%s: \"%s\" has no list of \"times\"; write the file with hyperfine --export-json"),
            importer->input->name, name);
    for (size_t i = 0; i < json_length(times); i++) {
        Run run = {.round = RUN_NO_ROUND, .time_s = json_number(json_item(times, i))};
        if (i < json_length(exits))
            run = run_with_exit(run.time_s, json_item(exits, i));
        if (!importer_add_timed_run(importer, &(RunOrigin){"", "", name}, &run, error))
            return false;
    }
    return true;
}

static bool read_runs(Importer *importer, GError **error)
{
    importer->against_first = true;
    g_autoptr(json_object) root = json_file_read(importer->input, error);
    const json_object *results = json_field(root, "results");
    g_autoptr(GHashTable) repeated = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < json_length(results); i++) {
        char *command = (char *)label_of(json_item(results, i));
        g_hash_table_insert(repeated, command, GINT_TO_POINTER(g_hash_table_contains(repeated, command)));
    }
    for (size_t i = 0; i < json_length(results); i++) {
        g_autofree char *name = name_result(importer, json_item(results, i), repeated);
        if (!read_result(importer, json_item(results, i), name, error))
            return false;
    }
    if (json_field(json_item(results, 0), "memory_usage_byte"))
        importer_add_notice(
            importer,
            _("Memory was left out: hyperfine writes the greatest of all runs so far, not each run's own."));
    return root != NULL;
}

static bool recognise(InputFile *input)
{
    return json_file_has_key(input, "results") &&
           (json_file_has_key(input, "command") || json_file_has_key(input, "times"));
}

const Format format_hyperfine = {.name = "hyperfine",
                                 .description = N_("hyperfine's JSON (--export-json)"),
                                 .recognise = recognise,
                                 .read = read_runs};
