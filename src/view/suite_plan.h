/* A plan for a slow suite, in words and as a table. */
#pragma once

#include "render/document.h"
#include "results/suite_plan.h"

/* What it would save, and where the time went. */
void suite_plan_write_answer(const SuitePlan *plan, Document *document);

/* A row for each of the first `most` benchmarks. */
Table *suite_plan_table(const SuitePlan *plan, size_t most);

/* What the table's columns mean. */
void suite_plan_write_legend(Document *document);
