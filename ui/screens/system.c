/* Screen 7: how are the campaign's machines doing, and is this one fit to measure on? */
#include "base/error.h"
#include "ui/core/app.h"
#include "ui/dialogs/leave_out.h"
#include "view/doctor.h"
#include "view/fleet.h"
#include "view/machine_speed.h"
#include "view/noise_words.h"

enum { TWO_COLUMNS = 110, COLUMN_GAP = 3 };

typedef struct {
    gint64 generation; /* how often the user has asked to check again */
} State;

/* The question's option is twice the generation, plus one to measure as well as look. */
static void *check_machine(const Inquiry *inquiry, G_GNUC_UNUSED GError **error)
{
    return inquiry->sources->check_machine(inquiry->question.option % 2 ? DOCTOR_MEASURE : DOCTOR_LOOK, NULL);
}

static const QueryType doctor_query = {check_machine, (GDestroyNotify)doctor_free, JOB_NORMAL,
                                       .kept_frames = 100};

/* Each far system's record, once. */
static bool write_records(const Inquiry *inquiry, const Fleet *fleet, Document *document, GError **error)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < fleet->machines->len; i++) {
        const NodeStatus *status = &g_array_index(fleet->machines, FleetMachine, i).status;
        if (node_is_local(status) || !g_hash_table_add(seen, status->system))
            continue;
        g_autofree char *record =
            store_machine_record(inquiry->store, inquiry->campaign->id, status->system, error);
        if (!record)
            return false;
        Facts *facts = machine_facts(record);
        document_heading(document, facts ? status->system : NULL);
        document_facts(document, facts);
    }
    return true;
}

typedef struct {
    Fleet *fleet;
    Document *records;
} Machines;

static void free_machines(void *data)
{
    Machines *machines = data;
    fleet_free(machines->fleet);
    document_free(machines->records);
    g_free(machines);
}

static void *load_machines(const Inquiry *inquiry, GError **error)
{
    Fleet *fleet = fleet_load(inquiry->store, inquiry->campaign, error);
    if (!fleet)
        return NULL;
    Machines *machines = g_new(Machines, 1);
    *machines = (Machines){fleet, document_new()};
    if (!write_records(inquiry, fleet, machines->records, error))
        g_clear_pointer(&machines, free_machines);
    return machines;
}

/* NULL where the campaign has only this machine, and until they are known. */
static const Machines *ask_machines(App *app)
{
    static const QueryType query = {load_machines, free_machines, JOB_URGENT, .kept_frames = 100,
                                    .follows_campaign = true};
    const Campaign *campaign = app_campaign(app);
    if (!campaign)
        return NULL;
    const Machines *machines =
        app_ask(app, &query, (Question){.option = campaign->id, .version = campaign->machines.version}).value;
    return machines && machines->fleet->machines->len > 0 ? machines : NULL;
}

/* How the machines behaved during the campaign. */
typedef struct {
    GPtrArray *speeds;
    NoiseTally tally;
} Conduct;

static void free_conduct(void *data)
{
    g_ptr_array_unref(((Conduct *)data)->speeds);
    g_free(data);
}

static void tally_result(const Result *result, void *tally)
{
    result_tally_noise(result, tally);
}

static void *load_conduct(const Inquiry *inquiry, GError **error)
{
    GPtrArray *speeds = machine_speeds_load(inquiry->store, inquiry->campaign->id, inquiry->progress, error);
    if (!speeds)
        return NULL;
    Conduct *conduct = g_new(Conduct, 1);
    *conduct = (Conduct){.speeds = speeds};
    if (speeds->len > 0 &&
        !results_visit(inquiry->store, inquiry->campaign, &(ResultOptions){.preview = true}, tally_result,
                       &conduct->tally, inquiry->progress, error))
        g_clear_pointer(&conduct, free_conduct);
    return conduct;
}

/* NULL without a campaign, and until it is known. */
static const Conduct *ask_conduct(App *app)
{
    static const QueryType query = {load_conduct, free_conduct, JOB_NORMAL, .kept_frames = 100,
                                    .follows_campaign = true};
    return app_campaign(app) ? app_ask(app, &query, (Question){.option = app_campaign(app)->id}).value : NULL;
}

