#include "render/svg_shapes.h"

#include "base/text.h"

#include <math.h>

static const struct {
    const char *class, *colour;
} looks[STYLE_COUNT] = {
    [STYLE_PLAIN] = {"plain", "#1c2330"},   [STYLE_STRONG] = {"strong", "#1c2330"},
    [STYLE_FAINT] = {"faint", "#5d6778"},   [STYLE_RULE] = {"rule", "#dde1e8"},
    [STYLE_ACCENT] = {"accent", "#2563c9"}, [STYLE_TAB] = {"accent", "#2563c9"},
    [STYLE_GOOD] = {"good", "#17703c"},     [STYLE_WARNING] = {"warning", "#b86400"},
    [STYLE_BAD] = {"bad", "#be2a2a"},       [STYLE_MEASURED] = {"accent", "#2563c9"},
    [STYLE_BARS] = {"bars", "#9dbdf0"},     [STYLE_PREDICTED] = {"predicted", "#a23bb8"},
};

const char *markup_class(Style style)
{
    return looks[style].class;
}

void markup_text(GString *out, const char *before, const char *text, const char *after)
{
    g_autofree char *safe = text_safe(text), *escaped = g_markup_escape_text(safe, -1);
    g_string_append(out, before);
    for (const char *at = escaped; *at; at = g_utf8_next_char(at)) {
        const gunichar character = g_utf8_get_char(at);
        g_string_append_unichar(out,
                                (character | 1) == 0xffff ? 0xfffd : character); /* XML forbids those two */
    }
    g_string_append(out, after);
}

double picture_x(const Picture *picture, double value)
{
    return picture->left + (picture->right - picture->left) * CLAMP(axis_position(&picture->x, value), -1, 2);
}

double picture_y(const Picture *picture, double value)
{
    const double along = (picture->bottom - picture->top) * CLAMP(axis_position(&picture->y, value), -1, 2);
    return picture->sideways ? picture->top + along : picture->bottom - along;
}

static void begin_element(GString *out, const char *name, Style style)
{
    g_string_append_printf(out, "<%s class=\"%s\" color=\"%s\"", name, looks[style].class,
                           looks[style].colour);
}

void svg_label(GString *out, Point at, const char *anchor, Style style, const char *text)
{
    if (!text || !*text)
        return;
    begin_element(out, "text", style);
    g_string_append_printf(out, " x=\"%.0f\" y=\"%.0f\" text-anchor=\"%s\" fill=\"currentColor\"", at.x, at.y,
                           anchor);
    markup_text(out, ">", text, "</text>");
}

void svg_begin_stroke(GString *out, Pen pen, double width)
{
    begin_element(out, "path", pen.style);
    g_string_append_printf(out, " stroke=\"currentColor\" stroke-width=\"%g\"%s d=\"", width,
                           pen.stroke == STROKE_DOTTED   ? " stroke-dasharray=\"0.5 4\""
                           : pen.stroke == STROKE_DASHED ? " stroke-dasharray=\"5 5\""
                                                         : "");
}

void svg_begin_fill(GString *out, Style style, double opacity)
{
    begin_element(out, "path", style);
    g_string_append_printf(out, " fill=\"currentColor\" opacity=\"%.2g\" d=\"", opacity);
}

void svg_end_path(GString *out)
{
    g_string_append(out, "\"/>");
}

void svg_add_segment(GString *out, Point from, Point to)
{
    if (!isnan(from.x + from.y + to.x + to.y))
        g_string_append_printf(out, "M%.1f %.1fL%.1f %.1f", from.x, from.y, to.x, to.y);
}

void svg_add_rectangle(GString *out, Point from, Point to)
{
    if (!isnan(from.x + from.y + to.x + to.y))
        g_string_append_printf(out, "M%.1f %.1fH%.1fV%.1fH%.1fz", from.x, from.y, to.x, to.y, from.x);
}

static void write_line(const Picture *picture, const FigureLayer *layer)
{
    svg_begin_stroke(picture->out, layer->pen, 1.8);
    bool down = false;
    for (size_t i = 0; i < layer->items->len; i++) {
        const double x = picture_x(picture, layer_item(layer, i)->x),
                     y = picture_y(picture, layer_item(layer, i)->y);
        if (!isnan(x + y))
            g_string_append_printf(picture->out,
                                   !down                        ? "M%.1f %.1f"
                                   : layer->kind == LAYER_STEPS ? "H%.1fV%.1f"
                                                                : " %.1f %.1f",
                                   x, y);
        down = !isnan(x + y);
    }
    svg_end_path(picture->out);
}

