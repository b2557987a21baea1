#include "results/slowdown.h"

#include "stats/variability.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

/* Slow spells only add time. The usual level is the middle of the probes that lie this near to that quantile.
 */
#define CALM_QUANTILE 0.1
#define CALM_WIDTH 1.06

/* A probe that seems slower than this, as a logarithm, was interrupted. */
#define SLOWEST_PACE 0.8

/* The deviation of a run's pace on a machine that does not change at all. */
#define PACE_NOISE 0.015

/* Probes see only the ends of a run. This part of their disagreement is change that the run did not feel, and
 * flattens the slope, by at most the second figure. */
#define FLICKER_SHARE 0.65
#define MOST_FLATTENING 0.3

/* What is believed of a benchmark that only computes, before its runs are seen; the other two are parts of
 * it. */
#define PRIOR_SLOPE 1.0
#define PRIOR_DEVIATION 0.35
#define STEEPEST_SLOPE 2.2
#define LEAST_SLOPE_ERROR                                                                                    \
    0.3 /* of the deviation: a long slow spell may be of another kind than a short one */

/* A task seldom waits longer than this each time it is preempted, with few rivals or for each of many; or
 * than this many times its own CPU time for each rival. */
#define LONGEST_WAIT_S 0.02
#define WAIT_FOR_RIVAL_S 0.008
#define UNFAIRNESS 1.5

enum {
    NEAREST = 2,
    FEWEST_PROBES = 3,
    FEWEST_PAST_PROBES = 10,
    MOST_PAST_PROBES = 2000,
    MOST_FITTED = 20000
};

static double calm_level(const double *levels, size_t count)
{
    g_autoptr(SortedSample) sample = sample_sort(levels, count);
    sample->count = sample_count_up_to(sample, CALM_WIDTH * sample_quantile(sample, CALM_QUANTILE));
    return sample_quantile(sample, 0.5);
}

static double *field_of(const RunTable *runs, ProbeField field)
{
    double *values = g_new(double, runs->count);
    for (size_t row = 0; row < runs->count; row++)
        values[row] = runs->probes[row].values[field];
    return values;
}

enum { LAGS = 3, FITTING_PASSES = 8 };

typedef struct {
    double x, y;
} PairedChange;

/* Between nearby runs that have both values. A benchmark's own trend or step hardly shows in those, so it
 * cannot be mistaken for a slow change of the machine. */
static GArray *find_differences(const double *x, const double *y, size_t count)
{
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(size_t));
    GArray *differences = g_array_new(FALSE, FALSE, sizeof(PairedChange));
    for (size_t row = 0; row < count && rows->len < MOST_FITTED; row++) {
        if (!isfinite(x[row] + y[row]))
            continue;
        for (guint lag = 1; lag <= MIN(LAGS, rows->len); lag++) {
            const size_t earlier = g_array_index(rows, size_t, rows->len - lag);
            g_array_append_vals(differences, &(PairedChange){x[row] - x[earlier], y[row] - y[earlier]}, 1);
        }
        g_array_append_val(rows, row);
    }
    return differences;
}

/* Sums for a line through the origin. */
typedef struct {
    double xx, xy, yy, pairs;
} Sums;

/* Huber's: an outlier counts as if it lay at a limit from the line. The limit is on the residuals, since a
 * large change of pace may be rare and is what tells most. */
static Sums sum_robustly(const GArray *differences, double slope)
{
    const PairedChange *all = (const PairedChange *)differences->data;
    g_autofree double *sizes = g_new(double, differences->len);
    for (guint i = 0; i < differences->len; i++)
        sizes[i] = fabs(all[i].y - slope * all[i].x);
    const double limit = 1.5 * quantile_of(sizes, differences->len, 0.9);
    Sums sums = {0};
    for (int pass = 0; pass < FITTING_PASSES; pass++) {
        sums = (Sums){.pairs = differences->len};
        for (guint i = 0; i < differences->len; i++) {
            const double x = all[i].x, y = CLAMP(all[i].y, slope * x - limit, slope * x + limit);
            sums.xx += x * x;
            sums.xy += x * y;
            sums.yy += y * y;
        }
        slope = sums.xx > 0 ? sums.xy / sums.xx : slope;
    }
    return sums;
}

/* The level stored with the runs, unless their own shows that it was of another machine. */
static double usual_level(const RunTable *runs, const double *levels)
{
    const double own = calm_level(levels, runs->count);
    for (size_t row = 0; row < runs->count; row++) {
        const double stored = runs->probes[row].values[PROBE_USUAL];
        if (stored > 0)
            return own > 0.7 * stored && own < 2 * stored ? stored : own;
    }
    return own;
}

