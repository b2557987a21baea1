#include "predict/instability/peers.h"

#include "base/random.h"

#include <gsl/gsl_linalg.h>
#include <string.h>

enum { NEAREST = 24 };

/* The covariance of two benchmarks of one project, term by term. These are close to the greatest marginal
 * likelihood on the development projects (doc/methods/models.md), but for a floor under the noise. */
#define SAME_PROJECT 0.02
#define SAME_FILE 0.06
#define LIKE_CODE 0.44
#define LIKE_CODE_DISTANCE 16.0
#define TWIN_CODE_AND_WORDS 0.22
#define TWIN_CODE_DISTANCE 3.5
#define SAME_FAMILY 0.27
#define SIZE_DISTANCE 2.3
#define NOISE 0.1

#define LABEL_SHARPNESS 3.0

/* A few stray runs leave the median's interval narrow, but show what may befall a similar benchmark. The
 * mean's interval sees them, so it has this share in a peer's label. */
#define MEAN_WIDTH_SHARE 0.3

/* Once there are peers, only this share of what the source says of a benchmark is believed. */
#define SOURCE_SHARE 0.5

/* Estimates are spread out below this, where most of them lie. */
#define SMALL_ESTIMATE 0.1

#define CALIBRATION_PRIOR_ROWS 5.0

Peer peer_describe(const SourceModel *source, const StabilityRow *row, Measure measure)
{
    Peer peer = {.row = row,
                 .name = name_traits_of(row->name),
                 .from_source = source_model_predict(source, row->features)};
    for (size_t i = 0; i < FEATURE_KINDS; i++)
        peer.code[i] = log1pf(fmaxf((float)row->features[i], 0));
    const double percent = row->percent[measure], of_mean = row->percent[MEASURE_RCIW_BOOT];
    const double second = measure == MEASURE_RCIW_MJ && !isnan(of_mean) ? of_mean : percent;
    for (size_t threshold = 0; threshold < THRESHOLD_COUNT; threshold++) {
        const double label =
            (1 - MEAN_WIDTH_SHARE) * thresholds_soft_label(percent, threshold, LABEL_SHARPNESS) +
            MEAN_WIDTH_SHARE * thresholds_soft_label(second, threshold, LABEL_SHARPNESS);
        peer.prior.of[threshold] = SOURCE_SHARE * peer.from_source.of[threshold] +
                                   (1 - SOURCE_SHARE) * source_model_usual(source, threshold);
        peer.surprise.of[threshold] = label - peer.prior.of[threshold];
    }
    return peer;
}

static double covariance(const Peer *a, const Peer *b)
{
    float distance = 0;
    for (size_t i = 0; i < FEATURE_KINDS; i++)
        distance += fabsf(a->code[i] - b->code[i]);
    const NameTraits *first = &a->name, *second = &b->name;
    const double family =
        first->family == second->family ? exp(-fabs(first->log_size - second->log_size) / SIZE_DISTANCE) : 0;
    return SAME_PROJECT + SAME_FILE * (first->file == second->file) + SAME_FAMILY * family +
           LIKE_CODE * exp(-distance / LIKE_CODE_DISTANCE) +
           TWIN_CODE_AND_WORDS * exp(-distance / TWIN_CODE_DISTANCE) *
               name_traits_shared_words(first, second);
}

/* The most similar come first. */
typedef struct {
    size_t count;
    const Peer *peers[NEAREST + 1];
    double covariances[NEAREST + 1];
} Nearest;

static void offer(Nearest *nearest, const Peer *peer, double similarity)
{
    size_t place = nearest->count;
    for (; place > 0 && nearest->covariances[place - 1] < similarity; place--) {
        nearest->peers[place] = nearest->peers[place - 1];
        nearest->covariances[place] = nearest->covariances[place - 1];
    }
    nearest->peers[place] = peer;
    nearest->covariances[place] = similarity;
    nearest->count = MIN(nearest->count + 1, NEAREST);
}

/* The noise on the diagonal keeps the matrix positive definite. */
static void solve_weights(const Nearest *nearest, double *weights)
{
    const size_t count = nearest->count;
    double cells[NEAREST * NEAREST] = {0};
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j <= i; j++)
            cells[i * count + j] = covariance(nearest->peers[i], nearest->peers[j]) + (i == j ? NOISE : 0);
    memcpy(weights, nearest->covariances, count * sizeof *weights);
    gsl_matrix_view matrix = gsl_matrix_view_array(cells, count, count);
    gsl_vector_view vector = gsl_vector_view_array(weights, count);
    gsl_linalg_cholesky_decomp1(&matrix.matrix);
    gsl_linalg_cholesky_svx(&matrix.matrix, &vector.vector);
}

