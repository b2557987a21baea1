/* Comparisons as a document, for every output. */
#pragma once

#include "render/document.h"
#include "view/comparison_cautions.h"
#include "view/comparison_figures.h"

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

/* Names the benchmarks that failed in B, if any did. */
void comparisons_add_failed(const Comparisons *comparisons, Document *document);

/* The answer for one row, as a note. */
void comparison_add_answer(const Comparisons *comparisons, const ComparisonRow *row, Document *document);

/* What to beware of, and with a `row` how its answer was reached. */
void comparisons_add_notes(const Comparisons *comparisons, const ComparisonRow *row, Document *document);

/* Each side's series, median, runs and verdict, and the change. */
Facts *comparison_facts(const Comparisons *comparisons, const ComparisonRow *row);
