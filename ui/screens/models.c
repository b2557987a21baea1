/* Screen 6: which model should I use? This file has its steps and keys. */
#include "ui/screens/models.h"

#include "base/error.h"

static void clear_screen(void *state)
{
    ModelsScreen *screen = state;
    g_clear_pointer(&screen->follow_ups, g_ptr_array_unref);
    g_clear_pointer(&screen->offers, g_ptr_array_unref);
    g_clear_pointer(&screen->task, study_task_drop);
    g_clear_pointer(&screen->offer, offer_unref);
}

static void draw(App *app, Surface *surface, Rect body)
{
    ModelsScreen *screen = models_screen(app);
    const bool had_offer = screen->offered != NULL;
    screen->offered = NULL;
    if (screen->task)
        study_task_watch(screen->task);
    for (guint i = 0; i < screen->follow_ups->len; i++)
        study_task_watch(screen->follow_ups->pdata[i]);
    (screen->step == STEP_RESULTS ? results_draw : setup_draw)(screen, surface, body);
    app->changed |= had_offer != (screen->offered != NULL); /* the bar of keys was drawn first */
}

static bool is_choosing(const App *app)
{
    return models_screen(app)->step < STEP_CANDIDATES;
}

static bool is_selecting(const App *app)
{
    return models_screen(app)->step == STEP_CANDIDATES;
}

static bool has_results(const App *app)
{
    return models_screen(app)->step == STEP_RESULTS && models_selected(models_screen(app));
}

static bool has_cut_off(const App *app)
{
    return has_results(app) && models_screen(app)->offer->plan.kind == STUDY_STABILITY;
}

static bool has_splits(const App *app)
{
    return has_results(app) && models_screen(app)->task->view.findings->leaderboards->len > 1;
}

static bool is_complete(const App *app)
{
    return has_results(app) && study_task_complete(models_screen(app)->task);
}

static bool is_running(const App *app)
{
    return models_running(models_screen(app)) != NULL;
}

static bool can_resume(const App *app)
{
    return has_results(app) && !is_complete(app) && !is_running(app);
}

static bool has_offer(const App *app)
{
    return has_results(app) && models_screen(app)->offered && !is_running(app);
}

static bool can_adopt(const App *app)
{
    return is_complete(app) && !models_screen(app)->adopting;
}

static bool can_go_back(const App *app)
{
    return models_screen(app)->step > STEP_QUESTION;
}

static void move(App *app, Input input)
{
    ModelsScreen *screen = models_screen(app);
    Cursor *cursor = &screen->cursors[screen->step];
    const bool up = input.key == INPUT_UP || input.key == 'k',
               down = input.key == INPUT_DOWN || input.key == 'j';
    /* The keys of the plan lie above the list of models. */
    if (is_selecting(app) && up && cursor->selected == 0) {
        screen->key_row = screen->key_row ? MAX(screen->key_row - 1, 1) : screen->offer->key_count;
    } else if (is_selecting(app) && down && screen->key_row) {
        screen->key_row = (screen->key_row + 1) % (screen->offer->key_count + 1);
    } else {
        cursor_move(cursor, input);
        screen->key_row = 0;
    }
    screen->offer_picked |= screen->step == STEP_DATA;
    const GPtrArray *results = has_results(app) ? models_leaderboard(screen)->results : NULL;
    if (results && cursor->selected < results->len)
        screen->model = ((const StudyResult *)results->pdata[cursor->selected])->name;
}

static void cancel(App *app, G_GNUC_UNUSED Input input)
{
    study_task_stop(models_running(models_screen(app)));
    app_say(app, "%s", _("The study is cancelled. What it has computed is kept."));
}

static void go_back(App *app, Input input)
{
    ModelsScreen *screen = models_screen(app);
    if (screen->step == STEP_RESULTS && screen->tabs.open > 0) {
        screen->tabs.open = 0;
        screen->view = VIEW_OVERVIEW;
        return;
    }
    if (is_running(app))
        cancel(app, input);
    screen->step--;
}

static void resume(App *app, G_GNUC_UNUSED Input input)
{
    study_task_start(models_screen(app)->task);
}

static void run_offer(App *app, G_GNUC_UNUSED Input input)
{
    study_task_start(models_screen(app)->offered);
}

