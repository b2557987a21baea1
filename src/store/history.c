#include "store/history.h"

#include "base/error.h"
#include "store/campaigns.h"
#include "store/sql.h"

static bool rename_campaign(Store *store, StoreId id, const char *name, GError **error)
{
    g_autoptr(Campaign) campaign = store_campaign(store, id, error);
    const SqlValue *values = SQL_VALUES(sql_text(name), sql_integer(id));
    gint64 taken;
    if (!campaign ||
        !sql_get_integer(store, "SELECT 1 FROM campaigns WHERE (name = ?1 OR given_name = ?1) AND id != ?2",
                         values, &taken, error))
        return false;
    if (taken)
        return error_set(error, ERROR_INPUT, _("another campaign is named \"%s\"; choose a different name"),
                         name);
    return sql_run(store, "UPDATE campaigns SET name = ?1, given_name = ?1 WHERE id = ?2", values, error);
}

bool store_rename_campaign(Store *store, StoreId campaign, const char *name, GError **error)
{
    g_autofree char *valid = g_strstrip(g_utf8_make_valid(name, -1));
    if (!*valid)
        return error_set(error, ERROR_INPUT, _("the new name is empty; give at least one character"));
    return store_begin(store, error) &&
           store_end(store, rename_campaign(store, campaign, valid, error), error);
}

bool store_check_deletable(Store *store, StoreId campaign, GError **error)
{
    g_autoptr(Campaign) found = store_campaign(store, campaign, error);
    if (found && campaign_is_live(found))
        return error_set(error, ERROR_INPUT, _("\"%s\" has not ended; stop it before deleting it"),
                         found->name);
    return found != NULL;
}

/* A row belongs to the row that it must refer to. Reading that from the schema means that a new table is
 * never forgotten here. The deepest rows go first, while their owners can still be found. */
static bool delete_rows(Store *store, StoreId campaign, GError **error)
{
    g_autoptr(GPtrArray) statements = sql_get_texts(
        store,
        "WITH RECURSIVE owned (name, test, depth) AS (SELECT 'campaigns', 'id = ' || ?, 0 UNION ALL"
        "  SELECT tables.name, printf('\"%w\" IN (SELECT \"%w\" FROM \"%w\" WHERE %s)', link.\"from\","
        "    ifnull(link.\"to\", 'rowid'), owned.name, test), depth + 1"
        "  FROM owned, sqlite_schema AS tables, pragma_foreign_key_list(tables.name) AS link,"
        "    pragma_table_info(tables.name) AS field"
        "  WHERE tables.type = 'table' AND tables.name != owned.name AND link.\"table\" = owned.name"
        "    AND field.name = link.\"from\" AND (field.\"notnull\" OR field.pk))"
        " SELECT printf('DELETE FROM \"%w\" WHERE %s;', name, test) FROM owned ORDER BY depth DESC",
        SQL_VALUES(sql_integer(campaign)), error);
    for (guint i = 0; statements && i < statements->len; i++)
        if (sqlite3_exec(store->database, statements->pdata[i], NULL, NULL, NULL) != SQLITE_OK)
            return sql_fail(store, error);
    return statements != NULL;
}

/* The store no longer holds all of the file, so the file must not count as imported. */
static bool forget_file(Store *store, StoreId campaign, GError **error)
{
    return sql_run(
        store,
        "UPDATE campaigns SET digest = NULL WHERE digest = (SELECT digest FROM campaigns WHERE id = ?)",
        SQL_VALUES(sql_integer(campaign)), error);
}

bool store_delete_campaign(Store *store, StoreId campaign, GError **error)
{
    return store_begin(store, error) &&
           store_end(store,
                     store_check_deletable(store, campaign, error) && forget_file(store, campaign, error) &&
                         delete_rows(store, campaign, error),
                     error);
}

bool store_set_note(Store *store, StoreId campaign, const char *note, GError **error)
{
    g_autofree char *valid = g_strstrip(g_utf8_make_valid(note, -1));
    return sql_run(store, "UPDATE campaigns SET note = nullif(?, '') WHERE id = ?",
                   SQL_VALUES(sql_text(valid), sql_integer(campaign)), error);
}

bool store_set_origin(Store *store, StoreId campaign, const char *commit, gint64 date_us, GError **error)
{
    return sql_run(store,
                   "UPDATE campaigns SET commit_id = ?, created_us = ifnull(?, created_us) WHERE id = ?",
                   SQL_VALUES(sql_text(commit), sql_optional(date_us, 0), sql_integer(campaign)), error);
}

void store_cache(Store *store, const char *topic, const char *stamp, StoreId campaign, GBytes *data)
{
    size_t size;
    const void *bytes = g_bytes_get_data(data, &size);
    if (stamp)
        sql_run(store, "REPLACE INTO cache VALUES (?, ?, ?, ?)",
                SQL_VALUES(sql_text(topic), sql_text(stamp), sql_integer(campaign),
                           sql_blob(size ? bytes : "", size)),
                NULL);
}

GBytes *store_cached(Store *store, const char *topic, const char *stamp)
{
    GBytes *bytes;
    sql_get_bytes(store, "SELECT data FROM cache WHERE topic = ? AND stamp = ?",
                  SQL_VALUES(sql_text(topic), sql_text(stamp)), &bytes, NULL);
    return bytes;
}

bool store_drop_cached(Store *store, StoreId campaign, GError **error)
{
    return sql_run(store, "DELETE FROM cache WHERE EXISTS (SELECT 1 FROM cache WHERE campaign = ?)",
                   SQL_VALUES(sql_integer(campaign)), error);
}
