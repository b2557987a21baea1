/* The methods of Baydoun et al.: a regressor maps a profile of counters to a representation of the
 * distribution of relative time (time / mean time). */
#include "base/error.h"
#include "learn/neighbours.h"
#include "learn/scaler.h"
#include "learn/xgboost.h"
#include "predict/distribution/maxent.h"
#include "predict/distribution/method.h"
#include "stats/moments.h"

#include <gsl/gsl_interp.h>
#include <gsl/gsl_statistics_double.h>

/* Representations: three ways to write a distribution as a few numbers */

enum { HISTOGRAM_BINS = 32 };

/* The bins that all of one model's histograms share. */
typedef struct {
    double edges[HISTOGRAM_BINS + 1];
} Bins;

typedef struct {
    size_t width; /* how many numbers; at most HISTOGRAM_BINS */
    void (*describe)(const Bins *bins, const double *times, size_t count, double *numbers);
    /* Gives the QUANTILE_COUNT relative quantiles. Returns false if they are only those of a stand-in. */
    bool (*rebuild)(const Bins *bins, const double *numbers, double *quantiles);
} Representation;

/* Benchmarks differ a thousandfold in width, so even bins would put most of them into one. These are cut at
 * quantiles of all the examples' relative times together. */
static void bins_fit(Bins *bins, const Dataset *dataset)
{
    g_autofree double *relative = g_new(double, dataset->count *QUANTILE_COUNT);
    for (size_t i = 0; i < dataset->count; i++) {
        Distribution measured;
        distribution_from_sample(&measured, dataset->examples[i]->truth);
        for (size_t j = 0; j < QUANTILE_COUNT; j++)
            relative[i * QUANTILE_COUNT + j] = measured.quantiles_s[j] / measured.mean_s;
    }
    g_autoptr(SortedSample) pooled = sample_sort(relative, dataset->count * QUANTILE_COUNT);
    /* The levels crowd towards both ends, where the times spread out. */
    for (size_t i = 0; i <= HISTOGRAM_BINS; i++)
        bins->edges[i] = sample_quantile(pooled, (1 - cos(M_PI * (double)i / HISTOGRAM_BINS)) / 2);
}

static void describe_histogram(const Bins *bins, const double *times, size_t count, double *shares)
{
    const double mean = gsl_stats_mean(times, 1, count);
    memset(shares, 0, HISTOGRAM_BINS * sizeof *shares);
    for (size_t i = 0; i < count; i++)
        shares[gsl_interp_bsearch(bins->edges, mean > 0 ? times[i] / mean : 1, 0, HISTOGRAM_BINS)] +=
            1 / (double)count;
}

static bool rebuild_histogram(const Bins *bins, const double *shares, double *quantiles)
{
    double masses[HISTOGRAM_BINS], levels[QUANTILE_COUNT];
    for (size_t i = 0; i < HISTOGRAM_BINS; i++)
        masses[i] = fmax(shares[i], DBL_EPSILON); /* boosting can predict a negative share */
    distribution_levels(levels);
    cells_quantiles(&(Cells){HISTOGRAM_BINS, bins->edges, masses}, levels, QUANTILE_COUNT, quantiles);
    return true;
}

/* The first moment of relative time is always 1, which leaves three to learn. */
enum { MOMENT_SD, MOMENT_SKEWNESS, MOMENT_KURTOSIS, MOMENT_COUNT };

static void describe_moments(G_GNUC_UNUSED const Bins *bins, const double *times, size_t count,
                             double *numbers)
{
    const Moments moments = moments_of(times, count);
    const bool varies = isfinite(moments.kurtosis) && moments.mean > 0;
    numbers[MOMENT_SD] = varies ? moments.sd / moments.mean : 0;
    numbers[MOMENT_SKEWNESS] = varies ? moments.skewness : 0;
    numbers[MOMENT_KURTOSIS] = varies ? moments.kurtosis : 3;
}

static PearsonShape shape_of(const double *numbers)
{
    return (PearsonShape){numbers[MOMENT_SKEWNESS], numbers[MOMENT_KURTOSIS]};
}

