/* A Document in each output. Whatever its texts hold stays text there. All of these append to `out`. */
#pragma once

#include "render/document.h"

#include <stdbool.h>

/* Wrapped and fitted to `width` columns, with plots in the best characters that the locale has. */
void render_text(const Document *document, size_t width, GString *out);

void render_markdown(const Document *document, GString *out);

/* A whole page, which needs no other file and runs no script. */
void render_html(const Document *document, GString *out);

/* Its figures alone, as one picture. */
void render_svg(const Document *document, GString *out);

/* Its tables alone, with exact numbers, and a blank line between two tables. */
void render_csv(const Document *document, GString *out);

/* All but its figures, to be put into a paper that loads the booktabs package. */
void render_latex(const Document *document, GString *out);

typedef struct {
    const char *name;
    const char *extensions[3]; /* with their dot, the usual one first */
    void (*write)(const Document *document, GString *out);
} Renderer;

/* Ends with a NULL name. */
extern const Renderer renderers[];

/* By the file's extension, in any letter case. The error lists the extensions. */
const Renderer *renderer_for_path(const char *path, GError **error);

/* Replaces the file, unless its extension is unknown or the document has nothing for that output. */
bool render_to_file(const Document *document, const char *path, GError **error);

/* Whether the path ends in a slash, or is a folder already. */
bool render_path_is_folder(const char *path);

/* Makes the folder, with all of the document in report.html, each table in tables/ as CSV, Markdown and
 * LaTeX, and each run of figures in figures/ as SVG. They are named after the heading above them, and replace
 * the files of those names. */
bool render_to_folder(const Document *document, const char *path, GError **error);

/* Whichever of the two the path asks for. */
bool render_to_path(const Document *document, const char *path, GError **error);
