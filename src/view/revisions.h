/* Commits, and what is particular to a comparison of revisions, in words. Not yet safe for a terminal. */
#pragma once

#include "render/document.h"
#include "results/comparisons.h"

/* Like: 1a2b3c4d5e "Cache the table". The caller frees it. */
char *commit_describe(const Commit *commit);

/* Appends sentences on the benchmarks that are new or gone, or whose program is the same on both sides. */
void revisions_add_remarks(const Comparisons *comparisons, GPtrArray *sentences);

/* Notes on what `only_changed` has left out, and on why it kept a whole package. */
bool revisions_add_left_out(Store *store, const Campaign *campaign, Document *document, GError **error);
