#include "ui/screens/compare_plots.h"

#include "base/error.h"
#include "ui/widgets/distribution_plot.h"
#include "ui/widgets/gauge.h"
#include "view/comparison_words.h"

#include <math.h>

enum { AXIS_ROWS = 2, NAME_COLUMNS = 7, CHANGE_COLUMNS = 8, VALUE_COLUMNS = 10, WIDTH_FOR_VALUES = 60 };

/* Any wider, and panels_draw would squeeze the density and the ECDF side by side. */
enum { WIDEST_DISTRIBUTION = 78 };

/* Medians farther apart than this ratio would be two spikes at the ends of a linear axis. */
#define FARTHEST_ON_LINEAR 3.0

Style outcome_style(Outcome outcome)
{
    static const Style styles[OUTCOME_COUNT] = {[OUTCOME_UNDECIDED] = STYLE_WARNING,
                                                [OUTCOME_EQUIVALENT] = STYLE_STRONG,
                                                [OUTCOME_FASTER] = STYLE_GOOD,
                                                [OUTCOME_SLOWER] = STYLE_BAD};
    return styles[outcome];
}

void pair_draw_ratio(const PairView *view, Surface *surface, Rect area)
{
    const Comparison *comparison = view->row->comparison;
    const Style style = outcome_style(comparison->outcome);
    Rect rule = panel_rule(surface, &area, _("B ÷ A"));
    surface_print(surface, &rule, style, " %s ", ratio_format(comparison->ratio).text);
    surface_print(surface, &rule, STYLE_PLAIN, _(" 99%% interval %s "),
                  ratio_format_interval(comparison->interval).text);
    rect_cut_left(&rule, 1);
    surface_print(surface, &rule, STYLE_FAINT, _(" ░ margin of %g%% "), comparison->options.margin_percent);

    Gauge gauge = gauge_new(comparison->options.margin_percent);
    gauge_include(&gauge, comparison->ratio, comparison->interval);
    Rect line = rect_inset(rect_cut_top(&area, 1), 1, 0);
    const bool lower_is_better = comparison->better == BETTER_LOWER;
    const char *low = outcome_label(lower_is_better ? OUTCOME_FASTER : OUTCOME_SLOWER, view->row->timed);
    g_autofree char *high = g_strdup_printf(
        " %s ▸", outcome_label(lower_is_better ? OUTCOME_SLOWER : OUTCOME_FASTER, view->row->timed));
    surface_print(surface, &line, STYLE_FAINT, "◂ %s ", low);
    surface_write_right(surface, &line, STYLE_FAINT, high);
    gauge_draw_ground(&gauge, surface, line);
    gauge_draw(&gauge, surface, line, comparison->ratio, comparison->interval, style);
    gauge_draw_axis(&gauge, surface, line);
}

static void plot_both(const PairView *view, bool cumulative, Surface *surface, Rect *legend, Rect area)
{
    const Comparison *comparison = view->row->comparison;
    g_autofree char *a =
        g_strdup_printf("A %s", units_format(comparison->medians[SIDE_A], view->row->unit).text);
    g_autofree char *b =
        g_strdup_printf("B %s", units_format(comparison->medians[SIDE_B], view->row->unit).text);
    const bool far_apart = fabs(log(comparison->ratio)) > log(FARTHEST_ON_LINEAR);
    const Overlay overlay = {
        .layers = {{view->shapes[SIDE_A], {PEN_A, a}}, {view->shapes[SIDE_B], {PEN_B, b}}},
        .count = SIDE_COUNT,
        .unit = view->row->unit,
        .log = view->app->log_axis != far_apart && view->shapes[SIDE_B]->log.density,
        .peers = true,
        .steady_x = app_steady_axis(view->app, "compared values"),
        .steady_y = app_steady_axis(view->app, "compared densities"),
    };
    if (cumulative)
        plot_cumulatives(&overlay, surface, legend, area);
    else
        plot_densities(&overlay, surface, legend, area);
}

static void plot_density(const void *view, Surface *surface, Rect *legend, Rect area)
{
    plot_both(view, false, surface, legend, area);
}

static void plot_ecdf(const void *view, Surface *surface, Rect *legend, Rect area)
{
    plot_both(view, true, surface, legend, area);
}

