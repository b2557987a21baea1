/* The queries for the chance that a benchmark will be unstable: from Go source, and from its first runs. */
#pragma once

#include "results/risk.h"
#include "ui/core/queries.h"

/* The value is a Project. `folder` is interned; another `generation` scans it again. */
Answer risks_ask_project(Queries *queries, Snapshot *snapshot, const char *folder, gint64 generation);

typedef struct {
    Scan *scan;
} Project;

/* The value is a Ranking, for the threshold threshold_percents[threshold]. It follows the runs of the
 * campaign on show. */
Answer risks_ask_ranking(Queries *queries, Snapshot *snapshot, const Project *project, size_t threshold);

typedef struct {
    Project *project;
    StabilityModel *model;
    RiskRanking *ranked;
} Ranking;

typedef struct {
    StabilityChance prediction; /* from the first EARLY_RUNS runs */
    size_t iterations;          /* the number of runs that it speaks of */
} Outlook;

/* NULL unless the benchmark is unfinished and its chance is known. */
const Outlook *risks_ask_outlook(Queries *queries, Snapshot *snapshot, const Series *benchmark);
