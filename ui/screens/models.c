/* Screen 6: which model should I use? This file has its steps and keys. */
#include "ui/screens/models.h"

#include "base/error.h"

Guide *guide_of(const App *app)
{
    Guide *guide = app_state((App *)app);
    if (!guide->app) {
        guide->app = (App *)app;
        guide->cursors[STEP_QUESTION].count = TOPIC_COUNT; /* keys may come before the first frame */
        guide->extras = g_ptr_array_new_with_free_func((GDestroyNotify)experiment_drop);
    }
    return guide;
}

static void clear_guide(void *state)
{
    Guide *guide = state;
    g_clear_pointer(&guide->extras, g_ptr_array_unref);
    g_clear_pointer(&guide->offers, g_ptr_array_unref);
    g_clear_pointer(&guide->study, experiment_drop);
    g_clear_pointer(&guide->material, material_unref);
}

Experiment *guide_running(const Guide *guide)
{
    for (guint i = 0; i < guide->extras->len; i++)
        if (((const Experiment *)guide->extras->pdata[i])->running)
            return guide->extras->pdata[i];
    return guide->study && guide->study->running ? guide->study : NULL;
}

static void draw(App *app, Surface *surface, Rect body)
{
    Guide *guide = guide_of(app);
    const bool had_offer = guide->offered != NULL;
    guide->offered = NULL;
    if (guide->study)
        experiment_watch(guide->study);
    for (guint i = 0; i < guide->extras->len; i++)
        experiment_watch(guide->extras->pdata[i]);
    (guide->step == STEP_RESULTS ? board_draw : setup_draw)(guide, surface, body);
    app->changed |= had_offer != (guide->offered != NULL); /* the bar of keys was drawn first */
}

static bool is_choosing(const App *app)
{
    return guide_of(app)->step < STEP_CANDIDATES;
}

static bool is_selecting(const App *app)
{
    return guide_of(app)->step == STEP_CANDIDATES;
}

static bool has_threshold(const App *app)
{
    return is_selecting(app) && guide_of(app)->material->topic == TOPIC_STABILITY;
}

static bool has_results(const App *app)
{
    return guide_of(app)->step == STEP_RESULTS && guide_selected(guide_of(app));
}

static bool has_cut_off(const App *app)
{
    return has_results(app) && guide_of(app)->material->topic == TOPIC_STABILITY;
}

static bool has_splits(const App *app)
{
    return has_results(app) && guide_of(app)->material->by_project;
}

static bool is_complete(const App *app)
{
    return has_results(app) && standings_complete(guide_of(app)->study->standings);
}

static bool is_running(const App *app)
{
    return guide_running(guide_of(app)) != NULL;
}

static bool can_resume(const App *app)
{
    return has_results(app) && !is_complete(app) && !is_running(app);
}

static bool has_offer(const App *app)
{
    return has_results(app) && guide_of(app)->offered && !is_running(app);
}

static bool can_adopt(const App *app)
{
    return is_complete(app) && !guide_of(app)->adopting;
}

static bool can_go_back(const App *app)
{
    return guide_of(app)->step > STEP_QUESTION;
}

static void move(App *app, Input input)
{
    Guide *guide = guide_of(app);
    Cursor *cursor = &guide->cursors[guide->step];
    cursor_move(cursor, input);
    guide->offer_picked |= guide->step == STEP_DATA;
    if (has_results(app) && cursor->selected < guide_board(guide)->rows->len)
        guide->model = board_row(guide_board(guide), cursor->selected)->name;
}

static void cancel(App *app, G_GNUC_UNUSED Input input)
{
    experiment_stop(guide_running(guide_of(app)));
    app_say(app, "%s", _("The study is cancelled. What it has computed is kept."));
}

static void go_back(App *app, Input input)
{
    Guide *guide = guide_of(app);
    if (guide->step == STEP_RESULTS && guide->views.open > 0) {
        guide->views.open = 0;
        return;
    }
    if (is_running(app))
        cancel(app, input);
    guide->step--;
}

static void resume(App *app, G_GNUC_UNUSED Input input)
{
    experiment_start(guide_of(app)->study);
}

static void run_offer(App *app, G_GNUC_UNUSED Input input)
{
    experiment_start(guide_of(app)->offered);
}

static void move_view(App *app, Input input)
{
    views_move(&guide_of(app)->views, input);
}

static void switch_split(App *app, G_GNUC_UNUSED Input input)
{
    Guide *guide = guide_of(app);
    guide->split = guide->split == FOLDS_RANDOM ? FOLDS_BY_PROJECT : FOLDS_RANDOM;
}

static void report_adoption(void *data, const char *sentence, const GError *error)
{
    Guide *guide = data;
    if (sentence) {
        guide->adopted = guide->adopting;
        app_say(guide->app, "%s", sentence);
    } else {
        Sheet *sheet = sheet_new();
        sheet_paragraph(sheet, STYLE_PLAIN, error->message);
        app_open_dialog(guide->app, dialog_pager(_("The default has not changed"), sheet));
    }
    guide->adopting = NULL;
}

static void adopt(App *app, G_GNUC_UNUSED Input input)
{
    Guide *guide = guide_of(app);
    guide->adopting = guide_selected(guide)->name;
    experiment_adopt(guide->study, guide->adopting, guide->split, report_adoption, guide);
}

static void undo_adoption(App *app, G_GNUC_UNUSED Input input)
{
    Guide *guide = guide_of(app);
    experiment_adopt(guide->study, NULL, guide->split, report_adoption, guide);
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
    {{' ', INPUT_PICK_OPTION},
     N_("select"),
     N_("Select a candidate, or leave it out"),
     setup_toggle,
     is_selecting,
     N_("Space")},
    {{'a'}, N_("all"), N_("Select every candidate, or none"), setup_toggle_all, is_selecting, NULL},
    {{INPUT_RIGHT, INPUT_LEFT, INPUT_PICK_VIEW},
     N_("threshold"),
     NULL,
     setup_move_threshold,
     has_threshold,
     "←→"},
    {{'x'}, N_("cancel"), N_("Cancel the study; what it has computed is kept"), cancel, is_running, NULL},
    {{'r'}, N_("resume"), N_("Resume a study that was cancelled"), resume, can_resume, NULL},
    {{'d'},
     N_("make default"),
     N_("Make the selected model the default in this store"),
     adopt,
     can_adopt,
     NULL},
    {{'u'}, NULL, N_("Undo that, and go back to the usual model"), undo_adoption, can_adopt, NULL},
    {{INPUT_RIGHT, INPUT_LEFT, 'v', INPUT_PICK_VIEW},
     N_("view"),
     N_("Show the next or the previous view; among candidates, change the threshold"),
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
     NULL,
     N_("Move the cut-off of the confusion matrix and the curves"),
     stability_move_cut_off,
     has_cut_off,
     "[ ]"},
    {{INPUT_ENTER, 'i'},
     N_("explain"),
     N_("Show the model's figures and the whole recommendation"),
     board_explain,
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
                              .state_size = sizeof(Guide),
                              .clear_state = clear_guide};
