#include "render/surface.h"

#include "base/text.h"

Surface *surface_new(int width, int height, GlyphTier tier)
{
    Surface *surface = g_new(Surface, 1);
    const size_t count = (size_t)width * (size_t)height;
    *surface = (Surface){width, height, tier, .cells = g_new(Cell, count)};
    for (size_t i = 0; i < count; i++)
        surface->cells[i] = (Cell){.character = ' '};
    return surface;
}

void surface_free(Surface *surface)
{
    g_clear_pointer(&surface->hotspots, g_array_unref);
    g_free(surface->cells);
    g_free(surface);
}

Rect surface_area(const Surface *surface)
{
    return (Rect){0, 0, surface->width, surface->height};
}

Cell *surface_cell(const Surface *surface, int x, int y)
{
    const int index = y * surface->width + x;
    return rect_contains(surface_area(surface), x, y) ? &surface->cells[index] : NULL;
}

bool cell_equal(const Cell *a, const Cell *b)
{
    return a->character == b->character && a->marks[0] == b->marks[0] && a->marks[1] == b->marks[1] &&
           a->style == b->style && a->selected == b->selected;
}

void cell_append(const Cell *cell, GString *text)
{
    if (cell->character)
        g_string_append_unichar(text, cell->character);
    for (size_t i = 0; i < G_N_ELEMENTS(cell->marks) && cell->marks[i]; i++)
        g_string_append_unichar(text, cell->marks[i]);
}

void surface_put(Surface *surface, int x, int y, gunichar character, Style style)
{
    Cell *cell = surface_cell(surface, x, y);
    if (!cell)
        return;
    /* Covering either half of a wide character blanks the other. */
    if (cell->character == 0)
        cell[-1] = (Cell){.character = ' '};
    else if (x + 1 < surface->width && cell[1].character == 0)
        cell[1].character = ' ';
    *cell = (Cell){.character = character, .style = (guint8)style};
}

void surface_fill(Surface *surface, Rect area, gunichar character, Style style)
{
    for (int y = area.y; y < area.y + area.height; y++)
        for (int x = area.x; x < area.x + area.width; x++)
            surface_put(surface, x, y, character, style);
}

void surface_select(Surface *surface, Rect area)
{
    for (int y = area.y; y < area.y + area.height; y++) {
        for (int x = area.x; x < area.x + area.width; x++) {
            Cell *cell = surface_cell(surface, x, y);
            if (cell)
                cell->selected = true;
        }
    }
}

int surface_measure(const char *text)
{
    g_autofree char *safe = text_safe(text);
    return (int)text_width(safe);
}

static void add_mark(Cell *cell, gunichar mark)
{
    if (cell && g_unichar_ismark(mark) && !cell->marks[1])
        cell->marks[cell->marks[0] != 0] = mark;
}

void surface_write(Surface *surface, Rect *line, Style style, const char *text)
{
    if (rect_empty(*line))
        return;
    g_autofree char *safe = text_safe(text);
    const int room = MIN(line->width, surface->width - line->x);
    const bool cut = (int)text_width(safe) > room;
    int used = 0;
    Cell *last = NULL;
    for (const char *at = safe; *at; at = g_utf8_next_char(at)) {
        const gunichar character = g_utf8_get_char(at);
        const int width = (int)text_character_width(character);
        if (width == 0) {
            add_mark(last, character);
            continue;
        }
        if (used + width > room - cut)
            break;
        surface_fill(surface, (Rect){line->x + used, line->y, width, 1}, character, style);
        last = surface_cell(surface, line->x + used, line->y);
        if (last && width == 2)
            last[1].character = 0;
        used += width;
    }
    if (cut)
        surface_put(surface, line->x + used++, line->y, U'…', style);
    rect_cut_left(line, used);
}

void surface_write_right(Surface *surface, Rect *line, Style style, const char *text)
{
    Rect end = rect_cut_right(line, surface_measure(text));
    surface_write(surface, &end, style, text);
}

void surface_print(Surface *surface, Rect *line, Style style, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    surface_write(surface, line, style, text);
}

void surface_write_name(Surface *surface, Rect *line, Style style, const char *name)
{
    g_autofree char *short_name = text_shorten(name, (size_t)MAX(line->width, 0));
    surface_write(surface, line, style, short_name);
}

char *surface_dump(const Surface *surface)
{
    GString *dump = g_string_new(NULL);
    for (int y = 0; y < surface->height; y++) {
        size_t end = dump->len;
        for (int x = 0; x < surface->width; x++) {
            const Cell *cell = surface_cell(surface, x, y);
            cell_append(cell, dump);
            if (cell->character != ' ')
                end = dump->len;
        }
        g_string_append_c(g_string_truncate(dump, end), '\n');
    }
    g_autofree char *text = g_string_free(dump, FALSE);
    return surface->tier == TIER_ASCII ? glyphs_to_ascii(text) : g_steal_pointer(&text);
}
