/* Library quantile functions search, and fail or never end for the extreme parameters that arise near the
 * boundaries between types. So each type is written in a variable u (a logit, a logarithm or an asinh of x)
 * in which its density is smooth with one peak, and is summed on a grid around that peak. Parameters follow
 * Heinrich, "A Guide to the Pearson Type IV Distribution" (2004), continued to the other types. */
#include "predict/distribution/pearson.h"

#include "predict/distribution/distribution.h"

#include <glib.h>
#include <math.h>
#include <stdbool.h>

enum { CELLS = 2048 };

static const double max_skewness = 1e3, max_kurtosis = 1e7; /* a sample of n has at most sqrt(n) and n */
static const double feasible_margin = 1e-3;
static const double symmetric_below = 1e-4, boundary_tolerance = 1e-6;
static const double tail_log_density = -45; /* below the peak's: where the grid may end */

/* A type for positive skewness: x = scale * (transform(u) - shift). */
typedef struct PearsonCurve PearsonCurve;
struct PearsonCurve {
    double (*log_density)(const PearsonCurve *curve, double u); /* up to a constant */
    double (*transform)(double u);
    double a, b;
    double peak, width; /* in u */
    double scale, shift;
};

static double softplus(double u)
{
    return fmax(u, 0) + log1p(exp(-fabs(u)));
}

static double identity(double u)
{
    return u;
}

static double logistic(double u)
{
    return 1 / (1 + exp(-u));
}

static double normal_density(G_GNUC_UNUSED const PearsonCurve *curve, double u)
{
    return -u * u / 2;
}

/* The logit of a beta variable, and the logarithm of a beta prime one. */
static double beta_density(const PearsonCurve *curve, double u)
{
    return -curve->a * softplus(-u) - curve->b * softplus(u);
}

/* The logarithm of a gamma variable divided by its mean. */
static double gamma_density(const PearsonCurve *curve, double u)
{
    return curve->a * (u - expm1(u));
}

static double inverse_gamma_density(const PearsonCurve *curve, double u)
{
    return gamma_density(curve, -u);
}

static double fourth_type_density(const PearsonCurve *curve, double u)
{
    return -curve->a * log(cosh(u)) + curve->b * atan(sinh(u));
}

PearsonShape pearson_feasible(PearsonShape shape)
{
    if (isnan(shape.skewness) || isnan(shape.kurtosis))
        return (PearsonShape){0, 3};
    const double skewness = CLAMP(shape.skewness, -max_skewness, max_skewness);
    return (PearsonShape){skewness,
                          CLAMP(shape.kurtosis, skewness * skewness + 1 + feasible_margin, max_kurtosis)};
}

/* What decides the type. */
typedef struct {
    double skewness;     /* its size */
    double above_gamma;  /* 0 on the line of type III, and negative towards type I */
    double r;            /* the sum of a beta's parameters, negated; undefined on that line */
    double discriminant; /* 0 on the line of type V, and positive towards type IV */
} Criteria;

static Criteria criteria_of(PearsonShape shape)
{
    const double skewness = fabs(shape.skewness) < symmetric_below ? 0 : fabs(shape.skewness);
    const double above_gamma = 2 * shape.kurtosis - 3 * skewness * skewness - 6;
    const double r = 6 * (shape.kurtosis - skewness * skewness - 1) / above_gamma;
    return (Criteria){skewness, above_gamma, r, 16 * (r - 1) - pow(skewness * (r - 2), 2)};
}

static PearsonType type_of(const Criteria *criteria)
{
    const bool symmetric = criteria->skewness == 0;
    if (fabs(criteria->above_gamma) < boundary_tolerance)
        return symmetric ? PEARSON_0 : PEARSON_III;
    if (criteria->above_gamma < 0)
        return symmetric ? PEARSON_II : PEARSON_I;
    if (fabs(criteria->discriminant) < boundary_tolerance * 16 * (criteria->r - 1))
        return PEARSON_V;
    if (criteria->discriminant < 0)
        return PEARSON_VI;
    return symmetric ? PEARSON_VII : PEARSON_IV;
}

