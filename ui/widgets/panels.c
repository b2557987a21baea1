#include "ui/widgets/panels.h"

#include "base/error.h"
#include "base/text.h"

enum { MESSAGE_WIDTH = 64 };

void views_move(Views *views, Input input)
{
    const size_t count = MAX(views->count, 1);
    const size_t next = input.key == INPUT_LEFT ? views->open + count - 1 : views->open + 1;
    views->open = (input.key == INPUT_PICK_VIEW ? input.index : next) % count;
}

Rect panel_rule(Surface *surface, Rect *area, const char *title)
{
    Rect rule = rect_cut_top(area, 1);
    surface_fill(surface, rule, U'─', STYLE_RULE);
    rect_cut_left(&rule, 1);
    g_autofree char *short_title = text_shorten(title, (size_t)MAX(rule.width - 2, 0));
    surface_print(surface, &rule, STYLE_STRONG, " %s ", short_title);
    rect_cut_left(&rule, 1);
    return rule;
}

void panel_draw(const Panel *panel, const void *data, Surface *surface, Rect area)
{
    Rect legend = panel_rule(surface, &area, _(panel->title));
    panel->draw(data, surface, &legend, area);
}

static void draw_tab(Surface *surface, Rect *line, const char *label, Input click, bool chosen)
{
    Rect tab = rect_cut_left(line, surface_measure(label) + 2);
    surface_hotspot(surface, tab, click);
    surface_print(surface, &tab, chosen ? STYLE_TAB : STYLE_FAINT, " %s ", label);
}

static void draw_all(const Panel *panels, size_t count, const void *data, Surface *surface, Rect area)
{
    for (size_t i = 0; i < count; i++) {
        const Rect cell = layout_grid_cell(area, (int)count, (int)i);
        surface_hotspot(surface, cell, (Input){.key = INPUT_PICK_VIEW, .index = i + 1});
        panel_draw(&panels[i], data, surface, cell);
    }
}

void panels_draw(const Panel *panels, size_t count, Views *views, const void *data, Surface *surface,
                 Rect area)
{
    Rect tabs = rect_cut_top(&area, 1);
    const size_t all = layout_grid_fits(area, (int)count) ? 1 : 0;
    views->count = count + all;
    views->open = MIN(views->open, views->count - 1);
    if (!all) { /* the tabs stand in for the title, to save a row */
        surface_fill(surface, tabs, U'─', STYLE_RULE);
        rect_cut_left(&tabs, 1);
    }
    for (size_t i = 0; i < views->count; i++)
        draw_tab(surface, &tabs, i < all ? _("All") : _(panels[i - all].tab),
                 (Input){INPUT_PICK_VIEW, .index = i}, i == views->open);

    if (!all)
        panels[views->open].draw(data, surface, &(Rect){0}, area);
    else if (views->open > 0)
        panel_draw(&panels[views->open - 1], data, surface, area);
    else
        draw_all(panels, count, data, surface, area);
}

static void write_centred(Surface *surface, Rect *area, Style style, const char *text)
{
    Rect line = rect_centre(rect_cut_top(area, 1), surface_measure(text), 1);
    surface_write(surface, &line, style, text);
}

Rect panel_message(Surface *surface, Rect area, const char *heading, const char *text)
{
    g_auto(GStrv) lines = text_wrap(text ? text : "", (size_t)CLAMP(area.width - 4, 1, MESSAGE_WIDTH));
    rect_cut_top(&area, (area.height - (int)g_strv_length(lines) - 3) / 2);
    write_centred(surface, &area, STYLE_STRONG, heading);
    rect_cut_top(&area, 1);
    for (char **line = lines; *line; line++)
        write_centred(surface, &area, STYLE_PLAIN, *line);
    rect_cut_top(&area, 1);
    return rect_cut_top(&area, 1);
}

void panel_progress(Surface *surface, Rect line, double share, Style style)
{
    const gunichar done = surface->tier == TIER_BRAILLE ? U'━' : U'█';
    surface_fill(surface, rect_cut_left(&line, (int)(share * line.width)), done, style);
    surface_fill(surface, line, U'─', STYLE_RULE);
}

void panel_option(Surface *surface, Rect *line, const char *label, size_t index, bool chosen)
{
    draw_tab(surface, line, label, (Input){INPUT_PICK_OPTION, .index = index}, chosen);
}
