#include "ui/screens/benchmark_panel.h"

#include "base/error.h"
#include "ui/screens/source_query.h"
#include "view/machine_speed.h"
#include "view/result_facts.h"
#include "view/result_words.h"

enum { WIDE_COLUMNS = 140, ROWS_FOR_SPEED = 12, SPEED_ROWS = 6 };

BenchmarkPanel benchmark_panel_ask(App *app, const char *metric)
{
    const Series *benchmark = app_benchmark(app);
    const Answer answer = benchmark_ask_result(app, benchmark, metric);
    const PlottedResult *plotted = answer.value;
    return (BenchmarkPanel){app, benchmark, plotted, plotted ? plotted->result : NULL, .error = answer.error};
}

bool benchmark_panel_draw_absence(const App *app, Surface *surface, Rect area)
{
    if (app_benchmark(app))
        return false;
    Hint offer = {'n', N_("start a campaign"), NULL};
    Rect line;
    if (!app_campaign(app)) {
        line = panel_message(surface, area, _("Nothing has been measured yet"),
                             _("varscope shows the whole distribution of a command's run time, and says "
                               "whether it can be trusted. Type a command of your own, or try an example."));
    } else if (app->snapshot->benchmarks->len == 0) {
        line = panel_message(surface, area, _("This campaign has no benchmarks"), NULL);
    } else {
        line = panel_message(surface, area, _("No benchmark matches the filter"), NULL);
        offer = (Hint){
            INPUT_ESCAPE,
            app->filtering || app->screen == &screen_campaign ? N_("clear the filter") : N_("go back"), NULL};
    }
    line = rect_centre(line, hint_width(&offer), 1);
    if (!rect_empty(line))
        hint_draw(&offer, surface, &line);
    return true;
}

static void add_output(const Result *result, Document *document)
{
    const guint before = document->blocks->len;
    result_write_output(result, G_MAXSIZE, document);
    if (document->blocks->len == before)
        document_paragraph(document, STYLE_FAINT, _("It printed nothing on standard error."));
}

/* The end of the output is what names the cause, so that is what stays in sight. */
static void draw_failure(const BenchmarkPanel *panel, Surface *surface, Rect area)
{
    g_autoptr(Document) cause = document_new();
    g_autoptr(Document) output = document_new();
    g_autofree char *reason = result_reason(panel->result);
    document_print(cause, STYLE_BAD, "%s %s", verdict_symbol(panel->result->verdict), reason);
    if (panel->benchmark->command)
        document_fact(cause, _("command"), STYLE_PLAIN, "%s", panel->benchmark->command);
    if (panel->result->runs->last_failure) {
        document_heading(cause, _("Output of the last failed run"));
        add_output(panel->result, output);
    }
    const int rows = MIN(document_height(cause, area.width), area.height / 2 + 1);
    document_draw(cause, surface, rect_cut_top(&area, rows));
    document_draw_scrolled(output, surface, area, &(Cursor){.selected = G_MAXSIZE});
}

bool benchmark_panel_draw_obstacle(const BenchmarkPanel *panel, Surface *surface, Rect area)
{
    const Result *result = panel->result;
    if (panel->error)
        panel_message(surface, area, _("The runs cannot be read"), panel->error);
    else if (!result)
        panel_message(surface, area, _("Analysing…"), NULL);
    else if (result->summary->n > 0)
        return false;
    else if (result->verdict == VERDICT_FAILED || result->runs->last_failure)
        draw_failure(panel, surface, rect_inset(area, 1, 0));
    else if (result->runs->count > 0)
        panel_message(surface, area, _("These runs have counters, but no times"),
                      _("To see a counter, open the benchmark and press m."));
    else if (app_campaign(panel->app)->state == CAMPAIGN_RUNNING)
        panel_message(surface, area, _("Waiting for the first run…"), panel->benchmark->command);
    else
        panel_message(surface, area, _("No runs yet"), panel->benchmark->command);
    return true;
}

