/* The views of a study of stability. */
#include "base/error.h"
#include "study/stability_importance.h"
#include "ui/screens/models.h"
#include "ui/widgets/score_plots.h"

/* The cut-off moves in twentieths. */
enum { CUT_OFF_STEPS = 20, MOST_STEPS = CUT_OFF_STEPS / 2 - 1 };

#define PEN_GUESSING ((Pen){STYLE_FAINT, STROKE_DOTTED})

void stability_move_cut_off(App *app, Input input)
{
    Guide *guide = guide_of(app);
    const int moved = guide->cut_off_steps + (input.key == '[' || input.key == '<' ? -1 : 1);
    guide->cut_off_steps = CLAMP(moved, -MOST_STEPS, MOST_STEPS);
}

static double cut_off_of(const Focus *focus)
{
    return SCORES_CUT_OFF + (double)focus->guide->cut_off_steps / CUT_OFF_STEPS;
}

static Confusion confusion_of(const Focus *focus)
{
    return scores_confusion(&focus->standing->stability->pooled, cut_off_of(focus));
}

static bool has_predictions(const Focus *focus, Surface *surface, Rect area)
{
    if (!focus->standing->curve)
        panel_message(surface, area, _("Not yet"),
                      _("This needs every benchmark to have been held out once."));
    return focus->standing->curve != NULL;
}

static double percent_of(size_t part, size_t rest)
{
    return part + rest > 0 ? 100 * (double)part / (double)(part + rest) : NAN;
}

/* Both axes are in percent. `guessing` has the two ends of the line that a coin would give. */
static void plot_curve(const Focus *focus, const GArray *points, const Point *guessing, Point at_cut_off,
                       Surface *surface, Rect *legend, Rect area)
{
    const Legend keys[] = {{PEN_MEASURED, focus->standing->name}, {PEN_GUESSING, _("guessing")}};
    plot_legends(surface, legend, &area, keys, G_N_ELEMENTS(keys));
    const Axis percent = {0, 100, .unit = UNIT_PERCENT};
    const Plot plot = plot_begin(surface, rect_cut_left(&area, 6 * area.height), percent, percent);
    plot_path(&plot, PEN_GUESSING, guessing, 2);
    plot_path(&plot, PEN_MEASURED, (const Point *)points->data, points->len);
    plot_mark(&plot, at_cut_off, U'●', STYLE_ACCENT);
}

static void note_curve(const Focus *focus, Surface *surface, Rect *area, const char *axes)
{
    g_autofree char *text = g_strdup_printf(_("%s ● is the cut-off of %.0f%%, which [ and ] move."), axes,
                                            100 * cut_off_of(focus));
    focus_footnote(surface, area, text);
}

static void plot_roc(const void *data, Surface *surface, Rect *legend, Rect area)
{
    const Focus *focus = data;
    if (!has_predictions(focus, surface, area))
        return;
    const Curve *curve = focus->standing->curve;
    g_autoptr(GArray) points = g_array_new(FALSE, FALSE, sizeof(Point));
    g_array_append_vals(points, &(Point){0, 0}, 1);
    for (const CurvePoint *point = curve->points; point < curve->points + curve->count; point++)
        g_array_append_vals(points, &(Point){100 * point->false_positive_rate, 100 * point->recall}, 1);
    const Confusion counts = confusion_of(focus);
    note_curve(
        focus, surface, &area,
        _("Up: unstable benchmarks found. Across: stable ones falsely flagged. The top left is best."));
    plot_curve(focus, points, (Point[]){{0, 0}, {100, 100}},
               (Point){percent_of(counts.false_positives, counts.true_negatives),
                       percent_of(counts.true_positives, counts.false_negatives)},
               surface, legend, area);
}

static void plot_precision(const void *data, Surface *surface, Rect *legend, Rect area)
{
    const Focus *focus = data;
    if (!has_predictions(focus, surface, area))
        return;
    const Curve *curve = focus->standing->curve;
    g_autoptr(GArray) points = g_array_new(FALSE, FALSE, sizeof(Point));
    /* In steps: precision does not change in a straight line between two points. */
    double recall = 0;
    for (const CurvePoint *point = curve->points; point < curve->points + curve->count; point++) {
        g_array_append_vals(points, &(Point){100 * recall, 100 * point->precision}, 1);
        recall = point->recall;
        g_array_append_vals(points, &(Point){100 * recall, 100 * point->precision}, 1);
    }
    const Confusion counts = confusion_of(focus);
    const double base_rate = 100 * curve->points[curve->count - 1].precision;
    note_curve(focus, surface, &area,
               _("Up: warnings that are right (precision). Across: unstable benchmarks found (recall)."));
    plot_curve(focus, points, (Point[]){{0, base_rate}, {100, base_rate}},
               (Point){percent_of(counts.true_positives, counts.false_negatives),
                       percent_of(counts.true_positives, counts.false_positives)},
               surface, legend, area);
}

