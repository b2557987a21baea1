/* Screen 6 once a study has started: the leaderboard, the recommendation, and the views of the selected
 * model. */
#include "base/error.h"
#include "study/importance.h"
#include "ui/screens/models.h"

/* With this many rows to spare, the views lie beneath the leaderboard rather than behind it. */
enum { VIEW_ROWS = 16, BAR_WIDTH = 30 };

/* The recommendation may take all but this many rows from the leaderboard, and never has fewer than those. */
enum { LEAST_BOARD_ROWS = 10, LEAST_ADVICE_ROWS = 4 };

/* Of a task that is not complete. */
static void draw_progress(const StudyTask *task, Surface *surface, Rect area)
{
    const StudyStatus status = task->view.findings->status;
    Rect bar = rect_cut_top(&area, 1);
    panel_progress(surface, rect_cut_left(&bar, BAR_WIDTH), status.share_done,
                   task->running ? STYLE_GOOD : STYLE_WARNING);
    g_autoptr(Document) note = document_new();
    if (task->error)
        document_note(note, STYLE_BAD, task->error);
    else if (!task->running)
        document_print(note, STYLE_WARNING,
                       _("Cancelled after %zu of %zu folds, so the ranking is rough; r resumes."),
                       status.folds_done, status.fold_count);
    else if (status.waiting_for)
        document_print(note, STYLE_WARNING,
                       _("Waiting for the campaign \"%s\", so as not to disturb its measurements."),
                       status.waiting_for);
    else
        document_print(note, STYLE_PLAIN, _("Testing the models: %zu of %zu folds done, about %s left."),
                       status.folds_done, status.fold_count,
                       units_format_clock(fmax(1, status.seconds_left)).text);
    document_draw(note, surface, area);
}

/* The complete findings of a further question about the selected model. Until there are any it returns NULL,
 * and draws the offer to compute them, or how far that has come. */
static const Findings *follow_up(ModelsScreen *screen, FollowUp question, const char *explanation,
                                 Surface *surface, Rect area)
{
    if (!study_task_complete(screen->task)) {
        panel_message(surface, area, _("This comes after the leaderboard"), explanation);
        return NULL;
    }
    const Facets *subject = &models_selected(screen)->facets;
    StudyTask *task = NULL;
    for (guint i = 0; i < screen->follow_ups->len; i++) {
        StudyTask *other = screen->follow_ups->pdata[i];
        if (other->question == question && facets_equal(&other->subject, subject))
            task = other;
    }
    if (!task) {
        task = study_task_new(screen, question, subject);
        g_ptr_array_add(screen->follow_ups, task);
    }
    if (study_task_complete(task))
        return task->view.findings;
    if (task->error || !task->view.findings) {
        panel_message(surface, area, task->error ? _("This cannot be computed") : _("Estimating…"),
                      task->error ? task->error : explanation);
    } else if (task->running) {
        Rect below = panel_message(surface, area, _("Computing…"), explanation);
        below.height = MIN(3, area.y + area.height - below.y);
        draw_progress(task, surface, rect_centre(below, 64, below.height));
    } else {
        g_autofree char *offer = g_strdup_printf(
            models_running(screen) ? _("This takes about %s, once the other computing has ended")
                                   : _("Enter computes this, in about %s"),
            units_format_clock(fmax(1, task->view.findings->status.seconds_left)).text);
        panel_message(surface, area, offer, explanation);
        screen->offered = screen->offered ? screen->offered : task;
    }
    return NULL;
}

/* Each view's data is the screen. */

static void draw_overlay(const ModelsScreen *screen, size_t which, Surface *surface, Rect area)
{
    const Document *overlays = g_hash_table_lookup(screen->task->view.overlays, models_selected(screen));
    if (!overlays) {
        panel_message(surface, area, _("This comes after the leaderboard"), NULL);
        return;
    }
    const Figure *figure = document_block(overlays, which)->figure;
    Rect line = rect_inset(rect_cut_top(&area, 1), 1, 0);
    surface_write_name(surface, &line, STYLE_STRONG, figure->title);
    rect_cut_left(&line, 2);
    figure_draw(figure, surface, &line, area);
}

static void draw_best(const void *data, Surface *surface, G_GNUC_UNUSED Rect *legend, Rect area)
{
    draw_overlay(data, 0, surface, area);
}

static void draw_worst(const void *data, Surface *surface, G_GNUC_UNUSED Rect *legend, Rect area)
{
    draw_overlay(data, 1, surface, area);
}

static void draw_methods(const void *data, Surface *surface, G_GNUC_UNUSED Rect *legend, Rect area)
{
    const ModelsScreen *screen = data;
    g_autoptr(Document) document = methods_document(screen->task->view.findings->results);
    document_draw(document, surface, rect_inset(area, 2, 1));
}

static void draw_runs(const void *data, Surface *surface, Rect *legend, Rect area)
{
    const Findings *findings =
        follow_up((ModelsScreen *)data, FOLLOW_RUNS,
                  _("How many runs are enough? The selected model predicts from 1, 2, 3, 5, 10 and 20."),
                  surface, area);
    g_autoptr(Figure) figure = findings ? runs_figure(findings->results) : NULL;
    if (figure)
        figure_draw(figure, surface, legend, area);
}

