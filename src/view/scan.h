/* A scan of Go source, ranked by risk, for `scan` and for screen 5. */
#pragma once

#include "render/document.h"
#include "results/risk.h"
#include "view/gates.h"

/* The problems, a table of all, and the risks of the worst few in brief; with `details`, of all in full. */
Document *scan_document(const RiskRanking *ranking, bool details);

/* FILE:LINE: MESSAGE for each problem, and `with_risks` for each risk, or each above `least_chance` unless
 * that is NaN. The text is safe, and its paths start where the scan did. */
char *scan_editor_lines(const RiskRanking *ranking, bool with_risks, double least_chance);

/* Says what fails --fail-on-problems, and --max-risk unless `max_chance` is NaN. False if anything does. */
bool scan_check_gates(const RiskRanking *ranking, bool on_problems, double max_chance, GateWarn warn);

/* One table with the columns of the published data of Laaber et al., for render_csv. */
Document *scan_paper_table(const RiskRanking *ranking);

/* What the dashboard knows beyond the ranking. Functions go by risk_function_name. */
typedef struct {
    const RiskRanking *ranking;
    GHashTable *marked, *started;
    const Campaign *campaign; /* on show, or NULL */
    const GPtrArray *series;  /* its own */
} LiveScan;

/* Its rows are made as they are read, so `live` must outlive it. */
Table *scan_live_table(const LiveScan *live);

/* Its problems, its measurement, what its timed code does, and the most similar measured benchmark. */
void scan_add_findings(Document *document, const RiskRanking *ranking, const Risk *risk, bool in_full);

/* Such as "12 benchmarks, 2 broken". The caller frees it. */
char *scan_count_phrase(const RiskRanking *ranking);

/* All that is known of one risk, with the scan's warnings. */
Document *scan_risk_details(const RiskRanking *ranking, const Risk *risk);
