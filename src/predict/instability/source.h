/* Instability from source features alone. A forest learns to recognise projects, which is of no use on a new
 * one; this is a heavily penalised logistic regression instead, on the percentile of each count and of its
 * density in the code that is reached. */
#pragma once

#include "base/bytes.h"
#include "predict/instability/data.h"
#include "predict/instability/thresholds.h"

typedef struct SourceModel SourceModel;

/* There is at least one row, and each has features and the measure. */
SourceModel *source_model_fit(const StabilityTable *table, Measure measure);
void source_model_free(SourceModel *model);

Thresholds source_model_predict(const SourceModel *model, const double *features);

/* The chance of the average benchmark that was learned from. */
double source_model_usual(const SourceModel *model, size_t threshold);

void source_model_write(const SourceModel *model, GByteArray *bytes);

/* The result is of use only if the reader has not failed. */
SourceModel *source_model_read(ByteReader *reader);
