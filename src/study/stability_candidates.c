#include "study/stability_candidates.h"

#include <math.h>

/* As a Classifier's typical_s: the limit for a quick one, and what varscope's own models take. */
static const double quick_s = 0.2, learner_s = 0.2;

static void *list_candidates(void *unused G_GNUC_UNUSED)
{
    GArray *list = g_array_new(TRUE, TRUE, sizeof(Candidate));
    for (const Classifier *const *each = classifiers; *each; each++) {
        const Candidate candidate = {.name = (*each)->name,
                                     .title = (*each)->title,
                                     .classifier = *each,
                                     .baseline = (*each)->baseline,
                                     .needs_source = !(*each)->baseline,
                                     .quick = (*each)->typical_s <= quick_s};
        g_array_append_val(list, candidate);
    }
    for (const StabilityLearner *const *each = stability_learners; *each; each++) {
        const Candidate candidate = {.name = (*each)->name,
                                     .title = (*each)->title,
                                     .learner = *each,
                                     .needs_source = (*each)->needs_source,
                                     .first_runs = (*each)->first_runs,
                                     .quick = true};
        g_array_append_val(list, candidate);
    }
    return g_array_free(list, FALSE);
}

const Candidate *candidates_all(void)
{
    static GOnce listed = G_ONCE_INIT;
    return g_once(&listed, list_candidates, NULL);
}

bool candidate_serves(const Candidate *candidate, const StabilityRow *row)
{
    return row->time_count >= candidate->first_runs && !(candidate->needs_source && isnan(row->features[0]));
}

double candidate_seconds(const Candidate *candidate, size_t rows)
{
    const Classifier *classifier = candidate->classifier;
    const double size = (double)rows / CLASSIFIER_TYPICAL_ROWS;
    return classifier ? classifier->typical_s * size * (classifier->quadratic ? size : 1) : learner_s * size;
}
