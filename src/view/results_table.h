/* The table of a campaign's results, for reports and the dashboard alike. */
#pragma once

#include "base/units.h"
#include "render/table.h"
#include "results/arrangement.h"

/* What the table shows of a Result. It refers to nothing, so a screen can keep thousands without their runs.
 */
typedef struct {
    Verdict verdict;
    char *phrase, *short_phrase;
    char *unit;
    size_t runs; /* that have the metric */
    double median, p95, p99, variability_percent;
    Interval interval;
    UnitText median_text, precision_text, p95_text, p99_text;
    bool interval_hidden; /* by timeouts: it is a lower bound */
    bool over_limit;
    double risk_percent;                /* the predicted chance of being unstable, or NaN */
    double bytes_per_op, allocs_per_op; /* the medians of a Go benchmark's; else NaN */
    double adjusted, machine_percent;   /* see noise_adjustment_matters and noise_share_percent */
    bool blames_machine;                /* so that those two deserve their columns */
    Sparkline shape;
} ResultRow;

/* See result_phrase for `affordable_runs`. */
ResultRow *result_row_new(const Result *result, double affordable_runs);
void result_row_free(ResultRow *row);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ResultRow, result_row_free)

typedef struct {
    Measure measure;
    bool with_systems, with_failures;
    bool with_memory;   /* Go's B/op and allocs/op, to which most other columns give way. An import may lack
                           them */
    bool with_adjusted; /* for when some row blames the machine */
    bool with_p99;      /* even if brief: there are samples, such as latencies */
    bool with_risks;    /* only results_visit predicts them */
    bool with_links;    /* from each name to the section of results_anchor */
    bool whole_names;   /* a report shortens no name, however wide that makes it */
    bool brief;         /* the median with its interval and the shape, before all else */
    bool live;          /* columns keep their width while rows come and go */
    const Arranged *arranged; /* adds the columns of its parameters and metrics; or NULL */
} ResultsColumns;

/* Those that a campaign's series need, but for `with_links`, `with_adjusted` and `live`. `options` may be
 * NULL. */
ResultsColumns results_columns(const Campaign *campaign, const GPtrArray *series,
                               const ResultOptions *options);

/* The names are in the first column, and the systems, if any, in the second. */
Table *results_table_new(const ResultsColumns *columns);

/* Failures first, then the least certain. The stable ones come last, in the order that they had. */
void results_table_sort_worst_first(Table *table, const ResultsColumns *columns);

/* Hides the columns of memory and of the tail that no row fills. For a table that is not lazy, once it is
 * whole. */
void results_table_hide_unknown(Table *table);

/* With a NULL `row` it adds what the series itself knows: its name, system and counts of runs. */
void results_table_add(Table *table, const ResultsColumns *columns, const Series *series,
                       const ResultRow *row);

/* The caller frees it. */
char *results_anchor(const Series *series);
