/* Learned quantiles, varscope's own method and its default. doc/methods/models.md explains it. */
#include "base/error.h"
#include "base/memory.h"
#include "base/pool.h"
#include "learn/forest.h"
#include "predict/distribution/quantile_augmenter.h"
#include "predict/distribution/quantile_errors.h"

#include <gsl/gsl_statistics_double.h>
#include <string.h>

enum { MOST_MEMBERS = 5 };

/* The measured runs start to count directly past the first number, and alone from the second. So many equal
 * times are taken at their word. */
enum { RUNS_BEFORE_BLEND = 16, RUNS_TO_TRUST = 200, EQUAL_RUNS_TO_TRUST = 5 };

/* Between systems a benchmark's residuals are much alike, so fewer will do. */
enum { RESIDUALS_PER_EXAMPLE = 192, RESIDUALS_PER_PAIR = 64, MOST_RESIDUALS = 16000 };

static const double least_counter_share = 0.1;

/* Runs unlike any that were learned from can make a network say anything. No time is predicted to lie more
 * than this factor beyond the runs' central 90%. */
static const double greatest_reach = 5;

/* KS does not see how far off a share lies, so a network hedges with times far below any run, which no
 * program could reach. They are drawn in to so many usual spreads, plus so many times the runs' faster half.
 */
static const double floor_usual_spreads = 4, floor_faster_halves = 3;

/* The networks have seen few runs that are tighter than usual by more than this factor. */
static const float greatest_tightness = 40;

/* These settings were chosen on the development data that doc/methods/models.md names. */
enum { HIDDEN_LAYERS = 2, HIDDEN_UNITS = 48, BATCH = 32 };
enum { STEPS_PER_EXAMPLE = 26, STEPS_PER_PAIR = 12, LEAST_STEPS = 200, MOST_STEPS = 6000 };
static const float peak_rate = 0.012F, weight_decay = 0.15F;
static const float relative_share = 0.85F;

enum { SPEED_TREES = 20, SPEED_ROWS_PER_EXAMPLE = 6, SPEED_LEAF_ROWS = 8 };

static NetworkShape shape_for(size_t profile_columns)
{
    return (NetworkShape){INPUT_PROFILE + profile_columns, MIXTURE_OUTPUTS, HIDDEN_LAYERS, HIDDEN_UNITS};
}

/* Each member of the ensemble learns from all benchmarks but one fold. */
typedef struct {
    Network *shape; /* from a view's inputs to a mixture's outputs */
    Forest *speed;  /* from a profile to log(mean on the other system / mean here); NULL for USE_FEW_RUNS */
} Member;

typedef struct {
    Use use;
    const char **counters;
    Scaler *scaler;
    float usual_spread;
    size_t member_count;
    Member members[MOST_MEMBERS];
    ErrorModel errors;
} Ensemble;

static void ensemble_free(void *state)
{
    Ensemble *ensemble = state;
    for (size_t i = 0; i < ensemble->member_count; i++) {
        network_free(ensemble->members[i].shape);
        forest_free(ensemble->members[i].speed);
    }
    network_free(ensemble->errors.network);
    g_free(ensemble->scaler);
    g_free(ensemble->counters);
    g_free(ensemble);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Ensemble, ensemble_free)

/* Predicting */

static double measured_share(size_t runs, bool constant)
{
    if (constant && runs >= EQUAL_RUNS_TO_TRUST)
        return 1;
    const double share =
        log((double)runs / RUNS_BEFORE_BLEND) / log((double)RUNS_TO_TRUST / RUNS_BEFORE_BLEND);
    return CLAMP(share, 0, 1);
}

static void blend_with_runs(Distribution *distribution, const SortedSample *times, double share)
{
    Distribution measured;
    distribution_from_sample(&measured, times);
    distribution->mean_s = (1 - share) * distribution->mean_s + share * measured.mean_s;
    for (size_t i = 0; i < QUANTILE_COUNT; i++)
        distribution->quantiles_s[i] =
            (1 - share) * distribution->quantiles_s[i] + share * measured.quantiles_s[i];
}

static double speed_ratio(const Member *members, size_t count, const double *profile)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        double log_ratio;
        forest_predict(members[i].speed, profile, &log_ratio);
        sum += log_ratio;
    }
    return exp(sum / (double)count);
}

/* The room below the runs shrinks as `level` rises, or what is drawn in would pile up as a false mode. */
static double within_reach(const TimesView *view, double log_time, double level)
{
    const double reach = log(greatest_reach), fastest = view->anchors[0];
    if (log_time >= fastest)
        return fmin(log_time, view->anchors[VIEW_ANCHORS - 1] + reach);
    const double depth =
        floor_usual_spreads * view->usual_spread + floor_faster_halves * (view->median - fastest);
    const double room = fmin(depth, reach) * pow(1 - level, 3);
    return fastest - room * tanh((fastest - log_time) / room);
}

