#include "results/noise.h"

#include "results/verdict.h"
#include "stats/dependence.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

/* What the probes miss, at 99%. Waiting also empties the caches, and may be only inferred: these are parts of
 * the share of the time that was spent waiting. */
#define WAITING_DOUBT 0.15
#define INFERRED_WAITING_DOUBT 0.35
#define CACHE_DOUBT 0.2  /* between two parts of a campaign */
#define SLOPE_DOUBT 0.15 /* a part of what the slope takes away */
#define BLIND_DOUBT 0.4  /* of the pace, in a stretch without any probe */
#define LEAST_DOUBT 0.025
#define FEW_RUNS 20.0 /* with these, its square is twice as large: they have seen little of the machine */

/* A machine has slow spells that the probes do not feel, as of its memory. A benchmark that is open to those
 * still varies once it is adjusted, so the doubt is a multiple of that deviation. No more of it counts than
 * the probes' own deviation and a little: the rest is taken for the benchmark's. */
#define UNSEEN_DOUBT 1.7
#define UNSEEN_ON_STEADY_MACHINE 0.02
#define UNSEEN_DOUBT_WITHIN 0.9 /* between two parts of a campaign; a part of the pace's deviation */

#define FASTEST_SHARE 0.15

/* Where the times themselves show no drift, silence does less harm than a wrong accusation. */
#define EVIDENCE_WITHOUT_DRIFT 1.4

enum { FEWEST_FOR_CAUSE = 10, BLOCKS = 8 };

const char *drift_cause_name(DriftCause cause)
{
    static const char *const names[CAUSE_COUNT] = {NULL, "unknown", "machine", "benchmark", "warm_up"};
    return names[cause];
}

/* The runs that have a time, in order, as logarithms. */
typedef struct {
    size_t count;
    double *raw, *adjusted, *pace;
    double *running; /* the time without the waiting */
    double *probed;  /* 1, or 0 where the pace is only that of other runs */
    double *waiting; /* as a share of the time, and no logarithm */
    double slope, slope_error, waiting_doubt;
    double unseen; /* the deviation of the pace, as far as it hints at moods that are not seen */
} Logs;

typedef struct {
    size_t first, end;
} RunRange;

static double quantile_in(const double *values, RunRange span, double probability)
{
    g_autofree double *copy = g_new(double, span.end - span.first);
    memcpy(copy, values + span.first, (span.end - span.first) * sizeof *values);
    const size_t count = span.end - span.first;
    if (probability == 0.5)
        return gsl_stats_median(copy, 1, count);
    return gsl_stats_select(copy, 1, count, (size_t)(probability * (double)count));
}

static double median_in(const double *values, RunRange span)
{
    return quantile_in(values, span, 0.5);
}

static double change_between(const double *values, RunRange early, RunRange late)
{
    return median_in(values, late) - median_in(values, early);
}

static double change_of_fastest(const double *values, RunRange early, RunRange late)
{
    return quantile_in(values, late, FASTEST_SHARE) - quantile_in(values, early, FASTEST_SHARE);
}

/* Of the means of `blocks` equal parts. The outermost 2% on either side count only as far as the rest go. */
static double variance_of(const double *values, size_t count, size_t blocks)
{
    g_autoptr(SortedSample) sample = sample_sort(values, count);
    const double low = sample_quantile(sample, 0.02), high = sample_quantile(sample, 0.98);
    g_autofree double *means = g_new0(double, blocks);
    for (size_t block = 0; block < blocks; block++) {
        const RunRange span = {count * block / blocks, count * (block + 1) / blocks};
        for (size_t i = span.first; i < span.end; i++)
            means[block] += CLAMP(values[i], low, high) / (double)(span.end - span.first);
    }
    return gsl_stats_variance(means, 1, blocks);
}

