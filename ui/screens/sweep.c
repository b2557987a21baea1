/* A part of screen 1: which setting of the parameters is best? */
#include "base/error.h"
#include "ui/core/actions.h"
#include "ui/dialogs/arrange.h"
#include "view/sweeps.h"

enum { MOST_ANSWER_ROWS = 5 };

static void *answer_sweeps(const Inquiry *inquiry, GError **error)
{
    const Question *question = &inquiry->question;
    const Arrangement arrangement = {question->names[0], question->names[1], question->names[2],
                                     .pareto = question->names[3]};
    const GPtrArray *all = inquiry->snapshot->benchmarks;
    g_autoptr(GPtrArray) series = g_ptr_array_new();
    for (guint i = 0; i < all->len; i++)
        if (series_matches(all->pdata[i], arrangement.filter, inquiry->snapshot->several_systems))
            g_ptr_array_add(series, all->pdata[i]);
    return sweeps_find(inquiry->store, inquiry->campaign, series, &arrangement,
                       &(ResultOptions){.metric = question->metric}, inquiry->progress, error);
}

/* The sweep on show. */
typedef struct {
    App *app;
    Answer answer;
    const Sweeps *sweeps; /* NULL until they are known */
    const Sweep *sweep;   /* that of the selected benchmark, or else the first; NULL if there is none */
    guint index;
} Shown;

static Shown ask(App *app)
{
    static const QueryType query = {answer_sweeps,    (GDestroyNotify)sweeps_free,  JOB_URGENT,
                                    .kept_frames = 8, .points_into_snapshot = true, .follows_campaign = true};
    const Arrangement *chosen = &app->arrangement;
    const Question question = {
        .metric = app->sweep_metric,
        .option = app_campaign(app)->id,
        .names = {g_intern_string(app->filter.text->str), chosen->sort, chosen->group, chosen->pareto}};
    Shown shown = {app, .answer = app_ask(app, &query, question)};
    shown.sweeps = shown.answer.value;
    for (guint i = 0; shown.sweeps && app_benchmark(app) && i < shown.sweeps->all->len; i++) {
        const GPtrArray *settings = ((const Sweep *)shown.sweeps->all->pdata[i])->settings;
        for (guint j = 0; j < settings->len; j++)
            if (sweep_setting(settings, j)->series->id == app_benchmark(app)->id)
                shown.index = i;
    }
    if (shown.sweeps && shown.sweeps->all->len > 0)
        shown.sweep = shown.sweeps->all->pdata[shown.index];
    return shown;
}

/* The panels' data. */
typedef struct {
    Shown shown;
    Figure *figures[SWEEP_PLOT_COUNT];
} Plots;

static void draw_front(const void *plots, Surface *surface, Rect *legend, Rect area)
{
    figure_draw(((const Plots *)plots)->figures[SWEEP_FRONT], surface, legend, area);
}

static void draw_curve(const void *plots, Surface *surface, Rect *legend, Rect area)
{
    figure_draw(((const Plots *)plots)->figures[SWEEP_CURVE], surface, legend, area);
}

static void draw_speedup(const void *plots, Surface *surface, Rect *legend, Rect area)
{
    figure_draw(((const Plots *)plots)->figures[SWEEP_SPEEDUP], surface, legend, area);
}

static void draw_grid(const void *plots, Surface *surface, Rect *legend, Rect area)
{
    figure_draw(((const Plots *)plots)->figures[SWEEP_GRID], surface, legend, area);
}

static void draw_ranking(const void *data, Surface *surface, G_GNUC_UNUSED Rect *legend, Rect area)
{
    const Shown *shown = &((const Plots *)data)->shown;
    g_autoptr(Table) table = sweep_table(shown->sweeps, shown->sweep);
    table_draw(table, surface, area, &app_memory(shown->app)->cursor);
}

