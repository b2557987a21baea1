#include "results/history_points.h"

#include "base/pool.h"
#include "results/steady.h"
#include "results/summary.h"
#include "store/history.h"
#include "store/search.h"

#include <math.h>

enum { NIGHTS_IN_BATCH = 50, LEAST_RUNS_FOR_MODES = 15 };

/* A campaign's points are packed one after another: the HistoryPoint, its Direction in a byte, and then these
 * texts, each with its NUL. */
enum { TEXT_BENCHMARK, TEXT_SYSTEM, TEXT_UNIT, TEXT_ANCHOR, TEXT_ANCHOR_COMMIT, TEXT_COUNT };

typedef struct {
    Store *store;
    const GPtrArray *nights;
    const char *metric;
    GBytes **packed; /* for each night */
    GArray *missing; /* the indices of those that the cache lacks */
    size_t batch;    /* how many of them one thread takes at a time */
    GError **errors; /* for each batch */
    Progress *progress;
} Reader;

char *history_stamp(const Campaign *campaign)
{
    if (campaign->state != CAMPAIGN_DONE && campaign->state != CAMPAIGN_STOPPED)
        return NULL;
    return g_strdup_printf(HISTORY_CACHE_VERSION " %" G_GINT64_FORMAT " %.0f %g", campaign->id,
                           campaign->elapsed_s * 1e9, campaign->rule.threshold_percent);
}

static HistoryPoint summarise(const Campaign *campaign, const RunTable *runs, const MetricColumn *column)
{
    const SummaryOptions options = {.rule = {MEASURE_RMAD, campaign->rule.threshold_percent},
                                    .with_modes = runs->count >= LEAST_RUNS_FOR_MODES,
                                    .processes = runs->processes,
                                    .of_samples = runs->of_samples,
                                    .censored = runs->timed_out ? runs->censored : NULL};
    g_autoptr(Summary) summary =
        summary_new(column ? column->values : NULL, column ? runs->count : 0, &options);
    const bool has_spread = summary->n >= SUMMARY_MIN_RUNS;
    HistoryPoint point = {.median = summary->median,
                          .value = summary->median,
                          .interval = summary->runs >= 3 ? summary->interval : (Interval){NAN, NAN},
                          .p25 = has_spread ? (float)summary->p25 : NAN,
                          .p75 = has_spread ? (float)summary->p75 : NAN,
                          .runs = (guint32)summary->n};
    const Modes *modes = &summary->modes;
    for (size_t i = 0; i < HISTORY_MODES; i++)
        point.modes[i] = modes->count > 1 && i < modes->count ? (float)modes->items[i].location : NAN;
    return point;
}

static const char *revision_of(const Series *series)
{
    return parameters_get(&series->parameters, REVISION_PARAMETER);
}

static const Series *find_anchor(const Campaign *campaign, const GPtrArray *all, const Series *series)
{
    for (guint i = 0; campaign->anchor && i < all->len; i++) {
        const Series *other = all->pdata[i];
        if (g_strcmp0(revision_of(other), campaign->anchor) == 0 &&
            g_str_equal(other->system, series->system) && g_str_equal(other->base_name, series->base_name) &&
            parameters_equal(&other->parameters, &series->parameters, REVISION_PARAMETER))
            return other;
    }
    return NULL;
}

/* The revision that a history follows goes by the benchmark's plain name. */
static char *name_in_history(const Series *series, const GPtrArray *revisions)
{
    const Revision *followed = history_followed_revision(revisions);
    if (!followed || g_strcmp0(revision_of(series), followed->name) != 0)
        return g_strdup(series->name);
    g_auto(Parameters) named = {0};
    g_autofree char *stem = parameters_take_from_name(&named, series->name);
    return parameters_name(stem, &named, REVISION_PARAMETER);
}

static bool pair_with_anchor(const Reader *reader, Store *store, const RunTable *runs, const Series *anchor,
                             HistoryPoint *point, GError **error)
{
    g_autoptr(RunTable) anchor_runs = steady_load_runs(store, anchor, reader->metric, error);
    if (!anchor_runs)
        return false;
    const ComparisonOptions options = {.metric = reader->metric,
                                       .margin_percent = MARGIN_PERCENT_DEFAULT,
                                       .together = true,
                                       .skip_shifts = true};
    g_autoptr(Comparison) comparison = comparison_new(anchor_runs, runs, &options);
    point->value = anchor->stop == STOP_FAILED ? NAN : comparison->ratio;
    point->interval = comparison->interval;
    return true;
}

