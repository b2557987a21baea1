/* Replays the published runs. From the fifth run on, a benchmark stops once the forecast is sure enough of
 * its verdict after 30. The forecast's constants, and the two cut-offs of each method, come from the other
 * projects' benchmarks alone. */
#include "stats/runs_forecast.h"
#include "learn/folds.h"
#include "stats/variability.h"
#include "tests/bench/target.h"
#include "tests/stability_published.h"

#include <gsl/gsl_multimin.h>
#include <math.h>

enum {
    FIRST = 5,
    LAST = 30,
    LOOKS = LAST - FIRST,
    FITTED_LOOKS = 12,
    FOLDS = 10,
    PARAMETERS = 4,
    CUT_OFFS = 100
};
#define THRESHOLD 3.0

typedef struct {
    size_t fold;
    double percent; /* after 30 runs */
    RunsSoFar looks[LOOKS];
    double evidence[LOOKS]; /* for being stable, by the method on trial */
} Replay;

typedef struct {
    Replay *replays;
    size_t count;
    size_t held_out; /* the fold; FOLDS for none */
} Trial;

static RunsForecast forecast_at(const gsl_vector *point)
{
    const double *x = point->data;
    return (RunsForecast){x[0], exp(x[1]), x[2], x[3]};
}

/* The log loss at three thresholds, over every other early look. */
static double loss_at(const gsl_vector *point, void *data)
{
    static const double thresholds[] = {2, 3, 5};
    const Trial *trial = data;
    const RunsForecast forecast = forecast_at(point);
    double loss = 0;
    for (const Replay *replay = trial->replays; replay < trial->replays + trial->count; replay++)
        for (size_t look = 0; look < FITTED_LOOKS && replay->fold != trial->held_out; look += 2)
            for (size_t i = 0; i < G_N_ELEMENTS(thresholds); i++) {
                const double odds =
                    runs_forecast_log_odds(&forecast, &replay->looks[look], LAST, thresholds[i]);
                const double against = replay->percent < thresholds[i] ? -odds : odds;
                loss += fmax(against, 0) + log1p(exp(-fabs(against)));
            }
    return loss;
}

/* By Nelder and Mead's method, from the plain square-root law. */
static RunsForecast fit_forecast(Trial *trial)
{
    double start[PARAMETERS] = {0, -1, 0, 0}, steps[PARAMETERS] = {1, 1, 0.3, 0.3};
    const gsl_vector_view from = gsl_vector_view_array(start, PARAMETERS),
                          by = gsl_vector_view_array(steps, PARAMETERS);
    gsl_multimin_function function = {loss_at, PARAMETERS, trial};
    gsl_multimin_fminimizer *search =
        gsl_multimin_fminimizer_alloc(gsl_multimin_fminimizer_nmsimplex2, PARAMETERS);
    gsl_multimin_fminimizer_set(search, &function, &from.vector, &by.vector);
    while (gsl_multimin_fminimizer_size(search) > 0.02 &&
           gsl_multimin_fminimizer_iterate(search) == GSL_SUCCESS)
        continue;
    const RunsForecast forecast = forecast_at(search->x);
    gsl_multimin_fminimizer_free(search);
    return forecast;
}

/* With no forecast, by the square-root law alone. */
static void weigh_evidence(const Trial *trial, const RunsForecast *forecast)
{
    for (Replay *replay = trial->replays; replay < trial->replays + trial->count; replay++)
        for (size_t look = 0; look < LOOKS; look++) {
            const RunsSoFar *so_far = &replay->looks[look];
            replay->evidence[look] = forecast
                                         ? runs_forecast_log_odds(forecast, so_far, LAST, THRESHOLD)
                                         : 4 * log(THRESHOLD / (so_far->percent * sqrt(so_far->runs / LAST)));
        }
}

typedef struct {
    double stable, unstable; /* the evidence for and against that ends a benchmark */
} CutOffs;

typedef struct {
    double benchmarks, right, unstable, unstable_right, runs;
} Tally;

