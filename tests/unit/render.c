/* Tables, figures and documents in every output. */
#include "render/render.h"
#include "render/terminal.h"

#include "base/error.h"
#include "base/random.h"
#include "base/text.h"

#include <math.h>
#include <string.h>

#define AWKWARD "<b>&\"x\"|*_`$#{}%\\\033[2J\xff"

static char *render(void (*write)(const Document *document, GString *out), const Document *document)
{
    GString *out = g_string_new(NULL);
    write(document, out);
    return g_string_free(out, FALSE);
}

static void expect_output(void (*write)(const Document *document, GString *out), const Document *document,
                          const char *expected)
{
    g_autofree char *output = render(write, document);
    g_assert_cmpstr(output, ==, expected);
}

static void expect_text(const Document *document, int width, GlyphTier tier, const char *expected)
{
    g_autoptr(GArray) spans = document_flow(document, (FlowOptions){width, tier, .as_report = true});
    g_autoptr(GString) out = g_string_new(NULL);
    flow_write(spans, out);
    g_assert_cmpstr(out->str, ==, expected);
}

static void expect_part(const char *output, const char *part)
{
    if (!strstr(output, part))
        g_error("\"%s\" is not in:\n%s", part, output);
}

static Table *times_table(void)
{
    Table *table = table_new();
    table_column(table, (TableColumn){"Name", .kind = COLUMN_NAME});
    table_column(table, (TableColumn){"Median", COLUMN_NUMBER, .key = "median"});
    table_column(table, (TableColumn){"Interval", COLUMN_NUMBER, .optional = 1, .key = "ci"});
    table_column(table, (TableColumn){"Verdict", .kind = COLUMN_TEXT});
    const char *const names[] = {"b10", "B2", "=1+1"};
    const double medians[] = {0.0419, NAN, 0.0012345};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        table_text(table, STYLE_PLAIN, "%s", names[i]);
        table_number(table, STYLE_PLAIN, medians[i], UNIT_SECONDS);
        table_range(table, STYLE_FAINT, i == 0 ? (Interval){0.041, 0.043} : (Interval){NAN, NAN},
                    UNIT_SECONDS);
        table_add(table,
                  (TableCell){CELL_TEXT, STYLE_GOOD, i ? "stable" : "stable, 2 modes", "ok", .value = NAN});
    }
    return table;
}

static void test_table_in_each_output(void)
{
    g_autoptr(Document) document = document_new();
    document_table(document, times_table());
    expect_text(document, 80, TIER_BRAILLE,
                "  NAME   MEDIAN        INTERVAL  VERDICT\n"
                "  b10   41.9 ms  41.0 – 43.0 ms  stable, 2 modes\n"
                "  B2          –               –  stable\n"
                "  =1+1  1.23 ms               –  stable\n");
    expect_output(render_markdown, document,
                  "| Name | Median | Interval | Verdict |\n|---|---:|---:|---|\n"
                  "| b10 | 41.9 ms | 41.0 – 43.0 ms | stable, 2 modes |\n"
                  "| B2 | – | – | stable |\n"
                  "| =1+1 | 1.23 ms | – | stable |\n");
    expect_output(render_csv, document,
                  "Name,median,median_unit,ci_low,ci_high,ci_unit,Verdict\n"
                  "b10,0.0419,s,0.041,0.043,s,\"stable, 2 modes\"\n"
                  "B2,,s,,,s,stable\n"
                  "'=1+1,0.0012345,s,,,s,stable\n");
    expect_output(render_latex, document,
                  "\\begin{tabular}{lrrl}\n\\toprule\nName & Median & Interval & Verdict \\\\\n\\midrule\n"
                  "b10 & 41.9 ms & 41.0 -- 43.0 ms & stable, 2 modes \\\\\n"
                  "B2 & -- & -- & stable \\\\\n"
                  "=1+1 & 1.23 ms & -- & stable \\\\\n\\bottomrule\n\\end{tabular}\n");
    g_autofree char *html = render(render_html, document);
    expect_part(html, "<td class=\"name plain\">b10</td><td class=\"number plain\">41.9 ms</td>");
}

