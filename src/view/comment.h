/* A campaign's comparisons as a comment on a pull request. */
#pragma once

#include "render/document.h"
#include "results/comparisons.h"

/* The answer, the rows that need a look, the others folded away, and what was measured where. A campaign
 * that compares nothing, or bisects, gets its report as tables instead. */
bool comment_write(Store *store, const Campaign *campaign, const ResultOptions *results,
                   const Comparisons *comparisons, Document *document, GError **error);
