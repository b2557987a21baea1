/* The flags that turn a result into exit status 1. Each check names what failed it on stderr. */
#pragma once

#include "cli/cli.h"
#include "results/comparisons.h"
#include "results/result.h"

typedef struct {
    gboolean regression, unstable;
} Gates;

#define GATE_REGRESSION_OPTION(gates)                                                                        \
    {                                                                                                        \
        "fail-on-regression", 0, 0, G_OPTION_ARG_NONE, &(gates).regression,                                  \
            N_("Exit with 1 if any B is slower than A"), NULL                                                \
    }
#define GATE_UNSTABLE_OPTION(gates)                                                                          \
    {                                                                                                        \
        "fail-on-unstable", 0, 0, G_OPTION_ARG_NONE, &(gates).unstable,                                      \
            N_("Exit with 1 if a benchmark is unstable or drifting"), NULL                                   \
    }

/* Applies the gates to the rows, and to the benchmarks on both their sides. */
ExitStatus gates_check_comparisons(Gates gates, const Comparisons *comparisons);

/* The gate on stability, for the chosen metric of an array of Campaign. */
ExitStatus gates_check_stability(Store *store, const GPtrArray *campaigns, const ResultOptions *options,
                                 GError **error);
