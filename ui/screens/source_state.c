#include "ui/screens/source_state.h"

#include "base/error.h"
#include "golang/packages.h"
#include "ui/dialogs/folders.h"
#include "ui/dialogs/steering.h"
#include "ui/widgets/picker.h"

SourceState *source_state(App *app)
{
    SourceState *state = app_state(app);
    if (state->opened)
        return state;
    g_autofree char *root = go_project_root(".");
    *state = (SourceState){.opened = true,
                           .here_is_go = root != NULL,
                           .rung = thresholds_nearest(STABILITY_RULE_DEFAULT.threshold_percent),
                           .marked = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                           .started = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    return state;
}

void source_state_clear(void *state)
{
    SourceState *source = state;
    g_clear_pointer(&source->marked, g_hash_table_unref);
    g_clear_pointer(&source->started, g_hash_table_unref);
    g_free(source->selected);
}

char *source_key(const ScanBenchmark *benchmark)
{
    return g_strjoin(".", benchmark->package, benchmark->name, NULL);
}

bool source_among(GHashTable *keys, const ScanBenchmark *benchmark)
{
    g_autofree char *key = source_key(benchmark);
    return g_hash_table_contains(keys, key);
}

static size_t find_place(const RiskRanking *ranked, const char *wanted)
{
    for (size_t i = 0; wanted && i < ranked->count; i++) {
        g_autofree char *key = source_key(ranked->risks[i].benchmark);
        if (g_str_equal(key, wanted))
            return i;
    }
    return 0;
}

Answer source_ask(App *app, Answer *project)
{
    SourceState *state = source_state(app);
    if (!state->folder && state->here_is_go && !app->snapshot->anything_runs)
        state->folder = g_intern_string(".");
    *project = state->folder
                   ? risks_ask_project(app->queries, app->snapshot, state->folder, state->generation)
                   : (Answer){0};
    const Answer answer = project->value && !project->progress
                              ? risks_ask_ranking(app->queries, app->snapshot, project->value, state->rung)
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

bool source_has_rows(const App *app)
{
    const ScreenMemory *memory = g_hash_table_lookup(app->memories, app->screen);
    return memory && memory->cursor.count > 0;
}

bool source_has_folder(const App *app)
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

void source_move(App *app, Input input)
{
    const RiskRanking *ranked = ranking_of(app);
    if (ranked && cursor_move(&app_memory(app)->cursor, input))
        select_key(source_state(app), source_key(selected_in(app, ranked)));
}

static void scan_folder(SourceState *state, const char *folder)
{
    if (state->folder != g_intern_string(folder))
        g_hash_table_remove_all(state->marked);
    state->folder = g_intern_string(folder);
    state->generation++;
}

void source_scan(App *app, Input input)
{
    SourceState *state = app->snapshot ? source_state(app) : NULL;
    if (state && (state->folder || state->here_is_go))
        scan_folder(state, state->folder ? state->folder : ".");
    else
        source_choose_folder(app, input);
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

void source_choose_folder(App *app, G_GNUC_UNUSED Input input)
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
    app_open_dialog(app, dialog_picker(&type, g_memdup2(&browser, sizeof browser)));
}

void source_choose_threshold(App *app, Input input)
{
    SourceState *state = source_state(app);
    const int step = input.key == '[' || input.key == '<' ? -1 : 1;
    const int rung = input.key == INPUT_PICK_OPTION ? (int)input.index : (int)state->rung + step;
    state->rung = (size_t)CLAMP(rung, 0, THRESHOLD_COUNT - 1);
}

static void list_benchmarks(void *app, const char *typed, GPtrArray *choices)
{
    const RiskRanking *ranked = ranking_of(app);
    for (size_t i = 0; ranked && i < ranked->count; i++) {
        const ScanBenchmark *benchmark = ranked->risks[i].benchmark;
        g_autofree char *key = source_key(benchmark);
        if (typed_matches(typed, benchmark->name) || typed_matches(typed, benchmark->file))
            choices_add(choices, benchmark->name, benchmark->file, key, 0);
    }
}

static PickerNext choose_benchmark(void *app, const Choice *choice)
{
    select_key(source_state(app), g_strdup(choice->value));
    return PICKER_CLOSE;
}

void source_find(App *app, G_GNUC_UNUSED Input input)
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

void source_mark(App *app, G_GNUC_UNUSED Input input)
{
    const RiskRanking *ranked = ranking_of(app);
    if (!ranked)
        return;
    GHashTable *marked = source_state(app)->marked;
    g_autofree char *key = source_key(selected_in(app, ranked));
    if (!g_hash_table_remove(marked, key))
        g_hash_table_add(marked, g_steal_pointer(&key));
    source_move(app, (Input){.key = INPUT_DOWN});
}

void source_mark_all(App *app, G_GNUC_UNUSED Input input)
{
    const RiskRanking *ranked = ranking_of(app);
    GHashTable *marked = source_state(app)->marked;
    const bool any = g_hash_table_size(marked) > 0;
    g_hash_table_remove_all(marked);
    for (size_t i = 0; ranked && !any && i < ranked->count; i++)
        g_hash_table_add(marked, source_key(ranked->risks[i].benchmark));
}

/* Adds a benchmark to the pattern for its package's folder. Go's names need no escaping. */
static void add_to_run(const Scan *scan, const ScanBenchmark *benchmark, GPtrArray *folders,
                       GPtrArray *matches)
{
    g_autofree char *file = g_build_filename(scan->folder, benchmark->file, "..", NULL);
    g_autofree char *folder = g_canonicalize_filename(file, NULL);
    guint place;
    if (g_ptr_array_find_with_equal_func(folders, folder, g_str_equal, &place)) {
        g_autofree char *before = matches->pdata[place];
        matches->pdata[place] = g_strdup_printf("%s|^%s$", before, benchmark->name);
    } else {
        g_ptr_array_add(folders, g_steal_pointer(&folder));
        g_ptr_array_add(matches, g_strdup_printf("^%s$", benchmark->name));
    }
}

void source_run(App *app, G_GNUC_UNUSED Input input)
{
    const RiskRanking *ranked = ranking_of(app);
    if (!ranked || app->orders > 0)
        return;
    SourceState *state = source_state(app);
    bool any_marked = false;
    for (size_t i = 0; i < ranked->count; i++)
        any_marked |= source_among(state->marked, ranked->risks[i].benchmark);

    g_autoptr(GPtrArray) folders = g_ptr_array_new_null_terminated(0, g_free, TRUE);
    g_autoptr(GPtrArray) matches = g_ptr_array_new_null_terminated(0, g_free, TRUE);
    g_hash_table_remove_all(state->started);
    for (size_t i = 0; i < ranked->count; i++) {
        const ScanBenchmark *benchmark = ranked->risks[i].benchmark;
        if (any_marked ? !source_among(state->marked, benchmark) : benchmark != selected_in(app, ranked))
            continue;
        /* Their runs change the ranking, and the list follows the selection. */
        if (folders->len == 0)
            select_key(state, source_key(benchmark));
        add_to_run(ranked->scan, benchmark, folders, matches);
        g_hash_table_add(state->started, source_key(benchmark));
    }
    g_hash_table_remove_all(state->marked);
    g_autofree char *name = g_path_get_basename(ranked->scan->project);
    steering_start_go(app, &(GoRun){name, (char **)folders->pdata, (char **)matches->pdata,
                                    ranked->rule.threshold_percent});
}
