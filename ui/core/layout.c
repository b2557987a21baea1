#include "ui/core/layout.h"

#include <glib.h>

enum { PLOT_MIN_WIDTH = 38, PLOT_MIN_HEIGHT = 11, GRID_GAP = 2 };

FrameLayout layout_frame(int width, int height)
{
    FrameLayout frame = {0};
    if (width < LAYOUT_MIN_WIDTH || height < LAYOUT_MIN_HEIGHT)
        return frame;
    frame.body = (Rect){0, 0, width, height};
    frame.header = rect_cut_top(&frame.body, 1);
    frame.tabs = rect_cut_top(&frame.body, 1);
    frame.top_rule = rect_cut_top(&frame.body, 1);
    frame.keys = rect_cut_bottom(&frame.body, 1);
    frame.status = rect_cut_bottom(&frame.body, 1);
    return frame;
}

ListLayout layout_list(Rect body, int rows)
{
    const int most = MAX(4, body.height * (body.height < 30 ? 37 : 42) / 100);
    const int breathing_room = body.height >= 30;
    ListLayout list = {.detail = body};
    /* One row more is better than scrolling for one. */
    list.table = rect_cut_top(&list.detail, rows <= most ? MAX(rows, 1) + 1 : most);
    rect_cut_top(&list.detail, breathing_room);
    return list;
}

DetailLayout layout_detail(Rect area)
{
    DetailLayout detail = {.plots = area};
    detail.figures = rect_inset(rect_cut_right(&detail.plots, CLAMP(area.width / 4 + 4, 29, 40)), 1, 0);
    detail.divider = rect_cut_right(&detail.plots, 1);
    rect_cut_right(&detail.plots, 1);
    return detail;
}

bool layout_grid_fits(Rect area, int count)
{
    return area.width >= 2 * PLOT_MIN_WIDTH + GRID_GAP &&
           area.height >= (count + 1) / 2 * (PLOT_MIN_HEIGHT + 1);
}

Rect layout_grid_cell(Rect area, int count, int index)
{
    const int rows = (count + 1) / 2, row = index / 2;
    const int top = (area.height + 1) * row / rows, bottom = (area.height + 1) * (row + 1) / rows - 1;
    Rect strip = {area.x, area.y + top, area.width, MAX(0, bottom - top)};
    if (index == count - 1 && index % 2 == 0)
        return strip;
    const Rect left = rect_cut_left(&strip, (area.width - GRID_GAP) / 2);
    rect_cut_left(&strip, GRID_GAP);
    return index % 2 == 0 ? left : strip;
}
