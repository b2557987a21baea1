/* Screen 5: which Go benchmarks will be unstable, and why? */
#include "base/error.h"
#include "base/text.h"
#include "ui/screens/benchmark_panel.h"
#include "ui/screens/source_state.h"
#include "view/scan.h"

enum { MARK, RISK, BAR, NAME, PLACE, LEVEL, MEASURED, COLUMN_COUNT };
enum { ROOMY_ROWS = 30, WIDE_COLUMNS = 110 };

typedef struct {
    App *app;
    const SourceState *state;
    const Ranking *ranking;
} View;

/* Whether a campaign's benchmark is that function, or one of its sub-benchmarks. */
static bool measures(const Series *benchmark, const char *key)
{
    return g_str_has_prefix(benchmark->name, key) && strchr("/ ", benchmark->name[strlen(key)]);
}

/* The campaign on show is ahead of the ranking, which knows nothing of failures or of the first few runs. */
static char *describe_measured(const View *view, const Risk *risk, Style *style)
{
    const Snapshot *snapshot = view->app->snapshot;
    g_autofree char *key = source_key(risk->benchmark);
    size_t fewest_runs = G_MAXSIZE;
    for (guint i = 0; i < snapshot->benchmarks->len; i++) {
        const Series *benchmark = snapshot->benchmarks->pdata[i];
        /* A package stands in for its benchmarks until it is built. */
        const bool unbuilt = g_str_equal(benchmark->name, risk->benchmark->package) &&
                             g_hash_table_contains(view->state->started, key);
        if (!unbuilt && !measures(benchmark, key))
            continue;
        *style = verdict_style(VERDICT_FAILED);
        if (benchmark->stop == STOP_FAILED)
            return g_strdup_printf(_("%s failed; see screen 1"), verdict_symbol(VERDICT_FAILED));
        if (benchmark->stop == STOP_NONE && campaign_is_live(snapshot->campaign))
            fewest_runs = MIN(fewest_runs, benchmark->good_runs);
    }
    *style = verdict_style(fewest_runs == G_MAXSIZE ? risk->measured.verdict : VERDICT_PENDING);
    if (fewest_runs == G_MAXSIZE)
        return scan_measured_phrase(&risk->measured);
    if (fewest_runs == 0)
        return g_strdup_printf("%s %s", verdict_symbol(VERDICT_PENDING), _("no runs yet"));
    return g_strdup_printf(ngettext("%s measuring, %zu run", "%s measuring, %zu runs", fewest_runs),
                           verdict_symbol(VERDICT_PENDING), fewest_runs);
}

static void draw_row(const View *view, Grid *grid)
{
    const Risk *risk = &view->ranking->ranked->risks[grid->row];
    const ScanBenchmark *benchmark = risk->benchmark;
    g_autofree char *place = g_strdup_printf("%s:%zu", benchmark->file, benchmark->line);
    Style style;
    g_autofree char *measured = describe_measured(view, risk, &style);
    grid_cell(grid, STYLE_ACCENT, source_among(view->state->marked, benchmark) ? "*" : "");
    grid_cell(grid, STYLE_PREDICTED, units_format_percent(100 * risk->prediction.chance).text);
    panel_progress(grid->surface, grid_next_cell(grid), risk->prediction.chance, STYLE_PREDICTED);
    grid_cell(grid, grid->row == grid->cursor->selected ? STYLE_STRONG : STYLE_PLAIN, benchmark->name);
    grid_cell(grid, STYLE_FAINT, place);
    grid_cell(grid, STYLE_FAINT, stability_level_label(risk->prediction.level));
    grid_cell(grid, *measured ? style : STYLE_FAINT, *measured ? measured : "–");
}

