/* Screen 2: what does one benchmark look like? */
#include "base/error.h"
#include "base/memory.h"
#include "store/samples.h"
#include "ui/core/actions.h"
#include "ui/core/task.h"
#include "ui/screens/benchmark_panel.h"
#include "ui/widgets/picker.h"
#include "view/result_words.h"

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

static const char *chosen_metric(App *app)
{
    return g_intern_string(
        results_metric(app_campaign(app), &(ResultOptions){.metric = state_of(app)->metric}));
}

static BenchmarkPanel ask(App *app)
{
    return benchmark_panel_ask(app, chosen_metric(app));
}

static void add_twins(BenchmarkPanel *panel)
{
    const GPtrArray *benchmarks = panel->app->snapshot->benchmarks;
    for (guint i = 0; i < benchmarks->len && panel->twin_count < G_N_ELEMENTS(panel->twins); i++) {
        const Series *twin = benchmarks->pdata[i];
        if (twin == panel->benchmark || !g_str_equal(twin->name, panel->benchmark->name))
            continue;
        const PlottedResult *other = benchmark_ask_result(panel->app, twin, chosen_metric(panel->app)).value;
        if (!other || !other->plots || !g_str_equal(other->result->metric->name, panel->result->metric->name))
            continue;
        panel->twins[panel->twin_count] =
            (Curve){other->plots->shape, pen_of_series(panel->twin_count + 1), twin->system};
        panel->twin_count++;
    }
}

static void draw_figures(const BenchmarkPanel *panel, Surface *surface, DetailLayout layout)
{
    const char *wanted = chosen_metric(panel->app), *shown = panel->result->metric->name;
    g_autoptr(Document) document = document_new();
    document_fact(document, _("metric"), STYLE_ACCENT, "%s", shown);
    if (!g_str_equal(wanted, shown))
        document_print(document, STYLE_WARNING, _("It has no %s."), wanted);
    document_fact(document, _("runs"), STYLE_PLAIN, "%zu", benchmark_panel_runs(panel));
    document_gap(document);
    document_facts(document, facts_copy(panel->plotted->facts));
    benchmark_panel_add_notices(panel, false, document);
    benchmark_panel_draw_figures(document, surface, layout);
    surface_hotspot(surface, rect_cut_top(&layout.figures, 1), (Input){.key = 'm'});
}

static void draw_clues(const Explanation *explanation, Surface *surface, Rect *body, int most_lines)
{
    g_autofree char *clues = explanation_found(explanation) ? explanation_text(explanation) : NULL;
    g_autoptr(Document) document = document_new();
    document_paragraph(document, STYLE_ACCENT, clues);
    const int lines = MIN(document_height(document, body->width - 2), most_lines);
    document_draw(document, surface, rect_inset(rect_cut_top(body, lines), 1, 0));
}

static void draw(App *app, Surface *surface, Rect body)
{
    if (benchmark_panel_draw_absence(app, surface, body))
        return;
    BenchmarkPanel panel = ask(app);
    const bool roomy = body.height >= 30;
    benchmark_panel_draw_title(&panel, surface, rect_cut_top(&body, 1));
    if (benchmark_panel_draw_obstacle(&panel, surface, body))
        return;
    if (app->snapshot->several_systems && !state_of(app)->alone)
        add_twins(&panel);
    benchmark_panel_draw_outlook(&panel, surface, &body);
    benchmark_panel_draw_verdict(&panel, surface, &body, roomy && body.width < 160 ? 3 : 2, false);
    draw_clues(&panel.result->explanation, surface, &body, body.height >= 16 ? 3 : 2);
    rect_cut_top(&body, roomy);
    const DetailLayout layout = layout_detail(body);
    panels_draw(panels, G_N_ELEMENTS(panels), &app_memory(app)->views, &panel, surface, layout.plots);
    draw_figures(&panel, surface, layout);
}

typedef struct {
    App *app;
    RunTable *runs;
} MetricMenu;

static void list_metrics(void *data, const char *typed, GPtrArray *choices)
{
    const RunTable *runs = ((const MetricMenu *)data)->runs;
    g_autoptr(GPtrArray) columns = run_table_columns(runs);
    for (guint i = 0; i < columns->len; i++) {
        const MetricColumn *series = columns->pdata[i];
        size_t last = run_table_holding(runs, series->name)->count;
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
    const PlottedResult *plotted = ask(app).plotted;
    if (!plotted)
        return;
    const MetricMenu menu = {app, run_table_ref(plotted->runs)};
    app_open_dialog(app, dialog_picker(&type, memory_copy(&menu, sizeof menu)));
}

static void open_text(App *app, Input input)
{
    const BenchmarkPanel panel = ask(app);
    if (panel.result)
        (input.key == 'o' ? benchmark_panel_show_output : benchmark_panel_explain)(&panel);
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

static StoreId leave_warm_up_out(const Order *order, Store *store, GError **error)
{
    store_set_auto_warmup(store, order->campaign, true, error);
    return 0;
}

static StoreId keep_warm_up(const Order *order, Store *store, GError **error)
{
    store_set_auto_warmup(store, order->campaign, false, error);
    return 0;
}

static void toggle_warm_up(App *app, G_GNUC_UNUSED Input input)
{
    const bool on = !app_benchmark(app)->auto_warmup;
    order_give(app, (Order){_("Cannot change the warm-up"), on ? leave_warm_up_out : keep_warm_up,
                            app_campaign(app)->id,
                            .news = g_strdup(on ? _("This campaign's results now leave out warm-up.")
                                                : _("This campaign's results now include warm-up."))});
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
    {{'w'},
     N_("warm-up"),
     N_("Leave out runs or samples until they settle, or bring them back"),
     toggle_warm_up,
     action_has_benchmark,
     NULL},
    {{INPUT_ENTER},
     N_("details"),
     N_("Show the verdict's reasons, every figure and any notices"),
     open_text,
     action_has_benchmark,
     NULL},
    {.run = NULL},
};

const Screen screen_benchmark = {2, N_("Benchmark"), draw, actions, .state_size = sizeof(State)};
