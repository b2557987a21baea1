/* The flags that turn a result into exit status 1. Each check names what failed it on stderr. The rules are
 * in results/gates.h. */
#pragma once

#include "cli/cli.h"
#include "results/gates.h"

// clang-format off
#define GATE_OPTIONS(gates) \
    {"fail-on-regression", 0, 0, G_OPTION_ARG_NONE, &(gates).regression, \
     N_("Exit with 1 if a B is slower than its A, fails more, or cannot be judged"), NULL}, \
    {"fail-on-unstable", 0, 0, G_OPTION_ARG_NONE, &(gates).unstable, \
     N_("Exit with 1 unless every benchmark is stable"), NULL}, \
    {"allow-undecided", 0, 0, G_OPTION_ARG_NONE, &(gates).allow_undecided, \
     N_("Let those two pass what they cannot judge"), NULL}
// clang-format on
enum { GATE_OPTION_COUNT = 3 };

/* Refuses --allow-undecided alone. */
bool gates_check_flags(Gates gates, GError **error);

/* Applies the gates to the rows, and to the benchmarks on both their sides. */
ExitStatus gates_check_comparisons(Gates gates, const Comparisons *comparisons);

/* Applies them to an array of Campaign: to their results, and their default pairs. `options` may be NULL. */
ExitStatus gates_check_campaigns(Gates gates, Store *store, const GPtrArray *campaigns,
                                 const ResultOptions *options, GError **error);
