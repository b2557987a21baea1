/* Instability from a benchmark's first five runs, by extra trees. They see only how the runs lie around their
 * median, never how long they take, so what is learned on Go's nanoseconds applies to any command. */
#pragma once

#include "learn/forest.h"
#include "predict/instability/data.h"
#include "predict/instability/thresholds.h"

enum { EARLY_RUNS = 5 };

/* Whether there are enough times, none of them missing. */
bool early_runs_usable(const double *times_s, size_t count);

/* There is at least one row, and each has usable times and the measure. It works on the calling thread alone.
 */
Forest *early_model_fit(const StabilityTable *table, Measure measure, uint64_t seed);

Thresholds early_model_predict(const Forest *model, const double *times_s);

/* NULL, with the reader failed, unless the model is sound. */
Forest *early_model_read(ByteReader *reader);
