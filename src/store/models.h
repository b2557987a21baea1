/* Calibrations, and the models that were learned from them. */
#pragma once

#include "store/store.h"

/* Marks a campaign as a calibration of `system`, or of several with commas between, that has yet to be
 * judged. */
bool store_add_calibration(Store *store, StoreId campaign, const char *system, GError **error);

/* The campaign of the system's newest calibration among those that have, or have not, been judged; else 0. */
bool store_newest_calibration(Store *store, const char *system, bool judged, StoreId *campaign,
                              GError **error);

/* What someone who follows the store needs to know of the calibrations of every system. */
typedef struct {
    StoreId unjudged; /* the campaign of the newest that has not been judged, or 0 */
    gint64 version;   /* changes when one is judged, or a default model is chosen */
} CalibrationStatus;

bool store_calibration_status(Store *store, CalibrationStatus *status, GError **error);

/* Makes `model` the system's own; with NULL, it has none. Either way the calibration is judged, and takes the
 * place of the system's earlier one. */
bool store_judge_calibration(Store *store, StoreId campaign, const char *system, GBytes *model,
                             GError **error);

/* Forgets a calibration that has not been judged. Its runs stay. */
bool store_drop_calibration(Store *store, StoreId campaign, GError **error);

/* Sets `*model` to the system's own, or to NULL. */
bool store_calibrated_model(Store *store, const char *system, GBytes **model, GError **error);

/* The model that the user chose for a subject, such as "stability"; NULL for none. */
bool store_set_default_model(Store *store, const char *subject, GBytes *model, GError **error);
bool store_default_model(Store *store, const char *subject, GBytes **model, GError **error);
