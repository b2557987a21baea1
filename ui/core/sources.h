/* What the dashboard takes from outside the store. Tests give their own, so that screens depend on neither
 * the machine nor the model that ships. */
#pragma once

#include "golang/scan.h"
#include "measure/doctor.h"
#include "predict/distribution/choice.h"
#include "predict/instability/model.h"

typedef struct {
    Model *(*choose_model)(Store *store, const ModelRequest *request, Progress *progress, GError **error);
    DoctorReport *(*check_machine)(DoctorDepth depth, const char *const *counter_names);
    const char *examples; /* the folder of bundled campaign files */
    Scan *(*scan)(const ScanRequest *request, Progress *progress, GError **error);
    StabilityModel *(*choose_stability_model)(Store *store, const char *path, GError **error);
    StoreId baseline,
        candidate; /* two campaigns that the command line asks to compare, unless the first is 0 */
} Sources;
