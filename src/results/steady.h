/* A benchmark's runs without their warm-up. */
#pragma once

#include "store/campaigns.h"
#include "store/runs.h"

/* Which benchmarks have their warm-up left out. */
typedef enum { WARMUP_AS_STORED, WARMUP_AUTO, WARMUP_NONE } WarmupChoice;

/* A view of `runs` (see run_table_without) in which each process's values start where they settle. Runs that
 * had a process each are one series, which their time decides. */
RunTable *steady_runs(RunTable *runs);

/* The runs that the series' Result of that metric rests on: with its samples, and without a warm-up if the
 * series leaves that out. */
RunTable *steady_load_runs(Store *store, const Series *series, const char *metric, GError **error);