/* Runs that are tighter still get the same prediction, on their own scale. */
static TimesView view_runs(const Ensemble *ensemble, const LogRuns *logs, float *inputs)
{
    const TimesView view = view_times(logs->times, logs->count, ensemble->usual_spread, inputs);
    const float widest = greatest_tightness * view.core_spread;
    return ensemble->use == USE_FEW_RUNS && widest < view.usual_spread
               ? view_times(logs->times, logs->count, widest, inputs)
               : view;
}

/* Sets the quantiles relative to the mean, and returns the mean relative to the runs' median. */
static double predict_shape(const Member *members, size_t count, const TimesView *view, const float *inputs,
                            double *relative)
{
    Mixture mixtures[MOST_MEMBERS];
    double log_mean = 0;
    for (size_t i = 0; i < count; i++) {
        float outputs[MIXTURE_OUTPUTS];
        network_predict(members[i].shape, inputs, outputs);
        mixture_decode(&mixtures[i], view, outputs);
        log_mean += mixtures[i].log_mean / (double)count;
    }
    log_mean = within_reach(view, log_mean, 0);
    mixture_quantiles(mixtures, count, relative);
    for (size_t i = 0; i < QUANTILE_COUNT; i++)
        relative[i] = exp(within_reach(view, relative[i], distribution_level(i)) - log_mean);
    return exp(log_mean);
}

/* What `count` of the ensemble's members say together. */
static void consult(const Ensemble *ensemble, const Member *members, size_t count, const RunTable *runs,
                    RawPrediction *raw)
{
    g_autoptr(LogRuns) logs = log_runs_new(runs, ensemble->counters);
    g_autofree double *profile = g_new(double, ensemble->scaler->columns);
    g_autofree float *inputs = g_new(float, INPUT_PROFILE + ensemble->scaler->columns);
    log_runs_profile(logs, NULL, logs->count, profile);
    scaler_apply(ensemble->scaler, profile);
    view_profile(profile, ensemble->scaler->columns, inputs);
    const TimesView view = view_runs(ensemble, logs, inputs);
    g_autoptr(SortedSample) times = sample_sort(runs_times(runs), runs->count);
    raw_prediction_set_median(raw, times);
    raw->runs = runs->count;
    raw->counter_variation = profile_variation(profile, logs->counter_count);
    raw->usual_spread = view.usual_spread;
    memcpy(raw->view_inputs, inputs, sizeof raw->view_inputs);

    double relative[QUANTILE_COUNT];
    const double mean_s = logs->median_s * predict_shape(members, count, &view, inputs, relative);
    if (ensemble->use == USE_ACROSS_SYSTEMS) {
        distribution_from_relative(&raw->distribution, relative,
                                   runs_mean_s(runs) * speed_ratio(members, count, profile));
        return;
    }
    distribution_from_relative(&raw->distribution, relative, mean_s);
    blend_with_runs(&raw->distribution, times, measured_share(runs->count, view.constant));
}

static void predict(const void *state, const RunTable *runs, MethodOutput *estimate)
{
    const Ensemble *ensemble = state;
    RawPrediction raw;
    consult(ensemble, ensemble->members, ensemble->member_count, runs, &raw);
    estimate->distribution = raw.distribution;
    errors_estimate(&ensemble->errors, &raw, ensemble->use, estimate);
}

/* Training */

static Network *learn_shape(const TrainingSet *training, const size_t *examples, size_t count, Random *random,
                            const Progress *progress)
{
    const bool across = training->dataset->use == USE_ACROSS_SYSTEMS;
    const NetworkShape shape = shape_for(training->scaler->columns);
    Network *network = network_new(&shape, NETWORK_START_AT_ZERO, random);
    g_autoptr(NetworkTrainer) trainer = network_trainer_new(network, BATCH, ADAM_DEFAULT);
    g_autoptr(Augmenter) augmenter = augmenter_new(training, examples, count, random);

    const size_t steps =
        CLAMP(count * (across ? STEPS_PER_PAIR : STEPS_PER_EXAMPLE), LEAST_STEPS, MOST_STEPS);
    for (size_t step = 0; step < steps && !progress_cancelled(progress, NULL); step++) {
        TimesView views[BATCH];
        const Truth *truths[BATCH];
        for (size_t i = 0; i < BATCH; i++)
            truths[i] = augmenter_next(augmenter, random, &views[i], network_inputs(trainer, i));
        network_forward(trainer, BATCH);
        for (size_t i = 0; i < BATCH; i++) {
            Mixture mixture;
            mixture_decode(&mixture, &views[i], network_outputs(trainer, i));
            /* Across systems the location is the speed forest's to find. */
            mixture_slopes(&mixture, truths[i], across ? 1 : relative_share, network_slopes(trainer, i));
        }
        network_backward(trainer, BATCH);
        network_step(trainer, peak_rate * network_rate_share(step, steps), weight_decay);
    }
    return network;
}

