#include "ui/widgets/hint.h"

#include "base/error.h"

char *key_name(Key key)
{
    static const struct {
        Key key;
        const char *name;
    } names[] = {
        {INPUT_ENTER, N_("Enter")},
        {' ', N_("Space")},
        {INPUT_ESCAPE, N_("Esc")},
        {INPUT_TAB, N_("Tab")},
        {INPUT_BACK_TAB, N_("Shift-Tab")},
        {INPUT_PAGE_UP, N_("PgUp")},
        {INPUT_PAGE_DOWN, N_("PgDn")},
        {INPUT_HOME, N_("Home")},
        {INPUT_END, N_("End")},
        {INPUT_UP, "↑"},
        {INPUT_DOWN, "↓"},
        {INPUT_LEFT, "←"},
        {INPUT_RIGHT, "→"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (names[i].key == key)
            return g_strdup(_(names[i].name));
    return g_ucs4_to_utf8(&key, 1, NULL, NULL, NULL);
}

static char *shown_keys(const Hint *hint)
{
    return hint->keys ? g_strdup(_(hint->keys)) : key_name(hint->key);
}

int hint_width(const Hint *hint)
{
    g_autofree char *keys = shown_keys(hint);
    return surface_measure(keys) + surface_measure(_(hint->label)) + 3;
}

void hint_draw(const Hint *hint, Surface *surface, Rect *line)
{
    if (hint_width(hint) > line->width)
        return;
    Rect area = rect_cut_left(line, hint_width(hint));
    surface_hotspot(surface, area, (Input){.key = hint->key});
    g_autofree char *keys = shown_keys(hint);
    surface_print(surface, &area, STYLE_ACCENT, " %s ", keys);
    surface_print(surface, &area, STYLE_PLAIN, "%s ", _(hint->label));
}
