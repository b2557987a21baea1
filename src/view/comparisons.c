/* Comparisons for a terminal, and as Markdown for a pull request. */
#include "results/comparisons.h"
#include "base/error.h"
#include "base/text.h"
#include "render/text_table.h"
#include "view/comparison_words.h"
#include "view/markdown.h"

#include <math.h>

enum { CELL_A = 1, CELL_B = 2, CELL_EFFECT = 5, CELL_COUNT = 7, BAR_COLUMNS = 12 };

static const TextColumn columns[CELL_COUNT] = {
    {N_("BENCHMARK"), COLUMN_BENCHMARK},
    {"A", COLUMN_NUMBER},
    {"B", COLUMN_NUMBER},
    {N_("B ÷ A"), COLUMN_NUMBER},
    {N_("99% INTERVAL"), COLUMN_NUMBER},
    {N_("EFFECT"), COLUMN_TEXT},
    {N_("VERDICT"), COLUMN_TEXT},
};

/* One for each of `columns`. */
static char **cells_of(const ComparisonRow *row)
{
    const Comparison *comparison = row->comparison;
    g_autofree char *phrase = comparison_phrase(comparison, row->timed);
    g_autofree char *verdict = g_strjoin(" ", outcome_symbol(comparison->outcome), phrase, NULL);
    return g_strdupv((char *[]){row->title, units_format(comparison->medians[SIDE_A], row->unit).text,
                                units_format(comparison->medians[SIDE_B], row->unit).text,
                                ratio_format(comparison->ratio).text,
                                ratio_format_interval(comparison->interval).text,
                                (char *)effect_size_label(comparison->effect), verdict, NULL});
}

static char *describe_metric(const Comparisons *comparisons)
{
    const Comparison *first = ((const ComparisonRow *)comparisons->rows->pdata[0])->comparison;
    return g_strdup_printf(
        first->better == BETTER_LOWER
            ? _("Medians of %s, where lower is better. The margin of equivalence is %g%%.")
            : _("Medians of %s, where higher is better. The margin of equivalence is %g%%."),
        comparisons->metric, comparisons->margin_percent);
}

/* Left of a centre line where B is lower, and right of it where B is higher. */
static char *draw_bar(double ratio, double widest)
{
    const long length = ratio > 0 ? lround(log(ratio) / widest * BAR_COLUMNS) : 0;
    GString *bar = g_string_new(NULL);
    for (long column = -BAR_COLUMNS; column <= MAX(length, 0); column++)
        g_string_append(bar, column == 0 ? "│" : column > 0 || column >= length ? "█" : " ");
    return g_string_free(bar, FALSE);
}

static void write_shifts(const ComparisonRow *row, GString *out, size_t width)
{
    const QuantileShift *shifts = row->comparison->shifts;
    double widest = 0.05;
    for (size_t i = 0; i < SHIFT_COUNT; i++)
        widest = shifts[i].ratio > 0 ? fmax(widest, fabs(log(shifts[i].ratio))) : widest;
    g_autoptr(TextTable) table = text_table_new((const TextColumn[]){{_("QUANTILE"), COLUMN_TEXT},
                                                                     {"A", COLUMN_NUMBER},
                                                                     {"B", COLUMN_NUMBER},
                                                                     {_("SHIFT"), COLUMN_NUMBER},
                                                                     {"", COLUMN_TEXT},
                                                                     {NULL, COLUMN_TEXT}});
    for (const QuantileShift *shift = shifts; shift < shifts + SHIFT_COUNT; shift++) {
        if (isnan(shift->values[SIDE_A]))
            continue;
        g_autofree char *bar = draw_bar(shift->ratio, widest);
        text_table_add(table, "%s", quantile_format(shift->probability).text);
        text_table_add(table, "%s", units_format(shift->values[SIDE_A], row->unit).text);
        text_table_add(table, "%s", units_format(shift->values[SIDE_B], row->unit).text);
        text_table_add(table, "%s", ratio_format_change(shift->ratio).text);
        text_table_add(table, "%s", bar);
    }
    if (!isnan(shifts[SHIFT_COUNT / 2].values[SIDE_A])) {
        text_table_write(table, out, width);
        g_string_append_c(out, '\n');
    }
}

