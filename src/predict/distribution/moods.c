/* log(time) = level + waiting + slope × pace + the benchmark's own noise. The level, the slope and the width
 * of that noise are unknown, and each triple on a grid is weighed by Bayes' rule. */
#include "predict/distribution/moods.h"

#include <gsl/gsl_statistics_double.h>

enum { FEWEST_PROBES = 20, PACES = 16, MOST_FITTED = 32, DRAWS = 2000 };
enum { SLOPES = 10, WIDTHS = 6, LEVELS = 40, CELLS = SLOPES * WIDTHS * LEVELS };

/* These settings were chosen on the development data that doc/methods/models.md names. Slopes are for a
 * benchmark that only computes; the widths of its own noise are shares of the machine's deviation. */
static const double slopes[SLOPES] = {0, 0.15, 0.35, 0.55, 0.75, 0.95, 1.15, 1.4, 1.7, 2.1};
static const double slope_chances[SLOPES] = {1, 1, 4, 9, 15, 20, 20, 16, 10, 4};
static const double widths[WIDTHS] = {0.03, 0.08, 0.18, 0.4, 0.9, 2};
static const double width_chances[WIDTHS] = {1, 3, 8, 10, 3, 1};

/* The deviation of a pace on a machine that does not change; the share of probes that miss their run's mood;
 * and the slowest pace that is not a probe which was interrupted. */
static const double probe_noise = 0.025, mistaken_share = 0.1, slowest_pace = 0.8;

/* A longer run meets several moods, so that less of any one shows in it. */
static const double mood_duration_s = 0.05, averaging_power = 0.25;

/* Runs that start close together share their mood. They are worth their number to a lower power, and more of
 * the machine's deviation is in their level unseen. Each pair is for close runs, and for those far apart. */
static const double intervals_s[] = {0.015, 0.4}, independence[] = {0.5, 0.75}, unseen_level[] = {0.6, 0.38};

/* For the ranges: the share of the distance from the median to each percentile that no probe shows. */
static const double unseen_tail[PERCENTILE_COUNT] = {0, 0.2, 0.45};

static const double runs_with_full_weight = 10;

/* What the fit starts from. Paces are relative to the usual median. */
typedef struct {
    Mood usual[MOODS_MOST_USUAL];
    size_t usual_count;
    double paces[PACES]; /* equally likely */
    double pace_variance, waiting_variance, deviation;
    double sensitivity; /* scales the slopes */
    double stall;
    double apart; /* from 0 to 1; see intervals_s */

    size_t count;
    double logs[MOST_FITTED]; /* of the times, without their waiting */
    double pace_of[MOST_FITTED];
} Evidence;

typedef struct {
    double level, step; /* the cell is so wide */
    double slope, width;
    double chance;
} GridCell;

static double left_by_averaging(double short_s, double long_s)
{
    return fmin(1, pow(short_s / long_s, averaging_power));
}

/* Paces that differ by little more than the probes' own noise are one mood: each moves to the mean of those
 * near it. Otherwise steady runs among noisy probes would show that the benchmark does not feel the machine.
 */
static double without_noise(const SortedSample *usual, double pace)
{
    double sum = 0, weights = 0;
    for (size_t i = 0; i < usual->count; i++) {
        const double weight = fmax(0, 1 - fabs(usual->values[i] - pace) / (3 * probe_noise));
        sum += weight * usual->values[i];
        weights += weight;
    }
    return weights > 0 ? sum / weights : pace;
}

/* Programs feel some machines' moods more than the probes do. The other benchmarks' tail over the probes'
 * shows that, but may be their own, so it only ever steepens the slopes by half. */
static double slope_gain(const Moods *moods)
{
    const double usual_ratio = 1.15, most = 1.5;
    g_autofree double *slowdowns = g_new(double, moods->usual_count);
    for (size_t i = 0; i < moods->usual_count; i++)
        slowdowns[i] = moods->usual[i].waiting + moods->usual[i].pace;
    g_autoptr(SortedSample) sorted = sample_sort(slowdowns, moods->usual_count);
    const double tail = fmax(sample_quantile(sorted, 0.95) - sample_quantile(sorted, 0.5), probe_noise);
    return CLAMP(moods->tail / tail / usual_ratio, 1, most);
}

