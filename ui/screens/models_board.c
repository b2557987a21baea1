/* Screen 6 once a study has started: the leaderboard, the recommendation, and the frame around the views. */
#include "base/error.h"
#include "ui/screens/models.h"
#include "ui/widgets/score_plots.h"

/* With this many rows to spare, the views lie beneath the leaderboard rather than behind it. */
enum { VIEW_ROWS = 16, BAR_WIDTH = 30 };

/* The recommendation may take all but this many rows from the leaderboard, and never has fewer than those. */
enum { LEAST_BOARD_ROWS = 10, LEAST_ADVICE_ROWS = 4 };

const Board *guide_board(const Guide *guide)
{
    return guide->study && guide->study->standings ? &guide->study->standings->boards[guide->split] : NULL;
}

const Standing *guide_selected(const Guide *guide)
{
    const Board *board = guide_board(guide);
    const Standing *selected = board ? board_find(board, guide->model) : NULL;
    for (size_t row = 0; board && !selected && row < board->rows->len; row++)
        selected = board_row(board, row)->baseline ? NULL : board_row(board, row);
    return selected;
}

static bool is_of_stability(const Guide *guide)
{
    return guide->material->topic == TOPIC_STABILITY;
}

/* A sentence on an experiment that is not complete. */
static void describe_progress(const Experiment *experiment, Sheet *sheet)
{
    const FoldStatus status = experiment->standings->status;
    if (experiment->error)
        sheet_print(sheet, STYLE_BAD, "✗ %s", experiment->error);
    else if (!experiment->running)
        sheet_print(sheet, STYLE_WARNING,
                    _("Cancelled after %zu of %zu folds, so the ranking is rough; r resumes."),
                    status.folds_done, status.fold_count);
    else if (status.waiting_for)
        sheet_print(sheet, STYLE_WARNING,
                    _("Waiting for the campaign \"%s\", so as not to disturb its measurements."),
                    status.waiting_for);
    else
        sheet_print(sheet, STYLE_PLAIN, _("Testing the models: %zu of %zu folds done, about %s left."),
                    status.folds_done, status.fold_count,
                    units_format_clock(fmax(1, status.seconds_left)).text);
}

static void draw_progress(const Experiment *experiment, Surface *surface, Rect area)
{
    Rect bar = rect_cut_top(&area, 1);
    panel_progress(surface, rect_cut_left(&bar, BAR_WIDTH), experiment->standings->status.share_done,
                   experiment->running ? STYLE_GOOD : STYLE_WARNING);
    g_autoptr(Sheet) sheet = sheet_new();
    describe_progress(experiment, sheet);
    sheet_draw(sheet, surface, area);
}

static Experiment *find_extra(const Focus *focus, Aim aim)
{
    Guide *guide = focus->guide;
    const Recipe wanted = {aim, g_intern_string(focus->standing->name),
                           guide->study->recipe.threshold_percent, guide->split};
    for (guint i = 0; i < guide->extras->len; i++) {
        Experiment *extra = guide->extras->pdata[i];
        if (extra->recipe.aim == aim && extra->recipe.models == wanted.models &&
            extra->recipe.split == wanted.split)
            return extra;
    }
    Experiment *extra = experiment_new(guide->app, guide->material, wanted);
    g_ptr_array_add(guide->extras, extra);
    return extra;
}

const Standings *focus_extra(const Focus *focus, Aim aim, const char *explanation, Surface *surface,
                             Rect area)
{
    Guide *guide = focus->guide;
    if (!standings_complete(guide->study->standings)) {
        panel_message(surface, area, _("This comes after the leaderboard"), explanation);
        return NULL;
    }
    Experiment *extra = find_extra(focus, aim);
    if (standings_complete(extra->standings))
        return extra->standings;
    if (extra->error || !extra->standings) {
        panel_message(surface, area, extra->error ? _("This cannot be computed") : _("Estimating…"),
                      extra->error ? extra->error : explanation);
    } else if (extra->running) {
        Rect below = panel_message(surface, area, _("Computing…"), explanation);
        below.height = MIN(3, area.y + area.height - below.y);
        draw_progress(extra, surface, rect_centre(below, 64, below.height));
    } else {
        g_autofree char *offer = g_strdup_printf(
            guide_running(guide) ? _("This takes about %s, once the other computing has ended")
                                 : _("Enter computes this, in about %s"),
            units_format_clock(fmax(1, extra->standings->status.seconds_left)).text);
        panel_message(surface, area, offer, explanation);
        guide->offered = guide->offered ? guide->offered : extra;
    }
    return NULL;
}

