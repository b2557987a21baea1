/* Instability from the other measured benchmarks of a project. A Gaussian process (Rasmussen and Williams,
 * 2006, chapter 2) over the most similar of them corrects the chances from source, so nothing is trained on
 * the user's runs. */
#pragma once

#include "predict/instability/names.h"
#include "predict/instability/source.h"
#include "predict/instability/thresholds.h"

/* A benchmark, made ready for comparing with others. */
typedef struct {
    const StabilityRow *row;
    NameTraits name;
    float code[FEATURE_KINDS]; /* logarithms of the code_ features */
    Thresholds from_source;
    Thresholds prior;    /* what is expected of it until its peers are heard */
    Thresholds surprise; /* how much less stable it was measured to be */
} Peer;

/* The row has features, is named FILE.go/FUNCTION as in the published data, and must outlive the result. It
 * needs the measure only to be learned from; rciw_boot, unless it is NaN, then adds to rciw_mj. */
Peer peer_describe(const SourceModel *source, const StabilityRow *row, Measure measure);

typedef struct {
    size_t count; /* of the peers that it could draw on; with none, the rest is of no use */
    const Peer *nearest;
    Thresholds estimate; /* near the chances, but not yet calibrated */
    double doubt;        /* its standard deviation, in the kernel's units */
} PeerEstimate;

/* Never draws on the subject's own function, nor on that function's sub-benchmarks. */
PeerEstimate peers_estimate(const Peer *const *peers, size_t count, const Peer *subject);

enum { PEER_MODEL_INPUTS = 3 };

/* Learns to turn estimates into chances, from how well each row is foretold by the rest of its project. NULL
 * if no project has two functions.
 */
ThresholdModels *peer_model_fit(const SourceModel *source, const StabilityTable *table, Measure measure,
                                uint64_t seed);

Thresholds peer_model_predict(const ThresholdModels *model, const PeerEstimate *estimate);
