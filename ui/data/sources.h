/* What the dashboard takes from outside the store. Tests give their own, so that screens depend on neither
 * the machine nor the model that ships. */
#pragma once

#include "campaign/checkup.h"
#include "gosource/scan.h"
#include "predict/choice.h"
#include "predict/stability_model.h"

typedef struct {
    Model *(*choose_model)(Store *store, const ModelRequest *request, Progress *progress, GError **error);
    Checkup *(*check_machine)(CheckupDepth depth, const char *const *counter_names);
    const char *examples; /* the folder of bundled campaign files */
    Scan *(*scan)(const ScanRequest *request, Progress *progress, GError **error);
    StabilityModel *(*choose_stability_model)(Store *store, const char *path, GError **error);
} Sources;
