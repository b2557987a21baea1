#include "ui/dialogs/leave_out.h"

#include "base/error.h"
#include "base/memory.h"
#include "ui/core/task.h"
#include "ui/widgets/picker.h"
#include "view/machine_speed.h"

typedef struct {
    App *app;
    StoreId campaign;
    GPtrArray *speeds;
    bool has_left_out;
} Subject;

static void subject_free(void *data)
{
    g_ptr_array_unref(((Subject *)data)->speeds);
    g_free(data);
}

static void add_stretch(const Subject *subject, guint index, const char *range, const char *note,
                        GPtrArray *choices)
{
    const SystemSpeed *speed = subject->speeds->pdata[index];
    g_autofree char *label = subject->speeds->len > 1
                                 ? g_strdup_printf(_("Leave out rounds %s on %s"), range, speed->system)
                                 : g_strdup_printf(_("Leave out rounds %s"), range);
    choices_add(choices, label, note, range, index);
}

/* A choice's value is its rounds, and its number the system's place; no rounds means to put all back. */
static void list_stretches(void *data, const char *typed, GPtrArray *choices)
{
    const Subject *subject = data;
    for (guint i = 0; i < subject->speeds->len; i++) {
        const SystemSpeed *speed = subject->speeds->pdata[i];
        const Rounds found = speed->disturbance.rounds;
        if (rounds_parse(typed, &(Rounds){0})) {
            add_stretch(subject, i, typed, "", choices);
        } else if (!*typed && speed->is_disturbed) {
            g_autofree char *range =
                g_strdup_printf("%lld-%lld", (long long)found.first, (long long)found.last);
            g_autofree char *note = g_strdup_printf(_("%.0f%% of the speed"), speed->disturbance.percent);
            add_stretch(subject, i, range, note, choices);
        }
    }
    if (!*typed && subject->has_left_out)
        choices_add(choices, _("Put back all that was left out"), "", "", 0);
}

static StoreId run_order(const Order *order, Store *store, GError **error)
{
    Rounds rounds;
    if (rounds_parse(order->rounds, &rounds))
        store_leave_out(store, order->campaign, order->name, rounds, error);
    else
        store_put_back(store, order->campaign, error);
    return 0;
}

static PickerNext choose_stretch(void *data, const Choice *choice)
{
    const Subject *subject = data;
    const SystemSpeed *speed = *choice->value ? subject->speeds->pdata[choice->number] : NULL;
    order_give_once(subject->app, _("Working…"),
                    (Order){_("Cannot change the campaign"), run_order, subject->campaign,
                            speed ? g_strdup_printf(_("Left out rounds %s; x puts them back."), choice->value)
                                  : g_strdup(_("Every run is back.")),
                            .name = speed ? g_strdup(speed->system) : NULL,
                            .rounds = g_strdup(choice->value)});
    return PICKER_STAY;
}

void dialog_leave_out(App *app, const GPtrArray *speeds)
{
    static const PickerType type = {.title = N_("Leave out a stretch"),
                                    .placeholder = N_("type rounds, such as 40-75"),
                                    .verb = N_("apply"),
                                    .width = 64,
                                    .rows = 4,
                                    .list = list_stretches,
                                    .choose = choose_stretch,
                                    .free = subject_free};
    Subject subject = {app, app_campaign(app)->id, .speeds = g_ptr_array_ref((GPtrArray *)speeds)};
    for (guint i = 0; i < app->snapshot->notices->len; i++)
        subject.has_left_out |= notice_tells_left_out(app->snapshot->notices->pdata[i]);
    app_open_dialog(app, dialog_picker(&type, memory_copy(&subject, sizeof subject)));
}
