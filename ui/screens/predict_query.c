#include "ui/screens/predict_query.h"

#include "stats/ks.h"
#include "ui/screens/benchmark_query.h"

/* What a question's names are. */
enum { NAME_SYSTEM, NAME_TARGET, NAME_WITHOUT };

/* The option is the method's place in `methods`. */
static void *answer_model(const Inquiry *inquiry, GError **error)
{
    const Question *question = &inquiry->question;
    const ModelRequest request = {.system = question->names[NAME_SYSTEM],
                                  .to = question->names[NAME_TARGET],
                                  .method = question->option ? methods[question->option] : NULL,
                                  .without = question->names[NAME_WITHOUT]};
    return inquiry->sources->choose_model(inquiry->store, &request, inquiry->progress, error);
}

static const QueryType model_query = {answer_model, (GDestroyNotify)model_unref, JOB_NORMAL,
                                      .kept_frames = 10000};

static void *answer_systems(const Inquiry *inquiry, GError **error)
{
    return dataset_systems(inquiry->store, error);
}

char *const *forecast_ask_systems(Queries *queries, Snapshot *snapshot)
{
    static const QueryType type = {answer_systems, (GDestroyNotify)g_strfreev, JOB_NORMAL,
                                   .kept_frames = 100};
    const Question question = {.version =
                                   snapshot->ended + snapshot->campaigns->len + snapshot->benchmarks->len};
    return queries_ask(queries, snapshot, &type, question).value;
}

/* Sets `*found` to the benchmark of that name on `system`, in the newest campaign with runs of it; else to 0.
 */
static bool find_twin(const Inquiry *inquiry, const char *system, StoreId *found, GError **error)
{
    *found = 0;
    for (guint i = inquiry->snapshot->campaigns->len; i-- > 0 && !*found;) {
        const Campaign *campaign = inquiry->snapshot->campaigns->pdata[i];
        g_autoptr(GPtrArray) benchmarks = store_series(inquiry->store, campaign->id, error);
        if (!benchmarks)
            return false;
        for (guint j = 0; j < benchmarks->len; j++) {
            const Series *other = benchmarks->pdata[j];
            if (other->good_runs > 0 && g_str_equal(other->system, system) &&
                g_str_equal(other->name, inquiry->question.benchmark->name))
                *found = other->id;
        }
    }
    return true;
}

static void *answer_twin(const Inquiry *inquiry, GError **error)
{
    StoreId twin;
    return find_twin(inquiry, inquiry->question.names[NAME_TARGET], &twin, error)
               ? g_memdup2(&twin, sizeof twin)
               : NULL;
}

static const QueryType twin_query = {answer_twin, g_free, JOB_URGENT, .kept_frames = 50};

static void trace_gaps(Forecast *forecast, const SortedSample *seen, const RunTable *runs, size_t first,
                       const Progress *progress)
{
    for (size_t count = first; count <= runs->count && !progress_cancelled(progress, NULL);
         count = trail_step(count, runs->count)) {
        g_autoptr(SortedSample) sample = sample_sort(runs->metrics->values, count);
        if (sample->count == 0)
            continue;
        const Gap gap = distribution_gap(&forecast->prediction->distribution, sample, SCALE_SECONDS);
        g_array_append_vals(forecast->trail, &(Point){(double)count, gap.ks}, 1);
        g_array_append_vals(forecast->baseline_trail,
                            &(Point){(double)count, ks_between_samples(seen, sample)}, 1);
    }
}

/* `truth` is `runs` itself, or the runs on the system that was predicted for. */
static void test_forecast(Forecast *forecast, const RunTable *runs, const RunTable *truth, bool traced,
                          const Progress *progress)
{
    const Prediction *prediction = forecast->prediction;
    const size_t seen_of_truth = truth == runs ? prediction->from_runs : 0;
    g_autoptr(SortedSample) measured = sample_sort(truth->metrics->values, truth->count);
    forecast->tested = measured->count > seen_of_truth;
    if (!forecast->tested)
        return;
    g_autoptr(SortedSample) seen = sample_sort(runs->metrics->values, prediction->from_runs);
    forecast->gap = distribution_gap(&prediction->distribution, measured, SCALE_SECONDS);
    forecast->ks_shape = distribution_gap(&prediction->distribution, measured, SCALE_RELATIVE).ks;
    forecast->ks_baseline = ks_between_samples(seen, measured);
    if (traced)
        trace_gaps(forecast, seen, truth, seen_of_truth + 1, progress);
}

