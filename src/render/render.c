#include "render/render.h"

#include "base/error.h"

#include <errno.h>
#include <string.h>

enum { FILE_COLUMNS = 110, LONGEST_NAME = 100 };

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

bool render_path_is_folder(const char *path)
{
    return g_str_has_suffix(path, "/") || g_file_test(path, G_FILE_TEST_IS_DIR);
}

static bool write_into(const Document *document, const char *folder, const char *name, const char *extension,
                       GError **error)
{
    g_autofree char *path = g_strconcat(folder, "/", name, extension, NULL);
    if (g_mkdir_with_parents(folder, 0777) != 0)
        return error_set(error, ERROR_FAILED, _("%s: cannot write it: %s"), folder, g_strerror(errno));
    return render_to_file(document, path, error);
}

typedef struct {
    const char *path, *heading;
    GHashTable *taken; /* the paths so far, without their extensions */
} Folder;

/* Lower-case letters, digits and hyphens, and a number if the folder has that name already. */
static char *file_name(const Folder *folder, const char *subfolder)
{
    g_autofree char *valid = g_utf8_make_valid(folder->heading, -1), *ascii = g_str_to_ascii(valid, "C");
    g_autoptr(GString) words = g_string_new(NULL);
    for (const char *at = ascii; *at && words->len < LONGEST_NAME; at++) {
        if (g_ascii_isalnum(*at) && at > ascii && !g_ascii_isalnum(at[-1]) && words->len > 0)
            g_string_append_c(words, '-');
        if (g_ascii_isalnum(*at))
            g_string_append_c(words, g_ascii_tolower(*at));
    }
    const char *stem = words->len ? words->str : "results";
    char *name = g_strdup(stem);
    for (size_t number = 2; !g_hash_table_add(folder->taken, g_build_filename(subfolder, name, NULL));
         number++) {
        g_free(name);
        name = g_strdup_printf("%s-%zu", stem, number);
    }
    return name;
}

static bool write_parts(Folder *folder, const Document *document, GError **error)
{
    static const char *const of_table[] = {".csv", ".md", ".tex", NULL}, *const of_figures[] = {".svg", NULL};
    for (size_t i = 0; i < document->blocks->len; i++) {
        const Block *block = document_block(document, i);
        if (block->kind == BLOCK_TITLE || block->kind == BLOCK_HEADING)
            folder->heading = block->text;
        if (block->content &&
            !write_parts(&(Folder){folder->path, block->text, folder->taken}, block->content, error))
            return false;
        if (!block->table && !block->figure)
            continue;
        g_autoptr(GPtrArray) blocks = g_ptr_array_new();
        for (const size_t end = block->figure ? document_run_end(document, i) : i + 1; i < end; i++)
            g_ptr_array_add(blocks, document_block(document, i));
        i--;
        g_autofree char *subfolder =
            g_build_filename(folder->path, block->table ? "tables" : "figures", NULL);
        g_autofree char *name = file_name(folder, subfolder);
        for (const char *const *extension = block->table ? of_table : of_figures; *extension; extension++)
            if (!write_into(&(Document){blocks}, subfolder, name, *extension, error))
                return false;
    }
    return true;
}

bool render_to_folder(const Document *document, const char *path, GError **error)
{
    g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return write_into(document, path, "report", ".html", error) &&
           write_parts(&(Folder){path, "", taken}, document, error);
}

bool render_to_path(const Document *document, const char *path, GError **error)
{
    return (render_path_is_folder(path) ? render_to_folder : render_to_file)(document, path, error);
}
