#include "predict/distribution/quantile_errors.h"

#include "predict/distribution/blend.h"

enum {
    OUTPUT_LOW = 0,
    OUTPUT_HIGH = PERCENTILE_COUNT,
    OUTPUT_KS = 2 * PERCENTILE_COUNT,
    OUTPUTS = OUTPUT_KS + 2
};
enum { BATCH = 64, STEPS = 1500 };

static const NetworkShape shape = {ERROR_INPUTS, OUTPUTS, .hidden_layers = 1, .hidden_units = 16};
static const float peak_rate = 0.03F, weight_decay = 0.03F;

/* The share of misses to leave outside each end of a range. At 5% for both, the median's range would hold too
 * often for random runs and too seldom for runs in a row, which the network can only partly tell apart. */
static const float median_outside[] = {[DRAW_RANDOM] = 0.08F, [DRAW_IN_A_ROW] = 0.02F};
/* A benchmark's tail surprises in the same way whichever runs are drawn, so there are few such surprises to
 * learn from, and 5% would give too little room. */
static const float tail_outside = 0.035F;

/* On a quiet machine the median's misses come from a few small shifts of level, too rare to learn from. */
static const DriftAllowance rare_shifts = {.reaches = 1.2, .most = 0.005, .median_factor = 1};

static const double least_width = 1e-5, greatest_log_error = 20;

static double quantile_at(const RawPrediction *raw, double level)
{
    return raw->distribution.quantiles_s[lround(level * (QUANTILE_COUNT + 1)) - 1];
}

static double log_ratio(double time_s, double base_s)
{
    const double ratio = time_s == base_s ? 0 : log(time_s / base_s);
    return CLAMP(ratio, -greatest_log_error, greatest_log_error);
}

static double log_width(const RawPrediction *raw, double low_level, double high_level)
{
    return fabs(log_ratio(quantile_at(raw, high_level), quantile_at(raw, low_level))) + least_width;
}

/* A miss is asinh(log(true / predicted) / unit), which tames the wild ones. On one system the unit follows
 * the prediction's width; between systems the unknown speed outweighs that. */
static double miss_unit(const RawPrediction *raw, Use use)
{
    return use == USE_FEW_RUNS ? log_width(raw, 0.05, 0.95) / 4 : 0.1;
}

/* The sign test's interval, by the normal approximation. */
void raw_prediction_set_median(RawPrediction *raw, const SortedSample *times)
{
    const double z_90 = 1.645, reach = fmin(0.5, z_90 * 0.5 / sqrt((double)times->count));
    raw->runs_median_s = sample_quantile(times, 0.5);
    raw->runs_median_range =
        (Range){sample_quantile(times, 0.5 - reach), sample_quantile(times, 0.5 + reach)};
}

/* How far a time lies from the predicted median, on a scale that narrows as the median's error does. */
static double median_offset(const RawPrediction *raw, double time_s)
{
    const double unit = miss_unit(raw, USE_FEW_RUNS) * 2 / sqrt((double)raw->runs);
    return asinh(log_ratio(time_s, quantile_at(raw, 0.5)) / unit);
}

static void find_clues(const RawPrediction *raw, size_t runs, Use use, float *inputs)
{
    const double width = log_width(raw, 0.05, 0.95);
    const float *view = raw->view_inputs;
    const double all[ERROR_INPUTS] = {
        log((double)runs / 10),
        view[INPUT_SPREAD + 2],
        view[INPUT_SPREAD],
        view[INPUT_SPREAD + 3],
        view[INPUT_SHAPE],
        view[INPUT_SHAPE + VIEW_ANCHORS - 1] - 1,
        view[INPUT_ORDER],
        view[INPUT_ORDER + 1],
        view[INPUT_ORDER + 3],
        raw->counter_variation,
        log(width / 4 / raw->usual_spread),
        log(log_width(raw, 0.25, 0.75) / width) + 1,
        log(log_width(raw, 0.4, 0.6) / width) + 2,
        log(log_width(raw, 0.5, 0.95) / width) + 0.5,
        log(log_width(raw, 0.95, 0.99) / width) + 1,
        median_offset(raw, raw->runs_median_range.low_s),
        median_offset(raw, raw->runs_median_s),
        median_offset(raw, raw->runs_median_range.high_s),
    };
    /* Between systems a benchmark has one and the same residual whatever its runs, and the other inputs would
     * only tell the network which benchmark it is. */
    const size_t used = use == USE_FEW_RUNS ? ERROR_INPUTS : 2;
    for (size_t i = 0; i < ERROR_INPUTS; i++)
        inputs[i] = i < used ? (float)fmax(-5, fmin(all[i], 5)) : 0;
}

Residual residual_measure(const RawPrediction *raw, Draw draw, const SortedSample *truth, Use use)
{
    Residual residual = {.runs = raw->runs, .draw = draw};
    find_clues(raw, raw->runs, use, residual.inputs);
    for (size_t i = 0; i < PERCENTILE_COUNT; i++) {
        const double level = distribution_level(percentile_indexes[i]);
        const double error = log_ratio(sample_quantile(truth, level), quantile_at(raw, level));
        residual.misses[i] = (float)asinh(error / miss_unit(raw, use));
    }
    for (Scale scale = SCALE_RELATIVE; scale <= SCALE_SECONDS; scale++)
        residual.ks[scale] = (float)distribution_gap(&raw->distribution, truth, scale).ks;
    return residual;
}

