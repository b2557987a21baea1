#include "study/advice.h"

#include "base/error.h"

const char *const advice_names[] = {"unknown", "no_better_than_baseline", "no_better_than_runner_up",
                                    "clear"};

char *advice_phrase(AdviceKind kind, const char *leader, const char *runner_up, const char *baseline,
                    const char *too_little)
{
    if (!leader)
        return g_strdup(_("There are only baselines, so there is no model to recommend."));
    switch (kind) {
    case ADVICE_UNKNOWN:
        return g_strdup(too_little);
    case ADVICE_NO_MODEL:
        return g_strdup_printf(_("Trust none of these models. The leader, %s, is no better than the baseline "
                                 "%s, as far as these folds can tell."),
                               leader, baseline);
    case ADVICE_TIED:
        return g_strdup_printf(_("Use %s. It beats the baselines, but is no better than the runner-up, %s, "
                                 "as far as these folds can tell."),
                               leader, runner_up);
    default:
        return runner_up ? g_strdup_printf(_("Use %s. It beats the baselines and the runner-up, %s."), leader,
                                           runner_up)
                         : g_strdup_printf(_("Use %s. It beats the baselines."), leader);
    }
}