void benchmark_panel_draw_title(const BenchmarkPanel *panel, Surface *surface, Rect line)
{
    const App *app = panel->app;
    const Series *benchmark = panel->benchmark;
    line = rect_inset(line, 1, 0);
    if (app->rows->len > 1) {
        g_autofree char *place =
            g_strdup_printf(_("  ↑↓ %zu of %u"), app->cursor.selected + 1, app->rows->len);
        surface_write_right(surface, &line, STYLE_FAINT, place);
    }
    surface_write_name(surface, &line, STYLE_STRONG, benchmark->name);
    rect_cut_left(&line, 2);
    if (app->snapshot->several_systems) {
        surface_print(surface, &line, STYLE_PLAIN, _("on %s"), benchmark->system);
        rect_cut_left(&line, 2);
    }
    if (benchmark->command && !g_str_equal(benchmark->command, benchmark->name))
        surface_write(surface, &line, STYLE_FAINT, benchmark->command);
}

void benchmark_panel_draw_verdict(const BenchmarkPanel *panel, Surface *surface, Rect *body, int usual_rows,
                                  bool at_bottom)
{
    const Verdict verdict = panel->result->verdict;
    g_autofree char *label = g_strdup_printf("%s %s  ", verdict_symbol(verdict), verdict_label(verdict));
    g_autofree char *reason_text = result_reason(panel->result), *advice_text = result_advice(panel->result);
    g_autoptr(Document) reason = document_new(), advice = document_new();
    document_paragraph(reason, STYLE_PLAIN, reason_text);
    document_paragraph(advice, STYLE_FAINT, advice_text);

    const int width = body->width - 2 - surface_measure(label), advice_rows = document_height(advice, width);
    const int whole = document_height(reason, width) + advice_rows;
    const int rows = MAX(usual_rows, MIN(whole, MAX(advice_rows + 1, body->height / 4)));
    Rect area = rect_inset(at_bottom ? rect_cut_bottom(body, rows) : rect_cut_top(body, rows), 1, 0);
    surface_write(surface, &area, verdict_style(verdict), label);
    document_draw(reason, surface, rect_cut_top(&area, MIN(whole, area.height) - advice_rows));
    document_draw(advice, surface, area);
}

static const Outlook *ask_outlook(const BenchmarkPanel *panel)
{
    return risks_ask_outlook(panel->app->queries, panel->app->snapshot, panel->benchmark);
}

void benchmark_panel_draw_outlook(const BenchmarkPanel *panel, Surface *surface, Rect *area)
{
    const Outlook *outlook = ask_outlook(panel);
    if (!outlook)
        return;
    g_autoptr(Document) document = document_new();
    prediction_add_outlook(document, &outlook->prediction, outlook->iterations, area->width >= WIDE_COLUMNS);
    document_draw(document, surface, rect_inset(rect_cut_bottom(area, 1), 1, 0));
}

void benchmark_panel_draw_figures(const Document *document, Surface *surface, DetailLayout layout)
{
    surface_fill(surface, layout.divider, U'│', STYLE_RULE);
    document_draw(document, surface, layout.figures);
}

void benchmark_panel_add_notices(const BenchmarkPanel *panel, bool with_campaign, Document *document)
{
    const GPtrArray *notices = panel->app->snapshot->notices;
    for (guint i = 0; i < notices->len; i++) {
        const Notice *notice = notices->pdata[i];
        if (notice->benchmark == panel->benchmark->id || (with_campaign && notice->benchmark == 0)) {
            document_gap(document);
            document_paragraph(document, STYLE_WARNING, notice->text);
        }
    }
}

void benchmark_panel_explain(const BenchmarkPanel *panel)
{
    const Result *result = panel->result;
    const Series *benchmark = panel->benchmark;
    Document *document = document_new();
    result_write_findings(result, true, document);
    const Outlook *outlook = ask_outlook(panel);
    if (outlook)
        prediction_add_outlook(document, &outlook->prediction, outlook->iterations, true);
    document_gap(document);
    if (benchmark->command)
        document_fact(document, _("command"), STYLE_PLAIN, "%s", benchmark->command);
    document_fact(document, _("system"), STYLE_PLAIN, "%s", benchmark->system);
    if (benchmark->stop != STOP_NONE)
        document_fact(document, _("ended"), STYLE_PLAIN, "%s", stop_reason_label(benchmark->stop));
    document_fact(document, _("metric"), STYLE_PLAIN, "%s", result->metric->name);
    document_fact(document, _("runs"), STYLE_PLAIN, "%zu", benchmark_panel_runs(panel));
    document_facts(document, facts_copy(panel->plotted->facts));
    benchmark_panel_add_notices(panel, true, document);
    app_open_dialog(panel->app, dialog_pager(benchmark->name, document));
}

