/* How wrong a learned-quantiles prediction is likely to be. A small network learns it from the members'
 * errors on the benchmarks that each of them never saw. */
#pragma once

#include "learn/network.h"
#include "predict/distribution/method.h"
#include "predict/distribution/quantile_view.h"

/* A prediction, with what bears on its error. */
typedef struct {
    Distribution distribution;
    size_t runs;
    float view_inputs[INPUT_PROFILE];
    float usual_spread;
    double counter_variation; /* see profile_variation */
    double runs_median_s;
    Range runs_median_range; /* which would hold the true median 90% of the time, were the runs independent */
} RawPrediction;

/* Sets what the runs say of the median by themselves. */
void raw_prediction_set_median(RawPrediction *raw, const SortedSample *times);

enum { ERROR_INPUTS = 18, ERROR_MOST_RUNS = 256 };

/* One prediction of a held-out benchmark, from at most ERROR_MOST_RUNS runs. */
typedef struct {
    size_t runs;
    Draw draw;
    float inputs[ERROR_INPUTS];
    float misses[PERCENTILE_COUNT]; /* how far each true percentile lay from the predicted one */
    float ks[2];                    /* for each Scale */
} Residual;

Residual residual_measure(const RawPrediction *raw, Draw draw, const SortedSample *truth, Use use);

typedef struct {
    Network *network;
    size_t most_runs;       /* among the residuals */
    size_t benchmark_count; /* that they were made on */
} ErrorModel;

ErrorModel errors_learn(const Residual *residuals, size_t count, size_t benchmark_count, Random *random);

/* Sets the ranges and the expected KS. */
void errors_estimate(const ErrorModel *errors, const RawPrediction *raw, Use use, MethodOutput *estimate);

void errors_write(const ErrorModel *errors, GByteArray *bytes);

/* Of use only if the reader has not failed; free its network either way. */
ErrorModel errors_read(ByteReader *reader);
