/* Breaks a document into lines, for a panel of the dashboard or for plain text. */
#include "render/render.h"
#include "render/terminal.h"

#include "base/text.h"

enum { INDENT = 2, LABEL_GAP = 2, NARROWEST_FIGURE = 38, WIDEST_FIGURE = 78, FIGURE_GAP = 2, NARROWEST = 8 };
enum { MANY_FACTS = 6, MOST_FACTS_ABREAST = 3, FACTS_GAP = 3 };

typedef struct {
    FlowOptions options;
    GArray *spans;
    int row;
    bool wants_gap; /* a gap is made only once something follows it */
} Flow;

static void start_row(Flow *flow)
{
    flow->row += 1 + (flow->wants_gap && flow->row >= 0 && !flow->options.tight);
    flow->wants_gap = false;
}

/* Takes the text. */
static Span *add_span(Flow *flow, int x, Style style, char *safe_text)
{
    const Span span = {flow->row, x, style, .text = safe_text};
    g_array_append_val(flow->spans, span);
    return &g_array_index(flow->spans, Span, flow->spans->len - 1);
}

/* Its first line goes on the current row. */
static void add_wrapped(Flow *flow, int x, Style style, const char *text)
{
    g_auto(GStrv) lines = text_wrap(text, (size_t)MAX(flow->options.width - x, NARROWEST));
    for (char **line = lines; *line; line++) {
        if (line != lines)
            start_row(flow);
        add_span(flow, x, style, g_strdup(*line))->continued = line != lines;
    }
}

static void add_paragraph(Flow *flow, int x, Style style, const char *text)
{
    start_row(flow);
    add_wrapped(flow, x, style, text);
}

static void add_heading(Flow *flow, int x, const char *text)
{
    g_autofree char *line = text_safe(text);
    flow->wants_gap = true;
    add_paragraph(flow, x, STYLE_STRONG, line);
}

static void add_note(Flow *flow, int x, const Block *note)
{
    static const char *const symbols[STYLE_COUNT] = {
        [STYLE_GOOD] = "✓", [STYLE_WARNING] = "!", [STYLE_BAD] = "✗"};
    start_row(flow);
    add_span(flow, x, note->style, g_strdup(symbols[note->style] ? symbols[note->style] : "·"));
    add_wrapped(flow, x + 2, note->style, note->text);
}

static bool is_shown(const Flow *flow, const Fact *fact)
{
    return flow->options.drop_facts == 0 || fact->optional < flow->options.drop_facts;
}

/* Values line up after the longest label among all of the document's facts. */
static int label_width(const Flow *flow, const Document *document)
{
    int width = 0;
    for (size_t i = 0; i < document->blocks->len; i++) {
        const Facts *facts = document_block(document, i)->facts;
        for (size_t j = 0; facts && j < facts->count; j++)
            if (is_shown(flow, &facts->items[j]))
                width = MAX(width, surface_measure(facts->items[j].label) + LABEL_GAP);
    }
    return MIN(width, MAX(flow->options.width / 2, LABEL_GAP));
}

/* A report puts many short facts in columns. Returns false if they have no room for two. */
static bool add_facts_abreast(Flow *flow, int left, const Facts *facts)
{
    int labels = 0, texts = 0;
    for (size_t i = 0; i < facts->count; i++) {
        labels = MAX(labels, surface_measure(facts->items[i].label) + LABEL_GAP);
        texts = MAX(texts, surface_measure(facts->items[i].text));
    }
    const int pitch = labels + texts + FACTS_GAP;
    const size_t abreast =
        (size_t)CLAMP((flow->options.width - left + FACTS_GAP) / pitch, 0, MOST_FACTS_ABREAST);
    if (abreast < 2 || facts->count < MANY_FACTS)
        return false;
    const size_t rows = (facts->count + abreast - 1) / abreast;
    for (size_t row = 0; row < rows; row++) {
        start_row(flow);
        for (size_t i = row; i < facts->count; i += rows) {
            const Fact *fact = &facts->items[i];
            const int x = left + (int)(i / rows) * pitch;
            add_span(flow, x, fact->label_style, text_safe(fact->label));
            add_span(flow, x + labels, fact->style, text_safe(fact->text));
        }
    }
    return true;
}

static void add_facts(Flow *flow, int x, const Facts *facts, int labels)
{
    if (flow->options.as_report && add_facts_abreast(flow, x, facts))
        return;
    for (const Fact *fact = facts->items; fact < facts->items + facts->count; fact++) {
        if (!is_shown(flow, fact))
            continue;
        start_row(flow);
        add_span(flow, x, fact->label_style, text_shorten(fact->label, (size_t)labels - 1));
        add_wrapped(flow, x + labels, fact->style, fact->text);
    }
}

static void add_table(Flow *flow, int left, Table *table)
{
    const size_t rows = table_row_count(table), columns = table_column_count(table);
    g_autoptr(TableFit) fit = table_fit(table, 0, rows, flow->options.width - left, !flow->options.as_report);
    /* Line 0 has the titles, and the line after the rows has the scales. */
    for (size_t line = !table_has_titles(table); line <= rows + table_has_scale_line(table); line++) {
        start_row(flow);
        int x = left;
        for (size_t column = 0; column < columns; column++) {
            const int width = fit->columns[column].width;
            if (width == 0)
                continue;
            const bool is_row = line > 0 && line <= rows;
            g_autofree char *text = is_row      ? table_fit_cell(fit, line - 1, column)
                                    : line == 0 ? table_fit_title(fit, column)
                                                : table_fit_scale(fit, column);
            add_span(flow, x, is_row ? table_cell(table, line - 1, column)->style : STYLE_FAINT,
                     text_shorten(text, (size_t)width));
            x += width + TABLE_GAP;
        }
    }
}

