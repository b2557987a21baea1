#include "stats/nights.h"

#include "base/pool.h"

#include <gsl/gsl_cdf.h>
#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

#define LEVEL_RISK 0.014
#define FIRST_LOOK_RISK 0.005 /* a false change in this look passes into all the series that are cleared */
#define VARIABILITY_RISK 0.001
#define LEAST_STEP 0.005
#define LEAST_VARIABILITY_STEP 0.405 /* log 1.5 */
#define LEAST_VARIABILITY 0.005      /* a change between lesser ones troubles nobody */
#define NO_VARIABILITY 1e-4          /* stands for 0, which has no logarithm */

#define CLIP 4.0            /* standard deviations, when series are correlated */
#define PEER_EVIDENCE 3.0   /* standard errors of a correlation */
#define WORTH_CLEARING 0.97 /* the noise must fall to this share */
#define NEAR_MUST_GAIN 0.9  /* likewise, for the closest peers against all: they fit partly by chance */

enum {
    LEAST_PEERS = 3, /* so that one peer's own change cannot move their median */
    NEAR_PEERS = 7,
    MOST_CANDIDATES = 256, /* neighbours in the suite among which peers are sought */
    RECENT_NIGHTS = 60,
    SETTLED_NIGHTS = 3, /* a new level is the one to judge by once it has this many */
};

typedef struct {
    NightSeries *series;
    size_t count, nights;
    double **residuals; /* of each series, from its levels before clearing, in standard deviations */
    float **moves;      /* see moves_of */
    double *squares;    /* the sum of each one's squared moves */
    double *common;     /* each night's median residual */
    size_t *changed;    /* for each night, the series that change within two nights of it */
} Suite;

typedef struct {
    size_t index;
    double correlation;
} CorrelatedSeries;

/* The differences from night to night, which a change of level hardly touches: clipped, and 0 if missing. */
static float *moves_of(const double *values, size_t nights, double *scale)
{
    g_autofree double *differences = g_new(double, nights);
    double previous = NAN;
    for (size_t i = 0; i < nights; i++) {
        differences[i] = values[i] - previous;
        previous = isfinite(values[i]) ? values[i] : previous;
    }
    *scale = changepoints_scatter(differences, nights);
    float *moves = g_new(float, nights);
    for (size_t i = 0; i < nights; i++) {
        const double move = differences[i] / *scale;
        moves[i] = isfinite(move) ? (float)CLAMP(move, -CLIP, CLIP) : 0;
    }
    return moves;
}

static double product(const float *a, const float *b, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += a[i] * b[i];
    return sum;
}

static void find_alone(size_t index, void *data)
{
    const Suite *suite = data;
    NightSeries *series = &suite->series[index];
    GArray *changes = changepoints_find(series->levels, suite->nights, FIRST_LOOK_RISK, LEAST_STEP);
    double *residuals = changepoints_residuals(series->levels, suite->nights, changes), scale;
    suite->moves[index] = moves_of(residuals, suite->nights, &scale);
    suite->squares[index] = product(suite->moves[index], suite->moves[index], suite->nights);
    for (size_t i = 0; i < suite->nights; i++)
        residuals[i] /= scale;
    series->changes[CHANGE_LEVEL] = changes;
    suite->residuals[index] = residuals;
}

/* Of the series in `peers`, or of all for NULL; 0 in a night that has too few of them. */
static double *median_residuals(const Suite *suite, const CorrelatedSeries *peers, size_t count)
{
    double *medians = g_new(double, suite->nights);
    g_autofree double *column = g_new(double, count);
    for (size_t night = 0; night < suite->nights; night++) {
        size_t known = 0;
        for (size_t i = 0; i < count; i++) {
            column[known] = suite->residuals[peers ? peers[i].index : i][night];
            known += isfinite(column[known]) != 0;
        }
        medians[night] = known >= LEAST_PEERS ? changepoints_level(column, known) : 0;
    }
    return medians;
}

static int closest_first(const void *first, const void *second)
{
    const CorrelatedSeries *a = first, *b = second;
    return (a->correlation < b->correlation) - (a->correlation > b->correlation);
}

