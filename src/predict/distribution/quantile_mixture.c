#include "predict/distribution/quantile_mixture.h"

#include <string.h>

enum {
    OUTPUT_SHIFTS = 0,
    OUTPUT_WIDTHS = MIXTURE_PARTS,
    OUTPUT_SHARES = 2 * MIXTURE_PARTS,
    OUTPUT_MEAN = 3 * MIXTURE_PARTS,
    OUTPUT_ENDS = MIXTURE_OUTPUTS - TAIL_COUNT,
};

/* Loops over these fixed lengths, which are multiples of 4, become vector instructions. */
enum { LANES = 4, PADDED_QUANTILES = QUANTILE_COUNT + 1, BISECTIONS = 22 };

/* The truth's points are evenly spread. Then come the two ends, and 95%. */
static const double tail_levels[] = {[TAIL_LOW] = 0.01, [TAIL_HIGH] = 0.99, 0.95};
enum { EVEN_POINTS = TRUTH_POINTS - G_N_ELEMENTS(tail_levels) };

enum { QUANTILES_IN_TAIL = 9 };

static const float tail_weight = 0.004F, end_weight = 0.02F;
static const float greatest_output = 10;

double truth_level(size_t point)
{
    return point < EVEN_POINTS ? ((double)point + 0.5) / EVEN_POINTS : tail_levels[point - EVEN_POINTS];
}

static float bounded(float output)
{
    return CLAMP(output, -greatest_output, greatest_output);
}

static void normalise(float *weights, size_t count)
{
    float total = 0;
    for (size_t i = 0; i < count; i++)
        total += weights[i];
    for (size_t i = 0; i < count; i++)
        weights[i] /= total;
}

/* A part on an observed time is the narrower, the closer the tightest three that it is one of. */
static float anchored_width(const TimesView *view, size_t anchor)
{
    float gap = INFINITY;
    for (size_t first = MAX(anchor, 2) - 2; first <= anchor && first + 2 < VIEW_ANCHORS; first++)
        gap = MIN(gap, view->anchors[first + 2] - view->anchors[first]);
    return 0.4F * sqrtf(view->core_spread * (gap + 0.005F * view->core_spread));
}

/* A weighted mean of the anchors, plus a step on each of three scales. */
static void decode_mean(Mixture *mixture, const TimesView *view, const float *scales, const float *outputs)
{
    float weights[VIEW_ANCHORS], centre = 0;
    for (size_t i = 0; i < VIEW_ANCHORS; i++)
        weights[i] = expf(bounded(outputs[i]));
    normalise(weights, VIEW_ANCHORS);
    for (size_t i = 0; i < VIEW_ANCHORS; i++)
        centre += weights[i] * view->anchors[i];
    for (size_t i = 0; i < VIEW_ANCHORS; i++)
        mixture->mean_slopes[i] = weights[i] * (view->anchors[i] - centre);

    static const float strides[MIXTURE_MEAN_STEPS] = {0.3F, 0.3F, 0.06F};
    mixture->log_mean = centre;
    for (size_t i = 0; i < MIXTURE_MEAN_STEPS; i++) {
        mixture->mean_slopes[VIEW_ANCHORS + i] = strides[i] * scales[i];
        mixture->log_mean += strides[i] * scales[i] * bounded(outputs[VIEW_ANCHORS + i]);
    }
}

void mixture_decode(Mixture *mixture, const TimesView *view, const float *outputs)
{
    const float scales[MIXTURE_MEAN_STEPS] = {
        view->core_spread, sqrtf(view->core_spread * view->usual_spread), view->usual_spread};
    for (size_t i = 0; i < MIXTURE_PARTS; i++) {
        const bool anchored = i < VIEW_ANCHORS;
        const float width = anchored ? anchored_width(view, i) : 0.7F * scales[i % G_N_ELEMENTS(scales)];
        const float centre = i < VIEW_ANCHORS + G_N_ELEMENTS(scales) ? view->median : view->log_mean;
        mixture->anchors[i] = anchored ? view->anchors[i] : centre;
        mixture->sharpness[i] = expf(-bounded(outputs[OUTPUT_WIDTHS + i])) / width;
        mixture->shifts[i] = bounded(outputs[OUTPUT_SHIFTS + i]);
        mixture->shares[i] = expf(bounded(outputs[OUTPUT_SHARES + i]) - (anchored ? 0 : 1));
    }
    normalise(mixture->shares, MIXTURE_PARTS);
    decode_mean(mixture, view, scales, outputs + OUTPUT_MEAN);
    mixture->ends[TAIL_LOW] =
        view->anchors[0] - view->core_spread * sinhf(bounded(outputs[OUTPUT_ENDS + TAIL_LOW]));
    mixture->ends[TAIL_HIGH] = view->anchors[VIEW_ANCHORS - 1] +
                               view->core_spread * sinhf(bounded(outputs[OUTPUT_ENDS + TAIL_HIGH]));
}

