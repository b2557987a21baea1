/* Holding results against the gates, by the rules of results/gates.h, and saying what fails them. */
#pragma once

#include "render/document.h"
#include "results/gates.h"
#include "results/history.h"

/* Is given each reason, as soon as it is known. Each check returns false if a gate fails, and on an error. */
typedef void (*GateWarn)(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Refuses --allow-undecided alone. */
bool gates_check_flags(Gates gates, GError **error);

/* Applies the gates to the rows, and to the benchmarks on both their sides. */
bool gates_check_comparisons(Gates gates, const Comparisons *comparisons, GateWarn warn);
bool gates_check_histories(Gates gates, const Histories *histories, GateWarn warn);

/* Applies them to an array of Campaign: to their results, and their default pairs. `options` may be NULL. */
bool gates_check_campaigns(Gates gates, Store *store, const GPtrArray *campaigns,
                           const ResultOptions *options, GateWarn warn, GError **error);

/* The same checks, to be read: whether each gate would pass, and if not, why. */
Document *gates_describe_comparisons(const Comparisons *comparisons);
Document *gates_describe_campaigns(Store *store, const GPtrArray *campaigns);
Document *gates_describe_histories(const Histories *histories);