static void gather(const Moods *moods, const double *times_s, size_t count, Evidence *evidence)
{
    const size_t usual_count = evidence->usual_count = moods->usual_count;
    g_autofree double *paces = g_new(double, usual_count), *waits = g_new(double, usual_count);
    for (size_t i = 0; i < usual_count; i++)
        paces[i] = moods->usual[i].pace;
    const double centre = gsl_stats_median(paces, 1, usual_count);
    for (size_t i = 0; i < usual_count; i++) {
        paces[i] = CLAMP(moods->usual[i].pace - centre, -slowest_pace, slowest_pace);
        waits[i] = log1p(moods->computing * expm1(moods->usual[i].waiting));
    }
    g_autoptr(SortedSample) all = sample_sort(paces, usual_count);
    g_autoptr(SortedSample) some = sample_thin(all, 100);
    for (size_t i = 0; i < usual_count; i++)
        paces[i] = without_noise(some, paces[i]);
    const double time_s = gsl_stats_mean(times_s, 1, count);
    const double mean_pace = gsl_stats_mean(paces, 1, usual_count),
                 mean_wait = gsl_stats_mean(waits, 1, usual_count);
    const double pace_left = left_by_averaging(mood_duration_s, time_s);
    const double wait_left = left_by_averaging(moods->usual_time_s, time_s);
    for (size_t i = 0; i < usual_count; i++) {
        paces[i] = between(mean_pace, paces[i], pace_left);
        waits[i] = between(mean_wait, waits[i], wait_left);
        evidence->usual[i] = (Mood){waits[i], paces[i]};
    }
    g_autoptr(SortedSample) sorted = sample_sort(paces, usual_count);
    for (size_t i = 0; i < PACES; i++)
        evidence->paces[i] = sample_quantile(sorted, ((double)i + 0.5) / PACES);
    const double pace_variance = gsl_stats_variance(paces, 1, usual_count);
    evidence->pace_variance = fmax(0, pace_variance - pow(pace_left * probe_noise, 2));
    evidence->waiting_variance = gsl_stats_variance(waits, 1, usual_count);
    evidence->deviation = fmax(moods->computing * sqrt(pace_variance), 1e-4);
    evidence->stall = log1p(moods->computing * wait_left * expm1(moods->stall));
    evidence->sensitivity = moods->computing * slope_gain(moods);
    const double interval_s = CLAMP(fmax(moods->interval_s, time_s), intervals_s[0], intervals_s[1]);
    evidence->apart = log(interval_s / intervals_s[0]) / log(intervals_s[1] / intervals_s[0]);

    evidence->count = MIN(count, MOST_FITTED);
    for (size_t i = 0; i < evidence->count; i++) {
        const size_t run = i * count / evidence->count;
        const double pace = moods->of_runs[run].pace - centre;
        evidence->logs[i] = log(times_s[run]) - moods->of_runs[run].waiting;
        evidence->pace_of[i] =
            between(mean_pace, without_noise(some, CLAMP(pace, -slowest_pace, slowest_pace)), pace_left);
    }
}

/* Student's t with three degrees of freedom, less its constant factor. */
static double density(double offset, double width)
{
    const double spread = width * width + offset * offset / 3;
    return width * width * width / (spread * spread);
}

/* A run without a probe may have met any of the usual paces. */
static double log_likelihood(const Evidence *evidence, const GridCell *cell)
{
    double sum = 0;
    for (size_t run = 0; run < evidence->count; run++) {
        const double offset = evidence->logs[run] - cell->level, pace = evidence->pace_of[run];
        double unprobed = 0;
        for (size_t i = 0; i < PACES; i++)
            unprobed += density(offset - cell->slope * evidence->paces[i], cell->width) / PACES;
        sum += log(isnan(pace) ? unprobed
                               : between(density(offset - cell->slope * pace, cell->width), unprobed,
                                         mistaken_share));
    }
    return sum;
}

