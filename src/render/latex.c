/* A document in LaTeX, with its tables in the style of the booktabs package. */
#include "render/render.h"

#include "base/text.h"

/* What is special to LaTeX, and the symbols of our own that its usual fonts lack. The brackets and the star
 * would be read as part of a "\\" or an "\item" before them. */
static const struct {
    gunichar character;
    const char *latex;
} escapes[] = {
    {'\\', "\\textbackslash{}"},
    {'{', "\\{"},
    {'}', "\\}"},
    {'$', "\\$"},
    {'&', "\\&"},
    {'#', "\\#"},
    {'%', "\\%"},
    {'_', "\\_"},
    {'^', "\\textasciicircum{}"},
    {'~', "\\textasciitilde{}"},
    {'<', "\\textless{}"},
    {'>', "\\textgreater{}"},
    {'|', "\\textbar{}"},
    {'[', "{[}"},
    {']', "{]}"},
    {'*', "{*}"},
    {U'–', "--"},
    {U'−', "$-$"},
    {U'µ', "$\\mu$"},
    {U'μ', "$\\mu$"},
    {U'±', "$\\pm$"},
    {U'×', "$\\times$"},
    {U'÷', "$\\div$"},
    {U'≈', "$\\approx$"},
    {U'≤', "$\\le$"},
    {U'≥', "$\\ge$"},
    {U'→', "$\\to$"},
    {U'…', "\\dots{}"},
    {U'·', "$\\cdot$"},
    {U'✓', "$\\surd$"},
    {U'✗', "$\\times$"},
    {U'∿', "$\\sim$"},
    {U'▲', "$\\uparrow$"},
    {U'▼', "$\\downarrow$"},
    {U'↑', "$\\uparrow$"},
    {U'↓', "$\\downarrow$"},
    {U'ρ', "$\\rho$"},
    {U'δ', "$\\delta$"},
};

static void write_text(GString *out, const char *before, const char *text, const char *after)
{
    g_autofree char *safe = text_safe(text);
    g_string_append(out, before);
    for (const char *at = safe; *at; at = g_utf8_next_char(at)) {
        const gunichar character = g_utf8_get_char(at);
        size_t i = 0;
        while (i < G_N_ELEMENTS(escapes) && escapes[i].character != character)
            i++;
        if (i < G_N_ELEMENTS(escapes))
            g_string_append(out, escapes[i].latex);
        else
            g_string_append_unichar(out, character);
        if (character == '-' && at[1] == '-') /* as in "--fast", which would become a dash */
            g_string_append(out, "{}");
    }
    g_string_append(out, after);
}

static bool is_printed(const TableColumn *column)
{
    return !column->data_only && column->kind != COLUMN_GRAPHIC;
}

static void write_table(GString *out, Table *table)
{
    const size_t columns = table_column_count(table);
    g_string_append(out, "\\begin{tabular}{");
    for (size_t i = 0; i < columns; i++)
        if (is_printed(table_column_at(table, i)))
            g_string_append_c(out, table_column_at(table, i)->kind == COLUMN_NUMBER ? 'r' : 'l');
    g_string_append(out, "}\n\\toprule\n");
    for (size_t line = !table_has_titles(table); line <= table_row_count(table); line++) {
        const char *separator = "";
        for (size_t i = 0; i < columns; i++) {
            const TableColumn *column = table_column_at(table, i);
            if (!is_printed(column))
                continue;
            g_autofree char *text =
                line == 0 ? table_title_text(table, i) : table_cell_text(table, line - 1, i);
            write_text(out, separator, text, "");
            separator = " & ";
        }
        g_string_append(out, line == 0 ? " \\\\\n\\midrule\n" : " \\\\\n");
    }
    g_string_append(out, "\\bottomrule\n\\end{tabular}\n");
}

static void write_facts(GString *out, const Facts *facts)
{
    g_string_append(out, "\\begin{tabular}{ll}\n");
    for (size_t i = 0; i < facts->count; i++) {
        write_text(out, "", facts->items[i].label, " & ");
        write_text(out, "", facts->items[i].text, " \\\\\n");
    }
    g_string_append(out, "\\end{tabular}\n");
}

/* Not verbatim, which the text itself could end. */
static void write_code(GString *out, const char *text)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++)
        write_text(out, "\\noindent\\texttt{", *line, "}\\par\n");
}

void render_latex(const Document *document, GString *out)
{
    for (size_t i = 0; i < document->blocks->len; i++) {
        const Block *block = document_block(document, i);
        if (block->kind == BLOCK_GAP || block->figure)
            continue;
        g_string_append(out, out->len > 0 ? "\n" : "");
        if (block->table)
            write_table(out, block->table);
        else if (block->facts)
            write_facts(out, block->facts);
        else if (block->kind == BLOCK_CODE)
            write_code(out, block->text);
        else if (block->kind == BLOCK_PARAGRAPH || block->kind == BLOCK_NOTE)
            write_text(out, "", block->text, "\n");
        else
            write_text(out, block->kind == BLOCK_TITLE ? "\\section*{" : "\\subsection*{", block->text,
                       "}\n");
        if (block->content)
            render_latex(block->content, out);
    }
}
