#include "ui/dialogs/steering.h"

#include "base/error.h"
#include "measure/calibrate.h"
#include "measure/control.h"
#include "measure/programs.h"
#include "ui/core/task.h"
#include "ui/dialogs/campaigns.h"
#include "ui/widgets/picker.h"

enum { USUAL_MORE_RUNS = 100 };

static StoreId send_request(const Order *order, Store *store, GError **error)
{
    control_request(store, order->campaign, &order->request, error);
    return 0;
}

static bool offer_rerun(App *app, const Order *order, const GError *error)
{
    const Campaign *campaign = app_campaign(app);
    if (error->domain != PROGRAM_CHANGED_ERROR || !campaign || campaign->id != order->campaign)
        return false;
    campaign_dialog_rerun_because(app, campaign, order->failure, error->message);
    return true;
}

/* For the campaign on show. */
static void give(App *app, Order order)
{
    order.run = send_request;
    order.on_error = offer_rerun;
    order.campaign = app_campaign(app) ? app_campaign(app)->id : 0;
    order_give(app, order);
}

/* The list of campaigns has a selection of its own, so orders given there could be meant for another. */
static bool takes(const App *app, RequestKind kind)
{
    return app_campaign(app) && app->screen != &screen_campaign_list &&
           control_applies(app_campaign(app), kind);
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

void steering_lockstep(App *app, G_GNUC_UNUSED Input input)
{
    app_say(app, _("Running both sides at once, in lockstep, until decided…"));
    give(app, (Order){_("Cannot run in lockstep"), .request.kind = REQUEST_LOCKSTEP});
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
    app_open_dialog(app, dialog_confirm(_("Stop the campaign"), question, N_("stop"), stop_now, app, NULL));
}

static void list_more_runs(void *data, const char *typed, GPtrArray *choices)
{
    const App *app = data;
    const Series *benchmark = app_benchmark(app);
    guint64 number = USUAL_MORE_RUNS;
    if (!benchmark ||
        (*typed && !g_ascii_string_to_unsigned(typed, 10, 1, CONTROL_MOST_MORE_RUNS, &number, NULL)))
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

static void start(App *app, Order order)
{
    order.failure = _("Cannot start the campaign");
    order_give_once(app, _("Starting…"), order);
}

static StoreId start_file(const Order *order, Store *store, GError **error)
{
    g_autoptr(CampaignSpec) spec = spec_from_file(order->path, &order->flags, error);
    return spec ? control_start(store, spec, error) : 0;
}

void steering_start_file(App *app, const char *path, SpecFlags flags)
{
    start(app, (Order){.run = start_file, .path = g_strdup(path), .flags = flags});
}

static StoreId start_commands(const Order *order, Store *store, GError **error)
{
    g_autoptr(CampaignSpec) spec =
        spec_from_commands((const char *const *)order->commands, &order->flags, error);
    /* A flag is the same for every package, and two packages may have benchmarks of one name. */
    for (guint i = 0; spec && order->matches && order->matches[i] && i < spec->benchmarks->len; i++)
        ((BenchmarkSpec *)spec->benchmarks->pdata[i])->go.match = g_strdup(order->matches[i]);
    return spec ? control_start(store, spec, error) : 0;
}

void steering_start_commands(App *app, const char *const *commands, SpecFlags flags)
{
    start(app, (Order){.run = start_commands, .commands = g_strdupv((char **)commands), .flags = flags});
}

void steering_start_go(App *app, const GoRun *run)
{
    SpecFlags flags = {0};
    g_autofree char *threshold = g_strdup_printf("%g%%", run->threshold_percent);
    spec_flags_set(&flags, "name", run->name);
    spec_flags_set(&flags, "threshold", threshold);
    start(app, (Order){.run = start_commands,
                       .commands = g_strdupv(run->folders),
                       .matches = g_strdupv(run->matches),
                       .flags = flags,
                       .keeps_screen = true});
}

static StoreId start_calibration(const Order *order, Store *store, GError **error)
{
    g_autofree char *continued = NULL;
    return calibrating_open(store, &order->flags, order->restart, &continued, error);
}

void steering_start_calibration(App *app, const char *budget, bool restart)
{
    SpecFlags flags = {0};
    spec_flags_set(&flags, "budget", budget);
    start(app, (Order){.run = start_calibration, .flags = flags, .restart = restart});
}
