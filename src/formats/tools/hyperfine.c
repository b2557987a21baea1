/* What hyperfine --export-json writes. */
#include "base/error.h"
#include "formats/format.h"
#include "formats/json_file.h"

/* The parameters are added to a command that does not show them: one that is repeated, or lacks a value that
 * only a --prepare or --setup used. */
static char *name_result(Importer *importer, const json_object *result, GHashTable *repeated)
{
    const char *command = json_text(json_field(result, "command"));
    g_auto(Parameters) parameters = {0};
    json_take_parameters(json_field(result, "parameters"), &parameters);
    bool all_shown = !g_hash_table_lookup(repeated, command);
    for (size_t i = 0; i < parameters.count; i++)
        all_shown = all_shown && strstr(command, parameters.items[i].value);
    if (!all_shown || parameters.count == 0)
        return importer_name_benchmark(importer, command, &parameters);
    char *name = importer_unique_name(importer, command);
    importer_describe_benchmark(importer, name, command, &parameters);
    return name;
}

static bool read_result(Importer *importer, const json_object *result, const char *name, GError **error)
{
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
        char *command = (char *)json_text(json_field(json_item(results, i), "command"));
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
