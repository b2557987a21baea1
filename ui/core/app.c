#include "ui/core/app.h"

#include "base/units.h"
#include "ui/core/actions.h"
#include "ui/core/frame.h"
#include "ui/dialogs/calibrate.h"
#include "ui/widgets/picker.h"

#include <poll.h>

enum { PROGRESS_REDRAW_US = 400000, PROGRESS_WIDTH = 30, MOST_RUNS_AWAITED = 500000 };

#define LIST_SCREEN(name) &(name),
const Screen *const screens[] = {SCREENS(LIST_SCREEN) NULL};

const Campaign *app_campaign(const App *app)
{
    return app->snapshot ? app->snapshot->campaign : NULL;
}

const Series *app_benchmark(const App *app)
{
    return app->cursor.selected < app->rows->len ? app->rows->pdata[app->cursor.selected] : NULL;
}

/* The selected benchmark stays so if it passes the filter. */
static void list_rows(App *app)
{
    const StoreId selected = app_benchmark(app) ? app_benchmark(app)->id : 0;
    g_ptr_array_set_size(app->rows, 0);
    app->cursor.selected = 0;
    for (guint i = 0; app->snapshot && i < app->snapshot->benchmarks->len; i++) {
        Series *benchmark = app->snapshot->benchmarks->pdata[i];
        const char *typed = app->filter.text->str;
        if (!typed_matches(typed, benchmark->name) &&
            !(app->snapshot->several_systems && typed_matches(typed, benchmark->system)))
            continue;
        if (benchmark->id == selected)
            app->cursor.selected = app->rows->len;
        g_ptr_array_add(app->rows, benchmark);
    }
    app->cursor.count = app->rows->len;
}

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
        g_hash_table_remove_all(app->axes);
    }
    if (before && after && (before->id != after->id || before->state != after->state))
        g_clear_pointer(&app->message, g_free);
    Snapshot *old = app->snapshot;
    app->snapshot = snapshot;
    list_rows(app);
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
    g_free(app->message);
    g_free(app);
}

static void edit_filter(App *app, Input input)
{
    if (input.key == INPUT_ESCAPE)
        prompt_set(&app->filter, "");
    if (input.key == INPUT_ESCAPE || input.key == INPUT_ENTER)
        app->filtering = false;
    else if (!prompt_edit(&app->filter, input.key))
        cursor_move(&app->cursor, input);
    list_rows(app);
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
        actions_run(app, input);
}

void app_draw(App *app, Surface *surface)
{
    app->changed = false;
    app->redraw_us = app->judging ? g_get_monotonic_time() + PROGRESS_REDRAW_US : 0;
    queries_begin_frame(app->queries);
    const Rect body = frame_draw(app, surface);
    if (!rect_empty(body)) {
        if (app->snapshot)
            app->screen->draw(app, surface, body);
        if (app->dialogs->len > 0) {
            Dialog *top = app->dialogs->pdata[app->dialogs->len - 1];
            top->draw(top, surface);
        }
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

Answer app_ask(App *app, const QueryType *type, Question question)
{
    return queries_ask(app->queries, app->snapshot, type, question);
}

void app_draw_wait(App *app, Surface *surface, Rect area, const char *heading, const char *text,
                   Answer answer)
{
    const Rect below = panel_message(surface, area, heading, text);
    const gint64 now_us = g_get_monotonic_time();
    app->redraw_us = now_us + PROGRESS_REDRAW_US;
    const gint64 seconds = (now_us - answer.started_us) / G_USEC_PER_SEC;
    if (!answer.progress || seconds < 1)
        return;
    Rect line = rect_centre(below, PROGRESS_WIDTH + 6, 1);
    panel_progress(surface, rect_cut_left(&line, PROGRESS_WIDTH), progress_fraction(answer.progress),
                   STYLE_ACCENT);
    surface_write_right(surface, &line, STYLE_FAINT, units_format_clock((double)seconds).text);
}

static void *find_or_add(GHashTable *table, const void *key, size_t size)
{
    void *value = g_hash_table_lookup(table, key);
    if (!value) {
        value = g_malloc0(size);
        g_hash_table_insert(table, (void *)key, value);
    }
    return value;
}

ScreenMemory *app_memory(App *app)
{
    return find_or_add(app->memories, app->screen, sizeof(ScreenMemory) + app->screen->state_size);
}

void *app_state(App *app)
{
    return app_memory(app)->state;
}

Axis *app_steady_axis(App *app, const char *static_name)
{
    return find_or_add(app->axes, static_name, sizeof(Axis));
}

void app_open_dialog(App *app, Dialog *dialog)
{
    g_ptr_array_add(app->dialogs, dialog);
    app->changed = true;
}

void app_show_campaign(App *app, StoreId campaign)
{
    app->screen = &screen_campaign;
    feed_follow(app->feed, campaign);
}

void app_set_filter(App *app, const char *text)
{
    prompt_set(&app->filter, text);
    list_rows(app);
}

void app_say(App *app, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_free(app->message);
    app->message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    app->changed = true;
}
