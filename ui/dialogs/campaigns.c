#include "ui/dialogs/campaigns.h"

#include "base/error.h"
#include "base/memory.h"
#include "measure/control.h"
#include "store/history.h"
#include "ui/core/task.h"
#include "ui/dialogs/folders.h"
#include "ui/widgets/picker.h"
#include "view/export.h"
#include "view/gates.h"

/* What a dialog is about. The list may change beneath it, so it keeps its own copy. */
typedef struct {
    App *app;
    StoreId campaign;
    char *name;
    char *path; /* the file that an export would replace */
    bool with_output;
} Subject;

static Subject *subject_new(App *app, const Campaign *campaign)
{
    return memory_copy(&(Subject){app, campaign->id, .name = g_strdup(campaign->name)}, sizeof(Subject));
}

static void subject_free(void *data)
{
    Subject *subject = data;
    g_free(subject->name);
    g_free(subject->path);
    g_free(subject);
}

static StoreId run_rename(const Order *order, Store *store, GError **error)
{
    store_rename_campaign(store, order->campaign, order->name, error);
    return 0;
}

static void list_names(void *data, const char *typed, GPtrArray *choices)
{
    g_autofree char *label = g_strdup_printf(_("Rename \"%s\""), ((const Subject *)data)->name);
    choices_add(choices, label, "", typed, 0);
}

static PickerNext choose_name(void *data, const Choice *choice)
{
    const Subject *subject = data;
    if (*choice->value)
        order_give_once(subject->app, _("Renaming…"),
                        (Order){_("Cannot rename the campaign"), run_rename, subject->campaign,
                                g_strdup_printf(_("Renamed to \"%s\"."), choice->value),
                                .name = g_strdup(choice->value)});
    return PICKER_STAY;
}

void campaign_dialog_rename(App *app, const Campaign *campaign)
{
    static const PickerType type = {.title = N_("Rename the campaign"),
                                    .placeholder = N_("type its new name"),
                                    .verb = N_("rename"),
                                    .width = 56,
                                    .rows = 1,
                                    .list = list_names,
                                    .choose = choose_name,
                                    .free = subject_free};
    app_open_dialog(app, dialog_picker(&type, subject_new(app, campaign)));
}

static StoreId run_note(const Order *order, Store *store, GError **error)
{
    store_set_note(store, order->campaign, order->name, error);
    return 0;
}

static void list_notes(void *data, const char *typed, GPtrArray *choices)
{
    g_autofree char *label = g_strdup_printf(
        *typed ? _("Put it on \"%s\"") : _("Leave \"%s\" without a note"), ((const Subject *)data)->name);
    choices_add(choices, label, "", typed, 0);
}

static PickerNext choose_note(void *data, const Choice *choice)
{
    const Subject *subject = data;
    order_give_once(subject->app, _("Saving…"),
                    (Order){_("Cannot save the note"), run_note, subject->campaign,
                            g_strdup_printf(*choice->value ? _("The note on \"%s\" is shown on screen 8.")
                                                           : _("\"%s\" has no note."),
                                            subject->name),
                            .name = g_strdup(choice->value)});
    return PICKER_STAY;
}

void campaign_dialog_note(App *app, const Campaign *campaign)
{
    static const PickerType type = {.title = N_("Note"),
                                    .placeholder = N_("what changed, such as a new compiler"),
                                    .verb = N_("save"),
                                    .width = 56,
                                    .rows = 1,
                                    .list = list_notes,
                                    .choose = choose_note,
                                    .free = subject_free};
    app_open_dialog(app, dialog_picker(&type, subject_new(app, campaign)));
}

static StoreId run_rerun(const Order *order, Store *store, GError **error)
{
    return control_rerun(store, order->campaign, NULL, error);
}

static void rerun_now(void *data)
{
    const Subject *subject = data;
    order_give_once(subject->app, _("Starting…"),
                    (Order){_("Cannot start the campaign"), run_rerun, .campaign = subject->campaign});
}

void campaign_dialog_rerun_because(App *app, const Campaign *campaign, const char *title, const char *reason)
{
    app_open_dialog(
        app, dialog_confirm(title, reason, N_("rerun"), rerun_now, subject_new(app, campaign), subject_free));
}

void campaign_dialog_rerun(App *app, const Campaign *campaign)
{
    if (!campaign->host) {
        app_say(app, _("\"%s\" was imported, so it cannot be run."), campaign->name);
        return;
    }
    g_autofree char *question = g_strdup_printf(
        _("Measure \"%s\" again, as a new campaign with the same commands and settings?"), campaign->name);
    campaign_dialog_rerun_because(app, campaign, _("Rerun the campaign"), question);
}

static StoreId run_delete(const Order *order, Store *store, GError **error)
{
    g_autoptr(GPtrArray) campaigns = store_campaigns_of(store, &order->campaign, 1, error);
    if (campaigns)
        control_delete(store, campaigns, error);
    return 0;
}

static void delete_now(void *data)
{
    const Subject *subject = data;
    order_give_once(subject->app, _("Deleting…"),
                    (Order){_("Cannot delete the campaign"), run_delete, subject->campaign,
                            .news = g_strdup_printf(_("Deleted \"%s\"."), subject->name)});
}

