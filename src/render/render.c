#include "render/render.h"

#include "base/error.h"

#include <string.h>

enum { FILE_COLUMNS = 110 };

static void render_text_file(const Document *document, GString *out)
{
    render_text(document, FILE_COLUMNS, out);
}

const Renderer renderers[] = {
    {"text", {".txt"}, render_text_file},
    {"markdown", {".md", ".markdown"}, render_markdown},
    {"html", {".html", ".htm"}, render_html},
    {"svg", {".svg"}, render_svg},
    {"csv", {".csv"}, render_csv},
    {"latex", {".tex"}, render_latex},
    {.name = NULL},
};

const Renderer *renderer_for_path(const char *path, GError **error)
{
    const char *dot = strrchr(path, '.');
    g_autoptr(GString) known = g_string_new(NULL);
    for (const Renderer *renderer = renderers; renderer->name; renderer++) {
        for (const char *const *extension = renderer->extensions; dot && *extension; extension++)
            if (g_ascii_strcasecmp(dot, *extension) == 0)
                return renderer;
        g_string_append_printf(known, "%s%s", known->len ? ", " : "", renderer->extensions[0]);
    }
    error_set(error, ERROR_INPUT, _("%s: cannot tell the format from the name; end it with one of %s"), path,
              known->str);
    return NULL;
}

bool render_to_file(const Document *document, const char *path, GError **error)
{
    const Renderer *renderer = renderer_for_path(path, error);
    if (!renderer)
        return false;
    g_autoptr(GString) out = g_string_new(NULL);
    renderer->write(document, out);
    if (out->len == 0)
        return error_set(error, ERROR_INPUT, _("%s: there is nothing here that this format can hold"), path);
    g_autoptr(GError) cause = NULL;
    return g_file_set_contents(path, out->str, (gssize)out->len, &cause) ||
           error_set(error, ERROR_FAILED, _("%s: cannot write it: %s"), path, cause->message);
}
