#include "base/text.h"
#include "cli/commands.h"
#include "formats/format.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

/* Those that are named, each once; or else all. */
static GPtrArray *choose_campaigns(const Invocation *call, GError **error)
{
    if (call->argument_count == 0) {
        g_autoptr(GPtrArray) all = store_campaigns(call->store, error);
        if (all && all->len == 0)
            error_set(error, ERROR_INPUT, _("the store has no campaigns; run or import one first"));
        return all && all->len > 0 ? g_steal_pointer(&all) : NULL;
    }
    g_autoptr(GPtrArray) chosen = g_ptr_array_new_with_free_func((GDestroyNotify)campaign_free);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (char **name = call->arguments; *name; name++) {
        g_autoptr(Campaign) campaign = store_find_campaign(call->store, *name, error);
        if (!campaign)
            return NULL;
        if (!g_hash_table_contains(seen, &campaign->id)) {
            g_hash_table_add(seen, &campaign->id);
            g_ptr_array_add(chosen, g_steal_pointer(&campaign));
        }
    }
    return g_steal_pointer(&chosen);
}

static bool is_same_file(const char *first, const char *second)
{
    struct stat a, b;
    return stat(first, &a) == 0 && stat(second, &b) == 0 && a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

static bool write_file(Store *store, const Format *format, const GPtrArray *campaigns, const char *path,
                       GError **error)
{
    if (is_same_file(path, store_path(store)))
        return error_set(error, ERROR_INPUT,
                         _("%s: this is the store itself; name another file with --output"), path);
    FILE *stream = fopen(path, "we");
    if (!stream)
        return error_set(error, ERROR_INPUT, _("%s: cannot write it: %s"), path, g_strerror(errno));
    const bool complete = format->write(store, campaigns, stream, error);
    const bool faulty = ferror(stream);
    if ((fclose(stream) != 0 || faulty) && complete)
        return error_set(error, ERROR_FAILED, _("%s: cannot write it: %s"), path, g_strerror(errno));
    return complete;
}

/* A file gets the names exactly; a terminal must not act on control characters in them. */
static bool write_standard_output(Store *store, const Format *format, const GPtrArray *campaigns,
                                  GError **error)
{
    if (!isatty(STDOUT_FILENO))
        return format->write(store, campaigns, stdout, error);
    g_autofree char *text = NULL;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    const bool complete = format->write(store, campaigns, stream, error);
    fclose(stream);
    g_autofree char *safe = text_safe_lines(text);
    cli_print("%s", safe);
    return complete;
}

static ExitStatus run(Invocation *call, GError **error)
{
    g_autofree char *format_name = NULL;
    g_autofree char *output = NULL;
    const GOptionEntry entries[] = {{"format", 0, 0, G_OPTION_ARG_FILENAME, &format_name,
                                     N_("Write this format (default: csv)"), N_("FORMAT")},
                                    {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output,
                                     N_("Write to this file, not standard output"), N_("FILE")},
                                    G_OPTION_ENTRY_NULL};
    if (!cli_parse(call, entries, error))
        return EXIT_USAGE;
    const Format *format = format_find(format_name ? format_name : format_csv.name, error);
    g_autoptr(GPtrArray) campaigns = format && cli_store(call, error) ? choose_campaigns(call, error) : NULL;
    if (!campaigns)
        return EXIT_USAGE;
    const bool written = output && !g_str_equal(output, "-")
                             ? write_file(call->store, format, campaigns, output, error)
                             : write_standard_output(call->store, format, campaigns, error);
    return written ? EXIT_DONE : EXIT_FAILED;
}

const Command command_export = {
    .name = "export",
    .usage = "[CAMPAIGN...]",
    .summary = N_("Write out the raw runs of campaigns"),
    .details = N_("With no name, every campaign is written. Warm-ups and failed runs are left out."),
    .max_arguments = CLI_ANY_NUMBER,
    .run = run,
};
