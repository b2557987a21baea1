/* Screen 3: is B slower than A? */
#include "base/error.h"
#include "ui/core/actions.h"
#include "ui/dialogs/steering.h"
#include "ui/screens/compare_choose.h"
#include "ui/widgets/hint.h"
#include "view/comparison_words.h"
#include "view/comparisons.h"
#include "view/gates.h"

#include <math.h>

enum { ROOMY_HEIGHT = 30, GAUGE_ROWS = 3 };

/* Any wider, and panels_draw would squeeze the density and the ECDF side by side. */
enum { WIDEST_DISTRIBUTION = 78 };

static const int margins_permille[] = {5, 10, 20, 30, 50, 100, 200};

typedef struct {
    StoreId campaign; /* that was on show when the request was made */
    ContrastRequest request;
    bool in_lockstep; /* the selected row has such rounds */
} State;

static ContrastRequest *request_of(App *app)
{
    State *state = app_state(app);
    const StoreId campaign = app_campaign(app) ? app_campaign(app)->id : 0;
    if (state->campaign != campaign)
        *state = (State){.campaign = campaign};
    return &state->request;
}

static Answer ask_contrast(App *app)
{
    const ContrastRequest *request = request_of(app);
    if (!request->names[SIDE_A] && !app_campaign(app))
        return (Answer){0};
    const State *state = app_state(app);
    Question question = contrast_question(request, state->campaign);
    /* Lockstep rounds are no runs, so only the clock says that more have come. */
    if (state->in_lockstep && app_campaign(app))
        question.version += (gint64)app_campaign(app)->elapsed_s << 32;
    return app_ask(app, &contrast_query, question);
}

static const Roster *ask_roster(App *app)
{
    return app_ask(app, &roster_query,
                   (Question){app_benchmark(app), .option = app->snapshot->campaign_ids->len})
        .value;
}

/* The selected row, with what its plots need. */
typedef struct {
    App *app;
    const ComparisonRow *row;
    const Shape *shapes[SIDE_COUNT];
} PairView;

/* The cursor may still count the rows of an earlier comparison. */
static PairView selected_pair(App *app, const Contrast *contrast)
{
    Cursor *cursor = &app_memory(app)->cursor;
    cursor->count = contrast->comparisons->rows->len;
    cursor->selected = MIN(cursor->selected, cursor->count - 1);
    void *const *shapes = contrast->shapes->pdata + SIDE_COUNT * cursor->selected;
    return (PairView){
        app, comparisons_row(contrast->comparisons, cursor->selected), {shapes[SIDE_A], shapes[SIDE_B]}};
}

static void draw_title(const Comparisons *comparisons, Surface *surface, Rect line)
{
    line = rect_inset(line, 1, 0);
    g_autofree char *metric = isnan(comparisons->geometric_mean)
                                  ? g_strdup_printf("  %s", comparisons->metric)
                                  : g_strdup_printf(_("  %s, geometric mean %s"), comparisons->metric,
                                                    ratio_format_change(comparisons->geometric_mean).text);
    surface_write_right(surface, &line, STYLE_PLAIN, metric);
    for (SideName side = 0; side < SIDE_COUNT; side++) {
        g_autofree char *name = comparisons_side_name(comparisons, side);
        const int wanted = surface_measure(name) + 5;
        Rect part = rect_cut_left(&line, side == SIDE_A ? MIN(wanted, line.width / 2) : line.width);
        surface_hotspot(surface, part, (Input){.key = side == SIDE_A ? 'a' : 'b'});
        rect_cut_right(&part, side == SIDE_A ? 3 : 0);
        surface_write(surface, &part, comparison_pen(side).style, side == SIDE_A ? "A " : "B ");
        surface_write_name(surface, &part, STYLE_STRONG, name);
    }
}

