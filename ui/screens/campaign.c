/* Screen 1: how far along is the campaign, and what can be trusted already? */
#include "base/error.h"
#include "ui/core/actions.h"
#include "ui/dialogs/arrange.h"
#include "ui/dialogs/new_campaign.h"
#include "ui/screens/benchmark_panel.h"
#include "ui/screens/bisection.h"
#include "ui/screens/predict_query.h"

#include <math.h>

enum { ROOMY_ROWS = 20, SAMPLED_ROWS = 8 };

typedef struct {
    App *app;
    ResultsColumns columns;
} Rows;

static void add_row(Table *table, size_t row, void *data)
{
    const Rows *rows = data;
    const Series *benchmark = rows->app->rows->pdata[row];
    results_table_add(table, &rows->columns, benchmark, benchmark_ask_row(rows->app, benchmark).value);
}

static void draw_figures(const BenchmarkPanel *panel, const char *prediction_error, Surface *surface,
                         DetailLayout layout)
{
    const bool roomy = layout.figures.height >= ROOMY_ROWS;
    g_autoptr(Document) figures = document_new();
    g_autoptr(Document) last_line = document_new();
    document_facts(figures, facts_copy(panel->plotted->facts));
    /* In a short column the prediction's error keeps the last line, so that it is never what gets cut. */
    Document *prediction = roomy ? figures : last_line;
    document_gap(prediction);
    if (panel->predicted)
        prediction_add_brief(prediction, panel->predicted->prediction, roomy);
    else if (prediction_error)
        document_paragraph(prediction, STYLE_FAINT, _("No prediction; see 4."));
    else if (panel->benchmark->stop == STOP_NONE && panel->benchmark->good_runs < MODEL_USUAL_RUNS)
        document_print(prediction, STYLE_FAINT, _("Predicts after %d runs."), MODEL_USUAL_RUNS);
    document_draw(last_line, surface,
                  rect_cut_bottom(&layout.figures, document_height(last_line, layout.figures.width)));
    benchmark_panel_draw_figures(figures, surface, layout);
}

static void draw_plots(const BenchmarkPanel *panel, Surface *surface, Rect *legend, Rect area)
{
    static const Panel order = {.title = N_("Run order"), .draw = benchmark_panel_plot_order};
    static const Panel trail = {.title = N_("Variability against runs"), .draw = benchmark_panel_plot_trail};
    Rect more = {0};
    if (area.height >= 28) {
        more = rect_cut_bottom(&area, area.height * 2 / 5);
        rect_cut_bottom(&area, 1);
    }
    benchmark_panel_plot_density(panel, surface, legend, area);
    if (!rect_empty(more)) {
        panel_draw(&order, panel, surface, layout_grid_cell(more, 2, 0));
        panel_draw(&trail, panel, surface, layout_grid_cell(more, 2, 1));
    }
}

static void draw_selected(App *app, Table *table, Surface *surface, Rect area)
{
    BenchmarkPanel panel = benchmark_panel_ask(app, g_intern_string(app_campaign(app)->metric));
    Answer prediction = {0};
    bool training;
    /* A huge series is not read a second time until its own result is in. */
    const bool waits =
        panel.benchmark->good_runs > PREVIEW_RUNS && (!panel.result || panel.result->runs->thinned);
    if (panel.benchmark->good_runs >= MODEL_USUAL_RUNS && !waits)
        prediction = prediction_ask(app->queries, app->snapshot, panel.benchmark,
                                    (PredictionChoice){.runs = MODEL_USUAL_RUNS}, &training);
    panel.predicted = prediction.value;

    const int title_width = MAX(16, area.width - (panel.predicted ? 66 : 36)); /* the legend takes the rest */
    g_autofree char *title = table_fit_name(table, 0, panel.benchmark->name, (size_t)title_width);
    Rect legend = panel_rule(surface, &area, title);
    if (benchmark_panel_draw_obstacle(&panel, surface, area))
        return;
    benchmark_panel_draw_outlook(&panel, surface, &area);
    benchmark_panel_draw_verdict(&panel, surface, &area, area.height >= 16 && area.width < 160 ? 3 : 2, true);
    rect_cut_bottom(&area, area.height >= 16);
    const DetailLayout layout = layout_detail(area);
    draw_plots(&panel, surface, &legend, layout.plots);
    draw_figures(&panel, prediction.error, surface, layout);
}

