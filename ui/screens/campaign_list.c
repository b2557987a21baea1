/* The other half of screen 1: every campaign in the store, newest first. */
#include "base/dates.h"
#include "base/error.h"
#include "ui/core/actions.h"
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

/* Counted afresh each time a row comes into view, and as its campaign goes on or ends. */
static const QueryType totals_query = {count_totals, g_free, JOB_NORMAL, .kept_frames = 0};

static void *read_campaign(const Inquiry *inquiry, GError **error)
{
    return store_campaign(inquiry->store, inquiry->question.option, error);
}

static const QueryType campaign_query = {read_campaign, (GDestroyNotify)campaign_free, JOB_URGENT,
                                         .kept_frames = 0};

/* 0 past the last row. */
static StoreId id_at(const App *app, size_t row)
{
    const GArray *ids = app->snapshot->campaign_ids;
    return row < ids->len ? g_array_index(ids, StoreId, ids->len - 1 - row) : 0;
}

/* NULL until it has been read. */
static const Campaign *campaign_at(App *app, size_t row)
{
    const StoreId id = id_at(app, row);
    if (!id || id == app_campaign(app)->id)
        return id ? app_campaign(app) : NULL;
    return app_ask(app, &campaign_query, (Question){.option = id, .version = app->snapshot->serial}).value;
}

static void add_row(Table *table, size_t row, void *data)
{
    App *app = data;
    const Campaign *campaign = campaign_at(app, row);
    const gint64 version =
        campaign ? llround(1000 * campaign->elapsed_s) * 2 + campaign_is_live(campaign) : 0;
    const Totals *totals =
        app_ask(app, &totals_query, (Question){.option = id_at(app, row), .version = version}).value;
    if (!campaign)
        return;
    const bool shown = campaign == app_campaign(app);
    table_text(table, shown ? STYLE_STRONG : STYLE_PLAIN, "%s", campaign->name);
    table_text(table, campaign->state == CAMPAIGN_DONE ? STYLE_PLAIN : campaign_state_style(campaign->state),
               "%s", campaign_state_label(campaign));
    table_text(table, STYLE_PLAIN, "%s", dates_format(campaign->created_us, "%F %R").text);
    table_text(table, STYLE_PLAIN, "%s", campaign->imported ? "–" : campaign->host);
    table_text(table, STYLE_PLAIN, "%s",
               units_format_clock(campaign->imported ? NAN : campaign->elapsed_s).text);
    if (!totals)
        return;
    table_count(table, STYLE_PLAIN, totals->benchmarks);
    table_count(table, totals->failed ? STYLE_BAD : STYLE_FAINT, totals->failed);
    if (shown || !campaign_is_live(campaign))
        table_count(table, STYLE_PLAIN, shown ? app->snapshot->runs : totals->runs);
}

static void draw(App *app, Surface *surface, Rect body)
{
    if (!app_campaign(app) && benchmark_panel_draw_absence(app, surface, body))
        return;
    g_autoptr(Table) table = table_new();
    table_column(table, (TableColumn){_("Campaign"), COLUMN_NAME, .width = 16, .widest = 16});
    table_column(table, (TableColumn){_("State"), COLUMN_TEXT, .width = 11});
    table_column(table, (TableColumn){_("Started"), COLUMN_TEXT, .width = 16});
    table_column(table, (TableColumn){_("Host"), COLUMN_TEXT, .optional = 4, .width = 10});
    table_column(table, (TableColumn){_("Took"), COLUMN_NUMBER, .optional = 2, .width = 6});
    table_column(table, (TableColumn){_("Benchmarks"), COLUMN_NUMBER, .optional = 1});
    table_column(table, (TableColumn){_("Failed"), COLUMN_NUMBER, .optional = 3});
    table_column(table, (TableColumn){_("Runs"), COLUMN_NUMBER, .width = 7});
    table_set_lazy(table, app->snapshot->campaign_ids->len, add_row, app);
    table_draw(table, surface, body, &app_memory(app)->cursor);
}

static void open_campaign(App *app, G_GNUC_UNUSED Input input)
{
    app_show_campaign(app, id_at(app, app_memory(app)->cursor.selected));
}

static void file_campaign(App *app, Input input)
{
    const Campaign *campaign = campaign_at(app, app_memory(app)->cursor.selected);
    if (!campaign)
        return;
    if (input.key == 'r')
        campaign_dialog_rename(app, campaign);
    else if (input.key == 'N')
        campaign_dialog_note(app, campaign);
    else if (input.key == 'a')
        campaign_dialog_rerun(app, campaign);
    else if (input.key == 'E')
        campaign_dialog_export(app, campaign);
    else
        campaign_dialog_delete(app, campaign);
}

static const Action actions[] = {
    {{INPUT_ENTER}, N_("open"), N_("Show the campaign"), open_campaign, NULL, NULL},
    {{INPUT_ESCAPE, 'c'},
     N_("back"),
     N_("Go back to the campaign that was on show"),
     action_show_table,
     NULL,
     NULL},
    {{'r'}, N_("rename"), N_("Give the campaign another name"), file_campaign, action_has_campaign, NULL},
    {{'a'},
     N_("run again"),
     N_("Measure it again, as a new campaign"),
     file_campaign,
     action_has_campaign,
     NULL},
    {{'d', INPUT_DELETE},
     N_("delete"),
     N_("Delete it and its runs, after asking"),
     file_campaign,
     action_has_campaign,
     "d"},
    {{'E'},
     N_("export runs"),
     N_("Write it to a file: a report, or its raw runs"),
     file_campaign,
     action_has_campaign,
     NULL},
    {{'N'}, NULL, N_("Put a note on it, for its history"), file_campaign, action_has_campaign, NULL},
    {.run = NULL},
};

const Screen screen_campaign_list = {1, N_("Campaign"), draw, actions, .own_cursor = true};