static void test_a_wide_latex_table_comes_in_parts(void)
{
    Table *table = table_new();
    table_column(table, (TableColumn){"Name", .kind = COLUMN_NAME});
    for (int i = 0; i < 8; i++)
        table_column(table, (TableColumn){"Value", .kind = COLUMN_NUMBER});
    table_text(table, STYLE_PLAIN, "%s", "row");
    for (int i = 0; i < 8; i++)
        table_text(table, STYLE_PLAIN, "%015d", i);
    g_autoptr(Document) document = document_new();
    document_table(document, table);
    g_autofree char *latex = render(render_latex, document);
    g_assert_true(g_str_has_prefix(latex, "{\\scriptsize"));
    g_assert_nonnull(
        strstr(latex, "row & 000000000000000 & 000000000000001 & 000000000000002 & 000000000000003 \\\\\n"));
    g_assert_nonnull(
        strstr(latex, "row & 000000000000004 & 000000000000005 & 000000000000006 & 000000000000007 \\\\\n"));
}

static void test_latex_tables_fit_a_page(void)
{
    g_autoptr(Document) document = document_new();
    Table *table = table_new();
    table_column(table, (TableColumn){"Name", .kind = COLUMN_TEXT});
    table_column(table, (TableColumn){"Gain", .kind = COLUMN_NUMBER});
    for (int row = 1; row <= 41; row++) {
        table_text(table, STYLE_PLAIN, "%064d", row);
        table_fixed(table, STYLE_PLAIN, -row, 1);
    }
    document_table(document, table);
    g_autofree char *latex = render(render_latex, document);
    g_assert_true(g_str_has_prefix(latex, "{\\small"));
    expect_part(
        latex,
        "40 & $-$40.0 "
        "\\\\\n\\bottomrule\n\\end{tabular}\n\n\\medskip\\noindent\\begin{tabular}{lr}\n\\toprule\nName");
    g_assert_true(g_str_has_suffix(latex, "41 & $-$41.0 \\\\\n\\bottomrule\n\\end{tabular}\n}\n"));
}

static void test_narrow_table_takes_short_texts_then_drops_columns(void)
{
    g_autoptr(Document) document = document_new();
    document_table(document, times_table());
    expect_text(document, 42, TIER_BRAILLE,
                "  NAME   MEDIAN        INTERVAL  VERDICT\n"
                "  b10   41.9 ms  41.0 – 43.0 ms  ok\n"
                "  B2          –               –  ok\n"
                "  =1+1  1.23 ms               –  ok\n");
    expect_text(document, 34, TIER_BRAILLE,
                "  NAME   MEDIAN  VERDICT\n"
                "  b10   41.9 ms  stable, 2 modes\n"
                "  B2          –  stable\n"
                "  =1+1  1.23 ms  stable\n");
}

static void test_wide_and_long_names_line_up(void)
{
    Table *table = table_new();
    table_column(table, (TableColumn){"Name", .kind = COLUMN_NAME});
    table_column(table, (TableColumn){"N", .kind = COLUMN_NUMBER});
    table_text(table, STYLE_PLAIN, "日本\n");
    table_count(table, STYLE_PLAIN, 100);
    table_text(table, STYLE_PLAIN, "a-very-long-name-that-goes-on-and-on-to-its-end");
    table_count(table, STYLE_PLAIN, 7);
    g_autoptr(Document) document = document_new();
    document_table(document, table);
    expect_text(document, 32, TIER_BRAILLE,
                "  NAME                         N\n"
                "  日本\\n                     100\n"
                "  a-very-long-…n-to-its-end    7\n");
}

static void expect_names(Table *table, const char *expected)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (size_t row = 0; row < table_row_count(table); row++)
        g_string_append_printf(names, "%s ", table_cell(table, row, 0)->text);
    g_assert_cmpstr(names->str, ==, expected);
}

static void test_sorting_and_filtering(void)
{
    g_autoptr(Table) table = times_table();
    table_sort(table, 0, false);
    expect_names(table, "=1+1 B2 b10 ");
    table_sort(table, 1, false);
    expect_names(table, "=1+1 b10 B2 ");
    table_sort(table, 1, true);
    expect_names(table, "b10 =1+1 B2 ");
    table_filter(table, "STABLE b");
    expect_names(table, "b10 =1+1 B2 ");
    table_filter(table, "ms 1+");
    expect_names(table, "=1+1 ");
    g_assert_cmpuint(table_row_origin(table, 0), ==, 2);
}

static void count_row(Table *table, size_t row, void *made)
{
    table_count(table, STYLE_PLAIN, row);
    ++*(size_t *)made;
}