/* Leaves `*runs` NULL if the benchmark has not been measured there. */
static bool load_twin(const Inquiry *inquiry, const char *system, RunTable **runs, GError **error)
{
    StoreId twin;
    if (!find_twin(inquiry, system, &twin, error))
        return false;
    *runs = twin ? store_load_runs(inquiry->store, twin, LOAD_TIME_ONLY, error) : NULL;
    return !twin || *runs;
}

static void describe_twin(Forecast *forecast, const RunTable *twin, StabilityRule rule)
{
    g_autoptr(Summary) summary =
        summary_new(twin->metrics->values, twin->count, &(SummaryOptions){.rule = rule});
    if (summary->n == 0)
        return;
    forecast->there_shape = shape_new(summary->sample);
    forecast->there = g_steal_pointer(&summary);
}

/* The question's basis is the model, and its option how many runs to predict from. */
static Forecast *make_forecast(const Inquiry *inquiry, bool traced, GError **error)
{
    const Series *benchmark = inquiry->question.benchmark;
    const char *target = inquiry->question.names[NAME_TARGET];
    g_autoptr(RunTable) runs = store_load_runs(inquiry->store, benchmark->id, LOAD_ALL_METRICS, error);
    g_autoptr(RunTable) twin = NULL;
    if (!runs || (target && !load_twin(inquiry, target, &twin, error)))
        return NULL;
    Prediction *prediction = prediction_new((Model *)inquiry->question.basis, benchmark, runs,
                                            (size_t)inquiry->question.option, error);
    if (!prediction)
        return NULL;
    Forecast *forecast = g_new0(Forecast, 1);
    forecast->prediction = prediction;
    forecast->quantiles = sample_sort(prediction->distribution.quantiles_s, QUANTILE_COUNT);
    forecast->shape = shape_new(forecast->quantiles);
    forecast->trail = g_array_new(FALSE, FALSE, sizeof(Point));
    forecast->baseline_trail = g_array_new(FALSE, FALSE, sizeof(Point));
    if (twin)
        describe_twin(forecast, twin, inquiry->campaign->rule);
    if (twin || !target)
        test_forecast(forecast, runs, twin ? twin : runs, traced, inquiry->progress);
    return forecast;
}

static void *answer_plain(const Inquiry *inquiry, GError **error)
{
    return make_forecast(inquiry, false, error);
}

static void *answer_traced(const Inquiry *inquiry, GError **error)
{
    return make_forecast(inquiry, true, error);
}

static void free_forecast(void *data)
{
    Forecast *forecast = data;
    g_array_unref(forecast->trail);
    g_array_unref(forecast->baseline_trail);
    g_clear_pointer(&forecast->there_shape, shape_free);
    g_clear_pointer(&forecast->there, summary_free);
    shape_free(forecast->shape);
    g_free(forecast->quantiles);
    prediction_free(forecast->prediction);
    g_free(forecast);
}

static const QueryType plain_query = {answer_plain, free_forecast, JOB_URGENT, .kept_frames = 50,
                                      .release_basis = (GDestroyNotify)model_unref};
static const QueryType traced_query = {answer_traced, free_forecast, JOB_URGENT, .kept_frames = 50,
                                       .release_basis = (GDestroyNotify)model_unref};

/* A benchmark that was measured on the target too is held out of training, so that the match means something.
 */
static Answer ask_model(Queries *queries, Snapshot *snapshot, const Series *benchmark, ForecastChoice choice)
{
    Question question = {.option = (gint64)choice.method,
                         .names = {g_intern_string(benchmark->system), choice.target},
                         .version = snapshot->calibration.version + (choice.target ? snapshot->ended : 0)};
    if (choice.target) {
        const Answer twin = queries_ask(
            queries, snapshot, &twin_query,
            (Question){benchmark, .names[NAME_TARGET] = choice.target, .version = snapshot->ended});
        if (!twin.value)
            return twin;
        question.names[NAME_WITHOUT] = *(const StoreId *)twin.value ? g_intern_string(benchmark->name) : NULL;
    }
    return queries_ask(queries, snapshot, &model_query, question);
}

Answer forecast_ask(Queries *queries, Snapshot *snapshot, const Series *benchmark, ForecastChoice choice,
                    bool *training)
{
    const Answer model = ask_model(queries, snapshot, benchmark, choice);
    *training = !model.value;
    if (!model.value)
        return model;
    return queries_ask(queries, snapshot, choice.traced ? &traced_query : &plain_query,
                       (Question){benchmark, .option = (gint64)choice.runs,
                                  .names[NAME_TARGET] = choice.target, .basis = model.value});
}
