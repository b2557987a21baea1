/* The dashboard's life, and the way of each input and frame to the screens, which app.c serves. */
#include "base/memory.h"
#include "ui/core/app.h"

#include "ui/core/actions.h"
#include "ui/core/frame.h"
#include "ui/dialogs/arrange.h"
#include "ui/dialogs/calibrate.h"

#include <poll.h>

enum { MOST_RUNS_AWAITED = 500000 };

static void take_snapshot(void *data, Snapshot *snapshot, const GError *error)
{
    App *app = data;
    app->changed = true;
    g_clear_error(&app->store_error);
    if (error) {
        app->store_error = g_error_copy(error);
        return;
    }
    const Campaign *before = app_campaign(app), *after = snapshot->campaign;
    if (before && after && before->id != after->id) {
        prompt_set(&app->filter, "");
        app->arrangement = (Arrangement){0};
        app->sweep_metric = NULL;
        g_hash_table_remove_all(app->axes);
    }
    if (before && after && (before->id != after->id || before->state != after->state))
        g_clear_pointer(&app->message, g_free);
    Snapshot *old = app->snapshot;
    app->snapshot = snapshot;
    app_list_rows(app);
    g_clear_pointer(&old, snapshot_unref);
    calibrator_follow(app);
}

static void free_dialog(void *data)
{
    Dialog *dialog = data;
    dialog->free(dialog);
}

App *app_new(const char *store_path, StoreId campaign, const Sources *sources)
{
    App *app = g_new0(App, 1);
    app->sources = sources;
    app->workers = workers_new(store_path);
    app->feed = feed_new(app->workers, take_snapshot, app);
    app->queries = queries_new(app->workers, sources);
    app->screen = screens[0];
    app->memories = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    app->axes = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    app->dialogs = g_ptr_array_new_with_free_func(free_dialog);
    app->rows = g_ptr_array_new();
    app->changed = true;
    prompt_init(&app->filter);
    prompt_init(&app->list_words);
    app->list_filter = (RowFilter){app->list_words.text, .rows = g_array_new(FALSE, FALSE, sizeof(size_t))};
    app->places = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    feed_follow(app->feed, campaign);
    return app;
}

static void clear_state(void *screen, void *memory, G_GNUC_UNUSED void *data)
{
    if (((const Screen *)screen)->clear_state)
        ((const Screen *)screen)->clear_state(((ScreenMemory *)memory)->state);
}

void app_free(App *app)
{
    while (app->orders > 0) {
        poll(&(struct pollfd){pool_wake_fd(workers_pool(app->workers)), POLLIN, 0}, 1, -1);
        app_collect(app);
    }
    /* A sort of millions of runs cannot be cancelled, and nobody who quits should wait for it. */
    if (app->snapshot && app->snapshot->runs > MOST_RUNS_AWAITED && !workers_stop(app->workers))
        return;
    workers_free(app->workers);
    queries_free(app->queries);
    feed_free(app->feed);
    g_ptr_array_unref(app->dialogs);
    g_ptr_array_unref(app->rows);
    g_hash_table_foreach(app->memories, clear_state, NULL);
    g_hash_table_unref(app->memories);
    g_hash_table_unref(app->axes);
    g_clear_pointer(&app->hotspots, g_array_unref);
    g_clear_pointer(&app->snapshot, snapshot_unref);
    g_clear_error(&app->store_error);
    prompt_clear(&app->filter);
    prompt_clear(&app->list_words);
    g_array_unref(app->list_filter.rows);
    g_hash_table_unref(app->places);
    g_free(app->message);
    g_free(app);
}

static void edit_filter(App *app, Input input)
{
    Prompt *filter = (Prompt *)app_filter(app);
    if (input.key == INPUT_ESCAPE)
        prompt_set(filter, "");
    Cursor *cursor = app->screen->own_cursor ? (Cursor *)app->list_filter.of : &app->cursor;
    if (input.key == INPUT_ESCAPE || input.key == INPUT_ENTER)
        app->filtering = false;
    else if (prompt_edit(filter, input.key))
        g_array_set_size(app->list_filter.rows, 0);
    else if (cursor)
        cursor_move(cursor, input);
    app_list_rows(app);
}

/* A key must not act on a row that the filter hides. */
static void run_action(App *app, Input input)
{
    const Screen *before = app->screen;
    const bool is_narrowed = app->list_words.text->len > 0;
    if (is_narrowed && input.key == INPUT_ESCAPE)
        prompt_set(&app->list_words, "");
    else if (is_narrowed && app->list_filter.rows->len == 0)
        actions_run_general(app, input);
    else
        actions_run(app, input);
    if (app->screen != before)
        prompt_set(&app->list_words, "");
}

static void handle_dialog(App *app, Input input)
{
    Dialog *dialog = app->dialogs->pdata[app->dialogs->len - 1];
    dialog->handle(dialog, input);
    if (dialog->closed)
        g_ptr_array_remove(app->dialogs, dialog);
}

void app_handle(App *app, Input input)
{
    app->changed = true;
    if (input.key == INPUT_CLICK && app->hotspots) {
        input = hotspots_find(app->hotspots, input.x, input.y);
        /* A click is no typing: it ends the filter's editing, and then acts as usual. */
        app->filtering &= input.key == INPUT_NONE || input.key == INPUT_ENTER || input.key == INPUT_ESCAPE;
    }
    if (input.key == INPUT_NONE)
        return;
    g_clear_pointer(&app->message, g_free);
    g_hash_table_remove_all(app->axes);
    if (app->dialogs->len > 0)
        handle_dialog(app, input);
    else if (app->filtering)
        edit_filter(app, input);
    else
        run_action(app, input);
}

/* The rows keep their old order until the new one is known. */
static void follow_arrangement(App *app)
{
    const Arranged *arranged = arrange_ask(app);
    const bool is_ordered = app->arrangement.sort || app->arrangement.group;
    if (is_ordered ? !arranged : g_hash_table_size(app->places) == 0)
        return;
    g_hash_table_remove_all(app->places);
    for (guint i = 0; is_ordered && i < arranged->series->len; i++) {
        const Series *series = arranged->series->pdata[i];
        g_hash_table_insert(app->places, memory_copy(&series->id, sizeof series->id),
                            GUINT_TO_POINTER(i + 1));
    }
    app_list_rows(app);
}

void app_draw(App *app, Surface *surface)
{
    app->changed = false;
    app->redraw_us = app->judging ? g_get_monotonic_time() + PROGRESS_REDRAW_US : 0;
    queries_begin_frame(app->queries);
    follow_arrangement(app);
    /* The frame comes second, as its status and its keys depend on the screen's list. */
    app->body = layout_frame(surface->width, surface->height).body;
    if (app->snapshot && !rect_empty(app->body))
        app_draw_screen(app, surface);
    if (!rect_empty(frame_draw(app, surface)) && app->dialogs->len > 0) {
        Dialog *top = app->dialogs->pdata[app->dialogs->len - 1];
        top->draw(top, surface);
    }
    queries_end_frame(app->queries);
    g_clear_pointer(&app->hotspots, g_array_unref);
    app->hotspots = g_steal_pointer(&surface->hotspots);
}

bool app_collect(App *app)
{
    pool_collect(workers_pool(app->workers));
    return app->changed || queries_changed(app->queries) ||
           (app->redraw_us && g_get_monotonic_time() >= app->redraw_us);
}

bool app_idle(const App *app)
{
    return pool_idle(workers_pool(app->workers));
}
