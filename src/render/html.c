/* A document as one web page. */
#include "render/render.h"
#include "render/svg.h"

#include "base/error.h"
#include "base/text.h"

/* Cards after the first dozen are laid out only as they come into view. */
// clang-format off
static const char style_sheet[] =
    ":root { color-scheme: light dark; --page: #f6f7f9; --card: #fff; --ink: #1c2330; --faint: #5d6778;\n"
    "  --rule: #e2e6ec; --accent: #2563c9; --bars: #9dbdf0; --predicted: #a23bb8;\n"
    "  --good: #17703c; --warning: #9a5800; --bad: #be2a2a }\n"
    "@media (prefers-color-scheme: dark) { :root { --page: #101319; --card: #191d26; --ink: #e4e8ef;\n"
    "  --faint: #99a3b4; --rule: #2b313e; --accent: #7db0ff; --bars: #3a5f99; --predicted: #dc8cf0;\n"
    "  --good: #5fd08a; --warning: #f0b857; --bad: #ff8585 } }\n"
    "body { margin: 0; background: var(--page); color: var(--ink); font: 15px/1.5 system-ui, sans-serif;\n"
    "  font-variant-numeric: tabular-nums }\n"
    "main, footer { max-width: 1180px; margin: 0 auto; padding: 0 20px }\n"
    "footer { padding: 24px 20px; color: var(--faint); font-size: 13px }\n"
    "h1 { margin: 40px 0 6px; font-size: 30px; line-height: 1.2; letter-spacing: -.02em }\n"
    "h2 { margin: 34px 0 10px; font-size: 20px }\n"
    "h3 { margin: 0; font-size: 17px } h4 { margin: 16px 0 6px }\n"
    "h1, h3, p, dd, dt, pre, .name { overflow-wrap: anywhere }\n"
    "p { margin: 10px 0 } dd, figure { margin: 0 }\n"
    "a { color: var(--accent); text-decoration: none } a:hover { text-decoration: underline }\n"
    "pre { font: 13px/1.4 ui-monospace, monospace; color: var(--faint); white-space: pre-wrap }\n"
    "summary { cursor: pointer; margin: 8px 0 0; font-size: 13px; color: var(--faint) }\n"
    "dl { display: flex; flex-wrap: wrap; gap: 8px 32px; margin: 10px 0 14px }\n"
    "dt { font-size: 12px; color: var(--faint) }\n"
    ".table, article { background: var(--card); border: 1px solid var(--rule); border-radius: 10px }\n"
    "article { margin: 16px 0; padding: 16px 20px; break-inside: avoid }\n"
    "article:nth-of-type(n+13) { content-visibility: auto; contain-intrinsic-size: auto 440px }\n"
    ".table { overflow-x: auto; margin: 10px 0 }\n"
    "table { width: 100%; border-collapse: collapse; font-size: 14px }\n"
    "th, td { padding: 7px 12px; text-align: left; white-space: nowrap }\n"
    "th { color: var(--faint); font-size: 12px; font-weight: 600 }\n"
    "td { border-top: 1px solid var(--rule) }\n"
    ".number { text-align: right } .name { min-width: 9em; white-space: normal }\n"
    ".plain, .strong { color: var(--ink) } .strong { font-weight: 600 } .faint { color: var(--faint) }\n"
    ".accent { color: var(--accent) } .good { color: var(--good) } .warning { color: var(--warning) }\n"
    ".bad { color: var(--bad) } .predicted { color: var(--predicted) } .bars { color: var(--bars) }\n"
    ".rule { color: var(--rule) }\n"
    ".note { padding: 8px 14px; border-left: 3px solid; border-radius: 4px; font-size: 14px;\n"
    "  background: color-mix(in srgb, currentColor 8%, transparent) }\n"
    ".plots { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(280px, 100%), 1fr));\n"
    "  gap: 12px 18px; margin: 14px 0 }\n"
    "figure { max-width: 560px } figure > svg { width: 100% } svg { display: block }\n"
    "figcaption { margin: 0 0 2px 4px; font-size: 13px; font-weight: 600 }\n"
    "figure text { stroke: var(--card); stroke-width: 3px; paint-order: stroke }\n"
    ".outline { width: 110px; height: 22px } .gauge { width: 200px }\n";
// clang-format on

/* `classes` go before the style's own, and end in a space if there are any. */
static void write_element(GString *out, const char *name, const char *classes, Style style, const char *text)
{
    g_string_append_printf(out, "<%s class=\"%s%s\">", name, classes, markup_class(style));
    markup_text(out, "", text, "");
    g_string_append_printf(out, "</%s>", name);
}

static void write_facts(GString *out, const Facts *facts)
{
    g_string_append(out, "<dl>");
    for (size_t i = 0; i < facts->count; i++) {
        const Fact *fact = &facts->items[i];
        if (*fact->label || i == 0)
            markup_text(out, i ? "</div><div><dt>" : "<div><dt>", fact->label, "</dt>");
        write_element(out, "dd", "", fact->style, fact->text);
    }
    g_string_append(out, facts->count ? "</div></dl>\n" : "</dl>\n");
}

static const char *column_class(const TableColumn *column)
{
    return column->kind == COLUMN_NUMBER ? "number " : column->kind == COLUMN_NAME ? "name " : "";
}

