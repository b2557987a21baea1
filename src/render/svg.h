/* SVG within a web page. Private to this folder. */
#pragma once

#include "render/svg_shapes.h"
#include "render/table.h"

/* For a web page, whose style sheet colours them. */
void svg_write_figure(GString *out, const Figure *figure);
void svg_write_cell(GString *out, const TableColumn *column, const TableCell *cell);
void svg_write_scale(GString *out, const TableColumn *column);
