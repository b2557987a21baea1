/* Screen 3: is B slower than A? */
#include "base/abbreviate.h"
#include "base/error.h"
#include "ui/core/actions.h"
#include "ui/screens/compare_choose.h"
#include "ui/screens/compare_plots.h"
#include "ui/widgets/gauge.h"
#include "ui/widgets/hint.h"
#include "view/comparison_words.h"
#include "view/result_words.h"

#include <math.h>

enum { ROOMY_HEIGHT = 30 };

static const int margins_permille[] = {5, 10, 20, 30, 50, 100, 200};

typedef struct {
    StoreId campaign; /* that was on show when the request was made */
    ContrastRequest request;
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
    return app_ask(app, &contrast_query,
                   contrast_question(request, ((const State *)app_state(app))->campaign));
}

static const Roster *ask_roster(App *app)
{
    return app_ask(app, &roster_query,
                   (Question){app_benchmark(app), .option = app->snapshot->campaigns->len})
        .value;
}

/* The cursor may still count the rows of an earlier comparison. */
static PairView selected_pair(App *app, const Contrast *contrast)
{
    Cursor *cursor = &app_memory(app)->cursor;
    cursor->count = contrast->comparisons->rows->len;
    cursor->selected = MIN(cursor->selected, cursor->count - 1);
    void *const *shapes = contrast->shapes->pdata + SIDE_COUNT * cursor->selected;
    return (PairView){
        app, contrast->comparisons->rows->pdata[cursor->selected], {shapes[SIDE_A], shapes[SIDE_B]}};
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
        const int wanted = surface_measure(comparisons->labels[side]) + 5;
        Rect part = rect_cut_left(&line, side == SIDE_A ? MIN(wanted, line.width / 2) : line.width);
        surface_hotspot(surface, part, (Input){.key = side == SIDE_A ? 'a' : 'b'});
        rect_cut_right(&part, side == SIDE_A ? 3 : 0);
        surface_write(surface, &part, side == SIDE_A ? PEN_A.style : PEN_B.style,
                      side == SIDE_A ? "A " : "B ");
        surface_write_name(surface, &part, STYLE_STRONG, comparisons->labels[side]);
    }
}

static void draw_table(App *app, const Comparisons *comparisons, Surface *surface, Rect area)
{
    Gauge gauge = gauge_new(comparisons->margin_percent);
    int longest_name = 0;
    g_autoptr(Abbreviator) names = abbreviator_new();
    for (guint i = 0; i < comparisons->rows->len; i++) {
        const ComparisonRow *row = comparisons->rows->pdata[i];
        gauge_include(&gauge, row->comparison->ratio, row->comparison->interval);
        longest_name = MAX(longest_name, surface_measure(row->title));
        abbreviator_add(names, row->title);
    }
    const GridColumn columns[] = {
        {_("BENCHMARK"), MIN(longest_name, 18), .widest = MIN(longest_name, 48)},
        {"A", 8, .right = true, .optional = 2},
        {"B", 8, .right = true, .optional = 2},
        {_("CHANGE"), 7, .right = true},
        {_("99% INTERVAL"), 18, .widest = 56},
        {_("VERDICT"), area.width < 80 ? 14 : 26, .widest = 30},
    };
    Grid grid = grid_begin(surface, area, columns, G_N_ELEMENTS(columns), &app_memory(app)->cursor);
    while (grid_next_row(&grid)) {
        const ComparisonRow *row = comparisons->rows->pdata[grid.row];
        const Comparison *comparison = row->comparison;
        const Style style = outcome_style(comparison->outcome);
        g_autofree char *phrase = comparison_phrase(comparison, row->timed);
        g_autofree char *verdict = g_strjoin(" ", outcome_symbol(comparison->outcome), phrase, NULL);
        g_autofree char *name = abbreviator_fit(names, row->title, (size_t)grid.widths[0]);
        grid_cell(&grid, STYLE_PLAIN, name);
        for (SideName side = 0; side < SIDE_COUNT; side++)
            grid_cell(&grid, STYLE_PLAIN, units_format(comparison->medians[side], row->unit).text);
        grid_cell(&grid, style, ratio_format_change(comparison->ratio).text);
        const Rect cell = grid_next_cell(&grid);
        gauge_draw_ground(&gauge, surface, cell);
        gauge_draw(&gauge, surface, cell, comparison->ratio, comparison->interval, style);
        grid_cell(&grid, style, verdict);
    }
}

