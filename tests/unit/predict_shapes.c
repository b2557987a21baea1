/* The Pearson system and the maximum-entropy solver. */
#include "predict/distribution/maxent.h"

#include <glib.h>
#include <math.h>

enum { CHECKED = 5, FINE = 20001 };

static const double checked_levels[CHECKED] = {0.005, 0.1, 0.5, 0.9, 0.995};

/* From SciPy 1.10: stats("mvsk") and the standardised ppf of the distribution named. It has no type IV, whose
 * density was integrated with integrate.quad. */
static const struct {
    PearsonType type;
    PearsonShape shape;
    double quantiles[CHECKED];
} references[] = {
    {PEARSON_0, {0, 3}, {-2.57583, -1.28155, 0.00000, 1.28155, 2.57583}},                     /* norm() */
    {PEARSON_I, {0.596284793999944, 2.88}, {-1.67164, -1.20912, -0.13314, 1.40623, 2.88189}}, /* beta(2, 5) */
    {PEARSON_I,
     {-2.01847510223514, 5.49603048586853},
     {-2.84601, -2.06535, 0.47430, 0.47434, 0.47434}}, /* beta(0.3, 0.05) */
    {PEARSON_I,
     {19.0507046055797, 530.720464910759},
     {-0.10167, -0.10167, -0.10167, -0.10151, 5.59433}},                                  /* beta(0.01, 30) */
    {PEARSON_II, {0, 1.5}, {-1.41404, -1.34500, -0.00000, 1.34500, 1.41404}},             /* beta(0.5, 0.5) */
    {PEARSON_II, {0, 2.99992500281239}, {-2.57580, -1.28156, 0.00000, 1.28156, 2.57580}}, /* beta(4e4, 4e4) */
    {PEARSON_III, {1.15470053837925, 5}, {-1.53699, -1.09577, -0.18818, 1.34079, 3.62218}}, /* gamma(3) */
    {PEARSON_III,
     {14.142135623731, 303},
     {-0.14142, -0.14142, -0.14142, -0.12056, 6.46467}},                                     /* gamma(0.02) */
    {PEARSON_III, {0.002, 3.000006}, {-2.57395, -1.28134, -0.00033, 1.28177, 2.57771}},      /* gamma(1e6) */
    {PEARSON_V, {1.95959179422654, 11.7}, {-1.44874, -0.99281, -0.21375, 1.23307, 4.21941}}, /* invgamma(8) */
    {PEARSON_V,
     {5.26959154406889, 521.18181818182},
     {-1.04597, -0.78984, -0.25815, 1.03033, 4.87869}}, /* invgamma(4.1) */
    {PEARSON_VI,
     {2.14930887020191, 12.5151515151515},
     {-1.25462, -0.95048, -0.24490, 1.23380, 4.34497}}, /* betaprime(3, 9) */
    {PEARSON_VI,
     {13.0004748251367, 775.555555555555},
     {-0.26352, -0.26352, -0.26218, 0.36097, 5.92625}},                     /* betaprime(0.1, 4.5) */
    {PEARSON_VII, {0, 4}, {-2.83468, -1.22732, 0.00000, 1.22732, 2.83468}}, /* t(10) */
    {PEARSON_VII, {0, 603.000000000013}, {-3.25410, -1.08497, 0.00000, 1.08497, 3.25410}}, /* t(4.01) */
    {PEARSON_IV, {1, 7}, {-2.23894, -1.11867, -0.10299, 1.22926, 3.62725}}, /* m = 4, nu = -3 */
    {PEARSON_IV,
     {-3.456664492, 60.79411763},
     {-4.59807, -1.11006, 0.22068, 0.89749, 1.38514}}, /* m = 2.8, nu = 6 */
};

static void assert_near(const double *quantiles, const double *expected)
{
    for (size_t i = 0; i < CHECKED; i++)
        g_assert_cmpfloat_with_epsilon(quantiles[i], expected[i], 1e-3 * fmax(1, fabs(expected[i])));
}

