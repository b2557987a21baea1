/* Whether a result can be trusted. view/result_words.h says why. */
#pragma once

#include "results/summary.h"
#include "store/campaigns.h"

typedef enum {
    VERDICT_PENDING,
    VERDICT_STABLE,
    VERDICT_UNSTABLE,
    VERDICT_DRIFTING,
    VERDICT_BROKEN, /* a Go benchmark with a problem */
    VERDICT_FAILED,
    VERDICT_COUNT
} Verdict;

/* As in JSON. */
const char *verdict_name(Verdict verdict);

/* From the statistics alone, so never VERDICT_FAILED. */
Verdict verdict_of_summary(const Summary *summary);

/* Whether so many of its runs fail that the others cannot stand for it. */
bool verdict_fails_often(const Series *series);

/* As verdict_of_summary, but pending while the benchmark is unfinished or was stopped short of its minimum
 * runs, and unstable instead of stable if it fails often. */
Verdict verdict_of_benchmark(const Series *benchmark, const Summary *summary);
