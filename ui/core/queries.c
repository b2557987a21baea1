#include "ui/core/queries.h"

#include "base/memory.h"

/* While a campaign runs, answers are renewed in rounds, each followed by a rest this many times its cost. */
enum { REST_FACTOR = 80 };

typedef struct {
    const QueryType *type;
    StoreId benchmark;
    const char *metric;
    gint64 option;
    const char *names[5];
    const void *basis;
} Subject;

/* What an answer was made from. */
typedef struct {
    size_t runs, max_runs;
    StopReason stop;
    bool running;
    gint64 version;
    bool auto_warmup;
    StabilityRule rule;
} Stamp;

typedef struct {
    Subject subject;
    Stamp stamp;
    void *value;
    Snapshot *snapshot; /* that the value points into, or NULL */
    char *error;
    Job *job;
    gint64 started_us;
    guint64 last_frame;
} CachedAnswer;

struct Queries {
    Workers *workers;
    const Sources *sources;
    GHashTable *entries; /* Entry by Subject */
    guint64 frame;
    bool changed;
    bool round_open, round_used;
    gint64 round_started_us, round_cost_us, previous_cost_us;
};

typedef struct {
    Inquiry inquiry;
    Queries *queries;
    const QueryType *type;
    CachedAnswer *entry; /* valid unless the job is cancelled */
    Snapshot *snapshot;
    void *value;
    bool renewal;
    gint64 cost_us;
} Work;

static guint hash_subject(const void *data)
{
    const Subject *subject = data;
    return g_direct_hash(subject->type) ^ g_int64_hash(&subject->benchmark) ^ (guint)subject->option << 20;
}

static gboolean same_subject(const void *first, const void *second)
{
    const Subject *a = first, *b = second;
    return a->type == b->type && a->benchmark == b->benchmark && a->metric == b->metric &&
           a->option == b->option && a->basis == b->basis && memcmp(a->names, b->names, sizeof a->names) == 0;
}

static void forget_answer(CachedAnswer *entry)
{
    g_clear_pointer(&entry->value, entry->subject.type->free);
    g_clear_pointer(&entry->snapshot, snapshot_unref);
    g_clear_pointer(&entry->error, g_free);
}

static void hold_basis(const void *basis)
{
    if (basis)
        g_atomic_rc_box_acquire((void *)basis);
}

static void release_basis(const QueryType *type, const void *basis)
{
    if (basis)
        type->release_basis((void *)basis);
}

static void free_entry(void *data)
{
    CachedAnswer *entry = data;
    forget_answer(entry);
    release_basis(entry->subject.type, entry->subject.basis);
    g_free(entry);
}

Queries *queries_new(Workers *workers, const Sources *sources)
{
    Queries *queries = g_new0(Queries, 1);
    queries->workers = workers;
    queries->sources = sources;
    queries->entries = g_hash_table_new_full(hash_subject, same_subject, NULL, free_entry);
    return queries;
}

void queries_free(Queries *queries)
{
    g_hash_table_unref(queries->entries);
    g_free(queries);
}

static void run_work(void *data, Store *store, Progress *progress, GError **error)
{
    Work *work = data;
    const gint64 started_us = thread_cpu_us();
    work->inquiry.store = store;
    work->inquiry.progress = progress;
    work->value = work->type->answer(&work->inquiry, error);
    work->cost_us = thread_cpu_us() - started_us;
}

static void finish_work(void *data, const GError *error)
{
    Work *work = data;
    CachedAnswer *entry = work->entry;
    forget_answer(entry);
    entry->value = g_steal_pointer(&work->value);
    entry->snapshot = work->type->points_into_snapshot ? snapshot_ref(work->snapshot) : NULL;
    entry->error = error ? g_strdup(error->message) : NULL;
    entry->job = NULL;
    work->queries->changed = true;
    work->queries->round_cost_us += work->renewal ? work->cost_us : 0;
}

static void free_work(void *data)
{
    Work *work = data;
    g_clear_pointer(&work->value, work->type->free);
    release_basis(work->type, work->inquiry.question.basis);
    snapshot_unref(work->snapshot);
    g_free(work);
}

/* The first benchmark's, as the dashboard changes all together. */
static bool has_auto_warmup(const Snapshot *snapshot)
{
    const GPtrArray *all = snapshot->benchmarks;
    return all && all->len > 0 && ((const Series *)all->pdata[0])->auto_warmup;
}