static bool pack_series(const Reader *reader, Store *store, const Campaign *campaign, const GPtrArray *all,
                        const GPtrArray *revisions, const Series *series, GByteArray *packed, GError **error)
{
    const bool failed = series->stop == STOP_FAILED;
    g_autoptr(RunTable) runs = steady_load_runs(store, series, reader->metric, error);
    if (!runs)
        return false;
    const RunTable *holder = run_table_holding(runs, reader->metric);
    const MetricColumn *column = run_table_metric(holder, reader->metric);
    HistoryPoint point = summarise(campaign, holder, failed ? NULL : column);
    point.failed = failed;
    if (isnan(point.median) && !failed)
        return true;
    const Series *anchor = find_anchor(campaign, all, series);
    if (anchor && !failed && !pair_with_anchor(reader, store, runs, anchor, &point, error))
        return false;

    const Revision *fixed = anchor ? revisions_find(revisions, campaign->anchor) : NULL;
    g_autofree char *name = name_in_history(series, revisions);
    const char *const texts[TEXT_COUNT] = {name, series->system, column ? column->unit : "",
                                           anchor ? campaign->anchor : "", fixed ? fixed->commit.id : ""};
    const guint8 better = (guint8)(column ? column->better : BETTER_LOWER);
    g_byte_array_append(packed, (const guint8 *)&point, sizeof point);
    g_byte_array_append(packed, &better, 1);
    for (size_t i = 0; i < TEXT_COUNT; i++)
        g_byte_array_append(packed, (const guint8 *)texts[i], (guint)strlen(texts[i]) + 1);
    return true;
}

static GBytes *pack_night(const Reader *reader, Store *store, const Campaign *campaign, GError **error)
{
    g_autoptr(GPtrArray) all = store_series(store, campaign->id, error);
    g_autoptr(GPtrArray) revisions = all ? store_revisions(store, campaign->id, error) : NULL;
    if (!revisions)
        return NULL;
    g_autoptr(GByteArray) packed = g_byte_array_new();
    for (guint i = 0; i < all->len; i++) {
        const Series *series = all->pdata[i];
        const bool is_anchor = campaign->anchor && g_strcmp0(revision_of(series), campaign->anchor) == 0;
        if (progress_cancelled(reader->progress, error) ||
            (!is_anchor && !pack_series(reader, store, campaign, all, revisions, series, packed, error)))
            return NULL;
    }
    return g_byte_array_free_to_bytes(g_steal_pointer(&packed));
}

/* Where there are several batches, each has a thread and a handle of its own. */
static void pack_batch(size_t index, void *data)
{
    const Reader *reader = data;
    GError **error = &reader->errors[index];
    const bool several = reader->missing->len > reader->batch;
    g_autoptr(Store) own = several ? store_open(store_path(reader->store), error) : NULL;
    Store *store = own ? own : reader->store;
    if (*error || !store_begin_reading(store, error))
        return;
    const size_t end = MIN((index + 1) * reader->batch, reader->missing->len);
    for (size_t i = index * reader->batch; i < end && !*error; i++) {
        const guint night = g_array_index(reader->missing, guint, i);
        reader->packed[night] = pack_night(reader, store, reader->nights->pdata[night], error);
        progress_advance(reader->progress, 1);
    }
    store_end(store, true, NULL);
}

static bool pack_missing(Reader *reader, GError **error)
{
    const guint count = reader->missing->len;
    reader->batch = g_file_test(store_path(reader->store), G_FILE_TEST_IS_REGULAR) ? NIGHTS_IN_BATCH : count;
    const size_t batches = (count + reader->batch - 1) / reader->batch;
    g_autofree GError **errors = reader->errors = g_new0(GError *, batches);
    progress_expect(reader->progress, count);
    pool_for_each(batches, 0, pack_batch, reader);
    bool packed = true;
    for (size_t i = 0; i < batches; i++) {
        if (errors[i])
            g_propagate_error(packed ? error : NULL, errors[i]);
        packed &= !errors[i];
    }
    /* A store that cannot be written is only slower. */
    if (!packed || !store_begin(reader->store, NULL))
        return packed;
    for (guint i = 0; i < count; i++) {
        const guint night = g_array_index(reader->missing, guint, i);
        const Campaign *campaign = reader->nights->pdata[night];
        g_autofree char *stamp = history_stamp(campaign);
        g_autofree char *topic =
            g_strdup_printf("points %" G_GINT64_FORMAT " %s", campaign->id, reader->metric);
        store_cache(reader->store, topic, stamp, campaign->id, reader->packed[night]);
    }
    store_end(reader->store, true, NULL);
    return true;
}

