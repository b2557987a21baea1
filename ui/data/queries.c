#include "ui/data/queries.h"

/* While a campaign runs, answers are renewed in rounds, each followed by a rest this many times its cost. */
enum { REST_FACTOR = 80 };

typedef struct {
    const QueryType *type;
    StoreId benchmark;
    const char *metric;
    gint64 option;
} Subject;

/* What an answer was made from. */
typedef struct {
    size_t runs, max_runs;
    StopReason stop;
    bool running;
} Stamp;

typedef struct {
    Subject subject;
    Stamp stamp;
    void *value;
    char *error;
    Job *job;
    guint64 last_frame;
} Entry;

struct Queries {
    Workers *workers;
    const Sources *sources;
    GHashTable *entries; /* Entry by Subject */
    guint64 frame;
    bool changed;
    bool round_open, round_used;
    gint64 round_started_us, round_cost_us, previous_cost_us;
    GMutex models_lock;
    GHashTable *models; /* Model by system */
};

typedef struct {
    Inquiry inquiry;
    const QueryType *type;
    Entry *entry; /* valid unless the job is cancelled */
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
           a->option == b->option;
}

static void forget_answer(Entry *entry)
{
    g_clear_pointer(&entry->value, entry->subject.type->free);
    g_clear_pointer(&entry->error, g_free);
}

static void free_entry(void *data)
{
    forget_answer(data);
    g_free(data);
}

Queries *queries_new(Workers *workers, const Sources *sources)
{
    Queries *queries = g_new0(Queries, 1);
    queries->workers = workers;
    queries->sources = sources;
    queries->entries = g_hash_table_new_full(hash_subject, same_subject, NULL, free_entry);
    queries->models = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)model_unref);
    g_mutex_init(&queries->models_lock);
    return queries;
}

void queries_free(Queries *queries)
{
    g_hash_table_unref(queries->entries);
    g_hash_table_unref(queries->models);
    g_mutex_clear(&queries->models_lock);
    g_free(queries);
}

Model *inquiry_model(const Inquiry *inquiry, GError **error)
{
    Queries *queries = inquiry->queries;
    const ModelRequest request = {.system = inquiry->question.benchmark->system};
    g_mutex_lock(&queries->models_lock);
    Model *model = g_hash_table_lookup(queries->models, request.system);
    if (!model) {
        model = inquiry->sources->choose_model(inquiry->store, &request, inquiry->progress, error);
        if (model)
            g_hash_table_insert(queries->models, g_strdup(request.system), model);
    }
    g_mutex_unlock(&queries->models_lock);
    return model ? model_ref(model) : NULL;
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
    Entry *entry = work->entry;
    forget_answer(entry);
    entry->value = g_steal_pointer(&work->value);
    entry->error = error ? g_strdup(error->message) : NULL;
    entry->job = NULL;
    work->inquiry.queries->changed = true;
    work->inquiry.queries->round_cost_us += work->renewal ? work->cost_us : 0;
}

static void free_work(void *data)
{
    Work *work = data;
    g_clear_pointer(&work->value, work->type->free);
    snapshot_unref(work->snapshot);
    g_free(work);
}

static Stamp stamp_of(const Snapshot *snapshot, const Benchmark *benchmark)
{
    if (!benchmark)
        return (Stamp){0};
    return (Stamp){benchmark->good_runs + benchmark->failed_runs, benchmark->max_runs, benchmark->stop,
                   benchmark->stop == STOP_NONE && snapshot->campaign->state == CAMPAIGN_RUNNING};
}

/* More runs wait for the next round; a benchmark that starts or stops does not. */
static bool is_due(const Queries *queries, Stamp made, Stamp now)
{
    if (made.stop != now.stop || made.running != now.running || made.max_runs != now.max_runs)
        return true;
    return made.runs != now.runs && (queries->round_open || !now.running);
}

Answer queries_ask(Queries *queries, Snapshot *snapshot, const QueryType *type, Question question)
{
    static const TaskType task = {run_work, finish_work, free_work};
    const Subject subject = {type, question.benchmark ? question.benchmark->id : 0, question.metric,
                             question.option};
    Entry *entry = g_hash_table_lookup(queries->entries, &subject);
    const bool known = entry != NULL;
    if (!known) {
        entry = g_new0(Entry, 1);
        entry->subject = subject;
        g_hash_table_insert(queries->entries, &entry->subject, entry);
    }
    entry->last_frame = queries->frame;

    const Stamp stamp = stamp_of(snapshot, question.benchmark);
    if (!known || (!entry->job && is_due(queries, entry->stamp, stamp))) {
        const Work work = {{question, snapshot->campaign, .sources = queries->sources, .queries = queries},
                           type,
                           entry,
                           snapshot_ref(snapshot),
                           .renewal = known};
        entry->stamp = stamp;
        entry->job = workers_submit(queries->workers, type->priority, &task, g_memdup2(&work, sizeof work));
        queries->round_used |= known;
    }
    return (Answer){entry->value, entry->error};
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
    const Entry *entry = value;
    const guint64 age = ((const Queries *)data)->frame - entry->last_frame;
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
