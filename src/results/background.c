#include "results/background.h"

#include "base/memory.h"
#include "results/noise.h"
#include "results/slowdown.h"
#include "results/steady.h"
#include "store/past.h"

#include <gsl/gsl_statistics_double.h>
#include <stdlib.h>

enum { MOST_CAMPAIGNS = 16 };

/* So many equal times in a row show that runs were copied, as by an export and an import. Fewer can be the
 * chance of a coarse timer, and count only where there are later runs to keep out. */
enum { COPIED_RUNS = 8 };

/* The sound times of some runs, in order. */
typedef struct {
    double *times_s;
    size_t *rows;
    size_t count;
    size_t seen; /* how many of them the prediction is from */
} SoundRuns;

static SoundRuns sound_runs(const RunTable *runs)
{
    SoundRuns sound = {g_new(double, runs->count), g_new(size_t, runs->count), 0, 0};
    sound.count = runs_sound_times(runs, runs->count, sound.times_s, sound.rows);
    return sound;
}

static void sound_runs_clear(SoundRuns *sound)
{
    g_free(sound->times_s);
    g_free(sound->rows);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SoundRuns, sound_runs_clear)

static bool contains(const SoundRuns *runs, const double *times_s, size_t count)
{
    const double rounding = 1e-6;
    for (size_t start = 0; start + count <= runs->count; start++) {
        size_t equal = 0;
        while (equal < count &&
               fabs(runs->times_s[start + equal] - times_s[equal]) <= rounding * times_s[equal])
            equal++;
        if (equal == count)
            return true;
    }
    return false;
}

/* Where two stretches of one series overlap, one of them starts within the other. */
static bool share_runs(const SoundRuns *own, const SoundRuns *other)
{
    const size_t count = MIN(COPIED_RUNS, MIN(own->count, other->count));
    return (count == COPIED_RUNS || own->seen < own->count) &&
           (contains(own, other->times_s, count) || contains(other, own->times_s, count));
}

/* An earlier campaign may have been resumed since: its runs count up to `until_us`, unless that is 0. */
static bool add_to_past(Store *store, StoreId id, const Series *series, const SoundRuns *own, gint64 until_us,
                        Past *past, GError **error)
{
    g_autoptr(RunTable) all = store_load_runs(store, id, LOAD_PREVIEW, error);
    if (!all)
        return false;
    g_autoptr(RunTable) runs = series->auto_warmup ? steady_runs(all) : run_table_ref(all);
    g_auto(SoundRuns) earlier = sound_runs(runs);
    if (share_runs(own, &earlier))
        return true;
    size_t count = 0;
    while (count < earlier.count && (!until_us || runs->started_us[earlier.rows[count]] < until_us))
        count++;
    past_add(past, earlier.times_s, count);
    return true;
}

static bool load_past(Store *store, const Series *series, const RunTable *runs, const SoundRuns *own,
                      Past *past, GError **error)
{
    g_autoptr(GArray) ids = store_past_series(store, series, MOST_CAMPAIGNS, error);
    if (!ids)
        return false;
    for (guint i = 0; i < ids->len && past->count < PAST_ENOUGH_RUNS; i++)
        if (!add_to_past(store, g_array_index(ids, StoreId, i), series, own, runs->started_us[own->rows[0]],
                         past, error))
            return false;
    return true;
}

static int compare_starts(const void *a, const void *b)
{
    const gint64 first = *(const gint64 *)a, second = *(const gint64 *)b;
    return (first > second) - (first < second);
}

/* Each benchmark's runs are together. */
static void find_tails(const double *times_s, const StoreId *benchmarks, Moods *moods)
{
    const size_t count = moods->usual_count;
    double excess[MOODS_MOST_USUAL];
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && benchmarks[end] == benchmarks[first])
            end++;
        g_autoptr(SortedSample) own = sample_sort(times_s + first, end - first);
        for (size_t i = first; i < end; i++)
            excess[i] = log(times_s[i] / sample_quantile(own, 0.5));
    }
    g_autoptr(SortedSample) sorted = sample_sort(excess, count);
    moods->tail = sample_quantile(sorted, 0.95);
    moods->stall = sample_quantile(sorted, 0.995);
}

/* Where waiting is only inferred, it may be the benchmark's own sleep. Real waiting comes and goes, so the
 * times do not vary much more without it. One run cannot show that. */
