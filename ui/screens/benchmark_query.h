/* The queries about one benchmark's measured runs. A huge series is answered from a preview at first. */
#pragma once

#include "ui/core/app.h"
#include "view/results_table.h"
#include "view/series_figures.h"

/* The value is a ResultRow. */
Answer benchmark_ask_row(App *app, const Series *benchmark);

/* A result with all that drawing it needs. */
typedef struct {
    RunTable *runs;     /* with every metric only if one was named; the result may have only some of them */
    Result *result;     /* of the time, where the benchmark lacks that metric */
    ResultPlots *plots; /* NULL without a value */
    Facts *facts;
} PlottedResult;

/* The value is a PlottedResult. `metric` is interned, or NULL for the times alone. */
Answer benchmark_ask_result(App *app, const Series *benchmark, const char *metric);
