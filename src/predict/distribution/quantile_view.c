#include "predict/distribution/quantile_view.h"

#include "stats/sample.h"

#include <gsl/gsl_sort_float.h>
#include <string.h>

/* More runs than this look the same to the network, which learns from no more. */
enum { MOST_RUNS_SEEN = 64 };

static const double greatest_log_time = 30, least_rate = 1e-3;
static const float least_spread = 1e-6F, greatest_input = 5;

LogRuns *log_runs_new(const RunTable *runs, const char *const *keys)
{
    g_autoptr(SortedSample) sorted = sample_sort(runs_times(runs), runs->count);
    const size_t zeros = sample_count_up_to(sorted, 0);
    const double least_s = zeros < sorted->count ? sorted->values[zeros] / (zeros ? 2 : 1) : 0;

    LogRuns *logs = g_new(LogRuns, 1);
    logs->count = runs->count;
    logs->counter_count = counter_keys_count(keys);
    logs->median_s = fmax(sample_quantile(sorted, 0.5), least_s);
    logs->times = g_new0(float, runs->count);
    logs->counters = g_new(float, runs->count * logs->counter_count);
    for (size_t run = 0; run < runs->count && logs->median_s > 0; run++) {
        const double time = log(fmax(runs_times(runs)[run], least_s) / logs->median_s);
        logs->times[run] = (float)CLAMP(time, -greatest_log_time, greatest_log_time);
    }
    for (size_t i = 0; i < logs->counter_count; i++) {
        const double *totals = runs_counter(runs, keys[i]);
        for (size_t run = 0; run < runs->count; run++) {
            const double rate = totals ? fabs(totals[run]) / logs->median_s : NAN;
            logs->counters[run * logs->counter_count + i] =
                isfinite(rate) ? (float)log(rate + least_rate) : NAN;
        }
    }
    return logs;
}

void log_runs_free(LogRuns *runs)
{
    g_free(runs->times);
    g_free(runs->counters);
    g_free(runs);
}

void log_runs_profile(const LogRuns *runs, const size_t *rows, size_t count, double *profile)
{
    double mean_time = 0;
    for (size_t i = 0; i < count; i++)
        mean_time += runs->times[rows ? rows[i] : i];
    mean_time /= (double)count;
    profile[PROFILE_DURATION] = runs->median_s > 0 ? log(runs->median_s) + mean_time : NAN;

    for (size_t counter = 0; counter < runs->counter_count; counter++) {
        double known = 0, sum = 0, squares = 0;
        for (size_t i = 0; i < count; i++) {
            const double value = runs->counters[(rows ? rows[i] : i) * runs->counter_count + counter];
            if (isnan(value))
                continue;
            known++;
            sum += value;
            squares += value * value;
        }
        double *pair = profile + profile_width(counter);
        const double mean = known > 0 ? sum / known : NAN;
        pair[0] = mean - mean_time;
        pair[1] = known > 1 ? logf((float)(fabs(squares / known - mean * mean) + 1e-9)) / 2 : NAN;
    }
}

double profile_variation(const double *profile, size_t counter_count)
{
    double sum = 0, known = 0;
    for (size_t counter = 0; counter < counter_count; counter++) {
        const double variation = profile[profile_width(counter) + 1];
        sum += isnan(variation) ? 0 : variation;
        known += !isnan(variation);
    }
    return known > 0 ? sum / known : 0;
}

void view_sort(const float *values, size_t count, float *sorted)
{
    if (count > MOST_RUNS_SEEN) {
        gsl_sort_float(memcpy(sorted, values, count * sizeof *values), 1, count);
        return;
    }
    /* Training sorts a few values a million times, and counting has no branch to mispredict. */
    for (size_t i = 0; i < count; i++) {
        size_t place = 0;
        for (size_t j = 0; j < i; j++)
            place += values[j] <= values[i];
        for (size_t j = i + 1; j < count; j++)
            place += values[j] < values[i];
        sorted[place] = values[i];
    }
}

