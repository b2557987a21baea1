/* Quantities as people type and read them. The decimal sign that is written is always a point. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Units that are rescaled for display; any other unit is shown as it is. A plain count has the unit "". */
#define UNIT_SECONDS "s"
#define UNIT_BYTES "B"

/* "30s", "30 s", "1m30s", "1.5 min", "250ms"; a bare number is in seconds. */
bool units_parse_duration(const char *text, double *seconds, GError **error);

/* As time(1) prints it: "0m1.250s" or "0:01.25", with either decimal sign. "12:30" and "1:02:03" are left
 * out, since they may be times of day. */
bool units_parse_elapsed(const char *text, double *seconds);

/* "3%", "3 %" or "3". */
bool units_parse_percent(const char *text, double *percent, GError **error);

/* A percentage of at most 100, as a chance from 0 to 1. A bare "0.3" could mean either, and is refused. */
bool units_parse_risk(const char *text, double *chance, GError **error);

/* Seconds in one "ms", "µs", "min" and so on, in any letter case; 0 for anything else. */
double units_seconds_in(const char *unit);

/* value × factor, for a factor that is a whole number or one over a whole number. */
double units_rescale(double value, double factor);

/* Returned by value, so that it can stand in an argument list: printf("%s", units_format(x, unit).text). */
typedef struct {
    char text[64];
} UnitText;

/* How to show values of about one size: divide by `divisor`, and write `label` after them. */
typedef struct {
    double divisor;
    char label[40];
} UnitScale;

UnitScale units_scale(double typical_value, const char *unit);

/* Three significant digits, such as "41.9 ms", "3.20 MiB" or "1.25 M". Every format gives "–" for NaN. */
UnitText units_format(double value, const char *unit);

/* "41.3 – 42.5 ms", with more digits where the ends are close, and one fewer where they are far apart. */
UnitText units_format_range(double low, double high, const char *unit);

/* An estimate in the unit and with the digits of its interval, if it has one. */
UnitText units_format_within(double value, double low, double high, const char *unit);

/* "0.42%", "2.9%", "71%". */
UnitText units_format_percent(double percent);

/* Elapsed or remaining time: "8s", "3m12s", "2h05m". */
UnitText units_format_clock(double seconds);