bool svg_has_hollow_points(const FigureLayer *layer)
{
    return layer->kind == LAYER_POINTS && layer->pen.stroke == STROKE_DOTTED;
}

void svg_add_point(GString *out, Point at, bool hollow)
{
    g_string_append_printf(out, hollow ? "M%.0f %.0fm-3 0l3-3 3 3-3 3z" : "M%.0f %.0fh0", at.x, at.y);
}

static void write_points(const Picture *picture, const FigureLayer *layer)
{
    g_autoptr(GString) arrows = g_string_new(NULL);
    const guint count = layer->items->len;
    const bool hollow = svg_has_hollow_points(layer);
    svg_begin_stroke(picture->out, (Pen){layer->pen.style, STROKE_SOLID},
                     hollow         ? 1.2
                     : count <= 60  ? 5
                     : count <= 400 ? 3.5
                                    : 2.5);
    for (size_t i = 0; i < count; i++) {
        const FigureItem *item = layer_item(layer, i);
        const double x = picture_x(picture, item->x), y = picture_y(picture, item->y);
        if (isnan(x + y))
            continue;
        if (item->y > picture->y.high)
            g_string_append_printf(arrows, "M%.0f %.0fl3.5 6h-7z", x, picture->top);
        else if (item->y < picture->y.low)
            g_string_append_printf(arrows, "M%.0f %.0fl3.5-6h-7z", x, picture->bottom);
        else
            svg_add_point(picture->out, (Point){x, y}, hollow);
    }
    svg_end_path(picture->out);
    if (arrows->len > 0) {
        svg_begin_fill(picture->out, layer->pen.style, 1);
        g_string_append(picture->out, arrows->str);
        svg_end_path(picture->out);
    }
}

static void write_bars(const Picture *picture, const FigureLayer *layer)
{
    const double room = picture->sideways ? picture->bottom - picture->top : picture->right - picture->left;
    const double half = fmin(0.35 * room / MAX(layer->items->len, 1), picture->sideways ? 7 : 18);
    svg_begin_fill(picture->out, layer->pen.style, 0.8);
    for (size_t i = 0; i < layer->items->len; i++) {
        const FigureItem *item = layer_item(layer, i);
        const double x = picture_x(picture, item->x), y = picture_y(picture, item->y);
        if (layer->kind == LAYER_HISTOGRAM && item->y > 0) /* even one run is visible */
            svg_add_rectangle(picture->out, (Point){picture_x(picture, item->low) + 0.4, picture->bottom},
                              (Point){picture_x(picture, item->high) - 0.4, fmin(y, picture->bottom - 1.5)});
        else if (layer->kind == LAYER_BARS && picture->sideways)
            svg_add_rectangle(picture->out, (Point){picture->left, y - half}, (Point){x, y + half});
        else if (layer->kind == LAYER_BARS)
            svg_add_rectangle(picture->out, (Point){x - half, picture->bottom}, (Point){x + half, y});
    }
    svg_end_path(picture->out);
}

/* The place of another value of the same item, `aside` pixels off its line. */
static Point beside(const Picture *picture, const FigureItem *item, double value, double aside)
{
    return picture->sideways ? (Point){picture_x(picture, value), picture_y(picture, item->y) + aside}
                             : (Point){picture_x(picture, item->x) + aside, picture_y(picture, value)};
}

void svg_write_interval(const Picture *picture, const FigureItem *item, Style style, bool boxed)
{
    GString *out = picture->out;
    const double middle = picture->sideways ? item->x : item->y, reach = boxed ? 6 : 0;
    svg_begin_stroke(out, (Pen){style, STROKE_SOLID}, 1.3);
    svg_add_segment(out, beside(picture, item, item->low, 0), beside(picture, item, item->high, 0));
    svg_add_segment(out, beside(picture, item, item->low, -3), beside(picture, item, item->low, 3));
    svg_add_segment(out, beside(picture, item, item->high, -3), beside(picture, item, item->high, 3));
    svg_end_path(out);
    if (boxed) {
        svg_begin_fill(out, style, 0.4);
        svg_add_rectangle(out, beside(picture, item, item->quartiles.low, -reach),
                          beside(picture, item, item->quartiles.high, reach));
        svg_end_path(out);
    }
    svg_begin_stroke(out, (Pen){style, STROKE_SOLID}, boxed ? 2 : 6.5);
    svg_add_segment(out, beside(picture, item, middle, -reach), beside(picture, item, middle, reach));
    svg_end_path(out);
}

