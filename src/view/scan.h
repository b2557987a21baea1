/* A scan of Go source, ranked by risk: as a table, as lines for an editor, and as JSON. The caller frees each
 * result; text is safe for a terminal. */
#pragma once

#include "predict/instability/risk.h"

#include <json.h>

/* The riskiest few get their reasons; with `all_reasons`, all do. */
char *scan_to_text(const RiskRanking *ranking, bool all_reasons, size_t width);

/* FILE:LINE: MESSAGE for each benchmark whose chance is above `least_chance`. Paths start where the scan did.
 */
char *scan_to_editor_lines(const RiskRanking *ranking, double least_chance);

json_object *scan_to_json(const RiskRanking *ranking);

/* Such as "code_sync is high (12)". */
char *scan_reason_phrase(const RiskReason *reason);

/* Its nearest peer, which it must have, without the package if that is its own. */
const char *scan_peer_name(const Risk *risk);

/* Such as "✓ stable, 1.2%"; "" if it has not been measured. */
char *scan_measured_phrase(const RiskMeasured *measured);
