/* Screen 4: what would many runs look like, judging by the first few, here or on another system? */
#include "base/error.h"
#include "base/memory.h"
#include "base/text.h"
#include "measure/calibrate.h"
#include "ui/core/actions.h"
#include "ui/dialogs/calibrate.h"
#include "ui/dialogs/export.h"
#include "ui/screens/benchmark_panel.h"
#include "ui/screens/predict_query.h"
#include "ui/widgets/picker.h"
#include "ui/widgets/widgets.h"

/* The screen's state. Zeros are the usual choices. */
typedef struct {
    size_t method;      /* in `methods` */
    const char *target; /* interned, or NULL */
    bool target_is_chosen;
    int runs_shift[2]; /* from the usual number of runs, by Use */
} PredictChoices;

static const size_t run_counts[] = {1, 2, 3, 5, MODEL_USUAL_RUNS, 20, 50, 100, ALL_RUNS};
enum { RUN_CHOICES = G_N_ELEMENTS(run_counts), RUN_CHOICES_WIDTH = 34, SYSTEM_WIDEST = 20, NARROW_PLOT = 70 };

static const int usual_runs[] = {[USE_FEW_RUNS] = 4, [USE_ACROSS_SYSTEMS] = RUN_CHOICES - 1};

static PredictChoices *choices_of(App *app)
{
    return app_state(app);
}

static const char *target_of(App *app)
{
    if (choices_of(app)->target_is_chosen)
        return choices_of(app)->target;
    return g_intern_string(calibrating_target(app->snapshot->notices, app->snapshot->benchmarks));
}

static Use use_of(App *app)
{
    const char *target = target_of(app);
    return target && !g_str_equal(target, app_benchmark(app)->system) ? USE_ACROSS_SYSTEMS : USE_FEW_RUNS;
}

static int runs_of(App *app)
{
    return usual_runs[use_of(app)] + choices_of(app)->runs_shift[use_of(app)];
}

static PredictionChoice predict_choice(App *app)
{
    const PredictChoices *choices = choices_of(app);
    const Use use = use_of(app);
    return (PredictionChoice){.method = method_serves(methods[choices->method], use) ? choices->method : 0,
                              .target = use == USE_ACROSS_SYSTEMS ? target_of(app) : NULL,
                              .runs = run_counts[runs_of(app)],
                              .with_trail = true};
}

static void draw_choice(Surface *surface, Rect *line, Key key, const char *label, const char *value)
{
    Rect spot = *line;
    surface_print(surface, line, STYLE_PLAIN, " %s ", label);
    surface_write(surface, line, STYLE_STRONG, value);
    spot.width = line->x - spot.x;
    surface_hotspot(surface, spot, (Input){.key = key});
    rect_cut_left(line, 1);
}

static void predict_draw_choices(App *app, Surface *surface, Rect line)
{
    const PredictionChoice choice = predict_choice(app);
    prediction_ask_systems(app->queries, app->snapshot); /* to have them when the user asks */
    g_autofree char *system =
        text_shorten(choice.target ? choice.target : app_benchmark(app)->system, SYSTEM_WIDEST);
    draw_choice(surface, &line, 'm', _("Method"), methods[choice.method]->name);
    draw_choice(surface, &line, 't', _("For"), system);
    surface_print(surface, &line, STYLE_PLAIN, " %s ", _("From runs"));
    const bool all_fit = line.width >= RUN_CHOICES_WIDTH;
    for (int i = 0; i < RUN_CHOICES; i++) {
        g_autofree char *label =
            run_counts[i] == ALL_RUNS ? g_strdup(_("all")) : g_strdup_printf("%zu", run_counts[i]);
        if (all_fit || i == runs_of(app))
            panel_option(surface, &line, label, (size_t)i, i == runs_of(app));
    }
}

static void predict_choose_runs(App *app, Input input)
{
    const int step = input.key == '[' || input.key == '<' ? -1 : 1;
    const int choice = input.key == INPUT_PICK_OPTION ? (int)input.index : runs_of(app) + step;
    choices_of(app)->runs_shift[use_of(app)] = CLAMP(choice, 0, RUN_CHOICES - 1) - usual_runs[use_of(app)];
}

/* A picker outlives the selection and the answers that it was opened on. */
typedef struct {
    App *app;
    PredictChoices *choices;
    Use use;
    bool disturbs; /* a campaign is running */
    char *own_system, **systems;
} Menu;

static void free_menu(void *data)
{
    Menu *menu = data;
    g_free(menu->own_system);
    g_strfreev(menu->systems);
    g_free(menu);
}

static void open_menu(App *app, const PickerType *type)
{
    const Menu menu = {app,
                       choices_of(app),
                       use_of(app),
                       app->snapshot->anything_runs,
                       g_strdup(app_benchmark(app)->system),
                       g_strdupv((char **)prediction_ask_systems(app->queries, app->snapshot))};
    app_open_dialog(app, dialog_picker(type, memory_copy(&menu, sizeof menu)));
}