/* The logistic curve, with (1 + |x| / 16)^-16 for exp(-|x|) so that it vectorises. The small term keeps the
 * far tail from becoming subnormal. */
static inline float bell_cumulative(float x, float *density)
{
    const float base = 16 / (16 + fabsf(x));
    const float fourth = (base * base) * (base * base) + 1e-4F;
    const float odds = (fourth * fourth) * (fourth * fourth), near_side = 1 / (1 + odds);
    *density = odds * near_side * near_side * base;
    return 0.5F + copysignf(near_side - 0.5F, x);
}

static void add_cumulative(const Mixture *mixture, const float *restrict times, float *restrict cumulative)
{
    for (size_t part = 0; part < MIXTURE_PARTS; part++) {
        const float anchor = mixture->anchors[part], sharpness = mixture->sharpness[part];
        const float shift = mixture->shifts[part], share = mixture->shares[part];
        for (size_t i = 0; i < PADDED_QUANTILES; i++) {
            float density;
            cumulative[i] += share * bell_cumulative((times[i] - anchor) * sharpness - shift, &density);
        }
    }
}

/* No quantile lies outside it, since a bell has under 0.5% beyond 7 widths on either side. */
static Interval support(const Mixture *mixtures, size_t count)
{
    Interval interval = {INFINITY, -INFINITY};
    for (const Mixture *mixture = mixtures; mixture < mixtures + count; mixture++)
        for (size_t i = 0; i < MIXTURE_PARTS; i++) {
            interval.low =
                fmin(interval.low, mixture->anchors[i] + (mixture->shifts[i] - 7) / mixture->sharpness[i]);
            interval.high =
                fmax(interval.high, mixture->anchors[i] + (mixture->shifts[i] + 7) / mixture->sharpness[i]);
        }
    return interval;
}

static void draw_tail(const Mixture *mixtures, size_t count, Tail tail, double *quantiles)
{
    const ptrdiff_t inward = tail == TAIL_HIGH ? -1 : 1;
    double *edge = quantiles + (tail == TAIL_HIGH ? QUANTILE_COUNT - 1 : 0);
    double end = 0;
    for (size_t i = 0; i < count; i++)
        end += mixtures[i].ends[tail] / (double)count;

    const double start = edge[inward * QUANTILES_IN_TAIL], outside = distribution_level(QUANTILES_IN_TAIL);
    /* An end that lies inside the start would pile the whole tail on one value. */
    const double least_length = fabs(start - quantiles[QUANTILE_COUNT / 2]) / 8;
    const double length =
        fmax((double)inward * (start - end), least_length) / log(outside / tail_levels[TAIL_LOW]);
    for (ptrdiff_t i = 0; i < QUANTILES_IN_TAIL; i++)
        edge[inward * i] = start - (double)inward * length * log(outside / distribution_level((size_t)i));
}

void mixture_quantiles(const Mixture *mixtures, size_t count, double *quantiles)
{
    const Interval interval = support(mixtures, count);
    float times[PADDED_QUANTILES], step = (float)(interval.high - interval.low) / 4;
    for (size_t i = 0; i < PADDED_QUANTILES; i++)
        times[i] = (float)(interval.low + interval.high) / 2;
    for (size_t round = 0; round < BISECTIONS; round++) {
        float cumulative[PADDED_QUANTILES] = {0};
        for (size_t i = 0; i < count; i++)
            add_cumulative(&mixtures[i], times, cumulative);
        for (size_t i = 0; i < QUANTILE_COUNT; i++)
            times[i] += copysignf(step, (float)((double)count * distribution_level(i)) - cumulative[i]);
        step /= 2;
    }
    for (size_t i = 0; i < QUANTILE_COUNT; i++)
        quantiles[i] = times[i];
    draw_tail(mixtures, count, TAIL_LOW, quantiles);
    draw_tail(mixtures, count, TAIL_HIGH, quantiles);
}

/* A mixture at the truth's points. */
typedef struct {
    float distances[MIXTURE_PARTS][TRUTH_POINTS]; /* from the anchor, in widths */
    float cumulatives[MIXTURE_PARTS][TRUTH_POINTS], densities[MIXTURE_PARTS][TRUTH_POINTS];
    float total[TRUTH_POINTS];
} MixtureAtTruth;

