/* The views of a study of distributions. */
#include "base/error.h"
#include "ui/screens/models.h"
#include "ui/widgets/distribution_plot.h"
#include "ui/widgets/score_plots.h"

/* The place of a title among those so far, which is added if it is new. */
static size_t place_of(UnitText *titles, size_t *count, const char *title)
{
    size_t place = 0;
    while (place < *count && !g_str_equal(titles[place].text, title))
        place++;
    g_strlcpy(titles[place].text, title, sizeof titles[place].text);
    *count = MAX(*count, place + 1);
    return place;
}

static void draw_grid(const void *data, Surface *surface, G_GNUC_UNUSED Rect *legend, Rect area)
{
    const Board *board = guide_board(((const Focus *)data)->guide);
    ScoreTable table = {.corner = _("mean KS"), .lower_is_better = true};
    for (const Method *const *method = methods; *method; method++) {
        if ((*method)->kind != METHOD_PAPER)
            continue;
        const Standing *standing = board_find(board, (*method)->name);
        const size_t row = place_of(table.row_titles, &table.rows, (*method)->representation);
        const size_t column = place_of(table.column_titles, &table.columns, (*method)->learner);
        table.values[row][column] = standing ? standing->score : NAN;
        table.ceiling = fmax(table.ceiling, table.values[row][column]);
    }
    area = rect_inset(area, 2, 0);
    rect_cut_top(&area, 1);
    plot_score_table(&table, surface, &area);
    g_autoptr(Sheet) note = sheet_new();
    for (size_t row = 0; row < board->rows->len; row++) {
        const Standing *other = board_row(board, row);
        if (other->distribution->method->kind != METHOD_PAPER && !isnan(other->score))
            sheet_fact(note, other->name, STYLE_PLAIN, "%.3f  %s", other->score, _(other->title));
    }
    sheet_gap(note);
    sheet_paragraph(note, STYLE_FAINT,
                    _("A row is a way to represent a distribution, and a column is the model that learns it. "
                      "* marks the best of them."));
    sheet_draw(note, surface, area);
}

static void plot_runs(const void *data, Surface *surface, Rect *legend, Rect area)
{
    static const Pen pens[] = {
        {STYLE_MEASURED, STROKE_SOLID}, {STYLE_WARNING, STROKE_DASHED}, {STYLE_FAINT, STROKE_DOTTED}};
    const Standings *standings =
        focus_extra(data, AIM_RUNS,
                    _("How many runs are enough? The selected model predicts from 1, 2, 3, 5, 10 and 20."),
                    surface, area);
    if (!standings)
        return;
    const DistributionGrid *grid = standings->grids->pdata[0];
    const size_t rows = MIN(grid->rows, G_N_ELEMENTS(pens));
    Legend keys[G_N_ELEMENTS(pens)];
    double highest = 0.1;
    for (size_t row = 0; row < rows; row++) {
        keys[row] = (Legend){pens[row], distribution_cell(grid, row, 0)->method->name};
        for (size_t column = 0; column < grid->columns; column++)
            highest = fmax(highest, distribution_cell(grid, row, column)->ks);
    }
    plot_legends(surface, legend, &area, keys, rows);
    const double most_runs = (double)distribution_cell(grid, 0, grid->columns - 1)->runs;
    const Plot plot = plot_begin(surface, area, (Axis){0, most_runs, .whole = true, .unit = _("runs")},
                                 (Axis){0, fmin(1, axis_round_up(highest)), .unit = "KS"});
    g_autofree Point *points = g_new(Point, grid->columns);
    for (size_t row = rows; row-- > 0;) {
        for (size_t column = 0; column < grid->columns; column++) {
            const DistributionResult *result = distribution_cell(grid, row, column);
            points[column] = (Point){(double)result->runs, result->ks};
        }
        plot_path(&plot, pens[row], points, grid->columns);
    }
}

static void plot_showcase(const Focus *focus, const Showcase *showcase, Surface *surface, Rect area)
{
    if (!showcase->name) {
        panel_message(surface, area, _("This comes after the leaderboard"), NULL);
        return;
    }
    Rect line = rect_inset(rect_cut_top(&area, 1), 1, 0);
    g_autofree char *score = g_strdup_printf(_("  KS %.2f with %s"), showcase->ks, focus->standing->name);
    Rect name =
        rect_cut_left(&line, MIN(surface_measure(showcase->name), line.width - surface_measure(score)));
    surface_write_name(surface, &name, STYLE_STRONG, showcase->name);
    surface_write(surface, &line, STYLE_PLAIN, score);
    const Overlay overlay = {
        .layers = {{showcase->measured, {PEN_MEASURED, _("measured")}},
                   {showcase->predicted, {PEN_PREDICTED, _("predicted shape, at that mean")}}},
        .count = 2,
        .unit = UNIT_SECONDS,
        .steady_x = &(Axis){0},
        .steady_y = &(Axis){0}};
    plot_densities(&overlay, surface, &(Rect){0}, area);
}

static void plot_best(const void *data, Surface *surface, G_GNUC_UNUSED Rect *legend, Rect area)
{
    const Focus *focus = data;
    plot_showcase(focus, &focus->standing->best, surface, area);
}

static void plot_worst(const void *data, Surface *surface, G_GNUC_UNUSED Rect *legend, Rect area)
{
    const Focus *focus = data;
    plot_showcase(focus, &focus->standing->worst, surface, area);
}

const Panel distribution_views[DISTRIBUTION_VIEWS] = {
    {N_("Best"), N_("Best predicted benchmark"), plot_best},
    {N_("Worst"), N_("Worst predicted benchmark"), plot_worst},
    {N_("Grid"), N_("Representation × model"), draw_grid},
    {N_("Runs"), N_("KS against runs"), plot_runs},
};
