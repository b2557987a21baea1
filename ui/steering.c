#include "ui/steering.h"

#include "base/error.h"
#include "campaign/control.h"
#include "ui/widgets/picker.h"

enum { USUAL_MORE_RUNS = 100, MOST_MORE_RUNS = 10000000 };

/* To start a campaign, if it has a path or commands; else a request for the one on show. */
typedef struct {
    const char *failure; /* the title for an error */
    App *app;
    StoreId campaign, started;
    Request request;
    char *path, **commands;
    bool shell;
} Order;

static void run_order(void *data, Store *store, G_GNUC_UNUSED Progress *progress, GError **error)
{
    Order *order = data;
    if (!order->path && !order->commands) {
        control_request(store, order->campaign, &order->request, error);
        return;
    }
    const SpecFlags flags = {.shell = order->shell};
    g_autoptr(CampaignSpec) spec =
        order->path ? spec_from_file(order->path, NULL, error)
                    : spec_from_commands((const char *const *)order->commands, &flags, error);
    order->started = spec ? control_start(store, spec, error) : 0;
}

static void finish_order(void *data, const GError *error)
{
    const Order *order = data;
    App *app = order->app;
    app->orders--;
    if (error) {
        g_clear_pointer(&app->message, g_free);
        Sheet *sheet = sheet_new();
        sheet_paragraph(sheet, STYLE_BAD, error->message);
        app_open_dialog(app, dialog_pager(order->failure, sheet));
    } else if (order->started) {
        g_clear_pointer(&app->message, g_free);
        g_ptr_array_set_size(app->dialogs, 0);
        app_show_campaign(app, order->started);
    } else {
        feed_poll(app->feed);
    }
}

static void free_order(void *data)
{
    Order *order = data;
    g_free(order->path);
    g_strfreev(order->commands);
    g_free(order);
}

static void give(App *app, Order order)
{
    static const TaskType type = {run_order, finish_order, free_order};
    order.app = app;
    order.campaign = app_campaign(app) ? app_campaign(app)->id : 0;
    app->orders++;
    workers_submit(app->workers, JOB_URGENT, &type, g_memdup2(&order, sizeof order));
}

/* The list of campaigns has a selection of its own, so orders given there could be meant for another. */
static bool takes(const App *app, RequestKind kind)
{
    return app_campaign(app) && app->screen != &screen_history && control_applies(app_campaign(app), kind);
}

bool steering_can_stop(const App *app)
{
    return takes(app, REQUEST_STOP);
}

bool steering_can_pause(const App *app)
{
    return takes(app, REQUEST_PAUSE) && app_campaign(app)->state != CAMPAIGN_PAUSED;
}

bool steering_can_resume(const App *app)
{
    return takes(app, REQUEST_RESUME) && !steering_can_pause(app);
}

bool steering_can_add_runs(const App *app)
{
    return takes(app, REQUEST_MORE_RUNS) && app_benchmark(app);
}

void steering_pause(App *app, G_GNUC_UNUSED Input input)
{
    app_say(app, _("Pausing…"));
    give(app, (Order){_("Cannot pause"), .request.kind = REQUEST_PAUSE});
}

void steering_resume(App *app, G_GNUC_UNUSED Input input)
{
    app_say(app, _("Resuming…"));
    give(app, (Order){_("Cannot resume"), .request.kind = REQUEST_RESUME});
}

static void stop_now(void *app)
{
    app_say(app, _("Stopping…"));
    give(app, (Order){_("Cannot stop"), .request.kind = REQUEST_STOP});
}

void steering_stop(App *app, G_GNUC_UNUSED Input input)
{
    g_autofree char *question =
        g_strdup_printf(_("Stop \"%s\"? The run in progress is abandoned, and finished runs are kept."),
                        app_campaign(app)->name);
    app_open_dialog(app, dialog_confirm(_("Stop the campaign"), question, N_("stop"), stop_now, app));
}

static void list_more_runs(void *data, const char *typed, GPtrArray *choices)
{
    const App *app = data;
    const Benchmark *benchmark = app_benchmark(app);
    guint64 number = USUAL_MORE_RUNS;
    g_autofree char *digits = g_strstrip(g_strdup(typed));
    if (!benchmark || (*digits && !g_ascii_string_to_unsigned(digits, 10, 1, MOST_MORE_RUNS, &number, NULL)))
        return;
    const size_t count = number;
    g_autofree char *value = g_strdup_printf("%zu", count);
    g_autofree char *one =
        g_strdup_printf(ngettext("%zu more run of %s", "%zu more runs of %s", count), count, benchmark->name);
    g_autofree char *each = g_strdup_printf(
        ngettext("%zu more run of each benchmark", "%zu more runs of each benchmark", count), count);
    choices_add(choices, one, "", value, benchmark->id);
    if (app->snapshot->benchmarks->len > 1)
        choices_add(choices, each, "", value, 0);
}

static PickerNext choose_more_runs(void *app, const Choice *choice)
{
    const Request request = {REQUEST_MORE_RUNS, choice->number, g_ascii_strtoull(choice->value, NULL, 10)};
    app_say(app, _("Asked for %s."), choice->label);
    give(app, (Order){_("Cannot take more runs"), .request = request});
    return PICKER_CLOSE;
}

void steering_more_runs(App *app, G_GNUC_UNUSED Input input)
{
    static const PickerType type = {
        N_("More runs"),        N_("type another number"), N_("run"), .width = 52, .rows = 2,
        .list = list_more_runs, .choose = choose_more_runs};
    app_open_dialog(app, dialog_picker(&type, app));
}

static void start(App *app, const char *path, const char *const *commands, bool shell)
{
    if (app->orders > 0) /* Enter pressed twice starts one campaign */
        return;
    app_say(app, _("Starting…"));
    give(app, (Order){_("Cannot start the campaign"), .path = g_strdup(path),
                      .commands = g_strdupv((char **)commands), .shell = shell});
}

void steering_start_file(App *app, const char *path)
{
    start(app, path, NULL, false);
}

void steering_start_commands(App *app, const char *const *commands, bool shell)
{
    start(app, NULL, commands, shell);
}
