/* What may mislead in a comparison: rows left out, failures, and what differed besides the code. */
#pragma once

#include "render/document.h"
#include "results/comparisons.h"

/* The warnings and the differences, as notes. A report that has told of failures leaves them out. */
void comparisons_add_cautions(const Comparisons *comparisons, bool with_failures, Document *document);

/* An array of sentences: what was left out, failed or may mislead. */
GPtrArray *comparisons_warnings(const Comparisons *comparisons);

/* Something other than the code that was not the same on both sides. */
typedef struct {
    char *what, *values[SIDE_COUNT];
} Difference;

GPtrArray *comparisons_differences(const Comparisons *comparisons);

/* Those between two machines' records, which are JSON texts. */
GPtrArray *machine_differences(const char *a, const char *b);