void focus_footnote(Surface *surface, Rect *area, const char *text)
{
    g_autoptr(Sheet) sheet = sheet_new();
    sheet_paragraph(sheet, STYLE_FAINT, text);
    const int rows = sheet_height(sheet, area->width - 2);
    if (area->height - rows >= 9)
        sheet_draw(sheet, surface, rect_inset(rect_cut_bottom(area, rows), 1, 0));
}

static Axis box_axis(const Guide *guide, const Board *board)
{
    double low = is_of_stability(guide) ? 0.4 : 0, high = is_of_stability(guide) ? 1 : 0.2;
    for (size_t row = 0; row < board->rows->len; row++) {
        low = fmin(low, sample_quantile(board_row(board, row)->spread, 0.05));
        high = fmax(high, sample_quantile(board_row(board, row)->spread, 0.95));
    }
    return (Axis){floor(low * 10) / 10, ceil(high * 10) / 10, .unit = ""};
}

/* Never "-0.00". */
static char *format_score(double score, int digits)
{
    const bool is_zero = fabs(score) < pow(10, -digits) / 2;
    return isnan(score) ? g_strdup("–") : g_strdup_printf("%.*f", digits, is_zero ? 0 : score);
}

static void draw_score(Grid *grid, Style style, double score, int digits)
{
    g_autofree char *text = format_score(score, digits);
    grid_cell(grid, style, text);
}

static void draw_standing(const Guide *guide, const Board *board, const Axis *axis, Grid *grid)
{
    const Standing *standing = board_row(board, grid->row);
    const bool recommended = grid->row == 0 && board->advice && board->verdict >= ADVICE_TIED;
    const Style style = standing->baseline ? STYLE_FAINT : recommended ? STYLE_GOOD : STYLE_PLAIN;
    const int digits = is_of_stability(guide) ? 2 : 3;
    grid_cell(grid, style, standing->name);
    grid_cell(grid, STYLE_FAINT, _(standing->title));
    draw_score(grid, style, standing->score, digits);
    draw_score(grid, standing->baseline ? style : STYLE_PLAIN, standing->second_score, digits);
    plot_box(grid->surface, grid_next_cell(grid), axis, standing->spread,
             style == STYLE_PLAIN ? STYLE_MEASURED : style);
    const bool adopted = g_strcmp0(guide->adopted, standing->name) == 0;
    grid_cell(grid, adopted ? STYLE_ACCENT : style,
              adopted              ? _("✓ default")
              : standing->baseline ? _("baseline")
              : recommended        ? _("✓ use this")
                                   : "");
}

static void draw_leaderboard(const void *data, Surface *surface, G_GNUC_UNUSED Rect *legend, Rect area)
{
    enum { BOX_COLUMN = 4 };
    const Focus *focus = data;
    Guide *guide = focus->guide;
    const Board *board = guide_board(guide);
    const bool stability = is_of_stability(guide);
    const GridColumn columns[] = {
        {_("MODEL"), .width = stability ? 13 : 17},
        {"", stability ? 37 : 44, .optional = 2},
        {stability ? "AUC" : "KS", 5, .right = true},
        {stability ? "MCC" : _("IN SECONDS"), 5, .right = true, .optional = 1},
        [BOX_COLUMN] = {"", area.width < 70 ? 20 : 24, .widest = 90},
        {"", .width = 10},
    };
    Grid grid = grid_begin(surface, area, columns, G_N_ELEMENTS(columns), &guide->cursors[STEP_RESULTS]);
    const Axis axis = box_axis(guide, board);
    Grid titles = grid;
    titles.line = titles.whole_line;
    rect_cut_left(&titles.line, 2);
    for (titles.column = 0; titles.column < BOX_COLUMN;)
        grid_next_cell(&titles);
    plot_box_scale(surface, grid_next_cell(&titles), &axis);
    while (grid_next_row(&grid))
        draw_standing(guide, board, &axis, &grid);
}

static void add_advice(const Board *board, Sheet *sheet)
{
    const bool useful = board->verdict >= ADVICE_TIED;
    sheet_print(sheet, useful ? STYLE_STRONG : STYLE_WARNING, "%s %s", useful ? "✓" : "!", board->advice);
}

