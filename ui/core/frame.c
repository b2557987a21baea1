#include "ui/core/frame.h"

#include "base/error.h"
#include "ui/core/actions.h"
#include "view/status.h"

#include <math.h>

enum { PROGRESS_WIDEST = 30, PROGRESS_NARROWEST = 12, TAB_MARGINS = 4 };

Style campaign_state_style(CampaignState state)
{
    return state == CAMPAIGN_RUNNING       ? STYLE_GOOD
           : state == CAMPAIGN_INTERRUPTED ? STYLE_BAD
           : state == CAMPAIGN_DONE        ? STYLE_STRONG
                                           : STYLE_WARNING;
}

static char *describe_progress(const Snapshot *snapshot)
{
    const Campaign *campaign = snapshot->campaign;
    GString *text = g_string_new("  ");
    if (campaign->host)
        g_string_append_printf(text, "%s   ", units_format_clock(campaign->elapsed_s).text);
    g_string_append_printf(text, ngettext("%zu run", "%zu runs", snapshot->runs), snapshot->runs);
    if (campaign->state == CAMPAIGN_RUNNING && campaign->remaining_s >= 1)
        g_string_append_printf(g_string_append(text, "   "), _("about %s left"),
                               units_format_clock(campaign->remaining_s).text);
    else if (isnan(campaign->remaining_s))
        status_append_longest(text, campaign);
    status_append_machines(text, campaign);
    return g_string_free(text, FALSE);
}

static void draw_header(const App *app, Surface *surface, Rect line)
{
    surface_write(surface, &line, STYLE_ACCENT, " varscope  ");
    const Campaign *campaign = app_campaign(app);
    if (!campaign)
        return;
    const char *state = campaign_state_label(campaign);
    g_autofree char *progress = describe_progress(app->snapshot);
    g_autofree char *systems = status_name_systems(app->snapshot->benchmarks);
    g_autofree char *place = campaign->host ? g_strdup_printf(_("on %s"), systems) : g_strdup("");

    Rect title = line;
    title.width = MAX(8, line.width - surface_measure(state) - surface_measure(progress) - 4);
    surface_hotspot(surface, title, (Input){.key = 'c'});
    surface_write_name(surface, &title, STYLE_STRONG, campaign->name);
    if (*place && surface_measure(place) < title.width)
        surface_print(surface, &title, STYLE_FAINT, " %s", place);
    rect_cut_left(&line, title.x - line.x + 3);
    surface_hotspot(surface, line, (Input){.key = INPUT_NONE});
    surface_write(surface, &line, campaign_state_style(campaign->state), state);
    surface_write(surface, &line, STYLE_PLAIN, progress);
}

/* It takes the top rule's place where the tabs leave no room. */
static void draw_progress_bar(const Snapshot *snapshot, Surface *surface, Rect beside_tabs, Rect rule)
{
    const Campaign *campaign = snapshot->campaign;
    const size_t count = snapshot->benchmarks->len;
    g_autofree char *text = g_strdup_printf(_("%zu/%zu finished"), snapshot->finished, count);
    const bool beside = beside_tabs.width >= surface_measure(text) + PROGRESS_NARROWEST + 4;
    Rect line = beside ? beside_tabs : rule;
    surface_write_right(surface, &line, STYLE_FAINT, " ");
    surface_write_right(surface, &line, STYLE_FAINT, text);
    surface_write_right(surface, &line, STYLE_FAINT, " ");
    const double by_time = campaign->elapsed_s / (campaign->elapsed_s + campaign->remaining_s);
    const double share = isfinite(by_time) ? by_time : (double)snapshot->finished / (double)MAX(count, 1);
    panel_progress(surface, beside ? rect_cut_right(&line, MIN(line.width - 2, PROGRESS_WIDEST)) : line,
                   share, campaign_state_style(campaign->state));
}

/* Where the titles do not all fit, each but the open one is cut to this many columns. */
static int title_room(const App *app, int width, int margins)
{
    int whole = 0, others = 0;
    for (size_t i = 0; screens[i]; i++) {
        const bool open = screens[i]->number == app->screen->number;
        whole += surface_measure(_(screens[i]->title)) + margins;
        others += !open;
    }
    const int spare = width - surface_measure(_(app->screen->title)) - margins;
    return whole <= width ? width : spare / MAX(others, 1) - margins;
}