/* The selected result, once it has a prediction of every benchmark. */
static const StudyResult *predicted(const ModelsScreen *screen, Surface *surface, Rect area)
{
    if (models_selected(screen)->pooled.count > 0)
        return models_selected(screen);
    panel_message(surface, area, _("Not yet"), _("This needs every benchmark to have been held out once."));
    return NULL;
}

static void draw_curve(const ModelsScreen *screen, Figure *(*make)(const StudyResult *, double),
                       Surface *surface, Rect *legend, Rect area)
{
    const StudyResult *result = predicted(screen, surface, area);
    if (!result)
        return;
    g_autoptr(Figure) figure = make(result, models_cut_off(screen));
    Rect note = rect_inset(rect_cut_bottom(&area, 1), 1, 0);
    surface_print(surface, &note, STYLE_FAINT, _("Up: %s. Across: %s."), figure->y.title, figure->x.title);
    figure_draw(figure, surface, legend, rect_cut_left(&area, 6 * area.height));
}

static void draw_roc(const void *data, Surface *surface, Rect *legend, Rect area)
{
    draw_curve(data, roc_figure, surface, legend, area);
}

static void draw_precision(const void *data, Surface *surface, Rect *legend, Rect area)
{
    draw_curve(data, precision_figure, surface, legend, area);
}

static void draw_confusion(const void *data, Surface *surface, G_GNUC_UNUSED Rect *legend, Rect area)
{
    const StudyResult *result = predicted(data, surface, area);
    g_autoptr(Document) document = result ? confusion_document(result, models_cut_off(data)) : NULL;
    if (document)
        document_draw(document, surface, rect_inset(area, 2, area.height >= 14));
}

static void draw_importance(const void *data, Surface *surface, G_GNUC_UNUSED Rect *legend, Rect area)
{
    if (!candidate_is_papers(models_selected(data)->of.candidate)) {
        panel_message(surface, area, _("Choose a classifier with ↑ and ↓"),
                      _("Importance is measured for the models that work on the source features alone, such "
                        "as rf or lr."));
        return;
    }
    const Findings *findings = follow_up(
        (ModelsScreen *)data, FOLLOW_IMPORTANCE,
        _("What in the source does the selected model go by? It is trained again without each of 13 "
          "categories of features, and tested with each feature shuffled."),
        surface, area);
    if (!findings)
        return;
    g_autoptr(GPtrArray) subjects = importance_subjects(findings);
    g_autoptr(Table) by_category = categories_table(findings, subjects->pdata[0]);
    g_autoptr(Table) by_feature = features_table(findings, subjects->pdata[0], (size_t)area.height);
    table_draw(by_category, surface, rect_cut_left(&area, area.width * 9 / 20), NULL);
    if (by_feature)
        table_draw(by_feature, surface, area, NULL);
}

static void draw_settings(const void *data, Surface *surface, G_GNUC_UNUSED Rect *legend, Rect area)
{
    const Findings *findings = follow_up((ModelsScreen *)data, FOLLOW_GRID,
                                         _("Does the selected model hold up with a stricter or a looser "
                                           "threshold, and after fewer or more iterations?"),
                                         surface, area);
    if (!findings)
        return;
    g_autoptr(GPtrArray) grids = results_group(findings->results, FACET(THRESHOLD) | FACET(ITERATIONS));
    g_autoptr(Document) document = document_new();
    document_print(
        document, STYLE_PLAIN,
        _("The AUC of %s at each threshold, from one repeat. Settings without enough data are left out."),
        models_selected(data)->name);
    document_table(document, scores_grid(grids->pdata[0], FACET_ITERATIONS, FACET_THRESHOLD, SCORE_AUC));
    document_draw(document, surface, rect_inset(area, 2, 1));
}

static void draw_leaderboard(const void *data, Surface *surface, G_GNUC_UNUSED Rect *legend, Rect area)
{
    ModelsScreen *screen = (ModelsScreen *)data;
    g_autoptr(Table) table = leaderboard_table(models_leaderboard(screen), screen->adopted);
    table_draw(table, surface, area, &screen->cursors[STEP_RESULTS]);
}

/* The leaderboard is a tab only where it cannot stand above the others. */
static const Panel distribution_panels[] = {{N_("Leaderboard"), N_("Leaderboard"), draw_leaderboard},
                                            {N_("Best"), N_("Best predicted benchmark"), draw_best},
                                            {N_("Worst"), N_("Worst predicted benchmark"), draw_worst},
                                            {N_("Grid"), N_("Representation × model"), draw_methods},
                                            {N_("Runs"), N_("KS against runs"), draw_runs}};
