#include "view/fleet.h"

#include "base/dates.h"
#include "base/error.h"

static char *describe_state(const NodeStatus *status)
{
    if (status->retry_us)
        return g_strdup_printf(_("lost; next try at %s"), dates_format(status->retry_us, "%T").text);
    if (status->state == NODE_QUEUED && status->reason)
        return g_strdup_printf(_("queued: %s"), status->reason);
    if (status->state == NODE_WAITING && status->reason)
        return g_strdup_printf(_("waiting for %s"), status->reason);
    if (status->losses > 0 && status->state != NODE_LOST && status->state != NODE_FAILED)
        return g_strdup_printf(ngettext("%s, after %zu loss", "%s, after %zu losses", status->losses),
                               node_state_label(status->state), status->losses);
    return g_strdup(node_state_label(status->state));
}

static char *describe_node(const NodeStatus *status)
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

static char *describe_apart(const FleetMachine *machine)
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

static Style state_style(NodeState state)
{
    static const Style styles[NODE_ENDED + 1] = {[NODE_RUNNING] = STYLE_GOOD,
                                                 [NODE_LOST] = STYLE_WARNING,
                                                 [NODE_FAILED] = STYLE_BAD,
                                                 [NODE_ENDED] = STYLE_FAINT};
    return styles[state];
}

static Table *fleet_table(const Fleet *fleet)
{
    Table *table = table_new();
    table_column(table, (TableColumn){_("System"), .kind = COLUMN_NAME});
    table_column(table, (TableColumn){_("Node"), .kind = COLUMN_NAME});
    table_column(table, (TableColumn){_("State"), .kind = COLUMN_TEXT});
    table_column(table, (TableColumn){_("Runs"), .kind = COLUMN_NUMBER});
    table_column(table, (TableColumn){_("Finished"), COLUMN_NUMBER, .optional = 1});
    table_column(table, (TableColumn){_("Noise"), .kind = COLUMN_NUMBER});
    for (guint i = 0; i < fleet->machines->len; i++) {
        const FleetMachine *machine = &g_array_index(fleet->machines, FleetMachine, i);
        const bool apart = machine->apart.benchmarks > 0;
        g_autofree char *node = describe_node(&machine->status), *state = describe_state(&machine->status);
        table_text(table, STYLE_STRONG, "%s", machine->status.system);
        table_text(table, apart ? STYLE_WARNING : STYLE_PLAIN, "%s%s", apart ? "! " : "", node);
        table_text(table, state_style(machine->status.state), "%s", state);
        table_count(table, STYLE_PLAIN, machine->runs);
        table_text(table, STYLE_PLAIN, "%zu/%zu", machine->system_finished, machine->system_benchmarks);
        table_number(table, STYLE_PLAIN, machine->noise_percent, UNIT_PERCENT);
    }
    return table;
}

void fleet_write(const Fleet *fleet, bool with_faults, Document *document)
{
    if (fleet->machines->len == 0)
        return;
    document_table(document, fleet_table(fleet));
    g_autoptr(GHashTable) told = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < fleet->machines->len; i++) {
        const FleetMachine *machine = &g_array_index(fleet->machines, FleetMachine, i);
        g_autofree char *fault = fleet_fault_text(&machine->status), *apart = describe_apart(machine);
        if (fault && with_faults &&
            g_hash_table_add(told, g_strdup(fault))) /* a system's nodes often fail alike */
            document_note(document, STYLE_WARNING, fault);
        document_note(document, STYLE_WARNING, apart);
    }
}
