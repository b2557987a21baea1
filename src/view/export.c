#include "view/export.h"

#include "base/error.h"
#include "render/render.h"
#include "view/comment.h"

#include <errno.h>
#include <fcntl.h>
#include <locale.h>
#include <stdlib.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

const ExportFormat export_formats[] = {
    {"html", {".html", ".htm"}, N_("a report with plots"), NULL, render_html, .layout = REPORT_PAGE},
    {"comment",
     {".comment.md"},
     N_("a comment for a pull request"),
     NULL,
     render_markdown,
     REPORT_COMMENT,
     .is_comment = true},
    {"markdown",
     {".md", ".markdown"},
     N_("the tables, as Markdown"),
     NULL,
     render_markdown,
     .layout = REPORT_COMMENT},
    {"csv", {".csv"}, N_("raw runs, for a spreadsheet"), .write_runs = csv_write_runs},
    {"json", {".json"}, N_("raw runs, with their context"), .write_runs = json_write_runs},
    {"go", {".txt", ".bench"}, N_("raw runs, for benchstat"), .write_runs = go_write_runs},
    {.name = NULL},
};

static const char *extension_of(const char *path)
{
    const char *slash = strrchr(path, '/');
    return strrchr(slash ? slash : path, '.');
}

const ExportFormat *export_format_of_path(const char *path)
{
    g_autofree char *lower = g_ascii_strdown(path, -1);
    for (const ExportFormat *format = export_formats; format->name; format++)
        for (const char *const *known = format->extensions; *known; known++)
            if (g_str_has_suffix(lower, *known))
                return format;
    return NULL;
}

static char *list_formats(void)
{
    GString *list = g_string_new(NULL);
    for (const ExportFormat *format = export_formats; format->name; format++)
        g_string_append_printf(list, "\n  %s (%s): %s", format->name, format->extensions[0],
                               _(format->description));
    return g_string_free(list, FALSE);
}

static const ExportFormat *find_format(const char *name, GError **error)
{
    for (const ExportFormat *format = export_formats; format->name; format++)
        if (g_ascii_strcasecmp(format->name, name) == 0 ||
            g_ascii_strcasecmp(format->extensions[0] + 1, name) == 0)
            return format;
    g_autofree char *list = list_formats();
    error_set(error, ERROR_INPUT, _("unknown format \"%s\"; these can be written:%s"), name, list);
    return NULL;
}

/* No format gives what these promise. Any other, such as .txt or .out, may hold the format that was named. */
static bool promises_no_text(const char *extension)
{
    static const char *const binary[] = {".gz",  ".xz",  ".zst", ".bz2",  ".zip", ".png",     ".jpg", ".jpeg",
                                         ".svg", ".pdf", ".xls", ".xlsx", ".ods", ".parquet", NULL};
    g_autofree char *lower = g_ascii_strdown(extension, -1);
    return g_strv_contains(binary, lower);
}

const ExportFormat *export_format_choose(const char *name, const char *path, GError **error)
{
    const char *extension = path ? extension_of(path) : NULL;
    if (!extension)
        return find_format(name ? name : "csv", error);
    const ExportFormat *implied = export_format_of_path(path);
    if (!implied && (!name || promises_no_text(extension))) {
        g_autofree char *list = list_formats();
        error_set(error, ERROR_INPUT, _("%s: cannot write a \"%s\" file; these can be written:%s"), path,
                  extension, list);
        return NULL;
    }
    const ExportFormat *format = name ? find_format(name, error) : implied;
    const bool alike =
        format && implied && format->render == implied->render && format->write_runs == implied->write_runs;
    if (format && implied && !alike && g_ascii_strcasecmp(extension, ".txt") != 0) {
        error_set(error, ERROR_INPUT, _("%s: the name says %s, but the format is %s; change one of them"),
                  path, implied->name, format->name);
        return NULL;
    }
    return format;
}

/* The second campaign with the first, if they are rivals; else the default pairs of `campaign`. */
static Comparisons *compare(const ExportRequest *request, const Campaign *campaign, GError **error)
{
    if (!request->as_rivals)
        return report_compare(request->store, campaign,
                              &(ResultOptions){.seed = request->seed, .warmup = request->warmup},
                              request->progress, error);
    ComparisonsRequest wanted = {.seed = request->seed, .warmup = request->warmup, .keeps_failures = true};
    g_auto(GStrv) names = g_new0(char *, SIDE_COUNT + 1);
    for (SideName side = 0; side < SIDE_COUNT; side++) {
        const Campaign *rival = request->campaigns->pdata[side];
        wanted.names[side] = names[side] =
            g_strconcat(selection_prefixes[SELECT_CAMPAIGN], rival->name, NULL);
    }
    return comparisons_find(request->store, &wanted, request->progress, error);
}

