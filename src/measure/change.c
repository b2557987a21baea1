#include "measure/change.h"

#include "base/error.h"
#include "measure/control.h"
#include "measure/lockstep.h"
#include "measure/programs.h"
#include "results/result.h"

const char *const change_flag_names[] = {"budget",  "runs",      "min-runs", "max-runs",
                                         "timeout", "threshold", "measure",  NULL};

/* Those from the entry `first` on, for each system. */
static bool add_series(Store *store, StoreId campaign, const CampaignSpec *spec, guint first,
                       const GPtrArray *series, GError **error)
{
    g_autoptr(GHashTable) systems = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < series->len; i++) {
        char *system = ((const Series *)series->pdata[i])->system;
        if (g_hash_table_add(systems, system) &&
            !control_add_benchmarks(store, campaign, spec, first, system, error))
            return false;
    }
    return true;
}

static bool has_used_up_budget(const CampaignSpec *spec, const GPtrArray *series)
{
    for (guint i = 0; !spec->budget_spares_minimum && i < series->len; i++)
        if (((const Series *)series->pdata[i])->stop == STOP_BUDGET)
            return true;
    return false;
}

static bool store_change(Store *store, const Campaign *campaign, const SpecFlags *flags,
                         const char *const *added, GError **error)
{
    g_autofree char *before = store_campaign_definition(store, campaign->id, error);
    g_autoptr(GPtrArray) series = before ? store_series(store, campaign->id, error) : NULL;
    guint first_added;
    g_autoptr(CampaignSpec) spec = series ? spec_amend(before, flags, added, &first_added, error) : NULL;
    if (!spec)
        return false;
    if (added && spec->revisions->len > 0)
        return error_set(
            error, ERROR_INPUT,
            _("\"%s\" compares revisions, so it takes no more benchmarks; start another campaign"),
            campaign->name);
    if (added && !spec_flags_get(flags, "budget") && has_used_up_budget(spec, series))
        return error_set(error, ERROR_INPUT, _("\"%s\" has used up its budget; give it a larger one first"),
                         campaign->name);
    g_autofree char *after = spec_to_text(spec);
    return control_check_spec(store, spec, error) &&
           store_change_definition(store, campaign->id, after, spec->rule, error) &&
           add_series(store, campaign->id, spec, first_added, series, error) &&
           (!added || !spec->lockstep || lockstep_check(store, campaign->id, spec, error));
}

bool change_campaign(Store *store, StoreId id, const SpecFlags *flags, const char *const *added,
                     GError **error)
{
    const bool with_limits = spec_flags_get(flags, "runs") || spec_flags_get(flags, "min-runs") ||
                             spec_flags_get(flags, "max-runs");
    const Request request = {REQUEST_CHANGE, .count = with_limits};
    g_autoptr(Campaign) campaign = store_campaign(store, id, error);
    if (!campaign)
        return false;
    /* What the request would be refused for must leave the definition as it was. */
    if (campaign->imported ||
        (!campaign_is_live(campaign) && !g_str_equal(campaign->host, g_get_host_name())))
        return control_request(store, id, &request, error);
    return (campaign_is_live(campaign) || programs_allow_resuming(store, id, &request, error)) &&
           store_begin(store, error) &&
           store_end(store, store_change(store, campaign, flags, added, error), error) &&
           control_request(store, id, &request, error);
}

void change_copy_settings(CampaignSpec *spec, const CampaignSpec *changed)
{
    spec->budget_s = changed->budget_s;
    spec->budget_spares_minimum = changed->budget_spares_minimum;
    spec->rule = changed->rule;
    for (guint i = 0; i < spec->benchmarks->len; i++) {
        BenchmarkSpec *benchmark = spec->benchmarks->pdata[i];
        const BenchmarkSpec *wanted = changed->benchmarks->pdata[i];
        benchmark->min_runs = wanted->min_runs;
        benchmark->max_runs = wanted->max_runs;
        benchmark->timeout_s = wanted->timeout_s;
    }
}

/* Only one that stopped as stable is judged, by the rule that the campaign now has. */
static bool is_still_stable(Store *store, const Campaign *campaign, const Series *benchmark)
{
    if (benchmark->stop != STOP_STABLE)
        return false;
    g_autoptr(Result) result =
        result_load(store, campaign, benchmark, &(ResultOptions){.without_modes = true}, NULL, NULL);
    return result && result->verdict == VERDICT_STABLE;
}

/* The stopping rules soon end again one that is taken up in vain. */
static StopReason reconsider(const Series *benchmark, bool is_stable)
{
    const StopReason stop = benchmark->stop;
    const bool has_minimum = benchmark->good_runs >= benchmark->min_runs;
    if (stop == STOP_FAILED || stop == STOP_PREDICTED_UNSTABLE ||
        (has_minimum && (is_stable || stop == STOP_DECIDED)))
        return stop;
    if (benchmark->good_runs + benchmark->failed_runs < benchmark->max_runs)
        return STOP_NONE;
    return benchmark->min_runs == benchmark->max_runs ? STOP_EXACT_RUNS : STOP_MAX_RUNS;
}

bool change_schedule(Schedule *schedule, bool with_limits, GError **error)
{
    g_autoptr(Campaign) campaign = store_campaign(schedule->store, schedule->campaign, error);
    for (guint i = 0; campaign && i < schedule->entries->len; i++) {
        Entry *entry = schedule->entries->pdata[i];
        Series *benchmark = entry->benchmark;
        if (with_limits) {
            benchmark->min_runs = entry->spec->min_runs;
            benchmark->max_runs = entry->spec->max_runs;
        }
        entry->stability.leaning = STOP_NONE;
        const StopReason stop = reconsider(benchmark, is_still_stable(schedule->store, campaign, benchmark));
        if (!(stop == benchmark->stop ? store_update_series(schedule->store, benchmark, error)
                                      : schedule_set_stop(schedule, entry, stop, NULL, error)))
            return false;
    }
    return campaign != NULL;
}