static float logistic(float x)
{
    return 1 / (1 + expf(-x));
}

/* The ends of a range minimise the pinball loss (Koenker and Bassett, 1978), and the KS its cross-entropy,
 * whose minimum is the mean. */
static void find_slopes(const Residual *residual, const float *outputs, float *slopes)
{
    for (size_t i = 0; i < PERCENTILE_COUNT; i++) {
        const float outside_share = i == PERCENTILE_50 ? median_outside[residual->draw] : tail_outside;
        slopes[OUTPUT_LOW + i] =
            residual->misses[i] < outputs[OUTPUT_LOW + i] ? 1 - outside_share : -outside_share;
        slopes[OUTPUT_HIGH + i] =
            residual->misses[i] > outputs[OUTPUT_HIGH + i] ? outside_share - 1 : outside_share;
    }
    for (Scale scale = SCALE_RELATIVE; scale <= SCALE_SECONDS; scale++)
        slopes[OUTPUT_KS + scale] = logistic(outputs[OUTPUT_KS + scale]) - residual->ks[scale];
}

ErrorModel errors_learn(const Residual *residuals, size_t count, size_t benchmark_count, Random *random)
{
    ErrorModel errors = {network_new(&shape, NETWORK_START_AT_ZERO, random),
                         .benchmark_count = benchmark_count};
    for (size_t i = 0; i < count; i++)
        errors.most_runs = MAX(errors.most_runs, residuals[i].runs);
    g_autoptr(NetworkTrainer) trainer = network_trainer_new(errors.network, BATCH, ADAM_DEFAULT);
    for (size_t step = 0; step < STEPS; step++) {
        const Residual *batch[BATCH];
        for (size_t i = 0; i < BATCH; i++) {
            batch[i] = &residuals[random_below(random, count)];
            memcpy(network_inputs(trainer, i), batch[i]->inputs, sizeof batch[i]->inputs);
        }
        network_forward(trainer, BATCH);
        for (size_t i = 0; i < BATCH; i++)
            find_slopes(batch[i], network_outputs(trainer, i), network_slopes(trainer, i));
        network_backward(trainer, BATCH);
        network_step(trainer, peak_rate * network_rate_share(step, STEPS), weight_decay);
    }
    return errors;
}

/* Ranges fitted to few benchmarks are too narrow for a new one, as a normal interval is beside Student's. On
 * one system the median's miss depends more on the draw than on the benchmark, so its range settles sooner.
 */
static double widening(const ErrorModel *errors, Use use, Percentile percentile)
{
    const double count = (double)errors->benchmark_count;
    return 1 + (use == USE_FEW_RUNS && percentile == PERCENTILE_50 ? 16 / (count * count) : 3 / count);
}

void errors_estimate(const ErrorModel *errors, const RawPrediction *raw, Use use, MethodOutput *estimate)
{
    const size_t runs = MIN(raw->runs, errors->most_runs);
    float inputs[ERROR_INPUTS], outputs[OUTPUTS];
    find_clues(raw, runs, use, inputs);
    network_predict(errors->network, inputs, outputs);

    /* Past the most runs that were tried, errors on one system fall as those of independent runs do. */
    const double shrink = use == USE_FEW_RUNS ? sqrt((double)runs / (double)raw->runs) : 1;
    for (size_t i = 0; i < PERCENTILE_COUNT; i++) {
        const double unit = miss_unit(raw, use) * shrink * widening(errors, use, (Percentile)i);
        const double time_s = raw->distribution.quantiles_s[percentile_indexes[i]];
        const double low = unit * sinhf(outputs[OUTPUT_LOW + i]),
                     high = unit * sinhf(outputs[OUTPUT_HIGH + i]);
        estimate->ranges[i] = (Range){time_s * exp(CLAMP(low, -greatest_log_error, 0)),
                                      time_s * exp(CLAMP(high, 0, greatest_log_error))};
    }
    reconcile_ranges(estimate, use);
    if (use == USE_FEW_RUNS)
        ranges_allow_for_drift(estimate, &rare_shifts);
    estimate->expected_ks = shrink * logistic(outputs[OUTPUT_KS + SCALE_RELATIVE]);
    estimate->expected_ks_seconds = shrink * logistic(outputs[OUTPUT_KS + SCALE_SECONDS]);
}

void errors_write(const ErrorModel *errors, GByteArray *bytes)
{
    network_write(errors->network, bytes);
    bytes_put_size(bytes, errors->most_runs);
    bytes_put_size(bytes, errors->benchmark_count);
}

ErrorModel errors_read(ByteReader *reader)
{
    ErrorModel errors = {.network = network_read(reader, &shape)};
    errors.most_runs = bytes_get_size(reader, ERROR_MOST_RUNS);
    errors.benchmark_count = bytes_get_size(reader, SIZE_MAX);
    reader->failed |= errors.most_runs == 0 || errors.benchmark_count == 0;
    return errors;
}