static void draw_gauge(const Comparison *comparison, Surface *surface, Rect area)
{
    Rect rule = panel_rule(surface, &area, _("Change"));
    surface_print(surface, &rule, outcome_style(comparison->outcome), " %s ",
                  ratio_format_within(comparison->ratio, comparison->interval).text);
    surface_print(surface, &rule, STYLE_PLAIN, _(" 99%% interval %s "),
                  ratio_format_interval(comparison->ratio, comparison->interval).text);
    rect_cut_left(&rule, 1);
    surface_print(surface, &rule, STYLE_FAINT, _(" ░ margin of %g%% "), comparison->options.margin_percent);
    g_autoptr(Table) gauge = comparison_gauge(comparison);
    table_draw(gauge, surface, rect_inset(area, 1, 0), NULL);
}

static void draw_distributions(const PairView *view, bool cumulative, Surface *surface, Rect *legend,
                               Rect area)
{
    const ComparisonPlot plot = {.cumulative = cumulative,
                                 .flip_axis = view->app->log_axis,
                                 .steady_x = app_steady_axis(view->app, "compared values"),
                                 .steady_y = app_steady_axis(view->app, "compared densities")};
    g_autoptr(Figure) figure = comparison_figure(view->row, view->shapes, plot);
    figure_draw(figure, surface, legend, area);
}

static void draw_density(const void *view, Surface *surface, Rect *legend, Rect area)
{
    draw_distributions(view, false, surface, legend, area);
}

static void draw_ecdf(const void *view, Surface *surface, Rect *legend, Rect area)
{
    draw_distributions(view, true, surface, legend, area);
}

static void draw_shifts(const void *view, Surface *surface, G_GNUC_UNUSED Rect *legend, Rect area)
{
    g_autoptr(Table) table =
        comparison_shifts_table(((const PairView *)view)->row, (size_t)MAX(area.height - 1, 1));
    if (table)
        table_draw(table, surface, area, NULL);
    else
        panel_message(surface, area, _("Too few runs"), NULL);
}

static void draw_plots(const PairView *view, Surface *surface, Rect area)
{
    static const Panel distributions[] = {{N_("Density"), N_("Density"), draw_density},
                                          {N_("ECDF"), N_("ECDF"), draw_ecdf}};
    static const Panel shifts = {N_("Shift"), N_("Shift at each quantile"), draw_shifts};
    Rect left = rect_cut_left(&area, MIN(area.width / 2, WIDEST_DISTRIBUTION));
    rect_cut_right(&left, 1);
    rect_cut_right(&area, 1);
    panels_draw(distributions, G_N_ELEMENTS(distributions), &app_memory(view->app)->views, view, surface,
                left);
    panel_draw(&shifts, view, surface, area);
}

static void draw_absence(App *app, Answer answer, Surface *surface, Rect area)
{
    const Contrast *contrast = answer.value;
    if (!contrast && !answer.error && (app_campaign(app) || request_of(app)->names[SIDE_A])) {
        app_draw_wait(app, surface, area, _("Comparing…"), NULL, answer);
        return;
    }
    g_autoptr(GPtrArray) warnings = contrast ? comparisons_warnings(contrast->comparisons) : NULL;
    const bool has_pairs = warnings && warnings->len > 0;
    const char *text = has_pairs ? warnings->pdata[0] : answer.error;
    const bool waiting = has_pairs && campaign_is_live(app_campaign(app));
    Rect line = panel_message(
        surface, area, waiting ? _("Waiting for runs of both sides…") : _("There is nothing to compare"),
        text ? text
             : _("Is B slower than A? Choose two campaigns, benchmarks, systems or files of results."));
    const Hint offers[] = {{'a', N_("choose A and B"), NULL}, {'b', N_("compare this campaign"), NULL}};
    const bool both = contrast != NULL;
    line = rect_centre(line, hint_width(&offers[0]) + (both ? hint_width(&offers[1]) + 3 : 0), 1);
    for (size_t i = 0; i <= both && !rect_empty(line); i++, rect_cut_left(&line, 3))
        hint_draw(&offers[i], surface, &line);
}

