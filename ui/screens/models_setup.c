/* Screen 6 up to the start of a study: the question, the data and the candidates. */
#include "base/error.h"
#include "base/memory.h"
#include "ui/screens/models.h"
#include "ui/widgets/picker.h"

enum { WIDEST = 110 };

static const struct {
    const char *name, *question, *explanation, *file;
} kinds[STUDY_KINDS] = {
    [STUDY_DISTRIBUTION] =
        {N_("Distribution"), N_("What would many runs look like, judging by a few?"),
         N_("Each model predicts the whole distribution of run times from ten runs, or from the runs on "
            "another system. The default one draws the predictions on screens 1 and 4."),
         N_("A CSV file with a row for each run, and the columns system, benchmark and time_s. It takes five "
            "benchmarks of twenty runs. The file is not added to the store.")},
    [STUDY_STABILITY] =
        {N_("Stability"), N_("Which benchmarks will turn out to be unstable?"),
         N_("Each model says how likely a benchmark is to be unstable, from its Go source or its first runs. "
            "The default one gives the risks on screen 5."),
         N_("A CSV file in the layout that Laaber, Basmaci and Salza published, with each benchmark's source "
            "features and variability. The file is not added to the store.")},
};

static StudyKind kind_of(const ModelsScreen *screen)
{
    return (StudyKind)screen->cursors[STEP_QUESTION].selected;
}

static void draw_steps(const ModelsScreen *screen, Surface *surface, Rect line)
{
    static const char *const names[STEP_COUNT] = {N_("Question"), N_("Data"), N_("Candidates"), N_("Result")};
    rect_cut_left(&line, 1);
    for (Step step = 0; step < STEP_COUNT; step++) {
        surface_write(surface, &line, STYLE_RULE, step ? " › " : "");
        if (step < screen->step)
            surface_print(surface, &line, STYLE_GOOD, " ✓ %s ", _(names[step]));
        else
            surface_print(surface, &line, step == screen->step ? STYLE_TAB : STYLE_FAINT, " %s ",
                          _(names[step]));
    }
}

static void draw_heading(Surface *surface, Rect *body, const char *text)
{
    const int gap = body->height >= 20;
    rect_cut_top(body, gap);
    Rect line = rect_inset(rect_cut_top(body, 1 + gap), 2, 0);
    surface_write(surface, &line, STYLE_STRONG, text);
}

/* Takes the room for a list of `rows` off the top of `body`, and draws the note beneath that. */
static Rect draw_note(const Document *note, Surface *surface, Rect body, int rows)
{
    const int wanted = MIN(document_height(note, body.width - 4), body.height / 2);
    const Rect list = rect_cut_top(&body, MIN(rows, body.height - wanted - 1));
    rect_cut_top(&body, 1);
    document_draw(note, surface, rect_inset(body, 2, 0));
    return list;
}

static void draw_question(ModelsScreen *screen, Surface *surface, Rect body)
{
    rect_cut_top(&body, body.height < 20);
    draw_heading(surface, &body, _("Which model should you trust? First, what do you want predicted?"));
    rect_cut_top(&body, body.height < 18);
    g_autoptr(Document) note = document_new();
    document_paragraph(note, STYLE_PLAIN, _(kinds[kind_of(screen)].explanation));
    document_gap(note);
    document_paragraph(
        note, STYLE_FAINT,
        _("A study trains each model without some of your benchmarks, tests it on those, and sets "
          "simple baselines beside it. It ends in a recommendation."));
    g_autoptr(Table) table = table_new();
    table_column(table, (TableColumn){NULL, COLUMN_TEXT, .width = 14});
    table_column(table, (TableColumn){NULL, .kind = COLUMN_TEXT});
    for (StudyKind kind = 0; kind < STUDY_KINDS; kind++) {
        table_text(table, STYLE_STRONG, "%s", _(kinds[kind].name));
        table_text(table, STYLE_PLAIN, "%s", _(kinds[kind].question));
    }
    table_draw(table, surface, draw_note(note, surface, body, STUDY_KINDS), &screen->cursors[STEP_QUESTION]);
}

/* Question.option is a StudyKind, and names[0] is the file's path. */
static void *answer_store(const Inquiry *inquiry, G_GNUC_UNUSED GError **error)
{
    return offers_of_store((StudyKind)inquiry->question.option, inquiry->store, inquiry->progress);
}

static void *answer_calibration(G_GNUC_UNUSED const Inquiry *inquiry, G_GNUC_UNUSED GError **error)
{
    return offers_of_calibration();
}

