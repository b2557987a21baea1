/* A document in GitHub's Markdown. Plots are text in a block of code, since a comment can hold no SVG. */
#include "render/render.h"
#include "render/terminal.h"

#include "base/text.h"

#include <string.h>

enum { FIGURE_COLUMNS = 84, GRAPHIC_COLUMNS = 10, SCALE_COLUMNS = 24 };

static void write_text(GString *out, const char *before, const char *text, const char *after)
{
    g_autofree char *safe = text_safe(text);
    g_string_append(out, before);
    const bool starts_line =
        out->len == 0 || g_str_has_suffix(out->str + out->len - 1, "\n") || g_str_equal(before, "- ");
    const char *start = safe + (starts_line ? strspn(safe, " ") : 0);
    /* These would begin a list or underline a heading. */
    const char *mark = start + strspn(start, G_CSET_DIGITS);
    const bool marks =
        starts_line && *mark &&
        (mark == start ? strchr("-+=", *mark) != NULL : strchr(".)", *mark) && (mark[1] == ' ' || !mark[1]));
    for (const char *at = start; *at; at++) {
        if (strchr("\\`*_[]<>|&~#$@", *at) || (marks && at == mark))
            g_string_append_c(out, '\\');
        g_string_append_c(out, *at);
    }
    g_string_append(out, after);
}

/* The fence is longer than any run of backticks in the text. */
static void write_code(GString *out, const char *text)
{
    g_autofree char *safe = g_strchomp(text_safe_lines(text));
    size_t length = 3;
    for (const char *at = safe; (at = strchr(at, '`')); at += strspn(at, "`"))
        length = MAX(length, strspn(at, "`") + 1);
    g_autofree char *fence = g_strnfill(length, '`');
    g_string_append_printf(out, "%s\n%s\n%s\n", fence, safe, fence);
}

static void write_cell(GString *out, TableFit *fit, size_t row, size_t column)
{
    const TableCell *cell = table_cell(fit->table, row, column);
    if (table_column_at(fit->table, column)->kind != COLUMN_GRAPHIC || *cell->text) {
        g_autofree char *text = table_cell_text(fit->table, row, column);
        write_text(out, "| ", text, " ");
        return;
    }
    fit->columns[column].width = cell->sparkline ? GRAPHIC_COLUMNS : SCALE_COLUMNS;
    g_autofree char *graphic = table_fit_cell(fit, row, column);
    const bool blank = !graphic[strspn(graphic, " ")];
    /* A browser would run the spaces together. */
    g_string_append_printf(out, blank ? "|  " : "| `%s` ", g_strdelimit(graphic, " ", '_'));
}

/* A gauge is hard to read without its scale, so one that the table can do without is left out. */
static bool is_shown(const TableColumn *column)
{
    return !column->data_only && !(column->optional && column->axis.low < column->axis.high);
}

static void write_table(GString *out, Table *table)
{
    const size_t columns = table_column_count(table);
    g_autoptr(TableFit) fit = table_fit(table, 0, 0, G_MAXINT / 2, false);
    g_autoptr(GString) rule = g_string_new(NULL);
    for (size_t i = 0; i < columns; i++) {
        const TableColumn *column = table_column_at(table, i);
        if (!is_shown(column))
            continue;
        g_autofree char *title = table_title_text(table, i);
        write_text(out, "| ", title, " ");
        g_string_append(rule, column->kind == COLUMN_NUMBER ? "|---:" : "|---");
    }
    g_string_append_printf(out, "|\n%s|\n", rule->str);
    for (size_t row = 0; row < table_row_count(table); row++) {
        for (size_t i = 0; i < columns; i++)
            if (is_shown(table_column_at(table, i)))
                write_cell(out, fit, row, i);
        g_string_append(out, "|\n");
    }
}

static void write_facts(GString *out, const Facts *facts)
{
    for (size_t i = 0; i < facts->count; i++) {
        const Fact *fact = &facts->items[i];
        if (*fact->label || i == 0)
            write_text(out, i ? "\n- " : "- ", fact->label, *fact->label ? ": " : "");
        write_text(out, *fact->label || i == 0 ? "" : "; ", fact->text, i + 1 == facts->count ? "\n" : "");
    }
}

static void write_figures(GString *out, const Document *document, size_t first, size_t end)
{
    g_autoptr(GPtrArray) blocks = g_ptr_array_new();
    for (size_t i = first; i < end; i++)
        g_ptr_array_add(blocks, document_block(document, i));
    g_autoptr(GArray) spans =
        document_flow(&(Document){blocks}, (FlowOptions){FIGURE_COLUMNS, .tier = TIER_BRAILLE});
    g_autoptr(GString) text = g_string_new(NULL);
    flow_write(spans, text);
    write_code(out, text->str);
}

static void write_folded(GString *out, const Block *block)
{
    g_autofree char *safe = text_safe(block->text), *title = g_markup_escape_text(safe, -1);
    g_string_append_printf(out, "<details><summary>%s</summary>\n", title);
    render_markdown(block->content, out);
    g_string_append(out, "\n</details>\n");
}

void render_markdown(const Document *document, GString *out)
{
    for (size_t i = 0; i < document->blocks->len; i++) {
        const Block *block = document_block(document, i);
        const bool in_list =
            block->kind == BLOCK_NOTE && i > 0 && document_block(document, i - 1)->kind == BLOCK_NOTE;
        if (out->len > 0 && !in_list && block->kind != BLOCK_GAP)
            g_string_append_c(out, '\n');
        switch (block->kind) {
        case BLOCK_GAP:
            break;
        case BLOCK_TITLE:
            write_text(out, "### ", block->text, "\n");
            break;
        case BLOCK_HEADING:
        case BLOCK_SECTION:
            write_text(out, "#### ", block->text, "\n");
            if (block->content)
                render_markdown(block->content, out);
            break;
        case BLOCK_PARAGRAPH:
            write_text(out, "", block->text, "\n");
            break;
        case BLOCK_NOTE:
            write_text(out, "- ", block->text, "\n");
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
        case BLOCK_FOLDED:
            write_folded(out, block);
            break;
        }
    }
}
