/* How the compared runs were taken, and what that means for trusting them. Private to comparisons.c. */
#pragma once

#include "results/comparisons.h"
#include "spec/spec.h"

/* A benchmark with what was read about it. */
typedef struct {
    const Side *side;
    const Series *benchmark;
    const CampaignSpec *spec; /* NULL for an import */
    RunTable *runs;
    const MetricColumn *series; /* the chosen metric, or NULL */
    char *machine;              /* its record */
    Verdict stability;
} Contender;

/* Takes `warning`, and adds it unless it is there already. */
void context_warn(Comparisons *comparisons, char *warning);

/* Adds the warnings and differences of one row. */
void context_note(Comparisons *comparisons, const Contender *a, const Contender *b,
                  const Comparison *comparison);

void difference_free(void *difference);