static Sheet *advice_sheet(const Guide *guide)
{
    Sheet *sheet = sheet_new();
    if (guide->adopting)
        sheet_print(sheet, STYLE_ACCENT,
                    _("… Training %s on all this data, to make it the default. A campaign on this machine "
                      "goes first."),
                    guide->adopting);
    else
        add_advice(guide_board(guide), sheet);
    return sheet;
}

/* With its rule. */
static int outcome_rows(const Guide *guide, int width, int most_rows)
{
    g_autoptr(Sheet) sheet = guide_board(guide)->advice ? advice_sheet(guide) : NULL;
    return 1 + (sheet ? MIN(sheet_height(sheet, width - 2), most_rows) : 2);
}

static void draw_outcome(const Guide *guide, Surface *surface, Rect area)
{
    g_autoptr(Sheet) sheet = guide_board(guide)->advice ? advice_sheet(guide) : NULL;
    panel_rule(surface, &area, sheet ? _("Recommendation") : _("Study"));
    if (sheet)
        sheet_draw(sheet, surface, rect_inset(area, 1, 0));
    else
        draw_progress(guide->study, surface, rect_inset(area, 1, 0));
}

/* `hidden` is the selected model while a view covers the leaderboard, and else NULL. */
static void draw_title(const Guide *guide, const Standing *hidden, Surface *surface, Rect line)
{
    enum { LEAST_LABEL_COLUMNS = 16 };
    line = rect_inset(line, 1, 0);
    const char *const splits[] = {_("measured projects"), _("new projects")};
    for (size_t i = G_N_ELEMENTS(splits); guide->material->by_project && i-- > 0;) {
        Rect tab = rect_cut_right(&line, surface_measure(splits[i]) + 2);
        surface_hotspot(surface, tab, (Input){.key = i == guide->split ? INPUT_NONE : 'f'});
        surface_print(surface, &tab, i == guide->split ? STYLE_TAB : STYLE_FAINT, " %s ", splits[i]);
    }
    rect_cut_right(&line, 1);
    if (hidden)
        surface_print(surface, &line, STYLE_STRONG, "↑↓ %s", hidden->name);
    else
        surface_write(surface, &line, STYLE_STRONG,
                      is_of_stability(guide) ? _("Higher AUC is better") : _("Lower KS is better"));
    g_autofree char *limit = g_strdup_printf(_("limit %g%%"), guide->study->recipe.threshold_percent);
    if (is_of_stability(guide) && surface_measure(limit) + 2 <= line.width)
        surface_print(surface, &line, STYLE_FAINT, "  %s", limit);
    const char *label = guide->material->label;
    g_autofree char *data = g_strdup_printf("%s, %s", label, guide->material->size);
    rect_cut_left(&line, 2);
    if (line.width >= MIN(LEAST_LABEL_COLUMNS, surface_measure(label)))
        surface_write_name(surface, &line, STYLE_FAINT, surface_measure(data) <= line.width ? data : label);
}

static void draw_side_by_side(const Focus *focus, const Panel *views, size_t count, Surface *surface,
                              Rect body)
{
    Guide *guide = focus->guide;
    rect_cut_top(&body, 1);
    draw_leaderboard(focus, surface, NULL, rect_cut_top(&body, (int)guide_board(guide)->rows->len + 2));
    const int most_rows = MAX(2, body.height - VIEW_ROWS - 2);
    draw_outcome(guide, surface, rect_cut_top(&body, MAX(3, outcome_rows(guide, body.width, most_rows))));
    rect_cut_top(&body, 1);
    panels_draw(views, count, &guide->views, focus, surface, body);
}

/* The leaderboard is the first of the tabs. */
static void draw_in_turn(const Focus *focus, const Panel *views, size_t count, Surface *surface, Rect body)
{
    Guide *guide = focus->guide;
    Panel panels[1 + MAX((int)DISTRIBUTION_VIEWS, (int)STABILITY_VIEWS)] = {
        {N_("Leaderboard"), N_("Leaderboard"), draw_leaderboard}};
    memcpy(panels + 1, views, count * sizeof *views);
    const int most_rows = MAX(LEAST_ADVICE_ROWS, body.height - LEAST_BOARD_ROWS);
    if (guide->views.open == 0 || !guide_board(guide)->advice || guide->adopting)
        draw_outcome(guide, surface, rect_cut_bottom(&body, outcome_rows(guide, body.width, most_rows)));
    panels_draw(panels, count + 1, &guide->views, focus, surface, body);
}

