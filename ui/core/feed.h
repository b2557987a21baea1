/* What the store holds about one campaign, kept up to date by polling in the background. */
#pragma once

#include "store/campaigns.h"
#include "store/models.h"
#include "ui/core/workers.h"

/* Reference-counted, and never changes. */
typedef struct {
    GArray *campaign_ids;  /* of every campaign, oldest first; there may be thousands, so none is read */
    GPtrArray *unfinished; /* see store_unfinished_campaigns */
    Campaign *campaign;    /* the one on show; NULL if there is none */
    Campaign *unjudged;    /* the one that `calibration` names, or NULL */
    GPtrArray *benchmarks, *notices; /* its own; empty if there is none */
    size_t runs, finished;           /* good runs, and benchmarks that take no more */
    double budget_s;                 /* of a running campaign; else, or without one, NaN */
    guint definition_hash;           /* of the definition that gave it */
    bool several_systems;
    bool anything_runs; /* any campaign of the store, on this machine */
    gint64 ended;       /* changes when a campaign ends, or is imported or deleted */
    gint64 serial;      /* changes with every snapshot */
    CalibrationStatus calibration;
} Snapshot;

Snapshot *snapshot_ref(Snapshot *snapshot);
void snapshot_unref(Snapshot *snapshot);

typedef struct Feed Feed;

/* On the UI thread, with a new snapshot for it to take, or else with an error. */
typedef void (*FeedListener)(void *data, Snapshot *snapshot, const GError *error);

Feed *feed_new(Workers *workers, FeedListener listener, void *data);

/* Only after workers_free, since a poll may be under way. */
void feed_free(Feed *feed);

/* Follows `campaign` from now on. For 0, or one that has gone: the running one, else the newest. */
void feed_follow(Feed *feed, StoreId campaign);

/* Looks for changes; the listener hears nothing if there are none. */
void feed_poll(Feed *feed);

/* Processor time that the last poll took. */
gint64 feed_cost_us(const Feed *feed);