static void move_view(App *app, Input input)
{
    ModelsScreen *screen = models_screen(app);
    views_move(&screen->tabs, input);
    screen->view = (int)screen->tabs.open - screen->first_view;
}

static void switch_split(App *app, G_GNUC_UNUSED Input input)
{
    models_screen(app)->other_split ^= true;
}

static void move_cut_off(App *app, Input input)
{
    ModelsScreen *screen = models_screen(app);
    const int moved = screen->cut_off_steps + (input.key == '[' || input.key == '<' ? -1 : 1);
    screen->cut_off_steps = CLAMP(moved, 1 - CUT_OFF_STEPS / 2, CUT_OFF_STEPS / 2 - 1);
}

static void make_default(App *app, Input input)
{
    study_task_make_default(models_screen(app),
                            input.key == 'u' ? NULL : models_selected(models_screen(app)));
}

static void explain(App *app, G_GNUC_UNUSED Input input)
{
    const ModelsScreen *screen = models_screen(app);
    const StudyResult *result = models_selected(screen);
    app_open_dialog(app, dialog_pager(result->name, result_explanation(screen->task->view.findings,
                                                                       models_leaderboard(screen), result)));
}

static void export_study(App *app, G_GNUC_UNUSED Input input)
{
    if (is_complete(app))
        study_task_export(models_screen(app));
    else
        app_say(app, "%s", _("A study can be exported once it is complete."));
}

static const Action actions[] = {
    {{INPUT_ENTER},
     N_("choose"),
     N_("Go on to the next step, or compute what a view offers"),
     setup_go_on,
     is_choosing,
     NULL},
    {{INPUT_ENTER}, N_("start"), NULL, setup_go_on, is_selecting, NULL},
    {{INPUT_ENTER}, N_("compute"), NULL, run_offer, has_offer, NULL},
    {{' '}, N_("select"), N_("Select a candidate, or leave it out"), setup_toggle, is_selecting, N_("Space")},
    {{'a'}, N_("all"), N_("Select every candidate, or none"), setup_toggle_all, is_selecting, NULL},
    {{INPUT_RIGHT, INPUT_LEFT, INPUT_PICK_OPTION}, N_("option"), NULL, setup_change_key, is_selecting, "←→"},
    {{'x'}, N_("cancel"), N_("Cancel the study; what it has computed is kept"), cancel, is_running, NULL},
    {{'r'}, N_("resume"), N_("Resume a study that was cancelled"), resume, can_resume, NULL},
    {{'d'},
     N_("make default"),
     N_("Make the selected model the default in this store"),
     make_default,
     can_adopt,
     NULL},
    {{'e'},
     N_("export"),
     N_("Write the study's tables and figures to files"),
     export_study,
     has_results,
     NULL},
    {{'u'}, NULL, N_("Undo that, and go back to the usual model"), make_default, can_adopt, NULL},
    {{INPUT_RIGHT, INPUT_LEFT, 'v', INPUT_PICK_VIEW},
     N_("view"),
     N_("Show the next or the previous view; among candidates, change an option"),
     move_view,
     has_results,
     "←→"},
    {{'f'},
     N_("folds"),
     N_("Judge on measured projects (random folds) or on new ones (folds by project)"),
     switch_split,
     has_splits,
     NULL},
    {{']', '[', '>', '<'},
     N_("cut-off"),
     N_("Move the cut-off of the confusion matrix and the curves"),
     move_cut_off,
     has_cut_off,
     "[ ]"},
    {{INPUT_ENTER, 'i'},
     N_("explain"),
     N_("Show the model's figures and the whole recommendation"),
     explain,
     has_results,
     "i"},
    {{INPUT_ESCAPE}, N_("back"), N_("Go back a step"), go_back, can_go_back, NULL},
    {{INPUT_UP, INPUT_DOWN, 'k', 'j', INPUT_PICK_ROW, INPUT_PAGE_UP, INPUT_PAGE_DOWN},
     NULL,
     NULL,
     move,
     NULL,
     NULL},
    {{INPUT_HOME, INPUT_END, 'g', 'G'}, NULL, NULL, move, NULL, NULL},
    {.run = NULL},
};

const Screen screen_models = {6,
                              N_("Models"),
                              draw,
                              actions,
                              .own_cursor = true,
                              .own_keys = true,
                              .state_size = sizeof(ModelsScreen),
                              .clear_state = clear_screen};
