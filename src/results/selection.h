/* What a name that the user typed stands for: the series of a campaign, a benchmark, a system, a value of a
 * parameter such as level=9, or a file of results. */
#pragma once

#include "base/progress.h"
#include "store/search.h"

typedef enum {
    SELECT_CAMPAIGN = SERIES_BY_CAMPAIGN,
    SELECT_BENCHMARK = SERIES_BY_NAME,
    SELECT_SYSTEM = SERIES_BY_SYSTEM,
    SELECT_PARAMETER = SERIES_BY_PARAMETER,
    SELECT_FILE,
    SELECT_KIND_COUNT
} SelectionKind;

/* "campaign:", "benchmark:", "system:", "parameter:" and "file:". */
extern const char *const selection_prefixes[SELECT_KIND_COUNT];

typedef struct {
    SelectionKind kind;
    char *name;        /* without its prefix; for a campaign, the one that no other campaign has */
    Store *store;      /* that holds its series: the user's, or a file's own, which lives as long as this */
    GPtrArray *series; /* oldest first; the newest with runs, where a name and a system repeat */
    GPtrArray *campaigns; /* that they belong to, oldest first */
    GPtrArray *notices;   /* of strings: what reading a file had to say */
} Selection;

typedef struct {
    Store
        *store; /* must outlive the selection. May be NULL if `within` is set, or selection_is_file holds. */
    const Selection *within; /* the campaign or file to look in, which must outlive it too; or NULL */
    const struct ImportOptions *import; /* see formats/import.h; or NULL */
    Progress *progress;                 /* or NULL */
} SelectionScope;

/* Whether `text` is "-", starts with "file:", or is a file that is no program. Where all names are, pass no
 * store. */
bool selection_is_file(const char *text);

/* A benchmark or a parameter's value is taken from the newest campaign that has it. */
Selection *selection_find(const SelectionScope *scope, const char *text, GError **error);

/* As above, but two of those come from the newest campaign that has both, if one has. */
bool selection_find_pair(const SelectionScope *scope, const char *const texts[2], Selection *found[2],
                         GError **error);

/* For a scope's `within`, as from --in: a campaign or a file. */
Selection *selection_find_within(const SelectionScope *scope, const char *text, GError **error);

/* Without a name being parsed. `filter` narrows the campaign's series, and may be NULL. */
Selection *selection_of_campaign(Store *store, StoreId campaign, const SeriesFilter *filter, GError **error);

const Campaign *selection_campaign(const Selection *selection, const Series *series);

/* Whether a filter on names, systems or parameters takes this series. */
bool selection_filter_takes(const SeriesFilter *filter, const Series *series);

void selection_free(Selection *selection);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Selection, selection_free)

/* Which of the Go benchmarks that `typed` fits it means: the one whose package the others lie below, as a
 * table shows that one without a package. `typed` itself if there are none; NULL if it is ambiguous. */
const char *selection_whole_name(const GPtrArray *names, const char *typed, GError **error);
