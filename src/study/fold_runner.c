#include "study/fold_runner.h"

#include "base/pool.h"
#include "store/studies.h"

/* The pace of the run counts for as much as the rough times once this many seconds have been computed. */
static const double prior_weight_s = 1;

typedef struct {
    FoldRunner *runner;
    void *job;
    size_t folds, folds_done;
    double fold_s;
    StoreId kept_as; /* 0 if its folds are not kept in the store */
    bool done[];
} Entry;

struct FoldRunner {
    const FoldJobType *type;
    size_t threads, most_folds;
    GPtrArray *entries;
    GMutex lock; /* guards the jobs, their counts and what follows */
    const char *waiting_for;
    double expected_s, spent_s; /* on the folds computed so far */
};

static void free_entry(void *data)
{
    Entry *entry = data;
    entry->runner->type->free(entry->job);
    g_free(entry);
}

FoldRunner *fold_runner_new(const FoldJobType *type, size_t threads)
{
    FoldRunner *runner = g_new(FoldRunner, 1);
    *runner = (FoldRunner){.type = type,
                           .threads = threads ? threads : g_get_num_processors(),
                           .entries = g_ptr_array_new_with_free_func(free_entry)};
    g_mutex_init(&runner->lock);
    return runner;
}

void fold_runner_free(FoldRunner *runner)
{
    g_ptr_array_unref(runner->entries);
    g_mutex_clear(&runner->lock);
    g_free(runner);
}

void fold_runner_add(FoldRunner *runner, void *job, size_t folds, double fold_s)
{
    Entry *entry = g_malloc0(sizeof *entry + folds * sizeof(bool));
    entry->runner = runner;
    entry->job = job;
    entry->folds = folds;
    entry->fold_s = fold_s;
    g_ptr_array_add(runner->entries, entry);
    runner->most_folds = MAX(runner->most_folds, folds);
}

static void record_fold(size_t number, const double *values, size_t count, void *data)
{
    Entry *entry = data;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&entry->runner->lock);
    if (number >= entry->folds || entry->done[number])
        return;
    entry->done[number] = entry->runner->type->record(entry->job, number, values, count);
    entry->folds_done += entry->done[number];
}

static bool resume_entry(Entry *entry, Store *store, bool afresh, GError **error)
{
    g_autofree char *key = entry->runner->type->key(entry->job);
    if (!key)
        return true;
    g_autofree char *description = entry->runner->type->describe(entry->job);
    entry->kept_as = store_study(store, key, description, error);
    return entry->kept_as && (afresh ? store_drop_folds(store, entry->kept_as, error)
                                     : store_each_fold(store, entry->kept_as, record_fold, entry, error));
}

bool fold_runner_resume(FoldRunner *runner, Store *store, bool afresh, GError **error)
{
    for (size_t i = 0; i < runner->entries->len; i++)
        if (!resume_entry(runner->entries->pdata[i], store, afresh, error))
            return false;
    return true;
}

/* One call of fold_runner_run. */
typedef struct {
    FoldRunner *runner;
    Progress *progress;
    WaitReporter report;
    void *report_data;
    GMutex store_lock; /* guards the next two; it is taken before the runner's lock */
    Store *store;
    GError *error; /* the first, which ends the run */
} Shift;

static void note_wait(const char *campaign, void *data)
{
    const Shift *shift = data;
    if (shift->report)
        shift->report(campaign, shift->report_data);
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&shift->runner->lock);
    shift->runner->waiting_for = g_intern_string(campaign);
}

/* While one thread waits for a campaign, the others wait for the lock. */
static bool take_turn(Shift *shift)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&shift->store_lock);
    return !shift->error && wait_until_idle(shift->store, shift->progress, note_wait, shift, &shift->error);
}

static bool keep_fold(Shift *shift, const Entry *entry, size_t number, const double *values, size_t count,
                      const GError *failure)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&shift->store_lock);
    if (failure && !shift->error)
        shift->error = g_error_copy(failure);
    return !shift->error && !progress_cancelled(shift->progress, &shift->error) &&
           (!entry->kept_as ||
            store_add_fold(shift->store, entry->kept_as, number, values, count, &shift->error));
}

static size_t progress_steps(const Entry *entry)
{
    return (size_t)(entry->fold_s * G_USEC_PER_SEC);
}

/* Every job takes its first fold before any takes its second, so that a leaderboard fills in evenly. */
static void run_fold(size_t index, void *data)
{
    Shift *shift = data;
    FoldRunner *runner = shift->runner;
    Entry *entry = runner->entries->pdata[index % runner->entries->len];
    const size_t number = index / runner->entries->len;
    if (number >= entry->folds || entry->done[number] || !take_turn(shift))
        return;
    const gint64 start_us = g_get_monotonic_time();
    size_t count = 0;
    g_autoptr(GError) failure = NULL;
    g_autofree double *values = runner->type->compute(entry->job, number, shift->progress, &count, &failure);
    const double spent_s = (double)(g_get_monotonic_time() - start_us) / G_USEC_PER_SEC;
    if (!keep_fold(shift, entry, number, values, count, failure))
        return;
    record_fold(number, values, count, entry);
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&runner->lock);
    runner->expected_s += entry->fold_s;
    runner->spent_s += spent_s;
    progress_advance(shift->progress, progress_steps(entry));
}

bool fold_runner_run(FoldRunner *runner, Store *store, Progress *progress, WaitReporter report, void *data,
                     GError **error)
{
    for (size_t i = 0; i < runner->entries->len; i++) {
        const Entry *entry = runner->entries->pdata[i];
        progress_expect(progress, progress_steps(entry) * (entry->folds - entry->folds_done));
    }
    Shift shift = {
        .runner = runner, .progress = progress, .report = report, .report_data = data, .store = store};
    g_mutex_init(&shift.store_lock);
    pool_for_each(runner->entries->len * runner->most_folds, runner->threads, run_fold, &shift);
    g_mutex_clear(&shift.store_lock);
    if (!shift.error)
        return true;
    g_propagate_error(error, shift.error);
    return false;
}

FoldStatus fold_runner_status(FoldRunner *runner)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&runner->lock);
    FoldStatus status = {.waiting_for = runner->waiting_for};
    double left_s = 0, whole_s = 0;
    for (size_t i = 0; i < runner->entries->len; i++) {
        const Entry *entry = runner->entries->pdata[i];
        status.folds_done += entry->folds_done;
        status.fold_count += entry->folds;
        left_s += entry->fold_s * (double)(entry->folds - entry->folds_done);
        whole_s += entry->fold_s * (double)entry->folds;
    }
    /* Threads beyond the CPUs slow each other down, which the measured pace shows and the rough times do not.
     */
    const double threads = (double)runner->threads;
    const double crowding = threads / MIN(threads, g_get_num_processors());
    const double pace = (runner->spent_s + crowding * prior_weight_s) / (runner->expected_s + prior_weight_s);
    status.seconds_left = left_s * pace / threads;
    status.share_done = whole_s > 0 ? 1 - left_s / whole_s : 1;
    return status;
}

void fold_runner_visit(FoldRunner *runner, void (*visit)(const void *job, void *data), void *data)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&runner->lock);
    for (size_t i = 0; i < runner->entries->len; i++)
        visit(((const Entry *)runner->entries->pdata[i])->job, data);
}
