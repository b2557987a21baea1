#include "ui/screens/machines.h"

#include "base/error.h"
#include "base/units.h"
#include "machine/record.h"
#include "view/fleet.h"

typedef struct {
    Fleet *fleet;
    GHashTable *records; /* MachineRows by the name of a far system */
} Machines;

static void free_machines(void *data)
{
    Machines *machines = data;
    fleet_free(machines->fleet);
    g_hash_table_unref(machines->records);
    g_free(machines);
}

static const FleetMachine *machine_at(const Machines *machines, size_t index)
{
    return &g_array_index(machines->fleet->machines, FleetMachine, index);
}

static void *load_machines(const Inquiry *inquiry, GError **error)
{
    Fleet *fleet = fleet_load(inquiry->store, inquiry->campaign, error);
    if (!fleet)
        return NULL;
    Machines *machines = g_new(Machines, 1);
    *machines = (Machines){
        fleet, g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref)};
    for (guint i = 0; i < fleet->machines->len; i++) {
        const NodeStatus *status = &machine_at(machines, i)->status;
        if (node_is_local(status) || g_hash_table_contains(machines->records, status->system))
            continue;
        g_autofree char *json =
            store_machine_record(inquiry->store, inquiry->campaign->id, status->system, error);
        if (!json) {
            free_machines(machines);
            return NULL;
        }
        g_hash_table_insert(machines->records, status->system, machine_record_rows(json));
    }
    return machines;
}

/* The question's option is the campaign's id. */
static const QueryType machines_query = {load_machines, free_machines, JOB_URGENT, .kept_frames = 100,
                                         .follows_campaign = true};

/* NULL where there is nothing to show. */
static const Machines *ask(App *app)
{
    const Campaign *campaign = app_campaign(app);
    const Machines *machines =
        campaign ? app_ask(app, &machines_query,
                           (Question){.option = campaign->id, .version = campaign->machines.version})
                       .value
                 : NULL;
    return machines && machines->fleet->machines->len > 0 ? machines : NULL;
}

static Style state_style(NodeState state)
{
    return state == NODE_RUNNING  ? STYLE_GOOD
           : state == NODE_FAILED ? STYLE_BAD
           : state == NODE_LOST   ? STYLE_WARNING
           : state == NODE_ENDED  ? STYLE_FAINT
                                  : STYLE_PLAIN;
}

static void draw_row(Grid *grid, const FleetMachine *machine)
{
    const bool apart = machine->apart.benchmarks > 0;
    g_autofree char *node = fleet_node_text(&machine->status), *state = fleet_state_text(&machine->status);
    g_autofree char *label = g_strconcat(apart ? "! " : "", node, NULL);
    g_autofree char *runs = g_strdup_printf("%zu", machine->runs);
    g_autofree char *finished =
        g_strdup_printf("%zu/%zu", machine->system_finished, machine->system_benchmarks);
    grid_cell(grid, STYLE_STRONG, machine->status.system);
    grid_cell(grid, apart ? STYLE_WARNING : STYLE_PLAIN, label);
    grid_cell(grid, state_style(machine->status.state), state);
    grid_cell(grid, STYLE_PLAIN, runs);
    grid_cell(grid, STYLE_PLAIN, finished);
    grid_cell(grid, STYLE_PLAIN, units_format_percent(machine->noise_percent).text);
}

static void add_row(Sheet *sheet, const FleetMachine *machine)
{
    g_autofree char *node = fleet_node_text(&machine->status), *state = fleet_state_text(&machine->status);
    sheet_fact(sheet, machine->status.system, state_style(machine->status.state),
               ngettext("%s: %s; %zu run, noise %s", "%s: %s; %zu runs, noise %s", machine->runs), node,
               state, machine->runs, units_format_percent(machine->noise_percent).text);
}

void machines_draw(App *app, Surface *surface, Rect *body, Sheet *sheet)
{
    const Machines *machines = ask(app);
    if (!machines)
        return;
    const GridColumn columns[] = {
        {_("SYSTEM"), 10, .widest = 20},
        {_("NODE"), 14, .widest = 28},
        {_("STATE"), 26, .widest = 40},
        {_("RUNS"), 6, .right = true},
        {_("FINISHED"), .right = true, .optional = 1},
        {_("NOISE"), 6, .right = true},
    };
    const size_t count = machines->fleet->machines->len, shown = MIN(count, (size_t)body->height / 2);
    Grid grid = grid_begin(surface, rect_cut_top(body, (int)shown + 2), columns, G_N_ELEMENTS(columns), NULL);
    while (grid_next_row(&grid) && grid.row < shown)
        draw_row(&grid, machine_at(machines, grid.row));
    g_autoptr(GHashTable) told = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t i = 0; i < count; i++) {
        g_autofree char *apart = fleet_apart_text(machine_at(machines, i));
        g_autofree char *fault = fleet_fault_text(&machine_at(machines, i)->status);
        if (fault && g_hash_table_add(told, g_strdup(fault))) /* a system's nodes often fail alike */
            sheet_paragraph(sheet, STYLE_WARNING, fault);
        sheet_paragraph(sheet, STYLE_WARNING, apart);
    }
    if (shown < count)
        sheet_heading(sheet, _("More machines"));
    for (size_t i = shown; i < count; i++)
        add_row(sheet, machine_at(machines, i));
    sheet_heading(sheet, _("The machine that this dashboard runs on"));
}

void machines_add_records(App *app, Sheet *sheet)
{
    const Machines *machines = ask(app);
    for (guint i = 0; machines && i < machines->fleet->machines->len; i++) {
        const char *system = machine_at(machines, i)->status.system;
        const GPtrArray *rows = g_hash_table_lookup(machines->records, system);
        if (!rows || rows->len == 0 ||
            (i > 0 && g_str_equal(system, machine_at(machines, i - 1)->status.system)))
            continue;
        sheet_heading(sheet, system);
        for (guint j = 0; j < rows->len; j++) {
            const MachineRow *row = rows->pdata[j];
            sheet_fact(sheet, row->label, STYLE_PLAIN, "%s", row->value);
        }
    }
}