static void add_surface(Flow *flow, int left, const Surface *surface)
{
    for (int y = 0; y < surface->height; y++) {
        start_row(flow);
        for (int x = 0; x < surface->width;) {
            const int start = x;
            const Style style = surface_cell(surface, x, y)->style;
            GString *text = g_string_new(NULL);
            for (; x < surface->width && surface_cell(surface, x, y)->style == style; x++)
                cell_append(surface_cell(surface, x, y), text);
            add_span(flow, left + start, style, g_string_free(text, FALSE));
        }
    }
}

/* As many abreast as there is room for. */
static void add_figures(Flow *flow, int left, const Document *document, size_t first, size_t end)
{
    const int room = CLAMP(flow->options.width - left, NARROWEST, 3 * WIDEST_FIGURE) + FIGURE_GAP;
    const size_t abreast = MIN(end - first, (size_t)MAX(room / (NARROWEST_FIGURE + FIGURE_GAP), 1));
    const int width = MIN(room / (int)abreast - FIGURE_GAP, WIDEST_FIGURE);
    for (; first < end; first += abreast) {
        const size_t count = MIN(abreast, end - first);
        int rows = 0;
        for (size_t i = 0; i < count; i++)
            rows = MAX(rows, 1 + figure_rows(document_block(document, first + i)->figure));
        g_autoptr(Surface) surface =
            surface_new((int)count * (width + FIGURE_GAP) - FIGURE_GAP, rows, flow->options.tier);
        for (size_t i = 0; i < count; i++) {
            const Figure *figure = document_block(document, first + i)->figure;
            Rect area = {(int)i * (width + FIGURE_GAP), 0, width, rows}, title = rect_cut_top(&area, 1);
            surface_write(surface, &title, STYLE_STRONG, figure->title);
            rect_cut_left(&title, 1);
            figure_draw(figure, surface, &title, area);
        }
        flow->wants_gap = true;
        add_surface(flow, left, surface);
    }
}

/* Headings and sentences start at `margin`, and all else at `inner`. */
static void add_blocks(Flow *flow, const Document *document, int margin, int inner)
{
    const int labels = label_width(flow, document);
    for (size_t i = 0; i < document->blocks->len; i++) {
        const Block *block = document_block(document, i);
        switch (block->kind) {
        case BLOCK_GAP:
            break;
        case BLOCK_TITLE:
        case BLOCK_HEADING:
            add_heading(flow, margin, block->text);
            break;
        case BLOCK_PARAGRAPH:
            add_paragraph(flow, margin, block->style, block->text);
            break;
        case BLOCK_NOTE:
            add_note(flow, inner, block);
            break;
        case BLOCK_CODE:
            add_paragraph(flow, inner + (flow->options.as_report ? INDENT : 0), block->style, block->text);
            break;
        case BLOCK_FACTS:
            add_facts(flow, inner, block->facts, labels);
            break;
        case BLOCK_TABLE:
            flow->wants_gap |= i > 0 && document_block(document, i - 1)->kind != BLOCK_HEADING;
            add_table(flow, inner, block->table);
            break;
        case BLOCK_FIGURE:
            add_figures(flow, inner, document, i, document_run_end(document, i));
            i = document_run_end(document, i) - 1;
            break;
        case BLOCK_SECTION:
        case BLOCK_FOLDED:
            add_heading(flow, margin, block->text);
            add_blocks(flow, block->content, margin + INDENT, margin + INDENT);
            break;
        }
        flow->wants_gap |= block->kind == BLOCK_GAP || block->kind == BLOCK_TITLE || block->table ||
                           block->figure || block->content;
    }
}

static void clear_span(void *span)
{
    g_free(((Span *)span)->text);
}

GArray *document_flow(const Document *document, FlowOptions options)
{
    Flow flow = {options, g_array_new(FALSE, FALSE, sizeof(Span)), .row = -1};
    g_array_set_clear_func(flow.spans, clear_span);
    add_blocks(&flow, document, 0, options.as_report ? INDENT : 0);
    return flow.spans;
}

int flow_height(const GArray *spans)
{
    return spans->len ? g_array_index(spans, Span, spans->len - 1).row + 1 : 0;
}

void flow_write(const GArray *spans, GString *out)
{
    g_autoptr(GString) line = g_string_new(NULL);
    guint next = 0;
    for (int row = 0; row < flow_height(spans); row++) {
        g_string_truncate(line, 0);
        for (int x = 0; next < spans->len && g_array_index(spans, Span, next).row == row; next++) {
            const Span *span = &g_array_index(spans, Span, next);
            g_string_append_printf(line, "%*s%s", MAX(span->x - x, 0), "", span->text);
            x = MAX(x, span->x) + (int)text_width(span->text);
        }
        g_string_append_printf(out, "%s\n", g_strchomp(line->str));
    }
}

void render_text(const Document *document, size_t width, GString *out)
{
    const FlowOptions options = {(int)MIN(width, G_MAXINT / 2), glyphs_tier(), .as_report = true};
    g_autoptr(GArray) spans = document_flow(document, options);
    flow_write(spans, out);
}
