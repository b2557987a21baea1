/* Screen 2: what does one benchmark look like? */
#include "base/error.h"
#include "ui/core/actions.h"
#include "ui/screens/benchmark_panel.h"
#include "ui/widgets/picker.h"

typedef struct {
    const char *metric; /* interned; NULL until one is chosen */
    bool alone;         /* without the other systems */
} State;

static const Panel panels[] = {
    {N_("Histogram"), N_("Histogram and density"), benchmark_panel_plot_density},
    {N_("ECDF"), N_("ECDF"), benchmark_panel_plot_ecdf},
    {N_("Run order"), N_("Run order"), benchmark_panel_plot_order},
    {N_("RCIW"), N_("Variability against runs"), benchmark_panel_plot_trail},
};

static State *state_of(App *app)
{
    return app_state(app);
}

static BenchmarkPanel ask(App *app)
{
    const char *metric = state_of(app)->metric;
    metric = metric ? metric : g_intern_static_string(METRIC_TIME);
    BenchmarkPanel portrait = benchmark_panel_ask(app, metric);
    portrait.twins_metric = app->snapshot->several_systems && !state_of(app)->alone ? metric : NULL;
    return portrait;
}

static void add_notices(const BenchmarkPanel *portrait, Sheet *sheet)
{
    const GPtrArray *notices = portrait->app->snapshot->notices;
    for (guint i = 0; i < notices->len; i++) {
        const Notice *notice = notices->pdata[i];
        if (notice->benchmark == portrait->benchmark->id) {
            sheet_gap(sheet);
            sheet_paragraph(sheet, STYLE_WARNING, notice->text);
        }
    }
}

static void draw_figures(const BenchmarkPanel *portrait, Surface *surface, DetailLayout layout)
{
    const Detail *detail = portrait->detail;
    const char *wanted = state_of(portrait->app)->metric;
    g_autoptr(Sheet) sheet = sheet_new();
    sheet_fact(sheet, _("metric"), STYLE_ACCENT, "%s", detail->series->name);
    if (wanted && !g_str_equal(wanted, detail->series->name))
        sheet_print(sheet, STYLE_WARNING, _("It has no %s."), wanted);
    sheet_fact(sheet, _("runs"), STYLE_PLAIN, "%zu", detail->summary->n);
    sheet_gap(sheet);
    benchmark_panel_add_figures(portrait, sheet, layout.figures.height);
    add_notices(portrait, sheet);
    benchmark_panel_draw_figures(sheet, surface, layout);
    surface_hotspot(surface, rect_cut_top(&layout.figures, 1), (Input){.key = 'm'});
}

static void draw_clues(const Detail *detail, Surface *surface, Rect *body, int most_lines)
{
    if (!detail->clues)
        return;
    g_autoptr(Sheet) sheet = sheet_new();
    sheet_paragraph(sheet, detail->has_clues ? STYLE_ACCENT : STYLE_FAINT, detail->clues);
    const int lines = MIN(sheet_height(sheet, body->width - 2), most_lines);
    sheet_draw(sheet, surface, rect_inset(rect_cut_top(body, lines), 1, 0));
}

static void draw(App *app, Surface *surface, Rect body)
{
    if (benchmark_panel_draw_absence(app, surface, body))
        return;
    const BenchmarkPanel portrait = ask(app);
    const bool roomy = body.height >= 30;
    benchmark_panel_draw_title(&portrait, surface, rect_cut_top(&body, 1));
    if (benchmark_panel_draw_obstacle(&portrait, surface, body))
        return;
    benchmark_panel_draw_outlook(&portrait, surface, &body);
    benchmark_panel_draw_verdict(&portrait, surface, rect_cut_top(&body, roomy && body.width < 160 ? 3 : 2));
    draw_clues(portrait.detail, surface, &body, body.height >= 16 ? 3 : 2);
    rect_cut_top(&body, roomy);
    const DetailLayout layout = layout_detail(body);
    panels_draw(panels, G_N_ELEMENTS(panels), &app_memory(app)->views, &portrait, surface, layout.plots);
    draw_figures(&portrait, surface, layout);
}

typedef struct {
    App *app;
    RunTable *runs;
} MetricMenu;

static void list_metrics(void *data, const char *typed, GPtrArray *choices)
{
    const RunTable *runs = ((const MetricMenu *)data)->runs;
    for (size_t i = 0; i < runs->metric_count; i++) {
        const MetricColumn *series = &runs->metrics[i];
        size_t last = runs->count;
        while (last > 0 && isnan(series->values[last - 1]))
            last--;
        g_autofree char *note = g_strdup_printf(
            _("last run: %s"), units_format(last ? series->values[last - 1] : NAN, series->unit).text);
        if (typed_matches(typed, series->name))
            choices_add(choices, series->name, note, series->name, 0);
    }
}

static PickerNext choose_metric(void *data, const Choice *choice)
{
    state_of(((MetricMenu *)data)->app)->metric = g_intern_string(choice->value);
    return PICKER_CLOSE;
}

static void free_menu(void *data)
{
    run_table_unref(((MetricMenu *)data)->runs);
    g_free(data);
}

static void open_metrics(App *app, G_GNUC_UNUSED Input input)
{
    static const PickerType type = {
        N_("Metric on the axis"), N_("type to narrow the list"), N_("show"),       .width = 56, .rows = 12,
        .list = list_metrics,     .choose = choose_metric,       .free = free_menu};
    const Detail *detail = ask(app).detail;
    if (!detail)
        return;
    const MetricMenu menu = {app, run_table_ref(detail->runs)};
    app_open_dialog(app, dialog_picker(&type, g_memdup2(&menu, sizeof menu)));
}

static void open_text(App *app, Input input)
{
    const BenchmarkPanel portrait = ask(app);
    if (portrait.detail)
        (input.key == 'o' ? benchmark_panel_show_output : benchmark_panel_explain)(&portrait);
}

static bool has_failed_run(const App *app)
{
    return app_benchmark(app) && app_benchmark(app)->failed_runs > 0;
}

static void toggle_twins(App *app, G_GNUC_UNUSED Input input)
{
    state_of(app)->alone = !state_of(app)->alone;
}

static bool has_several_systems(const App *app)
{
    return app_benchmark(app) && app->snapshot->several_systems;
}

static const Action actions[] = {
    {{'a'},
     N_("systems"),
     N_("Show or hide this benchmark on the other systems"),
     toggle_twins,
     has_several_systems,
     NULL},
    {{'o'}, N_("output"), N_("Show what the last failed run printed"), open_text, has_failed_run, NULL},
    ACTION_VIEWS,
    {{'m'},
     N_("metric"),
     N_("Put another metric on the axis, such as peak memory or a counter"),
     open_metrics,
     action_has_benchmark,
     NULL},
    ACTION_LOG(N_("log axis")),
    {{INPUT_ENTER},
     N_("details"),
     N_("Show the verdict's reasons, every figure and any notices"),
     open_text,
     action_has_benchmark,
     NULL},
    {.run = NULL},
};

const Screen screen_benchmark = {2, N_("Benchmark"), draw, actions, .state_size = sizeof(State)};
