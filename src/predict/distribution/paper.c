#include "predict/distribution/paper.h"

#include "base/error.h"
#include "learn/scaler.h"
#include "predict/distribution/regressor.h"
#include "predict/distribution/representation.h"
#include "stats/moments.h"

enum { MOMENTS_PER_COUNTER = 4 };

/* A counter that fewer benchmarks have is left out of the profile. */
static const double least_counter_share = 0.25;

typedef struct {
    const Regressor *regressor;
    const Representation *representation;
} Variant;

typedef struct {
    const Variant *variant;
    bool across_systems;
    const char **counters;
    Bins bins;
    double ratio; /* the paper predicts relative time alone; this times the runs' mean gives seconds */
    Scaler *inputs, *outputs;
    void *fitted;
} Pipeline;

static void pipeline_free(void *state)
{
    Pipeline *pipeline = state;
    if (pipeline->fitted)
        pipeline->variant->regressor->free(pipeline->fitted);
    g_free(pipeline->counters);
    g_free(pipeline->inputs);
    g_free(pipeline->outputs);
    g_free(pipeline);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Pipeline, pipeline_free)

/* With times alone it is one constant, from which every model learns the typical distribution. */
static size_t input_width(const Pipeline *pipeline)
{
    return MAX(1, MOMENTS_PER_COUNTER * counter_keys_count(pipeline->counters) +
                      (pipeline->across_systems ? pipeline->variant->representation->width : 0));
}

/* The moments over the runs of each counter per second; across systems, then the measured distribution. */
static void describe_input(const Pipeline *pipeline, const Observed *runs, double *row)
{
    g_autofree double *rates = g_new(double, runs->count);
    for (const char **key = pipeline->counters; *key; key++) {
        const double *totals = observed_counter(runs, *key);
        for (size_t i = 0; i < runs->count; i++)
            rates[i] = totals && runs->times[i] > 0 ? totals[i] / runs->times[i] : NAN;
        const Moments moments = moments_of(rates, runs->count);
        *row++ = moments.mean;
        *row++ = moments.sd;
        *row++ = moments.skewness;
        *row++ = moments.kurtosis;
    }
    if (pipeline->across_systems)
        pipeline->variant->representation->describe(&pipeline->bins, runs->times, runs->count, row);
}

static void *pipeline_train(const Method *method, const Dataset *dataset, const TrainOptions *options,
                            const Progress *progress, GError **error)
{
    const Variant *variant = method->variant;
    g_autoptr(Pipeline) pipeline = g_new0(Pipeline, 1);
    pipeline->variant = variant;
    pipeline->across_systems = dataset->use == USE_ACROSS_SYSTEMS;
    pipeline->counters = dataset_counters(dataset, least_counter_share);
    pipeline->ratio = dataset_typical_ratio(dataset);
    if (variant->representation == &representation_histogram)
        bins_fit(&pipeline->bins, dataset);

    g_autoptr(Matrix) inputs = matrix_new(dataset->count, input_width(pipeline));
    g_autoptr(Matrix) outputs = matrix_new(dataset->count, variant->representation->width);
    for (size_t i = 0; i < dataset->count; i++) {
        const Example *example = dataset->examples[i];
        Random random = random_stream(options->seed, g_str_hash(example->name));
        g_autoptr(Observed) drawn = observed_draw(example->runs, options->runs, DRAW_RANDOM, &random);
        describe_input(pipeline, drawn, matrix_edit_row(inputs, i));
        variant->representation->describe(&pipeline->bins, example->truth->values, example->truth->count,
                                          matrix_edit_row(outputs, i));
    }
    /* Unscaled, the largest counter would decide the neighbours alone, and kurtosis every split. */
    pipeline->inputs = scaler_standardise(inputs);
    pipeline->outputs = scaler_standardise(outputs);
    pipeline->fitted = variant->regressor->fit(inputs, outputs, options, progress, error);
    return pipeline->fitted ? g_steal_pointer(&pipeline) : NULL;
}

static void pipeline_predict(const void *state, const Observed *runs, MethodOutput *estimate)
{
    const Pipeline *pipeline = state;
    g_autofree double *input = g_new0(double, pipeline->inputs->columns);
    describe_input(pipeline, runs, input);
    scaler_apply(pipeline->inputs, input);
    double output[HISTOGRAM_BINS], relative[QUANTILE_COUNT];
    pipeline->variant->regressor->predict(pipeline->fitted, input, output);
    scaler_undo(pipeline->outputs, output);
    estimate->approximate = !pipeline->variant->representation->rebuild(&pipeline->bins, output, relative);
    distribution_from_relative(&estimate->distribution, relative, pipeline->ratio * observed_mean_s(runs));
}

static void pipeline_write(const void *state, GByteArray *bytes)
{
    const Pipeline *pipeline = state;
    bytes_put_size(bytes, pipeline->across_systems);
    counter_keys_write(pipeline->counters, bytes);
    bytes_put_doubles(bytes, pipeline->bins.edges, G_N_ELEMENTS(pipeline->bins.edges));
    bytes_put_double(bytes, pipeline->ratio);
    scaler_write(pipeline->inputs, bytes);
    scaler_write(pipeline->outputs, bytes);
    pipeline->variant->regressor->write(pipeline->fitted, bytes);
}

static void *pipeline_read(const Method *method, ByteReader *reader)
{
    const Variant *variant = method->variant;
    g_autoptr(Pipeline) pipeline = g_new0(Pipeline, 1);
    pipeline->variant = variant;
    pipeline->across_systems = bytes_get_size(reader, 1);
    pipeline->counters = counter_keys_read(reader);
    bytes_get_doubles(reader, pipeline->bins.edges, G_N_ELEMENTS(pipeline->bins.edges));
    pipeline->ratio = bytes_get_double(reader);
    pipeline->inputs = scaler_read(reader, input_width(pipeline));
    pipeline->outputs = scaler_read(reader, variant->representation->width);
    pipeline->fitted =
        variant->regressor->read(reader, input_width(pipeline), variant->representation->width);
    return reader->failed ? NULL : g_steal_pointer(&pipeline);
}

#define PAPER_METHOD(model, form, words)                                                                     \
    const Method method_##model##_##form = {                                                                 \
        .name = #model "+" #form,                                                                            \
        .learner = #model,                                                                                   \
        .representation = #form,                                                                             \
        .summary = (words),                                                                                  \
        .kind = METHOD_PAPER,                                                                                \
        .few_runs = true,                                                                                    \
        .across_systems = true,                                                                              \
        .tied_to_runs = true,                                                                                \
        .variant = &(const Variant){&regressor_##model, &representation_##form},                             \
        .train = pipeline_train,                                                                             \
        .predict = pipeline_predict,                                                                         \
        .write = pipeline_write,                                                                             \
        .read = pipeline_read,                                                                               \
        .free = pipeline_free,                                                                               \
    }

PAPER_METHOD(knn, histogram, N_("nearest neighbours, histogram"));
PAPER_METHOD(knn, maxent, N_("nearest neighbours, maximum entropy"));
PAPER_METHOD(knn, pearson, N_("nearest neighbours, Pearson curve"));
PAPER_METHOD(rf, histogram, N_("random forest, histogram"));
PAPER_METHOD(rf, maxent, N_("random forest, maximum entropy"));
PAPER_METHOD(rf, pearson, N_("random forest, Pearson curve"));
PAPER_METHOD(xgboost, histogram, N_("boosted trees, histogram"));
PAPER_METHOD(xgboost, maxent, N_("boosted trees, maximum entropy"));
PAPER_METHOD(xgboost, pearson, N_("boosted trees, Pearson curve"));
