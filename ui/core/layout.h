/* Where things go: pure functions of the size. A part that has no room is empty. */
#pragma once

#include "render/rect.h"

enum { LAYOUT_MIN_WIDTH = 60, LAYOUT_MIN_HEIGHT = 18 };

/* What surrounds every screen. All of it is empty below the minimum size. */
typedef struct {
    Rect header, tabs, top_rule, body, status, keys;
} FrameLayout;

FrameLayout layout_frame(int width, int height);

/* A table of `rows` rows over the details of the selected one. */
typedef struct {
    Rect table, detail;
} ListLayout;

ListLayout layout_list(Rect body, int rows);

/* Plots, with a column of figures on their right. */
typedef struct {
    Rect plots, divider, figures;
} DetailLayout;

DetailLayout layout_detail(Rect area);

/* Whether `count` plots, two abreast, would each be large enough to read. */
bool layout_grid_fits(Rect area, int count);
Rect layout_grid_cell(Rect area, int count, int index);
