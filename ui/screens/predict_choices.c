#include "ui/screens/predict_choices.h"

#include "base/error.h"
#include "base/text.h"
#include "measure/calibrate.h"
#include "ui/widgets/picker.h"

static const size_t run_counts[] = {1, 2, 3, 5, MODEL_USUAL_RUNS, 20, 50, 100, ALL_RUNS};
enum { RUN_CHOICES = G_N_ELEMENTS(run_counts), RUN_CHOICES_WIDTH = 34, SYSTEM_WIDEST = 20 };

static const int usual_runs[] = {[USE_FEW_RUNS] = 4, [USE_ACROSS_SYSTEMS] = RUN_CHOICES - 1};

static PredictChoices *choices_of(App *app)
{
    return app_state(app);
}

/* A calibration of several systems was made to predict for the second, so that is what it opens on. */
static const char *usual_target(const Snapshot *snapshot)
{
    bool is_calibration = false;
    for (guint i = 0; i < snapshot->notices->len; i++)
        is_calibration |=
            g_str_equal(((const Notice *)snapshot->notices->pdata[i])->topic, CALIBRATING_TOPIC);
    for (guint i = 1; is_calibration && i < snapshot->benchmarks->len; i++) {
        const Series *first = snapshot->benchmarks->pdata[0], *other = snapshot->benchmarks->pdata[i];
        if (other->good_runs > 0 && !g_str_equal(other->system, first->system))
            return g_intern_string(other->system);
    }
    return NULL;
}

static const char *target_of(App *app)
{
    return choices_of(app)->target_is_chosen ? choices_of(app)->target : usual_target(app->snapshot);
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

ForecastChoice predict_choice(App *app)
{
    const PredictChoices *choices = choices_of(app);
    const Use use = use_of(app);
    return (ForecastChoice){.method = method_serves(methods[choices->method], use) ? choices->method : 0,
                            .target = use == USE_ACROSS_SYSTEMS ? target_of(app) : NULL,
                            .runs = run_counts[runs_of(app)],
                            .traced = true};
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

void predict_draw_choices(App *app, Surface *surface, Rect line)
{
    const ForecastChoice choice = predict_choice(app);
    forecast_ask_systems(app->queries, app->snapshot); /* to have them when the user asks */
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

void predict_choose_runs(App *app, Input input)
{
    const int step = input.key == '[' || input.key == '<' ? -1 : 1;
    const int choice = input.key == INPUT_PICK_OPTION ? (int)input.index : runs_of(app) + step;
    choices_of(app)->runs_shift[use_of(app)] = CLAMP(choice, 0, RUN_CHOICES - 1) - usual_runs[use_of(app)];
}

/* A picker outlives the selection and the answers that it was opened on. */
typedef struct {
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
    const Menu menu = {choices_of(app), use_of(app), app->snapshot->anything_runs,
                       g_strdup(app_benchmark(app)->system),
                       g_strdupv((char **)forecast_ask_systems(app->queries, app->snapshot))};
    app_open_dialog(app, dialog_picker(type, g_memdup2(&menu, sizeof menu)));
}

static void warn_of_training(const Menu *menu, Sheet *sheet)
{
    if (menu->disturbs)
        sheet_paragraph(sheet, STYLE_WARNING,
                        _("Training disturbs the running campaign, unless you pause it."));
}

static void introduce_methods(void *menu, Sheet *sheet)
{
    sheet_paragraph(sheet, STYLE_PLAIN, _("Any but the first is trained now, which takes some seconds."));
    warn_of_training(menu, sheet);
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

void predict_choose_method(App *app, G_GNUC_UNUSED Input input)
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

static void introduce_targets(void *data, Sheet *sheet)
{
    const Menu *menu = data;
    if (menu->systems && g_strv_length(menu->systems) > 1) {
        sheet_paragraph(sheet, STYLE_PLAIN,
                        _("A model is trained on the benchmarks that both systems have."));
        warn_of_training(menu, sheet);
        return;
    }
    sheet_paragraph(sheet, STYLE_PLAIN, _("The store has no other system yet. Calibrate here with C, then:"));
    sheet_fact(sheet, _("there"), STYLE_STRONG, "varscope calibrate");
    sheet_fact(sheet, "", STYLE_STRONG, "varscope export calibration --output other.csv");
    sheet_fact(sheet, _("here"), STYLE_STRONG, "varscope import other.csv");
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

void predict_choose_target(App *app, G_GNUC_UNUSED Input input)
{
    static const PickerType type = {.title = N_("System to predict for"),
                                    .placeholder = N_("type to narrow the list"),
                                    .verb = N_("predict"),
                                    .width = 64,
                                    .rows = 6,
                                    .list = list_targets,
                                    .choose = choose_target,
                                    .introduce = introduce_targets,
                                    .free = free_menu};
    open_menu(app, &type);
}
