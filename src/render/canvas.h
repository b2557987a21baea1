/* Drawing with dots, two across and four down in each cell. Without braille, a cell shows what its dots
 * come closest to. */
#pragma once

#include "render/figure.h"
#include "render/surface.h"

enum { DOTS_ACROSS = 2, DOTS_DOWN = 4 };

/* A path through an area of the surface. Dots count from its top left; those outside it are dropped. */
typedef struct {
    Surface *surface;
    Rect area;
    Pen pen;
    int x, y, steps; /* where the pen is, and how many dots it has passed; start them at 0 */
} Canvas;

/* Draws on from the last dot, or starts here. */
void canvas_line_to(Canvas *canvas, int x, int y);

/* A bar that rises from the bottom of `area` by `share` of its height, and is visible if that is above 0. */
void canvas_bar(Surface *surface, Rect area, double share, Style style);
