/* Screen 5: which Go benchmarks are broken or will be unstable, and why? */
#include "base/error.h"
#include "base/memory.h"
#include "golang/packages.h"
#include "ui/dialogs/export.h"
#include "ui/dialogs/folders.h"
#include "ui/dialogs/steering.h"
#include "ui/screens/source_query.h"
#include "ui/widgets/picker.h"
#include "ui/widgets/widgets.h"
#include "view/result_words.h"
#include "view/scan.h"

/* The findings below the table get at least so many rows. */
enum { ROOMY_ROWS = 30, FINDING_ROWS = 7, ROOMY_FINDING_ROWS = 18 };

typedef struct {
    bool opened;
    bool here_is_go;    /* the working directory is in a Go project */
    const char *folder; /* interned; NULL until one is chosen */
    gint64 generation;  /* how often the user has asked for a scan */
    size_t threshold;   /* the threshold, in threshold_percents */
    /* Benchmarks go by "IMPORTPATH.BenchmarkName", which outlasts a new ranking and a new scan. */
    GHashTable *marked, *started;
    char *selected; /* NULL while the selection stays on top */
} SourceState;

static SourceState *source_state(App *app)
{
    SourceState *state = app_state(app);
    if (state->opened)
        return state;
    g_autofree char *root = go_project_root(".");
    *state = (SourceState){.opened = true,
                           .here_is_go = root != NULL,
                           .threshold = thresholds_nearest(STABILITY_RULE_DEFAULT.threshold_percent),
                           .marked = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                           .started = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    return state;
}

static void source_state_clear(void *state)
{
    SourceState *source = state;
    g_clear_pointer(&source->marked, g_hash_table_unref);
    g_clear_pointer(&source->started, g_hash_table_unref);
    g_free(source->selected);
}

static bool source_among(GHashTable *keys, const ScanBenchmark *benchmark)
{
    g_autofree char *key = risk_function_name(benchmark);
    return g_hash_table_contains(keys, key);
}

static size_t find_place(const RiskRanking *ranked, const char *wanted)
{
    for (size_t i = 0; wanted && i < ranked->count; i++) {
        g_autofree char *key = risk_function_name(ranked->risks[i].benchmark);
        if (g_str_equal(key, wanted))
            return i;
    }
    return 0;
}

/* Sets `*project` to the scan's answer, and returns the ranking's, with the cursor on the selected benchmark
 * wherever that now ranks. Both are empty until a folder is chosen. The working directory is, if a scan would
 * disturb no campaign. */
static Answer source_ask(App *app, Answer *project)
{
    SourceState *state = source_state(app);
    if (!state->folder && state->here_is_go && !app->snapshot->anything_runs)
        state->folder = g_intern_string(".");
    *project = state->folder
                   ? risks_ask_project(app->queries, app->snapshot, state->folder, state->generation)
                   : (Answer){0};
    const Answer answer =
        project->value && !project->progress
            ? risks_ask_ranking(app->queries, app->snapshot, project->value, state->threshold)
            : (Answer){0};
    const RiskRanking *ranked = answer.value ? ((const Ranking *)answer.value)->ranked : NULL;
    Cursor *cursor = &app_memory(app)->cursor;
    cursor->count = ranked ? ranked->count : 0;
    cursor->selected = ranked ? find_place(ranked, state->selected) : 0;
    return answer;
}

/* NULL unless it has a benchmark. */
static const RiskRanking *ranking_of(App *app)
{
    const Ranking *ranking = app->snapshot ? source_ask(app, &(Answer){0}).value : NULL;
    return ranking && ranking->ranked->count > 0 ? ranking->ranked : NULL;
}

static bool source_has_rows(const App *app)
{
    const ScreenMemory *memory = g_hash_table_lookup(app->memories, app->screen);
    return memory && memory->cursor.count > 0;
}

static bool source_has_folder(const App *app)
{
    const ScreenMemory *memory = g_hash_table_lookup(app->memories, app->screen);
    const SourceState *state = memory ? (const void *)memory->state : NULL;
    return state && state->folder;
}

static const ScanBenchmark *selected_in(App *app, const RiskRanking *ranked)
{
    return ranked->risks[app_memory(app)->cursor.selected].benchmark;
}

static void select_key(SourceState *state, char *key)
{
    g_free(state->selected);
    state->selected = key;
}

static void source_move(App *app, Input input)
{
    const RiskRanking *ranked = ranking_of(app);
    if (ranked && cursor_move(&app_memory(app)->cursor, input))
        select_key(source_state(app), risk_function_name(selected_in(app, ranked)));
}

static void scan_folder(SourceState *state, const char *folder)
{
    if (state->folder != g_intern_string(folder))
        g_hash_table_remove_all(state->marked);
    state->folder = g_intern_string(folder);
    state->generation++;
}

typedef struct {
    SourceState *state;
    char *folder;
} Browser;

enum { CHOICE_SCAN, CHOICE_ENTER };

static void offer_folder(GPtrArray *choices, const char *label, const char *path, gint64 use)
{
    g_autofree char *root = go_project_root(path);
    choices_add(choices, label, root ? _("Go project") : "", path, use);
}

static void list_folders(void *data, const char *text, GPtrArray *choices)
{
    const Browser *browser = data;
    g_autofree char *typed = g_strstrip(g_strdup(text));
    g_autofree char *path = folders_resolve(browser->folder, typed);
    if (g_str_has_suffix(path, "/..."))
        path[strlen(path) - strlen("...")] = '\0';
    g_autofree char *shown = folders_shorten(path);
    if (g_file_test(path, G_FILE_TEST_IS_DIR)) {
        g_autofree char *label =
            *shown ? g_strdup_printf(_("Scan %s"), shown) : g_strdup(_("Scan this folder"));
        offer_folder(choices, label, *shown ? shown : ".", CHOICE_SCAN);
    }
    g_autoptr(GPtrArray) names = folders_list(browser->folder);
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *label = g_strconcat(names->pdata[i], "/", NULL);
        g_autofree char *inner = g_canonicalize_filename(names->pdata[i], browser->folder);
        if (typed_matches(typed, label))
            offer_folder(choices, label, inner, CHOICE_ENTER);
    }
}