static void draw_table(const View *view, Surface *surface, Rect area)
{
    const RiskRanking *ranked = view->ranking->ranked;
    int name_width = 0, place_width = 0;
    for (size_t i = 0; i < ranked->count; i++) {
        name_width = MAX(name_width, surface_measure(ranked->risks[i].benchmark->name));
        place_width =
            MAX(place_width, surface_measure(ranked->risks[i].benchmark->file) + (int)strlen(":1000"));
    }
    const GridColumn columns[COLUMN_COUNT] = {
        [MARK] = {"", .width = 1},
        [RISK] = {_("RISK"), 5, .right = true},
        [BAR] = {"", area.width >= WIDE_COLUMNS ? 16 : 0, .optional = 3},
        [NAME] = {_("BENCHMARK"), MIN(name_width, area.width / 3), .widest = name_width},
        [PLACE] = {_("PLACE"), MIN(place_width, area.width / 5), .widest = place_width, .optional = 1},
        [LEVEL] = {_("PREDICTED FROM"), 21, .optional = 2},
        [MEASURED] = {_("MEASURED"), .width = 22},
    };
    Grid grid = grid_begin(surface, area, columns, COLUMN_COUNT, &app_memory(view->app)->cursor);
    while (grid_next_row(&grid))
        draw_row(view, &grid);
}

static void add_reason(Sheet *sheet, const RiskReason *reason, bool roomy)
{
    g_autofree char *phrase = scan_reason_phrase(reason);
    g_autoptr(GString) places = g_string_new(NULL);
    for (size_t i = 0; i < MIN(reason->place_count, roomy ? RISK_PLACES : 1); i++)
        g_string_append_printf(places, "%s%s  %s:%zu", i ? "\n" : "", reason->places[i].function,
                               reason->places[i].file, reason->places[i].line);
    if (roomy) {
        g_autofree char *meaning = features_describe(reason->feature);
        sheet_print(sheet, STYLE_PREDICTED, "%s: %s", phrase, meaning);
        if (places->len > 0)
            sheet_fact(sheet, "", STYLE_STRONG, "%s", places->str);
    } else {
        sheet_term(sheet, STYLE_PREDICTED, phrase, places->str);
    }
}

static void add_reasons(const View *view, size_t place, Sheet *sheet, bool roomy)
{
    const Risk *risk = &view->ranking->ranked->risks[place];
    const Reasons *reasons = risks_ask_reasons(view->app->queries, view->app->snapshot, view->ranking, place);
    for (size_t i = 0; reasons && i < reasons->count; i++)
        add_reason(sheet, &reasons->items[i], roomy);
    if (reasons && reasons->count == 0)
        sheet_paragraph(sheet, STYLE_FAINT, _("Nothing in its source raises the risk."));
    sheet_gap(sheet);
    if (risk->nearest_peer)
        sheet_print(sheet, STYLE_PLAIN, _("Most like it: %s, at about %s after %zu runs."),
                    scan_peer_name(risk), units_format_percent(risk->nearest_percent).text,
                    view->ranking->model->iterations);
    if (roomy && risk->measured.runs > 0)
        sheet_print(sheet, STYLE_PLAIN, _("Measured: %s, in the campaign \"%s\"."), risk->measured.benchmark,
                    risk->measured.campaign);
}

static void add_basis(const Risk *risk, Sheet *sheet)
{
    g_autofree char *basis = stability_chance_basis(&risk->prediction);
    sheet_paragraph(sheet, STYLE_PLAIN, basis);
}

/* The row of thresholds, which ends the sentence that says what risk is. */
static void draw_heading(const View *view, Surface *surface, Rect line)
{
    const StabilityModel *model = view->ranking->model;
    Rect options = rect_cut_right(&line, (int)strlen(" 1%  3%  5%  10%  "));
    for (size_t rung = 0; rung < THRESHOLD_COUNT; rung++) {
        g_autofree char *label = g_strdup_printf("%g%%", threshold_percents[rung]);
        panel_option(surface, &options, label, rung, rung == view->state->rung);
    }
    rect_cut_left(&line, 1);
    surface_print(surface, &line, STYLE_PLAIN, _("Predicted risk that %s is %g%% or more after %zu runs"),
                  measure_label(model->measure), threshold_percents[view->state->rung], model->iterations);
}