void benchmark_panel_show_output(const BenchmarkPanel *panel)
{
    const Failure *failure = panel->plotted->runs->last_failure;
    if (!failure)
        return;
    Document *document = document_new();
    g_autofree char *cause = failure_describe(failure);
    document_print(document, STYLE_BAD, "%s %s", verdict_symbol(VERDICT_FAILED), cause);
    document_gap(document);
    add_output(panel->result, document);
    app_open_dialog(panel->app, dialog_pager(_("Output of the last failed run"), document));
}

size_t benchmark_panel_runs(const BenchmarkPanel *panel)
{
    return panel->result->runs->thinned ? panel->benchmark->good_runs : panel->result->summary->runs;
}

DistributionPlot benchmark_panel_distribution(const BenchmarkPanel *panel)
{
    DistributionPlot plot = result_distribution(panel->plotted->plots, NULL);
    plot.log = panel->app->log_axis;
    plot.steady_x = app_steady_axis(panel->app, "value");
    plot.steady_y = app_steady_axis(panel->app, "density");
    return plot;
}

static void draw_distribution(const BenchmarkPanel *panel, bool cumulative, Surface *surface, Rect *legend,
                              Rect area)
{
    const size_t runs = benchmark_panel_runs(panel);
    g_autofree char *measured =
        g_strdup_printf(ngettext("measured (%zu run)", "measured (%zu runs)", runs), runs);
    DistributionPlot plot = benchmark_panel_distribution(panel);
    plot.peers = panel->twin_count > 0;
    plot.curves[0].label = plot.peers ? panel->benchmark->system : measured;
    for (size_t i = 0; i < panel->twin_count; i++)
        plot.curves[plot.count++] = panel->twins[i];
    const bool predicted = panel->predicted && g_str_equal(panel->result->metric->name, METRIC_TIME);
    g_autoptr(Figure) figure = predicted    ? figure_prediction(panel->predicted, plot, cumulative, false)
                               : cumulative ? figure_cumulatives(&plot)
                                            : figure_densities(&plot);
    figure_draw(figure, surface, legend, area);
}

void benchmark_panel_plot_density(const void *data, Surface *surface, Rect *legend, Rect area)
{
    draw_distribution(data, false, surface, legend, area);
}

void benchmark_panel_plot_ecdf(const void *data, Surface *surface, Rect *legend, Rect area)
{
    draw_distribution(data, true, surface, legend, area);
}

void benchmark_panel_plot_order(const void *data, Surface *surface, Rect *legend, Rect area)
{
    const BenchmarkPanel *panel = data;
    g_autoptr(Figure) figure =
        figure_run_order(panel->plotted->plots, panel->app->log_axis, app_steady_axis(panel->app, "order"));
    g_autoptr(Figure) speed = area.height >= ROWS_FOR_SPEED
                                  ? figure_machine_speed(panel->plotted->plots->speed, figure->x.scale)
                                  : NULL;
    if (speed) {
        Rect below = rect_cut_bottom(&area, MAX(SPEED_ROWS, area.height * 2 / 5));
        Rect rule = panel_rule(surface, &below, speed->title);
        figure_draw(speed, surface, &rule, below);
    }
    figure_draw(figure, surface, legend, area);
}

void benchmark_panel_plot_trail(const void *data, Surface *surface, Rect *legend, Rect area)
{
    const BenchmarkPanel *panel = data;
    g_autoptr(Figure) figure = figure_variability(panel->plotted->plots);
    if (figure)
        figure_draw(figure, surface, legend, area);
    else
        panel_message(surface, area,
                      panel->result->runs->thinned ? _("Analysing…") : _("Too few runs so far"), NULL);
}