static void to_relative(const double *numbers, double *quantiles)
{
    for (size_t i = 0; i < QUANTILE_COUNT; i++)
        quantiles[i] = 1 + fmax(numbers[MOMENT_SD], 0) * quantiles[i];
}

static bool rebuild_pearson(G_GNUC_UNUSED const Bins *bins, const double *numbers, double *quantiles)
{
    double levels[QUANTILE_COUNT];
    distribution_levels(levels);
    pearson_quantiles(shape_of(numbers), levels, QUANTILE_COUNT, quantiles);
    to_relative(numbers, quantiles);
    return true;
}

static bool rebuild_maxent(const Bins *bins, const double *numbers, double *quantiles)
{
    double levels[QUANTILE_COUNT];
    distribution_levels(levels);
    if (!maxent_quantiles(shape_of(numbers), levels, QUANTILE_COUNT, quantiles)) {
        rebuild_pearson(bins, numbers, quantiles);
        return false;
    }
    to_relative(numbers, quantiles);
    return true;
}

static const Representation representation_histogram = {HISTOGRAM_BINS, describe_histogram,
                                                        rebuild_histogram};
static const Representation representation_maxent = {MOMENT_COUNT, describe_moments, rebuild_maxent};
static const Representation representation_pearson = {MOMENT_COUNT, describe_moments, rebuild_pearson};

/* From profiles to representations */

typedef enum { REGRESSOR_KNN, REGRESSOR_FOREST, REGRESSOR_XGBOOST } Regressor;

enum { FOREST_TREES = 100 }; /* scikit-learn's default */

/* A few dozen examples are fitted closely by then; the default of 100 deeper rounds only takes longer. */
static const XgboostOptions boosting = {.rounds = 25, .max_depth = 3};

enum { MOMENTS_PER_COUNTER = 4 };

/* A counter that fewer benchmarks have is left out of the profile. */
static const double least_counter_share = 0.25;

typedef struct {
    Regressor regressor;
    const Representation *representation;
} Variant;

typedef struct {
    const Variant *variant;
    bool across_systems;
    const char **counters;
    Bins bins;
    double ratio; /* the paper predicts relative time alone; this times the runs' mean gives seconds */
    Scaler *inputs, *outputs;
    Neighbours *neighbours; /* for REGRESSOR_KNN */
    Forest *forest;         /* for the others */
} Pipeline;

static void pipeline_free(void *state)
{
    Pipeline *pipeline = state;
    g_clear_pointer(&pipeline->neighbours, neighbours_free);
    forest_free(pipeline->forest);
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
static void describe_input(const Pipeline *pipeline, const RunTable *runs, double *row)
{
    g_autofree double *rates = g_new(double, runs->count);
    for (const char **key = pipeline->counters; *key; key++) {
        const double *totals = runs_counter(runs, *key);
        for (size_t i = 0; i < runs->count; i++)
            rates[i] = totals && runs_times(runs)[i] > 0 ? totals[i] / runs_times(runs)[i] : NAN;
        const Moments moments = moments_of(rates, runs->count);
        *row++ = moments.mean;
        *row++ = moments.sd;
        *row++ = moments.skewness;
        *row++ = moments.kurtosis;
    }
    if (pipeline->across_systems)
        pipeline->variant->representation->describe(&pipeline->bins, runs_times(runs), runs->count, row);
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
        g_autoptr(RunTable) drawn = runs_draw(example->runs, options->runs, DRAW_RANDOM, &random);
        describe_input(pipeline, drawn, matrix_edit_row(inputs, i));
        variant->representation->describe(&pipeline->bins, example->truth->values, example->truth->count,
                                          matrix_edit_row(outputs, i));
    }
    /* Unscaled, the largest counter would decide the neighbours alone, and kurtosis every split. */
    pipeline->inputs = scaler_standardise(inputs);
    pipeline->outputs = scaler_standardise(outputs);
    if (variant->regressor == REGRESSOR_KNN) {
        pipeline->neighbours =
            neighbours_new(inputs, outputs, options->k ? options->k : PAPER_NEIGHBOURS, options->distance);
    } else if (variant->regressor == REGRESSOR_FOREST) {
        g_autoptr(RankedMatrix) ranked = ranks_new(inputs);
        const ForestOptions forest = {.tree_count = FOREST_TREES,
                                      .bootstrap = true,
                                      .seed = options->seed,
                                      .threads = options->threads};
        pipeline->forest =
            forest_grow(&(TreeExamples){.features = ranked, .targets = outputs}, &forest, NULL);
    } else {
        pipeline->forest = xgboost_grow(inputs, outputs, &boosting, progress, error);
    }
    return pipeline->neighbours || pipeline->forest ? g_steal_pointer(&pipeline) : NULL;
}

