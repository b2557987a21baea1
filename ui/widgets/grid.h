/* A scrolling table with one selected row:
 *
 *     Grid grid = grid_begin(surface, area, columns, column_count, &cursor);
 *     while (grid_next_row(&grid))
 *         grid_cell(&grid, STYLE_PLAIN, names[grid.row]);   ... once for each column
 */
#pragma once

#include "ui/widgets/widgets.h"

typedef struct {
    const char *title; /* translated; NULL in the first column leaves out the row of titles */
    int width, widest; /* spare room widens it up to `widest` */
    bool right;
    int optional; /* where room is short, columns above 0 are left out, the highest first */
} GridColumn;

enum { GRID_MAX_COLUMNS = 12 };

typedef struct {
    Surface *surface;
    const GridColumn *columns;
    const Cursor *cursor;
    int widths[GRID_MAX_COLUMNS]; /* 0 for a column that is left out */
    Rect rest, whole_line, line;
    size_t row, column;
} Grid;

/* Without a cursor there is no selection, and rows go on for as long as there is room. */
Grid grid_begin(Surface *surface, Rect area, const GridColumn *columns, size_t column_count, Cursor *cursor);
bool grid_next_row(Grid *grid);

/* The next cell's area, for drawing in it freely. */
Rect grid_next_cell(Grid *grid);
void grid_cell(Grid *grid, Style style, const char *text);