void campaign_dialog_delete(App *app, const Campaign *campaign)
{
    if (campaign_is_live(campaign)) {
        app_say(app, _("\"%s\" has not ended; stop it before deleting it."), campaign->name);
        return;
    }
    g_autofree char *question =
        g_strdup_printf(_("Delete \"%s\" and all its runs? This cannot be undone."), campaign->name);
    app_open_dialog(app, dialog_confirm(_("Delete the campaign"), question, N_("delete"), delete_now,
                                        subject_new(app, campaign), subject_free));
}

static StoreId run_export(const Order *order, Store *store, GError **error)
{
    g_autoptr(GPtrArray) campaigns = store_campaigns_of(store, &order->campaign, 1, error);
    if (campaigns)
        export_to_file(
            export_format_of_path(order->path),
            &(ExportRequest){.store = store, .campaigns = campaigns, .with_output = order->with_output},
            order->path, order->may_replace, error);
    return 0;
}

static void export_now(const Subject *subject, const char *path, bool may_replace)
{
    order_give_once(subject->app, _("Exporting…"),
                    (Order){_("Cannot export the campaign"), run_export, subject->campaign,
                            g_strdup_printf(_("Wrote %s."), path), .path = g_strdup(path),
                            .may_replace = may_replace, .with_output = subject->with_output});
}

static void replace_now(void *subject)
{
    export_now(subject, ((const Subject *)subject)->path, true);
}

/* A name with a known extension is one choice; any other gets each extension in turn. */
static void list_files(void *data, const char *typed, GPtrArray *choices)
{
    g_autofree char *own_name =
        g_strdelimit(g_strdup(((const Subject *)data)->name), "/ \t\n\\'\"|<>*?$;&", '_');
    const ExportFormat *named = export_format_of_path(typed);
    const char *stem_end = !*typed || g_str_has_suffix(typed, "/") ? own_name : "";
    for (const ExportFormat *format = export_formats; format->name; format++) {
        if (named && named != format)
            continue;
        g_autofree char *file = g_strconcat(typed, stem_end, named ? "" : format->extensions[0], NULL);
        g_autofree char *path = folders_resolve("", file);
        choices_add(choices, file, _(format->description), path, 0);
    }
}

static PickerNext choose_file(void *data, const Choice *choice)
{
    Subject *subject = data;
    if (!g_file_test(choice->value, G_FILE_TEST_EXISTS)) {
        export_now(subject, choice->value, false);
        return PICKER_STAY;
    }
    g_free(subject->path);
    subject->path = g_strdup(choice->value);
    g_autofree char *question = g_strdup_printf(_("%s exists already. Replace it?"), choice->label);
    app_open_dialog(subject->app, dialog_confirm(_("Replace the file"), question, N_("replace"), replace_now,
                                                 subject, NULL));
    return PICKER_STAY;
}

static void introduce_export(void *data, Document *document)
{
    if (((const Subject *)data)->with_output)
        document_paragraph(document, STYLE_WARNING,
                           _("What failed runs printed is included. It may hold secrets."));
    else
        document_paragraph(document, STYLE_FAINT,
                           _("What failed runs printed is left out; Tab includes it."));
}

static PickerNext toggle_output(void *data, G_GNUC_UNUSED const Choice *choice)
{
    ((Subject *)data)->with_output ^= true;
    return PICKER_STAY;
}

void campaign_dialog_export(App *app, const Campaign *campaign)
{
    static const PickerType type = {.title = N_("Export the campaign"),
                                    .placeholder = N_("type another file name"),
                                    .verb = N_("write"),
                                    .width = 70,
                                    .rows = 6,
                                    .list = list_files,
                                    .choose = choose_file,
                                    .introduce = introduce_export,
                                    .tab_verb = N_("output"),
                                    .tab = toggle_output,
                                    .free = subject_free};
    app_open_dialog(app, dialog_picker(&type, subject_new(app, campaign)));
}

typedef struct {
    App *app;
    StoreId campaign;
    Document *document;
} GateCheck;

static void run_gates(void *data, Store *store, G_GNUC_UNUSED Progress *progress, GError **error)
{
    GateCheck *check = data;
    g_autoptr(GPtrArray) campaigns = store_campaigns_of(store, &check->campaign, 1, error);
    if (campaigns)
        check->document = gates_describe_campaigns(store, campaigns);
}

static void show_gates(void *data, const GError *error)
{
    GateCheck *check = data;
    App *app = check->app;
    app->checks_gates = false;
    g_clear_pointer(&app->message, g_free);
    if (error)
        app_open_message(app, _("Gates for CI"), STYLE_BAD, error->message);
    else
        app_open_dialog(app, dialog_pager(_("Gates for CI"), g_steal_pointer(&check->document)));
}

static void free_gates(void *data)
{
    g_clear_pointer(&((GateCheck *)data)->document, document_free);
    g_free(data);
}

void campaign_dialog_gates(App *app, const Campaign *campaign)
{
    static const TaskType type = {run_gates, show_gates, free_gates};
    app_say(app, _("Checking the gates…"));
    if (!app->checks_gates)
        workers_submit_reader(app->workers, JOB_URGENT, &type,
                              memory_copy(&(GateCheck){app, campaign->id, NULL}, sizeof(GateCheck)));
    app->checks_gates = true;
}