static void test_pearson_matches_scipy(void)
{
    for (size_t i = 0; i < G_N_ELEMENTS(references); i++) {
        const PearsonShape shape = references[i].shape;
        double quantiles[CHECKED], mirrored[CHECKED];
        g_assert_cmpint(pearson_type(shape), ==, references[i].type);
        pearson_quantiles(shape, checked_levels, CHECKED, quantiles);
        assert_near(quantiles, references[i].quantiles);

        pearson_quantiles((PearsonShape){-shape.skewness, shape.kurtosis}, checked_levels, CHECKED, mirrored);
        for (size_t j = 0; j < CHECKED; j++)
            quantiles[j] = -mirrored[CHECKED - 1 - j];
        assert_near(quantiles, references[i].quantiles);
    }
}

static void test_pearson_is_continuous_across_boundaries(void)
{
    for (size_t i = 0; i < G_N_ELEMENTS(references); i++) {
        const PearsonType type = references[i].type;
        if (type == PEARSON_I || type == PEARSON_IV || type == PEARSON_VI)
            continue;
        for (int exponent = -14; exponent <= -4; exponent++)
            for (int direction = 0; direction < 4; direction++) {
                PearsonShape shape = references[i].shape;
                *(direction < 2 ? &shape.skewness : &shape.kurtosis) +=
                    (direction % 2 ? 1 : -1) * pow(10, exponent);
                double quantiles[CHECKED];
                pearson_quantiles(shape, checked_levels, CHECKED, quantiles);
                assert_near(quantiles, references[i].quantiles);
            }
    }
}

/* Levels that are even in their logit, so that they reach the tails, where the higher moments lie. */
static const double *fine_levels(void)
{
    static double levels[FINE];
    for (size_t i = 0; i < FINE && levels[FINE - 1] == 0; i++)
        levels[i] = 1 / (1 + exp(30 - 60.0 * (double)i / (FINE - 1)));
    return levels;
}

/* Each moment up to `highest`, to within `tolerance` (relative, where it is above 1). */
static void assert_moments(const double *quantiles, PearsonShape shape, size_t highest, double tolerance)
{
    const double wanted[] = {0, 1, shape.skewness, shape.kurtosis}, *levels = fine_levels();
    double moments[4] = {0};
    for (size_t i = 0; i < FINE; i++) {
        double term = levels[i] * (1 - levels[i]) * 60 / (FINE - 1);
        for (size_t power = 0; power < highest; power++)
            moments[power] += term *= quantiles[i];
    }
    for (size_t power = 0; power < highest; power++)
        if (!(fabs(moments[power] - wanted[power]) < tolerance * fmax(1, fabs(wanted[power]))))
            g_error("skewness %g, kurtosis %g: moment %zu is %g", shape.skewness, shape.kurtosis, power + 1,
                    moments[power]);
}

static const double skewnesses[] = {-8, -3, -1, -0.2, 0, 0.01, 0.5, 1, 1.5, 2, 3, 5, 12};
static const double margins[] = {0.02, 0.2, 0.8, 1.5, 2,  2.5, 3,
                                 4,    6,   10,  20,  50, 200}; /* above skewness^2 + 1 */

static void test_pearson_recovers_moments(void)
{
    static double quantiles[FINE];
    size_t with_kurtosis = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(skewnesses); i++)
        for (size_t j = 0; j < G_N_ELEMENTS(margins); j++) {
            const double square = skewnesses[i] * skewnesses[i];
            const PearsonShape shape = {skewnesses[i], square + 1 + margins[j]};
            /* In a tail near x^-5, much of the kurtosis lies beyond any level that a double can hold. */
            const bool heavy = 2 * shape.kurtosis - 3 * square - 6 > 6 * margins[j] / 4.5;
            pearson_quantiles(shape, fine_levels(), FINE, quantiles);
            assert_moments(quantiles, shape, heavy ? 3 : 4, 0.01);
            with_kurtosis += !heavy;
        }
    g_assert_cmpuint(with_kurtosis, >, G_N_ELEMENTS(skewnesses) * G_N_ELEMENTS(margins) * 3 / 4);
}