static TimesView summarise(const float *sorted, size_t count, float usual_spread)
{
    TimesView view = {
        .median = (sorted[count / 2] + sorted[(count - 1) / 2]) / 2,
        .usual_spread = usual_spread,
        .constant = sorted[0] == sorted[count - 1],
    };
    double distances = 0, roots = 0, times = 0;
    for (size_t i = 0; i < count; i++) {
        const float offset = sorted[i] - view.median;
        distances += fabsf(offset);
        roots += sqrtf(fabsf(offset));
        times += expf(offset);
    }
    const double n = (double)count;
    view.log_mean = view.median + (float)log(times / n);
    view.spread = view.constant ? usual_spread : MAX((float)(distances / n), least_spread);
    /* The factor makes the two spreads about equal for a normal sample. */
    view.core_spread =
        view.constant ? usual_spread : MAX((float)(1.3 * roots * roots / (n * n)), least_spread);
    for (size_t i = 0; i < VIEW_ANCHORS; i++)
        view.anchors[i] = sorted[(2 * i + 1) * count / VIEW_ANCHORS / 2];
    return view;
}

/* Here and below, the constants only centre an input and bring it to a size of about 1. */
static void describe_shape(const TimesView *view, float *inputs)
{
    for (size_t i = 0; i < VIEW_ANCHORS; i++) {
        const float offset = (view->anchors[i] - view->median) / view->core_spread;
        *inputs++ = copysignf(logf(1 + fabsf(offset)), offset);
    }
    for (size_t i = 1; i < VIEW_ANCHORS; i++)
        *inputs++ = (logf((view->anchors[i] - view->anchors[i - 1]) / view->core_spread + 0.01F) + 1.5F) / 2;
}

/* Steps that are small for the spread, or a trend, show that runs depend on their neighbours. */
static void describe_order(const TimesView *view, const float *times, size_t count, float *inputs)
{
    const size_t seen = MIN(count, MOST_RUNS_SEEN);
    const float n = (float)seen, first = (times[0] - view->median) / view->core_spread;
    float steps = 0, roots = 0, trend = 0, last = first;
    for (size_t i = 0; i < seen; i++) {
        const float offset = (times[seen == count ? i : i * count / seen] - view->median) / view->core_spread;
        steps += fabsf(offset - last);
        roots += sqrtf(fabsf(offset - last));
        trend += offset * ((float)i - (n - 1) / 2);
        last = offset;
    }
    inputs[0] = 2 * logf(steps / (n - 1) / 1.3F + 0.01F);
    inputs[1] = 4 * (roots / (n - 1) - 1);
    inputs[2] = 4 * trend / (n * n);
    inputs[3] = fabsf(inputs[2]);
    inputs[4] = 0.3F * first;
    inputs[5] = 0.3F * last;
}

TimesView view_times(const float *times, size_t count, float usual_spread, float *inputs)
{
    g_autofree float *sorted = g_new(float, count);
    view_sort(times, count, sorted);
    const TimesView view = summarise(sorted, count, usual_spread);
    const float runs = view.constant ? 1 : (float)MIN(count, MOST_RUNS_SEEN);

    memset(inputs, 0, INPUT_PROFILE * sizeof *inputs);
    describe_shape(&view, inputs + INPUT_SHAPE);
    inputs[INPUT_SPREAD] = 0.8F * logf(view.core_spread / usual_spread);
    inputs[INPUT_SPREAD + 1] = logf(runs / 10);
    inputs[INPUT_SPREAD + 2] = 2 / runs;
    inputs[INPUT_SPREAD + 3] = (view.log_mean - view.median) / view.core_spread;
    if (runs > 2)
        describe_order(&view, times, count, inputs + INPUT_ORDER);
    for (size_t i = 0; i < INPUT_PROFILE; i++)
        inputs[i] = CLAMP(inputs[i], -greatest_input, greatest_input);
    return view;
}

void view_profile(const double *profile, size_t width, float *inputs)
{
    /* However many counters there are, together they weigh no more than the times. */
    const double weight = 0.5 * sqrt(fmin(1, INPUT_PROFILE / (double)width)), limit = 3;
    for (size_t i = 0; i < width; i++)
        inputs[INPUT_PROFILE + i] =
            isnan(profile[i]) ? 0 : (float)(weight * CLAMP(profile[i], -limit, limit));
}