/* The chances sum to 1. */
static void weigh_cells(const Evidence *evidence, GridCell *cells)
{
    g_autoptr(SortedSample) logs = sample_sort(evidence->logs, evidence->count);
    const double median = sample_quantile(logs, 0.5);
    const double worth =
        pow((double)evidence->count, between(independence[0], independence[1], evidence->apart) - 1);
    double best = -INFINITY, total = 0;
    for (size_t i = 0; i < CELLS; i++) {
        const size_t slope = i / LEVELS / WIDTHS, width = i / LEVELS % WIDTHS;
        GridCell *cell = &cells[i];
        cell->slope = slopes[slope] * evidence->sensitivity;
        cell->width = widths[width] * evidence->deviation;
        const double lowest = median - cell->slope * evidence->paces[PACES - 1] - 2 * cell->width;
        const double highest = median - cell->slope * evidence->paces[0] + 2 * cell->width;
        cell->step = (highest - lowest) / LEVELS;
        cell->level = lowest + ((double)(i % LEVELS) + 0.5) * cell->step;
        cell->chance = log(slope_chances[slope] * width_chances[width] * cell->step) +
                       worth * log_likelihood(evidence, cell);
        best = fmax(best, cell->chance);
    }
    for (size_t i = 0; i < CELLS; i++)
        total += cells[i].chance = exp(cells[i].chance - best);
    for (size_t i = 0; i < CELLS; i++)
        cells[i].chance /= total;
}

/* Student's t with four degrees of freedom, whose quantiles have a closed form (Shaw, 2006). */
static double own_noise(double level)
{
    const double root = sqrt(4 * level * (1 - level));
    return copysign(2 * sqrt(fmax(0, cos(acos(root) / 3) / root - 1)), level - 0.5);
}

/* Runs as they would be in the long run: each from a cell, a usual mood and some noise. Each of those is
 * stepped through evenly, by an irrational step of its own, so that there is nothing random. */
static void simulate(const Evidence *evidence, const GridCell *cells, LogPrediction *prediction)
{
    double logs[DRAWS], below = 0;
    const GridCell *cell = cells;
    for (size_t i = 0; i < DRAWS; i++) {
        const double place = (double)i + 0.5;
        while (cell < cells + CELLS - 1 && below + cell->chance < place / DRAWS)
            below += cell++->chance;
        const Mood mood = evidence->usual[(size_t)(fmod(place * G_SQRT2, 1) * (double)evidence->usual_count)];
        logs[i] = cell->level + cell->step * (fmod(place * G_E, 1) - 0.5) + mood.waiting +
                  cell->slope * mood.pace + cell->width * own_noise(fmod(place * sqrt(3), 1));
    }
    g_autoptr(SortedSample) sorted = sample_sort(logs, DRAWS);
    for (size_t i = 0; i < QUANTILE_COUNT; i++)
        prediction->quantiles[i] = sample_quantile(sorted, distribution_level(i));
    prediction->mean = log_quantiles_mean(prediction->quantiles);
}

/* The doubt among the cells about where the machine puts each percentile, and some for what no probe shows.
 */
static void find_reaches(const Evidence *evidence, const GridCell *cells, LogPrediction *prediction)
{
    static const size_t pace_at[PERCENTILE_COUNT] = {PACES / 2, PACES - 1, PACES - 1};
    static const double levels[] = {0.05, 0.5, 0.95};
    g_autofree Weighted *points = g_new(Weighted, CELLS);
    const double median = prediction->quantiles[percentile_indexes[PERCENTILE_50]];
    for (size_t percentile = 0; percentile < PERCENTILE_COUNT; percentile++) {
        for (size_t i = 0; i < CELLS; i++)
            points[i] = (Weighted){cells[i].level + cells[i].slope * evidence->paces[pace_at[percentile]],
                                   cells[i].chance};
        double ends[G_N_ELEMENTS(levels)];
        weighted_quantiles(points, CELLS, levels, G_N_ELEMENTS(levels), ends);
        const double tail = prediction->quantiles[percentile_indexes[percentile]] - median;
        const double unseen =
            hypot(unseen_tail[percentile] * tail,
                  between(unseen_level[0], unseen_level[1], evidence->apart) * evidence->deviation);
        prediction->reaches[percentile] =
            (Reach){hypot(ends[1] - ends[0], unseen), hypot(ends[2] - ends[1], unseen)};
    }
    /* Probes miss rare stalls. The other benchmarks' may be their own, so they move only the range. */
    Reach *last = &prediction->reaches[PERCENTILE_99];
    last->above = fmax(last->above,
                       median + evidence->stall - prediction->quantiles[percentile_indexes[PERCENTILE_99]]);
}

