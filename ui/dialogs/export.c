#include "ui/dialogs/export.h"

#include "base/error.h"
#include "render/render.h"
#include "ui/dialogs/folders.h"
#include "ui/widgets/picker.h"

/* It is reference-counted, as the dialog may close while its file is being written. */
typedef struct {
    App *app;
    Document *document;
    char *name, *path;
    bool to_folder, writing;
    bool of_screen, is_due; /* a screen is copied again when its file is due, and once all of it is known */
} DocumentExport;

static void clear_export(void *data)
{
    DocumentExport *export = data;
    document_free(export->document);
    g_free(export->name);
    g_free(export->path);
}

static void release_export(void *export)
{
    g_rc_box_release_full(export, clear_export);
}

static void run_export(void *data, Store *store, G_GNUC_UNUSED Progress *progress, GError **error)
{
    const DocumentExport *export = data;
    if (export->to_folder)
        render_to_folder(export->document, export->path, error);
    else if (store_check_output(store_path(store), export->path, error))
        render_to_file(export->document, export->path, error);
}

static void finish_export(void *data, const GError *error)
{
    DocumentExport *export = data;
    App *app = export->app;
    export->writing = false;
    app->orders--;
    if (error) {
        app_open_message(app, _("Cannot export"), STYLE_BAD, error->message);
        return;
    }
    g_ptr_array_set_size(app->dialogs, 0);
    app_say(app, _("Wrote %s."), export->path);
}

static bool write_if_due(void *data)
{
    static const TaskType type = {run_export, finish_export, release_export};
    DocumentExport *export = data;
    bool is_whole = true;
    if (export->is_due && export->of_screen) {
        document_free(export->document);
        export->document = app_transcribe(export->app, &is_whole);
    }
    if (export->is_due && is_whole) {
        export->is_due = false;
        export->app->orders++;
        workers_submit(export->app->workers, JOB_URGENT, &type, g_rc_box_acquire(export));
    }
    return false;
}

static void start_export(void *data)
{
    DocumentExport *export = data;
    export->writing = export->is_due = true;
    write_if_due(export);
}

static void introduce(void *data, Document *document)
{
    const DocumentExport *export = data;
    if (export->is_due)
        document_paragraph(document, STYLE_WARNING, _("Working out the rest of the screen…"));
    else if (export->of_screen && app_campaign(export->app) && !export->app->screen->own_keys)
        document_paragraph(document, STYLE_FAINT,
                           _("What is on this screen. For the raw runs, press Esc and then E."));
}

/* A name with a known extension is one choice; any other gets each that has something to hold. */
static void list_files(void *data, const char *typed, GPtrArray *choices)
{
    static const struct {
        const char *ending, *description;
        BlockKind needs; /* BLOCK_GAP for nothing */
    } formats[] = {{".html", N_("all of it, as one web page"), BLOCK_GAP},
                   {"/", N_("that, and each table and figure"), BLOCK_GAP},
                   {".md", N_("words and tables, as Markdown"), BLOCK_GAP},
                   {".tex", N_("words and tables, as LaTeX"), BLOCK_GAP},
                   {".csv", N_("the tables"), BLOCK_TABLE},
                   {".svg", N_("the figures, as one picture"), BLOCK_FIGURE}};
    const DocumentExport *export = data;
    if (renderer_for_path(typed, NULL)) {
        g_autofree char *path = folders_resolve("", typed);
        choices_add(choices, typed, "", path, false);
        return;
    }
    const char *stem_end = !*typed || g_str_has_suffix(typed, "/") ? export->name : "";
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        g_autoptr(GPtrArray) needed = document_find(export->document, formats[i].needs);
        g_autofree char *file = g_strconcat(typed, stem_end, formats[i].ending, NULL),
                        *path = folders_resolve("", file);
        if (formats[i].needs == BLOCK_GAP || needed->len > 0)
            choices_add(choices, file, _(formats[i].description), path, *formats[i].ending == '/');
    }
}

static PickerNext choose_file(void *data, const Choice *choice)
{
    DocumentExport *export = data;
    if (export->writing)
        return PICKER_STAY;
    g_free(export->path);
    export->path = g_strdup(choice->value);
    export->to_folder = choice->number;
    if (!g_file_test(export->path, G_FILE_TEST_EXISTS)) {
        start_export(export);
        return PICKER_STAY;
    }
    g_autofree char *question =
        g_strdup_printf(export->to_folder ? _("%s exists already. Replace its files of the same names?")
                                          : _("%s exists already. Replace it?"),
                        choice->label);
    app_open_dialog(export->app, dialog_confirm(_("Replace the file"), question, N_("replace"), start_export,
                                                export, NULL));
    return PICKER_STAY;
}

static DocumentExport *open_dialog(App *app, const char *name, Document *document)
{
    static const PickerType type = {.title = N_("Export"),
                                    .placeholder = N_("type another file name"),
                                    .verb = N_("write"),
                                    .width = 72,
                                    .rows = 6,
                                    .list = list_files,
                                    .choose = choose_file,
                                    .introduce = introduce,
                                    .refresh = write_if_due,
                                    .free = release_export};
    DocumentExport *export = g_rc_box_new(DocumentExport);
    *export =
        (DocumentExport){app, document, .name = g_strdelimit(g_strdup(name), "/ \t\n\\'\"|<>*?$;&", '_')};
    app_open_dialog(app, dialog_picker(&type, export));
    return export;
}

void export_dialog_open(App *app, const char *name, Document *document)
{
    open_dialog(app, name, document);
}

void export_dialog_open_screen(App *app)
{
    bool is_whole;
    g_autofree char *screen =
        g_utf8_strdown(app->screen == &screen_sweep ? _("Sweep") : _(app->screen->title), -1);
    g_autofree char *name =
        app_campaign(app) ? g_strjoin("-", app_campaign(app)->name, screen, NULL) : g_strdup(screen);
    open_dialog(app, name, app_transcribe(app, &is_whole))->of_screen = true;
}
