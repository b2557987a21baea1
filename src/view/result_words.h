/* What is said about a result: its verdict, the evidence, and what to do. */
#pragma once

#include "render/axis.h"
#include "render/style.h"
#include "results/result.h"

/* The label is translated. Symbols are one column wide, and differ in ASCII too. */
const char *verdict_label(Verdict verdict);
const char *verdict_symbol(Verdict verdict);
Style verdict_style(Verdict verdict);

/* "RCIW" or "RMAD". */
const char *measure_label(Measure measure);

/* "41.9 ms" and "41.3 – 42.5 ms"; or, where timeouts have `hidden` the rest, "≥ 41.9 ms". */
UnitText value_text(double value, const char *unit, bool hidden);
UnitText interval_text(Interval interval, const char *unit, bool hidden);

/* With the digits of its interval. */
UnitText median_text(const Summary *summary, const char *unit);

/* Another level of the same series, such as the mean or p95. One that is close to the median has its digits.
 */
UnitText level_text(const Summary *summary, double value, const char *unit, bool hidden);

/* The median's interval as "± 2.7%", or by its ends where it is wide or lopsided. */
UnitText precision_text(const Summary *summary, const char *unit);

/* A step or a trend in percent of the level that it started from; spells in percent of the median. */
UnitText drift_size_text(const Drift *drift);

/* The texts below are translated and freed with g_free. They are not yet safe for a terminal. */

/* For a table cell, without the symbol: "stable, 2 modes", "measuring, about 180 more runs". The budget
 * leaves it `affordable_runs` more, or INFINITY. The brief form takes about 20 columns. */
char *result_phrase(const Result *result, double affordable_runs, bool brief);

/* A few sentences that give the evidence for the verdict. */
char *result_reason(const Result *result);

/* What to do about it, in sentences; NULL where nothing needs doing. */
char *result_advice(const Result *result);

/* The further runs that should make an unstable result stable; 0 where more runs are not the cure. */
size_t result_more_runs(const Result *result);

/* The advice to take that many more of each of a campaign's benchmarks. */
char *more_runs_advice(const Campaign *campaign, size_t more);

/* How many runs failed, and why the last did; NULL if none did. `with_output` lets it quote that run. */
char *result_describe_failures(const Result *result, bool with_output);

/* NULL where nothing sets the slow runs apart. */
char *explanation_text(const Explanation *explanation);