static const Panel stability_panels[] = {{N_("Leaderboard"), N_("Leaderboard"), draw_leaderboard},
                                         {N_("ROC"), N_("ROC curve"), draw_roc},
                                         {N_("Precision"), N_("Precision against recall"), draw_precision},
                                         {N_("Confusion"), N_("Confusion matrix"), draw_confusion},
                                         {N_("Importance"), N_("Importance"), draw_importance},
                                         {N_("Grid"), N_("Threshold × iterations"), draw_settings}};

/* Takes its room, which is at most `most_rows` beneath a rule, with `cut`. */
static void draw_outcome(const ModelsScreen *screen, Surface *surface, Rect *body, Rect (*cut)(Rect *, int),
                         int most_rows)
{
    if (!study_task_complete(screen->task)) {
        Rect area = cut(body, 3);
        panel_rule(surface, &area, _("Study"));
        draw_progress(screen->task, surface, rect_inset(area, 1, 0));
        return;
    }
    const Leaderboard *board = models_leaderboard(screen);
    g_autoptr(Document) note = document_new();
    g_autofree char *text = recommendation_text(board);
    if (screen->adopting)
        document_print(note, STYLE_ACCENT,
                       _("… Training %s on all this data, to make it the default. A campaign on this machine "
                         "goes first."),
                       screen->adopting);
    else
        document_note(note, board->recommendation.lead >= LEAD_TIED ? STYLE_GOOD : STYLE_WARNING, text);
    Rect area = cut(body, 1 + MIN(document_height(note, body->width - 2), most_rows));
    panel_rule(surface, &area, _("Recommendation"));
    document_draw(note, surface, rect_inset(area, 1, 0));
}

/* With `hidden`, a view covers the leaderboard. */
static void draw_title(const ModelsScreen *screen, bool hidden, Surface *surface, Rect line)
{
    const StudyResult *result = models_selected(screen);
    line = rect_inset(line, 1, 0);
    const char *const splits[] = {_("measured projects"), _("new projects")};
    for (size_t i = G_N_ELEMENTS(splits); screen->task->view.findings->leaderboards->len > 1 && i-- > 0;) {
        Rect tab = rect_cut_right(&line, surface_measure(splits[i]) + 2);
        surface_hotspot(surface, tab, (Input){.key = i == result->of.split ? INPUT_NONE : 'f'});
        surface_print(surface, &tab, i == result->of.split ? STYLE_TAB : STYLE_FAINT, " %s ", splits[i]);
    }
    rect_cut_right(&line, 1);
    if (hidden)
        surface_print(surface, &line, STYLE_STRONG, "↑↓ %s", result->name);
    else
        surface_write(surface, &line, STYLE_STRONG,
                      result->dataset ? _("Lower KS is better") : _("Higher AUC is better"));
    g_autofree char *setting = study_setting_text(result, FACET(SPLIT)), *size = study_size_text(result);
    g_autofree char *limit =
        result->dataset ? NULL : g_strdup_printf(_("limit %g%%"), result->of.setting->rule.threshold_percent);
    const char *const parts[] = {limit && surface_measure(setting) + 2 > line.width ? limit : setting, size,
                                 screen->offer->label};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        if (surface_measure(parts[i]) + 2 <= line.width)
            surface_print(surface, &line, STYLE_FAINT, "  %s", parts[i]);
}

void results_draw(ModelsScreen *screen, Surface *surface, Rect body)
{
    const StudyResult *selected = models_selected(screen);
    if (!selected) {
        const char *error = screen->task->error;
        panel_message(surface, body, error ? _("This cannot be studied") : _("Preparing the study…"), error);
        return;
    }
    GPtrArray *results = models_leaderboard(screen)->results;
    guint row = 0;
    g_ptr_array_find(results, selected, &row);
    screen->cursors[STEP_RESULTS].count = results->len;
    screen->cursors[STEP_RESULTS].selected = row;

    const Rect title = rect_cut_top(&body, 1);
    const bool roomy = body.height >= (int)results->len + 7 + VIEW_ROWS, hidden = !roomy && screen->view >= 0;
    draw_title(screen, hidden, surface, title);
    if (roomy) {
        rect_cut_top(&body, 1);
        draw_leaderboard(screen, surface, NULL, rect_cut_top(&body, (int)results->len + 2));
        draw_outcome(screen, surface, &body, rect_cut_top, MAX(2, body.height - VIEW_ROWS - 2));
        rect_cut_top(&body, 1);
    } else if (!hidden || !study_task_complete(screen->task) || screen->adopting) {
        draw_outcome(screen, surface, &body, rect_cut_bottom,
                     MAX(LEAST_ADVICE_ROWS, body.height - LEAST_BOARD_ROWS));
    }
    const size_t count =
        (selected->dataset ? G_N_ELEMENTS(distribution_panels) : G_N_ELEMENTS(stability_panels)) - roomy;
    const Rect below_tabs = {body.x, body.y + 1, body.width, body.height - 1};
    screen->first_view = !roomy + layout_grid_fits(below_tabs, (int)count);
    screen->tabs.open = (size_t)MAX(0, screen->view + screen->first_view);
    panels_draw((selected->dataset ? distribution_panels : stability_panels) + roomy, count, &screen->tabs,
                screen, surface, body);
}
