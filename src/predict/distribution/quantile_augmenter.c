#include "predict/distribution/quantile_augmenter.h"

#include <gsl/gsl_statistics_double.h>

/* These settings were chosen on the development data that doc/methods/models.md names. */
enum { VARIANTS_PER_EXAMPLE = 24, MOST_VARIANTS = 4000, MOST_RUNS = 64 };
static const double blended_share = 0.8, greatest_blend = 0.7, opposed_share = 0.15;
static const double stretch_per_variety = 0.35;
static const double foreign_share = 0.1, foreign_stretch = 1.5;
static const double second_mode_share = 0.15;
static const double in_a_row_share = 0.15, shuffled_share = 0.15;
static const double no_counters_share = 0.25, plain_counters_share = 0.15, lost_counter_share = 0.05;
static const double profile_noise = 0.7;

/* The numbers of runs to learn from, each as often as it is listed. */
static const size_t few_runs[] = {1,  1,  2,  3,  4,  5,  5,  6,  7,  8,  9,  10,
                                  10, 10, 10, 10, 10, 12, 14, 16, 20, 20, 30, 50};
static const size_t source_runs[] = {1, 3, 5, 10, 20, 40, MOST_RUNS, MOST_RUNS};

/* A variant's quantiles and mean come from at most so many of its runs. */
enum { RUNS_FOR_QUANTILES = 360, RUNS_FOR_MEAN = 2000 };

/* A made-up benchmark: a weighted sum of two real ones, run by run, with the first one's counters. What
 * befell the whole system, such as a slow spell, stays in place. */
typedef struct {
    const LogRuns *first, *second;
    float first_weight, second_weight;
    float mode_shift, mode_share; /* a share of the runs, picked by `mode_seed`, is slower by this */
    uint64_t mode_seed;
    Truth truth;
} Variant;

struct Augmenter {
    const TrainingSet *training;
    double *profile;
    size_t count;
    Variant variants[];
};

static double true_spread(const SortedSample *truth)
{
    const double median = sample_quantile(truth, 0.5), limit = 3;
    double sum = 0;
    for (size_t i = 0; i < truth->count; i++)
        sum += fmin(fabs(log(truth->values[i] / median)), limit);
    return fmax(sum / (double)truth->count, 1e-5);
}

static void measure_spreads(TrainingSet *training)
{
    const size_t count = training->dataset->count;
    g_autofree double *logs = g_new(double, count);
    for (size_t i = 0; i < count; i++)
        logs[i] = log(true_spread(training->dataset->examples[i]->truth));
    training->spread_variety = gsl_stats_sd(logs, 1, count);
    training->usual_spread = (float)exp(gsl_stats_median(logs, 1, count));
}

static Scaler *fit_profiles(const TrainingSet *training, Random *random)
{
    enum { DRAWS = 10, RUNS = 10 };
    const size_t count = training->dataset->count;
    g_autoptr(Matrix) profiles =
        matrix_new(DRAWS * count, profile_width(counter_keys_count(training->counters)));
    for (size_t i = 0; i < profiles->rows; i++) {
        const LogRuns *runs = training->runs[i % count];
        size_t rows[RUNS];
        runs_draw_rows(runs->count, RUNS, i / count % 2 ? DRAW_IN_A_ROW : DRAW_RANDOM, random, rows);
        log_runs_profile(runs, rows, RUNS, matrix_edit_row(profiles, i));
    }
    return scaler_standardise(profiles);
}

TrainingSet *training_set_new(const Dataset *dataset, const char *const *counters, Random *random)
{
    static const char *const plain[] = {METRIC_USER_TIME,
                                        METRIC_SYSTEM_TIME,
                                        METRIC_MAX_RSS,
                                        METRIC_MINOR_FAULTS,
                                        METRIC_MAJOR_FAULTS,
                                        METRIC_VOLUNTARY_SWITCHES,
                                        METRIC_INVOLUNTARY_SWITCHES,
                                        "task_clock",
                                        "page_faults",
                                        "context_switches",
                                        NULL};
    TrainingSet *training = g_new(TrainingSet, 1);
    training->dataset = dataset;
    training->counters = counters;
    training->counter_is_plain = g_new(bool, counter_keys_count(counters));
    for (size_t i = 0; counters[i]; i++)
        training->counter_is_plain[i] = g_strv_contains(plain, counters[i]);
    training->runs = g_new(LogRuns *, dataset->count);
    for (size_t i = 0; i < dataset->count; i++)
        training->runs[i] = log_runs_new(dataset->examples[i]->runs, counters);
    training->scaler = fit_profiles(training, random);
    measure_spreads(training);
    return training;
}

