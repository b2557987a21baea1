/* The other half of screen 1: every campaign in the store, newest first. */
#include "base/error.h"
#include "ui/core/app.h"
#include "ui/core/frame.h"
#include "ui/dialogs/campaigns.h"
#include "ui/screens/benchmark_panel.h"

#include <math.h>

typedef struct {
    size_t benchmarks, failed, runs;
} Totals;

static void *count_totals(const Inquiry *inquiry, GError **error)
{
    g_autoptr(GPtrArray) benchmarks = store_series(inquiry->store, inquiry->question.option, error);
    if (!benchmarks)
        return NULL;
    Totals *totals = g_new0(Totals, 1);
    totals->benchmarks = benchmarks->len;
    for (guint i = 0; i < benchmarks->len; i++) {
        const Series *benchmark = benchmarks->pdata[i];
        totals->runs += benchmark->good_runs;
        totals->failed += benchmark->stop == STOP_FAILED;
    }
    return totals;
}

/* Counted afresh each time a row comes into view. */
static const QueryType totals_query = {count_totals, g_free, JOB_NORMAL, .kept_frames = 0};

static const Campaign *campaign_at(const App *app, size_t row)
{
    const GPtrArray *campaigns = app->snapshot->campaigns;
    return row < campaigns->len ? campaigns->pdata[campaigns->len - 1 - row] : NULL;
}

static void count_cell(Grid *grid, Style style, size_t count)
{
    g_autofree char *text = g_strdup_printf("%zu", count);
    grid_cell(grid, style, text);
}

static void draw_row(App *app, Grid *grid)
{
    const Campaign *campaign = campaign_at(app, grid->row);
    g_autoptr(GDateTime) created = g_date_time_new_from_unix_local(campaign->created_us / G_USEC_PER_SEC);
    g_autofree char *date = created ? g_date_time_format(created, "%F %R") : g_strdup("–");
    const bool shown = campaign == app_campaign(app);
    grid_cell(grid, shown ? STYLE_STRONG : STYLE_PLAIN, campaign->name);
    grid_cell(grid, campaign->state == CAMPAIGN_DONE ? STYLE_PLAIN : campaign_state_style(campaign->state),
              campaign_state_label(campaign));
    grid_cell(grid, STYLE_PLAIN, date);
    grid_cell(grid, STYLE_PLAIN, campaign->host ? campaign->host : "–");
    grid_cell(grid, STYLE_PLAIN, units_format_clock(campaign->host ? campaign->elapsed_s : NAN).text);

    const Totals *totals = app_ask(app, &totals_query, (Question){.option = campaign->id}).value;
    if (!totals)
        return;
    count_cell(grid, STYLE_PLAIN, totals->benchmarks);
    count_cell(grid, totals->failed ? STYLE_BAD : STYLE_FAINT, totals->failed);
    if (shown || !campaign_is_live(campaign))
        count_cell(grid, STYLE_PLAIN, shown ? app->snapshot->runs : totals->runs);
}

static void draw(App *app, Surface *surface, Rect body)
{
    const GPtrArray *campaigns = app->snapshot->campaigns;
    if (campaigns->len == 0 && benchmark_panel_draw_absence(app, surface, body))
        return;
    int name_width = 0;
    for (guint i = 0; i < campaigns->len; i++)
        name_width = MAX(name_width, surface_measure(campaign_at(app, i)->name));
    const GridColumn columns[] = {
        {_("CAMPAIGN"), MIN(name_width, 16), .widest = name_width + 2},
        {_("STATE"), .width = 11},
        {_("STARTED"), .width = 16},
        {_("HOST"), 10, .widest = 20, .optional = 4},
        {_("TOOK"), 6, .right = true, .optional = 2},
        {_("BENCHMARKS"), .right = true, .optional = 1},
        {_("FAILED"), .right = true, .optional = 3},
        {_("RUNS"), 7, .right = true},
    };
    Cursor *cursor = &app_memory(app)->cursor;
    cursor->count = campaigns->len;
    cursor->selected = MIN(cursor->selected, MAX(cursor->count, 1) - 1); /* the last may have been deleted */
    Grid grid = grid_begin(surface, body, columns, G_N_ELEMENTS(columns), cursor);
    while (grid_next_row(&grid))
        draw_row(app, &grid);
}

static void open_campaign(App *app, G_GNUC_UNUSED Input input)
{
    const Campaign *campaign = campaign_at(app, app_memory(app)->cursor.selected);
    app_show_campaign(app, campaign ? campaign->id : 0);
}

static bool has_campaigns(const App *app)
{
    return app_campaign(app) != NULL;
}

static void file_campaign(App *app, Input input)
{
    const Campaign *campaign = campaign_at(app, app_memory(app)->cursor.selected);
    if (!campaign)
        return;
    if (input.key == 'r')
        campaign_dialog_rename(app, campaign);
    else if (input.key == 'a')
        campaign_dialog_rerun(app, campaign);
    else if (input.key == 'e')
        campaign_dialog_export(app, campaign);
    else
        campaign_dialog_delete(app, campaign);
}

static void go_back(App *app, G_GNUC_UNUSED Input input)
{
    app->screen = &screen_campaign;
}

static const Action actions[] = {
    {{INPUT_ENTER}, N_("open"), N_("Show the campaign"), open_campaign, NULL, NULL},
    {{INPUT_ESCAPE, 'c'}, N_("back"), N_("Go back to the campaign that was on show"), go_back, NULL, NULL},
    {{'r'}, N_("rename"), N_("Give the campaign another name"), file_campaign, has_campaigns, NULL},
    {{'a'}, N_("run again"), N_("Measure it again, as a new campaign"), file_campaign, has_campaigns, NULL},
    {{'d', INPUT_DELETE},
     N_("delete"),
     N_("Delete it and its runs, after asking"),
     file_campaign,
     has_campaigns,
     "d"},
    {{'e'}, N_("export"), N_("Write it to a file"), file_campaign, has_campaigns, NULL},
    {.run = NULL},
};

const Screen screen_history = {1, N_("Campaign"), draw, actions, .own_cursor = true};