static void draw_slider(const Focus *focus, Surface *surface, Rect line)
{
    surface_print(surface, &line, STYLE_PLAIN, _("%s warns above a risk of"), focus->standing->name);
    surface_print(surface, &line, STYLE_STRONG, " %2.0f%%  ", 100 * cut_off_of(focus));
    for (int step = -MOST_STEPS - 1; step <= MOST_STEPS + 1; step++) {
        const int from_knob = step - focus->guide->cut_off_steps;
        const Rect cell = rect_cut_left(&line, 1);
        const gunichar end = step < 0 ? '[' : ']';
        surface_fill(surface, cell,
                     abs(step) > MOST_STEPS ? end
                     : from_knob            ? U'─'
                                            : U'●',
                     abs(step) > MOST_STEPS || !from_knob ? STYLE_ACCENT : STYLE_RULE);
        surface_hotspot(surface, cell, (Input){.key = from_knob < 0 ? '[' : from_knob ? ']' : INPUT_NONE});
    }
}

static void draw_count(Grid *grid, size_t count, bool right, const char *meaning)
{
    Rect cell = grid_next_cell(grid);
    surface_print(grid->surface, &cell, right ? STYLE_GOOD : STYLE_BAD, "%s %5zu", right ? "✓" : "✗", count);
    surface_print(grid->surface, &cell, STYLE_PLAIN, " %s", meaning);
}

static void draw_confusion(const void *data, Surface *surface, G_GNUC_UNUSED Rect *legend, Rect area)
{
    const Focus *focus = data;
    if (!has_predictions(focus, surface, area))
        return;
    const int gap = area.height >= 12;
    rect_cut_top(&area, gap);
    draw_slider(focus, surface, rect_inset(rect_cut_top(&area, 1), 2, 0));
    rect_cut_top(&area, gap);
    const Confusion counts = confusion_of(focus);
    const GridColumn columns[] = {{_("MEASURED"), .width = 9},
                                  {_("PREDICTED UNSTABLE"), 21, .widest = 24},
                                  {_("PREDICTED STABLE"), 21, .widest = 24}};
    Grid grid = grid_begin(surface, rect_cut_top(&area, 3), columns, G_N_ELEMENTS(columns), NULL);
    while (grid_next_row(&grid)) {
        const bool unstable = grid.row == 0;
        grid_cell(&grid, STYLE_STRONG, unstable ? _("unstable") : _("stable"));
        draw_count(&grid, unstable ? counts.true_positives : counts.false_positives, unstable,
                   unstable ? _("found") : _("false alarms"));
        draw_count(&grid, unstable ? counts.false_negatives : counts.true_negatives, !unstable,
                   unstable ? _("missed") : _("cleared"));
    }
    const Scores scores = scores_of_confusion(&counts);
    g_autoptr(Sheet) sheet = sheet_new();
    sheet_fact(sheet, _("recall"), STYLE_PLAIN, _("%s of the unstable benchmarks are found"),
               units_format_percent(100 * scores.of[SCORE_RECALL]).text);
    sheet_fact(sheet, _("precision"), STYLE_PLAIN, _("%s of the warnings are right"),
               units_format_percent(100 * scores.of[SCORE_PRECISION]).text);
    sheet_fact(sheet, "MCC", STYLE_PLAIN, _("%.2f, where 0 is guessing and 1 is perfect"),
               scores.of[SCORE_MCC]);
    sheet_gap(sheet);
    sheet_paragraph(sheet, STYLE_FAINT,
                    _("Each benchmark was predicted while it was held out. A lower cut-off finds more, and "
                      "raises more false alarms; [ and ] move it."));
    rect_cut_top(&area, gap);
    sheet_draw(sheet, surface, rect_inset(area, 2, 0));
}

static void draw_fall(Grid *grid, double fall, double largest)
{
    g_autofree char *text = isnan(fall) ? g_strdup("–") : g_strdup_printf("%.3f", fall);
    grid_cell(grid, STYLE_PLAIN, text);
    plot_row_bar(grid->surface, grid_next_cell(grid), fall / largest, STYLE_BARS);
}

