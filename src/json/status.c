/* Where a campaign stands, with its notices and machines. */
#include "json/results.h"

#include "base/dates.h"
#include "base/json.h"
#include "results/fleet.h"
#include "view/status.h"

#include <math.h>

#define ISO_DATE "%FT%T%:z"

static void add_nodes(const Fleet *fleet, json_object *campaign)
{
    json_object *nodes = json_set_array(campaign, "nodes");
    for (guint i = 0; i < fleet->machines->len; i++) {
        const FleetMachine *machine = &g_array_index(fleet->machines, FleetMachine, i);
        const NodeStatus *status = &machine->status;
        json_object *node = json_append_object(nodes);
        json_set_text(node, "system", status->system);
        json_set_text(node, "node", status->name);
        json_set_text(node, "state", node_state_name(status->state));
        json_set_text(node, "job", status->job);
        json_set_text(node, "reason", status->reason);
        json_set_text(node, "fault", status->fault);
        json_set_count(node, "losses", status->losses);
        json_set_text(node, "retry", status->retry_us ? dates_format(status->retry_us, ISO_DATE).text : NULL);
        json_set_count(node, "runs", machine->runs);
        json_set_number(node, "noise", machine->noise_percent);
        json_set_bool(node, "stands_apart", machine->apart.benchmarks > 0);
        json_set_number(node, "shift", machine->apart.benchmarks ? machine->apart.shift_percent : NAN);
    }
}

static bool add_notices(Store *store, const Campaign *campaign, const GPtrArray *benchmarks,
                        json_object *object, GError **error)
{
    g_autoptr(GPtrArray) notices = store_notices(store, campaign->id, error);
    json_object *array = json_set_array(object, "notices");
    for (guint i = 0; notices && i < notices->len; i++) {
        const Notice *notice = notices->pdata[i];
        const Series *benchmark = series_find(benchmarks, notice->benchmark);
        json_object *item = json_append_object(array);
        json_set_text(item, "benchmark", benchmark ? benchmark->name : NULL);
        json_set_text(item, "topic", notice->topic);
        json_set_text(item, "text", notice->text);
    }
    return notices != NULL;
}

static bool add_machines(Store *store, const Campaign *campaign, const GPtrArray *benchmarks,
                         json_object *object, GError **error)
{
    json_object *machines = json_set_object(object, "machines");
    for (guint i = 0; i < benchmarks->len; i++) {
        const char *system = ((const Series *)benchmarks->pdata[i])->system;
        if (json_object_object_get_ex(machines, system, NULL))
            continue;
        g_autofree char *record = store_machine_record(store, campaign->id, system, error);
        if (!record)
            return false;
        json_object_object_add(machines, system, json_tokener_parse(record));
    }
    g_autoptr(Fleet) fleet = fleet_load(store, campaign, error);
    if (fleet)
        add_nodes(fleet, object);
    return fleet != NULL;
}

static void set_commit(json_object *object, const Commit *commit)
{
    json_set_text(object, "commit", commit->id);
    json_set_text(object, "subject", commit->subject);
    json_set_text(object, "committed", commit->date_us ? dates_format(commit->date_us, ISO_DATE).text : NULL);
    json_object_object_add(object, "dirty", commit->id ? json_object_new_boolean(commit->dirty) : NULL);
}

/* Of a bisection's, only those that have been measured. */
static bool add_revisions(Store *store, const Campaign *campaign, json_object *object, GError **error)
{
    set_commit(object, &campaign->commit);
    json_set_text(object, "anchor", campaign->anchor);
    json_object *array = json_set_array(object, "revisions");
    g_autoptr(GPtrArray) revisions = store_revisions(store, campaign->id, error);
    for (guint i = 0; revisions && i < revisions->len; i++) {
        const Revision *revision = revisions->pdata[i];
        if (!revision->checkout && !campaign->imported)
            continue;
        json_object *item = json_append_object(array);
        json_set_text(item, "name", revision->name);
        set_commit(item, &revision->commit);
    }
    return revisions != NULL;
}

bool status_write_json(Store *store, const Campaign *campaign, json_object *campaigns, GError **error)
{
    g_autoptr(GPtrArray) benchmarks = store_series(store, campaign->id, error);
    if (!benchmarks)
        return false;
    json_object *object = json_append_object(campaigns);
    json_set_text(object, "name", campaign->name);
    json_set_text(object, "state", campaign_state_name(campaign->state));
    json_set_number(object, "pid", campaign->pid ? (double)campaign->pid : NAN);
    json_set_count(object, "runs", status_count_runs(benchmarks));
    json_set_count(object, "benchmarks", benchmarks->len);
    json_set_count(object, "finished", status_count_finished(benchmarks));
    json_set_text(object, "host", campaign->host);
    json_set_text(object, "started", dates_format(campaign->created_us, ISO_DATE).text);
    json_set_number(object, "elapsed", status_elapsed_s(campaign));
    json_set_number(object, "remaining", status_remaining_s(campaign));
    json_set_number(object, "longest", campaign_is_live(campaign) ? campaign->longest_s : NAN);
    json_set_text(object, "error", campaign->error);
    return add_revisions(store, campaign, object, error) &&
           add_notices(store, campaign, benchmarks, object, error) &&
           add_machines(store, campaign, benchmarks, object, error);
}
