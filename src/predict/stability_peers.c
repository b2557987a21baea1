#include "predict/stability_peers.h"

#include "base/random.h"

#include <gsl/gsl_linalg.h>
#include <string.h>

enum { NEAREST = 24, CALIBRATION_INPUTS = 3, WORD_BITS = 64 };

/* The covariance of two benchmarks of one project, term by term. These maximise the marginal likelihood on
 * the development projects (doc/stability.md). */
#define SAME_PROJECT 0.04
#define SAME_FILE 0.03
#define LIKE_NAME 0.06
#define LIKE_CODE 0.47
#define LIKE_CODE_AND_NAME 0.24
#define CODE_DISTANCE 13.0
#define NOISE 0.28

#define LABEL_SHARPNESS 3.0

/* Estimates are spread out below this, where most of them lie. */
#define SMALL_ESTIMATE 0.1

#define CALIBRATION_PRIOR_ROWS 5.0

static void describe_name(Peer *peer, const char *name)
{
    const char *extension = strstr(name, ".go/");
    const char *function = extension ? extension + strlen(".go/") : name;
    const size_t length = strcspn(function, "/ ");
    g_autofree char *file = g_strndup(name, (gsize)(function - name));
    g_autofree char *whole = g_strndup(name, (gsize)(function - name) + length);
    peer->file = g_str_hash(file);
    peer->function = g_str_hash(whole);

    const size_t skipped = g_str_has_prefix(function, "Benchmark") ? strlen("Benchmark") : 0;
    uint64_t window = '^';
    for (size_t i = skipped; i <= length; i++) {
        window = (window << 8 | (guchar)(i < length ? g_ascii_tolower(function[i]) : '$')) & 0xffffff;
        const size_t bit = random_below(&(Random){window}, (size_t)PEER_NAME_WORDS * WORD_BITS);
        peer->trigrams[bit / WORD_BITS] |= UINT64_C(1) << bit % WORD_BITS;
    }
    for (size_t i = 0; i < PEER_NAME_WORDS; i++)
        peer->trigram_count += __builtin_popcountll(peer->trigrams[i]);
}

Peer peer_describe(const SourceModel *source, const StabilityRow *row, Measure measure)
{
    Peer peer = {.row = row, .from_source = source_model_predict(source, row->features)};
    describe_name(&peer, row->name);
    for (size_t i = 0; i < FEATURE_KINDS; i++)
        peer.code[i] = log1pf(fmaxf((float)row->features[i], 0));
    for (size_t rung = 0; rung < LADDER_RUNGS; rung++)
        peer.surprise.of[rung] =
            ladder_soft_label(row->percent[measure], rung, LABEL_SHARPNESS) - peer.from_source.of[rung];
    return peer;
}

