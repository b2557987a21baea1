/* Comparisons and gates in words. The texts are translated and not yet safe for a terminal; those that are
 * `char *` are freed with g_free. */
#pragma once

#include "base/units.h"
#include "render/style.h"
#include "results/gates.h"

/* One column wide, and different in ASCII too. */
const char *outcome_symbol(Outcome outcome);
Style outcome_style(Outcome outcome);

/* "slower" for a time, and "worse" for a metric in any other unit. */
const char *outcome_label(Outcome outcome, const char *unit);

/* "+5.1%", "×12.4" or "÷3.40", and "–" for NaN. */
UnitText ratio_format_change(double ratio);

/* The same with the digits that its interval deserves: "+24%" within "+11% to +39%". */
UnitText ratio_format_within(double ratio, Interval interval);

/* The interval of that ratio, written like it: "+0.2% to +4.2%". An open one is like "+0.2% or more". */
UnitText ratio_format_interval(double ratio, Interval interval);

/* "p95", or "median". */
UnitText quantile_format(double probability);

/* What tells this side of a row from the other, as a name of the comparisons_side_kind. */
char *comparison_side_name(const Comparisons *comparisons, const ComparisonRow *row, SideName side);

/* What a side is as a whole, such as "old.txt", "level=1" or "each of the others". */
char *comparisons_side_name(const Comparisons *comparisons, SideName side);

/* For a table cell, without the symbol: "slower", "equivalent, tail slower", "undecided, ~80 runs". */
char *comparison_phrase(const ComparisonRow *row);

/* "pr is 2.0% slower than main (0.2% to 4.2%).", with what would decide it, and any change in the tail or the
 * failures. */
char *comparison_answer(const Comparisons *comparisons, const ComparisonRow *row);

/* How the answer was reached, and the effect size, in sentences. */
char *comparison_basis(const Comparison *comparison);

/* How many of a side's runs failed and what that hides; NULL if none did. */
char *comparison_describe_failures(const Comparisons *comparisons, const ComparisonRow *row, SideName side);

/* Why a row with both sides is left out. */
char *comparison_describe_left_out(const Comparisons *comparisons, const ComparisonRow *row);

/* The counts of the outcomes, and the geometric mean. */
char *comparisons_overview(const Comparisons *comparisons);

/* Why a gate does not pass a row or a result. */
char *gate_describe_row(const Comparisons *comparisons, const ComparisonRow *row, GateFinding finding);
char *gate_describe_result(const Result *result, const char *metric, GateFinding finding);
