/* Screen 4: what would many runs look like, judging by the first few? */
#include "base/error.h"
#include "ui/actions.h"
#include "ui/screens/portrait.h"

#define PEN_BASELINE ((Pen){STYLE_FAINT, STROKE_DOTTED})

static const size_t run_counts[] = {1, 2, 3, 5, MODEL_USUAL_RUNS, 20, 50, 100, ALL_RUNS};
enum { USUAL_CHOICE = 4, CHOICE_COUNT = G_N_ELEMENTS(run_counts) };

typedef struct {
    int shift; /* from the usual choice */
} State;

static int choice_of(App *app)
{
    return USUAL_CHOICE + ((const State *)app_state(app))->shift;
}

static void plot_gaps(const void *data, Surface *surface, Rect *legend, Rect area)
{
    const Portrait *portrait = data;
    const Forecast *forecast = portrait->forecast;
    const size_t count = forecast->trail->len;
    if (count == 0) {
        panel_message(surface, area, _("Not tested yet"),
                      _("That needs runs which the prediction has not seen."));
        return;
    }
    const Point *own = (const Point *)forecast->trail->data,
                *baseline = (const Point *)forecast->baseline_trail->data;
    const double expected = forecast->prediction->expected_ks_seconds;
    double highest = fmax(0.1, expected * 1.15);
    for (size_t i = 0; i < count; i++)
        highest = fmax(highest, fmax(own[i].y, baseline[i].y));
    const Pen pen = {STYLE_PREDICTED, STROKE_SOLID}, level = {STYLE_WARNING, STROKE_DASHED};
    const Legend keys[] = {{pen, _("prediction")}, {PEN_BASELINE, _("baseline")}, {level, _("expected")}};
    plot_legends(surface, legend, &area, keys, G_N_ELEMENTS(keys));
    const Plot plot = plot_begin(surface, area, runs_axis((size_t)own[count - 1].x),
                                 (Axis){0, fmin(1, axis_round_up(highest)), .unit = ""});
    plot_level(&plot, expected, level.style);
    plot_path(&plot, PEN_BASELINE, baseline, count);
    plot_path(&plot, pen, own, count);
}

static void list_similar(const void *data, Surface *surface, G_GNUC_UNUSED Rect *legend, Rect area)
{
    const Prediction *prediction = ((const Portrait *)data)->forecast->prediction;
    const GridColumn columns[] = {
        {_("BENCHMARK"), 16, .widest = 36},
        {_("SYSTEM"), 8, .widest = 20, .optional = 2},
        {_("DISTANCE"), .right = true},
        {_("MEDIAN"), 7, .right = true},
        {_("SPREAD"), .right = true, .optional = 1},
    };
    Grid grid = grid_begin(surface, rect_cut_top(&area, (int)prediction->similar_count + 2), columns,
                           G_N_ELEMENTS(columns), NULL);
    while (grid_next_row(&grid) && grid.row < prediction->similar_count) {
        const Similar *similar = &prediction->similar[grid.row];
        g_autofree char *distance = g_strdup_printf("%.2f", similar->distance);
        grid_cell(&grid, STYLE_PLAIN, similar->name);
        grid_cell(&grid, STYLE_FAINT, similar->system);
        grid_cell(&grid, STYLE_PLAIN, distance);
        grid_cell(&grid, STYLE_PLAIN, units_format(similar->median_s, UNIT_SECONDS).text);
        grid_cell(&grid, STYLE_PLAIN, units_format_percent(similar->spread_percent).text);
    }
    g_autoptr(Sheet) note = sheet_new();
    sheet_paragraph(note, STYLE_FAINT,
                    _("The model learned from these. Distance is 0 for the same profile and about 1 for two "
                      "picked at random. Spread is p5 to p95, over the median."));
    sheet_draw(note, surface, rect_inset(area, 2, 0));
}

