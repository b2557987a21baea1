/* Comparisons as tables, facts, figures and notes, for every output. */
#pragma once

#include "render/document.h"
#include "results/comparisons.h"
#include "view/series_figures.h"

/* The answer, the sides, the table and the notes; nothing where there is no row at all. `details` adds each
 * row's distributions and quantiles. */
void comparisons_describe(const Comparisons *comparisons, bool details, Document *document);

/* Those parts apart, for a campaign's report, which has told of failures already. A `brief` one has a table
 * only for several rows, and leaves out the method. */
void comparisons_add_answer(const Comparisons *comparisons, Document *document);
void comparisons_add_evidence(const Comparisons *comparisons, bool brief, Document *document);
void comparisons_add_details(const Comparisons *comparisons, Document *document);

/* With more rows than this, a printed table has the worst first. */
enum { FEW_ROWS = 12 };

/* A row for each comparison. It is lazy, so `comparisons` must outlive it. */
Table *comparisons_table(const Comparisons *comparisons);

/* The same with every row made, so that it outlives them. */
Table *comparisons_whole_table(const Comparisons *comparisons, bool worst_first);

/* Names the benchmarks that failed in B, if any did. */
void comparisons_add_failed(const Comparisons *comparisons, Document *document);

/* The answer for one row, as a note. */
void comparison_add_answer(const Comparisons *comparisons, const ComparisonRow *row, Document *document);

/* What to beware of, and with a `row` how its answer was reached. */
void comparisons_add_notes(const Comparisons *comparisons, const ComparisonRow *row, Document *document);

/* Each side's series, median, runs and verdict, and the change. */
Facts *comparison_facts(const Comparisons *comparisons, const ComparisonRow *row);

/* The change with its interval against the margin, as a table of one cell. */
Table *comparison_gauge(const Comparison *comparison);

/* The change at each quantile, or at the `most_rows` that say most. NULL where there are too few runs. */
Table *comparison_shifts_table(const ComparisonRow *row, size_t most_rows);

Pen comparison_pen(SideName side);

typedef struct {
    bool cumulative;
    bool flip_axis;            /* it is linear unless the medians are far apart; this takes the other kind */
    Axis *steady_x, *steady_y; /* as in DistributionPlot */
} ComparisonPlot;

/* Both distributions, from the shapes of the comparison's samples. */
Figure *comparison_figure(const ComparisonRow *row, const Shape *const shapes[SIDE_COUNT],
                          ComparisonPlot options);

/* An array of sentences: what was left out, failed or may mislead. */
GPtrArray *comparisons_warnings(const Comparisons *comparisons);

/* Something other than the code that was not the same on both sides. */
typedef struct {
    char *what, *values[SIDE_COUNT];
} Difference;

GPtrArray *comparisons_differences(const Comparisons *comparisons);

/* Those between two machines' records, which are JSON texts. */
GPtrArray *machine_differences(const char *a, const char *b);
