/* Calibrating from the dashboard. */
#pragma once

#include "ui/core/app.h"

/* Asks for a budget, and starts the calibration or continues an unfinished one. */
void calibrator_open(App *app, Input input);

/* For each new snapshot. It trains and judges the model of a calibration that is done, once no campaign runs
 * that this would disturb, and then shows the outcome. */
void calibrator_follow(App *app);
