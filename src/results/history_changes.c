#include "results/history_changes.h"

#include "results/history_points.h"
#include "store/history.h"

#include <math.h>

#define GATE_RISK 0.01 /* that a night like the others fails, over all its benchmarks */

/* Levels are logarithms, so this is 0; but where some value has none, they are values over this. */
static double linear_scale(const History *history)
{
    double largest = 0;
    bool positive = true;
    for (guint i = 0; i < history->points->len; i++) {
        largest = fmax(largest, fabs(history_point(history, i)->value));
        positive &= !(history_point(history, i)->value <= 0);
    }
    return positive ? 0 : largest > 0 ? largest : 1;
}

/* `columns` gives each night's place among the `count` that the suite has. */
static NightSeries series_of(const History *history, const size_t *columns, size_t count)
{
    NightSeries series = {.levels = g_new(double, count), .spreads = g_new(double, count)};
    for (size_t i = 0; i < count; i++)
        series.levels[i] = series.spreads[i] = NAN;
    const double scale = linear_scale(history);
    for (guint i = 0; i < history->points->len; i++) {
        const HistoryPoint *point = history_point(history, i);
        series.levels[columns[point->night]] = scale > 0 ? point->value / scale : log(point->value);
        series.spreads[columns[point->night]] = (point->p75 - point->p25) / point->median;
    }
    return series;
}

static size_t point_in_column(const History *history, const size_t *columns, size_t column)
{
    size_t point = 0;
    while (columns[history_point(history, point)->night] < column)
        point++;
    return point;
}

static void add_changes(const History *history, size_t index, const NightSeries *series,
                        const size_t *columns, GArray *changes)
{
    for (ChangeKind kind = 0; kind < CHANGE_KIND_COUNT; kind++) {
        const double scale = kind == CHANGE_LEVEL ? linear_scale(history) : 0;
        for (guint i = 0; i < series->changes[kind]->len; i++) {
            const ChangePoint *found = &g_array_index(series->changes[kind], ChangePoint, i);
            HistoryChange change = {.history = index,
                                    .kind = kind,
                                    .point = point_in_column(history, columns, found->at),
                                    .earliest = point_in_column(history, columns, found->earliest),
                                    .latest = point_in_column(history, columns, found->latest),
                                    .before = scale > 0 ? scale * found->before : exp(found->before),
                                    .after = scale > 0 ? scale * found->after : exp(found->after)};
            change.ratio = change.before > 0 && change.after >= 0 ? change.after / change.before : NAN;
            const double reach = scale > 0 ? NAN : exp(found->reach);
            change.interval = (Interval){change.ratio / reach, change.ratio * reach};
            g_array_append_val(changes, change);
        }
    }
}

static Newest judge_newest(const History *history, const NightSeries *series, size_t count, double risk)
{
    const GArray *changes = series->changes[CHANGE_LEVEL];
    const LastNight alone = nights_judge_last(series->levels, count, changes, risk / 2);
    const LastNight among =
        series->cleared ? nights_judge_last(series->cleared, count, changes, risk / 2) : alone;
    const double scale = linear_scale(history), value = history_last_point(history)->value;
    const double ratio =
        scale > 0 && alone.shift != 0 ? value / fmax(0, value - scale * alone.shift) : exp(alone.shift);
    return (Newest){alone.earlier, isnan(alone.shift) ? NAN : ratio, fmin(alone.reach, among.reach),
                    fabs(alone.shift) > alone.reach || among.shift * copysign(1, alone.shift) > among.reach};
}

/* `members` are the indices of histories that are measured together. */
static void analyse_suite(const Histories *histories, const GArray *members, double risk, Newest *newest,
                          GArray *changes)
{
    const size_t nights = histories->nights->len;
    g_autofree size_t *columns = g_new0(size_t, nights);
    for (guint i = 0; i < members->len; i++) {
        const History *history = histories->histories->pdata[g_array_index(members, guint, i)];
        for (guint point = 0; point < history->points->len; point++)
            columns[history_point(history, point)->night] = 1;
    }
    size_t count = 0;
    for (size_t night = 0; night < nights; night++)
        columns[night] = columns[night] ? count++ : count;
    g_autofree NightSeries *series = g_new(NightSeries, members->len);
    for (guint i = 0; i < members->len; i++)
        series[i] = series_of(histories->histories->pdata[g_array_index(members, guint, i)], columns, count);
    nights_find_changes(series, members->len, count);
    for (guint i = 0; i < members->len; i++) {
        const guint index = g_array_index(members, guint, i);
        const History *history = histories->histories->pdata[index];
        add_changes(history, index, &series[i], columns, changes);
        if (history_last_point(history)->night == nights - 1)
            newest[index] = judge_newest(history, &series[i], count, risk);
        night_series_clear(&series[i]);
    }
}

