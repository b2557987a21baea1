/* The expected values are SciPy 1.10's: kruskal, wilcoxon, permutation_test, normaltest and mannwhitneyu.
 * Dunn's z and the corrected t are their papers' formulas on SciPy's ranks and distributions. */
#include "base/random.h"
#include "stats/hypothesis.h"
#include "stats/scott_knott.h"

#define assert_close(actual, expected) g_assert_cmpfloat_with_epsilon((actual) / (expected), 1, 1e-8)

static const double high[] = {.81, .79, .85, .88, .79, .90, .83, .86, .77, .84};
static const double middle[] = {.78, .79, .80, .75, .82, .74, .80, .79};
static const double low[] = {.5, .52, .79, .48, .55, .61};

static void test_groups(void)
{
    g_autoptr(SortedSample) a = sample_sort(high, G_N_ELEMENTS(high));
    g_autoptr(SortedSample) b = sample_sort(middle, G_N_ELEMENTS(middle));
    g_autoptr(SortedSample) c = sample_sort(low, G_N_ELEMENTS(low));
    g_autoptr(SortedSample) empty = sample_sort(low, 0);
    const SortedSample *groups[] = {a, b, c, empty};
    const TestResult kruskal = hypothesis_kruskal_wallis(groups, 4);
    assert_close(kruskal.statistic, 13.483611232996916);
    assert_close(kruskal.p, 0.0011805136761011816);
    g_assert_true(isnan(hypothesis_kruskal_wallis(groups + 2, 2).p));

    g_autofree TestResult *dunn = hypothesis_dunn(groups, 4);
    assert_close(dunn[1].statistic, 1.7746137773605046);
    assert_close(dunn[8].statistic, -3.6590978898174273);
    assert_close(dunn[2].p, 3 * 0.00025310465245236376);
    assert_close(dunn[6].p, 2 * 0.05236685242671545);
    assert_close(dunn[1].p, dunn[6].p); /* Holm's correction keeps the order */
    g_assert_true(isnan(dunn[3].p));

    assert_close(hypothesis_a12(a, b), 0.8125);
    g_assert_cmpint(hypothesis_effect_size(hypothesis_a12(a, empty)), ==, EFFECT_UNKNOWN);
}

static void test_effect_sizes(void)
{
    g_assert_cmpint(hypothesis_effect_size(0.57), ==, EFFECT_NEGLIGIBLE);
    g_assert_cmpint(hypothesis_effect_size(0.42), ==, EFFECT_SMALL);
    g_assert_cmpint(hypothesis_effect_size(0.67), ==, EFFECT_MEDIUM);
    g_assert_cmpint(hypothesis_effect_size(0.26), ==, EFFECT_LARGE);
}

static void test_equal_values(void)
{
    const double zeros[10] = {0};
    g_autoptr(SortedSample) flat = sample_sort(zeros, 10);
    g_assert_cmpfloat(hypothesis_kruskal_wallis((const SortedSample *[]){flat, flat}, 2).p, ==, 1);
    g_assert_cmpfloat(hypothesis_wilcoxon(zeros, 10).p, ==, 1);
    g_assert_cmpfloat(hypothesis_corrected_t(zeros, 10, 10).p, ==, 1);
    g_assert_cmpfloat(hypothesis_corrected_t((double[]){0.5, 0.5}, 2, 2).p, ==, 0);
    g_assert_true(isnan(hypothesis_dagostino(flat).p));
    g_assert_true(isnan(hypothesis_wilcoxon((double[]){NAN}, 1).p));
}

static void test_wilcoxon(void)
{
    const double darwin[] = {6, 8, 14, 16, 23, 24, 28, 29, 41, -48, 49, 56, 60, -67, 75};
    assert_close(hypothesis_wilcoxon(darwin, 15).statistic, 24);
    assert_close(hypothesis_wilcoxon(darwin, 15).p, 0.041259765625);
    assert_close(hypothesis_wilcoxon((double[]){1, 1, -2, 2, 3, 0, 3, -1, NAN, 4, 5}, 11).p, 0.0703125);
    double many[80];
    for (int i = 0; i < 80; i++)
        many[i] = i * 37 % 23 - 9;
    assert_close(hypothesis_wilcoxon(many, 80).statistic, 1066);
    assert_close(hypothesis_wilcoxon(many, 80).p, 0.02688835357211165);
}

static void test_dagostino(void)
{
    double values[80];
    for (int i = 0; i < 80; i++)
        values[i] = pow(i * 37 % 23 - 9, 2);
    g_autoptr(SortedSample) sample = sample_sort(values, 80);
    assert_close(hypothesis_dagostino(sample).statistic, 12.472605573589936);
    assert_close(hypothesis_dagostino(sample).p, 0.001957077897534508);
    g_autoptr(SortedSample) few = sample_sort(values, 7);
    g_assert_true(isnan(hypothesis_dagostino(few).p));
}

static void test_corrected_t(void)
{
    double differences[8];
    for (size_t i = 0; i < 8; i++)
        differences[i] = high[i] - middle[i];
    assert_close(hypothesis_corrected_t(differences, 8, 4).statistic, 1.2754452412315793);
    assert_close(hypothesis_corrected_t(differences, 8, 4).p, 0.24284579646949112);
}

static void test_scott_knott(void)
{
    const double centres[] = {0, 3, 1, 0.02, 3.02, 0};
    const size_t expected[] = {3, 1, 2, 3, 1, 3};
    g_autoptr(GPtrArray) groups = g_ptr_array_new_with_free_func(g_free);
    Random random = random_stream(1, 0);
    for (size_t group = 0; group < 6; group++) {
        double values[1000];
        for (size_t i = 0; i < 1000; i++)
            values[i] = centres[group] + random_normal(&random);
        g_ptr_array_add(groups, sample_sort(values, 1000 - 100 * group));
    }
    size_t ranks[6];
    scott_knott_rank((const SortedSample *const *)groups->pdata, 6, ranks);
    g_assert_cmpmem(ranks, sizeof ranks, expected, sizeof expected);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/hypothesis/groups", test_groups);
    g_test_add_func("/hypothesis/effect-sizes", test_effect_sizes);
    g_test_add_func("/hypothesis/equal-values", test_equal_values);
    g_test_add_func("/hypothesis/wilcoxon", test_wilcoxon);
    g_test_add_func("/hypothesis/dagostino", test_dagostino);
    g_test_add_func("/hypothesis/corrected-t", test_corrected_t);
    g_test_add_func("/hypothesis/scott-knott", test_scott_knott);
    return g_test_run();
}
