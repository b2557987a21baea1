/* A grid of styled cells that screens and plots are drawn on. */
#pragma once

#include "render/document.h"
#include "render/glyphs.h"
#include "render/rect.h"
#include "render/style.h"

typedef struct {
    gunichar character; /* 0 in the right half of a wide character */
    gunichar marks[2];  /* combining characters, or 0 */
    guint8 style;       /* a Style */
    guint8 dots;        /* see canvas.h */
    bool selected;
} Cell;

typedef struct {
    int width, height;
    GlyphTier tier;
    Cell *cells;
    GArray *hotspots;         /* what clicks mean, for a front end that has them; or NULL */
    struct RowFilter *filter; /* likewise: what narrows a table that is drawn with a cursor. Borrowed */
    Document
        *transcript; /* gets a copy of each table, figure and document that is drawn; or NULL. Borrowed */
} Surface;

Surface *surface_new(int width, int height, GlyphTier tier);
void surface_free(Surface *surface);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Surface, surface_free)

Rect surface_area(const Surface *surface);

/* NULL outside the surface, where all drawing is dropped. */
Cell *surface_cell(const Surface *surface, int x, int y);
bool cell_equal(const Cell *a, const Cell *b);
void cell_append(const Cell *cell, GString *text);

/* For a character that is one column wide. */
void surface_put(Surface *surface, int x, int y, gunichar character, Style style);
void surface_fill(Surface *surface, Rect area, gunichar character, Style style);
void surface_select(Surface *surface, Rect area);

/* Columns that any text takes once it is made safe. */
int surface_measure(const char *text);

/* These write on the first row of `line`, and take what they used off its left or its right. Any text is
 * allowed: it is made safe, and ends in "…" where it is too long. */
void surface_write(Surface *surface, Rect *line, Style style, const char *text);
void surface_write_right(Surface *surface, Rect *line, Style style, const char *text);
void surface_print(Surface *surface, Rect *line, Style style, const char *format, ...) G_GNUC_PRINTF(4, 5);

/* For names, which lose their middle instead. */
void surface_write_name(Surface *surface, Rect *line, Style style, const char *name);

/* The characters alone, a line for each row, as a terminal of this tier shows them. The caller frees it. */
char *surface_dump(const Surface *surface);
