/* Which model to trust, in plain words. */
#pragma once

#include "study/advice.h"
#include "study/stability_findings.h"

typedef struct {
    AdviceKind kind;
    /* By AUC: the best model, the best of the other candidates, and the best baseline. The first two may be
     * NULL. */
    const StabilityResult *leader, *runner_up, *baseline;
    double runner_up_p, baseline_p; /* from hypothesis_corrected_t on the folds' AUC; NaN if unknown */
    char *text;                     /* whole sentences, translated */
} StabilityAdvice;

StabilityAdvice *stability_advise(const StabilityFindings *findings, const StabilitySetting *setting,
                                  FoldSplit split);
void stability_advice_free(StabilityAdvice *advice);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(StabilityAdvice, stability_advice_free)
