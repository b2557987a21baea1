#include "ui/screens/benchmark_panel.h"

#include "base/error.h"
#include "ui/screens/source_query.h"

enum { MANY_ROWS = 18, WIDE_COLUMNS = 140 };

BenchmarkPanel benchmark_panel_ask(App *app, const char *metric)
{
    const Series *benchmark = app_benchmark(app);
    const Answer answer = app_ask(app, &detail_query, (Question){benchmark, .metric = metric});
    return (BenchmarkPanel){app, benchmark, answer.value, .error = answer.error};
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

static void add_output(Sheet *sheet, const Failure *failure)
{
    g_autofree char *output = g_strchomp(g_strdup(failure->output));
    sheet_paragraph(sheet, *output ? STYLE_PLAIN : STYLE_FAINT, *output ? output : _("It printed nothing."));
}

/* The end of the output is what names the cause, so that is what stays in sight. */
static void draw_failure(const BenchmarkPanel *portrait, Surface *surface, Rect area)
{
    const Failure *failure = portrait->detail->runs->last_failure;
    g_autoptr(Sheet) cause = sheet_new();
    g_autoptr(Sheet) output = sheet_new();
    sheet_print(cause, STYLE_BAD, "%s %s", verdict_symbol(portrait->detail->verdict),
                portrait->detail->reason);
    if (portrait->benchmark->command)
        sheet_fact(cause, _("command"), STYLE_PLAIN, "%s", portrait->benchmark->command);
    if (failure) {
        sheet_heading(cause, _("Output of the last failed run"));
        add_output(output, failure);
    }
    sheet_draw(cause, surface,
               rect_cut_top(&area, MIN(sheet_height(cause, area.width), area.height / 2 + 1)));
    sheet_draw_scrolled(output, surface, area, &(Cursor){.selected = G_MAXSIZE});
}

bool benchmark_panel_draw_obstacle(const BenchmarkPanel *portrait, Surface *surface, Rect area)
{
    const Detail *detail = portrait->detail;
    if (portrait->error)
        panel_message(surface, area, _("The runs cannot be read"), portrait->error);
    else if (!detail)
        panel_message(surface, area, _("Analysing…"), NULL);
    else if (detail->shape)
        return false;
    else if (detail->verdict == VERDICT_FAILED || detail->runs->last_failure)
        draw_failure(portrait, surface, rect_inset(area, 1, 0));
    else if (detail->runs->count > 0)
        panel_message(surface, area, _("These runs have counters, but no times"),
                      _("To see a counter, open the benchmark and press m."));
    else if (app_campaign(portrait->app)->state == CAMPAIGN_RUNNING)
        panel_message(surface, area, _("Waiting for the first run…"), portrait->benchmark->command);
    else
        panel_message(surface, area, _("No runs yet"), portrait->benchmark->command);
    return true;
}

void benchmark_panel_draw_title(const BenchmarkPanel *portrait, Surface *surface, Rect line)
{
    const App *app = portrait->app;
    const Series *benchmark = portrait->benchmark;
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

void benchmark_panel_draw_verdict(const BenchmarkPanel *portrait, Surface *surface, Rect area)
{
    const Detail *detail = portrait->detail;
    area = rect_inset(area, 1, 0);
    surface_print(surface, &area, verdict_style(detail->verdict), "%s %s  ", verdict_symbol(detail->verdict),
                  verdict_label(detail->verdict));
    g_autoptr(Sheet) sheet = sheet_new();
    sheet_paragraph(sheet, STYLE_PLAIN, detail->reason);
    if (detail->advice)
        sheet_paragraph(sheet, STYLE_FAINT, detail->advice);
    else if (portrait->benchmark->stop != STOP_NONE && detail->verdict != VERDICT_FAILED &&
             portrait->benchmark->stop != STOP_IMPORTED)
        sheet_print(sheet, STYLE_FAINT, _("Measuring ended because %s."),
                    stop_reason_label(portrait->benchmark->stop));
    sheet_draw(sheet, surface, area);
}

static const Outlook *ask_outlook(const BenchmarkPanel *portrait)
{
    return risks_ask_outlook(portrait->app->queries, portrait->app->snapshot, portrait->benchmark);
}

static void add_outlook(const Outlook *outlook, Sheet *sheet, bool with_basis)
{
    g_autofree char *basis = stability_chance_basis(&outlook->prediction);
    const UnitText chance = units_format_percent(100 * outlook->prediction.chance);
    if (with_basis)
        sheet_print(sheet, STYLE_PREDICTED, _("%s chance of being unstable after %zu runs. %s"), chance.text,
                    outlook->iterations, basis);
    else
        sheet_print(sheet, STYLE_PREDICTED,
                    _("Predicted from %d runs: %s chance of being unstable after %zu runs."), EARLY_RUNS,
                    chance.text, outlook->iterations);
}

void benchmark_panel_draw_outlook(const BenchmarkPanel *portrait, Surface *surface, Rect *area)
{
    const Outlook *outlook = ask_outlook(portrait);
    if (!outlook)
        return;
    g_autoptr(Sheet) sheet = sheet_new();
    add_outlook(outlook, sheet, area->width >= WIDE_COLUMNS);
    sheet_draw(sheet, surface, rect_inset(rect_cut_bottom(area, 1), 1, 0));
}

static void add_value(Sheet *sheet, const Detail *detail, const char *label, double value)
{
    sheet_fact(sheet, label, STYLE_PLAIN, "%s", units_format(value, detail->series->unit).text);
}

static void add_measure(Sheet *sheet, const Summary *summary, Measure measure)
{
    const double percent = summary->measures_percent[measure], limit = summary->rule.threshold_percent;
    if (measure != summary->rule.measure)
        sheet_fact(sheet, measure_label(measure), STYLE_PLAIN, "%s", units_format_percent(percent).text);
    else
        sheet_fact(sheet, measure_label(measure), percent >= limit ? STYLE_WARNING : STYLE_PLAIN,
                   _("%s (limit %g%%)"), units_format_percent(percent).text, limit);
}

static void add_drift(Sheet *sheet, const Summary *summary)
{
    const Drift *drift = &summary->drift;
    const char *format = drift->kind == DRIFT_STEP    ? _("step of %s")
                         : drift->kind == DRIFT_TREND ? _("trend of %s")
                                                      : _("spells of %s");
    if (drift->kind == DRIFT_NONE)
        sheet_fact(sheet, _("drift"), STYLE_PLAIN, "%s",
                   summary->n < SUMMARY_MIN_RUNS ? "–" : _("none found"));
    else
        sheet_fact(sheet, _("drift"), drift->found ? STYLE_WARNING : STYLE_PLAIN, format,
                   units_format_percent(drift->size_percent).text);
}

static void add_modes(Sheet *sheet, const Detail *detail)
{
    const Modes *modes = &detail->summary->modes;
    for (size_t i = 0; i < modes->count && modes->count > 1; i++)
        sheet_fact(sheet, i == 0 ? _("modes") : "", STYLE_PLAIN, "%s  %s",
                   units_format(modes->items[i].location, detail->series->unit).text,
                   units_format_percent(100 * modes->items[i].share).text);
}

void benchmark_panel_add_figures(const BenchmarkPanel *portrait, Sheet *sheet, int rows)
{
    const Detail *detail = portrait->detail;
    const Summary *summary = detail->summary;
    const char *unit = detail->series->unit;
    const Interval interval = honest_interval(summary);
    sheet_fact(sheet, _("median"), STYLE_STRONG, "%s", units_format(summary->median, unit).text);
    /* xgettext:no-c-format */
    sheet_fact(sheet, _("99% CI"), STYLE_PLAIN, "%s",
               units_format_range(interval.low, interval.high, unit).text);
    add_value(sheet, detail, _("mean"), summary->mean);
    if (rows >= MANY_ROWS) {
        add_value(sheet, detail, _("std dev"), summary->sd);
        sheet_gap(sheet);
        add_value(sheet, detail, _("min"), summary->min);
    }
    add_value(sheet, detail, _("p95"), summary->p95);
    if (rows >= MANY_ROWS * 2 / 3)
        add_value(sheet, detail, _("p99"), summary->p99);
    if (rows >= MANY_ROWS)
        add_value(sheet, detail, _("max"), summary->max);
    sheet_gap(sheet);
    add_measure(sheet, summary,
                summary->rule.measure == MEASURE_RCIW_BOOT ? MEASURE_RCIW_BOOT : MEASURE_RCIW_MJ);
    add_measure(sheet, summary, MEASURE_RMAD);
    add_modes(sheet, detail);
    add_drift(sheet, summary);
    if (detail->series->coverage < 0.995)
        sheet_fact(sheet, _("counted"), STYLE_WARNING, _("%s of each run"),
                   units_format_percent(100 * detail->series->coverage).text);
    if (detail->runs->failed > 0)
        sheet_fact(sheet, _("failed"), STYLE_BAD, ngettext("%zu run", "%zu runs", detail->runs->failed),
                   detail->runs->failed);
}

void benchmark_panel_draw_figures(const Sheet *sheet, Surface *surface, DetailLayout layout)
{
    surface_fill(surface, layout.divider, U'│', STYLE_RULE);
    sheet_draw(sheet, surface, layout.figures);
}

void benchmark_panel_explain(const BenchmarkPanel *portrait)
{
    const Detail *detail = portrait->detail;
    const Series *benchmark = portrait->benchmark;
    Sheet *sheet = sheet_new();
    sheet_print(sheet, verdict_style(detail->verdict), "%s %s", verdict_symbol(detail->verdict),
                detail->phrase);
    sheet_paragraph(sheet, STYLE_PLAIN, detail->reason);
    sheet_paragraph(sheet, STYLE_PLAIN, detail->advice);
    sheet_paragraph(sheet, STYLE_PLAIN, detail->clues);
    const Outlook *outlook = ask_outlook(portrait);
    if (outlook)
        add_outlook(outlook, sheet, true);
    if (benchmark->stop != STOP_NONE)
        sheet_print(sheet, STYLE_PLAIN, _("Measuring ended because %s."), stop_reason_label(benchmark->stop));
    sheet_gap(sheet);
    if (benchmark->command)
        sheet_fact(sheet, _("command"), STYLE_PLAIN, "%s", benchmark->command);
    sheet_fact(sheet, _("system"), STYLE_PLAIN, "%s", benchmark->system);
    sheet_fact(sheet, _("metric"), STYLE_PLAIN, "%s", detail->series->name);
    sheet_fact(sheet, _("runs"), STYLE_PLAIN, "%zu", detail->summary->n);
    benchmark_panel_add_figures(portrait, sheet, G_MAXINT);
    const GPtrArray *notices = portrait->app->snapshot->notices;
    for (guint i = 0; i < notices->len; i++) {
        const Notice *notice = notices->pdata[i];
        if (notice->benchmark == 0 || notice->benchmark == benchmark->id) {
            sheet_gap(sheet);
            sheet_paragraph(sheet, STYLE_WARNING, notice->text);
        }
    }
    app_open_dialog(portrait->app, dialog_pager(benchmark->name, sheet));
}

void benchmark_panel_show_output(const BenchmarkPanel *portrait)
{
    const Failure *failure = portrait->detail->runs->last_failure;
    if (!failure)
        return;
    Sheet *sheet = sheet_new();
    g_autofree char *cause = failure_describe(failure);
    sheet_print(sheet, STYLE_BAD, "%s %s", verdict_symbol(VERDICT_FAILED), cause);
    sheet_gap(sheet);
    add_output(sheet, failure);
    app_open_dialog(portrait->app, dialog_pager(_("Output of the last failed run"), sheet));
}
