/* Which method of predicting distributions to trust, in plain words. */
#pragma once

#include "study/advice.h"
#include "study/distribution.h"

typedef struct {
    AdviceKind kind;
    /* By mean KS: the best method, the next best, and the best baseline. The first two may be NULL. */
    const DistributionResult *leader, *runner_up, *baseline;
    double runner_up_p, baseline_p; /* from Wilcoxon's test over the benchmarks; NaN if unknown */
    char *text;                     /* whole sentences, translated */
} DistributionAdvice;

DistributionAdvice *distribution_advise(const DistributionGrid *grid, size_t column);
void distribution_advice_free(DistributionAdvice *advice);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DistributionAdvice, distribution_advice_free)

/* A column's results, from the lowest KS; those with none yet come last. The array does not own them. */
GPtrArray *distribution_leaderboard(const DistributionGrid *grid, size_t column);
