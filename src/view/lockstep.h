/* What is said of lockstep beside a comparison. The caller frees each sentence. */
#pragma once

#include "results/comparisons.h"

/* Why the row's lockstep rounds did not give its ratio; NULL if they did, or there are none. */
char *lockstep_describe_fallback(const Comparisons *comparisons, const ComparisonRow *row);

/* NULL unless some undecided row would qualify. */
char *lockstep_describe_offer(const Comparisons *comparisons);

/* How many of the rows have their change from lockstep; NULL if none. */
char *lockstep_describe_use(const Comparisons *comparisons);
