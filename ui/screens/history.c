/* Screen 8: when did it change? */
#include "view/history.h"
#include "view/gates.h"

#include "base/error.h"
#include "ui/core/actions.h"
#include "ui/dialogs/campaigns.h"
#include "ui/dialogs/export.h"
#include "ui/screens/compare_query.h"
#include "ui/widgets/picker.h"

enum { ROOMY_HEIGHT = 30, OPTION_BY_COMMIT = 1 };

typedef struct {
    bool by_commit, all_campaigns;
    const char *metric; /* interned, or NULL */
} State;

static void *load(const Inquiry *inquiry, GError **error)
{
    const HistoryRequest request = {.name = inquiry->question.names[0],
                                    .or_all = true,
                                    .metric = inquiry->question.metric,
                                    .by_commit = inquiry->question.option == OPTION_BY_COMMIT};
    return histories_load(inquiry->store, &request, inquiry->progress, error);
}

/* While runs arrive, it is read again only when a campaign ends or there is news, as of a note. */
static Answer ask(App *app)
{
    static const QueryType query = {load, (GDestroyNotify)histories_free, JOB_URGENT, .kept_frames = 100,
                                    .patient = true};
    const Campaign *campaign = app_campaign(app);
    if (!campaign)
        return (Answer){0};
    const State *state = app_state(app);
    const Snapshot *snapshot = app->snapshot;
    const gint64 while_live = snapshot->ended + g_str_hash(app->message ? app->message : "");
    return app_ask(app, &query,
                   (Question){.names = {state->all_campaigns ? NULL : g_intern_string(campaign->given_name)},
                              .metric = state->metric,
                              .option = state->by_commit ? OPTION_BY_COMMIT : 0,
                              .version = snapshot->anything_runs || campaign_is_live(campaign)
                                             ? while_live
                                             : snapshot->serial});
}

typedef struct {
    const Histories *histories;
    const History *history; /* NULL if there is none */
} Selected;

static Selected selected(App *app)
{
    const Histories *histories = ask(app).value;
    if (!histories)
        return (Selected){0};
    Cursor *cursor = &app_memory(app)->cursor;
    cursor->count = histories->histories->len;
    cursor->selected = MIN(cursor->selected, cursor->count - 1);
    return (Selected){histories, histories->histories->pdata[cursor->selected]};
}

static void draw_level(const void *data, Surface *surface, Rect *legend, Rect area)
{
    const Selected *shown = data;
    g_autoptr(Figure) figure = history_level_figure(shown->histories, shown->history);
    figure_draw(figure, surface, legend, area);
}

static void draw_spread(const void *data, Surface *surface, Rect *legend, Rect area)
{
    const Selected *shown = data;
    g_autoptr(Figure) figure = history_spread_figure(shown->histories, shown->history);
    figure_draw(figure, surface, legend, area);
}

static void draw(App *app, Surface *surface, Rect body)
{
    static const Panel panels[] = {{N_("Level"), N_("Level"), draw_level},
                                   {N_("Spread"), N_("Spread"), draw_spread}};
    const Answer answer = ask(app);
    const Histories *histories = answer.value;
    if (!histories && !answer.error && app_campaign(app)) {
        app_draw_wait(app, surface, body, _("Reading the history…"), NULL, answer);
        return;
    }
    if (!histories) {
        panel_message(surface, body, _("There is no history"),
                      answer.error
                          ? answer.error
                          : _("When did it change? Run a campaign night after night, or open a table of "
                              "results with a revision column; n does either."));
        return;
    }
    const bool roomy = body.height >= ROOMY_HEIGHT;
    g_autofree char *overview = histories_overview(histories);
    g_autoptr(Document) head = document_new();
    if (histories->name)
        document_print(head, STYLE_STRONG, "%s: %s", histories->name, overview);
    else
        document_paragraph(head, STYLE_STRONG, overview);
    histories_add_notes(histories, roomy ? 2 : 0, head);
    const int head_rows = MIN(document_height(head, body.width - 2), roomy ? 5 : 2);
    document_draw(head, surface, rect_inset(rect_cut_top(&body, head_rows), 1, 0));
    rect_cut_top(&body, roomy);
    g_autoptr(Table) table = histories_table(histories);
    const int rows = MIN(table_height(table), MAX(3, body.height * 3 / 10));
    table_draw(table, surface, rect_cut_top(&body, rows), &app_memory(app)->cursor);
    rect_cut_top(&body, roomy);
    const Selected shown = selected(app);
    g_assert(shown.history);
    g_autoptr(Document) words = document_new();
    if (shown.history->worst && !roomy)
        history_add_change(histories, shown.history->worst, words);
    else
        history_add_findings(histories, shown.history, words);
    /* The commits come last, and are what to look at next. */
    const int word_rows = CLAMP(document_height(words, body.width - 2), 2 + roomy, roomy ? 6 : 3);
    document_draw(words, surface, rect_inset(rect_cut_bottom(&body, word_rows), 1, 0));
    rect_cut_bottom(&body, roomy);
    panels_draw(panels, G_N_ELEMENTS(panels), &app_memory(app)->views, &shown, surface, body);
}

