/* A scan of Go source, ranked by risk, for `scan` and for screen 5. */
#pragma once

#include "render/document.h"
#include "results/risk.h"

/* The riskiest few get their reasons in brief; with `details`, all get them in full. */
Document *scan_document(const RiskRanking *ranking, bool details);

/* FILE:LINE: MESSAGE for each of the first `count` risks, as safe text. Paths start where the scan did. */
char *scan_editor_lines(const RiskRanking *ranking, size_t count);

/* What the dashboard knows beyond the ranking. Functions go by risk_function_name. */
typedef struct {
    const RiskRanking *ranking;
    GHashTable *marked, *started;
    const Campaign *campaign; /* on show, or NULL */
    const GPtrArray *series;  /* its own */
} LiveScan;

/* Its rows are made as they are read, so `live` must outlive it. */
Table *scan_live_table(const LiveScan *live);

/* The result of risk_reasons, and the most similar measured benchmark. */
void scan_add_reasons(Document *document, const RiskRanking *ranking, const Risk *risk,
                      const RiskReason *reasons, size_t count, bool in_full);

/* All that is known of one risk, with the scan's warnings. */
Document *scan_risk_details(const RiskRanking *ranking, const Risk *risk);
