#include "results/bisection.h"

#include "base/error.h"
#include "results/pairs.h"

#include <math.h>

void bisection_free(Bisection *bisection)
{
    g_clear_pointer(&bisection->revisions, g_ptr_array_unref);
    g_clear_pointer(&bisection->series, g_ptr_array_unref);
    g_clear_pointer(&bisection->whole, comparison_free);
    bisect_search_clear(&bisection->search);
    g_free(bisection->members);
    g_free(bisection);
}

static bool is_at(const Series *series, const Revision *revision)
{
    return g_strcmp0(parameters_get(&series->parameters, REVISION_PARAMETER), revision->name) == 0;
}

static bool are_namesakes(const Series *a, const Series *b)
{
    return g_str_equal(a->system, b->system) && g_str_equal(a->base_name, b->base_name) &&
           parameters_equal(&a->parameters, &b->parameters, REVISION_PARAMETER);
}

static bool shows_change(const Comparison *comparison)
{
    return comparison && (comparison->outcome == OUTCOME_SLOWER || comparison->outcome == OUTCOME_FASTER);
}

/* A slowdown before a speed-up, and then by how far the interval is from no change. */
static double clarity(const Comparison *comparison)
{
    const double distance = fmax(log(comparison->interval.low), -log(comparison->interval.high));
    return (comparison->outcome == OUTCOME_SLOWER ? 100 : 0) + (isnan(distance) ? -100 : fmin(distance, 50));
}

/* Once another commit has a series, the choice has been made. */
static bool choose_subject(Bisection *bisection, Store *store, const Campaign *campaign, GError **error)
{
    const Revision *good = bisection->revisions->pdata[BISECT_GOOD],
                   *bad = bisection->revisions->pdata[BISECT_BAD];
    const Series *probe = NULL;
    for (guint i = 0; i < bisection->series->len; i++)
        if (!is_at(bisection->series->pdata[i], good) && !is_at(bisection->series->pdata[i], bad))
            probe = bisection->series->pdata[i];
    g_autoptr(GArray) pairs = pairs_within(bisection->series, PAIRING_PARAMETER, REVISION_PARAMETER);
    const ComparisonOptions options = {.margin_percent = campaign->margin_percent,
                                       .sequential = campaign->until_decided,
                                       .skip_shifts = true,
                                       .tests = probe ? 1 : pairs->len};
    bool is_confirming = false;
    for (guint i = 0; i < pairs->len; i++) {
        const Series *const *sides = g_array_index(pairs, SeriesPair, i).members;
        is_confirming |= sides[SIDE_B]->stop == STOP_NONE || sides[SIDE_B]->stop == STOP_USER;
        if (!is_at(sides[SIDE_A], good) || !is_at(sides[SIDE_B], bad) ||
            (probe && !are_namesakes(probe, sides[SIDE_B])) || !sides[SIDE_A]->good_runs ||
            !sides[SIDE_B]->good_runs)
            continue;
        g_autoptr(RunTable) a = store_load_runs(store, sides[SIDE_A]->id, LOAD_TIME_ONLY, error);
        g_autoptr(RunTable) b = a ? store_load_runs(store, sides[SIDE_B]->id, LOAD_TIME_ONLY, error) : NULL;
        if (!b)
            return false;
        g_autoptr(Comparison) comparison = bisect_compare(a, b, &options);
        if (bisection->whole && clarity(comparison) <= clarity(bisection->whole))
            continue;
        g_clear_pointer(&bisection->whole, comparison_free);
        bisection->whole = g_steal_pointer(&comparison);
        bisection->subject = sides[SIDE_B];
    }
    if (!probe && (is_confirming || (pairs->len == 0 && campaign_is_live(campaign))))
        bisection->search.state = BISECT_CONFIRMING;
    else
        bisection->search.state = bisection->subject && (probe || shows_change(bisection->whole))
                                      ? BISECT_SEARCHING
                                      : BISECT_UNCONFIRMED;
    return true;
}

static bool load_commits(Bisection *bisection, Store *store, GError **error)
{
    BisectSearch *search = &bisection->search;
    for (guint i = 0; bisection->subject && i < bisection->series->len; i++) {
        const Series *series = bisection->series->pdata[i];
        for (size_t j = 0; j < search->count && are_namesakes(series, bisection->subject); j++) {
            if (!is_at(series, search->commits[j].revision) || bisection->members[j])
                continue;
            bisection->members[j] = series;
            search->commits[j].is_broken = series->stop == STOP_FAILED;
            search->commits[j].runs = store_load_runs(store, series->id, LOAD_TIME_ONLY, error);
            if (!search->commits[j].runs)
                return false;
        }
    }
    return true;
}

Bisection *bisection_load(Store *store, const Campaign *campaign, GError **error)
{
    g_autoptr(Bisection) bisection = g_new0(Bisection, 1);
    if (!(bisection->revisions = store_revisions(store, campaign->id, error)) ||
        !(bisection->series = store_series(store, campaign->id, error)))
        return NULL;
    const guint count = bisection->revisions->len;
    if (count < 2) {
        error_set(error, ERROR_INPUT, _("the bisection \"%s\" lacks its commits"), campaign->name);
        return NULL;
    }
    BisectSearch *search = &bisection->search;
    *search = (BisectSearch){count, .commits = g_new(BisectCommit, count)};
    bisection->members = g_new0(const Series *, count);
    for (guint i = 0; i < count; i++)
        search->commits[i] = (BisectCommit){bisection->revisions->pdata[i], .ratio = NAN,
                                            .depth = i == BISECT_BAD ? count : i};
    if (!choose_subject(bisection, store, campaign, error) || !load_commits(bisection, store, error))
        return NULL;
    if (search->state == BISECT_SEARCHING)
        bisect_search(search);
    /* Its budget has run out. */
    if (search->state == BISECT_SEARCHING && campaign->state == CAMPAIGN_DONE)
        search->state = BISECT_RANGE;
    return g_steal_pointer(&bisection);
}

const Comparison *bisection_evidence(const Bisection *bisection)
{
    const BisectSearch *search = &bisection->search;
    const bool is_located =
        search->state == BISECT_FOUND || (search->state == BISECT_RANGE && !search->next_count);
    return is_located && search->step ? search->step : bisection->whole;
}

bool bisection_evidence_sides(const Bisection *bisection, StoreId sides[SIDE_COUNT])
{
    const BisectSearch *search = &bisection->search;
    const bool is_step = search->step && bisection_evidence(bisection) == search->step;
    const Series *a = bisection->members[is_step ? search->before : BISECT_GOOD];
    const Series *b = bisection->members[is_step ? search->after : BISECT_BAD];
    if (!a || !b || search->state == BISECT_CONFIRMING || search->state == BISECT_UNCONFIRMED)
        return false;
    sides[SIDE_A] = a->id;
    sides[SIDE_B] = b->id;
    return true;
}

static int compare_oldest_first(const void *a, const void *b)
{
    const size_t first = (*(const BisectCommit *const *)a)->depth,
                 second = (*(const BisectCommit *const *)b)->depth;
    return (first > second) - (first < second);
}

GPtrArray *bisection_commits(const Bisection *bisection, bool candidates, bool tried)
{
    GPtrArray *commits = g_ptr_array_new();
    for (size_t i = 0; i < bisection->search.count; i++) {
        BisectCommit *commit = &bisection->search.commits[i];
        if ((candidates && commit->is_candidate) || (tried && (commit->runs || i <= BISECT_BAD)))
            g_ptr_array_add(commits, commit);
    }
    g_ptr_array_sort(commits, compare_oldest_first);
    return commits;
}
