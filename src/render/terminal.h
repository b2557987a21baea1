/* Tables, figures and documents in a terminal's cells: what the dashboard and plain text share. */
#pragma once

#include "render/document.h"
#include "render/surface.h"

enum { TABLE_GAP = 2 };

/* How the columns of a table share a width. */
typedef struct {
    Table *table;
    struct {
        int width; /* 0 for a column that is left out */
        bool short_texts;
    } columns[];
} TableFit;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TableFit, g_free)

/* Fits `count` rows from `first`. Optional columns go first and then names are shortened. Other texts are cut
 * only with `may_cut`; without it, the table may come out too wide. */
TableFit *table_fit(Table *table, size_t first, size_t count, int room, bool may_cut);

/* Safe text that is padded to the column's width. The caller frees it. A scale labels the axis of a column of
 * intervals, boxes or bars: in the place of its title, or else on a line under the rows. */
char *table_fit_title(const TableFit *fit, size_t column);
char *table_fit_cell(const TableFit *fit, size_t row, size_t column);
char *table_fit_scale(const TableFit *fit, size_t column);
bool table_has_scale_line(const Table *table);

/* The legend goes on `legend`, such as the rest of a title's rule, which may be NULL; what does not fit there
 * takes rows of `area`. The title is the caller's to draw. */
void figure_draw(const Figure *figure, Surface *surface, Rect *legend, Rect area);

/* The rows that it looks good in. */
int figure_rows(const Figure *figure);

/* A piece of safe text at its place. */
typedef struct {
    int row, x;
    Style style;
    bool continued; /* it goes on with a sentence of the row above */
    char *text;
} Span;

typedef struct {
    int width;
    GlyphTier tier;
    bool as_report; /* facts, tables and notes are indented, and no table is cut */
    bool tight;     /* without blank lines */
    int drop_facts; /* facts whose `optional` is at least this are left out, unless it is 0 */
} FlowOptions;

/* A document broken into lines: its Spans, from the top and from the left. */
GArray *document_flow(const Document *document, FlowOptions options);
int flow_height(const GArray *spans);

/* Appends its lines, without their styles. */
void flow_write(const GArray *spans, GString *out);
