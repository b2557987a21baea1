#include "base/dates.h"

/* The seconds are those of `date -u -d … +%s`. */
static void test_spellings(void)
{
    enum { MIDNIGHT = 1776643200, EVENING = MIDNIGHT + 21 * 3600 + 5 * 60 };
    static const struct {
        const char *text;
        gint64 seconds;
    } cases[] = {{"2026-04-20", MIDNIGHT},
                 {"2026/4/20", MIDNIGHT},
                 {"20260420", MIDNIGHT},
                 {"20.04.2026", MIDNIGHT},
                 {"4/20/26", MIDNIGHT},
                 {"20-Apr-26", MIDNIGHT},
                 {"April 20th, 2026", MIDNIGHT},
                 {"46132", MIDNIGHT},
                 {"1776643200", MIDNIGHT},
                 {"1776643200000", MIDNIGHT},
                 {"2026-04-20T21:05:00Z", EVENING},
                 {"2026-04-20T23:05:00.250+02:00", EVENING},
                 {"2026-04-20 16:05:00 -0500", EVENING},
                 {"2026-04-20 21:05 UTC", EVENING},
                 {"4/20/2026 9:05 PM", EVENING},
                 {"Mon Apr 20 23:05:00 2026 +0200", EVENING},
                 {"Mon Apr 20 21:05:00 UTC 2026", EVENING},
                 {"Mon, 20 Apr 2026 21:05:00 GMT", EVENING}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        gint64 date_us = 0;
        g_test_message("%s", cases[i].text);
        g_assert_true(dates_parse(cases[i].text, DATE_MONTH_FIRST, &date_us));
        g_assert_cmpint(date_us / G_USEC_PER_SEC, ==, cases[i].seconds);
    }
}

static void test_refusals(void)
{
    static const char *const texts[] = {"", "soon", "12", "0.5", "2026-02-30", "4/20/2026", "21:05", "\xff"};
    gint64 date_us;
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        g_assert_false(dates_parse(texts[i], DATE_DAY_FIRST, &date_us));
}

int main(int argc, char **argv)
{
    g_setenv("TZ", "UTC", TRUE);
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/dates/spellings", test_spellings);
    g_test_add_func("/dates/refusals", test_refusals);
    return g_test_run();
}
