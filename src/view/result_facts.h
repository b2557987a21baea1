/* One benchmark's figures and sentences, for reports and the dashboard alike. */
#pragma once

#include "render/document.h"
#include "results/result.h"

/* The median, its interval, quantiles, variability, modes, drift and failed runs. The result has a metric. */
Facts *result_facts(const Result *result);

/* The median of every metric but the time; NULL if there is none. */
Table *result_metrics_table(const Result *result);

/* The verdict with its evidence, the advice, and what sets the slow runs apart. */
void result_write_findings(const Result *result, bool with_advice, Document *document);

/* The last `most_lines` that the last failed run printed; nothing if it printed nothing. */
void result_write_output(const Result *result, size_t most_lines, Document *document);
