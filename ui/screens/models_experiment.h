/* A study in the background pool: it is checked and estimated as soon as it is made, and computed on request.
 * Only the UI thread calls these functions. */
#pragma once

#include "ui/core/app.h"
#include "ui/screens/models_dataset.h"
#include "ui/screens/models_standings.h"

typedef enum {
    AIM_LEADERBOARD,
    AIM_RUNS,       /* one method, from several numbers of runs */
    AIM_IMPORTANCE, /* one classifier, without each category and with each feature shuffled */
    AIM_GRID,       /* one model, at each threshold and number of iterations */
} Aim;

typedef struct {
    Aim aim;
    const char *models; /* interned; a list as for --models */
    double threshold_percent;
    FoldSplit split; /* for AIM_IMPORTANCE and AIM_GRID */
} Recipe;

typedef struct {
    App *app;
    Material *material;
    Recipe recipe;
    Standings *standings; /* NULL until it has been checked */
    char *error;          /* from the check or from the last run */
    bool running;         /* or about to */

    /* The rest is private. The pool thread that checks it sets the plan and one of the studies. */
    Job *job, *peek;
    bool stale;
    gint64 peeked_us;
    StabilityPlan *plan;
    StabilityStudy *stability;
    DistributionStudy *distribution;
} Experiment;

Experiment *experiment_new(App *app, Material *material, Recipe recipe);

/* Stops it. Its jobs keep what they need until they have ended. */
void experiment_drop(Experiment *experiment);

/* Finished folds stay in the store, so a start after a stop resumes. */
void experiment_start(Experiment *experiment);
void experiment_stop(Experiment *experiment);

/* Call it for each frame that shows the experiment, to have its standings renewed. */
void experiment_watch(Experiment *experiment);

/* Trains a model of a complete leaderboard and makes it the store's default or, without a name, undoes that.
 * `done` gets a sentence on what has changed, or else the error. */
typedef void (*AdoptionListener)(void *data, const char *sentence, const GError *error);
void experiment_adopt(Experiment *experiment, const char *name, FoldSplit split, AdoptionListener done,
                      void *data);
