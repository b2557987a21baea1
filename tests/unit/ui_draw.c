#include "base/random.h"
#include "base/text.h"
#include "render/canvas.h"
#include "render/sparkline.h"
#include "ui/widgets/prompt.h"

static void assert_tiled(Rect whole, const Rect *parts, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const Rect a = parts[i];
        g_assert_false(rect_empty(a));
        g_assert_true(rect_contains(whole, a.x, a.y) &&
                      rect_contains(whole, a.x + a.width - 1, a.y + a.height - 1));
        for (const Rect *b = parts; b < parts + i; b++)
            g_assert_true(a.x >= b->x + b->width || b->x >= a.x + a.width || a.y >= b->y + b->height ||
                          b->y >= a.y + a.height);
    }
}

static void check_layout(int width, int height, int rows)
{
    const FrameLayout frame = layout_frame(width, height);
    g_assert_cmpint(rect_empty(frame.body), ==, width < LAYOUT_MIN_WIDTH || height < LAYOUT_MIN_HEIGHT);
    if (rect_empty(frame.body))
        return;
    const ListLayout list = layout_list(frame.body, rows);
    const DetailLayout detail = layout_detail(list.detail);
    const Rect parts[] = {frame.header, frame.tabs,   frame.top_rule, frame.status,  frame.keys,
                          list.table,   detail.plots, detail.divider, detail.figures};
    assert_tiled((Rect){0, 0, width, height}, parts, G_N_ELEMENTS(parts));
    g_assert_true(list.table.height >= 2 && detail.plots.width >= 28 && detail.plots.height >= 8);
    for (int count = 1; count <= 5 && layout_grid_fits(frame.body, count); count++) {
        Rect cells[5];
        for (int i = 0; i < count; i++)
            cells[i] = layout_grid_cell(frame.body, count, i);
        assert_tiled(frame.body, cells, (size_t)count);
    }
}

static void test_layout_at_every_size(void)
{
    for (int width = 0; width <= 260; width++)
        for (int height = 0; height <= 80; height++)
            check_layout(width, height, (width + height) % 2 ? 1 : 1000);
}

static void expect_ticks(Axis axis, int most, const char *expected)
{
    const Ticks ticks = axis_ticks(&axis, most);
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t i = 0; i < ticks.count; i++)
        g_string_append_printf(text, "%s ", ticks.at[i].label);
    g_assert_cmpstr(g_string_append(text, ticks.unit)->str, ==, expected);
}

static void test_round_ticks(void)
{
    expect_ticks((Axis){0.038, 0.049, .unit = UNIT_SECONDS}, 7, "38 40 42 44 46 48 ms");
    expect_ticks((Axis){-0.3, 0.3, .unit = ""}, 3, "-0.2 0.0 0.2 ");
    expect_ticks((Axis){0, 3, .whole = true, .unit = "runs"}, 10, "0 1 2 3 runs");
    expect_ticks((Axis){0.001, 0.1, .log = true, .unit = UNIT_SECONDS}, 7, "1 2 5 10 20 50 100 ms");
    expect_ticks((Axis){0.001, 0.1, .log = true, .unit = UNIT_SECONDS}, 3, "1 10 100 ms");
}

static void test_any_range_gets_an_axis(void)
{
    Random random = {1};
    for (int i = 0; i < 20000; i++) {
        const double low = i % 7 ? pow(10, 4 * random_normal(&random)) : 0;
        const double high = i % 5 ? low + pow(10, 4 * random_normal(&random)) : low;
        const Axis axis = axis_around(low, high, i % 2, UNIT_SECONDS);
        g_assert_true(axis.low < axis.high && axis_position(&axis, low) > -1e-4 &&
                      axis_position(&axis, high) < 1 + 1e-4);
        const Ticks ticks = axis_ticks(&axis, 6);
        g_assert_true(ticks.count >= 1 && ticks.count <= 6);
    }
}

