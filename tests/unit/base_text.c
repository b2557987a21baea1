#include "base/text.h"
#include "render/glyphs.h"

static void expect(char *got, const char *expected)
{
    g_assert_cmpstr(got, ==, expected);
    g_free(got);
}

static void test_controls_are_spelled_out(void)
{
    expect(text_safe("a\033[2J\tb\nc\x7f"), "a\\x1b[2J\\tb\\nc\\x7f");
    expect(text_safe("\xc2\x9b \xff"), "\\x9b \xef\xbf\xbd");
    expect(text_safe_lines("a\r\n\tb\rc"), "a\n    b\\x0dc");
}

static void test_shortening_keeps_both_ends(void)
{
    expect(text_shorten("compress-level-19", 9), "comp…l-19");
    expect(text_shorten("short", 5), "short");
    for (size_t width = 0; width < 20; width++) {
        g_autofree char *text = text_shorten("日本語a日本語é日本語", width);
        g_assert_cmpuint(text_width(text), <=, width);
        g_assert_cmpuint(text_width(text) + 2, >=, width);
    }
}

static void test_wrapping(void)
{
    g_auto(GStrv) lines = text_wrap("one two three\n\nunbreakable", 7);
    expect(g_strjoinv("|", lines), "one two|three||unbreak|able");
}

static void test_suggestions(void)
{
    const char *const known[] = {"command", "cwd", "name", NULL};
    g_assert_cmpstr(text_suggest("comand", known), ==, "command");
    g_assert_cmpstr(text_suggest("NMAE", known), ==, "name");
    g_assert_null(text_suggest("timeout", known));
}

static void test_ascii_keeps_widths(void)
{
    expect(glyphs_to_ascii("✓ 3 µs – é日"), "+ 3 us - e??");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/text/controls-are-spelled-out", test_controls_are_spelled_out);
    g_test_add_func("/text/shortening-keeps-both-ends", test_shortening_keeps_both_ends);
    g_test_add_func("/text/wrapping", test_wrapping);
    g_test_add_func("/text/suggestions", test_suggestions);
    g_test_add_func("/text/ascii-keeps-widths", test_ascii_keeps_widths);
    return g_test_run();
}