static void test_lazy_rows_are_made_once_and_only_when_read(void)
{
    size_t made = 0;
    g_autoptr(Table) table = table_new();
    table_column(table, (TableColumn){"Row", .kind = COLUMN_NUMBER});
    table_column(table, (TableColumn){"Left out", .kind = COLUMN_TEXT});
    table_set_lazy(table, 100000, count_row, &made);
    g_autoptr(TableFit) fit = table_fit(table, 50000, 10, 80, true);
    g_autofree char *cell = table_fit_cell(fit, 50003, 0);
    g_assert_cmpstr(cell, ==, "50003");
    g_assert_cmpstr(table_cell(table, 50003, 1)->text, ==, "");
    g_assert_cmpuint(made, ==, 10);
}

static void test_intervals_along_an_axis(void)
{
    Table *table = table_new();
    table_column(table, (TableColumn){NULL, COLUMN_GRAPHIC, .width = 21, .widest = 21,
                                      .axis = {-10, 10, .unit = UNIT_PERCENT}, .margin = {-2, 2}});
    table_interval(table, STYLE_BAD, 6, (Interval){4, 30});
    table_interval(table, STYLE_PLAIN, -3, (Interval){-7, 1});
    table_interval(table, STYLE_PLAIN, NAN, (Interval){NAN, NAN});
    g_autoptr(Document) document = document_new();
    document_table(document, table);
    expect_text(document, 80, TIER_BRAILLE,
                "          ░░│░░ ├─●───▸\n"
                "     ├───●──┼┤░\n"
                "          ░░│░░\n"
                "  -10%      0%      10%\n");
}

static void test_figure_in_ascii(void)
{
    g_autoptr(Figure) figure = figure_new("Rise");
    figure_set_x(figure, NULL, (Axis){0, 10, .unit = "runs"});
    figure_set_y(figure, NULL, (Axis){0, 100, .unit = UNIT_PERCENT});
    FigureLayer *line = figure_layer(figure, LAYER_LINE, PEN_MEASURED, NULL);
    layer_add(line, 0, 0);
    layer_add(line, 10, 100);
    layer_add(figure_layer(figure, LAYER_POINTS, PEN_MEASURED, NULL), 0, 500);
    g_autoptr(Surface) surface = surface_new(19, 5, TIER_ASCII);
    figure_draw(figure, surface, NULL, surface_area(surface));
    g_autofree char *dump = surface_dump(surface);
    g_assert_cmpstr(dump, ==,
                    "  100%+^       ****\n"
                    "   50%+    ****\n"
                    "    0%+****\n"
                    "      ++-----+----+\n"
                    "       0     5 runs\n");
}

static void test_axes_hold_their_layers(void)
{
    g_autoptr(Figure) figure = figure_new(NULL);
    FigureLayer *intervals = figure_layer(figure, LAYER_INTERVALS, PEN_MEASURED, NULL);
    layer_add_item(intervals, (FigureItem){1, 20, 10, .high = 30});
    layer_add_item(intervals, (FigureItem){8, 25, NAN, .high = NAN});
    const Axis x = figure_scale(figure, &figure->x), y = figure_scale(figure, &figure->y);
    g_assert_true(x.low == 1 && x.high == 8 && y.low == 10 && y.high == 30);
    layer_add(figure_layer(figure, LAYER_BARS, PEN_MEASURED, NULL), 2, 15);
    g_assert_cmpfloat(figure_scale(figure, &figure->y).low, ==, 0);
}

static double any_value(Random *random)
{
    static const double odd[] = {NAN, INFINITY, -INFINITY, 0, 1e300, -1e-300};
    const double normal = random_normal(random);
    return normal > 1.2 ? odd[(size_t)(normal * 1000) % G_N_ELEMENTS(odd)] : 2 + 2 * normal;
}

static Figure *any_figure(Random *random, int variant, const char *text)
{
    Figure *figure = figure_new(text);
    figure_set_x(figure, text, (Axis){.log = variant & 1, .unit = text});
    figure_set_y(figure, text, (Axis){.log = variant & 2, .unit = UNIT_SECONDS});
    figure->note_above = g_strdup(text);
    if (variant & 4)
        figure_category(&figure->y, text);
    if (variant & 8)
        figure_category(&figure->x, text);
    for (LayerKind kind = LAYER_LINE; kind <= LAYER_MARKS; kind++) {
        FigureLayer *layer = figure_layer(figure, kind, pen_of_series(kind), kind % 4 ? NULL : text);
        for (int i = 0; i < variant % 5; i++)
            layer_add_item(layer, (FigureItem){any_value(random),
                                               any_value(random),
                                               any_value(random),
                                               any_value(random),
                                               {any_value(random), any_value(random)},
                                               text});
    }
    return figure;
}

