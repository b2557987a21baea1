#include "ui/dialogs/calibrate.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/units.h"
#include "measure/calibrate.h"
#include "ui/dialogs/steering.h"
#include "ui/widgets/picker.h"

#define QUICK_BUDGET "2m"

enum { BEGIN_ANEW, CONTINUE };

static void offer_budget(GPtrArray *choices, const char *budget, const char *note)
{
    double seconds;
    if (!units_parse_duration(budget, &seconds, NULL) || !(seconds > 0))
        return;
    g_autofree char *label = g_strdup_printf(_("Measure for up to %s"), units_format_clock(seconds).text);
    choices_add(choices, label, note, budget, BEGIN_ANEW);
}

static void list_budgets(void *app, const char *typed, GPtrArray *choices)
{
    if (*typed) {
        offer_budget(choices, typed, "");
        return;
    }
    if (((const App *)app)->snapshot->unjudged)
        choices_add(choices, _("Continue the unfinished calibration"), "", CALIBRATING_BUDGET, CONTINUE);
    offer_budget(choices, CALIBRATING_BUDGET, _("usual"));
    offer_budget(choices, QUICK_BUDGET, _("rougher"));
}

static PickerNext choose_budget(void *app, const Choice *choice)
{
    steering_start_calibration(app, choice->value, choice->number == BEGIN_ANEW);
    return PICKER_STAY;
}

static void introduce(G_GNUC_UNUSED void *app, Document *document)
{
    document_paragraph(
        document, STYLE_PLAIN,
        _("This measures the bundled workloads, and trains a model on how their times vary here. "
          "It is used from then on if it predicts better than the default. Keep the machine quiet."));
}

void calibrator_open(App *app, G_GNUC_UNUSED Input input)
{
    static const PickerType type = {.title = N_("Calibrate this machine"),
                                    .placeholder = N_("or type another time, such as 5m"),
                                    .verb = N_("start"),
                                    .width = 60,
                                    .rows = 3,
                                    .list = list_budgets,
                                    .choose = choose_budget,
                                    .introduce = introduce};
    if (app->snapshot)
        app_open_dialog(app, dialog_picker(&type, app));
}

typedef struct {
    App *app;
    StoreId campaign;
    guint64 seed;
    char *outcome;
} Judging;

static void run_judging(void *data, Store *store, Progress *progress, GError **error)
{
    Judging *judging = data;
    g_autoptr(GPtrArray) calibration =
        calibrating_finish(store, judging->campaign, judging->seed, progress, error);
    judging->outcome = calibration ? calibrating_outcome(store, judging->campaign) : NULL;
}

static void finish_judging(void *data, const GError *error)
{
    const Judging *judging = data;
    App *app = judging->app;
    app->judging = NULL;
    if (error)
        app_open_message(app, _("The calibration gave no model"), STYLE_BAD, error->message);
    else
        app_open_message(app, _("Calibrated"), STYLE_PLAIN, judging->outcome);
    feed_poll(app->feed);
}

static void free_judging(void *data)
{
    g_free(((Judging *)data)->outcome);
    g_free(data);
}

void calibrator_follow(App *app)
{
    static const TaskType type = {run_judging, finish_judging, free_judging};
    const Campaign *campaign = app->snapshot->unjudged;
    if (!campaign || campaign->state != CAMPAIGN_DONE || campaign->id == app->judged || app->judging ||
        app->snapshot->anything_runs)
        return;
    const Judging judging = {app, campaign->id, campaign->seed, NULL};
    app->judged = campaign->id;
    app->judging = workers_submit(app->workers, JOB_BACKGROUND, &type, memory_copy(&judging, sizeof judging));
}