void training_set_free(TrainingSet *training)
{
    for (size_t i = 0; i < training->dataset->count; i++)
        log_runs_free(training->runs[i]);
    g_free(training->runs);
    g_free(training->scaler);
    g_free(training->counter_is_plain);
    g_free(training);
}

static bool happens(Random *random, double chance)
{
    return random_uniform(random) < chance;
}

void training_set_hide_counters(const TrainingSet *training, Random *random, double *profile)
{
    const double lot = random_uniform(random);
    for (size_t i = 0; training->counters[i]; i++) {
        const double chance = no_counters_share + (training->counter_is_plain[i] ? 0 : plain_counters_share);
        if (lot < chance || happens(random, lost_counter_share))
            profile[profile_width(i)] = profile[profile_width(i) + 1] = NAN;
    }
}

static float variant_time(const Variant *variant, size_t run)
{
    const LogRuns *first = variant->first, *second = variant->second;
    const size_t same_moment = second->count == first->count ? run : run * second->count / first->count;
    const bool in_mode =
        variant->mode_share > 0 && happens(&(Random){variant->mode_seed + run}, variant->mode_share);
    return variant->first_weight * first->times[run] + variant->second_weight * second->times[same_moment] +
           (in_mode ? variant->mode_shift : 0);
}

static void measure_variant(const Variant *variant, Truth *truth)
{
    const size_t runs = variant->first->count;
    const size_t for_quantiles = MIN(runs, RUNS_FOR_QUANTILES), for_mean = MIN(runs, RUNS_FOR_MEAN);
    float times[RUNS_FOR_QUANTILES], sorted[RUNS_FOR_QUANTILES];
    for (size_t i = 0; i < for_quantiles; i++)
        times[i] = variant_time(variant, i * runs / for_quantiles);
    view_sort(times, for_quantiles, sorted);
    for (size_t i = 0; i < TRUTH_POINTS; i++)
        truth->points[i] = sorted[(size_t)(truth_level(i) * (double)for_quantiles)];
    double sum = 0;
    for (size_t i = 0; i < for_mean; i++)
        sum += expf(variant_time(variant, i * runs / for_mean));
    truth->log_mean = (float)log(sum / (double)for_mean);
}

/* Wide enough for any benchmark, and narrow enough that no stretched time overflows. */
static float stretch_within_reason(const LogRuns *runs, double stretch)
{
    float greatest = 0;
    for (size_t i = 0; i < runs->count; i++)
        greatest = MAX(greatest, fabsf(runs->times[i]));
    return (float)(greatest * stretch > 5 ? fmax(1, 5 / greatest) : stretch);
}

/* A few variants are much wider or narrower than any example, so that the network has seen such runs. */
static Variant vary(const TrainingSet *training, size_t first, size_t second, Random *random)
{
    const double deviation =
        happens(random, foreign_share) ? foreign_stretch : stretch_per_variety * training->spread_variety;
    const double stretch = exp(deviation * random_normal(random));
    /* The runs on another system are known only as a distribution, which cannot be added to another. */
    const bool blends = training->dataset->use == USE_FEW_RUNS && happens(random, blended_share);
    const float blend = blends ? (float)(greatest_blend * random_uniform(random)) : 0;
    return (Variant){
        .first = training->runs[first],
        .second = training->runs[second],
        .first_weight = (1 - blend) * stretch_within_reason(training->runs[first], stretch),
        .second_weight = (happens(random, opposed_share) ? -blend : blend) *
                         stretch_within_reason(training->runs[second], stretch),
    };
}

