#include "base/number.h"
#include "base/random.h"

#include <glib.h>

static void test_spellings(void)
{
    static const struct {
        const char *text;
        double value;
        DecimalSign proves;
        const char *unit;
    } cases[] = {
        {"12", 12, DECIMAL_UNKNOWN, ""},
        {"-.5", -0.5, DECIMAL_POINT, ""},
        {"−2,5 ms", -2.5, DECIMAL_COMMA, "ms"},
        {"0,125", 0.125, DECIMAL_COMMA, ""},
        {"1234.567s", 1234.567, DECIMAL_POINT, "s"},
        {"1.234,5", 1234.5, DECIMAL_COMMA, ""},
        {"1,234,567", 1234567, DECIMAL_POINT, ""},
        {"1\u202f234,567\u00a0µs", 1234.567, DECIMAL_COMMA, "µs"},
        {"1'234", 1234, DECIMAL_UNKNOWN, ""},
        {"+1,234E-05", 1.234e-5, DECIMAL_COMMA, ""},
        {"3 eggs", 3, DECIMAL_UNKNOWN, "eggs"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const Number number = number_parse(cases[i].text, DECIMAL_UNKNOWN);
        g_assert_cmpint(number.status, ==, NUMBER_VALID);
        g_assert_cmpfloat(number.value, ==, cases[i].value);
        g_assert_cmpint(number.decimal, ==, cases[i].proves);
        g_assert_cmpstr(number.unit, ==, cases[i].unit);
    }
}

static void test_ambiguous(void)
{
    g_assert_cmpint(number_parse("1,234", DECIMAL_UNKNOWN).status, ==, NUMBER_AMBIGUOUS);
    g_assert_cmpfloat(number_parse("1,234", DECIMAL_COMMA).value, ==, 1.234);
    g_assert_cmpfloat(number_parse("1,234", DECIMAL_POINT).value, ==, 1234);
    g_assert_cmpfloat(number_parse("1.234", DECIMAL_COMMA).value, ==, 1234);
}

static void test_not_numbers(void)
{
    g_autofree char *dots = g_strnfill(500, '.');
    const char *const invalid[] = {"x",     ".",        "inf", "1e999",      "1.2.3",
                                   "12 34", "1,23,456", "--1", "25.12.2026", dots};
    for (size_t i = 0; i < G_N_ELEMENTS(invalid); i++)
        g_assert_cmpint(number_parse(invalid[i], DECIMAL_POINT).status, ==, NUMBER_INVALID);
    const char *const missing[] = {"", "NA", "NaN", "-", "<not counted>"};
    for (size_t i = 0; i < G_N_ELEMENTS(missing); i++)
        g_assert_cmpint(number_parse(missing[i], DECIMAL_POINT).status, ==, NUMBER_MISSING);
}

/* The reference is the C library's strtod, bit for bit. */
static void test_rounding(void)
{
    Random random = {1};
    for (int i = 0; i < 20000; i++) {
        const double value = random_normal(&random) * pow(10, (double)random_below(&random, 40) - 20);
        char text[64];
        g_snprintf(text, sizeof text, "%.*g", 1 + i % 17, value);
        g_assert_cmpfloat(number_parse(text, DECIMAL_POINT).value, ==, g_ascii_strtod(text, NULL));
        g_assert_cmpfloat(number_parse(number_format(value).text, DECIMAL_POINT).value, ==, value);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/number/spellings", test_spellings);
    g_test_add_func("/number/ambiguous", test_ambiguous);
    g_test_add_func("/number/not-numbers", test_not_numbers);
    g_test_add_func("/number/rounding", test_rounding);
    return g_test_run();
}
