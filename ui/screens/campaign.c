/* Screen 1: how far along is the campaign, and what can be trusted already? */
#include "base/abbreviate.h"
#include "base/error.h"
#include "ui/core/actions.h"
#include "ui/dialogs/new_campaign.h"
#include "ui/screens/benchmark_panel.h"

enum { NAME, SYSTEM, RUNS, MEDIAN, INTERVAL, P95, P99, MEASURE, SHAPE, VERDICT, COLUMN_COUNT };

/* Below this, every row takes its short phrase, so that the column reads alike. */
enum { LONG_PHRASE_WIDTH = 32 };

static void draw_row(App *app, Abbreviator *names, Grid *grid)
{
    const Series *benchmark = app->rows->pdata[grid->row];
    const Answer answer = app_ask(app, &brief_query, (Question){benchmark, .option = grid->widths[SHAPE]});
    const Brief *brief = answer.value;
    g_autofree char *runs = g_strdup_printf("%zu", benchmark->good_runs);
    g_autofree char *name = abbreviator_fit(names, benchmark->name, (size_t)grid->widths[NAME]);
    grid_cell(grid, grid->row == app->cursor.selected ? STYLE_STRONG : STYLE_PLAIN, name);
    grid_cell(grid, STYLE_PLAIN, benchmark->system);
    grid_cell(grid, STYLE_PLAIN, runs);
    if (!brief) {
        surface_write(grid->surface, &grid->line, STYLE_BAD, answer.error ? answer.error : "");
        return;
    }
    const bool over = brief->variability_percent >= app_campaign(app)->rule.threshold_percent;
    grid_cell(grid, STYLE_PLAIN, units_format(brief->median_s, UNIT_SECONDS).text);
    grid_cell(grid, STYLE_FAINT,
              units_format_range(brief->interval_s.low, brief->interval_s.high, UNIT_SECONDS).text);
    grid_cell(grid, STYLE_PLAIN, units_format(brief->p95_s, UNIT_SECONDS).text);
    grid_cell(grid, STYLE_PLAIN, units_format(brief->p99_s, UNIT_SECONDS).text);
    grid_cell(grid, over ? STYLE_WARNING : STYLE_PLAIN,
              units_format_percent(brief->variability_percent).text);
    grid_cell(grid, STYLE_BARS, brief->sparkline);
    Rect verdict = grid_next_cell(grid);
    surface_print(grid->surface, &verdict, verdict_style(brief->verdict), "%s ",
                  verdict_symbol(brief->verdict));
    const bool narrow = verdict.width < MAX(LONG_PHRASE_WIDTH, surface_measure(brief->phrase));
    surface_write(grid->surface, &verdict, verdict_style(brief->verdict),
                  narrow && brief->short_phrase ? brief->short_phrase : brief->phrase);
}

static void draw_table(App *app, Abbreviator *names, Surface *surface, Rect area)
{
    int name_width = 0, system_width = 0;
    for (guint i = 0; i < app->rows->len; i++) {
        const Series *benchmark = app->rows->pdata[i];
        name_width = MAX(name_width, surface_measure(benchmark->name));
        if (app->snapshot->several_systems)
            system_width = MAX(system_width, surface_measure(benchmark->system));
    }
    const bool wide = area.width >= 110;
    const GridColumn columns[COLUMN_COUNT] = {
        [NAME] = {_("BENCHMARK"), MIN(name_width, area.width * (wide ? 27 : 22) / 100),
                  .widest = name_width + 2 * wide},
        [SYSTEM] = {system_width ? _("SYSTEM") : "", MIN(system_width, 10), .widest = system_width},
        [RUNS] = {_("RUNS"), 5 + 2 * wide, .right = true},
        [MEDIAN] = {_("MEDIAN"), 7 + wide, .right = true},
        [INTERVAL] = {wide ? _("99% CI") : "", wide ? 18 : 0, .right = true, .optional = 3},
        [P95] = {wide ? _("P95") : "", wide ? 8 : 0, .right = true, .optional = 2},
        [P99] = {wide ? _("P99") : "", wide ? 8 : 0, .right = true, .optional = 4},
        [MEASURE] = {measure_label(app_campaign(app)->rule.measure), 5 + wide, .right = true},
        [SHAPE] = {_("SHAPE"), wide ? 16 : 10,
                   .widest = wide               ? 28
                             : area.width >= 90 ? 16
                                                : 10,
                   .optional = 1},
        [VERDICT] = {_("VERDICT"),
                     wide               ? 34
                     : area.width >= 76 ? 21
                                        : 14,
                     .widest = area.width},
    };
    Grid grid = grid_begin(surface, area, columns, COLUMN_COUNT, &app->cursor);
    while (grid_next_row(&grid))
        draw_row(app, names, &grid);
}

