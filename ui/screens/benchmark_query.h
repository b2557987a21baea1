/* The queries about one benchmark's measured runs. */
#pragma once

#include "ui/core/queries.h"
#include "ui/widgets/plot.h"
#include "ui/widgets/shape.h"
#include "view/result_words.h"

/* A table's row. The question's option is the width of its sparkline. */
typedef struct {
    Verdict verdict;
    char *phrase, *sparkline;
    char *short_phrase; /* for a narrow column; NULL if there is no shorter one */
    double median_s, p95_s, p99_s, variability_percent;
    Interval interval_s;
} Brief;

extern const QueryType brief_query;

/* One metric in full: the question's, or else the time. */
typedef struct {
    RunTable *runs;             /* with every metric only if the question names one */
    const MetricColumn *series; /* the time, where the benchmark lacks that metric */
    Summary *summary;
    Shape *shape; /* NULL without a value */
    Verdict verdict;
    char *phrase, *reason, *advice; /* there may be no advice */
    char *clues;    /* what sets the slow runs apart; NULL unless the time is on show, and there are some */
    bool has_clues; /* false where `clues` only says that nothing does */
    GArray *order;  /* Points: value by run number, thinned but with every extreme */
    GArray *trail;  /* Points: trail_measure by number of runs */
    Measure trail_measure;
} Detail;

extern const QueryType detail_query;

/* The median's interval, widened for drift where there is any. */
Interval honest_interval(const Summary *summary);

/* The next number of runs at which to sample a curve that ends at `last`; past `last` when done. Steps grow,
 * so that the whole curve costs a few times its last point. */
size_t trail_step(size_t runs, size_t last);