static void draw_title(const View *view, Surface *surface, Rect line)
{
    const Scan *scan = view->ranking->ranked->scan;
    const guint marks = g_hash_table_size(view->state->marked), warnings = g_strv_length(scan->warnings);
    g_autoptr(GString) counts = g_string_new("  ");
    g_string_append_printf(counts, ngettext("%zu benchmark", "%zu benchmarks", scan->count), scan->count);
    if (marks > 0)
        g_string_append_printf(g_string_append(counts, "  "), ngettext("%u marked", "%u marked", marks),
                               marks);
    g_autofree char *warned =
        g_strdup_printf(ngettext("  ! %u warning (Enter)", "  ! %u warnings (Enter)", warnings), warnings);
    line = rect_inset(line, 1, 0);
    surface_write_right(surface, &line, STYLE_WARNING, warnings ? warned : "");
    surface_write_right(surface, &line, STYLE_FAINT, counts->str);
    const StabilityModel *model = view->ranking->model;
    g_autofree char *origin =
        model->chosen ? g_strdup_printf(_("  model %s, from a study"), model->chosen->classifier->name)
                      : g_strdup(g_str_equal(model->name, "store") ? _("  model from a study") : "");
    surface_write_right(surface, &line, STYLE_ACCENT, origin);
    surface_write_name(surface, &line, STYLE_STRONG, scan->project);
}

static void draw_ranking(const View *view, Surface *surface, Rect body)
{
    const RiskRanking *ranked = view->ranking->ranked;
    const size_t place = app_memory(view->app)->cursor.selected;
    const bool roomy = body.height >= ROOMY_ROWS;
    draw_title(view, surface, rect_cut_top(&body, 1));
    draw_heading(view, surface, rect_cut_top(&body, 1));
    rect_cut_top(&body, roomy);
    g_autoptr(Sheet) basis = sheet_new();
    add_basis(&ranked->risks[place], basis);
    sheet_draw(basis, surface, rect_inset(rect_cut_bottom(&body, sheet_height(basis, body.width - 2)), 1, 0));

    /* The table's height must not depend on the selection. */
    const int reason_rows = roomy ? RISK_REASONS * (RISK_PLACES + 1) + 5 : RISK_REASONS + 2;
    draw_table(view, surface,
               rect_cut_top(&body, MIN((int)ranked->count + 1, MAX(4, body.height - reason_rows))));
    rect_cut_top(&body, roomy);
    g_autofree char *title =
        g_strdup_printf(_("What raises the risk of %s"), ranked->risks[place].benchmark->name);
    panel_rule(surface, &body, title);
    g_autoptr(Sheet) full = sheet_new();
    g_autoptr(Sheet) brief = sheet_new();
    add_reasons(view, place, full, true);
    add_reasons(view, place, brief, false);
    body = rect_inset(body, 1, 0);
    sheet_draw(sheet_height(full, body.width) <= body.height ? full : brief, surface, body);
}

static void draw_offer(Surface *surface, Rect area, const char *heading, const char *text, Hint offer)
{
    Rect line = rect_centre(panel_message(surface, area, heading, text), hint_width(&offer), 1);
    if (!rect_empty(line))
        hint_draw(&offer, surface, &line);
}

