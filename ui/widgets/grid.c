#include "ui/widgets/grid.h"

enum { MARKER_WIDTH = 2, COLUMN_GAP = 2, SCROLLBAR_WIDTH = 1 };

static void keep_in_view(Cursor *cursor, int rows)
{
    cursor->page = (size_t)MAX(rows, 1);
    cursor->selected = MIN(cursor->selected, MAX(cursor->count, 1) - 1);
    cursor->top = MIN(cursor->top, MIN(cursor->selected, cursor->count - MIN(cursor->count, cursor->page)));
    if (cursor->selected >= cursor->top + cursor->page)
        cursor->top = cursor->selected + 1 - cursor->page;
}

static void fit_columns(const GridColumn *columns, size_t count, int room, int *widths)
{
    int spare = room + COLUMN_GAP, most_optional = 0;
    for (size_t i = 0; i < count; i++) {
        widths[i] = MAX(columns[i].width, columns[i].title ? surface_measure(columns[i].title) : 0);
        spare -= widths[i] > 0 ? widths[i] + COLUMN_GAP : 0;
        most_optional = MAX(most_optional, columns[i].optional);
    }
    for (int level = most_optional; level > 0 && spare < 0; level--) {
        for (size_t i = 0; i < count; i++) {
            if (columns[i].optional == level && widths[i] > 0) {
                spare += widths[i] + COLUMN_GAP;
                widths[i] = 0;
            }
        }
    }
    for (int before = 0; spare > 0 && spare != before;) {
        before = spare;
        for (size_t i = 0; i < count && spare > 0; i++) {
            if (widths[i] > 0 && widths[i] < columns[i].widest) {
                widths[i]++;
                spare--;
            }
        }
    }
}

static void start_line(Grid *grid)
{
    grid->whole_line = grid->line = rect_cut_top(&grid->rest, 1);
    rect_cut_left(&grid->line, MARKER_WIDTH);
    grid->column = 0;
}

Grid grid_begin(Surface *surface, Rect area, const GridColumn *columns, size_t column_count, Cursor *cursor)
{
    Grid grid = {.surface = surface, .columns = columns, .cursor = cursor, .rest = area, .row = G_MAXSIZE};
    if (cursor && (int)cursor->count > area.height - (columns[0].title != NULL))
        rect_cut_right(&grid.rest, SCROLLBAR_WIDTH + 1);
    fit_columns(columns, column_count, grid.rest.width - MARKER_WIDTH, grid.widths);
    if (columns[0].title) {
        start_line(&grid);
        for (size_t i = 0; i < column_count; i++)
            grid_cell(&grid, STYLE_FAINT, columns[i].title);
        rect_cut_top(&area, 1);
    }
    if (cursor) {
        keep_in_view(cursor, area.height);
        scrollbar_draw(surface, area, cursor->top, cursor->page, cursor->count);
    }
    return grid;
}

bool grid_next_row(Grid *grid)
{
    const Cursor *cursor = grid->cursor;
    if (cursor && grid->row == cursor->selected) {
        surface_put(grid->surface, grid->whole_line.x, grid->whole_line.y, U'▸', STYLE_ACCENT);
        surface_select(grid->surface, grid->whole_line);
    }
    grid->row = grid->row != G_MAXSIZE ? grid->row + 1 : cursor ? cursor->top : 0;
    if (rect_empty(grid->rest) || (cursor && grid->row >= cursor->count))
        return false;
    start_line(grid);
    if (cursor) {
        const Key key = grid->row == cursor->selected ? INPUT_ENTER : INPUT_PICK_ROW;
        surface_hotspot(grid->surface, grid->whole_line, (Input){.key = key, .index = grid->row});
    }
    return true;
}

Rect grid_next_cell(Grid *grid)
{
    const Rect cell = rect_cut_left(&grid->line, grid->widths[grid->column++]);
    rect_cut_left(&grid->line, cell.width > 0 ? COLUMN_GAP : 0);
    return cell;
}

void grid_cell(Grid *grid, Style style, const char *text)
{
    const size_t column = grid->column;
    Rect cell = grid_next_cell(grid);
    if (grid->columns[column].right)
        surface_write_right(grid->surface, &cell, style, text);
    else if (column == 0)
        surface_write_name(grid->surface, &cell, style, text);
    else
        surface_write(grid->surface, &cell, style, text);
}
