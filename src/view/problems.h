/* The words for a Go benchmark's problems. All are translated, and not yet safe for a terminal. */
#pragma once

#include "store/problems.h"

/* A few words for a table cell, such as "no loop". */
const char *problem_label(ProblemKind kind);

/* Its cause in one sentence, and then its cure. The caller frees it. */
char *problem_text(const Problem *problem);

/* That text for each, after its place where that is known. NULL if there are none. */
char *problems_describe(const GPtrArray *problems);
