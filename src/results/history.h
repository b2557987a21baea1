/* Benchmarks across campaigns: their points, their changes, and the verdict on the newest. Immutable once
 * made, on any thread. */
#pragma once

#include "results/gates.h"
#include "stats/nights.h"

enum { HISTORY_MODES = 3 };

/* One benchmark in one campaign. What is unknown is NaN. It is cached in the store as it lies in memory. */
typedef struct {
    double median;
    double value;      /* what the history follows: the median, or its paired ratio to the anchor's */
    Interval interval; /* 99%, of `value` */
    float p25, p75;
    float modes[HISTORY_MODES]; /* the lowest of them, where there are several */
    guint32 runs;
    guint32 night; /* its campaign's index in Histories.nights */
    guint32 failed;
} HistoryPoint;

/* Cached likewise. */
typedef struct {
    size_t history; /* its index before the worst were put first; use `of` */
    const struct History *of;
    ChangeKind kind;
    size_t point;            /* the first at the new level */
    size_t earliest, latest; /* that it may be, with a chance of about 90% */
    double before, after;    /* values, or for the other kinds shares of them */
    double ratio;
    Interval interval; /* 99%, of the ratio */
} HistoryChange;

/* The newest campaign's value over the level before it. Cached likewise. */
typedef struct {
    size_t earlier; /* campaigns that it is judged by */
    double ratio;   /* NaN if they are too few */
    double reach;   /* how far chance takes the ratio's logarithm */
    bool is_beyond; /* it went further, as it stands or beside the other benchmarks */
} Newest;

typedef struct History {
    char *benchmark, *system, *unit;
    char *anchor, *anchor_commit; /* both "" where it has none */
    Direction better;
    GArray *points;             /* of HistoryPoint, oldest first; at least one */
    GPtrArray *changes;         /* of HistoryChange, in order of time; borrowed */
    const HistoryChange *worst; /* or NULL */
    Newest newest;
} History;

/* Many benchmarks of one system whose levels changed within a campaign of one another. */
typedef struct {
    const char *system;
    size_t night;
    size_t worse, better, among;
    double ratio; /* the median of theirs */
} JointChange;

typedef struct {
    const char *name;             /* of the campaigns; NULL for all */
    bool or_all;                  /* all are taken if no other campaign has that name */
    const char *metric;           /* NULL for `time` */
    const char *benchmark;        /* keeps only those of this name; or NULL */
    bool by_commit;               /* in the order of the commits' dates, rather than of the campaigns' */
    const double *margin_percent; /* for the gate; NULL for the newest campaign's */
} HistoryRequest;

typedef struct {
    char *name, *metric; /* the first is NULL for all campaigns */
    bool by_commit, several_systems;
    double margin_percent;
    GPtrArray *nights;    /* of Campaign, oldest first, each with the commit that it measured */
    GPtrArray *histories; /* of History, the worst changed first; at least one */
    GPtrArray *changes;   /* of HistoryChange, the worst first; borrowed */
    GArray *joint;        /* of JointChange, the largest first */
    GHashTable *records;  /* see histories_machine */
    GBytes *findings;     /* holds the changes */
} Histories;

/* It is an error if there is no such campaign, benchmark or metric. `progress` may be NULL. */
Histories *histories_load(Store *store, const HistoryRequest *request, Progress *progress, GError **error);
void histories_free(Histories *histories);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Histories, histories_free)

static inline const HistoryPoint *history_point(const History *history, size_t index)
{
    return &g_array_index(history->points, HistoryPoint, index);
}

static inline const HistoryPoint *history_last_point(const History *history)
{
    return history_point(history, history->points->len - 1);
}

static inline const Campaign *histories_night(const Histories *histories, size_t index)
{
    return histories->nights->pdata[index];
}

static inline const Campaign *history_campaign(const Histories *histories, const History *history,
                                               size_t point)
{
    return histories_night(histories, history_point(history, point)->night);
}

/* The last point before `point` that has a value, or else the first. */
size_t history_point_before(const History *history, size_t point);

/* The machine's record, as JSON, just before a change may have come and once it has; "" if there is none. */
const char *histories_machine(const Histories *histories, const HistoryChange *change, SideName side);

/* False for a level whose metric has no known direction. */
bool history_change_is_worse(const HistoryChange *change);

/* The rule of --fail-on-regression, for the newest campaign. */
GateFinding histories_judge(const Histories *histories, const History *history);