static PickerNext choose_folder(void *data, const Choice *choice)
{
    Browser *browser = data;
    if (choice->number == CHOICE_SCAN) {
        scan_folder(browser->state, choice->value);
        return PICKER_CLOSE;
    }
    g_free(browser->folder);
    browser->folder = g_strdup(choice->value);
    return PICKER_RESTART;
}

static void free_browser(void *data)
{
    g_free(((Browser *)data)->folder);
    g_free(data);
}

static void source_choose_folder(App *app, G_GNUC_UNUSED Input input)
{
    static const PickerType type = {.title = N_("Folder of Go source"),
                                    .placeholder = N_("type a path, or part of a name"),
                                    .verb = N_("choose"),
                                    .width = 66,
                                    .rows = 10,
                                    .list = list_folders,
                                    .choose = choose_folder,
                                    .free = free_browser};
    if (!app->snapshot)
        return;
    const Browser browser = {source_state(app), g_get_current_dir()};
    app_open_dialog(app, dialog_picker(&type, memory_copy(&browser, sizeof browser)));
}

static void source_scan(App *app, Input input)
{
    SourceState *state = app->snapshot ? source_state(app) : NULL;
    if (state && (state->folder || state->here_is_go))
        scan_folder(state, state->folder ? state->folder : ".");
    else
        source_choose_folder(app, input);
}

static void source_choose_threshold(App *app, Input input)
{
    SourceState *state = source_state(app);
    const int step = input.key == '[' || input.key == '<' ? -1 : 1;
    const int threshold = input.key == INPUT_PICK_OPTION ? (int)input.index : (int)state->threshold + step;
    state->threshold = (size_t)CLAMP(threshold, 0, THRESHOLD_COUNT - 1);
}