static void expect_xml(const char *markup)
{
    static const GMarkupParser parser = {0};
    g_autoptr(GMarkupParseContext) context = g_markup_parse_context_new(&parser, 0, NULL, NULL);
    g_autoptr(GError) error = NULL;
    if (g_markup_parse_context_parse(context, markup, -1, &error))
        g_markup_parse_context_end_parse(context, &error);
    g_assert_no_error(error);
}

static void test_any_figure_stays_in_its_area(void)
{
    Random random = {1};
    for (int variant = 0; variant < 400; variant++) {
        g_autoptr(Document) document = document_new();
        document_figure(document, any_figure(&random, variant, AWKWARD));
        g_autoptr(Surface) surface = surface_new(70, 24, (GlyphTier)(variant % 3));
        const Rect area = {3, 2, variant % 61, variant % 19};
        figure_draw(document_block(document, 0)->figure, surface, NULL, area);
        for (int y = 0; y < surface->height; y++)
            for (int x = 0; x < surface->width; x++)
                g_assert_true(rect_contains(area, x, y) || surface_cell(surface, x, y)->character == ' ');
        g_autofree char *svg = render(render_svg, document);
        expect_xml(svg);
        if (strstr(svg, "nan") || strstr(svg, "inf"))
            g_error("a coordinate is not a number: %s", svg);
    }
}

static Document *document_of(const char *text)
{
    Document *document = document_new();
    document_title(document, text);
    document_heading(document, text);
    document_paragraph(document, STYLE_PLAIN, text);
    document_note(document, STYLE_BAD, text);
    document_fact(document, text, STYLE_PLAIN, "%s", text);
    Table *table = table_new();
    table_column(table, (TableColumn){text, .kind = COLUMN_NAME});
    table_column(table, (TableColumn){text, .kind = COLUMN_NUMBER});
    table_add(table, (TableCell){CELL_TEXT, STYLE_PLAIN, text, .link = text, .value = NAN});
    table_number(table, STYLE_PLAIN, 1, text);
    document_table(document_folded(document_section(document, text, text), text), table);
    return document;
}

static void test_text_stays_text(void)
{
    g_autoptr(Document) document = document_of(AWKWARD);
    g_autofree char *markdown = render(render_markdown, document), *latex = render(render_latex, document);
    expect_part(markdown, "| \\<b\\>\\&\"x\"\\|\\*\\_\\`\\$\\#{}%\\\\\\\\x1b\\[2J� |");
    g_assert_null(strstr(markdown, "<b>"));
    expect_part(latex, "\\section*{\\textless{}b\\textgreater{}\\&\\texttt{\\char34}x\\texttt{\\char34}"
                       "\\textbar{}{*}\\_`\\$\\#\\{\\}\\%"
                       "\\textbackslash{}\\textbackslash{}x1b{[}2J�}");

    document_code(document, AWKWARD);
    document_figure(document, any_figure(&(Random){1}, 14, AWKWARD));
    for (const Renderer *renderer = renderers; renderer->name; renderer++) {
        g_autofree char *output = render(renderer->write, document);
        g_assert_true(g_utf8_validate(output, -1, NULL));
        g_assert_null(strchr(output, '\033'));
    }
    g_autofree char *html = render(render_html, document), *svg = render(render_svg, document);
    expect_part(html, "<h1>&lt;b&gt;&amp;&quot;x&quot;|");
    g_assert_true(!strstr(html, "<b>") && !strstr(html, "\"x\"") && !strstr(svg, "<b>"));
    *strstr(html, "\n<footer>") = '\0';
    expect_xml(strstr(html, "<main>"));
}

static void test_markdown_blocks_stay_what_they_are(void)
{
    g_autoptr(Document) document = document_new();
    document_paragraph(document, STYLE_PLAIN, "    - not a list");
    document_note(document, STYLE_PLAIN, "1. not numbered");
    document_note(document, STYLE_PLAIN, "1.5 ms");
    document_code(document_folded(document, "More"), "```\n# out");
    expect_output(render_markdown, document,
                  "\\- not a list\n\n- 1\\. not numbered\n- 1.5 ms\n\n<details><summary>More</summary>\n\n"
                  "````\n```\n# out\n````\n\n</details>\n");
}