PeerEstimate peers_estimate(const Peer *const *peers, size_t count, const Peer *subject)
{
    PeerEstimate estimate = {.estimate = subject->prior};
    Nearest nearest = {0};
    for (size_t i = 0; i < count; i++) {
        if (peers[i]->name.function == subject->name.function)
            continue;
        offer(&nearest, peers[i], covariance(peers[i], subject));
        estimate.count++;
    }
    if (nearest.count == 0)
        return estimate;

    double weights[NEAREST], variance = covariance(subject, subject) + NOISE;
    solve_weights(&nearest, weights);
    for (size_t i = 0; i < nearest.count; i++) {
        variance -= weights[i] * nearest.covariances[i];
        for (size_t threshold = 0; threshold < THRESHOLD_COUNT; threshold++)
            estimate.estimate.of[threshold] += weights[i] * nearest.peers[i]->surprise.of[threshold];
    }
    estimate.nearest = nearest.peers[0];
    estimate.doubt = sqrt(variance);
    return estimate;
}

static void calibration_inputs(const PeerEstimate *estimate, size_t threshold, double *inputs)
{
    inputs[0] = asinh(estimate->estimate.of[threshold] / SMALL_ESTIMATE);
    inputs[1] = estimate->estimate.of[threshold] / SMALL_ESTIMATE / estimate->doubt;
    inputs[2] = estimate->doubt / SMALL_ESTIMATE;
}

/* Each row is asked about twice, with all its project known and with a random share of it, since a user may
 * have measured any part. */
static void gather_opinions(const Peer *peers, const StabilityTable *table, Measure measure, uint64_t seed,
                            GArray *estimates, GArray *percents)
{
    size_t project_count;
    g_autofree size_t *projects = stability_table_projects(table, &project_count);
    g_autofree const Peer **known = g_new(const Peer *, table->count);
    Random random = random_stream(seed, 0);
    for (size_t turn = 0; turn < 2 * table->count; turn++) {
        const size_t subject = turn / 2;
        const double share = turn % 2 ? random_uniform(&random) : 1;
        size_t count = 0;
        for (size_t row = 0; row < table->count; row++)
            if (projects[row] == projects[subject] && random_uniform(&random) < share)
                known[count++] = &peers[row];
        const PeerEstimate estimate = peers_estimate(known, count, &peers[subject]);
        if (estimate.count > 0) {
            g_array_append_vals(estimates, &estimate, 1);
            g_array_append_vals(percents, &table->rows[subject].percent[measure], 1);
        }
    }
}

ThresholdModels *peer_model_fit(const SourceModel *source, const StabilityTable *table, Measure measure,
                                uint64_t seed)
{
    g_autofree Peer *peers = g_new(Peer, table->count);
    for (size_t row = 0; row < table->count; row++)
        peers[row] = peer_describe(source, &table->rows[row], measure);
    g_autoptr(GArray) estimates = g_array_new(FALSE, FALSE, sizeof(PeerEstimate));
    g_autoptr(GArray) percents = g_array_new(FALSE, FALSE, sizeof(double));
    gather_opinions(peers, table, measure, seed, estimates, percents);
    if (estimates->len == 0)
        return NULL;

    ThresholdModels *model = g_new(ThresholdModels, 1);
    g_autoptr(Matrix) inputs = matrix_new(estimates->len, PEER_MODEL_INPUTS);
    for (size_t threshold = 0; threshold < THRESHOLD_COUNT; threshold++) {
        for (size_t i = 0; i < estimates->len; i++)
            calibration_inputs(&g_array_index(estimates, PeerEstimate, i), threshold,
                               matrix_edit_row(inputs, i));
        model->of[threshold] = threshold_model_fit(inputs, &g_array_index(percents, double, 0), threshold,
                                                   CALIBRATION_PRIOR_ROWS);
    }
    return model;
}

Thresholds peer_model_predict(const ThresholdModels *model, const PeerEstimate *estimate)
{
    Thresholds by_threshold;
    for (size_t threshold = 0; threshold < THRESHOLD_COUNT; threshold++) {
        double inputs[PEER_MODEL_INPUTS];
        calibration_inputs(estimate, threshold, inputs);
        by_threshold.of[threshold] = logistic(linear_log_odds(model->of[threshold], inputs));
    }
    return thresholds_sorted(by_threshold);
}
