#include "ui/widgets/widgets.h"

enum { MARKER_WIDTH = 2, SCROLLBAR_WIDTH = 1 };

static bool move_in_all_rows(Cursor *cursor, Input input)
{
    const size_t last = MAX(cursor->count, 1) - 1, page = MAX(cursor->page, 1);
    const Key key = input.key;
    size_t row = cursor->selected;
    if (key == INPUT_UP || key == 'k')
        row -= MIN(row, 1);
    else if (key == INPUT_DOWN || key == 'j')
        row++;
    else if (key == INPUT_PAGE_UP)
        row -= MIN(row, page);
    else if (key == INPUT_PAGE_DOWN)
        row += page;
    else if (key == INPUT_HOME || key == 'g')
        row = 0;
    else if (key == INPUT_END || key == 'G')
        row = last;
    else if (key == INPUT_PICK_ROW)
        row = input.index;
    else
        return false;
    cursor->selected = MIN(row, last);
    return true;
}

static bool is_narrowed(const Cursor *cursor)
{
    return cursor->filter && cursor->filter->of == cursor && cursor->filter->words->len > 0;
}

/* The cursor among the rows that pass: on the selected one, or else on the first. */
static Cursor narrow(const Cursor *cursor)
{
    const GArray *rows = cursor->filter->rows;
    Cursor narrowed = {.count = rows->len, .top = cursor->top, .page = cursor->page};
    for (guint i = 0; i < rows->len; i++)
        if (g_array_index(rows, size_t, i) == cursor->selected)
            narrowed.selected = i;
    return narrowed;
}

static void widen(Cursor *cursor, const Cursor *narrowed)
{
    if (narrowed->count > 0)
        cursor->selected = g_array_index(cursor->filter->rows, size_t, narrowed->selected);
    cursor->top = narrowed->top;
    cursor->page = narrowed->page;
}

bool cursor_move(Cursor *cursor, Input input)
{
    if (!is_narrowed(cursor))
        return move_in_all_rows(cursor, input);
    Cursor narrowed = narrow(cursor);
    const bool moved = move_in_all_rows(&narrowed, input);
    widen(cursor, &narrowed);
    return moved;
}

static void keep_in_view(Cursor *cursor, int rows)
{
    cursor->page = (size_t)MAX(rows, 1);
    cursor->selected = MIN(cursor->selected, MAX(cursor->count, 1) - 1);
    cursor->top = MIN(cursor->top, MIN(cursor->selected, cursor->count - MIN(cursor->count, cursor->page)));
    if (cursor->selected >= cursor->top + cursor->page)
        cursor->top = cursor->selected + 1 - cursor->page;
}

/* In the last column of `area`, if `page` of `count` rows leave some out. */
static void scrollbar_draw(Surface *surface, Rect area, size_t top, size_t page, size_t count)
{
    const size_t hidden = count > page ? count - page : 0;
    if (hidden == 0 || rect_empty(area))
        return;
    Rect track = rect_cut_right(&area, SCROLLBAR_WIDTH);
    surface_fill(surface, track, U'│', STYLE_RULE);
    const size_t height = (size_t)track.height, thumb = MAX(1, height * page / MAX(count, 1));
    rect_cut_top(&track, (int)((height - thumb) * top / hidden));
    surface_fill(surface, rect_cut_top(&track, (int)thumb), U'█', STYLE_RULE);
}

static void draw_line(const TableFit *fit, char *(*text_of)(const TableFit *fit, size_t column),
                      Surface *surface, Rect line)
{
    rect_cut_left(&line, MARKER_WIDTH);
    for (size_t i = 0; i < table_column_count(fit->table); i++) {
        if (fit->columns[i].width == 0)
            continue;
        g_autofree char *text = g_strchomp(text_of(fit, i));
        Rect cell = rect_cut_left(&line, fit->columns[i].width);
        surface_write(surface, &cell, STYLE_FAINT, text);
        rect_cut_left(&line, TABLE_GAP);
    }
}

static void draw_row(const TableFit *fit, size_t row, bool selected, Surface *surface, Rect line)
{
    rect_cut_left(&line, MARKER_WIDTH);
    for (size_t i = 0; i < table_column_count(fit->table); i++) {
        if (fit->columns[i].width == 0)
            continue;
        const TableCell *cell = table_cell(fit->table, row, i);
        const bool stands_out =
            selected && cell->style == STYLE_PLAIN && table_column_at(fit->table, i)->kind == COLUMN_NAME;
        g_autofree char *text = g_strchomp(table_fit_cell(fit, row, i));
        const Rect area = rect_cut_left(&line, fit->columns[i].width);
        Rect rest = area;
        surface_write(surface, &rest, stands_out ? STYLE_STRONG : cell->style, text);
        for (int x = area.x; cell->kind == CELL_INTERVAL && x < rest.x; x++) {
            Cell *ground = surface_cell(surface, x, area.y);
            if (ground && (ground->character == U'░' || ground->character == U'│'))
                ground->style = STYLE_RULE;
        }
        rect_cut_left(&line, TABLE_GAP);
    }
}

