/* The shapes of SVG, and the markup that a web page shares with it. Colours are attributes, which any viewer
 * knows, and a page overrides them by class. Private to this folder. */
#pragma once

#include "render/figure.h"

/* Appends any text, escaped, between two pieces of markup. */
void markup_text(GString *out, const char *before, const char *text, const char *after);

/* The class that gives a style its colour. */
const char *markup_class(Style style);

typedef struct {
    GString *out;
    Axis x, y;
    bool sideways;
    double left, right, top, bottom; /* of the field */
} Picture;

/* Far-off values are held near the field, where they are clipped. */
double picture_x(const Picture *picture, double value);
double picture_y(const Picture *picture, double value);

/* `anchor` is "start", "middle" or "end". */
void svg_label(GString *out, Point at, const char *anchor, Style style, const char *text);

/* These begin a path, whose data follows, up to svg_end_path. */
void svg_begin_stroke(GString *out, Pen pen, double width);
void svg_begin_fill(GString *out, Style style, double opacity);
void svg_end_path(GString *out);
void svg_add_segment(GString *out, Point from, Point to);
void svg_add_rectangle(GString *out, Point from, Point to);
void svg_add_point(GString *out, Point at, bool hollow);

bool svg_has_hollow_points(const FigureLayer *layer);
void svg_write_interval(const Picture *picture, const FigureItem *item, Style style, bool boxed);
void svg_write_layer(const Picture *picture, const FigureLayer *layer);