static void test_maxent_recovers_moments(void)
{
    static double quantiles[FINE];
    for (size_t i = 0; i < G_N_ELEMENTS(skewnesses); i++)
        for (size_t j = 0; j < G_N_ELEMENTS(margins); j++) {
            const PearsonShape shape = {skewnesses[i], skewnesses[i] * skewnesses[i] + 1 + margins[j]};
            if (maxent_quantiles(shape, fine_levels(), FINE, quantiles))
                assert_moments(quantiles, shape, 4, 0.01);
            else if (margins[j] > 0.02 * shape.skewness * shape.skewness) /* else it is two spikes */
                g_error("no solution for skewness %g, kurtosis %g", shape.skewness, shape.kurtosis);
        }
}

/* A density of the form exp(w1 x + ... + w4 x^4) is the solution for its own moments. These were integrated
 * with SciPy 1.10's integrate.quad. */
static void test_maxent_finds_known_densities(void)
{
    const struct {
        PearsonShape shape;
        double quantiles[CHECKED];
    } known[] = {
        {{0, 3}, {-2.57583, -1.28155, 0, 1.28155, 2.57583}},                         /* the normal */
        {{0.00000000, 1.56135553}, {-1.72466, -1.28600, 0.00000, 1.28600, 1.72466}}, /* w = 0, 2, 0, -1 */
        {{0.14782199, 2.34927291},
         {-2.11859, -1.28871, -0.04813, 1.37106, 2.34467}}, /* w = 0.3, -0.5, 0.25, -0.06 */
    };
    for (size_t i = 0; i < G_N_ELEMENTS(known); i++) {
        double quantiles[CHECKED];
        g_assert_true(maxent_quantiles(known[i].shape, checked_levels, CHECKED, quantiles));
        assert_near(quantiles, known[i].quantiles);
    }
}

static void test_maxent_admits_failure(void)
{
    double quantiles[CHECKED] = {7};
    g_assert_false(maxent_quantiles((PearsonShape){30, 901}, checked_levels, CHECKED, quantiles));
    g_assert_cmpfloat(quantiles[0], ==, 7);
}

/* By Cantelli's inequality no quantile at these levels lies more than 14.2 deviations out. */
static void assert_plausible(const double *quantiles)
{
    for (size_t i = 0; i < CHECKED; i++) {
        g_assert_cmpfloat(fabs(quantiles[i]), <, 14.2);
        g_assert_cmpfloat(quantiles[i], >=, quantiles[i ? i - 1 : 0]);
    }
}

static void test_any_shape_gives_quantiles(void)
{
    const double values[] = {-INFINITY, -1e300, -50, -1,  0,     1e-300,   1e-5, 1,
                             3,         30,     901, 1e6, 1e300, INFINITY, NAN};
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++)
        for (size_t j = 0; j < G_N_ELEMENTS(values); j++) {
            double quantiles[CHECKED];
            pearson_quantiles((PearsonShape){values[i], values[j]}, checked_levels, CHECKED, quantiles);
            assert_plausible(quantiles);
            if (maxent_quantiles((PearsonShape){values[i], values[j]}, checked_levels, CHECKED, quantiles))
                assert_plausible(quantiles);
        }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/pearson/scipy", test_pearson_matches_scipy);
    g_test_add_func("/pearson/boundaries", test_pearson_is_continuous_across_boundaries);
    g_test_add_func("/pearson/moments", test_pearson_recovers_moments);
    g_test_add_func("/maxent/known", test_maxent_finds_known_densities);
    g_test_add_func("/maxent/failure", test_maxent_admits_failure);
    g_test_add_func("/shapes/extremes", test_any_shape_gives_quantiles);
    g_test_add_func("/maxent/moments", test_maxent_recovers_moments);
    return g_test_run();
}