static void test_axes_stay_steady(void)
{
    Axis shown = {0};
    g_assert_cmpfloat(axis_steady(&shown, (Axis){10, 20}).high, ==, 20);
    g_assert_cmpfloat(axis_steady(&shown, (Axis){11, 19}).high, ==, 20);
    g_assert_cmpfloat(axis_steady(&shown, (Axis){11, 21}).high, ==, 21);
    g_assert_cmpfloat(axis_steady(&shown, (Axis){12, 14}).high, ==, 14);
}

static void expect_dump(const Surface *surface, const char *expected)
{
    g_autofree char *dump = surface_dump(surface);
    g_assert_cmpstr(dump, ==, expected);
}

static void test_text_stays_text(void)
{
    g_autoptr(Surface) surface = surface_new(6, 3, TIER_BRAILLE);
    surface_write(surface, &(Rect){0, 0, 6, 1}, STYLE_PLAIN, "\033[2J");
    surface_write(surface, &(Rect){0, 1, 6, 1}, STYLE_PLAIN, "圧縮テスト");
    surface_write(surface, &(Rect){0, 2, 6, 1}, STYLE_PLAIN, "圧縮テ");
    surface_put(surface, 1, 2, 'a', STYLE_PLAIN);
    surface_put(surface, 2, 2, 'b', STYLE_PLAIN);
    expect_dump(surface, "\\x1b[…\n圧縮…\n ab テ\n");
}

static void test_a_line_in_each_tier(void)
{
    const char *const expected[] = {[TIER_BRAILLE] = "⠑⢄\n", [TIER_BLOCKS] = "▀▄\n", [TIER_ASCII] = "**\n"};
    for (GlyphTier tier = 0; tier <= TIER_ASCII; tier++) {
        g_autoptr(Surface) surface = surface_new(2, 1, tier);
        Canvas canvas = {surface, surface_area(surface), PEN_MEASURED};
        canvas_line_to(&canvas, -2, -2);
        canvas_line_to(&canvas, 9, 9);
        expect_dump(surface, expected[tier]);
    }
}

static void test_editing(void)
{
    const Key keys[] = {INPUT_LEFT, INPUT_BACKSPACE,  U'é',     INPUT_HOME, INPUT_DELETE, INPUT_END, ' ',
                        'z',        KEY_CONTROL('W'), INPUT_UP, '\a'};
    Prompt prompt;
    prompt_init(&prompt);
    prompt_set(&prompt, "ab圧c");
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        prompt_edit(&prompt, keys[i]);
    g_assert_cmpstr(prompt.text->str, ==, "béc ");
    prompt_clear(&prompt);
}

static void test_sparkline_shows_two_modes_despite_an_outlier(void)
{
    double values[400] = {1000};
    Random random = {1};
    for (size_t i = 1; i < G_N_ELEMENTS(values); i++)
        values[i] = (i % 4 ? 10 : 20) + 0.5 * random_normal(&random);
    g_autoptr(SortedSample) sample = sample_sort(values, G_N_ELEMENTS(values));
    const Sparkline sparkline = sparkline_of(sample);
    g_autofree char *line = sparkline_text(&sparkline, 16);
    g_assert_cmpuint(text_width(line), ==, 16);
    g_assert_true(g_regex_match_simple("^ *[^ ]*▇[^ ]* {4,}[▁▂▃▄]+ *$", line, 0, 0));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/ui/layout", test_layout_at_every_size);
    g_test_add_func("/ui/ticks", test_round_ticks);
    g_test_add_func("/ui/any-range", test_any_range_gets_an_axis);
    g_test_add_func("/ui/steady", test_axes_stay_steady);
    g_test_add_func("/ui/text", test_text_stays_text);
    g_test_add_func("/ui/tiers", test_a_line_in_each_tier);
    g_test_add_func("/ui/editing", test_editing);
    g_test_add_func("/ui/sparkline", test_sparkline_shows_two_modes_despite_an_outlier);
    return g_test_run();
}
