/* What the files of screen 6 share. */
#pragma once

#include "ui/screens/models_experiment.h"

typedef enum { STEP_QUESTION, STEP_DATA, STEP_CANDIDATES, STEP_RESULTS, STEP_COUNT } Step;

typedef struct {
    App *app;
    Step step;
    Cursor cursors[STEP_COUNT];

    const char *files[TOPIC_COUNT]; /* that the user chose; interned, or NULL */
    gint64 file_choices;            /* how often; choosing a file again reads it again */
    GPtrArray *offers;              /* the Material in each row of the last frame; NULL in other rows */
    bool offer_picked;              /* else the cursor goes to the first that has enough */

    Material *material;
    guint32 selection; /* a bit for each of its entrants */
    size_t threshold;  /* in material_thresholds */
    Experiment *study; /* NULL while nothing is selected */

    GPtrArray *extras;   /* the experiments that views have asked for */
    Experiment *offered; /* one of them that the last frame offered to run, or NULL */
    const char *model;   /* the name of the selected one; NULL follows the leader */
    FoldSplit split;
    int cut_off_steps; /* from one half */
    Views views;
    const char *adopting; /* the model that is being trained to be the default, or NULL */
    const char *adopted;  /* the one that has been */
} Guide;

/* Only while screen 6 is on show. */
Guide *guide_of(const App *app);

/* models_setup.c: the first three steps. */
void setup_draw(Guide *guide, Surface *surface, Rect body);
void setup_go_on(App *app, Input input);
void setup_toggle(App *app, Input input);
void setup_toggle_all(App *app, Input input);
void setup_move_threshold(App *app, Input input);

/* models_files.c */
void files_open_picker(Guide *guide, Topic topic);

/* models_board.c: the last step. */
void board_draw(Guide *guide, Surface *surface, Rect body);
void board_explain(App *app, Input input);

/* These two are NULL until the study has been checked. */
const Board *guide_board(const Guide *guide);
const Standing *guide_selected(const Guide *guide);

/* NULL if none is. */
Experiment *guide_running(const Guide *guide);

/* What the views of the selected model are given. */
typedef struct {
    Guide *guide;
    const Standing *standing;
} Focus;

/* The complete standings of more computing for the selected model. Until there are any it returns NULL, and
 * draws the offer to compute them, or how far that has come. */
const Standings *focus_extra(const Focus *focus, Aim aim, const char *explanation, Surface *surface,
                             Rect area);

/* Draws faint text in as many rows as it takes off the bottom of `area`, if that has room to spare. */
void focus_footnote(Surface *surface, Rect *area, const char *text);

/* models_distribution.c and models_stability.c */
enum { DISTRIBUTION_VIEWS = 4, STABILITY_VIEWS = 5 };
extern const Panel distribution_views[DISTRIBUTION_VIEWS], stability_views[STABILITY_VIEWS];
void stability_move_cut_off(App *app, Input input);
