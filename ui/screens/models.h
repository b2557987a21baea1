/* What the files of screen 6 share. Only the UI thread calls these functions. */
#pragma once

#include "study/offers.h"
#include "ui/core/app.h"
#include "view/study.h"

/* What a study has found so far, with the figures that are too slow to make while drawing. */
typedef struct {
    Findings *findings;
    GHashTable *overlays; /* once complete: for each result of a distribution, a Document of its best and
                             worst benchmark */
} StudyView;

/* A study in the background pool: it is checked and estimated as soon as it is made, and computed on request.
 */
typedef struct {
    App *app;
    StudyOffer *offer;
    FollowUp question; /* for a follow-up, which has a `subject` */
    Facets subject;
    StudyView view; /* empty until it has been checked */
    char *error;    /* from the check or from the last run */
    bool running;   /* or about to */

    /* The rest is private. The pool thread that checks it sets the plan and the study. */
    Job *job, *peek;
    bool stale;
    gint64 peeked_us;
    StudyPlan plan;
    Study *study;
} StudyTask;

typedef enum { STEP_QUESTION, STEP_DATA, STEP_CANDIDATES, STEP_RESULTS, STEP_COUNT } Step;

typedef struct {
    App *app;
    Step step;
    Cursor cursors[STEP_COUNT];

    const char *files[STUDY_KINDS]; /* that the user chose; interned, or NULL */
    gint64 file_choices;            /* how often; choosing a file again reads it again */
    GPtrArray *offers; /* the StudyOffer in each row of the last frame; NULL while one is checked */
    bool offer_picked; /* else the cursor goes to the first that has enough */

    StudyOffer *offer;
    guint32 selection;             /* a bit for each of its models */
    size_t chosen[OFFER_MAX_KEYS]; /* the value of each of its keys */
    size_t key_row;                /* from 1 while the cursor is on a key, and 0 while it is on a model */
    double cost_factor;            /* the last offer_cost_factor, or 0 */
    StudyTask *task;               /* NULL while nothing is selected */

    GPtrArray *follow_ups;
    StudyTask *offered; /* one of them that the last frame offered to run, or NULL */
    const char *model;  /* the name of the selected one; NULL follows the leader */
    bool other_split;   /* than that of the main leaderboard */
    int cut_off_steps;  /* from one half */
    Views tabs;
    int first_view,
        view; /* the tab of the first view, and the open one counted from there, which outlasts a resize */
    const char *adopting; /* the model that is being trained to be the default, or NULL */
    const char *adopted;  /* the one that has been */
} ModelsScreen;

enum { VIEW_OVERVIEW = -2, CUT_OFF_STEPS = 20 };

/* models_task.c. Only while screen 6 is on show. */
ModelsScreen *models_screen(const App *app);

/* Each is NULL if there is none, or none yet. */
StudyTask *models_running(const ModelsScreen *screen);
const Leaderboard *models_leaderboard(const ModelsScreen *screen);
const StudyResult *models_selected(const ModelsScreen *screen);

/* `subject` is NULL unless it is to follow up `question`. */
StudyTask *study_task_new(const ModelsScreen *screen, FollowUp question, const Facets *subject);

/* Stops it. Its jobs keep what they need until they have ended. */
void study_task_drop(StudyTask *task);

/* Finished folds stay in the store, so a start after a stop resumes. */
void study_task_start(StudyTask *task);
void study_task_stop(StudyTask *task);

/* Call it for each frame that shows the task, to have its view renewed. */
void study_task_watch(StudyTask *task);

static inline bool study_task_complete(const StudyTask *task)
{
    return task->view.findings && task->view.findings->complete;
}

/* Makes a result of the screen's complete study the store's default or, for NULL, undoes that. */
void study_task_make_default(ModelsScreen *screen, const StudyResult *result);

/* Makes a report of the screen's complete study and its complete follow-ups, and then asks where to write it.
 */
void study_task_export(ModelsScreen *screen);

static inline double models_cut_off(const ModelsScreen *screen)
{
    return SCORES_CUT_OFF + (double)screen->cut_off_steps / CUT_OFF_STEPS;
}

/* models_setup.c: the first three steps. */
void setup_draw(ModelsScreen *screen, Surface *surface, Rect body);
void setup_go_on(App *app, Input input);
void setup_toggle(App *app, Input input);
void setup_toggle_all(App *app, Input input);
void setup_change_key(App *app, Input input);

/* models_results.c: the last step. */
void results_draw(ModelsScreen *screen, Surface *surface, Rect body);
