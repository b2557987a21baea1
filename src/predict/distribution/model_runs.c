#include "predict/distribution/model_runs.h"

#include "base/units.h"

#include <gsl/gsl_statistics_double.h>
#include <stdlib.h>
#include <string.h>

/* Thirty years. A longer time is no measurement, and its powers would overflow. */
static const double longest_time_s = 1e9;

const char *const draw_names[] = {"random", "row", NULL};

/* Units that a column's name may end in. */
static const struct {
    const char *suffix;
    double factor;
} suffixes[] = {{"_s", 1},     {"_ms", 1e-3}, {"_us", 1e-6}, {"_ns", 1e-9},
                {"_bytes", 1}, {"_kb", 1024}, {"_kib", 1024}};

static const struct {
    const char *spelling, *key;
} synonyms[] = {
    {"user", METRIC_USER_TIME},
    {"sys", METRIC_SYSTEM_TIME},
    {"sys_time", METRIC_SYSTEM_TIME},
    {"system", METRIC_SYSTEM_TIME},
    {"maxrss", METRIC_MAX_RSS},
    {"cpu_cycles", "cycles"},
    {"branch_instructions", "branches"},
    {"faults", "page_faults"},
    {"cs", "context_switches"},
    {"migrations", "cpu_migrations"},
    {"idle_cycles_frontend", "stalled_cycles_frontend"},
    {"idle_cycles_backend", "stalled_cycles_backend"},
};

static const struct {
    const char *key, *first, *second;
} sums[] = {
    {"page_faults", METRIC_MINOR_FAULTS, METRIC_MAJOR_FAULTS},
    {"context_switches", METRIC_VOLUNTARY_SWITCHES, METRIC_INVOLUNTARY_SWITCHES},
    {"task_clock", METRIC_USER_TIME, METRIC_SYSTEM_TIME},
};

/* The interned key of a column, and the factor that brings its values to seconds or bytes. */
static const char *counter_key(const MetricColumn *column, double *factor)
{
    g_autofree char *key = g_ascii_strdown(column->name, -1);
    char *modifiers = strrchr(key, ':'); /* perf's, as in "cycles:u" */
    if (modifiers && modifiers[1 + strspn(modifiers + 1, "ukhp")] == '\0')
        *modifiers = '\0';
    g_strcanon(key, G_CSET_a_2_z G_CSET_DIGITS, '_');

    const double seconds = units_seconds_in(column->unit);
    *factor = seconds > 0 ? seconds : 1;
    for (size_t i = 0; i < G_N_ELEMENTS(suffixes); i++)
        if (g_str_has_suffix(key, suffixes[i].suffix)) {
            key[strlen(key) - strlen(suffixes[i].suffix)] = '\0';
            if (column->unit[0] == '\0')
                *factor = suffixes[i].factor;
            break;
        }
    for (size_t i = 0; i < G_N_ELEMENTS(synonyms); i++)
        if (g_str_equal(key, synonyms[i].spelling))
            return g_intern_static_string(synonyms[i].key);
    return g_intern_string(key);
}

/* A counter that has runs of its own: their values are spread over the timed runs, in order. */
static double *spread_counted(const RunTable *runs, const MetricColumn *column)
{
    g_autofree double *present = g_new(double, runs->counted->count);
    size_t count = 0;
    for (size_t i = 0; i < runs->counted->count; i++)
        if (!isnan(column->values[i]))
            present[count++] = column->values[i];
    double *values = g_new(double, runs->count);
    for (size_t i = 0; i < runs->count; i++)
        values[i] = count ? present[i * count / runs->count] : NAN;
    return values;
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(((const MetricColumn *)a)->name, ((const MetricColumn *)b)->name);
}

size_t runs_sound_times(const RunTable *runs, size_t limit, double *times_s, size_t *rows)
{
    size_t count = 0;
    for (size_t row = 0; row < runs->count && count < limit; row++) {
        const double time_s = runs_times(runs)[row];
        if (!(time_s >= 0 && time_s <= longest_time_s) || (runs->timed_out > 0 && runs->censored[row]))
            continue;
        if (rows)
            rows[count] = row;
        times_s[count++] = time_s;
    }
    return count;
}

