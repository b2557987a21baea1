/* Analysis on demand. A screen asks for what it is about to draw and gets the newest answer there is, at
 * once; whatever is missing or out of date is worked out in the background, and the screen is drawn again. So
 * only what is visible is analysed, and only when its runs have changed. */
#pragma once

#include "ui/data/feed.h"
#include "ui/data/sources.h"

typedef struct {
    const Benchmark *benchmark; /* of the present snapshot; NULL for a question about none */
    const char *metric;         /* interned, or NULL */
    gint64 option;              /* the query's own */
} Question;

typedef struct Queries Queries;

/* What a pool thread has for answering. */
typedef struct {
    Question question;
    const Campaign *campaign; /* NULL in an empty store */
    Store *store;
    Progress *progress;
    const Sources *sources;
    Queries *queries; /* for inquiry_model alone */
} Inquiry;

/* The model for the benchmark's system, which is loaded once. The caller releases it. */
Model *inquiry_model(const Inquiry *inquiry, GError **error);

typedef struct {
    void *(*answer)(const Inquiry *inquiry, GError **error); /* on a pool thread; the result never changes */
    GDestroyNotify free;
    JobPriority priority;
    guint kept_frames; /* how long an answer outlives its last use */
} QueryType;

/* Both are NULL until the first answer is in. They are valid until the UI thread next collects jobs. */
typedef struct {
    const void *value;
    const char *error;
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