static void warn_of_training(const Menu *menu, Document *document)
{
    if (menu->disturbs)
        document_paragraph(document, STYLE_WARNING,
                           _("Training disturbs the running campaign, unless you pause it."));
}

static void introduce_methods(void *menu, Document *document)
{
    document_paragraph(document, STYLE_PLAIN,
                       _("Any but the first is trained now, which takes some seconds."));
    warn_of_training(menu, document);
}

static void list_methods(void *data, const char *typed, GPtrArray *choices)
{
    const Menu *menu = data;
    for (size_t i = 0; methods[i]; i++)
        if (method_serves(methods[i], menu->use) && typed_matches(typed, methods[i]->name))
            choices_add(choices, methods[i]->name, _(methods[i]->summary), "", (gint64)i);
}

static PickerNext choose_method(void *data, const Choice *choice)
{
    ((Menu *)data)->choices->method = (size_t)choice->number;
    return PICKER_CLOSE;
}

static void predict_choose_method(App *app, G_GNUC_UNUSED Input input)
{
    static const PickerType type = {.title = N_("Method"),
                                    .placeholder = N_("type to narrow the list"),
                                    .verb = N_("predict"),
                                    .width = 72,
                                    .rows = 12,
                                    .list = list_methods,
                                    .choose = choose_method,
                                    .introduce = introduce_methods,
                                    .free = free_menu};
    open_menu(app, &type);
}

/* The systems may become known only once the picker is open. */
static bool refresh_targets(void *data)
{
    Menu *menu = data;
    if (menu->systems)
        return false;
    menu->systems = g_strdupv((char **)prediction_ask_systems(menu->app->queries, menu->app->snapshot));
    return menu->systems != NULL;
}

static void introduce_targets(void *data, Document *document)
{
    const Menu *menu = data;
    if (!menu->systems || g_strv_length(menu->systems) > 1) {
        document_paragraph(document, STYLE_PLAIN,
                           _("A model is trained on the benchmarks that both systems have."));
        warn_of_training(menu, document);
        return;
    }
    document_paragraph(document, STYLE_PLAIN,
                       _("The store has no other system yet. Calibrate here with C, then:"));
    document_fact(document, _("there"), STYLE_STRONG, "varscope calibrate");
    document_fact(document, "", STYLE_STRONG, "varscope export calibration --output other.csv");
    document_fact(document, _("here"), STYLE_STRONG, "varscope import other.csv");
}

static void list_targets(void *data, const char *typed, GPtrArray *choices)
{
    const Menu *menu = data;
    if (typed_matches(typed, menu->own_system))
        choices_add(choices, menu->own_system, _("where it was measured"), NULL, 0);
    for (char **system = menu->systems; system && *system; system++)
        if (!g_str_equal(*system, menu->own_system) && typed_matches(typed, *system))
            choices_add(choices, *system, "", *system, 0);
}

static PickerNext choose_target(void *data, const Choice *choice)
{
    ((Menu *)data)->choices->target = g_intern_string(choice->value);
    ((Menu *)data)->choices->target_is_chosen = true;
    return PICKER_CLOSE;
}

static void predict_choose_target(App *app, G_GNUC_UNUSED Input input)
{
    static const PickerType type = {.title = N_("System to predict for"),
                                    .placeholder = N_("type to narrow the list"),
                                    .verb = N_("predict"),
                                    .width = 64,
                                    .rows = 6,
                                    .list = list_targets,
                                    .choose = choose_target,
                                    .introduce = introduce_targets,
                                    .refresh = refresh_targets,
                                    .free = free_menu};
    open_menu(app, &type);
}

/* Drawing */

typedef struct {
    const PredictionPlots *plots;
    DistributionPlot measured;
} View;

static void plot_density(const void *data, Surface *surface, Rect *legend, Rect area)
{
    const View *view = data;
    g_autoptr(Figure) figure =
        figure_prediction(view->plots, view->measured, false, area.width < NARROW_PLOT);
    figure_draw(figure, surface, legend, area);
}

static void plot_cumulative(const void *data, Surface *surface, Rect *legend, Rect area)
{
    const View *view = data;
    g_autoptr(Figure) figure = figure_prediction(view->plots, view->measured, true, area.width < NARROW_PLOT);
    figure_draw(figure, surface, legend, area);
}

static void plot_trail(const void *data, Surface *surface, Rect *legend, Rect area)
{
    const Prediction *prediction = ((const View *)data)->plots->prediction;
    g_autoptr(Figure) figure = figure_prediction_trail(prediction, false);
    if (figure)
        figure_draw(figure, surface, legend, area);
    else
        panel_message(surface, area, _("Not tested yet"),
                      prediction->model->to ? _("That needs runs of this benchmark on the other system.")
                                            : _("That needs runs which the prediction has not seen."));
}

static void list_similar(const void *data, Surface *surface, G_GNUC_UNUSED Rect *legend, Rect area)
{
    g_autoptr(Document) document = document_new();
    prediction_add_similar(document, ((const View *)data)->plots->prediction);
    document_draw(document, surface, rect_inset(area, 1, 0));
}