static void add_conduct(const Conduct *conduct, const Campaign *campaign, Document *document)
{
    g_autofree char *sentence = noise_tally_sentence(&conduct->tally);
    document_paragraph(document, STYLE_STRONG, sentence);
    machine_speeds_write(conduct->speeds, campaign_is_live(campaign) ? NULL : _("x leaves them out."),
                         document);
    document_gap(document);
}

static const DoctorReport *ask_doctor(App *app)
{
    const gint64 look = 2 * ((const State *)app_state(app))->generation;
    const DoctorReport *report = app_ask(app, &doctor_query, (Question){.option = look}).value;
    if (!report || app->snapshot->anything_runs)
        return report;
    const DoctorReport *measured = app_ask(app, &doctor_query, (Question){.option = look + 1}).value;
    return measured ? measured : report;
}

static void add_notices(Document *document, const Snapshot *snapshot)
{
    const char *heading = _("Noticed during this campaign");
    for (guint i = 0; i < snapshot->notices->len; i++) {
        const Notice *notice = snapshot->notices->pdata[i];
        if (notice->benchmark != 0)
            continue;
        document_heading(document, g_steal_pointer(&heading));
        document_note(document, STYLE_PLAIN, notice->text);
    }
}

static void draw(App *app, Surface *surface, Rect body)
{
    const Machines *machines = ask_machines(app);
    const DoctorReport *report = ask_doctor(app);
    if (!report) {
        panel_message(surface, body, _("Checking this machine…"), NULL);
        return;
    }
    g_autoptr(Document) findings = document_new();
    if (machines)
        fleet_write(machines->fleet, true, findings);
    const Conduct *conduct = ask_conduct(app);
    if (conduct)
        add_conduct(conduct, app_campaign(app), findings);
    if (machines)
        document_heading(findings, _("The machine that this dashboard runs on"));
    doctor_write_summary(report, app->snapshot->anything_runs, findings);
    document_gap(findings);
    doctor_write_findings(report, findings);
    add_notices(findings, app->snapshot);

    g_autoptr(Document) machine = document_new();
    doctor_write_machine(report, _("This machine"), machine);
    rect_cut_left(&body, 1);
    const int side_width = MIN(body.width * 2 / 5, 70);
    if (body.width >= TWO_COLUMNS && document_height(machine, side_width) <= body.height) {
        document_draw(machine, surface, rect_cut_right(&body, side_width));
        surface_fill(surface, rect_inset(rect_cut_right(&body, COLUMN_GAP), 1, 0), U'│', STYLE_RULE);
    } else {
        document_append(findings, g_steal_pointer(&machine));
    }
    for (size_t i = 0; machines && i < machines->records->blocks->len; i++) {
        const Block *block = document_block(machines->records, i);
        document_heading(findings, block->text);
        document_facts(findings, block->facts ? facts_copy(block->facts) : NULL);
    }
    document_draw_scrolled(findings, surface, body, &app_memory(app)->cursor);
}

static void check_again(App *app, G_GNUC_UNUSED Input input)
{
    ((State *)app_state(app))->generation++;
}

static void leave_out(App *app, G_GNUC_UNUSED Input input)
{
    const Conduct *conduct = ask_conduct(app);
    if (conduct && conduct->speeds->len > 0)
        dialog_leave_out(app, conduct->speeds);
    else
        app_say(app, "%s",
                conduct ? _("Nothing is known of the machine's speed in this campaign.") : _("Analysing…"));
}

static bool has_ended(const App *app)
{
    return app_campaign(app) && !campaign_is_live(app_campaign(app));
}

static const Action actions[] = {
    {{'x'},
     N_("leave out"),
     N_("Leave a disturbed stretch out of the results, or put it back"),
     leave_out,
     has_ended,
     NULL},
    {{'r'}, N_("check again"), N_("Check the machine again"), check_again, NULL, NULL},
    {.run = NULL},
};

const Screen screen_system = {7,       N_("System"),       draw,
                              actions, .own_cursor = true, .state_size = sizeof(State)};
