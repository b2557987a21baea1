#include "stats/bootstrap.h"

#include "base/pool.h"
#include "base/random.h"
#include "stats/moments.h"

enum {
    RESAMPLES = 10000,
    BATCHES = 20,
    /* Past this size only each tail's values are drawn one by one. The thousands of draws from between the
     * tails are bounded, so that their sum is as good as normal, and is drawn as such. */
    EXACT_MAX = 2500,
    TAIL = 128,
    /* Below this size, starting threads costs more than it saves. */
    THREADED_MIN = 100,
};

typedef struct {
    size_t count;       /* of the whole sample */
    size_t drawn_count; /* of the values that are drawn one by one */
    double drawn[EXACT_MAX];
    Moments bulk; /* of the other values */
    uint64_t seed;
    double means[RESAMPLES];
} Bootstrap;

/* One random number gives three indices, from 21 bits each: no value's chance is off by more than 0.12%. */
static double sum_of_draws(const double *values, size_t count, size_t draws, Random *random)
{
    const uint64_t mask = (1U << 21) - 1;
    double first = 0, second = 0, third = 0;
    for (; draws >= 3; draws -= 3) {
        const uint64_t bits = random_next(random);
        first += values[((bits & mask) * count) >> 21];
        second += values[(((bits >> 21) & mask) * count) >> 21];
        third += values[((bits >> 43) * count) >> 21];
    }
    for (; draws > 0; draws--)
        first += values[random_below(random, count)];
    return first + second + third;
}

static double resampled_sum(const Bootstrap *bootstrap, Random *random)
{
    const size_t drawn_count = bootstrap->drawn_count;
    if (drawn_count == bootstrap->count)
        return sum_of_draws(bootstrap->drawn, drawn_count, drawn_count, random);

    /* The number of draws that fall in the tails is binomial. */
    const double count = (double)bootstrap->count, expected = (double)drawn_count;
    const double in_tails = round(expected + sqrt(expected * (1 - expected / count)) * random_normal(random));
    const double in_bulk = count - in_tails;
    const double bulk_sum =
        in_bulk * bootstrap->bulk.mean + sqrt(in_bulk) * bootstrap->bulk.sd * random_normal(random);
    return bulk_sum + sum_of_draws(bootstrap->drawn, drawn_count, (size_t)in_tails, random);
}

static void resample_batch(size_t batch, void *data)
{
    Bootstrap *bootstrap = data;
    Random random = random_stream(bootstrap->seed, batch);
    for (size_t i = batch * (RESAMPLES / BATCHES); i < (batch + 1) * (RESAMPLES / BATCHES); i++)
        bootstrap->means[i] = resampled_sum(bootstrap, &random) / (double)bootstrap->count;
}

Interval bootstrap_mean_interval(const SortedSample *sample, uint64_t seed)
{
    g_autofree Bootstrap *bootstrap = g_new(Bootstrap, 1);
    const size_t count = sample->count, skipped = count > EXACT_MAX ? count - 2 * (size_t)TAIL : 0;
    bootstrap->count = count;
    bootstrap->drawn_count = count - skipped;
    bootstrap->seed = seed;
    for (size_t i = 0; i < bootstrap->drawn_count; i++)
        bootstrap->drawn[i] = sample->values[i < TAIL ? i : i + skipped];
    if (skipped > 0)
        bootstrap->bulk = moments_of(sample->values + TAIL, skipped);

    pool_for_each(BATCHES, count < THREADED_MIN ? 1 : 0, resample_batch, bootstrap);
    g_autoptr(SortedSample) means = sample_sort(bootstrap->means, RESAMPLES);
    return (Interval){sample_quantile(means, 0.005), sample_quantile(means, 0.995)};
}
