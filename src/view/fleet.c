#include "view/fleet.h"

#include "base/error.h"
#include "base/json.h"
#include "base/units.h"
#include "render/text_table.h"

#include <math.h>

static char *format_retry(const NodeStatus *status, const char *format)
{
    g_autoptr(GDateTime) date =
        status->retry_us ? g_date_time_new_from_unix_local(status->retry_us / G_USEC_PER_SEC) : NULL;
    return date ? g_date_time_format(date, format) : NULL;
}

char *fleet_state_text(const NodeStatus *status)
{
    g_autofree char *retry = format_retry(status, "%T");
    if (retry)
        return g_strdup_printf(_("lost; next try at %s"), retry);
    if (status->state == NODE_QUEUED && status->reason)
        return g_strdup_printf(_("queued: %s"), status->reason);
    if (status->state == NODE_WAITING && status->reason)
        return g_strdup_printf(_("waiting for %s"), status->reason);
    if (status->losses > 0 && status->state != NODE_LOST && status->state != NODE_FAILED)
        return g_strdup_printf(ngettext("%s, after %zu loss", "%s, after %zu losses", status->losses),
                               node_state_label(status->state), status->losses);
    return g_strdup(node_state_label(status->state));
}

char *fleet_node_text(const NodeStatus *status)
{
    if (status->name && status->job)
        return g_strdup_printf(_("%s, job %s"), status->name, status->job);
    return status->job ? g_strdup_printf(_("job %s"), status->job)
                       : g_strdup(status->name ? status->name : "-");
}

char *fleet_fault_text(const NodeStatus *status)
{
    if (!status->fault || status->state == NODE_RUNNING || status->state == NODE_ENDED)
        return NULL;
    return g_strdup_printf(_("On %s, %s."), status->system, status->fault);
}

char *fleet_apart_text(const FleetMachine *machine)
{
    const Apartness *apart = &machine->apart;
    if (apart->benchmarks == 0)
        return NULL;
    return g_strdup_printf(
        ngettext(
            "The node %s of %s stands apart in %zu benchmark: the median of %s is %+.1f%% from that on %s. "
            "Its runs are counted with the others'; leave it out, or choose like nodes with \"constraint\".",
            "The node %s of %s stands apart in %zu benchmarks: the median of %s is %+.1f%% from that on %s. "
            "Its runs are counted with the others'; leave it out, or choose like nodes with \"constraint\".",
            apart->benchmarks),
        machine->status.name, machine->status.system, apart->benchmarks, apart->benchmark,
        apart->shift_percent, apart->typical_node);
}

void fleet_write_text(const Fleet *fleet, bool with_faults, GString *out, size_t width)
{
    const TextColumn columns[] = {
        {_("SYSTEM"), COLUMN_NAME}, {_("NODE"), COLUMN_NAME},       {_("STATE"), COLUMN_NAME},
        {_("RUNS"), COLUMN_NUMBER}, {_("FINISHED"), COLUMN_NUMBER}, {_("NOISE"), COLUMN_NUMBER},
        {NULL, COLUMN_TEXT}};
    g_autoptr(TextTable) table = text_table_new(columns);
    g_autoptr(GString) notes = g_string_new(NULL);
    g_autoptr(GHashTable) told = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < fleet->machines->len; i++) {
        const FleetMachine *machine = &g_array_index(fleet->machines, FleetMachine, i);
        g_autofree char *node = fleet_node_text(&machine->status),
                        *state = fleet_state_text(&machine->status);
        g_autofree char *fault = fleet_fault_text(&machine->status), *apart = fleet_apart_text(machine);
        text_table_add(table, "%s", machine->status.system);
        text_table_add(table, "%s", node);
        text_table_add(table, "%s", state);
        text_table_add(table, "%zu", machine->runs);
        text_table_add(table, "%zu/%zu", machine->system_finished, machine->system_benchmarks);
        text_table_add(table, "%s", units_format_percent(machine->noise_percent).text);
        if (fault && with_faults && g_hash_table_add(told, g_strdup(fault)))
            text_paragraph_write(notes, "  ! ", fault, width);
        if (apart)
            text_paragraph_write(notes, "  ! ", apart, width);
    }
    if (fleet->machines->len == 0)
        return;
    g_string_append_c(out, '\n');
    text_table_write(table, out, width);
    g_string_append(out, notes->str);
}

void fleet_write_json(const Fleet *fleet, json_object *campaign)
{
    json_object *nodes = json_set_array(campaign, "nodes");
    for (guint i = 0; i < fleet->machines->len; i++) {
        const FleetMachine *machine = &g_array_index(fleet->machines, FleetMachine, i);
        const NodeStatus *status = &machine->status;
        g_autofree char *retry = format_retry(status, "%FT%T%:z");
        json_object *node = json_append_object(nodes);
        json_set_text(node, "system", status->system);
        json_set_text(node, "node", status->name);
        json_set_text(node, "state", node_state_name(status->state));
        json_set_text(node, "job", status->job);
        json_set_text(node, "reason", status->reason);
        json_set_text(node, "fault", status->fault);
        json_set_count(node, "losses", status->losses);
        json_set_text(node, "retry", retry);
        json_set_count(node, "runs", machine->runs);
        json_set_number(node, "noise", machine->noise_percent);
        json_object_object_add(node, "stands_apart", json_object_new_boolean(machine->apart.benchmarks > 0));
        json_set_number(node, "shift", machine->apart.benchmarks ? machine->apart.shift_percent : NAN);
    }
}
