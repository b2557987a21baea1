#include "store/probes.h"

#include "store/sql.h"

#include <math.h>

const char *const probe_field_names[PROBE_FIELDS] = {
    "compute", "sort", "faults", "calls",  "compute_before", "sort_before", "faults_before", "calls_before",
    "others",  "idle", "on_cpu", "waited", "stolen",         "preempted",   "usual"};

Probes probes_unknown(void)
{
    Probes probes;
    for (size_t i = 0; i < PROBE_FIELDS; i++)
        probes.values[i] = NAN;
    return probes;
}

double probes_level(const Probes *probes)
{
    static const double weights[PROBE_KINDS] = {
        [PROBE_COMPUTE] = 0.2, [PROBE_SORT] = 0.25, [PROBE_FAULTS] = 0.2, [PROBE_CALLS] = 0.35};
    if (!(probes->values[PROBE_AFTER] > 0))
        return NAN;
    double sum = 0;
    for (size_t kind = 0; kind < PROBE_KINDS; kind++) {
        const double after = probes->values[PROBE_AFTER + kind], before = probes->values[PROBE_BEFORE + kind];
        sum += weights[kind] * log(after * (before > 0 ? before : after)) / 2;
    }
    return isfinite(sum) ? exp(sum) : NAN;
}

static void copy_little_endian(void *to, const void *from)
{
    guint32 words[PROBE_FIELDS];
    memcpy(words, from, sizeof words);
    for (size_t i = 0; i < PROBE_FIELDS; i++)
        words[i] = GUINT32_TO_LE(words[i]);
    memcpy(to, words, sizeof words);
}

size_t probes_pack(const Probes *probes, const char *busy, guint8 bytes[PROBES_MOST_BYTES])
{
    copy_little_endian(bytes, probes->values);
    size_t size = PROBES_BYTES;
    while (busy && *busy && size < PROBES_MOST_BYTES)
        bytes[size++] = (guint8)*busy++;
    return size;
}

bool probes_unpack(const guint8 *bytes, size_t size, Probes *probes, char busy[PROCESS_NAME_BYTES])
{
    if (size < PROBES_BYTES || size > PROBES_MOST_BYTES)
        return false;
    copy_little_endian(probes->values, bytes);
    memcpy(busy, bytes + PROBES_BYTES, size - PROBES_BYTES);
    busy[size - PROBES_BYTES] = '\0';
    return true;
}

enum { STRETCH_RUNS = 10, MOST_MACHINES = 50, FEWEST_SHARES = 4 };

static void read_probed_run(SqlRow *row, void *runs)
{
    ProbedRun run = {.campaign = sqlite3_column_int64(row, 0),
                     .benchmark = sqlite3_column_int64(row, 1),
                     .started_us = sqlite3_column_int64(row, 2),
                     .time_s = sqlite3_column_double(row, 3)};
    char busy[PROCESS_NAME_BYTES];
    const guint8 *bytes = sqlite3_column_blob(row, 4);
    if (probes_unpack(bytes, (size_t)sqlite3_column_bytes(row, 4), &run.probes, busy) &&
        run.probes.values[PROBE_AFTER] > 0)
        g_array_append_val(runs, run);
}

/* Reads up to `most` of its runs, in evenly spaced stretches. */
static bool sample_benchmark(Store *store, StoreId machine, StoreId benchmark, gint64 most, GArray *runs,
                             GError **error)
{
    gint64 last;
    if (!sql_get_integer(store, "SELECT ifnull((SELECT max(sequence) FROM runs WHERE benchmark = ?), 0)",
                         SQL_VALUES(sql_integer(benchmark)), &last, error))
        return false;
    const gint64 stretches = last < most ? 1 : MAX(1, most / STRETCH_RUNS), length = most / stretches;
    for (gint64 i = 0; i < stretches; i++) {
        const gint64 first = MAX(0, (2 * i + 1) * (last + 1) / (2 * stretches) - length / 2);
        if (!sql_each(store,
                      "SELECT (SELECT campaign FROM benchmarks WHERE id = ?1), benchmark, started_us, time_s,"
                      " probes FROM runs WHERE benchmark = ?1 AND sequence >= ?2 AND sequence < ?2 + ?3"
                      " AND machine = ?4 AND outcome = 0 AND probes NOT NULL",
                      SQL_VALUES(sql_integer(benchmark), sql_integer(first), sql_integer(length),
                                 sql_integer(machine)),
                      read_probed_run, runs, error))
            return false;
    }
    return true;
}

static bool sample_machine(Store *store, StoreId machine, size_t most, GArray *runs, GError **error)
{
    g_autoptr(GArray) benchmarks = sql_get_ids(store,
                                               "SELECT benchmarks.id FROM machines CROSS JOIN benchmarks "
                                               "USING (campaign, system) WHERE machines.id = ?",
                                               SQL_VALUES(sql_integer(machine)), error);
    if (!benchmarks)
        return false;
    const size_t chosen = MIN(benchmarks->len, MAX(1, most / STRETCH_RUNS));
    for (size_t i = 0; i < chosen; i++)
        if (!sample_benchmark(store, machine,
                              g_array_index(benchmarks, StoreId, i * benchmarks->len / chosen),
                              (gint64)(most / chosen), runs, error))
            return false;
    return true;
}

GArray *store_node_probes(Store *store, StoreId machine, size_t most, GError **error)
{
    g_autoptr(GArray) machines =
        sql_get_ids(store,
                    "SELECT other.id FROM machines AS own JOIN machines AS other ON other.node = own.node"
                    " AND other.campaign <= own.campaign WHERE own.id = ?"
                    " ORDER BY other.campaign DESC, other.id DESC LIMIT ?",
                    SQL_VALUES(sql_integer(machine), sql_integer(MOST_MACHINES)), error);
    if (!machines)
        return NULL;
    g_autoptr(GArray) runs = g_array_new(FALSE, FALSE, sizeof(ProbedRun));
    for (guint i = 0; i < machines->len && runs->len < most; i++) {
        const size_t share = MAX(1, most / MIN(machines->len - i, FEWEST_SHARES));
        if (!sample_machine(store, g_array_index(machines, StoreId, i), MIN(share, most - runs->len), runs,
                            error))
            return NULL;
    }
    return g_steal_pointer(&runs);
}
