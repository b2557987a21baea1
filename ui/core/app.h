/* The dashboard without a terminal: inputs go in, and surfaces come out. Only the UI thread uses it. */
#pragma once

#include "render/axis.h"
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
    bool filtering; /* keys go to the filter */
    bool log_axis;

    char *message; /* shown until the next key, or until the campaign's state changes */
    size_t orders; /* given in steering.c, and not yet carried out */
    bool changed;  /* since the last frame */
    bool quitting;
    gint64 redraw_us; /* when the progress on show is due again; 0 for none */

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

/* Those of the screen on show. */
ScreenMemory *app_memory(App *app);
void *app_state(App *app);

/* What the plot of this name showed last, for axis_steady. Every key starts them afresh. */
Axis *app_steady_axis(App *app, const char *static_name);

/* Makes `rows` anew. The selected benchmark stays so if it passes the filter. */
void app_list_rows(App *app);

void app_open_dialog(App *app, Dialog *dialog);
void app_show_campaign(App *app, StoreId campaign);
void app_set_filter(App *app, const char *text);
void app_say(App *app, const char *format, ...) G_GNUC_PRINTF(2, 3);
