#include "predict/distribution/quantile_member.h"

#include <gsl/gsl_statistics_double.h>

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

static Network *learn_shape(const TrainingSet *training, const size_t *examples, size_t count, Random *random,
                            const Progress *progress)
{
    const bool across = training->dataset->use == USE_ACROSS_SYSTEMS;
    const NetworkShape shape = shape_for(training->scaler->columns);
    Network *network = network_new(&shape, random);
    g_autoptr(NetworkTrainer) trainer = network_trainer_new(network);
    g_autoptr(Augmenter) augmenter = augmenter_new(training, examples, count, random);
    g_autofree float *inputs = g_new(float, shape.inputs);

    const size_t steps =
        CLAMP(count * (across ? STEPS_PER_PAIR : STEPS_PER_EXAMPLE), LEAST_STEPS, MOST_STEPS);
    for (size_t step = 0; step < steps && !progress_cancelled(progress, NULL); step++) {
        for (size_t i = 0; i < BATCH; i++) {
            TimesView view;
            Mixture mixture;
            float slopes[MIXTURE_OUTPUTS];
            const Truth *truth = augmenter_next(augmenter, random, &view, inputs);
            mixture_decode(&mixture, &view, network_forward(trainer, inputs));
            /* Across systems the location is the speed forest's to find. */
            mixture_slopes(&mixture, truth, across ? 1 : relative_share, slopes);
            network_backward(trainer, slopes);
        }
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
        ratios[i] = log(example->truth_mean_s) - log(observed_mean_s(example->runs));
    }
    g_autofree double *work = g_memdup2(ratios, count * sizeof *ratios);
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

Member member_train(const TrainingSet *training, const size_t *examples, size_t count, Random *random,
                    const Progress *progress)
{
    g_assert(count > 0);
    Member member = {.shape = learn_shape(training, examples, count, random, progress)};
    if (training->dataset->use == USE_ACROSS_SYSTEMS)
        member.speed = learn_speed(training, examples, count, random);
    return member;
}

void member_clear(Member *member)
{
    network_free(member->shape);
    forest_free(member->speed);
}

void member_write(const Member *member, GByteArray *bytes)
{
    network_write(member->shape, bytes);
    if (member->speed)
        forest_write(member->speed, bytes);
}

Member member_read(ByteReader *reader, Use use, size_t profile_columns)
{
    const NetworkShape shape = shape_for(profile_columns);
    Member member = {.shape = network_read(reader, &shape)};
    if (use == USE_ACROSS_SYSTEMS)
        member.speed = forest_read(reader, profile_columns, 1);
    return member;
}
