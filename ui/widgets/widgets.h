/* Tables, facts, figures and documents on a screen. figure_draw is in render/terminal.h. */
#pragma once

#include "render/surface.h"
#include "render/terminal.h"
#include "ui/core/input.h"
#include "ui/core/layout.h"

/* Narrows a screen's list to the rows that hold some words. Its cursor goes on counting all rows, so the
 * screen need not know. */
typedef struct RowFilter {
    const GString *words;
    GArray *rows;            /* of size_t: those that passed when the list was last drawn */
    const struct Cursor *of; /* that list's; NULL if the last frame had none */
    size_t total;
} RowFilter;

typedef struct Cursor {
    size_t selected, count;
    size_t top, page;        /* the first row shown and how many fit; drawing keeps them up to date */
    const RowFilter *filter; /* that it was last drawn under, or NULL */
} Cursor;

/* Moves for an arrow, j, k, a page key, Home, End, g, G or a click on a row. Returns whether it was one. */
bool cursor_move(Cursor *cursor, Input input);

/* With a cursor, the table scrolls and has a selected row; without one, it shows the rows that fit. Only
 * those are read. */
void table_draw(Table *table, Surface *surface, Rect area, Cursor *cursor);

/* The rows that all of it takes. */
int table_height(const Table *table);
int document_height(const Document *document, int width);

/* Draws from the top. Where room is short, optional facts go first and then the gaps, and a paragraph that is
 * cut ends in "…". */
void document_draw(const Document *document, Surface *surface, Rect area);

/* Draws with a scrollbar, from the line that `scroll` selects. Move it with cursor_move. */
void document_draw_scrolled(const Document *document, Surface *surface, Rect area, Cursor *scroll);

/* Makes a click in `area` mean `input`. Later hotspots cover earlier ones. */
void surface_hotspot(Surface *surface, Rect area, Input input);
Input hotspots_find(const GArray *hotspots, int x, int y);
