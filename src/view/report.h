/* A campaign's statistics and verdicts, as text or JSON. */
#pragma once

#include "results/result.h"

#include <json.h>

typedef enum {
    REPORT_BRIEF,   /* the table, and what needs attention */
    REPORT_USUAL,   /* before that, a plot and figures for each benchmark if there are few */
    REPORT_DETAILED /* those for every benchmark, and the machine */
} ReportDepth;

bool report_write_text(Store *store, const Campaign *campaign, const ResultOptions *options,
                       ReportDepth depth, GString *out, size_t width, Progress *progress, GError **error);

/* Appends to `series` an object for each benchmark and metric. */
bool report_write_json(Store *store, const Campaign *campaign, const ResultOptions *options,
                       json_object *series, Progress *progress, GError **error);
