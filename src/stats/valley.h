/* Where a sample should be cut between two modes. */
#pragma once

#include "stats/kernel.h"

typedef struct {
    double score; /* above 0 for a significant valley */
    size_t cut;   /* the index of the first value above it */
} Valley;

Valley valley_clearest(const Slice *slice);