static void pipeline_predict(const void *state, const RunTable *runs, MethodOutput *estimate)
{
    const Pipeline *pipeline = state;
    g_autoptr(Matrix) input = matrix_new(1, pipeline->inputs->columns);
    describe_input(pipeline, runs, input->values);
    scaler_apply(pipeline->inputs, input->values);
    double output[HISTOGRAM_BINS], relative[QUANTILE_COUNT];
    if (pipeline->neighbours)
        neighbours_predict(pipeline->neighbours, input, output);
    else
        forest_predict(pipeline->forest, input->values, output);
    scaler_undo(pipeline->outputs, output);
    estimate->approximate = !pipeline->variant->representation->rebuild(&pipeline->bins, output, relative);
    distribution_from_relative(&estimate->distribution, relative, pipeline->ratio * runs_mean_s(runs));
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
    if (pipeline->neighbours)
        neighbours_write(pipeline->neighbours, bytes);
    else
        forest_write(pipeline->forest, bytes);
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
    if (variant->regressor == REGRESSOR_KNN)
        pipeline->neighbours = neighbours_read(reader, input_width(pipeline), variant->representation->width);
    else
        pipeline->forest = forest_read(reader, input_width(pipeline), variant->representation->width);
    return reader->failed ? NULL : g_steal_pointer(&pipeline);
}

#define PAPER_METHOD(model, regressor, form, words)                                                          \
    const Method method_##model##_##form = {                                                                 \
        .name = #model "+" #form,                                                                            \
        .learner = #model,                                                                                   \
        .representation = #form,                                                                             \
        .summary = (words),                                                                                  \
        .kind = METHOD_PAPER,                                                                                \
        .few_runs = true,                                                                                    \
        .across_systems = true,                                                                              \
        .tied_to_runs = true,                                                                                \
        .library = (regressor) == REGRESSOR_XGBOOST ? &library_xgboost : NULL,                               \
        .variant = &(const Variant){(regressor), &representation_##form},                                    \
        .train = pipeline_train,                                                                             \
        .predict = pipeline_predict,                                                                         \
        .write = pipeline_write,                                                                             \
        .read = pipeline_read,                                                                               \
        .free = pipeline_free,                                                                               \
    }

PAPER_METHOD(knn, REGRESSOR_KNN, histogram, N_("nearest neighbours, histogram"));
PAPER_METHOD(knn, REGRESSOR_KNN, maxent, N_("nearest neighbours, maximum entropy"));
PAPER_METHOD(knn, REGRESSOR_KNN, pearson, N_("nearest neighbours, Pearson curve"));
PAPER_METHOD(rf, REGRESSOR_FOREST, histogram, N_("random forest, histogram"));
PAPER_METHOD(rf, REGRESSOR_FOREST, maxent, N_("random forest, maximum entropy"));
PAPER_METHOD(rf, REGRESSOR_FOREST, pearson, N_("random forest, Pearson curve"));
PAPER_METHOD(xgboost, REGRESSOR_XGBOOST, histogram, N_("boosted trees, histogram"));
PAPER_METHOD(xgboost, REGRESSOR_XGBOOST, maxent, N_("boosted trees, maximum entropy"));
PAPER_METHOD(xgboost, REGRESSOR_XGBOOST, pearson, N_("boosted trees, Pearson curve"));