static void draw_panels(const Shown *shown, Surface *surface, Rect area)
{
    static const Panel of_plot[] = {
        [SWEEP_FRONT] = {N_("Front"), N_("Pareto front"), draw_front},
        [SWEEP_CURVE] = {N_("Plot"), N_("Medians and their intervals"), draw_curve},
        [SWEEP_SPEEDUP] = {N_("Speed-up"), N_("Speed-up"), draw_speedup},
        [SWEEP_GRID] = {N_("Grid"), N_("Medians"), draw_grid}};
    Plots plots = {.shown = *shown};
    Panel panels[SWEEP_PLOT_COUNT + 1];
    size_t count = 0;
    for (SweepPlot plot = 0; plot < SWEEP_PLOT_COUNT; plot++) {
        plots.figures[plot] = sweep_figure(shown->sweeps, shown->sweep, plot);
        if (plots.figures[plot])
            panels[count++] = of_plot[plot];
    }
    panels[count++] = (Panel){N_("Ranking"), N_("Ranking"), draw_ranking};
    panels_draw(panels, count, &app_memory(shown->app)->views, &plots, surface, area);
    for (SweepPlot plot = 0; plot < SWEEP_PLOT_COUNT; plot++)
        g_clear_pointer(&plots.figures[plot], figure_free);
}

static void draw(App *app, Surface *surface, Rect body)
{
    const Shown shown = app_campaign(app) ? ask(app) : (Shown){0};
    if (app_campaign(app) && !shown.sweeps && !shown.answer.error) {
        app_draw_wait(app, surface, body, _("Ranking the settings…"), NULL, shown.answer);
        return;
    }
    if (!shown.sweeps || !shown.sweep) {
        panel_message(surface, body, _("No sweep here"),
                      shown.answer.error
                          ? shown.answer.error
                          : _("A sweep is a benchmark at three or more values of its parameters. "
                              "f weighs any benchmarks by two metrics."));
        return;
    }
    Rect line = rect_inset(rect_cut_top(&body, 1), 1, 0);
    g_autofree char *title = sweep_title(shown.sweeps, shown.sweep);
    g_autofree char *place = g_strdup_printf(_("sweep %u of %u"), shown.index + 1, shown.sweeps->all->len);
    surface_write_right(surface, &line, STYLE_FAINT, shown.sweeps->all->len > 1 ? place : "");
    surface_write_name(surface, &line, STYLE_ACCENT, *title ? title : app_campaign(app)->name);

    g_autoptr(Document) answer = document_new();
    sweep_write_answer(shown.sweeps, shown.sweep, answer);
    const int rows = MIN(document_height(answer, body.width - 2), MOST_ANSWER_ROWS);
    document_draw(answer, surface, rect_inset(rect_cut_top(&body, MAX(rows, 2)), 1, 0));
    if (shown.sweep->ranking->len > 0)
        draw_panels(&shown, surface, body);
}

static void open_setting(App *app, G_GNUC_UNUSED Input input)
{
    const Sweep *sweep = ask(app).sweep;
    const size_t row = app_memory(app)->cursor.selected;
    if (!sweep || row >= sweep->ranking->len)
        return;
    app_select_series(app, sweep_setting(sweep->ranking, row)->series->id);
    app->screen = &screen_benchmark;
}

static void go_round(App *app, Input input)
{
    const Shown shown = ask(app);
    if (!shown.sweep)
        return;
    const GPtrArray *all = shown.sweeps->all;
    const Sweep *next = all->pdata[(shown.index + (input.key == ']' ? 1 : all->len - 1)) % all->len];
    app_select_series(app, sweep_setting(next->settings, 0)->series->id);
}

static const Action actions[] = {
    ACTION_VIEWS,
    {{'m'},
     N_("metric"),
     N_("Rank the settings by another metric"),
     arrange_open,
     action_has_benchmark,
     NULL},
    {{'f'},
     N_("front"),
     N_("Weigh it against a second metric, on a Pareto front"),
     arrange_open,
     action_has_benchmark,
     NULL},
    {{'b'},
     N_("group"),
     N_("Make a sweep for each value of a parameter"),
     arrange_open,
     arrange_has_parameters,
     NULL},
    {{'o'}, NULL, N_("Plot against another parameter"), arrange_open, arrange_has_parameters, NULL},
    {{']', '['}, N_("next"), N_("Show the next or the previous sweep"), go_round, action_has_benchmark, NULL},
    {{INPUT_ENTER},
     NULL,
     N_("Open the setting that is selected in the ranking"),
     open_setting,
     action_has_benchmark,
     NULL},
    {{INPUT_ESCAPE, 'w'}, N_("back"), N_("Go back to the table"), action_show_table, NULL, NULL},
    {.run = NULL},
};

const Screen screen_sweep = {1, N_("Campaign"), draw, actions, .own_cursor = true};
