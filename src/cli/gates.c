#include "cli/gates.h"

#include "view/result_words.h"

#include "view/comparison_words.h"

static bool passes_stability(const char *benchmark, const char *campaign, Verdict verdict)
{
    if (verdict == VERDICT_STABLE)
        return true;
    cli_warn(verdict == VERDICT_PENDING ? _("--fail-on-unstable cannot judge \"%s\" in %s: its verdict is %s")
                                        : _("--fail-on-unstable: the verdict on \"%s\" in %s is %s"),
             benchmark, campaign, verdict_label(verdict));
    return verdict == VERDICT_PENDING;
}

ExitStatus gates_check_comparisons(Gates gates, const Comparisons *comparisons)
{
    bool passed = true;
    for (guint i = 0; i < comparisons->rows->len; i++) {
        const ComparisonRow *row = comparisons->rows->pdata[i];
        if (gates.regression && row->comparison->outcome == OUTCOME_SLOWER) {
            cli_warn(_("--fail-on-regression: \"%s\" is %s (%s)"), row->title,
                     outcome_label(OUTCOME_SLOWER, row->timed),
                     ratio_format_change(row->comparison->ratio).text);
            passed = false;
        }
        const SideName first = comparisons->against_first && i > 0 ? SIDE_B : SIDE_A;
        for (SideName name = first; gates.unstable && name < SIDE_COUNT; name++)
            passed &= passes_stability(row->sides[name].benchmark, row->sides[name].campaign,
                                       row->sides[name].stability);
    }
    return passed ? EXIT_DONE : EXIT_GATE;
}

typedef struct {
    const ResultOptions *options;
    bool passed;
} StabilityCheck;

static void check_result(const Result *result, void *data)
{
    StabilityCheck *check = data;
    check->passed &= passes_stability(result->series->name, result->campaign->name, result->verdict);
}

ExitStatus gates_check_stability(Store *store, const GPtrArray *campaigns, const ResultOptions *options,
                                 GError **error)
{
    StabilityCheck check = {options, true};
    for (guint i = 0; i < campaigns->len; i++)
        if (!results_visit(store, campaigns->pdata[i], options, check_result, &check, NULL, error))
            return EXIT_FAILED;
    return check.passed ? EXIT_DONE : EXIT_GATE;
}