/* Modes that take turns at random are common, and a training set may have none. */
static void add_mode(Variant *variant, Random *random)
{
    const float *points = variant->truth.points;
    const double central_half = points[3 * TRUTH_POINTS / 4 - 2] - points[TRUTH_POINTS / 4 - 1];
    variant->mode_shift = (float)fmin(2 * central_half * pow(15, random_uniform(random)), 1);
    variant->mode_share = (float)(0.05 + 0.6 * random_uniform(random));
    variant->mode_seed = random_next(random);
    measure_variant(variant, &variant->truth);
}

/* The truth is the other system's times, stretched as the variant's are. */
static void measure_other_system(const Example *example, Variant *variant)
{
    static const char *const no_counters[] = {NULL};
    g_autoptr(RunTable) times = run_table_of_times(example->truth->values, example->truth->count);
    g_autoptr(LogRuns) other = log_runs_new(times, no_counters);
    const float weight = stretch_within_reason(other, variant->first_weight);
    measure_variant(&(Variant){.first = other, .second = other, .first_weight = weight}, &variant->truth);
}

Augmenter *augmenter_new(const TrainingSet *training, const size_t *examples, size_t count, Random *random)
{
    const size_t variants = count * CLAMP(MOST_VARIANTS / count, 1, VARIANTS_PER_EXAMPLE);
    Augmenter *augmenter = g_malloc(sizeof *augmenter + variants * sizeof(Variant));
    augmenter->training = training;
    augmenter->profile = g_new(double, training->scaler->columns);
    augmenter->count = variants;
    for (size_t i = 0; i < variants; i++) {
        const size_t example = examples[i % count];
        Variant *variant = &augmenter->variants[i];
        *variant = vary(training, example, examples[random_below(random, count)], random);
        if (training->dataset->use == USE_ACROSS_SYSTEMS) {
            measure_other_system(training->dataset->examples[example], variant);
            continue;
        }
        measure_variant(variant, &variant->truth);
        if (happens(random, second_mode_share))
            add_mode(variant, random);
    }
    return augmenter;
}

void augmenter_free(Augmenter *augmenter)
{
    g_free(augmenter->profile);
    g_free(augmenter);
}

/* The network is never told how the runs were drawn. Returns how many there are. */
static size_t draw_rows(Use use, size_t total, Random *random, size_t *rows)
{
    const size_t wanted = use == USE_FEW_RUNS ? few_runs[random_below(random, G_N_ELEMENTS(few_runs))]
                                              : source_runs[random_below(random, G_N_ELEMENTS(source_runs))];
    const size_t count = MIN(wanted, use == USE_FEW_RUNS ? total / 2 : total);
    const double lot = random_uniform(random);
    runs_draw_rows(total, count, lot < in_a_row_share ? DRAW_IN_A_ROW : DRAW_RANDOM, random, rows);
    for (size_t i = 1; i < count && lot > 1 - shuffled_share; i++) {
        const size_t other = random_below(random, i + 1), row = rows[i];
        rows[i] = rows[other];
        rows[other] = row;
    }
    return count;
}

const Truth *augmenter_next(Augmenter *augmenter, Random *random, TimesView *view, float *inputs)
{
    const TrainingSet *training = augmenter->training;
    const Variant *variant = &augmenter->variants[random_below(random, augmenter->count)];
    size_t rows[MOST_RUNS];
    const size_t count = draw_rows(training->dataset->use, variant->first->count, random, rows);
    float times[MOST_RUNS];
    for (size_t i = 0; i < count; i++)
        times[i] = variant_time(variant, rows[i]);
    *view = view_times(times, count, training->usual_spread, inputs);

    /* Noise keeps a profile from naming its benchmark. A triangular law is cheaper than a normal one. */
    log_runs_profile(variant->first, rows, count, augmenter->profile);
    scaler_apply(training->scaler, augmenter->profile);
    training_set_hide_counters(training, random, augmenter->profile);
    for (size_t i = 0; i < training->scaler->columns; i++)
        augmenter->profile[i] += profile_noise * sqrt(6) * (random_uniform(random) - random_uniform(random));
    view_profile(augmenter->profile, training->scaler->columns, inputs);
    return &variant->truth;
}
