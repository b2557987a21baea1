/* Commits, and what is particular to a comparison of revisions, in words. Not yet safe for a terminal. */
#pragma once

#include "results/comparisons.h"

/* Like: 1a2b3c4d5e "Cache the table". The caller frees it. */
char *commit_describe(const Commit *commit);

/* Appends sentences on the benchmarks that are new or gone, or whose program is the same on both sides. */
void revisions_add_remarks(const Comparisons *comparisons, GPtrArray *sentences);
