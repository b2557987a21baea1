/* Screen 7: how are the campaign's machines doing, and is this one fit to measure on? */
#include "base/error.h"
#include "ui/screens/machines.h"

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

static const struct {
    const char *symbol;
    Style style;
} levels[] = {
    [FINDING_OK] = {"✓", STYLE_GOOD},
    [FINDING_NOTE] = {"·", STYLE_STRONG},
    [FINDING_WARNING] = {"!", STYLE_WARNING},
};

static void add_finding(Sheet *sheet, const Finding *finding, bool advice)
{
    g_autofree char *label = g_strdup_printf("%s %s", levels[finding->level].symbol, finding->topic);
    if (!advice) {
        sheet_term(sheet, levels[finding->level].style, label, finding->seen);
    } else if (finding->level != FINDING_OK && (finding->why || finding->cure)) {
        sheet_term(sheet, levels[finding->level].style, label, finding->why ? finding->why : finding->cure);
        if (finding->why && finding->cure)
            sheet_fact(sheet, "", STYLE_STRONG, "%s", finding->cure);
        sheet_gap(sheet);
    }
}

/* The worst come first. */
static void add_findings(Sheet *sheet, const DoctorReport *checkup, bool advice)
{
    for (int level = FINDING_WARNING; level >= FINDING_OK; level--) {
        for (guint i = 0; i < checkup->findings->len; i++) {
            const Finding *finding = checkup->findings->pdata[i];
            if ((int)finding->level == level)
                add_finding(sheet, finding, advice);
        }
    }
}

static void add_checkup(Sheet *sheet, const DoctorReport *checkup, bool running)
{
    sheet_print(sheet, levels[checkup->level].style, "%s %s", levels[checkup->level].symbol,
                checkup->summary);
    if (running)
        sheet_paragraph(sheet, STYLE_FAINT, _("Noise is not measured while a campaign runs."));
    sheet_gap(sheet);
    add_findings(sheet, checkup, false);
    if (checkup->level != FINDING_OK)
        sheet_heading(sheet, _("Why it matters, and what to do"));
    add_findings(sheet, checkup, true);
}

static void add_machine(Sheet *sheet, const DoctorReport *checkup)
{
    sheet_heading(sheet, _("This machine"));
    g_autoptr(GPtrArray) rows = machine_record_rows(checkup->machine_json);
    for (guint i = 0; i < rows->len; i++) {
        const MachineRow *row = rows->pdata[i];
        sheet_fact(sheet, row->label, STYLE_PLAIN, "%s", row->value);
    }
    if (checkup->counters->count > 0)
        sheet_heading(sheet, _("Counters"));
    for (size_t i = 0; i < checkup->counters->count; i++) {
        const char *name = checkup->counters->items[i].name;
        const bool works = checkup->counters->items[i].state == COUNTER_AVAILABLE;
        sheet_fact(sheet, name, works ? STYLE_GOOD : STYLE_FAINT, "%s",
                   counter_describe(&checkup->counters->items[i]));
    }
}

static void add_notices(Sheet *sheet, const Snapshot *snapshot)
{
    bool first = true;
    for (guint i = 0; i < snapshot->notices->len; i++) {
        const Notice *notice = snapshot->notices->pdata[i];
        if (notice->benchmark != 0)
            continue;
        if (first)
            sheet_heading(sheet, _("Noticed during this campaign"));
        sheet_paragraph(sheet, STYLE_PLAIN, notice->text);
        first = false;
    }
}

static void draw(App *app, Surface *surface, Rect body)
{
    ScreenMemory *memory = app_memory(app);
    const gint64 look = 2 * ((const State *)app_state(app))->generation;
    const bool running = app->snapshot->anything_runs;
    g_autoptr(Sheet) findings = sheet_new();
    machines_draw(app, surface, &body, findings);
    const DoctorReport *checkup = app_ask(app, &doctor_query, (Question){.option = look}).value;
    if (!checkup) {
        panel_message(surface, body, _("Checking this machine…"), NULL);
        return;
    }
    const DoctorReport *measured =
        running ? NULL : app_ask(app, &doctor_query, (Question){.option = look + 1}).value;
    checkup = measured ? measured : checkup;

    g_autoptr(Sheet) machine = sheet_new();
    add_checkup(findings, checkup, running);
    add_notices(findings, app->snapshot);
    add_machine(machine, checkup);
    rect_cut_left(&body, 1);
    const int side_width = MIN(body.width * 2 / 5, 70);
    if (body.width >= TWO_COLUMNS && sheet_height(machine, side_width) <= body.height) {
        sheet_draw(machine, surface, rect_cut_right(&body, side_width));
        surface_fill(surface, rect_inset(rect_cut_right(&body, COLUMN_GAP), 1, 0), U'│', STYLE_RULE);
    } else {
        add_machine(findings, checkup);
    }
    machines_add_records(app, findings);
    sheet_draw_scrolled(findings, surface, body, &memory->cursor);
}

static void check_again(App *app, G_GNUC_UNUSED Input input)
{
    ((State *)app_state(app))->generation++;
}

static const Action actions[] = {
    {{'r'}, N_("check again"), N_("Check the machine again"), check_again, NULL, NULL},
    {.run = NULL},
};

const Screen screen_system = {7,       N_("System"),       draw,
                              actions, .own_cursor = true, .state_size = sizeof(State)};
