#include "base/abbreviate.h"
#include "base/go_name.h"
#include "base/text.h"

static Abbreviator *abbreviator_of(const char *const *names)
{
    Abbreviator *abbreviator = abbreviator_new();
    for (; *names; names++)
        abbreviator_add(abbreviator, *names);
    return abbreviator;
}

static void expect_first(const char *const *names, size_t width, const char *expected)
{
    g_autoptr(Abbreviator) abbreviator = abbreviator_of(names);
    g_autofree char *name = abbreviator_fit(abbreviator, names[0], width);
    g_assert_cmpstr(name, ==, expected);
}

static void test_shared_words_go(void)
{
    const char *const commands[] = {"gzip -1 -c /usr/share/dict/words", "gzip -9 -c /usr/share/dict/words",
                                    NULL};
    expect_first(commands, 40, commands[0]);
    expect_first(commands, 17, "gzip -1 -c /usr/…");
    const char *const functions[] = {"example.com/text.BenchmarkEncode/small-8",
                                     "example.com/text.BenchmarkDecode/large-8", NULL};
    expect_first(functions, 16, "Encode/small-8");
}

static void test_alone_it_keeps_both_ends(void)
{
    expect_first((const char *[]){"one two three four five", NULL}, 11, "one t… five");
}

static void test_go_names_lose_what_they_share(void)
{
    expect_first((const char *[]){"a.org/m/x.BenchmarkA/b.c", "a.org/m.BenchmarkA", NULL}, 80, "x.A/b.c");
    expect_first((const char *[]){"a.org/m.BenchmarkA", "a.org/m/x.BenchmarkA", NULL}, 80, "A");
    expect_first((const char *[]){"a.org/m.BenchmarkA", "a.org/mx.BenchmarkA", NULL}, 80, "m.A");
    expect_first((const char *[]){"strings.BenchmarkA (rev=.)", "bytes.BenchmarkA", NULL}, 80,
                 "strings.A (rev=.)");
    expect_first((const char *[]){"a.org/m.BenchmarkA", "gzip -9", NULL}, 80, "a.org/m.A");
    expect_first((const char *[]){"a.org/m.BenchmarkA", "a.org/m/unbuilt", NULL}, 80, "A");
    static const char *const others[] = {"org.BenchmarkSort.run", "org.Benchmarks", "m.Benchmark/sub",
                                         "cat x.BenchmarkA"};
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++)
        expect_first((const char *[]){others[i], NULL}, 80, others[i]);
}

static void test_short_go_names_match(void)
{
    const char *name = "a.org/m/codec.BenchmarkEncode/small";
    static const char *const whole[] = {"Encode/small", "BenchmarkEncode/small", "codec.Encode/small",
                                        "m/codec.BenchmarkEncode/small"};
    static const char *const wrong[] = {"", "Enc", "small", "dec.Encode/small", "m.Encode/small", "codec."};
    for (size_t i = 0; i < G_N_ELEMENTS(whole); i++)
        g_assert_true(go_name_matches(name, whole[i], true));
    for (size_t i = 0; i < G_N_ELEMENTS(wrong); i++)
        g_assert_false(go_name_matches(name, wrong[i], false));
    g_assert_true(go_name_matches(name, "Encode", false));
    g_assert_false(go_name_matches(name, "Encode", true));
}

static void test_names_still_differ(void)
{
    static const char *const methods[] = {"lookUp", "insert", "remove"};
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (int i = 0; i < 18; i++)
        g_ptr_array_add(names, g_strdup_printf("org.example.CacheBenchmark.%s (size=%d, warm=%s)",
                                               methods[i % 3], 10 << i / 6, i % 2 ? "true" : "false"));
    g_ptr_array_add(names, NULL);
    g_autoptr(Abbreviator) abbreviator = abbreviator_of((const char *const *)names->pdata);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; names->pdata[i]; i++)
        g_assert_true(g_hash_table_add(seen, abbreviator_fit(abbreviator, names->pdata[i], 22)));
}

static void test_any_name_fits_any_width(void)
{
    g_autoptr(GString) many = g_string_new(NULL);
    for (int i = 0; i < 200; i++)
        g_string_append_printf(many, "w%d ", i % 9);
    const char *const names[] = {"",        "///", "日本語 の 名前", "日本語 の 速度", "\033[2J w1 \xff",
                                 many->str, NULL};
    g_autoptr(Abbreviator) abbreviator = abbreviator_of(names);
    for (const char *const *name = names; *name; name++) {
        for (size_t width = 0; width < 30; width++) {
            g_autofree char *fitted = abbreviator_fit(abbreviator, *name, width);
            g_autofree char *safe = text_safe(fitted);
            g_assert_cmpstr(fitted, ==, safe);
            g_assert_cmpuint(text_width(fitted), <=, width);
        }
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/abbreviate/shared-words-go", test_shared_words_go);
    g_test_add_func("/abbreviate/alone", test_alone_it_keeps_both_ends);
    g_test_add_func("/abbreviate/still-differ", test_names_still_differ);
    g_test_add_func("/abbreviate/any-width", test_any_name_fits_any_width);
    g_test_add_func("/abbreviate/go-names", test_go_names_lose_what_they_share);
    g_test_add_func("/abbreviate/go-matches", test_short_go_names_match);
    return g_test_run();
}
