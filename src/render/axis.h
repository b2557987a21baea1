/* The range of a plot's axis, and its round ticks. */
#pragma once

#include "base/units.h"

#define UNIT_PERCENT "%"
#define UNIT_DATE "days since 1970" /* its ticks are dates */

typedef struct {
    double low, high; /* low < high; on a log axis, 0 < low */
    bool log;
    bool whole;       /* it counts things, so ticks are whole numbers */
    const char *unit; /* see base/units.h */
} Axis;

/* An axis that holds `low` to `high`, which may be equal, and ends on round values. It is linear if a log
 * axis cannot hold them. */
Axis axis_around(double low, double high, bool log, const char *unit);

/* As units_format, but it also knows UNIT_PERCENT. */
UnitText axis_format(double value, const char *unit);

/* The next round number, at most a third more, for a value above 0. */
double axis_round_up(double value);

/* From 0 at the low end to 1 at the high end, and back. */
double axis_position(const Axis *axis, double value);
double axis_value(const Axis *axis, double position);

/* Live plots are hard to read, and costly to send, if their axes move with each run. This keeps `shown` while
 * it holds `wanted` without much room to spare, and otherwise replaces it. A zeroed axis is always replaced.
 */
Axis axis_steady(Axis *shown, Axis wanted);

enum { AXIS_MAX_TICKS = 24 };

typedef struct {
    size_t count;
    struct {
        double value;
        char label[32];
    } at[AXIS_MAX_TICKS];
    char unit[40]; /* what the labels are in */
} Ticks;

/* At most `most` ticks, at 1, 2 or 5 times a power of ten of the unit that they are shown in. */
Ticks axis_ticks(const Axis *axis, int most);
