/* What a failed run printed may hold secrets, so exports leave it out. Stored texts can quote it. */
#pragma once

#include "store/campaigns.h"
#include "store/runs.h"

/* The output that an export may carry for a run: only varscope's own word on why it did not start. */
const char *withhold_output(RunOutcome outcome, const char *output);

/* A notice or a series' cause of failure, up to where it starts to quote a run. The cause of a series whose
 * runs `reported` their failure is all quotation. NULL gives NULL; the caller frees the rest. */
char *withhold_quotation(const char *text, bool reported);

/* Does that to the result of store_notices. */
void withhold_from_notices(GPtrArray *notices);
