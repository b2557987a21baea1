#include "results/history.h"

#include "base/error.h"
#include "base/go_name.h"
#include "base/text.h"
#include "results/history_points.h"
#include "store/history.h"

#include <math.h>

#define GATE_RISK 0.01  /* that a night like the others fails, over all its benchmarks */
#define JOINT_SHARE 0.2 /* of a system's benchmarks */
enum { LEAST_JOINT = 3 };

static const Campaign *night_at(const Histories *histories, size_t index)
{
    return histories->nights->pdata[index];
}

static const HistoryPoint *last_point(const History *history)
{
    return history_point(history, history->points->len - 1);
}

size_t history_point_before(const History *history, size_t point)
{
    while (point > 0 && isnan(history_point(history, --point)->value))
        continue;
    return point;
}

/* Choosing the campaigns. */

static int by_date(const void *first, const void *second)
{
    const Campaign *a = *(Campaign *const *)first, *b = *(Campaign *const *)second;
    return (a->created_us > b->created_us) - (a->created_us < b->created_us);
}

static int by_commit(const void *first, const void *second)
{
    const Campaign *a = *(Campaign *const *)first, *b = *(Campaign *const *)second;
    const gint64 a_us = a->commit.date_us ? a->commit.date_us : a->created_us;
    const gint64 b_us = b->commit.date_us ? b->commit.date_us : b->created_us;
    return (a_us > b_us) - (a_us < b_us);
}

/* The campaigns of a file that was imported under a name are called NAME-THIS and NAME-THAT. */
static bool is_named(const Campaign *campaign, const char *name)
{
    return !name || g_str_equal(campaign->given_name, name) ||
           (campaign->imported && g_str_has_prefix(campaign->given_name, name) &&
            campaign->given_name[strlen(name)] == '-');
}

static size_t count_named(const GPtrArray *campaigns, const char *name)
{
    size_t count = 0;
    for (guint i = 0; i < campaigns->len; i++)
        count += is_named(campaigns->pdata[i], name);
    return count;
}

static bool choose_nights(Store *store, const HistoryRequest *request, Histories *histories, GError **error)
{
    g_autoptr(GPtrArray) all = store_campaigns(store, error);
    if (!all)
        return false;
    const size_t namesakes = count_named(all, request->name);
    if (request->name && namesakes == 0 && !request->or_all) {
        g_autoptr(Campaign) one = store_find_campaign(store, request->name, error);
        if (!one)
            return false;
        histories->name = g_strdup(one->given_name);
    } else if (namesakes > 1 || !request->or_all) {
        histories->name = g_strdup(request->name);
    }
    for (guint i = 0; i < all->len; i++) {
        Campaign *campaign = all->pdata[i];
        if (campaign->is_bisection || !is_named(campaign, histories->name))
            continue;
        g_autoptr(GPtrArray) revisions = store_revisions(store, campaign->id, error);
        if (!revisions)
            return false;
        const Revision *followed = history_followed_revision(revisions);
        g_autoptr(Campaign) spare = g_new0(Campaign, 1);
        if (followed) {
            commit_clear(&campaign->commit);
            campaign->commit = commit_copy(&followed->commit);
        }
        g_ptr_array_add(histories->nights, campaign);
        all->pdata[i] = g_steal_pointer(&spare);
    }
    g_ptr_array_sort(histories->nights, request->by_commit ? by_commit : by_date);
    return histories->nights->len > 0 ||
           error_set(error, ERROR_INPUT,
                     _("there is no campaign yet; run one night after night, or import a table of results"));
}

/* Finding the changes. */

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
    const double scale = linear_scale(history), value = last_point(history)->value;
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
        if (last_point(history)->night == nights - 1)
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
        judged += last_point(history)->night == histories->nights->len - 1;
        const Campaign *last = night_at(histories, last_point(history)->night);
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

