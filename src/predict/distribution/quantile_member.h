/* One member of the learned-quantiles ensemble. Each learns from all benchmarks but one fold. */
#pragma once

#include "learn/forest.h"
#include "learn/network.h"
#include "predict/distribution/quantile_augmenter.h"

typedef struct {
    Network *shape; /* from a view's inputs to a mixture's outputs */
    Forest *speed;  /* from a profile to log(mean on the other system / mean here); NULL for USE_FEW_RUNS */
} Member;

/* From the `count` examples whose indexes are listed. Stops early if `progress` is cancelled. */
Member member_train(const TrainingSet *training, const size_t *examples, size_t count, Random *random,
                    const Progress *progress);
void member_clear(Member *member);

void member_write(const Member *member, GByteArray *bytes);

/* Of use only if the reader has not failed; clear it either way. */
Member member_read(ByteReader *reader, Use use, size_t profile_columns);
