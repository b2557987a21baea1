/* A scan of Go source as JSON. */
#pragma once

#include "results/risk.h"

json_object *scan_to_json(const RiskRanking *ranking);