static void write_answer(const ComparisonRow *row, GString *out, size_t width)
{
    g_autofree char *lead = g_strdup_printf("  %s ", outcome_symbol(row->comparison->outcome));
    g_autofree char *answer = comparison_answer(row->comparison, row->timed);
    g_autofree char *basis = comparison_basis(row->comparison);
    text_paragraph_write(out, lead, answer, width);
    text_paragraph_write(out, "    ", basis, width);
}

static void write_table(const Comparisons *comparisons, GString *out, size_t width)
{
    TextColumn translated[CELL_COUNT + 1] = {0};
    for (size_t i = 0; i < CELL_COUNT; i++)
        translated[i] = (TextColumn){_(columns[i].title), columns[i].kind};
    g_autoptr(TextTable) table = text_table_new(translated);
    text_table_make_optional(table, CELL_EFFECT, 1);
    text_table_make_optional(table, CELL_A, 2);
    text_table_make_optional(table, CELL_B, 2);
    for (guint i = 0; i < comparisons->rows->len; i++) {
        g_auto(GStrv) cells = cells_of(comparisons->rows->pdata[i]);
        for (char **cell = cells; *cell; cell++)
            text_table_add(table, "%s", *cell);
    }
    text_table_write(table, out, width);
}

void comparisons_write_text(const Comparisons *comparisons, ComparisonsLayout layout, GString *out)
{
    const size_t width = layout.width;
    const bool single = comparisons->rows->len == 1;
    g_autofree char *metric = describe_metric(comparisons);
    text_paragraph_write(out, "A: ", comparisons->labels[SIDE_A], width);
    text_paragraph_write(out, "B: ", comparisons->labels[SIDE_B], width);
    text_paragraph_write(out, "", metric, width);
    g_string_append_c(out, '\n');
    for (guint i = 0; layout.details && i < comparisons->rows->len; i++) {
        const ComparisonRow *row = comparisons->rows->pdata[i];
        if (!single) {
            text_paragraph_write(out, "", row->title, width);
            write_answer(row, out, width);
            g_string_append_c(out, '\n');
        }
        write_shifts(row, out, width);
    }
    write_table(comparisons, out, layout.whole_names ? G_MAXINT : width);
    g_string_append_c(out, '\n');

    g_autofree char *overview = comparisons_overview(comparisons);
    g_autofree char *differences = comparisons_describe_differences(comparisons);
    if (single)
        write_answer(comparisons->rows->pdata[0], out, width);
    else
        text_paragraph_write(out, "  ", overview, width);
    for (guint i = 0; i < comparisons->warnings->len; i++)
        text_paragraph_write(out, "  ! ", comparisons->warnings->pdata[i], width);
    if (differences)
        text_paragraph_write(out, "  ! ", differences, width);
}

void comparisons_write_markdown(const Comparisons *comparisons, GString *out)
{
    g_autofree char *metric = describe_metric(comparisons);
    markdown_append(out, "- **A:** ", comparisons->labels[SIDE_A], "\n");
    markdown_append(out, "- **B:** ", comparisons->labels[SIDE_B], "\n\n");
    markdown_append(out, "", metric, "\n\n");
    for (size_t i = 0; i < CELL_COUNT; i++)
        markdown_append(out, "| ", _(columns[i].title), i + 1 < CELL_COUNT ? " " : " |\n");
    for (size_t i = 0; i < CELL_COUNT; i++)
        g_string_append(out, columns[i].kind == COLUMN_NUMBER ? "|---:" : "|---");
    g_string_append(out, "|\n");
    for (guint i = 0; i < comparisons->rows->len; i++) {
        g_auto(GStrv) cells = cells_of(comparisons->rows->pdata[i]);
        for (char **cell = cells; *cell; cell++)
            markdown_append(out, "| ", *cell, cell[1] ? " " : " |\n");
    }

    const ComparisonRow *first = comparisons->rows->pdata[0];
    g_autofree char *overview = comparisons->rows->len == 1
                                    ? comparison_answer(first->comparison, first->timed)
                                    : comparisons_overview(comparisons);
    g_autofree char *differences = comparisons_describe_differences(comparisons);
    markdown_append(out, "\n", overview, "\n");
    for (guint i = 0; i < comparisons->warnings->len; i++)
        markdown_append(out, "\n> ", comparisons->warnings->pdata[i], "\n");
    if (differences)
        markdown_append(out, "\n> ", differences, "\n");
}