static Logs logs_of(const RunTable *runs, const Slowdown *slowdown)
{
    const size_t room = runs->count;
    double *all = g_new(double, 6 * room);
    Logs logs = {0,
                 all,
                 all + room,
                 all + 2 * room,
                 all + 3 * room,
                 all + 4 * room,
                 all + 5 * room,
                 slowdown->slope,
                 slowdown->slope_error,
                 .waiting_doubt = slowdown->waiting_is_inferred ? INFERRED_WAITING_DOUBT : WAITING_DOUBT};
    for (size_t row = 0; row < runs->count; row++) {
        const double raw = log(runs->metrics[0].values[row]);
        if (!isfinite(raw))
            continue;
        logs.raw[logs.count] = raw;
        logs.adjusted[logs.count] = raw - slowdown_of_run(slowdown, row);
        logs.waiting[logs.count] = -expm1(-slowdown->waiting[row]);
        logs.running[logs.count] = raw - slowdown->waiting[row];
        logs.probed[logs.count] = !runs->probes || runs->probes[row].values[PROBE_AFTER] > 0;
        logs.pace[logs.count++] = slowdown->pace[row];
    }
    /* Other benchmarks feel nearly all that this one does. */
    logs.unseen = (runs->probes ? 1 : 0.4) * sqrt(variance_of(logs.pace, logs.count, logs.count));
    return logs;
}

static double explained_share(const Logs *logs, size_t blocks)
{
    const double raw = variance_of(logs->raw, logs->count, blocks);
    return raw > 0 ? fmax(0, 1 - variance_of(logs->adjusted, logs->count, blocks) / raw) : 0;
}

/* How wrong the adjustment may be, at 99%, between runs whose waiting and pace differ by that much. */
static double adjustment_doubt(const Logs *logs, double waiting, double pace)
{
    const double slope = hypot(NORMAL_99 * logs->slope_error, SLOPE_DOUBT * logs->slope);
    return hypot(logs->waiting_doubt * waiting, slope * pace);
}

static double unseen_doubt(const Logs *logs, double deviation)
{
    return UNSEEN_DOUBT * fmin(deviation, UNSEEN_ON_STEADY_MACHINE + logs->unseen);
}

/* Between one run and the next, so that no change of level enters. */
static double run_deviation(const Logs *logs)
{
    g_autofree double *steps = g_new(double, logs->count - 1);
    for (size_t i = 1; i < logs->count; i++)
        steps[i - 1] = fabs(logs->adjusted[i] - logs->adjusted[i - 1]);
    return 1.048 * gsl_stats_median(steps, 1, logs->count - 1); /* of a normal */
}

/* How far the pace of these runs may lie from what their few probes say, at 99%. */
static double doubt_of_gaps(const Logs *logs, RunRange span)
{
    const size_t count = span.end - span.first;
    const double share = gsl_stats_mean(logs->probed + span.first, 1, count), probes = share * (double)count;
    return logs->slope * (1 - share) *
           hypot(NORMAL_99 * logs->unseen / sqrt(1 + probes / 2), BLIND_DOUBT / (1 + probes / 2));
}

/* The change of the adjusted time, over the most that chance and a wrong adjustment can account for. The
 * machine only adds time, and seldom to every run, so the fastest runs must have changed too, even before
 * their pace is taken out. */
static double own_evidence(const Logs *logs, RunRange early, RunRange late, double least)
{
    const double sizes = 1 / (double)(early.end - early.first) + 1 / (double)(late.end - late.first);
    const double deviation = run_deviation(logs), chance = 4 * deviation * sqrt(sizes);
    const double seen = adjustment_doubt(logs, change_between(logs->waiting, early, late),
                                         change_between(logs->pace, early, late));
    const double unseen =
        hypot(UNSEEN_DOUBT_WITHIN * logs->slope * logs->unseen, unseen_doubt(logs, deviation));
    /* Neighbours that come and go also leave the caches in another state each time. */
    const double caches =
        CACHE_DOUBT * sqrt(gsl_stats_tss_m(logs->waiting, 1, logs->count, 0) / (double)logs->count);
    const double gaps = hypot(doubt_of_gaps(logs, early), doubt_of_gaps(logs, late));
    const double change = change_between(logs->adjusted, early, late);
    const double of_fastest = fmin(copysign(1, change) * change_of_fastest(logs->adjusted, early, late),
                                   copysign(1, change) * change_of_fastest(logs->running, early, late));
    return fmin(fabs(change), 1.5 * of_fastest) /
           fmax(least, hypot(hypot(chance, seen), hypot(unseen, hypot(caches, gaps))));
}

/* A fall from the first few runs, most of which is over before half way, where a straight line has made 45%.
 */
