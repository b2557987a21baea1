/* A part of screen 1: where did the time go, and how much less would do? */
#include "base/error.h"
#include "base/yaml.h"
#include "ui/core/actions.h"
#include "ui/core/task.h"
#include "ui/dialogs/folders.h"
#include "ui/widgets/picker.h"
#include "view/suite_plan.h"

#define USUAL_FILE "plan.yaml"

static void *answer_plan(const Inquiry *inquiry, GError **error)
{
    return suite_plan_new(inquiry->store, inquiry->campaign->id, inquiry->progress, error);
}

static Answer ask(App *app)
{
    static const QueryType query = {answer_plan, (GDestroyNotify)suite_plan_free, JOB_URGENT,
                                    .kept_frames = 8, .follows_campaign = true};
    return app_campaign(app) ? app_ask(app, &query, (Question){.option = app_campaign(app)->id})
                             : (Answer){0};
}

static void draw(App *app, Surface *surface, Rect body)
{
    const Answer answer = ask(app);
    if (answer.error || !app_campaign(app)) {
        panel_message(surface, body, _("No plan here"), answer.error);
        return;
    }
    if (!answer.value) {
        app_draw_wait(app, surface, body, _("Planning…"), NULL, answer);
        return;
    }
    g_autoptr(Document) above = document_new();
    g_autoptr(Document) below = document_new();
    suite_plan_write_answer(answer.value, above);
    suite_plan_write_legend(below);
    document_draw(above, surface,
                  rect_inset(rect_cut_top(&body, document_height(above, body.width - 2) + 1), 1, 0));
    document_draw(below, surface,
                  rect_inset(rect_cut_bottom(&body, document_height(below, body.width - 2)), 1, 0));
    g_autoptr(Table) table = suite_plan_table(answer.value, G_MAXSIZE);
    table_draw(table, surface, body, &app_memory(app)->cursor);
}

static StoreId save_plan(const Order *order, Store *store, GError **error)
{
    g_autoptr(SuitePlan) plan = suite_plan_new(store, order->campaign, NULL, error);
    if (plan)
        suite_plan_save(plan, store, order->path, error);
    return 0;
}

static void list_files(G_GNUC_UNUSED void *data, const char *text, GPtrArray *choices)
{
    g_autofree char *typed = g_strstrip(g_strdup(text));
    const char *ending = !*typed || g_str_has_suffix(typed, "/") ? USUAL_FILE : ".yaml";
    g_autofree char *name = g_strconcat(typed, yaml_has_extension(typed) ? "" : ending, NULL);
    g_autofree char *path = folders_resolve("", name);
    choices_add(choices, name, _("campaign file"), path, 0);
}

typedef struct {
    App *app;
    char *path;
} Saving;

static void free_saving(void *saving)
{
    g_free(((Saving *)saving)->path);
    g_free(saving);
}

static void start_saving(void *data)
{
    const Saving *saving = data;
    order_give(saving->app, (Order){_("Cannot write the plan"), save_plan, app_campaign(saving->app)->id,
                                    .news = g_strdup_printf(_("Wrote %s; n runs it."), saving->path),
                                    .path = g_strdup(saving->path)});
}

static PickerNext choose_file(void *data, const Choice *choice)
{
    Saving *saving = data;
    g_free(saving->path);
    saving->path = g_strdup(choice->value);
    g_autofree char *question = g_strdup_printf(_("%s exists already. Replace it?"), choice->label);
    if (g_file_test(saving->path, G_FILE_TEST_EXISTS))
        app_open_dialog(saving->app, dialog_confirm(_("Replace the file"), question, N_("replace"),
                                                    start_saving, saving, NULL));
    else
        start_saving(saving);
    return PICKER_STAY;
}

static void open_saving(App *app, G_GNUC_UNUSED Input input)
{
    static const PickerType type = {.title = N_("Write the plan"),
                                    .placeholder = N_("type another file name"),
                                    .verb = N_("write"),
                                    .width = 62,
                                    .rows = 1,
                                    .list = list_files,
                                    .choose = choose_file,
                                    .free = free_saving};
    Saving *saving = g_new0(Saving, 1);
    saving->app = app;
    app_open_dialog(app, dialog_picker(&type, saving));
}

static bool has_plan(const App *app)
{
    return ask((App *)app).value != NULL;
}

static const Action actions[] = {
    {{'w', INPUT_ENTER}, N_("write"), N_("Write the plan as a campaign file"), open_saving, has_plan, NULL},
    {{INPUT_ESCAPE, 'P'}, N_("back"), N_("Go back to the table"), action_show_table, NULL, NULL},
    {.run = NULL},
};

const Screen screen_plan = {1, N_("Campaign"), draw, actions, .own_cursor = true};
