#include "json/bisection.h"

#include <math.h>

static void set_ratio(json_object *object, const Comparison *comparison)
{
    json_set_number(object, "ratio", comparison ? comparison->ratio : NAN);
    json_set_number(object, "ci_low", comparison ? comparison->interval.low : NAN);
    json_set_number(object, "ci_high", comparison ? comparison->interval.high : NAN);
}

void bisection_write_json(const Campaign *campaign, const Bisection *bisection, json_object *root)
{
    static const char *const states[] = {[BISECT_CONFIRMING] = "confirming",
                                         [BISECT_SEARCHING] = "searching",
                                         [BISECT_UNCONFIRMED] = "unconfirmed",
                                         [BISECT_FOUND] = "found",
                                         [BISECT_RANGE] = "range",
                                         [BISECT_GRADUAL] = "gradual"};
    const BisectSearch *search = &bisection->search;
    const Commit *culprit =
        search->state == BISECT_FOUND ? &search->commits[search->likeliest].revision->commit : NULL;
    g_autofree char *benchmark = bisection->subject ? revisions_strip_name(bisection->subject->name) : NULL;
    json_set_text(root, "campaign", campaign->name);
    json_set_text(root, "outcome", states[search->state]);
    json_set_text(root, "benchmark", benchmark);
    json_set_text(root, "culprit", culprit ? culprit->id : NULL);
    json_set_text(root, "subject", culprit ? culprit->subject : NULL);
    set_ratio(root, bisection_evidence(bisection));
    set_ratio(json_set_object(root, "whole"), bisection->whole);
    json_object *candidates = json_set_array(root, "candidates"), *commits = json_set_array(root, "commits");
    g_autoptr(GPtrArray) listed = bisection_commits(bisection, true, true);
    for (guint i = 0; i < listed->len; i++) {
        const BisectCommit *commit = listed->pdata[i];
        if (commit->is_candidate)
            json_object_array_add(candidates, json_object_new_string(commit->revision->commit.id));
        json_object *object = json_append_object(commits);
        json_set_text(object, "commit", commit->revision->commit.id);
        json_set_text(object, "subject", commit->revision->commit.subject);
        json_set_count(object, "n", commit->runs ? commit->runs->good : 0);
        json_set_number(object, "ratio", commit->ratio);
        json_set_number(
            object, "chance",
            search->state > BISECT_CONFIRMING && search->state != BISECT_UNCONFIRMED ? commit->chance : NAN);
        json_set_bool(object, "skipped", commit->is_broken);
    }
}
