/* A campaign's comparisons as a comment on a pull request. */
#pragma once

#include "render/document.h"
#include "results/comparisons.h"

/* The answer, the rows that need a look, the others folded away, and what was measured where. There must be a
 * row. */
bool comment_write(Store *store, const Campaign *campaign, const Comparisons *comparisons, Document *document,
                   GError **error);