static void list_benchmarks(void *app, const char *typed, GPtrArray *choices)
{
    const RiskRanking *ranked = ranking_of(app);
    for (size_t i = 0; ranked && i < ranked->count; i++) {
        const ScanBenchmark *benchmark = ranked->risks[i].benchmark;
        g_autofree char *key = risk_function_name(benchmark);
        if (typed_matches(typed, benchmark->name) || typed_matches(typed, benchmark->file))
            choices_add(choices, benchmark->name, benchmark->file, key, 0);
    }
}

static PickerNext choose_benchmark(void *app, const Choice *choice)
{
    select_key(source_state(app), g_strdup(choice->value));
    return PICKER_CLOSE;
}

static void source_find(App *app, G_GNUC_UNUSED Input input)
{
    static const PickerType type = {.title = N_("Find a benchmark"),
                                    .placeholder = N_("part of its name or of its file"),
                                    .verb = N_("select"),
                                    .width = 72,
                                    .rows = 10,
                                    .list = list_benchmarks,
                                    .choose = choose_benchmark};
    app_open_dialog(app, dialog_picker(&type, app));
}

static void source_mark(App *app, G_GNUC_UNUSED Input input)
{
    const RiskRanking *ranked = ranking_of(app);
    if (!ranked)
        return;
    GHashTable *marked = source_state(app)->marked;
    g_autofree char *key = risk_function_name(selected_in(app, ranked));
    if (!g_hash_table_remove(marked, key))
        g_hash_table_add(marked, g_steal_pointer(&key));
    source_move(app, (Input){.key = INPUT_DOWN});
}

static void source_mark_all(App *app, G_GNUC_UNUSED Input input)
{
    const RiskRanking *ranked = ranking_of(app);
    GHashTable *marked = source_state(app)->marked;
    const bool any = g_hash_table_size(marked) > 0;
    g_hash_table_remove_all(marked);
    for (size_t i = 0; ranked && !any && i < ranked->count; i++)
        g_hash_table_add(marked, risk_function_name(ranked->risks[i].benchmark));
}

static void source_run(App *app, G_GNUC_UNUSED Input input)
{
    const RiskRanking *ranked = ranking_of(app);
    if (!ranked || app->orders > 0)
        return;
    SourceState *state = source_state(app);
    bool any_marked = false;
    for (size_t i = 0; i < ranked->count; i++)
        any_marked |= source_among(state->marked, ranked->risks[i].benchmark);

    g_autoptr(GPtrArray) chosen = g_ptr_array_new();
    g_hash_table_remove_all(state->started);
    for (size_t i = 0; i < ranked->count; i++) {
        const ScanBenchmark *benchmark = ranked->risks[i].benchmark;
        if (any_marked ? !source_among(state->marked, benchmark) : benchmark != selected_in(app, ranked))
            continue;
        /* Their runs change the ranking, and the list follows the selection. */
        if (chosen->len == 0)
            select_key(state, risk_function_name(benchmark));
        g_ptr_array_add(chosen, (void *)benchmark);
        g_hash_table_add(state->started, risk_function_name(benchmark));
    }
    g_hash_table_remove_all(state->marked);
    g_autofree char *name = g_path_get_basename(ranked->scan->project);
    g_auto(GStrv) folders = NULL, matches = NULL;
    scan_select(ranked->scan, chosen, &folders, &matches);
    steering_start_go(app, &(GoRun){name, folders, matches, ranked->rule.threshold_percent});
}

static void source_export_features(App *app, G_GNUC_UNUSED Input input)
{
    const RiskRanking *ranked = ranking_of(app);
    if (ranked)
        export_dialog_open(app, "features", scan_paper_table(ranked));
}

/* Drawing */

typedef struct {
    App *app;
    const SourceState *state;
    const Ranking *ranking;
} View;