static bool find_warm_up(const Logs *logs, size_t split, double least, Noise *noise)
{
    const size_t count = logs->count;
    const RunRange first = {0, MIN(split, MAX(4, count / 12))}, late = {count / 2, count};
    const double change = change_between(logs->adjusted, first, late);
    const double by_half_way = change_between(logs->adjusted, first, (RunRange){count / 3, count / 2});
    if (change >= 0 || by_half_way > 0.75 * change ||
        own_evidence(logs, first, late, least) < 1.2) /* a few slow runs are more often chance */
        return false;
    const double settled = median_in(logs->adjusted, late) - 0.15 * change;
    size_t runs = 1;
    while (runs < count / 2 && median_in(logs->adjusted, (RunRange){runs, runs + 3}) > settled)
        runs++;
    noise->cause = CAUSE_WARM_UP;
    noise->warm_up_runs = runs;
    noise->own_change_percent = 100 * expm1(change);
    return true;
}

/* Looks for a warm-up, a trend or a step that is left once the machine is taken out, and names it as the
 * cause if the evidence, which is returned, is 1 or more. */
static double find_own_change(const Logs *logs, double threshold_percent, Noise *noise)
{
    const size_t count = logs->count;
    g_autoptr(SortedSample) sample = sample_sort(logs->adjusted, count);
    if (sample->values[0] == sample->values[count - 1])
        return 0;
    const Dependence order = dependence_test(logs->adjusted, sample);
    const size_t split = CLAMP(order.step_after, 2, count - 2);
    const double share = fmax(order.trend_share, order.step_share), least = log1p(threshold_percent / 100);
    if (share * (double)count < 8)
        return 0;
    if (find_warm_up(logs, split, least, noise))
        return 1;
    if (share < 0.25 || share < 0.55 * order.lag_one) /* spells that come and go */
        return 0;
    const bool trend = order.trend_share > order.step_share;
    const RunRange early = {0, trend ? count / 4 : split}, late = {trend ? count - count / 4 : split, count};
    const double evidence = own_evidence(logs, early, late, least);
    if (evidence >= (noise->cause == CAUSE_NONE ? EVIDENCE_WITHOUT_DRIFT : 1)) {
        noise->cause = CAUSE_BENCHMARK;
        noise->own_change_percent = 100 * expm1(change_between(logs->adjusted, early, late));
    }
    return evidence;
}

/* Probes can uncover a change that the noise had hidden. Other benchmarks could only lend it their own. */
static void find_cause(const Logs *logs, double threshold_percent, Noise *noise)
{
    if (logs->count < FEWEST_FOR_CAUSE || (noise->cause == CAUSE_NONE && !noise->from_probes))
        return;
    const bool suspect = find_own_change(logs, threshold_percent, noise) >= 0.75;
    const double share = noise->cause == CAUSE_UNKNOWN ? explained_share(logs, BLOCKS) : 0;
    if (share >= (suspect ? 0.75 : 0.4)) {
        noise->cause = CAUSE_MACHINE;
        noise->drift_percent = 100 * share;
    }
}

/* Real waiting comes and goes, so the times vary less without it. */
static bool may_take_sleep_for_waiting(const Logs *logs, const Noise *noise)
{
    return noise->slowdown->waiting_is_inferred && noise->machine_percent < LITTLE_MACHINE_PERCENT &&
           100 * gsl_stats_mean(logs->waiting, 1, logs->count) >= NOTABLE_WAIT_PERCENT;
}

static void adjust(const RunTable *runs, const Summary *summary, const Logs *logs, Noise *noise)
{
    g_autofree double *times = g_new(double, runs->count);
    for (size_t row = 0; row < runs->count; row++)
        times[row] = runs->metrics[0].values[row] / exp(slowdown_of_run(noise->slowdown, row));
    SummaryOptions options = {.rule = summary->rule, .processes = runs->processes};
    if (options.rule.measure == MEASURE_RCIW_BOOT) /* too costly to do twice */
        options.rule.measure = MEASURE_RCIW_MJ;
    g_autoptr(Summary) adjusted = summary_new(times, runs->count, &options);
    noise->stable_if_steady = verdict_of_summary(adjusted) == VERDICT_STABLE;
    if (summary_hides_interval(summary) || may_take_sleep_for_waiting(logs, noise))
        return;
    const RunRange all = {0, logs->count};
    const double median = noise->median = adjusted->median;
    const double unseen = unseen_doubt(logs, adjusted->measures_percent[MEASURE_RMAD] / 100);
    const double seen = adjustment_doubt(logs, median_in(logs->waiting, all), median_in(logs->pace, all));
    const double least = LEAST_DOUBT * sqrt(1 + FEW_RUNS / (double)logs->count);
    const double doubt = median * hypot(least, hypot(seen, unseen));
    noise->interval = (Interval){fmax(0, median - hypot(median - adjusted->interval.low, doubt)),
                                 median + hypot(adjusted->interval.high - median, doubt)};
}

