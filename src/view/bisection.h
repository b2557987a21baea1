/* A bisection's answer, and its commits as a table. */
#pragma once

#include "render/document.h"
#include "results/bisection.h"

/* The answer or the progress, and then the `most_rows` commits that say most. */
void bisection_describe(const Bisection *bisection, size_t most_rows, Document *document);
