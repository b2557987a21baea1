/* What is said about the machine's part in a result, and in a whole campaign. The texts are translated, freed
 * with g_free, and not yet safe for a terminal. */
#pragma once

#include "render/facts.h"
#include "results/result.h"

/* For a table cell: "machine", "itself" or "warm-up"; NULL where the cause is not known. Not to be freed. */
const char *drift_cause_label(DriftCause cause);

/* The cause, and the adjusted median where the machine is to blame; NULL with nothing to say. */
char *noise_sentence(const Result *result);

/* What to do about that cause, the same for all benchmarks that share it; NULL where it is not known. */
char *noise_advice(const Result *result);

void noise_add_facts(const Noise *noise, Facts *facts);

/* One sentence on a campaign; NULL where all is stable, or nothing is known of the reasons. */
char *noise_tally_sentence(const NoiseTally *tally);
