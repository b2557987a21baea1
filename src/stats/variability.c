#include "stats/variability.h"

#include "base/random.h"

#include <gsl/gsl_cdf.h>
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

typedef struct {
    double mean, sd;
} Weighted;

/* Walks outwards from the heaviest weight until the weights vanish, which takes about 9 sqrt(n) values. */
static Weighted weigh(const SortedSample *sample, double a, double b)
{
    const BetaWeights weights = {a, b, sample->count};
    const size_t centre = MIN((size_t)(a / (a + b) * (double)sample->count), sample->count - 1);
    const double origin = sample->values[centre];
    double total = beta_weight(&weights, centre), sum = 0, squares = 0;
    for (ptrdiff_t direction = -1; direction <= 1; direction += 2) {
        for (ptrdiff_t i = (ptrdiff_t)centre + direction; i >= 0 && i < (ptrdiff_t)sample->count;
             i += direction) {
            const double weight = beta_weight(&weights, (size_t)i), offset = sample->values[i] - origin;
            if (weight < 1e-18 * total)
                break;
            total += weight;
            sum += weight * offset;
            squares += weight * offset * offset;
        }
    }
    const double shift = sum / total, variance = squares / total - shift * shift;
    return (Weighted){origin + shift, variance < 0 ? 0 : sqrt(variance)};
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

Interval variability_median_interval(const SortedSample *sample)
{
    if (sample->count < 3)
        return (Interval){NAN, NAN};
    const size_t middle = (sample->count + 1) / 2;
    const double reach = NORMAL_99 * weigh(sample, (double)(middle - 1), (double)(sample->count - middle)).sd;
    const double median = variability_median(sample);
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

double variability_rciw_mj(const SortedSample *sample)
{
    const Interval interval = variability_median_interval(sample);
    return percent_of(interval.high - interval.low, variability_median(sample), sample);
}

double variability_rciw_boot(const SortedSample *sample, uint64_t seed)
{
    if (sample->count < 2)
        return NAN;
    enum { RESAMPLES = 10000 };
    g_autofree double *means = g_new0(double, RESAMPLES);
    Random random = random_stream(seed, 0);
    for (size_t i = 0; i < RESAMPLES; i++)
        for (size_t j = 0; j < sample->count; j++)
            means[i] += sample->values[random_below(&random, sample->count)] / (double)sample->count;
    g_autoptr(SortedSample) sorted = sample_sort(means, RESAMPLES);
    return percent_of(sample_quantile(sorted, 0.995) - sample_quantile(sorted, 0.005), sample_mean(sample),
                      sample);
}

double variability_mad_factor(size_t count)
{
    const double n = (double)count;
    return count < 2 ? NAN : 1.482602218505602 / (1 - 0.76213 / n - 0.86413 / (n * n));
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

double variability_rmad(const SortedSample *sample)
{
    if (sample->count < 2)
        return NAN;
    const double median = variability_median(sample);
    g_autoptr(SortedSample) distances = distances_from(sample, median);
    return percent_of(variability_mad_factor(sample->count) * variability_median(distances), median, sample);
}