/* NaN for a run without a probe. Returns how many have one. */
static size_t find_pace(const RunTable *runs, double *pace)
{
    size_t probed = 0;
    for (size_t row = 0; row < runs->count; row++)
        pace[row] = probes_level(&runs->probes[row]);
    const double usual = usual_level(runs, pace);
    for (size_t row = 0; row < runs->count; row++) {
        if (isnan(pace[row]))
            continue;
        pace[row] = fmin(log(pace[row] / usual), SLOWEST_PACE);
        probed++;
    }
    return probed;
}

/* Replaces each NaN by the median of the nearest values, so that one odd probe does not speak for many runs.
 * The median of all has a vote too, and those of any that are missing at the ends. Without values it is 0. */
static void fill_gaps(double *values, size_t count)
{
    g_autofree double *known = g_new(double, count);
    size_t known_count = 0;
    for (size_t i = 0; i < count; i++)
        if (!isnan(values[i]))
            known[known_count++] = values[i];
    const double overall = known_count > 0 && known_count < count ? quantile_of(known, known_count, 0.5) : 0;
    for (size_t i = 0, before = 0; i < count; i++) {
        if (!isnan(values[i])) {
            before++;
            continue;
        }
        const size_t first = before - MIN(before, NEAREST), end = MIN(known_count, before + NEAREST);
        double votes[2 * NEAREST + 1];
        for (size_t vote = 0; vote < G_N_ELEMENTS(votes); vote++)
            votes[vote] = first + vote < end ? known[first + vote] : overall;
        values[i] = gsl_stats_median(votes, 1, G_N_ELEMENTS(votes));
    }
}

/* Where the kernel did not say how long a run waited, its time off the CPU is either waiting or its own
 * sleep. It is waiting only while none of its CPUs is idle, and only as far as the other tasks' fair share
 * and its preemptions can account for. With several threads, it is what the run lost against the best one. */
static double waiting_of(const Probes *probes, double rivals, double idle, double most_on_cpu)
{
    const float *known = probes->values;
    double share = known[PROBE_WAITED];
    if (isnan(share) && known[PROBE_ON_CPU] > 0) {
        const double longest_s = fmax(LONGEST_WAIT_S, WAIT_FOR_RIVAL_S * rivals);
        const double most = fmin(UNFAIRNESS * rivals, longest_s * known[PROBE_PREEMPTED]);
        share = fmin(1 - known[PROBE_ON_CPU] / most_on_cpu - idle, most * known[PROBE_ON_CPU]);
    }
    return share > 0 ? -log1p(-fmin(share, 0.999)) : 0;
}

double slowdown_waiting(const Probes *probes)
{
    return waiting_of(probes, fmax(probes->values[PROBE_OTHERS], 0), fmax(probes->values[PROBE_IDLE], 0), 1);
}

static void find_waiting(const RunTable *runs, Slowdown *slowdown)
{
    g_autofree double *others = field_of(runs, PROBE_OTHERS), *idle = field_of(runs, PROBE_IDLE);
    fill_gaps(others, runs->count);
    fill_gaps(idle, runs->count);
    double most_on_cpu = 1;
    for (size_t row = 0; row < runs->count; row++)
        most_on_cpu = fmax(most_on_cpu, runs->probes[row].values[PROBE_ON_CPU]);
    size_t inferred = 0;
    for (size_t row = 0; row < runs->count; row++) {
        const double rivals = fmax(others[row], others[row > 0 ? row - 1 : row]);
        slowdown->waiting[row] = waiting_of(&runs->probes[row], rivals, idle[row], most_on_cpu);
        inferred += isnan(runs->probes[row].values[PROBE_WAITED]) != 0;
    }
    slowdown->waiting_is_inferred = 2 * inferred > runs->count;
}

/* The logarithms of the times without their waiting; NaN for a run that timed out. */
static double *log_times(const RunTable *runs, const Slowdown *slowdown)
{
    double *logs = g_new(double, runs->count);
    for (size_t row = 0; row < runs->count; row++)
        logs[row] = runs->censored[row] ? NAN : log(runs->metrics[0].values[row]) - slowdown->waiting[row];
    return logs;
}

/* The mean square of half the difference between the probes before and after a run; 0 without any. */
static double find_flicker(const RunTable *runs)
{
    double sum = 0, count = 0;
    for (size_t row = 0; runs->probes && row < runs->count; row++) {
        if (!(runs->probes[row].values[PROBE_BEFORE] > 0))
            continue;
        Probes after = runs->probes[row];
        memcpy(&after.values[PROBE_BEFORE], &after.values[PROBE_AFTER], PROBE_KINDS * sizeof *after.values);
        const double half = log(probes_level(&after) / probes_level(&runs->probes[row]));
        if (isfinite(half)) {
            sum += fmin(half * half, SLOWEST_PACE * SLOWEST_PACE / 4);
            count++;
        }
    }
    return count > 0 ? sum / count : 0;
}