static void take_findings(Store *store, Histories *histories)
{
    const GPtrArray *all = histories->histories;
    g_autofree char *stamp = stamp_of_nights(histories->nights);
    g_autofree char *topic = g_strdup_printf("changes %d %s\n%s", histories->by_commit, histories->metric,
                                             histories->name ? histories->name : "");
    histories->findings = store_cached(store, topic, stamp);
    if (!histories->findings || g_bytes_get_size(histories->findings) < all->len * sizeof(Newest)) {
        g_bytes_unref(histories->findings);
        histories->findings = analyse(histories);
        store_cache(store, topic, stamp, night_at(histories, histories->nights->len - 1)->id,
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

/* Ranking them. */

bool history_change_is_worse(const HistoryChange *change)
{
    const Direction better = change->kind == CHANGE_LEVEL ? change->of->better : BETTER_LOWER;
    return better == (change->after > change->before ? BETTER_LOWER : BETTER_HIGHER);
}

/* Worse levels, then more variability, then the rest likewise; the largest first in each. */
static int compare_changes(const HistoryChange *a, const HistoryChange *b)
{
    const int a_class = !a ? 4 : 2 * !history_change_is_worse(a) + (a->kind != CHANGE_LEVEL);
    const int b_class = !b ? 4 : 2 * !history_change_is_worse(b) + (b->kind != CHANGE_LEVEL);
    if (a_class != b_class || !a || !b)
        return a_class - b_class;
    const double a_size = fmin(fabs(log(a->ratio)), INFINITY), b_size = fmin(fabs(log(b->ratio)), INFINITY);
    return (a_size < b_size) - (a_size > b_size);
}

static int worst_change_first(const void *a, const void *b)
{
    return compare_changes(*(HistoryChange *const *)a, *(HistoryChange *const *)b);
}

static int worst_history_first(const void *a, const void *b)
{
    return compare_changes((*(History *const *)a)->worst, (*(History *const *)b)->worst);
}

static int earliest_first(const void *first, const void *second)
{
    const HistoryChange *a = *(HistoryChange *const *)first, *b = *(HistoryChange *const *)second;
    return (a->point > b->point) - (a->point < b->point);
}

static void rank(Histories *histories)
{
    for (guint i = 0; i < histories->histories->len; i++) {
        History *history = histories->histories->pdata[i];
        g_ptr_array_sort(history->changes, worst_change_first);
        history->worst = history->changes->len ? history->changes->pdata[0] : NULL;
        g_ptr_array_extend(histories->changes, history->changes, NULL, NULL);
        g_ptr_array_sort(history->changes, earliest_first);
        histories->several_systems |=
            !g_str_equal(history->system, ((const History *)histories->histories->pdata[0])->system);
    }
    g_ptr_array_sort(histories->changes, worst_change_first);
    g_ptr_array_sort(histories->histories, worst_history_first);
}

/* Changes that many share. */

static size_t night_of(const HistoryChange *change)
{
    return history_point(change->of, change->point)->night;
}

/* The changes of level on `system` within a campaign of `night`. */
static JointChange gather(const GPtrArray *histories, const char *system, size_t night)
{
    JointChange joint = {.system = system, .night = night};
    g_autofree double *ratios = g_new(double, histories->len);
    for (guint i = 0; i < histories->len; i++) {
        const History *history = histories->pdata[i];
        if (!g_str_equal(history->system, system))
            continue;
        joint.among += history_point(history, 0)->night < night && last_point(history)->night >= night;
        for (guint j = 0; j < history->changes->len; j++) {
            const HistoryChange *change = history->changes->pdata[j];
            if (change->kind == CHANGE_LEVEL && night_of(change) + 1 >= night &&
                night_of(change) <= night + 1) {
                ratios[joint.worse + joint.better] = change->ratio;
                ++*(history_change_is_worse(change) ? &joint.worse : &joint.better);
                break;
            }
        }
    }
    joint.ratio = changepoints_level(ratios, joint.worse + joint.better);
    return joint;
}

static int largest_first(const void *first, const void *second)
{
    const JointChange *a = first, *b = second;
    return (a->worse + a->better < b->worse + b->better) - (a->worse + a->better > b->worse + b->better);
}

/* Each is named after the night on which most of its changes fall. */
static void find_joint_on(Histories *histories, const char *system)
{
    const GPtrArray *all = histories->histories;
    const size_t nights = histories->nights->len;
    g_autofree size_t *counts = g_new0(size_t, nights + 2);
    for (guint i = 0; i < all->len; i++) {
        const History *history = all->pdata[i];
        for (guint j = 0; j < history->changes->len && g_str_equal(history->system, system); j++) {
            const HistoryChange *change = history->changes->pdata[j];
            counts[night_of(change)] += change->kind == CHANGE_LEVEL;
        }
    }
    for (size_t night = 2; night < nights; night++) {
        const size_t *count = counts + night;
        if (count[0] <= MAX(count[-2], count[-1]) || count[0] < MAX(count[1], count[2]) ||
            count[-1] + count[0] + count[1] < LEAST_JOINT)
            continue;
        const JointChange joint = gather(all, system, night);
        if ((double)(joint.worse + joint.better) >= JOINT_SHARE * (double)joint.among)
            g_array_append_val(histories->joint, joint);
    }
}

static void find_joint(Histories *histories)
{
    g_autoptr(GHashTable) systems = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < histories->histories->len; i++) {
        const char *system = g_intern_string(((const History *)histories->histories->pdata[i])->system);
        if (g_hash_table_add(systems, (char *)system))
            find_joint_on(histories, system);
    }
    g_array_sort(histories->joint, largest_first);
}

/* The machines around them. */

static const Campaign *side_of(const Histories *histories, const HistoryChange *change, SideName side)
{
    return history_campaign(histories, change->of,
                            side == SIDE_A ? history_point_before(change->of, change->earliest)
                                           : change->latest);
}

static char *record_key(const Histories *histories, const HistoryChange *change, SideName side)
{
    return g_strdup_printf("%" G_GINT64_FORMAT " %s", side_of(histories, change, side)->id,
                           change->of->system);
}

const char *histories_machine(const Histories *histories, const HistoryChange *change, SideName side)
{
    g_autofree char *key = record_key(histories, change, side);
    return g_hash_table_lookup(histories->records, key);
}

static bool read_records(Store *store, Histories *histories, GError **error)
{
    for (guint i = 0; i < histories->changes->len; i++) {
        const HistoryChange *change = histories->changes->pdata[i];
        for (SideName side = 0; side < SIDE_COUNT; side++) {
            if (histories_machine(histories, change, side))
                continue;
            char *record =
                store_machine_record(store, side_of(histories, change, side)->id, change->of->system, error);
            if (!record)
                return false;
            g_hash_table_insert(histories->records, record_key(histories, change, side), record);
        }
    }
    return true;
}

static bool keep_benchmark(GPtrArray *histories, const char *name, GError **error)
{
    g_autofree const char **names = g_new0(const char *, histories->len + 1);
    bool is_known = false;
    for (guint i = 0; i < histories->len; i++) {
        names[i] = ((const History *)histories->pdata[i])->benchmark;
        is_known |= g_str_equal(names[i], name) || go_name_matches(names[i], name, false);
    }
    if (!is_known) {
        const char *similar = text_suggest(name, names);
        if (similar)
            return error_set(error, ERROR_INPUT, _("no benchmark is named \"%s\"; did you mean \"%s\"?"),
                             name, similar);
        return error_set(error, ERROR_INPUT, _("these campaigns have no benchmark named \"%s\""), name);
    }
    for (guint i = histories->len; i-- > 0;)
        if (!g_str_equal(names[i], name) && !go_name_matches(names[i], name, false))
            g_ptr_array_remove_index(histories, i);
    return true;
}

Histories *histories_load(Store *store, const HistoryRequest *request, Progress *progress, GError **error)
{
    g_autoptr(Histories) histories = g_new(Histories, 1);
    *histories = (Histories){.metric = g_strdup(request->metric ? request->metric : METRIC_TIME),
                             .by_commit = request->by_commit,
                             .nights = g_ptr_array_new_with_free_func((GDestroyNotify)campaign_free),
                             .changes = g_ptr_array_new(),
                             .joint = g_array_new(FALSE, FALSE, sizeof(JointChange)),
                             .records = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
    if (!choose_nights(store, request, histories, error) ||
        !(histories->histories =
              history_read_points(store, histories->nights, histories->metric, progress, error)))
        return NULL;
    if (histories->histories->len == 0) {
        error_set(error, ERROR_INPUT, _("no run of these campaigns has the metric \"%s\""),
                  histories->metric);
        return NULL;
    }
    histories->margin_percent = request->margin_percent
                                    ? *request->margin_percent
                                    : night_at(histories, histories->nights->len - 1)->margin_percent;
    take_findings(store, histories);
    find_joint(histories);
    if (request->benchmark && !keep_benchmark(histories->histories, request->benchmark, error))
        return NULL;
    rank(histories);
    return read_records(store, histories, error) ? g_steal_pointer(&histories) : NULL;
}

void histories_free(Histories *histories)
{
    g_free(histories->name);
    g_free(histories->metric);
    g_ptr_array_unref(histories->nights);
    g_clear_pointer(&histories->histories, g_ptr_array_unref);
    g_ptr_array_unref(histories->changes);
    g_array_unref(histories->joint);
    g_hash_table_unref(histories->records);
    g_bytes_unref(histories->findings);
    g_free(histories);
}

/* The gate. */

static bool newest_has(const Histories *histories, const History *like, bool same_benchmark)
{
    for (guint i = 0; i < histories->histories->len; i++) {
        const History *other = histories->histories->pdata[i];
        if (last_point(other)->night == histories->nights->len - 1 &&
            g_str_equal(other->system, like->system) &&
            (!same_benchmark || g_str_equal(other->benchmark, like->benchmark)))
            return true;
    }
    return false;
}

static bool judges_any(const Histories *histories)
{
    for (guint i = 0; i < histories->histories->len; i++)
        if (((const History *)histories->histories->pdata[i])->newest.earlier >= NIGHTS_TO_JUDGE_BY &&
            last_point(histories->histories->pdata[i])->night == histories->nights->len - 1)
            return true;
    return false;
}

GateFinding histories_judge(const Histories *histories, const History *history)
{
    const size_t nights = histories->nights->len;
    const HistoryPoint *last = last_point(history);
    const Campaign *newest = night_at(histories, nights - 1), *own = night_at(histories, last->night);
    if (own != newest) {
        const bool same_suite = histories->name || g_str_equal(own->given_name, newest->given_name) ||
                                (own->imported && newest->imported);
        const bool gone = same_suite && last->night == nights - 2 && !newest_has(histories, history, true) &&
                          (!histories->several_systems || newest_has(histories, history, false));
        return gone ? GATE_MISSING : GATE_PASSED;
    }
    if (last->failed)
        return GATE_FAILED;
    const double worse_percent =
        100 * (history->newest.ratio - 1) * (history->better == BETTER_LOWER ? 1 : -1);
    if (history->newest.is_beyond && worse_percent > histories->margin_percent &&
        history->better != BETTER_UNKNOWN)
        return GATE_SLOWER;
    if (newest->state != CAMPAIGN_DONE)
        return GATE_UNFINISHED;
    if (isnan(last->value) || history->better == BETTER_UNKNOWN)
        return GATE_NO_RUNS;
    /* A benchmark that has just joined a suite cannot have got slower. */
    return history->newest.earlier < NIGHTS_TO_JUDGE_BY && !judges_any(histories) ? GATE_PENDING
                                                                                  : GATE_PASSED;
}