/* A Newest for each history, and then the HistoryChanges. */
static GBytes *analyse(const Histories *histories)
{
    const GPtrArray *all = histories->histories;
    g_autofree Newest *newest = g_new0(Newest, all->len);
    g_autoptr(GHashTable) suites =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref);
    double judged = 0;
    for (guint i = 0; i < all->len; i++) {
        const History *history = all->pdata[i];
        newest[i] = (Newest){history->points->len - 1, NAN, NAN, false};
        if (history->points->len < CHANGEPOINTS_MIN_VALUES)
            continue;
        judged += history_last_point(history)->night == histories->nights->len - 1;
        const Campaign *last = histories_night(histories, history_last_point(history)->night);
        g_autofree char *suite =
            g_strjoin("\n", history->system, last->imported ? "" : last->given_name, NULL);
        if (!g_hash_table_contains(suites, suite))
            g_hash_table_insert(suites, g_strdup(suite), g_array_new(FALSE, FALSE, sizeof(guint)));
        g_array_append_val(g_hash_table_lookup(suites, suite), i);
    }
    g_autoptr(GArray) changes = g_array_new(FALSE, FALSE, sizeof(HistoryChange));
    g_autoptr(GList) members = g_hash_table_get_values(suites);
    for (const GList *suite = members; suite; suite = suite->next)
        analyse_suite(histories, suite->data, GATE_RISK / fmax(judged, 1), newest, changes);
    GByteArray *findings = g_byte_array_new();
    g_byte_array_append(findings, (const guint8 *)newest, all->len * (guint)sizeof(Newest));
    g_byte_array_append(findings, (const guint8 *)changes->data, changes->len * (guint)sizeof(HistoryChange));
    return g_byte_array_free_to_bytes(findings);
}

/* NULL unless every night has one. */
static char *stamp_of_nights(const GPtrArray *nights)
{
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    for (guint i = 0; i < nights->len; i++) {
        g_autofree char *stamp = history_stamp(nights->pdata[i]);
        if (!stamp)
            return NULL;
        g_checksum_update(sum, (const guchar *)stamp, (gssize)strlen(stamp) + 1);
    }
    return g_strdup(g_checksum_get_string(sum));
}

void histories_find_changes(Store *store, Histories *histories)
{
    const GPtrArray *all = histories->histories;
    g_autofree char *stamp = stamp_of_nights(histories->nights);
    g_autofree char *topic = g_strdup_printf("changes %d %s\n%s", histories->by_commit, histories->metric,
                                             histories->name ? histories->name : "");
    histories->findings = store_cached(store, topic, stamp);
    if (!histories->findings || g_bytes_get_size(histories->findings) < all->len * sizeof(Newest)) {
        g_bytes_unref(histories->findings);
        histories->findings = analyse(histories);
        store_cache(store, topic, stamp, histories_night(histories, histories->nights->len - 1)->id,
                    histories->findings);
    }
    size_t size;
    Newest *newest = (void *)g_bytes_get_data(histories->findings, &size);
    HistoryChange *changes = (void *)(newest + all->len);
    for (guint i = 0; i < all->len; i++)
        ((History *)all->pdata[i])->newest = newest[i];
    for (size_t i = 0; i < (size - all->len * sizeof(Newest)) / sizeof(HistoryChange); i++) {
        HistoryChange *change = &changes[i];
        History *history = change->history < all->len ? all->pdata[change->history] : NULL;
        if (!history || change->kind >= CHANGE_KIND_COUNT ||
            MAX(MAX(change->earliest, change->point), change->latest) >= history->points->len)
            continue;
        change->of = history;
        g_ptr_array_add(history->changes, change);
    }
}