RunTable *runs_for_model(const RunTable *runs, size_t count)
{
    const size_t limit = count == ALL_RUNS ? runs->count : MIN(count, runs->count);
    g_autofree size_t *rows = g_new(size_t, limit);
    g_autofree double *values = g_new(double, limit);
    count = runs_sound_times(runs, limit, values, rows);
    RunTable *table = run_table_of_times(values, count);

    g_autoptr(GPtrArray) columns = run_table_columns(runs);
    for (guint index = 1; index < columns->len; index++) {
        const MetricColumn *column = columns->pdata[index];
        g_autofree double *spread =
            run_table_holding(runs, column->name) == runs ? NULL : spread_counted(runs, column);
        const double *totals = spread ? spread : column->values;
        double factor;
        const char *key = counter_key(column, &factor);
        bool any = false;
        for (size_t i = 0; i < count; i++) {
            values[i] = isfinite(totals[rows[i]]) ? factor * totals[rows[i]] : NAN;
            any |= !isnan(values[i]);
        }
        if (any && !runs_counter(table, key))
            memcpy(run_table_add_metric(table, key, "", BETTER_LOWER), values, count * sizeof *values);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(sums); i++) {
        const double *first = runs_counter(table, sums[i].first),
                     *second = runs_counter(table, sums[i].second);
        if (!first || !second || runs_counter(table, sums[i].key))
            continue;
        double *sum = run_table_add_metric(table, sums[i].key, "", BETTER_LOWER);
        for (size_t row = 0; row < count; row++)
            sum[row] = first[row] + second[row];
    }
    qsort(table->metrics + 1, table->metric_count - 1, sizeof(MetricColumn), compare_names);
    return table;
}

/* Floyd's sampling, with `rows` kept in order. */
static void draw_at_random(size_t *rows, size_t count, size_t total, Random *random)
{
    for (size_t taken = 0; taken < count; taken++) {
        const size_t last = total - count + taken;
        const size_t row = random_below(random, last + 1);
        size_t place = taken;
        while (place > 0 && rows[place - 1] >= row)
            place--;
        if (place < taken && rows[place] == row) {
            rows[taken] = last;
        } else {
            memmove(rows + place + 1, rows + place, (taken - place) * sizeof *rows);
            rows[place] = row;
        }
    }
}

void runs_draw_rows(size_t total, size_t count, Draw draw, Random *random, size_t *rows)
{
    if (draw == DRAW_RANDOM && count < total) {
        draw_at_random(rows, count, total, random);
        return;
    }
    const size_t first = random_below(random, total - count + 1);
    for (size_t i = 0; i < count; i++)
        rows[i] = first + i;
}

RunTable *runs_draw(const RunTable *all, size_t count, Draw draw, Random *random)
{
    count = count == ALL_RUNS ? all->count : MIN(count, all->count);
    g_autofree size_t *rows = g_new(size_t, count);
    runs_draw_rows(all->count, count, draw, random, rows);
    return run_table_select(all, rows, count);
}

const double *runs_counter(const RunTable *runs, const char *key)
{
    const MetricColumn *column = run_table_metric(runs, key);
    return column ? column->values : NULL;
}

double runs_mean_s(const RunTable *runs)
{
    return gsl_stats_mean(runs_times(runs), 1, runs->count);
}

size_t counter_keys_count(const char *const *keys)
{
    return g_strv_length((char **)keys);
}

void counter_keys_write(const char *const *keys, GByteArray *bytes)
{
    bytes_put_size(bytes, counter_keys_count(keys));
    for (; *keys; keys++)
        bytes_put_string(bytes, *keys);
}

const char **counter_keys_read(ByteReader *reader)
{
    const size_t count = bytes_get_count(reader, 1);
    const char **keys = g_new0(const char *, count + 1);
    for (size_t i = 0; i < count; i++) {
        g_autofree char *key = bytes_get_string(reader);
        keys[i] = g_intern_string(key);
    }
    return keys;
}
