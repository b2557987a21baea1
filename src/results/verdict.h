/* Whether a result can be trusted, and why, in words. */
#pragma once

#include "results/summary.h"
#include "store/campaigns.h"

typedef enum {
    VERDICT_PENDING,
    VERDICT_STABLE,
    VERDICT_UNSTABLE,
    VERDICT_DRIFTING,
    VERDICT_FAILED,
    VERDICT_COUNT
} Verdict;

/* The name is as in JSON, and the label is translated. Symbols are one column wide, and differ in ASCII too.
 */
const char *verdict_name(Verdict verdict);
const char *verdict_label(Verdict verdict);
const char *verdict_symbol(Verdict verdict);

/* From the statistics alone, so never VERDICT_FAILED. */
Verdict verdict_of_summary(const Summary *summary);

/* As above, but pending while the benchmark is unfinished or was stopped short of its minimum runs. */
Verdict verdict_of_benchmark(const Series *benchmark, const Summary *summary);

/* The texts below are translated and freed with g_free. They may quote benchmark->failure, which is not yet
 * safe for a terminal. `running` says whether the campaign is measuring now. */

/* For a table cell, without the symbol: "stable, 2 modes", "measuring, about 180 more runs". */
char *verdict_phrase(const Series *benchmark, const Summary *summary, bool running);

/* That phrase for a benchmark that is being measured, where the budget leaves it `affordable_runs` more (or
 * INFINITY). The brief form takes about 20 columns. */
char *verdict_measuring_phrase(const Series *benchmark, const Summary *summary, double affordable_runs,
                               bool brief);

/* One or two sentences that give the evidence. */
char *verdict_reason(const Series *benchmark, const Summary *summary, bool running);

/* What to do about it, in sentences; NULL where nothing needs doing. */
char *verdict_advice(const Series *benchmark, const Summary *summary);
