#include "study/stability_advice.h"

#include "base/error.h"
#include "stats/hypothesis.h"

#include <math.h>

/* Below this AUC a model that does beat the baselines is still wrong too often to rely on. */
static const double weak_auc = 0.7;

static double auc_of(const StabilityResult *result)
{
    return result->scores.of[SCORE_AUC];
}

/* Sets `p`, and returns whether the leader's lead is real. Every baseline's AUC in a fold is one half but for
 * luck, so the test leaves that luck out. */
static bool beats(const StabilityResult *leader, const StabilityResult *other, size_t folds, double *p)
{
    g_autofree double *differences = findings_differences(leader, other, SCORE_AUC);
    for (size_t fold = 0; other->of.candidate->baseline && fold < leader->folds->rows; fold++)
        differences[fold] = matrix_row(leader->folds, fold)[SCORE_AUC] - 0.5;
    const TestResult test = hypothesis_corrected_t(differences, leader->folds->rows, folds);
    *p = test.p;
    return auc_of(leader) > auc_of(other) && test.statistic > 0 && test.p < ADVICE_SIGNIFICANCE;
}

/* In a project that is new, "project" has no measured benchmark to draw on, and is "source" by another name.
 */
static bool is_twin(const StabilityResult *leader, const StabilityResult *other)
{
    const Candidate *first = leader->of.candidate, *second = other->of.candidate;
    return first == second || (leader->of.split == FOLDS_BY_PROJECT && first->learner && second->learner &&
                               first->first_runs == 0 && second->first_runs == 0);
}

/* Among the models that look at no more than `most_runs` runs. */
static StabilityAdvice judge(const GPtrArray *leaderboard, size_t folds, size_t most_runs)
{
    StabilityAdvice advice = {.kind = ADVICE_UNKNOWN, .runner_up_p = NAN, .baseline_p = NAN};
    for (size_t i = 0; i < leaderboard->len; i++) {
        const StabilityResult *result = leaderboard->pdata[i];
        const Candidate *candidate = result->of.candidate;
        const StabilityResult **place = candidate->baseline ? &advice.baseline
                                        : advice.leader     ? &advice.runner_up
                                                            : &advice.leader;
        if (!*place && candidate->first_runs <= most_runs &&
            !(advice.leader && is_twin(advice.leader, result)))
            *place = result;
    }
    if (!advice.leader || !advice.baseline)
        return advice;
    const bool useful = beats(advice.leader, advice.baseline, folds, &advice.baseline_p);
    const bool alone =
        !advice.runner_up || beats(advice.leader, advice.runner_up, folds, &advice.runner_up_p);
    if (!isnan(advice.baseline_p) || auc_of(advice.leader) <= auc_of(advice.baseline))
        advice.kind = !useful ? ADVICE_NO_MODEL : alone ? ADVICE_CLEAR : ADVICE_TIED;
    return advice;
}

static char *introduce(const StabilityResult *result)
{
    if (!result)
        return NULL;
    g_autofree char *name = findings_model_name(result);
    return g_strdup_printf(_("%s (%s; AUC %.2f)"), name, _(result->of.candidate->title), auc_of(result));
}

static char *phrase(const StabilityAdvice *advice)
{
    g_autofree char *leader = introduce(advice->leader);
    g_autofree char *runner_up = introduce(advice->runner_up);
    g_autofree char *baseline = introduce(advice->baseline);
    return advice_phrase(advice->kind, leader, runner_up, baseline,
                         _("Too few folds hold both stable and unstable benchmarks to recommend a model. Use "
                           "fewer folds, or more benchmarks."));
}

static void add_verdict(GStrvBuilder *sentences, const StabilityAdvice *advice)
{
    g_autofree char *verdict = phrase(advice);
    g_strv_builder_add(sentences, verdict);
    if (advice->kind >= ADVICE_TIED && auc_of(advice->leader) < weak_auc)
        g_strv_builder_add(sentences, _("Even so it is only a weak hint: a few runs will say more."));
}

StabilityAdvice *stability_advise(const StabilityFindings *findings, const StabilitySetting *setting,
                                  FoldSplit split)
{
    g_autoptr(GPtrArray) leaderboard = findings_leaderboard(findings, setting, split);
    StabilityAdvice advice = judge(leaderboard, findings->plan->folds, SIZE_MAX);
    g_autoptr(GStrvBuilder) sentences = g_strv_builder_new();
    g_strv_builder_add(sentences,
                       split == FOLDS_RANDOM
                           ? _("For more benchmarks of projects that have been measured (random folds):")
                           : _("For a project that has not been measured (folds by project):"));
    add_verdict(sentences, &advice);
    const StabilityAdvice unmeasured = judge(leaderboard, findings->plan->folds, 0);
    if (unmeasured.leader && unmeasured.leader != advice.leader && advice.kind >= ADVICE_TIED) {
        g_autofree char *need = g_strdup_printf(_("%s needs a benchmark's first runs. Before there are any:"),
                                                advice.leader->of.candidate->name);
        g_strv_builder_add(sentences, need);
        add_verdict(sentences, &unmeasured);
    }
    g_auto(GStrv) parts = g_strv_builder_end(sentences);
    advice.text = g_strjoinv(" ", parts);
    return g_memdup2(&advice, sizeof advice);
}

void stability_advice_free(StabilityAdvice *advice)
{
    g_free(advice->text);
    g_free(advice);
}