/* The shifts that are known and fit, in order. Where rows are short, the median and the upper tail stay. */
static size_t choose_shifts(const Comparison *comparison, int rows, const QuantileShift *chosen[SHIFT_COUNT])
{
    static const int rank[SHIFT_COUNT] = {8, 7, 4, 5, 0, 6, 1, 2, 3};
    size_t count = 0;
    for (size_t i = 0; i < SHIFT_COUNT; i++) {
        int ahead = 0;
        for (size_t other = 0; other < SHIFT_COUNT; other++)
            ahead += rank[other] < rank[i] && !isnan(comparison->shifts[other].values[SIDE_A]);
        if (ahead < rows && !isnan(comparison->shifts[i].values[SIDE_A]))
            chosen[count++] = &comparison->shifts[i];
    }
    return count;
}

static Style shift_style(const Comparison *comparison, const QuantileShift *shift)
{
    if (comparison->tail != OUTCOME_UNDECIDED && shift == &comparison->shifts[comparison->tail_shift])
        return outcome_style(comparison->tail);
    if (!(shift->interval.low > 1 || shift->interval.high < 1))
        return STYLE_PLAIN;
    return (shift->ratio > 1) == (comparison->better == BETTER_LOWER) ? STYLE_BAD : STYLE_GOOD;
}

static void write_column(Surface *surface, Rect *line, int width, Style style, const char *text)
{
    Rect cell = rect_cut_left(line, width);
    surface_write_right(surface, &cell, style, text);
}

static void plot_shifts(const void *data, Surface *surface, G_GNUC_UNUSED Rect *legend, Rect area)
{
    const ComparisonRow *row = ((const PairView *)data)->row;
    const Comparison *comparison = row->comparison;
    const bool with_values = area.width >= WIDTH_FOR_VALUES && area.height > SHIFT_COUNT + AXIS_ROWS;
    Rect titles = rect_cut_top(&area, with_values);
    rect_cut_left(&titles, NAME_COLUMNS);
    write_column(surface, &titles, VALUE_COLUMNS, PEN_A.style, "A");
    write_column(surface, &titles, VALUE_COLUMNS, PEN_B.style, "B");
    rect_cut_bottom(&area, AXIS_ROWS);

    const QuantileShift *shifts[SHIFT_COUNT];
    const size_t count = choose_shifts(comparison, area.height, shifts);
    if (count == 0) {
        panel_message(surface, area, _("Too few runs"), NULL);
        return;
    }
    Gauge gauge = gauge_new(comparison->options.margin_percent);
    for (size_t i = 0; i < count; i++)
        gauge_include(&gauge, shifts[i]->ratio, shifts[i]->interval);
    Rect field = area;
    rect_cut_left(&field, NAME_COLUMNS + (with_values ? 2 * VALUE_COLUMNS : 0) + CHANGE_COLUMNS + 1);
    gauge_draw_ground(&gauge, surface, field);
    gauge_draw_axis(&gauge, surface, field);
    const int pitch = MAX(1, (area.height + 1) / (int)count);
    rect_cut_top(&area, (area.height - pitch * ((int)count - 1) - 1) / 2);
    for (size_t i = 0; i < count; i++) {
        const Style style = shift_style(comparison, shifts[i]);
        Rect line = rect_cut_top(&area, pitch);
        write_column(surface, &line, NAME_COLUMNS, STYLE_FAINT, quantile_format(shifts[i]->probability).text);
        for (SideName side = 0; with_values && side < SIDE_COUNT; side++)
            write_column(surface, &line, VALUE_COLUMNS, STYLE_PLAIN,
                         units_format(shifts[i]->values[side], row->unit).text);
        write_column(surface, &line, CHANGE_COLUMNS, style, ratio_format_change(shifts[i]->ratio).text);
        rect_cut_left(&line, 1);
        gauge_draw(&gauge, surface, line, shifts[i]->ratio, shifts[i]->interval, style);
    }
}

void pair_draw_plots(const PairView *view, Surface *surface, Rect area)
{
    static const Panel distributions[] = {{N_("Density"), N_("Density"), plot_density},
                                          {N_("ECDF"), N_("ECDF"), plot_ecdf}};
    static const Panel shifts = {N_("Shift"), N_("Shift at each quantile"), plot_shifts};
    Rect left = rect_cut_left(&area, MIN(area.width / 2, WIDEST_DISTRIBUTION));
    rect_cut_right(&left, 1);
    rect_cut_right(&area, 1);
    panels_draw(distributions, G_N_ELEMENTS(distributions), &app_memory(view->app)->views, view, surface,
                left);
    panel_draw(&shifts, view, surface, area);
}
