/* Rectangles of a terminal's cells, and how to divide them. */
#pragma once

#include <stdbool.h>

typedef struct {
    int x, y, width, height;
} Rect;

bool rect_empty(Rect area);
bool rect_contains(Rect area, int x, int y);
Rect rect_inset(Rect area, int columns, int rows);

/* Each takes a strip off `area`, as much as there is, and returns it. */
Rect rect_cut_top(Rect *area, int rows);
Rect rect_cut_bottom(Rect *area, int rows);
Rect rect_cut_left(Rect *area, int columns);
Rect rect_cut_right(Rect *area, int columns);

/* Shrunk to fit if need be. */
Rect rect_centre(Rect area, int width, int height);