PearsonType pearson_type(PearsonShape shape)
{
    const Criteria criteria = criteria_of(pearson_feasible(shape));
    return type_of(&criteria);
}

static PearsonCurve beta_curve(double a, double b, double (*transform)(double), double scale, double shift)
{
    return (PearsonCurve){beta_density, transform, a, b, log(a / b), sqrt(1 / a + 1 / b), scale, shift};
}

static PearsonCurve curve_of(const Criteria *criteria)
{
    const double r = criteria->r, skewness = criteria->skewness;
    const double root = sqrt(fabs(criteria->discriminant)), lean = skewness * fabs(r - 2);
    /* The first parameter of types I and VI, in a form that does not cancel. */
    const double a = 8 * r * (r - 1) / (root * (root + lean));
    switch (type_of(criteria)) {
    case PEARSON_I:
    case PEARSON_II:
        return beta_curve(a, -r - a, logistic, root / 2, -a / r);
    case PEARSON_III:
        return (PearsonCurve){gamma_density, exp, 4 / (skewness * skewness), 0, 0, skewness / 2,
                              2 / skewness,  1};
    case PEARSON_IV:
    case PEARSON_VII: {
        const double pull = r * lean / root;
        return (PearsonCurve){fourth_type_density, sinh,     r + 1,      pull, asinh(pull / (r + 1)),
                              1 / sqrt(r + 1),     root / 4, lean / root};
    }
    case PEARSON_V:
        return (PearsonCurve){inverse_gamma_density,     exp,        r + 1, 0, 0, 1 / sqrt(r + 1),
                              sqrt(r - 1) * r / (r + 1), (r + 1) / r};
    case PEARSON_VI:
        return beta_curve(a, r + 1, exp, root / 2, a / r);
    default:
        return (PearsonCurve){normal_density, identity, 0, 0, 0, 1, 1, 0};
    }
}

/* The grid is even in t: fine at the peak, and ever coarser along a long tail. */
static double grid_point(const PearsonCurve *curve, double t)
{
    return curve->peak + fmin(curve->width, 1) * sinh(t);
}

static double grid_end(const PearsonCurve *curve, double top, double direction)
{
    const double step = 0.25, furthest = 40;
    double t = step;
    while (t < furthest &&
           curve->log_density(curve, grid_point(curve, direction * t)) - top > tail_log_density)
        t += step;
    return direction * t;
}

static void curve_quantiles(const PearsonCurve *curve, double sign, const double *levels, size_t count,
                            double *quantiles)
{
    const double top = curve->log_density(curve, curve->peak);
    const double first = grid_end(curve, top, -sign), step = (grid_end(curve, top, sign) - first) / CELLS;
    double edges[CELLS + 1], masses[CELLS];
    edges[0] = sign * grid_point(curve, first);
    for (size_t i = 0; i < CELLS; i++) {
        edges[i + 1] = sign * grid_point(curve, first + step * (double)(i + 1));
        const double middle = sign * (edges[i] + edges[i + 1]) / 2;
        masses[i] = (edges[i + 1] - edges[i]) * exp(curve->log_density(curve, middle) - top);
    }
    cells_quantiles(&(Cells){CELLS, edges, masses}, levels, count, quantiles);
    for (size_t i = 0; i < count; i++)
        quantiles[i] = sign * curve->scale * (curve->transform(sign * quantiles[i]) - curve->shift);
}

void pearson_quantiles(PearsonShape shape, const double *levels, size_t count, double *quantiles)
{
    shape = pearson_feasible(shape);
    const Criteria criteria = criteria_of(shape);
    const PearsonCurve curve = curve_of(&criteria);
    curve_quantiles(&curve, shape.skewness < 0 ? -1 : 1, levels, count, quantiles);
}
