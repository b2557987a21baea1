/* Screen 6 up to the start of a study: the question, the data and the candidates. */
#include "base/error.h"
#include "ui/screens/models.h"

enum { WIDEST = 110 };

static const struct {
    const char *name, *question, *explanation, *file;
} topics[TOPIC_COUNT] = {
    [TOPIC_DISTRIBUTION] =
        {N_("Distribution"), N_("What would many runs look like, judging by a few?"),
         N_("Each model predicts the whole distribution of run times from ten runs, or from the runs on "
            "another system. The default one draws the predictions on screens 1 and 4."),
         N_("A CSV file with a row for each run, and the columns system, benchmark and time_s. It takes five "
            "benchmarks of twenty runs. The file is not added to the store.")},
    [TOPIC_STABILITY] =
        {N_("Stability"), N_("Which benchmarks will turn out to be unstable?"),
         N_("Each model says how likely a benchmark is to be unstable, from its Go source or its first runs. "
            "The default one gives the risks on screen 5."),
         N_("A CSV file in the layout that Laaber, Basmaci and Salza published, with each benchmark's source "
            "features and variability. The file is not added to the store.")},
};

static Topic topic_of(const Guide *guide)
{
    return (Topic)guide->cursors[STEP_QUESTION].selected;
}

static void draw_steps(const Guide *guide, Surface *surface, Rect line)
{
    static const char *const names[STEP_COUNT] = {N_("Question"), N_("Data"), N_("Candidates"), N_("Result")};
    rect_cut_left(&line, 1);
    for (Step step = 0; step < STEP_COUNT; step++) {
        surface_write(surface, &line, STYLE_RULE, step ? " › " : "");
        if (step < guide->step)
            surface_print(surface, &line, STYLE_GOOD, " ✓ %s ", _(names[step]));
        else
            surface_print(surface, &line, step == guide->step ? STYLE_TAB : STYLE_FAINT, " %s ",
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
static Rect draw_note(const Sheet *note, Surface *surface, Rect body, int rows)
{
    const int wanted = MIN(sheet_height(note, body.width - 4), body.height / 2);
    const Rect list = rect_cut_top(&body, MIN(rows, body.height - wanted - 1));
    rect_cut_top(&body, 1);
    sheet_draw(note, surface, rect_inset(body, 2, 0));
    return list;
}

static void draw_question(Guide *guide, Surface *surface, Rect body)
{
    rect_cut_top(&body, body.height < 20);
    draw_heading(surface, &body, _("Which model should you trust? First, what do you want predicted?"));
    rect_cut_top(&body, body.height < 18);
    g_autoptr(Sheet) note = sheet_new();
    sheet_paragraph(note, STYLE_PLAIN, _(topics[topic_of(guide)].explanation));
    sheet_gap(note);
    sheet_paragraph(
        note, STYLE_FAINT,
        _("A study trains each model without some of your benchmarks, tests it on those, and sets "
          "simple baselines beside it. It ends in a recommendation."));
    const GridColumn columns[] = {{.width = 14}, {.width = 30, .widest = WIDEST}};
    Grid grid = grid_begin(surface, draw_note(note, surface, body, TOPIC_COUNT), columns,
                           G_N_ELEMENTS(columns), &guide->cursors[STEP_QUESTION]);
    while (grid_next_row(&grid)) {
        grid_cell(&grid, STYLE_STRONG, _(topics[grid.row].name));
        grid_cell(&grid, STYLE_PLAIN, _(topics[grid.row].question));
    }
}

static void release_offer(void *material)
{
    if (material)
        material_unref(material);
}

/* Adds a row for each material, or one with `label` while they are being checked. */
static void ask_for_offers(Guide *guide, const QueryType *type, const char *path, const char *label,
                           GPtrArray *labels)
{
    const gint64 version = type == &store_material_query  ? (gint64)guide->app->snapshot->ended
                           : type == &file_material_query ? guide->file_choices
                                                          : 0;
    const Question question = {.option = topic_of(guide), .names = {path}, .version = version};
    const GPtrArray *materials = app_ask(guide->app, type, question).value;
    for (guint i = 0; i < (materials ? materials->len : 1); i++) {
        Material *material = materials ? material_ref(materials->pdata[i]) : NULL;
        g_ptr_array_add(guide->offers, material);
        g_ptr_array_add(labels, material ? material->label : (char *)label);
    }
}

/* A file that the user chose comes first, and the row for choosing one comes last. */
static GPtrArray *list_offers(Guide *guide)
{
    GPtrArray *labels = g_ptr_array_new();
    g_clear_pointer(&guide->offers, g_ptr_array_unref);
    guide->offers = g_ptr_array_new_with_free_func(release_offer);
    const char *file = guide->files[topic_of(guide)];
    if (file)
        ask_for_offers(guide, &file_material_query, file, file, labels);
    ask_for_offers(guide, &store_material_query, NULL, _("This store"), labels);
    if (topic_of(guide) == TOPIC_DISTRIBUTION)
        ask_for_offers(guide, &bundled_material_query, NULL, _("The calibration runs that ship"), labels);

    Cursor *cursor = &guide->cursors[STEP_DATA];
    cursor->count = labels->len + 1;
    if (!guide->offer_picked) {
        Material *const *offers = (Material *const *)guide->offers->pdata;
        cursor->selected = 0;
        while (cursor->selected < labels->len && offers[cursor->selected] &&
               offers[cursor->selected]->problem)
            cursor->selected++;
    }
    cursor->selected = MIN(cursor->selected, labels->len);
    return labels;
}

static void describe_offer(const Guide *guide, Sheet *note)
{
    const size_t row = guide->cursors[STEP_DATA].selected;
    const Material *material = row < guide->offers->len ? guide->offers->pdata[row] : NULL;
    if (row == guide->offers->len)
        sheet_paragraph(note, STYLE_PLAIN, _(topics[topic_of(guide)].file));
    if (!material)
        return;
    if (material->problem) {
        sheet_print(note, STYLE_BAD, "✗ %s", material->problem);
        sheet_gap(note);
        if (row == 0 && guide->files[topic_of(guide)])
            sheet_paragraph(note, STYLE_FAINT, _(topics[topic_of(guide)].file));
        return;
    }
    sheet_print(note, STYLE_PLAIN,
                _("That is enough for a study. The benchmarks will be dealt into %zu groups, and each model "
                  "tested on each group after learning from the others."),
                material->folds);
    for (guint i = 0; i < material->cautions->len; i++)
        sheet_print(note, STYLE_WARNING, "! %s", (const char *)material->cautions->pdata[i]);
}

static void draw_data(Guide *guide, Surface *surface, Rect body)
{
    rect_cut_top(&body, body.height < 20);
    draw_heading(surface, &body, _("Which data should the models be tested on?"));
    rect_cut_top(&body, body.height < 18);
    g_autoptr(GPtrArray) labels = list_offers(guide);
    g_autoptr(Sheet) note = sheet_new();
    describe_offer(guide, note);
    const GridColumn columns[] = {{.width = 20, .widest = 56}, {.width = 34, .widest = 38}};
    Grid grid = grid_begin(surface, draw_note(note, surface, body, (int)labels->len + 1), columns,
                           G_N_ELEMENTS(columns), &guide->cursors[STEP_DATA]);
    while (grid_next_row(&grid)) {
        if (grid.row == labels->len) {
            grid_cell(&grid, STYLE_ACCENT, _("Choose a CSV file…"));
            continue;
        }
        const Material *material = guide->offers->pdata[grid.row];
        /* A pair follows the rows of its systems, which say where it is from. */
        const Dataset *pair =
            material && material->dataset && material->dataset->to ? material->dataset : NULL;
        g_autofree char *label = pair ? g_strdup_printf(_("  from %s to %s"), pair->from, pair->to)
                                      : g_strdup(labels->pdata[grid.row]);
        grid_cell(&grid, material && !material->problem ? STYLE_STRONG : STYLE_PLAIN, label);
        Rect cell = grid_next_cell(&grid);
        if (!material)
            surface_print(surface, &cell, STYLE_FAINT, "… %s", _("checking"));
        else if (material->problem)
            surface_print(surface, &cell, STYLE_BAD, "✗ %s", _("too little, or not usable"));
        else
            surface_print(surface, &cell, STYLE_GOOD, "✓ %s", material->size);
    }
}

static const Entrant *entrant_at(const Guide *guide, size_t index)
{
    return &g_array_index(guide->material->entrants, Entrant, index);
}

static bool is_selected(const Guide *guide, size_t index)
{
    return guide->selection >> index & 1;
}

/* Replaces the study with one of what is selected now. */
static void plan_study(Guide *guide)
{
    g_ptr_array_set_size(guide->extras, 0);
    g_clear_pointer(&guide->study, experiment_drop);
    g_autoptr(GString) models = g_string_new(NULL);
    for (size_t i = 0; i < guide->material->entrants->len; i++)
        if (is_selected(guide, i))
            g_string_append_printf(models, "%s%s", models->len ? "," : "", entrant_at(guide, i)->name);
    const Recipe recipe = {AIM_LEADERBOARD, g_intern_string(models->str),
                           material_thresholds[guide->threshold], FOLDS_RANDOM};
    guide->study = models->len ? experiment_new(guide->app, guide->material, recipe) : NULL;
}

static void draw_thresholds(const Guide *guide, Surface *surface, Rect line)
{
    surface_print(surface, &line, STYLE_PLAIN, _("Unstable means an RCIW after %zu runs of at least"),
                  guide->material->iterations);
    rect_cut_left(&line, 1);
    for (size_t i = 0; i < MATERIAL_THRESHOLDS; i++) {
        g_autofree char *label = g_strdup_printf(" %g%% ", material_thresholds[i]);
        Rect tab = rect_cut_left(&line, surface_measure(label));
        surface_hotspot(surface, tab, (Input){.key = INPUT_PICK_VIEW, .index = i});
        surface_write(surface, &tab, i == guide->threshold ? STYLE_TAB : STYLE_FAINT, label);
    }
}

static void describe_study(const Experiment *study, Sheet *note)
{
    const Standings *standings = study ? study->standings : NULL;
    if (!study)
        sheet_paragraph(note, STYLE_WARNING, _("Select at least one model."));
    else if (study->error)
        sheet_print(note, STYLE_BAD, "✗ %s", study->error);
    else if (!standings)
        sheet_paragraph(note, STYLE_FAINT, _("Estimating…"));
    else if (standings_complete(standings))
        sheet_paragraph(note, STYLE_GOOD, _("The store has kept all of this study. Enter shows it."));
    else
        sheet_print(note, STYLE_STRONG,
                    standings->status.folds_done > 0
                        ? _("The store has kept part of this study. The rest takes about %s.")
                        : _("With the baselines, this takes about %s, in the background."),
                    units_format_clock(fmax(1, standings->status.seconds_left)).text);
}

static void draw_entrant(const Guide *guide, Grid *grid)
{
    const Entrant *entrant = entrant_at(guide, grid->row);
    const bool selected = is_selected(guide, grid->row);
    Rect box = grid_next_cell(grid);
    surface_hotspot(grid->surface, box, (Input){.key = INPUT_PICK_OPTION, .index = grid->row});
    surface_write(grid->surface, &box, STYLE_GOOD, selected ? "[✓]" : entrant->possible ? "[ ]" : "");
    grid_cell(grid, selected ? STYLE_STRONG : STYLE_FAINT, entrant->name);
    grid_cell(grid, selected ? STYLE_PLAIN : STYLE_FAINT, _(entrant->title));
    grid_cell(grid, STYLE_FAINT,
              !entrant->possible     ? _("no data")
              : entrant->seconds < 1 ? "<1s"
                                     : units_format_clock(entrant->seconds).text);
}

static void draw_candidates(Guide *guide, Surface *surface, Rect body)
{
    const Material *material = guide->material;
    g_autofree char *heading = g_strdup_printf(_("Which models should compete, on %s?"), material->size);
    rect_cut_top(&body, body.height < 20 && material->topic == TOPIC_DISTRIBUTION);
    draw_heading(surface, &body, heading);
    if (material->topic == TOPIC_STABILITY)
        draw_thresholds(guide, surface, rect_inset(rect_cut_top(&body, body.height >= 20 ? 2 : 1), 2, 0));
    else
        rect_cut_top(&body, body.height < 18);
    g_autoptr(Sheet) note = sheet_new();
    describe_study(guide->study, note);
    const GridColumn columns[] = {
        {.width = 3}, {.width = 17}, {.width = 20, .widest = 60}, {.width = 7, .right = true}};
    guide->cursors[STEP_CANDIDATES].count = material->entrants->len;
    Grid grid = grid_begin(surface, draw_note(note, surface, body, (int)material->entrants->len), columns,
                           G_N_ELEMENTS(columns), &guide->cursors[STEP_CANDIDATES]);
    while (grid_next_row(&grid))
        draw_entrant(guide, &grid);
}

void setup_draw(Guide *guide, Surface *surface, Rect body)
{
    static void (*const steps[])(Guide *, Surface *, Rect) = {draw_question, draw_data, draw_candidates};
    body = rect_cut_left(&body, WIDEST);
    rect_cut_top(&body, body.height >= 24);
    draw_steps(guide, surface, rect_cut_top(&body, 1));
    steps[guide->step](guide, surface, body);
}

static void take_material(Guide *guide, Material *material)
{
    g_clear_pointer(&guide->material, material_unref);
    guide->material = material_ref(material);
    guide->selection = 0;
    for (size_t i = 0; i < material->entrants->len; i++)
        guide->selection |= (guint32)entrant_at(guide, i)->preselected << i;
    guide->threshold = material->threshold;
    guide->cursors[STEP_CANDIDATES] = (Cursor){.count = material->entrants->len};
    guide->step = STEP_CANDIDATES;
    plan_study(guide);
}

static void choose_data(Guide *guide)
{
    const size_t row = guide->cursors[STEP_DATA].selected;
    Material *material = guide->offers && row < guide->offers->len ? guide->offers->pdata[row] : NULL;
    if (guide->offers && row == guide->offers->len)
        files_open_picker(guide, topic_of(guide));
    else if (material && !material->problem)
        take_material(guide, material);
    else
        app_say(guide->app, "%s",
                material ? _("This cannot be studied; choose other data.")
                         : _("This data is still being checked."));
}

static void start_study(Guide *guide)
{
    if (!guide->study || (guide->study->error && !guide->study->standings))
        return;
    guide->step = STEP_RESULTS;
    guide->model = guide->adopted = NULL;
    /* The harder test comes first, since a scan is mostly of a project that is new. */
    guide->split = guide->material->by_project ? FOLDS_BY_PROJECT : FOLDS_RANDOM;
    guide->views.open = 0;
    experiment_start(guide->study);
}

void setup_go_on(App *app, G_GNUC_UNUSED Input input)
{
    Guide *guide = guide_of(app);
    if (guide->step == STEP_CANDIDATES) {
        start_study(guide);
    } else if (guide->step == STEP_DATA) {
        choose_data(guide);
    } else {
        g_clear_pointer(&guide->offers, g_ptr_array_unref);
        guide->offer_picked = false;
        guide->step = STEP_DATA;
    }
}

void setup_toggle(App *app, Input input)
{
    Guide *guide = guide_of(app);
    const size_t index = input.key == ' ' ? guide->cursors[STEP_CANDIDATES].selected : input.index;
    if (!entrant_at(guide, index)->possible) {
        app_say(app, "%s", _("This data lacks what that model needs: Go source, or each benchmark's runs."));
        return;
    }
    guide->selection ^= 1U << index;
    plan_study(guide);
}

void setup_toggle_all(App *app, G_GNUC_UNUSED Input input)
{
    Guide *guide = guide_of(app);
    guint32 all = 0;
    for (size_t i = 0; i < guide->material->entrants->len; i++)
        all |= (guint32)entrant_at(guide, i)->possible << i;
    guide->selection = guide->selection == all ? 0 : all;
    plan_study(guide);
}

void setup_move_threshold(App *app, Input input)
{
    Guide *guide = guide_of(app);
    Views choice = {guide->threshold, MATERIAL_THRESHOLDS};
    views_move(&choice, input);
    guide->threshold = choice.open;
    plan_study(guide);
}
