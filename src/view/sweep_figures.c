/* The plots of a sweep. */
#include "view/sweeps.h"

#include "base/error.h"

#include <math.h>

/* More rows or columns than these cannot be read. The table has the rest. */
enum { MOST_ROWS = 30, MOST_COLUMNS = 24, MOST_LABELLED_COLUMNS = 9, MOST_LABELLED_POINTS = 8 };

/* An axis is logarithmic where its values span more than this factor. */
#define WIDE_SPAN 30.0

static double number_of(const SweepSetting *setting)
{
    return parameter_number(setting->value);
}

static int compare_numbers(const void *first, const void *second)
{
    const double a = number_of(*(SweepSetting *const *)first), b = number_of(*(SweepSetting *const *)second);
    return (a > b) - (a < b);
}

/* The ranked settings that have the axis, in its order. */
static GPtrArray *along_axis(const Sweep *sweep)
{
    GPtrArray *settings = g_ptr_array_new();
    for (guint i = 0; i < sweep->settings->len; i++) {
        SweepSetting *setting = sweep->settings->pdata[i];
        if (setting->standing != STANDING_NONE && (!sweep->is_numeric || !isnan(number_of(setting))))
            g_ptr_array_add(settings, setting);
    }
    if (sweep->is_numeric)
        g_ptr_array_sort(settings, compare_numbers);
    return settings;
}

static Axis axis_of_medians(const Sweep *sweep, bool of_second)
{
    Interval range = {NAN, NAN};
    const char *unit = "";
    for (guint i = 0; i < sweep->ranking->len; i++) {
        const SweepSetting *setting = sweep->ranking->pdata[i];
        const Median *median = of_second ? &setting->second : &setting->median;
        range = (Interval){fmin(range.low, median->median), fmax(range.high, median->median)};
        unit = isnan(median->median) ? unit : median->unit;
    }
    return (Axis){.log = range.low > 0 && range.high > WIDE_SPAN * range.low, .unit = unit};
}

/* Logarithmic where most values would crowd at the low end. `settings` are in order. */
static Axis axis_of_values(const GPtrArray *settings)
{
    const double low = number_of(settings->pdata[0]), high = number_of(settings->pdata[settings->len - 1]);
    const double middle = number_of(settings->pdata[(settings->len - 1) / 2]);
    Axis axis = {.log = low > 0 && high > WIDE_SPAN * low && middle < high / 4, .whole = true};
    for (guint i = 0; i < settings->len; i++)
        axis.whole &= number_of(settings->pdata[i]) == floor(number_of(settings->pdata[i]));
    return axis;
}

/* A line with intervals for each combination of the other parameters. */
static void add_lines(Figure *figure, const GPtrArray *settings, bool of_speedup)
{
    g_autoptr(GHashTable) done = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint first = 0; first < settings->len; first++) {
        char *name = sweep_setting(settings, first)->line;
        const Pen pen = pen_of_series(g_hash_table_size(done));
        if (!g_hash_table_add(done, name))
            continue;
        FigureLayer *whiskers = figure_layer(figure, LAYER_INTERVALS, pen, NULL);
        FigureLayer *line = figure_layer(figure, LAYER_LINE, pen, *name ? name : NULL);
        for (guint i = first; i < settings->len; i++) {
            const SweepSetting *setting = settings->pdata[i];
            const double y = of_speedup ? setting->speedup : setting->median.median;
            const Interval interval = of_speedup ? setting->speedup_interval : setting->median.interval;
            if (!g_str_equal(setting->line, name) || isnan(y) || setting->median.at_least)
                continue;
            layer_add(line, number_of(setting), y);
            layer_add_item(whiskers, (FigureItem){number_of(setting), y, fmin(interval.low, y),
                                                  .high = fmax(interval.high, y)});
        }
    }
}

static bool may_be_best(const SweepSetting *setting)
{
    return setting->standing == STANDING_BEST || setting->standing == STANDING_TIED;
}

