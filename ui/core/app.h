/* The dashboard without a terminal: inputs go in, and surfaces come out. Only the UI thread uses it. */
#pragma once

#include "render/axis.h"
#include "results/arrangement.h"
#include "ui/core/queries.h"
#include "ui/core/screen.h"
#include "ui/widgets/dialog.h"
#include "ui/widgets/prompt.h"

enum { PROGRESS_REDRAW_US = 400000 };

struct App {
    const Sources *sources;
    Workers *workers;
    Feed *feed;
    Queries *queries;
    Snapshot *snapshot;  /* NULL until the store has been read; screens are drawn only after that */
    GError *store_error; /* from the last poll */

    const Screen *screen;
    GHashTable *memories; /* ScreenMemory by Screen */
    GPtrArray *dialogs;   /* the last is on top */
    GArray *hotspots;     /* of the last frame */
    GHashTable *axes;     /* see app_steady_axis */

    GPtrArray *rows; /* the snapshot's benchmarks that pass the filter */
    Cursor cursor;   /* in `rows` */
    Prompt filter;
    Arrangement arrangement;  /* its texts are interned; `filter` above stands for its own */
    const char *sweep_metric; /* likewise; NULL for `time` */
    GHashTable *places;       /* in that arrangement, by the series' id */
    Prompt list_words;        /* the filter of a screen that has a list of its own */
    RowFilter list_filter;
    bool filtering; /* keys go to the screen's filter */
    bool log_axis;

    Rect body;         /* of the last frame */
    size_t unanswered; /* counts the questions that had to wait */

    char *message; /* shown until the next key, or until the campaign's state changes */
    size_t orders; /* given in steering.c, and not yet carried out */
    bool changed;  /* since the last frame */
    bool quitting;
    bool checks_gates; /* so that a key that is held down starts one check */
    gint64 redraw_us;  /* when the progress on show is due again; 0 for none */

    Job *judging;   /* see ui/dialogs/calibrate.h */
    StoreId judged; /* the calibration that it last took up */
};

/* `sources` must outlive it. */
App *app_new(const char *store_path, StoreId campaign, const Sources *sources);

/* Waits for orders such as "stop" to be carried out, and abandons all other work. Threads that still analyse
 * a huge campaign keep the app, and end with the process. */
void app_free(App *app);

void app_handle(App *app, Input input);

/* Onto a blank surface. This is also what asks for analysis. */
void app_draw(App *app, Surface *surface);

/* Takes in the jobs that have ended, and returns whether it is worth drawing again. */
bool app_collect(App *app);

/* Whether no job is under way. */
bool app_idle(const App *app);

/* The rest is for screens and actions. */

/* Each is NULL if there is none. */
const Campaign *app_campaign(const App *app);
const Series *app_benchmark(const App *app);

Answer app_ask(App *app, const QueryType *type, Question question);

/* Says how far the work for an answer has come, and has that redrawn until the answer is in. */
void app_draw_wait(App *app, Surface *surface, Rect area, const char *heading, const char *text,
                   Answer answer);

/* Into `body`. A filter ends with the list that it was typed for. */
void app_draw_screen(App *app, Surface *surface);

/* All that the screen on show draws, with the rows that are scrolled out of sight. `is_whole` says whether
 * every question for it has been answered. */
Document *app_transcribe(App *app, bool *is_whole);

/* The filter that `/` edits on the screen on show. */
const Prompt *app_filter(const App *app);

/* Those of the screen on show. */
ScreenMemory *app_memory(App *app);
void *app_state(App *app);

/* What the plot of this name showed last, for axis_steady. Every key starts them afresh. */
Axis *app_steady_axis(App *app, const char *static_name);

/* Makes `rows` anew. The selected benchmark stays so if it passes the filter. */
void app_list_rows(App *app);

/* Does nothing if the filter hides it. */
void app_select_series(App *app, StoreId series);

void app_open_dialog(App *app, Dialog *dialog);
void app_open_message(App *app, const char *title, Style style, const char *text);
void app_show_campaign(App *app, StoreId campaign);
void app_set_filter(App *app, const char *text);
void app_say(App *app, const char *format, ...) G_GNUC_PRINTF(2, 3);
