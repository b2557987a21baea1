#include "results/timeline.h"

#include "base/error.h"
#include "results/slowdown.h"
#include "stats/sample.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

enum { MOST_WITNESSES = 24, FEWEST_OTHERS = 2, SHORTEST_DISTURBANCE = 4 };

/* A disturbed round is slower than this part of the speed that a quarter of the rounds reach. */
#define DISTURBED_SPEED 0.85

/* What one benchmark saw in one round: the logarithm of a slowdown. */
typedef struct {
    gint64 round;
    StoreId benchmark;
    double slowdown;
} Sighting;

struct Timeline {
    char *system;
    bool has_probes;
    GArray *sightings; /* by round */
};

static int by_most_runs(const void *one, const void *other)
{
    const Series *a = *(Series *const *)one, *b = *(Series *const *)other;
    return (a->good_runs < b->good_runs) - (a->good_runs > b->good_runs);
}

static int by_round(const void *one, const void *other)
{
    const Sighting *a = one, *b = other;
    return (a->round > b->round) - (a->round < b->round);
}

static void add_sightings(Timeline *timeline, StoreId benchmark, const RunTable *runs)
{
    g_autoptr(Slowdown) slowdown = slowdown_from_probes(runs);
    g_autoptr(SortedSample) times = sample_sort(runs->metrics[0].values, slowdown ? 0 : runs->count);
    const double median = sample_quantile(times, 0.5);
    timeline->has_probes |= slowdown != NULL;
    for (size_t first = 0, end = 0; first < runs->count; first = end) {
        double sum = 0;
        for (; end < runs->count && runs->rounds[end] == runs->rounds[first]; end++)
            sum += slowdown ? slowdown_of_machine(slowdown, end) : log(runs->metrics[0].values[end] / median);
        const Sighting sighting = {runs->rounds[first], benchmark, sum / (double)(end - first)};
        if (sighting.round != RUN_NO_ROUND && isfinite(sum))
            g_array_append_val(timeline->sightings, sighting);
    }
}

Timeline *timeline_load(Store *store, const GPtrArray *series, const char *system, const Progress *progress,
                        GError **error)
{
    g_autoptr(GPtrArray) witnesses = g_ptr_array_new();
    for (guint i = 0; i < series->len; i++)
        if (g_str_equal(((const Series *)series->pdata[i])->system, system))
            g_ptr_array_add(witnesses, series->pdata[i]);
    g_ptr_array_sort(witnesses, by_most_runs);
    g_autoptr(Timeline) timeline = g_new(Timeline, 1);
    *timeline = (Timeline){g_strdup(system), .sightings = g_array_new(FALSE, FALSE, sizeof(Sighting))};
    for (guint i = 0; i < MIN(witnesses->len, MOST_WITNESSES); i++) {
        const StoreId id = ((const Series *)witnesses->pdata[i])->id;
        g_autoptr(RunTable) runs = run_table_new(LOAD_PREVIEW);
        if (progress_cancelled(progress, error) || !store_read_runs(store, id, runs, progress, error))
            return NULL;
        add_sightings(timeline, id, runs);
    }
    g_array_sort(timeline->sightings, by_round);
    return g_steal_pointer(&timeline);
}

void timeline_free(Timeline *timeline)
{
    g_free(timeline->system);
    g_array_unref(timeline->sightings);
    g_free(timeline);
}

GPtrArray *timelines_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)timeline_free);
}

const char *timeline_system(const Timeline *timeline)
{
    return timeline->system;
}

bool timeline_has_probes(const Timeline *timeline)
{
    return timeline->has_probes;
}

bool timeline_is_needed(const RunTable *runs, const GPtrArray *series)
{
    return !runs->probes && series->len > FEWEST_OTHERS && runs->count > 0 && runs->rounds[0] != RUN_NO_ROUND;
}

/* The median over a round's sightings, but for one benchmark's; NaN with fewer than `fewest`. */
static double slowdown_in_round(const Timeline *timeline, gint64 round, StoreId except, size_t fewest)
{
    const Sighting *all = (const Sighting *)timeline->sightings->data;
    size_t first = 0, count = 0;
    for (size_t end = timeline->sightings->len; first < end;) {
        const size_t middle = (first + end) / 2;
        if (all[middle].round < round)
            first = middle + 1;
        else
            end = middle;
    }
    double seen[MOST_WITNESSES];
    for (size_t i = first; i < timeline->sightings->len && all[i].round == round && count < MOST_WITNESSES;
         i++)
        if (all[i].benchmark != except)
            seen[count++] = all[i].slowdown;
    return count >= fewest ? gsl_stats_median(seen, 1, count) : NAN;
}

double *timeline_pace_of_others(const Timeline *timeline, StoreId benchmark, const RunTable *runs)
{
    double *pace = g_new(double, runs->count);
    for (size_t row = 0; row < runs->count; row++)
        pace[row] = slowdown_in_round(timeline, runs->rounds[row], benchmark, FEWEST_OTHERS);
    return pace;
}

GArray *timeline_speeds(const Timeline *timeline)
{
    GArray *speeds = g_array_new(FALSE, FALSE, sizeof(RoundSpeed));
    const Sighting *all = (const Sighting *)timeline->sightings->data;
    for (guint i = 0; i < timeline->sightings->len; i++) {
        if (i > 0 && all[i].round == all[i - 1].round)
            continue;
        const double slowdown =
            slowdown_in_round(timeline, all[i].round, 0, timeline->has_probes ? 1 : FEWEST_OTHERS + 1);
        if (!isnan(slowdown))
            g_array_append_vals(speeds, &(RoundSpeed){all[i].round, 100 * exp(-slowdown)}, 1);
    }
    return speeds;
}

/* The stretch whose shortfalls add up to the most (Kadane's scan). */
bool timeline_find_disturbance(const GArray *speeds, Disturbance *found)
{
    const RoundSpeed *all = (const RoundSpeed *)speeds->data;
    g_autofree double *percents = g_new(double, speeds->len);
    for (guint i = 0; i < speeds->len; i++)
        percents[i] = all[i].percent;
    g_autoptr(SortedSample) sample = sample_sort(percents, speeds->len);
    const double limit = DISTURBED_SPEED * sample_quantile(sample, 0.75);
    double sum = 0, most = 0;
    size_t first = 0, length = 0;
    for (size_t i = 0, start = 0; i < speeds->len; i++) {
        sum += limit - percents[i];
        if (sum > most) {
            most = sum;
            first = start;
            length = i + 1 - start;
        } else if (sum <= 0) {
            sum = 0;
            start = i + 1;
        }
    }
    if (length < MAX(SHORTEST_DISTURBANCE, speeds->len / 20) || 3 * length > 2 * (size_t)speeds->len)
        return false;
    const double inside = gsl_stats_mean(percents + first, 1, length);
    const double outside =
        (sample_mean(sample) * speeds->len - inside * (double)length) / (double)(speeds->len - length);
    *found = (Disturbance){{all[first].round, all[first + length - 1].round}, 100 * inside / outside};
    return inside < DISTURBED_SPEED * outside;
}
