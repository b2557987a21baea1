/* The study of Laaber, Basmaci and Salza (2021): classifiers compared by repeated cross-validation. A fold's
 * results depend on the data, the seed and its number alone, so threads and interruptions change nothing. */
#pragma once

#include "study/courtesy.h"
#include "study/stability_findings.h"

typedef struct StabilityStudy StabilityStudy;

/* Fails, saying why, unless there is enough data. It computes nothing yet. Both arguments must outlive it. */
StabilityStudy *stability_study_new(const StabilityPlan *plan, const StabilityData *data, GError **error);
void stability_study_free(StabilityStudy *study);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(StabilityStudy, stability_study_free)

/* Takes in the folds that the store has kept or, if `afresh`, discards them. Call it before running; without
 * it nothing is kept. */
bool stability_study_resume(StabilityStudy *study, Store *store, bool afresh, GError **error);

/* Computes the remaining folds and keeps each in `store`, which nothing else may use meanwhile. Between folds
 * it waits for this machine's campaigns, and tells `report`, which may be NULL. */
bool stability_study_run(StabilityStudy *study, Store *store, Progress *progress, WaitReporter report,
                         void *data, GError **error);

/* Any thread may call these two at any time. The estimate is rough at first, and follows the pace of the run.
 */
StabilityFindings *stability_study_findings(StabilityStudy *study);
double stability_study_seconds_left(StabilityStudy *study);