/* Words have no order, so each setting gets a row, the best first. */
static Figure *ranking_figure(const Sweeps *sweeps, const Sweep *sweep)
{
    g_autofree char *title = sweep->ranking->len > MOST_ROWS
                                 ? g_strdup_printf(_("The best %d settings by %s"), MOST_ROWS, sweeps->metric)
                                 : g_strdup_printf(_("Settings by %s"), sweeps->metric);
    Figure *figure = figure_new(title);
    figure_set_x(figure, sweeps->metric, axis_of_medians(sweep, false));
    const char *legend = sweep->has_no_best ? NULL : _("may be best (marked *)");
    FigureLayer *leading = figure_layer(figure, LAYER_INTERVALS, (Pen){STYLE_GOOD, STROKE_SOLID}, legend);
    FigureLayer *others = figure_layer(figure, LAYER_INTERVALS, PEN_MEASURED, NULL);
    for (guint i = 0; i < MIN(sweep->ranking->len, MOST_ROWS); i++) {
        const SweepSetting *setting = sweep->ranking->pdata[i];
        const Median *median = &setting->median;
        const bool is_marked = may_be_best(setting);
        g_autofree char *label = g_strconcat(is_marked ? "* " : "", setting->label, NULL);
        if (!median->at_least)
            layer_add_item(is_marked ? leading : others,
                           (FigureItem){median->median, figure_category(&figure->y, label),
                                        fmin(median->interval.low, median->median),
                                        .high = fmax(median->interval.high, median->median)});
    }
    return figure;
}

static Figure *curve_figure(const Sweeps *sweeps, const Sweep *sweep, const GPtrArray *settings)
{
    if (!sweep->is_numeric || sweep->line_count > SERIES_PENS)
        return ranking_figure(sweeps, sweep);
    g_autofree char *title = g_strdup_printf(_("%s against %s"), sweeps->metric, sweep->axis);
    Figure *figure = figure_new(title);
    figure_set_x(figure, sweep->axis, axis_of_values(settings));
    figure_set_y(figure, sweeps->metric, axis_of_medians(sweep, false));
    add_lines(figure, settings, false);
    return figure;
}

static Figure *speedup_figure(const Sweep *sweep, const GPtrArray *settings)
{
    const double most = number_of(settings->pdata[settings->len - 1]);
    double fewest = most;
    for (guint i = 0; i < settings->len; i++)
        if (!isnan(sweep_setting(settings, i)->speedup))
            fewest = fmin(fewest, number_of(settings->pdata[i]));
    if (!sweep->counts_threads || sweep->line_count > SERIES_PENS || fewest == most)
        return NULL;
    g_autofree char *title = g_strdup_printf(_("Speed-up over %s=%g"), sweep->axis, fewest);
    Figure *figure = figure_new(title);
    Axis threads = axis_of_values(settings);
    figure_set_x(figure, sweep->axis, threads);
    figure_set_y(figure, _("speed-up"), (Axis){.log = threads.log});
    add_lines(figure, settings, true);
    FigureLayer *ideal = figure_layer(figure, LAYER_LINE, (Pen){STYLE_FAINT, STROKE_DOTTED}, _("ideal"));
    layer_add(ideal, fewest, 1);
    layer_add(ideal, most, most / fewest);
    return figure;
}

/* Cells are narrow, so their unit is in the legend. */
static char *label_cell(const SweepSetting *setting, UnitScale scale, size_t columns)
{
    const char *mark = may_be_best(setting) ? "*" : "";
    const double value = setting->median.median / scale.divisor;
    const int decimals = (fabs(value) < 100) + (fabs(value) < 10);
    return columns > MOST_LABELLED_COLUMNS
               ? g_strdup(mark)
               : g_strdup_printf("%s%.*f%s", setting->median.at_least ? ">" : "", decimals, value, mark);
}