static const Panel panels[] = {
    {N_("Density"), N_("Density"), plot_density},
    {N_("ECDF"), N_("ECDF"), plot_cumulative},
    {N_("Error"), N_("Error of p95 as runs arrive"), plot_trail},
    {N_("Similar"), N_("Most similar known benchmarks"), list_similar},
};

static Answer ask_prediction(App *app, bool *training)
{
    return prediction_ask(app->queries, app->snapshot, app_benchmark(app), predict_choice(app), training);
}

static void draw_absence(App *app, Surface *surface, Rect area, Answer answer, bool training)
{
    const PredictionChoice choice = predict_choice(app);
    if (answer.error) {
        const Hint offer = {'C', N_("calibrate this machine"), NULL};
        Rect line = rect_centre(panel_message(surface, area, _("There is no prediction"), answer.error),
                                hint_width(&offer), 1);
        if (training && !rect_empty(line))
            hint_draw(&offer, surface, &line);
    } else if (training && (choice.target || choice.method)) {
        g_autofree char *heading = g_strdup_printf(_("Training %s…"), methods[choice.method]->name);
        app_draw_wait(app, surface, area, heading,
                      choice.target
                          ? _("It learns from the other benchmarks that both systems have.")
                          : _("It learns from this system's calibration, or else from the bundled one."),
                      answer);
    } else {
        panel_message(surface, area, _("Predicting…"), NULL);
    }
}

static void draw(App *app, Surface *surface, Rect body)
{
    if (benchmark_panel_draw_absence(app, surface, body))
        return;
    const BenchmarkPanel panel = benchmark_panel_ask(app, NULL);
    bool training = false;
    const Answer answer = panel.benchmark->good_runs > 0 ? ask_prediction(app, &training) : (Answer){0};
    const bool roomy = body.height >= 30;
    benchmark_panel_draw_title(&panel, surface, rect_cut_top(&body, 1));
    if (benchmark_panel_draw_obstacle(&panel, surface, body))
        return;
    predict_draw_choices(app, surface, rect_cut_top(&body, 1));
    if (!answer.value) {
        draw_absence(app, surface, body, answer, training);
        return;
    }

    const View view = {answer.value, benchmark_panel_distribution(&panel)};
    const Prediction *prediction = view.plots->prediction;
    g_autoptr(Document) words = document_new();
    prediction_add_trust(words, prediction);
    prediction_add_warnings(words, prediction);
    const int rows = MIN(document_height(words, body.width - 2), body.height / 4);
    document_draw(words, surface, rect_inset(rect_cut_bottom(&body, rows), 1, 0));
    rect_cut_top(&body, roomy);
    rect_cut_bottom(&body, roomy);
    const DetailLayout layout = layout_detail(body);
    panels_draw(panels, G_N_ELEMENTS(panels), &app_memory(app)->views, &view, surface, layout.plots);
    g_autoptr(Document) facts = document_new();
    prediction_add_facts(facts, prediction, roomy);
    benchmark_panel_draw_figures(facts, surface, layout);
}

static void explain(App *app, G_GNUC_UNUSED Input input)
{
    bool training;
    const PredictionPlots *plots = ask_prediction(app, &training).value;
    if (!plots)
        return;
    Document *details = prediction_details(plots->prediction);
    document_figure(details, figure_prediction_trail(plots->prediction, true));
    app_open_dialog(app, dialog_pager(plots->prediction->benchmark, details));
}

static void export_prediction(App *app, G_GNUC_UNUSED Input input)
{
    bool training;
    const PredictionPlots *plots = ask_prediction(app, &training).value;
    if (!plots) {
        app_say(app, "%s", _("There is no prediction to export."));
        return;
    }
    Document *document = document_new();
    prediction_add_report(document, plots, app->log_axis);
    export_dialog_open(app, "prediction", document);
}

static const Action actions[] = {
    ACTION_VIEWS,
    {{']', '[', '>', '<', INPUT_PICK_OPTION},
     N_("runs"),
     N_("Predict from fewer or more runs"),
     predict_choose_runs,
     action_has_benchmark,
     "[ ]"},
    {{'m'}, N_("method"), N_("Predict by another method"), predict_choose_method, action_has_benchmark, NULL},
    {{'t'},
     N_("system"),
     N_("Predict for another system"),
     predict_choose_target,
     action_has_benchmark,
     NULL},
    {{'C'}, N_("calibrate"), NULL, calibrator_open, NULL, NULL},
    {{INPUT_ENTER},
     N_("details"),
     N_("Show every figure and warning, and the model"),
     explain,
     action_has_benchmark,
     NULL},
    {{'e'},
     N_("export"),
     N_("Write the prediction's tables and figures to files"),
     export_prediction,
     action_has_benchmark,
     NULL},
    ACTION_LOG(N_("log axis")),
    {.run = NULL},
};

const Screen screen_predict = {4, N_("Predict"), draw, actions, .state_size = sizeof(PredictChoices)};
