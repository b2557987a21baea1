/* Dates as people and programs spell them. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* How to read one such as 03/04/2026. */
typedef enum { DATE_DAY_FIRST, DATE_MONTH_FIRST } DateOrder;

/* "2026-04-20T23:04:50Z", "2026/4/20 9:05 pm", "20260420", "20.04.2026", "4/20/26", "20 Apr 2026", "April
 * 20th, 2026", git's "Mon Apr 20 23:04:50 2026 +0200", a spreadsheet's day number, or the time since 1970 in
 * s, ms, µs or ns. Without a zone it is local time. Gives microseconds since 1970. */
bool dates_parse(const char *text, DateOrder order, gint64 *date_us);

typedef struct {
    char text[64];
} DateText;

/* In local time, as by strftime; "–" for one that is out of range. */
DateText dates_format(gint64 date_us, const char *format);