/* The others that move with a series beyond doubt, the closest first. Returns how many. */
static size_t find_peers(const Suite *suite, size_t index, CorrelatedSeries peers[MOST_CANDIDATES])
{
    const size_t candidates = MIN(suite->count, MOST_CANDIDATES), nights = suite->nights;
    const size_t first = MIN(MAX(index, candidates / 2) - candidates / 2, suite->count - candidates);
    const float *own = suite->moves[index];
    double known = 0;
    for (size_t i = 0; i < nights; i++)
        known += own[i] != 0;
    size_t count = 0;
    for (size_t other = first; other < first + candidates; other++) {
        const float *moves = suite->moves[other];
        const double correlation =
            product(own, moves, nights) / sqrt(suite->squares[index] * suite->squares[other]);
        if (other != index && atanh(fmin(correlation, 0.999)) * sqrt(known - 3) > PEER_EVIDENCE &&
            isfinite(correlation))
            peers[count++] = (CorrelatedSeries){other, correlation};
    }
    qsort(peers, count, sizeof *peers, closest_first);
    return count;
}

/* Takes `shared` out of the levels, as far as they follow it, if that leaves less than `noise`. */
static void try_clearing(NightSeries *series, size_t nights, const double *shared, double *noise)
{
    double own_scale, shared_scale, left;
    g_autofree float *own = moves_of(series->levels, nights, &own_scale);
    g_autofree float *others = moves_of(shared, nights, &shared_scale);
    double squares = 0;
    for (size_t i = 0; i < nights; i++)
        squares += own[i] != 0 ? others[i] * others[i] : 0;
    const double slope = product(own, others, nights) / squares * own_scale / shared_scale;
    g_autofree double *cleared = g_new(double, nights);
    for (size_t i = 0; i < nights; i++)
        cleared[i] = series->levels[i] - slope * shared[i];
    g_free(moves_of(cleared, nights, &left));
    if (left < fmin(*noise, WORTH_CLEARING * own_scale)) {
        *noise = left;
        g_free(series->cleared);
        series->cleared = g_steal_pointer(&cleared);
    }
}

static bool changes_near(const GArray *changes, size_t night)
{
    for (guint i = 0; i < changes->len; i++) {
        const size_t at = g_array_index(changes, ChangePoint, i).at;
        if (at + 2 >= night && at <= night + 2)
            return true;
    }
    return false;
}

static void clear_of_peers(const Suite *suite, size_t index)
{
    CorrelatedSeries peers[MOST_CANDIDATES];
    const size_t count = find_peers(suite, index, peers);
    if (count < LEAST_PEERS)
        return;
    double noise = INFINITY;
    if (count > NEAR_PEERS)
        try_clearing(&suite->series[index], suite->nights, suite->common, &noise);
    noise *= NEAR_MUST_GAIN;
    g_autofree double *near = median_residuals(suite, peers, MIN(count, NEAR_PEERS));
    try_clearing(&suite->series[index], suite->nights, near, &noise);
}

static void find_levels(const Suite *suite, NightSeries *series)
{
    g_autoptr(GArray) alone = series->changes[CHANGE_LEVEL];
    GArray *changes =
        series->cleared
            ? changepoints_find(series->cleared, suite->nights, LEVEL_RISK - FIRST_LOOK_RISK, LEAST_STEP)
            : changepoints_find(series->levels, suite->nights, LEVEL_RISK, LEAST_STEP);
    /* Where many change, the errors of their new levels would pass for a change of the rest. */
    for (guint i = changes->len; i-- > 0;) {
        const size_t at = g_array_index(changes, ChangePoint, i).at;
        if (series->cleared && 3 * suite->changed[at] > suite->count && !changes_near(alone, at))
            g_array_remove_index(changes, i);
    }
    series->changes[CHANGE_LEVEL] = changes;
}