static void *answer_file(const Inquiry *inquiry, G_GNUC_UNUSED GError **error)
{
    return offers_of_file((StudyKind)inquiry->question.option, inquiry->question.names[0], inquiry->progress);
}

static const QueryType store_query = {answer_store, (GDestroyNotify)g_ptr_array_unref, JOB_NORMAL,
                                      .kept_frames = 0};
static const QueryType calibration_query = {answer_calibration, (GDestroyNotify)g_ptr_array_unref, JOB_NORMAL,
                                            .kept_frames = 50};
/* Reading takes seconds, so going back a step should find it still there. */
static const QueryType file_query = {answer_file, (GDestroyNotify)g_ptr_array_unref, JOB_NORMAL,
                                     .kept_frames = 2000};

static void release_offer(void *offer)
{
    if (offer)
        offer_unref(offer);
}

/* Adds a row for each offer, or one with `label` while they are being checked. */
static void ask_for_offers(ModelsScreen *screen, const QueryType *type, const char *path, const char *label,
                           GPtrArray *labels)
{
    const gint64 version = type == &store_query  ? (gint64)screen->app->snapshot->ended
                           : type == &file_query ? screen->file_choices
                                                 : 0;
    const Question question = {.option = kind_of(screen), .names = {path}, .version = version};
    const GPtrArray *offers = app_ask(screen->app, type, question).value;
    for (guint i = 0; i < (offers ? offers->len : 1); i++) {
        StudyOffer *offer = offers ? offer_ref(offers->pdata[i]) : NULL;
        g_ptr_array_add(screen->offers, offer);
        g_ptr_array_add(labels, offer ? offer->label : (char *)label);
    }
}

/* A file that the user chose comes first, and the row for choosing one comes last. */
static GPtrArray *list_offers(ModelsScreen *screen)
{
    GPtrArray *labels = g_ptr_array_new();
    g_clear_pointer(&screen->offers, g_ptr_array_unref);
    screen->offers = g_ptr_array_new_with_free_func(release_offer);
    const char *file = screen->files[kind_of(screen)];
    if (file)
        ask_for_offers(screen, &file_query, file, file, labels);
    ask_for_offers(screen, &store_query, NULL, _("This store"), labels);
    if (kind_of(screen) == STUDY_DISTRIBUTION)
        ask_for_offers(screen, &calibration_query, NULL, _("The calibration runs that ship"), labels);

    Cursor *cursor = &screen->cursors[STEP_DATA];
    cursor->count = labels->len + 1;
    if (!screen->offer_picked) {
        StudyOffer *const *offers = (StudyOffer *const *)screen->offers->pdata;
        cursor->selected = 0;
        while (cursor->selected < labels->len && offers[cursor->selected] &&
               offers[cursor->selected]->problem)
            cursor->selected++;
    }
    cursor->selected = MIN(cursor->selected, labels->len);
    return labels;
}

static void describe_offer(const ModelsScreen *screen, Document *note)
{
    const size_t row = screen->cursors[STEP_DATA].selected;
    const StudyOffer *offer = row < screen->offers->len ? screen->offers->pdata[row] : NULL;
    if (row == screen->offers->len)
        document_paragraph(note, STYLE_PLAIN, _(kinds[kind_of(screen)].file));
    if (!offer)
        return;
    if (offer->problem) {
        document_print(note, STYLE_BAD, "✗ %s", offer->problem);
        document_gap(note);
        if (row == 0 && screen->files[kind_of(screen)])
            document_paragraph(note, STYLE_FAINT, _(kinds[kind_of(screen)].file));
        return;
    }
    document_paragraph(note, STYLE_PLAIN,
                       _("That is enough for a study. Each model will be tested on some of the benchmarks "
                         "after learning from the others."));
    g_autoptr(GPtrArray) cautions = study_cautions(offer->survey, offer->survey->results->pdata[0]);
    for (guint i = 0; i < cautions->len; i++)
        document_note(note, STYLE_WARNING, cautions->pdata[i]);
}

