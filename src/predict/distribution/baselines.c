/* What can be said with little or no learning: the bar that every other method has to clear. */
#include "base/error.h"
#include "base/memory.h"
#include "predict/distribution/method.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_statistics_double.h>

/* All learn this much, though only "scaled" and "typical" use it. */
typedef struct {
    double ratio; /* of mean times, between the systems */
    double relative[QUANTILE_COUNT];
} Typical;

static void *train_typical(G_GNUC_UNUSED const Method *method, const Dataset *dataset,
                           G_GNUC_UNUSED const TrainOptions *options, G_GNUC_UNUSED const Progress *progress,
                           G_GNUC_UNUSED GError **error)
{
    Typical *typical = g_new(Typical, 1);
    typical->ratio = dataset_typical_ratio(dataset);
    g_autofree double *values = g_new(double, dataset->count);
    for (size_t level = 0; level < QUANTILE_COUNT; level++) {
        for (size_t i = 0; i < dataset->count; i++) {
            const Example *example = dataset->examples[i];
            values[i] = sample_quantile(example->truth, distribution_level(level)) / example->truth_mean_s;
        }
        typical->relative[level] = gsl_stats_median(values, 1, dataset->count);
    }
    return typical;
}

static void write_typical(const void *state, GByteArray *bytes)
{
    const Typical *typical = state;
    bytes_put_double(bytes, typical->ratio);
    bytes_put_doubles(bytes, typical->relative, QUANTILE_COUNT);
}

static void *read_typical(G_GNUC_UNUSED const Method *method, ByteReader *reader)
{
    Typical typical = {.ratio = bytes_get_double(reader)};
    bytes_get_doubles(reader, typical.relative, QUANTILE_COUNT);
    return reader->failed ? NULL : memory_copy(&typical, sizeof typical);
}

static void predict_typical(const void *state, const RunTable *runs, MethodOutput *estimate)
{
    const Typical *typical = state;
    distribution_from_relative(&estimate->distribution, typical->relative,
                               typical->ratio * runs_mean_s(runs));
}

static void predict_unchanged(G_GNUC_UNUSED const void *state, const RunTable *runs, MethodOutput *estimate)
{
    g_autoptr(SortedSample) times = sample_sort(runs_times(runs), runs->count);
    distribution_from_sample(&estimate->distribution, times);
}

static void predict_scaled(const void *state, const RunTable *runs, MethodOutput *estimate)
{
    const double ratio = ((const Typical *)state)->ratio;
    predict_unchanged(NULL, runs, estimate);
    estimate->distribution.mean_s *= ratio;
    for (size_t i = 0; i < QUANTILE_COUNT; i++)
        estimate->distribution.quantiles_s[i] *= ratio;
}

static void predict_normal(G_GNUC_UNUSED const void *state, const RunTable *runs, MethodOutput *estimate)
{
    const double mean = runs_mean_s(runs);
    const double sd = runs->count > 1 ? gsl_stats_sd_m(runs_times(runs), 1, runs->count, mean) : 0;
    estimate->distribution.mean_s = mean;
    for (size_t i = 0; i < QUANTILE_COUNT; i++)
        estimate->distribution.quantiles_s[i] = mean + sd * gsl_cdf_ugaussian_Pinv(distribution_level(i));
}

#define BASELINE(word, form, use, function, words)                                                           \
    const Method method_##word = {                                                                           \
        .name = #word,                                                                                       \
        .learner = #word,                                                                                    \
        .representation = (form),                                                                            \
        .summary = (words),                                                                                  \
        .kind = METHOD_BASELINE,                                                                             \
        .use = true,                                                                                         \
        .train = train_typical,                                                                              \
        .predict = (function),                                                                               \
        .write = write_typical,                                                                              \
        .read = read_typical,                                                                                \
        .free = g_free,                                                                                      \
    }

BASELINE(runs, "empirical", few_runs, predict_unchanged, N_("the runs as they are"));
BASELINE(normal, "normal", few_runs, predict_normal, N_("a normal fit to the runs"));
BASELINE(source, "empirical", across_systems, predict_unchanged, N_("the source's runs, unchanged"));
BASELINE(scaled, "empirical", across_systems, predict_scaled, N_("the source's runs, times one ratio"));
BASELINE(typical, "empirical", across_systems, predict_typical, N_("the target's typical shape"));