/* The better a cell, the darker. */
static Figure *grid_figure(const Sweeps *sweeps, const Sweep *sweep, const GPtrArray *settings)
{
    if (!sweep->axis || sweep->line_count < 2 || sweep->line_count > MOST_ROWS)
        return NULL;
    g_autofree char *title = g_strdup_printf(_("Median %s against %s"), sweeps->metric, sweep->axis);
    g_autoptr(Figure) figure = figure_new(title);
    figure_set_x(figure, sweep->axis, (Axis){0});
    for (guint i = 0; i < settings->len && figure->x.categories->len <= MOST_COLUMNS; i++)
        figure_category(&figure->x, sweep_setting(settings, i)->value);
    if (figure->x.categories->len > MOST_COLUMNS)
        return NULL;
    const double best = sweep_setting(sweep->ranking, 0)->median.median;
    const double worst = sweep_setting(sweep->ranking, sweep->ranking->len - 1)->median.median;
    const UnitScale scale = units_scale(fmin(best, worst), sweep_setting(sweep->ranking, 0)->median.unit);
    g_autofree char *values =
        g_strdup_printf(*scale.label ? _("%s in %s") : "%s%s", sweeps->metric, scale.label);
    g_autofree char *legend = g_strdup_printf(sweep->has_no_best ? "%s" : _("%s; * may be best"), values);
    FigureLayer *cells = figure_layer(figure, LAYER_HEAT, PEN_MEASURED, legend);
    for (guint i = 0; i < settings->len; i++) {
        const SweepSetting *setting = settings->pdata[i];
        const Median *median = &setting->median;
        const double share = best > 0 && worst > 0 ? log(median->median / worst) / log(best / worst)
                                                   : (median->median - worst) / (best - worst);
        g_autofree char *label = label_cell(setting, scale, figure->x.categories->len);
        layer_add_item(cells,
                       (FigureItem){figure_category(&figure->x, setting->value),
                                    figure_category(&figure->y, setting->line),
                                    isnan(share) ? 1 : CLAMP(share, 0, 1), .label = *label ? label : NULL});
    }
    return g_steal_pointer(&figure);
}

static Figure *front_figure(const Sweeps *sweeps, const Sweep *sweep)
{
    size_t count = 0, seen = 0;
    for (guint i = 0; i < sweep->ranking->len; i++)
        count += sweep_setting(sweep->ranking, i)->front == FRONT_ON;
    if (count == 0)
        return NULL;
    g_autofree char *title = g_strdup_printf(_("%s against %s"), sweeps->second_metric, sweeps->metric);
    Figure *figure = figure_new(title);
    figure_set_x(figure, sweeps->metric, axis_of_medians(sweep, false));
    figure_set_y(figure, sweeps->second_metric, axis_of_medians(sweep, true));
    FigureLayer *on = figure_layer(figure, LAYER_POINTS, (Pen){STYLE_GOOD, STROKE_SOLID}, _("Pareto front"));
    FigureLayer *off = figure_layer(figure, LAYER_POINTS, (Pen){STYLE_FAINT, STROKE_DOTTED},
                                    count < sweep->ranking->len ? _("others") : NULL);
    FigureLayer *line = figure_layer(figure, LAYER_LINE, (Pen){STYLE_GOOD, STROKE_DOTTED}, NULL);
    const size_t stride = 1 + (count - 1) / MOST_LABELLED_POINTS;
    for (guint i = 0; i < sweep->ranking->len; i++) {
        const SweepSetting *setting = sweep->ranking->pdata[i];
        FigureItem point = {setting->median.median, .y = setting->second.median};
        if (setting->front == FRONT_ON) {
            point.label = seen++ % stride == 0 ? setting->label : NULL;
            layer_add(line, point.x, point.y);
        }
        if (setting->front != FRONT_NONE)
            layer_add_item(setting->front == FRONT_ON ? on : off, point);
    }
    return figure;
}

Figure *sweep_figure(const Sweeps *sweeps, const Sweep *sweep, SweepPlot plot)
{
    g_autoptr(GPtrArray) settings = along_axis(sweep);
    if (settings->len == 0)
        return NULL;
    switch (plot) {
    case SWEEP_FRONT:
        return front_figure(sweeps, sweep);
    case SWEEP_CURVE:
        return curve_figure(sweeps, sweep, settings);
    case SWEEP_SPEEDUP:
        return speedup_figure(sweep, settings);
    default:
        return grid_figure(sweeps, sweep, settings);
    }
}
