#include "ui/dialogs/change.h"

#include "base/error.h"
#include "base/memory.h"
#include "measure/change.h"
#include "spec/words.h"
#include "ui/core/task.h"
#include "ui/widgets/picker.h"

#include <math.h>

typedef struct {
    App *app;
    StoreId campaign;
} Subject;

static bool is_duration(const char *text)
{
    double seconds;
    return g_str_equal(text, "none") ||
           (!g_ascii_isdigit(text[strlen(text) - 1]) && units_parse_duration(text, &seconds, NULL));
}

static bool is_count(const char *text)
{
    return !text[strspn(text, "0123456789")];
}

static bool is_percent(const char *text)
{
    double percent;
    return units_parse_percent(text, &percent, NULL);
}

static bool is_measure(const char *text)
{
    Measure measure;
    return measure_from_name(text, &measure);
}

/* What was typed is offered for each of these that it could be a value of. */
static const struct {
    const char *flag, *label;
    bool (*takes)(const char *text);
} settings[] = {
    {"budget", N_("Budget"), is_duration},
    {"timeout", N_("Timeout of a run"), is_duration},
    {"max-runs", N_("Maximum runs"), is_count},
    {"min-runs", N_("Minimum runs"), is_count},
    {"runs", N_("Exact runs"), is_count},
    {"threshold", N_("Threshold"), is_percent},
    {"measure", N_("Judge by rciw_mj, rciw_boot or rmad"), is_measure},
};
enum { ADD_BENCHMARK = -1 };

static void introduce(void *data, Document *document)
{
    const App *app = ((const Subject *)data)->app;
    const Series *benchmark = app_benchmark(app);
    document_paragraph(document, STYLE_PLAIN,
                       _("Type a budget or a timeout (10m), a number of runs (500), a threshold (1%), or a "
                         "command or a campaign file to add."));
    if (!benchmark)
        return;
    g_autofree char *budget =
        isnan(app->snapshot->budget_s)
            ? g_strdup("")
            : g_strdup_printf(_(", budget %s"), units_format_clock(app->snapshot->budget_s).text);
    document_print(document, STYLE_FAINT, _("Now: %zu to %zu runs, threshold %g%%%s"), benchmark->min_runs,
                   benchmark->max_runs, app_campaign(app)->rule.threshold_percent, budget);
}

static void list_changes(G_GNUC_UNUSED void *data, const char *typed, GPtrArray *choices)
{
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++)
        if (!*typed || settings[i].takes(typed))
            choices_add(choices, _(settings[i].label), typed, typed, (gint64)i);
    if (!*typed || choices->len == 0)
        choices_add(choices, _("Add a benchmark"), typed, typed, ADD_BENCHMARK);
}

static StoreId run_change(const Order *order, Store *store, GError **error)
{
    change_campaign(store, order->campaign, &order->flags, (const char *const *)order->commands, error);
    return 0;
}

static PickerNext choose_change(void *data, const Choice *choice)
{
    const Subject *subject = data;
    if (!*choice->value)
        return PICKER_STAY;
    Order order = {_("Cannot change the campaign"), run_change, .campaign = subject->campaign};
    if (choice->number == ADD_BENCHMARK) {
        order.commands = g_strdupv((char *[]){choice->value, NULL});
        order.flags.shell = words_need_shell(choice->value);
        order.news = g_strdup_printf(_("Added %s."), choice->value);
    } else {
        spec_flags_set(&order.flags, settings[choice->number].flag, choice->value);
        order.news = g_strdup_printf("%s: %s", choice->label, choice->value);
    }
    order_give_once(subject->app, _("Changing…"), order);
    return PICKER_STAY;
}

void change_dialog_open(App *app, G_GNUC_UNUSED Input input)
{
    static const PickerType type = {.title = N_("Change the campaign"),
                                    /* xgettext:no-c-format */
                                    .placeholder = N_("10m, 500, 1% or a command"),
                                    .verb = N_("change"),
                                    .width = 66,
                                    .rows = G_N_ELEMENTS(settings) + 1,
                                    .list = list_changes,
                                    .choose = choose_change,
                                    .introduce = introduce,
                                    .free = g_free};
    app_open_dialog(
        app, dialog_picker(&type, memory_copy(&(Subject){app, app_campaign(app)->id}, sizeof(Subject))));
}