void board_draw(Guide *guide, Surface *surface, Rect body)
{
    const Focus focus = {guide, guide_selected(guide)};
    if (!focus.standing) {
        const char *error = guide->study->error;
        panel_message(surface, body, error ? _("This cannot be studied") : _("Preparing the study…"), error);
        return;
    }
    const Board *board = guide_board(guide);
    guide->cursors[STEP_RESULTS].count = board->rows->len;
    guide->cursors[STEP_RESULTS].selected = (size_t)(focus.standing - board_row(board, 0));
    const Rect title = rect_cut_top(&body, 1);
    const bool roomy = body.height >= (int)board->rows->len + 7 + VIEW_ROWS;
    draw_title(guide, !roomy && guide->views.open > 0 ? focus.standing : NULL, surface, title);
    (roomy ? draw_side_by_side
           : draw_in_turn)(&focus, is_of_stability(guide) ? stability_views : distribution_views,
                           is_of_stability(guide) ? STABILITY_VIEWS : DISTRIBUTION_VIEWS, surface, body);
}

static void explain_score(Sheet *sheet, const char *name, double score, const char *meaning)
{
    g_autofree char *text = format_score(score, 3);
    sheet_fact(sheet, name, STYLE_PLAIN, "%s  %s", text, meaning);
}

/* `format` has a %s for it. */
static void explain_p(Sheet *sheet, const char *format, double p)
{
    g_autofree char *text = p < 0.001 ? g_strdup_printf("<%.3f", 0.001) : format_score(p, 3);
    if (!isnan(p))
        sheet_print(sheet, STYLE_PLAIN, format, text);
}

static void explain_scores(const Standing *standing, Sheet *sheet)
{
    if (standing->distribution) {
        explain_score(
            sheet, "KS", standing->score,
            _("The largest gap between the predicted and the measured shape, from 0 to 1, on average."));
        explain_score(sheet, _("in seconds"), standing->second_score,
                      _("The same, where a wrong level counts too."));
        return;
    }
    const double *scores = standing->stability->scores.of;
    explain_score(sheet, "AUC", scores[SCORE_AUC],
                  _("How often an unstable benchmark is rated above a stable one; 0.5 is guessing."));
    explain_score(sheet, "MCC", scores[SCORE_MCC],
                  _("How well its yes and no agree with the truth; 0 is guessing."));
    explain_score(sheet, _("precision"), scores[SCORE_PRECISION],
                  _("The share of its warnings that are right."));
    explain_score(sheet, _("recall"), scores[SCORE_RECALL],
                  _("The share of the unstable ones that it finds."));
    explain_score(sheet, "F1", scores[SCORE_F1], _("Those two in one figure."));
    const size_t left_out = standing->stability->one_class_folds;
    if (left_out > 0)
        sheet_print(sheet, STYLE_FAINT,
                    ngettext("%zu fold has one class only, and no AUC.",
                             "%zu folds have one class only, and no AUC.", left_out),
                    left_out);
}

void board_explain(App *app, G_GNUC_UNUSED Input input)
{
    const Guide *guide = guide_of(app);
    const Board *board = guide_board(guide);
    const Standing *standing = guide_selected(guide);
    Sheet *sheet = sheet_new();
    if (board->advice) {
        add_advice(board, sheet);
        sheet_gap(sheet);
        explain_p(sheet, _("Against the best baseline, p is %s."), board->baseline_p);
        explain_p(sheet, _("Against the runner-up, p is %s."), board->runner_up_p);
        sheet_paragraph(sheet, STYLE_FAINT,
                        _("A lead counts where p, the chance of so large a one by luck, is "
                          "below 0.05."));
    }
    for (guint i = 0; i < guide->material->cautions->len; i++)
        sheet_print(sheet, STYLE_WARNING, "! %s", (const char *)guide->material->cautions->pdata[i]);
    sheet_heading(sheet, _(standing->title));
    explain_scores(standing, sheet);
    sheet_gap(sheet);
    sheet_paragraph(
        sheet, STYLE_FAINT,
        is_of_stability(guide)
            ? _("A box holds half of the folds' AUC, around their median. Its whiskers hold 90%.")
            : _("A box holds half of the benchmarks' KS, around their median. Its whiskers hold 90%."));
    if (guide->split == FOLDS_BY_PROJECT)
        sheet_paragraph(
            sheet, STYLE_FAINT,
            _("For new projects the figures are of all folds pooled, so they can lie outside the box."));
    app_open_dialog(app, dialog_pager(standing->name, sheet));
}