/* Only the first rows are asked, so that a long list costs no more, and its columns stay as it scrolls. */
static bool blames_machine(App *app)
{
    bool blames = false;
    for (guint i = 0; i < MIN(app->rows->len, SAMPLED_ROWS); i++) {
        const ResultRow *row = benchmark_ask_row(app, app->rows->pdata[i]).value;
        blames |= row && row->blames_machine;
    }
    return blames;
}

static void draw(App *app, Surface *surface, Rect body)
{
    if (benchmark_panel_draw_absence(app, surface, body))
        return;
    if (app_campaign(app)->is_bisection) {
        bisection_draw(app, surface, body);
        return;
    }
    const ListLayout layout = layout_list(body, (int)app->rows->len);
    Rows rows = {app, results_columns(app_campaign(app), app->snapshot->benchmarks, NULL)};
    rows.columns.live = true;
    rows.columns.with_adjusted = blames_machine(app);
    if (rows.columns.with_memory && app_campaign(app)->imported) {
        const ResultRow *first = benchmark_ask_row(app, app->rows->pdata[0]).value;
        rows.columns.with_memory = first && !isnan(first->bytes_per_op);
    }
    rows.columns.arranged = arrange_ask(app);
    g_autoptr(Table) table = results_table_new(&rows.columns);
    table_set_lazy(table, app->rows->len, add_row, &rows);
    for (guint i = 0; i < app->rows->len; i++) {
        const Series *benchmark = app->rows->pdata[i];
        table_expect_name(table, 0, benchmark->name);
        if (rows.columns.with_systems)
            table_expect_name(table, 1, benchmark->system);
    }
    draw_selected(app, table, surface, layout.detail);
    table_draw(table, surface, layout.table, &app->cursor);
}

static void open_benchmark(App *app, G_GNUC_UNUSED Input input)
{
    app->screen = &screen_benchmark;
}

static void open_sweep(App *app, G_GNUC_UNUSED Input input)
{
    app->screen = &screen_sweep;
}

static void open_plan(App *app, G_GNUC_UNUSED Input input)
{
    app->screen = &screen_plan;
}

static bool store_is_empty(const App *app)
{
    return app->snapshot && !app_campaign(app);
}

/* A bisection's commits stand in place of the table. */
static bool shows_bisection(const App *app)
{
    return app_campaign(app) && app_campaign(app)->is_bisection;
}

static bool shows_parameters(const App *app)
{
    return !shows_bisection(app) && arrange_has_parameters(app);
}

static bool shows_table(const App *app)
{
    return !shows_bisection(app) && action_has_benchmark(app);
}

static void open_comparison(App *app, G_GNUC_UNUSED Input input)
{
    app->screen = &screen_compare;
}

static const Action actions[] = {
    {{INPUT_ENTER}, N_("evidence"), NULL, open_comparison, shows_bisection, NULL},
    {{INPUT_ENTER}, N_("open"), N_("Open the benchmark"), open_benchmark, shows_table, NULL},
    {{INPUT_ENTER}, NULL, NULL, launcher_open, store_is_empty, NULL},
    {{'w'},
     N_("sweep"),
     N_("Rank and plot the settings of its parameters"),
     open_sweep,
     shows_parameters,
     NULL},
    {{'w'}, NULL, NULL, open_sweep, shows_table, NULL},
    {{'o'},
     N_("sort"),
     N_("Sort by a parameter, a metric or the name"),
     arrange_open,
     shows_parameters,
     NULL},
    {{'o'}, NULL, NULL, arrange_open, shows_table, NULL},
    {{'b'}, NULL, N_("Group by a parameter"), arrange_open, shows_parameters, NULL},
    {{'m'}, NULL, N_("Show or hide a metric as a column"), arrange_open, shows_table, NULL},
    {{'P'}, NULL, N_("Plan a shorter campaign, and see where the time went"), open_plan, shows_table, NULL},
    ACTION_LOG(NULL),
    {.run = NULL},
};

const Screen screen_campaign = {1, N_("Campaign"), draw, .actions = actions};
