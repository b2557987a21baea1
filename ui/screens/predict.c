/* Screen 4: what would many runs look like, judging by the first few, here or on another system? */
#include "base/error.h"
#include "ui/core/actions.h"
#include "ui/dialogs/calibrate.h"
#include "ui/screens/benchmark_panel.h"
#include "ui/screens/predict_choices.h"

#define PEN_BASELINE ((Pen){STYLE_FAINT, STROKE_DOTTED})

static void plot_gaps(const void *data, Surface *surface, Rect *legend, Rect area)
{
    const BenchmarkPanel *portrait = data;
    const Forecast *forecast = portrait->forecast;
    const size_t count = forecast->trail->len;
    if (count == 0) {
        panel_message(surface, area, _("Not tested yet"),
                      forecast->prediction->model->to
                          ? _("That needs runs of this benchmark on the other system.")
                          : _("That needs runs which the prediction has not seen."));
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
    const Prediction *prediction = ((const BenchmarkPanel *)data)->forecast->prediction;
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
    {N_("Density"), N_("Density"), benchmark_panel_plot_density},
    {N_("ECDF"), N_("ECDF"), benchmark_panel_plot_ecdf},
    {N_("KS"), N_("KS as runs arrive"), plot_gaps},
    {N_("Similar"), N_("Most similar known benchmarks"), list_similar},
};

static void add_percentiles(const BenchmarkPanel *portrait, Sheet *sheet, bool roomy)
{
    static const char *const labels[PERCENTILE_COUNT] = {N_("median"), N_("p95"), N_("p99")};
    const Prediction *prediction = portrait->forecast->prediction;
    const char *target = prediction->model->to;
    const Summary *there = portrait->forecast->there, *summary = there ? there : portrait->detail->summary;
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
    if (target)
        sheet_print(sheet, STYLE_MEASURED, _("Measured on %s"), there ? target : portrait->benchmark->system);
    else
        sheet_print(sheet, STYLE_MEASURED,
                    ngettext("Measured in %zu run", "Measured in %zu runs", summary->n), summary->n);
    for (size_t i = 0; i < PERCENTILE_COUNT; i++)
        sheet_fact(sheet, _(labels[i]), STYLE_PLAIN, "%s", units_format(measured[i], UNIT_SECONDS).text);
}

static void add_figures(const BenchmarkPanel *portrait, Sheet *sheet, bool roomy)
{
    const Forecast *forecast = portrait->forecast;
    const Prediction *prediction = forecast->prediction;
    add_percentiles(portrait, sheet, roomy);
    sheet_heading(sheet, _("Error (KS)"));
    sheet_fact(sheet, _("expected"), STYLE_PLAIN, "%.2f", prediction->expected_ks_seconds);
    if (forecast->tested) {
        sheet_fact(sheet, _("found"), STYLE_STRONG, "%.2f", forecast->gap.ks);
        sheet_fact(sheet, _("baseline"), STYLE_PLAIN, roomy ? _("%.2f, the runs as they are") : "%.2f",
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

static Answer ask_forecast(App *app, bool *training)
{
    return forecast_ask(app->queries, app->snapshot, app_benchmark(app), predict_choice(app), training);
}

static void draw_absence(App *app, Surface *surface, Rect area, Answer answer, bool training)
{
    const ForecastChoice choice = predict_choice(app);
    if (answer.error) {
        const Hint offer = {'C', N_("calibrate this machine"), NULL};
        Rect line = rect_centre(panel_message(surface, area, _("There is no prediction"), answer.error),
                                hint_width(&offer), 1);
        if (training && !rect_empty(line))
            hint_draw(&offer, surface, &line);
    } else if (training && (choice.target || choice.method)) {
        g_autofree char *heading = g_strdup_printf(_("Training %s…"), methods[choice.method]->name);
        app_draw_wait(app, surface, area, heading,
                      choice.target
                          ? _("It learns from the other benchmarks that both systems have.")
                          : _("It learns from this system's calibration, or else from the bundled one."),
                      answer);
    } else {
        panel_message(surface, area, _("Predicting…"), NULL);
    }
}

static void draw(App *app, Surface *surface, Rect body)
{
    if (benchmark_panel_draw_absence(app, surface, body))
        return;
    BenchmarkPanel portrait = benchmark_panel_ask(app, NULL);
    bool training = false;
    const Answer answer = portrait.benchmark->good_runs > 0 ? ask_forecast(app, &training) : (Answer){0};
    portrait.forecast = answer.value;
    const bool roomy = body.height >= 30;
    benchmark_panel_draw_title(&portrait, surface, rect_cut_top(&body, 1));
    if (benchmark_panel_draw_obstacle(&portrait, surface, body))
        return;
    predict_draw_choices(app, surface, rect_cut_top(&body, 1));
    if (!portrait.forecast) {
        draw_absence(app, surface, body, answer, training);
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
    benchmark_panel_draw_figures(figures, surface, layout);
}

static void explain(App *app, G_GNUC_UNUSED Input input)
{
    BenchmarkPanel portrait = benchmark_panel_ask(app, NULL);
    bool training;
    portrait.forecast = ask_forecast(app, &training).value;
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
     N_("runs"),
     N_("Predict from fewer or more runs"),
     predict_choose_runs,
     action_has_benchmark,
     "[ ]"},
    {{'m'}, N_("method"), N_("Predict by another method"), predict_choose_method, action_has_benchmark, NULL},
    {{'t'},
     N_("system"),
     N_("Predict for another system"),
     predict_choose_target,
     action_has_benchmark,
     NULL},
    {{'C'}, N_("calibrate"), NULL, calibrator_open, NULL, NULL},
    {{INPUT_ENTER},
     N_("details"),
     N_("Show every figure and warning, and the model"),
     explain,
     action_has_benchmark,
     NULL},
    ACTION_LOG(N_("log axis")),
    {.run = NULL},
};

const Screen screen_predict = {4, N_("Predict"), draw, actions, .state_size = sizeof(PredictChoices)};