static void draw_data(ModelsScreen *screen, Surface *surface, Rect body)
{
    rect_cut_top(&body, body.height < 20);
    draw_heading(surface, &body, _("Which data should the models be tested on?"));
    rect_cut_top(&body, body.height < 18);
    g_autoptr(GPtrArray) labels = list_offers(screen);
    g_autoptr(Document) note = document_new();
    describe_offer(screen, note);
    g_autoptr(Table) table = table_new();
    table_column(table, (TableColumn){NULL, COLUMN_NAME, .width = 20});
    table_column(table, (TableColumn){NULL, COLUMN_TEXT, .width = 34});
    for (guint row = 0; row < labels->len; row++) {
        const StudyOffer *offer = screen->offers->pdata[row];
        const bool usable = offer && !offer->problem;
        g_autofree char *size = usable ? study_size_text(offer->survey->results->pdata[0]) : NULL;
        if (usable && offer->plan.to) /* a pair follows the rows of its systems, which say where it is from */
            table_text(table, STYLE_STRONG, _("  from %s to %s"), offer->plan.from, offer->plan.to);
        else
            table_text(table, usable ? STYLE_STRONG : STYLE_PLAIN, "%s", (const char *)labels->pdata[row]);
        if (usable)
            table_text(table, STYLE_GOOD, "✓ %s", size);
        else if (offer)
            table_text(table, STYLE_BAD, "✗ %s", _("too little, or not usable"));
        else
            table_text(table, STYLE_FAINT, "… %s", _("checking"));
    }
    table_text(table, STYLE_ACCENT, "%s", _("Choose a CSV file…"));
    table_end_row(table);
    table_draw(table, surface, draw_note(note, surface, body, (int)labels->len + 1),
               &screen->cursors[STEP_DATA]);
}

static const OfferedModel *model_at(const ModelsScreen *screen, size_t index)
{
    return &g_array_index(screen->offer->models, OfferedModel, index);
}

/* Replaces the study with one of what is chosen now. */
static void renew_study(ModelsScreen *screen)
{
    g_ptr_array_set_size(screen->follow_ups, 0);
    g_clear_pointer(&screen->task, study_task_drop);
    screen->task = screen->selection ? study_task_new(screen, 0, NULL) : NULL;
}

static void draw_key(const ModelsScreen *screen, size_t index, Surface *surface, Rect line)
{
    enum { LABEL_WIDTH = 19 };
    const OfferedKey *key = &screen->offer->keys[index];
    const bool focused = screen->key_row == index + 1;
    Rect label = rect_cut_left(&line, LABEL_WIDTH);
    surface_write(surface, &label, STYLE_ACCENT, focused ? "▸ " : "  ");
    surface_write(surface, &label, focused ? STYLE_STRONG : STYLE_PLAIN, _(key->label));
    for (size_t i = 0; i < key->values.count; i++)
        panel_option(surface, &line, key->values.at[i], index * PLAN_MAX_ITEMS + i,
                     i == screen->chosen[index]);
}

static void describe_study(const StudyTask *task, Document *note)
{
    const Findings *findings = task ? task->view.findings : NULL;
    if (!task)
        document_paragraph(note, STYLE_WARNING, _("Select at least one model."));
    else if (task->error)
        document_note(note, STYLE_BAD, task->error);
    else if (!findings)
        document_paragraph(note, STYLE_FAINT, _("Estimating…"));
    else if (findings->complete)
        document_paragraph(note, STYLE_GOOD, _("The store has kept all of this study. Enter shows it."));
    else
        document_print(note, STYLE_STRONG,
                       findings->status.folds_done > 0
                           ? _("The store has kept part of this study. The rest takes about %s.")
                           : _("With the baselines, this takes about %s, in the background."),
                       units_format_clock(fmax(1, findings->status.seconds_left)).text);
}

