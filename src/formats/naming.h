/* What the name of a metric, a column or a setting says about it, for every reader alike. */
#pragma once

#include "store/runs.h"

/* Higher for any rate, lower for a time or another cost, and else unknown. `unit` may be "". */
Direction naming_direction(const char *name, const char *unit);

/* Whether it is surely measured, like cycles or MB/s, and not chosen, as bytes may be. */
bool naming_is_measured(const char *name, const char *unit);

/* Whether people choose such a number, like a size or a count of threads. */
bool naming_is_setting(const char *name);

/* Whether it numbers, dates or annotates runs, and so never tells series apart. */
bool naming_is_label(const char *name);

/* Whether a number may count the seconds since 1970, or thousandths of them and so on. */
bool naming_is_epoch(double value);

/* Whether a value is a date or a time of day. */
bool naming_is_date(const char *text);
