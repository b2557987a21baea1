/* A comparison in words. The texts are translated, and those that are `char *` are freed with g_free. */
#pragma once

#include "base/units.h"
#include "results/comparison.h"

/* As in JSON. */
const char *outcome_name(Outcome outcome);

/* One column wide, and different in ASCII too. */
const char *outcome_symbol(Outcome outcome);

/* `timed` says whether the metric is a time; any other is "better" or "worse". */
const char *outcome_label(Outcome outcome, bool timed);

/* A ratio as "1.051" or "12.4", and as "+5.1%" or "×12.4". Each gives "–" for NaN. */
UnitText ratio_format(double ratio);
UnitText ratio_format_change(double ratio);
UnitText ratio_format_interval(Interval interval);

/* "p95", or "median". */
UnitText quantile_format(double probability);

/* For a table cell, without the symbol: "slower", "equivalent, slower tail", "undecided, about 80 runs". */
char *comparison_phrase(const Comparison *comparison, bool timed);

/* The answer in a sentence or two, with what would decide it and any change in the tail. */
char *comparison_answer(const Comparison *comparison, bool timed);

/* How the answer was reached, and the effect size, in sentences. */
char *comparison_basis(const Comparison *comparison);