static void compare(const Mixture *restrict mixture, const Truth *restrict truth, float offset,
                    MixtureAtTruth *restrict at)
{
    memset(at->total, 0, sizeof at->total);
    for (size_t part = 0; part < MIXTURE_PARTS; part++)
        for (size_t i = 0; i < TRUTH_POINTS; i++) {
            const float distance =
                (truth->points[i] + offset - mixture->anchors[part]) * mixture->sharpness[part];
            at->distances[part][i] = distance;
            at->cumulatives[part][i] =
                bell_cumulative(distance - mixture->shifts[part], &at->densities[part][i]);
            at->total[i] += mixture->shares[part] * at->cumulatives[part][i];
        }
}

/* The loss's slope by the cumulative share at each point. The greatest gap is softened to an 8-norm, so that
 * every gap near it counts. KS alone would hedge by sending a share off to infinity, so in the tails there is
 * a second loss: the error in the logarithm of the share left outside. */
static void blame_points(const float *total, float weight, float *blame)
{
    float greatest = 1e-6F, sum = 1e-6F;
    for (size_t i = 0; i < TRUTH_POINTS; i++) {
        blame[i] = total[i] - (float)truth_level(i);
        greatest = MAX(greatest, fabsf(blame[i]));
    }
    for (size_t i = 0; i < TRUTH_POINTS; i++) {
        const float ratio = fabsf(blame[i]) / greatest + 1e-2F, cube = ratio * ratio * ratio;
        sum += cube * cube * ratio * ratio;
        blame[i] = copysignf(cube * cube * ratio, blame[i]);
    }
    for (size_t i = 0; i < TRUTH_POINTS; i++)
        blame[i] *= weight / sum;
    for (size_t i = EVEN_POINTS; i < TRUTH_POINTS; i++) {
        const float outside = truth_level(i) > 0.5 ? 1 - total[i] : total[i];
        blame[i] += copysignf(weight * tail_weight / (fabsf(outside) + 1e-3F), blame[i]);
    }
}

/* Adds the slopes of the KS against the truth moved by `offset`, and returns the slope by `offset`. */
static float add_slopes(const Mixture *mixture, const Truth *truth, float offset, float weight, float *slopes)
{
    MixtureAtTruth at;
    float blame[TRUTH_POINTS], by_offset = 0;
    compare(mixture, truth, offset, &at);
    blame_points(at.total, weight, blame);
    for (size_t part = 0; part < MIXTURE_PARTS; part++) {
        float by_place[LANES] = {0}, by_width[LANES] = {0}, by_share[LANES] = {0};
        for (size_t first = 0; first < TRUTH_POINTS; first += LANES)
            for (size_t lane = 0; lane < LANES; lane++) {
                const size_t i = first + lane;
                by_place[lane] += blame[i] * at.densities[part][i];
                by_width[lane] += blame[i] * at.densities[part][i] * at.distances[part][i];
                by_share[lane] += blame[i] * (at.cumulatives[part][i] - at.total[i]);
            }
        const float share = mixture->shares[part];
        for (size_t lane = 0; lane < LANES; lane++) {
            slopes[OUTPUT_SHIFTS + part] -= share * by_place[lane];
            slopes[OUTPUT_WIDTHS + part] -= share * by_width[lane];
            slopes[OUTPUT_SHARES + part] += share * by_share[lane];
            by_offset += share * by_place[lane] * mixture->sharpness[part];
        }
    }
    return by_offset;
}

void mixture_slopes(const Mixture *mixture, const Truth *truth, float relative_share, float *slopes)
{
    memset(slopes, 0, MIXTURE_OUTPUTS * sizeof *slopes);
    if (relative_share < 1)
        add_slopes(mixture, truth, 0, 1 - relative_share, slopes);
    const float by_mean =
        add_slopes(mixture, truth, mixture->log_mean - truth->log_mean, relative_share, slopes);
    /* A very narrow part makes these huge, and one example would then outweigh its batch. */
    for (size_t i = 0; i < G_N_ELEMENTS(mixture->mean_slopes); i++)
        slopes[OUTPUT_MEAN + i] = CLAMP(by_mean * mixture->mean_slopes[i], -1, 1);

    /* An absolute error, so that each end learns its median. */
    const float offset = relative_share < 1 ? 0 : mixture->log_mean - truth->log_mean;
    for (Tail tail = TAIL_LOW; tail <= TAIL_HIGH; tail++) {
        const float excess = mixture->ends[tail] - truth->points[EVEN_POINTS + tail] - offset;
        slopes[OUTPUT_ENDS + tail] = copysignf(end_weight, tail == TAIL_HIGH ? excess : -excess);
    }
}
