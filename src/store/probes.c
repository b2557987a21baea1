#include "store/probes.h"

#include "store/sql.h"

#include <math.h>

const char *const probe_field_names[PROBE_FIELDS] = {
    "compute",       "memory",        "faults",       "calls",     "compute_before",
    "memory_before", "faults_before", "calls_before", "others",    "idle",
    "on_cpu",        "waited",        "stolen",       "preempted", "usual"};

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
        [PROBE_COMPUTE] = 0.3, [PROBE_MEMORY] = 0.15, [PROBE_FAULTS] = 0.35, [PROBE_CALLS] = 0.2};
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

typedef struct {
    GArray *runs;
    size_t most;
} Gathering;

static void read_probed_run(SqlRow *row, void *data)
{
    const Gathering *gathering = data;
    ProbedRun run = {.campaign = sqlite3_column_int64(row, 0),
                     .benchmark = sqlite3_column_int64(row, 1),
                     .started_us = sqlite3_column_int64(row, 2)};
    char busy[PROCESS_NAME_BYTES];
    const guint8 *bytes = sqlite3_column_blob(row, 3);
    if (gathering->runs->len < gathering->most &&
        probes_unpack(bytes, (size_t)sqlite3_column_bytes(row, 3), &run.probes, busy) &&
        run.probes.values[PROBE_AFTER] > 0)
        g_array_append_val(gathering->runs, run);
}

GArray *store_node_probes(Store *store, StoreId machine, size_t most, GError **error)
{
    /* Short runs are probed only now and then, so more rows are read than are kept. */
    enum { ROWS_FOR_PROBE = 4 };
    g_autoptr(GArray) machines =
        sql_get_ids(store,
                    "SELECT other.id FROM machines AS own JOIN machines AS other ON other.node = own.node"
                    " AND other.campaign <= own.campaign WHERE own.id = ?"
                    " ORDER BY other.campaign DESC, other.id DESC LIMIT ?",
                    SQL_VALUES(sql_integer(machine), sql_integer(most)), error);
    if (!machines)
        return NULL;
    g_autoptr(GArray) runs = g_array_new(FALSE, FALSE, sizeof(ProbedRun));
    for (guint i = 0; i < machines->len && runs->len < most; i++)
        if (!sql_each(
                store,
                "SELECT campaign, benchmark, started_us, probes FROM machines"
                " CROSS JOIN benchmarks USING (campaign, system) CROSS JOIN runs ON benchmark = benchmarks.id"
                " WHERE machines.id = ?1 AND machine = ?1 AND outcome = 0 AND probes NOT NULL LIMIT ?2",
                SQL_VALUES(sql_integer(g_array_index(machines, StoreId, i)),
                           sql_integer((most - runs->len) * ROWS_FOR_PROBE)),
                read_probed_run, &(Gathering){runs, most}, error))
            return NULL;
    return g_steal_pointer(&runs);
}
