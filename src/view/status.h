/* Where campaigns stand, without their results. */
#pragma once

#include "render/document.h"
#include "store/campaigns.h"

/* A table of `campaigns`, with the machines of those that are live. */
bool status_write(Store *store, const GPtrArray *campaigns, Document *document, GError **error);

/* Over all of a campaign's series: the good runs, and the series that need no more. */
size_t status_count_runs(const GPtrArray *benchmarks);
size_t status_count_finished(const GPtrArray *benchmarks);

/* NaN for an import, and for a campaign that is not live. */
double status_elapsed_s(const Campaign *campaign);
double status_remaining_s(const Campaign *campaign);

/* "lab1", "lab1, lab2" or "5 systems". The caller frees it. */
char *status_name_systems(const GPtrArray *benchmarks);

/* Such as "   1 machine lost   2 jobs queued"; mostly nothing. */
void status_append_machines(GString *line, const Campaign *campaign);

/* Such as "   up to 18m left", for when there is no estimate yet; or nothing. */
void status_append_longest(GString *line, const Campaign *campaign);

/* How long a campaign that is starting may take. NULL if that is unknown, or short. The caller frees it. */
char *status_announcement(const Campaign *campaign, const GPtrArray *benchmarks);

/* One line: "compressors on lab3   running   3m12s   418 runs   about 1m40s left". The caller frees it. */
char *status_headline(const Campaign *campaign, const GPtrArray *benchmarks);
