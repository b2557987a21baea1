#include "results/explain.h"

#include "base/csv.h"
#include "base/units.h"
#include "stats/separation.h"

#include <math.h>

enum { FEWEST_RUNS = 3 }; /* in each group */

#define LEAST_TAIL_RATIO 1.05    /* to the median */
#define LEAST_TAIL_SHARE 0.01    /* three times what a normal has beyond Tukey's inner fence */
#define LEAST_A12 0.7            /* about Vargha and Delaney's large effect */
#define LEAST_RATIO 1.1          /* of a counter between the groups */
#define PROPORTION_ALLOWANCE 1.5 /* a count must grow this many times as much as the time does */
#define MOST_OF_THE_TIME 0.6

typedef struct {
    const RunTable *runs;
    const bool *slow;
    Separation time;
} SlowAndFast;

static size_t count_above(const SortedSample *sample, double limit)
{
    return sample->count - sample_count_up_to(sample, limit);
}

/* Beyond Tukey's inner fence if more runs lie there than chance would put, else beyond the outer one. */
static double tail_limit(const Summary *time)
{
    const double spread = time->p75 - time->p25, least = time->median * LEAST_TAIL_RATIO;
    const double inner = fmax(time->p75 + 1.5 * spread, least);
    return (double)count_above(time->sample, inner) >= LEAST_TAIL_SHARE * (double)time->n
               ? inner
               : fmax(time->p75 + 3 * spread, least);
}

/* The modes above the largest are slow; where that is the last, it is itself. */
static double slow_limit(const Summary *time)
{
    const Modes *modes = &time->modes;
    if (modes->count < 2)
        return tail_limit(time);
    size_t largest = 0;
    for (size_t i = 1; i < modes->count; i++)
        largest = modes->items[i].share > modes->items[largest].share ? i : largest;
    return modes->items[MIN(largest, modes->count - 2)].span.high;
}

static bool key_has_any(const char *metric, const char *const *parts)
{
    g_autofree char *key = csv_key(metric);
    for (; *parts; parts++)
        if (strstr(key, *parts))
            return true;
    return false;
}

#define NAME_HAS(series, ...) key_has_any((series)->name, (const char *const[]){__VA_ARGS__, NULL})

/* Clocks, cycles and rates: the time again, by another name. */
static bool restates_time(const MetricColumn *series)
{
    return NAME_HAS(series, METRIC_USER_TIME, METRIC_SYSTEM_TIME, "cpu_time", "real_time", "reported_time",
                    "clock", "elapsed", "duration", "per_sec", "iterations") ||
           (NAME_HAS(series, "cycles") && !NAME_HAS(series, "stall")) ||
           g_str_has_suffix(series->unit, "/s") || g_str_has_suffix(series->unit, "/sec");
}

/* Whether a longer run would have that much more of it anyway. Memory and faults do not pile up with time. */
static bool follows_time(const SlowAndFast *groups, const Clue *clue)
{
    const double growth = groups->time.marked / groups->time.others - 1;
    if (clue->ratio < 1)
        return clue->series->better == BETTER_HIGHER && 1 / clue->ratio - 1 <= PROPORTION_ALLOWANCE * growth;
    return !g_str_equal(clue->series->unit, UNIT_BYTES) && !NAME_HAS(clue->series, "fault") &&
           clue->ratio - 1 <= PROPORTION_ALLOWANCE * growth;
}

static bool is_large(const Separation *separation)
{
    const double sizes[] = {fabs(separation->marked), fabs(separation->others)};
    const bool higher = separation->marked > separation->others;
    return (higher ? separation->a12 : 1 - separation->a12) >= LEAST_A12 &&
           fabs(separation->marked - separation->others) > (LEAST_RATIO - 1) * fmin(sizes[0], sizes[1]);
}

/* Counters that would repeat one another: the kernel's events, and the same from getrusage. */
static bool tell_the_same(const MetricColumn *first, const MetricColumn *second)
{
    return (NAME_HAS(first, "switches") && NAME_HAS(second, "context_switches")) ||
           (NAME_HAS(first, "_faults") && NAME_HAS(second, "page_faults")) ||
           (first < second && NAME_HAS(first, "minor_faults") && NAME_HAS(second, "minor_faults")) ||
           (first < second && NAME_HAS(first, "major_faults") && NAME_HAS(second, "major_faults"));
}

static bool is_echo(const GArray *clues, const Clue *clue)
{
    for (guint i = 0; i < clues->len; i++) {
        const MetricColumn *other = g_array_index(clues, Clue, i).series;
        if (other != clue->series && tell_the_same(other, clue->series) &&
            (other < clue->series || !tell_the_same(clue->series, other)))
            return true;
    }
    return false;
}

static int compare_clues(const void *first, const void *second)
{
    const Clue *a = first, *b = second;
    return a->log_p != b->log_p ? (a->log_p > b->log_p) - (a->log_p < b->log_p)
                                : (a->ratio < b->ratio) - (a->ratio > b->ratio);
}

/* Of the metrics that `groups` holds for the benchmark's table `all`. */
static void add_clues(const RunTable *all, const SlowAndFast *groups, GArray *clues, Explanation *explanation)
{
    const RunTable *runs = groups->runs;
    for (const MetricColumn *series = runs->metrics + 1; series < runs->metrics + runs->metric_count;
         series++) {
        Separation separation;
        if (restates_time(series) || run_table_holding(all, series->name) != runs ||
            !separation_find(series->values, groups->slow, runs->count, FEWEST_RUNS, &separation))
            continue;
        explanation->counters_tried++;
        const bool has_ratio = separation.others > 0 && separation.marked >= 0;
        const Clue clue = {series, separation.marked, separation.others,
                           has_ratio ? separation.marked / separation.others : NAN, separation.log_p};
        if (is_large(&separation) && !follows_time(groups, &clue))
            g_array_append_val(clues, clue);
    }
}