/* Each example's log(mean on the other system / mean here). One that did different work on the two systems
 * would mislead about its neighbours, so each is kept within three robust deviations of the median. */
static double *speed_ratios(const Dataset *dataset, const size_t *examples, size_t count)
{
    double *ratios = g_new(double, count);
    for (size_t i = 0; i < count; i++) {
        const Example *example = dataset->examples[examples[i]];
        ratios[i] = log(example->truth_mean_s) - log(runs_mean_s(example->runs));
    }
    g_autofree double *work = memory_copy(ratios, count * sizeof *ratios);
    const double median = gsl_stats_median(work, 1, count), reach = 3 * gsl_stats_mad(ratios, 1, count, work);
    for (size_t i = 0; i < count; i++)
        ratios[i] = CLAMP(ratios[i], median - reach, median + reach);
    return ratios;
}

static Forest *learn_speed(const TrainingSet *training, const size_t *examples, size_t count, Random *random)
{
    g_autofree double *ratios = speed_ratios(training->dataset, examples, count);
    g_autoptr(Matrix) profiles = matrix_new(SPEED_ROWS_PER_EXAMPLE * count, training->scaler->columns);
    g_autoptr(Matrix) targets = matrix_new(profiles->rows, 1);
    for (size_t row = 0; row < profiles->rows; row++) {
        const LogRuns *runs = training->runs[examples[row % count]];
        double *profile = matrix_edit_row(profiles, row);
        log_runs_profile(runs, NULL, runs->count, profile);
        scaler_apply(training->scaler, profile);
        training_set_hide_counters(training, random, profile);
        /* A counter's variation depends on how many runs there are, and says little of speed. */
        for (size_t i = 0; i < runs->counter_count; i++)
            profile[profile_width(i) + 1] = NAN;
        targets->values[row] = ratios[row % count];
    }
    g_autoptr(RankedMatrix) ranked = ranks_new(profiles);
    const ForestOptions options = {
        .tree_count = SPEED_TREES,
        .tree = {.rule = SPLIT_RANDOM,
                 .max_features = profiles->columns / 2 + 1,
                 .min_leaf_rows = SPEED_LEAF_ROWS},
        .seed = random_next(random),
        .threads = 1,
    };
    return forest_grow(&(TreeExamples){.features = ranked, .targets = targets}, &options, NULL);
}

typedef struct {
    Ensemble *ensemble;
    const TrainingSet *set;
    const size_t *fold_of;
    guint64 seed;
    const Progress *progress;
    size_t residuals_each;
    Residual *residuals; /* `residuals_each` for each example */
} Training;

/* As likely to be from 1 to 10 as from 10 to 100. On one system the runs are part of the truth, so with more
 * than half of them a prediction would look better than it is. */
static size_t runs_to_try(const Example *example, Use use, Random *random)
{
    const size_t most =
        MIN(use == USE_FEW_RUNS ? example->runs->count / 2 : example->runs->count, ERROR_MOST_RUNS);
    return (size_t)pow((double)most + 1, random_uniform(random));
}

static void try_held_out(const Training *training, const Member *member, size_t index, Random *random)
{
    const Use use = training->ensemble->use;
    const Example *example = training->set->dataset->examples[index];
    for (size_t i = 0; i < training->residuals_each; i++) {
        const size_t count = runs_to_try(example, use, random);
        const Draw draw = i % 2 ? DRAW_RANDOM : DRAW_IN_A_ROW;
        g_autoptr(RunTable) runs = runs_draw(example->runs, count, draw, random);
        RawPrediction raw;
        consult(training->ensemble, member, 1, runs, &raw);
        training->residuals[index * training->residuals_each + i] =
            residual_measure(&raw, draw, example->truth, use);
    }
}

