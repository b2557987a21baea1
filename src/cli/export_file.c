#include "cli/export_file.h"

#include "base/text.h"
#include "cli/cli.h"

#include <unistd.h>

typedef struct {
    const ExportFormat *format;
    ExportRequest request;
    const char *path;
    GError **error;
    bool written;
} FileWork;

static void write_file(void *data, Progress *progress)
{
    FileWork *work = data;
    work->request.progress = progress;
    work->written = export_to_file(work->format, &work->request, work->path, true, work->error);
}

/* A file gets the names exactly; a terminal must not act on control characters in them. */
static bool write_standard_output(const ExportFormat *format, const ExportRequest *request, GError **error)
{
    if (!isatty(STDOUT_FILENO))
        return export_to_stream(format, request, stdout, error);
    g_autofree char *text = NULL;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    const bool complete = export_to_stream(format, request, stream, error);
    fclose(stream);
    g_autofree char *safe = text_safe_lines(text);
    cli_print("%s", safe);
    return complete;
}

bool export_file_write(const ExportFormat *format, const ExportRequest *request, const char *path,
                       GError **error)
{
    if (!path || g_str_equal(path, "-"))
        return write_standard_output(format, request, error);
    FileWork work = {format, *request, path, error, false};
    cli_with_progress(_("Exporting"), write_file, &work);
    return work.written;
}