static void draw_tabs(const App *app, Surface *surface, Rect *line)
{
    /* The blank after each title is the first thing to go. */
    const int margins = TAB_MARGINS - (title_room(app, line->width, TAB_MARGINS) < line->width);
    const int room = title_room(app, line->width, margins);
    for (size_t i = 0; screens[i]; i++) {
        const bool open = screens[i]->number == app->screen->number;
        const int width = MIN(surface_measure(_(screens[i]->title)), open ? line->width : room);
        Rect tab = rect_cut_left(line, width + margins);
        surface_hotspot(surface, tab, (Input){.key = (Key)('0' + screens[i]->number)});
        surface_print(surface, &tab, open ? STYLE_TAB : STYLE_ACCENT, " %d ", screens[i]->number);
        surface_fill(surface, rect_cut_right(&tab, margins == TAB_MARGINS), ' ',
                     open ? STYLE_TAB : STYLE_PLAIN);
        surface_write(surface, &tab, open ? STYLE_TAB : STYLE_PLAIN, _(screens[i]->title));
    }
}

/* The one thing that the user most needs to know now, or NULL. */
static const char *choose_status(const App *app, Style *style)
{
    const Campaign *campaign = app_campaign(app);
    *style = STYLE_BAD;
    if (app->store_error)
        return app->store_error->message;
    if (campaign && campaign->error && !app->message)
        return campaign->error;
    *style = STYLE_WARNING;
    if (app->message || !campaign)
        return app->message;
    if (campaign->state == CAMPAIGN_INTERRUPTED)
        return _("This campaign was interrupted. Its runs are kept, and p resumes it.");
    if (campaign->state == CAMPAIGN_WAITING && !campaign->activity)
        return _("Waiting for its turn on this machine; c lists the campaigns.");
    if (campaign->state == CAMPAIGN_RUNNING && campaign->activity)
        return campaign->activity;
    if (campaign->state == CAMPAIGN_PAUSED)
        return _("Paused; p resumes.");
    *style = STYLE_PLAIN;
    if (campaign->id != app->snapshot->calibration.unjudged)
        return NULL;
    return campaign->state == CAMPAIGN_STOPPED
               ? _("This calibration is unfinished; p resumes it.")
               : _("Calibrating: this system's model is trained when it ends.");
}

static void draw_status(const App *app, Surface *surface, Rect line)
{
    surface_fill(surface, line, U'─', STYLE_RULE);
    line = rect_inset(line, 1, 0);
    const bool of_list = app->list_words.text->len > 0;
    if (app->snapshot && (of_list || app->filter.text->len > 0)) {
        g_autofree char *count = g_strdup_printf(
            _(" %u of %u match \"%s\" "), of_list ? app->list_filter.rows->len : app->rows->len,
            of_list ? (guint)app->list_filter.total : app->snapshot->benchmarks->len,
            (of_list ? app->list_words : app->filter).text->str);
        surface_write_right(surface, &line, STYLE_ACCENT, count);
    }
    Style style;
    const char *status = choose_status(app, &style);
    if (app->judging && !app->message)
        surface_print(surface, &line, STYLE_ACCENT,
                      _(" Training this system's model on its calibration: %.0f%% "),
                      100 * progress_fraction(pool_job_progress(app->judging)));
    else if (status)
        surface_print(surface, &line, style, " %s ", status);
}

static void draw_filter(const App *app, Surface *surface, Rect line)
{
    const Hint keep = {INPUT_ENTER, N_("keep"), NULL}, clear = {INPUT_ESCAPE, N_("clear"), NULL};
    Rect hints = rect_cut_right(&line, hint_width(&keep) + hint_width(&clear));
    hint_draw(&keep, surface, &hints);
    hint_draw(&clear, surface, &hints);
    surface_write(surface, &line, STYLE_ACCENT, " / ");
    prompt_draw(app_filter(app), surface, line,
                app->screen->own_cursor ? _("words of a row")
                                        : _("part of a name, or a value such as level=9"));
}

Rect frame_draw(const App *app, Surface *surface)
{
    FrameLayout layout = layout_frame(surface->width, surface->height);
    if (rect_empty(layout.body)) {
        g_autofree char *text =
            g_strdup_printf(_("varscope needs %d×%d, and has %d×%d. q quits."), LAYOUT_MIN_WIDTH,
                            LAYOUT_MIN_HEIGHT, surface->width, surface->height);
        panel_message(surface, surface_area(surface), _("Window too small"), text);
        return layout.body;
    }
    draw_header(app, surface, layout.header);
    draw_tabs(app, surface, &layout.tabs);
    surface_fill(surface, layout.top_rule, U'─', STYLE_RULE);
    if (app_campaign(app) && campaign_is_live(app_campaign(app)))
        draw_progress_bar(app->snapshot, surface, layout.tabs, layout.top_rule);
    draw_status(app, surface, layout.status);
    (app->filtering ? draw_filter : actions_draw_bar)(app, surface, layout.keys);
    return layout.body;
}
