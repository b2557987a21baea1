/* A document in LaTeX, with its tables in the style of the booktabs package. */
#include "render/render.h"

#include "base/text.h"

/* A tabular cannot break, so these fit it on a page of the article class. Widths are in points, and a
 * letter's is the mean of Computer Modern at 10 points. */
enum { PAGE_ROWS = 40, PAGE_WIDTH = 345, COLUMN_GAP = 12, NARROW_GAP = 6 };
static const double letter_width = 5;
static const struct {
    const char *command;
    double scale;
} small_sizes[] = {{"small", 0.93}, {"footnotesize", 0.85}, {"scriptsize", 0.8}, {"tiny", 0.68}};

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
    {'"', "\\texttt{\\char34}"}, /* else a closing quotation mark, or with babel an umlaut */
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
    {U'≠', "$\\ne$"},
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

/* Line 0 has the titles. */
static void write_line(GString *out, Table *table, size_t line)
{
    const char *separator = "";
    for (size_t i = 0; i < table_column_count(table); i++) {
        const TableColumn *column = table_column_at(table, i);
        if (!is_printed(column))
            continue;
        g_autofree char *text = line == 0 ? table_title_text(table, i) : table_cell_text(table, line - 1, i);
        const bool negative =
            line > 0 && column->kind == COLUMN_NUMBER && text[0] == '-' && g_ascii_isdigit(text[1]);
        g_string_append(out, separator);
        write_text(out, negative ? "$-$" : "", negative ? text + 1 : text, "");
        separator = " & ";
    }
    g_string_append(out, line == 0 ? " \\\\\n\\midrule\n" : " \\\\\n");
}

/* The command for the largest size at which the table fits, or NULL for the text's own. */
static const char *size_to_fit(Table *table)
{
    double letters = 0, columns = 0;
    for (size_t i = 0; i < table_column_count(table); i++) {
        if (!is_printed(table_column_at(table, i)))
            continue;
        g_autofree char *title = table_title_text(table, i);
        glong widest = title ? g_utf8_strlen(title, -1) : 0;
        for (size_t row = 0; row < table_row_count(table); row++) {
            g_autofree char *text = table_cell_text(table, row, i), *safe = text_safe(text);
            widest = MAX(widest, g_utf8_strlen(safe, -1));
        }
        letters += (double)widest;
        columns++;
    }
    if (letters * letter_width + columns * COLUMN_GAP <= PAGE_WIDTH)
        return NULL;
    size_t size = 0;
    while (size + 1 < G_N_ELEMENTS(small_sizes) &&
           letters * letter_width * small_sizes[size].scale + columns * NARROW_GAP > PAGE_WIDTH)
        size++;
    return small_sizes[size].command;
}

static void write_table(GString *out, Table *table)
{
    const size_t rows = table_row_count(table);
    const char *size = size_to_fit(table);
    if (size)
        g_string_append_printf(out, "{\\%s\\setlength{\\tabcolsep}{%dpt}%%\n", size, NARROW_GAP / 2);
    for (size_t first = 0; first == 0 || first < rows; first += PAGE_ROWS) {
        g_string_append(out, first > 0 ? "\n\\noindent\\begin{tabular}{" : "\\begin{tabular}{");
        for (size_t i = 0; i < table_column_count(table); i++)
            if (is_printed(table_column_at(table, i)))
                g_string_append_c(out, table_column_at(table, i)->kind == COLUMN_NUMBER ? 'r' : 'l');
        g_string_append(out, "}\n\\toprule\n");
        if (table_has_titles(table))
            write_line(out, table, 0);
        for (size_t row = first; row < MIN(rows, first + PAGE_ROWS); row++)
            write_line(out, table, row + 1);
        g_string_append(out, "\\bottomrule\n\\end{tabular}\n");
    }
    g_string_append(out, size ? "}\n" : "");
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