static void draw(App *app, Surface *surface, Rect body)
{
    const SourceState *state = source_state(app);
    const Hint other = {'f', N_("choose a folder"), NULL}, here = {INPUT_ENTER, N_("scan this folder"), NULL};
    Answer project;
    const Answer answer = source_ask(app, &project);
    const Ranking *ranking = answer.value;
    if (!state->folder)
        draw_offer(surface, body, _("Which Go benchmarks will be unstable?"),
                   state->here_is_go
                       ? _("varscope ranks them by their source, without running it. Scanning takes some "
                           "processor time from the running campaign.")
                       : _("varscope ranks them by their source, without running it. That takes Go 1.18 or "
                           "later, and a Go project, which this folder is not in."),
                   state->here_is_go ? here : other);
    else if (project.progress)
        app_draw_wait(app, surface, body, _("Scanning the source…"),
                      _("None of the project's code is run. The first scan with a version of Go can take "
                        "half a minute."),
                      project);
    else if (project.error || answer.error)
        draw_offer(surface, body, _("There is no ranking"), project.error ? project.error : answer.error,
                   other);
    else if (!ranking)
        panel_message(surface, body, _("Ranking…"), NULL);
    else if (ranking->ranked->count == 0)
        draw_offer(surface, body, _("This folder has no Go benchmarks"),
                   *ranking->ranked->scan->warnings
                       ? *ranking->ranked->scan->warnings
                       : _("They are functions named Benchmark… in _test.go files."),
                   other);
    else
        draw_ranking(&(View){app, state, ranking}, surface, body);
}

static void explain(App *app, G_GNUC_UNUSED Input input)
{
    const View view = {app, source_state(app), source_ask(app, &(Answer){0}).value};
    if (!view.ranking || view.ranking->ranked->count == 0)
        return;
    const size_t place = app_memory(app)->cursor.selected;
    const Risk *risk = &view.ranking->ranked->risks[place];
    Sheet *sheet = sheet_new();
    sheet_print(sheet, STYLE_PLAIN, "%s  %s:%zu", risk->benchmark->package, risk->benchmark->file,
                risk->benchmark->line);
    sheet_print(sheet, STYLE_PREDICTED, _("Predicted risk: %s"),
                units_format_percent(100 * risk->prediction.chance).text);
    add_basis(risk, sheet);
    sheet_heading(sheet, _("What raises it"));
    add_reasons(&view, place, sheet, true);
    char **warnings = view.ranking->ranked->scan->warnings;
    if (*warnings)
        sheet_heading(sheet, _("Warnings from the scan"));
    for (; *warnings; warnings++)
        sheet_paragraph(sheet, STYLE_WARNING, *warnings);
    app_open_dialog(app, dialog_pager(risk->benchmark->name, sheet));
}

static const Action actions[] = {
    {{'r'},
     N_("run"),
     N_("Measure the marked benchmarks, or else the selected one"),
     source_run,
     source_has_rows,
     NULL},
    {{' '}, N_("mark"), N_("Mark or unmark the benchmark"), source_mark, source_has_rows, NULL},
    {{'a'}, NULL, N_("Mark all, or none"), source_mark_all, source_has_rows, NULL},
    {{']', '[', '>', '<', INPUT_PICK_OPTION},
     N_("limit"),
     N_("Lower or raise the limit of stability"),
     source_choose_threshold,
     source_has_rows,
     "[ ]"},
    {{INPUT_ENTER},
     N_("details"),
     N_("Show every reason, and the scan's warnings"),
     explain,
     source_has_rows,
     NULL},
    {{INPUT_ENTER}, NULL, NULL, source_scan, NULL, NULL},
    {{'f'}, N_("folder"), N_("Scan another folder"), source_choose_folder, NULL, NULL},
    {{'/'}, N_("find"), N_("Find a benchmark by its name or its file"), source_find, source_has_rows, NULL},
    {{'R'}, N_("rescan"), N_("Scan again, after changing the source"), source_scan, source_has_folder, NULL},
    {{INPUT_UP, INPUT_DOWN, 'k', 'j', INPUT_PICK_ROW, INPUT_PAGE_UP, INPUT_PAGE_DOWN},
     NULL,
     NULL,
     source_move,
     NULL,
     NULL},
    {{INPUT_HOME, INPUT_END, 'g', 'G'}, NULL, NULL, source_move, NULL, NULL},
    {.run = NULL},
};

const Screen screen_source = {5,
                              N_("Source"),
                              draw,
                              actions,
                              .own_cursor = true,
                              .state_size = sizeof(SourceState),
                              .clear_state = source_state_clear};