static const Panel panels[] = {
    {N_("Density"), N_("Density"), portrait_plot_density},
    {N_("ECDF"), N_("ECDF"), portrait_plot_ecdf},
    {N_("KS"), N_("KS as runs arrive"), plot_gaps},
    {N_("Similar"), N_("Most similar known benchmarks"), list_similar},
};

static void add_percentiles(const Portrait *portrait, Sheet *sheet, bool roomy)
{
    static const char *const labels[PERCENTILE_COUNT] = {N_("median"), N_("p95"), N_("p99")};
    const Prediction *prediction = portrait->forecast->prediction;
    const Summary *summary = portrait->detail->summary;
    const double measured[PERCENTILE_COUNT] = {summary->median, summary->p95, summary->p99};
    sheet_paragraph(sheet, STYLE_PREDICTED,
                    roomy ? _("Predicted, with 90% ranges") : _("Predicted (90% ranges)"));
    for (size_t i = 0; i < PERCENTILE_COUNT; i++) {
        const Range range = prediction->ranges[i];
        if (roomy)
            sheet_fact(sheet, _(labels[i]), STYLE_STRONG, "%s",
                       units_format(prediction->percentiles_s[i], UNIT_SECONDS).text);
        sheet_fact(sheet, roomy ? "" : _(labels[i]), STYLE_PLAIN, "%s",
                   units_format_range(range.low_s, range.high_s, UNIT_SECONDS).text);
    }
    sheet_gap(sheet);
    sheet_print(sheet, STYLE_MEASURED, ngettext("Measured in %zu run", "Measured in %zu runs", summary->n),
                summary->n);
    for (size_t i = 0; i < PERCENTILE_COUNT; i++)
        sheet_fact(sheet, _(labels[i]), STYLE_PLAIN, "%s", units_format(measured[i], UNIT_SECONDS).text);
}

static void add_figures(const Portrait *portrait, Sheet *sheet, bool roomy)
{
    const Forecast *forecast = portrait->forecast;
    const Prediction *prediction = forecast->prediction;
    add_percentiles(portrait, sheet, roomy);
    sheet_heading(sheet, _("Error (KS)"));
    sheet_fact(sheet, _("expected"), STYLE_PLAIN, "%.2f", prediction->expected_ks_seconds);
    if (forecast->tested) {
        sheet_fact(sheet, _("found"), STYLE_STRONG, "%.2f", forecast->gap.ks);
        sheet_fact(sheet, _("baseline"), STYLE_PLAIN, roomy ? _("%.2f, the first runs alone") : "%.2f",
                   forecast->ks_baseline);
    }
    if (forecast->tested && roomy)
        sheet_fact(sheet, _("shape"), STYLE_PLAIN, _("%.2f, expected %.2f"), forecast->ks_shape,
                   prediction->expected_ks);
    if (!roomy)
        return;
    sheet_heading(sheet, _("Model"));
    sheet_fact(sheet, _("name"), STYLE_PLAIN, "%s", prediction->model->name);
    sheet_fact(sheet, _("method"), STYLE_PLAIN, "%s", prediction->model->method->name);
    const size_t known = prediction->model->benchmark_count;
    sheet_fact(sheet, _("knows"), STYLE_PLAIN, ngettext("%zu benchmark", "%zu benchmarks", known), known);
}

static void add_warnings(const Prediction *prediction, Sheet *sheet)
{
    for (Warning warning = 0; warning < WARNING_COUNT; warning++)
        if (prediction->warnings[warning])
            sheet_print(sheet, STYLE_WARNING, "! %s", warning_text(warning));
}