static void draw_candidates(ModelsScreen *screen, Surface *surface, Rect body)
{
    const StudyOffer *offer = screen->offer;
    g_autofree char *size = study_size_text(offer->survey->results->pdata[0]);
    g_autofree char *heading = g_strdup_printf(_("Which models should compete, on %s?"), size);
    draw_heading(surface, &body, heading);
    for (size_t i = 0; i < offer->key_count; i++)
        draw_key(screen, i, surface, rect_cut_top(&body, 1));
    rect_cut_top(&body, body.height >= 12);

    g_autoptr(Table) table = table_new();
    table_column(table, (TableColumn){NULL, COLUMN_TEXT, .width = 3});
    table_column(table, (TableColumn){NULL, COLUMN_TEXT, .width = 12});
    table_column(table, (TableColumn){NULL, .kind = COLUMN_NAME});
    table_column(table, (TableColumn){NULL, COLUMN_NUMBER, .width = 7});
    const Findings *planned = screen->task ? screen->task->view.findings : NULL;
    if (planned)
        screen->cost_factor = offer_cost_factor(offer, screen->selection, planned);
    for (size_t i = 0; i < offer->models->len; i++) {
        const OfferedModel *model = model_at(screen, i);
        const double cost_s = model->cost_s * (screen->cost_factor > 0 ? screen->cost_factor : 1);
        const bool selected = screen->selection >> i & 1;
        const char *time = cost_s < 1 ? "<1s" : NULL;
        table_text(table, STYLE_GOOD, "%s", selected ? "[✓]" : model->possible ? "[ ]" : "");
        table_text(table, selected ? STYLE_STRONG : STYLE_FAINT, "%s", model->name);
        table_text(table, selected ? STYLE_PLAIN : STYLE_FAINT, "%s", _(model->title));
        table_text(table, STYLE_FAINT, "%s",
                   !model->possible ? _("no data")
                   : time           ? time
                                    : units_format_clock(cost_s).text);
    }
    g_autoptr(Document) note = document_new();
    describe_study(screen->task, note);
    Rect list = draw_note(note, surface, body, (int)offer->models->len);
    Cursor *cursor = &screen->cursors[STEP_CANDIDATES];
    table_draw(table, surface, list, screen->key_row ? NULL : cursor);
    for (size_t row = screen->key_row ? 0 : cursor->top; row < offer->models->len && !rect_empty(list);
         row++) {
        Rect line = rect_cut_top(&list, 1);
        surface_hotspot(surface, rect_cut_left(&line, 5), (Input){.key = ' ', .index = row + 1});
    }
}

void setup_draw(ModelsScreen *screen, Surface *surface, Rect body)
{
    static void (*const steps[])(ModelsScreen *, Surface *, Rect) = {draw_question, draw_data,
                                                                     draw_candidates};
    body = rect_cut_left(&body, WIDEST);
    rect_cut_top(&body, body.height >= 24);
    draw_steps(screen, surface, rect_cut_top(&body, 1));
    steps[screen->step](screen, surface, body);
}

/* Choosing a CSV file. */

enum { ENTRY_TABLE, ENTRY_FOLDER };

typedef struct {
    ModelsScreen *screen;
    StudyKind kind;
    char *folder;
} FilePicker;

static char *resolve(const FilePicker *picker, const char *typed)
{
    return g_str_has_prefix(typed, "~/") ? g_build_filename(g_get_home_dir(), typed + 1, NULL)
                                         : g_canonicalize_filename(typed, picker->folder);
}

static int by_kind_and_name(const void *a, const void *b)
{
    const Choice *first = *(Choice *const *)a, *second = *(Choice *const *)b;
    return first->number != second->number ? (int)(first->number - second->number)
                                           : strcmp(first->label, second->label);
}

static void add_entry(GPtrArray *choices, const char *folder, const char *name, bool typed_in_full)
{
    g_autofree char *path = g_canonicalize_filename(name, folder), *lower = g_ascii_strdown(name, -1);
    g_autofree char *label = g_strconcat(name, "/", NULL);
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        choices_add(choices, label, _("folder"), path, ENTRY_FOLDER);
    else if (g_file_test(path, G_FILE_TEST_IS_REGULAR) &&
             (typed_in_full || strstr(lower, ".csv") || g_str_has_suffix(lower, ".tsv")))
        choices_add(choices, name, _("file"), path, ENTRY_TABLE);
}

/* What is typed up to its last slash is a folder, and the rest narrows that folder's list. */
static void list_entries(void *data, const char *typed, GPtrArray *choices)
{
    const char *slash = strrchr(typed, '/'), *part = slash ? slash + 1 : typed;
    g_autofree char *leading = g_strndup(typed, (size_t)(part - typed)), *folder = resolve(data, leading);
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));)
        if ((*name != '.' || *part == '.') && typed_matches(part, name))
            add_entry(choices, folder, name, g_str_equal(part, name));
    g_ptr_array_sort(choices, by_kind_and_name);
    if (entries && typed_matches(part, ".."))
        add_entry(choices, folder, "..", false);
}

static PickerNext choose_entry(void *data, const Choice *choice)
{
    FilePicker *picker = data;
    if (choice->number == ENTRY_FOLDER) {
        g_free(picker->folder);
        picker->folder = g_strdup(choice->value);
        return PICKER_RESTART;
    }
    picker->screen->files[picker->kind] = g_intern_string(choice->value);
    picker->screen->file_choices++;
    picker->screen->cursors[STEP_DATA].selected = 0;
    picker->screen->offer_picked = true;
    g_clear_pointer(&picker->screen->offers, g_ptr_array_unref);
    return PICKER_CLOSE;
}

