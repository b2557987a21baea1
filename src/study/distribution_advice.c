#include "study/distribution_advice.h"

#include "base/error.h"
#include "stats/hypothesis.h"

#include <math.h>

/* With fewer pairs, Wilcoxon's p cannot fall below 0.05. */
enum { LEAST_BENCHMARKS = 6 };

static double standing(const void *element)
{
    const double ks = (*(const DistributionResult *const *)element)->ks;
    return isnan(ks) ? INFINITY : ks;
}

static int by_rising_ks(const void *a, const void *b)
{
    return (standing(a) > standing(b)) - (standing(a) < standing(b));
}

GPtrArray *distribution_leaderboard(const DistributionGrid *grid, size_t column)
{
    GPtrArray *board = g_ptr_array_new();
    for (size_t row = 0; row < grid->rows; row++)
        g_ptr_array_add(board, (DistributionResult *)distribution_cell(grid, row, column));
    g_ptr_array_sort(board, by_rising_ks);
    return board;
}

/* Sets `p`, and returns whether the leader's lead is real. The test is two-sided, so the leader must also be
 * ahead on most benchmarks. */
static bool beats(const DistributionResult *leader, const DistributionResult *other, double *p)
{
    const size_t count = leader->dataset->count;
    g_autofree double *leads = g_new(double, count);
    long balance = 0;
    for (size_t i = 0; i < count; i++) {
        leads[i] = other->benchmarks[i].ks - leader->benchmarks[i].ks;
        balance += (leads[i] > 0) - (leads[i] < 0);
    }
    *p = hypothesis_wilcoxon(leads, count).p;
    return leader->ks < other->ks && balance > 0 && *p < ADVICE_SIGNIFICANCE;
}

static void judge(DistributionAdvice *advice)
{
    const bool useful = beats(advice->leader, advice->baseline, &advice->baseline_p);
    const bool alone = !advice->runner_up || beats(advice->leader, advice->runner_up, &advice->runner_up_p);
    if (advice->leader->dataset->count >= LEAST_BENCHMARKS || advice->leader->ks >= advice->baseline->ks)
        advice->kind = !useful ? ADVICE_NO_MODEL : alone ? ADVICE_CLEAR : ADVICE_TIED;
}

static char *introduce(const DistributionResult *result)
{
    return result ? g_strdup_printf(_("%s (KS %.3f)"), result->method->name, result->ks) : NULL;
}

DistributionAdvice *distribution_advise(const DistributionGrid *grid, size_t column)
{
    DistributionAdvice advice = {.kind = ADVICE_UNKNOWN, .runner_up_p = NAN, .baseline_p = NAN};
    g_autoptr(GPtrArray) board = distribution_leaderboard(grid, column);
    for (size_t i = 0; i < board->len; i++) {
        const DistributionResult *result = board->pdata[i];
        const DistributionResult **place = result->method->kind == METHOD_BASELINE ? &advice.baseline
                                           : advice.leader                         ? &advice.runner_up
                                                                                   : &advice.leader;
        *place = *place ? *place : result;
    }
    if (advice.leader && advice.baseline)
        judge(&advice);
    g_autofree char *leader = introduce(advice.leader);
    g_autofree char *runner_up = introduce(advice.runner_up);
    g_autofree char *baseline = introduce(advice.baseline);
    advice.text = advice_phrase(advice.kind, leader, runner_up, baseline,
                                _("It takes six benchmarks to tell a lead from chance, so no model can be "
                                  "recommended. Measure more of them."));
    return g_memdup2(&advice, sizeof advice);
}

void distribution_advice_free(DistributionAdvice *advice)
{
    g_free(advice->text);
    g_free(advice);
}