static void describe_neighbours(const RunTable *runs, Noise *noise)
{
    double waited = 0, stolen = 0, stolen_count = 0;
    for (size_t row = 0; row < runs->count; row++) {
        waited -= expm1(-noise->slowdown->waiting[row]);
        if (isnan(runs->probes[row].values[PROBE_STOLEN]))
            continue;
        stolen += runs->probes[row].values[PROBE_STOLEN];
        stolen_count++;
    }
    noise->waited_percent = 100 * waited / (double)runs->count;
    noise->stolen_percent = stolen_count > 0 ? 100 * stolen / stolen_count : NAN;
    if (!runs->busy || noise->waited_percent < NOTABLE_WAIT_PERCENT)
        return;
    GHashTableIter each;
    g_hash_table_iter_init(&each, runs->busy);
    guint most = 0;
    for (void *name, *times; g_hash_table_iter_next(&each, &name, &times);) {
        if (GPOINTER_TO_UINT(times) > most) {
            most = GPOINTER_TO_UINT(times);
            noise->busy = name;
        }
    }
}

Noise noise_find(const RunTable *runs, const Summary *summary, Slowdown *slowdown)
{
    const bool moves = summary->drift.kind != DRIFT_NONE;
    Noise noise = {moves ? CAUSE_UNKNOWN : CAUSE_NONE,
                   .own_change_percent = NAN,
                   .machine_percent = NAN,
                   .drift_percent = NAN,
                   .median = NAN,
                   .interval = {NAN, NAN},
                   .waited_percent = NAN,
                   .stolen_percent = NAN};
    if (!slowdown || summary->n < SUMMARY_MIN_RUNS || !(summary->min > 0)) {
        slowdown_free(slowdown);
        return noise;
    }
    noise.slowdown = slowdown;
    noise.from_probes = runs->probes != NULL;
    const Logs logs = logs_of(runs, slowdown);
    noise.machine_percent = 100 * explained_share(&logs, logs.count);
    adjust(runs, summary, &logs, &noise);
    if (noise.from_probes)
        describe_neighbours(runs, &noise);
    find_cause(&logs, summary->rule.threshold_percent, &noise);
    noise.stable_if_steady &= noise.cause != CAUSE_BENCHMARK;
    g_free(logs.raw);
    return noise;
}

void noise_clear(Noise *noise)
{
    g_clear_pointer(&noise->slowdown, slowdown_free);
}

void noise_tally_add(NoiseTally *tally, const Noise *noise, bool unsteady)
{
    tally->judged++;
    tally->unsteady += unsteady;
    tally->causes[noise->cause] += unsteady;
    tally->stable_if_steady += unsteady && noise->stable_if_steady && noise_adjustment_matters(noise);
    tally->mostly_machine += unsteady && noise_blames_machine(noise);
    if (!noise->from_probes)
        return;
    const double probed = (double)++tally->probed;
    tally->waited_percent += (noise->waited_percent - tally->waited_percent) / probed;
    tally->stolen_percent += (fmax(noise->stolen_percent, 0) - tally->stolen_percent) / probed;
    if (noise->busy && noise->waited_percent > tally->most_waited_percent) {
        tally->most_waited_percent = noise->waited_percent;
        g_strlcpy(tally->busy, noise->busy, sizeof tally->busy);
    }
}

bool noise_blames_machine(const Noise *noise)
{
    return noise->cause == CAUSE_MACHINE || (noise->cause <= CAUSE_UNKNOWN && noise->machine_percent >= 50);
}

double noise_share_percent(const Noise *noise)
{
    return noise->cause == CAUSE_MACHINE ? noise->drift_percent : noise->machine_percent;
}

/* A neighbour that never rests adds no variation, but much time. */
bool noise_adjustment_matters(const Noise *noise)
{
    return !isnan(noise->median) && (noise_share_percent(noise) >= LITTLE_MACHINE_PERCENT ||
                                     noise->waited_percent >= LITTLE_MACHINE_PERCENT);
}

bool noise_blames_neighbour(const Noise *noise)
{
    return noise->busy && noise_blames_machine(noise);
}

bool noise_clears_machine(const Noise *noise)
{
    return noise->from_probes && noise->cause != CAUSE_MACHINE &&
           noise->machine_percent < LITTLE_MACHINE_PERCENT;
}