static void add_answer(const ComparisonRow *row, Sheet *sheet)
{
    g_autofree char *answer = comparison_answer(row->comparison, row->timed);
    sheet_term(sheet, outcome_style(row->comparison->outcome), outcome_symbol(row->comparison->outcome),
               answer);
}

static void add_caveats(const Comparisons *comparisons, const ComparisonRow *row, Sheet *sheet)
{
    g_autofree char *differences = comparisons_describe_differences(comparisons);
    for (guint i = 0; i < comparisons->warnings->len; i++)
        sheet_term(sheet, STYLE_WARNING, "!", comparisons->warnings->pdata[i]);
    if (differences)
        sheet_term(sheet, STYLE_WARNING, "!", differences);
    g_autofree char *basis = comparison_basis(row->comparison);
    g_autofree char *overview = comparisons_overview(comparisons);
    sheet_term(sheet, STYLE_FAINT, "·", basis);
    if (overview)
        sheet_term(sheet, STYLE_FAINT, "·", overview);
}

static void draw_absence(App *app, Answer answer, Surface *surface, Rect area)
{
    if (!answer.error && (app_campaign(app) || request_of(app)->names[SIDE_A])) {
        app_draw_wait(app, surface, area, _("Comparing…"), NULL, answer);
        return;
    }
    const bool waiting = app_campaign(app) && campaign_is_live(app_campaign(app)) &&
                         !request_of(app)->names[SIDE_A] && app->snapshot->benchmarks->len > 1;
    const char *usual =
        _("Is B slower than A? Choose two campaigns, benchmarks, systems or files of results.");
    const bool chosen = request_of(app)->names[SIDE_A] || request_of(app)->metric;
    const Hint offer = {'a', N_("choose A and B"), NULL};
    Rect line = panel_message(
        surface, area, waiting ? _("Waiting for runs of both sides…") : _("There is nothing to compare"),
        chosen ? answer.error : usual);
    line = rect_centre(line, hint_width(&offer), 1);
    if (!rect_empty(line))
        hint_draw(&offer, surface, &line);
}

static void draw(App *app, Surface *surface, Rect body)
{
    ask_roster(app);
    const Answer answer = ask_contrast(app);
    const Contrast *contrast = answer.value;
    if (!contrast) {
        draw_absence(app, answer, surface, body);
        return;
    }
    const Comparisons *comparisons = contrast->comparisons;
    const PairView view = selected_pair(app, contrast);
    const bool roomy = body.height >= ROOMY_HEIGHT, many = comparisons->rows->len > 1;
    draw_title(comparisons, surface, rect_cut_top(&body, 1 + roomy));
    if (many) {
        draw_table(app, comparisons, surface,
                   rect_cut_top(&body, MIN((int)comparisons->rows->len + 1, MAX(3, body.height * 3 / 10))));
        rect_cut_top(&body, roomy);
    }
    if (roomy || !many) {
        pair_draw_ratio(&view, surface, rect_cut_top(&body, PAIR_RATIO_ROWS));
        rect_cut_top(&body, roomy);
    }
    /* The rows for words do not depend on the text, so that the plots stay where they are. */
    g_autoptr(Sheet) words = sheet_new();
    add_answer(view.row, words);
    add_caveats(comparisons, view.row, words);
    sheet_draw(words, surface,
               rect_inset(rect_cut_bottom(&body, roomy              ? 5
                                                 : body.height > 11 ? 3
                                                                    : 2),
                          1, 0));
    rect_cut_bottom(&body, roomy);
    pair_draw_plots(&view, surface, body);
}

