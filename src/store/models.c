#include "store/models.h"

#include "store/sql.h"

bool store_add_calibration(Store *store, StoreId campaign, const char *system, GError **error)
{
    return sql_run(store, "INSERT INTO calibrations (campaign, system) VALUES (?, ?)",
                   SQL_VALUES(sql_integer(campaign), sql_text(system)), error);
}

bool store_newest_calibration(Store *store, const char *system, bool judged, StoreId *campaign,
                              GError **error)
{
    return sql_get_integer(store, "SELECT max(campaign) FROM calibrations WHERE system = ? AND judged = ?",
                           SQL_VALUES(sql_text(system), sql_integer(judged)), campaign, error);
}

bool store_calibration_status(Store *store, CalibrationStatus *status, GError **error)
{
    return sql_get_integer(store, "SELECT max(campaign) FROM calibrations WHERE judged = ?",
                           SQL_VALUES(sql_integer(false)), &status->unjudged, error) &&
           sql_get_integer(store,
                           "SELECT total(campaign) + total(length(model)) + (SELECT total(length(model)) "
                           "FROM default_models) FROM calibrations WHERE judged = ?",
                           SQL_VALUES(sql_integer(true)), &status->version, error);
}

bool store_judge_calibration(Store *store, StoreId campaign, const char *system, GBytes *model,
                             GError **error)
{
    const SqlValue bytes = model ? sql_blob(g_bytes_get_data(model, NULL), g_bytes_get_size(model))
                                 : (SqlValue){.type = SQL_NULL};
    if (!store_begin(store, error))
        return false;
    const bool written =
        store_drop_calibration(store, campaign, error) &&
        sql_run(store, "DELETE FROM calibrations WHERE system = ? AND judged", SQL_VALUES(sql_text(system)),
                error) &&
        sql_run(store, "REPLACE INTO calibrations (campaign, system, judged, model) VALUES (?, ?, 1, ?)",
                SQL_VALUES(sql_integer(campaign), sql_text(system), bytes), error);
    return store_end(store, written, error);
}

bool store_drop_calibration(Store *store, StoreId campaign, GError **error)
{
    return sql_run(store, "DELETE FROM calibrations WHERE campaign = ? AND NOT judged",
                   SQL_VALUES(sql_integer(campaign)), error);
}

bool store_calibrated_model(Store *store, const char *system, GBytes **model, GError **error)
{
    return sql_get_bytes(store,
                         "SELECT model FROM calibrations WHERE system = ? AND model IS NOT NULL LIMIT 1",
                         SQL_VALUES(sql_text(system)), model, error);
}

bool store_set_default_model(Store *store, const char *subject, GBytes *model, GError **error)
{
    if (!model)
        return sql_run(store, "DELETE FROM default_models WHERE subject = ?", SQL_VALUES(sql_text(subject)),
                       error);
    return sql_run(
        store, "REPLACE INTO default_models (subject, model) VALUES (?, ?)",
        SQL_VALUES(sql_text(subject), sql_blob(g_bytes_get_data(model, NULL), g_bytes_get_size(model))),
        error);
}

bool store_default_model(Store *store, const char *subject, GBytes **model, GError **error)
{
    return sql_get_bytes(store, "SELECT model FROM default_models WHERE subject = ?",
                         SQL_VALUES(sql_text(subject)), model, error);
}