static void list_categories(const GArray *entries, Surface *surface, Rect area)
{
    const GridColumn columns[] = {{_("WITHOUT"), .width = 8},
                                  {"", 30, .optional = 1},
                                  {_("MCC FALLS"), .right = true},
                                  {"", 4, .widest = 20}};
    Grid grid = grid_begin(surface, area, columns, G_N_ELEMENTS(columns), NULL);
    while (grid_next_row(&grid) && grid.row < entries->len) {
        const CategoryImportance *entry = &g_array_index(entries, CategoryImportance, grid.row);
        grid_cell(&grid, STYLE_PLAIN, entry->category->name);
        grid_cell(&grid, STYLE_FAINT, _(entry->category->summary));
        draw_fall(&grid, 0 - entry->change,
                  fmax(0.01, -g_array_index(entries, CategoryImportance, 0).change));
    }
}

static void list_features(const GArray *entries, Surface *surface, Rect area)
{
    double largest = 0.01;
    for (guint i = 0; i < entries->len; i++)
        largest = fmax(largest, g_array_index(entries, FeatureImportance, i).median);
    const GridColumn columns[] = {{_("SHUFFLED"), 16, .widest = 26},
                                  {_("RANK"), .right = true},
                                  {_("MCC FALLS"), .right = true},
                                  {"", 4, .widest = 20, .optional = 1}};
    Grid grid = grid_begin(surface, area, columns, G_N_ELEMENTS(columns), NULL);
    while (grid_next_row(&grid) && grid.row < entries->len) {
        const FeatureImportance *entry = &g_array_index(entries, FeatureImportance, grid.row);
        grid_cell(&grid, STYLE_PLAIN, features_name(entry->feature));
        grid_cell(&grid, STYLE_FAINT, units_format((double)entry->rank, "").text);
        draw_fall(&grid, entry->median, largest);
    }
}

static void draw_importance(const void *data, Surface *surface, G_GNUC_UNUSED Rect *legend, Rect area)
{
    const Focus *focus = data;
    if (!candidate_is_papers(focus->standing->stability->of.candidate)) {
        panel_message(
            surface, area, _("Choose a classifier with ↑ and ↓"),
            _("Importance is measured for the models that work on the source features alone, such as "
              "rf or lr."));
        return;
    }
    const Standings *standings = focus_extra(
        focus, AIM_IMPORTANCE,
        _("What in the source does the selected model go by? It is trained again without each of 13 "
          "categories of features, and tested with each feature shuffled."),
        surface, area);
    if (!standings)
        return;
    g_autofree char *note = g_strdup_printf(
        _("%s relies on what makes its MCC fall. A feature is ranked on the folds that kept it."),
        focus->standing->name);
    focus_footnote(surface, &area, note);
    list_categories(standings->categories, surface, rect_cut_left(&area, area.width * 9 / 20));
    list_features(standings->features, surface, area);
}

static void draw_grid(const void *data, Surface *surface, G_GNUC_UNUSED Rect *legend, Rect area)
{
    const Focus *focus = data;
    const Standings *standings = focus_extra(
        focus, AIM_GRID,
        _("Does the selected model hold up with a stricter or a looser threshold, and after fewer or more "
          "iterations?"),
        surface, area);
    if (!standings)
        return;
    const StabilityFindings *findings = standings->findings;
    g_autoptr(StabilityGrid) grid = findings_grid(findings, findings->results[PURPOSE_LEADERBOARD]->pdata[0]);
    ScoreTable table = {.corner = _("iterations"),
                        .rows = MIN(grid->rows, SCORE_TABLE_MAX),
                        .columns = grid->columns,
                        .floor = 0.5,
                        .ceiling = 1};
    for (size_t i = 0; i < table.rows * table.columns; i++) {
        const size_t row = i / table.columns, column = i % table.columns;
        const StabilitySetting *setting = grid->cells[i].setting;
        g_snprintf(table.row_titles[row].text, sizeof(UnitText), "%zu", setting->iterations);
        g_snprintf(table.column_titles[column].text, sizeof(UnitText), "%g%%",
                   setting->rule.threshold_percent);
        table.values[row][column] = grid->cells[i].result ? grid->cells[i].result->scores.of[SCORE_AUC] : NAN;
    }
    area = rect_inset(area, 2, 0);
    rect_cut_top(&area, 1);
    plot_score_table(&table, surface, &area);
    g_autoptr(Sheet) note = sheet_new();
    sheet_print(note, STYLE_FAINT,
                _("The AUC of %s at each threshold, from one repeat, with bars from 0.5; * marks the best. "
                  "Settings without "
                  "enough data are left out."),
                focus->standing->name);
    sheet_draw(note, surface, area);
}

const Panel stability_views[STABILITY_VIEWS] = {
    {N_("ROC"), N_("ROC curve"), plot_roc},
    {N_("Precision"), N_("Precision against recall"), plot_precision},
    {N_("Confusion"), N_("Confusion matrix"), draw_confusion},
    {N_("Importance"), N_("Importance"), draw_importance},
    {N_("Grid"), N_("Threshold × iterations"), draw_grid},
};
