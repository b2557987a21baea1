#include "view/export.h"

#include "base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <locale.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

const ExportFormat export_formats[] = {
    {"html", {".html", ".htm"}, N_("a report with plots"), NULL, html_write_report},
    {"markdown", {".md", ".markdown"}, N_("a table for a pull request"), NULL, markdown_write_report},
    {"csv", {".csv"}, N_("raw runs, for a spreadsheet"), csv_write_runs, NULL},
    {"json", {".json"}, N_("raw runs, with their context"), json_write_runs, NULL},
    {"go", {".txt", ".bench"}, N_("raw runs, for benchstat"), go_write_runs, NULL},
    {.name = NULL},
};

const ExportFormat *export_format_of_path(const char *path)
{
    const char *extension = strrchr(path, '.');
    for (const ExportFormat *format = export_formats; extension && format->name; format++)
        for (const char *const *known = format->extensions; *known; known++)
            if (g_ascii_strcasecmp(*known, extension) == 0)
                return format;
    return NULL;
}

const ExportFormat *export_format_find(const char *name, GError **error)
{
    g_autoptr(GString) list = g_string_new(NULL);
    for (const ExportFormat *format = export_formats; format->name; format++) {
        if (g_ascii_strcasecmp(format->name, name) == 0 ||
            g_ascii_strcasecmp(format->extensions[0] + 1, name) == 0)
            return format;
        g_string_append_printf(list, "\n  %s: %s", format->name, _(format->description));
    }
    error_set(error, ERROR_INPUT, _("unknown format \"%s\"; these can be written:%s"), name, list->str);
    return NULL;
}

bool export_to_stream(const ExportFormat *format, const ExportRequest *request, FILE *stream, GError **error)
{
    if (format->write_runs) {
        g_autoptr(RunSource) source = run_source_new(request->store, request->campaigns, error);
        return source && format->write_runs(source, stream, error);
    }
    g_autoptr(GString) report = g_string_new(NULL);
    /* A file is the same in every locale. */
    const locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0), own = uselocale(plain);
    const bool made = format->write_report(request, report, error);
    uselocale(own);
    freelocale(plain);
    if (made)
        fputs(report->str, stream);
    return made;
}

static bool fail_to_write(const char *path, ErrorKind kind, GError **error)
{
    return error_set(error, kind, _("%s: cannot write it: %s"), path, g_strerror(errno));
}

/* Closes the stream. */
static bool fill(const ExportFormat *format, const ExportRequest *request, FILE *stream, const char *path,
                 GError **error)
{
    const bool complete = export_to_stream(format, request, stream, error);
    const bool faulty = ferror(stream);
    return (fclose(stream) == 0 && !faulty) || !complete ? complete
                                                         : fail_to_write(path, ERROR_FAILED, error);
}

/* Writes beside the file and then renames, so that no failure leaves half of either. `old` is its status, if
 * it exists. */
static bool replace(const ExportFormat *format, const ExportRequest *request, const char *path,
                    const struct stat *old, GError **error)
{
    g_autofree char *target = old ? realpath(path, NULL) : g_strdup(path); /* a link stays a link */
    if (!target || (old && access(target, W_OK) != 0))
        return fail_to_write(path, ERROR_INPUT, error);
    g_autofree char *folder = g_path_get_dirname(target);
    g_autofree char *draft = g_build_filename(folder, ".varscope-XXXXXX", NULL);
    const int fd = g_mkstemp_full(draft, O_WRONLY | O_CLOEXEC, old ? (int)(old->st_mode & 0777) : 0666);
    if (fd < 0)
        return fail_to_write(path, ERROR_INPUT, error);
    const bool replaced = fill(format, request, fdopen(fd, "w"), path, error) &&
                          (rename(draft, target) == 0 || fail_to_write(path, ERROR_FAILED, error));
    if (!replaced)
        unlink(draft);
    return replaced;
}

static bool is_part_of_store(const struct stat *file, const Store *store)
{
    static const char *const suffixes[] = {"", "-wal", "-shm", "-journal", "-lock"};
    for (size_t i = 0; i < G_N_ELEMENTS(suffixes); i++) {
        g_autofree char *path = g_strconcat(store_path(store), suffixes[i], NULL);
        struct stat part;
        if (stat(path, &part) == 0 && part.st_dev == file->st_dev && part.st_ino == file->st_ino)
            return true;
    }
    return false;
}

bool export_to_file(const ExportFormat *format, const ExportRequest *request, const char *path,
                    bool may_replace, GError **error)
{
    struct stat old;
    if (stat(path, &old) != 0)
        return replace(format, request, path, NULL, error);
    if (is_part_of_store(&old, request->store))
        return error_set(error, ERROR_INPUT, _("%s: this is the store itself; name another file"), path);
    if (!may_replace)
        return error_set(error, ERROR_INPUT, _("%s: it exists already; name another file"), path);
    /* These names stand for what is open already, such as a log that is being added to. */
    if (S_ISREG(old.st_mode) && !g_str_has_prefix(path, "/dev/std") && !g_str_has_prefix(path, "/dev/fd/"))
        return replace(format, request, path, &old, error);
    FILE *stream = fopen(path, "ae");
    return stream ? fill(format, request, stream, path, error) : fail_to_write(path, ERROR_INPUT, error);
}

bool export_compare(const ExportRequest *request, const Campaign *campaign, Comparisons **comparisons,
                    GError **error)
{
    const Campaign *first = request->as_rivals ? request->campaigns->pdata[0] : campaign;
    if (request->as_rivals && campaign == first)
        return true;
    g_autofree char *a = g_strconcat(side_prefixes[SIDE_CAMPAIGN], first->name, NULL);
    g_autofree char *b =
        request->as_rivals ? g_strconcat(side_prefixes[SIDE_CAMPAIGN], campaign->name, NULL) : NULL;
    const ComparisonsRequest wanted = {.sides.names = {a, b}, .seed = request->seed, .may_be_empty = true};
    g_autoptr(Comparisons) found = comparisons_new(request->store, &wanted, request->progress, error);
    if (!found)
        return false;
    if (found->rows->len > 0 && (request->as_rivals || found->rivals))
        *comparisons = g_steal_pointer(&found);
    return true;
}
