/* One benchmark in a text report: a small histogram, its figures, and the reasons for its verdict. */
#pragma once

#include "results/result.h"

/* `summary` is of `series`, the chosen metric. */
void details_write(const Result *result, const Summary *summary, const MetricColumn *series, GString *out,
                   size_t width);

/* The end of what the benchmark's last failed run printed, if there is one. */
void details_write_failure(const RunTable *runs, GString *out, size_t width);

/* The median of every metric but the time. `with_heading` is for where details_write has not gone before. */
void details_write_metrics(const Result *result, bool with_heading, GString *out, size_t width);