/* The choices as a row of tabs. */
static void draw_run_counts(App *app, Surface *surface, Rect line)
{
    surface_print(surface, &line, STYLE_PLAIN, " %s ", _("Runs to predict from"));
    for (int i = 0; i < CHOICE_COUNT; i++) {
        g_autofree char *label = run_counts[i] == ALL_RUNS ? g_strdup_printf(" %s ", _("all"))
                                                           : g_strdup_printf(" %zu ", run_counts[i]);
        Rect tab = rect_cut_left(&line, surface_measure(label));
        surface_hotspot(surface, tab, (Input){.key = INPUT_PICK_OPTION, .index = (size_t)i});
        surface_write(surface, &tab, i == choice_of(app) ? STYLE_TAB : STYLE_FAINT, label);
    }
}

static Answer ask_forecast(App *app)
{
    return app_ask(app, &traced_forecast_query,
                   (Question){app_benchmark(app), .option = (gint64)run_counts[choice_of(app)]});
}

static void draw(App *app, Surface *surface, Rect body)
{
    if (portrait_draw_absence(app, surface, body))
        return;
    Portrait portrait = portrait_ask(app, NULL);
    const Answer answer = portrait.benchmark->good_runs > 0 ? ask_forecast(app) : (Answer){0};
    portrait.forecast = answer.value;
    const bool roomy = body.height >= 30;
    portrait_draw_title(&portrait, surface, rect_cut_top(&body, 1));
    if (portrait_draw_obstacle(&portrait, surface, body))
        return;
    draw_run_counts(app, surface, rect_cut_top(&body, 1));
    if (!portrait.forecast) {
        panel_message(surface, body, answer.error ? _("There is no prediction") : _("Predicting…"),
                      answer.error);
        return;
    }

    g_autoptr(Sheet) warnings = sheet_new();
    add_warnings(portrait.forecast->prediction, warnings);
    const int warning_rows = MIN(sheet_height(warnings, body.width - 2), roomy ? 4 : 2);
    sheet_draw(warnings, surface, rect_inset(rect_cut_bottom(&body, warning_rows), 1, 0));
    rect_cut_top(&body, body.height > 15);
    const DetailLayout layout = layout_detail(body);
    panels_draw(panels, G_N_ELEMENTS(panels), &app_memory(app)->views, &portrait, surface, layout.plots);
    g_autoptr(Sheet) figures = sheet_new();
    add_figures(&portrait, figures, roomy);
    portrait_draw_figures(figures, surface, layout);
}

static void choose_runs(App *app, Input input)
{
    const int step = input.key == '[' || input.key == '<' ? -1 : 1;
    const int choice = input.key == INPUT_PICK_OPTION ? (int)input.index : choice_of(app) + step;
    ((State *)app_state(app))->shift = CLAMP(choice, 0, CHOICE_COUNT - 1) - USUAL_CHOICE;
}

static void explain(App *app, G_GNUC_UNUSED Input input)
{
    Portrait portrait = portrait_ask(app, NULL);
    portrait.forecast = ask_forecast(app).value;
    if (!portrait.detail || !portrait.forecast)
        return;
    Sheet *sheet = sheet_new();
    add_warnings(portrait.forecast->prediction, sheet);
    sheet_gap(sheet);
    add_figures(&portrait, sheet, true);
    sheet_gap(sheet);
    sheet_paragraph(sheet, STYLE_FAINT,
                    _("The expected error comes from benchmarks that were held out of training. The error of "
                      "the shape leaves out the level, by dividing each distribution by its mean."));
    app_open_dialog(app, dialog_pager(portrait.benchmark->name, sheet));
}

static const Action actions[] = {
    ACTION_VIEWS,
    {{']', '[', '>', '<', INPUT_PICK_OPTION},
     N_("runs used"),
     N_("Predict from fewer or more runs"),
     choose_runs,
     action_has_benchmark,
     "[ ]"},
    ACTION_LOG(N_("log axis")),
    {{INPUT_ENTER},
     N_("details"),
     N_("Show every figure and warning, and the model"),
     explain,
     action_has_benchmark,
     NULL},
    {.run = NULL},
};

const Screen screen_predict = {4, N_("Predict"), draw, actions, .state_size = sizeof(State)};