static void introduce(void *data, Document *document)
{
    document_print(document, STYLE_PLAIN, _("Choose a file in %s, or type a path."),
                   ((const FilePicker *)data)->folder);
}

static void free_picker(void *data)
{
    g_free(((FilePicker *)data)->folder);
    g_free(data);
}

static void open_file_picker(ModelsScreen *screen, StudyKind kind)
{
    static const PickerType type = {.title = N_("Data for the study"),
                                    .placeholder = N_("part of a name, or a path"),
                                    .verb = N_("choose"),
                                    .width = 70,
                                    .rows = 10,
                                    .list = list_entries,
                                    .choose = choose_entry,
                                    .introduce = introduce,
                                    .free = free_picker};
    const FilePicker picker = {
        screen, kind, screen->files[kind] ? g_path_get_dirname(screen->files[kind]) : g_get_current_dir()};
    app_open_dialog(screen->app, dialog_picker(&type, memory_copy(&picker, sizeof picker)));
}

static void take_offer(ModelsScreen *screen, StudyOffer *offer)
{
    g_clear_pointer(&screen->offer, offer_unref);
    screen->offer = offer_ref(offer);
    screen->selection = 0;
    for (size_t i = 0; i < offer->models->len; i++)
        screen->selection |= (guint32)model_at(screen, i)->preselected << i;
    for (size_t i = 0; i < offer->key_count; i++)
        screen->chosen[i] = offer->keys[i].usual;
    screen->cursors[STEP_CANDIDATES] = (Cursor){.count = offer->models->len};
    screen->step = STEP_CANDIDATES;
    renew_study(screen);
}

static void choose_data(ModelsScreen *screen)
{
    const size_t row = screen->cursors[STEP_DATA].selected;
    StudyOffer *offer = screen->offers && row < screen->offers->len ? screen->offers->pdata[row] : NULL;
    if (screen->offers && row == screen->offers->len)
        open_file_picker(screen, kind_of(screen));
    else if (offer && !offer->problem)
        take_offer(screen, offer);
    else
        app_say(screen->app, "%s",
                offer ? _("This cannot be studied; choose other data.")
                      : _("This data is still being checked."));
}

static void start_study(ModelsScreen *screen)
{
    if (!screen->task || (screen->task->error && !screen->task->view.findings))
        return;
    screen->step = STEP_RESULTS;
    screen->model = screen->adopted = NULL;
    screen->other_split = false;
    screen->key_row = screen->tabs.open = 0;
    screen->view = VIEW_OVERVIEW;
    study_task_start(screen->task);
}

void setup_go_on(App *app, G_GNUC_UNUSED Input input)
{
    ModelsScreen *screen = models_screen(app);
    if (screen->step == STEP_CANDIDATES) {
        start_study(screen);
    } else if (screen->step == STEP_DATA) {
        choose_data(screen);
    } else {
        g_clear_pointer(&screen->offers, g_ptr_array_unref);
        screen->offer_picked = false;
        screen->step = STEP_DATA;
    }
}

void setup_toggle(App *app, Input input)
{
    ModelsScreen *screen = models_screen(app);
    const size_t index =
        input.index ? input.index - 1 : screen->cursors[STEP_CANDIDATES].selected; /* a click has one */
    if (screen->key_row && !input.index) {
        setup_change_key(app, input);
        return;
    }
    if (!model_at(screen, index)->possible) {
        app_say(app, "%s", _("This data lacks what that model needs: Go source, or each benchmark's runs."));
        return;
    }
    screen->selection ^= 1U << index;
    renew_study(screen);
}

void setup_toggle_all(App *app, G_GNUC_UNUSED Input input)
{
    ModelsScreen *screen = models_screen(app);
    guint32 all = 0;
    for (size_t i = 0; i < screen->offer->models->len; i++)
        all |= (guint32)model_at(screen, i)->possible << i;
    screen->selection = screen->selection == all ? 0 : all;
    renew_study(screen);
}

/* On a model, the arrows change the first key. */
void setup_change_key(App *app, Input input)
{
    ModelsScreen *screen = models_screen(app);
    const bool clicked = input.key == INPUT_PICK_OPTION;
    const size_t key = clicked ? input.index / PLAN_MAX_ITEMS : MAX(screen->key_row, 1) - 1;
    Views choice = {screen->chosen[key], screen->offer->keys[key].values.count};
    views_move(&choice, input);
    screen->chosen[key] = clicked ? input.index % PLAN_MAX_ITEMS : choice.open;
    renew_study(screen);
}
