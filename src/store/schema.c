#include "store/schema.h"

#include "base/error.h"
#include "store/sql.h"

/* Step i turns version i into version i + 1. A step that has been released never changes. */
static const char *const steps[] = {
    "CREATE TABLE campaigns ("
    "  id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL UNIQUE, state TEXT NOT NULL, host TEXT,"
    "  pid INTEGER, error TEXT, created_us INTEGER NOT NULL, elapsed_s REAL NOT NULL DEFAULT 0,"
    "  remaining_s REAL, measure TEXT NOT NULL, threshold_percent REAL NOT NULL, seed INTEGER NOT NULL,"
    "  digest TEXT);"
    /* Apart from `campaigns`, whose rows are rewritten every second. */
    "CREATE TABLE definitions ("
    "  campaign INTEGER PRIMARY KEY REFERENCES campaigns, yaml TEXT NOT NULL);"
    "CREATE TABLE benchmarks ("
    "  id INTEGER PRIMARY KEY AUTOINCREMENT, campaign INTEGER NOT NULL REFERENCES campaigns,"
    "  name TEXT NOT NULL, system TEXT NOT NULL, command TEXT, entry INTEGER NOT NULL, min_runs INTEGER NOT "
    "NULL,"
    "  max_runs INTEGER NOT NULL, stop_reason TEXT, failure TEXT, UNIQUE (campaign, system, name));"
    "CREATE TABLE machines ("
    "  id INTEGER PRIMARY KEY AUTOINCREMENT, campaign INTEGER NOT NULL REFERENCES campaigns,"
    "  system TEXT NOT NULL, node TEXT NOT NULL, recorded_us INTEGER NOT NULL, record TEXT NOT NULL);"
    "CREATE TABLE systems ("
    "  campaign INTEGER NOT NULL REFERENCES campaigns, name TEXT NOT NULL, elapsed_s REAL NOT NULL,"
    "  PRIMARY KEY (campaign, name)) WITHOUT ROWID;"
    "CREATE TABLE nodes ("
    "  campaign INTEGER NOT NULL REFERENCES campaigns, system TEXT NOT NULL, slot INTEGER NOT NULL,"
    "  transport TEXT NOT NULL, place TEXT, name TEXT, state TEXT NOT NULL, job TEXT, reason TEXT, fault "
    "TEXT,"
    "  losses INTEGER NOT NULL, retry_us INTEGER, UNIQUE (campaign, system, slot));"
    "CREATE TABLE metrics ("
    "  id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL, unit TEXT NOT NULL,"
    "  higher_is_better INTEGER NOT NULL, UNIQUE (name, unit, higher_is_better));"
    /* Clustered by benchmark, so that a run is one page written and a series is one range read. Each run
     * carries the counts so far, so that counting a benchmark's runs is one look-up. */
    "CREATE TABLE runs ("
    "  benchmark INTEGER NOT NULL REFERENCES benchmarks, sequence INTEGER NOT NULL,"
    "  good_so_far INTEGER NOT NULL, failed_so_far INTEGER NOT NULL, round INTEGER,"
    "  machine INTEGER REFERENCES machines, process INTEGER, started_us INTEGER, outcome INTEGER NOT NULL,"
    "  status INTEGER NOT NULL, time_s REAL, readings BLOB, output TEXT,"
    "  PRIMARY KEY (benchmark, sequence)) WITHOUT ROWID;"
    /* Once `judged`, `model` is what was learned from the campaign, or NULL if the default did better. */
    "CREATE TABLE calibrations ("
    "  campaign INTEGER NOT NULL REFERENCES campaigns, system TEXT NOT NULL,"
    "  judged INTEGER NOT NULL DEFAULT 0, model BLOB, PRIMARY KEY (campaign, system));"
    "CREATE TABLE studies ("
    "  id INTEGER PRIMARY KEY AUTOINCREMENT, key TEXT NOT NULL UNIQUE, description TEXT NOT NULL,"
    "  created_us INTEGER NOT NULL);"
    "CREATE TABLE study_folds ("
    "  study INTEGER NOT NULL REFERENCES studies, number INTEGER NOT NULL, results BLOB NOT NULL,"
    "  PRIMARY KEY (study, number));"
    /* Models that the user prefers to those that ship. */
    "CREATE TABLE default_models (subject TEXT PRIMARY KEY, model BLOB NOT NULL);"
    /* The Go functions that a campaign measures, as they were when it started. */
    "CREATE TABLE sources ("
    "  campaign INTEGER NOT NULL REFERENCES campaigns, package TEXT NOT NULL, function TEXT NOT NULL,"
    "  project TEXT NOT NULL, file TEXT NOT NULL, features BLOB NOT NULL,"
    "  UNIQUE (campaign, package, function));"
    "CREATE TABLE notices ("
    "  campaign INTEGER NOT NULL REFERENCES campaigns, benchmark INTEGER NOT NULL, topic TEXT NOT NULL,"
    "  text TEXT NOT NULL, UNIQUE (campaign, benchmark, topic));"
    "CREATE TABLE requests ("
    "  id INTEGER PRIMARY KEY AUTOINCREMENT, campaign INTEGER NOT NULL REFERENCES campaigns,"
    "  kind INTEGER NOT NULL, benchmark INTEGER, count INTEGER);",

    "ALTER TABLE campaigns ADD given_name TEXT NOT NULL DEFAULT '';"
    "UPDATE campaigns SET given_name = name;"
    "ALTER TABLE campaigns ADD margin_percent REAL NOT NULL DEFAULT 2;"
    "ALTER TABLE campaigns ADD until_decided INTEGER NOT NULL DEFAULT 0;"
    "ALTER TABLE campaigns ADD compared_by TEXT;"
    "ALTER TABLE campaigns ADD against_first INTEGER NOT NULL DEFAULT 0;"
    "ALTER TABLE campaigns ADD commit_id TEXT;"
    "ALTER TABLE campaigns ADD commit_subject TEXT;"
    "ALTER TABLE campaigns ADD commit_us INTEGER;"
    "ALTER TABLE campaigns ADD dirty INTEGER NOT NULL DEFAULT 0;"
    "ALTER TABLE campaigns ADD anchor TEXT;"
    "ALTER TABLE campaigns ADD is_bisection INTEGER NOT NULL DEFAULT 0;"
    "ALTER TABLE campaigns ADD note TEXT;"
    "ALTER TABLE campaigns ADD activity TEXT;"
    "ALTER TABLE campaigns ADD longest_s REAL;"
    "CREATE TABLE revisions ("
    "  campaign INTEGER NOT NULL REFERENCES campaigns, name TEXT NOT NULL, commit_id TEXT NOT NULL,"
    "  subject TEXT, date_us INTEGER NOT NULL, dirty INTEGER NOT NULL, checkout TEXT, parents TEXT,"
    "  UNIQUE (campaign, name));"
    "ALTER TABLE benchmarks ADD base_name TEXT;" /* NULL where it is the name */
    "ALTER TABLE benchmarks ADD kind INTEGER NOT NULL DEFAULT 0;"
    "ALTER TABLE benchmarks ADD program TEXT;"
    "ALTER TABLE benchmarks ADD problems TEXT;" /* as JSON */
    "CREATE TABLE parameters ("
    "  campaign INTEGER NOT NULL REFERENCES campaigns, benchmark INTEGER NOT NULL, position INTEGER NOT NULL,"
    "  name TEXT NOT NULL, value TEXT NOT NULL, PRIMARY KEY (campaign, benchmark, position)) WITHOUT ROWID;"
    "CREATE TABLE lockstep_rounds ("
    "  a INTEGER NOT NULL, b INTEGER NOT NULL REFERENCES benchmarks, slice_s REAL NOT NULL,"
    "  a_time_s REAL, a_asleep REAL, a_io REAL, a_cpus REAL, b_time_s REAL, b_asleep REAL, b_io REAL, b_cpus "
    "REAL);"
    "CREATE INDEX lockstep_rounds_by_pair ON lockstep_rounds (b, a);"
    "ALTER TABLE runs ADD probes BLOB;"
    "CREATE INDEX machines_by_node ON machines (node, campaign);"
    "ALTER TABLE campaigns ADD metric TEXT;"
    "ALTER TABLE benchmarks ADD auto_warmup INTEGER NOT NULL DEFAULT 0;"
    "CREATE TABLE samples ("
    "  benchmark INTEGER NOT NULL REFERENCES benchmarks, run INTEGER NOT NULL, round INTEGER NOT NULL,"
    "  metric INTEGER NOT NULL, numbers BLOB NOT NULL);"
    "CREATE INDEX samples_by_run ON samples (benchmark, run);"
    "CREATE TABLE cache ("
    "  topic TEXT PRIMARY KEY, stamp TEXT NOT NULL, campaign INTEGER NOT NULL REFERENCES campaigns, data "
    "BLOB);"
    "CREATE INDEX cache_by_campaign ON cache (campaign);"
    "CREATE INDEX parameters_by_value ON parameters (name || '=' || value, campaign);"
    "CREATE INDEX benchmarks_by_name ON benchmarks (name, campaign);"
    "CREATE INDEX benchmarks_by_system_and_name ON benchmarks (system, name, campaign);"
    "CREATE INDEX sources_by_project ON sources (project, package);"
    "CREATE INDEX benchmarks_by_system ON benchmarks (system, campaign);"
    "CREATE INDEX campaigns_by_given_name ON campaigns (given_name);"
    "CREATE INDEX campaigns_by_state ON campaigns (state);"
    "CREATE INDEX campaigns_by_digest ON campaigns (digest);"
    "ALTER TABLE benchmarks ADD context TEXT;"
    "CREATE INDEX benchmarks_by_work ON benchmarks"
    " (system, (CASE kind WHEN 1 THEN name ELSE ifnull(command, name) END), campaign);"
    "CREATE INDEX machines_by_campaign ON machines (campaign, system);",
};

