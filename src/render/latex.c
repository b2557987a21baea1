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
enum { SIZE_OF_PARTS = 2 };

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

/* The printed columns from `first` to before `end`, after the `names` that every part of a table repeats. */
typedef struct {
    Table *table;
    size_t names, first, end;
} TablePart;

static bool part_has(const TablePart *part, size_t column)
{
    return is_printed(table_column_at(part->table, column)) &&
           (column < part->names || column >= part->first);
}

/* Line 0 has the titles. */
static void write_line(GString *out, const TablePart *part, size_t line)
{
    Table *table = part->table;
    const char *separator = "";
    for (size_t i = 0; i < part->end; i++) {
        if (!part_has(part, i))
            continue;
        g_autofree char *text = line == 0 ? table_title_text(table, i) : table_cell_text(table, line - 1, i);
        const bool negative = line > 0 && table_column_at(table, i)->kind == COLUMN_NUMBER &&
                              text[0] == '-' && g_ascii_isdigit(text[1]);
        g_string_append(out, separator);
        write_text(out, negative ? "$-$" : "", negative ? text + 1 : text, "");
        separator = " & ";
    }
    g_string_append(out, line == 0 ? " \\\\\n\\midrule\n" : " \\\\\n");
}

static size_t column_letters(Table *table, size_t column)
{
    g_autofree char *title = table_title_text(table, column);
    glong widest = title ? g_utf8_strlen(title, -1) : 0;
    for (size_t row = 0; row < table_row_count(table); row++) {
        g_autofree char *text = table_cell_text(table, row, column), *safe = text_safe(text);
        widest = MAX(widest, g_utf8_strlen(safe, -1));
    }
    return (size_t)widest;
}

static bool part_fits(const TablePart *part, const size_t *letters, double scale, double gap)
{
    double width = 0;
    for (size_t i = 0; i < part->end; i++)
        width += part_has(part, i) ? (double)letters[i] * letter_width * scale + gap : 0;
    return width <= PAGE_WIDTH;
}

static void write_part(GString *out, const TablePart *part)
{
    const size_t rows = table_row_count(part->table);
    for (size_t first = 0; first == 0 || first < rows; first += PAGE_ROWS) {
        const bool follows = first > 0 || part->first > part->names;
        g_string_append(out, follows ? "\n\\medskip\\noindent\\begin{tabular}{" : "\\begin{tabular}{");
        for (size_t i = 0; i < part->end; i++)
            if (part_has(part, i))
                g_string_append_c(out, table_column_at(part->table, i)->kind == COLUMN_NUMBER ? 'r' : 'l');
        g_string_append(out, "}\n\\toprule\n");
        if (table_has_titles(part->table))
            write_line(out, part, 0);
        for (size_t row = first; row < MIN(rows, first + PAGE_ROWS); row++)
            write_line(out, part, row + 1);
        g_string_append(out, "\\bottomrule\n\\end{tabular}\n");
    }
}

/* Each part has the columns that fit at that scale, and at least one. */
static void write_in_parts(GString *out, Table *table, const size_t *letters, double scale)
{
    const size_t count = table_column_count(table);
    size_t names = 1;
    while (names + 1 < count && table_column_at(table, names)->kind == COLUMN_NAME)
        names++;
    TablePart part = {table, names, names, names};
    bool is_empty = true;
    for (; part.end < count; part.end++) {
        if (!part_has(&part, part.end))
            continue;
        if (!is_empty &&
            !part_fits(&(TablePart){table, names, part.first, part.end + 1}, letters, scale, NARROW_GAP)) {
            write_part(out, &part);
            part.first = part.end;
        }
        is_empty = false;
    }
    write_part(out, &part);
}

/* At the largest size at which it fits. If there is none, in parts, a size above the smallest. */
static void write_table(GString *out, Table *table)
{
    const TablePart whole = {table, .end = table_column_count(table)};
    g_autofree size_t *letters = g_new0(size_t, whole.end);
    for (size_t i = 0; i < whole.end; i++)
        letters[i] = part_has(&whole, i) ? column_letters(table, i) : 0;
    if (part_fits(&whole, letters, 1, COLUMN_GAP)) {
        write_part(out, &whole);
        return;
    }
    size_t size = 0;
    while (size < G_N_ELEMENTS(small_sizes) &&
           !part_fits(&whole, letters, small_sizes[size].scale, NARROW_GAP))
        size++;
    size = size < G_N_ELEMENTS(small_sizes) ? size : SIZE_OF_PARTS;
    g_string_append_printf(out, "{\\%s\\setlength{\\tabcolsep}{%dpt}\\noindent\n", small_sizes[size].command,
                           NARROW_GAP / 2);
    write_in_parts(out, table, letters, small_sizes[size].scale);
    g_string_append(out, "}\n");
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