/* A regression, drawn towards the prior. The part of the pace's variation that is mere noise would flatten
 * it, and counts for the prior instead. */
static void fit_slope(const RunTable *runs, double prior, Slowdown *slowdown)
{
    g_autofree double *logs = log_times(runs, slowdown);
    g_autoptr(GArray) differences = find_differences(slowdown->pace, logs, runs->count);
    const Sums sums = sum_robustly(differences, prior);
    const double deviation = PRIOR_DEVIATION * prior;
    slowdown->slope = prior;
    slowdown->slope_error = deviation;
    if (!(sums.xx > 0 && deviation > 0))
        return;
    const double noise = fmin(sums.xx, sums.pairs * 2 * PACE_NOISE * PACE_NOISE);
    /* Each run is in several differences, which are far from independent. */
    const double residual = (LAGS + 1) * fmax(sums.yy - sums.xy * sums.xy / sums.xx, 0) / sums.pairs;
    const double weight = residual / (deviation * deviation);
    /* The noise may be less than is assumed, and must not then add to a slope that is all there. */
    const double flattening = FLICKER_SHARE * 2 * sums.pairs * find_flicker(runs) / sums.xx;
    const double seen = sums.xy / (1 - fmin(flattening, MOST_FLATTENING));
    const double products = fmin(seen + noise * prior, fmax(seen, sums.xx * prior));
    const double slope = (products + weight * prior) / (sums.xx + weight);
    slowdown->slope = CLAMP(slope, 0, STEEPEST_SLOPE * prior);
    const double error = deviation * fmax(sqrt((weight + noise) / (sums.xx + weight)), LEAST_SLOPE_ERROR);
    /* Whatever else shakes the probes flattens the slope, so the prior must stay within reach. */
    slowdown->slope_error = fmax(error, (prior - slowdown->slope) / NORMAL_99);
}

static Slowdown *slowdown_new(size_t count)
{
    Slowdown *slowdown = g_new(Slowdown, 1);
    *slowdown = (Slowdown){count, .waiting = g_new0(double, count), .pace = g_new0(double, count)};
    return slowdown;
}

Slowdown *slowdown_from_probes(const RunTable *runs)
{
    if (!runs->probes)
        return NULL;
    Slowdown *slowdown = slowdown_new(runs->count);
    find_waiting(runs, slowdown);
    g_autofree double *on_cpu = field_of(runs, PROBE_ON_CPU);
    for (size_t row = 0; row < runs->count; row++)
        on_cpu[row] *= exp(slowdown->waiting[row]);
    if (find_pace(runs, slowdown->pace) >= FEWEST_PROBES)
        fit_slope(runs, PRIOR_SLOPE * fmin(quantile_of(on_cpu, runs->count, 0.5), 1), slowdown);
    fill_gaps(slowdown->pace, runs->count);
    return slowdown;
}

Slowdown *slowdown_from_others(const RunTable *runs, const double *pace)
{
    size_t known = 0;
    for (size_t row = 0; row < runs->count; row++)
        known += isnan(pace[row]) == 0;
    if (known < FEWEST_PROBES || 4 * known < 3 * runs->count)
        return NULL;
    Slowdown *slowdown = slowdown_new(runs->count);
    memcpy(slowdown->pace, pace, runs->count * sizeof *pace);
    fit_slope(runs, 1, slowdown);
    fill_gaps(slowdown->pace, runs->count);
    return slowdown;
}

void slowdown_free(Slowdown *slowdown)
{
    if (!slowdown)
        return;
    g_free(slowdown->waiting);
    g_free(slowdown->pace);
    g_free(slowdown);
}

/* Adjusted medians can be compared only if they have one level, so the last is kept while it is near. */
bool slowdown_usual_level(Store *store, StoreId machine, double *level_s, GError **error)
{
    g_autoptr(GArray) past = store_node_probes(store, machine, MOST_PAST_PROBES, error);
    *level_s = NAN;
    if (!past || past->len < FEWEST_PAST_PROBES)
        return past != NULL;
    g_autofree double *levels = g_new(double, past->len);
    for (guint i = 0; i < past->len; i++)
        levels[i] = probes_level(&g_array_index(past, ProbedRun, i).probes);
    const double found = calm_level(levels, past->len);
    const double last = g_array_index(past, ProbedRun, 0).probes.values[PROBE_USUAL];
    *level_s = fabs(log(found / last)) < 0.1 ? last : found;
    return true;
}
