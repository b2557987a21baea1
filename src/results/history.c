#include "results/history.h"

#include "base/error.h"
#include "base/go_name.h"
#include "base/text.h"
#include "results/history_changes.h"
#include "results/history_points.h"

#include <math.h>

#define JOINT_SHARE 0.2 /* of a system's benchmarks */
enum { LEAST_JOINT = 3 };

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
        joint.among +=
            history_point(history, 0)->night < night && history_last_point(history)->night >= night;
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

static bool any_has_values(const GPtrArray *histories)
{
    for (guint i = 0; i < histories->len; i++)
        if (!history_point(histories->pdata[i], 0)->failed)
            return true;
    return false;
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
    if (!any_has_values(histories->histories)) {
        error_set(error, ERROR_INPUT, _("no run of these campaigns has the metric \"%s\""),
                  histories->metric);
        return NULL;
    }
    histories->margin_percent = request->margin_percent
                                    ? *request->margin_percent
                                    : histories_night(histories, histories->nights->len - 1)->margin_percent;
    histories_find_changes(store, histories);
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
        if (history_last_point(other)->night == histories->nights->len - 1 &&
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
            history_last_point(histories->histories->pdata[i])->night == histories->nights->len - 1)
            return true;
    return false;
}

GateFinding histories_judge(const Histories *histories, const History *history)
{
    const size_t nights = histories->nights->len;
    const HistoryPoint *last = history_last_point(history);
    const Campaign *newest = histories_night(histories, nights - 1),
                   *own = histories_night(histories, last->night);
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