static void draw(App *app, Surface *surface, Rect body)
{
    ask_roster(app);
    const Answer answer = ask_contrast(app);
    const Contrast *contrast = answer.value;
    if (!contrast || contrast->comparisons->rows->len == 0) {
        draw_absence(app, answer, surface, body);
        return;
    }
    const Comparisons *comparisons = contrast->comparisons;
    const PairView view = selected_pair(app, contrast);
    ((State *)app_state(app))->in_lockstep = view.row->comparison->lockstep.state != LOCKSTEP_NONE;
    const bool roomy = body.height >= ROOMY_HEIGHT, many = comparisons->rows->len > 1;
    draw_title(comparisons, surface, rect_cut_top(&body, 1 + roomy));
    if (many) {
        g_autoptr(Table) table = comparisons_table(comparisons);
        const int rows = MIN(table_height(table), MAX(3, body.height * 3 / 10));
        table_draw(table, surface, rect_cut_top(&body, rows), &app_memory(app)->cursor);
        rect_cut_top(&body, roomy);
    }
    if (roomy || !many) {
        draw_gauge(view.row->comparison, surface, rect_cut_top(&body, GAUGE_ROWS));
        rect_cut_top(&body, roomy);
    }
    /* The rows for words seldom depend on the text, so that the plots stay where they are. They grow for
     * advice and warnings, but not for the method, which is the last note. */
    const int usual_rows = body.height > 11 ? 3 + 2 * roomy : 2;
    g_autoptr(Document) words = document_new();
    comparison_add_answer(comparisons, view.row, words);
    comparisons_add_notes(comparisons, view.row, words);
    if (document_height(words, body.width - 2) > usual_rows)
        g_ptr_array_remove_index(words->blocks, words->blocks->len - 1);
    const int word_rows = MAX(usual_rows, MIN(document_height(words, body.width - 2), body.height * 2 / 5));
    document_draw(words, surface, rect_inset(rect_cut_bottom(&body, word_rows), 1, 0));
    rect_cut_bottom(&body, roomy);
    draw_plots(&view, surface, body);
}

static bool has_contrast(const App *app)
{
    const Contrast *contrast = ask_contrast((App *)app).value;
    return contrast && contrast->comparisons->rows->len > 0;
}

/* For the actions that apply only if has_contrast. */
static const Contrast *shown_contrast(App *app)
{
    const Contrast *contrast = ask_contrast(app).value;
    g_assert(contrast);
    return contrast;
}

static bool offers_lockstep(const App *app)
{
    const Contrast *contrast = ask_contrast((App *)app).value;
    const Campaign *offer = contrast ? contrast->comparisons->lockstep_offer : NULL;
    return offer && app_campaign(app) && offer->id == app_campaign(app)->id;
}

static void choose(App *app, Input input)
{
    const Roster *roster = ask_roster(app);
    const Contrast *shown = ask_contrast(app).value;
    if (roster && input.key == 'm')
        compare_choose_metric(app, roster, request_of(app));
    else if (roster)
        compare_choose_sides(app, roster, input.key == 'b' ? SIDE_B : SIDE_A,
                             shown ? shown->comparisons : NULL, request_of(app));
}

/* Where one selection is on show, the sides are those of the selected row, within it. */
static void swap_sides(App *app, G_GNUC_UNUSED Input input)
{
    const Contrast *contrast = shown_contrast(app);
    const Comparisons *comparisons = contrast->comparisons;
    const ComparisonRow *row = selected_pair(app, contrast).row;
    ContrastRequest *request = request_of(app);
    request->by = NULL;
    for (SideName side = 0; side < SIDE_COUNT; side++) {
        const Selection *selection = comparisons_selection(comparisons, side);
        g_autofree char *name = comparison_side_name(comparisons, row, side);
        request->names[SIDE_B - side] = contrast_name(comparisons_side_kind(comparisons, side), name);
        if (comparisons->pairing != PAIRING_SIDES &&
            (selection->kind == SELECT_FILE || selection->kind == SELECT_CAMPAIGN))
            request->within = contrast_name(selection->kind, selection->name);
    }
}

