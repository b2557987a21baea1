/* A column of headings, labelled facts and paragraphs, wrapped to whatever width it is given. */
#pragma once

#include "ui/widgets/grid.h"

typedef struct Sheet Sheet;

Sheet *sheet_new(void);
void sheet_free(Sheet *sheet);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sheet, sheet_free)

/* A blank line, unless nothing comes before it. */
void sheet_gap(Sheet *sheet);

/* After a gap. */
void sheet_heading(Sheet *sheet, const char *text);

/* NULL adds nothing. */
void sheet_paragraph(Sheet *sheet, Style style, const char *text);
void sheet_print(Sheet *sheet, Style style, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Values line up after the longest label. */
void sheet_fact(Sheet *sheet, const char *label, Style style, const char *format, ...) G_GNUC_PRINTF(4, 5);

/* A fact whose label is what matters, such as a key. */
void sheet_term(Sheet *sheet, Style label_style, const char *label, const char *text);

int sheet_height(const Sheet *sheet, int width);

/* Draws from the top. Where room is short the gaps go first, and a paragraph that is cut ends in "…". */
void sheet_draw(const Sheet *sheet, Surface *surface, Rect area);

/* Draws with a scrollbar, from the line that `scroll` selects. Move it with cursor_move. */
void sheet_draw_scrolled(const Sheet *sheet, Surface *surface, Rect area, Cursor *scroll);
