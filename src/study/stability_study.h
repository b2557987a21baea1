/* The study of Laaber, Basmaci and Salza (2021): classifiers compared by repeated cross-validation. A fold's
 * results depend on the data, the seed and its number alone, so threads and interruptions change nothing. */
#pragma once

#include "study/fold_runner.h"
#include "study/stability_findings.h"

typedef struct StabilityStudy StabilityStudy;

/* Fails, saying why, unless there is enough data. It computes nothing yet. Both arguments must outlive it. */
StabilityStudy *stability_study_new(const StabilityPlan *plan, const StabilityData *data, GError **error);
void stability_study_free(StabilityStudy *study);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(StabilityStudy, stability_study_free)

/* For resuming, running and watching it. */
FoldRunner *stability_study_runner(const StabilityStudy *study);

/* Any thread may ask at any time. */
StabilityFindings *stability_study_findings(const StabilityStudy *study);
