/* SVG, and the markup that a web page shares with it. Private to this folder. */
#pragma once

#include "render/figure.h"
#include "render/table.h"

/* Appends any text, escaped, between two pieces of markup. */
void markup_text(GString *out, const char *before, const char *text, const char *after);

/* The class that gives a style its colour. */
const char *markup_class(Style style);

/* For a web page, whose style sheet colours them. */
void svg_write_figure(GString *out, const Figure *figure);
void svg_write_cell(GString *out, const TableColumn *column, const TableCell *cell);
void svg_write_scale(GString *out, const TableColumn *column);
