/* What training a model or calibrating a system came to. */
#pragma once

#include "predict/distribution/calibration.h"
#include "predict/instability/model.h"
#include "render/document.h"

/* `error_percent` is from prediction_usual_error_percent. */
Document *training_document(const Model *model, double error_percent);

/* For the result of calibration_judge. */
Document *calibrations_document(const GPtrArray *calibrations);

/* What it learned from, and its held-out scores. */
Document *stability_model_document(const StabilityModel *model);