static void history_free(void *data)
{
    History *history = data;
    g_free(history->benchmark);
    g_free(history->system);
    g_free(history->unit);
    g_free(history->anchor);
    g_free(history->anchor_commit);
    g_array_unref(history->points);
    g_ptr_array_unref(history->changes);
    g_free(history);
}

static guint hash_history(const void *key)
{
    const History *history = key;
    return g_str_hash(history->benchmark) * 31 + g_str_hash(history->system);
}

/* Ratios to different anchors cannot be compared, so each anchor starts a history of its own. */
static gboolean histories_equal(const void *first, const void *second)
{
    const History *a = first, *b = second;
    return g_str_equal(a->benchmark, b->benchmark) && g_str_equal(a->system, b->system) &&
           g_str_equal(a->anchor_commit, b->anchor_commit);
}

/* A failure starts a history only in the newest campaign, where the gate must see it. */
static void unpack_night(GBytes *packed, guint night, bool is_newest, GHashTable *known, GPtrArray *histories)
{
    size_t size;
    const char *bytes = g_bytes_get_data(packed, &size);
    for (size_t at = 0; at + sizeof(HistoryPoint) + 1 < size;) {
        HistoryPoint point;
        memcpy(&point, bytes + at, sizeof point);
        point.night = night;
        const Direction better = (Direction)MIN((guint8)bytes[at + sizeof point], BETTER_UNKNOWN);
        at += sizeof point + 1;
        char *texts[TEXT_COUNT];
        for (size_t i = 0; i < TEXT_COUNT; i++) {
            texts[i] = (char *)bytes + at;
            at += strnlen(texts[i], size - at) + 1;
            if (at > size)
                return;
        }
        const History key = {texts[TEXT_BENCHMARK], texts[TEXT_SYSTEM],
                             .anchor_commit = texts[TEXT_ANCHOR_COMMIT]};
        History *history = g_hash_table_lookup(known, &key);
        if (!history && point.failed && !is_newest)
            continue;
        if (!history) {
            history = g_new(History, 1);
            *history = (History){g_strdup(key.benchmark),
                                 g_strdup(key.system),
                                 g_strdup(texts[TEXT_UNIT]),
                                 g_strdup(texts[TEXT_ANCHOR]),
                                 g_strdup(key.anchor_commit),
                                 better,
                                 g_array_new(FALSE, FALSE, sizeof point),
                                 .changes = g_ptr_array_new()};
            g_hash_table_add(known, history);
            g_ptr_array_add(histories, history);
        }
        g_array_append_val(history->points, point);
    }
}

GPtrArray *history_read_points(Store *store, const GPtrArray *nights, const char *metric, Progress *progress,
                               GError **error)
{
    g_autofree GBytes **packed = g_new0(GBytes *, nights->len);
    g_autoptr(GArray) missing = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint i = 0; i < nights->len; i++) {
        const Campaign *campaign = nights->pdata[i];
        g_autofree char *stamp = history_stamp(campaign);
        g_autofree char *topic = g_strdup_printf("points %" G_GINT64_FORMAT " %s", campaign->id, metric);
        packed[i] = store_cached(store, topic, stamp);
        if (!packed[i])
            g_array_append_val(missing, i);
    }
    Reader reader = {store, nights, metric, packed, missing, .progress = progress};
    GPtrArray *histories = missing->len == 0 || pack_missing(&reader, error)
                               ? g_ptr_array_new_with_free_func(history_free)
                               : NULL;
    g_autoptr(GHashTable) known = g_hash_table_new(hash_history, histories_equal);
    for (guint i = 0; i < nights->len; i++) {
        if (histories)
            unpack_night(packed[i], i, i + 1 == nights->len, known, histories);
        g_bytes_unref(packed[i]);
    }
    return histories;
}

const Revision *history_followed_revision(const GPtrArray *revisions)
{
    const Revision *tree = revisions_find(revisions, REVISION_WORKING_TREE);
    return tree || revisions->len == 0 ? tree : revisions->pdata[revisions->len - 1];
}
