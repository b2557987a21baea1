/* What hyperfine --export-json writes. */
#include "base/error.h"
#include "base/units.h"
#include "formats/format.h"
#include "formats/json_file.h"

/* A parameter that only a --prepare or --setup used does not show in the command, and is added to the name.
 */
static char *name_result(Importer *importer, const json_object *result)
{
    const char *command = json_text(json_field(result, "command"));
    const json_object *given = json_field(result, "parameters");
    if (!json_object_is_type(given, json_type_object))
        return importer_unique_name(importer, command);
    g_auto(Parameters) parameters = {0};
    bool all_shown = true;
    json_object_object_foreach(given, key, value)
    {
        parameters_set(&parameters, key, json_text(value));
        all_shown = all_shown && strstr(command, json_text(value));
    }
    g_autofree char *whole = all_shown ? g_strdup(command) : parameters_name(command, &parameters, NULL);
    char *name = importer_unique_name(importer, whole);
    importer_describe_benchmark(importer, name, command, &parameters);
    return name;
}

static bool read_result(Importer *importer, const json_object *result, GError **error)
{
    g_autofree char *name = name_result(importer, result);
    const json_object *times = json_field(result, "times"), *exits = json_field(result, "exit_codes");
    if (json_length(times) == 0)
        return error_set(
            error, ERROR_INPUT,
            _("%s: \"%s\" has no list of \"times\"; write the file with hyperfine --export-json"),
            importer->input->name, name);
    for (size_t i = 0; i < json_length(times); i++) {
        Run run = {.round = RUN_NO_ROUND, .time_s = json_number(json_item(times, i))};
        run.status = json_object_get_int(json_item(exits, i));
        if (i < json_length(exits) && !json_item(exits, i)) /* null stands for a signal */
            run.outcome = RUN_REPORTED;
        else if (run.status != 0)
            run.outcome = RUN_BAD_EXIT;
        const double memory = json_number(json_item(json_field(result, "memory_usage_byte"), i));
        if (!importer_add_reading(importer, METRIC_MAX_RSS, UNIT_BYTES, BETTER_LOWER, memory, 1, error) ||
            !importer_add_timed_run(importer, &(RunOrigin){"", "", name}, &run, error))
            return false;
    }
    return true;
}

static bool read_runs(Importer *importer, GError **error)
{
    importer->against_first = true;
    g_autoptr(json_object) root = json_file_read(importer->input, error);
    const json_object *results = json_field(root, "results");
    for (size_t i = 0; i < json_length(results); i++)
        if (!read_result(importer, json_item(results, i), error))
            return false;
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