static void test_document_as_text(void)
{
    g_autoptr(Document) document = document_new();
    document_title(document, "sort");
    Document *section = document_section(document, "quick", NULL);
    document_fact(section, "median", STYLE_PLAIN, "1 ms");
    document_fact(section, "p95", STYLE_PLAIN, "2 ms, or thereabouts");
    document_paragraph(document, STYLE_PLAIN, NULL);
    document_note(document, STYLE_BAD, "one of the runs has failed");
    document_gap(document);
    expect_text(document, 24, TIER_BRAILLE,
                "sort\n\nquick\n  median  1 ms\n  p95     2 ms, or\n          thereabouts\n\n"
                "  ✗ one of the runs has\n    failed\n");
}

static void test_renderer_by_extension(void)
{
    g_assert_true(renderer_for_path("a.b/Report.HTML", NULL)->write == render_html);
    g_assert_true(renderer_for_path("table.tex", NULL)->write == render_latex);
    const char *const unknown[] = {"plot.png", "svg", "a.svg/plot"};
    for (size_t i = 0; i < G_N_ELEMENTS(unknown); i++) {
        g_autoptr(GError) error = NULL;
        g_assert_null(renderer_for_path(unknown[i], &error));
        g_assert_error(error, VARSCOPE_ERROR, ERROR_INPUT);
        expect_part(error->message, ".txt, .md, .html, .svg, .csv, .tex");
    }
}

static void test_violin_follows_the_density(void)
{
    g_autoptr(SortedSample) sample = sample_sort((double[]){0, 1, 2, 2, 2, 3, 4}, 7);
    g_autoptr(Figure) figure = figure_new("violins");
    FigureLayer *layer = figure_layer(figure, LAYER_VIOLINS, PEN_MEASURED, NULL);
    layer_add_violin(layer, figure_category(&figure->y, "a"), sample);
    const size_t count = layer->items->len;
    const FigureItem *first = layer_item(layer, 0), *middle = layer_item(layer, count / 2),
                     *last = layer_item(layer, count - 1);
    g_assert_true(first->x == 0 && middle->x == 2 && last->x == 4);
    g_assert_cmpfloat_with_epsilon(middle->high, 0.46, 1e-9);
    g_assert_cmpfloat_with_epsilon(first->high, last->high, 1e-9);
    g_assert_cmpfloat(first->high, <, middle->high / 2);
    g_autoptr(SortedSample) constant = sample_sort((double[]){1, 1}, 2);
    layer_add_violin(layer, figure_category(&figure->y, "b"), constant);
    g_assert_cmpuint(layer->items->len, ==, count);
}

static void test_no_negative_zero(void)
{
    g_autoptr(Table) table = table_new();
    table_column(table, (TableColumn){.kind = COLUMN_NUMBER});
    table_fixed(table, STYLE_PLAIN, -0.004, 2);
    table_fixed(table, STYLE_PLAIN, -0.006, 2);
    g_assert_cmpstr(table_cell(table, 0, 0)->text, ==, "0.00");
    g_assert_cmpstr(table_cell(table, 1, 0)->text, ==, "-0.01");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/render/latex-parts", test_a_wide_latex_table_comes_in_parts);
    g_test_add_func("/render/latex-fits", test_latex_tables_fit_a_page);
    g_test_add_func("/render/table", test_table_in_each_output);
    g_test_add_func("/render/narrow", test_narrow_table_takes_short_texts_then_drops_columns);
    g_test_add_func("/render/names", test_wide_and_long_names_line_up);
    g_test_add_func("/render/sort", test_sorting_and_filtering);
    g_test_add_func("/render/lazy", test_lazy_rows_are_made_once_and_only_when_read);
    g_test_add_func("/render/intervals", test_intervals_along_an_axis);
    g_test_add_func("/render/ascii", test_figure_in_ascii);
    g_test_add_func("/render/axes", test_axes_hold_their_layers);
    g_test_add_func("/render/any-figure", test_any_figure_stays_in_its_area);
    g_test_add_func("/render/escaping", test_text_stays_text);
    g_test_add_func("/render/markdown", test_markdown_blocks_stay_what_they_are);
    g_test_add_func("/render/document", test_document_as_text);
    g_test_add_func("/render/zero", test_no_negative_zero);
    g_test_add_func("/render/violin", test_violin_follows_the_density);
    g_test_add_func("/render/extension", test_renderer_by_extension);
    return g_test_run();
}