/* The machine counts as far as it causes the variation, and as the runs lie where it can put them. What is
 * left is the benchmark's own, such as a second mode, of which the model knows more. */
static double machine_weight(const Evidence *evidence, const GridCell *cells, const LogPrediction *simulated,
                             const Moods *moods, const double *times_s, size_t count)
{
    double share = 0, outside = 0;
    for (size_t i = 0; i < CELLS; i++) {
        const double machine = pow(cells[i].slope, 2) * evidence->pace_variance + evidence->waiting_variance;
        share += cells[i].chance * machine / (machine + 2 * pow(cells[i].width, 2));
    }
    const double *quantiles = simulated->quantiles, margin = evidence->deviation;
    for (size_t i = 0; i < count; i++)
        outside += log(times_s[i]) < quantiles[0] - margin ||
                   log(times_s[i]) - moods->of_runs[i].waiting > quantiles[QUANTILE_COUNT - 1] + margin;
    const double probes = (double)evidence->usual_count;
    return CLAMP((share - 0.2) / 0.4, 0, 1) * fmax(0, 1 - 5 * outside / (double)count) *
           share_still_unknown(count, runs_with_full_weight) * probes / (probes + FEWEST_PROBES / 2.0);
}

/* The runs' mean over the mean in the long run. */
static double slowdown_of(const LogPrediction *simulated, const double *times_s, size_t count)
{
    return log(gsl_stats_mean(times_s, 1, count)) - simulated->mean;
}

/* Probes beyond all the usual ones are of another machine under the same name, or of a new setting. Nothing
 * says that the old moods will return. */
static bool is_same_machine(const Moods *moods, size_t count)
{
    double paces[ENOUGH_OWN_RUNS], least = INFINITY, greatest = -INFINITY;
    for (size_t i = 0; i < count; i++)
        paces[i] = moods->of_runs[i].pace;
    for (size_t i = 0; i < moods->usual_count; i++) {
        least = fmin(least, moods->usual[i].pace);
        greatest = fmax(greatest, moods->usual[i].pace);
    }
    g_autoptr(SortedSample) own = sample_sort(paces, count);
    return own->count == 0 || (own->values[0] < greatest + 2 * probe_noise &&
                               own->values[own->count - 1] > least - 2 * probe_noise);
}

MoodFit moods_apply(const Moods *moods, const double *times_s, size_t count, MethodOutput *estimate)
{
    LogPrediction prediction, simulated;
    if (moods->usual_count < FEWEST_PROBES || count >= ENOUGH_OWN_RUNS ||
        !(gsl_stats_min(times_s, 1, count) > 0) || !is_same_machine(moods, count) ||
        !log_prediction_from(&prediction, estimate))
        return (MoodFit){0};
    g_autofree Evidence *evidence = g_new(Evidence, 1);
    g_autofree GridCell *cells = g_new(GridCell, CELLS);
    gather(moods, times_s, count, evidence);
    weigh_cells(evidence, cells);
    simulate(evidence, cells, &simulated);
    find_reaches(evidence, cells, &simulated);

    const double weight = machine_weight(evidence, cells, &simulated, moods, times_s, count);
    for (size_t i = 0; i < QUANTILE_COUNT; i++)
        prediction.quantiles[i] = between(prediction.quantiles[i], simulated.quantiles[i], weight);
    prediction.mean = between(prediction.mean, simulated.mean, weight);
    for (size_t i = 0; i < PERCENTILE_COUNT; i++)
        prediction.reaches[i] =
            (Reach){between(prediction.reaches[i].below, simulated.reaches[i].below, weight),
                    between(prediction.reaches[i].above, simulated.reaches[i].above, weight)};
    log_prediction_store(&prediction, estimate);
    return (MoodFit){true, weight, weight > 0 ? weight * slowdown_of(&simulated, times_s, count) : 0};
}
