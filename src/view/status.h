/* Where campaigns stand, without their results. */
#pragma once

#include "store/campaigns.h"

#include <json.h>

/* `campaigns` holds Campaigns. */
bool status_write_text(Store *store, const GPtrArray *campaigns, GString *out, size_t width, GError **error);

/* Adds the key "campaigns". */
bool status_write_json(Store *store, const GPtrArray *campaigns, json_object *root, GError **error);

/* Good runs over all of a campaign's Benchmarks. */
size_t status_count_runs(const GPtrArray *benchmarks);

/* "lab1", "lab1, lab2" or "5 systems". The caller frees it. */
char *status_name_systems(const GPtrArray *benchmarks);

/* Such as "   1 machine lost   2 jobs queued"; mostly nothing. */
void status_append_machines(GString *line, const Campaign *campaign);

/* One line: "compressors on lab3   running   3m12s   418 runs   about 1m40s left". The caller frees it. */
char *status_headline(const Campaign *campaign, const GPtrArray *benchmarks);
