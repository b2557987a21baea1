#include "measure/bisect.h"

#include "base/error.h"
#include "git/cache.h"
#include "git/git.h"
#include "results/bisection.h"

/* A name of BAD's, for another commit. The caller frees it. */
static char *rename_for(const char *name, const Revision *bad, const Revision *revision)
{
    g_autofree char *setting = g_strconcat(REVISION_PARAMETER "=", bad->name, NULL);
    const char *at = g_strrstr(name, setting);
    g_assert(at); /* the loader lets no name of a bisection's have {rev} */
    return g_strdup_printf("%.*s" REVISION_PARAMETER "=%s%s", (int)(at - name), name, revision->name,
                           at + strlen(setting));
}

/* The subject as it is for BAD, moved to the commit's own checkout. */
static bool add_commit(Store *store, const Bisection *bisection, Revision *revision, size_t runs,
                       GError **error)
{
    const Series *subject = bisection->subject;
    const Revision *bad = bisection->revisions->pdata[BISECT_BAD];
    g_autofree char *definition = store_campaign_definition(store, subject->campaign, error);
    g_autoptr(CampaignSpec) spec = definition ? spec_from_text(definition, error) : NULL;
    g_autoptr(CampaignSpec) spare = spec ? spec_from_text(definition, error) : NULL;
    g_autofree char *root = spare ? git_root(spec->repository, error) : NULL;
    if (!root || !cache_assign(&(Recipe){root, spec->repository, spec->build}, revision, error))
        return false;

    BenchmarkSpec *benchmark = g_ptr_array_steal_index(spare->benchmarks, (guint)subject->entry);
    g_autofree char *former_name = benchmark->name;
    benchmark->name = rename_for(former_name, bad, revision);
    parameters_set(&benchmark->parameters, REVISION_PARAMETER, revision->name);
    spec_move_benchmark(benchmark, bad->checkout, revision->checkout);
    g_ptr_array_add(spec->benchmarks, benchmark);
    /* From here on, the search says how many runs to take. */
    spec->until_decided = spec->lockstep = false;
    spec->budget_s = spec->budget_spares_minimum ? 0 : spec->budget_s;
    spec->budget_spares_minimum = false;
    g_autofree char *longer = spec_to_text(spec), *name = rename_for(subject->name, bad, revision);

    g_auto(Parameters) parameters = parameters_copy(&subject->parameters);
    parameters_set(&parameters, REVISION_PARAMETER, revision->name);
    const Series series = {.campaign = subject->campaign,
                           .name = name,
                           .system = subject->system,
                           .base_name = subject->base_name,
                           .parameters = parameters,
                           .kind = subject->kind,
                           .command = subject->command,
                           .entry = spec->benchmarks->len - 1,
                           .min_runs = runs,
                           .max_runs = runs};
    return store_set_revision(store, subject->campaign, revision, error) &&
           store_set_definition(store, subject->campaign, longer, error) &&
           store_add_series(store, &series, error);
}

static bool add_runs(Store *store, const Series *series, size_t runs, GError **error)
{
    Series more = *series;
    more.min_runs = more.max_runs = series->good_runs + series->failed_runs + runs;
    more.stop = STOP_NONE;
    more.failure = NULL;
    return store_update_series(store, &more, error);
}

bool bisect_plan_step(Store *store, const Campaign *campaign, bool *planned, GError **error)
{
    g_autoptr(Bisection) bisection = bisection_load(store, campaign, error);
    if (!bisection)
        return false;
    const BisectSearch *search = &bisection->search;
    *planned = search->state == BISECT_SEARCHING;
    for (size_t i = BISECT_BAD + 1; i < search->count; i++)
        *planned &= !bisection->members[i] || bisection->members[i]->stop != STOP_BUDGET;
    if (!*planned)
        return true;
    if (!store_begin(store, error))
        return false;
    bool added = true;
    for (size_t i = 0; added && i < search->next_count; i++) {
        const size_t commit = search->next[i];
        added = bisection->members[commit]
                    ? add_runs(store, bisection->members[commit], search->next_rounds, error)
                    : add_commit(store, bisection, bisection->revisions->pdata[commit], search->next_rounds,
                                 error);
    }
    return store_end(store, added, error);
}

/* Apart from what its steps have changed. */
static bool began_as(const char *definition, const CampaignSpec *spec)
{
    g_autoptr(CampaignSpec) stored = spec_from_text(definition, NULL);
    if (!stored || stored->benchmarks->len < spec->benchmarks->len)
        return false;
    g_ptr_array_set_size(stored->benchmarks, (gint)spec->benchmarks->len);
    stored->until_decided = spec->until_decided;
    stored->lockstep = spec->lockstep;
    stored->budget_spares_minimum |= spec->budget_spares_minimum && stored->budget_s == 0;
    g_autofree char *one = spec_to_text(stored), *other = spec_to_text(spec);
    return g_str_equal(one, other);
}

bool bisect_find_unfinished(Store *store, const CampaignSpec *spec, StoreId *campaign, GError **error)
{
    *campaign = 0;
    g_autoptr(GPtrArray) all = store_campaigns(store, error);
    for (guint i = all ? all->len : 0; !*campaign && i-- > 0;) {
        const Campaign *earlier = all->pdata[i];
        if (!earlier->is_bisection || earlier->imported || earlier->state == CAMPAIGN_DONE)
            continue;
        g_autofree char *definition = store_campaign_definition(store, earlier->id, error);
        if (!definition)
            return false;
        *campaign = began_as(definition, spec) ? earlier->id : 0;
    }
    return all != NULL;
}