static void change_margin(App *app, Input input)
{
    const double now = 10 * shown_contrast(app)->comparisons->margin_percent;
    const size_t count = G_N_ELEMENTS(margins_permille);
    for (size_t i = 0; i < count; i++) {
        const int next = margins_permille[input.key == ']' ? i : count - 1 - i];
        if (input.key == ']' ? next > now : next < now) {
            request_of(app)->margin_permille = next;
            app_say(app, _("The margin of equivalence is %g%%."), next / 10.0);
            return;
        }
    }
}

static bool compares_chosen_metric(const App *app)
{
    return has_contrast(app) && request_of((App *)app)->metric;
}

static void flip_direction(App *app, G_GNUC_UNUSED Input input)
{
    const bool higher =
        comparisons_row(shown_contrast(app)->comparisons, 0)->comparison->better != BETTER_HIGHER;
    request_of(app)->better = g_intern_static_string(direction_names[higher ? BETTER_HIGHER : BETTER_LOWER]);
    app_say(app, "%s", higher ? _("Higher is now better.") : _("Lower is now better."));
}

static void reset(App *app, G_GNUC_UNUSED Input input)
{
    *request_of(app) = (ContrastRequest){0};
}

static void explain(App *app, G_GNUC_UNUSED Input input)
{
    const Contrast *contrast = shown_contrast(app);
    const ComparisonRow *row = selected_pair(app, contrast).row;
    Document *document = document_new();
    comparison_add_answer(contrast->comparisons, row, document);
    document_gap(document);
    document_facts(document, comparison_facts(contrast->comparisons, row));
    document_gap(document);
    comparisons_add_notes(contrast->comparisons, row, document);
    g_autofree char *overview =
        contrast->comparisons->rows->len > 1 ? comparisons_overview(contrast->comparisons) : NULL;
    document_note(document, STYLE_FAINT, overview);
    app_open_dialog(app, dialog_pager(row->title, document));
}

static void check_gates(App *app, G_GNUC_UNUSED Input input)
{
    app_open_dialog(
        app, dialog_pager(_("Gates for CI"), gates_describe_comparisons(shown_contrast(app)->comparisons)));
}

static const Action actions[] = {
    {{'L'},
     N_("lockstep"),
     N_("Decide it sooner: run both sides at once, in alternating slices"),
     steering_lockstep,
     offers_lockstep,
     NULL},
    {{'a', 'b'}, N_("choose"), N_("Choose A and then B, or B alone"), choose, NULL, "a b"},
    {{INPUT_ENTER}, N_("details"), N_("Show every figure and warning"), explain, has_contrast, NULL},
    {{'x'}, N_("swap"), N_("Swap A and B"), swap_sides, has_contrast, NULL},
    {{'m'}, N_("metric"), N_("Compare another metric"), choose, NULL, NULL},
    {{'d'},
     NULL,
     N_("Say whether higher or lower is better for this metric"),
     flip_direction,
     compares_chosen_metric,
     NULL},
    {{']', '['},
     N_("margin"),
     N_("Narrow or widen the margin of equivalence"),
     change_margin,
     has_contrast,
     "[ ]"},
    {{INPUT_RIGHT, INPUT_LEFT, 'v', INPUT_PICK_VIEW},
     N_("view"),
     N_("Show the densities or the ECDFs"),
     action_move_view,
     has_contrast,
     "←→"},
    {{'l'},
     N_("log axis"),
     N_("Switch to a log axis, which shows every outlier, and back"),
     action_toggle_log,
     has_contrast,
     NULL},
    {{'F'},
     NULL,
     N_("Say whether this comparison fails the gates for CI, and why"),
     check_gates,
     has_contrast,
     NULL},
    {{'0'}, NULL, N_("Go back to the usual pair, metric and margin"), reset, NULL, NULL},
    {.run = NULL},
};

const Screen screen_compare = {3,       N_("Compare"),      draw,
                               actions, .own_cursor = true, .state_size = sizeof(State)};
