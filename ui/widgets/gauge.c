#include "ui/widgets/gauge.h"

#include <math.h>

/* A range of more than this ratio is drawn on a log axis of ratios, and a narrower one in percent. */
#define WIDEST_LINEAR 3.0

/* How far an interval can stretch the gauge beyond its ratio. */
#define FARTHEST_REACH 1.5

Gauge gauge_new(double margin_percent)
{
    const double reach = 1 + 1.5 * fmax(margin_percent, 0.5) / 100;
    return (Gauge){margin_percent, {1 / reach, reach}};
}

void gauge_include(Gauge *gauge, double ratio, Interval interval)
{
    if (!(ratio > 0))
        return;
    gauge->range.low =
        fmin(gauge->range.low, isnan(interval.low) ? ratio : fmax(interval.low, ratio / FARTHEST_REACH));
    gauge->range.high =
        fmax(gauge->range.high, isnan(interval.high) ? ratio : fmin(interval.high, ratio * FARTHEST_REACH));
}

static Axis axis_of(const Gauge *gauge)
{
    const Interval range = gauge->range;
    if (range.high / range.low > WIDEST_LINEAR)
        return (Axis){range.low / 1.1, range.high * 1.1, .log = true, .unit = "×"};
    const double spare = (range.high - range.low) / 20;
    return (Axis){100 * (range.low - spare - 1), 100 * (range.high + spare - 1), .unit = UNIT_PERCENT};
}

/* As plot_x_axis places its ticks. One column beyond either end stands for all that lies there. */
static int column_of(const Gauge *gauge, Rect area, double ratio)
{
    const Axis axis = axis_of(gauge);
    const double position =
        axis.log ? ratio > 0 ? axis_position(&axis, ratio) : -1 : axis_position(&axis, 100 * (ratio - 1));
    if (position < 0 || position > 1)
        return position < 0 ? area.x - 1 : area.x + area.width;
    return area.x + (int)lround(position * (area.width * DOTS_ACROSS - 1)) / DOTS_ACROSS;
}

static Rect stretch(Rect area, int from, int to)
{
    from = MAX(from, area.x);
    return (Rect){from, area.y, MAX(0, MIN(to, area.x + area.width - 1) - from + 1), area.height};
}

static Rect margin_of(const Gauge *gauge, Rect area)
{
    const double margin = gauge->margin_percent / 100;
    return stretch(area, column_of(gauge, area, 1 - margin), column_of(gauge, area, 1 + margin));
}

void gauge_draw_ground(const Gauge *gauge, Surface *surface, Rect area)
{
    const int centre = column_of(gauge, area, 1);
    surface_fill(surface, margin_of(gauge, area), U'░', STYLE_RULE);
    surface_fill(surface, stretch(area, centre, centre), U'│', STYLE_FAINT);
}

void gauge_draw(const Gauge *gauge, Surface *surface, Rect line, double ratio, Interval interval, Style style)
{
    if (rect_empty(line) || isnan(ratio))
        return;
    line.height = 1;
    const int last = line.x + line.width - 1;
    if (!isnan(interval.low) && !isnan(interval.high)) {
        const int low = column_of(gauge, line, interval.low), high = column_of(gauge, line, interval.high);
        surface_fill(surface, stretch(line, low, high), U'─', style);
        const int centre = column_of(gauge, line, 1);
        if (low < centre && centre < high)
            surface_put(surface, centre, line.y, U'┼', style);
        surface_put(surface, CLAMP(low, line.x, last), line.y, low < line.x ? U'◂' : U'├', style);
        surface_put(surface, CLAMP(high, line.x, last), line.y, high > last ? U'▸' : U'┤', style);
    }
    surface_put(surface, CLAMP(column_of(gauge, line, ratio), line.x, last), line.y, U'●', style);
}

void gauge_draw_axis(const Gauge *gauge, Surface *surface, Rect area)
{
    plot_x_axis(&(Plot){surface, area, .x = axis_of(gauge)});
    if (rect_empty(area))
        return;
    const int row = area.y + area.height;
    surface_put(surface, area.x - 1, row, ' ', STYLE_PLAIN); /* there is no y axis for the corner to join */

    /* The margin shows here too, as an interval may cover all of it. */
    const Rect margin = margin_of(gauge, area);
    for (int x = margin.x; x < margin.x + margin.width; x++) {
        const Cell *cell = surface_cell(surface, x, row);
        if (cell && cell->character == U'─')
            surface_put(surface, x, row, U'░', STYLE_RULE);
    }
}