static double covariance(const Peer *a, const Peer *b)
{
    float distance = 0;
    for (size_t i = 0; i < FEATURE_KINDS; i++)
        distance += fabsf(a->code[i] - b->code[i]);
    int shared = 0;
    for (size_t i = 0; i < PEER_NAME_WORDS; i++)
        shared += __builtin_popcountll(a->trigrams[i] & b->trigrams[i]);
    const double code = exp(-distance / CODE_DISTANCE),
                 name = shared / sqrt(a->trigram_count * b->trigram_count);
    return SAME_PROJECT + SAME_FILE * (a->file == b->file) + LIKE_NAME * name +
           code * (LIKE_CODE + LIKE_CODE_AND_NAME * name);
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

PeerOpinion peers_consult(const Peer *const *peers, size_t count, const Peer *subject)
{
    PeerOpinion opinion = {.estimate = subject->from_source};
    Nearest nearest = {0};
    for (size_t i = 0; i < count; i++) {
        if (peers[i]->function == subject->function)
            continue;
        offer(&nearest, peers[i], covariance(peers[i], subject));
        opinion.count++;
    }
    if (nearest.count == 0)
        return opinion;

    double weights[NEAREST], variance = covariance(subject, subject) + NOISE;
    solve_weights(&nearest, weights);
    for (size_t i = 0; i < nearest.count; i++) {
        variance -= weights[i] * nearest.covariances[i];
        for (size_t rung = 0; rung < LADDER_RUNGS; rung++)
            opinion.estimate.of[rung] += weights[i] * nearest.peers[i]->surprise.of[rung];
    }
    opinion.nearest = nearest.peers[0];
    opinion.doubt = sqrt(variance);
    return opinion;
}

static void calibration_inputs(const PeerOpinion *opinion, size_t rung, double *inputs)
{
    inputs[0] = asinh(opinion->estimate.of[rung] / SMALL_ESTIMATE);
    inputs[1] = opinion->estimate.of[rung] / SMALL_ESTIMATE / opinion->doubt;
    inputs[2] = opinion->doubt / SMALL_ESTIMATE;
}

/* Each row is asked about twice, with all its project known and with a random share of it, since a user may
 * have measured any part. */
static void gather_opinions(const Peer *peers, const StabilityTable *table, Measure measure, uint64_t seed,
                            GArray *opinions, GArray *percents)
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
        const PeerOpinion opinion = peers_consult(known, count, &peers[subject]);
        if (opinion.count > 0) {
            g_array_append_vals(opinions, &opinion, 1);
            g_array_append_vals(percents, &table->rows[subject].percent[measure], 1);
        }
    }
}

PeerModel *peer_model_fit(const SourceModel *source, const StabilityTable *table, Measure measure,
                          uint64_t seed)
{
    g_autofree Peer *peers = g_new(Peer, table->count);
    for (size_t row = 0; row < table->count; row++)
        peers[row] = peer_describe(source, &table->rows[row], measure);
    g_autoptr(GArray) opinions = g_array_new(FALSE, FALSE, sizeof(PeerOpinion));
    g_autoptr(GArray) percents = g_array_new(FALSE, FALSE, sizeof(double));
    gather_opinions(peers, table, measure, seed, opinions, percents);
    if (opinions->len == 0)
        return NULL;

    PeerModel *model = g_new(PeerModel, 1);
    g_autoptr(Matrix) inputs = matrix_new(opinions->len, CALIBRATION_INPUTS);
    for (size_t rung = 0; rung < LADDER_RUNGS; rung++) {
        for (size_t i = 0; i < opinions->len; i++)
            calibration_inputs(&g_array_index(opinions, PeerOpinion, i), rung, matrix_edit_row(inputs, i));
        model->rungs[rung] =
            rung_fit(inputs, &g_array_index(percents, double, 0), rung, CALIBRATION_PRIOR_ROWS);
    }
    return model;
}

void peer_model_free(PeerModel *model)
{
    for (size_t rung = 0; model && rung < LADDER_RUNGS; rung++)
        g_free(model->rungs[rung]);
    g_free(model);
}

Ladder peer_model_predict(const PeerModel *model, const PeerOpinion *opinion)
{
    Ladder ladder;
    for (size_t rung = 0; rung < LADDER_RUNGS; rung++) {
        double inputs[CALIBRATION_INPUTS];
        calibration_inputs(opinion, rung, inputs);
        ladder.of[rung] = logistic(linear_log_odds(model->rungs[rung], inputs));
    }
    return ladder_sorted(ladder);
}

void peer_model_write(const PeerModel *model, GByteArray *bytes)
{
    for (size_t rung = 0; rung < LADDER_RUNGS; rung++)
        rung_write(model->rungs[rung], bytes);
}

PeerModel *peer_model_read(ByteReader *reader)
{
    PeerModel *model = g_new(PeerModel, 1);
    for (size_t rung = 0; rung < LADDER_RUNGS; rung++)
        model->rungs[rung] = rung_read(reader, CALIBRATION_INPUTS);
    return model;
}
