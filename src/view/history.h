/* Histories in words, tables and figures. Texts are translated and not yet safe for a terminal; those that
 * are `char *` are freed with g_free. Nothing that is made refers to the histories. */
#pragma once

#include "render/document.h"
#include "results/history.h"

/* The campaigns and their dates, and how many benchmarks changed. */
char *histories_overview(const Histories *histories);

/* The verdict on the newest campaign, and up to `most` changes that many benchmarks share. */
void histories_add_notes(const Histories *histories, size_t most, Document *document);

/* A row for each history, in order, with its worst change. */
Table *histories_table(const Histories *histories);

/* A row for each of the `most` worst changes. */
Table *histories_changes_table(const Histories *histories, size_t most);

/* A note on a change: its size, its commits, and what else changed then. */
void history_add_change(const Histories *histories, const HistoryChange *change, Document *document);

/* Each change, oldest first, or why there is none; and the campaigns' notes. */
void history_add_findings(const Histories *histories, const History *history, Document *document);

/* With its system and its anchor, where they matter. */
char *history_title(const Histories *histories, const History *history);

/* Its short id, with "+" if the working tree differed; NULL where it has no commit. */
char *history_commit_name(const Campaign *campaign);

/* Differences (view/comparison_cautions.h) in the machine's record across a change. */
GPtrArray *history_machine_differences(const Histories *histories, const HistoryChange *change);

/* The value with its interval, its levels, its changes and the notes. */
Figure *history_level_figure(const Histories *histories, const History *history);

/* The quartiles and modes around each campaign's median; without those, each value around its level. */
Figure *history_spread_figure(const Histories *histories, const History *history);

/* Short, such as "+4.1%" or "spread ×2.30". */
char *history_change_label(const HistoryChange *change);

/* All of it, with at most that many rows of changes and benchmarks in detail. */
Document *histories_document(const Histories *histories, size_t most_rows, size_t most_plotted);

enum { HISTORY_ROWS = 20, HISTORY_PLOTS_IN_TEXT = 3, HISTORY_PLOTS_ON_PAGE = 50 };

/* Why the gate does not pass. */
char *history_describe_finding(const Histories *histories, const History *history, GateFinding finding);
