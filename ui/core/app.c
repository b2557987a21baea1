#include "ui/core/app.h"

#include "base/error.h"
#include "base/units.h"

enum { PROGRESS_WIDTH = 30 };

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

/* One that is not arranged yet comes last. */
static int compare_places(const void *first, const void *second, void *places)
{
    const guint a = GPOINTER_TO_UINT(g_hash_table_lookup(places, &(*(Series *const *)first)->id)) - 1;
    const guint b = GPOINTER_TO_UINT(g_hash_table_lookup(places, &(*(Series *const *)second)->id)) - 1;
    return (a > b) - (a < b);
}

void app_list_rows(App *app)
{
    const StoreId selected = app_benchmark(app) ? app_benchmark(app)->id : 0;
    g_ptr_array_set_size(app->rows, 0);
    for (guint i = 0; app->snapshot && i < app->snapshot->benchmarks->len; i++) {
        Series *benchmark = app->snapshot->benchmarks->pdata[i];
        if (series_matches(benchmark, app->filter.text->str, app->snapshot->several_systems))
            g_ptr_array_add(app->rows, benchmark);
    }
    if (g_hash_table_size(app->places) > 0)
        g_ptr_array_sort_with_data(app->rows, compare_places, app->places);
    app->cursor.selected = 0;
    app->cursor.count = app->rows->len;
    app_select_series(app, selected);
}

void app_select_series(App *app, StoreId series)
{
    for (guint i = 0; i < app->rows->len; i++)
        if (((const Series *)app->rows->pdata[i])->id == series)
            app->cursor.selected = i;
}

const Prompt *app_filter(const App *app)
{
    return app->screen->own_cursor ? &app->list_words : &app->filter;
}

void app_draw_screen(App *app, Surface *surface)
{
    const Cursor *before = app->list_filter.of;
    app->list_filter.of = NULL;
    surface->filter = app->screen->own_cursor ? &app->list_filter : NULL;
    app->screen->draw(app, surface, app->body);
    surface->filter = NULL;
    if (app->list_filter.of != before && app->list_words.text->len > 0) {
        prompt_set(&app->list_words, "");
        app->filtering = false;
        app->changed = true;
    }
}

Document *app_transcribe(App *app, bool *is_whole)
{
    const Rect body = app->body;
    g_autoptr(Surface) surface = surface_new(body.x + body.width, body.y + body.height, TIER_BRAILLE);
    Document *document = surface->transcript = document_new();
    document_title(document, app_campaign(app) ? app_campaign(app)->name : _(app->screen->title));
    if (app_benchmark(app) && !app->screen->own_cursor && app->screen != &screen_campaign)
        document_heading(document, app_benchmark(app)->name);
    app->unanswered = 0;
    if (app->snapshot && !rect_empty(body))
        app_draw_screen(app, surface);
    *is_whole = app->unanswered == 0;
    return document;
}

Answer app_ask(App *app, const QueryType *type, Question question)
{
    const Answer answer = queries_ask(app->queries, app->snapshot, type, question);
    app->unanswered += !answer.value && answer.progress && !type->patient;
    return answer;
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

void app_open_message(App *app, const char *title, Style style, const char *text)
{
    Document *document = document_new();
    document_paragraph(document, style, text);
    app_open_dialog(app, dialog_pager(title, document));
}

void app_show_campaign(App *app, StoreId campaign)
{
    app->screen = &screen_campaign;
    feed_follow(app->feed, campaign);
}

void app_set_filter(App *app, const char *text)
{
    prompt_set(&app->filter, text);
    app_list_rows(app);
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