static void write_cell(GString *out, Table *table, size_t row, size_t index)
{
    const TableColumn *column = table_column_at(table, index);
    const TableCell *cell = table_cell(table, row, index);
    g_autofree char *text = table_cell_text(table, row, index);
    g_string_append_printf(out, "<td class=\"%s%s\">", column_class(column), markup_class(cell->style));
    if (cell->link)
        markup_text(out, "<a href=\"#", cell->link, "\">");
    markup_text(out, "", text, cell->link ? "</a>" : "");
    if (column->kind == COLUMN_GRAPHIC && !*cell->text)
        svg_write_cell(out, column, cell);
    g_string_append(out, "</td>");
}

static void write_table(GString *out, Table *table)
{
    g_string_append(out, "<div class=\"table\"><table><thead><tr>");
    for (size_t i = 0; i < table_column_count(table); i++) {
        const TableColumn *column = table_column_at(table, i);
        if (column->data_only)
            continue;
        g_autofree char *title = table_title_text(table, i);
        markup_text(out, column->kind == COLUMN_NUMBER ? "<th class=\"number\">" : "<th>", title, "");
        svg_write_scale(out, column);
        g_string_append(out, "</th>");
    }
    g_string_append(out, "</tr></thead><tbody>\n");
    for (size_t row = 0; row < table_row_count(table); row++) {
        g_string_append(out, "<tr>");
        for (size_t i = 0; i < table_column_count(table); i++)
            if (!table_column_at(table, i)->data_only)
                write_cell(out, table, row, i);
        g_string_append(out, "</tr>\n");
    }
    g_string_append(out, "</tbody></table></div>\n");
}

static void write_code(GString *out, const char *text)
{
    g_autofree char *safe = g_strchomp(text_safe_lines(text)), *escaped = g_markup_escape_text(safe, -1);
    g_string_append_printf(out, "<pre>%s</pre>\n", escaped);
}

static void write_figures(GString *out, const Document *document, size_t first, size_t end)
{
    const size_t abreast = document_block(document, first)->figure->abreast;
    g_string_append(out, "<div class=\"plots\"");
    if (abreast > 0)
        g_string_append_printf(out, " style=\"grid-template-columns: repeat(%zu, 1fr)\"", abreast);
    g_string_append(out, ">\n");
    for (size_t i = first; i < end; i++) {
        const Figure *figure = document_block(document, i)->figure;
        markup_text(out, "<figure><figcaption>", figure->title, "</figcaption>");
        svg_write_figure(out, figure);
        g_string_append(out, "</figure>\n");
    }
    g_string_append(out, "</div>\n");
}

static void write_blocks(GString *out, const Document *document, bool in_section)
{
    for (size_t i = 0; i < document->blocks->len; i++) {
        const Block *block = document_block(document, i);
        switch (block->kind) {
        case BLOCK_GAP:
            break;
        case BLOCK_TITLE:
            markup_text(out, "<h1>", block->text, "</h1>\n");
            break;
        case BLOCK_HEADING:
            markup_text(out, in_section ? "<h4>" : "<h2>", block->text, in_section ? "</h4>\n" : "</h2>\n");
            break;
        case BLOCK_PARAGRAPH:
        case BLOCK_NOTE:
            write_element(out, "p", block->kind == BLOCK_NOTE ? "note " : "", block->style, block->text);
            g_string_append_c(out, '\n');
            break;
        case BLOCK_CODE:
            write_code(out, block->text);
            break;
        case BLOCK_FACTS:
            write_facts(out, block->facts);
            break;
        case BLOCK_TABLE:
            write_table(out, block->table);
            break;
        case BLOCK_FIGURE:
            write_figures(out, document, i, document_run_end(document, i));
            i = document_run_end(document, i) - 1;
            break;
        case BLOCK_SECTION:
            g_string_append(out, "<article");
            if (block->anchor)
                markup_text(out, " id=\"", block->anchor, "\"");
            markup_text(out, "><h3>", block->text, "</h3>\n");
            write_blocks(out, block->content, true);
            g_string_append(out, "</article>\n");
            break;
        case BLOCK_FOLDED:
            markup_text(out, "<details><summary>", block->text, "</summary>\n");
            write_blocks(out, block->content, in_section);
            g_string_append(out, "</details>\n");
            break;
        }
    }
}

void render_html(const Document *document, GString *out)
{
    /* TRANSLATORS: the code of your language, for a web page. */
    markup_text(out, "<!DOCTYPE html>\n<html lang=\"", C_("language", "en"), "\">\n<head>\n");
    g_string_append(out, "<meta charset=\"utf-8\">\n"
                         "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
                         "style-src 'unsafe-inline'\">\n"
                         "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n<title>");
    g_autoptr(GPtrArray) titles = document_find(document, BLOCK_TITLE);
    for (guint i = 0; i < titles->len; i++)
        markup_text(out, "", ((const Block *)titles->pdata[i])->text, i + 1 < titles->len ? ", " : " – ");
    g_string_append_printf(out, "%s</title>\n<style>\n%s</style>\n</head>\n<body>\n<main>\n", PACKAGE_NAME,
                           style_sheet);
    write_blocks(out, document, false);
    g_string_append_printf(out, "</main>\n<footer>%s</footer>\n</body>\n</html>\n", PACKAGE_STRING);
}