static void add_prediction(const BenchmarkPanel *portrait, const char *error, Sheet *sheet, bool roomy)
{
    sheet_gap(sheet);
    if (error)
        sheet_paragraph(sheet, STYLE_FAINT, _("No prediction; see 4."));
    else if (!portrait->predicted && portrait->benchmark->stop == STOP_NONE)
        sheet_print(sheet, STYLE_FAINT, _("Predicts after %d runs."), MODEL_USUAL_RUNS);
    if (portrait->predicted)
        prediction_add_brief(sheet, portrait->predicted->prediction, roomy);
}

static void draw_figures(const BenchmarkPanel *portrait, const char *forecast_error, Surface *surface,
                         DetailLayout layout)
{
    enum { ROOMY_ROWS = 20, PREDICTION_ROWS = 5 };
    const bool roomy = layout.figures.height >= ROOMY_ROWS;
    g_autoptr(Sheet) figures = sheet_new();
    g_autoptr(Sheet) last_line = sheet_new();
    benchmark_panel_add_figures(portrait, figures, layout.figures.height - (roomy ? PREDICTION_ROWS : 1));
    /* In a short column the prediction's error keeps the last line, so that it is never what gets cut. */
    add_prediction(portrait, forecast_error, roomy ? figures : last_line, roomy);
    sheet_draw(last_line, surface,
               rect_cut_bottom(&layout.figures, sheet_height(last_line, layout.figures.width)));
    benchmark_panel_draw_figures(figures, surface, layout);
}

static void draw_plots(const BenchmarkPanel *portrait, Surface *surface, Rect *legend, Rect area)
{
    static const Panel order = {.title = N_("Run order"), .draw = benchmark_panel_plot_order};
    static const Panel trail = {.title = N_("Variability against runs"), .draw = benchmark_panel_plot_trail};
    Rect more = {0};
    if (area.height >= 28) {
        more = rect_cut_bottom(&area, area.height * 2 / 5);
        rect_cut_bottom(&area, 1);
    }
    benchmark_panel_plot_density(portrait, surface, legend, area);
    if (!rect_empty(more)) {
        panel_draw(&order, portrait, surface, layout_grid_cell(more, 2, 0));
        panel_draw(&trail, portrait, surface, layout_grid_cell(more, 2, 1));
    }
}

static void draw_selected(App *app, Abbreviator *names, Surface *surface, Rect area)
{
    BenchmarkPanel portrait = benchmark_panel_ask(app, NULL);
    Answer forecast = {0};
    bool training;
    if (portrait.benchmark->good_runs >= MODEL_USUAL_RUNS)
        forecast = prediction_ask(app->queries, app->snapshot, portrait.benchmark,
                                  (PredictionChoice){.runs = MODEL_USUAL_RUNS}, &training);
    portrait.predicted = forecast.value;

    const int title_width = MAX(16, area.width - 66);
    g_autofree char *title = abbreviator_fit(names, portrait.benchmark->name, (size_t)title_width);
    Rect legend = panel_rule(surface, &area, title);
    if (benchmark_panel_draw_obstacle(&portrait, surface, area))
        return;
    benchmark_panel_draw_outlook(&portrait, surface, &area);
    benchmark_panel_draw_verdict(&portrait, surface,
                                 rect_cut_bottom(&area, area.height >= 16 && area.width < 160 ? 3 : 2));
    rect_cut_bottom(&area, area.height >= 16);
    const DetailLayout layout = layout_detail(area);
    draw_plots(&portrait, surface, &legend, layout.plots);
    draw_figures(&portrait, forecast.error, surface, layout);
}

static void draw(App *app, Surface *surface, Rect body)
{
    if (benchmark_panel_draw_absence(app, surface, body))
        return;
    const ListLayout layout = layout_list(body, (int)app->rows->len);
    g_autoptr(Abbreviator) names = abbreviator_new();
    for (guint i = 0; i < app->rows->len; i++)
        abbreviator_add(names, ((const Series *)app->rows->pdata[i])->name);
    draw_selected(app, names, surface, layout.detail);
    draw_table(app, names, surface, layout.table);
}

static void open_benchmark(App *app, G_GNUC_UNUSED Input input)
{
    app->screen = &screen_benchmark;
}

static bool store_is_empty(const App *app)
{
    return app->snapshot && !app_campaign(app);
}

static const Action actions[] = {
    {{INPUT_ENTER}, N_("open"), N_("Open the benchmark"), open_benchmark, action_has_benchmark, NULL},
    {{INPUT_ENTER}, NULL, NULL, launcher_open, store_is_empty, NULL},
    ACTION_LOG(NULL),
    {.run = NULL},
};

const Screen screen_campaign = {1, N_("Campaign"), draw, .actions = actions};
