#include "ui/core/actions.h"

#include "base/error.h"
#include "ui/dialogs/calibrate.h"
#include "ui/dialogs/campaigns.h"
#include "ui/dialogs/change.h"
#include "ui/dialogs/export.h"
#include "ui/dialogs/new_campaign.h"
#include "ui/dialogs/steering.h"

bool action_has_campaign(const App *app)
{
    return app_campaign(app) != NULL;
}

void action_show_table(App *app, G_GNUC_UNUSED Input input)
{
    app->screen = &screen_campaign;
}

bool action_has_benchmark(const App *app)
{
    return app_benchmark(app) != NULL;
}

void action_move_view(App *app, Input input)
{
    views_move(&app_memory(app)->views, input);
}

void action_toggle_log(App *app, G_GNUC_UNUSED Input input)
{
    app->log_axis = !app->log_axis;
}

static void move(App *app, Input input)
{
    cursor_move(app->screen->own_cursor ? &app_memory(app)->cursor : &app->cursor, input);
}

static void go_to_screen(App *app, Input input)
{
    for (size_t i = 0; screens[i]; i++)
        if ((Key)('0' + screens[i]->number) == input.key)
            app->screen = screens[i];
}

static void go_round_screens(App *app, Input input)
{
    size_t count = 1, current = 0;
    for (; screens[count]; count++)
        current = screens[count]->number == app->screen->number ? count : current;
    app->screen = screens[(current + (input.key == INPUT_TAB ? 1 : count - 1)) % count];
}

static void go_back(App *app, G_GNUC_UNUSED Input input)
{
    if (app->screen == &screen_campaign)
        app_set_filter(app, "");
    app->screen = &screen_campaign;
}

static bool can_filter(const App *app)
{
    return app->screen->own_cursor ? app->list_filter.of != NULL : app_campaign(app) != NULL;
}

static void start_filter(App *app, G_GNUC_UNUSED Input input)
{
    app->filtering = true;
}

static bool can_list_campaigns(const App *app)
{
    return app_campaign(app) && app->screen != &screen_campaign_list;
}

static void list_campaigns(App *app, G_GNUC_UNUSED Input input)
{
    app->screen = &screen_campaign_list;
    const GArray *ids = app->snapshot->campaign_ids;
    for (guint i = 0; i < ids->len; i++)
        if (g_array_index(ids, StoreId, i) == app_campaign(app)->id)
            app_memory(app)->cursor = (Cursor){.selected = ids->len - 1 - i, .count = ids->len};
}

static void export_campaign(App *app, G_GNUC_UNUSED Input input)
{
    campaign_dialog_export(app, app_campaign(app));
}

static void check_gates(App *app, G_GNUC_UNUSED Input input)
{
    campaign_dialog_gates(app, app_campaign(app));
}

static void export_screen(App *app, G_GNUC_UNUSED Input input)
{
    export_dialog_open_screen(app);
}

static void annotate_campaign(App *app, G_GNUC_UNUSED Input input)
{
    campaign_dialog_note(app, app_campaign(app));
}

static void quit(App *app, G_GNUC_UNUSED Input input)
{
    app->quitting = true;
}

static void show_help(App *app, Input input);

/* In the order of the bar, which drops the last ones first. */
static const Action campaign_actions[] = {
    {{'p', ' '},
     N_("pause"),
     N_("Pause the campaign, or resume one that is not finished"),
     steering_pause,
     steering_can_pause,
     "p"},
    {{'p', ' '}, N_("resume"), NULL, steering_resume, steering_can_resume, "p"},
    {{'s'}, N_("stop"), N_("Stop the campaign, keeping its runs"), steering_stop, steering_can_stop, NULL},
    {{'+', '='},
     N_("more runs"),
     N_("Take more runs of this benchmark, or of each"),
     steering_more_runs,
     steering_can_add_runs,
     "+"},
    {{'n'},
     N_("new"),
     N_("Start a campaign from a file or commands, or open results"),
     launcher_open,
     NULL,
     NULL},
    {{'/'}, N_("filter"), NULL, start_filter, can_filter, NULL},
    {{'t'},
     N_("change"),
     N_("Change the budget, the limits or the threshold, or add a benchmark"),
     change_dialog_open,
     steering_can_stop,
     NULL},
    {{'t'}, NULL, NULL, change_dialog_open, steering_can_add_runs, NULL},
    {{'c'},
     N_("campaigns"),
     N_("List the past and present campaigns"),
     list_campaigns,
     can_list_campaigns,
     NULL},
    {{'e'}, N_("export"), NULL, export_screen, action_has_campaign, NULL},
    {{'E'},
     NULL,
     N_("Write the campaign to a file: a report, a comment, or its raw runs"),
     export_campaign,
     can_list_campaigns,
     NULL},
    {{'F'},
     NULL,
     N_("Say whether the campaign fails the gates for CI, and why"),
     check_gates,
     can_list_campaigns,
     NULL},
    {{'N'},
     NULL,
     N_("Put a note on the campaign, for its history"),
     annotate_campaign,
     can_list_campaigns,
     NULL},
    {{'C'}, NULL, N_("Calibrate: learn to predict for this machine"), calibrator_open, NULL, NULL},
    {.run = NULL},
};