static bool write_report(const ExportFormat *format, const ExportRequest *request, GString *out,
                         GError **error)
{
    const ReportOptions options = {format->layout, .results.seed = request->seed,
                                   .results.warmup = request->warmup, .with_output = request->with_output};
    g_autoptr(GPtrArray) compared = g_ptr_array_new_with_free_func((GDestroyNotify)comparisons_free);
    g_autoptr(Document) document = document_new();
    for (guint i = 0; i < request->campaigns->len; i++) {
        const Campaign *campaign = request->campaigns->pdata[i];
        Comparisons *comparisons = NULL;
        if (i == 0 || !request->as_rivals) {
            comparisons = compare(request, campaign, error);
            if (!comparisons)
                return false;
            g_ptr_array_add(compared, comparisons);
        }
        if (comparisons && format->is_comment && !request->as_rivals) {
            if (!comment_write(request->store, campaign, &options.results, comparisons, document, error))
                return false;
            continue;
        }
        if (comparisons && request->as_rivals) /* it is what the reader came for, so it comes first */
            report_write_comparisons(g_steal_pointer(&comparisons), format->layout, document);
        if (!report_write(request->store, campaign, &options, comparisons, document, request->progress,
                          error))
            return false;
    }
    format->render(document, out);
    return true;
}

bool export_to_stream(const ExportFormat *format, const ExportRequest *request, FILE *stream, GError **error)
{
    if (format->write_runs) {
        g_autoptr(RunSource) source =
            run_source_new(request->store, request->campaigns, request->with_output, error);
        return source && format->write_runs(source, stream, error);
    }
    g_autoptr(GString) report = g_string_new(NULL);
    /* A file is the same in every locale. */
    const locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0), own = uselocale(plain);
    const bool made = write_report(format, request, report, error);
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

static bool fill(const ExportFormat *format, const ExportRequest *request, FILE *stream, const char *path,
                 GError **error)
{
    if (!export_to_stream(format, request, stream, error))
        return false;
    return (fflush(stream) == 0 && !ferror(stream)) || fail_to_write(path, ERROR_FAILED, error);
}

/* A file in `folder` that has no name, so that nothing is left however the process ends. */
static int open_nameless(const char *folder, mode_t mode)
{
    int fd = open(folder, O_TMPFILE | O_RDWR | O_CLOEXEC, mode);
    if (fd >= 0)
        return fd;
    /* NFS has no such files. */
    g_autofree char *name = g_build_filename(folder, ".varscope-XXXXXX", NULL);
    fd = g_mkstemp_full(name, O_RDWR | O_CLOEXEC, (int)mode);
    if (fd >= 0)
        unlink(name);
    return fd;
}

/* Links it, or copies it if it once had a name, which bars that. */
static bool give_name(int fd, const char *name, mode_t mode)
{
    g_autofree char *link = g_strdup_printf("/proc/self/fd/%d", fd);
    if (linkat(AT_FDCWD, link, AT_FDCWD, name, AT_SYMLINK_FOLLOW) == 0)
        return true;
    const int copy = open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    if (copy < 0)
        return false;
    off_t offset = 0;
    ssize_t sent;
    do
        sent = sendfile(copy, fd, &offset, G_MAXINT32);
    while (sent > 0);
    return close(copy) == 0 && sent == 0;
}

/* Writes beside the file and then renames, so that no failure leaves half of either. `old` is its status, if
 * it exists. */
static bool replace(const ExportFormat *format, const ExportRequest *request, const char *path,
                    const struct stat *old, GError **error)
{
    g_autofree char *target = old ? realpath(path, NULL) : g_strdup(path); /* a link stays a link */
    if (!target || (old && access(target, W_OK) != 0))
        return fail_to_write(path, ERROR_INPUT, error);
    const mode_t mode = old ? old->st_mode & 0777 : 0666;
    g_autofree char *folder = g_path_get_dirname(target);
    const int fd = open_nameless(folder, mode);
    FILE *stream = fd < 0 ? NULL : fdopen(fd, "w");
    if (!stream)
        return fail_to_write(path, ERROR_INPUT, error);
    g_autofree char *draft = g_strdup_printf("%s/.varscope-%08x%08x", folder, g_random_int(), g_random_int());
    bool replaced = fill(format, request, stream, path, error);
    if (replaced && !(give_name(fd, draft, mode) && rename(draft, target) == 0)) {
        replaced = fail_to_write(path, ERROR_FAILED, error);
        unlink(draft);
    }
    fclose(stream);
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
    if (!stream)
        return fail_to_write(path, ERROR_INPUT, error);
    const bool written = fill(format, request, stream, path, error);
    fclose(stream);
    return written;
}