static void train_member(size_t fold, void *data)
{
    const Training *training = data;
    const size_t total = training->set->dataset->count;
    g_autofree size_t *examples = g_new(size_t, total);
    size_t count = 0;
    for (size_t i = 0; i < total; i++)
        if (training->fold_of[i] != fold)
            examples[count++] = i;

    Random random = random_stream(training->seed, fold);
    Member *member = &training->ensemble->members[fold];
    g_assert(count > 0);
    member->shape = learn_shape(training->set, examples, count, &random, training->progress);
    if (training->ensemble->use == USE_ACROSS_SYSTEMS)
        member->speed = learn_speed(training->set, examples, count, &random);
    for (size_t i = 0; i < total && !progress_cancelled(training->progress, NULL); i++)
        if (training->fold_of[i] == fold)
            try_held_out(training, member, i, &random);
}

static void *train(const Method *method G_GNUC_UNUSED, const Dataset *dataset, const TrainOptions *options,
                   const Progress *progress, GError **error)
{
    size_t folds = MOST_MEMBERS;
    g_autofree size_t *fold_of = dataset_folds(dataset, &folds, options->seed);
    if (folds < 2) {
        error_set(error, ERROR_INPUT,
                  _("too few benchmarks are left to learn from; measure more, or use more folds"));
        return NULL;
    }
    g_autoptr(Ensemble) ensemble = g_new0(Ensemble, 1);
    ensemble->use = dataset->use;
    ensemble->counters = dataset_counters(dataset, least_counter_share);
    ensemble->member_count = folds;
    Random random = random_stream(options->seed, MOST_MEMBERS);
    g_autoptr(TrainingSet) training = training_set_new(dataset, ensemble->counters, &random);
    ensemble->scaler = memory_copy(training->scaler, sizeof(Scaler) + training->scaler->columns *
                                                                          sizeof training->scaler->of[0]);
    ensemble->usual_spread = training->usual_spread;

    const size_t wanted = dataset->use == USE_FEW_RUNS ? RESIDUALS_PER_EXAMPLE : RESIDUALS_PER_PAIR;
    const size_t residuals_each = CLAMP(MOST_RESIDUALS / dataset->count, 2, wanted);
    g_autofree Residual *residuals = g_new(Residual, dataset->count * residuals_each);
    pool_for_each(
        folds, options->threads, train_member,
        &(Training){ensemble, training, fold_of, options->seed, progress, residuals_each, residuals});
    if (progress_cancelled(progress, error))
        return NULL;
    ensemble->errors = errors_learn(residuals, dataset->count * residuals_each, dataset->count, &random);
    return g_steal_pointer(&ensemble);
}

/* Files */

static void ensemble_write(const void *state, GByteArray *bytes)
{
    const Ensemble *ensemble = state;
    bytes_put_size(bytes, ensemble->use);
    counter_keys_write(ensemble->counters, bytes);
    scaler_write(ensemble->scaler, bytes);
    bytes_put_float(bytes, ensemble->usual_spread);
    bytes_put_size(bytes, ensemble->member_count);
    for (size_t i = 0; i < ensemble->member_count; i++) {
        network_write(ensemble->members[i].shape, bytes);
        if (ensemble->members[i].speed)
            forest_write(ensemble->members[i].speed, bytes);
    }
    errors_write(&ensemble->errors, bytes);
}

static void *ensemble_read(const Method *method G_GNUC_UNUSED, ByteReader *reader)
{
    g_autoptr(Ensemble) ensemble = g_new0(Ensemble, 1);
    ensemble->use = (Use)bytes_get_size(reader, USE_ACROSS_SYSTEMS);
    ensemble->counters = counter_keys_read(reader);
    const size_t columns = profile_width(counter_keys_count(ensemble->counters));
    ensemble->scaler = scaler_read(reader, columns);
    ensemble->usual_spread = bytes_get_float(reader);
    ensemble->member_count = bytes_get_size(reader, MOST_MEMBERS);
    reader->failed |=
        !isnormal(ensemble->usual_spread) || ensemble->usual_spread < 0 || ensemble->member_count == 0;
    const NetworkShape shape = shape_for(columns);
    for (size_t i = 0; i < ensemble->member_count && !reader->failed; i++) {
        ensemble->members[i].shape = network_read(reader, &shape);
        if (ensemble->use == USE_ACROSS_SYSTEMS)
            ensemble->members[i].speed = forest_read(reader, columns, 1);
    }
    ensemble->errors = errors_read(reader);
    return reader->failed ? NULL : g_steal_pointer(&ensemble);
}

const Method method_quantiles = {
    .name = "quantiles",
    .learner = "varscope",
    .representation = "quantiles",
    .summary = N_("learned quantiles, varscope's own method"),
    .kind = METHOD_OWN,
    .few_runs = true,
    .across_systems = true,
    .assesses_itself = true,
    .train = train,
    .predict = predict,
    .write = ensemble_write,
    .read = ensemble_read,
    .free = ensemble_free,
};