static const Action general_actions[] = {
    {{'1', '2', '3', '4', '5', '6', '7', '8'}, NULL, N_("Go to that screen"), go_to_screen, NULL, "1–8"},
    {{INPUT_TAB, INPUT_BACK_TAB},
     NULL,
     N_("Go to the next or the previous screen"),
     go_round_screens,
     NULL,
     NULL},
    {{INPUT_UP, INPUT_DOWN, 'k', 'j', INPUT_PICK_ROW},
     NULL,
     N_("Move up or down; so do the wheel and a click"),
     move,
     NULL,
     "↑ ↓ k j"},
    {{INPUT_PAGE_UP, INPUT_PAGE_DOWN}, NULL, N_("Move by a page"), move, NULL, NULL},
    {{INPUT_HOME, INPUT_END, 'g', 'G'}, NULL, N_("Move to the first or the last"), move, NULL, NULL},
    {{'/'}, NULL, N_("Filter the list, by words or a value such as level=9"), start_filter, can_filter, NULL},
    {{'e'}, NULL, N_("Export what is on the screen; its plots as SVG"), export_screen, NULL, NULL},
    {{INPUT_ESCAPE}, NULL, N_("Go back, or clear the filter"), go_back, NULL, NULL},
    {{'?', 'h'}, N_("help"), N_("Show this help"), show_help, NULL, "?"},
    {{'q'}, N_("quit"), N_("Quit; a campaign goes on running"), quit, NULL, NULL},
    {.run = NULL},
};

static const Action *campaign_actions_of(const App *app)
{
    static const Action none = {.run = NULL};
    return app->screen->own_keys ? &none : campaign_actions;
}

static bool applies(const Action *action, const App *app)
{
    return !action->applies || action->applies(app);
}

static bool run_from(const Action *table, App *app, Input input)
{
    for (const Action *action = table; action->run; action++) {
        for (const Key *key = action->keys; *key; key++) {
            if (*key == input.key && applies(action, app)) {
                action->run(app, input);
                return true;
            }
        }
    }
    return false;
}

void actions_run_general(App *app, Input input)
{
    run_from(general_actions, app, input);
}

void actions_run(App *app, Input input)
{
    if (!run_from(app->screen->actions, app, input) && !run_from(campaign_actions_of(app), app, input))
        actions_run_general(app, input);
}

/* A key that an earlier table has taken is left out. */
static void collect_hints(GArray *hints, const Action *table, const App *app)
{
    const guint earlier = hints->len;
    for (const Action *action = table; action->run; action++) {
        bool taken = false;
        for (guint i = 0; i < earlier; i++)
            taken |= g_array_index(hints, Hint, i).key == action->keys[0];
        if (action->label && !taken && applies(action, app))
            g_array_append_vals(hints, &(Hint){action->keys[0], action->label, action->shown_keys}, 1);
    }
}

static int total_width(const GArray *hints, int gap)
{
    int width = -gap;
    for (guint i = 0; i < hints->len; i++)
        width += hint_width(&g_array_index(hints, Hint, i)) + gap;
    return width;
}

void actions_draw_bar(const App *app, Surface *surface, Rect line)
{
    g_autoptr(GArray) hints = g_array_new(FALSE, FALSE, sizeof(Hint));
    collect_hints(hints, app->screen->actions, app);
    collect_hints(hints, campaign_actions_of(app), app);
    guint droppable = hints->len;
    collect_hints(hints, general_actions, app);
    while (droppable > 0 && total_width(hints, 0) > line.width)
        g_array_remove_index(hints, --droppable);
    const int gap = total_width(hints, 1) <= line.width;
    for (guint i = 0; i < hints->len; i++) {
        hint_draw(&g_array_index(hints, Hint, i), surface, &line);
        rect_cut_left(&line, gap);
    }
}

static void explain_actions(Document *document, const char *heading, const Action *table)
{
    document_heading(document, heading);
    for (const Action *action = table; action->run; action++) {
        g_autoptr(GString) keys = g_string_new(action->shown_keys ? _(action->shown_keys) : NULL);
        for (const Key *key = action->keys; *key && !action->shown_keys; key++) {
            g_autofree char *name = key_name(*key);
            g_string_append_printf(keys, "%s%s", keys->len ? " " : "", name);
        }
        if (action->help)
            document_fact(document, keys->str, STYLE_PLAIN, "%s", _(action->help))->label_style =
                STYLE_ACCENT;
    }
}

static void explain_words(Document *document)
{
    static const struct {
        const char *word, *meaning;
    } words[] = {
        {N_("RCIW"),
         /* xgettext:no-c-format */
         N_("The width of the 99% confidence interval, relative to the median. More runs narrow it.")},
        {N_("RMAD"), N_("How far runs typically lie from the median. More runs do not change it.")},
        {N_("stable"), N_("The campaign's measure, usually RCIW, is under its limit.")},
        {N_("unstable"), N_("It was still over the limit when measuring ended.")},
        {N_("drifting"),
         N_("The level moved while it was measured, so another campaign may find another median.")},
        {N_("mode"), N_("A group of runs with a peak of its own.")},
        {N_("ECDF"), N_("The share of runs at or below each value.")},
        {N_("KS"), N_("The largest gap between two ECDFs: 0 if they match, 1 if they do not overlap.")},
    };
    document_heading(document, _("Words"));
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        document_fact(document, _(words[i].word), STYLE_PLAIN, "%s", _(words[i].meaning))->label_style =
            STYLE_STRONG;
}

static void show_help(App *app, G_GNUC_UNUSED Input input)
{
    Document *document = document_new();
    explain_actions(document, _("On this screen"), app->screen->actions);
    if (!app->screen->own_keys)
        explain_actions(document, _("Campaigns"), campaign_actions);
    explain_actions(document, _("Getting around"), general_actions);
    explain_words(document);
    app_open_dialog(app, dialog_pager(_("Help"), document));
}
