/* Analysis on demand. A screen asks for what it is about to draw and gets the newest answer there is, at
 * once; whatever is missing or out of date is worked out in the background, and the screen is drawn again. So
 * only what is visible is analysed, and only when its runs have changed. */
#pragma once

#include "ui/core/feed.h"
#include "ui/core/sources.h"

typedef struct {
    const Series *benchmark; /* of the present snapshot; NULL for a question about none */
    const char *metric;      /* interned, or NULL */
    gint64 option;           /* the query's own */
    const char *names[5];    /* likewise; each is interned, or NULL */
    const void *basis;       /* another query's answer that it builds on; see QueryType.release_basis */
    gint64 version;          /* a change has the answer worked out again, while the old one stands in */
} Question;

typedef struct Queries Queries;

/* What a pool thread has for answering. */
typedef struct {
    Question question;
    const Campaign *campaign; /* NULL in an empty store */
    Store *store;
    Progress *progress;
    const Sources *sources;
    const Snapshot *snapshot;
} Inquiry;

typedef struct {
    void *(*answer)(const Inquiry *inquiry, GError **error); /* on a pool thread; the result never changes */
    GDestroyNotify free;
    JobPriority priority;
    guint kept_frames;            /* how long an answer outlives its last use */
    GDestroyNotify release_basis; /* a basis is an atomic rc box, and is held for as long as the answer */
    bool points_into_snapshot;    /* so that is held for as long as the answer */
    bool follows_campaign;        /* renewed as the runs of any benchmark arrive */
    bool patient;                 /* the work goes on when its screen is left */
} QueryType;

/* The first two are NULL until the first answer is in. They are valid until the UI thread next collects jobs.
 */
typedef struct {
    const void *value;
    const char *error;
    const Progress *progress; /* of the work that is under way, or NULL */
    gint64 started_us;        /* when that was asked for */
} Answer;

Queries *queries_new(Workers *workers, const Sources *sources);

/* Only after workers_free. */
void queries_free(Queries *queries);

Answer queries_ask(Queries *queries, Snapshot *snapshot, const QueryType *type, Question question);

/* These enclose the drawing of a frame. The end cancels what is no longer asked for. */
void queries_begin_frame(Queries *queries);
void queries_end_frame(Queries *queries);

/* Whether an answer has come in since the last frame began. */
bool queries_changed(const Queries *queries);