static bool has_contrast(const App *app)
{
    return ask_contrast((App *)app).value != NULL;
}

/* For the actions that apply only if has_contrast. */
static const Contrast *shown_contrast(App *app)
{
    const Contrast *contrast = ask_contrast(app).value;
    g_assert(contrast);
    return contrast;
}

static void choose(App *app, Input input)
{
    const Roster *roster = ask_roster(app);
    const Contrast *shown = ask_contrast(app).value;
    if (roster && input.key == 'm')
        compare_choose_metric(app, roster, request_of(app));
    else if (roster)
        compare_choose_sides(app, roster, input.key == 'b' && shown ? SIDE_B : SIDE_A, shown,
                             request_of(app));
}

static void swap_sides(App *app, G_GNUC_UNUSED Input input)
{
    const Contrast *contrast = shown_contrast(app);
    const ComparisonRow *row = selected_pair(app, contrast).row;
    ContrastRequest *request = request_of(app);
    if (!contrast->comparisons->against_first) {
        request->names[SIDE_A] = contrast->names[SIDE_B];
        request->names[SIDE_B] = contrast->names[SIDE_A];
        return;
    }
    /* The two benchmarks of the selected row, within the campaign or file that holds them. */
    const bool by_system = g_str_equal(row->sides[SIDE_A].benchmark, row->sides[SIDE_B].benchmark);
    request->within = g_str_has_prefix(contrast->names[SIDE_A], side_prefixes[SIDE_FILE])
                          ? contrast->names[SIDE_A]
                          : contrast_name(SIDE_CAMPAIGN, row->sides[SIDE_A].campaign);
    for (SideName side = 0; side < SIDE_COUNT; side++)
        request->names[SIDE_B - side] = by_system ? contrast_name(SIDE_SYSTEM, row->sides[side].system)
                                                  : contrast_name(SIDE_BENCHMARK, row->sides[side].benchmark);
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

static void reset(App *app, G_GNUC_UNUSED Input input)
{
    *request_of(app) = (ContrastRequest){0};
}

static void explain(App *app, G_GNUC_UNUSED Input input)
{
    const Contrast *contrast = shown_contrast(app);
    const ComparisonRow *row = selected_pair(app, contrast).row;
    const Comparison *comparison = row->comparison;
    Sheet *sheet = sheet_new();
    add_answer(row, sheet);
    sheet_gap(sheet);
    for (SideName side = 0; side < SIDE_COUNT; side++) {
        const ComparedSeries *series = &row->sides[side];
        sheet_fact(sheet, side == SIDE_A ? "A" : "B", STYLE_STRONG, _("%s on %s, in %s"), series->benchmark,
                   series->system, series->campaign);
        sheet_fact(sheet, "", STYLE_PLAIN, _("median %s, runs %zu, %s"),
                   units_format(comparison->medians[side], row->unit).text, comparison->samples[side]->count,
                   verdict_label(series->stability));
    }
    sheet_fact(sheet, _("B ÷ A"), STYLE_STRONG, _("%s, 99%% interval %s"),
               ratio_format(comparison->ratio).text, ratio_format_interval(comparison->interval).text);
    sheet_gap(sheet);
    add_caveats(contrast->comparisons, row, sheet);
    app_open_dialog(app, dialog_pager(row->title, sheet));
}

static const Action actions[] = {
    {{'a', 'b'}, N_("choose"), N_("Choose A and then B, or B alone"), choose, NULL, "a b"},
    {{INPUT_ENTER}, N_("details"), N_("Show every figure and warning"), explain, has_contrast, NULL},
    {{'x'}, N_("swap"), N_("Swap A and B"), swap_sides, has_contrast, NULL},
    {{'m'}, N_("metric"), N_("Compare another metric"), choose, NULL, NULL},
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
    {{'0'}, NULL, N_("Go back to the usual pair, metric and margin"), reset, NULL, NULL},
    {.run = NULL},
};

const Screen screen_compare = {3,       N_("Compare"),      draw,
                               actions, .own_cursor = true, .state_size = sizeof(State)};