static bool may_sleep_instead(const ProbedRun *runs, size_t count)
{
    g_autofree double *raw = g_new(double, count), *running = g_new(double, count);
    double inferred_share = 0;
    for (size_t i = 0; i < count; i++) {
        const double waiting = slowdown_waiting(&runs[i].probes);
        raw[i] = log(runs[i].time_s);
        running[i] = raw[i] - waiting;
        if (isnan(runs[i].probes.values[PROBE_WAITED]))
            inferred_share -= expm1(-waiting) / (double)count;
    }
    return 100 * inferred_share >= NOTABLE_WAIT_PERCENT &&
           (count < 2 || gsl_stats_variance(running, 1, count) > 2 * gsl_stats_variance(raw, 1, count));
}

/* Each benchmark's runs are together. */
static void drop_sleepers(GArray *probed)
{
    for (guint end = probed->len, first = end; end > 0; end = first) {
        const ProbedRun *runs = &g_array_index(probed, ProbedRun, 0);
        while (first > 0 && runs[first - 1].benchmark == runs[end - 1].benchmark)
            first--;
        if (may_sleep_instead(runs + first, end - first))
            g_array_remove_range(probed, first, end - first);
    }
}

/* Neither the series' own runs count, nor a copy of them, which has their starts. */
static void take_usual_moods(const GArray *probed, const Series *series, const RunTable *runs, Moods *moods)
{
    g_autofree gint64 *starts = memory_copy(runs->started_us, runs->count * sizeof *starts);
    qsort(starts, runs->count, sizeof *starts, compare_starts);
    double times_s[MOODS_MOST_USUAL];
    StoreId benchmarks[MOODS_MOST_USUAL];
    for (guint i = 0; i < probed->len && moods->usual_count < MOODS_MOST_USUAL; i++) {
        const ProbedRun *run = &g_array_index(probed, ProbedRun, i);
        const Mood mood = {slowdown_waiting(&run->probes), log(probes_level(&run->probes))};
        if (run->benchmark == series->id || !isfinite(mood.waiting + mood.pace + log(run->time_s)) ||
            bsearch(&run->started_us, starts, runs->count, sizeof *starts, compare_starts))
            continue;
        benchmarks[moods->usual_count] = run->benchmark;
        times_s[moods->usual_count] = run->time_s;
        moods->usual[moods->usual_count++] = mood;
    }
    if (moods->usual_count == 0)
        return;
    find_tails(times_s, benchmarks, moods);
    moods->usual_time_s = gsl_stats_median(times_s, 1, moods->usual_count);
}

static bool load_moods(Store *store, const Series *series, const RunTable *runs, const SoundRuns *own,
                       Moods *moods, GError **error)
{
    if (!runs->probes)
        return true;
    double computing[ENOUGH_OWN_RUNS];
    ProbedRun seen[ENOUGH_OWN_RUNS];
    const StoreId machine = runs->machines[own->rows[0]];
    for (size_t i = 0; i < own->seen; i++) {
        const Probes *probes = &runs->probes[own->rows[i]];
        moods->of_runs[i] = (Mood){slowdown_waiting(probes),
                                   runs->machines[own->rows[i]] == machine ? log(probes_level(probes)) : NAN};
        computing[i] = probes->values[PROBE_ON_CPU] * exp(moods->of_runs[i].waiting);
        seen[i] = (ProbedRun){.time_s = own->times_s[i], .probes = *probes};
    }
    if (may_sleep_instead(seen, own->seen))
        return true;
    g_autoptr(SortedSample) shares = sample_sort(computing, own->seen);
    moods->computing = fmax(0, fmin(sample_quantile(shares, 0.5), 1));
    const gint64 first_us = runs->started_us[own->rows[0]],
                 last_us = runs->started_us[own->rows[own->seen - 1]];
    moods->interval_s = ((double)last_us - (double)first_us) / G_USEC_PER_SEC / (double)MAX(1, own->seen - 1);
    g_autoptr(GArray) probed = store_node_probes(store, machine, MOODS_MOST_USUAL, error);
    if (!probed)
        return false;
    drop_sleepers(probed);
    take_usual_moods(probed, series, runs, moods);
    return true;
}

Background *background_load(Store *store, const Model *model, const Series *series, const RunTable *runs,
                            size_t count, GError **error)
{
    g_autoptr(Background) background = g_new0(Background, 1);
    background->system_known = catalogue_has(model->catalogue, NULL, series->system);
    g_auto(SoundRuns) own = sound_runs(runs);
    own.seen = count == ALL_RUNS ? own.count : MIN(count, own.count);
    if (!forecast_uses_background(model) || own.seen == 0 || own.seen >= ENOUGH_OWN_RUNS)
        return g_steal_pointer(&background);
    if (!load_moods(store, series, runs, &own, &background->moods, error) ||
        !load_past(store, series, runs, &own, &background->past, error))
        return NULL;
    return g_steal_pointer(&background);
}
