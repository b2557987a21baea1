/* What summaries cost the supervisor, the report and the dashboard. */
#include "tests/bench/target.h"
#include "tests/shapes.h"

/* The best of three tries at `repeats` summaries. Drift and two modes make this the costly kind of series. */
static double summaries_ms(size_t count, size_t repeats, bool with_modes, bool with_bootstrap)
{
    enum { VARIANTS = 10 };
    const SummaryOptions options = {STABILITY_RULE_DEFAULT, 1, with_bootstrap, with_modes};
    double *series[VARIANTS] = {NULL}, best_ms = INFINITY;
    for (size_t i = 0; i < MIN(repeats, VARIANTS); i++)
        series[i] = shape_values((Shape){"", SHAPE_STEP, 15}, count, i);
    for (int try = 0; try < 3; try++) {
        const gint64 start_us = g_get_monotonic_time();
        for (size_t i = 0; i < repeats; i++)
            summary_free(summary_new(series[i % VARIANTS], count, &options));
        best_ms = fmin(best_ms, (double)(g_get_monotonic_time() - start_us) / 1000);
    }
    for (size_t i = 0; i < VARIANTS; i++)
        g_free(series[i]);
    return best_ms;
}

int main(void)
{
    bool met =
        target_at_most("ms for a verdict on 1,000 runs", summaries_ms(1000, 100, false, false) / 100, 0.5);
    met &= target_at_most("ms for 8 metrics of 2,000 runs, with modes and one bootstrap",
                          summaries_ms(2000, 7, true, false) + summaries_ms(2000, 1, true, true), 25);
    met &= target_at_most("ms for 1,000 series of 1,000 runs, with modes",
                          summaries_ms(1000, 1000, true, false), 1000);
    met &= target_at_most("ms for a million runs, with modes and bootstrap",
                          summaries_ms(1000000, 1, true, true), 1000);
    return !met;
}