/* The row of thresholds, which ends the sentence that says what risk is. */
static void draw_heading(const View *view, Surface *surface, Rect line)
{
    const StabilityModel *model = view->ranking->model;
    Rect options = rect_cut_right(&line, (int)strlen(" 1%  3%  5%  10%  "));
    for (size_t threshold = 0; threshold < THRESHOLD_COUNT; threshold++) {
        g_autofree char *label = g_strdup_printf("%g%%", threshold_percents[threshold]);
        panel_option(surface, &options, label, threshold, threshold == view->state->threshold);
    }
    rect_cut_left(&line, 1);
    surface_print(surface, &line, STYLE_PLAIN, _("Predicted risk that %s is %g%% or more after %zu runs"),
                  measure_label(model->measure), threshold_percents[view->state->threshold],
                  model->iterations);
}

static void draw_title(const View *view, Surface *surface, Rect line)
{
    const Scan *scan = view->ranking->ranked->scan;
    const guint marks = g_hash_table_size(view->state->marked), warnings = g_strv_length(scan->warnings);
    g_autoptr(GString) counts = g_string_new("  ");
    g_autofree char *phrase = scan_count_phrase(view->ranking->ranked);
    g_string_append(counts, phrase);
    if (marks > 0)
        g_string_append_printf(g_string_append(counts, "  "), ngettext("%u marked", "%u marked", marks),
                               marks);
    g_autofree char *warned =
        g_strdup_printf(ngettext("  ! %u warning (Enter)", "  ! %u warnings (Enter)", warnings), warnings);
    line = rect_inset(line, 1, 0);
    surface_write_right(surface, &line, STYLE_WARNING, warnings ? warned : "");
    surface_write_right(surface, &line, STYLE_FAINT, counts->str);
    const StabilityModel *model = view->ranking->model;
    g_autofree char *origin =
        model->chosen ? g_strdup_printf(_("  model %s, from a study"), model->chosen->classifier->name)
                      : g_strdup(g_str_equal(model->name, "store") ? _("  model from a study") : "");
    surface_write_right(surface, &line, STYLE_ACCENT, origin);
    surface_write_name(surface, &line, STYLE_STRONG, scan->project);
}

static void draw_ranking(const View *view, Surface *surface, Rect body)
{
    const RiskRanking *ranked = view->ranking->ranked;
    const size_t place = app_memory(view->app)->cursor.selected;
    const bool roomy = body.height >= ROOMY_ROWS;
    draw_title(view, surface, rect_cut_top(&body, 1));
    draw_heading(view, surface, rect_cut_top(&body, 1));
    rect_cut_top(&body, roomy);
    const Risk *risk = &ranked->risks[place];
    g_autofree char *sentence = stability_chance_basis(&risk->prediction);
    g_autoptr(Document) basis = document_new();
    document_paragraph(basis, STYLE_PLAIN, sentence);
    document_draw(basis, surface,
                  rect_inset(rect_cut_bottom(&body, document_height(basis, body.width - 2)), 1, 0));

    /* The table's height must not depend on the selection. */
    const int reason_rows = roomy ? ROOMY_FINDING_ROWS : FINDING_ROWS;
    Snapshot *snapshot = view->app->snapshot;
    const LiveScan live = {ranked, view->state->marked, view->state->started, snapshot->campaign,
                           snapshot->benchmarks};
    g_autoptr(Table) table = scan_live_table(&live);
    table_draw(table, surface,
               rect_cut_top(&body, MIN((int)ranked->count + 1, MAX(4, body.height - reason_rows))),
               &app_memory(view->app)->cursor);
    rect_cut_top(&body, roomy);
    panel_rule(surface, &body, risk->benchmark->name);
    g_autoptr(Document) full = document_new();
    g_autoptr(Document) brief = document_new();
    scan_add_findings(full, ranked, risk, true);
    scan_add_findings(brief, ranked, risk, false);
    body = rect_inset(body, 1, 0);
    document_draw(document_height(full, body.width) <= body.height ? full : brief, surface, body);
}

static void draw_offer(Surface *surface, Rect area, const char *heading, const char *text, Hint offer)
{
    Rect line = rect_centre(panel_message(surface, area, heading, text), hint_width(&offer), 1);
    if (!rect_empty(line))
        hint_draw(&offer, surface, &line);
}

