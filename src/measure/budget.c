#include "measure/budget.h"

#include "results/summary.h"

#include <math.h>
#include <stdlib.h>

/* Interleaving is worth keeping while the budget would cover forecasts that are wrong by this factor. */
#define SAFETY_FACTOR 2.0

/* What it should take to make it stable; infinite if that is not expected within its maximum. */
static double settling_cost_s(const Entry *entry)
{
    const bool reachable = entry->stopping.runs_needed <= (double)entry->benchmark->max_runs;
    return reachable ? entry->turn_cost_s * stopping_runs_left(&entry->stopping, entry->benchmark) : INFINITY;
}

static int compare_costs(const void *first, const void *second)
{
    const double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

/* Taking the cheapest first settles the most. Infinite if everyone should run: there is time enough, or too
 * little to settle any. */
static double dearest_admitted_s(double *costs_s, size_t count, double budget_left_s)
{
    qsort(costs_s, count, sizeof *costs_s, compare_costs);
    double total_s = 0, dearest_s = INFINITY;
    for (size_t i = 0; i < count && isfinite(costs_s[i]); i++) {
        total_s += costs_s[i];
        if (i == 0 ? total_s <= budget_left_s : SAFETY_FACTOR * total_s <= budget_left_s)
            dearest_s = costs_s[i];
    }
    return SAFETY_FACTOR * total_s <= budget_left_s ? INFINITY : dearest_s;
}

void budget_plan_round(GPtrArray *round, double budget_left_s)
{
    if (round->len < 2 || !isfinite(budget_left_s))
        return;
    g_autofree double *costs_s = g_new(double, round->len);
    for (guint i = 0; i < round->len; i++) {
        const Entry *entry = round->pdata[i];
        if (entry->benchmark->good_runs < MAX(entry->benchmark->min_runs, SUMMARY_MIN_RUNS) ||
            entry->turn_cost_s == 0)
            return;
        costs_s[i] = settling_cost_s(entry);
    }
    const double dearest_s = dearest_admitted_s(costs_s, round->len, budget_left_s);
    guint kept = 0;
    for (guint i = 0; i < round->len; i++)
        if (settling_cost_s(round->pdata[i]) <= dearest_s)
            round->pdata[kept++] = round->pdata[i];
    g_ptr_array_set_size(round, (int)kept);
}
