/* Campaigns and their benchmarks, as the store holds them. */
#pragma once

#include "stats/measure.h"
#include "store/parameters.h"
#include "store/problems.h"
#include "store/revisions.h"
#include "store/store.h"

#define MARGIN_PERCENT_DEFAULT 2.0

typedef enum {
    CAMPAIGN_WAITING, /* for its turn on the machine */
    CAMPAIGN_RUNNING,
    CAMPAIGN_PAUSED,
    CAMPAIGN_DONE,
    CAMPAIGN_STOPPED,
    CAMPAIGN_INTERRUPTED, /* unfinished, and its supervisor is gone */
} CampaignState;

/* A campaign's machines in brief; store/nodes.h has each. The counts hold while it is live. */
typedef struct {
    size_t queued, troubled; /* the latter are lost or have failed */
    bool all_elsewhere;      /* it has some, and none of those with work left is the supervisor's own */
    guint version;           /* changes when the state of any does */
    char *waits_for;         /* whose turn one of them waits for, or NULL; not yet safe for a terminal */
} MachineTally;

typedef struct {
    StoreId id;
    char *name;       /* no other campaign has it: "sort", or "sort-1" and "sort-2" once that is reused */
    char *given_name; /* "sort" for each of those; it means the newest */
    CampaignState state;
    bool imported;
    char *host;  /* where it was started; NULL for an import */
    int pid;     /* of its living supervisor, else 0 */
    char *error; /* why the supervisor gave up, or NULL */
    gint64 created_us;
    double elapsed_s;   /* spent measuring; updated about once a second */
    double remaining_s; /* the supervisor's estimate, or NaN */
    double longest_s;   /* what it may still take, which is known before that estimate; or NaN */
    StabilityRule rule;
    guint64 seed;
    double margin_percent; /* of equivalence, in a comparison */
    bool until_decided; /* its runs ended when the comparisons were decided, so their tests are sequential */
    char *by;           /* each benchmark is compared with itself at this parameter's first value; or NULL */
    bool against_first; /* unrelated benchmarks are compared with the first too */
    Commit commit;      /* that was checked out where it started */
    char *anchor;       /* the value of `rev` that is measured only as a yardstick for the other; or NULL */
    bool is_bisection;
    char *note;     /* the user's, or NULL */
    char *activity; /* what its supervisor does before it can measure, such as "building main"; or NULL */
    char *metric;   /* the one with samples that is shown, judged and compared by default; NULL for `time` */
    MachineTally machines;
} Campaign;

/* Why a benchmark takes no more runs. */
typedef enum {
    STOP_NONE, /* it is still being measured */
    STOP_STABLE,
    STOP_EXACT_RUNS,
    STOP_MAX_RUNS,
    STOP_BUDGET,
    STOP_OUT_OF_REACH,
    STOP_FAILED,
    STOP_USER,
    STOP_IMPORTED,
    STOP_PREDICTED_UNSTABLE,
    STOP_DECIDED,
    STOP_BROKEN,
} StopReason;

/* These numbers are stored. Go's output is SERIES_GO also when it was imported; see Campaign.imported. */
typedef enum { SERIES_COMMAND = 0, SERIES_GO = 1, SERIES_IMPORTED = 2 } SeriesKind;

/* As in JSON, ending in NULL. */
extern const char *const series_kind_names[];

/* One benchmark on one system in one campaign. */
typedef struct {
    StoreId id, campaign;
    char *name, *system;
    char *base_name; /* the same for all values of its parameters: "gzip -{level}", "sort.BenchmarkInts" */
    Parameters parameters;
    SeriesKind kind;
    char *program; /* a digest of what it runs, or NULL */
    char *command; /* for people to read; NULL for an import */
    size_t entry;  /* which of the definition's benchmarks it is, or comes from */
    size_t min_runs, max_runs;
    bool auto_warmup; /* its results leave out the runs or samples before they settle */
    StopReason stop;
    char *failure;       /* with STOP_FAILED, the cause in a few words */
    GPtrArray *problems; /* of a Go benchmark */
    size_t good_runs, failed_runs;
} Series;

/* How the topics start that tell what `only_changed` left out, and why it kept a whole package. */
#define NOTICE_UNCHANGED "unchanged"
#define NOTICE_DOUBT "unchanged-doubt"