static void write_band(const Picture *picture, const FigureLayer *layer)
{
    const size_t count = layer->items->len;
    svg_begin_fill(picture->out, layer->pen.style, 0.22);
    const char *command = "M";
    for (size_t i = 0; i < 2 * count; i++) { /* along the top, and back along the bottom */
        const FigureItem *item = layer_item(layer, i < count ? i : 2 * count - 1 - i);
        if (isnan(item->x + item->low + item->high))
            continue;
        g_string_append_printf(picture->out, "%s%.1f %.1f", command, picture_x(picture, item->x),
                               picture_y(picture, i < count ? item->high : item->low));
        command = " ";
    }
    svg_end_path(picture->out);
}

static void write_violins(const Picture *picture, const FigureLayer *layer)
{
    svg_begin_fill(picture->out, layer->pen.style, 0.22);
    for (size_t first = 0, end = 0; first < layer->items->len; first = end) {
        end = first + 1;
        while (end < layer->items->len && layer_item(layer, end)->y == layer_item(layer, first)->y)
            end++;
        const char *command = "M";
        for (size_t i = first; i < 2 * end - first; i++) { /* along one side, and back along the other */
            const FigureItem *item = layer_item(layer, i < end ? i : 2 * end - 1 - i);
            const double x = picture_x(picture, item->x),
                         y = picture_y(picture, item->y + (i < end ? item->high : -item->high));
            if (isnan(x + y))
                continue;
            g_string_append_printf(picture->out, "%s%.1f %.1f", command, x, y);
            command = " ";
        }
    }
    svg_end_path(picture->out);
}

static void write_item(const Picture *picture, const FigureLayer *layer, const FigureItem *item)
{
    GString *out = picture->out;
    const double x = picture_x(picture, item->x), y = picture_y(picture, item->y);
    if (layer->kind == LAYER_INTERVALS || layer->kind == LAYER_BOXES) {
        svg_write_interval(picture, item, layer->pen.style, layer->kind == LAYER_BOXES);
        return;
    }
    if (layer->kind == LAYER_HEAT) {
        svg_begin_fill(out, layer->pen.style, isnan(item->low) ? 0 : 0.06 + 0.6 * CLAMP(item->low, 0, 1));
        svg_add_rectangle(out,
                          (Point){picture_x(picture, item->x - 0.48), picture_y(picture, item->y - 0.46)},
                          (Point){picture_x(picture, item->x + 0.48), picture_y(picture, item->y + 0.46)});
    } else if (layer->kind == LAYER_LEVELS) {
        svg_begin_stroke(out, layer->pen, 1);
        svg_add_segment(out, (Point){picture->left, y}, (Point){picture->right, y});
    } else if (item->low < item->high) {
        svg_begin_stroke(out, layer->pen, 2);
        svg_add_segment(out, (Point){x, picture_y(picture, item->low)},
                        (Point){x, picture_y(picture, item->high)});
    } else {
        svg_begin_stroke(out, layer->pen, 1);
        svg_add_segment(out, (Point){x, picture->top}, (Point){x, picture->bottom});
    }
    svg_end_path(out);
}

void svg_write_layer(const Picture *picture, const FigureLayer *layer)
{
    if (layer->kind == LAYER_LINE || layer->kind == LAYER_STEPS)
        write_line(picture, layer);
    else if (layer->kind == LAYER_POINTS)
        write_points(picture, layer);
    else if (layer->kind == LAYER_BARS || layer->kind == LAYER_HISTOGRAM)
        write_bars(picture, layer);
    else if (layer->kind == LAYER_BAND)
        write_band(picture, layer);
    else if (layer->kind == LAYER_VIOLINS)
        write_violins(picture, layer);
    else
        for (size_t i = 0; i < layer->items->len; i++)
            write_item(picture, layer, layer_item(layer, i));
}