/* Counting may slow every counted run, so among those the same share is taken to be slow as among the timed.
 */
static void add_counted_clues(const RunTable *all, GArray *clues, Explanation *explanation)
{
    const RunTable *runs = all->counted;
    const double *times_s = runs->metrics[0].values;
    g_autoptr(SortedSample) sample = sample_sort(times_s, runs->count);
    const double limit_s = sample_quantile(sample, 1 - (double)explanation->slow_runs / (double)all->count);
    g_autofree bool *slow = g_new(bool, runs->count);
    for (size_t i = 0; i < runs->count; i++)
        slow[i] = times_s[i] > limit_s;
    SlowAndFast groups = {.runs = runs, .slow = slow};
    if (separation_find(times_s, slow, runs->count, FEWEST_RUNS, &groups.time))
        add_clues(all, &groups, clues, explanation);
}

static void find_clues(const SlowAndFast *groups, Explanation *explanation)
{
    g_autoptr(GArray) clues = g_array_new(FALSE, FALSE, sizeof(Clue));
    add_clues(groups->runs, groups, clues, explanation);
    if (groups->runs->counted)
        add_counted_clues(groups->runs, clues, explanation);
    g_array_sort(clues, compare_clues);
    for (guint i = 0; i < clues->len; i++) {
        Clue *clue = &g_array_index(clues, Clue, i);
        clue->log_p += log((double)explanation->counters_tried); /* Bonferroni's correction */
        if (clue->log_p > log(EXPLAIN_RISK))
            g_array_set_size(clues, i);
    }
    for (guint i = 0; i < clues->len && explanation->clue_count < EXPLAIN_MOST_CLUES; i++)
        if (!is_echo(clues, &g_array_index(clues, Clue, i)))
            explanation->clues[explanation->clue_count++] = g_array_index(clues, Clue, i);
}

static bool takes_extra_time(const SlowAndFast *groups, const double *part_s)
{
    Separation part;
    return separation_find(part_s, groups->slow, groups->runs->count, FEWEST_RUNS, &part) &&
           part.log_p <= log(EXPLAIN_RISK) && part.marked > 0 &&
           part.marked - part.others >= MOST_OF_THE_TIME * (groups->time.marked - groups->time.others);
}

/* Linux splits a run's CPU time in proportion to the clock ticks that fell on each side, so in a short run
 * one stray tick gives the kernel half. The kernel's share must therefore have risen, or been most all along.
 */
static bool leans_on_kernel(const SlowAndFast *groups, const double *user_s, const double *system_s)
{
    const size_t count = groups->runs->count;
    g_autofree double *shares = g_new(double, count);
    for (size_t i = 0; i < count; i++)
        shares[i] = system_s[i] / (user_s[i] + system_s[i]);
    g_autoptr(SortedSample) all = sample_sort(shares, count);
    Separation share;
    return sample_mean(all) >= MOST_OF_THE_TIME ||
           (separation_find(shares, groups->slow, count, FEWEST_RUNS, &share) && share.a12 >= LEAST_A12 &&
            share.log_p <= log(EXPLAIN_RISK));
}

static ExtraTime find_extra_time(const SlowAndFast *groups)
{
    const RunTable *runs = groups->runs;
    const MetricColumn *user = run_table_metric(runs, METRIC_USER_TIME);
    const MetricColumn *system = run_table_metric(runs, METRIC_SYSTEM_TIME);
    if (!user || !system || !g_str_equal(user->unit, UNIT_SECONDS) ||
        !g_str_equal(system->unit, UNIT_SECONDS))
        return EXTRA_TIME_UNKNOWN;
    g_autofree double *waiting_s = g_new(double, runs->count);
    for (size_t i = 0; i < runs->count; i++)
        waiting_s[i] = runs->metrics[0].values[i] - user->values[i] - system->values[i];
    if (takes_extra_time(groups, waiting_s))
        return EXTRA_TIME_WAITING;
    return takes_extra_time(groups, system->values) && leans_on_kernel(groups, user->values, system->values)
               ? EXTRA_TIME_KERNEL
               : EXTRA_TIME_UNKNOWN;
}

Explanation explain_slow_runs(const RunTable *runs, const Summary *time)
{
    const Explanation nothing = {.slow_above_s = NAN};
    if (time->n < SUMMARY_MIN_RUNS)
        return nothing;
    Explanation explanation = {.slow_above_s = slow_limit(time)};
    explanation.slow_runs = count_above(time->sample, explanation.slow_above_s);
    const double *times_s = runs->metrics[0].values;
    g_autofree bool *slow = g_new(bool, runs->count);
    for (size_t i = 0; i < runs->count; i++)
        slow[i] = times_s[i] > explanation.slow_above_s;
    SlowAndFast groups = {.runs = runs, .slow = slow};
    if (explanation.slow_runs < FEWEST_RUNS ||
        !separation_find(times_s, slow, runs->count, FEWEST_RUNS, &groups.time))
        return nothing;
    find_clues(&groups, &explanation);
    explanation.extra_time = find_extra_time(&groups);
    return explanation;
}

bool explanation_found(const Explanation *explanation)
{
    return explanation->clue_count > 0 || explanation->extra_time != EXTRA_TIME_UNKNOWN;
}

const char *extra_time_name(ExtraTime extra_time)
{
    static const char *const names[] = {[EXTRA_TIME_KERNEL] = "kernel", [EXTRA_TIME_WAITING] = "waiting"};
    return names[extra_time];
}
