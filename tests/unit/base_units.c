#include "base/units.h"

#include <math.h>

static void test_durations(void)
{
    const struct {
        const char *text;
        double seconds;
    } good[] = {{"30s", 30},           {"30 s", 30},    {"1m30s", 90},
                {" 1 h 2 Min ", 3720}, {"250ms", 0.25}, {"2", 2},
                {"1e-3", 1e-3},        {"5µs", 5e-6},   {".5m", 30}};
    for (size_t i = 0; i < G_N_ELEMENTS(good); i++) {
        double seconds;
        g_assert_true(units_parse_duration(good[i].text, &seconds, NULL));
        g_assert_cmpfloat_with_epsilon(seconds, good[i].seconds, 1e-12);
    }
    const char *const bad[] = {"",    "s",    "-1s",  "1m30",    "1 2",  "inf",
                               "nan", "0x10", "1,5s", "3 weeks", "1e999"};
    for (size_t i = 0; i < G_N_ELEMENTS(bad); i++)
        g_assert_false(units_parse_duration(bad[i], &(double){0}, NULL));
}

static void test_elapsed_times(void)
{
    const struct {
        const char *text;
        double seconds;
    } good[] = {
        {"0m1.250s", 1.25}, {"2m1,250s", 121.25}, {"1m30s", 90}, {"0:01.25", 1.25}, {"75:00,50", 4500.5}};
    for (size_t i = 0; i < G_N_ELEMENTS(good); i++) {
        double seconds;
        g_assert_true(units_parse_elapsed(good[i].text, &seconds));
        g_assert_cmpfloat(seconds, ==, good[i].seconds);
    }
    const char *const bad[] = {"",         "1.5",    "5ms",         "1m",      "1m30",
                               "1m.5s",    "12:30",  "1:02:03",     "30:05.1", "0:61.00",
                               "0:01.25x", "0:1.25", "12:30:05.25", "-0:01.25"};
    for (size_t i = 0; i < G_N_ELEMENTS(bad); i++)
        g_assert_false(units_parse_elapsed(bad[i], &(double){0}));
}

static void test_percentages(void)
{
    const char *const good[] = {"3", "3%", "3 %", " 3.0% "};
    for (size_t i = 0; i < G_N_ELEMENTS(good); i++) {
        double percent;
        g_assert_true(units_parse_percent(good[i], &percent, NULL));
        g_assert_cmpfloat(percent, ==, 3);
    }
    g_assert_false(units_parse_percent("3%%", &(double){0}, NULL));
    g_assert_false(units_parse_percent("-3", &(double){0}, NULL));
}

static void expect(UnitText shown, const char *expected)
{
    g_assert_cmpstr(shown.text, ==, expected);
}

static void test_formats(void)
{
    expect(units_format(0.04192, UNIT_SECONDS), "41.9 ms");
    expect(units_format(0.99996, UNIT_SECONDS), "1.00 s");
    expect(units_format(0.009999, UNIT_SECONDS), "10.0 ms");
    expect(units_format(0, UNIT_SECONDS), "0 s");
    expect(units_format(NAN, UNIT_SECONDS), "–");
    expect(units_format(3.2 * 1024 * 1024, UNIT_BYTES), "3.20 MiB");
    expect(units_format(12, ""), "12");
    expect(units_format(1250000, "ops/s"), "1.25 M ops/s");
    expect(units_format_range(0.041301, 0.041349, UNIT_SECONDS), "41.30 – 41.35 ms");
    expect(units_format_percent(2.94), "2.9%");
    expect(units_format_clock(192), "3m12s");
    expect(units_format_clock(0.26), "0.3s");
    expect(units_format_clock(0.004), "0.1s");
    expect(units_format_clock(0.96), "1s");
}

static void test_small_units_of_time(void)
{
    g_assert_cmpstr(units_format(1200, "ms").text, ==, "1.20 s");
    g_assert_cmpstr(units_format(12.5, "ms").text, ==, "12.5 ms");
    g_assert_cmpstr(units_format_range(41300, 42500, "us").text, ==, "41.3 – 42.5 ms");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/units/durations", test_durations);
    g_test_add_func("/units/elapsed-times", test_elapsed_times);
    g_test_add_func("/units/percentages", test_percentages);
    g_test_add_func("/units/formats", test_formats);
    g_test_add_func("/units/small-units-of-time", test_small_units_of_time);
    return g_test_run();
}
