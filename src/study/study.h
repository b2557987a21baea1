/* A study: models compared on benchmarks that were held out of their training, as by Baydoun et al. for
 * distributions and by Laaber, Basmaci and Salza (2021) for stability. Its folds are computed on several
 * threads, kept in the store as they finish, and not computed again. Threads and interruptions change no
 * result. */
#pragma once

#include "store/store.h"
#include "study/findings.h"

typedef struct {
    GPtrArray *datasets; /* of Dataset, each studied by itself; or */
    StabilityData *tables;
    bool longest_only; /* see stability_settings_new */
} StudyData;

void study_data_clear(StudyData *data);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(StudyData, study_data_clear)

/* The tables in `files`, which ends in NULL, with the plan's runs. Without files, the store's benchmarks. */
bool study_data_load_tables(StudyData *data, const StudyPlan *plan, const char *const *files, Store *store,
                            GError **error);

typedef struct Study Study;

/* Fails, saying why, unless there is enough data, which must outlive it. It computes nothing yet. */
Study *study_new(const StudyPlan *plan, const StudyData *data, GError **error);
void study_free(Study *study);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Study, study_free)

/* Adds a plan that differs from the first in its models or settings alone. Call it before the functions
 * below. */
bool study_add_part(Study *study, const StudyPlan *part, const StudyData *data, GError **error);

/* Takes in the folds that the store has kept or, if `afresh`, discards them. Without it nothing is kept. */
bool study_resume(Study *study, Store *store, bool afresh, GError **error);

/* Told the name of each campaign that is waited for, and NULL when the wait is over. */
typedef void (*WaitReporter)(const char *campaign, void *data);

/* Computes the remaining folds and keeps each in `store`, which nothing else may use meanwhile. Between folds
 * it waits for this machine's campaigns, and tells `report`, which may be NULL. */
bool study_run(Study *study, Store *store, Progress *progress, WaitReporter report, GError **error);

/* Any thread may call these two at any time. */
StudyStatus study_status(Study *study);
Findings *study_findings(Study *study);

/* Computing would disturb a campaign's measurements. This returns once none of this store runs, or is about
 * to, on this host. It fails if `progress` is cancelled first, or the store cannot be read. `report` may be
 * NULL. */
bool wait_until_idle(Store *store, const Progress *progress, WaitReporter report, void *data, GError **error);