#define CURRENT_VERSION ((gint64)G_N_ELEMENTS(steps))

static bool read_version(Store *store, gint64 *version, GError **error)
{
    return sql_get_integer(store, "PRAGMA user_version", NULL, version, error);
}

bool schema_check(Store *store, GError **error)
{
    gint64 foreign, version;
    if (!sql_get_integer(store,
                         "SELECT application_id != ? AND EXISTS (SELECT 1 FROM sqlite_schema)"
                         " FROM pragma_application_id",
                         SQL_VALUES(sql_integer(STORE_APPLICATION_ID)), &foreign, error) ||
        !read_version(store, &version, error))
        return false;
    if (foreign || version < 0)
        return error_set(error, ERROR_INPUT,
                         _("%s: this is another program's database; name another file with --store"),
                         store->path);
    if (version > CURRENT_VERSION)
        return error_set(error, ERROR_FAILED,
                         _("%s: a newer varscope wrote this store (format %ld; this one reads up to %ld); "
                           "upgrade varscope, or name another store with --store"),
                         store->path, (long)version, (long)CURRENT_VERSION);
    return true;
}

static bool apply_steps(Store *store, GError **error)
{
    gint64 version; /* read again: another process may have upgraded it before we got the lock */
    if (!read_version(store, &version, error))
        return false;
    const bool from_format_1 = version == 1;
    for (; version < CURRENT_VERSION; version++) {
        g_autofree char *script = g_strdup_printf("%s PRAGMA user_version = %ld; PRAGMA application_id = %d;",
                                                  steps[version], (long)version + 1, STORE_APPLICATION_ID);
        if (sqlite3_exec(store->database, script, NULL, NULL, NULL) != SQLITE_OK)
            return sql_fail(store, error);
    }
    return !from_format_1 || migrate_format_1(store, error);
}

bool schema_upgrade(Store *store, GError **error)
{
    gint64 version;
    if (!read_version(store, &version, error))
        return false;
    return version == CURRENT_VERSION ||
           (store_begin(store, error) && store_end(store, apply_steps(store, error), error));
}
