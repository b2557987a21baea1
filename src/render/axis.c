#include "render/axis.h"

#include <math.h>

#define SLACK 1e-9 /* of a step: keeps a tick that rounding would push off the end */

static double round_step(double at_least)
{
    const double power = pow(10, floor(log10(at_least))), digits = at_least / power * (1 - SLACK);
    return power * (digits <= 1 ? 1 : digits <= 2 ? 2 : digits <= 5 ? 5 : 10);
}

double axis_round_up(double value)
{
    static const double rungs[] = {1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10};
    const double power = pow(10, floor(log10(value)));
    size_t rung = 0;
    while (rung + 1 < G_N_ELEMENTS(rungs) && rungs[rung] * power < value * (1 - SLACK))
        rung++;
    return rungs[rung] * power;
}

static UnitScale scale_for(double low, double high, const char *unit)
{
    const double size = MAX(fabs(low), fabs(high));
    /* "1500 runs" reads better than "1.5 k runs". */
    const bool plain = size < 1e4 && !g_str_equal(unit, UNIT_SECONDS) && !g_str_equal(unit, UNIT_BYTES);
    return units_scale(plain ? 1 : size, unit);
}

Axis axis_around(double low, double high, bool log, const char *unit)
{
    if (!isfinite(high - low))
        return (Axis){0, 1, .unit = unit};
    if (high - low <= MAX(fabs(high) * 1e-9, 1e-100)) {
        const double margin = fabs(high) > 1e-100 ? fabs(high) * 0.05 : 1;
        high += margin;
        low = low >= 0 ? MAX(0, low - margin) : low - margin;
    }
    log = log && low > 0;
    const double divisor = scale_for(low, high, unit).divisor;
    const double step = round_step((high - low) / divisor / 20) * divisor;
    const double low_step = log ? MIN(step, round_step(low / divisor / 10) * divisor) : step;
    return (Axis){floor(low / low_step + SLACK) * low_step, ceil(high / step - SLACK) * step, log,
                  .unit = unit};
}

double axis_position(const Axis *axis, double value)
{
    if (!axis->log)
        return (value - axis->low) / (axis->high - axis->low);
    return value > 0 ? log(value / axis->low) / log(axis->high / axis->low) : -INFINITY;
}

double axis_value(const Axis *axis, double position)
{
    return axis->log ? axis->low * pow(axis->high / axis->low, position)
                     : axis->low + position * (axis->high - axis->low);
}

Axis axis_steady(Axis *shown, Axis wanted)
{
    if (shown->low < shown->high && shown->log == wanted.log) {
        const double from = axis_position(shown, wanted.low), to = axis_position(shown, wanted.high);
        if (from >= -SLACK && to <= 1 + SLACK && to - from >= 0.65) {
            wanted.low = shown->low;
            wanted.high = shown->high;
        }
    }
    *shown = wanted;
    return wanted;
}

static void add_tick(Ticks *ticks, double shown, double step, double divisor)
{
    if (ticks->count == AXIS_MAX_TICKS)
        return;
    const int decimals = (int)CLAMP(-floor(log10(step) + SLACK), 0, 12);
    ticks->at[ticks->count].value = shown * divisor;
    /* Adding zero turns -0 into 0. */
    g_snprintf(ticks->at[ticks->count].label, sizeof ticks->at[0].label, "%.*f", decimals, shown + 0.0);
    ticks->count++;
}

static void add_linear_ticks(Ticks *ticks, const Axis *axis, double divisor, int most)
{
    const double low = axis->low / divisor, high = axis->high / divisor;
    double step = round_step((high - low) / (most + 1));
    if (axis->whole)
        step = MAX(step, 1 / divisor);
    while (floor(high / step + SLACK) - ceil(low / step - SLACK) >= most)
        step = round_step(step * 1.5);
    const double first = ceil(low / step - SLACK);
    for (int i = 0; i < most && first + i <= high / step + SLACK; i++)
        add_tick(ticks, (first + i) * step, step, divisor);
}

/* Tries 1, 2 and 5 in each decade, then 1 and 3, then ever fewer decades. */
static void add_log_ticks(Ticks *ticks, const Axis *axis, double divisor, int most)
{
    static const int digits[][3] = {{1, 2, 5}, {1, 3}, {1}};
    const double low = axis->low / divisor * (1 - SLACK), high = axis->high / divisor * (1 + SLACK);
    for (int sparseness = 0; sparseness == 0 || (int)ticks->count > most; sparseness++) {
        ticks->count = 0;
        const int *digit = digits[MIN(sparseness, 2)];
        for (int decade = (int)floor(log10(low)); decade <= log10(high); decade += MAX(1, sparseness - 1)) {
            const double power = pow(10, decade);
            for (size_t i = 0; i < 3 && digit[i]; i++)
                if (digit[i] * power >= low && digit[i] * power <= high)
                    add_tick(ticks, digit[i] * power, power, divisor);
        }
    }
}

/* Whole days, weeks or months apart, in local time. Dates are wide, so there are fewer than of numbers. */
static Ticks date_ticks(const Axis *axis, int most)
{
    enum { SECONDS_IN_DAY = 86400, DAYS_IN_MONTH = 30 };
    static const int steps[] = {1, 2, 7, 14, 30, 60, 90, 180, 360, 720, 1800, 3600, 36000};
    size_t choice = 0;
    while (choice + 1 < G_N_ELEMENTS(steps) &&
           (axis->high - axis->low) / steps[choice] > MAX(most * 3 / 4, 2))
        choice++;
    const int days = steps[choice] % DAYS_IN_MONTH, months = steps[choice] / DAYS_IN_MONTH;
    Ticks ticks = {0};
    g_autoptr(GDateTime) low = g_date_time_new_from_unix_local((gint64)(axis->low * SECONDS_IN_DAY));
    for (int i = 1; low && ticks.count < AXIS_MAX_TICKS; i++) {
        g_autoptr(GDateTime) start =
            g_date_time_new_local(g_date_time_get_year(low), g_date_time_get_month(low),
                                  months ? 1 : g_date_time_get_day_of_month(low), 0, 0, 0);
        g_autoptr(GDateTime) tick = g_date_time_add_full(start, 0, months ? 1 + (i - 1) * months : 0,
                                                         days ? 1 + (i - 1) * days : 0, 0, 0, 0);
        const double value = tick ? (double)g_date_time_to_unix(tick) / SECONDS_IN_DAY : INFINITY;
        if (value > axis->high)
            break;
        g_autofree char *label = g_date_time_format(tick, months ? "%Y-%m" : "%m-%d");
        ticks.at[ticks.count].value = value;
        g_strlcpy(ticks.at[ticks.count++].label, label, sizeof ticks.at[0].label);
    }
    return ticks;
}

Ticks axis_ticks(const Axis *axis, int most)
{
    if (g_str_equal(axis->unit, UNIT_DATE))
        return date_ticks(axis, most);
    const bool decades = axis->log && axis->high / axis->low >= 8;
    const UnitScale scale =
        scale_for(axis->low, decades ? MIN(axis->high, axis->low * 20) : axis->high, axis->unit);
    Ticks ticks = {0};
    g_strlcpy(ticks.unit, scale.label, sizeof ticks.unit);
    (decades ? add_log_ticks : add_linear_ticks)(&ticks, axis, scale.divisor,
                                                 CLAMP(most, 2, AXIS_MAX_TICKS - 1));
    return ticks;
}

UnitText axis_format(double value, const char *unit)
{
    return g_str_equal(unit, UNIT_PERCENT) ? units_format_percent(value) : units_format(value, unit);
}
