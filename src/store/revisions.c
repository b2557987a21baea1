#include "store/revisions.h"

#include "base/error.h"
#include "store/parameters.h"
#include "store/sql.h"

Commit commit_copy(const Commit *commit)
{
    return (Commit){g_strdup(commit->id), g_strdup(commit->subject), commit->date_us, commit->dirty};
}

void commit_clear(Commit *commit)
{
    g_free(commit->id);
    g_free(commit->subject);
    *commit = (Commit){0};
}

static void free_revision(void *data)
{
    Revision *revision = data;
    g_free(revision->name);
    commit_clear(&revision->commit);
    g_free(revision->checkout);
    g_free(revision->parents);
    g_free(revision);
}

GPtrArray *revisions_new(void)
{
    return g_ptr_array_new_with_free_func(free_revision);
}

Revision *revisions_find(const GPtrArray *revisions, const char *name)
{
    for (guint i = 0; name && i < revisions->len; i++)
        if (g_str_equal(((const Revision *)revisions->pdata[i])->name, name))
            return revisions->pdata[i];
    return NULL;
}

const char *revision_label(const char *name)
{
    return g_str_equal(name, REVISION_WORKING_TREE) ? _("the working tree") : name;
}

char *revisions_strip_name(const char *series_name)
{
    g_auto(Parameters) parameters = {0};
    g_autofree char *base = parameters_take_from_name(&parameters, series_name);
    return parameters_name(base, &parameters, REVISION_PARAMETER);
}

static void read_revision(SqlRow *row, void *revisions)
{
    Revision *revision = g_new(Revision, 1);
    *revision = (Revision){.name = sql_column_text(row, 0),
                           .commit = {sql_column_text(row, 1), sql_column_text(row, 2),
                                      sqlite3_column_int64(row, 3), sqlite3_column_int(row, 4) != 0},
                           .checkout = sql_column_text(row, 5),
                           .parents = sql_column_text(row, 6)};
    g_ptr_array_add(revisions, revision);
}

GPtrArray *store_revisions(Store *store, StoreId campaign, GError **error)
{
    return sql_collect(store,
                       "SELECT name, commit_id, subject, date_us, dirty, checkout, parents FROM revisions"
                       " WHERE campaign = ? ORDER BY rowid",
                       SQL_VALUES(sql_integer(campaign)), read_revision, free_revision, error);
}

bool store_set_revision(Store *store, StoreId campaign, const Revision *revision, GError **error)
{
    const Commit *commit = &revision->commit;
    return sql_run(store,
                   "INSERT INTO revisions VALUES (?, ?, ?, ?, ?, ?, ?, ?)"
                   " ON CONFLICT (campaign, name) DO UPDATE SET checkout = excluded.checkout",
                   SQL_VALUES(sql_integer(campaign), sql_text(revision->name), sql_text(commit->id),
                              sql_text(commit->subject), sql_integer(commit->date_us),
                              sql_integer(commit->dirty), sql_text(revision->checkout),
                              sql_text(revision->parents)),
                   error);
}
