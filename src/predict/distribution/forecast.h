/* A model's estimate from some runs, corrected by what else is known: the machine, and the benchmark's past.
 */
#pragma once

#include "predict/distribution/model.h"
#include "predict/distribution/moods.h"
#include "predict/distribution/past.h"

/* What is known beside the runs. All zeros is nothing. */
typedef struct {
    Moods moods;
    Past past;
    bool system_known; /* the model learned from runs on it */
} Background;

/* What a prediction used beside its own runs. All 0 for what it did not use. */
typedef struct {
    size_t probes;       /* of the machine, beside other benchmarks and in earlier campaigns */
    double mood_percent; /* with probes: how much slower the machine made these runs than it usually would */
    double machine_weight; /* from 0 to 1: how far they count */

    size_t past_runs, past_campaigns; /* of the same benchmark, earlier on the same system */
    double past_weight;               /* from 0 to 1: how far their shape counts */
    bool past_differs;                /* the new runs do not fit that shape, so that it does not count */

    bool machine_known; /* by its probes, or as the model learned from runs on this system */
} PredictionBasis;

/* Whether the model uses a Background. The paper's methods and the baselines stay as they are defined. */
bool forecast_uses_background(const Model *model);

/* `runs` are from runs_for_model, and there is at least one. */
PredictionBasis forecast_make(const Model *model, const RunTable *runs, const Background *background,
                              MethodOutput *estimate);

/* The median error of a percentile that has this 90% range. */
double forecast_typical_error_percent(const PredictionBasis *basis, Range range, double predicted_s);
