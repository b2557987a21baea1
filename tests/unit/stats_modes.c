#include "tests/shapes.h"

/* `count` normal values, rounded to `step` unless that is 0. */
typedef struct {
    size_t count;
    double mean, sd, step;
} Group;

static Modes modes_of_groups(const Group *groups, uint64_t seed)
{
    Random random = random_stream(seed, 0);
    g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(double));
    for (const Group *group = groups; group->count; group++) {
        for (size_t i = 0; i < group->count; i++) {
            const double exact = group->mean + group->sd * random_normal(&random);
            const double value = group->step > 0 ? round(exact / group->step) * group->step : exact;
            g_array_append_val(values, value);
        }
    }
    g_autoptr(SortedSample) sample = sample_sort(&g_array_index(values, double, 0), values->len);
    return modes_find(sample);
}

static void test_rates(void)
{
    static const Shape unimodal[] = {
        {"", SHAPE_LOGNORMAL, 0.1},  {"", SHAPE_LOGNORMAL, 1}, {"", SHAPE_UNIFORM, 10},
        {"", SHAPE_EXPONENTIAL, 10}, {"", SHAPE_ROUNDED, 1},   {"", SHAPE_OUTLIERS, 2},
    };
    g_assert_cmpfloat(shape_rate((Shape){"", SHAPE_TWO_MODES, 5}, 200, 200, true, has_both_modes), >=, 90);
    for (size_t i = 0; i < G_N_ELEMENTS(unimodal); i++) {
        g_assert_cmpfloat(shape_rate(unimodal[i], 20, 200, true, is_multimodal), <=, 5);
        g_assert_cmpfloat(shape_rate(unimodal[i], 200, 100, true, is_multimodal), <=, 5);
    }
}

/* In each case every group is a mode. */
static void test_separate_groups(void)
{
    static const Group cases[][5] = {
        {{150, 10, 0.01}, {50, 1e4, 0.01}},
        {{100, 10, 0.01}, {100, 10.2, 0.01}, {100, 1e4, 100}},
        {{500, 100, 1}, {500, 107, 1}, {500, 114, 1}, {500, 121, 1}},
        {{970, 100, 1}, {30, 130, 1}},
        {{5, 1, 0.01}, {5, 2, 0.01}},
        {{160, 100, 1, 1}, {40, 108, 1, 1}},
        {{70, 100, 0}, {30, 200, 0}},
        {{50, 10, 0}, {50, 12, 0}},
        {{100, -50, 1}, {100, 50, 1}},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const Modes modes = modes_of_groups(cases[i], i);
        size_t group_count = 0, total = 0;
        for (; cases[i][group_count].count; group_count++)
            total += cases[i][group_count].count;
        g_assert_cmpuint(modes.count, ==, group_count);
        for (size_t j = 0; j < group_count; j++) {
            g_assert_cmpfloat(fabs(modes.items[j].location - cases[i][j].mean), <=, cases[i][j].sd);
            g_assert_cmpfloat_with_epsilon(modes.items[j].share, (double)cases[i][j].count / (double)total,
                                           0.01);
        }
    }
}

/* In each case there is one mode, where the first group is. */
static void test_outliers_and_ties(void)
{
    static const Group cases[][4] = {
        {{200, 100, 1}, {1, 1e9, 0}},
        {{9, 100, 1}, {1, 1e3, 0}},
        {{100, 100, 1}, {3, 500, 0}, {1, 0, 0}},
        {{1000, 100, 1}, {10, 500, 1}},
        {{5000, 100, 3, 4}},
        {{5000, 0.1, 0.002, 0.001}, {1, 7.31234, 0}},
        {{60, 4096000, 0}, {40, 4100096, 0}},
        {{60, 0, 0}, {40, 1, 0}},
        {{600, 0.008, 0}, {400, 0.009, 0}},
        {{50, 0.3, 0}, {50, 0.1 + 0.2, 0}},
        {{30, 7, 0}},
        {{1, 7, 0}},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const Modes modes = modes_of_groups(cases[i], i);
        g_assert_cmpuint(modes.count, ==, 1);
        g_assert_cmpfloat(fabs(modes.items[0].location - cases[i][0].mean), <=, cases[i][0].sd + 1e-12);
        g_assert_cmpfloat(modes.items[0].share, ==, 1);
    }
}

/* Three digits are steps of 0.1 below 100, and of 1 above. */
static void test_printed_digits(void)
{
    g_autoptr(SortedSample) sample = shape_sample((Shape){"", SHAPE_NORMAL, 2}, 3000, 1);
    for (size_t i = 0; i < sample->count; i++) {
        const double value = sample->values[i];
        sample->values[i] = value < 99.95 ? round(value * 10) / 10 : round(value);
    }
    g_assert_cmpuint(modes_find(sample).count, ==, 1);
}

static void test_more_than_fit(void)
{
    Group groups[11] = {{0}};
    for (size_t i = 0; i < 10; i++)
        groups[i] = (Group){100, 100 * (double)(i + 1), 1};
    const Modes modes = modes_of_groups(groups, 1);
    g_assert_cmpuint(modes.count, ==, MODES_MAX);
    double shares = modes.items[0].share;
    for (size_t i = 1; i < modes.count; i++) {
        g_assert_cmpfloat(modes.items[i - 1].span.high, <, modes.items[i].span.low);
        shares += modes.items[i].share;
    }
    g_assert_cmpfloat_with_epsilon(shares, 1, 1e-12);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/modes/rates", test_rates);
    g_test_add_func("/modes/separate-groups", test_separate_groups);
    g_test_add_func("/modes/outliers-and-ties", test_outliers_and_ties);
    g_test_add_func("/modes/printed-digits", test_printed_digits);
    g_test_add_func("/modes/more-than-fit", test_more_than_fit);
    return g_test_run();
}
