#include "predict/distribution/observed.h"

#include "base/units.h"

#include <gsl/gsl_statistics_double.h>
#include <stdlib.h>
#include <string.h>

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

/* The interned key of a series, and the factor that brings its values to seconds or bytes. */
static const char *series_key(const MetricColumn *series, double *factor)
{
    g_autofree char *key = g_ascii_strdown(series->name, -1);
    char *modifiers = strrchr(key, ':'); /* perf's, as in "cycles:u" */
    if (modifiers && modifiers[1 + strspn(modifiers + 1, "ukhp")] == '\0')
        *modifiers = '\0';
    g_strcanon(key, G_CSET_a_2_z G_CSET_DIGITS, '_');

    const double seconds = units_seconds_in(series->unit);
    *factor = seconds > 0 ? seconds : 1;
    for (size_t i = 0; i < G_N_ELEMENTS(suffixes); i++)
        if (g_str_has_suffix(key, suffixes[i].suffix)) {
            key[strlen(key) - strlen(suffixes[i].suffix)] = '\0';
            if (series->unit[0] == '\0')
                *factor = suffixes[i].factor;
            break;
        }
    for (size_t i = 0; i < G_N_ELEMENTS(synonyms); i++)
        if (g_str_equal(key, synonyms[i].spelling))
            return g_intern_static_string(synonyms[i].key);
    return g_intern_string(key);
}

static Observed *observed_allocate(size_t count, size_t most_counters)
{
    Observed *observed = g_new0(Observed, 1);
    observed->count = count;
    observed->times = g_new(double, count);
    observed->counters = g_new(ObservedCounter, most_counters);
    return observed;
}

/* Adds factor * values[rows[i]] as a counter, unless no row has a value or the key is taken. */
static void add_counter(Observed *observed, const char *key, const double *values, const size_t *rows,
                        double factor)
{
    g_autofree double *picked = g_new(double, observed->count);
    bool any = false;
    for (size_t i = 0; i < observed->count; i++) {
        picked[i] = isfinite(values[rows[i]]) ? factor * values[rows[i]] : NAN;
        any |= !isnan(picked[i]);
    }
    if (any && !observed_counter(observed, key))
        observed->counters[observed->counter_count++] = (ObservedCounter){key, g_steal_pointer(&picked)};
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

static void add_sums(Observed *observed)
{
    for (size_t i = 0; i < G_N_ELEMENTS(sums); i++) {
        const char *key = g_intern_static_string(sums[i].key);
        const double *first = observed_counter(observed, g_intern_static_string(sums[i].first));
        const double *second = observed_counter(observed, g_intern_static_string(sums[i].second));
        if (!first || !second || observed_counter(observed, key))
            continue;
        double *values = g_new(double, observed->count);
        for (size_t run = 0; run < observed->count; run++)
            values[run] = first[run] + second[run];
        observed->counters[observed->counter_count++] = (ObservedCounter){key, values};
    }
}

static int compare_counters(const void *a, const void *b)
{
    return strcmp(((const ObservedCounter *)a)->key, ((const ObservedCounter *)b)->key);
}

Observed *observed_new(const RunTable *runs, size_t count)
{
    const double *times = runs->metrics[0].values;
    const size_t limit = count == ALL_RUNS ? runs->count : MIN(count, runs->count);
    g_autofree size_t *rows = g_new(size_t, limit);
    size_t found = 0;
    for (size_t i = 0; i < runs->count && found < limit; i++)
        if (times[i] >= 0 && times[i] <= OBSERVED_MAX_TIME_S)
            rows[found++] = i;

    g_autoptr(GPtrArray) columns = run_table_columns(runs);
    Observed *observed = observed_allocate(found, columns->len + G_N_ELEMENTS(sums));
    for (size_t i = 0; i < found; i++)
        observed->times[i] = times[rows[i]];
    for (guint i = 1; i < columns->len; i++) {
        const MetricColumn *column = columns->pdata[i];
        double factor;
        const char *key = series_key(column, &factor);
        g_autofree double *spread =
            run_table_holding(runs, column->name) == runs ? NULL : spread_counted(runs, column);
        add_counter(observed, key, spread ? spread : column->values, rows, factor);
    }
    add_sums(observed);
    qsort(observed->counters, observed->counter_count, sizeof(ObservedCounter), compare_counters);
    return observed;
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

void observed_draw_rows(size_t total, size_t count, Draw draw, Random *random, size_t *rows)
{
    if (draw == DRAW_RANDOM && count < total) {
        draw_at_random(rows, count, total, random);
        return;
    }
    const size_t first = random_below(random, total - count + 1);
    for (size_t i = 0; i < count; i++)
        rows[i] = first + i;
}

Observed *observed_draw(const Observed *all, size_t count, Draw draw, Random *random)
{
    count = count == ALL_RUNS ? all->count : MIN(count, all->count);
    g_autofree size_t *rows = g_new(size_t, count);
    observed_draw_rows(all->count, count, draw, random, rows);
    Observed *observed = observed_allocate(count, all->counter_count);
    for (size_t i = 0; i < count; i++)
        observed->times[i] = all->times[rows[i]];
    for (size_t i = 0; i < all->counter_count; i++)
        add_counter(observed, all->counters[i].key, all->counters[i].values, rows, 1);
    return observed;
}

void observed_free(Observed *observed)
{
    if (!observed)
        return;
    for (size_t i = 0; i < observed->counter_count; i++)
        g_free(observed->counters[i].values);
    g_free(observed->counters);
    g_free(observed->times);
    g_free(observed);
}

const double *observed_counter(const Observed *observed, const char *key)
{
    for (size_t i = 0; i < observed->counter_count; i++)
        if (observed->counters[i].key == key)
            return observed->counters[i].values;
    return NULL;
}

double observed_mean_s(const Observed *observed)
{
    return gsl_stats_mean(observed->times, 1, observed->count);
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
