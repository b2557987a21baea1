/* A method's errors on held-out benchmarks, by number of runs: the source of expected KS and of ranges, for
 * the methods that give none themselves. */
#pragma once

#include "predict/distribution/method.h"

typedef struct Assessment Assessment; /* free with g_free */

/* Retrains the method a few times. It has `progress` expect its steps. */
Assessment *assessment_make(const Method *method, const Dataset *dataset, const TrainOptions *options,
                            Progress *progress, GError **error);

/* Fills in what is still NaN of the ranges and expected KS of an estimate from so many runs. */
void assessment_complete(const Assessment *assessment, size_t runs, MethodOutput *estimate);

void assessment_write(const Assessment *assessment, GByteArray *bytes);

/* NULL, with the reader failed, unless it holds a sound one. */
Assessment *assessment_read(ByteReader *reader);