/* Something that the user should know about a campaign, such as counters that could not be read. */
typedef struct {
    StoreId benchmark; /* 0 if it concerns the whole campaign */
    char *topic;       /* not translated */
    char *text;
} Notice;

/* Names are as in JSON (NULL for STOP_NONE). */
const char *campaign_state_name(CampaignState state);
const char *stop_reason_name(StopReason reason);

/* STOP_NONE for NULL, or a name that is not known. */
StopReason stop_reason_from_name(const char *name);

/* Its state, translated; "imported" for an import that has ended. */
const char *campaign_state_label(const Campaign *campaign);

/* A translated clause such as "the time budget ran out". */
const char *stop_reason_label(StopReason reason);

/* Waiting, running or paused. */
bool campaign_is_live(const Campaign *campaign);

/* Whether other work on this machine would disturb it now. */
bool campaign_measures_here(const Campaign *campaign);

void campaign_free(Campaign *campaign);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Campaign, campaign_free)
void series_free(Series *benchmark);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Series, series_free)

/* For a series of which only the name, command and kind are known: replaces base_name and parameters by what
 * the name says, and tells Go's among the imported. */
void series_infer_from_name(Series *series);

/* The one with that id among the result of store_series, or NULL. */
const Series *series_find(const GPtrArray *benchmarks, StoreId id);

/* Whether those of store_series ran on more than one system. */
bool series_span_systems(const GPtrArray *benchmarks);

/* Reading. Each returns NULL on an error; arrays own their elements, and are in the order of creation. */
GPtrArray *store_campaigns(Store *store, GError **error);
Campaign *store_campaign(Store *store, StoreId id, GError **error);
GPtrArray *store_campaigns_of(Store *store, const StoreId *ids, size_t count, GError **error);
GPtrArray *store_series(Store *store, StoreId campaign, GError **error);
GPtrArray *store_notices(Store *store, StoreId campaign, GError **error);

/* Whether Go benchmarks were left out for being unchanged; and whether that leaves it no series. */
bool store_campaign_left_some_out(Store *store, StoreId campaign);
bool store_campaign_left_all_out(Store *store, StoreId campaign);

/* Those that are waiting, running or paused, or that were until their supervisor died. */
GPtrArray *store_unfinished_campaigns(Store *store, GError **error);

/* By name, with or without "campaign:" before it. A reused one means its newest. The error suggests a similar
 * name. */
Campaign *store_find_campaign(Store *store, const char *name, GError **error);

/* The campaign file that it runs, with every default filled in; "" for an import. */
char *store_campaign_definition(Store *store, StoreId campaign, GError **error);

/* The record of the machine that a system's runs were taken on, as JSON; "" if there is none. */
char *store_machine_record(Store *store, StoreId campaign, const char *system, GError **error);

/* Writing. Those that add a row return its id, or 0 on an error. */

/* Takes the names, state, host, created_us (0 for now) and the settings from `campaign`. given_name may be
 * NULL for the name. A name that is taken gets a number, and so does its holder. `definition` is NULL for an
 * import. */
StoreId store_add_campaign(Store *store, const Campaign *campaign, const char *definition, GError **error);

/* Saves state, pid, error, activity, elapsed_s and remaining_s. */
bool store_update_campaign(Store *store, const Campaign *campaign, GError **error);

bool store_set_definition(Store *store, StoreId campaign, const char *definition, GError **error);

/* Takes everything from `benchmark` but its id and its counts of runs. base_name may be NULL for the name. */
StoreId store_add_series(Store *store, const Series *benchmark, GError **error);

/* With its runs and notices. */
bool store_remove_series(Store *store, StoreId benchmark, GError **error);

/* Saves min_runs, max_runs, stop, failure, program and problems. */
bool store_update_series(Store *store, const Series *benchmark, GError **error);

/* A later notice on the same topic and benchmark replaces the earlier one. */
bool store_add_notice(Store *store, StoreId campaign, StoreId benchmark, const char *topic, const char *text,
                      GError **error);

StoreId store_add_machine(Store *store, StoreId campaign, const char *system, const char *node,
                          const char *record, GError **error);
