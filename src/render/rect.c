#include "render/rect.h"

#include <glib.h>

bool rect_empty(Rect area)
{
    return area.width <= 0 || area.height <= 0;
}

bool rect_contains(Rect area, int x, int y)
{
    return x >= area.x && x < area.x + area.width && y >= area.y && y < area.y + area.height;
}

Rect rect_inset(Rect area, int columns, int rows)
{
    rect_cut_left(&area, columns);
    rect_cut_right(&area, columns);
    rect_cut_top(&area, rows);
    rect_cut_bottom(&area, rows);
    return area;
}

Rect rect_cut_top(Rect *area, int rows)
{
    const Rect strip = {area->x, area->y, area->width, CLAMP(rows, 0, area->height)};
    area->y += strip.height;
    area->height -= strip.height;
    return strip;
}

Rect rect_cut_bottom(Rect *area, int rows)
{
    const int taken = CLAMP(rows, 0, area->height);
    area->height -= taken;
    return (Rect){area->x, area->y + area->height, area->width, taken};
}

Rect rect_cut_left(Rect *area, int columns)
{
    const Rect strip = {area->x, area->y, CLAMP(columns, 0, area->width), area->height};
    area->x += strip.width;
    area->width -= strip.width;
    return strip;
}

Rect rect_cut_right(Rect *area, int columns)
{
    const int taken = CLAMP(columns, 0, area->width);
    area->width -= taken;
    return (Rect){area->x + area->width, area->y, taken, area->height};
}

Rect rect_centre(Rect area, int width, int height)
{
    width = CLAMP(width, 0, area.width);
    height = CLAMP(height, 0, area.height);
    return (Rect){area.x + (area.width - width) / 2, area.y + (area.height - height) / 2, width, height};
}
