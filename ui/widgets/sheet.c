#include "ui/widgets/sheet.h"

#include "base/text.h"

enum { LABEL_GAP = 2 };

/* An entry, or after wrapping one line of it. A gap has no text, and only a fact has a label. */
typedef struct {
    char *label, *text;
    Style label_style, style;
    bool continued; /* it is not the first line of its entry */
} Entry;

struct Sheet {
    GArray *entries;
    int label_width;
};

static void clear_entry(void *data)
{
    Entry *entry = data;
    g_free(entry->label);
    g_free(entry->text);
}

Sheet *sheet_new(void)
{
    Sheet *sheet = g_new0(Sheet, 1);
    sheet->entries = g_array_new(FALSE, FALSE, sizeof(Entry));
    g_array_set_clear_func(sheet->entries, clear_entry);
    return sheet;
}

void sheet_free(Sheet *sheet)
{
    g_array_unref(sheet->entries);
    g_free(sheet);
}

static void add(Sheet *sheet, Entry entry)
{
    entry.label = g_strdup(entry.label);
    entry.text = g_strdup(entry.text);
    g_array_append_val(sheet->entries, entry);
    if (entry.label)
        sheet->label_width = MAX(sheet->label_width, surface_measure(entry.label) + LABEL_GAP);
}

void sheet_gap(Sheet *sheet)
{
    if (sheet->entries->len > 0 && g_array_index(sheet->entries, Entry, sheet->entries->len - 1).text)
        add(sheet, (Entry){0});
}

void sheet_heading(Sheet *sheet, const char *text)
{
    sheet_gap(sheet);
    sheet_paragraph(sheet, STYLE_STRONG, text);
}

void sheet_paragraph(Sheet *sheet, Style style, const char *text)
{
    if (text)
        add(sheet, (Entry){.text = (char *)text, .style = style});
}

void sheet_print(Sheet *sheet, Style style, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    sheet_paragraph(sheet, style, text);
}

void sheet_fact(Sheet *sheet, const char *label, Style style, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    add(sheet, (Entry){(char *)label, text, STYLE_FAINT, .style = style});
}

void sheet_term(Sheet *sheet, Style label_style, const char *label, const char *text)
{
    add(sheet, (Entry){(char *)label, (char *)text, label_style, .style = STYLE_PLAIN});
}

static Sheet *wrap(const Sheet *sheet, int width, bool with_gaps)
{
    Sheet *lines = sheet_new();
    const int label_width = MIN(sheet->label_width, width / 2);
    for (guint i = 0; i < sheet->entries->len; i++) {
        Entry line = g_array_index(sheet->entries, Entry, i);
        if (!line.text) {
            if (with_gaps)
                add(lines, line);
            continue;
        }
        g_auto(GStrv) parts = text_wrap(line.text, (size_t)MAX(1, width - (line.label ? label_width : 0)));
        for (char **part = parts; *part; part++, line.continued = true) {
            line.text = *part;
            add(lines, line);
        }
    }
    lines->label_width = label_width;
    return lines;
}

int sheet_height(const Sheet *sheet, int width)
{
    g_autoptr(Sheet) lines = wrap(sheet, width, true);
    return (int)lines->entries->len;
}

static void draw_lines(const Sheet *lines, Surface *surface, Rect area, size_t first, bool mark_cut)
{
    for (size_t i = first; i < lines->entries->len && !rect_empty(area); i++) {
        const Entry *entry = &g_array_index(lines->entries, Entry, i);
        Rect line = rect_cut_top(&area, 1);
        if (entry->label) {
            Rect label = rect_cut_left(&line, lines->label_width);
            rect_cut_right(&label, 1);
            surface_write(surface, &label, entry->label_style, entry->continued ? "" : entry->label);
        }
        const bool cut = mark_cut && rect_empty(area) && i + 1 < lines->entries->len && entry[1].continued;
        if (entry->text)
            surface_print(surface, &line, entry->style, "%s%s", entry->text, cut ? "…" : "");
    }
}

void sheet_draw(const Sheet *sheet, Surface *surface, Rect area)
{
    g_autoptr(Sheet) lines = wrap(sheet, area.width, sheet_height(sheet, area.width) <= area.height);
    draw_lines(lines, surface, area, 0, true);
}

void sheet_draw_scrolled(const Sheet *sheet, Surface *surface, Rect area, Cursor *scroll)
{
    Rect text = area;
    rect_cut_right(&text, 2);
    g_autoptr(Sheet) lines = wrap(sheet, text.width, true);
    const size_t count = lines->entries->len;
    scroll->page = (size_t)MAX(area.height, 1);
    scroll->count = count - MIN(count, scroll->page) + 1;
    scroll->selected = MIN(scroll->selected, scroll->count - 1);
    draw_lines(lines, surface, text, scroll->selected, false);
    scrollbar_draw(surface, area, scroll->selected, scroll->page, count);
}