static GArray *find_variability_changes(const double *sizes, size_t nights)
{
    g_autofree double *logs = g_new(double, nights);
    for (size_t i = 0; i < nights; i++)
        logs[i] = sizes ? log(fabs(sizes[i]) + NO_VARIABILITY) : NAN;
    GArray *changes = changepoints_find(logs, nights, VARIABILITY_RISK, LEAST_VARIABILITY_STEP);
    for (guint i = changes->len; i-- > 0;) {
        const ChangePoint *change = &g_array_index(changes, ChangePoint, i);
        if (fmax(change->before, change->after) < log(LEAST_VARIABILITY))
            g_array_remove_index(changes, i);
    }
    return changes;
}

static void find_rest(size_t index, void *data)
{
    const Suite *suite = data;
    NightSeries *series = &suite->series[index];
    clear_of_peers(suite, index);
    find_levels(suite, series);
    g_autofree double *residuals =
        changepoints_residuals(series->levels, suite->nights, series->changes[CHANGE_LEVEL]);
    GArray *spread = find_variability_changes(series->spreads, suite->nights);
    series->changes[CHANGE_SPREAD] = spread;
    /* Runs that spread more also scatter their medians more, which is no second finding. */
    series->changes[CHANGE_SCATTER] = find_variability_changes(spread->len ? NULL : residuals, suite->nights);
}

void nights_find_changes(NightSeries *series, size_t count, size_t nights)
{
    g_autofree double **residuals = g_new(double *, count);
    g_autofree float **moves = g_new(float *, count);
    g_autofree double *squares = g_new(double, count);
    g_autofree size_t *changed = g_new0(size_t, nights);
    Suite suite = {series, count, nights, residuals, moves, squares, .changed = changed};
    pool_for_each(count, 0, find_alone, &suite);
    for (size_t night = 0; night < nights; night++)
        for (size_t i = 0; i < count; i++)
            changed[night] += changes_near(series[i].changes[CHANGE_LEVEL], night);
    suite.common = median_residuals(&suite, NULL, count);
    pool_for_each(count, 0, find_rest, &suite);
    g_free(suite.common);
    for (size_t i = 0; i < count; i++) {
        g_free(residuals[i]);
        g_free(moves[i]);
    }
}

void night_series_clear(NightSeries *series)
{
    g_free(series->levels);
    g_free(series->spreads);
    g_free(series->cleared);
    for (ChangeKind kind = 0; kind < CHANGE_KIND_COUNT; kind++)
        g_clear_pointer(&series->changes[kind], g_array_unref);
}

static size_t count_known(const double *values, size_t from, size_t to)
{
    size_t known = 0;
    for (size_t i = from; i < to; i++)
        known += isfinite(values[i]) != 0;
    return known;
}

LastNight nights_judge_last(const double *levels, size_t nights, const GArray *changes, double risk)
{
    size_t first = nights - 1, end = nights - 1, earlier = 0;
    while (first > 0 && earlier < RECENT_NIGHTS)
        earlier += isfinite(levels[--first]) != 0;
    if (earlier < NIGHTS_TO_JUDGE_BY)
        return (LastNight){earlier, NAN, NAN};
    g_autofree double *residuals = changepoints_residuals(levels, nights - 1, changes);
    size_t start = first, freedom = earlier - 1;
    for (guint i = 0; i < changes->len; i++) {
        const size_t at = g_array_index(changes, ChangePoint, i).at;
        if (at <= first || count_known(levels, first, at) == 0)
            continue;
        freedom--;
        if (count_known(levels, at, nights - 1) >= SETTLED_NIGHTS)
            start = at;
        else
            end = at;
    }
    const double scatter =
        changepoints_scatter(residuals + first, nights - 1 - first) * sqrt((double)earlier / (double)freedom);
    const double error_of_median = M_PI_2 / (double)count_known(levels, start, end);
    const double shift = levels[nights - 1] - changepoints_level(levels + start, end - start);
    const double reach = gsl_cdf_tdist_Qinv(risk, (double)freedom) * scatter * sqrt(1 + error_of_median);
    /* Real noise has long tails: what has come and gone more than once is no news. */
    g_autoptr(SortedSample) sorted = sample_sort(residuals + first, nights - 1 - first);
    return (LastNight){earlier, shift,
                       fmax(reach, shift > 0 ? sorted->values[earlier - 2] : -sorted->values[1])};
}
