/* What the dashboard takes from outside the store. Tests give their own, so that screens depend on neither
 * the machine nor the model that ships. */
#pragma once

#include "campaign/checkup.h"
#include "predict/choice.h"

typedef struct {
    Model *(*choose_model)(Store *store, const ModelRequest *request, Progress *progress, GError **error);
    Checkup *(*check_machine)(CheckupDepth depth, const char *const *counter_names);
    const char *examples; /* the folder of bundled campaign files */
} Sources;
