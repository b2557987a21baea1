#include "stats/variability.h"

#include "stats/bootstrap.h"

#include <gsl/gsl_cdf.h>
#include <math.h>
#include <stdbool.h>

/* The weights I(i / n) - I((i - 1) / n) of a beta distribution over the n values of a sample. */
typedef struct {
    double a, b;
    size_t count;
} BetaWeights;

/* Proportional to the weight of value `index`. GSL's incomplete beta function is slow for large parameters
 * and fails for huge ones; there the density is so smooth over one value's share that three-point
 * Gauss–Legendre quadrature is exact to about 1e-10. */
static double beta_weight(const BetaWeights *weights, size_t index)
{
    const double a = weights->a, b = weights->b, count = (double)weights->count;
    const double low = (double)index / count, high = (double)(index + 1) / count, mean = a / (a + b);
    if (MIN(a, b) < 30)
        return low < mean ? gsl_cdf_beta_P(high, a, b) - gsl_cdf_beta_P(low, a, b)
                          : gsl_cdf_beta_Q(low, a, b) - gsl_cdf_beta_Q(high, a, b);

    static const struct {
        double place, weight;
    } nodes[] = {{0.1127016653792583, 5}, {0.5, 8}, {0.8872983346207417, 5}};
    double sum = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(nodes); i++) {
        const double x = low + nodes[i].place / count;
        sum += nodes[i].weight * exp((a - 1) * log(x / mean) + (b - 1) * log((1 - x) / (1 - mean)));
    }
    return sum;
}

enum { MOST_REMEMBERED = 64 };

/* The weights of a small sample cost far more than the rest, and a history has a million samples. Those of
 * the median and of its error are therefore kept for good; for any others this gives NULL. */
static const double *remembered_weights(const BetaWeights *weights)
{
    static double *known[MOST_REMEMBERED][2];
    const size_t count = weights->count, middle = (count + 1) / 2;
    const bool of_median = weights->a == weights->b && 2 * weights->a == (double)count + 1;
    const bool of_error = weights->a == (double)(middle - 1) && weights->b == (double)(count - middle);
    if (count >= MOST_REMEMBERED || !(of_median || of_error))
        return NULL;
    double **slot = &known[count][of_error];
    if (!g_atomic_pointer_get(slot)) { /* not g_once_init_enter, which ThreadSanitizer cannot follow */
        double *values = g_new(double, count);
        for (size_t i = 0; i < count; i++)
            values[i] = beta_weight(weights, i);
        if (!g_atomic_pointer_compare_and_exchange(slot, NULL, values))
            g_free(values);
    }
    return g_atomic_pointer_get(slot);
}

typedef struct {
    double mean, sd;
} WeightedMoments;

/* Walks outwards from the heaviest weight until the weights vanish, which takes about 9 sqrt(n) values. */
static WeightedMoments weigh(const SortedSample *sample, double a, double b)
{
    const BetaWeights weights = {a, b, sample->count};
    const size_t centre = MIN((size_t)(a / (a + b) * (double)sample->count), sample->count - 1);
    const double origin = sample->values[centre];
    const double *known = remembered_weights(&weights);
    double total = known ? known[centre] : beta_weight(&weights, centre), sum = 0, squares = 0;
    for (ptrdiff_t direction = -1; direction <= 1; direction += 2) {
        for (ptrdiff_t i = (ptrdiff_t)centre + direction; i >= 0 && i < (ptrdiff_t)sample->count;
             i += direction) {
            const double weight = known ? known[i] : beta_weight(&weights, (size_t)i),
                         offset = sample->values[i] - origin;
            if (weight < 1e-18 * total)
                break;
            total += weight;
            sum += weight * offset;
            squares += weight * offset * offset;
        }
    }
    const double shift = sum / total, variance = squares / total - shift * shift;
    return (WeightedMoments){origin + shift, variance < 0 ? 0 : sqrt(variance)};
}

double variability_quantile(const SortedSample *sample, double probability)
{
    const double total = (double)sample->count + 1;
    return sample->count ? weigh(sample, total * probability, total * (1 - probability)).mean : NAN;
}

double variability_median(const SortedSample *sample)
{
    return variability_quantile(sample, 0.5);
}

static Interval median_interval(const SortedSample *sample, double median)
{
    if (sample->count < 3)
        return (Interval){NAN, NAN};
    const size_t middle = (sample->count + 1) / 2;
    const double reach = NORMAL_99 * weigh(sample, (double)(middle - 1), (double)(sample->count - middle)).sd;
    return (Interval){sample->values[0] < 0 ? median - reach : fmax(0, median - reach), median + reach};
}

static double percent_of(double spread, double centre, const SortedSample *sample)
{
    if (isnan(spread))
        return NAN;
    if (sample->values[0] == sample->values[sample->count - 1])
        return 0;
    return centre == 0 ? NAN : 100 * spread / fabs(centre);
}

double variability_mad_factor(size_t count)
{
    /* At 5, 10, 20 and 30 these are the paper's. The others were simulated from a million samples or more. */
    static const double small[] = {NAN,    NAN,    1.7725, 2.2049,   2.0167, 1.803927, 1.7642,
                                   1.6873, 1.6714, 1.6324, 1.624681, 1.6012, 1.5960,   1.5805,
                                   1.5772, 1.5661, 1.5634, 1.5553,   1.5536, 1.5471,   1.545705};
    if (count < G_N_ELEMENTS(small))
        return small[count];
    if (count == 30)
        return 1.523031;
    /* Fitted to simulations, to within 0.03%. An odd count has a middle value, which lowers the bias. */
    const double n = (double)count;
    return 1.482602218505602 / (1 - 0.76 / n - (count % 2 ? 0.6 : 1.1) / (n * n));
}

/* Merges the values below the centre with those above it, which saves a sort. */
static SortedSample *distances_from(const SortedSample *sample, double centre)
{
    SortedSample *distances = g_malloc(sizeof *distances + sample->count * sizeof(double));
    distances->count = sample->count;
    size_t below = sample_count_below(sample, centre), above = below;
    for (size_t i = 0; i < sample->count; i++) {
        const bool take_below = above == sample->count || (below > 0 && centre - sample->values[below - 1] <
                                                                            sample->values[above] - centre);
        distances->values[i] =
            take_below ? centre - sample->values[--below] : sample->values[above++] - centre;
    }
    return distances;
}

Variability variability_of(const SortedSample *sample)
{
    const double median = variability_median(sample);
    const Interval interval = median_interval(sample, median);
    g_autoptr(SortedSample) distances = distances_from(sample, median);
    const double deviation = variability_mad_factor(sample->count) * variability_median(distances);

    /* Where most values are 0, the weighted median is a trace of the others, and no scale for anything. */
    const double scale = sample_quantile(sample, 0.5) == 0 ? 0 : median;
    return (Variability){median, interval, percent_of(interval.high - interval.low, scale, sample),
                         percent_of(deviation, scale, sample)};
}

double variability_rciw_mj(const SortedSample *sample)
{
    return variability_of(sample).rciw_mj;
}

double variability_rmad(const SortedSample *sample)
{
    return variability_of(sample).rmad;
}

double variability_rciw_boot(const SortedSample *sample, uint64_t seed)
{
    if (sample->count < 2)
        return NAN;
    const Interval interval = bootstrap_mean_interval(sample, seed);
    return percent_of(interval.high - interval.low, sample_mean(sample), sample);
}