static bool has_history(const App *app)
{
    return selected((App *)app).history != NULL;
}

static void explain(App *app, G_GNUC_UNUSED Input input)
{
    const Selected shown = selected(app);
    g_assert(shown.history);
    Document *document = document_new();
    history_add_findings(shown.histories, shown.history, document);
    document_heading(document, _("All benchmarks"));
    histories_add_notes(shown.histories, SIZE_MAX, document);
    g_autofree char *title = history_title(shown.histories, shown.history);
    app_open_dialog(app, dialog_pager(title, document));
}

static void toggle(App *app, Input input)
{
    State *state = app_state(app);
    if (input.key == 'o')
        app_say(app, (state->by_commit ^= true) ? _("In the order of the commits.")
                                                : _("In the order of the dates."));
    else
        app_say(app, (state->all_campaigns ^= true) ? _("All campaigns.") : _("The campaigns of this name."));
}

/* The metrics of the benchmark that screen 1 has selected. */
static void list_metrics(void *app, const char *typed, GPtrArray *choices)
{
    const Roster *roster = app_ask(app, &roster_query, (Question){.benchmark = app_benchmark(app)}).value;
    for (guint i = 0; roster && i < roster->metrics->len; i++)
        if (typed_matches(typed, roster->metrics->pdata[i]))
            choices_add(choices, roster->metrics->pdata[i], "", roster->metrics->pdata[i], 0);
}

static PickerNext take_metric(void *app, const Choice *choice)
{
    ((State *)app_state(app))->metric = g_intern_string(choice->value);
    return PICKER_CLOSE;
}

static void choose_metric(App *app, G_GNUC_UNUSED Input input)
{
    static const PickerType type = {N_("Metric"), N_("its name"),       N_("show"),           48,
                                    12,           .list = list_metrics, .choose = take_metric};
    app_open_dialog(app, dialog_picker(&type, app));
}

/* On the campaign at which the selected benchmark's worst change came, or else on its newest. */
static void annotate(App *app, G_GNUC_UNUSED Input input)
{
    const Selected shown = selected(app);
    g_assert(shown.history);
    const size_t point = shown.history->worst ? shown.history->worst->point : shown.history->points->len - 1;
    campaign_dialog_note(app, history_campaign(shown.histories, shown.history, point));
}

static void export(App *app, G_GNUC_UNUSED Input input)
{
    export_dialog_open(app, "history",
                       histories_document(selected(app).histories, SIZE_MAX, HISTORY_PLOTS_ON_PAGE));
}

static void check_gate(App *app, G_GNUC_UNUSED Input input)
{
    app_open_dialog(app, dialog_pager(_("Gates for CI"), gates_describe_histories(selected(app).histories)));
}

static const Action actions[] = {
    {{INPUT_ENTER}, N_("details"), N_("List every change of this benchmark"), explain, has_history, NULL},
    {{INPUT_RIGHT, INPUT_LEFT, 'v', INPUT_PICK_VIEW},
     N_("view"),
     N_("Show the next or the previous plot"),
     action_move_view,
     has_history,
     "←→"},
    {{'N'},
     N_("note"),
     N_("Put a note on the campaign of the worst change, or on the newest"),
     annotate,
     has_history,
     NULL},
    {{'o'}, N_("order"), N_("Put the campaigns in order of commit, or of date"), toggle, has_history, NULL},
    {{'m'}, N_("metric"), N_("Follow another metric"), choose_metric, action_has_campaign, NULL},
    {{'a'}, N_("all"), N_("Take all campaigns, or those of this name"), toggle, action_has_campaign, NULL},
    {{'F'},
     NULL,
     N_("Say whether the history fails the gate for CI, and why"),
     check_gate,
     has_history,
     NULL},
    {{'e'}, NULL, N_("Write the history to a file"), export, has_history, NULL},
    {.run = NULL},
};

const Screen screen_history = {8,       N_("History"),      draw,
                               actions, .own_cursor = true, .state_size = sizeof(State)};