static void draw(App *app, Surface *surface, Rect body)
{
    const SourceState *state = source_state(app);
    const Hint other = {'f', N_("choose a folder"), NULL}, here = {INPUT_ENTER, N_("scan this folder"), NULL};
    Answer project;
    const Answer answer = source_ask(app, &project);
    const Ranking *ranking = answer.value;
    if (!state->folder)
        draw_offer(surface, body, _("Which Go benchmarks are broken, or will be unstable?"),
                   state->here_is_go
                       ? _("varscope ranks them by their source, without running it. Scanning takes some "
                           "processor time from the running campaign.")
                       : _("varscope ranks them by their source, without running it. That takes Go 1.18 or "
                           "later, and a Go project, which this folder is not in."),
                   state->here_is_go ? here : other);
    else if (project.progress)
        app_draw_wait(app, surface, body, _("Scanning the source…"),
                      _("None of the project's code is run. The first scan with a version of Go can take "
                        "half a minute."),
                      project);
    else if (project.error || answer.error)
        draw_offer(surface, body, _("There is no ranking"), project.error ? project.error : answer.error,
                   other);
    else if (!ranking)
        panel_message(surface, body, _("Ranking…"), NULL);
    else if (ranking->ranked->count == 0)
        draw_offer(surface, body, _("This folder has no Go benchmarks"),
                   *ranking->ranked->scan->warnings
                       ? *ranking->ranked->scan->warnings
                       : _("They are functions named Benchmark… in _test.go files."),
                   other);
    else
        draw_ranking(&(View){app, state, ranking}, surface, body);
}

static void explain(App *app, G_GNUC_UNUSED Input input)
{
    const RiskRanking *ranked = ranking_of(app);
    if (!ranked)
        return;
    const Risk *risk = &ranked->risks[app_memory(app)->cursor.selected];
    app_open_dialog(app, dialog_pager(risk->benchmark->name, scan_risk_details(ranked, risk)));
}

static const Action actions[] = {
    {{'r'},
     N_("run"),
     N_("Measure the marked benchmarks, or else the selected one"),
     source_run,
     source_has_rows,
     NULL},
    {{' '}, N_("mark"), N_("Mark or unmark the benchmark"), source_mark, source_has_rows, NULL},
    {{'a'}, NULL, N_("Mark all, or none"), source_mark_all, source_has_rows, NULL},
    {{']', '[', '>', '<', INPUT_PICK_OPTION},
     N_("limit"),
     N_("Lower or raise the limit of stability"),
     source_choose_threshold,
     source_has_rows,
     "[ ]"},
    {{INPUT_ENTER},
     N_("details"),
     N_("Show every problem and risk, and the scan's warnings"),
     explain,
     source_has_rows,
     NULL},
    {{INPUT_ENTER}, NULL, NULL, source_scan, NULL, NULL},
    {{'f'}, N_("folder"), N_("Scan another folder"), source_choose_folder, NULL, NULL},
    {{'/'}, N_("find"), N_("Find a benchmark by its name or its file"), source_find, source_has_rows, NULL},
    {{'F'},
     NULL,
     N_("Export the source features, in the paper's layout"),
     source_export_features,
     source_has_rows,
     NULL},
    {{'R'}, N_("rescan"), N_("Scan again, after changing the source"), source_scan, source_has_folder, NULL},
    {{INPUT_UP, INPUT_DOWN, 'k', 'j', INPUT_PICK_ROW, INPUT_PAGE_UP, INPUT_PAGE_DOWN},
     NULL,
     NULL,
     source_move,
     NULL,
     NULL},
    {{INPUT_HOME, INPUT_END, 'g', 'G'}, NULL, NULL, source_move, NULL, NULL},
    {.run = NULL},
};

const Screen screen_source = {5,
                              N_("Source"),
                              draw,
                              actions,
                              .own_cursor = true,
                              .state_size = sizeof(SourceState),
                              .clear_state = source_state_clear};
