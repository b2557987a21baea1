/* Making one of a study's models the default in a store, for `predict` and the dashboard or for `scan`. */
#pragma once

#include "study/study.h"

/* What --make-default means by `name`, which may be "recommended". It can be asked before the study has run,
 * so that a slip costs no time. `chosen->name` is NULL where nothing is recommended. */
bool default_model_find(const Findings *findings, const char *name, StudyResult *chosen, GError **error);

/* Trains the result's model on all of its data. These two return a translated sentence on what has changed.
 */
char *default_model_set(Store *store, const Findings *findings, const StudyResult *result, Progress *progress,
                        GError **error);

/* Goes back to the usual model: for the plan's kind, or for its pair of systems. */
char *default_model_reset(Store *store, const StudyPlan *plan, GError **error);