static Stamp stamp_of(const Snapshot *snapshot, const QueryType *type, const Question *question)
{
    const Series *benchmark = question->benchmark;
    const bool running = snapshot->campaign && snapshot->campaign->state == CAMPAIGN_RUNNING;
    const StabilityRule rule = snapshot->campaign ? snapshot->campaign->rule : (StabilityRule){0};
    if (type->follows_campaign)
        return (Stamp){snapshot->runs,    snapshot->finished,        STOP_NONE, running,
                       question->version, has_auto_warmup(snapshot), rule};
    if (!benchmark)
        return (Stamp){.version = question->version};
    return (Stamp){benchmark->good_runs + benchmark->failed_runs,
                   benchmark->max_runs,
                   benchmark->stop,
                   benchmark->stop == STOP_NONE && running,
                   question->version,
                   benchmark->auto_warmup,
                   rule};
}

/* More runs wait for the next round; a benchmark that starts or stops does not. */
static bool is_due(const Queries *queries, Stamp made, Stamp now)
{
    if (made.stop != now.stop || made.running != now.running || made.max_runs != now.max_runs ||
        made.version != now.version || made.auto_warmup != now.auto_warmup ||
        made.rule.measure != now.rule.measure || made.rule.threshold_percent != now.rule.threshold_percent)
        return true;
    return made.runs != now.runs && (queries->round_open || !now.running);
}

Answer queries_ask(Queries *queries, Snapshot *snapshot, const QueryType *type, Question question)
{
    static const TaskType task = {run_work, finish_work, free_work};
    Subject subject = {type, question.benchmark ? question.benchmark->id : 0, question.metric,
                       question.option, .basis = question.basis};
    memcpy(subject.names, question.names, sizeof subject.names);
    CachedAnswer *entry = g_hash_table_lookup(queries->entries, &subject);
    const bool known = entry != NULL;
    if (!known) {
        entry = g_new0(CachedAnswer, 1);
        entry->subject = subject;
        hold_basis(question.basis);
        g_hash_table_insert(queries->entries, &entry->subject, entry);
    }
    entry->last_frame = queries->frame;

    const Stamp stamp = stamp_of(snapshot, type, &question);
    if (!known || (!entry->job && is_due(queries, entry->stamp, stamp))) {
        const Work work = {{question, snapshot->campaign, .sources = queries->sources, .snapshot = snapshot},
                           queries,
                           type,
                           entry,
                           snapshot_ref(snapshot),
                           .renewal = known};
        hold_basis(question.basis);
        entry->stamp = stamp;
        entry->started_us = g_get_monotonic_time();
        entry->job = (type->patient ? workers_submit : workers_submit_reader)(
            queries->workers, type->priority, &task, memory_copy(&work, sizeof work));
        queries->round_used |= known;
    }
    return (Answer){entry->value, entry->error, entry->job ? pool_job_progress(entry->job) : NULL,
                    entry->started_us};
}

void queries_begin_frame(Queries *queries)
{
    /* The cheaper of two rounds counts, so that a cost paid once, such as loading a model, stalls nothing. */
    const gint64 rest_us = REST_FACTOR * MIN(queries->round_cost_us, queries->previous_cost_us);
    queries->round_open = g_get_monotonic_time() >= queries->round_started_us + rest_us;
    queries->round_used = queries->changed = false;
    queries->frame++;
}

static gboolean drop_unwanted(G_GNUC_UNUSED void *key, void *value, void *data)
{
    const CachedAnswer *entry = value;
    const guint64 age = ((const Queries *)data)->frame - entry->last_frame;
    if (entry->job && entry->subject.type->patient)
        return FALSE;
    if (entry->job && age > 0)
        progress_cancel(pool_job_progress(entry->job));
    return age > (entry->job ? 0 : entry->subject.type->kept_frames);
}

void queries_end_frame(Queries *queries)
{
    g_hash_table_foreach_remove(queries->entries, drop_unwanted, queries);
    if (queries->round_open && queries->round_used) {
        queries->round_started_us = g_get_monotonic_time();
        queries->previous_cost_us = queries->round_cost_us;
        queries->round_cost_us = 0;
    }
}

bool queries_changed(const Queries *queries)
{
    return queries->changed;
}
