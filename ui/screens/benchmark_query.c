#include "ui/screens/benchmark_query.h"

#include "base/error.h"
#include "render/sparkline.h"
#include "stats/variability.h"
#include "view/result_words.h"

#define BUDGET_TOLERANCE_S 0.1

enum { ORDER_BUCKETS = 1000 };

Interval honest_interval(const Summary *summary)
{
    return summary->interval;
}

/* At the benchmark's pace so far, where it is the budget that will end the campaign. */
static double affordable_runs(const Inquiry *inquiry)
{
    const Campaign *campaign = inquiry->campaign;
    const Series *benchmark = inquiry->question.benchmark;
    const double budget_s = inquiry->snapshot->budget_s;
    if (!(fabs(campaign->elapsed_s + campaign->remaining_s - budget_s) < BUDGET_TOLERANCE_S))
        return INFINITY;
    return (double)benchmark->good_runs / campaign->elapsed_s * campaign->remaining_s;
}

static void *answer_brief(const Inquiry *inquiry, GError **error)
{
    const Series *benchmark = inquiry->question.benchmark;
    g_autoptr(Result) result =
        result_load(inquiry->store, inquiry->campaign, benchmark, NULL, inquiry->progress, error);
    if (!result)
        return NULL;
    const Summary *summary = result->summary;
    const Brief brief = {
        .verdict = result->verdict,
        .phrase = result_phrase(result, affordable_runs(inquiry), false),
        .short_phrase = result_phrase(result, affordable_runs(inquiry), true),
        .sparkline = sparkline_new(summary->sample, (size_t)inquiry->question.option),
        .median_s = summary->median,
        .p95_s = summary->p95,
        .p99_s = summary->p99,
        .variability_percent = summary->variability_percent,
        .interval_s = honest_interval(summary),
    };
    return g_memdup2(&brief, sizeof brief);
}

static void free_brief(void *data)
{
    Brief *brief = data;
    g_free(brief->phrase);
    g_free(brief->short_phrase);
    g_free(brief->sparkline);
    g_free(brief);
}

const QueryType brief_query = {answer_brief, free_brief, JOB_NORMAL, .kept_frames = 1000};

/* Keeps the first, the lowest and the highest of each stretch of runs. */
static GArray *thin_order(const double *values, size_t count)
{
    GArray *points = g_array_new(FALSE, FALSE, sizeof(Point));
    const size_t stride = count / ORDER_BUCKETS + 1;
    for (size_t first = 0; first < count; first += stride) {
        size_t low = first, high = first;
        for (size_t i = first; i < MIN(count, first + stride); i++) {
            low = values[i] < values[low] || isnan(values[low]) ? i : low;
            high = values[i] > values[high] || isnan(values[high]) ? i : high;
        }
        const size_t kept[] = {first, low, high};
        for (size_t i = 0; i < G_N_ELEMENTS(kept); i++)
            if (i == 0 || kept[i] != first)
                g_array_append_vals(points, &(Point){(double)kept[i] + 1, values[kept[i]]}, 1);
    }
    return points;
}

static GArray *trace_measure(const Detail *detail, const Progress *progress)
{
    GArray *points = g_array_new(FALSE, FALSE, sizeof(Point));
    const size_t last = detail->runs->count;
    for (size_t runs = SUMMARY_MIN_RUNS; runs <= last && !progress_cancelled(progress, NULL);
         runs = trail_step(runs, last)) {
        g_autoptr(SortedSample) sample = sample_sort(detail->series->values, runs);
        const Point point = {(double)runs, detail->trail_measure == MEASURE_RMAD
                                               ? variability_rmad(sample)
                                               : variability_rciw_mj(sample)};
        g_array_append_val(points, point);
    }
    return points;
}

static void *answer_detail(const Inquiry *inquiry, GError **error)
{
    const Series *benchmark = inquiry->question.benchmark;
    const char *metric = inquiry->question.metric;
    RunTable *runs =
        store_load_runs(inquiry->store, benchmark->id, metric ? LOAD_ALL_METRICS : LOAD_TIME_ONLY, error);
    if (!runs)
        return NULL;
    const ResultOptions options = {.metric = metric && run_table_metric(runs, metric) ? metric : NULL,
                                   .all_metrics = metric != NULL};
    g_autoptr(Result) result = result_new(inquiry->campaign, benchmark, runs, &options, NULL);
    Detail *detail = g_new0(Detail, 1);
    detail->runs = runs;
    detail->series = result->metric;
    const Summary *summary = detail->summary = result->summary;
    detail->shape = summary->n > 0 ? shape_new(summary->sample) : NULL;
    detail->verdict = result->verdict;
    detail->phrase = result_phrase(result, affordable_runs(inquiry), false);
    detail->reason = result_reason(result);
    detail->advice = result_advice(result);
    detail->clues = explanation_text(&result->explanation);
    detail->has_clues = explanation_found(&result->explanation);
    result->summary = NULL;
    detail->order = thin_order(detail->series->values, runs->count);
    /* A bootstrap for each point would take seconds, so the median's interval stands in for it. */
    detail->trail_measure = summary->rule.measure == MEASURE_RMAD ? MEASURE_RMAD : MEASURE_RCIW_MJ;
    detail->trail = trace_measure(detail, inquiry->progress);
    return detail;
}

static void free_detail(void *data)
{
    Detail *detail = data;
    g_array_unref(detail->trail);
    g_array_unref(detail->order);
    g_free(detail->phrase);
    g_free(detail->reason);
    g_free(detail->advice);
    g_free(detail->clues);
    g_clear_pointer(&detail->shape, shape_free);
    summary_free(detail->summary);
    run_table_unref(detail->runs);
    g_free(detail);
}

const QueryType detail_query = {answer_detail, free_detail, JOB_URGENT, .kept_frames = 8};