static void draw_table(Table *table, Surface *surface, Rect area, Cursor *cursor)
{
    if (surface->transcript)
        document_table(surface->transcript, table_copy(table));
    const size_t count = table_row_count(table);
    const Rect titles = rect_cut_top(&area, table_has_titles(table));
    const int scale_rows = table_has_scale_line(table);
    Rect rows = area;
    rect_cut_bottom(&rows, scale_rows);
    if (cursor) {
        cursor->count = count;
        keep_in_view(cursor, rows.height);
        scrollbar_draw(surface, rows, cursor->top, cursor->page, count);
        rect_cut_right(&area, count > cursor->page ? SCROLLBAR_WIDTH + 1 : 0);
    }
    const size_t first = cursor ? cursor->top : 0, shown = MIN(count - first, (size_t)rows.height);
    g_autoptr(TableFit) fit = table_fit(table, first, shown, area.width - MARKER_WIDTH, true);
    draw_line(fit, table_fit_title, surface, titles);
    for (size_t row = first; row < first + shown; row++) {
        const Rect line = rect_cut_top(&area, 1);
        const bool selected = cursor && row == cursor->selected;
        draw_row(fit, row, selected, surface, line);
        if (cursor)
            surface_hotspot(surface, line,
                            (Input){.key = selected ? INPUT_ENTER : INPUT_PICK_ROW, .index = row});
        if (selected) {
            surface_put(surface, line.x, line.y, U'▸', STYLE_ACCENT);
            surface_select(surface, line);
        }
    }
    draw_line(fit, table_fit_scale, surface, rect_cut_top(&area, scale_rows));
}

void table_draw(Table *table, Surface *surface, Rect area, Cursor *cursor)
{
    RowFilter *filter = cursor ? surface->filter : NULL;
    if (filter) {
        cursor->filter = filter;
        filter->of = cursor;
    }
    if (!filter || !is_narrowed(cursor)) {
        draw_table(table, surface, area, cursor);
        return;
    }
    cursor->count = filter->total = table_row_count(table);
    table_filter(table, filter->words->str);
    g_array_set_size(filter->rows, (guint)table_row_count(table));
    for (guint i = 0; i < filter->rows->len; i++)
        g_array_index(filter->rows, size_t, i) = table_row_origin(table, i);
    Cursor narrowed = narrow(cursor);
    draw_table(table, surface, area, &narrowed);
    widen(cursor, &narrowed);
}

int table_height(const Table *table)
{
    return (int)table_row_count(table) + table_has_titles(table) + table_has_scale_line(table);
}

int document_height(const Document *document, int width)
{
    g_autoptr(GArray) spans = document_flow(document, (FlowOptions){.width = width});
    return flow_height(spans);
}

static void draw_spans(const GArray *spans, Surface *surface, Rect area, int first_row, bool mark_cut)
{
    for (guint i = 0; i < spans->len; i++) {
        const Span *span = &g_array_index(spans, Span, i);
        const int row = span->row - first_row;
        if (row < 0 || row >= area.height)
            continue;
        const bool cut = mark_cut && row + 1 == area.height && i + 1 < spans->len && span[1].continued;
        Rect line = {area.x + span->x, area.y + row, MAX(area.width - span->x, 0), 1};
        surface_print(surface, &line, span->style, "%s%s", span->text, cut ? "…" : "");
    }
}

static int most_optional(const Document *document)
{
    g_autoptr(GPtrArray) blocks = document_find(document, BLOCK_FACTS);
    int most = 0;
    for (guint i = 0; i < blocks->len; i++) {
        const Facts *facts = ((const Block *)blocks->pdata[i])->facts;
        for (size_t j = 0; j < facts->count; j++)
            most = MAX(most, facts->items[j].optional);
    }
    return most;
}

void document_draw(const Document *document, Surface *surface, Rect area)
{
    if (surface->transcript)
        document_append_copy(surface->transcript, document);
    FlowOptions options = {area.width, surface->tier, .drop_facts = most_optional(document) + 1};
    g_autoptr(GArray) spans = document_flow(document, options);
    while (flow_height(spans) > area.height && !options.tight) {
        if (options.drop_facts > 1)
            options.drop_facts--;
        else
            options.tight = true;
        g_array_unref(spans);
        spans = document_flow(document, options);
    }
    draw_spans(spans, surface, area, 0, true);
}

void document_draw_scrolled(const Document *document, Surface *surface, Rect area, Cursor *scroll)
{
    if (surface->transcript)
        document_append_copy(surface->transcript, document);
    Rect text = area;
    rect_cut_right(&text, SCROLLBAR_WIDTH + 1);
    g_autoptr(GArray) spans = document_flow(document, (FlowOptions){text.width, .tier = surface->tier});
    const size_t count = (size_t)flow_height(spans);
    scroll->page = (size_t)MAX(area.height, 1);
    scroll->count = count - MIN(count, scroll->page) + 1;
    scroll->selected = MIN(scroll->selected, scroll->count - 1);
    draw_spans(spans, surface, text, (int)scroll->selected, false);
    scrollbar_draw(surface, area, scroll->selected, scroll->page, count);
}

typedef struct {
    Rect area;
    Input input;
} Hotspot;

void surface_hotspot(Surface *surface, Rect area, Input input)
{
    const Hotspot hotspot = {area, input};
    if (!surface->hotspots)
        surface->hotspots = g_array_new(FALSE, FALSE, sizeof(Hotspot));
    g_array_append_val(surface->hotspots, hotspot);
}

Input hotspots_find(const GArray *hotspots, int x, int y)
{
    for (guint i = hotspots->len; i-- > 0;) {
        const Hotspot *hotspot = &g_array_index(hotspots, Hotspot, i);
        if (rect_contains(hotspot->area, x, y))
            return hotspot->input;
    }
    return (Input){.key = INPUT_NONE};
}