static void replay_fold(const Trial *trial, bool held_out, CutOffs cut_offs, Tally *tally)
{
    for (const Replay *replay = trial->replays; replay < trial->replays + trial->count; replay++) {
        if ((replay->fold == trial->held_out) != held_out)
            continue;
        size_t look = 0;
        while (look < LOOKS && replay->evidence[look] < cut_offs.stable &&
               replay->evidence[look] > -cut_offs.unstable)
            look++;
        const bool unstable = replay->percent >= THRESHOLD;
        const bool right = look == LOOKS || (replay->evidence[look] < 0) == unstable;
        tally->benchmarks++;
        tally->right += right;
        tally->unstable += unstable;
        tally->unstable_right += unstable && right;
        tally->runs += (double)(FIRST + look);
    }
}

/* The cheapest that leave a fifth of the allowed errors unused, as a margin for new projects. */
static CutOffs choose_cut_offs(const Trial *trial)
{
    CutOffs best = {INFINITY, INFINITY};
    double fewest_runs = INFINITY;
    for (size_t i = 1; i <= CUT_OFFS; i++)
        for (size_t j = 1; j <= CUT_OFFS; j += 2) {
            const CutOffs cut_offs = {0.08 * (double)i, 0.08 * (double)j};
            Tally tally = {0};
            replay_fold(trial, false, cut_offs, &tally);
            if (tally.right >= 0.992 * tally.benchmarks && tally.unstable_right >= 0.96 * tally.unstable &&
                tally.runs < fewest_runs) {
                best = cut_offs;
                fewest_runs = tally.runs;
            }
        }
    return best;
}

static Tally replay_held_out(Trial trial, bool learned)
{
    Tally tally = {0};
    for (trial.held_out = 0; trial.held_out < FOLDS; trial.held_out++) {
        const RunsForecast forecast = learned ? fit_forecast(&trial) : (RunsForecast){0};
        weigh_evidence(&trial, learned ? &forecast : NULL);
        replay_fold(&trial, true, choose_cut_offs(&trial), &tally);
    }
    return tally;
}

static Replay *prepare_replays(const StabilityTable *table)
{
    size_t project_count;
    Random random = random_stream(1, 0);
    g_autofree size_t *projects = stability_table_projects(table, &project_count);
    g_autofree size_t *folds = folds_by_group(projects, table->count, FOLDS, &random);
    Replay *replays = g_new0(Replay, table->count);
    for (size_t row = 0; row < table->count; row++) {
        replays[row].fold = folds[row];
        replays[row].percent = table->rows[row].percent[MEASURE_RCIW_MJ];
        for (size_t look = 0; look < LOOKS; look++) {
            g_autoptr(SortedSample) sample = sample_sort(table->rows[row].times_s, FIRST + look);
            replays[row].looks[look] = runs_so_far(sample, variability_rciw_mj(sample));
        }
    }
    return replays;
}

static bool check_constants(Trial trial)
{
    trial.held_out = FOLDS;
    const RunsForecast all = fit_forecast(&trial), *own = &runs_forecast_published;
    printf("fitted to all projects: %.3g, %.3g, %.3g, %.3g\n", all.early_bias, all.doubt, all.loose_power,
           all.tail_power);
    const double gaps[] = {own->early_bias - all.early_bias, own->doubt - all.doubt,
                           own->loose_power - all.loose_power, own->tail_power - all.tail_power};
    double largest = 0;
    for (size_t i = 0; i < PARAMETERS; i++)
        largest = fmax(largest, fabs(gaps[i]));
    return target_at_most("largest gap from those to the constants that ship", largest, 0.05);
}

int main(void)
{
    g_autoptr(StabilityData) data = published_stability_data();
    if (!data)
        return 0;
    const StabilityTable *table = stability_data_table(data, 0);
    g_autofree Replay *replays = prepare_replays(table);
    const Trial trial = {replays, table->count, 0};
    const Tally root = replay_held_out(trial, false), own = replay_held_out(trial, true);
    printf("square-root law: %.2f%% of verdicts, %.2f%% of the unstable, %.2f%% of the runs\n",
           100 * root.right / root.benchmarks, 100 * root.unstable_right / root.unstable,
           100 * root.runs / (LAST * root.benchmarks));
    bool met = target_at_least("verdicts reached, %", 100 * own.right / own.benchmarks, 99);
    met &= target_at_least("unstable verdicts reached, %", 100 * own.unstable_right / own.unstable, 95);
    met &= target_at_most("runs taken, %", 100 * own.runs / (LAST * own.benchmarks), 25);
    return !(check_constants(trial) && met);
}
