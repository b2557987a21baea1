#include "predict/instability/learner.h"

#include "base/error.h"
#include "base/memory.h"
#include "predict/instability/early.h"
#include "predict/instability/peers.h"

/* A study may ask for any threshold. Variabilities are scaled so that it falls on the nearest threshold,
 * whose model is then trained for exactly that threshold. */
typedef struct {
    StabilityTable table;
    size_t threshold;
} Scaled;

static Scaled scale_training(const StabilityTrial *trial)
{
    Scaled scaled = {*trial->training, thresholds_nearest(trial->rule.threshold_percent)};
    scaled.table.rows = memory_copy(scaled.table.rows, scaled.table.count * sizeof(StabilityRow));
    for (size_t row = 0; row < scaled.table.count; row++)
        for (Measure measure = 0; measure < MEASURE_COUNT; measure++)
            scaled.table.rows[row].percent[measure] *=
                threshold_percents[scaled.threshold] / trial->rule.threshold_percent;
    return scaled;
}

static void predict_from_source(const StabilityTrial *trial, double *chances)
{
    const Scaled training = scale_training(trial);
    SourceModel *source = source_model_fit(&training.table, trial->rule.measure);
    for (size_t row = 0; row < trial->test->count; row++)
        chances[row] = source_model_predict(source, trial->test->rows[row].features).of[training.threshold];
    source_model_free(source);
    g_free(training.table.rows);
}

static void predict_from_project(const StabilityTrial *trial, double *chances)
{
    const Measure measure = trial->rule.measure;
    const Scaled training = scale_training(trial);
    const size_t count = training.table.count;
    SourceModel *source = source_model_fit(&training.table, measure);
    ThresholdModels *model = peer_model_fit(source, &training.table, measure, trial->seed);
    g_autofree Peer *peers = g_new(Peer, count);
    for (size_t row = 0; row < count; row++)
        peers[row] = peer_describe(source, &training.table.rows[row], measure);

    g_autofree const Peer **known = g_new(const Peer *, count);
    for (size_t row = 0; row < trial->test->count; row++) {
        const Peer subject = peer_describe(source, &trial->test->rows[row], measure);
        size_t known_count = 0;
        for (size_t i = 0; model && i < count; i++)
            if (g_str_equal(peers[i].row->project, subject.row->project))
                known[known_count++] = &peers[i];
        const PeerEstimate estimate = peers_estimate(known, known_count, &subject);
        chances[row] = (estimate.count ? peer_model_predict(model, &estimate) : subject.from_source)
                           .of[training.threshold];
    }
    threshold_models_free(model);
    source_model_free(source);
    g_free(training.table.rows);
}

static void predict_from_runs(const StabilityTrial *trial, double *chances)
{
    const Scaled training = scale_training(trial);
    g_autoptr(Forest) model = early_model_fit(&training.table, trial->rule.measure, trial->seed);
    for (size_t row = 0; row < trial->test->count; row++)
        chances[row] = early_model_predict(model, trial->test->rows[row].times_s).of[training.threshold];
    g_free(training.table.rows);
}

static const StabilityLearner source = {
    .name = "source", .title = N_("varscope: source"), .needs_source = true, .predict = predict_from_source};
static const StabilityLearner project = {.name = "project",
                                         .title = N_("varscope: source + project"),
                                         .needs_source = true,
                                         .predict = predict_from_project};
static const StabilityLearner first_runs = {.name = "first_runs",
                                            .title = N_("varscope: first five runs"),
                                            .first_runs = EARLY_RUNS,
                                            .predict = predict_from_runs};

const StabilityLearner *const stability_learners[] = {&source, &project, &first_runs, NULL};
