/* Making one of a study's models the default in a store. It is trained on all of the study's data first. Each
 * function returns a translated sentence on what has changed, which the caller frees. */
#pragma once

#include "predict/distribution/method.h"
#include "study/stability_findings.h"

/* For `predict` and the dashboard: on every system, or for the dataset's pair of systems. */
char *adoption_of_method(Store *store, const Method *method, const Dataset *dataset, size_t runs,
                         guint64 seed, Progress *progress, GError **error);

/* For `scan`. A baseline is refused. */
char *adoption_of_result(Store *store, const StabilityFindings *findings, const StabilityResult *result,
                         Progress *progress, GError **error);

/* These undo them. `from` and `to` are NULL unless it is a pair's default. */
char *adoption_undo_method(Store *store, const char *from, const char *to, GError **error);
char *adoption_undo_result(Store *store, GError **error);
