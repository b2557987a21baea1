#include "render/canvas.h"

#include <math.h>

/* Bits are in the order of Unicode's braille patterns. */
static const guint8 dot_bits[DOTS_DOWN][DOTS_ACROSS] = {
    {0x01, 0x08}, {0x02, 0x10}, {0x04, 0x20}, {0x40, 0x80}};
enum { BRAILLE_BLANK = 0x2800, UPPER_DOTS = 0x1b, LOWER_DOTS = 0xe4, SHARING_PERIOD = 4 };

static gunichar glyph_for(guint8 dots, Stroke stroke, GlyphTier tier)
{
    const bool upper = dots & UPPER_DOTS, lower = dots & LOWER_DOTS;
    if (tier == TIER_BRAILLE)
        return BRAILLE_BLANK + dots;
    if (stroke == STROKE_DOTTED)
        return upper && lower ? ':' : upper ? '\'' : '.';
    if (stroke == STROKE_DASHED)
        return '-';
    if (tier == TIER_ASCII)
        return '*';
    return upper && lower ? U'█' : upper ? U'▀' : U'▄';
}

static void set_dot(const Canvas *canvas, int x, int y)
{
    const int column = canvas->area.x + x / DOTS_ACROSS, row = canvas->area.y + y / DOTS_DOWN;
    Cell *cell = surface_cell(canvas->surface, column, row);
    if (x < 0 || y < 0 || !cell || !rect_contains(canvas->area, column, row))
        return;
    /* A cell has one colour, so the later series takes it whole. Every few columns a solid line gives way
     * instead, lest it hide a series that it matches. */
    const bool taken = cell->dots && cell->style != canvas->pen.style;
    const bool shared = taken && canvas->pen.stroke == STROKE_SOLID && column % SHARING_PERIOD == 0;
    if (shared && canvas->surface->tier != TIER_BRAILLE)
        return;
    const guint8 dots =
        (guint8)((taken && !shared ? 0 : cell->dots) | dot_bits[y % DOTS_DOWN][x % DOTS_ACROSS]);
    surface_put(canvas->surface, column, row, glyph_for(dots, canvas->pen.stroke, canvas->surface->tier),
                shared ? cell->style : canvas->pen.style);
    cell->dots = dots;
}

static bool pen_is_down(const Canvas *canvas)
{
    const Stroke stroke = canvas->pen.stroke;
    return stroke == STROKE_DOTTED ? canvas->steps % 2 == 0
                                   : stroke != STROKE_DASHED || canvas->steps % 4 < 2;
}

void canvas_line_to(Canvas *canvas, int x, int y)
{
    if (canvas->steps == 0 || canvas->pen.stroke == STROKE_POINTS) {
        set_dot(canvas, x, y);
        canvas->steps++;
    } else {
        const int across = x - canvas->x, down = y - canvas->y, length = MAX(abs(across), abs(down));
        for (int i = 1; i <= length; i++, canvas->steps++)
            if (pen_is_down(canvas))
                set_dot(canvas, canvas->x + (int)lround((double)across * i / length),
                        canvas->y + (int)lround((double)down * i / length));
    }
    canvas->x = x;
    canvas->y = y;
}

void canvas_bar(Surface *surface, Rect area, double share, Style style)
{
    /* Fonts without braille tend to have only the half and the full block. */
    const int step = surface->tier == TIER_BLOCKS ? 4 : 1;
    int eighths = share > 0 ? MAX(1, (int)lround(MIN(share, 1) * area.height * 8 / step)) * step : 0;
    for (; eighths > 0; eighths -= 8)
        surface_fill(surface, rect_cut_bottom(&area, 1), U'▁' + (gunichar)MIN(eighths, 8) - 1, style);
}
